-- Physics trials with known answers. Each returns an error figure (0 is perfect), with default solver settings and
-- steps of 1/60 s. To run a group or a single trial: ./run test trials --tags=core
local r2 = require "rigid2d"
local support = require "spec.support"
local run, x_of, y_of = support.run, support.x, support.y
local DT, G = support.DT, 10
local abs, sqrt, max = math.abs, math.sqrt, math.max

local function trial(group, name, limit, unit, measure)
  it(("#%s trial #%s"):format(group, name), function()
    local figure = measure()
    assert(figure <= limit, ("%s is %.3g, over the limit of %g (%s)"):format(name, figure, limit, unit))
  end)
end
local function floored(x, restitution)
  local world = r2.world { gravity = { 0, -G } }
  world:add_body { type = "static", shape = r2.box(400, 2), position = { x or 0, -1 }, restitution = restitution }
  return world
end
local function ramp(angle, friction)
  local world = r2.world { gravity = { G * math.sin(angle), -G * math.cos(angle) } }
  world:add_body { type = "static", shape = r2.box(400, 2), position = { 0, -1 }, friction = friction }
  return world
end

trial("core", "impulse", 1e-5, "error in v and w", function()
  local body = r2.world():add_body { shape = r2.box(2, 4), density = 0.5, position = { 7, -3 } }
  body:add_impulse_at_pos(8, 0, 0, 1) -- m = 4, I = 20/3
  return abs(body:velocity() - 2) + abs(body:angular_velocity() + 1.2)
end)

trial("core", "force_lasts_one_step", 1e-5, "error in v and w", function()
  local world = r2.world { can_sleep = false }
  local body = world:add_body { shape = r2.box(1, 1) }
  body:add_force(60, 0)
  body:add_torque(10)
  run(world, 1)
  return abs(body:velocity() - 1) + abs(body:angular_velocity() - 1)
end)

trial("core", "projectile", 0.05, "m from the parabola after 2 s", function()
  local world = r2.world { gravity = { 0, -G } }
  local body = world:add_body { shape = r2.circle(0.1), velocity = { 5, 10 } }
  run(world, 2)
  return abs(x_of(body) - 10) + abs(y_of(body))
end)

local function slide(x)
  local world = floored(x)
  local body = world:add_body { shape = r2.box(1, 0.5), position = { x, 0.25 }, velocity = { 12, 0 } }
  run(world, 4)
  return abs((x_of(body) - x) / 12 - 1)
end
trial("core", "slide", 0.01, "relative error of v^2/2ug", function() return slide(0) end)
trial("core", "far_slide", 0.01, "the same, 10,000 km from the origin", function() return slide(1e7) end)

trial("core", "roll", 0.005, "relative error of 2/3 g sin a", function()
  local world = ramp(0.3, 0.6)
  local body = world:add_body { shape = r2.circle(0.5), position = { 0, 0.5 } }
  run(world, 3)
  return abs(body:velocity() / (2 * G * math.sin(0.3)) - 1)
end)

trial("core", "hold", 0.001, "m crept in 20 s below the friction angle", function()
  local world = ramp(0.5, 0.6)
  local body = world:add_body { shape = r2.box(1, 0.5), position = { 0, 0.25 } }
  run(world, 20, function() body:add_force(0, -1e-3) end)
  local crept = abs(x_of(body))
  body:add_impulse(1, 0)
  run(world, 1)
  assert(x_of(body) > 0.5, "it does not slide when pushed")
  return crept
end)

trial("core", "momentum", 1e-4, "relative drift of linear momentum", function()
  local world, bodies = r2.world { can_sleep = false }, {}
  for i = 0, 99 do
    local x, y = i % 10 * 2 - 9, math.floor(i / 10) * 2 - 9
    bodies[i + 1] = world:add_body {
      shape = i % 2 == 0 and r2.box(1, 0.6) or r2.circle(0.5),
      density = 1 + i % 7,
      position = { x, y },
      velocity = { 1 - x / 2, -y / 2 },
      restitution = 0.3,
    }
  end
  local function momentum()
    local sum = 0
    for _, body in ipairs(bodies) do
      sum = sum + body:mass() * body:velocity()
    end
    return sum
  end
  local before = momentum()
  run(world, 4)
  assert(abs(bodies[1]:velocity() - 5.5) > 1, "nothing collided")
  return abs(momentum() / before - 1)
end)

local function tower(height)
  local world, top = floored(), nil
  for i = 1, height do
    top =
      world:add_body { shape = r2.box(1, 1), position = { (i % 2 - 0.5) * 0.02, i == height and i - 0.2 or i - 0.5 } }
  end
  local x0 = x_of(top)
  run(world, 30)
  return sqrt((x_of(top) - x0) ^ 2 + (y_of(top) - height + 0.5) ^ 2)
