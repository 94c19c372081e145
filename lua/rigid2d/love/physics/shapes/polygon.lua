local Shape = require "rigid2d.love.physics.shape"
local check = require "rigid2d.love.physics.check"
local meter = require "rigid2d.love.physics.meter"
local r2 = require "rigid2d"

local MAX_VERTICES = 8

local coordinate = check.coordinate
local class = Shape.class:extend "PolygonShape"
local geometry = { type = "polygon", rank = 2 }

-- The side that starts at points[i]: its start, and the vector along it.
local function side(points, i)
  local j = (i + 1) % #points + 1
  return points[i], points[i + 1], points[j] - points[i], points[j + 1] - points[i + 1]
end

-- Points run counter-clockwise, except those of a rectangle with one negative size.
local function winding(points)
  local _, _, ux, uy = side(points, 1)
  local _, _, vx, vy = side(points, 3)
  return ux * vy < uy * vx and -1 or 1
end

-- Sums the triangles that fan out from the first vertex.
function geometry.mass(shape)
  local points, area, x, y, moment = shape.points, 0, 0, 0, 0
  local x0, y0 = points[1], points[2]
  for i = 3, #points - 2, 2 do
    local ux, uy, vx, vy = points[i] - x0, points[i + 1] - y0, points[i + 2] - x0, points[i + 3] - y0
    local part = math.abs(ux * vy - uy * vx) / 2
    area, x, y = area + part, x + part * (ux + vx) / 3, y + part * (uy + vy) / 3
    moment = moment + part * (ux * ux + ux * vx + vx * vx + uy * uy + uy * vy + vy * vy) / 6
  end
  if area == 0 then return 0, x0, y0, 0 end
  return area, x0 + x / area, y0 + y / area, moment + 2 * (x0 * x + y0 * y) + area * (x0 * x0 + y0 * y0)
end

function geometry.contains(shape, x, y)
  local points, sign, is_inside = shape.points, winding(shape.points), false
  for i = 1, #points, 2 do
    local px, py, ex, ey = side(points, i)
    local outside = sign * (ey * (x - px) - ex * (y - py))
    if outside > 0 then return false end
    is_inside = is_inside or outside < 0
  end
  return is_inside
end

-- Clips the ray by each side's half-plane. The hit is the last side that it enters.
function geometry.cast(shape, _, x, y, dx, dy)
  local points, sign, enters, leaves, nx, ny = shape.points, winding(shape.points), 0, math.huge, nil, nil
  for i = 1, #points, 2 do
    local px, py, ex, ey = side(points, i)
    local outside, rate = sign * (ey * (x - px) - ex * (y - py)), sign * (ey * dx - ex * dy)
    if rate < 0 and -outside / rate > enters then
      enters, nx, ny = -outside / rate, sign * ey, -sign * ex
    elseif rate > 0 then
      leaves = math.min(leaves, -outside / rate)
    elseif rate == 0 and outside > 0 then
      return
    end
  end
  if not nx or enters > leaves then return end
  local length = math.sqrt(nx * nx + ny * ny)
  return nx / length, ny / length, enters
end

Shape.add_points(class)

function class.methods:validate() return winding(class.check(self).points) == 1 end

class:publish()

local function without_near_twins(points, distance)
  local kept = {}
  for i = 1, #points, 2 do
    local is_new = true
    for j = 1, #kept, 2 do
      is_new = is_new and (points[i] - kept[j]) ^ 2 + (points[i + 1] - kept[j + 1]) ^ 2 >= distance ^ 2
    end
    if is_new then
      kept[#kept + 1], kept[#kept + 2] = points[i], points[i + 1]
    end
  end
  return kept
end

-- The corners of the hull, counter-clockwise from the one of greatest x, and of those, of least y.
local function hull_of(points)
  local corners, first, hull = check.call(r2.hull, points):vertices(), 1, {}
  for i = 1, #corners, 2 do
    -- The core's corners are rounded; a game gets its own numbers back.
    local nearest, least = 1, math.huge
    for j = 1, #points, 2 do
      local square = (points[j] - corners[i]) ^ 2 + (points[j + 1] - corners[i + 1]) ^ 2
      if square < least then
        nearest, least = j, square
      end
    end
    local x, y = points[nearest], points[nearest + 1]
    corners[i], corners[i + 1] = x, y
    if x > corners[first] or (x == corners[first] and y < corners[first + 1]) then first = i end
  end
  for i = 1, #corners do
    hull[i] = corners[(first + i - 2) % #corners + 1]
  end
  return hull
end

local function newPolygonShape(...)
  local points = check.points(...)
  if #points < 6 or #points > 2 * MAX_VERTICES then
    check.fail("takes 3 to %d vertices, got %d", MAX_VERTICES, #points / 2)
  end
  return class:wrap(Shape.new(class, geometry, hull_of(without_near_twins(points, meter.SLOP / 2 * meter.pixels))))
end

local function newRectangleShape(...)
  local count, x, y, width, height, angle = select("#", ...), ...
  if count == 2 then
    x, y, width, height = 0, 0, x, y
  elseif count ~= 4 and count ~= 5 then
    check.fail("takes (width, height) or (x, y, width, height [, angle]), got %d arguments", count)
  end
  x, y, angle = coordinate(x, "x"), coordinate(y, "y"), coordinate(angle, "angle", 0)
  local w, h, cos, sin = coordinate(width, "width") / 2, coordinate(height, "height") / 2, r2.cos(angle), r2.sin(angle)
  local points = { -w, -h, w, -h, w, h, -w, h }
  for i = 1, #points, 2 do
    points[i], points[i + 1] = x + cos * points[i] - sin * points[i + 1], y + sin * points[i] + cos * points[i + 1]
  end
  return class:wrap(Shape.new(class, geometry, points))
end

return { newPolygonShape = newPolygonShape, newRectangleShape = newRectangleShape }
