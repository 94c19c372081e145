-- What a map's tiles, objects and properties become. spec/tiled/oracle.lua compares the geometry with Tiled's own.
local maps = require "spec.tiled.maps"
local r2 = require "rigid2d"
local support = require "spec.support"
local tiled = require "rigid2d.tiled"

local map, tiles, objects, load, area = maps.map, maps.tiles, maps.objects, maps.load, maps.area
local PLAIN, SLOPE, ICE, PAIR, H, V, D = maps.PLAIN, maps.SLOPE, maps.ICE, maps.PAIR, maps.H, maps.V, maps.D
local near = support.near

local function solid(name, options) return maps.with(options or {}, { solid = { name } }) end

local function object_in(fields, object, options)
  fields[1] = objects { object }
  return load(map(fields), solid("Things", options)).objects[1]
end

local function object_alone(object, options) return object_in({}, object, options) end

describe("a Tiled map's tile layer", function()
  it("collides by its tiles' shapes, and by whole cells only where told to", function()
    near(128 + 48, 1e-3, area(load(map { tiles { PLAIN, SLOPE, PAIR } })))
    near(256 + 128, 1e-3, area(load(map { tiles { PLAIN, SLOPE, 0 } }, solid "Ground")))
    near(256, 1e-3, area(load(map { tiles { PLAIN, 0, visible = false, properties = { collidable = true } } })))
    local tileset = maps.tileset { tiles = { { id = 0, properties = { collidable = true } } } }
    near(256, 1e-3, area(load(map { tiles { 1, 2 }, tilesets = { tileset } })))
  end)

  it("is turned off by the nearest collidable", function()
    local level = load(map { tiles { PLAIN, SLOPE, properties = { collidable = false } } }, solid "Ground")
    assert.same({ {}, {} }, { level.bodies, level.layers.Ground })
    local off = { width = 8, height = 8, properties = { collidable = false } }
    local list = {
      { id = 0, properties = { collidable = false } },
      maps.shaped(1, off, { width = 2, height = 2 }),
      maps.shaped(2, off),
    }
    near(4, 1e-3, area(load(map { tiles { 1, 2, 3 }, tilesets = { maps.tileset { tiles = list } } }, solid "Ground")))
  end)

  it("takes a tile with only points as one without shapes", function()
    local tileset = maps.tileset { tiles = { maps.shaped(0, { shape = "point" }, { x = 3, width = 0, height = 0 }) } }
    near(256, 1e-3, area(load(map { tiles { 1 }, tilesets = { tileset } }, solid "Ground")))
  end)

  it("keeps a tile's polyline as a line", function()
    local tileset = maps.tileset { tiles = { maps.shaped(0, { polyline = maps.points { 0, 0, 8, 8, 16, 0 } }) } }
    local _, world = load(map { tiles { 0, 1 }, tilesets = { tileset } })
    near({ 20, 4 }, 1e-3, select(2, world:raycast(20, -50, 20, 50)))
    near({ 30, 2 }, 1e-3, select(2, world:raycast(30, 50, 30, -50)))
  end)

  it("is one tiles collider for each set of options, the layer's own first", function()
    local level = load(map { tiles { ICE, PLAIN, SLOPE, PAIR, ICE, properties = { friction = 0.5 } } }, solid "Ground")
    local plain, ice = level.layers.Ground[1], level.layers.Ground[2]
    assert.same(
      { 1, 2, "tiles", "static" },
      { #level.bodies, #level.layers.Ground, ice:shape():type(), ice:body():type() }
    )
    assert.same({ 0.5, 0.125 }, { plain:friction(), ice:friction() })
    assert.same({ false, SLOPE, ICE }, { plain:tile(1, 1), plain:tile(1, 3), ice:tile(1, 5) })
  end)

  for _, y_up in ipairs { false, true } do
    it("can be edited, even with tiles that it lacks, where y is " .. (y_up and "up" or "down"), function()
      local sign = y_up and -1 or 1
      local ground = load(map { tiles { 0, 0, 0, 0, width = 2 } }, solid("Ground", { y_up = y_up })).layers.Ground[1]
      assert.same({ 2, 1 }, { ground:cell_at(5, sign * 20) })
      ground:set_tile(2, 1, SLOPE)
      assert.same({ true, false }, { ground:contains(13, sign * 29), ground:contains(3, sign * 19) })
    end)
  end

  it("flips a tile diagonally first", function()
    local tileset = maps.tileset { tiles = { maps.shaped(0, { x = 1, y = 4, width = 2, height = 2 }) } }
    local CENTERS = { [0] = { 2, 5 }, [H] = { 14, 5 }, [V] = { 2, 11 }, [H + V] = { 14, 11 }, [D] = { 5, 2 } }
    CENTERS[D + H], CENTERS[D + V], CENTERS[D + H + V], CENTERS[D / 2] = { 11, 2 }, { 5, 14 }, { 11, 14 }, { 2, 5 }
    for flags, center in pairs(CENTERS) do
      near(center, 1e-4, load(map { tiles { 1 + flags }, tilesets = { tileset } }).layers.Ground[1]:shape():centroid())
    end
  end)

  it("stands a large tile on its cell's bottom left, or fits it to the grid", function()
    local function corners(fields)
      maps.with(fields, { tilewidth = 32, tileheight = 64, tiles = { maps.shaped(0, { width = 32, height = 64 }) } })
      local _, world = load(map { tiles { 1 }, tilesets = { maps.tileset(fields) } })
      local _, left = world:raycast(-100, 8, 100, 8)
      local _, _, top = world:raycast(8, -100, 8, 100)
      return left, top
    end
    near({ 3, -46 }, 1e-3, corners { tileoffset = { x = 3, y = 2 } })
    near({ 0, 0 }, 1e-3, corners { tilerendersize = "grid" })
    near({ 4, 0 }, 1e-3, corners { tilerendersize = "grid", fillmode = "preserve-aspect-fit" })
  end)

  it("places an infinite map's chunks", function()
    local chunks = {
      { x = -2, y = -1, width = 2, height = 1, data = { 1, 0 } },
      { x = 4, y = 3, width = 1, height = 2, data = { 0, 1 } },
    }
    local level, world = load(map { { type = "tilelayer", name = "Ground", chunks = chunks } }, solid "Ground")
    near(512, 1e-3, area(level))
    assert.same({ 1, 1 }, { #world:query_point(-24, -8), #world:query_point(72, 72) })
  end)

  local CELLS = {
    { { orientation = "isometric", tilewidth = 32 }, area = 256, center = { 64, 24 } },
    { { orientation = "staggered", tilewidth = 32 }, area = 256, center = { 64, 16 } },
    { { orientation = "staggered", staggeraxis = "x", staggerindex = "even" }, area = 128, center = { 16, 24 } },
    { { orientation = "hexagonal", hexsidelength = 8 }, area = 192, center = { 32, 20 } },
    { { orientation = "hexagonal", hexsidelength = 8, staggeraxis = "x" }, area = 192, center = { 20, 32 } },
    { { orientation = "oblique", skewx = 8, skewy = 4 }, area = 224, center = { 36, 30 } },
  }
  for i, case in ipairs(CELLS) do
    it(("has the cells of its orientation: %s (%d)"):format(case[1].orientation, i), function()
      local level = load(map(maps.with({ tiles { 0, 0, 0, 1, width = 2 } }, case[1])), solid "Ground")
      local shape = level.layers.Ground[1]:shape()
      near({ case.area, case.center[1], case.center[2] }, 1e-3, area(level), shape:centroid())
    end)
  end

  it("projects shapes that were drawn on an isometric grid", function()
    local tileset =
      maps.tileset { tilewidth = 32, tileheight = 48, tiles = { maps.shaped(0, { width = 16, height = 16 }) } }
    tileset.grid = { orientation = "isometric", width = 32, height = 16 }
    local level =
      load(map { tiles { 1 }, orientation = "isometric", tilewidth = 32, height = 1, tilesets = { tileset } })
    near({ 256, 0, 0, 32, 16 }, 1e-3, area(level), level.layers.Ground[1]:aabb())
  end)

  it("has no seams, between shapes, cells or colliders", function()
    local list = { maps.shaped(1, { width = 16, height = 8 }), { id = 2, properties = { restitution = 0.01 } } }
    local ground = tiles { 1, 2, 2 + H, 1, 3, 2, 3, 3, 1, 1, 1, properties = { friction = 0 } }
    local _, world = load(map { ground, tilesets = { maps.tileset { tiles = list } } }, solid "Ground")
    world:set_gravity(0, 160)
    local box = world:add_body { shape = r2.box(10, 10), position = { 6, -5 }, velocity = { 80, 0 } }
    support.run(world, 2, function() near({ 80, 0 }, 0.5, box:velocity()) end)
  end)

  it("has no seams between the cells of an isometric map", function()
    local wall = tiles { 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, 1, properties = { friction = 0 } }
    local _, world = load(map { wall, orientation = "isometric", tilewidth = 32, height = 0 }, solid "Ground")
    local angle = r2.atan2(1, 2) -- of the wall's upper face, which starts at the origin
    local x, y = math.cos(angle), math.sin(angle)
    world:set_gravity(-160 * y, 160 * x)
    local start = { 6 * x + 5 * y, 6 * y - 5 * x }
    local box =
      world:add_body { shape = r2.box(10, 10), position = start, angle = angle, velocity = { 80 * x, 80 * y } }
    support.run(world, 2, function() near({ 80 * x, 80 * y }, 0.5, box:velocity()) end)
  end)
end)

describe("a Tiled map's object", function()
  it("collides where its layer is solid, or it or its layer asks to", function()
    local function collides(own, inherited, options)
      return load(map { objects { { properties = own }, properties = inherited } }, options).objects[1].body ~= nil
    end
    assert.is_false(collides({ friction = 1 }, {}))
    assert.is_true(collides({}, {}, solid "Things"))
    for _, asking in ipairs { { collidable = true }, { sensor = true }, { bodyType = "static" } } do
      assert.is_true(collides(asking, {}) and collides({}, asking))
      assert.is_false(collides({ collidable = false }, asking, solid "Things"))
    end
  end)

  it("is listed in world units, and found by its name", function()
    local door = { name = "door", type = "exit", x = 32, y = 48, height = 8, rotation = 90, properties = { to = "b" } }
    local things = objects { { name = "other" }, door, { name = "door" }, offsetx = 4, properties = { depth = 1 } }
    local level = load(map { things }, { scale = 0.25, y_up = true, position = { x = 100, y = 10 } })
    local expected = { id = 2, name = "door", class = "exit", x = 109, y = -2, width = 4, height = 2 }
    expected.angle, expected.properties = -math.pi / 2, { to = "b" }
    assert.same(expected, level:find "door")
    assert.same({ 3 }, { #level.objects, level:find "window" })
  end)

  local FIGURES = {
    { "box", 16 * 16, {} },
    { "box", 16 * 16, { shape = "text", text = "Exit" } },
    { "circle", math.pi * 64, { shape = "ellipse" } },
    { "polygon", math.pi * 8 * 20, { ellipse = true, height = 40 } },
    { "capsule", math.pi * 64 + 16 * 24, { capsule = true, height = 40 } },
    { "capsule", math.pi * 64 + 16 * 4, { shape = "capsule", width = 20 } },
    { "circle", math.pi * 64, { capsule = true } },
    { "outline", 300, { polygon = maps.points { 0, 0, 20, 0, 20, 20, 10, 10, 0, 20 } } },
    { "chain", 0, { polyline = maps.points { 0, 0, 20, 0, 20, 0, 20, 20 } } },
    { "chain", 0, { polyline = maps.points { 0, 0, 20, 0, 20, 20, 0, 0 } } },
    { "chain", 0, { polygon = maps.points { 0, 0, 20, 0 } } },
    { "chain", 0, { height = 0 } },
  }
  for i, case in ipairs(FIGURES) do
    it(("makes a %s (%d)"):format(case[1], i), function()
      local shape = object_alone(case[3], { y_up = i % 2 == 0 }).body:collider():shape()
      assert.equal(case[1], shape:type())
      near(case[2], 0.002 * case[2], shape:area())
    end)
  end

  it("has no body without an extent", function()
    assert.is_nil(object_alone({ point = true }).body)
    assert.is_nil(object_alone({ width = 0, height = 0 }).body)
    assert.is_nil(object_alone({ polyline = maps.points { 1, 1, 1, 1 } }).body)
  end)

  it("fills a polygon that crosses itself by the even-odd rule", function()
    local level, world =
      load(map { objects { { polygon = maps.points { 0, 0, 27, 81, -43, 31, 43, 31, -27, 81 } } } }, solid "Things")
    assert.same({ 1, 1, 0 }, { #level.bodies, #world:query_point(0, 20), #world:query_point(0, 45) })
  end)

  it("turns clockwise about its corner, as seen in Tiled", function()
    near({ 6, 20, 10, 36 }, 1e-3, object_alone({ x = 10, y = 20, height = 4, rotation = 90 }).body:collider():aabb())
    local turned = object_alone({ x = 10, y = 20, height = 4, rotation = 90 }, { y_up = true })
    near({ 6, -36, 10, -20 }, 1e-3, turned.body:collider():aabb())
  end)

  it("lies on the ground of an isometric map", function()
    local shape = object_in({ orientation = "isometric", tilewidth = 48 }, { capsule = true, width = 40 }).body
      :collider()
      :shape()
    near({ 1.5 * (math.pi * 64 + 16 * 24), 1.5 * (20 - 8), 0.5 * (20 + 8) }, 1.5, shape:area(), shape:centroid())
  end)

  it("that is a tile has the tile's class and properties, and its shapes stretched and flipped", function()
    local level = load(map { objects { { gid = SLOPE + H, x = 10, y = 50, width = 48, height = 30 }, { gid = ICE } } })
    local slope, ice = level.objects[1].body, level.objects[2]
    near({ 720, 10 + 16, 50 - 10 }, 1e-3, area(level), slope:to_world(slope:collider():shape():centroid()))
    assert.same({ "ice", { friction = 0.125, cold = true } }, { ice.class, ice.properties, ice.body })
  end)

  it("that is a tile is aligned as its tileset says", function()
    for alignment, corner in pairs {
      unspecified = { 0, -16 },
      topleft = { 0, 0 },
      center = { -8, -8 },
      right = { -16, -8 },
    } do
      local object = object_in(
        { tilesets = { maps.tileset { objectalignment = alignment } } },
        { gid = 1, width = 0, height = 0 }
      )
      near(corner, 1e-3, object.body:collider():aabb())
    end
    near({ 32 - 8, -16 }, 1e-3, object_in({ orientation = "isometric" }, { gid = 1 }).body:collider():aabb())
  end)
end)

describe("a Tiled map's properties", function()
  it("apply nearest first: shape, object, template, tile, layer, group", function()
    for nearest = 1, 7 do
      local function at(rank) return { friction = rank >= nearest and rank or nil } end
      local tile = maps.with({ properties = at(4) }, maps.shaped(0, { width = 4, height = 4, properties = at(1) }))
      local template = '{"tileset": {"firstgid": 1, "source": "t.tsj"}, "object": {"gid": 1, "properties": %s}}'
      local json = require "dkjson"
      local files =
        { ["t.tj"] = template:format(json.encode(at(3))), ["t.tsj"] = json.encode(maps.tileset { tiles = { tile } }) }
      local layer = objects { { template = "t.tj", properties = at(2) }, properties = at(5) }
      local inner = { type = "group", layers = { layer }, properties = at(6) }
      local level =
        load(map { { type = "group", layers = { inner }, properties = at(7) } }, { read = maps.reader(files) })
      assert.equal(nearest, level.bodies[1]:collider():friction())
    end
  end)

  it("set the options of bodies and colliders", function()
    local own = { bodyType = "dynamic", mass = 3, velocity = { x = 2 }, bullet = true, data = "crate" }
    local body = object_alone({ properties = maps.with(own, { layer = "water", group = 2, restitution = 0.5 }) }).body
    local collider = body:collider()
    assert.same(
      { "dynamic", 3, true, "crate", 2, 0 },
      { body:type(), body:mass(), body:bullet(), body:data(), body:velocity() }
    )
    assert.same({ "water", 2, 0.5 }, { collider:layer(), collider:group(), collider:restitution() })
  end)

  it("give a tile object's body the options of any of its shapes", function()
    for index = 1, 2 do
      local shapes =
        { { id = 1, x = 0, y = 0, width = 16, height = 8 }, { id = 2, x = 0, y = 8, width = 16, height = 8 } }
      shapes[index].properties = { bodyType = "dynamic" }
      local tileset = maps.tileset { tiles = { { id = 0, objectGroup = { objects = shapes } } } }
      local object = { gid = 1, properties = { bodyType = "kinematic" } }
      assert.equal("dynamic", object_in({ tilesets = { tileset } }, object).body:type())
    end
  end)

  it("include every option in the reference that the map does not decide", function()
    local file = assert(io.open "docs/reference.md")
    local reference, ignored = file:read "*a", {}
    file:close()
    for _, heading in ipairs { "Body option", "Collider option" } do
      for cell in reference:match("\n| " .. heading .. " |.-\n\n"):gmatch "\n|(.-)|" do
        for name in cell:gmatch "`([%w_]+)`" do
          if pcall(object_alone, { properties = { [name] = "no option's value" } }) then table.insert(ignored, name) end
        end
      end
    end
    table.sort(ignored)
    assert.same({ "angle", "position", "scale", "shape", "type" }, ignored)
  end)

  it("disable an object's body, and leave its colliders ready", function()
    local level, world = load(map { objects { { gid = PAIR, y = 16 }, properties = { enabled = false } } })
    assert.same({}, world:query_point(2, 2))
    level.bodies[1]:set_enabled(true)
    assert.equal(1, #world:query_point(2, 2))
  end)

  it("may spell a number or a flag as text", function()
    local collider = object_alone({ properties = { friction = "1.00", sensor = "true" } }).body:collider()
    assert.same({ 1, true }, { collider:friction(), collider:sensor() })
  end)

  it("make a ledge that faces the top of the map", function()
    for _, y_up in ipairs { false, true } do
      local _, world = load(map { tiles { 1, properties = { one_way = true } } }, solid("Ground", { y_up = y_up }))
      local above = y_up and 100 or -100
      assert.is_not_nil(world:raycast(8, above, 8, -above))
      assert.is_nil(world:raycast(8, -above, 8, above))
    end
    assert.is_nil(object_alone({ properties = { one_way = false } }).body:collider():one_way())
  end)

  it("are the game's own if they are no options, or nothing collides", function()
    local own = { type = "boss", position = "left", angle = "steep", scale = "C major", shape = "round", hp = 3 }
    assert.same(own, object_alone({ properties = own }).properties)
    local scenery = { friction = "high", group = "enemies", layer = 7 }
    assert.same(
      scenery,
      load(map { objects { { properties = scenery } }, tiles { 1, properties = scenery } }).objects[1].properties
    )
  end)

  it("give a layer's cells a body for each set of body options", function()
    local tileset = maps.tileset { tiles = { { id = 1, properties = { bodyType = "kinematic" } } } }
    local bodies = load(map { tiles { 2, 1, 2 }, tilesets = { tileset } }, solid "Ground").bodies
    assert.same({ 2, "static", "kinematic" }, { #bodies, bodies[1]:type(), bodies[2]:type() })
  end)
end)

describe("a Tiled level", function()
  local function grouped()
    local inner = { type = "group", offsetx = 1, offsety = 2, layers = { tiles { 1, offsetx = 10 }, objects { {} } } }
    return map {
      { type = "group", name = "All", offsety = 100, layers = { inner } },
      tiles { SLOPE },
      { type = "imagelayer", name = "Sky" },
    }
  end

  it("refuses to make an image layer solid", function()
    support.fails(function() load(grouped(), solid "Sky") end, 'solid names "Sky", an image layer')
  end)

  it("adds the offsets of groups, is solid by a group's name, and joins layers of one name", function()
    local level = load(grouped(), solid "All")
    near({ 11, 102, 27, 118 }, 1e-3, level.layers.Ground[1]:aabb())
    near({ 1, 102, 17, 118 }, 1e-3, level.objects[1].body:collider():aabb())
    assert.equal(2, #level.layers.Ground)
  end)

  it("leaves the map's table as it was", function()
    local given = grouped()
    load(given, solid "All")
    assert.same(grouped(), given)
  end)

  it("destroys what it made, and nothing else", function()
    local level, world = load(grouped(), solid "All")
    local other = tiled.load(world, grouped())
    level.bodies[1]:destroy()
    level:destroy()
    level:destroy()
    assert.same(other.bodies, world:bodies())
    assert.equal(1, #other.bodies)
  end)

  it("can be saved, and loaded during an update", function()
    local _, world = load(grouped(), solid "All")
    world:update(1 / 60, function() tiled.load(world, grouped(), { position = { 500, 0 } }) end)
    assert.equal(4, #world:bodies())
    assert.equal(world:hash(), r2.load(world:save()):hash())
  end)
end)
