-- Holds rigid2d.tiled to Tiled itself: what collides is what tmxrasterizer draws, and every export gives one level.
-- usage, from the root of the checkout: lua5.4 spec/tiled/oracle.lua EMPTY_FOLDER [SEED]
local r2 = require "rigid2d"
local scenes = require "spec.tiled.scenes"
local tiled = require "rigid2d.tiled"

local folder, seed = assert(arg[1], "name a folder to work in") .. "/", tonumber(arg[2] or 1)

-- In pixels. Tiled strokes an object 2 wide and up to 2 above its place, and puts a dot on a polygon's first point.
local TILE_MARGIN, OBJECT_MARGIN, DOT = 1.5, 4, 7

local function run(format, ...)
  local command = ("cd '%s' && " .. format .. " >log 2>&1"):format(folder, ...)
  assert(os.execute(command), "this failed: " .. command)
end

local function load(name, options)
  local world = r2.world { units_per_meter = 32 * (options.scale or 1) }
  options.solid = { "Tiles", "Outer" }
  return world, tiled.load(world, folder .. name, options)
end

-- tmxrasterizer does not read templates.
local function rasterize(options)
  run("tmxrasterizer --no-smoothing %s detached.tmx map.ppm", options)
  local file = assert(io.open(folder .. "map.ppm", "rb"))
  local width, height, pixels = file:read("a"):match "^P6%s(%d+)%s(%d+)%s255%s(.*)"
  file:close()
  local picture, origin = { width = tonumber(width), height = tonumber(height) }, 0
  repeat
    origin = assert(pixels:find("\255\0\0", origin + 1, true), "the picture has no origin")
  until origin % 3 == 1
  picture.x, picture.y = math.floor(origin / 3) % picture.width, math.floor(origin / 3 / picture.width)
  function picture.lit(x, y) return pixels:byte(3 * (y * picture.width + x) + 2) > 0 end
  return picture
end

local function lit_near(picture, x, y, reach)
  for dy = -reach, reach do
    for dx = -reach, reach do
      if picture.lit(x + dx, y + dy) then return true end
    end
  end
end

local function on_dot(level, x, y, radius)
  for _, object in ipairs(level.objects) do
    if object.body:valid() and (object.x - x) ^ 2 + (object.y - y) ^ 2 < radius ^ 2 then return true end
  end
end

-- Each lit pixel must be near something solid, and each solid one near a lit one.
local function compare(picture, with_objects, options)
  local world, level = load("map.tmx", options)
  local scale, margin = options.scale or 1, with_objects and OBJECT_MARGIN or TILE_MARGIN
  local origin, down = options.position or { 0, 0 }, options.y_up and -scale or scale
  for _, object in ipairs(with_objects and {} or level.objects) do
    object.body:destroy()
  end
  local lit, wrong = 0, {}
  for y = OBJECT_MARGIN, picture.height - 1 - OBJECT_MARGIN, 2 do
    for x = OBJECT_MARGIN, picture.width - 1 - OBJECT_MARGIN, 2 do
      local u, v = origin[1] + (x - picture.x + 0.5) * scale, origin[2] + (y - picture.y + 0.5) * down
      local agrees
      if picture.lit(x, y) then
        lit, agrees = lit + 1, world:nearest(u, v, margin * scale) or on_dot(level, u, v, DOT * scale)
      else
        agrees = not world:nearest(u, v, 0.1 * scale) or lit_near(picture, x, y, math.ceil(margin))
      end
      if not agrees then wrong[#wrong + 1] = ("%d, %d"):format(x, y) end
    end
  end
  assert(lit > 2000, "the picture is nearly empty")
  assert(#wrong == 0, ("%d pixels of map.ppm disagree, the first at %s"):format(#wrong, wrong[1]))
end

local function summary(world, level)
  local lines = { world:hash() }
  for _, object in ipairs(level.objects) do
    local format = "%d %s %s %.9g %.9g %.9g %s"
    lines[#lines + 1] =
      format:format(object.id, object.name, object.class, object.x, object.y, object.angle, object.properties.friction)
  end
  return table.concat(lines, "\n")
end

local EXPORTS = {
  { "tmx --detach-templates", "detached.tmx" },
  { "json", "map.tmj" },
  { "lua", "map.lua" },
  { "json --embed-tilesets --detach-templates", "whole.json" },
  { "lua --embed-tilesets --detach-templates", "whole.lua" },
}

for i, scene in ipairs(scenes(seed)) do
  print(scene.name)
  for name, text in pairs(scene.files) do
    assert(assert(io.open(folder .. name, "wb")):write(text)):close()
  end
  local expected = summary(load("map.tmx", {}))
  for _, export in ipairs(EXPORTS) do
    run("tiled --export-map %s map.tmx %s", export[1], export[2])
    assert(summary(load(export[2], {})) == expected, export[2] .. " gives another level")
  end
  local settings = { {}, { y_up = true, scale = 1 / 32, position = { -300, 70 } } }
  compare(rasterize "--hide-layer Objects", false, settings[(i + seed) % 2 + 1])
  compare(rasterize "", true, settings[(i + seed + 1) % 2 + 1])
end
