-- What a kinematic body hits leaves at (1 + restitution) times its speed, whether or not it goes on.
local r2 = require "rigid2d"
local support = require "spec.support"
local near, DT = support.near, support.DT

local function piston_and_ball(restitution)
  local world = r2.world()
  local piston = world:add_body { type = "kinematic", shape = r2.box(1, 1) }
  local ball =
    world:add_body { shape = r2.circle(0.1), position = { 0.65, 0 }, restitution = restitution, hit_threshold = 0 }
  return world, piston, ball
end

describe("a kinematic body's blow", function()
  it("is the same if it stops, slows or goes on", function()
    for _, restitution in ipairs { 0, 0.8 } do
      for _, speed in ipairs { 5, 10, 30 } do
        for _, share in ipairs { 0, 0.5, 1 } do
          local world, piston, ball = piston_and_ball(restitution)
          for step = 0, 5 do
            piston:move_to(speed * DT * (1 + step * share), 0)
            world:step(DT)
          end
          near({ (1 + restitution) * speed, 0 }, 0.02 * speed, ball:velocity())
        end
      end
    end
  end)

  it("is reported with its speed and impulse", function()
    local world, piston, ball = piston_and_ball(0.5)
    piston:move_to(10 * DT, 0)
    support.run(world, 2 * DT)
    local begins, hits = support.rows(world:events "begin"), support.rows(world:events "hit")
    assert.same({ 1, 1 }, { #begins, #hits })
    near(10, 1e-3, begins[1][7])
    near(15 * ball:mass(), 1e-3, hits[1][7])
  end)

  it("comes from a swing too", function()
    local world = r2.world()
    local bat = world:add_body { type = "kinematic", shape = r2.box(6, 0.05) }
    local ball = world:add_body { shape = r2.circle(0.1), position = { 1.6, 0.4 }, restitution = 1 }
    bat:move_to(0, 0, 0.5)
    support.run(world, 3 * DT)
    local arm = math.sqrt(1.6 ^ 2 + 0.4 ^ 2 - 0.125 ^ 2)
    local speed = 2 * arm * 0.5 / DT
    near({ -speed * math.sin(0.5), speed * math.cos(0.5) }, 0.01 * speed, ball:velocity())
  end)

  it("is not given by one that was put there", function()
    local world, piston, ball = piston_and_ball(1)
    piston:move_to(-1, 0)
    world:step(DT)
    piston:set_position(0.05, 0)
    support.run(world, 0.5)
    near({ 0, 0 }, 1e-3, ball:velocity())
  end)
end)
