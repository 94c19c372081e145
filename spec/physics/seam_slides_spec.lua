-- Without friction, a body on a flat floor keeps its speed and its height, whatever the floor is made of.
local level = require "spec.level"
local support = require "spec.support"

local LENGTH = 16

-- From -2 to LENGTH, at uneven steps.
local function stations(random)
  local list = { -2 }
  while list[#list] < LENGTH do
    list[#list + 1] = list[#list] + random(0.15, 1.2)
  end
  return list
end

local function each_span(random, action)
  local list = stations(random)
  for i = 2, #list do
    action(list[i - 1], list[i], i)
  end
end

local function slab(scene, from, to, depth, options, top)
  return scene:static(scene:box(to - from, depth), (from + to) / 2, (top or 0) - depth / 2, options)
end

-- Shapes whose top is flat at y = 0, with the angle that they need.
local shapes = {
  chain = function(scene, random)
    local points = {}
    for _, x in ipairs(stations(random)) do
      points[#points + 1], points[#points + 2] = x, 0
    end
    return scene:chain(points), 0
  end,
  outline = function(scene, random)
    local list, points = stations(random), {}
    for i, x in ipairs(list) do
      points[2 * i - 1], points[2 * i] = x, i % 2 == 0 and random(-0.4, -0.2) or random(-2, -1)
      points[4 * #list - 2 * i + 1], points[4 * #list - 2 * i + 2] = x, 0
    end
    return scene:outline(points), 0
  end,
  tiles = function(scene, random)
    local rows = {}
    for row = 1, 2 * LENGTH + 4 do
      rows[row] = ("#"):rep(math.floor(random(1, 4)))
    end
    local shape = scene:tiles(rows, 0.5, 0.5)
    return shape:transformed { position = scene:points { 0, LENGTH } }, -math.pi / 2
  end,
}

local floors = {
  ["flush boxes"] = function(scene, random)
    each_span(random, function(from, to) slab(scene, from, to, random(0.3, 1)) end)
  end,
  ["overlapping boxes"] = function(scene, random)
    each_span(random, function(from, to) slab(scene, from - random(0, 0.5), to, random(0.3, 1)) end)
  end,
  ["boxes with hairline cracks"] = function(scene, random)
    each_span(random, function(from, to) slab(scene, from + random(0, 0.003), to, 1, nil, random(0, 1e-6)) end)
  end,
  ["wedges"] = function(scene, random)
    each_span(random, function(from, to)
      scene:static(scene:polygon { from, 0, to, 0, to, -0.1 }, 0, 0)
      scene:static(scene:polygon { from, 0, to, -0.1, to, -1, from, -1 }, 0, 0)
    end)
  end,
  ["capsules"] = function(scene, random)
    each_span(random, function(from, to) scene:static(scene:capsule(from, 0, to, 0, 0.3), 0, -0.3) end)
  end,
  ["boxes, planks and segments"] = function(scene, random)
    each_span(random, function(from, to, i)
      if i % 3 == 0 then return scene:static(scene:segment(from, 0, to, 0), 0, 0) end
      slab(scene, from, to, i % 3 == 1 and 1 or 0.02)
    end)
  end,
  ["solid and one-way boxes"] = function(scene, random)
    each_span(random, function(from, to, i) slab(scene, from, to, 0.3, { one_way = i % 4 > 0 and { 0, 1 } or nil }) end)
  end,
}

for name, make in pairs(shapes) do
  floors["static " .. name] = function(scene, random)
    local shape, angle = make(scene, random)
    scene:static(shape, 0, 0, { angle = angle })
  end
  floors["kinematic " .. name] = function(scene, random)
    local shape, angle = make(scene, random)
    scene:add(shape, 0, 0, { type = "kinematic", angle = angle, velocity = { -0.3, 0 } })
  end
  floors["dynamic " .. name] = function(scene, random)
    local shape, angle = make(scene, random)
    scene:add(shape, 0, 0, { angle = angle, mass = 1e6, fixed_rotation = true, gravity_scale = 0 })
  end
end

-- Each gives a shape, and the height of its origin at rest.
local sliders = {
  function(scene) return scene:box(0.8, 1.6), 0.8 end,
  function(scene) return scene:box(2.5, 0.3), 0.15, "free" end,
  function(scene) return scene:box(0.06, 0.8), 0.4 end,
  function(scene) return scene:box(0.8, 0.5, 0.1), 0.25, "free" end,
  function(scene) return scene:circle(0.5), 0.5, "free" end,
  function(scene) return scene:circle(0.1), 0.1, "free" end,
  function(scene) return scene:capsule(0, -0.4, 0, 0.4, 0.3), 0.7 end,
  function(scene) return scene:capsule(-0.5, 0, 0.5, 0, 0.2), 0.2, "free" end,
  function(scene) return scene:polygon { 0, 0, 0.3, 0.8, -0.3, 0.8 }, 0 end,
  function(scene) return scene:polygon { -0.3, 0, 0.3, 0, 0.6, 0.3, 0.3, 0.6, -0.3, 0.6, -0.6, 0.3 }, 0, "free" end,
  function(scene) return scene:outline { -0.6, 0, 0, 0, 0.6, 0, 0.6, 0.5, 0, 0.2, -0.6, 0.5 }, 0, "free" end,
}

local starts = {
  resting = { gravity = 30, height = function() return 0 end },
  hovering = { gravity = 0, height = function(random) return random(0, 0.02) end },
  landing = { gravity = 30, height = function(random) return random(0.05, 0.4) end },
}

local function slide(space, build, start, seed)
  local random = support.random(seed)
  local scene = level.new(space, { gravity = start.gravity, turn = ({ 0, math.pi / 2, math.pi, 0.4 })[seed % 4 + 1] })
  build(scene, random)
  local shape, rest, free = sliders[seed % #sliders + 1](scene)
  local height, speed = start.height(random), random(0.5, 12) * (seed % 3 == 0 and -1 or 1)
  local body = scene:add(shape, speed > 0 and random(0, 1) or LENGTH - random(2, 3), rest + height, {
    fixed_rotation = not free or start == starts.landing,
    friction = 0,
    velocity = { speed, 0 },
  })
  local slip, hop = 0, 0
  scene:run(1, function()
    local vx, vy = scene:velocity(body)
    slip = math.max(slip, math.abs(vx - speed))
    if start ~= starts.landing then hop = math.max(hop, vy) end
  end)
  local sunk = rest + (start.gravity == 0 and height or 0) - scene:y(body)
  scene.world:destroy()
  if slip > 0.01 or hop > 0.03 or math.abs(sunk) > 0.005 then
    return ("seed %d: speed off by %.3f, rose at %.3f, sank %.3f"):format(seed, slip, hop, sunk)
  end
end

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys)
  return keys
end

describe("a sharp tip that lands deep, right on a join,", function()
  it("slides on", function()
    assert.is_nil(slide(level.spaces[1], floors["boxes, planks and segments"], starts.landing, 129))
    assert.is_nil(slide(level.spaces[1], floors.wedges, starts.landing, 283))
  end)
end)

for _, floor in ipairs(sorted_keys(floors)) do
  describe("a slide over " .. floor, function()
    for _, start in ipairs(sorted_keys(starts)) do
      it("feels no join when " .. start, function()
        local faults = {}
        for seed = 1, 4 * #sliders do
          faults[#faults + 1] = slide(level.spaces[math.floor(seed / 4) % 2 + 1], floors[floor], starts[start], seed)
        end
        assert.equal("", table.concat(faults, "\n"))
      end)
    end
  end)
end
