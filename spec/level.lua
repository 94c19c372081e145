-- Builds a scene that is written in metres with y up, in any units and any way up, and reads it back as written.
local r2 = require "rigid2d"
local support = require "spec.support"

local Level = {}
Level.__index = Level

local level = {}

level.spaces = { { name = "metres, y up", unit = 1, flip = 1 }, { name = "pixels, y down", unit = 32, flip = -1 } }

--- `options.turn` turns the whole scene, gravity included, so that its floor is a wall or a ceiling.
function level.new(space, options)
  options = options or {}
  local self = setmetatable({ unit = space.unit, flip = space.flip, turn = options.turn or 0 }, Level)
  self.cos, self.sin = r2.cos(self.turn), r2.sin(self.turn)
  self.world = r2.world {
    gravity = self:vector(0, -(options.gravity or 10)),
    units_per_meter = space.unit,
    layers = options.layers,
  }
  return self
end

function Level:vector(x, y)
  x, y = x * self.unit, y * self.unit * self.flip
  return { self.cos * x - self.sin * y, self.sin * x + self.cos * y }
end

function Level:as_written(x, y)
  return (self.cos * x + self.sin * y) / self.unit, (self.cos * y - self.sin * x) / self.unit * self.flip
end

function Level:points(points)
  local scaled = {}
  for i, value in ipairs(points) do
    scaled[i] = value * self.unit * (i % 2 == 0 and self.flip or 1)
  end
  return scaled
end

function Level:box(width, height, rounding)
  return r2.box(width * self.unit, height * self.unit, (rounding or 0) * self.unit)
end

function Level:circle(radius) return r2.circle(radius * self.unit) end

function Level:polygon(points) return r2.polygon(self:points(points)) end

function Level:outline(points) return r2.outline(self:points(points)) end

function Level:chain(points, loop) return r2.chain(self:points(points), loop) end

function Level:segment(...) return r2.segment(support.unpack(self:points { ... })) end

function Level:capsule(x1, y1, x2, y2, radius)
  local ends = self:points { x1, y1, x2, y2 }
  return r2.capsule(ends[1], ends[2], ends[3], ends[4], radius * self.unit)
end

--- The rows run down from y = 0.
function Level:tiles(rows, width, height) return r2.tiles(rows, width * self.unit, -height * self.unit * self.flip) end

function Level:add(shape, x, y, options)
  local def = { shape = shape, position = self:vector(x, y), density = 1 / self.unit ^ 2 }
  for key, value in pairs(options or {}) do
    def[key] = value
  end
  def.angle = self.turn + (def.angle or 0) * self.flip
  def.velocity = def.velocity and self:vector(def.velocity[1], def.velocity[2])
  def.one_way = def.one_way and self:points(def.one_way)
  return self.world:add_body(def)
end

function Level:static(shape, x, y, options)
  local def = { type = "static" }
  for key, value in pairs(options or {}) do
    def[key] = value
  end
  return self:add(shape, x, y, def)
end

function Level:position(body) return self:as_written(body:position()) end

function Level:x(body) return (self:position(body)) end

function Level:y(body) return (select(2, self:position(body))) end

function Level:velocity(body) return self:as_written(body:velocity()) end

function Level:set_velocity(body, x, y) body:set_velocity(self:vector(x, y)) end

--- A force that would give it this acceleration.
function Level:push(body, x, y) body:add_force(self:vector(x * body:mass(), y * body:mass())) end

function Level:run(seconds, each) support.run(self.world, seconds, each) end

return level
