-- A tile layer's cells, from any of Tiled's encodings.
local check = require "rigid2d.tiled.check"

local tile_data = {}

local MAX_LAYER_CELLS = 4096 * 4096 -- those of a tiles shape
local SLICE_BYTES = 4096 -- inflate to 4 MB at most

---A rectangle of cells. A finite layer is one chunk.
---@class rigid2d.tiled.Chunk
---@field x integer the map's column of its first cell, from 0
---@field y integer
---@field width integer
---@field height integer
---@field gids integer[] row by row: a tile's global id with its flip flags, or 0

---@class rigid2d.tiled.Extent
---@field x integer
---@field y integer
---@field columns integer
---@field rows integer

local DIGITS = { [("="):byte()] = 0 }
for value, digit in ("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"):gmatch "()(.)" do
  DIGITS[digit:byte()] = value - 1
end

local function love_data()
  local love = rawget(_G, "love")
  return love and love.data
end

local function three_bytes(digits)
  local a, b, c, d = digits:byte(1, 4)
  local bits = ((DIGITS[a] * 64 + DIGITS[b]) * 64 + DIGITS[c]) * 64 + DIGITS[d]
  return string.char(math.floor(bits / 65536), math.floor(bits / 256) % 256, bits % 256)
end

local function decode_base64(text)
  text = text:gsub("%s+", "")
  local padding = text:match "^[A-Za-z0-9+/]*(=?=?)$"
  if not padding or #text % 4 ~= 0 then check.fail "its data is not valid base64: it is truncated or damaged" end
  if love_data() then return love_data().decode("string", "base64", text) end
  return (text:gsub("....", three_bytes):sub(1, #text / 4 * 3 - #padding))
end

local function inflate(bytes, format, size)
  local damaged = ("its %s data is truncated or damaged"):format(format)
  if love_data() then return check.within(damaged, love_data().decompress, "string", format, bytes) end
  local zlib = check.library("zlib", "lua-zlib", "lua-zlib", "set the map's Tile Layer Format to CSV")
  local stream, parts, total, ended = zlib.inflate(), {}, 0, false
  local function feed(slice)
    parts[#parts + 1], ended = stream(slice)
    total = total + #parts[#parts]
  end
  for first = 1, #bytes, SLICE_BYTES do
    if not pcall(feed, bytes:sub(first, first + SLICE_BYTES - 1)) then check.fail(damaged) end
    if total > size then check.fail("its data has more than the %d cells of its width and height", size / 4) end
    if ended then return table.concat(parts) end
  end
  error(damaged, 0)
end

local function from_base64(text, compression, count)
  if compression == "zstd" then
    check.fail "Zstandard compression cannot be read; set the map's Tile Layer Format to CSV, or to zlib or gzip"
  end
  local compressed = check.choice("compression", compression, { [""] = false, zlib = true, gzip = true })
  local bytes, gids = decode_base64(text), {}
  if compressed then bytes = inflate(bytes, compression, 4 * count) end
  if #bytes ~= 4 * count then check.fail("its data has %d bytes, but %d cells need %d", #bytes, count, 4 * count) end
  for i = 1, count do
    local a, b, c, d = bytes:byte(4 * i - 3, 4 * i)
    gids[i] = ((d * 256 + c) * 256 + b) * 256 + a
  end
  return gids
end

local function from_csv(text)
  local gids, count = {}, 0
  for field in text:gmatch "[^,%s]+" do
    count = count + 1
    gids[count] = tonumber(field) or field
  end
  return gids
end

local function decode(data, layer, count)
  local gids = data
  if type(data) == "string" then
    local binary = check.choice("encoding", layer.encoding, { base64 = true, csv = false })
    gids = binary and from_base64(data, check.string(layer, "compression", ""), count) or from_csv(data)
  end
  if type(gids) ~= "table" then check.refuse("data", data, "a list of tiles or a string") end
  if #gids ~= count then check.fail("its data has %d cells, but its width and height make %d", #gids, count) end
  return gids
end

-- An infinite map's empty layer has no chunks, whatever size it claims.
local function chunks_of(layer, infinite)
  if layer.chunks then return check.records(layer, "chunks") end
  local data = layer.data
  local blank = data == nil or type(data) == "string" and not data:find "%S" or type(data) == "table" and not data[1]
  if infinite and blank then return {} end
  return { { x = 0, y = 0, width = layer.width, height = layer.height, data = data } }
end

---The rectangle around a layer's cells, found without decoding any.
---@param layer table as in the file
---@param infinite boolean
---@return rigid2d.tiled.Extent
function tile_data.extent(layer, infinite)
  local left, top, right, bottom, cells = nil, nil, nil, nil, 0
  for _, chunk in ipairs(chunks_of(layer, infinite)) do
    local x, y = check.whole(chunk, "x"), check.whole(chunk, "y")
    local width, height = check.count(chunk, "width"), check.count(chunk, "height")
    left, top = math.min(left or x, x), math.min(top or y, y)
    right, bottom = math.max(right or x, x + width), math.max(bottom or y, y + height)
    cells = cells + 1.0 * width * height -- a float, which cannot wrap
  end
  if not left then return { x = 0, y = 0, columns = 0, rows = 0 } end
  local columns, rows = right - left, bottom - top
  if 1.0 * columns * rows > MAX_LAYER_CELLS then
    check.fail("it spans %.0f by %.0f cells, but may have at most %d", columns, rows, MAX_LAYER_CELLS)
  end
  if cells > columns * rows then check.fail "its chunks overlap" end
  return { x = left, y = top, columns = columns, rows = rows }
end

---Decodes a layer whose extent was accepted. Its gids are not yet checked.
---@param layer table as in the file
---@param infinite boolean
---@return rigid2d.tiled.Chunk[]
function tile_data.read(layer, infinite)
  local chunks = {}
  for i, chunk in ipairs(chunks_of(layer, infinite)) do
    local count = chunk.width * chunk.height
    local gids = layer.chunks
        and check.within(("chunk at %d, %d"):format(chunk.x, chunk.y), decode, chunk.data, layer, count)
      or decode(chunk.data, layer, count)
    chunks[i] = { x = chunk.x, y = chunk.y, width = chunk.width, height = chunk.height, gids = gids }
  end
  return chunks
end

return tile_data
