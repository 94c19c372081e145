-- Affine maps of the plane, and shapes put through them. They use rigid2d's trigonometry, so that a level has the same
-- bits on every platform.
local r2 = require "rigid2d"

---Takes `u, v` to `a u + c v + x, b u + d v + y`. In `f * g`, g comes first.
---@class rigid2d.tiled.Affine
---@field a number
---@field b number
---@field c number
---@field d number
---@field x number
---@field y number
---@operator mul(rigid2d.tiled.Affine): rigid2d.tiled.Affine
local Affine = {}
Affine.__index = Affine

local ROUNDING = 1e-12 -- of a ratio, after a few products

---@param a number
---@param b number
---@param c number
---@param d number
---@param x number
---@param y number
---@return rigid2d.tiled.Affine
function Affine.new(a, b, c, d, x, y)
  -- Floats, with no negative zero, whichever way a file spelled its numbers.
  return setmetatable({ a = a + 0.0, b = b + 0.0, c = c + 0.0, d = d + 0.0, x = x + 0.0, y = y + 0.0 }, Affine)
end

---@param x number
---@param y number
---@return rigid2d.tiled.Affine
function Affine.move(x, y) return Affine.new(1, 0, 0, 1, x, y) end

---@param x number
---@param y number
---@return rigid2d.tiled.Affine
function Affine.scale(x, y) return Affine.new(x, 0, 0, y, 0, 0) end

---@param degrees number from +x toward +y
---@return rigid2d.tiled.Affine
function Affine.turn(degrees)
  local angle = degrees * math.pi / 180
  local cos, sin = r2.cos(angle), r2.sin(angle)
  if degrees % 90 == 0 then
    cos, sin = math.floor(cos + 0.5), math.floor(sin + 0.5)
  end
  return Affine.new(cos, sin, -sin, cos, 0, 0)
end

---@param u number
---@param v number
---@return number x
---@return number y
function Affine:point(u, v) return self.a * u + self.c * v + self.x, self.b * u + self.d * v + self.y end

---@param points number[] flat
---@return number[]
function Affine:points(points)
  local mapped = {}
  for i = 1, #points, 2 do
    mapped[i], mapped[i + 1] = self:point(points[i], points[i + 1])
  end
  return mapped
end

---@param f rigid2d.tiled.Affine
---@param g rigid2d.tiled.Affine
---@return rigid2d.tiled.Affine
function Affine.__mul(f, g)
  local a, b, c, d = f.a * g.a + f.c * g.b, f.b * g.a + f.d * g.b, f.a * g.c + f.c * g.d, f.b * g.c + f.d * g.d
  return Affine.new(a, b, c, d, f:point(g.x, g.y))
end

---Whether it takes an upright rectangle to another.
---@return boolean
function Affine:keeps_axes() return self.b == 0 and self.c == 0 or self.a == 0 and self.d == 0 end

---Any such map is a turn, a stretch along the axes and another turn (its singular value decomposition). The first
---turn brings onto the axes the two directions that stay at right angles.
---@param shape rigid2d.Shape
---@return rigid2d.Shape
function Affine:shape(shape)
  local a, b, c, d = self.a, self.b, self.c, self.d
  local along, across, skew = a * a + b * b, c * c + d * d, a * c + b * d
  if math.abs(skew) > ROUNDING * (along + across) then
    local angle = r2.atan2(2 * skew, along - across) / 2
    local cos, sin = r2.cos(angle), r2.sin(angle)
    shape = shape:transformed { angle = -angle }
    a, b, c, d = a * cos + c * sin, b * cos + d * sin, c * cos - a * sin, d * cos - b * sin
  end
  local sx = math.sqrt(a * a + b * b)
  local sy = (a * d - b * c) / sx
  if math.abs(math.abs(sy) - sx) <= ROUNDING * sx then sy = sy < 0 and -sx or sx end -- so round shapes stay round
  return shape:transformed { scale = { sx, sy }, angle = r2.atan2(b, a), position = { self.x, self.y } }
end

return Affine
