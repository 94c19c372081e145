-- Uses the installed Lua modules: a ball falls onto a floor, and has its picture taken.
local r2 = require "rigid2d"

local world = r2.world { gravity = { 0, -10 }, threads = 2 }
world:add_body { type = "static", shape = r2.box(10, 2) }
local ball = world:add_body { shape = r2.circle(0.5), position = { 0, 3 } }
for _ = 1, 120 do
  world:step(1 / 60)
end

assert(math.abs(select(2, ball:position()) - 1.5) < 0.01, "the ball is not on the floor")
assert(r2.simd ~= "scalar", "the build has no SIMD back end")
assert(require("rigid2d.svg").render(world):find "<use", "the picture has no ball")
assert(require("rigid2d.love").draw)

local ground = { type = "tilelayer", name = "Ground", width = 2, height = 1, data = { 1, 0 } }
local tileset = { firstgid = 1, tilewidth = 8, tileheight = 8, image = "tiles.png" }
local map = { tilewidth = 8, tileheight = 8, tilesets = { tileset }, layers = { ground } }
local level = require("rigid2d.tiled").load(world, map, { solid = { "Ground" } })
assert(level.layers.Ground[1]:shape():area() == 64, "the map has no ground")
print(("rigid2d %s (%s) on %s"):format(r2.version, r2.simd, _VERSION))
