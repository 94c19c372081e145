-- The ten standard scenes.
--
-- build(r2, world) fills the world and returns `check`, and `each_frame` where the script works between steps.
-- check() returns figures of the final state. A run counts only if each lies in its `expect` range, set around Box2D's.
-- Every scene steps at 1/60 s with the default solver settings. Only the stepping loop is timed.
local parts = require "scenes.parts"
local random, wall, bin, pyramid, regular = parts.random, parts.wall, parts.bin, parts.pyramid, parts.regular
local settled, crowd, hinges = parts.settled, parts.crowd, parts.hinges

local function hills(r2, world, rand, width)
  local tile, height = r2.box(1, 1), 4
  for x = 0, width - 1 do
    if x % 6 == 0 then height = math.max(2, math.min(8, height + math.floor(rand(-1, 2)))) end
    for y = 0, (x == 0 or x == width - 1) and 40 or height do
      world:add_body { type = "static", shape = tile, position = { x, y } }
    end
  end
end

local DOWN = { 0, -10 }

return {
  {
    name = "pyramid",
    about = "5,050 boxes in one pile",
    steps = 300,
    gravity = DOWN,
    can_sleep = false,
    expect = { off = { 0, 0.8 } },
    build = function(r2, world)
      wall(r2, world, 0, -1, 300, 2)
      return settled { pyramid(r2, world, -49.5, 0, 100) }
    end,
  },

  {
    name = "islands",
    about = "200 separate piles, 11,000 boxes",
    steps = 200,
    gravity = DOWN,
    can_sleep = false,
    expect = { off = { 0, 0.03 } },
    build = function(r2, world)
      local tops = {}
      for shelf = 0, 9 do
        wall(r2, world, 120, shelf * 14 - 0.5, 260, 1)
        for i = 0, 19 do
          tops[#tops + 1] = pyramid(r2, world, i * 12, shelf * 14, 10)
        end
      end
      return settled(tops)
    end,
  },

  {
    name = "drum",
    about = "2,025 small boxes in a turning drum",
    steps = 600,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { -4.1, -3.2 }, speed = { 3.6, 5 } },
    build = function(r2, world)
      local drum = world:add_body { type = "kinematic", angular_velocity = 0.45 }
      for _, r in ipairs { { -11, -11, 11, -10 }, { -11, 10, 11, 11 }, { -11, -11, -10, 11 }, { 10, -11, 11, 11 } } do
        drum:add_collider { shape = r2.polygon { r[1], r[2], r[3], r[2], r[3], r[4], r[1], r[4] } }
      end
      local chip, bodies = r2.box(0.25, 0.25), {}
      for i = 0, 2024 do
        bodies[i + 1] =
          world:add_body { shape = chip, position = { i % 45 * 0.4 - 8.8, math.floor(i / 45) * 0.4 - 8.8 } }
      end
      return crowd(bodies, -15, -15, 15, 15)
    end,
  },

  {
    name = "mixer",
    about = "5,000 circles, capsules and polygons, stirred",
    steps = 400,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { 9, 10 }, speed = { 1.5, 2.7 } },
    build = function(r2, world)
      bin(r2, world, 60, 120)
      world:add_body { type = "kinematic", shape = r2.box(16, 0.8), position = { 0, 10 }, angular_velocity = 1 }
      local rand, bodies = random(1), {}
      local shapes = {
        r2.circle(0.28),
        r2.capsule(-0.15, 0, 0.15, 0, 0.16),
        r2.box(0.5, 0.35),
        regular(r2, 5, 0.3),
        regular(r2, 3, 0.32),
      }
      for i = 0, 4999 do
        bodies[i + 1] = world:add_body {
          shape = shapes[math.floor(rand(1, 6))],
          angle = rand(0, 6),
          position = { i % 85 * 0.68 - 28.5, 11 + math.floor(i / 85) * 0.68 },
        }
      end
      return crowd(bodies, -30, 0, 30, 120)
    end,
  },

  {
    name = "balls",
    about = "10,000 circles poured into a bin",
    steps = 300,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { 10.5, 11.3 }, speed = { 0, 0.3 } },
    build = function(r2, world)
      bin(r2, world, 100, 100)
      local rand, bodies = random(2), {}
      for i = 0, 9999 do
        bodies[i + 1] = world:add_body {
          shape = r2.circle(rand(0.2, 0.28)),
          position = { i % 160 * 0.6 - 47.7 + rand(-0.02, 0.02), 1 + math.floor(i / 160) * 0.6 },
        }
      end
      return crowd(bodies, -50, 0, 50, 100)
    end,
  },

  {
    name = "swarm",
    about = "10,000 circles bouncing without gravity",
    steps = 300,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, speed = { 4.1, 4.7 } },
    build = function(r2, world)
      bin(r2, world, 200, 200)
      wall(r2, world, 0, 201, 204, 2)
      local rand, ball, bodies = random(3), r2.circle(0.25), {}
      for i = 0, 9999 do
        bodies[i + 1] = world:add_body {
          shape = ball,
          restitution = 0.9,
          friction = 0,
          position = { i % 100 * 1.98 - 98, 2 + math.floor(i / 100) * 1.98 },
          velocity = { rand(-8, 8), rand(-8, 8) },
        }
      end
      return crowd(bodies, -100, 0, 100, 200)
    end,
  },

  {
    name = "net",
    about = "6,400 beads, 12,640 revolute joints",
    steps = 300,
    gravity = DOWN,
    can_sleep = false,
    expect = { gap = { 1e-5, 0.0025 } },
    build = function(r2, world)
      local hinge, gap = hinges(world)
      local bead, beads, n = r2.circle(0.3), {}, 80
      for i = 0, n * n - 1 do
        local x, y = i % n, -math.floor(i / n)
        beads[i] = world:add_body {
          type = y == 0 and x % 4 == 0 and "static" or "dynamic",
          shape = bead,
          position = { x, y },
          group = 1,
        }
        if x > 0 then hinge(beads[i - 1], beads[i], x - 0.5, y) end
        if y < 0 then hinge(beads[i - n], beads[i], x, y + 0.5) end
      end
      return gap
    end,
  },

  {
    name = "ragdolls",
    about = "400 ragdolls of 10 capsules, with limits and joint friction",
    steps = 400,
    gravity = DOWN,
    can_sleep = false,
    expect = { gap = { 0, 0.003 }, bend = { 0.6, 0.8 }, height = { 1.5, 1.8 } },
    build = function(r2, world)
      bin(r2, world, 84, 60)
      for i = 0, 27 do
        world:add_body { type = "static", shape = r2.circle(0.4), position = { i * 3 - 40.5, 4 + i % 2 * 2 } }
      end
      local hinge, gap = hinges(world)
      -- Each bone: x, y, half length, radius, parent bone, height of its joint.
      local bones = {
        { 0, 1.25, 0.2, 0.14 },
        { 0, 1.72, 0.03, 0.11, 1, 1.58 },
        { -0.1, 0.75, 0.16, 0.08, 1, 0.96 },
        { -0.1, 0.3, 0.16, 0.07, 3, 0.52 },
        { 0.1, 0.75, 0.16, 0.08, 1, 0.96 },
        { 0.1, 0.3, 0.16, 0.07, 5, 0.52 },
        { -0.2, 1.3, 0.12, 0.06, 1, 1.46 },
        { -0.2, 0.98, 0.12, 0.05, 7, 1.14 },
        { 0.2, 1.3, 0.12, 0.06, 1, 1.46 },
        { 0.2, 0.98, 0.12, 0.05, 9, 1.14 },
      }
      local rand, bodies = random(4), {}
      for doll = 0, 399 do
        local x, y, limbs = doll % 40 * 2 - 39 + rand(-0.3, 0.3), 8 + math.floor(doll / 40) * 2.2, {}
        for i, b in ipairs(bones) do
          limbs[i] = world:add_body {
            shape = r2.capsule(0, -b[3], 0, b[3], b[4]),
            position = { x + b[1], y + b[2] },
            group = doll + 1,
          }
          bodies[#bodies + 1] = limbs[i]
          if b[5] then hinge(limbs[b[5]], limbs[i], x + b[1], y + b[6], { -1, 1 }, { speed = 0, max_torque = 0.02 }) end
        end
      end
      return function()
        local figures = gap()
        figures.height = crowd(bodies, -42, 0, 42, 60)().height
        return figures
      end
    end,
  },

  {
    name = "game",
    about = "a tile level, 300 live bodies; spawns, forces, reads and 50 rays each frame",
    steps = 3000,
    gravity = DOWN,
    expect = { escaped = { 0, 0 }, height = { 6.3, 6.9 } },
    build = function(r2, world)
      local rand, bodies, frame = random(5), {}, 0
      hills(r2, world, rand, 300)
      local shapes = { r2.box(0.8, 0.8), r2.circle(0.35), regular(r2, 6, 0.4) }
      local function spawn(slot)
        bodies[slot] = world:add_body {
          shape = shapes[slot % 3 + 1],
          position = { rand(5, 295), rand(12, 20) },
          velocity = { rand(-4, 4), 0 },
        }
      end
      for slot = 1, 300 do
        spawn(slot)
      end
      return crowd(bodies, 0, 0, 299, 60),
        function()
          frame = frame + 1
          bodies[frame % 300 + 1]:destroy()
          spawn(frame % 300 + 1)
          for slot = 1, 300 do
            local body = bodies[slot]
            local x, y = body:position()
            body:angle()
            if slot <= 50 then
              body:add_force(x < 150 and 1 or -1, 0)
              world:raycast(x, y + 1, x + 6, y - 3)
            end
          end
        end
    end,
  },

  {
    name = "rays",
    about = "2,000 rays a frame through 5,000 static shapes",
    steps = 200,
    expect = { missed = { 0.104, 0.105 } },
    build = function(r2, world)
      local rand, cast, missed = random(6), 0, 0
      local shapes = { r2.box(1, 0.6), r2.circle(0.4), regular(r2, 6, 0.5) }
      for i = 1, 5000 do
        world:add_body {
          type = "static",
          shape = shapes[i % 3 + 1],
          position = { rand(0, 250), rand(0, 250) },
          angle = rand(0, 6),
        }
      end
      local rays = {}
      for i = 1, 2000 do
        local x, y = rand(40, 210), rand(40, 210)
        rays[i] = { x, y, x + rand(-50, 50), y + rand(-50, 50) }
      end
      return function() return { missed = missed / cast } end, function()
        local shift = rand(-20, 20)
        for _, r in ipairs(rays) do
          if not world:raycast(r[1] + shift, r[2], r[3] + shift, r[4]) then missed = missed + 1 end
        end
        cast = cast + #rays
      end
    end,
  },
}
