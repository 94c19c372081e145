-- Small maps for the specs, as a Lua export has them. Cells are 16 by 16.
local r2 = require "rigid2d"
local tiled = require "rigid2d.tiled"

local maps = {}

maps.H, maps.V, maps.D = 0x80000000, 0x40000000, 0x20000000

--- The gids of the standard tileset. SLOPE has its right angle at the bottom right.
maps.PLAIN, maps.SLOPE, maps.ICE, maps.PAIR = 1, 2, 3, 4

--- `record`, with the fields of `defaults` that it lacks.
function maps.with(record, defaults)
  for key, value in pairs(defaults) do
    if record[key] == nil then record[key] = value end
  end
  return record
end

function maps.points(flat)
  local points = {}
  for i = 1, #flat, 2 do
    points[#points + 1] = { x = flat[i], y = flat[i + 1] }
  end
  return points
end

--- A tile with these objects in its collision editor.
function maps.shaped(id, ...) return { id = id, objectGroup = { objects = { ... } } } end

function maps.tileset(fields)
  local tiles = {
    maps.shaped(1, { shape = "polygon", polygon = maps.points { 0, 16, 16, 16, 16, 0 } }),
    { id = 2, type = "ice", properties = { friction = 0.125, cold = true } },
    maps.shaped(3, { width = 4, height = 4 }, { x = 8, y = 8, width = 8, height = 4 }),
  }
  local standard = { name = "cave", firstgid = 1, tilewidth = 16, tileheight = 16, image = "cave.png", tilecount = 8 }
  return maps.with(maps.with(fields or {}, standard), { tiles = tiles })
end

--- A tile layer, with its gids in the list part of `fields`. It is one row unless it has a width.
function maps.tiles(fields)
  local width, data = fields.width or #fields, {}
  for i = 1, #fields do
    data[i], fields[i] = fields[i], nil
  end
  return maps.with(fields, { type = "tilelayer", name = "Ground", width = width, height = #data / width, data = data })
end

--- An object layer, with its objects in the list part of `fields`. They are 16 by 16 unless they say.
function maps.objects(fields)
  local objects = {}
  for i = 1, #fields do
    objects[i], fields[i] = maps.with(fields[i], { id = i, width = 16, height = 16 }), nil
  end
  return maps.with(fields, { type = "objectgroup", name = "Things", objects = objects })
end

--- A map, with its layers in the list part of `fields`.
function maps.map(fields)
  local layers = {}
  for i = 1, #fields do
    layers[i], fields[i] = fields[i], nil
  end
  local standard = { orientation = "orthogonal", width = 4, height = 4, tilewidth = 16, tileheight = 16 }
  return maps.with(maps.with(fields, standard), { tilesets = { maps.tileset() }, layers = layers })
end

--- Gives the level and its new world.
function maps.load(map, options)
  local world = r2.world { units_per_meter = 16, layers = { "water" } }
  return tiled.load(world, map, options), world
end

--- The option `read`, for a table from paths to their bytes.
function maps.reader(files)
  return function(path) return files[path] end
end

--- The area of all that collides in a level.
function maps.area(level)
  local area = 0
  for _, body in ipairs(level.bodies) do
    for _, collider in ipairs(body:colliders()) do
      area = area + collider:shape():area()
    end
  end
  return area
end

return maps
