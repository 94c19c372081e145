-- What made version_2.save: the world of version 1's sample, with all that version 2 adds. Once released, that file is
-- never made again. Run from the project's root.
local bytes = require "spec.replay.save_bytes"
local r2 = require "rigid2d"

local world = r2.load(bytes.sample "version_1")

world:set_sleep_speed(0.125)
world:set_push_speed(4.5)
world:set_max_angular_speed(90)
world:set_sweep_depth(0.25)
world:set_whole_step_flight(true)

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

world:set_material("default", "default", { restitution = 0.125 })
local pond = { type = "static", shape = r2.box(8, 4), position = { 0, -80 }, sensor = true, data = "pond" }
pond.fluid, pond.field = { density = 2, drag = 3, flow = { 0.5, 0 } }, { strength = 4, falloff = 1, center = { 1, 2 } }
world:add_body(pond)

local function add(name, x, y, options)
  options = options or {}
  options.shape, options.position, options.data = r2.box(1, 1), { x, y }, name
  return world:add_body(options)
end
local shelf = add("shelf", 0, -100, { type = "static", review = true, hit_speed = 2 })
shelf:add_collider { shape = r2.circle(3), enabled = false }
add("vase", 0, -99)
local pinion, rack = add("pinion", 10, -100), add("rack", 10, -102)
pinion:set_collides(shelf, false)
local hinge =
  world:add_joint { type = "revolute", b = pinion, anchor = { 10, -100 }, reference_angle = 0.25, data = "hinge" }
local slide = world:add_joint { type = "prismatic", b = rack, anchor = { 10, -102 }, axis = { 1, 0 } }
world:add_joint { type = "gear", joint_a = hinge, joint_b = slide, ratio = 0.5, data = "gear over joints" }
world:add_joint { type = "motor", b = rack, offset = { 1, 2, 0.5 }, enabled = false, data = "idle" }
local winch = { type = "rope", b = add("load", 20, -105), anchor_a = { 20, -100 }, anchor_b = { 20, -105 } }
winch.motor, winch.data = { speed = -1, max_force = 500 }, "winch"
world:add_joint(winch)
for contact in world:pending() do
  contact:set_friction(0.75)
end

-- Some steps, so that the history is this version's own.
for _ = 1, 5 do
  world:step(1 / 50)
end

local file = assert(io.open("spec/samples/version_2.save", "wb"))
assert(file:write(world:save()))
assert(file:close())
