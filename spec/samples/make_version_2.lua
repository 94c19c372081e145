-- What made version_2.save: the world of version 1's sample, with all that version 2 adds. Once released, that file is
-- never made again. Run from the project's root.
local bytes = require "spec.replay.save_bytes"
local r2 = require "rigid2d"

local world = r2.load(bytes.sample "version_1")

world:set_sleep_speed(0.125)
world:set_push_speed(4.5)

-- Some steps, so that the history is this version's own.
for _ = 1, 5 do
  world:step(1 / 50)
end

local file = assert(io.open("spec/samples/version_2.save", "wb"))
assert(file:write(world:save()))
assert(file:close())
