-- What made version_1_loads.save, with release 0.1.0: loads at rest, which that release held with stiffened springs.
-- The file is never made again. Run from the project's root.
local r2 = require "rigid2d"
assert(r2.version == "0.1.0")

local world = r2.world { gravity = { 0, -10 }, can_sleep = false }
local previous = world:add_body { type = "static", shape = r2.box(100, 2), position = { 0, -1 } }
for i = 0, 2 do
  world:add_body { shape = r2.box(1, 1), density = i == 2 and 1000 or 1, position = { -10, i + 0.5 } }
end
for i = 0, 24 do
  world:add_body { shape = r2.box(1, 1), position = { 10, i + 0.5 } }
end
for i = 0, 10 do
  local link =
    world:add_body { shape = r2.box(0.1, 0.5), density = i == 10 and 2000 or 20, position = { 0, 9.75 - i / 2 } }
  world:add_joint { type = "revolute", a = previous, b = link, anchor = { 0, 10 - i / 2 } }
  previous = link
end
for _ = 1, 900 do
  world:step(1 / 60)
end

local file = assert(io.open("spec/samples/version_1_loads.save", "wb"))
assert(file:write(world:save()))
assert(file:close())
