local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, unpack = support.near, support.fails, support.unpack
local pi = math.pi

local TRIANGLE = { 0, 0, 4, 0, 0, 3 }
local CUP = { 0, 0, 96, 0, 96, 96, 64, 96, 64, 32, 48, 32, 32, 32, 32, 96, 0, 96 }

local function signed_area(points)
  local sum = 0
  for i = 1, #points, 2 do
    local j = (i + 1) % #points + 1
    sum = sum + points[i] * points[j + 1] - points[j] * points[i + 1]
  end
  return sum / 2
end

local function rotated_list(points, by)
  local result = {}
  for i = 1, #points do
    result[i] = points[(i - 1 + 2 * by) % #points + 1]
  end
  return result
end

local function has_mass(shape, density, mass, inertia, cx, cy)
  local m, i, x, y = shape:mass_properties(density)
  near({ 1, 1 }, 1e-6, m / mass, i / inertia)
  near({ cx, cy }, 1e-6 * math.max(1, math.abs(cx)), x, y)
end

describe("r2.circle", function()
  it("has the mass of a disc", function() has_mass(r2.circle(3), 2, 18 * pi, 81 * pi, 0, 0) end)

  it("refuses a radius that is no size", function()
    fails(function() r2.circle(-1) end, "r2.circle: radius is -1", "must be")
    fails(function() r2.circle(0 / 0) end, "r2.circle: radius is NaN")
    fails(function() r2.circle "2" end, 'r2.circle: radius is "2", but must be a number')
    fails(function() r2.circle() end, "r2.circle: radius is missing")
  end)

  it("refuses a centre, which would be ignored", function()
    fails(function() r2.circle(1, 2, 3) end, "r2.circle: argument 2 is 2, but nothing may follow argument 1")
  end)
end)

describe("r2.box", function()
  it("takes full sizes", function()
    near(20 / 12, 1e-9, r2.box(2, 4):inertia(1))
    near({ -1, -2, 1, 2 }, 1e-12, r2.box(2, 4):aabb())
  end)

  it("keeps its rounding inside them", function()
    local box = r2.box(2, 4, 0.5)
    near({ -1, -2, 1, 2 }, 1e-12, box:aabb())
    near(8 - (4 - pi) * 0.25, 1e-9, box:area())
    assert.is_false(box:contains(0.99, 1.99))
  end)

  it("names the size at fault", function()
    fails(function() r2.box(1) end, "r2.box: height is missing")
    fails(function() r2.box(0, 1) end, "r2.box: width is 0")
    fails(function() r2.box(1, 1, 0.6) end, "r2.box: rounding is 0.6", "at most 0.5")
  end)
end)

describe("r2.polygon", function()
  it("agrees with a box", function() near(20 / 12, 1e-9, r2.polygon({ -1, -2, 1, -2, 1, 2, -1, 2 }):inertia(1)) end)

  it("takes either winding, vectors of both kinds, and repeated points", function()
    for _, points in ipairs {
      TRIANGLE,
      { 0, 3, 4, 0, 0, 0 },
      { { 0, 0 }, { x = 4, y = 0 }, { 0, 3 } },
      { 0, 0, 4, 0, 4, 0, 0, 3, 0, 0 },
    } do
      local triangle = r2.polygon(points)
      has_mass(triangle, 1, 6, 25 / 3, 4 / 3, 1)
      near({ 6, 6 }, 1e-9, #triangle:vertices(), signed_area(triangle:vertices()))
    end
  end)

  it("is not upset by nearly collinear points, wherever the list starts", function()
    -- stylua: ignore
    local points = {
      -8.47001934, 0.545583606, -7.67808914, 0.658928633, -7.08414173, 0.743937373,
      -7.36750412, 2.72376204, -9.34732914, 2.44039965, -9.06396675, 0.460574865,
    }
    for start = 0, 5 do
      has_mass(r2.polygon(rotated_list(points, start)), 1, 4.000001, 2.666668, -8.215735, 1.592168)
    end
  end)

  it("keeps its precision when small and far from the origin", function()
    -- stylua: ignore
    local shape = r2.polygon {
      1125.6969, -4, 1126.17114, -4, 1126.39758, -3.56634521, 1126.1156, -3.50019836, 1125.86841, -3.48608398,
    }
    near({ 0.2518709, 0.0110989 }, 1e-7, shape:mass_properties(1))
  end)

  it("takes many points", function()
    local points, count = {}, 500
    for i = 1, count do
      points[i] = { math.cos(2 * pi * i / count), math.sin(2 * pi * i / count) }
    end
    near(count / 2 * math.sin(2 * pi / count), 1e-9, r2.polygon(points):area())
  end)

  it("grows by its rounding", function() near(6 + 12 * 0.5 + pi * 0.25, 1e-9, r2.polygon(TRIANGLE, 0.5):area()) end)

  it("names the cause when the points make no polygon", function()
    fails(function() r2.polygon { 0, 0, 10, 10, 5, 5, 3, 3 } end, "r2.polygon:", "collinear")
    fails(function() r2.polygon { 0, 0, 1, 1 } end, "2 points", "at least 3")
    fails(function() r2.polygon { 1, 1, 1, 1, 1, 1 } end, "the same point")
    fails(function() r2.polygon { 0, 0, 1, 0, 0 / 0, 1 } end, "NaN")
    fails(function() r2.polygon { 0, 0, 1, 0, 1 } end, "5 numbers", "odd")
    fails(function() r2.polygon { 0, 0, 4, 0, 1, 1, 0, 4 } end, "outline", "hull")
  end)

  it("names the item that is no point", function()
    fails(function() r2.polygon { 0, 0, 1, "0", 1, 1 } end, 'points[4] is "0", but must be a number')
    fails(function() r2.polygon { { 0, 0 }, 1, { 1, 1 } } end, "points[2] is 1, but must be a vector")
    fails(function() r2.polygon { { 0, 0 }, { 1 }, { 1, 1 } } end, "points[2][2] is nil")
    fails(function() r2.polygon { { 0, 0 }, { x = 1, y = true }, { 1, 1 } } end, "points[2].y is true")
    fails(function() r2.polygon { { 0, 0, 0 }, { 1, 0 }, { 1, 1 } } end, "points[1] has a third value")
    fails(function() r2.polygon { 0, 0, 1, 0, 1, 1, rounding = 1 } end, 'points has the key "rounding"')
    fails(function() r2.polygon { 0, 0, nil, 0, 1, 1 } end, "r2.polygon: points has")
    fails(function() r2.polygon(0, 0, 1, 0, 1, 1) end, "points is 0, but must be a list of points")
  end)
end)

describe("r2.hull", function()
  it("wraps a cloud", function()
    local hull = r2.hull { 1, 1, 0, 0, 4, 0, 1, 0.5, 0, 3, 2, 0 }
    assert.equal("polygon", hull:type())
    has_mass(hull, 1, 6, 25 / 3, 4 / 3, 1)
  end)
end)

describe("r2.capsule", function()
  it("has the mass of a box and two half discs", function()
    local r, length = 0.5, 4
    local box, disc = 2 * r * length, pi * r ^ 2
    local inertia = box * (4 * r ^ 2 + length ^ 2) / 12
      + disc * (r ^ 2 / 2 + length ^ 2 / 4 + 4 * r * length / (3 * pi))
    has_mass(r2.capsule(1, 2, 5, 2, r), 1, box + disc, inertia, 3, 2)
    has_mass(r2.capsule({ 1, 2 }, { x = 5, y = 2 }, r), 1, box + disc, inertia, 3, 2)
  end)

  it("needs a radius", function()
    fails(function() r2.capsule(0, 0, 1, 0) end, "r2.capsule: radius is missing")
  end)
end)

describe("r2.segment", function()
  it("has ends but no area", function()
    local segment = r2.segment(0, 0, 2, 4)
    assert.equal(0, segment:area())
    assert.same({ 0, 0, 2, 4 }, segment:vertices())
  end)

  it("needs a length", function()
    fails(function() r2.segment(1, 1, 1, 1) end, "r2.segment:", "length")
  end)
end)

describe("r2.outline", function()
  it("may be concave", function()
    local cup = r2.outline(CUP)
    near({ 7168, 7168 }, 1e-6, cup:area(), signed_area(cup:vertices()))
    assert.is_false(cup:contains(48, 64))
    assert.is_true(cup:contains(16, 64))
  end)

  it("loses its holes", function()
    local frame = r2.outline({ -2, -2, 2, -2, 2, 2, -2, 2 }, { { { -1, -1 }, { 1, -1 }, { 1, 1 }, { -1, 1 } } })
    has_mass(frame, 1, 12, (16 * 32 - 4 * 8) / 12, 0, 0)
    assert.is_false(frame:contains(0, 0))
  end)

  it("says what is wrong", function()
    fails(function() r2.outline { 0, 0, 2, 2, 2, 0, 0, 2 } end, "r2.outline:", "cross")
    fails(function() r2.outline(CUP, { 1, 1, 2, 1, 2, 2 }) end, "holes[1] is 1, but must be a list of points")
    fails(function() r2.outline(CUP, { { 1, 1, 2, 1, 2, false } }) end, "holes[1][6] is false")
  end)
end)

describe("r2.chain", function()
  it("has no area, and closes only as a loop", function()
    local dot, place = r2.circle(0.1), { position = { 0, 1.5 } }
    assert.equal(0, r2.chain(TRIANGLE, true):area())
    assert.is_nil(r2.collide(r2.chain(TRIANGLE), nil, dot, place))
    assert.is_number(r2.collide(r2.chain(TRIANGLE, true), nil, dot, place))
  end)

  it("takes a boolean", function()
    fails(function() r2.chain(TRIANGLE, 1) end, "loop is 1", "true or false")
  end)
end)

describe("r2.tiles", function()
  it("reads strings and lists alike, ragged or not", function()
    for _, rows in ipairs { { "#.#", " #\r" }, { { 1, 0, 7 }, { false, true } }, { "█.é", { 0, "x", 0, 0 } } } do
      local tiles = r2.tiles(rows, 2)
      near(12, 1e-9, tiles:area())
      assert.same({ true, false, true, true }, {
        tiles:contains(1, 1),
        tiles:contains(3, 1),
        tiles:contains(5, 1),
        (tiles:contains(3, 3)),
      })
    end
  end)

  it(
    "runs downward with a negative height",
    function() near({ 0, -6, 2, 0 }, 1e-9, r2.tiles({ "#", "#" }, 2, -3):aabb()) end
  )

  it("takes only the solid values, when they are named", function()
    near(3, 1e-9, r2.tiles({ "#o█.#é" }, 1, nil, "#█"):area())
    near(2, 1e-9, r2.tiles({ "#o." }, 1, 1, { "o", "." }):area())
    near(3, 1e-9, r2.tiles({ { 1, 2, 0, 3, 2 } }, 1, 1, { 2, 0 }):area())
  end)

  it("says which row is wrong", function()
    fails(function() r2.tiles({ "#", 5 }, 1) end, "r2.tiles: rows[2] is 5, but must be a string or a list")
    fails(function() r2.tiles({ { 1, 0 / 0 } }, 1) end, "rows[1][2] is NaN")
    fails(function() r2.tiles({ "#" }, 1, 1, { {} }) end, "solid[1] is a table")
    fails(function() r2.tiles { "#" } end, "width is missing")
  end)

  it("refuses a vast map before it allocates one", function()
    local rows, row = {}, ("#"):rep(100000)
    for i = 1, 100000 do
      rows[i] = row
    end
    fails(function() r2.tiles(rows, 1) end, "100000 rows", "at most 16777216 cells")
  end)
end)

describe("r2.shape", function()
  it("makes what each constructor does", function()
    local hole = { 8, 8, 16, 8, 16, 16 }
    for _, pair in ipairs {
      { { type = "circle", radius = 2 }, r2.circle(2) },
      { { type = "box", width = 2, height = 1, rounding = 0.1 }, r2.box(2, 1, 0.1) },
      { { type = "polygon", points = TRIANGLE, rounding = 1 }, r2.polygon(TRIANGLE, 1) },
      { { type = "hull", points = CUP }, r2.hull(CUP) },
      { { type = "capsule", x1 = 1, y1 = 2, x2 = 3, y2 = 4, radius = 5 }, r2.capsule(1, 2, 3, 4, 5) },
      { { type = "segment", x1 = 1, y1 = 2, x2 = 3, y2 = 4 }, r2.segment(1, 2, 3, 4) },
      { { type = "outline", points = CUP, holes = { hole } }, r2.outline(CUP, { hole }) },
      { { type = "chain", points = CUP, loop = true }, r2.chain(CUP, true) },
      { { type = "tiles", rows = { "ab" }, width = 2, height = 3, solid = "b" }, r2.tiles({ "ab" }, 2, 3, "b") },
    } do
      local made, expected = r2.shape(pair[1]), pair[2]
      assert.same(
        { expected:type(), expected:area(), expected:vertices() },
        { made:type(), made:area(), made:vertices() }
      )
    end
  end)

  it("names the key at fault", function()
    fails(function() r2.shape { type = "square" } end, 'r2.shape: type is "square", but must be "circle", "box"')
    fails(function() r2.shape { type = "box", widht = 1 } end, 'unknown key "widht"', 'nearest known one is "width"')
    fails(function() r2.shape { type = "box", width = 1 } end, "r2.shape: height is nil")
  end)
end)

describe("shape", function()
  local triangle, box = r2.polygon(TRIANGLE), r2.box(2, 4)

  describe(":type", function()
    it("is the constructor's name", function() assert.same({ "box", "polygon" }, { box:type(), triangle:type() }) end)
    it("asks for a colon", function()
      fails(function() box.type() end, "shape:type: self is missing", "':'")
    end)
  end)

  describe(":inertia", function()
    it("is about the centroid, and grows with the mass", function() near(25 / 3 * 2, 1e-9, triangle:inertia(12)) end)
    it("needs a mass", function()
      fails(function() box:inertia(-1) end, "shape:inertia: mass is -1")
    end)
  end)

  describe(":centered", function()
    it("gives a copy and what it subtracted", function()
      local copy, cx, cy = triangle:centered()
      near({ 4 / 3, 1, 0, 0 }, 1e-12, cx, cy, copy:centroid())
      near({ 4 / 3, 1 }, 1e-12, triangle:centroid())
    end)
  end)

  describe(":transformed", function()
    it("scales, then turns, then moves", function()
      local copy = triangle:transformed { scale = 3, angle = pi / 2, position = { 10, 20 } }
      has_mass(copy, 1, 54, 25 / 3 * 81, 7, 24)
    end)

    it("checks the transform", function()
      fails(function() box:transformed { scale = 0 } end, "shape:transformed:", "scale is 0")
      fails(function() box:transformed { rotation = 1 } end, 'transform has the unknown key "rotation"')
      fails(function() box:transformed { 1, 2 } end, "transform has the key 1", "position, angle, scale")
      fails(function() box:transformed { angle = "1" } end, 'transform.angle is "1"')
    end)
  end)

  describe(":vertices", function()
    it("places each by the transform", function()
      local own, placed = triangle:vertices(), triangle:vertices { scale = 2, angle = pi / 2, position = { 1, 0 } }
      for i = 1, #own, 2 do
        near({ 1 - 2 * own[i + 1], 2 * own[i] }, 1e-12, placed[i], placed[i + 1])
      end
    end)
  end)

  describe(":aabb", function()
    it(
      "is tight under a transform",
      function() near({ 1, -2, 9, 2 }, 1e-9, box:aabb { angle = pi / 2, scale = 2, position = { 5, 0 } }) end
    )
  end)

  describe(":contains", function()
    it("takes a point in any form, then a transform", function()
      assert.is_true(triangle:contains(1, 1))
      assert.is_false(triangle:contains { 3, 2 })
      assert.is_true(triangle:contains({ x = 11, y = 1 }, { position = { 10, 0 } }))
      assert.is_false(triangle:contains(1, 1, { position = { 10, 0 } }))
    end)
  end)

  describe(":radius and :size", function()
    it("give back what was given", function()
      assert.same({ 3, 0.5, 0.25, 0 }, {
        r2.circle(3):radius(),
        r2.capsule(0, 0, 1, 0, 0.5):radius(),
        r2.polygon(TRIANGLE, 0.25):radius(),
        box:radius(),
      })
      near({ 2, 4 }, 1e-12, r2.box(2, 4, 0.5):size())
    end)
  end)
end)

describe("r2.collide", function()
  local box = r2.box(2, 2)

  it("gives the normal from a to b, the depth and two points for a face", function()
    local result = { r2.collide(box, nil, box, { position = { 1.5, 0.5 } }) }
    near({ 1, 0, 0.5 }, 1e-6, unpack(result))
    near({ -0.5, 1 }, 1e-6, math.min(result[5], result[7]), math.max(result[5], result[7]))
  end)

  it("gives one point for a circle", function()
    local result = { r2.collide(r2.circle(1), { position = { 0, 1.75 } }, box) }
    assert.equal(5, #result)
    near({ 0, -1, 0.25, 0 }, 1e-6, unpack(result))
  end)

  it("gives nil for shapes apart", function() assert.is_nil(r2.collide(box, nil, box, { position = { 3, 0 } })) end)
  it("notices a transform left out", function()
    fails(function() r2.collide(box, box) end, "transform_a is a shape")
  end)
end)

describe("r2.distance", function()
  it(
    "gives the closest points",
    function()
      near({ 3, 0.6, 0.8, 2.4, 3.2 }, 1e-6, r2.distance(r2.circle(1), nil, r2.circle(1), { position = { 3, 4 } }))
    end
  )

  it("is 0 where they overlap", function() assert.equal(0, (r2.distance(r2.box(2, 2), nil, r2.circle(0.5)))) end)
end)
