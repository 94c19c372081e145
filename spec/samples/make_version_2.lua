-- What made version_2.save: the world of version 1's sample, with all that version 2 adds. Once released, that file is
-- never made again. Run from the project's root.
local bytes = require "spec.replay.save_bytes"
local r2 = require "rigid2d"

local world = r2.load(bytes.sample "version_1")

world:set_sleep_speed(0.125)
world:set_push_speed(4.5)

local slope, half = r2.polygon { 0, 0, 1, 0, 1, 1 }, r2.polygon { 0, 0, 1, 0, 1, 0.5, 0, 0.5 }
local slopes = r2.shape {
  type = "tiles",
  rows = { { "#", "/", 7, "step", "grass" }, ("."):rep(39) .. "#" },
  width = 1,
  solid = { "#", 7 },
  shapes = { ["/"] = slope, step = { half, half:transformed { position = { 0, 0.5 } } } },
}
world
  :add_body({ type = "static", shape = slopes, position = { 0, -50 }, data = "slopes" })
  :collider()
  :set_tile(2, 1, "/")
local bitten = r2.box(4, 4):subtract(r2.box(1, 1))[1]
world:add_body { type = "static", shape = bitten, position = { 0, -60 }, data = "bitten" }

-- Some steps, so that the history is this version's own.
for _ = 1, 5 do
  world:step(1 / 50)
end

local file = assert(io.open("spec/samples/version_2.save", "wb"))
assert(file:write(world:save()))
assert(file:close())
