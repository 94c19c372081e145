-- Restitution means what it says, whatever stands behind.
local F = require "spec.physics.family"
local r2 = require "rigid2d"
local law = F.laws(it)
local run, x, y, speed = F.run, F.x, F.y, F.speed
local abs, max = math.abs, math.max
local CRATE = r2.box(1, 1)

law(
  "ram",
  0.1,
  "of its speed, that it rebounds at",
  { { 1, 3, 9, 20 }, { 1.9, 10, 100 }, { 0, 0.01 }, { 1, 0.01 }, { "wall", "weld" } },
  function(count, ratio, restitution, gap, backing)
    local world = F.world(0)
    local wall =
      world:add_body { type = "static", shape = backing == "wall" and r2.box(2, 10) or nil, position = { -1, 0 } }
    for i = 1, count do
      local box = world:add_body { shape = CRATE, position = { i - 0.5, 0 } }
      if i == 1 and backing == "weld" then world:add_joint { type = "weld", a = wall, b = box, anchor = { 0.5, 0 } } end
    end
    local ram =
      world:add_body { shape = CRATE, density = ratio, restitution = restitution, position = { count + 0.5 + gap, 0 } }
    run(world, 0.05)
    ram:set_velocity(-5, 0)
    run(world, 2)
    assert(x(ram) > count, "it went through")
    return speed(ram) / 5
  end
)
law(
  "bounce_by_joint",
  0.1,
  "error in the rebound, of the speed",
  { { "weld", "revolute", "distance", "plate" }, { 0.1, 1, 10 }, { 0.5, 1 } },
  function(kind, ratio, restitution)
    local world, ground = F.floored(0)
    local ball =
      world:add_body { shape = r2.circle(0.5), restitution = restitution, position = { 0, 5 }, velocity = { 0, -5 } }
    local other = world:add_body {
      shape = r2.circle(0.5),
      density = ratio,
      position = { 0, kind == "plate" and 2 or 6.2 },
      velocity = { 0, kind == "plate" and 0 or -5 },
    }
    world:add_joint(
      kind == "plate" and { type = "weld", a = ground, b = other, anchor = { 0, 2 } }
        or kind == "distance" and { type = kind, a = ball, b = other, anchor_a = { 0, 5 }, anchor_b = { 0, 6.2 } }
        or { type = kind, a = ball, b = other, anchor = { 0, 5.6 } }
    )
    run(world, 1.5)
    return abs(select(2, ball:velocity()) / 5 - restitution)
  end
)
law("bounce_on_stack", 0.15, "relative error of e^2 h", { { 1, 2, 3, 6 }, { 0.2, 1 } }, function(count, density)
  local world, top = F.floored(), 0
  for i = 1, count do
    world:add_body { shape = CRATE, position = { 0, i - 0.5 } }
  end
  local ball =
    world:add_body { shape = r2.circle(0.5), density = density, restitution = 0.8, position = { 0, count + 2.5 } }
  run(world, 0.7)
  run(world, 1, function() top = max(top, y(ball) - count - 0.5) end)
  return abs(top / 1.28 - 1)
end)
law(
  "level_landing",
  0.05,
  "m/s or rad/s off",
  { { "table", "two blocks", "post" }, { 0.2, 0.5, 1 } },
  function(kind, restitution)
    local world = kind == "table" and F.floored() or F.world(10)
    local body = world:add_body { position = { 0, 2 } }
    local function part(x1, y1, x2, y2)
      body:add_collider { shape = r2.polygon { x1, y1, x2, y1, x2, y2, x1, y2 }, restitution = restitution }
    end
    if kind == "table" then
      part(-1.1, 0, -0.9, 1)
      part(0.9, 0, 1.1, 1)
      part(-1.1, 1, 1.1, 1.2)
    else
      part(-2, 0, 2, 0.3)
    end
    for _, at in ipairs(kind == "two blocks" and { -1.5, 1.5 } or kind == "post" and { 0 } or {}) do
      world:add_body { type = "static", shape = r2.box(at == 0 and 0.1 or 1, 1), position = { at, -0.5 } }
    end
    run(world, 0.7)
    local vx, vy = body:velocity()
    return max(abs(vx), abs(body:angular_velocity()), abs(vy - (restitution * 40 ^ 0.5 - 10 * (0.7 - 0.4 ^ 0.5))) / 4)
  end
)
local function break_shot(rows, aim, gap, reversed)
  local world, corners, radius = F.world(0), {}, 0.5
  local function ball(px, py)
    return world:add_body { shape = r2.circle(radius), restitution = 0.95, friction = 0, position = { px, py } }
  end
  local cue, pitch = ball(-3, aim), 2 * radius + gap
  for row = 1, rows do
    for k = 0, row do
      local column = reversed and row - k or k
      corners[column] = ball((row - 1) * pitch * 3 ^ 0.5 / 2, (column - row / 2) * pitch)
    end
  end
  cue:set_velocity(20, 0)
  run(world, 0.5)
  return speed(corners[0]), speed(corners[rows])
end
law(
  "mirrored_break",
  0.02,
  "of the cue's speed, between a shot and its mirror image",
  { { 1, 2, 4 }, { 0, 0.15 }, { 0, 0.003 }, { "same", "reversed" } },
  function(rows, aim, gap, order)
    local low, high = break_shot(rows, aim, gap)
    local mirrored_high, mirrored_low = break_shot(rows, -aim, gap, order == "reversed")
    assert(low + high > 2, "the corners did not move")
    return max(abs(low - mirrored_low), abs(high - mirrored_high)) / 20
  end
)
law(
  "bounce_angle",
  2,
  "degrees, wherever in a step the hit falls",
  { { "bumper", "pool" }, { 2, 5, 14, 35 } },
  function(kind, v)
    local worst, radius = 0, kind == "pool" and 0.0286 or 0.5
    for phase = 0, 9 do
      local world = F.world(0)
      local target = world:add_body {
        type = kind == "pool" and "dynamic" or "static",
        shape = r2.circle(radius),
        restitution = 1,
        friction = 0,
      }
      local ball = world:add_body {
        shape = r2.circle(radius),
        restitution = 1,
        friction = 0,
        bullet = true,
        velocity = { v, 0 },
        position = { -3 * radius - phase / 10 * v / 60, kind == "pool" and -radius or radius },
      }
      run(world, 1)
      local vx, vy = (kind == "pool" and target or ball):velocity()
      worst = max(worst, abs(math.deg(r2.atan2(vy, vx)) - (kind == "pool" and 30 or 120)))
    end
    return worst
  end
)
law(
  "near_miss",
  0,
  "of 20 shots, clear by 8 mm, that were deflected",
  { { "circle", "box" }, { 0.03, 0.5 }, { 3, 15 } },
  function(kind, radius, v)
    local hits = 0
    for phase = 0, 19 do
      local world = F.world(0)
      world:add_body { type = "static", shape = kind == "box" and r2.box(2 * radius, 2 * radius) or r2.circle(radius) }
      local ball = world:add_body {
        shape = r2.circle(radius),
        velocity = { v, 0 },
        position = { -1.2 - phase / 20 * v / 60, 2 * radius + 0.008 },
      }
      run(world, 1)
      if abs(select(2, ball:velocity())) > 0.01 then hits = hits + 1 end
    end
    return hits
  end
)
