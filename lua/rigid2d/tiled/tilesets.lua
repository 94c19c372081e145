-- Reads tilesets, embedded or external, and finds the tile that a gid names.
local Files = require "rigid2d.tiled.files"
local check = require "rigid2d.tiled.check"
local objects = require "rigid2d.tiled.objects"
local properties = require "rigid2d.tiled.properties"

-- A gid is a tile's number in the map, below four bits of flags.
local FIRST_FLAG = 0x10000000

---@class rigid2d.tiled.Flips
---@field horizontal boolean
---@field vertical boolean
---@field diagonal boolean in a hexagonal map, a turn of 60 degrees instead
---@field third boolean in a hexagonal map, a turn of 120 degrees

---@class rigid2d.tiled.Tile
---@field place string for messages
---@field id integer in its tileset
---@field tileset rigid2d.tiled.Tileset
---@field class string
---@field width number of its picture
---@field height number
---@field properties rigid2d.tiled.Properties
---@field shapes rigid2d.tiled.Drawn[] from the collision editor, without the points

---@class rigid2d.tiled.Tileset
---@field name string
---@field count number ids below this exist, besides those of `tiles`
---@field tiles table<integer, rigid2d.tiled.Tile>
---@field width number of a tile
---@field height number
---@field offset_x number
---@field offset_y number
---@field alignment? number[] the anchor of its objects, in fractions of their size from the top left
---@field fits_grid boolean its cells are drawn at the size of the map's
---@field keeps_aspect boolean
---@field isometric? { width: number, height: number } the grid on which its shapes were drawn

local ALIGNMENTS = {
  unspecified = false,
  topleft = { 0, 0 },
  top = { 0.5, 0 },
  topright = { 1, 0 },
  left = { 0, 0.5 },
  center = { 0.5, 0.5 },
  right = { 1, 0.5 },
  bottomleft = { 0, 1 },
  bottom = { 0.5, 1 },
  bottomright = { 1, 1 },
}

-- Stands for a tileset inside the editor, such as that of automapping, which has no file and no shapes.
local BUILT_IN = { name = "built-in", tilewidth = 32, tileheight = 32, image = "" }

local function tile_place(tileset, id) return ("tile %d of %s"):format(id, check.describe(tileset.name)) end

-- Before Tiled had points, a rectangle of no size marked a spot. A stray click leaves one too.
local function is_marker(shape)
  return shape.figure == "point" or not shape.points[1] and shape.width == 0 and shape.height == 0
end

