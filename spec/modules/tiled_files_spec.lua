-- One level, in each format, encoding and version of Tiled, and as files get to be saved.
local json = require "dkjson"
local maps = require "spec.tiled.maps"
local support = require "spec.support"
local tmx = require "spec.tiled.tmx"

local tag = tmx.tag
local GIDS = { 1, 0, 2 + maps.H + maps.D, 3, 2, 1 }

local TSX = [[
<?xml version="1.0" encoding="UTF-8"?>
<tileset name="cave" tilewidth="16" tileheight="16" tilecount="8" columns="4">
 <image source="cave.png" width="64" height="32"/>
 <tile id="1">
  <objectgroup>
   <object id="1" x="0" y="0"><polygon points="0,16 16,16 16,0"/></object>
  </objectgroup>
 </tile>
 <tile id="2" type="ice">
  <properties>
   <property name="cold" type="bool" value="true"/>
   <property name="friction" type="float" value="0.125"/>
  </properties>
 </tile>
 <tile id="3">
  <objectgroup>
   <object id="1" width="4" height="4"/>
   <object id="2" x="8" y="8" width="8" height="4"/>
  </objectgroup>
 </tile>
</tileset>
]]

local TX = [[
<template>
 <tileset firstgid="1" source="../tilesets/cave é.tsx"/>
 <object name="lamp" type="light" gid="3" width="8" height="8" rotation="30">
  <properties>
   <property name="watts" type="int" value="40"/>
   <property name="lit" type="bool" value="false"/>
  </properties>
 </object>
</template>
]]

local function as_tmx(format)
  local lamp = tag(
    "object",
    { id = 7, template = "../templates/lamp.tx", x = 4.5, y = 9, width = 12, tmx.properties { lit = true } }
  )
  return '<?xml version="1.0" encoding="UTF-8"?>\n'
    .. tag("map", {
      orientation = "orthogonal",
      width = 3,
      height = 2,
      tilewidth = 16,
      tileheight = 16,
      tag("tileset", { firstgid = 1, source = "../tilesets/cave é.tsx" }),
      tag(
        "layer",
        { name = "Höhle", width = 3, height = 2, tmx.data("\n" .. tmx.encode(GIDS, format) .. "\n", format) }
      ),
      tag("objectgroup", { name = "Things", lamp }),
    })
end

local function as_table()
  local lamp = { id = 7, name = "lamp", type = "light", gid = 3, x = 4.5, y = 9, width = 12, height = 8, rotation = 30 }
  lamp.properties = { watts = 40, lit = true }
  return maps.map { maps.tiles { name = "Höhle", width = 3, support.unpack(GIDS) }, maps.objects { lamp } }
end

