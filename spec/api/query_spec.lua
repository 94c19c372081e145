local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, rows = support.near, support.fails, support.rows

local function put(world, shape, x, y, options)
  options = options or {}
  options.type, options.shape, options.position = options.type or "static", shape, { x, y }
  return world:add_body(options):collider()
end

local function past_collider(_, ...) return ... end

local STAIRS = r2.tiles({ "####", "###.", "##.." }, 1)

describe("world:raycast", function()
  it("gives the nearest hit, with its point, normal and fraction", function()
    local world = r2.world()
    put(world, r2.box(2, 2), 8, 0)
    local ball = put(world, r2.circle(1), 4, 0)
    assert.equal(ball, (world:raycast(0, 0.6, 10, 0.6)))
    near({ 3.2, 0.6, -0.8, 0.6, 0.32 }, 1e-12, past_collider(world:raycast({ 0, 0.6 }, { x = 10, y = 0.6 })))
    assert.is_nil(world:raycast(0, 0, 2.9, 0))
    assert.is_nil(world:raycast(0, 0, 0, 0))
  end)

  it("passes over a shape around the start, unless asked", function()
    local world = r2.world()
    local ball = put(world, r2.circle(1), 0, 0)
    assert.is_nil(world:raycast(0, 0.5, 0, 1.5))
    assert.equal(ball, (world:raycast(0, 0.5, 0, 1.5, { inside = true })))
    near({ 0, 0.5, 0, 1, 0 }, 1e-12, past_collider(world:raycast(0, 0.5, 0, 1.5, { inside = true })))
  end)

  for _, type in ipairs { "static", "dynamic" } do
    it("sees no joins in a " .. type .. " shape, and passes over all of it", function()
      local world = r2.world()
      local cup = put(world, r2.outline { 0, 0, 3, 0, 3, 3, 2, 3, 2, 1, 1, 1, 1, 3, 0, 3 }, 0, 0, { type = type })
      assert.is_nil(world:raycast(0.5, 2, 5, 2))
      assert.is_nil(world:raycast(0.5, 2, 0.5, -1))
      assert.equal(1, #world:raycast_all(-1, 2, 5, 2))
      assert.equal(cup, (world:raycast(1.5, 2, 5, 2)))
      put(world, STAIRS, 10, 0, { type = type })
      near({ 10, 1, -1, 0 }, 1e-12, past_collider(world:raycast(9, 0, 11, 2)))
    end)
  end

  it("breaks ties by id", function()
    local world = r2.world()
    local first = put(world, r2.box(1, 1), 3, 0, { type = "dynamic" })
    for _ = 1, 20 do
      put(world, r2.box(1, 1), 3, 0)
    end
    assert.equal(first, (world:raycast(0, 0, 5, 0)))
    assert.equal(first, (world:shapecast(r2.circle(0.2), nil, 5, 0)))
    assert.equal(first, (world:nearest(0, 0, 5)))
  end)

  it("hits a one-way only from its solid side", function()
    local world = r2.world()
    local ledge = put(world, r2.box(2, 1), 0, 0, { one_way = { 0, 1 } })
    assert.equal(ledge, (world:raycast(0, 2, 0, -2)))
    assert.is_nil(world:raycast(0, -2, 0, 2))
    assert.is_nil(world:raycast(-2, 0.2, 2, 0))
    assert.is_nil(world:raycast(0, 0, 0, -2, { inside = true }))
    ledge:body():set_angle(math.pi)
    assert.equal(ledge, (world:raycast(0, -2, 0, 2)))
  end)

  it("meets the front of a one-way after its side, but not a join within it", function()
    local world = r2.world()
    put(world, r2.tiles({ "######", "......", "###...", "##...." }, 1), 0, 0, { one_way = { 0, 1 } })
    near({ 2, 1, 0, 1 }, 1e-12, past_collider(world:raycast(-1, 4.9, 3, -0.3)))
    near(1, 1e-9, select(3, world:shapecast(r2.circle(0.01), { position = { -1, 4.9 } }, 4, -5.2)))
  end)

  it("sees every change at once", function()
    local world = r2.world()
    local ball = put(world, r2.circle(1), 4, 0, { type = "dynamic" })
    ball:body():set_position(4, 50)
    assert.is_nil(world:raycast(0, 0, 10, 0))
    ball:set_shape(r2.circle(51))
    assert.equal(ball, (world:raycast(-60, 0, 10, 0)))
    ball:body():set_enabled(false)
    assert.is_nil(world:raycast(-60, 0, 10, 0))
  end)

  it("works far from the origin", function()
    local world = r2.world()
    put(world, r2.box(0.1, 0.1), 1e7, 1e7)
    near({ 1e7 - 0.05, 1e7 + 0.04, -1, 0 }, 1e-8, past_collider(world:raycast(1e7 - 1, 1e7 + 0.04, 1e7, 1e7 + 0.04)))
    assert.is_nil(world:raycast(1e7 - 1, 1e7 + 0.06, 1e7 + 1, 1e7 + 0.06))
  end)

  it("names a bad argument", function()
    local world = r2.world()
    fails(function() world:raycast(0 / 0, 0, 1, 1) end, "raycast", "from")
    fails(function() world:raycast_all(0, 0, 1e13, 1) end, "raycast_all", "to", "1e+13")
  end)
end)

describe("a filter", function()
  local world, coin, wall, crate
  before_each(function()
    world = r2.world { layers = { "coin", "wall" } }
    coin = put(world, r2.circle(0.5), 2, 0, { sensor = true, layer = "coin" })
    crate = put(world, r2.box(1, 1), 4, 0, { type = "dynamic" })
    wall = put(world, r2.box(1, 1), 6, 0, { layer = "wall" })
  end)
  local function first(filter) return (world:raycast(0, 0, 10, 0, filter)) end

  it("admits sensors only where asked, or where it names layers", function()
    assert.equal(crate, first())
    assert.equal(coin, first { sensors = true })
    assert.equal(coin, first "coin")
    assert.equal(wall, first { layers = { "coin", "wall" }, sensors = false })
  end)

  it("ignores bodies, for that query alone", function()
    assert.equal(wall, first { ignore = crate:body() })
    assert.is_nil(first { ignore = { crate:body(), wall:body() } })
    assert.equal(crate, first { ignore = wall:body() })
  end)

  it("refuses an unknown layer, and a destroyed or foreign body", function()
    fails(function() first "wal" end, "raycast", "wal")
    fails(function() first { ignore = r2.world():add_body {} } end, "ignore", "another world")
    local body = crate:body()
    body:destroy()
    fails(function() first { ignore = body } end, "ignore", "destroyed")
  end)
end)

describe("world:raycast_all", function()
  it("lists each collider once, nearest first", function()
    local world = r2.world()
    local far, close = put(world, STAIRS, 6, -0.5, { type = "kinematic" }), put(world, r2.circle(1), 3, 0)
    local hits = world:raycast_all(0, 0, 20, 0)
    assert.equal(2, #hits)
    assert.equal(close, hits[1].collider)
    assert.equal(far, hits[2].collider)
    near({ 6, 0, -1, 0, 0.3 }, 1e-12, hits[2].x, hits[2].y, hits[2].nx, hits[2].ny, hits[2].fraction)
  end)
end)

describe("world:shapecast", function()
  it("places, turns and scales the shape", function()
    local world, floor = support.floored()
    local transform = { position = { 3, 5 }, angle = math.pi / 4, scale = 2 }
    assert.equal(floor:collider(), (world:shapecast(r2.box(1, 1), transform, 0, -10)))
    near({ 3, 0, 0, 1, (5 - math.sqrt(2)) / 10 }, 1e-9, past_collider(world:shapecast(r2.box(1, 1), transform, 0, -10)))
  end)

  it("slides along and leaves what it only touches", function()
    local world, resting = support.floored(), { position = { 0, 0.5 } }
    assert.is_nil(world:shapecast(r2.box(1, 1), resting, 5, 0))
    assert.is_nil(world:shapecast(r2.box(1, 1), resting, 0, 5, { inside = true }))
    near(0, 0, select(6, world:shapecast(r2.box(1, 1), resting, 0, -1)))
  end)

  it("passes over what it starts in, unless asked", function()
    local world = support.floored()
    assert.is_nil(world:shapecast(r2.circle(1), nil, 0, -5))
    near(
      { 0, 1, 0 },
      1e-12,
      select(4, world:shapecast(r2.circle(1), { position = { 0, 0.5 } }, 3, 0, { inside = true }))
    )
  end)

  it("gives the outer normal where a corner lands on a join", function()
    local world = r2.world()
    put(world, STAIRS, 0, 0)
    for _, way in ipairs { -1, 1 } do
      near(
        { -1, 0 },
        1e-9,
        select(4, world:shapecast(r2.box(1, 0.5), { position = { -0.75, 1 - way * 1.25 } }, 0.5, way * 2))
      )
    end
  end)

  it("hits a one-way only from its solid side", function()
    local world = r2.world()
    local ledge = put(world, r2.box(2, 0.2), 0, 0, { one_way = { 0, 1 } })
    assert.equal(ledge, (world:shapecast(r2.box(1, 1), { position = { 0, 2 } }, 0, -4)))
    assert.is_nil(world:shapecast(r2.box(1, 1), { position = { 0, -2 } }, 0, 4))
  end)

  it("names a bad argument", function()
    local world = r2.world()
    fails(function() world:shapecast(r2.circle(1), nil, math.huge, 0) end, "shapecast", "motion")
    fails(function() world:shapecast(r2.circle(1), { scale = 0 }, 1, 0) end, "shapecast", "scale")
  end)
end)

describe("a region query", function()
  it("tests the shape and not its bounds", function()
    local world = r2.world()
    local ball = put(world, r2.circle(8), 0, 0)
    assert.same({}, world:query_box(6, 6, 7, 7))
    assert.same({}, world:query_point(6, 6))
    assert.equal(ball, world:query_box(7, 7, 5, 5)[1])
  end)

  it("does not count touching, but counts a join", function()
    local world = r2.world()
    put(world, STAIRS, 0, 0)
    assert.same({}, world:query_box(4, 0, 5, 1))
    assert.same({}, world:query_point(4, 0.5))
    assert.same({}, world:query_shape(r2.circle(1), { position = { 2, -1 } }))
    assert.equal(1, #world:query_point(0.5, 1))
    assert.equal(1, #world:query_box(0.2, 1, 0.8, 1))
  end)

  it("names a bad argument", function()
    local world = r2.world()
    fails(function() world:query_point(0, 0 / 0) end, "query_point", "point")
    fails(function() world:query_box(0, 0, 1, math.huge) end, "query_box", "opposite_corner")
    fails(function() world:query_shape(r2.circle(1), { angle = 0 / 0 }) end, "query_shape", "angle")
  end)

  it("finds the bounds of a tile map's pieces, turned or not", function()
    for _, angle in ipairs { 0, math.pi / 2 } do
      local world = r2.world()
      local map = world:add_body { type = "static", shape = r2.tiles({ "# #", "   ", "# #" }, 1, 1), angle = angle }
      local left, bottom, right, top = map:collider():aabb()
      for _, x in ipairs { left + 0.5, left + 1.5, right - 0.5 } do
        for _, y in ipairs { bottom + 0.5, bottom + 1.5, top - 0.5 } do
          local is_corner = x ~= left + 1.5 and y ~= bottom + 1.5
          assert.equal(is_corner and 1 or 0, #world:query_bounds(x - 0.4, y - 0.4, x + 0.4, y + 0.4))
        end
      end
    end
  end)
end)

describe("world:query_bounds", function()
  it("finds a shape by the corner of its box, where query_box does not", function()
    local world = r2.world()
    local ball = world:add_body({ shape = r2.circle(1) }):collider()
    assert.same({ {}, { ball } }, { world:query_box(0.9, 0.9, 2, 2), world:query_bounds(0.9, 0.9, 2, 2) })
    assert.same({}, world:query_bounds(1.001, 0, 2, 2))
  end)
end)

describe("world:nearest", function()
  it("gives the nearest point within range, or the point itself inside", function()
    local world = r2.world()
    local box = put(world, r2.box(2, 2), 0, 0)
    assert.equal(box, (world:nearest(4, 5, 5)))
    near({ 1, 1, 5 }, 1e-12, past_collider(world:nearest(4, 5, 5)))
    assert.is_nil(world:nearest(4, 5, 4.99))
    near({ 0.2, 0.3, 0 }, 0, past_collider(world:nearest(0.2, 0.3, 0)))
  end)

  it("refuses a negative range", function()
    fails(function() r2.world():nearest(0, 0, -1) end, "nearest", "max_distance", "-1")
  end)
end)

describe("contacts", function()
  it("has a row for each surface, toward the other, asleep or not", function()
    local world, floor = support.floored()
    local crate = world:add_body { shape = r2.box(1, 1), position = { 2, 0.5 } }
    support.run(world, 2)
    assert.is_false(crate:awake())
    local list = rows(crate:contacts())
    assert.equal(1, #list)
    assert.equal(floor:collider(), list[1][1])
    near({ 2, 0, 0, -1, 10 / 60 }, 0.005, support.unpack(list[1], 2))
    near({ 0, 1 }, 1e-6, support.unpack(rows(floor:collider():contacts())[1], 4))
    assert.is_nil(crate:touching { ignore = floor })
  end)

  it("joins the pieces of one surface, and repeats a collider for another", function()
    local world = r2.world { gravity = { 3, -10 } }
    put(world, r2.chain { -2, 0, -0.6, 0, 0, 0, 0, 2 }, 0, 0, { friction = 0 })
    local crate = world:add_body { shape = r2.box(1, 1), position = { -0.5, 0.5 } }
    support.run(world, 0.4)
    local list = rows(crate:contacts())
    assert.equal(2, #list)
    near({ 0, -1, 10 / 60 }, 0.01, support.unpack(list[1], 4))
    near({ 1, 0, 3 / 60 }, 0.01, support.unpack(list[2], 4))
  end)

  it("leaves out what is only near", function()
    local world = support.floored { gravity = { 0, 0 } }
    local crate = world:add_body { shape = r2.box(1, 1), position = { 0, 0.515 } }
    world:step(support.DT)
    assert.is_nil(crate:touching())
  end)

  it("lists sensors where the filter admits them, and what a sensor overlaps", function()
    local world, floor = support.floored { layers = { "water" } }
    local water = put(world, r2.box(4, 4), 0, 2.1, { sensor = true, layer = "water" })
    local crate = world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 } }
    local flag = crate:add_collider { shape = r2.circle(0.1), sensor = true }
    support.run(world, 0.1)
    assert.equal(1, #rows(crate:contacts()))
    assert.equal(floor:collider(), crate:touching { sensors = true })
    assert.equal(water, crate:collider():touching "water")
    assert.equal(water, flag:touching { sensors = true })
    assert.equal(crate:collider(), water:touching())
    assert.equal(2, #rows(water:contacts { sensors = true }))
  end)
end)
