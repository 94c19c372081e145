local r2 = require "rigid2d"
local support = require "spec.support"
local near, run, x_of, y_of, DT = support.near, support.run, support.x, support.y, support.DT

local function speed_of(body)
  local vx, vy = body:velocity()
  return math.sqrt(vx * vx + vy * vy)
end

local function add_wall(world, x, options)
  options = options or {}
  options.type, options.shape = options.type or "static", options.shape or r2.box(0.1, 20)
  options.position = { x, 0 }
  return world:add_body(options)
end

local function shoot(world, x, speed, options)
  options = options or {}
  options.shape, options.position, options.velocity = options.shape or r2.circle(0.05), { x, 0 }, { speed, 0 }
  return world:add_body(options)
end

describe("a fast body", function()
  for _, unit in ipairs { 1, 64 } do
    it(("stops within the slop of a wall, and hits it in the next step, at %d units a metre"):format(unit), function()
      local world = r2.world { units_per_meter = unit }
      add_wall(world, 2 * unit, { shape = r2.box(0.1 * unit, 20 * unit) })
      local ball = shoot(world, 0, 300 * unit, { shape = r2.circle(0.05 * unit), restitution = 0.5 })
      world:step(DT)
      near(1.8975 * unit, 0.0025 * unit, x_of(ball))
      near(300 * unit, 0, ball:velocity())
      world:step(DT)
      near(-150 * unit, 0.5 * unit, ball:velocity())
      local begins = support.rows(world:events "begin")
      assert.equal(1, #begins)
      near({ 1.95 * unit, 0 }, 0.005 * unit, begins[1][3], begins[1][4])
      near(300 * unit, unit, begins[1][7])
    end)
  end

  it("stays in a room with walls 2 pixels thick for a minute, at the same speed", function()
    local world = r2.world { units_per_meter = 32 }
    for _, wall in ipairs { { 400, 0, 800, 2 }, { 400, 600, 800, 2 }, { 0, 300, 2, 600 }, { 800, 300, 2, 600 } } do
      world:add_body { type = "static", shape = r2.box(wall[3], wall[4]), position = { wall[1], wall[2] } }
    end
    local ball = world:add_body {
      shape = r2.circle(4),
      position = { 400, 300 },
      velocity = { 800, 1000 },
      restitution = 1,
      friction = 0,
    }
    local speed = speed_of(ball)
    run(world, 60, function()
      near({ 400, 300 }, 400, ball:position())
      near(300, 300, y_of(ball))
    end)
    near(speed, speed / 100, speed_of(ball))
  end)

  it("keeps its energy over many bounces", function()
    local world = support.floored()
    local ball = world:add_body { shape = r2.circle(0.05), position = { 0, 5.05 }, restitution = 1 }
    run(world, 60.5)
    near(50, 0.5, 10 * (y_of(ball) - 0.05) + speed_of(ball) ^ 2 / 2)
  end)

  it("stops at a wall 10,000 km from the origin", function()
    local world = r2.world()
    add_wall(world, 1e7 + 2, { shape = r2.segment(0, -5, 0, 5) })
    local ball = shoot(world, 1e7, 500)
    run(world, 0.2)
    near(1e7 + 1.95, 0.006, x_of(ball))
  end)

  it("stops at a segment however small or flat it is", function()
    for _, shape in ipairs { r2.circle(0.002), r2.circle(1e-4), r2.box(0.001, 1), r2.segment(0, -1, 0, 1) } do
      local world = r2.world()
      add_wall(world, 2, { shape = r2.segment(0, -5, 0, 5) })
      local body = shoot(world, 0, 200, { shape = shape })
      world:step(DT)
      near(1.995, 0.005, x_of(body))
    end
  end)

  it("does not slip along the join between two tiles", function()
    for _, shape in ipairs { r2.circle(0.002), r2.circle(1e-4), r2.box(1, 0.004), r2.segment(-0.5, 0, 0.5, 0) } do
      local world = r2.world()
      add_wall(world, 2, { shape = r2.tiles({ "#", "##" }, 1):transformed { position = { 0, -1 } } })
      local body = shoot(world, 0, 300, { shape = shape })
      world:step(DT)
      near(1.9975, 0.0025, (select(3, body:aabb())))
      run(world, 0.2)
      assert.is_true(x_of(body) < 2.001)
    end
  end)

  it("stops at a kinematic body that sleeps", function()
    local world = r2.world()
    add_wall(world, 2, { type = "kinematic" })
    run(world, 1)
    local ball = shoot(world, 0, 300)
    run(world, 0.2)
    near(1.9, 0.006, x_of(ball))
  end)

  it("passes what layers, groups and joints let it pass", function()
    local world = r2.world { layers = { "ghost" } }
    world:set_collides("ghost", "default", false)
    add_wall(world, 1, { layer = "ghost" })
    add_wall(world, 2, { group = 3 })
    add_wall(world, 3, { sensor = true })
    local joined = add_wall(world, 4)
    local ball = shoot(world, 0, 300, { group = 3 })
    world:add_joint { type = "rope", a = joined, b = ball, anchor_a = { 4, 0 }, anchor_b = { 0, 0 }, length = 100 }
    world:step(DT)
    near(5, 1e-5, x_of(ball))
  end)

  it("meets a one-way only from its solid side", function()
    local world = r2.world()
    add_wall(world, 2, { one_way = { 1, 0 } })
    add_wall(world, 12, { restitution = 1 })
    local ball = shoot(world, 0, 300)
    world:step(DT)
    near(5, 1e-5, x_of(ball))
    run(world, 0.5)
    near(2.1, 0.006, x_of(ball))
  end)

  it("goes on through a one-way that it has begun to cross", function()
    local world = r2.world()
    add_wall(world, 0, { shape = r2.box(2, 20), one_way = { 1, 0 } })
    local ball = shoot(world, -1.02, 30)
    run(world, 0.2)
    near(4.98, 1e-4, x_of(ball))
  end)

  it("is not driven through the wall that it rests on by a blow from behind", function()
    for _, density in ipairs { 1, 30, 1000 } do
      local world = r2.world()
      add_wall(world, 2, { shape = r2.segment(0, -50, 0, 50) })
      local box = shoot(world, 1.9, 0, { shape = r2.box(0.2, 0.2) })
      local hammer = shoot(world, -3, 200, { shape = r2.box(0.3, 0.1), density = density, bullet = true })
      run(world, 1, function() assert.is_true(x_of(box) < 2 and x_of(hammer) < 2) end)
    end
  end)

  it("does not spin its ends into the floor", function()
    for spin = 10, 80, 10 do
      local world = support.floored()
      local plank = world:add_body { shape = r2.box(3, 0.2), position = { 0, 2 + spin / 50 }, angular_velocity = spin }
      run(world, 4, function() assert.is_true(select(2, plank:aabb()) > -0.03) end)
    end
  end)
end)

describe("a fast body that follows a surface", function()
  local floors = {
    box = function(world) world:add_body { type = "static", shape = r2.box(400, 1), position = { 0, -0.5 } } end,
    ["separate tiles"] = function(world)
      for x = -2, 130 do
        world:add_body { type = "static", shape = r2.box(1, 1), position = { x, -0.5 } }
      end
    end,
    chain = function(world)
      local points = {}
      for x = -2, 130, 0.5 do
        points[#points + 1] = { x, 0 }
      end
      world:add_body { type = "static", shape = r2.chain(points) }
    end,
  }
  for name, add_floor in pairs(floors) do
    it("loses no time on a floor of " .. name, function()
      for _, shape in ipairs {
        r2.box(1, 0.5),
        r2.circle(0.25),
        r2.box(0.4, 0.02),
        r2.capsule(-1, 0, 1, 0, 0.1),
        r2.circle(0.003),
        r2.box(1, 0.004),
      } do
        for _, bullet in ipairs { false, true } do
          local world = r2.world { gravity = { 0, -30 } }
          add_floor(world)
          local height = select(4, shape:aabb())
          local body = world:add_body {
            shape = shape,
            position = { 0, height },
            velocity = { 120, 0 },
            friction = 0,
            bullet = bullet,
          }
          run(world, 1)
          near({ 120, height }, 0.01, body:position())
        end
      end
    end)
  end

  it("rolls without losing time", function()
    local world = r2.world { gravity = { 0, -10 } }
    floors.chain(world)
    local wheel =
      world:add_body { shape = r2.circle(0.5), position = { 0, 0.5 }, velocity = { 100, 0 }, angular_velocity = -200 }
    run(world, 1)
    near({ 100, 0.5 }, 0.02, wheel:position())
  end)

  it("goes round the inside of a loop at its full speed", function()
    local points = {}
    for i = 1, 128 do
      points[i] = { 5 * math.cos(i * math.pi / 64), 5 * math.sin(i * math.pi / 64) }
    end
    for _, speed in ipairs { 20, 60, 200 } do
      local world = r2.world()
      world:add_body { type = "static", shape = r2.chain(points, true) }
      local ball =
        world:add_body { shape = r2.circle(0.2), position = { 0, -4.795 }, velocity = { speed, 0 }, friction = 0 }
      for _ = 1, math.floor(2 * math.pi * 4.8 / speed / DT) do
        local x, y = ball:position()
        world:step(DT)
        local chord = math.sqrt((x_of(ball) - x) ^ 2 + (y_of(ball) - y) ^ 2)
        assert.is_true(chord > 0.95 * speed_of(ball) * DT)
        near(4.8, 0.06, math.sqrt(x_of(ball) ^ 2 + y_of(ball) ^ 2))
      end
      -- Each of the 128 corners may take the part of the speed that runs into it.
      assert.is_true(speed_of(ball) > 0.98 * speed * math.cos(math.pi / 64) ^ 128)
    end
  end)
end)

describe("a bullet", function()
  it("stops at a sleeping body that an ordinary one passes, and wakes it", function()
    for _, bullet in ipairs { true, false } do
      local world = r2.world()
      local plank = add_wall(world, 2, { type = "dynamic" })
      run(world, 1)
      assert.is_false(plank:awake())
      local ball = shoot(world, 0, 300, { bullet = bullet })
      run(world, 0.1)
      assert.equal(bullet, x_of(ball) < x_of(plank))
      assert.equal(bullet, plank:awake())
      near(300 * ball:mass(), 1e-3, ball:mass() * ball:velocity() + plank:mass() * plank:velocity())
    end
  end)

  it("meets its twin halfway", function()
    local world = r2.world()
    local left, right = shoot(world, -3, 400, { bullet = true }), shoot(world, 3, -400, { bullet = true })
    world:step(DT)
    near({ -0.051, 0.051 }, 0.002, x_of(left), x_of(right))
  end)

  it("meets a bullet that crosses its path, only if both are there at once", function()
    for _, case in ipairs { { start = -2, hits = 1 }, { start = -3, hits = 0 } } do
      local world = r2.world()
      shoot(world, -2, 300, { bullet = true })
      world:add_body { shape = r2.circle(0.05), position = { 0, case.start }, velocity = { 0, 300 }, bullet = true }
      run(world, 2 * DT)
      assert.equal(case.hits, #support.rows(world:events "begin"))
    end
  end)

  it("is hit by a fast ordinary body, awake or asleep, light or heavy", function()
    for _, wait in ipairs { 0, 1 } do
      for _, density in ipairs { 0.01, 1, 100 } do
        local world = r2.world()
        local bullet = shoot(world, 2, 0, { bullet = true })
        run(world, wait)
        local rock = shoot(world, 0, 300, { density = density })
        run(world, 0.1, function() assert.is_true(x_of(rock) < x_of(bullet)) end)
        near(300 * density / (density + 1), 0.5, bullet:velocity())
      end
    end
  end)

  it("catches up with a body that flees", function()
    for _, speed in ipairs { 5, 100 } do
      local world = r2.world()
      local crate = shoot(world, 2, speed, { shape = r2.box(1, 1) })
      local bullet = shoot(world, 0, 400, { bullet = true })
      run(world, 3 * DT)
      near(crate:velocity(), 0.1, bullet:velocity())
    end
  end)

  it("does not disturb a fast body behind a wall", function()
    local world = r2.world()
    add_wall(world, 1)
    local bullet, rock = shoot(world, 0, 300, { bullet = true }), shoot(world, 4, -60)
    world:step(DT)
    near({ 0.9, 3 }, 0.006, x_of(bullet), x_of(rock))
  end)

  it("stays behind the bullet ahead when that one stops", function()
    local world = r2.world()
    add_wall(world, 2)
    local second, first = shoot(world, 0, 300, { bullet = true }), shoot(world, 1, 300, { bullet = true })
    world:step(DT)
    near({ 1.9, 1.8 }, 0.01, x_of(first), x_of(second))
  end)
end)

describe("a fast kinematic body", function()
  it("wakes and carries a sleeping body, and leaves alone one that it misses", function()
    local world = r2.world()
    local ball = shoot(world, 2, 0)
    local bystander = world:add_body { shape = r2.circle(0.05), position = { 2, 1.2 } }
    run(world, 1)
    local paddle = shoot(world, 0, 300, { type = "kinematic", shape = r2.box(0.1, 2) })
    world:step(DT)
    near({ 5, 5.1025 }, 0.003, x_of(paddle), x_of(ball))
    assert.is_true(ball:awake())
    assert.is_false(bystander:awake())
    world:step(DT)
    near(300, 1, ball:velocity())
  end)

  it("carries it on a move_to", function()
    local world = r2.world()
    local ball = shoot(world, 2, 0)
    add_wall(world, 0, { type = "kinematic" }):move_to(6, 0)
    world:step(DT)
    near(6.1025, 0.003, x_of(ball))
  end)

  it("does not carry it through a static wall", function()
    local world = r2.world()
    local ball = shoot(world, 2, 0)
    add_wall(world, 4)
    shoot(world, 0, 300, { type = "kinematic", shape = r2.box(0.1, 2) })
    run(world, 0.2, function() assert.is_true(x_of(ball) < 4) end)
  end)

  it("bats a ball with a swing", function()
    for spin = 20, 100, 20 do
      local world = r2.world()
      local ball = world:add_body { shape = r2.circle(0.05), position = { 1.5, 1 }, restitution = 1, friction = 0 }
      world:add_body {
        type = "kinematic",
        shape = r2.capsule(0, 0, 3, 0, 0.03),
        local_center = { 0, 0 },
        angular_velocity = spin,
      }
      run(world, 4 * DT)
      local bat_speed = spin * math.sqrt(1.5 ^ 2 + 1)
      near(2 * bat_speed, 0.1 * bat_speed, speed_of(ball))
    end
  end)
end)
