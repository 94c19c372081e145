-- Writes the parts of TMX files, for the specs and the oracle.
local tmx = {}

--- An element. `attributes` has its children, as text, in its list part.
function tmx.tag(name, attributes)
  local written = {}
  for key, value in pairs(attributes) do
    if type(key) == "string" then
      value = type(value) == "number" and ("%.14g"):format(value) or tostring(value)
      written[#written + 1] = (' %s="%s"'):format(key, value)
    end
  end
  table.sort(written)
  return ("<%s%s>%s</%s>\n"):format(name, table.concat(written), table.concat(attributes), name)
end

local TYPES = { number = "float", boolean = "bool", string = "string", table = "class" }

function tmx.properties(values)
  local list = {}
  for name, value in pairs(values) do
    local property = { name = name, type = TYPES[type(value)] }
    if type(value) == "table" then
      property[1] = tmx.properties(value)
    else
      property.value = value
    end
    list[#list + 1] = tmx.tag("property", property)
  end
  table.sort(list)
  return tmx.tag("properties", list)
end

local DIGITS = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

function tmx.base64(bytes)
  return (
    bytes:gsub("..?.?", function(group)
      local a, b, c = group:byte(1, 3)
      local bits, text = a * 65536 + (b or 0) * 256 + (c or 0), ""
      for place = 3, 3 - #group, -1 do
        local digit = math.floor(bits / 64 ^ place) % 64 + 1
        text = text .. DIGITS:sub(digit, digit)
      end
      return text .. ("="):rep(3 - #group)
    end)
  )
end

--- `format` is "xml", "csv", "base64", "zlib" or "gzip".
function tmx.encode(gids, format)
  local parts = {}
  for i, gid in ipairs(gids) do
    local function byte(place) return math.floor(gid / 256 ^ place) % 256 end
    parts[i] = format == "xml" and tmx.tag("tile", { gid = gid })
      or format == "csv" and ("%.0f"):format(gid)
      or string.char(byte(0), byte(1), byte(2), byte(3))
  end
  local text = table.concat(parts, format == "csv" and "," or "")
  if format == "xml" or format == "csv" then return text end
  if format ~= "base64" then text = require("zlib").deflate(6, format == "gzip" and 31 or 15)(text, "finish") end
  return tmx.base64(text)
end

--- A <data> element around encoded cells, or around chunks.
function tmx.data(content, format)
  local compressed = format == "zlib" or format == "gzip" or format == "zstd"
  local encoding = compressed and "base64" or format ~= "xml" and format or nil
  return tmx.tag("data", { content, encoding = encoding, compression = compressed and format or nil })
end

--- A <polygon> or <polyline>.
function tmx.points(name, points)
  local pairs_of = {}
  for i = 1, #points, 2 do
    pairs_of[#pairs_of + 1] = ("%.14g,%.14g"):format(points[i], points[i + 1])
  end
  return tmx.tag(name, { points = table.concat(pairs_of, " ") })
end

return tmx
