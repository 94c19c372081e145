-- Every query against a scan of all colliders, in random worlds under random edits. Rays are worked out here from each
-- shape's outer edges; the rest comes from the tests that need no world.
local r2 = require "rigid2d"
local support = require "spec.support"
local near = support.near

local function ring(points, closed)
  local edges = {}
  for i = 1, #points - (closed and 1 or 3), 2 do
    edges[#edges + 1] = { points[i], points[i + 1], points[i + 2] or points[1], points[i + 3] or points[2] }
  end
  return edges
end

local SLOP = 0.005
local CUP = { -1, -1, 1, -1, 1, 1, 0.5, 1, 0.4, -0.4, -0.5, -0.3, -0.4, 1, -1, 1 }
local ZIGZAG = { -2, 0, -1, 1, 0, -0.5, 1, 0.8, 2, 0 }
local TRIANGLE = { -1, -0.5, 1.2, -0.4, 0, 0.9 }
local KINDS = {
  { shape = r2.circle(0.7), edges = {}, circles = { { 0, 0, 0.7 } } },
  { shape = r2.box(2, 1), edges = ring({ -1, -0.5, 1, -0.5, 1, 0.5, -1, 0.5 }, true) },
  { shape = r2.polygon(TRIANGLE), edges = ring(TRIANGLE, true) },
  { shape = r2.outline(CUP), edges = ring(CUP, true), has_pieces = true },
  { shape = r2.chain(ZIGZAG), edges = ring(ZIGZAG), thin = true, has_pieces = true },
  {
    shape = r2.tiles({ "###", "##.", "#.." }, 1),
    edges = ring({ 0, 0, 3, 0, 3, 1, 2, 1, 2, 2, 1, 2, 1, 3, 0, 3 }, true),
    has_pieces = true,
  },
  {
    shape = r2.capsule(-1, 0, 1, 0, 0.3),
    edges = { { -1, -0.3, 1, -0.3 }, { -1, 0.3, 1, 0.3 } },
    circles = { { -1, 0, 0.3 }, { 1, 0, 0.3 } },
  },
}
local TYPES, LAYERS = { "static", "static", "kinematic", "dynamic" }, { "default", "red", "blue" }

local function transform_of(thing)
  local x, y, angle = thing.body:pose()
  return { position = { x, y }, angle = angle, scale = thing.body:scale() }
end

local function contains(thing, x, y) return thing.kind.shape:contains(x, y, transform_of(thing)) end

local function in_shape_frame(thing, x, y)
  local origin_x, origin_y, angle = thing.body:pose()
  local cos, sin = math.cos(angle) / thing.body:scale(), math.sin(angle) / thing.body:scale()
  return cos * (x - origin_x) + sin * (y - origin_y), cos * (y - origin_y) - sin * (x - origin_x)
end

local function ray_fraction(thing, x1, y1, x2, y2)
  local ox, oy = in_shape_frame(thing, x1, y1)
  local ex, ey = in_shape_frame(thing, x2, y2)
  local dx, dy, best = ex - ox, ey - oy, math.huge
  for _, edge in ipairs(thing.kind.edges) do
    local sx, sy, ux, uy = edge[1] - ox, edge[2] - oy, edge[3] - edge[1], edge[4] - edge[2]
    local t, s = (sx * uy - sy * ux) / (dx * uy - dy * ux), (sx * dy - sy * dx) / (dx * uy - dy * ux)
    if t >= 0 and s >= 0 and s <= 1 then best = math.min(best, t) end
  end
  for _, circle in ipairs(thing.kind.circles or {}) do
    local cx, cy, a = circle[1] - ox, circle[2] - oy, dx * dx + dy * dy
    local b = cx * dx + cy * dy
    local root = b * b - a * (cx * cx + cy * cy - circle[3] ^ 2)
    if root >= 0 and b > 0 then best = math.min(best, (b - math.sqrt(root)) / a) end
  end
  return best <= 1 and best or nil
end

local function distance(thing, shape, transform)
  return (r2.distance(shape, transform, thing.kind.shape, transform_of(thing)))
end

-- Advances by the distance that is left, which can never pass a surface.
local function cast_fraction(thing, shape, from, dx, dy)
  local t, length = 0, math.sqrt(dx * dx + dy * dy)
  while t <= 1 do
    local gap = distance(
      thing,
      shape,
      { position = { from.position[1] + t * dx, from.position[2] + t * dy }, angle = from.angle }
    )
    if gap < 1e-9 then return t end
    t = t + gap / length
  end
end

local function new_scene(seed)
  local scene = { world = r2.world { layers = { "red", "blue" }, gravity = { 0, -1 } }, things = {} }
  local rand = support.random(seed)
  local function pick(list) return list[math.floor(rand(1, #list + 1))] end
  scene.rand, scene.pick = rand, pick
  function scene.add()
    local kind = pick(KINDS)
    local body = scene.world:add_body {
      type = kind.thin and "static" or pick(TYPES),
      shape = kind.shape,
      position = { rand(-12, 12), rand(-12, 12) },
      angle = rand(-3, 3),
      sensor = rand(0, 1) < 0.15,
      layer = pick(LAYERS),
    }
    scene.things[#scene.things + 1] = { body = body, collider = body:collider(), kind = kind }
  end
  for _ = 1, 50 do
    scene.add()
  end
  return scene
end

local EDITS = {
  function(scene) scene.add() end,
  function(scene) table.remove(scene.things, math.floor(scene.rand(1, #scene.things))).body:destroy() end,
  function(scene, thing) thing.body:set_position(scene.rand(-12, 12), scene.rand(-12, 12)) end,
  function(scene, thing) thing.body:set_angle(scene.rand(-3, 3)) end,
  function(scene, thing) thing.body:set_scale(scene.rand(0.5, 2)) end,
  function(scene, thing) thing.body:set_type(thing.kind.thin and "static" or scene.pick(TYPES)) end,
  function(_, thing) thing.body:set_enabled(not thing.body:enabled()) end,
  function(_, thing) thing.collider:set_sensor(not thing.collider:sensor()) end,
  function(scene, thing) thing.collider:set_layer(scene.pick(LAYERS)) end,
  function(scene, thing)
    if thing.body:type() ~= "static" then thing.body:set_velocity(scene.rand(-9, 9), scene.rand(-9, 9)) end
  end,
  function(_, thing)
    if thing.body:type() == "dynamic" then thing.body:set_awake(false) end
  end,
  function(scene, thing)
    thing.kind = KINDS[math.floor(scene.rand(1, 5))]
    thing.collider:set_shape(thing.kind.shape)
  end,
  function(scene) scene.world:step(1 / 30) end,
  function(scene) scene.world:step(1 / 30) end,
}

-- A random filter, and the things that it admits, in id order.
local function random_filter(scene)
  local rand, admitted = scene.rand, {}
  local filter = { sensors = rand(0, 1) < 0.5, inside = rand(0, 1) < 0.3, ignore = scene.pick(scene.things).body }
  if rand(0, 1) < 0.3 then filter.layers = scene.pick(LAYERS) end
  for _, thing in ipairs(scene.things) do
    local seen = thing.body:enabled()
      and thing.body ~= filter.ignore
      and (filter.sensors or not thing.collider:sensor())
    if seen and thing.collider:layer() == (filter.layers or thing.collider:layer()) then
      admitted[#admitted + 1] = thing
    end
  end
  return filter, admitted
end

-- Those that `measure` gives a number for, least first and then by id.
local function ranked(things, measure)
  local list = {}
  for _, thing in ipairs(things) do
    local value = measure(thing)
    if value then list[#list + 1] = { id = thing.collider:id(), value = value } end
  end
  table.sort(list, function(a, b) return a.value < b.value or (a.value == b.value and a.id < b.id) end)
  return list
end

local function same_ids(expected, colliders)
  assert(#expected == #colliders, ("%d colliders, but should be %d"):format(#colliders, #expected))
  for i, row in ipairs(expected) do
    assert(row.id == colliders[i]:id(), "wrong collider")
  end
end

local function check_first(expected, tolerance, collider, value)
  same_ids({ expected[1] }, { collider })
  if collider then near(expected[1].value, tolerance, value) end
end

-- `check` returns how many results there were, so that a run that finds nothing fails.
local function holds(rounds, check)
  local found = 0
  for seed = 1, 4 do
    local scene = new_scene(seed)
    for _ = 1, rounds do
      scene.pick(EDITS)(scene, scene.pick(scene.things))
      found = found + check(scene, scene.rand(-12, 12), scene.rand(-12, 12), random_filter(scene))
    end
  end
  assert.is_true(found > rounds / 2)
end

-- Has the filter ignore the things that pass `test`, and returns the others. cast_start_spec.lua covers those starts.
local function ignoring(filter, things, test)
  local others = {}
  filter.ignore = { filter.ignore }
  for _, thing in ipairs(things) do
    if test(thing) then
      table.insert(filter.ignore, thing.body)
    else
      others[#others + 1] = thing
    end
  end
  return others
end

describe("against brute force,", function()
  it("raycast and raycast_all agree", function()
    holds(300, function(scene, x, y, filter, things)
      local x2, y2 = scene.rand(-14, 14), scene.rand(-14, 14)
      things = ignoring(filter, things, function(thing)
        local surrounded = true
        for angle = 0, 6 do
          surrounded = surrounded and contains(thing, x + 2 * SLOP * math.cos(angle), y + 2 * SLOP * math.sin(angle))
        end
        return contains(thing, x, y) and not surrounded
      end)
      local expected = ranked(things, function(thing)
        if contains(thing, x, y) then return filter.inside and 0 end
        return ray_fraction(thing, x, y, x2, y2)
      end)
      local collider, _, _, _, _, fraction = scene.world:raycast(x, y, x2, y2, filter)
      check_first(expected, 1e-9, collider, fraction)
      local colliders = {}
      for i, hit in ipairs(scene.world:raycast_all(x, y, x2, y2, filter)) do
        colliders[i] = hit.collider
        near({ expected[i].value, 1, x + (x2 - x) * hit.fraction }, 1e-9, hit.fraction, hit.nx ^ 2 + hit.ny ^ 2, hit.x)
        assert(hit.fraction == 0 or hit.nx * (x2 - x) + hit.ny * (y2 - y) < 0, "the normal faces the ray")
      end
      same_ids(expected, colliders)
      return #expected
    end)
  end)

  it("shapecast agrees", function()
    holds(80, function(scene, x, y, filter, things)
      local shape, from = scene.pick(KINDS).shape, { position = { x, y }, angle = scene.rand(-3, 3) }
      local dx, dy = scene.rand(-8, 8), scene.rand(-8, 8)
      things = ignoring(filter, things, function(thing)
        local depth = select(3, r2.collide(shape, from, thing.kind.shape, transform_of(thing)))
        return depth and (depth <= SLOP or (thing.kind.has_pieces and not filter.inside))
      end)
      local expected = ranked(things, function(thing)
        if distance(thing, shape, from) == 0 then return filter.inside and 0 end
        return cast_fraction(thing, shape, from, dx, dy)
      end)
      local collider, _, _, _, _, fraction = scene.world:shapecast(shape, from, dx, dy, filter)
      check_first(expected, 1e-6, collider, fraction)
      return #expected
    end)
  end)

  it("query_point, query_box and query_shape agree", function()
    holds(150, function(scene, x, y, filter, things)
      local function overlapping(shape, transform)
        return ranked(things, function(thing) return distance(thing, shape, transform) == 0 and 0 end)
      end
      local world, width, height = scene.world, scene.rand(0.1, 6), scene.rand(0.1, 6)
      same_ids(ranked(things, function(thing) return contains(thing, x, y) and 0 end), world:query_point(x, y, filter))
      local in_box = overlapping(r2.box(width, height), { position = { x + width / 2, y - height / 2 } })
      same_ids(in_box, world:query_box(x, y, x + width, y - height, filter))
      local shape, transform = scene.pick(KINDS).shape, { position = { x, y }, angle = width, scale = height / 2 }
      same_ids(overlapping(shape, transform), world:query_shape(shape, transform, filter))
      return #in_box
    end)
  end)

  it("nearest agrees", function()
    local DOT = 1e-5
    holds(200, function(scene, x, y, filter, things)
      local range = scene.rand(0, 5)
      local expected = ranked(things, function(thing)
        local gap = contains(thing, x, y) and 0 or distance(thing, r2.circle(DOT), { position = { x, y } }) + DOT
        return gap <= range and gap
      end)
      local collider, px, py, gap = scene.world:nearest(x, y, range, filter)
      check_first(expected, 1e-9, collider, gap)
      if collider then near(gap, 1e-9, math.sqrt((px - x) ^ 2 + (py - y) ^ 2)) end
      return #expected
    end)
  end)
end)
