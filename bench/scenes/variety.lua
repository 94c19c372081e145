-- Seven scenes unlike the standard ten, to show that speed is general. They have the same form.
local parts = require "scenes.parts"
local random, wall, bin, pyramid, regular = parts.random, parts.wall, parts.bin, parts.pyramid, parts.regular
local crowd, hinges = parts.crowd, parts.hinges

local DOWN = { 0, -10 }

local function assorted(r2)
  return { r2.box(0.6, 0.45), r2.circle(0.3), r2.capsule(-0.15, 0, 0.15, 0, 0.18), regular(r2, 6, 0.33) }
end

local function paddle(r2, world, x, y, length)
  world:add_body { type = "kinematic", shape = r2.box(length, 0.4), position = { x, y }, angular_velocity = 1 }
end

local function rectangle(r2, left, bottom, right, top)
  return r2.polygon { left, bottom, right, bottom, right, top, left, top }
end

-- Three to eight corners, unevenly spaced around an ellipse.
local function rock(r2, rand)
  local corners, width, height, points = math.floor(rand(3, 9)), rand(0.3, 0.5), rand(0.22, 0.4), {}
  for i = 1, corners do
    local angle = 2 * math.pi * (i + rand(-0.3, 0.3)) / corners
    points[2 * i - 1], points[2 * i] = width * math.cos(angle), height * math.sin(angle)
  end
  return r2.polygon(points)
end

