-- Surfaces that move or hold back: conveyors, rolling resistance, and platforms driven by move_to.
local level = require "spec.level"
local r2 = require "rigid2d"
local support = require "spec.support"
local DT, near, run = support.DT, support.near, support.run

describe("surface_speed", function()
  it("keeps its load awake however slow it is, unless that is held back", function()
    local world, floor = support.floored()
    floor:collider():set_surface_speed(0.02)
    world:add_body { type = "static", shape = r2.box(1, 1), position = { 11, 0.5 } }
    local free = world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 } }
    local held = world:add_body { shape = r2.box(1, 1), position = { 10, 0.5 } }
    support.run(world, 10)
    near(0.2, 0.005, support.x(free))
    assert.is_false(held:awake())
  end)

  it("brings a box up to speed at the rate that friction allows", function()
    local world, floor = support.floored()
    floor:collider():set_surface_speed(3)
    local box = world:add_body { shape = r2.box(1, 0.5), position = { 0, 0.25 } }
    run(world, 0.25)
    near(0.6 * 10 * 0.25, 0.05, box:velocity())
    run(world, 2)
    near({ 3, 0 }, 1e-3, box:velocity())
  end)

  it("runs clockwise on every side, under any shape", function()
    for _, shape in ipairs {
      r2.box(1, 1),
      r2.circle(0.5),
      r2.polygon { -0.5, -0.5, 0.5, -0.5, 1, 0, 0.5, 0.5, -0.5, 0.5 },
    } do
      for _, side in ipairs { { 0, 1 }, { 0, -1 }, { 1, 0 } } do
        local x, y = side[1], side[2]
        local world = r2.world { gravity = { -10 * x, -10 * y } }
        local body = world:add_body { shape = shape, position = { 10.5 * x, 10.5 * y }, fixed_rotation = true }
        world:add_body { type = "static", shape = r2.box(20, 20), surface_speed = 2 }
        run(world, 1)
        near({ 2 * y, -2 * x }, 1e-3, body:velocity())
      end
    end
  end)

  it("drives a body that has it, as tracks do", function()
    local world = support.floored()
    local tank = world:add_body { shape = r2.box(2, 0.5), position = { 0, 0.25 }, surface_speed = 2 }
    run(world, 1)
    near({ 2, 0 }, 1e-3, tank:velocity())
  end)

  it("wakes what sleeps on it, in pixels too", function()
    local world = r2.world { gravity = { 0, 320 }, units_per_meter = 32 }
    local belt = world:add_body { type = "static", shape = r2.tiles({ ("#"):rep(40) }, 32) }
    local box = world:add_body { shape = r2.box(32, 16), position = { 640, -8 } }
    run(world, 2)
    assert.is_false(box:awake())
    belt:collider():set_surface_speed(-64)
    run(world, 1)
    near({ 64, 0 }, 0.05, box:velocity())
  end)
end)

for _, space in ipairs(level.spaces) do
  describe("rolling_resistance, in " .. space.name, function()
    local function roll(radius, on_ball, on_floor)
      local scene = level.new(space)
      scene:static(scene:box(200, 1), 0, -0.5, { rolling_resistance = on_floor })
      local spin = -3 / radius * space.flip
      local options = { rolling_resistance = on_ball, velocity = { 3, 0 }, angular_velocity = spin }
      return scene, scene:add(scene:circle(radius), 0, radius, options)
    end

    -- A torque of c N r on a disc that rolls slows it at 2/3 c g.
    it("slows a ball steadily, whatever its size and whichever side has it", function()
      for _, case in ipairs { { 0.5, 0.1, 0 }, { 0.1, 0.1, 0 }, { 0.5, 0, 0.1 } } do
        local scene, ball = roll(support.unpack(case))
        scene:run(2)
        near(3 - 2 * 2 / 3, 0.03, scene:velocity(ball))
        scene:run(4)
        assert.is_false(ball:awake())
        near(9 / (2 * 2 / 3), 0.1, scene:x(ball))
      end
    end)

    it("is nothing by default", function()
      local scene, ball = roll(0.5)
      scene:run(5)
      near(3, 1e-3, scene:velocity(ball))
    end)
  end)

  describe("body:move_to, in " .. space.name, function()
    it("carries a rider along and up", function()
      local scene = level.new(space)
      local lift = scene:add(scene:box(4, 0.5), 0, -0.25, { type = "kinematic" })
      local box = scene:add(scene:box(1, 0.5), 0, 0.25)
      scene:run(2)
      assert.is_false(box:awake())
      for step = 1, 120 do
        local way = 1 - math.cos(step * math.pi / 120)
        lift:move_to(scene:vector(way, way / 2 - 0.25))
        scene.world:step(DT)
      end
      near({ 2, 1.25 }, 0.01, scene:position(box))
    end)
  end)
end

describe("body:move_to", function()
  it("arrives in the next step, of any length, then stops", function()
    for _, dt in ipairs { DT, 0.1 } do
      local world = r2.world()
      local shape = r2.box(1, 1):transformed { position = { 2, 0 } }
      local body = world:add_body { type = "kinematic", shape = shape, position = { 1e6, 0 } }
      body:move_to(1e6 + 3, 0.1, 1)
      world:step(0)
      near({ 1e6, 0, 0 }, 0, body:pose())
      world:step(dt)
      near({ 1e6 + 3, 0.1, 1 }, 1e-9, body:pose())
      run(world, 1)
      near({ 1e6 + 3, 0.1, 1 }, 1e-9, body:pose())
      near({ 0, 0 }, 0, body:velocity())
    end
  end)

  it("keeps the angle unless given one, and takes the last target", function()
    local world = r2.world()
    local body = world:add_body { type = "kinematic", shape = r2.box(1, 1), angle = 0.5 }
    body:move_to(9, 9, 2)
    body:move_to(1, 2)
    world:step(DT)
    near({ 1, 2, 0.5 }, 1e-9, body:pose())
  end)

  it("pushes what is in the way", function()
    local world = r2.world()
    local paddle = world:add_body { type = "kinematic", shape = r2.box(0.2, 4) }
    local ball = world:add_body { shape = r2.circle(0.2), position = { 1, 0 } }
    for step = 1, 30 do
      paddle:move_to(step * 0.1, 0)
      world:step(DT)
    end
    assert.is_true(support.x(ball) > 3.28)
    near(6, 0.5, ball:velocity())
  end)

  it("is for kinematic bodies", function()
    local body = r2.world():add_body { shape = r2.box(1, 1) }
    support.fails(function() body:move_to(1, 2) end, "move_to", "kinematic")
  end)
end)
