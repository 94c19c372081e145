local r2 = require "rigid2d"
local support = require "spec.support"

local near, DT = support.near, support.DT

--- One semi-implicit Euler step after another. Gives the distance and the speed.
local function euler(steps, speed, acceleration, damping)
  local distance = 0
  for _ = 1, steps do
    speed = (speed + acceleration * DT) / (1 + damping * DT)
    distance = distance + speed * DT
  end
  return distance, speed
end

describe("whole_step_flight", function()
  for _, substeps in ipairs { 1, 4, 9 } do
    for _, damping in ipairs { 0, 5 } do
      local function world_and_ball()
        local world = r2.world { gravity = { 0, -10 }, whole_step_flight = true, substeps = substeps }
        return world, world:add_body { shape = r2.circle(0.5), velocity = { 0, 6 }, linear_damping = damping }
      end
      local distance, speed = euler(60, 6, -10, damping)

      it(("flies by whole steps, at %d substeps and damping %d"):format(substeps, damping), function()
        local world, ball = world_and_ball()
        support.run(world, 1)
        near({ distance, speed }, 1e-4, support.y(ball), select(2, ball:velocity()))
      end)

      it(("flies so in a spinning pair, at %d substeps and damping %d"):format(substeps, damping), function()
        local world, ball = world_and_ball()
        local twin = world:add_body { shape = r2.circle(0.5), position = { 2, 0 }, linear_damping = damping }
        ball:set_velocity(0, 8)
        twin:set_velocity(0, 4)
        world:add_joint { type = "distance", a = ball, b = twin, anchor_a = { 0, 0 }, anchor_b = { 2, 0 } }
        support.run(world, 1)
        near(distance, 1e-3, (support.y(ball) + support.y(twin)) / 2)
      end)
    end
  end

  it("keeps the energy of a spring made with forces", function()
    local world, widest = r2.world { whole_step_flight = true }, 0
    local body = world:add_body { mass = 1, position = { 1, 0 } }
    support.run(world, 20, function()
      body:add_force(-(2 * math.pi) ^ 2 * support.x(body), 0)
      widest = math.max(widest, support.x(body))
    end)
    near(1, 0.01, widest)
  end)

  it("leaves alone what rests or hangs", function()
    local heights = {}
    for i, whole in ipairs { false, true } do
      local world = support.floored { whole_step_flight = whole, can_sleep = false }
      local crate = world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 } }
      local link, weight = world:add_body { position = { 5, 4 } }, world:add_body { position = { 5, 3 } }
      world:add_joint { type = "distance", b = link, anchor_a = { 5, 5 }, anchor_b = { 5, 4 } }
      world:add_joint { type = "distance", a = link, b = weight, anchor_a = { 5, 4 }, anchor_b = { 5, 3 } }
      support.run(world, 1)
      heights[i] = { support.y(crate), support.y(weight) }
    end
    assert.same(heights[1], heights[2])
  end)

  it("is not disturbed by a disabled joint", function()
    local world = r2.world { gravity = { 0, -10 }, whole_step_flight = true }
    local ball = world:add_body { shape = r2.circle(0.5) }
    world:add_joint { type = "revolute", b = ball, anchor = { 0, 1 }, enabled = false }
    support.run(world, 1)
    near(euler(60, 0, -10, 0), 1e-4, support.y(ball))
  end)

  for _, height in ipairs { 0.5, 1.3, 2.7, 20 } do
    for _, crate_height in ipairs { 0, 1 } do
      it(("keeps a bounce of %g m, at %d m above the floor"):format(height, crate_height), function()
        local world, top = support.floored { whole_step_flight = true }, 0
        if crate_height > 0 then world:add_body { shape = r2.box(2, 1), position = { 0, 0.5 } } end
        local rest = crate_height + 0.3
        local ball = world:add_body { shape = r2.circle(0.3), position = { 0, rest + height }, restitution = 1 }
        support.run(world, 25)
        support.run(world, 5, function() top = math.max(top, support.y(ball) - rest) end)
        near(height, 0.03 * height, top)
      end)
    end
  end
end)

describe("sweep_depth", function()
  local function deepest_landing(depth)
    local deepest = 0
    for drop = 0.1, 5, 0.13 do
      local world = support.floored { sweep_depth = depth }
      local crate = world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 + drop } }
      support.run(world, 1.5, function() deepest = math.max(deepest, 0.5 - support.y(crate)) end)
      near(0.5, 0.005, support.y(crate))
    end
    return deepest
  end

  it("bounds how deep a landing sinks", function()
    assert.is_true(deepest_landing(0) > 0.1)
    assert.is_true(deepest_landing(0.04) <= 0.045)
    assert.is_true(deepest_landing(0.01) <= 0.015)
  end)
end)

describe("max_angular_speed", function()
  it("holds a body's spin and its turn in a step", function()
    local world = r2.world()
    local wheel = world:add_body { shape = r2.circle(1), angular_velocity = -50 }
    world:set_max_angular_speed(6)
    near(-6, 0, wheel:angular_velocity())
    wheel:add_torque(1e6)
    world:step(DT)
    near({ 6, 6 * DT }, 1e-6, wheel:angular_velocity(), wheel:angle())
  end)
end)