local function car(r2, world, x, y, speed, bodies)
  local chassis = world:add_body { shape = r2.box(1.8, 0.4), position = { x, y } }
  local cabin = world:add_body { shape = r2.box(0.8, 0.3), position = { x, y + 0.35 } }
  world:add_joint { type = "weld", a = chassis, b = cabin, anchor = { x, y + 0.2 } }
  for _, side in ipairs { -0.65, 0.65 } do
    local hub = { x + side, y - 0.35 }
    local wheel = world:add_body { shape = r2.circle(0.3), position = hub, friction = 0.9 }
    world:add_joint {
      type = "wheel",
      a = chassis,
      b = wheel,
      anchor = hub,
      axis = { 0, 1 },
      limits = { -0.15, 0.15 },
      spring = { hertz = 5, damping_ratio = 0.7 },
      motor = { speed = speed, max_torque = 1 },
    }
  end
  bodies[#bodies + 1] = chassis
end

local function bridge(r2, world, hinge, y)
  local plank, previous = r2.box(1, 0.25), wall(r2, world, -16, y + 2, 2, 8)
  for i = 0, 29 do
    local next_plank = world:add_body { shape = plank, density = 20, position = { i - 14.5, y } }
    hinge(previous, next_plank, i - 15, y)
    previous = next_plank
  end
  hinge(previous, wall(r2, world, 16, y + 2, 2, 8), 15, y)
end

return {
  {
    name = "few",
    about = "40 assorted bodies, stirred",
    steps = 10000,
    gravity = DOWN,
    expect = { escaped = { 0, 0 }, height = { 0.8, 1.25 } },
    build = function(r2, world)
      bin(r2, world, 8, 20)
      paddle(r2, world, 0, 3, 4)
      local shapes, bodies = assorted(r2), {}
      for i = 0, 39 do
        bodies[i + 1] =
          world:add_body { shape = shapes[i % 4 + 1], position = { i % 8 * 0.9 - 3.2, 6 + math.floor(i / 8) } }
      end
      return crowd(bodies, -4, 0, 4, 20)
    end,
  },

  {
    name = "sleepers",
    about = "11,000 sleeping boxes, with a pile woken every 10 steps",
    steps = 1500,
    gravity = DOWN,
    expect = { escaped = { 0, 0 }, height = { 9.45, 9.55 }, awake = { 150, 700 } },
    build = function(r2, world)
      local tops, frame = {}, 0
      wall(r2, world, 0, -1, 2420, 2)
      for i = 0, 199 do
        tops[i + 1] = pyramid(r2, world, i * 12 - 1200, 0, 10)
      end
      for _ = 1, 150 do
        world:step(1 / 60)
      end
      local function check()
        local figures = crowd(tops, -1210, 0, 1210, 20)()
        figures.awake = world:stats().awake
        return figures
      end
      return check,
        function()
          frame = frame + 1
          if frame % 10 == 0 then tops[math.floor(frame / 10) * 7 % 200 + 1]:add_impulse(0, 3) end
        end
    end,
  },

  {
    name = "unequal",
    about = "4,000 pebbles and 24 boulders, from 0.1 to 8 m across",
    steps = 400,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { 2.3, 3 }, speed = { 0.3, 1.3 } },
    build = function(r2, world)
      bin(r2, world, 108, 80)
      local rand, bodies = random(7), {}
      local function add(i, radius, x, y)
        local shape = i % 2 == 0 and r2.circle(radius) or r2.box(1.5 * radius, 1.3 * radius)
        bodies[#bodies + 1] = world:add_body { shape = shape, position = { x, y }, angle = rand(0, 6) }
      end
      for i = 0, 23 do
        add(i, rand(1, 4), i % 12 * 8.6 - 47.3, 4.2 + math.floor(i / 12) * 8.4)
      end
      for i = 0, 3999 do
        add(i, 0.05 + 0.25 * rand(0, 1) ^ 3, i % 160 * 0.65 - 51.7, 18 + math.floor(i / 160) * 0.65)
      end
      return crowd(bodies, -54, 0, 54, 80)
    end,
  },

  {
    name = "rocks",
    about = "3,000 irregular polygons, no two alike",
    steps = 400,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { 3.7, 4.4 }, speed = { 0, 0.1 } },
    build = function(r2, world)
      bin(r2, world, 130, 80)
      local rand, bodies = random(8), {}
      for i = 0, 2999 do
        bodies[i + 1] = world:add_body {
          shape = rock(r2, rand),
          angle = rand(0, 6),
          position = { i % 120 * 1.05 - 62.5, 1 + math.floor(i / 120) * 1.05 },
        }
      end
      return crowd(bodies, -65, -0.5, 65, 80) -- a sliver's origin can lie outside it
    end,
  },

  {
    name = "compounds",
    about = "1,500 bodies of two or three colliders",
    steps = 400,
    gravity = DOWN,
    can_sleep = false,
    expect = { escaped = { 0, 0 }, height = { 6.8, 7.9 }, speed = { 0, 0.1 } },
    build = function(r2, world)
      bin(r2, world, 80, 80)
      local bar = rectangle(r2, -0.5, -0.4, 0.5, -0.15)
      local left, right = rectangle(r2, -0.5, -0.15, -0.25, 0.4), rectangle(r2, 0.25, -0.15, 0.5, 0.4)
      local kinds = {
        { bar, left },
        { bar, left, right },
        { r2.circle(0.3), r2.capsule(-0.5, 0, 0.5, 0, 0.1) },
        { r2.box(1.1, 0.25), r2.box(0.25, 1.1) },
      }
      local rand, bodies = random(9), {}
      for i = 0, 1499 do
        local body =
          world:add_body { angle = rand(0, 6), position = { i % 57 * 1.35 - 37.8, 1 + math.floor(i / 57) * 1.35 } }
        for _, shape in ipairs(kinds[i % 4 + 1]) do
          body:add_collider { shape = shape }
        end
        bodies[i + 1] = body
      end
      return crowd(bodies, -40, 0, 40, 80)
    end,
  },

  {
    name = "bridges",
    about = "30 plank bridges under 120 cars and 1,800 loose bodies",
    steps = 400,
    gravity = DOWN,
    can_sleep = false,
    -- The bridges are taut, so the load lies at about 0.5. Soft joints let it sag to -1.
    expect = { escaped = { 0, 0 }, height = { -1.6, 0.8 }, gap = { 0, 0.02 } },
    build = function(r2, world)
      local hinge, gap = hinges(world)
      local rand, shapes, bodies = random(10), assorted(r2), {}
      for level = 0, 29 do
        local y = level * 10 - 145
        bridge(r2, world, hinge, y)
        for _, x in ipairs { -12, -8, 8, 12 } do
          car(r2, world, x, y + 1, x > 0 and 6 or -6, bodies)
        end
        for i = 0, 59 do
          bodies[#bodies + 1] = world:add_body {
            shape = shapes[i % 4 + 1],
            angle = rand(0, 6),
            position = { i % 30 * 0.9 - 13, y + 2.5 + math.floor(i / 30) },
          }
        end
      end
      return function()
        local figures = crowd(bodies, -15, -150, 15, 155)()
        figures.gap = gap().gap
        return figures
      end
    end,
  },

  {
    name = "clusters",
    about = "24 stirred bins of 200 bodies, scattered over 4 km",
    steps = 400,
    gravity = DOWN,
    can_sleep = false,
    expect = { height = { 2.45, 2.8 }, speed = { 0.7, 1.2 } },
    build = function(r2, world)
      local rand, shapes, bodies, floors = random(11), assorted(r2), {}, 0
      for cluster = 0, 23 do
        local x, y = cluster % 6 * 760 - 1900 + rand(-100, 100), math.floor(cluster / 6) * 1260 - 1900 + rand(-100, 100)
        wall(r2, world, x, y - 1, 18, 2)
        wall(r2, world, x - 8, y + 15, 2, 30)
        wall(r2, world, x + 8, y + 15, 2, 30)
        paddle(r2, world, x, y + 4, 5)
        for i = 0, 199 do
          bodies[#bodies + 1] = world:add_body {
            shape = shapes[i % 4 + 1],
            angle = rand(0, 6),
            position = { x + i % 16 * 0.8 - 6, y + 5 + math.floor(i / 16) * 0.8 },
          }
        end
        floors = floors + y / 24
      end
      return function()
        local figures = crowd(bodies, -2100, -2100, 2100, 2100)()
        return { height = figures.height - floors, speed = figures.speed }
      end
    end,
  },
}
