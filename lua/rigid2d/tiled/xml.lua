-- Lays out a TMX map, tileset or template as Tiled's JSON format would, so that one reader serves both.
-- A number that does not parse stays a string, for that reader to refuse where it knows the layer and the object.
local check = require "rigid2d.tiled.check"

local xml = {}

local NUMBERS = {}
local NUMBER_NAMES = [[id gid firstgid x y width height rotation offsetx offsety tilewidth tileheight tilecount
  hexsidelength skewx skewy]]
for name in NUMBER_NAMES:gmatch "%a+" do
  NUMBERS[name] = true
end

local LAYER_TYPES = { layer = "tilelayer", objectgroup = "objectgroup", imagelayer = "imagelayer", group = "group" }
local FLAGS = { ["true"] = true, ["1"] = true, ["false"] = false, ["0"] = false }

local function number(text) return tonumber(text) or text end

local function attributes(element)
  local record = {}
  for _, name in ipairs(element.attr) do
    record[name] = NUMBERS[name] and number(element.attr[name]) or element.attr[name]
  end
  return record
end

local function children(element, tag, convert)
  local list = {}
  for _, node in ipairs(element) do
    if type(node) == "table" and node.tag == tag then list[#list + 1] = convert(node) end
  end
  return list
end

local function child(element, tag, convert) return children(element, tag, convert)[1] end

local function text_of(element)
  local parts = {}
  for _, node in ipairs(element) do
    if type(node) == "string" then parts[#parts + 1] = node end
  end
  return table.concat(parts)
end

local properties_of, property_of

local function value_of(element)
  local kind, text = element.attr.type, element.attr.value or text_of(element)
  if kind == "list" then return children(element, "item", property_of) end
  if kind == "int" or kind == "float" or kind == "object" then return number(text) end
  if kind == "bool" and FLAGS[text] ~= nil then return FLAGS[text] end
  if kind ~= "class" then return text end
  local members = {}
  for _, member in ipairs(properties_of(element)) do
    members[member.name or ""] = member.value
  end
  return members
end

-- Or an item of a list, which has no name.
function property_of(element)
  return { name = element.attr.name, type = element.attr.type or "string", value = value_of(element) }
end

function properties_of(element)
  return child(element, "properties", function(list) return children(list, "property", property_of) end) or {}
end

local function record_of(element)
  local record = attributes(element)
  record.properties = properties_of(element)
  return record
end

local function points_of(element)
  local points = {}
  for pair in (element.attr.points or ""):gmatch "%S+" do
    local x, y = pair:match "^([^,]*),?(.*)"
    points[#points + 1] = { x = number(x), y = number(y) }
  end
  return points
end

local function object_of(element)
  local object = record_of(element)
  for _, tag in ipairs { "ellipse", "capsule", "point", "text" } do
    object[tag] = child(element, tag, attributes)
  end
  object.polygon, object.polyline = child(element, "polygon", points_of), child(element, "polyline", points_of)
  return object
end

-- The text of a <data> or a <chunk>, or in the oldest encoding its <tile> elements.
local function cells_of(element, encoding)
  if encoding then return text_of(element) end
  return children(element, "tile", function(tile) return number(tile.attr.gid or "0") end)
end

local function add_data(layer, element)
  layer.encoding, layer.compression = element.attr.encoding, element.attr.compression
  layer.data = cells_of(element, layer.encoding)
  local chunks = children(element, "chunk", function(node)
    local chunk = attributes(node)
    chunk.data = cells_of(node, layer.encoding)
    return chunk
  end)
  layer.chunks = chunks[1] and chunks
end

local layers_of

local function layer_of(element)
  local layer = record_of(element)
  layer.type = LAYER_TYPES[element.tag]
  layer.objects, layer.layers = children(element, "object", object_of), layers_of(element)
  children(element, "data", function(data) add_data(layer, data) end)
  return layer
end

function layers_of(element)
  local layers = {}
  for _, node in ipairs(element) do
    if type(node) == "table" and LAYER_TYPES[node.tag] then layers[#layers + 1] = layer_of(node) end
  end
  return layers
end

local function with_image(element)
  local record, image = record_of(element), child(element, "image", attributes)
  if image then
    record.image, record.imagewidth, record.imageheight = image.source or "", image.width, image.height
  end
  return record
end

local function tile_of(element)
  local tile = with_image(element)
  tile.objectgroup = child(element, "objectgroup", layer_of)
  return tile
end

local function tileset_of(element)
  local tileset = with_image(element)
  tileset.tileoffset, tileset.grid = child(element, "tileoffset", attributes), child(element, "grid", attributes)
  tileset.tiles = children(element, "tile", tile_of)
  return tileset
end

local ROOTS = { tileset = tileset_of }

function ROOTS.map(element)
  local map = attributes(element)
  map.infinite = FLAGS[map.infinite]
  map.tilesets, map.layers = children(element, "tileset", tileset_of), layers_of(element)
  return map
end

function ROOTS.template(element)
  return { tileset = child(element, "tileset", tileset_of), object = child(element, "object", object_of) }
end

---@param text string
---@return table
function xml.decode(text)
  local lom = check.library("lxp.lom", "luaexpat", "lua-expat", "export the map as Lua, with its tilesets embedded")
  local root, problem, line = lom.parse(text)
  if not root then check.fail("it is not valid XML: %s%s", problem, line and ", on line " .. line or "") end
  local record = check.choice("its root element", root.tag, ROOTS)(root)
  record.type = root.tag
  return record
end

return xml
