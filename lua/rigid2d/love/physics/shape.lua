-- What all shapes share. Each file of shapes/ adds a geometry, which works in the shape's own frame and units.
local Object = require "rigid2d.love.physics.class"
local check = require "rigid2d.love.physics.check"
local lists = require "rigid2d.love.physics.lists"
local meter = require "rigid2d.love.physics.meter"
local r2 = require "rigid2d"

local coordinate, min, max = check.coordinate, math.min, math.max
local unpack = lists.unpack

---A shape is one convex *child*, except a chain, which has one for each edge.
---@class rigid2d.love.Geometry
---@field type string
---@field rank integer in a contact, the shape of lower rank comes first
---@field is_thin? boolean two thin shapes never meet
---@field mass fun(shape: rigid2d.love.Shape): number, number, number, number area, centroid, moment about the origin
---@field contains? fun(shape: rigid2d.love.Shape, x: number, y: number): boolean
---@field cast fun(shape: rigid2d.love.Shape, child: integer, x: number, y: number, dx: number, dy: number): ...

---@class rigid2d.love.Shape: rigid2d.love.Record, rigid2d.love.Scaled
---@field geometry rigid2d.love.Geometry
---@field points number[] never changed in place, so copies share it
---@field radius number a circle's, or the skin
---@field previous? number[] the vertex before an edge or chain
---@field next? number[]
---@field solids table<number, rigid2d.Shape[]> a cache of `Shape.solid`, by growth and child, which copies share
---@field on_change? fun() set on a fixture's shape

local Shape = { class = Object:extend "Shape" }
local methods, record_of = Shape.class.methods, Shape.class.check

---@param class rigid2d.love.Class
---@param geometry rigid2d.love.Geometry
---@param points number[] in pixels
---@param radius? number
---@return rigid2d.love.Shape
function Shape.new(class, geometry, points, radius)
  local shape = { class = class, geometry = geometry, points = points, meter = meter.pixels, solids = {} }
  shape.radius = radius or meter.SKIN * meter.pixels
  meter.follow(shape)
  return shape
end

local function times(factor, numbers)
  if factor == 1 or not numbers then return numbers end
  local result = {}
  for i, number in ipairs(numbers) do
    result[i] = number * factor
  end
  return result
end

---@param shape rigid2d.love.Shape
---@param units number to a metre, in the copy
---@return rigid2d.love.Shape
function Shape.copy(shape, units)
  local factor = units / shape.meter
  local copy = {
    class = shape.class,
    geometry = shape.geometry,
    meter = units,
    points = times(factor, shape.points),
    radius = shape.radius * factor,
    previous = times(factor, shape.previous),
    next = times(factor, shape.next),
    solids = factor == 1 and shape.solids or {},
  }
  return copy
end

---@param shape rigid2d.love.Shape
---@param numbers? number[] in its units
---@return number ... in pixels
function Shape.in_pixels(shape, numbers) return unpack(times(shape.scale, numbers or {})) end

