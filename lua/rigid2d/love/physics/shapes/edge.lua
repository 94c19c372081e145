-- Edges, and chains of them.
local Shape = require "rigid2d.love.physics.shape"
local check = require "rigid2d.love.physics.check"
local meter = require "rigid2d.love.physics.meter"

local coordinate = check.coordinate
local Edge, Chain = Shape.class:extend "EdgeShape", Shape.class:extend "ChainShape"

-- An edge is hit from either side.
local function cast(shape, child, x, y, dx, dy)
  local points, i = shape.points, 2 * child - 1
  local ex, ey = points[i + 2] - points[i], points[i + 3] - points[i + 1]
  x, y = points[i] - x, points[i + 1] - y
  local crossing = dx * ey - dy * ex
  if crossing == 0 then return end
  local fraction, place = (x * ey - y * ex) / crossing, (x * dy - y * dx) / crossing
  if fraction < 0 or place < 0 or place > 1 then return end
  local length = math.sqrt(ex * ex + ey * ey) * (crossing > 0 and -1 or 1)
  return ey / length, -ex / length, fraction
end

local edge = { type = "edge", rank = 1, is_thin = true, cast = cast }
local chain = { type = "chain", rank = 1, is_thin = true, cast = cast }

function edge.mass(shape)
  local points = shape.points
  return 0, (points[1] + points[3]) / 2, (points[2] + points[4]) / 2, 0
end

function chain.mass() return 0, 0, 0, 0 end

local function vertex(shape, index)
  local x, y = shape.points[2 * index - 1], shape.points[2 * index]
  return x and { x, y }
end

function Chain.methods:getVertexCount() return Shape.child_count(Chain.check(self)) + 1 end

function Chain.methods:getPoint(index)
  local shape = Chain.check(self)
  local point = vertex(shape, check.integer(index, "index"))
  if not point then check.reject(index, "index", ("from 1 to %d"):format(#shape.points / 2)) end
  return Shape.in_pixels(shape, point)
end

function Chain.methods:getChildEdge(index)
  local shape = Chain.check(self)
  local child, copy = Shape.check_child(shape, check.integer(index, "index")), Shape.copy(shape, shape.meter)
  local points, i = shape.points, 2 * child - 1
  copy.geometry, copy.points, copy.solids = edge, { points[i], points[i + 1], points[i + 2], points[i + 3] }, {}
  copy.previous, copy.next = vertex(shape, child - 1) or shape.previous, vertex(shape, child + 2) or shape.next
  meter.follow(copy)
  return Edge:wrap(copy)
end

for _, class in ipairs { Edge, Chain } do
  Shape.add_points(class)
  Shape.add_neighbours(class)
  class:publish()
end

local function newEdgeShape(x1, y1, x2, y2)
  local points = { coordinate(x1, "x1"), coordinate(y1, "y1"), coordinate(x2, "x2"), coordinate(y2, "y2") }
  return Edge:wrap(Shape.new(Edge, edge, points))
end

local function newChainShape(loop, ...)
  local fewest, points = check.boolean(loop, "loop") and 3 or 2, check.points(...)
  local count, shape = math.floor(#points / 2), Shape.new(Chain, chain, points)
  if count < fewest then check.fail("takes at least %d vertices, got %d", fewest, count) end
  if loop then
    shape.previous, shape.next = vertex(shape, count), vertex(shape, 2)
    points[2 * count + 1], points[2 * count + 2] = points[1], points[2]
  end
  return Chain:wrap(shape)
end

return { newEdgeShape = newEdgeShape, newChainShape = newChainShape }
