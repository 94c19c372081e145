-- A bridge of hinged planks bears some crates, until a wrecking ball breaks it.
-- usage: ./run examples/bridge.lua [ANIMATION.svg]
local r2 = require "rigid2d"
local svg = require "rigid2d.svg"

local world = r2.world { gravity = { 0, -10 } }
world:add_body { type = "static", shape = r2.box(30, 1), position = { 0, -6.5 } }
local left = world:add_body { type = "static", shape = r2.box(7, 6), position = { -11.5, -3 } }
local right = world:add_body { type = "static", shape = r2.box(7, 6), position = { 11.5, -3 } }

-- A bar from one point to another.
local function add_bar(x1, y1, x2, y2, radius, density)
  return world:add_body { shape = r2.capsule(x1, y1, x2, y2, radius), density = density }
end

-- The deck is built sagging: a taut one would have to bear many times the tension.
local function deck(x) return -0.2 - 1.2 * (1 - (x / 8) ^ 2) end
local previous = left ---@type rigid2d.Body?
for x = -8, 8 do
  local plank = x < 8 and add_bar(x, deck(x), x + 1, deck(x + 1), 0.12, 10) or right
  local strength = x % 5 == 3 and 8000 or nil -- every fifth hinge can break
  world:add_joint {
    type = "revolute",
    a = previous,
    b = plank,
    anchor = { x, deck(x) },
    break_force = strength,
    data = x,
  }
  previous = plank
end
for i = 0, 5 do
  local x = 2 + i % 3 * 0.9
  world:add_body { shape = r2.box(0.8, 0.8), position = { x, deck(x) + 0.6 + math.floor(i / 3) * 0.82 } }
end

-- The ball is held aside by a rope, on a chain that is long enough to reach the deck.
previous = nil
for x = 0, -8, -1 do
  local link = add_bar(x, 9, x - 1, 9, 0.08, 20)
  world:add_joint { type = "revolute", a = previous, b = link, anchor = { x, 9 } }
  previous = link
end
local ball = world:add_body { shape = r2.circle(1), density = 40, position = { -10, 9 } }
world:add_joint { type = "revolute", a = previous, b = ball, anchor = { -9, 9 } }
local tether = world:add_joint { type = "rope", b = ball, anchor_a = { -14, 11 }, anchor_b = { -10, 9 } }

local recorder = svg.recorder(world, { view = { -15, -7, 15, 11.5 }, joints = true })
for step = 1, 480 do
  if step == 90 then tether:destroy() end
  world:step(1 / 60)
  for hinge in world:events "break" do
    print(("At %.2f s, the hinge at x = %d broke."):format(step / 60, hinge:data()))
  end
  recorder:frame()
end

local path = arg[1] or "build/bridge.svg"
recorder:save(path)
print("Open the animation in a browser: " .. path)
