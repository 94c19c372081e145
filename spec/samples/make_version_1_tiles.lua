-- What made version_1_tiles.save, with release 0.1.0. That file is never made again.
local r2 = require "rigid2d"
assert(r2.version == "0.1.0")

local world = r2.world { gravity = { 0, -10 } }
local rows = { ("#"):rep(70), ("#."):rep(10) .. ("#"):rep(50) }
world:add_body { type = "static", shape = r2.tiles(rows, 1), data = "ground" }
world:add_body { shape = r2.tiles({ ("#"):rep(40), "#.#" }, 0.1), position = { 62, 2 }, data = "raft" }
for x = 26, 58, 2 do
  world:add_body { shape = x % 4 == 0 and r2.box(1, 1) or r2.circle(0.5), position = { x, 2.5 } }
end
for _ = 1, 120 do
  world:step(1 / 60)
end
assert(world:stats().awake == 0)

local file = assert(io.open("spec/samples/version_1_tiles.save", "wb"))
assert(file:write(world:save()))
assert(file:close())
