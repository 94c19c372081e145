-- A scene with one of everything, and a valid call of each function that takes arguments. A call is a list of names and
-- values in turn. A method that is not here must take no arguments, and a setter takes its option's value.
local r2 = require "rigid2d"

local entry_points = {}

local function nothing() end

local function with(base, more)
  local both = {}
  for _, options in ipairs { base, more } do
    for key, value in pairs(options) do
      both[key] = value
    end
  end
  return both
end

local box = r2.box(1, 1)
local spring, stiff_spring = { hertz = 4, damping_ratio = 0.5, target = 0.2 }, { stiffness = 10, damping = 1 }
local hinge = { anchor = { 0, 1 }, limits = { -1, 1 }, motor = { speed = 1, max_torque = 5 }, spring = spring }
local tether = { anchor_a = { 0, 0.5 }, anchor_b = { 0, 1.5 } }

entry_points.joints = {
  revolute = with(hinge, { reference_angle = 0.1, enabled = true }),
  prismatic = with(hinge, { axis = { 0, 1 }, motor = { speed = 1, max_force = 5 } }),
  wheel = with(hinge, { axis = { 0, 1 } }),
  distance = with(
    tether,
    { length = 1, spring = stiff_spring, limits = { 0.5, 2 }, motor = { speed = 1, max_force = 5 } }
  ),
  rope = with(tether, { length = 1, collide_connected = true, break_force = 1e4, break_torque = 1e4, data = "rope" }),
  weld = with(tether, { spring = stiff_spring }),
  mouse = { anchor = { 0, 1.5 }, target = { 1, 2 }, max_force = 100, spring = { hertz = 4, damping_ratio = 1 } },
  motor = { velocity = { 1, 0 }, angular_velocity = 1, max_force = 10, max_torque = 10, offset = { 0, 1, 0.1 } },
  gear = { ratio = 2 },
  pulley = with(tether, { ground_a = { -1, 5 }, ground_b = { 1, 5 }, ratio = 2 }),
}

-- stylua: ignore
entry_points.options = {
  world = {
    gravity = { 0, -10 }, units_per_meter = 1, substeps = 4, can_sleep = true, bounce_threshold = 1, max_speed = 1000,
    sleep_speed = 0.05, push_speed = 3, layers = { "player" }, fixed_dt = 1 / 60, threads = 1, data = "world",
    max_angular_speed = 100, sweep_depth = 0.01, whole_step_flight = true,
  },
  body = {
    type = "dynamic", position = { 0.5, 0.5 }, angle = 0.1, scale = 1.5, velocity = { 1, -2 }, angular_velocity = 1,
    mass = 2, inertia = 1, local_center = { 0.1, 0 }, linear_damping = 0.1, angular_damping = 0.1, gravity_scale = 1,
    fixed_rotation = false, bullet = true, can_sleep = true, awake = true, enabled = true, data = "body",
  },
  collider = {
    shape = box, density = 2, friction = 0.5, restitution = 0.5, rolling_resistance = 0.1, surface_speed = 1,
    sensor = false, one_way = { 0, 1 }, hit_threshold = 1, layer = "player", group = 1, data = "collider",
    hit_speed = 1, review = true, enabled = true,
  },
  contact = { enabled = false, friction = 0.5, restitution = 0.5, surface_speed = 1 },
  character = {
    shape = box, position = { 1.2, 0.6 }, up = { 0, 1 }, max_slope = 0.5, step_height = 0.2, snap = 0.1,
    push_force = 100, mass = 5, layer = "player", group = 2, data = "character",
  },
}

--- Two stacked boxes with a joint of that type, a character, a lift and a sensor, on a floor.
function entry_points.scene(joint_type)
  local world = r2.world(entry_points.options.world)
  local scene = { world = world, shape = r2.box(1, 2, 0.1) }
  local floor = world:add_body { type = "static", shape = r2.tiles({ "#####", "##.##" }, 4, -1), position = { -10, 0 } }
  scene.tiles = floor:collider()
  scene.sensor =
    world:add_body({ type = "static", shape = r2.circle(1), position = { 0, 1 }, sensor = true }):collider()
  scene.base = world:add_body { shape = box, position = { 0, 0.5 }, review = true }
  scene.body = world:add_body { shape = box, position = { 0, 1.5 }, restitution = 0.3, hit_threshold = 0 }
  scene.lift = world:add_body { type = "kinematic", shape = box, position = { -1, 0.5 } }
  scene.collider = scene.body:collider()
  joint_type = joint_type or "rope"
  scene.joint =
    world:add_joint(with(entry_points.joints[joint_type], { type = joint_type, a = scene.base, b = scene.body }))
  scene.character = world:add_character(entry_points.options.character)
  world:step(1 / 60)
  scene.checkpoint, scene.contact = world:checkpoint(), world:pending()()
  return scene
end

--- Stands for that member of the scene that a call is made in.
local function own(member)
  return setmetatable({}, { __call = function(_, scene) return scene[member] end })
end

local transform = { position = { 0.5, 1 }, angle = 0.3, scale = 2 }
local filter = { layers = { "default", "player" }, ignore = { own "base" }, sensors = true, inside = true }
local drawer = { circle = nothing, polygon = nothing, line = nothing }
local triangle = { 0, 0, 4, 0, 0, 4 }
local ray = { "from", -3, "from", 1.5, "to", 3, "to", 1, "filter", filter }
local two_shapes = { "a", box, "transform_a", transform, "b", r2.circle(1), "transform_b", transform }
local ends = { "x1 start", 0, "y1 start", 0, "x2 end", 1, "y2 end", 1 }
local cutter = { "other", box, "transform", transform }
local point = { "point", 0.2, "point", 1.4 }
local pair_of_layers = { "layer_a", "default", "layer_b", "player" }

