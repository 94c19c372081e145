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
print(("rigid2d %s (%s) on %s"):format(r2.version, r2.simd, _VERSION))
