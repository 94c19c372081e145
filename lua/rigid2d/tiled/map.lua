-- Reads a map of any format and version into one form, in which groups are flattened and all data is decoded.
local Tilesets = require "rigid2d.tiled.tilesets"
local check = require "rigid2d.tiled.check"
local grid = require "rigid2d.tiled.grid"
local objects = require "rigid2d.tiled.objects"
local properties = require "rigid2d.tiled.properties"
local tile_data = require "rigid2d.tiled.tile_data"

local MAX_MAP_CELLS = 4 * 4096 * 4096

---A layer, with what it inherits from its groups.
---@class rigid2d.tiled.Layer
---@field place string for messages
---@field name string
---@field solid boolean
---@field x number its offset on the screen
---@field y number
---@field properties rigid2d.tiled.Properties
---@field extent? rigid2d.tiled.Extent of a tile layer
---@field chunks? rigid2d.tiled.Chunk[] of a tile layer
---@field objects? rigid2d.tiled.Drawn[] of an object layer

---@class rigid2d.tiled.Map
---@field grid rigid2d.tiled.Grid
---@field tilesets rigid2d.tiled.Tilesets
---@field layers rigid2d.tiled.Layer[] from the bottom up

local function read_header(record, group, solid)
  local name = check.string(record, "name", "")
  return {
    name = name,
    solid = group.solid or solid[name] or false,
    x = group.x + check.number(record, "offsetx", 0),
    y = group.y + check.number(record, "offsety", 0),
    properties = properties.merge(properties.read(record), group.properties),
  }
end

-- Adds each layer within `parent` to `found`, as `{ layer, record }`.
local function flatten(parent, group, solid, found)
  for _, record in ipairs(check.records(parent, "layers", {})) do
    local place = "layer " .. check.describe(record.name or "")
    local layer = check.within(place, read_header, record, group, solid)
    layer.place = place
    found[#found + 1] = { layer, record }
    if record.type == "group" then flatten(record, layer, solid, found) end
  end
  return found
end

local function check_solid_names(found, solid)
  local names, pictures, unknown = {}, {}, {}
  for _, entry in ipairs(found) do
    local list = entry[2].type == "imagelayer" and pictures or names
    list[entry[1].name] = true
  end
  for name in pairs(solid) do
    if pictures[name] and not names[name] then
      check.fail("solid names %s, an image layer, which has nothing to collide with", check.describe(name))
    end
    unknown[name] = not names[name] or nil
  end
  if next(unknown) then
    check.fail("solid names %s, but the map's layers are %s", check.names(unknown), check.names(names))
  end
end

local function measure(found, infinite)
  local cells = 0
  for _, entry in ipairs(found) do
    local layer, record = entry[1], entry[2]
    if record.type == "tilelayer" then
      layer.extent = check.within(layer.place, tile_data.extent, record, infinite)
      cells = cells + layer.extent.columns * layer.extent.rows
    end
  end
  if cells > MAX_MAP_CELLS then
    check.fail("its layers span %.0f cells, but may have at most %d", cells, MAX_MAP_CELLS)
  end
end

---@param record table the file's
---@param files rigid2d.tiled.Files
---@param path string which the names of other files are relative to
---@param solid table<string, boolean> names of layers
---@return rigid2d.tiled.Map
local function read(record, files, path, solid)
  if record.layers == nil then check.fail "it is not a Tiled map: it has no layers" end
  local map, infinite = { grid = grid.read(record), layers = {} }, record.infinite == true
  local found = flatten(record, { x = 0, y = 0, properties = {} }, solid, {})
  check_solid_names(found, solid)
  measure(found, infinite)
  map.tilesets = Tilesets.new(record.tilesets or {}, files, path)
  local source = { files = files, path = path, tilesets = map.tilesets }
  for i, entry in ipairs(found) do
    local layer, own = entry[1], entry[2]
    if own.type == "tilelayer" then layer.chunks = check.within(layer.place, tile_data.read, own, infinite) end
    if own.type == "objectgroup" then layer.objects = check.within(layer.place, objects.read, own, source) end
    map.layers[i] = layer
  end
  return map
end

return { read = read }
