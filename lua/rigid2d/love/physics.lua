-- LÖVE 11's physics module, on rigid2d: `love.physics = require "rigid2d.love.physics"`. It also loads without LÖVE.
-- docs/from-love-physics.md lists the differences.
local Body = require "rigid2d.love.physics.body"
local Fixture = require "rigid2d.love.physics.fixture"
local Joint = require "rigid2d.love.physics.joint"
local Shape = require "rigid2d.love.physics.shape"
local World = require "rigid2d.love.physics.world"
local check = require "rigid2d.love.physics.check"
local lists = require "rigid2d.love.physics.lists"
local meter = require "rigid2d.love.physics.meter"
local nearby = require "rigid2d.love.physics.nearby"

local number, coordinate = check.number, check.coordinate

local MAX_METER = 1e6

local physics = {}

for _, constructors in ipairs {
  (require "rigid2d.love.physics.shapes.circle"),
  (require "rigid2d.love.physics.shapes.edge"),
  (require "rigid2d.love.physics.shapes.polygon"),
  (require "rigid2d.love.physics.joints.axles"),
  (require "rigid2d.love.physics.joints.drives"),
  (require "rigid2d.love.physics.joints.tethers"),
} do
  for name, constructor in pairs(constructors) do
    physics[name] = constructor
  end
end

function physics.getMeter() return meter.pixels end

function physics.setMeter(scale)
  local pixels = number(scale, "scale")
  if pixels < 1 or pixels > MAX_METER then check.reject(scale, "scale", "from 1 to 1,000,000") end
  meter.set(pixels)
end

function physics.newWorld(x, y, sleep)
  return (World.new(number(x, "xg", 0), number(y, "yg", 0), check.switch(sleep, true)))
end

function physics.newBody(world, x, y, type)
  world = World.class.check(world, "world")
  x, y, type = coordinate(x, "x", 0), coordinate(y, "y", 0), Body.check_type(type == nil and "static" or type)
  check.unlocked(world)
  return (Body.new(world, x / world.scale, y / world.scale, type))
end

function physics.newFixture(body, shape, density)
  body, shape = Body.class.check(body, "body"), Shape.class.check(shape, "shape")
  check.unlocked(body.world)
  return (Fixture.new(body, shape, number(density, "density", 1)))
end

function physics.getDistance(a, b)
  a, b = Fixture.class.check(a, "fixture1"), Fixture.class.check(b, "fixture2")
  local scale, distance, ax, ay, bx, by = a.world.scale, nearby.distance(a.children[1], b.children[1])
  return distance * scale, ax * scale, ay * scale, bx * scale, by * scale
end

---The rigid2d world, body, collider or joint behind an object. A chain gives a collider for each edge. Lengths there
---are pixels of the meter that the world was made under.
---@param object any
---@return any ...
function physics.unwrap(object)
  for _, class in ipairs { World.class, Body.class, Joint.class } do
    if class.live[object] then return class.live[object].native end
  end
  local fixture = Fixture.class.live[object] or check.reject(object, "object", "a live World, Body, Fixture or Joint")
  local colliders = {}
  for i, child in ipairs(fixture.children) do
    colliders[i] = child.native
  end
  return lists.unpack(colliders)
end

check.publish("love.physics.", physics)

return physics
