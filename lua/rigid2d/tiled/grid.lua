-- Where Tiled shows a map's cells and objects, for each orientation. The screen is in pixels, with y down.
local Affine = require "rigid2d.tiled.affine"
local check = require "rigid2d.tiled.check"

local grid = {}

---@class rigid2d.tiled.Grid
---@field orientation string
---@field width number of a cell
---@field height number
---@field corner fun(x: integer, y: integer): number, number on the screen, the bottom left of the picture in a cell
---@field outline number[] of a cell, from that corner
---@field projection rigid2d.tiled.Affine from an object's coordinates to the screen
---@field alignment number[] of tile objects whose tileset names none

local IDENTITY, BOTTOM_LEFT = Affine.move(0, 0), { 0, 1 }

local ORIENTATIONS = {}

local function sheared(width, height, skew_x, skew_y)
  return {
    corner = function(x, y) return x * width + (y + 1) * skew_x, (y + 1) * height + x * skew_y end,
    outline = { 0, 0, width, skew_y, width - skew_x, skew_y - height, -skew_x, -height },
    projection = Affine.new(1, skew_y / width, skew_x / height, 1, 0, 0),
    alignment = BOTTOM_LEFT,
  }
end

function ORIENTATIONS.orthogonal(_, width, height) return sheared(width, height, 0, 0) end

function ORIENTATIONS.oblique(map, width, height)
  return sheared(width, height, check.number(map, "skewx", 0), check.number(map, "skewy", 0))
end

---Objects measure both axes of an isometric grid in units of a cell's height.
---@param width number of a cell
---@param height number
---@param rows integer
---@return rigid2d.tiled.Affine
function grid.isometric_projection(width, height, rows)
  return Affine.new(width / height / 2, 0.5, -width / height / 2, 0.5, math.floor(rows * width / 2), 0)
end

function ORIENTATIONS.isometric(map, width, height)
  local projection = grid.isometric_projection(width, height, check.count(map, "height"))
  return {
    corner = function(x, y) return projection.x + (x - y - 1) * width / 2, (x + y + 2) * height / 2 end,
    outline = { 0, -height / 2, width / 2, 0, width, -height / 2, width / 2, -height },
    projection = projection,
    alignment = { 0.5, 1 },
  }
end

-- Every other row, or column, is shifted by half a cell. Cells are hexagons with two sides of length `side` along the
-- stagger axis, so diamonds if that is 0. Tiled rounds their sizes down to even numbers.
local function staggered(map, width, height, side)
  local by_column = check.choice("staggeraxis", map.staggeraxis or "y", { x = true, y = false })
  local shifted = check.choice("staggerindex", map.staggerindex or "odd", { odd = 1, even = 0 })
  width, height = width - width % 2, height - height % 2
  local tip = math.floor(((by_column and width or height) - side) / 2)
  local pitch, w, h = tip + side, width / 2, height / 2
  local layout = { projection = IDENTITY, alignment = BOTTOM_LEFT }
  if by_column then
    layout.corner = function(x, y) return x * pitch, (y + 1) * height + (x % 2 == shifted and h or 0) end
    layout.outline = { 0, -h, tip, 0, pitch, 0, pitch + tip, -h, pitch, -height, tip, -height }
  else
    layout.corner = function(x, y) return x * width + (y % 2 == shifted and w or 0), y * pitch + height end
    local top = -height
    layout.outline =
      { w, top, 0, top + tip, 0, top + pitch, w, top + pitch + tip, width, top + pitch, width, top + tip }
  end
  return layout
end

function ORIENTATIONS.staggered(map, width, height) return staggered(map, width, height, 0) end

function ORIENTATIONS.hexagonal(map, width, height)
  return staggered(map, width, height, check.count(map, "hexsidelength", 0))
end

---@param map table as in the file
---@return rigid2d.tiled.Grid
function grid.read(map)
  local layout_of = check.choice("orientation", map.orientation or "orthogonal", ORIENTATIONS)
  local width, height = check.positive(map, "tilewidth"), check.positive(map, "tileheight")
  local layout = layout_of(map, width, height)
  layout.orientation, layout.width, layout.height = map.orientation or "orthogonal", width, height
  return layout
end

return grid
