-- Numbers and strings as markup. Only integers go through string.format, since the rest would follow the locale.
local text = {}

---@param value number
---@return integer
function text.round(value) return math.floor(math.max(-2e9, math.min(2e9, value + 0.5))) end

---@param value number
---@param places integer the most digits after the point
---@return string
function text.decimal(value, places)
  local unit = 10 ^ places
  local scaled = math.floor(math.abs(value) * unit + 0.5)
  local fraction = ("%d"):format(unit + scaled % unit):sub(2):gsub("0+$", "")
  local sign = value < 0 and scaled > 0 and "-" or ""
  return ("%s%d%s%s"):format(sign, math.floor(scaled / unit), fraction == "" and "" or ".", fraction)
end

---@param color integer 0xRRGGBB
---@return string
function text.color(color) return ("#%06x"):format(color) end

local REPLACEMENT = "\239\191\189"
local ENTITIES = { ["&"] = "&amp;", ["<"] = "&lt;", [">"] = "&gt;", ['"'] = "&quot;" }
-- UTF-8 (RFC 3629) less U+FFFE and U+FFFF, which XML forbids. Each dot stands for a continuation byte.
local SEQUENCES = {
  "^[\194-\223].$",
  "^\224[\160-\191].$",
  "^[\225-\236\238]..$",
  "^\237[\128-\159].$",
  "^\239[\128-\190].$",
  "^\239\191[\128-\189]$",
  "^\240[\144-\191]..$",
  "^[\241-\243]...$",
  "^\244[\128-\143]..$",
}

local function checked_sequence(bytes)
  for _, pattern in ipairs(SEQUENCES) do
    if bytes:find(pattern) then return bytes end
  end
  return REPLACEMENT
end

---Makes any bytes safe as the text of an XML or HTML element.
---@param bytes string
---@return string
function text.escape(bytes)
  local valid = bytes:gsub("[\128-\255][\128-\191]*", checked_sequence):gsub("[^\t\n\r -\255]", REPLACEMENT)
  return (valid:gsub('[&<>"]', ENTITIES))
end

return text
