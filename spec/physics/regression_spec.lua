-- Faults that random scenes and calls have found, each in its smallest form.
local r2 = require "rigid2d"
local support = require "spec.support"
local DT, near = support.DT, support.near

describe("a world", function()
  it("finds the contact of two capsules whose cores pass each other's ends", function()
    -- The cores' nearest points are the ends (1, 0) and (1.2, 0.5), and not the other end, which is less far along x.
    local world = r2.world()
    world:add_body { type = "static", shape = r2.capsule(-1, 0, 1, 0, 0.3) }
    local upright = world:add_body { shape = r2.capsule(1.2, 0.5, 1.1, 5, 0.3) }
    world:step(1e-6)
    local _, _, _, nx, ny = upright:contacts()()
    local distance = math.sqrt(0.2 ^ 2 + 0.5 ^ 2)
    near({ -0.2 / distance, -0.5 / distance }, 1e-4, nx, ny)
  end)

  it("turns a body no faster than the greatest spin", function()
    local world = r2.world()
    local body = world:add_body { shape = r2.circle(1), angular_velocity = 1e5 }
    body:add_torque(1e24)
    world:step(DT)
    near(1e5 * DT, 1e-6, body:angle())
  end)

  it("holds a disabled body to a new max_speed", function()
    local world = r2.world()
    local body = world:add_body { shape = r2.circle(1), velocity = { 30, 40 }, enabled = false }
    world:set_max_speed(5)
    body:set_enabled(true)
    near({ 3, 4 }, 1e-6, body:velocity())
    world:step(DT)
    near({ 3 * DT, 4 * DT }, 1e-6, body:position())
  end)
end)
