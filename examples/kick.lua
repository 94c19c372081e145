-- Kicks a ball into a stack of mixed shapes, and records it.
-- usage: ./run examples/kick.lua [ANIMATION.svg]
local r2 = require "rigid2d"
local svg = require "rigid2d.svg"

local world = r2.world { gravity = { 0, -10 } }
world:add_body { type = "static", shape = r2.box(24, 1), position = { 0, -0.5 } }
world:add_body { type = "static", shape = r2.box(1, 9), position = { 11.5, 4.5 } }
world:add_body { type = "static", shape = r2.box(1, 9), position = { -11.5, 4.5 } }

local stack = {}
local function place(shape, x, y)
  stack[#stack + 1] = { body = world:add_body { shape = shape, position = { x, y } }, x = x, y = y }
end

-- Three storeys of posts and beams, each with something on the floor between its posts, and a roof.
local post, beam = r2.box(0.35, 1.4), r2.capsule(-0.75, 0, 0.75, 0, 0.14)
local hexagon = r2.polygon { -0.23, -0.4, 0.23, -0.4, 0.46, 0, 0.23, 0.4, -0.23, 0.4, -0.46, 0 }
local ornaments = { hexagon, r2.circle(0.4), r2.box(0.8, 0.8, 0.2) }
for storey = 0, 2 do
  local left, floor, bays = 1 + storey * 0.9, storey * 1.68, 3 - storey
  for bay = 0, bays - 1 do
    local x = left + bay * 1.8 + 0.9
    place(post, x - 0.65, floor + 0.7)
    place(post, x + 0.65, floor + 0.7)
    place(beam, x, floor + 1.54)
    place(ornaments[(storey + bay) % 3 + 1], x, floor + 0.4)
  end
end
place(r2.polygon { -0.8, 0, 0.8, 0, 0, 1 }, 3.7, 5.04)

local ball = world:add_body { shape = r2.circle(0.6), density = 5, restitution = 0.3, position = { -8.5, 0.6 } }

local recorder = svg.recorder(world, { view = { -11.5, -0.6, 11.5, 8 } })
for step = 1, 360 do
  if step == 20 then ball:add_impulse_at_pos(13 * ball:mass(), 7 * ball:mass(), 0, 0.1) end
  world:step(1 / 60)
  recorder:frame()
end

local moved = 0
for _, piece in ipairs(stack) do
  local x, y = piece.body:position()
  if math.abs(x - piece.x) + math.abs(y - piece.y) > 0.5 then moved = moved + 1 end
end

local path = arg[1] or "build/kick.svg"
recorder:save(path)
print(("rigid2d %s (%s): the ball knocked %d of %d pieces out of place."):format(r2.version, r2.simd, moved, #stack))
print("Open the animation in a browser: " .. path)