local function as_lua(value)
  if type(value) ~= "table" then return type(value) == "string" and ("%q"):format(value) or json.encode(value) end
  local fields = {}
  for key, item in pairs(value) do
    fields[#fields + 1] = ("[%s] = %s,\n"):format(as_lua(key), as_lua(item))
  end
  return "{\n" .. table.concat(fields) .. "}"
end

local function summary(map, files)
  local level, world = maps.load(map, { solid = { "Höhle", "Things" }, read = files and maps.reader(files) })
  local lamp = level.objects[1]
  lamp.body = lamp.body:id()
  return { world:hash(), maps.area(level), lamp }
end

local function assert_is_the_level(name, text, others)
  local files = maps.with(others or {}, { ["my game/tilesets/cave é.tsx"] = TSX, ["my game/templates/lamp.tx"] = TX })
  files["my game/maps/" .. name] = text
  assert.same(summary(as_table()), summary("my game/maps/" .. name, files))
end

describe("a Tiled map's file", function()
  it("has what the level that these specs compare with should have", function()
    local _, area, lamp = support.unpack(summary(as_table()))
    support.near(3 * 256 + 2 * 128 + 12 * 8, 1e-3, area)
    assert.same({ watts = 40, lit = true, cold = true, friction = 0.125 }, lamp.properties)
  end)

  for _, format in ipairs { "xml", "csv", "base64", "zlib", "gzip" } do
    it("may be TMX with data as " .. format, function() assert_is_the_level("cave.tmx", as_tmx(format)) end)
  end

  for _, format in ipairs { "base64", "zlib", "gzip" } do
    it("may be JSON or Lua with data as " .. format, function()
      local map = as_table()
      local layer = map.layers[1]
      layer.data, layer.encoding, layer.compression =
        tmx.encode(GIDS, format), "base64", format ~= "base64" and format or ""
      assert_is_the_level("cave.tmj", json.encode(map))
      assert_is_the_level("cave.lua", "return " .. as_lua(map))
    end)
  end

  it("may be JSON that names a TSX and a template", function()
    local map = as_table()
    map.tilesets = { { firstgid = 1, source = "..\\tilesets\\cave é.tsx" } }
    local lit = { name = "lit", type = "bool", value = true }
    map.layers[2].objects =
      { { id = 7, template = "./../templates/lamp.tx", x = 4.5, y = 9, width = 12, properties = { lit } } }
    assert_is_the_level("cave.JSON", json.encode(map))
  end)

  it("may be JSON from before Tiled 1.2, with tiles by id", function()
    local map = as_table()
    local tileset = map.tilesets[1]
    local slope, ice, pair = support.unpack(tileset.tiles)
    tileset.tiles = { ["1"] = { objectgroup = slope.objectGroup }, ["3"] = { objectgroup = pair.objectGroup } }
    tileset.tileproperties = { ["2"] = ice.properties }
    assert_is_the_level("cave.json", json.encode(map))
  end)

  it(
    "may be from Tiled 1.9, which says class for type",
    function()
      assert_is_the_level(
        "cave.tmx",
        as_tmx "csv",
        { ["my game/templates/lamp.tx"] = TX:gsub('type="light"', 'class="light"') }
      )
    end
  )

  it("may be Lua that names a TSX, or failing that its export", function()
    local map = as_table()
    map.tilesets[1].filename = "gone.tsx" -- old exports embed it too
    assert_is_the_level("cave.lua", "return " .. as_lua(map))
    map.tilesets =
      { { name = "cave", firstgid = 1, filename = "../tilesets/cave é.tsx", exportfilename = "gone.lua" } }
    assert_is_the_level("cave.lua", "return " .. as_lua(map))
    map.tilesets = { { name = "cave", firstgid = 1, filename = "gone.tsx", exportfilename = "/tiles.lua" } }
    assert_is_the_level("cave.lua", "return " .. as_lua(map), { ["/tiles.lua"] = "return " .. as_lua(maps.tileset()) })
  end)

  it("may have been exported without its tileset's image, which makes the count of tiles 0", function()
    local map = as_table()
    map.tilesets[1].tilecount = 0
    assert_is_the_level("cave.tmj", json.encode(map))
  end)

  it("may be JSON that spells whole numbers with a point", function()
    local text = json.encode(as_table()):gsub("([:,[]%d+)%f[,%]}]", "%1.0")
    assert_is_the_level("cave.tmj", text)
    assert.equal("7", tostring(maps.load("a.tmj", { read = function() return text end }).objects[1].id))
  end)

  it("may have a byte-order mark and any line ends", function()
    local texts = {
      tmx = as_tmx "zlib",
      xml = as_tmx "csv",
      tmj = json.encode(as_table(), { indent = true }),
      lua = "return " .. as_lua(as_table()),
    }
    for extension, text in pairs(texts) do
      for _, line_end in ipairs { "\r\n", "\r" } do
        assert_is_the_level("cave." .. extension, "\239\187\191" .. (text .. "\n"):gsub("\n", line_end))
      end
    end
  end)

  it("has the same properties in each format", function()
    local expected =
      { note = "a < b\nc", code = "007", target = 4, stats = { hp = 3, id = 2 }, list = { 1, false, { "x" } } }
    local texts = {
      ["a.tmx"] = [[<map tilewidth="1" tileheight="1"><objectgroup><object><properties>
        <property name="note">a &lt; b&#10;c</property><property name="code" value="007"/>
        <property name="target" type="object" value="4"/>
        <property name="stats" type="class"><properties>
          <property name="hp" type="int" value="3"/><property name="id" type="int" value="2"/>
        </properties></property>
        <property name="list" type="list">
          <item type="int" value="1"/><item type="bool" value="false"/><item type="list"><item value="x"/></item>
        </property></properties></object></objectgroup></map>]],
      ["a.tmj"] = [[{ "tilewidth": 1, "tileheight": 1, "layers": [{ "type": "objectgroup", "objects": [{ "properties": [
        { "name": "note", "value": "a < b\nc" }, { "name": "code", "value": "007" },
        { "name": "target", "type": "object", "value": 4 }, { "name": "stats", "value": { "hp": 3, "id": 2 } },
        { "name": "list", "type": "list", "value": [{ "type": "int", "value": 1 }, { "type": "bool", "value": false },
          { "type": "list", "value": [{ "type": "string", "value": "x" }] }] }] }] }] }]],
      ["a.lua"] = [[return { tilewidth = 1, tileheight = 1, layers = { { type = "objectgroup", objects = { {
        properties = { note = "a < b\nc", code = "007", target = { id = 4 }, stats = { hp = 3, id = 2 },
          list = { 1, false, { "x" } },
      } } } } } }]],
    }
    for path in pairs(texts) do
      assert.same(expected, maps.load(path, { read = maps.reader(texts) }).objects[1].properties)
    end
  end)

  it("may be infinite, with an empty layer and the editor's own tileset", function()
    local chunk = tag("chunk", { x = -16, y = 0, width = 3, height = 2, tmx.encode({ 0, 1, 0, 0, 0, 1 }, "gzip") })
    local text = tag("map", {
      infinite = 1,
      tilewidth = 16,
      tileheight = 16,
      tag("tileset", { firstgid = 1, source = ":/automap-tiles.tsx" }),
      tag("layer", { name = "Empty", width = 30, height = 20, tmx.data("\n", "gzip") }),
      tag("layer", { name = "Ground", width = 30, height = 20, tmx.data(chunk, "gzip") }),
    })
    local level = maps.load("a.tmx", { solid = { "Empty", "Ground" }, read = maps.reader { ["a.tmx"] = text } })
    assert.same({}, level.layers.Empty)
    support.near(
      { 512, -14 * 16, 16 },
      1e-3,
      maps.area(level),
      level.bodies[1]:to_world(level.bodies[1]:collider():shape():centroid())
    )
  end)

  it("is read from the disk by default", function()
    local hashes = {}
    for i, path in ipairs { "examples/platformer/level.tmx", "examples/love/../platformer/level.lua" } do
      local world = require("rigid2d").world { layers = { "coin" } }
      assert.equal(80, require("rigid2d.tiled").load(world, path):find("hero").x)
      hashes[i] = world:hash()
    end
    assert.equal(hashes[1], hashes[2])
  end)
end)

describe("rigid2d.tiled without its libraries", function()
  local LIBRARIES, loaded = { "dkjson", "lxp.lom", "zlib" }, {}
  local texts =
    { ["a.tmx"] = as_tmx "csv", ["a.tmj"] = json.encode(as_table()), ["a.lua"] = "return " .. as_lua(as_table()) }
  local packed = as_table()
  local layer = packed.layers[1]
  layer.data, layer.encoding, layer.compression = tmx.encode(GIDS, "zlib"), "base64", "zlib"
  local path, cpath = package.path, package.cpath

  local function without_libraries(action)
    for _, name in ipairs(LIBRARIES) do
      loaded[name], package.loaded[name] = package.loaded[name], nil
    end
    package.path, package.cpath = "", ""
    local ok, result = pcall(action)
    package.path, package.cpath, _G.love = path, cpath, nil
    for _, name in ipairs(LIBRARIES) do
      package.loaded[name] = loaded[name]
    end
    if not ok then error(result, 0) end
    return result
  end

  it("loads a Lua export", function()
    assert.same(summary(as_table()), without_libraries(function() return summary("a.lua", texts) end))
  end)

  it("says what to install, or what to change", function()
    local function fails(map, ...)
      support.fails(function()
        without_libraries(function() summary(map, texts) end)
      end, ...)
    end
    fails("a.tmx", "a.tmx", "luarocks install luaexpat", "apt install lua-expat", "export the map as Lua")
    fails("a.tmj", "a.tmj", "luarocks install dkjson", "apt install lua-dkjson")
    fails(packed, 'layer "Höhle"', "luarocks install lua-zlib", "Tile Layer Format to CSV")
  end)

  it("reads, decodes and inflates with LÖVE's functions", function()
    local calls, text = {}, "return " .. as_lua(packed)
    local raw = ""
    for _, gid in ipairs(GIDS) do
      raw = raw .. string.char(gid % 256, 0, 0, math.floor(gid / 2 ^ 24))
    end
    local function answer(result)
      return function(...)
        calls[#calls + 1] = table.concat({ ... }, " ")
        return result
      end
    end
    local level = without_libraries(function()
      _G.love =
        { filesystem = { read = answer(text) }, data = { decode = answer "deflated", decompress = answer(raw) } }
      return summary "maps/a.lua"
    end)
    assert.same(summary(as_table()), level)
    assert.same({ "maps/a.lua", "string base64 " .. layer.data, "string zlib deflated" }, calls)
  end)
end)
