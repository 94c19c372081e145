-- A shooting gallery, played by scripted input: knock the crates down, and collect the coins.
-- A bullet goes 2.5 m in a step. It still meets walls 5 cm thick, crates, and coins that it crosses within one step.
-- usage: ./run examples/bullets.lua [ANIMATION.svg]
local r2 = require "rigid2d"
local svg = require "rigid2d.svg"

local DT, MUZZLE_SPEED, HEALTH = 1 / 60, 150, 2
local GUN_X, GUN_Y = -9, 1.4

local world = r2.world { gravity = { 0, -10 }, layers = { "bullet", "crate", "coin", "splinter" } }
world:set_collides("bullet", "splinter", false)

world:add_body { type = "static", shape = r2.chain({ -11, 0, 11, 0, 11, 9, -11, 9 }, true) }
world:add_body { type = "static", shape = r2.box(0.05, 3), position = { 6, 1.5 } } -- shields the crates behind it
world:add_body { type = "static", shape = r2.box(3, 0.05), position = { 0, 8 }, restitution = 1, friction = 0 }
world:add_body { type = "static", shape = r2.polygon { -0.6, 0, 0.6, 0, 0, GUN_Y }, position = { GUN_X, 0 }, group = 1 }
local gun = world:add_body {
  type = "kinematic",
  shape = r2.capsule(0, 0, 1.2, 0, 0.14),
  position = { GUN_X, GUN_Y },
  group = 1, -- bullets share it, and so leave the barrel freely
}

local function add_pyramid(middle, rows)
  for row = 1, rows do
    for column = 0, rows - row do
      local position = { middle + column - (rows - row) / 2, row * 0.9 - 0.45 }
      world:add_body { shape = r2.box(0.9, 0.9), position = position, layer = "crate", data = { health = HEALTH } }
    end
  end
end
add_pyramid(2, 4)
add_pyramid(8.5, 2)

for _, position in ipairs { { -4, 2.15 }, { -2, 2.45 }, { -4.5, 4.7 }, { 4.5, 4.6 } } do
  world:add_body { type = "static", shape = r2.circle(0.25), position = position, sensor = true, layer = "coin" }
end

local score = { shots = 0, hits = 0, crates = 0, coins = 0 }
local expiries = {} -- by step, the bodies to remove then

local function expire(body, step)
  expiries[step] = expiries[step] or {}
  table.insert(expiries[step], body)
end

local function fire(step)
  local angle = gun:angle()
  local bullet = world:add_body {
    shape = r2.circle(0.1),
    position = { gun:to_world(1.2, 0) },
    velocity = { MUZZLE_SPEED * math.cos(angle), MUZZLE_SPEED * math.sin(angle) },
    mass = 0.03,
    bullet = true,
    layer = "bullet",
    group = 1,
  }
  expire(bullet, step + 20)
  score.shots = score.shots + 1
end

local function shatter(crate, step)
  for slat = -1, 1 do
    local x, y = crate:to_world(0, slat * 0.3)
    local splinter = world:add_body {
      shape = r2.box(0.85, 0.12),
      position = { x, y },
      angle = crate:angle(),
      velocity = { crate:velocity_at(x, y) },
      angular_velocity = slat * 12,
      layer = "splinter",
    }
    expire(splinter, step + 90)
  end
  crate:destroy()
  score.crates = score.crates + 1
end

-- Anything may be made or destroyed inside these loops, and they pass over what is gone.
local function handle_events(step)
  for _, coin in world:events("begin", "bullet", "coin") do
    coin:body():destroy()
    score.coins = score.coins + 1
  end
  for bullet, crate in world:events("begin", "bullet", "crate") do
    bullet:body():destroy()
    score.hits = score.hits + 1
    crate:data().health = crate:data().health - 1
    if crate:data().health == 0 then shatter(crate:body(), step) end
  end
  for _, body in ipairs(expiries[step] or {}) do
    body:destroy()
  end
end

-- The player: until each step, the angle to aim at. The last burst ricochets off the plate, over the shield.
local script = { { 70, 0.15 }, { 140, 0.02 }, { 210, -0.04 }, { 280, -0.08 }, { 400, 0.64 } }

local recorder = svg.recorder(world, { view = { -11.3, -0.3, 11.3, 9.3 } })
local step = 0
for _, burst in ipairs(script) do
  while step < burst[1] do
    step = step + 1
    local aim_error = burst[2] - gun:angle()
    gun:move_to(GUN_X, GUN_Y, gun:angle() + aim_error / 5)
    if math.abs(aim_error) < 0.005 and step % 10 == 0 then fire(step) end
    world:step(DT)
    handle_events(step)
    recorder:frame()
  end
end

local path = arg[1] or "build/bullets.svg"
recorder:save(path)
print(("%d shots, %d hits, %d crates broken, %d coins."):format(score.shots, score.hits, score.crates, score.coins))
print("Open the animation in a browser: " .. path)
