local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails = support.near, support.fails
local pi = math.pi

local U = { 0, 0, 3, 0, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3 }

local function at(x, y, angle) return { position = { x, y }, angle = angle } end

local function area_of(parts)
  local sum = 0
  for _, part in ipairs(parts) do
    sum = sum + part:area()
  end
  return sum
end

local function count_around(parts, x, y)
  local count = 0
  for _, part in ipairs(parts) do
    if part:contains(x, y) then count = count + 1 end
  end
  return count
end

local function hole_count(parts)
  local count = 0
  for _, part in ipairs(parts) do
    count = count + #part:holes()
  end
  return count
end

--- Each part must be a shape that its own points make again.
local function assert_valid(parts)
  for _, part in ipairs(parts) do
    near(part:area(), 1e-9 * part:area() + 1e-12, r2.outline(part:vertices(), part:holes()):area())
  end
  return parts
end

local function is_inside_odd(rings, x, y)
  local inside = false
  for _, ring in ipairs(rings) do
    for i = 1, #ring, 2 do
      local j = (i + 1) % #ring + 1
      local x1, y1, x2, y2 = ring[i], ring[i + 1], ring[j], ring[j + 1]
      if (y1 > y) ~= (y2 > y) and x < x1 + (x2 - x1) * (y - y1) / (y2 - y1) then inside = not inside end
    end
  end
  return inside
end

describe("r2.ellipse", function()
  it("is a polygon within 0.2% of the area, with the given bounds", function()
    for _, size in ipairs { { 2, 2 }, { 6, 1 }, { 0.001, 5 }, { 3e5, 1 }, { 1e-5, 2e-5 } } do
      local ellipse = r2.ellipse(size[1], size[2])
      assert.equal("polygon", ellipse:type())
      near(1, 0.002, ellipse:area() / (pi * size[1] * size[2] / 4))
      near({ size[1], size[2] }, 1e-12, ellipse:size())
    end
    assert.same(r2.ellipse(2, 3):vertices(), r2.shape({ type = "ellipse", width = 2, height = 3 }):vertices())
  end)

  it("names the size at fault", function()
    fails(function() r2.ellipse(0, 1) end, "r2.ellipse: width is 0")
    fails(function() r2.ellipse(1) end, "r2.ellipse: height is missing")
    fails(function() r2.ellipse(1e7, 1) end, "a million times")
  end)
end)

