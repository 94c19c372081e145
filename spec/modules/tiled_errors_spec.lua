-- A bad map gets an error that says where it is bad, and leaves the world as it was.
local json = require "dkjson"
local maps = require "spec.tiled.maps"
local r2 = require "rigid2d"
local support = require "spec.support"
local tiled = require "rigid2d.tiled"
local tmx = require "spec.tiled.tmx"

local map, tiles, objects = maps.map, maps.tiles, maps.objects

local function assert_refused(given, options, ...)
  local world = support.floored()
  local ball = world:add_body { shape = r2.circle(1), position = { 0, 1 }, data = {} }
  world:step(support.DT)
  local hash, data = world:hash(), ball:data()
  support.fails(function() tiled.load(world, given, options) end, "rigid2d.tiled.load: ", ...)
  assert.same({ hash, 2, 1 }, { world:hash(), #world:bodies(), #support.rows(world:events "begin") })
  assert.equal(data, ball:data())
end

local function assert_file_refused(files, path, ...)
  assert_refused(path, { read = maps.reader(files) }, path .. ": ", ...)
end

-- A layer that is built comes before the bad one.
local function assert_layer_refused(layer, ...)
  local files = { ["maps/a.tmj"] = json.encode(map { tiles { maps.SLOPE, name = "Good" }, layer }) }
  assert_file_refused(files, "maps/a.tmj", ('layer "%s": '):format(layer.name), ...)
end

local function encoded(text, compression, width, height)
  local layer = { type = "tilelayer", name = "Ground", encoding = "base64", compression = compression, data = text }
  return maps.with(layer, { width = width or 2, height = height or 2 })
end

describe("rigid2d.tiled.load refuses", function()
  it("bad arguments", function()
    local world, good = r2.world(), map { tiles { 1 } }
    support.fails(function() tiled.load(good) end, "world is a table, but must be a world")
    local love_world = require("rigid2d.love.physics").newWorld()
    support.fails(function() tiled.load(love_world, good) end, "a love.physics World", "r2.world", "STI")
    support.fails(function() tiled.load(world, good, {}, 1) end, "at most 3 arguments")
    support.fails(function() tiled.load(world, good):find() end, "name must be a string")
    world:destroy()
    support.fails(function() tiled.load(world, good) end, "destroyed")
    assert_refused(nil, nil, "map is missing, but must be a path")
    assert_refused(good, "Ground", 'options is "Ground", but must be a table')
    assert_refused(good, { solids = {} }, '"solids"', '"position", "read", "scale", "solid", "y_up"')
    assert_refused(good, { solid = "Ground" }, 'solid is "Ground"')
    assert_refused(good, { solid = { Ground = true } }, "solid must be a list")
    assert_refused(good, { scale = 0 }, "scale is 0, but must be a number above 0")
    assert_refused(good, { y_up = 1 }, "y_up is 1")
    assert_refused(good, { position = { 1 } }, "position", "two finite numbers")
    assert_refused(good, { position = 3 }, "position is 3")
    assert_refused(good, { read = "a" }, "must be a function")
  end)

  it(
    "an unknown solid layer, and lists the map's",
    function()
      assert_refused(map { tiles { 1 }, objects {} }, { solid = { "ground" } }, '"ground"', '"Ground", "Things"')
    end
  )

  it("a file that is missing, damaged or something else", function()
    assert_refused("no such folder/a.tmx", nil, "no such folder/a.tmx: it cannot be read")
    assert_refused("a.tmx", { read = function() error("disk on fire", 0) end }, "a.tmx: disk on fire")
    local CASES = {
      ["a.png"] = { "", 'extension is "png"', '"tmx"' },
      ["a.tmx"] = { "<map>\n<layer>", "not valid XML", "line 2" },
      ["b.tmx"] = { "<svg/>", 'root element is "svg"' },
      ["c.tmx"] = { '<map tilewidth="wide"/>', 'tilewidth is "wide"' },
      ["d.tmx"] = { '<map orientation="round"/>', 'orientation is "round"', '"isometric"' },
      ["a.tsx"] = { "<tileset/>", "not a Tiled map" },
      ["a.tmj"] = { '{ "layers": [', "not valid JSON" },
      ["b.tmj"] = { "{} {}", "not valid JSON" },
      ["c.tmj"] = { "3", "content is 3" },
      ["a.lua"] = { "return {", "not valid Lua" },
      ["b.lua"] = { "", "content is missing" },
    }
    for path, case in pairs(CASES) do
      assert_file_refused({ [path] = case[1] }, path, case[2], case[3])
    end
  end)

  it("a Lua file that is more than data", function()
    assert_file_refused({ ["a.lua"] = "return { layers = os.time() }" }, "a.lua", "not plain data", "'os'")
    assert_file_refused({ ["a.lua"] = string.dump(function() end) }, "a.lua", "compiled Lua")
    assert_file_refused({ ["a.lua"] = "leaked_from_a_map = true return {}" }, "a.lua", "not a Tiled map")
    assert.is_nil(rawget(_G, "leaked_from_a_map"))
  end)

  it("a missing tileset or template", function()
    local files = { ["maps/a.tmj"] = json.encode(map { tilesets = { { firstgid = 1, source = "../cave.tsx" } } }) }
    assert_file_refused(files, "maps/a.tmj", "tileset cave.tsx: it cannot be read")
    assert_layer_refused(objects { { template = "crate.tx" } }, "object 1: template maps/crate.tx: it cannot be read")
  end)

  it("an unknown tile, solid or not", function()
    local place = "cell x = 1, y = 1 (counted from 0, as in Tiled)"
    assert_layer_refused(tiles { 1, 1, 1, 9 + maps.H, width = 2 }, place .. ": tile 9 is unknown", '"cave"')
    assert_layer_refused(objects { { name = "door", gid = 9 } }, 'object 1 "door": tile 9 is unknown')
    assert_layer_refused(tiles { -1 }, "gid is -1")
    assert_layer_refused(tiles { 1.5 }, "gid is 1.5")
    assert_layer_refused(
      objects { { gid = 0, properties = { sensor = true } } },
      "add its template's tileset to the map"
    )
    local collection = maps.tileset()
    collection.image = nil
    assert_refused(map { tiles { 1 }, tilesets = { collection } }, nil, "tile 1 is unknown")
    assert_refused(map { tiles { 1 }, tilesets = {} }, nil, "no tileset has it")
  end)

  it("a tile with more shapes than a cell holds, but only if it is used", function()
    local crowded = maps.shaped(0)
    for i = 1, 257 do
      crowded.objectGroup.objects[i] = { x = i / 32, width = 1, height = 1 }
    end
    local tilesets = { maps.tileset { tiles = { crowded } } }
    assert_refused(
      map { tiles { 2, 1 }, tilesets = tilesets },
      nil,
      'cell x = 1, y = 0 (counted from 0, as in Tiled): tile 0 of "cave": ',
      "256 convex pieces"
    )
    assert.equal(256, maps.area(maps.load(map { tiles { 2 }, tilesets = tilesets }, { solid = { "Ground" } })))
  end)

  it("data that is cut short anywhere, or too long", function()
    for _, format in ipairs { "base64", "zlib", "gzip" } do
      local text = tmx.encode({ 1, 2, 3, 4 }, format)
      for length = 0, #text - 1 do
        assert_layer_refused(encoded(text:sub(1, length), format ~= "base64" and format or nil), "its ", "data")
      end
    end
    assert_layer_refused(tiles { 1, 1, 1, width = 2, height = 2 }, "has 3 cells, but its width and height make 4")
    assert_layer_refused(tiles { 1, 1, 1, width = 2, height = 1 }, "has 3 cells")
    assert_layer_refused(encoded "AQAA*AAA", "not valid base64")
    assert_layer_refused(encoded("AAAAAAAA", "zlib"), "zlib data is truncated or damaged")
    assert_layer_refused(maps.with({ encoding = "csv" }, encoded "1,1,x,1"), "cell x = 0, y = 1", 'gid is "x"')
  end)

  it("Zstandard", function() assert_layer_refused(encoded("AAAA", "zstd"), "Zstandard", "Tile Layer Format") end)

  it("a property of the wrong type, or out of range", function()
    local CASES = {
      { { friction = "high" }, 'property friction is "high", but must be a number' },
      { { sensor = 1 }, "property sensor is 1, but must be true or false" },
      { { collidable = "yes" }, 'property collidable is "yes"' },
      { { bodyType = "floating" }, 'property bodyType is "floating"', '"kinematic"' },
      { { velocity = 3 }, "property velocity is 3" },
      { { friction = -1 }, "friction is -1" },
      { { layer = "lava" }, "lava" },
    }
    for _, case in ipairs(CASES) do
      local own = maps.with(case[1], { collidable = true })
      assert_layer_refused(
        objects { { id = 12, name = "door", properties = own } },
        'object 12 "door": ',
        case[2],
        case[3]
      )
      assert_layer_refused(tiles { 1, properties = own }, case[2], case[3])
    end
    local tileset = maps.tileset { tiles = { { id = 0, properties = { collidable = true, density = -1 } } } }
    assert_refused(
      map { tiles { 1 }, tilesets = { tileset } },
      nil,
      'layer "Ground": tile 0 of "cave": ',
      "density is -1"
    )
  end)

  it("a map past the limits, before it decodes any data", function()
    assert_layer_refused(encoded("?", "zlib", 4097, 4096), "spans 4097 by 4096 cells", "at most 16777216")
    assert_layer_refused(encoded("?", "zlib", 2 ^ 32 - 1, 2 ^ 32 - 1), "at most 16777216")
    local function chunk(x) return { x = x, y = x, width = 16, height = 16, data = "?" } end
    assert_layer_refused({ type = "tilelayer", name = "Far", chunks = { chunk(0), chunk(5000) } }, "spans 5016 by 5016")
    assert_layer_refused({ type = "tilelayer", name = "Twice", chunks = { chunk(0), chunk(0) } }, "chunks overlap")
    local large = encoded("?", "zlib", 4096, 4096)
    assert_refused(map { large, large, large, large, large }, nil, "layers span 83886080 cells", "at most 67108864")
  end)

  it("data that inflates to more than its layer", function()
    local bomb = tmx.base64(require("zlib").deflate()(("\0"):rep(2 ^ 23), "finish"))
    assert_layer_refused(encoded(bomb, "zlib"), "more than the 4 cells")
  end)

  it("any spoiled field with a message of its own, or else loads the map", function()
    local function full()
      local polygon = {
        polygon = maps.points { 0, 0, 9, 0, 0, 9 },
        x = 1,
        rotation = 5,
        properties = { { name = "mass", value = 1 } },
      }
      local chunks = { type = "tilelayer", chunks = { { x = 0, y = 0, width = 1, height = 1, data = { 2 } } } }
      local group = {
        type = "group",
        name = "All",
        offsetx = 1,
        layers = { tiles { 1, 2 }, objects { polygon, { gid = 4 } }, chunks },
      }
      return map {
        group,
        tilesets = {
          maps.tileset { tileoffset = { x = 1 }, grid = { orientation = "isometric", width = 16, height = 8 } },
        },
      }
    end
    local given, refused = full(), 0
    local function spoil(record)
      for key, value in pairs(maps.with({}, record)) do
        for _, bad in ipairs { "x", -1, 0.5, 1e300, 0 / 0, true, {}, { 1 }, "absent" } do
          record[key] = bad ~= "absent" and bad or nil
          local ok, message = pcall(maps.load, given, { solid = { "All" } })
          assert(ok or not message:match "load: (.*)":find "%.lua:%d", message)
          refused = refused + (ok and 0 or 1)
        end
        record[key] = value
        if type(value) == "table" then spoil(value) end
      end
    end
    spoil(given)
    assert.is_true(refused > 400)
  end)

  it("a level's method that is called with a dot", function()
    local level = tiled.load(r2.world(), map {})
    support.fails(function() level.destroy() end, "level:destroy", "call it with ':'")
    support.fails(function() level.find "a" end, "level:find", "call it with ':'")
  end)
end)
