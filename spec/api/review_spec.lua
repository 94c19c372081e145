local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, DT = support.near, support.fails, support.DT

local function play(world, seconds, review)
  for _ = 1, seconds / DT do
    for contact in world:pending() do
      review(contact)
    end
    world:step(DT)
  end
end

describe("a reviewed wall", function()
  it("lets a character with a mass through only if their contact is disabled", function()
    for is_enabled, reached in pairs { [true] = 1.2, [false] = 6 } do
      local world = r2.world()
      world:add_body { type = "static", shape = r2.box(1, 10), position = { 2, 0 }, review = true }
      local hero = world:add_character { shape = r2.box(0.6, 1), mass = 70 }
      for _ = 1, 60 do
        hero:move(0.1, 0)
        play(world, DT, function(contact) contact:set_enabled(is_enabled) end)
      end
      near(reached, 0.11, support.x(hero))
    end
  end)

  it("does not guide a ball that rolls at it from another body, however gentle its slope", function()
    for _, speed in ipairs { 20, 100 } do
      local world = support.floored()
      world:add_body { type = "static", shape = r2.segment(5, 0, 9, 1), review = true }
      local ball = world:add_body { shape = r2.circle(0.2), position = { 0, 0.2 }, velocity = { speed, 0 } }
      for _ = 1, 600 / speed + 2 do
        play(world, DT, function(contact) contact:set_enabled(false) end)
        near(0.2, 0.005, support.y(ball))
      end
      assert.is_true(support.x(ball) > 9)
    end
  end)
end)