describe("shape:transformed with two factors", function()
  local SHAPES = {
    r2.circle(1),
    r2.box(2, 1),
    r2.box(2, 1, 0.3),
    r2.polygon { 0, 0, 2, 0, 0, 1 },
    r2.polygon({ 0, 0, 1, 0, 0, 1 }, 0.4),
    r2.capsule(0, 0, 1, 0.5, 0.5),
    r2.outline(U, { { 0.2, 0.2, 0.8, 0.2, 0.5, 0.8 } }),
  }
  local FACTORS = { { 2, 0.5 }, { -1, 1 }, { 1, -1 }, { -2, -2 }, { -0.5, 3 }, { 3, 3 }, { -2, -1 } }

  it("scales each axis, then turns and moves, whatever was done to the shape before", function()
    local random = support.random(1)
    for _, plain in ipairs(SHAPES) do
      for _, angle in ipairs { 0, pi / 2, pi, -pi / 2, 0.4 } do
        for _, scale in ipairs(FACTORS) do
          local shape = plain:transformed { position = { 0.5, -0.25 }, angle = angle, scale = 1.5 }
          local copy = shape:transformed { scale = scale, angle = pi / 2, position = { 7, 1 } }
          local is_rounded = shape:radius() > 0 and math.abs(scale[1]) ~= math.abs(scale[2])
          near(math.abs(scale[1] * scale[2]), is_rounded and 0.006 or 1e-12, copy:area() / shape:area())
          for _ = 1, 20 do
            local x, y = random(-3, 4), random(-3, 4)
            local placed_x, placed_y = 7 - y * scale[2], 1 + x * scale[1]
            if shape:contains(x, y) then
              assert(r2.distance(r2.circle(is_rounded and 0.01 or 1e-6), at(placed_x, placed_y), copy) == 0)
            else
              assert(not copy:contains(placed_x, placed_y))
            end
          end
        end
      end
    end
  end)

  it("keeps the type where it can", function()
    local function type_of(shape, x, y) return shape:transformed({ scale = { x, y } }):type() end
    assert.equal("circle", type_of(r2.circle(1), -2, 2))
    assert.equal("polygon", type_of(r2.circle(1), 1, 2))
    assert.equal("box", type_of(r2.box(1, 1), 1, -2))
    assert.equal("polygon", type_of(r2.box(1, 1):transformed { angle = 1 }, 1, -2))
    near({ 3, 8 }, 0, r2.box(1, 2):transformed({ scale = { x = 3, y = -4 } }):size())
  end)

  it("takes segments and chains", function()
    for _, angle in ipairs { 0, 0.5 } do
      for _, plain in ipairs { r2.segment(1, 2, 3, 5), r2.chain(U), r2.chain(U, true) } do
        local shape = plain:transformed { angle = angle }
        local copy = shape:transformed { scale = { -2, 3 } }
        local before, after = shape:vertices(), copy:vertices()
        assert.same({ shape:type(), #before, #shape:pieces() }, { copy:type(), #after, #copy:pieces() })
        for i = 1, #before, 2 do
          near({ -2 * before[i], 3 * before[i + 1] }, 1e-12, after[i], after[i + 1])
        end
      end
    end
  end)

  it("refuses a factor of 0, and two factors anywhere else", function()
    local box = r2.box(1, 1)
    fails(function() box:transformed { scale = { 1, 0 } } end, "shape:transformed: scale's y is 0", "from 0")
    fails(function() box:transformed { scale = { 0 / 0, 1 } } end, "scale's x is NaN")
    fails(function() box:transformed { scale = { 1 } } end, "transform.scale[2] is nil")
    fails(function() box:transformed { scale = -1 } end, "scale is -1, but must be positive")
    fails(function() box:aabb { scale = { 1, 2 } } end, "transform.scale is a table, but must be a number")
  end)
end)

describe("shape:subtract", function()
  it("leaves one part with a hole of a box less a box within it", function()
    local parts = assert_valid(r2.box(4, 4):subtract(r2.box(1.1, 0.7), at(0.1, 0.3)))
    assert.same({ 1, 1, "outline" }, { #parts, hole_count(parts), parts[1]:type() })
    near(16 - 0.77, 1e-9, parts[1]:area())
    near(0.77, 1e-9, r2.polygon(parts[1]:holes()[1]):area())
  end)

  it("leaves nothing of a shape less itself, at any angle, or less its own pieces", function()
    for angle = 0, 6, 0.37 do
      local shape = r2.outline(U):transformed(at(100, 3, angle))
      assert.same({}, shape:subtract(r2.outline(U), at(100, 3, angle)))
      local left = { shape }
      for _, piece in ipairs(shape:pieces()) do
        local rest = {}
        for _, part in ipairs(left) do
          for _, remainder in ipairs(part:subtract(piece)) do
            rest[#rest + 1] = remainder
          end
        end
        left = rest
      end
      assert.same({}, left)
    end
  end)

  it("separates parts that only touch, and keeps a hole that touches the rim as a hole", function()
    local halves = r2.box(2, 2):subtract(r2.polygon { -1, 0, 0, -1, 1, 0, 0, 1 })
    assert.equal(4, #assert_valid(halves))
    for angle = 0, 3 do
      local parts = r2.box(4, 4):subtract(r2.polygon { -2, 0, 0, -1, 0, 1 }, { angle = angle * pi / 2 })
      assert.same({ 1, 1 }, { #assert_valid(parts), hole_count(parts) })
      near(14, 1e-9, area_of(parts))
    end
  end)

  it("gives an island within a hole its own holes", function()
    local function square(half) return { -half, -half, half, -half, half, half, -half, half } end
    local parts = r2.box(10, 10):subtract(r2.outline(square(4), { square(3) }))
    assert.same({ 2, 1, 0 }, { #parts, #parts[1]:holes(), #parts[2]:holes() })
    parts = r2.outlines { square(1), square(4), square(2), square(5), square(3) }
    near({ 36, 20, 4 }, 1e-12, parts[1]:area(), parts[2]:area(), parts[3]:area())
  end)

  it("keeps its precision against a huge or distant cutter", function()
    local box = r2.box(0.3, 0.7)
    near(0.21, 1e-12, area_of(box:subtract(r2.circle(1), at(1e11, 0))))
    near(0.105, 1e-12, area_of(box:subtract(r2.box(1e9, 1e9), at(5e8, 0))))
  end)

  it("follows curves to within 0.5% of their radius", function()
    local hole = r2.box(9, 9):subtract(r2.circle(2))[1]
    local capsule = r2.capsule(-1, 0, 1, 1, 0.5)
    for angle = 0, 2 * pi, 0.01 do
      assert.is_true(hole:contains(2.001 * math.cos(angle), 2.001 * math.sin(angle)))
      assert.is_false(hole:contains(1.99 * math.cos(angle), 1.99 * math.sin(angle)))
    end
    near(1, 0.002, area_of(capsule:intersect(r2.box(9, 9))) / capsule:area())
  end)

  it("carves 500 craters from one terrain, and what lay on it falls", function()
    local random, top = support.random(5), { 60, -20, -60, -20 }
    for x = -60, 60 do
      top[#top + 1], top[#top + 2] = x, 2 + math.sin(x / 5)
    end
    local terrain, craters = r2.outline(top), {}
    local world = r2.world { gravity = { 0, -10 } }
    local ground = world:add_body { type = "static", shape = terrain }
    local crate = world:add_body { shape = r2.box(1, 1), position = { -8, 1.6 } }
    support.run(world, 3)
    assert.is_false(crate:awake())
    for i = 1, 500 do
      local x, y, radius = random(-60, 60), random(-12, 3), random(0.3, 1.5)
      if i == 1 then
        x, y, radius = -8, 0, 3
      end
      craters[i] = { x, y, radius }
      for _, collider in ipairs(world:query_shape(r2.circle(radius), at(x, y), { ignore = crate })) do
        for _, part in ipairs(collider:shape():subtract(r2.circle(radius), at(x, y))) do
          ground:add_collider { shape = part }
        end
        collider:destroy()
      end
    end
    for _ = 1, 2000 do
      local x, y, clearance = random(-61, 61), random(-21, 4), math.huge
      for _, crater in ipairs(craters) do
        clearance = math.min(clearance, math.sqrt((x - crater[1]) ^ 2 + (y - crater[2]) ^ 2) / crater[3])
      end
      if clearance > 1 or clearance < 0.995 then
        local expected = clearance > 1 and terrain:contains(x, y) and 1 or 0
        assert(#world:query_point(x, y, { ignore = crate }) == expected)
      end
    end
    support.run(world, 2)
    assert.is_true(support.y(crate) < -2)
  end)
end)

describe("shape:split", function()
  it("gives two parts and one of a U cut across its arms", function()
    local left, right = r2.outline(U):split(0, 2, 1, 2)
    assert.same({ 2, 1, "polygon" }, { #assert_valid(left), #assert_valid(right), left[1]:type() })
    near({ 2, 5 }, 1e-9, area_of(left), area_of(right))
  end)

  it("gives all to one side of a line that misses, touches, or runs along an edge", function()
    for _, line in ipairs { { 0, -5, 1, -5 }, { 7, 0, 8, 0 }, { -1, 1, 1, -1 }, { 0, -1e11, 1, -1e11 } } do
      local left, right = r2.outline(U):split({ line[1], line[2] }, { line[3], line[4] })
      assert.same({ 1, 0 }, { #left, #right })
      near(7, 1e-12, area_of(left))
    end
  end)

  it("gives parts that unite into one again", function()
    local random = support.random(3)
    for _ = 1, 50 do
      local shape = r2.box(2, 1):transformed(at(random(-50, 50), random(-50, 50), random(0, 7)))
      local x, y = shape:centroid()
      local left, right = shape:split(x, y, x + random(-1, 1), y + random(-1, 1))
      local upper, lower = left[1]:split(x, y, left[1]:centroid())
      local whole = right[1]:union(upper[1])[1]:union(lower[1])
      assert.same({ 1, 0 }, { #whole, hole_count(whole) })
      near(2, 1e-9, area_of(whole))
    end
  end)
end)

describe("r2.outlines", function()
  it("makes two triangles of a bow tie, which r2.outline sends here", function()
    local parts = r2.outlines { { 0, 0, 2, 2, 2, 0, 0, 2 } }
    assert.same({ 2, 6, 6 }, { #parts, #parts[1]:vertices(), #parts[2]:vertices() })
    near({ 1, 1 }, 1e-12, parts[1]:area(), parts[2]:area())
    fails(function() r2.outline { 0, 0, 2, 2, 2, 0, 0, 2 } end, "crosses", "r2.outlines")
  end)

  it("makes nothing of rings without area", function()
    assert.same({}, r2.outlines {})
    assert.same({}, r2.outlines { {}, { 1, 1 }, { 0, 0, 5, 5 }, { 0, 0, 0.1, 0.3, 0.2, 0.6, 0.7, 2.1 }, U, U })
    assert.same({}, r2.outlines { { 0, 0, 1, 0, 1, 1e-13 }, { 0, 0, 1e-8, 0, 0, 1e-8 } })
  end)

  it("fills tangled rings by the even-odd rule, on a grid, a turned grid and anywhere", function()
    for seed = 1, 150 do
      local random, rings = support.random(seed), {}
      local angle, size = seed % 2 * 0.7, 10 ^ (seed % 7 - 3)
      local function point(is_on_grid)
        local x, y = random(0, 5), random(0, 5)
        if is_on_grid then
          x, y = math.floor(x), math.floor(y)
        end
        return size * (x * math.cos(angle) - y * math.sin(angle)), size * (x * math.sin(angle) + y * math.cos(angle))
      end
      for i = 1, 1 + seed % 3 do
        rings[i] = {}
        for j = 1, 2 * (3 + seed % 11), 2 do
          rings[i][j], rings[i][j + 1] = point(seed % 5 > 0)
        end
      end
      local parts = assert_valid(r2.outlines(rings))
      for _ = 1, 40 do
        local x, y = point(false)
        assert(count_around(parts, x, y) == (is_inside_odd(rings, x, y) and 1 or 0), seed)
      end
    end
  end)
end)

describe("cutting", function()
  --- Corners on a small grid, so that edges and corners are often shared.
  local function grid_shape(random, kind)
    local function whole(low, high) return math.floor(random(low, high + 1)) end
    if kind == 0 then return r2.box(2 * whole(1, 2), 2 * whole(1, 2)):transformed(at(whole(1, 3), whole(1, 3))) end
    local rows, ring = {}, {}
    for i = 1, 4 do
      rows[i] = { whole(0, 1), whole(0, 1), 1, whole(0, 1) }
    end
    for i = 1, 14 do
      ring[i] = whole(0, 4)
    end
    return kind == 1 and r2.tiles(rows, 1) or r2.outlines({ ring })[1] or r2.outline(U)
  end

  it("agrees with point sampling and the area identities, where edges and corners are shared", function()
    for seed = 1, 270 do
      local random = support.random(seed)
      local scale = 10 ^ (seed % 5 - 2)
      local place = { scale = scale, angle = seed % 2 * random(0, 7), position = { seed % 4 * 3.3 * scale, 0 } }
      local a, b = grid_shape(random, seed % 3):transformed(place), grid_shape(random, math.floor(seed / 3) % 3)
      local rest, both = assert_valid(a:subtract(b, place)), assert_valid(a:intersect(b, place))
      local either = assert_valid(a:union(b, place))
      local line = r2.segment(seed % 4, 0, seed % 3, 1 + seed % 2):vertices(place)
      local left, right = a:split(support.unpack(line))
      local tolerance = 1e-9 * scale ^ 2
      near(a:area(), tolerance, area_of(rest) + area_of(both))
      near(a:area() + b:area() * scale ^ 2, tolerance, area_of(either) + area_of(both))
      near(a:area(), tolerance, area_of(assert_valid(left)) + area_of(assert_valid(right)))
      for _ = 1, 25 do
        local x, y = r2.circle(1):transformed(at(random(-1, 5), random(-1, 5))):transformed(place):centroid()
        local in_a, in_b = a:contains(x, y), b:contains(x, y, place)
        local is_left = (line[3] - line[1]) * (y - line[2]) > (line[4] - line[2]) * (x - line[1])
        for parts, expected in pairs {
          [rest] = in_a and not in_b,
          [both] = in_a and in_b,
          [either] = in_a or in_b,
          [left] = in_a and is_left,
          [right] = in_a and not is_left,
        } do
          assert(count_around(parts, x, y) == (expected and 1 or 0), seed)
        end
      end
    end
  end)

  it("finds the same parts and holes in turned shapes as in upright ones", function()
    for seed = 1, 120 do
      local random = support.random(seed)
      local a, b = grid_shape(random, seed % 3), grid_shape(random, math.floor(seed / 3) % 3)
      local place = at(random(-9, 9), random(-9, 9), random(0, 7))
      for _, call in ipairs { "subtract", "union", "intersect" } do
        local upright, turned = a[call](a, b), a[call](a:transformed(place), b, place)
        assert.same({ seed, #upright, hole_count(upright) }, { seed, #turned, hole_count(turned) })
      end
    end
  end)

  it("gives shapes that a save brings back", function()
    local world = r2.world()
    for _, part in ipairs(r2.tiles({ "####", "#..#", "####" }, 1):subtract(r2.circle(0.9), at(2, 2.5))) do
      world:add_body { shape = part }
    end
    assert.equal(world:hash(), r2.load(world:save()):hash())
  end)

  it("refuses what has no area, and names what is wrong", function()
    local box = r2.box(1, 1)
    fails(function() r2.chain(U):subtract(box) end, "shape:subtract: shape is a chain", "with an area")
    fails(function() box:union(r2.segment(0, 0, 1, 1)) end, "shape:union: other is a segment")
    fails(function() box:union(box, at(1e11, 0)) end, "a corner of other")
    fails(function() box:intersect(U) end, "other is a table, but must be a shape")
    fails(function() box:split(1, 2, 1, 2) end, "shape:split: the line's points are both (1, 2)")
    fails(function() r2.outlines(U) end, "rings[1] is 0, but must be a list of points")
    fails(function() r2.outlines { U, { 0, 0, 1, 0 / 0 } } end, "point 2 of ring 2", "NaN")
    assert.same({}, box:intersect(r2.tiles({ "." }, 1)))
  end)

  it("refuses too many crossings", function()
    local across, down = {}, {}
    for i = 1, 2 * 1100, 2 do
      across[i], across[i + 1] = i % 4 == 1 and -1 or 3000, i
      down[i], down[i + 1] = i, i % 4 == 1 and -1 or 3000
    end
    fails(function() r2.outlines { across, down } end, "r2.outlines: there are over 2000000 edges")
  end)

  it("says so when it is given a list of parts", function()
    local box = r2.box(2, 2)
    fails(function() box:subtract(box:subtract(r2.circle(0.5))) end, "a shape, not a list of them")
  end)
end)

describe("shape:pieces and shape:holes", function()
  it("give convex pieces that add up, and holes as placed", function()
    local shape = r2.outline(U, { { 0.2, 0.2, 0.5, 0.8, 0.8, 0.2, 0.2, 0.2 } }):transformed(at(10, 0))
    near(shape:area(), 1e-12, area_of(shape:pieces()))
    for _, piece in ipairs(shape:pieces()) do
      assert.equal("polygon", piece:type())
    end
    assert.same({ 1, 6 }, { #shape:holes(), #shape:holes()[1] })
    near({ 10.8, 0.2, 10.5, 0.8, 10.2, 0.2 }, 1e-12, support.unpack(shape:holes()[1]))
  end)

  it("give a convex shape whole, a chain's segments, and no holes of either", function()
    local round, links = r2.capsule(0, 0, 1, 0, 1):pieces(), r2.chain(U):pieces()
    assert.same({ 1, "capsule", 7, "segment" }, { #round, round[1]:type(), #links, links[1]:type() })
    assert.same({ {}, {} }, { round[1]:holes(), r2.chain(U, true):holes() })
  end)
end)
