-- Decides what collides, and with which properties.
local check = require "rigid2d.tiled.check"
local geometry = require "rigid2d.tiled.geometry"
local properties = require "rigid2d.tiled.properties"

local parts = {}

---Shapes that share their options.
---@class rigid2d.tiled.Part
---@field shapes rigid2d.Shape[]
---@field properties rigid2d.tiled.Properties
---@field own? rigid2d.tiled.Properties those of them that a tile's shape gives itself

---The parts that a tile has from the collision editor.
---@param tile rigid2d.tiled.Tile
---@param inherited rigid2d.tiled.Properties
---@param to rigid2d.tiled.Affine from the pixels of its picture
---@return rigid2d.tiled.Part[]
function parts.of_tile(tile, inherited, to)
  local list = {}
  for _, object in ipairs(tile.shapes) do
    local own = properties.merge(object.properties, inherited)
    if properties.flag(own, "collidable") ~= false then
      list[#list + 1] = {
        shapes = check.within(object.place, geometry.tile_shape, tile, object, to),
        properties = own,
        own = object.properties,
      }
    end
  end
  return list
end

---Whether a cell whose tile has no shapes is solid.
---@param own rigid2d.tiled.Properties with those that it inherits
---@param layer rigid2d.tiled.Layer
---@return boolean
function parts.cell_collides(own, layer)
  local collidable = properties.flag(own, "collidable")
  if collidable == nil then return layer.solid end
  return collidable
end

---Whether an object is solid, unless it is a tile with shapes.
---@param own rigid2d.tiled.Properties with those that it inherits
---@param layer rigid2d.tiled.Layer
---@return boolean
function parts.object_collides(own, layer)
  local collidable = properties.flag(own, "collidable")
  if collidable == nil then return layer.solid or own.sensor ~= nil or own.bodyType ~= nil end
  return collidable
end

return parts
