-- Four ordinary scenes that are hard on a solver of impacts and heavy loads. They have the form of the standard ten.
local parts = require "scenes.parts"
local bin = parts.bin

local function crowd(bodies) return parts.crowd(bodies, -math.huge, 0, math.huge, math.huge) end

local DOWN = { 0, -10 }

return {
  {
    name = "bouncy_pile",
    about = "820 boxes of restitution 0.2, hit by a ball",
    steps = 300,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { 11.5, 13.2 } },
    build = function(r2, world)
      bin(r2, world, 200, 80)
      local crate, bodies = r2.box(1, 1), {}
      for row = 0, 39 do
        for column = 0, 39 - row do
          bodies[#bodies + 1] =
            world:add_body { shape = crate, restitution = 0.2, position = { column + row / 2, row + 0.5 } }
        end
      end
      world:add_body { shape = r2.circle(2), density = 10, position = { -16, 5 }, velocity = { 40, 0 } }
      return crowd(bodies)
    end,
  },
  {
    name = "blender",
    about = "2,000 shapes of restitution 0.1, stirred fast",
    steps = 300,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { 13, 16 } },
    build = function(r2, world)
      bin(r2, world, 24, 200)
      world:add_body { type = "kinematic", shape = r2.box(18, 0.8), position = { 0, 10 }, angular_velocity = 2.5 }
      local shapes, bodies = { r2.circle(0.22), r2.box(0.4, 0.4), r2.capsule(-0.15, 0, 0.15, 0, 0.15) }, {}
      for i = 0, 1999 do
        bodies[i + 1] = world:add_body {
          shape = shapes[i % 3 + 1],
          restitution = 0.1,
          friction = 0.1,
          position = { i % 36 * 0.64 - 11.2, 11 + math.floor(i / 36) * 0.5 },
        }
      end
      return crowd(bodies)
    end,
  },
  {
    name = "tray",
    about = "2,000 bouncy balls land on one dynamic body",
    steps = 120,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { 1, 1.1 } },
    build = function(r2, world)
      bin(r2, world, 400, 10)
      world:add_body { shape = r2.box(390, 1), position = { 0, 0.5 } }
      local ball, bodies = r2.circle(0.057), {}
      for i = 1, 2000 do
        bodies[i] = world:add_body { shape = ball, restitution = 0.5, position = { -190 + i * 0.19, 2 } }
      end
      return crowd(bodies)
    end,
  },
  {
    name = "jam",
    about = "30 boxes that a paddle keeps pinching",
    steps = 6000,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { 1.5, 3.5 } },
    build = function(r2, world)
      bin(r2, world, 6, 60)
      world:add_body { type = "kinematic", shape = r2.box(3.4, 0.3), position = { 0, 2.4 }, angular_velocity = 1.5 }
      local bodies = {}
      for i = 0, 29 do
        bodies[i + 1] = world:add_body { shape = r2.box(0.75, 0.75), position = { i % 5 - 2, 5 + math.floor(i / 5) } }
      end
      return crowd(bodies)
    end,
  },
}
