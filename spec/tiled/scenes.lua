-- Seeded maps for the oracle, in which the picture of each tile is what should collide. A scene is a table of files.
local support = require "spec.support"
local tmx = require "spec.tiled.tmx"
local tag = tmx.tag

local function encloses(points, x, y)
  local inside = false
  for i = 1, #points, 2 do
    local j = (i + 1) % #points + 1
    local x1, y1, x2, y2 = points[i], points[i + 1], points[j], points[j + 1]
    if (y1 > y) ~= (y2 > y) and x < x1 + (y - y1) / (y2 - y1) * (x2 - x1) then inside = not inside end
  end
  return inside
end

-- Each of these gives an object of the collision editor, and the test that paints it.
local function polygon(points)
  return {
    tag("object", { x = 0, y = 0, tmx.points("polygon", points) }),
    function(x, y) return encloses(points, x, y) end,
  }
end

local function boxed(left, top, width, height, degrees, round)
  local object = { round and "<ellipse/>" or "", x = left, y = top, width = width, height = height, rotation = degrees }
  local cos, sin = math.cos(math.rad(degrees)), math.sin(math.rad(degrees))
  local function covers(x, y)
    local u, v =
      (cos * (x - left) + sin * (y - top)) / width * 2 - 1, (cos * (y - top) - sin * (x - left)) / height * 2 - 1
    return (round and u * u + v * v or math.max(math.abs(u), math.abs(v))) <= 1
  end
  return { tag("object", object), covers }
end

