-- What made version_1.save. That file stands for the saves that players have, so it is never made again: a new format
-- gets a sample of its own. Run from the project's root.
local r2 = require "rigid2d"

local world = r2.world {
  gravity = { 0, -20 },
  units_per_meter = 2,
  substeps = 5,
  bounce_threshold = 1.5,
  max_speed = 500,
  fixed_dt = 1 / 50,
  layers = { "player", "coin", "ghost" },
  data = "sample",
}
world:set_collides("player", "ghost", false)

local function add(name, options)
  options.data = name
  return world:add_body(options)
end

add("floor", { type = "static", shape = r2.box(400, 2), position = { 0, -1 } })
add("tiles", { type = "static", shape = r2.tiles({ "###", "#.#" }, 1, -0.5), position = { -40, 1 } })
add("chain", { type = "static", shape = r2.chain({ 0, 0, 4, 0, 2, 3 }, true), position = { -50, 0 } })
add("ledge", { type = "static", shape = r2.segment(-2, 0, 2, 0), position = { -30, 3 }, one_way = { 0, 1 } })
add("belt", { type = "static", shape = r2.box(4, 1, 0.1), position = { -20, 0.5 }, surface_speed = 2 })
add("coin", { type = "static", shape = r2.circle(0.5), position = { -10, 1 }, sensor = true, layer = "coin" })
add("frame", { shape = r2.outline({ -2, 0, 2, 0, 2, 4, -2, 4 }, { { -1, 1, 1, 1, 0, 3 } }), position = { 10, 0 } })
add("sleeper", { shape = r2.polygon({ -1, 0, 1, 0, 0, 1 }, 0.1), position = { 20, 30 }, awake = false })
add("disabled", { shape = r2.hull { 0, 0, 1, 0, 0.2, 0.2, 0, 1 }, position = { 25, 30 }, enabled = false })
add("climber", { shape = r2.box(1, 1), position = { -30, 2.9 }, gravity_scale = 0, can_sleep = false })

local tuned = add("tuned", {
  position = { 30, 40 },
  angle = 0.5,
  scale = 1.5,
  velocity = { 3, 0 },
  mass = 7,
  inertia = 11,
  local_center = { 0.25, 0 },
  linear_damping = 0.5,
  angular_damping = 0.25,
  gravity_scale = -0.125,
  fixed_rotation = true,
  bullet = true,
  can_sleep = false,
})
tuned:add_collider { shape = r2.capsule(-1, 0, 1, 0, 0.25), density = 3, friction = 0.2, restitution = 0.4, data = 42 }
tuned:add_collider {
  shape = r2.box(1, 2):transformed { position = { 0, 2 }, angle = 1, scale = 0.5 },
  rolling_resistance = 0.1,
  hit_threshold = 9,
  layer = "ghost",
  group = 3,
  data = true,
}

local joints = {
  { type = "revolute", anchor = true, limits = { -1, 2 }, motor = { speed = 1.5, max_torque = 30 } },
  { type = "prismatic", anchor = true, axis = { 0, 1 }, spring = { stiffness = 80, damping = 4, target = 0.5 } },
  { type = "wheel", anchor = true, axis = { 0, 1 }, spring = { hertz = 4, damping_ratio = 0.75 } },
  { type = "distance", anchor_a = true, anchor_b = true, length = 2.5, break_force = 1e6, break_torque = 2e6 },
  { type = "rope", anchor_a = true, anchor_b = true, length = 4, collide_connected = true },
  { type = "weld", anchor = true },
  { type = "mouse", anchor = true, target = { 64, 11 }, max_force = 900 },
  { type = "motor", velocity = { 1, 0 }, angular_velocity = 2, max_force = 50, max_torque = 60 },
  { type = "gear", ratio = -2 },
  { type = "pulley", anchor_a = true, anchor_b = true, ground_a = { 80, 20 }, ground_b = { 82, 20 }, ratio = 1.5 },
}
for i, options in ipairs(joints) do
  local x = 36 + 4 * i
  if i % 2 == 0 or i == 9 then options.a = add(nil, { shape = r2.circle(0.5), position = { x - 2, 10 } }) end
  options.b, options.data = add(nil, { shape = r2.circle(0.5), position = { x, 10 } }), options.type
  options.anchor = options.anchor and { x, 10 }
  options.anchor_a, options.anchor_b = options.anchor_a and { x - 2, 10 }, options.anchor_b and { x, 10 }
  world:add_joint(options)
end

local hero = world:add_character {
  shape = r2.capsule(0, -0.5, 0, 0.5, 0.5),
  position = { -10, 1.1 },
  up = { 0, 1 },
  max_slope = 0.9,
  step_height = 0.4,
  snap = 0.3,
  push_force = 123,
  layer = "player",
  data = "hero",
}
local lift = add("lift", { type = "kinematic", shape = r2.box(2, 0.5), position = { -60, 5 } })
local doomed = add("doomed", { shape = r2.box(1, 1), position = { 0, 0.5 } })
for _ = 1, 10 do
  hero:move(0, -0.5)
  world:step(1 / 50)
end

-- The last step has a begin, a hit and a break. Forces, a target, ends and some time are left waiting.
add("hammer", { shape = r2.box(1, 1), position = { 4, 0.5 }, velocity = { 0, -5 }, hit_threshold = 1 })
local weight = add("weight", { shape = r2.box(1, 1), position = { -70, 20 } })
world:add_joint { type = "weld", b = weight, anchor = { -70, 20 }, break_force = 1, data = "thread" }
world:update(0.03)
tuned:add_force(5, 6)
tuned:add_torque(7)
lift:move_to(-59, 6, 0.25)
doomed:destroy()
add("gem", { type = "static", shape = r2.circle(0.1), position = { -10.7, 1 }, sensor = true, layer = "coin" })
hero:move(-0.2, -0.1)

local file = assert(io.open("spec/samples/version_1.save", "wb"))
assert(file:write(world:save()))
assert(file:close())
