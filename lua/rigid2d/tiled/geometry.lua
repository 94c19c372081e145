-- The shapes of what Tiled draws: objects, and tiles as they are flipped, stretched and placed.
local Affine = require "rigid2d.tiled.affine"
local grid = require "rigid2d.tiled.grid"
local r2 = require "rigid2d"

local geometry = {}

-- Each function of FIGURES gives a list of shapes for an object, under a map from its own coordinates.
local FIGURES = {}

local function lines(points)
  local path = {}
  for i = 1, #points, 2 do
    if points[i] ~= path[#path - 1] or points[i + 1] ~= path[#path] then
      path[#path + 1], path[#path + 2] = points[i], points[i + 1]
    end
  end
  if #path < 4 then return {} end
  return { r2.chain(path, #path >= 8 and path[1] == path[#path - 1] and path[2] == path[#path]) }
end

---What the points enclose, by the even-odd rule as in Tiled. If that is nothing, the line that Tiled then shows.
---@param points number[]
---@return rigid2d.Shape[]
function geometry.polygon(points)
  local parts = #points >= 6 and r2.outlines { points } or {}
  return parts[1] and parts or lines(points)
end

function FIGURES.point() return {} end

function FIGURES.polyline(object, to) return lines(to:points(object.points)) end

function FIGURES.polygon(object, to) return geometry.polygon(to:points(object.points)) end

function FIGURES.rectangle(object, to)
  local width, height = object.width, object.height
  if width == 0 or height == 0 then return lines(to:points { 0, 0, width, height }) end
  if not to:keeps_axes() then return { r2.polygon(to:points { 0, 0, width, 0, width, height, 0, height }) } end
  local box = r2.box(math.abs(to.a * width + to.c * height), math.abs(to.b * width + to.d * height))
  return { box:transformed { position = { to:point(width / 2, height / 2) } } }
end

FIGURES.text = FIGURES.rectangle

function FIGURES.ellipse(object, to)
  local x, y = object.width / 2, object.height / 2
  if x == 0 or y == 0 then return FIGURES.rectangle(object, to) end
  return { (to * Affine.new(x, 0, 0, y, x, y)):shape(r2.circle(1)) }
end

function FIGURES.capsule(object, to)
  local x, y = math.abs(object.width) / 2, math.abs(object.height) / 2
  local radius = math.min(x, y)
  if x == y or radius == 0 then return FIGURES.ellipse(object, to) end
  local capsule = r2.capsule(radius - x, radius - y, x - radius, y - radius, radius)
  return { (to * Affine.move(object.width / 2, object.height / 2)):shape(capsule) }
end

local function linear_part(map) return Affine.new(map.a, map.b, map.c, map.d, 0, 0) end

---An object's shapes, before it is turned and moved to its place.
---@param object rigid2d.tiled.Drawn
---@param projection rigid2d.tiled.Affine of its grid
---@param to rigid2d.tiled.Affine from the screen
---@return rigid2d.Shape[]
function geometry.object(object, projection, to)
  if object.figure ~= "text" then to = to * linear_part(projection) end -- text faces the viewer
  return FIGURES[object.figure](object, to)
end

---The shapes of one object of a tile's collision editor.
---@param tile rigid2d.tiled.Tile
---@param object rigid2d.tiled.Drawn
---@param to rigid2d.tiled.Affine from the pixels of the tile's picture
---@return rigid2d.Shape[]
function geometry.tile_shape(tile, object, to)
  local cell, projection = tile.tileset.isometric, Affine.move(0, 0)
  if cell then
    projection = Affine.move(0, tile.height - cell.height) * grid.isometric_projection(cell.width, cell.height, 1)
  end
  local placed = Affine.move(projection:point(object.x, object.y)) * Affine.turn(object.rotation)
  return geometry.object(object, projection, to * placed)
end

---All of a tile's picture.
---@param tile rigid2d.tiled.Tile
---@param to rigid2d.tiled.Affine from its pixels
---@return rigid2d.Shape[]
function geometry.whole_tile(tile, to) return FIGURES.rectangle(tile, to) end

---From the pixels of a tile's picture to the screen, where it is drawn in a box whose bottom left is the origin.
---@param tile rigid2d.tiled.Tile
---@param flips rigid2d.tiled.Flips
---@param width number of the box
---@param height number
---@param hexagonal boolean whether it is a cell of a hexagonal map
---@return rigid2d.tiled.Affine
function geometry.picture(tile, flips, width, height, hexagonal)
  local tileset, sx, sy = tile.tileset, width / tile.width, height / tile.height
  if tileset.keeps_aspect then
    sx, sy = math.min(sx, sy), math.min(sx, sy)
  end
  local about_middle = Affine.scale(sx, sy) * Affine.move(-tile.width / 2, -tile.height / 2)
  local mirror = Affine.scale(flips.horizontal and -1 or 1, flips.vertical and -1 or 1)
  if hexagonal then
    mirror = Affine.turn((flips.diagonal and 60 or 0) + (flips.third and 120 or 0)) * mirror
  elseif flips.diagonal then
    mirror, width, height = mirror * Affine.new(0, 1, 1, 0, 0, 0), height, width
  end
  return Affine.move(width / 2 + tileset.offset_x * sx, tileset.offset_y * sy - height / 2) * mirror * about_middle
end

return geometry
