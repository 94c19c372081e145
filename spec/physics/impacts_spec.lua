local r2 = require "rigid2d"
local support = require "spec.support"

local function kinetic_energy(bodies)
  local sum = 0
  for _, body in ipairs(bodies) do
    local vx, vy = body:velocity()
    sum = sum + (body:mass() * (vx * vx + vy * vy) + body:inertia() * body:angular_velocity() ^ 2) / 2
  end
  return sum
end

local function ball(world, x, speed, density)
  return world:add_body {
    shape = r2.circle(0.5),
    position = { x, 0 },
    velocity = { speed, 0 },
    density = density,
    restitution = 1,
    friction = 0,
  }
end

describe("an impact", function()
  it("passes along a row, and sends off as many balls as struck it", function()
    for _, count in ipairs { 2, 5, 40 } do
      for strikers = 1, 2 do
        for _, rate in ipairs { 30, 60, 144 } do
          local world, balls = r2.world(), {}
          for i = 1, strikers + count do
            balls[i] = i <= strikers and ball(world, i - 1.37, 5) or ball(world, i, 0)
          end
          for _ = 1, rate do
            world:step(1 / rate)
          end
          for i, body in ipairs(balls) do
            assert.near(i > count and 5 or 0, body:velocity(), 0.01)
          end
        end
      end
    end
  end)

  it("gives unequal masses their closed-form speeds", function()
    for _, ratio in ipairs { 0.01, 0.5, 3, 1000 } do
      local world = r2.world()
      local a, b = ball(world, -2, 4, ratio), ball(world, 0, 0, 1)
      support.run(world, 1)
      assert.near(4 * (ratio - 1) / (ratio + 1), a:velocity(), 1e-3)
      assert.near(8 * ratio / (ratio + 1), b:velocity(), 1e-3)
    end
  end)

  it("bounces off a crate on the floor as off the floor", function()
    local world = r2.world { gravity = { 0, -10 } }
    world:add_body { type = "static", shape = r2.box(40, 2), position = { 0, -1 } }
    world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 } }
    local body = world:add_body { shape = r2.circle(0.5), position = { 0, 5.5 }, restitution = 0.5 }
    local top = 0
    for step = 1, 110 do
      world:step(1 / 60)
      if step > 60 then top = math.max(top, select(2, body:position()) - 1.5) end
    end
    assert.near(0.25 * 4, top, 0.05)
  end)

  it("never gains energy, whatever the shapes, spins and friction", function()
    local shapes =
      { r2.circle(0.4), r2.box(1, 0.3), r2.capsule(-0.4, 0, 0.4, 0, 0.15), r2.polygon { 0, 0, 1, 0, 0, 0.7 } }
    local random = support.random(7)
    for round = 1, 200 do
      local world, bodies = r2.world(), {}
      for i = 1, 2 do
        bodies[i] = world:add_body {
          shape = shapes[math.floor(random(1, 5))],
          position = { 3 * i, random(-0.3, 0.3) },
          angle = random(0, 6),
          velocity = { (3 - 2 * i) * random(2, 8), 0 },
          angular_velocity = random(-5, 5),
          density = random(0.2, 5),
          friction = random(0, 1) * (round % 2),
          restitution = 1,
        }
      end
      local before = kinetic_energy(bodies)
      support.run(world, 1)
      assert.is_true(kinetic_energy(bodies) <= before * 1.001, round)
    end
  end)
end)
