local Shape = require "rigid2d.love.physics.shape"
local check = require "rigid2d.love.physics.check"

local coordinate = check.coordinate
local class = Shape.class:extend "CircleShape"
local methods, record_of = class.methods, class.check
local geometry = { type = "circle", rank = 3 }

function geometry.mass(shape)
  local x, y, square = shape.points[1], shape.points[2], shape.radius ^ 2
  local area = math.pi * square
  return area, x, y, area * (square / 2 + x * x + y * y)
end

function geometry.contains(shape, x, y)
  x, y = x - shape.points[1], y - shape.points[2]
  return x * x + y * y <= shape.radius ^ 2
end

-- The lesser root of |start + fraction * d - centre| = radius.
function geometry.cast(shape, _, x, y, dx, dy)
  x, y = x - shape.points[1], y - shape.points[2]
  local radius, square, along = math.abs(shape.radius), dx * dx + dy * dy, x * dx + y * dy
  local fraction = (-along - math.sqrt(square * radius ^ 2 - (x * dy - y * dx) ^ 2)) / square
  if fraction >= 0 and radius > 0 then return (x + fraction * dx) / radius, (y + fraction * dy) / radius, fraction end
end

local function reshape(shape, points, radius)
  local edited = Shape.copy(shape, shape.meter)
  edited.points, edited.radius, edited.solids = points, radius, {}
  Shape.solid(edited, 1, 0) -- fails before anything has changed
  shape.points, shape.radius, shape.solids = points, radius, edited.solids
  if shape.on_change then shape.on_change() end
end

function methods:getPoint()
  local shape = record_of(self)
  return Shape.in_pixels(shape, shape.points)
end

function methods:setPoint(x, y)
  local shape = record_of(self)
  reshape(shape, { coordinate(x, "x") / shape.scale, coordinate(y, "y") / shape.scale }, shape.radius)
end

function methods:setRadius(radius)
  local shape = record_of(self)
  reshape(shape, shape.points, coordinate(radius, "radius") / shape.scale)
end

class:publish()

local function newCircleShape(...)
  local count, x, y, radius = select("#", ...), ...
  if count == 1 then
    x, y, radius = 0, 0, x
  elseif count ~= 3 then
    check.fail("takes (radius) or (x, y, radius), got %d arguments", count)
  end
  return class:wrap(
    Shape.new(class, geometry, { coordinate(x, "x"), coordinate(y, "y") }, coordinate(radius, "radius"))
  )
end

return { newCircleShape = newCircleShape }