local function xpm(width, height, color, covers)
  local lines = { ("%d %d 2 1"):format(width, height), ". c None", "# c " .. color }
  for y = 1, height do
    local row = {}
    for x = 1, width do
      row[x] = covers(x - 0.5, y - 0.5) and "#" or "."
    end
    lines[#lines + 1] = table.concat(row)
  end
  return '/* XPM */\nstatic char *picture[] = {\n"' .. table.concat(lines, '",\n"') .. '"};\n'
end

-- None is symmetric, so that every flip shows.
local function shaped_tiles(w, h)
  return {
    { w, h, polygon { 0, h, w, h, w, h / 2 } },
    { w, h, polygon { 0, 0, w / 4, 0, w / 4, h * 3 / 4, w * 3 / 4, h * 3 / 4, w * 3 / 4, h, 0, h } },
    { w, h, boxed(0, 0, w / 2, h / 4, 0), boxed(w / 2, h / 2, h / 2, h / 2, 0, true) },
    { w, h, polygon { 0, 0, w, h * 3 / 4, w, h / 4, 0, h } },
    { w * 2, h * 3, boxed(w, h / 4, w * 3 / 4, h / 2, 30), boxed(w / 2, h, h * 3 / 2, h / 2, 45, true) },
    { w / 2, h, boxed(0, 0, w / 2, h / 2, 0) },
    { w, h, boxed(0, 0, w, h, 0) },
  }
end

-- A collection of pictures. A tile is its size, then its shapes; a shape without an object is only painted.
local function tileset(files, name, tiles, attributes)
  attributes.name, attributes.columns, attributes.tilecount, attributes.tilewidth, attributes.tileheight =
    name, 0, #tiles, 1, 1
  for i, tile in ipairs(tiles) do
    local picture, width, height, objects = ("%s%d.xpm"):format(name, i), tile[1], tile[2], {}
    attributes.tilewidth, attributes.tileheight =
      math.max(attributes.tilewidth, width), math.max(attributes.tileheight, height)
    for j = 3, #tile do
      objects[#objects + 1] = tile[j][1] or nil
    end
    files[picture] = xpm(width, height, "#ffffff", function(x, y)
      for j = 3, #tile do
        if tile[j][2](x, y) then return true end
      end
    end)
    local image = tag("image", { source = picture, width = width, height = height })
    attributes[#attributes + 1] = tag("tile", { id = i - 1, image, objects[1] and tag("objectgroup", objects) or "" })
  end
  files[name .. ".tsx"] = tag("tileset", attributes)
end

-- A tile without shapes, whose picture is a cell of the map.
local function whole_cell(map)
  local w, h, side = map.tilewidth, map.tileheight, map.hexsidelength or 0
  local x, y = map.staggeraxis == "x" and side / 2 or 0, map.staggeraxis == "y" and side / 2 or 0
  local outline =
    { w / 2 - x, 0, w / 2 + x, 0, w, h / 2 - y, w, h / 2 + y, w / 2 + x, h, w / 2 - x, h, 0, h / 2 + y, 0, h / 2 - y }
  return { w, h, { false, function(u, v) return map.orientation == "orthogonal" or encloses(outline, u, v) end } }
end

local function covers_all() return true end

local SHAPED, SHIFTED, WHOLE, PLAIN = 1, 8, 15, 16 -- gids, numbered as Tiled would

local function add_tilesets(files, map, alignment)
  local w, h = map.tilewidth, map.tileheight
  tileset(files, "shaped", shaped_tiles(w, h), {})
  tileset(files, "shifted", shaped_tiles(w, h), { tag("tileoffset", { x = 7, y = -12 }), objectalignment = alignment })
  tileset(files, "plain", { whole_cell(map), { 24, 16, { false, covers_all } } }, {})
  for _, entry in ipairs { { SHAPED, "shaped" }, { SHIFTED, "shifted" }, { WHOLE, "plain" } } do
    map[#map + 1] = tag("tileset", { firstgid = entry[1], source = entry[2] .. ".tsx" })
  end
end

local function whole(random, low, high) return math.floor(random(low, high + 1)) end

local function shaped_gid(random, flags)
  return whole(random, 0, 1) * (SHIFTED - SHAPED) + SHAPED + whole(random, 0, 6) + flags * 0x10000000
end

local function tile_layer(map, format, random, attributes)
  local function cells(count)
    local gids = {}
    for i = 1, count do
      local luck = random(0, 1)
      gids[i] = luck < 0.04 and WHOLE or luck < 0.16 and shaped_gid(random, whole(random, 0, 15)) or 0
    end
    return tmx.encode(gids, format)
  end
  local function chunk(x, y) return tag("chunk", { cells(256), x = x, y = y, width = 16, height = 16 }) end
  local content = map.infinite == 1 and chunk(-16, -16) .. chunk(0, 0) or cells(map.width * map.height)
  attributes[1], attributes.width, attributes.height = tmx.data(content, format), map.width, map.height
  return tag("layer", attributes)
end

local FIGURES = {
  function() return {} end,
  function() return { "<ellipse/>" } end,
  function() return { "<ellipse/>", width = 30, height = 30 } end,
  function() return { tmx.points("polygon", { 0, 0, 50, 0, 50, 40, 30, 12, 0, 45 }) } end,
  function() return { tmx.points("polygon", { 0, 0, 27, 81, -43, 31, 43, 31, -27, 81 }) } end, -- a pentagram
  function() return { tmx.points("polyline", { 0, 0, 30, 10, 35, 45, -10, 30 }) } end,
  function(random) return { gid = shaped_gid(random, 4 * whole(random, 0, 3)) } end,
  function(random) return { gid = shaped_gid(random, 4 * whole(random, 0, 3)) } end,
  function(random) return { gid = SHIFTED + whole(random, 0, 4) + 0x40000000 * whole(random, 0, 3) } end,
  function() return { gid = PLAIN } end,
  function() return { template = "crate.tx" } end,
  function() return { template = "wedge.tx" } end,
}

local function object_layer(files, map, random)
  local layer, iso = { name = "Objects", color = "#ffffff", offsetx = 11, offsety = 6 }, map.orientation == "isometric"
  local across = map.width * (iso and map.tileheight or map.tilewidth) * (map.staggeraxis == "x" and 0.5 or 1)
  local down = map.height * map.tileheight * (map.staggeraxis == "y" and 0.5 or 1)
  for id = 1, 2 * #FIGURES do
    local object = FIGURES[id % #FIGURES + 1](random)
    object.id, object.x, object.y = id, whole(random, 0, across * 4) / 4, whole(random, 0, down * 4) / 4
    object.rotation = id > #FIGURES and whole(random, -180, 180) or nil
    if not (object.template or object.width) then
      object.width, object.height = whole(random, 20, 60), whole(random, 20, 60)
    end
    layer[#layer + 1] = tag("object", object)
    -- In an isometric map Tiled also draws an ellipse's frame, so put a line there.
    if iso and object[1] == "<ellipse/>" then
      local w, h = object.width, object.height
      object.id, object[1] = 100 + id, tmx.points("polyline", { 0, 0, w, 0, w, h, 0, h, 0, 0 })
      layer[#layer + 1] = tag("object", object)
    end
  end
  local crate = tag("object", { gid = 3, width = 50, height = 40, name = "crate", tmx.properties { friction = 0.25 } })
  files["crate.tx"] = tag("template", { tag("tileset", { firstgid = 1, source = "shifted.tsx" }), crate })
  files["wedge.tx"] = tag("template", { tag("object", { tmx.points("polygon", { 0, 0, 40, 0, 40, -25 }) }) })
  return tag("objectgroup", layer)
end

local function scene(seed, map, format, alignment)
  local files, random = { ["origin.xpm"] = xpm(1, 1, "#ff0000", covers_all) }, support.random(seed)
  map.version, map.width, map.height, map.tilewidth, map.tileheight =
    "1.8", 14, 15, map.tilewidth or 40, map.tileheight or 32
  add_tilesets(files, map, alignment)
  local inner = tag(
    "group",
    { name = "Inner", offsetx = -4, offsety = 9, tile_layer(map, format, random, { name = "Moved", offsetx = 2 }) }
  )
  map[#map + 1] = tile_layer(map, format, random, { name = "Tiles" })
  map[#map + 1] = tag("group", { name = "Outer", offsetx = 13, offsety = -20, inner, object_layer(files, map, random) })
  map[#map + 1] = tag("imagelayer", { name = "Origin", tag("image", { source = "origin.xpm", width = 1, height = 1 }) })
  files["map.tmx"] = tag("map", map)
  return files
end

local function staggered(axis, index, side, infinite)
  local orientation = side and "hexagonal" or "staggered"
  return {
    orientation = orientation,
    staggeraxis = axis,
    staggerindex = index,
    hexsidelength = side,
    infinite = infinite,
  }
end

-- Isometric cells are 2 by 1: on any other grid, Tiled 1.8 paints an ellipse outside its own frame.
local SCENES = {
  { "orthogonal", { orientation = "orthogonal", tilewidth = 32 }, "csv", "center" },
  { "orthogonal, oblong", { orientation = "orthogonal" }, "xml", "topleft" },
  { "orthogonal, infinite", { orientation = "orthogonal", infinite = 1 }, "zlib", "right" },
  { "isometric", { orientation = "isometric", tilewidth = 64 }, "base64", "bottomleft" },
  {
    "isometric, infinite",
    { orientation = "isometric", infinite = 1, tilewidth = 48, tileheight = 24 },
    "gzip",
    "top",
  },
  { "staggered rows", staggered("y", "odd"), "gzip", "topright" },
  { "staggered columns, infinite", staggered("x", "even", nil, 1), "csv", "left" },
  { "hexagonal rows, infinite", staggered("y", "even", 16, 1), "base64", "bottom" },
  { "hexagonal columns", staggered("x", "odd", 18), "zlib", "bottomright" },
}

--- A list of `{ name, files }`. Each has a map.tmx, whose layers "Tiles" and "Outer" are to be solid, and which shows
--- one red pixel at its origin.
return function(seed)
  local scenes = {}
  for i, entry in ipairs(SCENES) do
    local map = {}
    for key, value in pairs(entry[2]) do
      map[key] = value
    end
    scenes[i] = { name = entry[1], files = scene(seed * 100 + i, map, entry[3], entry[4]) }
  end
  return scenes
end
