-- Without restitution nothing comes back, whatever the masses.
local r2 = require "rigid2d"
local support = require "spec.support"
local near = support.near

describe("a heavy body", function()
  it("stops dead against a light one at a wall", function()
    for _, case in ipairs { { 0.5, 1 }, { 0.2, 1 }, { 1, 10 }, { 1, 1000 } } do
      for start = 0, 0.08, 0.02 do
        local size, world = case[1], r2.world()
        world:add_body { type = "static", shape = r2.box(1, 9), position = { 2.5, 0 } }
        world:add_body { shape = r2.box(size, size), position = { 2 - size / 2, 0 } }
        local heavy =
          world:add_body { shape = r2.box(1, 1), density = case[2], position = { start - 1, 0 }, velocity = { 5, 0 } }
        support.run(world, 1)
        near({ 0, 0 }, 0.05, heavy:velocity())
      end
    end
  end)

  it("does not bounce off a tower of light ones, or crush it", function()
    for _, height in ipairs { 1, 2, 3, 6 } do
      for _, density in ipairs { 10, 100 } do
        local world = support.floored()
        for i = 1, height do
          world:add_body { shape = r2.box(1, 1), position = { 0, i - 0.5 } }
        end
        local heavy = world:add_body { shape = r2.box(1, 1), density = density, position = { 0, height + 2.5 } }
        support.run(world, 0.7)
        support.run(world, 2, function() near(height + 0.5, 0.15, support.y(heavy)) end)
      end
    end
  end)

  it("shares its momentum with a light one that is free", function()
    local world = r2.world()
    local light = world:add_body { shape = r2.box(1, 1) }
    local heavy = world:add_body { shape = r2.box(1, 1), density = 9, position = { -2, 0 }, velocity = { 5, 0 } }
    support.run(world, 1)
    near(45, 1e-3, 9 * heavy:velocity() + light:velocity())
    near({ 4.5, 0 }, 0.05, heavy:velocity())
  end)
end)

describe("a crate that a kinematic pusher jams against a wall", function()
  for _, speed in ipairs { 1.5, 3, 6 } do
    it(("takes a bounded impulse in the step that they meet, at %g m/s"):format(speed), function()
      for gap = 0.001, 0.1, 0.007 do
        local world = r2.world()
        world:add_body { type = "static", shape = r2.box(1, 4), position = { -0.5, 0 } }
        local crate = world:add_body { shape = r2.box(1, 1), position = { 0.5, 0 }, hit_threshold = 0 }
        world:add_body { shape = r2.box(1, 1), position = { 1.5 + gap, 0 }, velocity = { -speed, 0 } }
        local pusher = world:add_body { type = "kinematic", shape = r2.box(1, 1), position = { 2.5 + gap, 0 } }
        pusher:set_velocity(-speed, 0)
        for _ = 1, 6 do
          world:step(support.DT)
          for _, _, _, _, _, _, impulse in world:events "hit" do
            assert.is_true(impulse < 200 * speed * crate:mass(), tostring(impulse))
          end
        end
      end
    end)
  end
end)
