-- A force acts over time, and lasts for one step. An impulse acts at once. Off centre, either also turns the body.
local r2 = require "rigid2d"

local world = r2.world()
local function crate(y) return world:add_body { shape = r2.box(1, 1), density = 2, position = { 0, y } } end
local pushed, tapped, kicked, spun = crate(0), crate(3), crate(6), crate(9)

tapped:add_force(6, 0) -- 6 N for 1/60 s
kicked:add_impulse(6, 0) -- 6 N s
spun:add_impulse_at_pos(6, 0, 0, 0.5) -- the same, at the top edge
for _ = 1, 60 do
  pushed:add_force(6, 0) -- 6 N for 1 s: as much momentum as the kick, but it arrives later
  world:step(1 / 60)
end

print "Four 2 kg crates, after one second:\n"
print(("%-24s %8s %8s %8s"):format("", "m", "m/s", "rad/s"))
local function show(what, body)
  print(("%-24s %8.2f %8.2f %8.2f"):format(what, (body:position()), (body:velocity()), body:angular_velocity()))
end
show("a force, once", tapped)
show("a force, every step", pushed)
show("an impulse", kicked)
show("an impulse, off centre", spun)
