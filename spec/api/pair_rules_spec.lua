-- What decides how two colliders meet: materials, exceptions, `enabled`, bumpers and `hit_speed`.
local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run = support.near, support.fails, support.run
local box = r2.box(1, 1)

describe("a material", function()
  it("replaces the mixed values for its pair of layers alone, at once", function()
    local world = support.floored { layers = { "ice", "ball" } }
    local puck = world:add_body { shape = box, position = { 0, 0.5 }, layer = "ice" }
    local crate = world:add_body { shape = box, position = { -9, 0.5 } }
    run(world, 1)
    world:set_material("ice", "default", { friction = 0.1 })
    assert.same({ friction = 0.1 }, world:material("default", "ice"))
    puck:set_velocity(3, 0)
    crate:set_velocity(3, 0)
    run(world, 1)
    near({ 2, 0 }, 0.01, puck:velocity(), crate:velocity())
    world:set_material("default", "ice", nil)
    assert.is_nil(world:material("ice", "default"))
    run(world, 0.2)
    near(0.8, 0.01, puck:velocity())
  end)

  it("can give a bounce, or take one away", function()
    for _, case in ipairs { { 0, 0.5 }, { 0.9, 0 }, { 0, 3 } } do
      local world = support.floored { gravity = { 0, 0 } }
      world:set_material("default", "default", { restitution = case[2] })
      local ball =
        world:add_body { shape = r2.circle(0.5), position = { 0, 1 }, velocity = { 0, -8 }, restitution = case[1] }
      run(world, 0.5)
      near({ 0, 8 * case[2] }, 0.01, ball:velocity())
    end
  end)

  it("refuses an unknown layer, and a restitution past 10", function()
    local world = r2.world()
    fails(function() world:set_material("default", "ice", {}) end, "layer_b", "ice")
    fails(function() world:set_material("default", "default", { restitution = 11 }) end, "restitution is 11", "10")
  end)
end)

describe("an exception", function()
  it("parts two bodies, asleep or fast, and no others", function()
    local world, floor = support.floored()
    local low = world:add_body { shape = box, position = { 0, 0.5 } }
    local high = world:add_body { shape = box, position = { 0, 1.5 } }
    local bullet = world:add_body { shape = r2.circle(0.1), position = { 5, 5 }, velocity = { 0, -300 } }
    floor:set_collides(bullet, false)
    run(world, 2)
    high:set_collides(low, false)
    assert.same({ false, true }, { low:collides(high), low:collides(floor) })
    run(world, 2)
    near({ 0.5, 0.5 }, 0.01, support.y(low), support.y(high))
    assert.is_true(support.y(bullet) < -100)
  end)

  it("ends with either body", function()
    local world, floor = support.floored()
    local ghost = world:add_body { shape = box }
    ghost:set_collides(floor, false)
    ghost:destroy()
    assert.is_true(floor:collides(world:add_body { shape = box }))
    fails(function() floor:set_collides(floor, false) end, "other")
  end)
end)

describe("a disabled collider", function()
  it("touches nothing and is not found, but keeps its mass", function()
    local world, floor = support.floored()
    local crate = world:add_body { shape = box, position = { 0, 2.5 } }
    local leg = crate:add_collider { shape = box:transformed { position = { 0, -2 } } }
    run(world, 2)
    leg:set_enabled(false)
    assert.same({ {}, 2 }, { world:query_point(0, 0.5), crate:mass() })
    run(world, 2)
    near(0.5, 0.01, support.y(crate))
    floor:collider():set_enabled(false)
    run(world, 1)
    assert.is_true(support.y(crate) < -4)
  end)
end)

describe("hit_speed", function()
  local function hits_of(world, seconds)
    local speeds = {}
    run(world, seconds, function()
      for _, _, _, _, _, _, _, speed in world:events "hit" do
        speeds[#speeds + 1] = speed
      end
    end)
    return speeds
  end

  it("reports nothing for a stack that only stands", function()
    for _, density in ipairs { 1, 1000 } do
      local world = support.floored { can_sleep = false }
      for i = 1, 6 do
        world:add_body { shape = box, position = { 0, i - 0.5 }, hit_speed = 1, density = i == 6 and density or 1 }
      end
      assert.same({}, hits_of(world, 3))
    end
  end)

  it("reports a post that topples, at the speed of its tip", function()
    local world = support.floored()
    local options =
      { shape = r2.box(0.1, 3):transformed { position = { 0, 1.5 } }, angle = -0.1, position = { 0, 0.005 } }
    options.hit_speed, options.friction = 1, 100
    local post, tip_speed = world:add_body(options), 0
    local speeds = {}
    while #speeds == 0 do
      tip_speed = -select(2, post:velocity_at(post:to_world(0.05, 3)))
      speeds = hits_of(world, support.DT)
    end
    assert.is_true(tip_speed > 8)
    near(tip_speed, 0.4, speeds[1])
  end)

  it("needs hit_threshold to be passed as well", function()
    for _, case in ipairs { { 4, 4, 1 }, { 6, 4, 0 }, { 4, 6, 0 } } do
      local world = support.floored { gravity = { 0, 0 } }
      world:add_body {
        shape = box,
        position = { 0, 1 },
        velocity = { 0, -5 },
        hit_speed = case[1],
        hit_threshold = case[2],
      }
      assert.equal(case[3], #hits_of(world, 1))
    end
  end)
end)