---@param shape rigid2d.love.Shape
---@return integer
function Shape.child_count(shape) return shape.geometry.type == "chain" and math.floor(#shape.points / 2) - 1 or 1 end

---@param shape rigid2d.love.Shape
---@param index any a game's argument, which only a chain looks at
---@return integer
function Shape.check_child(shape, index)
  local child, count = check.integer(index, "childIndex", 1), Shape.child_count(shape)
  if shape.geometry.type ~= "chain" then return 1 end
  if child < 1 or child > count then check.reject(index, "childIndex", ("from 1 to %d"):format(count)) end
  return child
end

-- Where a child's coordinates start and end in `points`.
local function span(shape, child)
  if shape.geometry.type == "chain" then return 2 * child - 1, 2 * child + 2 end
  return 1, #shape.points
end

-- Whatever has no area to speak of becomes the capsule or circle around its points.
local function rounded(points, radius, area)
  local x, y, far_x, far_y, farthest = points[1], points[2], 0, 0, 0
  for i = 3, #points, 2 do
    local square = (points[i] - x) ^ 2 + (points[i + 1] - y) ^ 2
    if square > farthest then
      far_x, far_y, farthest = points[i], points[i + 1], square
    end
  end
  if farthest < (1e-3 * radius) ^ 2 then return r2.circle(radius):transformed { position = { x, y } } end
  if area < 1e-7 * farthest then return r2.capsule(x, y, far_x, far_y, radius) end
  return r2.polygon(points, radius)
end

---A child as a shape of the core.
---@param shape rigid2d.love.Shape
---@param child integer
---@param growth number in metres, beyond the skin or radius
---@return rigid2d.Shape
function Shape.solid(shape, child, growth)
  local cache = shape.solids[growth] or {}
  shape.solids[growth] = cache
  if not cache[child] then
    local radius = max(math.abs(shape.radius) + growth * shape.meter, 0.1 * meter.SLOP * shape.meter)
    cache[child] =
      check.call(rounded, { unpack(shape.points, span(shape, child)) }, radius, (shape.geometry.mass(shape)))
  end
  return cache[child]
end

---@param shape rigid2d.love.Shape
---@param density number per square metre
---@return number x
---@return number y
---@return number mass
---@return number inertia about the origin
function Shape.mass(shape, density)
  local area, x, y, moment = shape.geometry.mass(shape)
  density = density / shape.meter ^ 2
  return x, y, area * density, moment * density
end

-- These three place the shape at (x, y) and `angle`. Everything is in the shape's units.

---@param shape rigid2d.love.Shape
---@param child integer
---@return number, number, number, number
function Shape.bounds(shape, child, x, y, angle)
  local points, cos, sin = shape.points, math.cos(angle), math.sin(angle)
  local left, top, right, bottom = math.huge, math.huge, -math.huge, -math.huge
  local first, last = span(shape, child)
  for i = first, last, 2 do
    local px, py = cos * points[i] - sin * points[i + 1], sin * points[i] + cos * points[i + 1]
    left, top, right, bottom = min(left, px), min(top, py), max(right, px), max(bottom, py)
  end
  local radius = shape.geometry.type == "chain" and 0 or shape.radius
  return x + left - radius, y + top - radius, x + right + radius, y + bottom + radius
end

---@param shape rigid2d.love.Shape
---@return boolean
function Shape.contains(shape, px, py, x, y, angle)
  local contains, cos, sin = shape.geometry.contains, math.cos(angle), math.sin(angle)
  px, py = px - x, py - y
  return contains ~= nil and contains(shape, cos * px + sin * py, cos * py - sin * px)
end

---Gives the normal and the fraction, or nothing. A ray that starts inside misses.
---@param shape rigid2d.love.Shape
---@param child integer
---@return number ...
function Shape.cast(shape, child, x1, y1, x2, y2, max_fraction, x, y, angle)
  local cos, sin, dx, dy = math.cos(angle), math.sin(angle), x2 - x1, y2 - y1
  x, y = x1 - x, y1 - y
  local nx, ny, fraction =
    shape.geometry.cast(shape, child, cos * x + sin * y, cos * y - sin * x, cos * dx + sin * dy, cos * dy - sin * dx)
  if nx and fraction <= max_fraction then return cos * nx - sin * ny, sin * nx + cos * ny, fraction end
end

---Reads a ray that a game gives in pixels.
---@param scale number
---@return number, number, number, number
function Shape.check_ray(scale, x1, y1, x2, y2)
  x1, y1, x2, y2 = coordinate(x1, "x1"), coordinate(y1, "y1"), coordinate(x2, "x2"), coordinate(y2, "y2")
  return x1 / scale, y1 / scale, x2 / scale, y2 / scale
end

local function check_pose(shape, x, y, angle)
  return coordinate(x, "tx") / shape.scale, coordinate(y, "ty") / shape.scale, coordinate(angle, "tr")
end

function methods:getType() return record_of(self).geometry.type end

function methods:getChildCount()
  local shape = record_of(self)
  return Shape.child_count(shape)
end

function methods:getRadius()
  local shape = record_of(self)
  return shape.radius * shape.scale
end

function methods:computeMass(density)
  local shape = record_of(self)
  local scale, x, y, mass, inertia = shape.scale, Shape.mass(shape, check.number(density, "density"))
  return x * scale, y * scale, mass, inertia * scale * scale
end

function methods:computeAABB(x, y, angle, child)
  local shape = record_of(self)
  return Shape.in_pixels(
    shape,
    { Shape.bounds(shape, Shape.check_child(shape, child), check_pose(shape, x, y, angle)) }
  )
end

function methods:testPoint(x, y, angle, px, py)
  local shape = record_of(self)
  px, py = coordinate(px, "x") / shape.scale, coordinate(py, "y") / shape.scale
  return Shape.contains(shape, px, py, check_pose(shape, x, y, angle))
end

function methods:rayCast(x1, y1, x2, y2, max_fraction, x, y, angle, child)
  local shape = record_of(self)
  x1, y1, x2, y2 = Shape.check_ray(shape.scale, x1, y1, x2, y2)
  child, max_fraction = Shape.check_child(shape, child), check.number(max_fraction, "maxFraction")
  return Shape.cast(shape, child, x1, y1, x2, y2, max_fraction, check_pose(shape, x, y, angle))
end

Shape.class:publish()

---Adds getPoints.
---@param class rigid2d.love.Class
function Shape.add_points(class)
  function class.methods:getPoints()
    local shape = class.check(self)
    return Shape.in_pixels(shape, shape.points)
  end
end

---Adds the methods for the vertices beyond the two ends. They are only stored: the core finds neighbours by itself.
---@param class rigid2d.love.Class
function Shape.add_neighbours(class)
  for field, name in pairs { previous = "PreviousVertex", next = "NextVertex" } do
    class.methods["get" .. name] = function(self)
      local shape = class.check(self)
      return Shape.in_pixels(shape, shape[field])
    end
    class.methods["set" .. name] = function(self, x, y)
      local shape = class.check(self)
      shape[field] = x ~= nil and { coordinate(x, "x") / shape.scale, coordinate(y, "y") / shape.scale } or nil
    end
  end
end

return Shape
