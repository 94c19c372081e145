-- The measure of rigid2d.tiled. Maps are read from memory, so the time is that of decoding and building.
local parts = require "scenes.parts"

local ROCK, SLOPE, ICE, MIRRORED = 1, 2, 3, 0x80000000

local LUA_EXPORT = [[
return {
  orientation = "$ORIENTATION", width = $SIDE, height = $SIDE, tilewidth = 16, tileheight = 16,
  tilesets = { { name = "cave", firstgid = 1, tilewidth = 16, tileheight = 16, image = "cave.png", tiles = {
    { id = 1, objectGroup = { objects = {
      { polygon = { { x = 0, y = 16 }, { x = 16, y = 16 }, { x = 16, y = 0 } } },
    } } },
    { id = 2, properties = { friction = 0.1 } },
  } } },
  layers = { { type = "tilelayer", name = "Ground", width = $SIDE, height = $SIDE, data = { $CELLS } } },
}]]

-- Noise, which leaves few cells to merge: 35% rock, 5% slopes and 5% ice.
local function cells(count)
  local rand, gids = parts.random(4), {}
  for i = 1, count do
    local luck = rand(0, 100)
    gids[i] = luck < 35 and ROCK or luck < 38 and SLOPE or luck < 40 and SLOPE + MIRRORED or luck < 45 and ICE or 0
  end
  return table.concat(gids, ", ")
end

local function load_time(r2, settings, orientation, side)
  local text = LUA_EXPORT:gsub("%$(%u+)", { ORIENTATION = orientation, SIDE = side, CELLS = cells(side * side) })
  local tiled, best = require "rigid2d.tiled", math.huge
  for _ = 0, settings.repeats do
    local world = r2.world { units_per_meter = 16 }
    collectgarbage()
    local start = settings.now()
    tiled.load(world, "cave.lua", { solid = { "Ground" }, read = function() return text end })
    world:step(1 / 60)
    best = math.min(best, settings.now() - start)
    world:destroy()
  end
  return best
end

return function(r2, settings, report)
  local large = load_time(r2, settings, "orthogonal", 1000)
  report("1000 x 1000 cells", large, "ms", 1000)
  report("against a tenth of the cells", large / load_time(r2, settings, "orthogonal", 316), "times", 15)
  local isometric = load_time(r2, settings, "isometric", 316)
  report("isometric, 316 x 316", isometric, "ms")
  report("against a tenth of the cells", isometric / load_time(r2, settings, "isometric", 100), "times", 15)
end
