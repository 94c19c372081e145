local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run, DT = support.near, support.fails, support.run, support.DT

local UP, DOWN = r2.polygon { 0, 0, 1, 0, 1, 1 }, r2.polygon { 0, 0, 1, 0, 0, 1 }
local HALF = r2.box(1, 0.5):transformed { position = { 0.5, 0.25 } }
local SHAPES = { [2] = UP, [3] = DOWN, [4] = HALF }
local AREAS = { [0] = 0, 1, 0.5, 0.5, 0.5 }

local function tiles(options)
  options.type, options.width = "tiles", options.width or 1
  return r2.shape(options)
end

local function cells_of(rows, columns, value_at)
  local cells = {}
  for row = 1, rows do
    for column = 1, columns do
      cells[#cells + 1] = value_at(row, column)
    end
  end
  return cells
end

local function new_world(shape, options)
  local world = r2.world { gravity = { 0, -10 } }
  options = options or {}
  options.type, options.shape = options.type or "static", shape
  return world, world:add_body(options):collider()
end

--- Ground of that depth, with its first row at the bottom.
local function ground(rows, columns, depth)
  return tiles { cells = cells_of(rows, columns, function(row) return row <= depth and 1 or 0 end), columns = columns }
end

describe("tiles", function()
  it("take one flat list in place of rows", function()
    local flat = tiles { cells = { 1, 0, 7, false, "x", true }, columns = 3, height = -2 }
    assert.same(r2.tiles({ "#.#", ".##" }, 1, -2):vertices(), flat:vertices())
    fails(function() tiles { cells = { 1, 0, 1 }, columns = 2 } end, "cells has 3 values", "multiple of columns")
    fails(function() tiles { cells = { 1 } } end, "columns is nil")
    fails(function() tiles { cells = { 1 }, columns = 0 } end, "columns is 0", "at least 1")
    fails(function() tiles { cells = { { 1 } }, columns = 1 } end, "cells[1] is a table", "flat")
    fails(function() tiles { cells = { 1 }, columns = 1, rows = { "#" } } end, "rows is given with cells")
    fails(function() r2.tiles({ "#" }, 1, 1, nil, { 1 }) end, "argument 5")
  end)

  it("put a cell's shape at its corner of least x and y, whichever way the rows run", function()
    for _, height in ipairs { 1, -1 } do
      local map = tiles { rows = { "#", "./" }, height = height, shapes = { ["/"] = UP }, solid = "#" }
      local bottom = height > 0 and 1 or -2
      near(1.5, 1e-12, map:area())
      assert.same({ true, false }, { map:contains(1.9, bottom + 0.5), map:contains(1.1, bottom + 0.5) })
    end
  end)

  it("take round, concave, thin, large and several shapes for a cell", function()
    local disc, frame =
      r2.circle(0.5):transformed { position = { 0.5, 0.5 } }, r2.outline { 0, 0, 3, 0, 3, 3, 2, 1, 0, 1 }
    local map = tiles {
      rows = { "o.L...-.2" },
      shapes = {
        o = disc,
        L = frame,
        ["-"] = r2.chain { 0, 0.5, 0.5, 0.5, 1, 0.6 },
        [2] = { HALF, UP:transformed { position = { 0, 1 } } },
      },
    }
    near(disc:area() + frame:area() + 1, 0.002, map:area())
    local world = new_world(map)
    for x, y in pairs { [0.5] = 1, [4.5] = 2, [6.25] = 0.5, [8.5] = 1.5 } do
      near(y, 1e-9, select(3, world:raycast(x, 9, x, -9)))
    end
    local ball = world:add_body { shape = r2.circle(0.1), position = { 6.2, 2 } }
    run(world, 2)
    near(0.6, 0.01, support.y(ball))
    assert.equal(world:hash(), r2.load(world:save()):hash())
  end)

  it("say what is wrong with shapes", function()
    local function with(shapes) return tiles { rows = { "#" }, shapes = shapes } end
    fails(function() with(UP) end, "shapes is a shape", "a table from cell values to shapes")
    fails(function() with { a = 1 } end, 'shapes["a"] is 1, but must be a shape')
    fails(function() with { a = { UP, 1 } } end, 'shapes["a"][2] is 1, but must be a shape')
    fails(function() with { a = {} } end, 'shapes["a"] is empty')
    fails(function() with { [UP] = UP } end, "a key of shapes is a shape")
    fails(function() with { UP, ["1"] = UP } end, "two keys for one value")
    fails(function() with { r2.tiles({ "#" }, 1) } end, "one of the shapes is tiles")
    local long = cells_of(1, 600, function(_, i) return i end)
    fails(function() with { r2.chain(long) } end, "over 256 convex pieces")
  end)

  it("agree with their cells at any size, through every kind of search", function()
    for seed, size in ipairs { { 1, 1 }, { 32, 33 }, { 65, 31 }, { 3, 257 }, { 260, 70 }, { 1, 2100 } } do
      local random, rows, columns, area = support.random(seed), size[1], size[2], 0
      local cells = cells_of(rows, columns, function()
        local value = random(0, 1) < 0.3 and math.floor(random(1, 5)) or 0
        area = area + AREAS[value]
        return value
      end)
      area, cells[1] = area - AREAS[cells[1]] + 1, 1
      local map = tiles { cells = cells, columns = columns, shapes = SHAPES }
      local world, collider = new_world(map)
      near(area, 1e-9, map:area())
      near({ r2.hull(map:vertices()):aabb { angle = seed } }, 1e-9, map:aabb { angle = seed })
      for _ = 1, 100 do
        local x, y = random(0, columns), random(0, rows)
        local row, column = collider:cell_at(x, y)
        local value = cells[(row - 1) * columns + column]
        local inside = value == 1 or (value > 1 and SHAPES[value]:contains(x % 1, y % 1))
        assert(map:contains(x, y) == inside and (collider:tile(row, column) or 0) == value)
        local top = rows
        while top > 0 and cells[(top - 1) * columns + column] == 0 do
          top = top - 1
        end
        local height = top > 0 and top - 1 + ({ 1, x % 1, 1 - x % 1, 0.5 })[cells[(top - 1) * columns + column]]
        local hit, _, hit_y = world:raycast(x, rows + 1, x, -1)
        assert(height and math.abs(hit_y - height) < 1e-9 or not (height or hit))
        assert(not height or select(4, world:nearest(x, height + 0.01, 1)) <= 0.01 + 1e-9)
      end
    end
  end)

  it("are stretched and mirrored with their shapes, and keep their rows and columns", function()
    local random = support.random(2)
    for _, angle in ipairs { 0, math.pi / 2, 0.3 } do
      for _, scale in ipairs { { -1, 1 }, { 2, -2 }, { -3, -3 }, { 2, 0.5 }, { -2, 3 } } do
        local map = tiles({ rows = { "123", "4.2" }, height = -1, shapes = SHAPES }):transformed { angle = angle }
        if angle == 0.3 and math.abs(scale[1]) ~= math.abs(scale[2]) then
          fails(function() map:transformed { scale = scale } end, "slant")
        else
          local _, before = new_world(map)
          local _, after = new_world(map:transformed { scale = scale })
          for _ = 1, 50 do
            local x, y = random(-1, 3), random(-2, 3)
            assert.same({ before:contains(x, y), before:cell_at(x, y) }, {
              after:contains(x * scale[1], y * scale[2]),
              after:cell_at(x * scale[1], y * scale[2]),
            })
          end
        end
      end
    end
  end)

  it("catch nothing on the seams of half blocks, slopes and long floors", function()
    local function slide(map, shape, x, y, angle, speed)
      local world = r2.world { gravity = { 10 * math.sin(angle), -10 * math.cos(angle) } }
      world:add_body { type = "static", shape = map, friction = 0 }
      local velocity = { speed * math.cos(angle), speed * math.sin(angle) }
      local body = world:add_body { shape = shape, position = { x, y }, angle = angle, velocity = velocity }
      run(world, math.min(4, 60 / speed))
      near(velocity, 0.01 * speed, body:velocity())
    end
    local hill = cells_of(80, 80, function(row, column) return row == column and 2 or row < column and 1 or 0 end)
    for _, shape in ipairs { r2.box(0.8, 0.8), r2.circle(0.4) } do
      for _, speed in ipairs { 1, 8, 40 } do
        local x = speed == 1 and 30 or 2
        slide(ground(40, 100, 33), shape, x, 33.4, 0, speed)
        slide(tiles { rows = { ("4"):rep(100) }, shapes = SHAPES }, shape, x, 0.9, 0, speed)
        local lift = 0.4 * math.sqrt(0.5)
        slide(tiles { cells = hill, columns = 80, shapes = SHAPES }, shape, x - lift, x + lift, math.pi / 4, speed)
      end
    end
  end)

  it("give a ray on a seam the normal of the surface", function()
    local hill = cells_of(40, 40, function(row, column) return row == column and 2 or row < column and 1 or 0 end)
    local slope, floor = new_world(tiles { cells = hill, columns = 40, shapes = SHAPES }), new_world(ground(2, 70, 1))
    for at = 30, 34 do
      for _, dx in ipairs { -1, 0, 0.5 } do
        near(
          { at, at, -math.sqrt(0.5), math.sqrt(0.5) },
          1e-9,
          select(2, slope:raycast(at + dx, at + 2, at - dx, at - 2))
        )
        near({ at, 1, 0, 1 }, 1e-9, select(2, floor:raycast(at + dx, 3, at - dx, -1)))
      end
    end
  end)
end)

describe("collider:tile", function()
  it("gives a number, or a value that has a shape; otherwise true, or false where empty", function()
    local world, collider = new_world(tiles {
      rows = { { 7, 2.5, "/", "ramp", "#", true, 0, false, "12", 2147483649, -1 }, "/#7" },
      shapes = { ["/"] = UP, ramp = DOWN },
    })
    for _, map in ipairs { collider, r2.load(world:save()):collider(collider:id()) } do
      assert.same(
        { 7, 2.5, "/", "ramp", true, true, false, false, 12, 2147483649, -1, "/", true, true, false },
        cells_of(1, 15, function(_, i) return map:tile(i > 11 and 2 or 1, i > 11 and i - 11 or i) end)
      )
      assert.equal("7", tostring(map:tile(1, 1)))
    end
  end)
end)

describe("collider:cell_at", function()
  it("follows the body's pose and scale, and the shape's transform", function()
    local map = r2.tiles({ "##.", "..." }, 2, -1):transformed { position = { 1, 0 }, scale = 2 }
    local _, collider = new_world(map, { position = { 10, 20 }, angle = math.pi / 2, scale = 3 })
    assert.same({ 2, 3 }, { collider:cell_at(collider:body():to_world(12.9, -3.9)) })
    assert.same({ 1, 1 }, { collider:cell_at { collider:body():to_world(1.1, -0.1) } })
    assert.is_nil(collider:cell_at(collider:body():to_world(0.9, -0.1)))
    assert.is_nil(collider:cell_at(collider:body():to_world(2, -4.1)))
    assert.is_nil(collider:cell_at(1e12, 0))
  end)
end)

describe("collider:set_tile", function()
  it("changes that collider alone", function()
    local map = r2.tiles({ "##" }, 1)
    local world, collider = new_world(map)
    local other = world:add_body({ type = "static", shape = map }):collider()
    collider:set_tile(1, 2, false)
    assert.same({ 2, 1, true, map }, { map:area(), collider:shape():area(), other:tile(1, 2), other:shape() })
  end)

  it("reads a value as the map did, after a load too", function()
    local world, collider = new_world(tiles { rows = { "#" }, solid = { "#", "rock", 5 }, shapes = { ["/"] = UP } })
    for _, map in ipairs { collider, r2.load(world:save()):collider(collider:id()) } do
      for _, case in ipairs {
        { "/", "/", 0.5 },
        { "x", false, 0 },
        { "rock", true, 1 },
        { 6, false, 0 },
        { "5\r", 5, 1 },
      } do
        map:set_tile(1, 1, case[1])
        assert.same({ case[2], case[3] }, { map:tile(1, 1), map:shape():area() })
      end
    end
  end)

  it("refuses what is no cell or no value, and changes nothing", function()
    local world, collider = new_world(r2.tiles({ "##", "#" }, 1))
    local box = world:add_body({ shape = r2.box(1, 1) }):collider()
    local hash = world:hash()
    fails(function() collider:set_tile(3, 1, 1) end, "collider:set_tile: row is 3", "from 1 to 2")
    fails(function() collider:set_tile(1, 0, 1) end, "column is 0", "within the map")
    fails(function() collider:tile(1.5, 1) end, "collider:tile: row is 1.5", "a whole number")
    fails(function() collider:set_tile(1, 1) end, "value is nil")
    fails(function() collider:set_tile(1, 1, 0 / 0) end, "value is NaN")
    fails(function() box:set_tile(1, 1, 1) end, '"box"', "must be tiles")
    fails(function() box:cell_at(0, 0) end, "must be tiles")
    assert.equal(hash, world:hash())
  end)

  it("wakes none of twenty crates that are not beside the cell, and drops those above it", function()
    for _, side in ipairs { 30, 500 } do
      local world, collider = new_world(ground(side, side, 3))
      local crates = {}
      for i = 1, 20 do
        crates[i] = world:add_body { shape = r2.box(0.8, 0.8), position = { i + 0.5, 3.4 } }
      end
      run(world, 1)
      local far_edits = { { side, side, 1 }, { 3, 24, 0 }, { 1, 10, 0 }, { 6, 5, 1 }, { 3, 24, 1 }, { 1, 10, 1 } }
      for _, cell in ipairs(far_edits) do
        collider:set_tile(support.unpack(cell))
        world:step(DT)
        assert.same({ 0, 0 }, { world:stats().awake, #support.rows(world:events()) })
        assert.equal(collider, crates[7]:touching())
      end
      collider:set_tile(3, 8, 0)
      assert.same({ 1, true }, { world:stats().awake, crates[7]:awake() })
      crates[12]:set_awake(true)
      run(world, 2)
      for i, crate in ipairs(crates) do
        near({ i + 0.5, i == 7 and 2.4 or 3.4 }, 0.01, crate:position())
      end
    end
  end)

  it("empties and refills a map on any type of body, and in a sensor", function()
    for _, options in ipairs {
      {},
      { type = "kinematic" },
      { scale = 2 },
      { type = "dynamic", mass = 1e9, gravity_scale = 0 },
    } do
      local world, collider = new_world(r2.tiles({ "#.." }, 1), options)
      local scale = options.scale or 1
      local crate = world:add_body { shape = r2.box(0.5, 0.5), position = { 0.5, scale + 0.25 } }
      collider:set_tile(1, 3, 1)
      run(world, 1)
      near(scale + 0.25, 0.01, support.y(crate))
      collider:set_tile(1, 3, 0)
      collider:set_tile(1, 1, 0)
      run(world, 0.5)
      assert.is_true(support.y(crate) < scale - 0.5)
      collider:set_tile(1, 2, 1)
      assert.same({ collider }, world:query_point(1.5 * scale, 0.5))
    end
    local world, zone = new_world(r2.tiles({ "#." }, 1), { sensor = true })
    world:add_body { type = "static", shape = r2.circle(0.2), position = { 1.5, 0.5 } }
    for _, case in ipairs { { 1, "begin" }, { 0, "end" } } do
      zone:set_tile(1, 2, case[1])
      world:step(DT)
      assert.equal(case[2], support.rows(world:events())[1][1])
    end
  end)

  it("makes the very map that would be built from the edited cells", function()
    for seed, size in ipairs { { 5, 5 }, { 34, 66 }, { 2, 300 }, { 258, 3 } } do
      local random, rows, columns = support.random(seed), size[1], size[2]
      local cells = cells_of(rows, columns, function(row) return seed % 2 == 0 and row % 5 < 3 and 1 or 0 end)
      local function build()
        local map = tiles { cells = cells, columns = columns, shapes = SHAPES, height = seed > 2 and -1 or 1 }
        return new_world(map:transformed { angle = seed - 1 }, { scale = seed % 2 + 1 })
      end
      local function near_border(count)
        return math.min(count, math.floor(random(0, count / 32 + 1)) * 32 + math.floor(random(1, 3) + 0.5))
      end
      local world, collider = build()
      for edit = 1, 120 do
        local row, column = math.max(1, near_border(rows) - 2), math.max(1, near_border(columns) - 2)
        cells[(row - 1) * columns + column] = math.floor(random(0, 7)) % 5
        collider:set_tile(row, column, cells[(row - 1) * columns + column])
        if edit % 20 == 0 then
          local rebuilt, twin = build()
          assert(world:hash() == rebuilt:hash() and world:save() == rebuilt:save())
          assert.same(twin:vertices(), collider:vertices())
          assert.same({ twin:shape():mass_properties(1) }, { collider:shape():mass_properties(1) })
        end
      end
    end
  end)

  it("leaves a world that goes on as a rebuilt, a loaded and a restored one do", function()
    for seed = 1, 4 do
      local random = support.random(seed)
      local cells = cells_of(
        8,
        48,
        function(row, column) return (row <= 4 or column == 22 or column == 43) and 1 or 0 end
      )
      local function map() return tiles { cells = cells, columns = 48, shapes = SHAPES } end
      local world, collider = new_world(map())
      for i = 1, 12 do
        local shape = i % 3 == 0 and r2.circle(0.3) or r2.box(random(0.3, 1.5), 0.5)
        world:add_body { shape = shape, position = { 22 + 1.55 * i, 4.4 }, rolling_resistance = 0.3 }
      end
      run(world, 1)
      local start, start_hash, edits = world:checkpoint(), world:hash(), {}
      for i = 1, 40 do
        edits[i] = { math.floor(random(2, 5)), math.floor(random(23, 43)), i % 4 == 0 and 1 or 0 }
        edits[i][3] = edits[i][1] == 2 and 1 or edits[i][3] == 1 and cells[(edits[i][1] - 1) * 48 + edits[i][2]] or 0
        cells[(edits[i][1] - 1) * 48 + edits[i][2]] = edits[i][3]
      end
      local function play(played, first, last)
        for i = first, last do
          played:collider(collider:id()):set_tile(support.unpack(edits[i]))
          run(played, i % 5 * 0.15)
        end
        return played:hash()
      end
      play(world, 1, 20)
      local loaded = r2.load(world:save())
      local hash = play(world, 21, 40)
      assert.equal(hash, play(loaded, 21, 40))
      world:restore(start)
      assert.equal(start_hash, world:hash())
      assert.equal(hash, play(world, 1, 40))
      -- Were anything left hanging or buried, it would fall or rise in a world that finds all its contacts afresh.
      run(world, 6)
      local rebuilt = new_world(map())
      for _, body in ipairs { select(2, support.unpack(world:bodies())) } do
        local x, y, angle = body:pose()
        rebuilt:add_body {
          shape = body:collider():shape(),
          position = { x, y },
          angle = angle,
          velocity = { body:velocity() },
          angular_velocity = body:angular_velocity(),
          data = body,
          rolling_resistance = 0.3,
        }
      end
      run(world, 0.25)
      run(rebuilt, 0.25)
      for _, body in ipairs(rebuilt:bodies()) do
        if body:data() then near(support.y(body:data()), 0.02, support.y(body)) end
      end
    end
  end)

  it("fills a cell with true, whatever `solid` names", function()
    local world = r2.world()
    local map = world:add_body({ type = "static", shape = r2.tiles({ "#~#" }, 1, 1, "#") }):collider()
    map:set_tile(1, 1, map:tile(1, 1))
    map:set_tile(1, 2, true)
    assert.equal(3, map:shape():area())
    map:set_shape(tiles { rows = { "/" }, solid = "", shapes = { ["/"] = UP } })
    fails(function() map:set_tile(1, 1, true) end, "solid names no whole cell")
  end)
end)

describe("a version 1 save of large tile maps", function()
  it("opens with its contacts, asleep, and goes on", function()
    local world = r2.load(require("spec.replay.save_bytes").sample "version_1_tiles")
    local bodies = world:bodies()
    local map, poses = bodies[1]:collider(), {}
    assert.same({ 19, 0, 130 }, { #bodies, world:stats().awake, map:shape():area() })
    assert.same({ 1, false }, { map:tile(2, 1), map:tile(2, 2) })
    for i = 2, #bodies do
      assert.equal(map, bodies[i]:touching())
      poses[i] = { bodies[i]:pose() }
    end
    assert.equal(world:hash(), r2.load(world:save()):hash())
    for i = 2, #bodies do
      bodies[i]:set_awake(true)
    end
    run(world, 1, function() assert.same({}, support.rows(world:events())) end)
    for i = 2, #bodies do
      near(poses[i], 0.002, bodies[i]:pose())
    end
  end)
end)
