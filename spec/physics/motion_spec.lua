local r2 = require "rigid2d"
local support = require "spec.support"
local near, run = support.near, support.run

describe("free fall", function()
  for _, rate in ipairs { 30, 40, 60 } do
    it("reaches 150 in 15 s at " .. rate .. " steps a second", function()
      local world = r2.world { gravity = { 0, -10 } }
      local ball = world:add_body { shape = r2.circle(1) }
      for _ = 1, 15 * rate do
        world:step(1 / rate)
      end
      near({ 0, -150 }, 0.01, ball:velocity())
    end)
  end
end)

describe("a bounce", function()
  local function speed_after(bounce_threshold, gap)
    local world = r2.world { bounce_threshold = bounce_threshold }
    world:add_body { type = "static", shape = r2.box(1, 10), position = { 1 + gap, 0 } }
    local ball = world:add_body { shape = r2.circle(0.5), restitution = 1, velocity = { 0.1, 0 } }
    run(world, 2)
    return ball:velocity()
  end

  it("keeps even a slow speed when the threshold is 0, wherever in the step it falls", function()
    for moment = 0, 28 do
      near(-0.1, 0.001, speed_after(0, 0.1 + 0.1 / 60 * moment / 28))
    end
  end)
  it("does not happen below the threshold", function() near(0, 0.001, speed_after(nil, 0.1)) end)

  it("keeps a fast ball in a room with thin walls, at its speed, for a minute", function()
    local world = r2.world { units_per_meter = 32 }
    for _, wall in ipairs { { 804, 2, 400, -1 }, { 804, 2, 400, 601 }, { 2, 604, -1, 300 }, { 2, 604, 801, 300 } } do
      world:add_body { type = "static", shape = r2.box(wall[1], wall[2]), position = { wall[3], wall[4] } }
    end
    local ball = world:add_body {
      shape = r2.circle(4),
      position = { 400, 300 },
      velocity = { 800, 1000 },
      restitution = 1,
      friction = 0,
    }
    run(world, 60, function()
      near(400, 400, support.x(ball))
      near(300, 300, support.y(ball))
    end)
    local vx, vy = ball:velocity()
    near(1, 0.01, math.sqrt((vx ^ 2 + vy ^ 2) / (800 ^ 2 + 1000 ^ 2)))
  end)
end)

describe("boxes asleep on a ledge", function()
  for name, remove in pairs {
    destroyed = function(ledge) ledge:destroy() end,
    disabled = function(ledge) ledge:set_enabled(false) end,
    moved = function(ledge) ledge:set_position(50, 0) end,
    ["filtered out"] = function(ledge) ledge:world():set_collides("ledge", "default", false) end,
    ["made a sensor"] = function(ledge) ledge:collider():set_sensor(true) end,
  } do
    it("all fall at once when it is " .. name, function()
      local world, boxes = r2.world { gravity = { 0, -10 }, layers = { "ledge" } }, {}
      local ledge = world:add_body { type = "static", shape = r2.box(10, 1), position = { 0, -0.5 }, layer = "ledge" }
      for i, position in ipairs { { 0, 0.5 }, { 0, 1.5 }, { 3, 0.5 } } do
        boxes[i] = world:add_body { shape = r2.box(1, 1), position = position }
      end
      run(world, 2)
      assert.equal(0, world:stats().awake)
      remove(ledge)
      run(world, 0.2)
      for _, box in ipairs(boxes) do
        near({ 0, -2 }, 0.1, box:velocity())
      end
    end)
  end
end)

describe("a box launched at a one-way platform", function()
  local function launch(speed)
    local world = support.floored()
    world:add_body { type = "static", shape = r2.box(4, 0.2), position = { 0, 1.9 }, one_way = { 0, 1 } }
    local box, peak = world:add_body { shape = r2.box(0.5, 0.5), position = { 0, 0.25 }, velocity = { 0, speed } }, 0
    run(world, 3, function() peak = math.max(peak, support.y(box)) end)
    return support.y(box), peak
  end

  it("rests on top if it clears it", function() near(2.25, 0.01, launch(8)) end)
  it("falls back if it does not", function() near({ 0.25, 2.05 }, 0.02, launch(6)) end)
end)

describe("a box that starts inside another", function()
  it("comes straight out, and is left with no motion", function()
    for _, type in ipairs { "static", "dynamic" } do
      for _, width in ipairs { 0.5, 1, 6 } do
        for _, depth in ipairs { 0.05, 0.2, 0.45 } do
          local world = r2.world { can_sleep = false }
          world:add_body { type = type, shape = r2.box(20, 2), position = { 0, -1 } }
          local box = world:add_body { shape = r2.box(width, 1), position = { 0, 0.5 - depth } }
          support.run(world, 1)
          support.near({ 0, 0, 0, 0, 0 }, 1e-3, support.x(box), box:angle(), box:angular_velocity(), box:velocity())
        end
      end
    end
  end)
end)