local function read_tile(record, tileset, source)
  local group, shapes = check.table(record, record.objectGroup and "objectGroup" or "objectgroup", {}), {}
  for _, shape in ipairs(objects.read(group, source)) do
    shape.properties = properties.merge(shape.properties, properties.read(group))
    if not is_marker(shape) then shapes[#shapes + 1] = shape end
  end
  return {
    id = check.count(record, "id"),
    place = tile_place(tileset, record.id),
    tileset = tileset,
    class = objects.class_of(record, ""),
    width = check.positive(record, "width", record.imagewidth ~= 0 and record.imagewidth or tileset.width),
    height = check.positive(record, "height", record.imageheight ~= 0 and record.imageheight or tileset.height),
    properties = properties.read(record),
    shapes = shapes,
  }
end

-- Before Tiled 1.2, JSON had tiles by id, and their properties in a table apart.
local function tile_records(record)
  local tiles = check.table(record, "tiles", {})
  if tiles[1] ~= nil then return check.records(record, "tiles") end
  local apart, list = check.table(record, "tileproperties", {}), {}
  for id in pairs(properties.merge(tiles, apart)) do
    list[#list + 1] = properties.merge({ id = tonumber(id) or id, properties = apart[id] }, check.table(tiles, id, {}))
  end
  return list
end

-- A collection of pictures has only the tiles that it lists. A sheet's size is unknown if the file is old, or if Tiled
-- could not find its image and so wrote 0: then any id is accepted.
local function sheet_size(record)
  if not record.image then return 0 end
  local count = check.count(record, "tilecount", 0)
  return count > 0 and count or FIRST_FLAG
end

local function read_tileset(record, source)
  local offset, grid = check.table(record, "tileoffset", {}), check.table(record, "grid", {})
  local tileset = {
    name = check.string(record, "name", ""),
    count = sheet_size(record),
    tiles = {},
    width = math.max(1, check.count(record, "tilewidth")),
    height = math.max(1, check.count(record, "tileheight")),
    offset_x = check.number(offset, "x", 0),
    offset_y = check.number(offset, "y", 0),
    alignment = check.choice("objectalignment", record.objectalignment or "unspecified", ALIGNMENTS) or nil,
    fits_grid = record.tilerendersize == "grid",
    keeps_aspect = record.fillmode == "preserve-aspect-fit",
  }
  if grid.orientation == "isometric" then
    tileset.isometric = { width = check.positive(grid, "width"), height = check.positive(grid, "height") }
  end
  for _, tile in ipairs(tile_records(record)) do
    local read = check.within("tile " .. check.describe(tile.id), read_tile, tile, tileset, source)
    tileset.tiles[read.id] = read
  end
  return tileset
end

---The tilesets of a map or a template.
---@class rigid2d.tiled.Tilesets
---@field files rigid2d.tiled.Files
---@field external table<string, rigid2d.tiled.Tileset> by path, shared with the map's templates
---@field ranges { first: integer, tileset: rigid2d.tiled.Tileset }[] in order of their first gid
local Tilesets = {}
Tilesets.__index = Tilesets

---@param path string
---@return rigid2d.tiled.Tileset
function Tilesets:open(path)
  self.external[path] = self.external[path]
    or check.within(
      "tileset " .. path,
      function() return read_tileset(self.files:open(path), { files = self.files, path = path }) end
    )
  return self.external[path]
end

---@param record table
---@param owner string the path of the file that has it
---@return rigid2d.tiled.Tileset
function Tilesets:read(record, owner)
  local source = { files = self.files, path = owner }
  -- An old Lua export names the file and embeds it too.
  local key = not record.tilewidth and (record.source and "source" or record.filename and "filename")
  if not key then return check.within("tileset " .. check.describe(record.name), read_tileset, record, source) end
  local name = check.string(record, key)
  if name:find "^:/" or name:find "^qrc:/" then return read_tileset(BUILT_IN, source) end
  local ok, tileset = pcall(self.open, self, Files.resolve(owner, name))
  -- A Lua export also names the tileset's own export, which a game may ship in its place.
  if not ok and type(record.exportfilename) == "string" then
    local found, exported = pcall(self.open, self, Files.resolve(owner, record.exportfilename))
    if found then return exported end
  end
  if not ok then error(tileset, 0) end
  return tileset
end

---The tilesets of another file of the same map.
---@param records table[]
---@param owner string that file's path
---@return rigid2d.tiled.Tilesets
function Tilesets:others(records, owner)
  local ranges = {}
  for i, record in ipairs(check.records({ tilesets = records }, "tilesets")) do
    ranges[i] = { first = check.count(record, "firstgid"), tileset = self:read(record, owner) }
    if i > 1 and ranges[i].first < ranges[i - 1].first then check.fail "its tilesets are not in order of firstgid" end
  end
  return setmetatable({ files = self.files, external = self.external, ranges = ranges }, Tilesets)
end

---@param records table[]
---@param files rigid2d.tiled.Files
---@param owner string the map's path
---@return rigid2d.tiled.Tilesets
function Tilesets.new(records, files, owner)
  return setmetatable({ files = files, external = {}, ranges = {} }, Tilesets):others(records, owner)
end

---@param gid any
---@return rigid2d.tiled.Tile
---@return rigid2d.tiled.Flips
function Tilesets:find(gid)
  local number = check.count({ gid = gid }, "gid") % FIRST_FLAG
  local flags, range = math.floor(gid / FIRST_FLAG), nil
  for _, candidate in ipairs(self.ranges) do
    if candidate.first <= number then range = candidate end
  end
  if not range then error(("tile %d is unknown: no tileset has it"):format(number), 0) end
  local tileset, id = range.tileset, number - range.first
  if not tileset.tiles[id] then
    if id >= tileset.count then check.fail("tile %d is unknown: there is no %s", number, tile_place(tileset, id)) end
    tileset.tiles[id] = read_tile({ id = id }, tileset)
  end
  local flips =
    { horizontal = flags >= 8, vertical = flags % 8 >= 4, diagonal = flags % 4 >= 2, third = flags % 2 == 1 }
  return tileset.tiles[id], flips
end

---The gids of the tiles that have shapes, in order.
---@return integer[]
function Tilesets:shaped()
  local gids = {}
  for i, range in ipairs(self.ranges) do
    local limit = self.ranges[i + 1] and self.ranges[i + 1].first or FIRST_FLAG
    for id, tile in pairs(range.tileset.tiles) do
      if tile.shapes[1] and range.first + id < limit then gids[#gids + 1] = range.first + id end
    end
  end
  table.sort(gids)
  return gids
end

return Tilesets
