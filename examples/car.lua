-- A car on sprung, driven wheels crosses some hills, towing a trailer.
-- usage: ./run examples/car.lua [ANIMATION.svg]
local r2 = require "rigid2d"
local svg = require "rigid2d.svg"

local world = r2.world { gravity = { 0, -10 } }

-- The hills fade in and out, between two flats.
local ground = { -7, 4, -7, 0 }
for x = 0, 32, 0.5 do
  ground[#ground + 1] = x
  ground[#ground + 1] = r2.sin(math.pi * x / 32) * (1.3 - 0.9 * r2.cos(x * 0.6) + 0.12 * r2.sin(x * 2.1))
end
for _, value in ipairs { 40, 0, 40, 4, 41, 4, 41, -2, -8, -2, -8, 4 } do
  ground[#ground + 1] = value
end
world:add_body { type = "static", shape = r2.outline(ground), friction = 0.9 }

local function add_wheel(frame, x, motor)
  local hub = { x, 0.4 }
  return world:add_joint {
    type = "wheel",
    a = frame,
    b = world:add_body { shape = r2.circle(0.4), position = hub, friction = 0.9 },
    anchor = hub,
    axis = { 0, 1 },
    spring = { hertz = 4, damping_ratio = 0.7 },
    limits = { -0.2, 0.2 },
    motor = motor,
  }
end

local car = world:add_body {
  shape = r2.polygon { -1.4, -0.3, 1.4, -0.3, 1.4, 0.05, 0.2, 0.7, -0.9, 0.7, -1.4, 0.2 },
  position = { -1, 0.95 },
}
local engine = { speed = 0, max_torque = 6 }
local axles = { add_wheel(car, -1.9, engine), add_wheel(car, -0.1, engine) }

local trailer = world:add_body { shape = r2.box(1.6, 0.5), position = { -4, 0.9 } }
add_wheel(trailer, -4.1)
world:add_joint { type = "revolute", a = car, b = trailer, anchor = { -2.7, 0.8 }, limits = { -1, 1 } }

local recorder = svg.recorder(world, { view = { -8, -2, 41, 7 }, width = 1200, joints = true })
local steepest = 0
for _ = 1, 720 do
  local x, _, angle = car:pose()
  steepest = math.max(steepest, math.abs(angle))
  for _, axle in ipairs(axles) do
    axle:set_motor_speed(x < 34 and -10 or 0) -- clockwise is forward; a speed of 0 brakes
  end
  world:step(1 / 60)
  recorder:frame()
end

local path = arg[1] or "build/car.svg"
recorder:save(path)
print(("The car drove %.1f m, tilting by up to %.0f degrees."):format(car:position() + 1, math.deg(steepest)))
print("Open the animation in a browser: " .. path)
