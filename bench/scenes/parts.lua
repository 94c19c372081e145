-- What the scenes are built from, and how their final states are measured.

local function random(seed)
  return function(low, high)
    seed = seed * 16807 % 2147483647
    return low + (high - low) * seed / 2147483647
  end
end

local function wall(r2, world, x, y, width, height, restitution)
  local shape = r2.box(width, height)
  return world:add_body { type = "static", shape = shape, position = { x, y }, restitution = restitution }
end

local function bin(r2, world, width, height)
  wall(r2, world, 0, -1, width + 4, 2)
  wall(r2, world, -width / 2 - 1, height / 2, 2, height)
  wall(r2, world, width / 2 + 1, height / 2, 2, height)
end

local DROP = 1 -- each pyramid's top box starts this far above its place
local function pyramid(r2, world, left, floor, base)
  local crate, top = r2.box(1, 1), nil
  for row = 0, base - 1 do
    for column = 0, base - 1 - row do
      top = world:add_body {
        shape = crate,
        position = { left + column + row / 2, floor + row + 0.5 + (row == base - 1 and DROP or 0) },
      }
    end
  end
  return top
end

local function regular(r2, sides, radius)
  local points = {}
  for i = 1, sides do
    points[2 * i - 1] = radius * math.cos(2 * math.pi * i / sides)
    points[2 * i] = radius * math.sin(2 * math.pi * i / sides)
  end
  return r2.polygon(points)
end

-- How far the worst of the dropped top boxes ends from its place.
local function settled(tops)
  local places = {}
  for i, body in ipairs(tops) do
    local x, y = body:position()
    places[i] = { x, y - DROP }
  end
  return function()
    local worst = 0
    for i, body in ipairs(tops) do
      local x, y = body:position()
      worst = math.max(worst, math.sqrt((x - places[i][1]) ^ 2 + (y - places[i][2]) ^ 2))
    end
    return { off = worst }
  end
end

-- The bodies' mean height and root-mean-square speed, and how many are outside the rectangle.
local function crowd(bodies, left, bottom, right, top)
  return function()
    local escaped, height, squares = 0, 0, 0
    for _, body in ipairs(bodies) do
      local x, y = body:position()
      local vx, vy = body:velocity()
      if not (x > left and x < right and y > bottom and y < top) then escaped = escaped + 1 end
      height, squares = height + y, squares + vx * vx + vy * vy
    end
    return { escaped = escaped, height = height / #bodies, speed = math.sqrt(squares / #bodies) }
  end
end

-- Adds revolute joints, and reports the mean distance between their two anchors and the mean bend.
local function hinges(world)
  local list = {}
  local function add(a, b, x, y, limits, motor)
    world:add_joint { type = "revolute", a = a, b = b, anchor = { x, y }, limits = limits, motor = motor }
    local ax, ay = a:position()
    local bx, by = b:position()
    list[#list + 1] = { a, x - ax, y - ay, b, x - bx, y - by }
  end
  local function gap()
    local sum, bend = 0, 0
    for _, j in ipairs(list) do
      local ax, ay = j[1]:to_world(j[2], j[3])
      local bx, by = j[4]:to_world(j[5], j[6])
      sum = sum + math.sqrt((ax - bx) ^ 2 + (ay - by) ^ 2)
      bend = bend + math.abs((j[4]:angle() - j[1]:angle() + math.pi) % (2 * math.pi) - math.pi)
    end
    return { gap = sum / #list, bend = bend / #list }
  end
  return add, gap
end

return {
  random = random,
  wall = wall,
  bin = bin,
  pyramid = pyramid,
  regular = regular,
  settled = settled,
  crowd = crowd,
  hinges = hinges,
}