describe("a reviewed pane", function()
  local DECISIONS = {
    destroyed = function(contact) contact:a():body():destroy() end,
    disabled = function(contact) contact:set_enabled(false) end,
  }
  local PANES =
    { r2.box(0.1, 4), r2.segment(0, -2, 0, 2), r2.tiles({ "#", "#" }, 0.5):transformed { position = { 0, -0.5 } } }

  --- Returns the ball's velocity, and the speeds at which the script saw it come.
  local function shoot(pane, pane_type, shape, speed, start, decide)
    local world, seen = r2.world { layers = { "glass", "bird" } }, {}
    local options =
      { shape = shape, position = { start, 0 }, velocity = { speed, 0 }, layer = "bird", restitution = 0.5 }
    local ball = world:add_body(options)
    world:add_body { type = pane_type, shape = pane, layer = "glass", review = true }
    for _ = 1, 8 + 4 / speed / DT do
      world:update(DT, function()
        for contact in world:pending("glass", "bird") do
          seen[#seen + 1] = contact:is_new() and contact:speed() or nil
          decide(contact)
        end
      end)
    end
    return ball, seen
  end

  for name, decide in pairs(DECISIONS) do
    it("lets a body fly on at full speed when it is " .. name, function()
      for _, pane in ipairs(PANES) do
        for _, speed in ipairs { 2, 20, 200, 900 } do
          for start = -2, -1, 0.23 do
            for _, shape in ipairs { r2.circle(0.05), r2.circle(0.5), r2.box(0.6, 0.6) } do
              local ball, seen = shoot(pane, "static", shape, speed, start, decide)
              near({ speed, 0 }, 1e-5 * speed, ball:velocity())
              near(speed, 1e-5 * speed, seen[1])
              assert.is_true(support.x(ball) > 0.5)
            end
          end
        end
      end
    end)
  end

  it("bounces a body that is left alone, after the script has seen it", function()
    for _, speed in ipairs { 2, 20, 200 } do
      local ball, seen = shoot(PANES[1], "static", r2.circle(0.3), speed, -2, function() end)
      near({ -speed / 2, 0 }, 0.02 * speed, ball:velocity())
      near(speed, 1e-3, seen[1])
    end
  end)

  it("is seen first even if it is dynamic", function()
    for _, speed in ipairs { 2, 20 } do
      local ball, seen = shoot(r2.box(1, 4), "dynamic", r2.circle(0.3), speed, -2, DECISIONS.destroyed)
      near({ speed, speed }, 1e-4, seen[1], ball:velocity())
    end
  end)
end)

describe("a pending contact", function()
  local world, floor, box
  before_each(function()
    world, floor = support.floored { can_sleep = false }
    box = world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 }, review = true }
  end)

  it("describes itself, and stays one value until the two part", function()
    local contact = world:pending()()
    assert.same({ floor:collider(), box:collider(), true }, { contact:a(), contact:b(), contact:is_new() })
    support.run(world, 1, function() collectgarbage "step" end)
    assert.equal(contact, (world:pending()()))
    assert.same({ contact, contact:separation(), contact:speed(), contact:normal() }, { world:pending()() })
    assert.is_false(contact:is_new())
    near({ 0, 1 }, 1e-6, contact:normal())
    near({ 0, 0 }, 0.005, contact:separation(), contact:speed())
    near({ 5 * DT, 0, 5 * DT, 0 }, 1e-3, contact:impulses())
    local points = contact:points()
    near({ 1, 0, 0 }, 0.005, math.abs(points[1] - points[3]), points[2], points[4])
    box:set_velocity(0, 3)
    support.run(world, 0.1)
    assert.same({ false, box:collider() }, { contact:valid(), contact:b() })
    fails(function() contact:normal() end, "contact:normal", "has ended")
    support.run(world, 1)
    assert.not_equal(contact, world:pending()())
  end)

  it("keeps an edit until then", function()
    world:pending()():set_friction(0)
    box:set_velocity(3, 0)
    support.run(world, 1)
    near(3, 1e-3, box:velocity())
    box:set_velocity(3, 2)
    support.run(world, 2)
    near({ 0, 0.6 }, 1e-3, box:velocity(), world:pending()():friction())
  end)

  it("can be made a conveyor, or a trampoline", function()
    world:pending()():set_surface_speed(2)
    support.run(world, 1)
    near(2, 1e-3, box:velocity())
    box:set_position(0, 5.5)
    box:set_velocity(0, 0)
    local fastest = 0
    play(world, 1.2, function(contact)
      contact:set_restitution(1.5)
      fastest = math.max(fastest, contact:speed())
    end)
    near(10, 0.2, fastest)
    near(15 - 2, 0.4, select(2, box:velocity()))
  end)

  it("begins and ends though it is disabled", function()
    local kinds = {}
    box:set_position(0, 1)
    for _ = 1, 90 do
      play(world, DT, function(contact) contact:set_enabled(false) end)
      for kind in world:events() do
        kinds[#kinds + 1] = kind
      end
    end
    assert.same({ "begin", "end" }, kinds)
    assert.is_true(support.y(box) < -9)
  end)

  it("changes no result by being looked at, and misses none that pushes", function()
    local random = support.random(5)
    for i = 1, 40 do
      local position, velocity = { random(-4, 4), random(1, 9) }, { random(-9, 9), random(-30, 9) }
      local shape = i % 2 == 0 and r2.circle(0.4) or r2.box(0.8, 0.5)
      world:add_body { shape = shape, position = position, velocity = velocity, review = true, hit_threshold = 0 }
    end
    local twin, hits = r2.load(world:save()), 0
    for _ = 1, 150 do
      local listed = {}
      for contact in world:pending() do
        listed[contact:a():id() .. " " .. contact:b():id()] = contact:speed()
      end
      world:step(DT)
      twin:step(DT)
      for a, b in world:events "hit" do
        hits = hits + 1
        assert.is_number(listed[math.min(a:id(), b:id()) .. " " .. math.max(a:id(), b:id())])
      end
    end
    assert.is_true(hits > 1000)
    assert.equal(twin:hash(), world:hash())
  end)

  it("comes back with a restore, and with a save", function()
    local contact = world:pending()()
    contact:set_friction(0.25)
    local checkpoint, copy = world:checkpoint(), r2.load(world:save())
    box:destroy()
    world:step(DT)
    world:restore(checkpoint)
    assert.same({ 0.25, 0.25 }, { contact:friction(), copy:pending()():friction() })
  end)
end)
