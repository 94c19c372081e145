-- Builds an object layer: a body for each object that collides.
local Affine = require "rigid2d.tiled.affine"
local check = require "rigid2d.tiled.check"
local geometry = require "rigid2d.tiled.geometry"
local parts = require "rigid2d.tiled.parts"
local properties = require "rigid2d.tiled.properties"

-- From the pixels of a tile object's picture to its body.
local function picture_of(object, grid, site)
  local anchor, width, height = object.tile.tileset.alignment or grid.alignment, object.width, object.height
  local corner = Affine.move(-anchor[1] * width, (1 - anchor[2]) * height)
  return site.to_body * corner * geometry.picture(object.tile, object.flips, width, height, false)
end

local function parts_of(object, own, layer, grid, site)
  local tile = object.tile
  if tile and tile.shapes[1] then return parts.of_tile(tile, own, picture_of(object, grid, site)) end
  if not parts.object_collides(own, layer) then return {} end
  if object.lost_tile then
    check.fail "its tile is in none of the map's tilesets; add its template's tileset to the map"
  end
  local shapes = tile and geometry.whole_tile(tile, picture_of(object, grid, site))
    or geometry.object(object, grid.projection, site.to_body)
  return { { shapes = shapes, properties = own } }
end

---@return rigid2d.tiled.Object
local function build_object(object, layer, grid, site)
  local x, y = grid.projection:point(object.x, object.y)
  x, y = site.to_world:point(x + layer.x, y + layer.y)
  local angle, body = site.sign * object.rotation * math.pi / 180 + 0.0, nil
  -- Bodies and colliders both have `enabled`. An object's is its body's, as in `add_body`; only a shape has its own.
  local own = properties.merge(object.properties, layer.properties)
  local of_body = { enabled = own.enabled }
  own.enabled = nil
  local found, of_any_part = parts_of(object, own, layer, grid, site), own
  for i = #found, 1, -1 do
    of_any_part = properties.merge(found[i].own or {}, of_any_part)
  end
  for _, part in ipairs(found) do
    for _, shape in ipairs(part.shapes) do
      body = body or site:add_body(properties.body_options(of_any_part), x, y, angle)
      site.add_collider(body, properties.collider_options(part.properties, site.up), shape)
    end
  end
  if body and properties.flag(of_body, "enabled") == false then body:set_enabled(false) end
  return {
    id = object.id,
    name = object.name,
    class = object.class,
    x = x,
    y = y,
    angle = angle,
    width = object.width * site.scale,
    height = object.height * site.scale,
    properties = object.properties,
    body = body,
  }
end

---@param layer rigid2d.tiled.Layer
---@param map rigid2d.tiled.Map
---@param site rigid2d.tiled.Site
---@return rigid2d.tiled.Object[]
local function build(layer, map, site)
  local built = {}
  for i, object in ipairs(layer.objects) do
    built[i] = check.within(object.place, build_object, object, layer, map.grid, site)
  end
  return built
end

return { build = build }