end
trial("core", "tower_12", 0.06, "m the top box is from its place after 30 s", function() return tower(12) end)

trial("core", "support_removed", 0.02, "m above the floor afterwards", function()
  local world = floored()
  local shelf = world:add_body { type = "static", shape = r2.box(4, 0.5), position = { 0, 3 } }
  local lift = world:add_body { type = "static", shape = r2.box(4, 0.5), position = { 10, 3 } }
  local a = world:add_body { shape = r2.box(1, 1), position = { 0, 3.75 } }
  local b = world:add_body { shape = r2.box(1, 1), position = { 10, 3.75 } }
  run(world, 3)
  shelf:destroy()
  lift:set_position(30, 3)
  run(world, 3)
  return max(y_of(a), y_of(b)) - 0.5
end)

trial("joints", "pendulum", 0.005, "relative error of the period", function()
  local world = r2.world { gravity = { 0, -G }, can_sleep = false }
  local x, y = 2 * math.sin(0.1), -2 * math.cos(0.1)
  local bob = world:add_body { shape = r2.circle(0.05), position = { x, y } }
  world:add_joint {
    type = "distance",
    a = world:add_body { type = "static" },
    b = bob,
    anchor_a = { 0, 0 },
    anchor_b = { x, y },
  }
  local time, last, crossings = 0, x, {}
  run(world, 30, function()
    time = time + DT
    if last > 0 and x_of(bob) <= 0 then crossings[#crossings + 1] = time end
    last = x_of(bob)
  end)
  return abs((crossings[#crossings] - crossings[1]) / (#crossings - 1) / (2 * math.pi * sqrt(2 / G)) - 1)
end)

local function shots(target_type, bullet)
  local through = 0
  for i = 1, 40 do
    local world = r2.world()
    local plank = world:add_body { type = target_type, shape = r2.box(0.1, 20), density = 1000, position = { 10, 0 } }
    local shot = world:add_body {
      shape = i % 2 == 0 and r2.circle(0.05) or r2.box(0.2, 0.05),
      bullet = bullet,
      position = { i * 0.013, 0 },
      velocity = { 20 + i * 7, i - 20 },
      angular_velocity = i % 5 * 8,
    }
    run(world, 1)
    assert(shot:velocity() < 19 + i * 7 or x_of(shot) > 10, "it never arrived")
    if x_of(shot) > x_of(plank) then through = through + 1 end
    world:destroy()
  end
  return through
end
trial("game", "thin_wall", 0, "of 40 shots through a static plank", function() return shots("static", false) end)
trial("game", "thin_plank", 0, "of 40 bullets through a dynamic plank", function() return shots("dynamic", true) end)

trial("game", "bullets_meet", 0, "of 20 head-on bullet pairs that missed", function()
  local missed = 0
  for i = 1, 20 do
    local world = r2.world()
    local a =
      world:add_body { shape = r2.circle(0.1), bullet = true, position = { -10 - i * 0.07, 0 }, velocity = { 100, 0 } }
    local b = world:add_body { shape = r2.circle(0.1), bullet = true, position = { 10, 0 }, velocity = { -100, 0 } }
    run(world, 0.5)
    if x_of(a) > x_of(b) or a:velocity() > 1 then missed = missed + 1 end
    world:destroy()
  end
  return missed
end)

trial("game", "paddle", 0, "of 20 swings that passed through a resting ball", function()
  local missed = 0
  for i = 1, 20 do
    local world = r2.world()
    local ball = world:add_body { shape = r2.circle(0.05) }
    local paddle = world:add_body {
      type = "kinematic",
      shape = r2.box(0.1, 4),
      position = { -5 - i * 0.03, 0 },
      velocity = { 40, 0 },
    }
    run(world, 0.5)
    if x_of(ball) < math.max(x_of(paddle), 10) then missed = missed + 1 end
    world:destroy()
  end
  return missed
end)

trial("game", "spinning_plank", 0.03, "m its corner went into the floor", function()
  local world = floored()
  local plank = world:add_body { shape = r2.box(3, 0.2), position = { 0, 3 }, angular_velocity = 15 }
  local deepest = 0
  run(world, 8, function()
    for _, corner in ipairs { { -1.5, -0.1 }, { 1.5, -0.1 }, { 1.5, 0.1 }, { -1.5, 0.1 } } do
      deepest = max(deepest, -select(2, plank:to_world(corner[1], corner[2])))
    end
  end)
  assert(y_of(plank) < 0.13, "it did not come to lie flat")
  return deepest
end)

trial("game", "tile_seams", 0, "of 30 slides that snagged on separate tiles", function()
  local snagged = 0
  for i = 1, 30 do
    local world = r2.world { gravity = { 0, -3 * G } }
    for x = -2, 70 do
      world:add_body { type = "static", shape = r2.box(1, 1), position = { x, -0.5 }, friction = 0 }
    end
    local speed = 1 + i * 0.4
    local body = world:add_body {
      shape = r2.box(0.8, 1.6),
      fixed_rotation = true,
      friction = 0,
      position = { i * 0.03, 0.8 + i % 3 * 0.7 },
      velocity = { speed, 0 },
    }
    run(world, 4)
    if abs((x_of(body) - i * 0.03) / (4 * speed) - 1) > 0.01 or abs(y_of(body) - 0.8) > 0.03 then
      snagged = snagged + 1
    end
    world:destroy()
  end
  return snagged
end)

trial("game", "pixel_units", 0.5, "px between a 64 px/m run and the metre run", function()
  local function landing(u)
    local world = r2.world { gravity = { 0, -G * u }, units_per_meter = u }
    world:add_body { type = "static", shape = r2.box(400 * u, 2 * u), position = { 0, -u } }
    local body = world:add_body {
      shape = r2.circle(0.5 * u),
      position = { 0, 4 * u },
      velocity = { 20 * u, 0 },
      restitution = 0.5,
    }
    run(world, 4)
    assert(abs(y_of(body) / u - 0.5) < 0.01, "it did not land")
    return x_of(body) / u
  end
  return abs(landing(64) - landing(1)) * 64
end)

local function peak(restitution, bounces)
  local world = floored(0, restitution)
  local ball = world:add_body { shape = r2.circle(0.25), position = { 0, 5.25 }, restitution = restitution }
  local seen, rising, top = 0, false, 0
  run(world, 2.2 * (bounces + 1), function()
    local up = select(2, ball:velocity()) > 0
    if up and not rising then seen = seen + 1 end
    if seen == bounces then top = max(top, y_of(ball) - 0.25) end
    rising = up
  end)
  return top / 5
end
trial("hard", "bounce_half", 0.02, "relative error of e^2 h", function() return abs(peak(0.5, 1) / 0.25 - 1) end)
trial(
  "hard",
  "bounce_forever",
  0.02,
  "relative change of height after 50 bounces",
  function() return abs(peak(1, 50) - 1) end
)

trial("hard", "cradle", 0.02, "share of the speed that the last ball lacks", function()
  local world, last = r2.world { can_sleep = false }, nil
  world:add_body { shape = r2.circle(0.5), position = { -2, 0 }, velocity = { 5, 0 }, restitution = 1, friction = 0 }
  for x = 0, 3 do
    last = world:add_body { shape = r2.circle(0.5), position = { x, 0 }, restitution = 1, friction = 0 }
  end
  run(world, 1)
  return abs(last:velocity() / 5 - 1)
end)

trial("hard", "tower_30", 0.15, "m the top box is from its place after 30 s", function() return tower(30) end)

local function crush(ratio)
  local world = floored()
  world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 } }
  local heavy = world:add_body { shape = r2.box(1, 1), density = ratio, position = { 0, 1.55 } }
  run(world, 10)
  return abs(y_of(heavy) - 1.5)
end
trial("hard", "crush_100", 0.01, "m sunk, 100:1 masses", function() return crush(100) end)
trial("hard", "crush_1000", 0.03, "m sunk, 1000:1 masses", function() return crush(1000) end)

trial("hard", "wrecking_ball", 0.02, "worst stretch of 20 links under 100x their mass", function()
  local world = r2.world { gravity = { 0, -G } }
  local previous = world:add_body { type = "static" }
  for i = 0, 19 do
    local link = world:add_body { shape = r2.box(0.5, 0.1), density = 20, position = { i * 0.5 + 0.25, 0 }, group = 1 }
    world:add_joint { type = "revolute", a = previous, b = link, anchor = { i * 0.5, 0 } }
    previous = link
  end
  local ball = world:add_body { shape = r2.box(1, 1), density = 100, position = { 10, 0 }, group = 1 }
  world:add_joint { type = "revolute", a = previous, b = ball, anchor = { 10, 0 } }
  local reach, swing = 0, 0
  run(world, 10, function()
    reach, swing = max(reach, sqrt(x_of(ball) ^ 2 + y_of(ball) ^ 2)), max(swing, -x_of(ball))
  end)
  assert(swing > 9, "it did not swing to the far side")
  return max(0, reach / 10 - 1)
end)