-- stylua: ignore
entry_points.calls = {
  r2 = {
    world = { "options", entry_points.options.world },
    load = { "save", entry_points.scene().world:save(), "options", { threads = 1, decode = tostring } },
    sin = { "angle", 1 },
    cos = { "angle", 1 },
    atan2 = { "y", 1, "x", 2 },
    circle = { "radius", 1 },
    box = { "width", 1, "height", 2, "rounding", 0.1 },
    polygon = { "points", triangle, "rounding", 0.1 },
    hull = { "points", { { 0, 0 }, { x = 4, y = 0 }, { 0, 4 } } },
    outline = { "points", triangle, "holes", { { 1, 1, 2, 1, 1, 2 } } },
    outlines = { "rings ring", { triangle, { 1, -1, 2, 1, 1, 2 } } },
    ellipse = { "width", 1, "height", 2 },
    capsule = with(ends, { [9] = "radius", [10] = 0.5 }),
    segment = ends,
    chain = { "points", triangle, "loop", true },
    tiles = { "rows", { "#.", { 1, 0 } }, "width", 1, "height", -1, "solid", { "#", 1 } },
    shape = { "options", { type = "box", width = 1, height = 2, rounding = 0.1 } },
    collide = two_shapes,
    distance = two_shapes,
  },
  shape = {
    inertia = { "mass", 2 },
    mass_properties = { "density", 2 },
    transformed = { "transform", with(transform, { scale = { 2, -1 } }) },
    split = ends,
    subtract = cutter,
    union = cutter,
    intersect = cutter,
    vertices = { "transform", transform },
    aabb = { "transform", transform },
    contains = with(point, { [5] = "transform", [6] = transform }),
    draw = { "drawer", drawer, "transform", transform },
  },
  world = {
    step = { "dt", 1 / 60 },
    update = { "elapsed", 0.04, "before_step", nothing, "after_step", nothing },
    add_body = { "options", with(entry_points.options.collider, entry_points.options.body) },
    add_character = { "options", entry_points.options.character },
    add_layer = { "name", "enemy" },
    body = { "id", 5 },
    collider = { "id", 6 },
    joint = { "id", 11 },
    character = { "id", 12 },
    collides = pair_of_layers,
    set_collides = with(pair_of_layers, { [5] = "flag collides", [6] = false }),
    material = pair_of_layers,
    set_material = with(pair_of_layers, { [5] = "material", [6] = { friction = 0.5, restitution = 0.5 } }),
    explode = { "options", { position = { 2, 2 }, radius = 5, impulse = 2, filter = filter, shielding = true } },
    pending = pair_of_layers,
    events = { "kind", "begin", "layer_a", "default", "layer_b", "player" },
    raycast = ray,
    raycast_all = ray,
    shapecast = { "shape", box, "transform", transform, "motion", 1, "motion", -2, "filter", filter },
    query_point = with(point, { [5] = "filter", [6] = "player" }),
    query_box = { "corner", -1, "corner", 0, "corner", 1, "corner", 2, "filter", filter },
    query_bounds = { "corner", -1, "corner", 0, "corner", 1, "corner", 2, "filter", filter },
    query_shape = { "shape", box, "transform", transform, "filter", filter },
    nearest = with(point, { [5] = "max_distance", [6] = 10, [7] = "filter", [8] = filter }),
    checkpoint = { "old checkpoint", own "checkpoint" },
    restore = { "checkpoint", own "checkpoint" },
    save = { "options", { drop_data = true, encode = tostring } },
    draw = { "drawer", drawer, "options",
      { joints = true, contacts = true, aabbs = true, centers = true, view = { -5, -5, 5, 5 } } },
  },
  body = {
    add_force = { "force", 1, "force", 2 },
    add_torque = { "torque", 1 },
    add_force_at_pos = { "force", 1, "force", 2, "pos", 0.1, "pos", 0.2 },
    add_force_at_world_point = { "force", 1, "force", 2, "point", 0.1, "point", 1.2 },
    add_impulse = { "impulse", 1, "impulse", 2 },
    add_angular_impulse = { "impulse", 1 },
    add_impulse_at_pos = { "impulse", { 1, 2 }, "pos", { x = 0.1, y = 0.2 } },
    add_impulse_at_world_point = { "impulse", 1, "impulse", 2, "point", 0.1, "point", 1.2 },
    velocity_at = point,
    to_world = point,
    to_local = point,
    move_to = { "position", 1, "position", 1, "angle", 0.5, self = "lift" },
    teleport = { "position", 1, "position", 1, "angle", 0.5 },
    collides = { "other", own "base" },
    set_collides = { "other", own "base", "flag collides", false },
    add_collider = { "options", entry_points.options.collider },
    contacts = { "filter", filter },
    touching = { "filter", filter },
  },
  collider = {
    contains = point,
    contacts = { "filter", filter },
    touching = { "filter", "default" },
    tile = { "row", 1, "column", 3, self = "tiles" },
    set_tile = { "row", 1, "column", 3, "value", 0, self = "tiles" },
    cell_at = with(point, { self = "tiles" }),
    set_fluid = { "fluid", { density = 2, drag = 1, flow = { 1, 0 } }, self = "sensor" },
    set_field = { "field", { strength = 5, falloff = 2, center = { 0, 0.5 } }, self = "sensor" },
  },
  contact = {},
  joint = { set_motor_speed = { "speed", 2 } },
  character = { move = { "motion", -0.5, "motion", -0.2 }, fits = { "shape", box } },
  checkpoint = {},
}

function entry_points.add_joint_call(joint_type)
  return { "options", with(entry_points.joints[joint_type], { type = joint_type, a = own "base", b = own "body" }) }
end

return entry_points
