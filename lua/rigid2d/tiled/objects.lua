-- Reads objects, of a map or of a tile's collision editor, and fills them in from their templates.
local Files = require "rigid2d.tiled.files"
local check = require "rigid2d.tiled.check"
local properties = require "rigid2d.tiled.properties"

local objects = {}

---@alias rigid2d.tiled.Figure "rectangle"|"ellipse"|"capsule"|"polygon"|"polyline"|"point"|"text"

---An object as drawn, in the map's pixels.
---@class rigid2d.tiled.Drawn
---@field place string for messages
---@field id integer
---@field name string
---@field class string
---@field x number
---@field y number
---@field width number
---@field height number
---@field rotation number degrees, clockwise about x, y
---@field figure rigid2d.tiled.Figure
---@field points number[] of a polygon or polyline: flat, and from x, y
---@field properties rigid2d.tiled.Properties with its template's and its tile's
---@field tile? rigid2d.tiled.Tile
---@field flips? rigid2d.tiled.Flips
---@field lost_tile? boolean a Lua export had no id for its tile

---Where records come from.
---@class rigid2d.tiled.Source
---@field files rigid2d.tiled.Files
---@field path string of the file that holds them, or ""
---@field tilesets? rigid2d.tiled.Tilesets that file's; a tileset has none

local FIGURES = { "polygon", "polyline", "ellipse", "capsule", "point", "text" }

local BLANK = {
  name = "",
  class = "",
  width = 0,
  height = 0,
  rotation = 0,
  figure = "rectangle",
  points = {},
  properties = {},
}

local function read_points(record, figure)
  local points = {}
  for _, point in ipairs(check.records(record, figure)) do
    points[#points + 1] = check.within(figure, check.number, point, "x")
    points[#points + 1] = check.within(figure, check.number, point, "y")
  end
  return points
end

local function read_figure(record, base)
  for _, figure in ipairs(FIGURES) do
    if record[figure] or record.shape == figure then
      return figure, (figure == "polygon" or figure == "polyline") and read_points(record, figure) or {}
    end
  end
  return base.figure, base.points
end

local function read_text(record, key, inherited)
  local text = check.string(record, key, "")
  return text ~= "" and text or inherited
end

---An object's or a tile's class, which is `type` in all versions of Tiled but 1.9.
---@param record table
---@param inherited string
---@return string
function objects.class_of(record, inherited) return read_text(record, "type", read_text(record, "class", inherited)) end

local function read_over(base, record, source)
  local object = {
    id = math.floor(check.count(record, "id", 0)), -- an integer, even if JSON spelled it 7.0
    name = read_text(record, "name", base.name),
    class = objects.class_of(record, base.class),
    x = check.number(record, "x", 0),
    y = check.number(record, "y", 0),
    width = check.number(record, "width", base.width),
    height = check.number(record, "height", base.height),
    rotation = check.number(record, "rotation", base.rotation),
    properties = properties.merge(properties.read(record), base.properties),
    tile = base.tile,
    flips = base.flips,
    lost_tile = record.gid == 0,
  }
  object.figure, object.points = read_figure(record, base)
  if record.gid and record.gid ~= 0 and source.tilesets then
    object.tile, object.flips = source.tilesets:find(record.gid)
  end
  return object
end

local function read_template(path, source)
  local template = source.files:open(path)
  local own = { files = source.files, path = path }
  own.tilesets = source.tilesets and source.tilesets:others({ template.tileset }, path)
  return read_over(BLANK, check.table(template, "object"), own)
end

local function read_object(record, source, templates)
  local base = BLANK
  if record.template then
    local path = Files.resolve(source.path, check.string(record, "template"))
    templates[path] = templates[path] or check.within("template " .. path, read_template, path, source)
    base = templates[path]
  end
  local object = read_over(base, record, source)
  local tile = object.tile
  if tile then
    object.properties = properties.merge(object.properties, tile.properties)
    object.class = object.class ~= "" and object.class or tile.class
    object.width = object.width ~= 0 and object.width or tile.width
    object.height = object.height ~= 0 and object.height or tile.height
  end
  return object
end

local function place_of(id, name)
  return "object"
    .. (id and " " .. check.describe(id) or "")
    .. ((name or "") ~= "" and " " .. check.describe(name) or "")
end

---@param layer table an object layer, as in the file
---@param source rigid2d.tiled.Source
---@return rigid2d.tiled.Drawn[]
function objects.read(layer, source)
  local list, templates = {}, {}
  for i, record in ipairs(check.records(layer, "objects", {})) do
    list[i] = check.within(place_of(record.id, record.name), read_object, record, source, templates)
    list[i].place = place_of(record.id, list[i].name)
  end
  return list
end

return objects
