-- Takes a save apart and puts it together, by docs/save-format.md alone. It needs no bit operators.
local bytes = {}

function bytes.u32(value)
  return string.char(
    value % 256,
    math.floor(value / 2 ^ 8) % 256,
    math.floor(value / 2 ^ 16) % 256,
    math.floor(value / 2 ^ 24)
  )
end

function bytes.u64(value) return bytes.u32(value % 2 ^ 32) .. bytes.u32(math.floor(value / 2 ^ 32)) end

local function read_u32(text, offset)
  local a, b, c, d = text:byte(offset + 1, offset + 4)
  return a + 256 * (b + 256 * (c + 256 * d))
end

local byte_xors = {}
for a = 0, 255 do
  for b = 0, 255 do
    local halves = a + b == 0 and 0 or byte_xors[math.floor(a / 2) * 256 + math.floor(b / 2)]
    byte_xors[a * 256 + b] = 2 * halves + (a + b) % 2
  end
end

local function xor(a, b)
  if a == 0 or b == 0 then return a + b end
  return byte_xors[a % 256 * 256 + b % 256] + 256 * xor(math.floor(a / 256), math.floor(b / 256))
end

local remainders = {}
for byte = 0, 255 do
  local value = byte
  for _ = 1, 8 do
    value = xor(math.floor(value / 2), value % 2 * 0xEDB88320)
  end
  remainders[byte] = value
end

function bytes.crc32(text)
  local sum = 0xFFFFFFFF
  for i = 1, #text do
    sum = xor(math.floor(sum / 256), remainders[xor(sum % 256, text:byte(i))])
  end
  return 0xFFFFFFFF - sum
end

--- The tags in order, by tag the contents, and the `version`.
function bytes.split(save)
  local sections, offset = { version = read_u32(save, 8) }, 16
  while offset < #save - 4 do
    local tag, size = save:sub(offset + 1, offset + 4), read_u32(save, offset + 4)
    sections[#sections + 1], sections[tag] = tag, save:sub(offset + 9, offset + 8 + size)
    offset = offset + 8 + size
  end
  return sections
end

--- A save with the right size and checksum.
function bytes.join(sections)
  local parts = {}
  for i, tag in ipairs(sections) do
    parts[i] = tag .. bytes.u32(#sections[tag]) .. sections[tag]
  end
  local body = table.concat(parts)
  local checked = "rigid2d\26" .. bytes.u32(sections.version) .. bytes.u32(#body + 20) .. body
  return checked .. bytes.u32(bytes.crc32(checked))
end

--- The bytes of a file of spec/samples/.
function bytes.sample(name)
  local file = assert(io.open("spec/samples/" .. name .. ".save", "rb"))
  local save = file:read "*a"
  file:close()
  return save
end

--- The offset counts from 0, or if it is negative from the end.
function bytes.overwrite(text, offset, new)
  offset = offset % #text
  return text:sub(1, offset) .. new .. text:sub(offset + #new + 1)
end

return bytes
