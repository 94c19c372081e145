-- Seeded random scenes in which nothing does work: a room, and trees of jointed bodies that start apart. A scene is
-- described in metres with y up, and can be built in other units, mirrored, or in the opposite order.
local r2 = require "rigid2d"
local support = require "spec.support"

local scenes = {}

local CELL, COLUMNS, ROOM = 2.2, 5, 7

--- Each is within a circle of radius `r`; `k` scales x and y, and may mirror.
local SHAPES = {
  function(r, k) return r2.circle(r * math.abs(k[1])) end,
  function(r, k) return r2.box(1.4 * r * math.abs(k[1]), 1.2 * r * math.abs(k[2])) end,
  function(r, k) return r2.box(1.6 * r * math.abs(k[1]), r * math.abs(k[2]), 0.2 * r * math.abs(k[1])) end,
  function(r, k) return r2.capsule(-0.6 * r * k[1], 0, 0.6 * r * k[1], 0, 0.35 * r * math.abs(k[1])) end,
  function(r, k) return r2.polygon({ -r, 0, 0.7 * r, -0.6 * r, 0.3 * r, 0.8 * r }):transformed { scale = k } end,
  function(r, k)
    local corner = r2.outline { -0.7, -0.7, 0.7, -0.7, 0.7, 0, 0, 0, 0, 0.7, -0.7, 0.7 }
    return corner:transformed { scale = { r * k[1], r * k[2] } }
  end,
}

scenes.JOINTS = { "revolute", "prismatic", "wheel", "distance", "rope", "weld", "mouse", "motor", "gear", "pulley" }

--- `options.springs` allows joints that store energy.
function scenes.describe(seed, options)
  local random = support.random(seed)
  local function choose(list) return list[math.floor(random(1, #list + 1))] end
  local scene = { bodies = {}, joints = {}, gravity = options.gravity or choose { 10, 10, 0 } }
  local ratio, bounciest = choose { 1, 30, 1000 }, choose { 0, 0.5, 1 }
  for i = 1, math.floor(random(3, options.bodies or 16)) do
    local cell = i - 1
    scene.bodies[i] = {
      shape = choose(SHAPES),
      radius = random(0.4, 0.9),
      x = (cell % COLUMNS - (COLUMNS - 1) / 2) * CELL + random(-0.15, 0.15),
      y = (math.floor(cell / COLUMNS) + 0.6) * CELL + random(-0.15, 0.15),
      angle = random(-3, 3),
      mass = ratio ^ choose { 0, 1, random(0, 1) },
      restitution = bounciest * choose { 0, 1, random(0, 1) },
      friction = choose { 0, 0.6, random(0, 1.5) },
      velocity = { random(-4, 4), random(-4, 4), random(-3, 3) },
    }
    if random(0, 1) < (options.jointed or 0.6) then
      local mate = choose { cell % COLUMNS > 0 and i - 1 or 0, math.max(i - COLUMNS, 0), 0 }
      scene.joints[#scene.joints + 1] = {
        type = choose(scenes.JOINTS),
        a = mate,
        b = i,
        share = random(0.3, 0.7),
        turn = random(-3, 3),
        ratio = random(0.5, 3),
        is_limited = random(0, 1) < 0.5,
        drag = choose { false, false, random(0, 20) },
        hertz = options.springs and choose { false, random(0.5, 8) },
      }
      -- Jointed bodies start at rest, so that the joint has nothing to stop at once.
      scene.bodies[i].velocity = { 0, 0, 0 }
      if mate > 0 then scene.bodies[mate].velocity = { 0, 0, 0 } end
    end
  end
  return scene
end

local function joint_options(scene, joint, bodies, k)
  local unit, kind = math.abs(k[1]), joint.type
  local b = scene.bodies[joint.b]
  local a = scene.bodies[joint.a] or { x = b.x + 0.5, y = b.y + 1 }
  local function point(x, y) return { x * k[1], y * k[2] } end
  local options = { type = kind, a = bodies[joint.a], b = bodies[joint.b] }
  if kind == "distance" or kind == "rope" or kind == "pulley" then
    options.anchor_a, options.anchor_b = point(a.x + 0.2, a.y), point(b.x, b.y + 0.2)
  elseif kind == "mouse" then
    options.anchor = point(b.x + 0.2, b.y)
  elseif kind == "motor" then
    options.max_force, options.max_torque = 5 * b.mass * unit, b.mass * unit ^ 2
  elseif kind ~= "gear" then
    options.anchor = point(a.x + joint.share * (b.x - a.x), a.y + joint.share * (b.y - a.y))
  end
  if kind == "pulley" then
    options.ground_a, options.ground_b = point(a.x, 30), point(b.x, 30)
  end
  if kind == "pulley" or kind == "gear" then options.ratio = joint.ratio end
  if kind == "prismatic" or kind == "wheel" then options.axis = point(r2.cos(joint.turn), r2.sin(joint.turn)) end
  if kind == "revolute" or options.axis then
    local travel = options.axis and 0.6 * unit or 0.6
    options.limits = (joint.is_limited or options.axis) and { -travel, travel } or nil
    local effort = kind == "prismatic" and "max_force" or "max_torque"
    options.motor = joint.drag and { speed = 0, [effort] = joint.drag * unit ^ (kind == "prismatic" and 1 or 2) } or nil
  end
  if joint.hertz and (kind == "revolute" or kind == "weld" or kind == "distance" or options.axis) then
    options.spring = { hertz = joint.hertz }
  end
  return options
end

local function indices(count, reversed)
  local list = {}
  for i = 1, count do
    list[i] = reversed and count + 1 - i or i
  end
  return list
end

--- `k` scales x and y, by factors of one size. Returns the world, and its bodies and joints in the scene's order.
function scenes.build(scene, k, reversed, springs)
  local unit, handedness = math.abs(k[1]), k[1] * k[2] > 0 and 1 or -1
  local world = r2.world { gravity = { 0, -scene.gravity * k[2] }, units_per_meter = unit }
  local room = r2.box(2 * ROOM + 8, 48):subtract(r2.box(2 * ROOM, 40))[1]
  world:add_body { type = "static", shape = room:transformed { scale = unit }, position = { 0, 20 * k[2] } }
  local bodies, joints = {}, {}
  for _, i in ipairs(indices(#scene.bodies, reversed)) do
    local body = scene.bodies[i]
    local shape = body.shape(body.radius, k)
    bodies[i] = world:add_body {
      shape = shape,
      density = body.mass / shape:area(),
      position = { body.x * k[1], body.y * k[2] },
      angle = body.angle * handedness,
      velocity = { body.velocity[1] * k[1], body.velocity[2] * k[2] },
      angular_velocity = body.velocity[3] * handedness,
      restitution = body.restitution,
      friction = body.friction,
    }
  end
  for _, i in ipairs(indices(#scene.joints, reversed)) do
    if springs or scene.joints[i].type ~= "mouse" then
      joints[#joints + 1] = world:add_joint(joint_options(scene, scene.joints[i], bodies, k))
    end
  end
  return world, bodies, joints
end

--- Kinetic and gravitational, in joules.
function scenes.energy(scene, bodies, k)
  local sum, unit = 0, math.abs(k[1])
  for _, body in ipairs(bodies) do
    local vx, vy = body:velocity()
    local _, y = body:center_of_mass()
    local kinetic = body:mass() * (vx * vx + vy * vy) + body:inertia() * body:angular_velocity() ^ 2
    sum = sum + kinetic / 2 / unit ^ 2 + body:mass() * scene.gravity * y / k[2]
  end
  return sum
end

--- How far the joint is from holding, in the world's units.
function scenes.opening(joint)
  local kind = joint:type()
  local ax, ay, bx, by = joint:anchors()
  local apart = math.sqrt((bx - ax) ^ 2 + (by - ay) ^ 2)
  if kind == "revolute" or kind == "weld" then return apart end
  if kind == "rope" then return apart - joint:length() end
  if kind == "distance" then return joint:spring() and 0 or math.abs(apart - joint:length()) end
  if kind ~= "prismatic" and kind ~= "wheel" then return 0 end
  local along = math.abs(joint:translation())
  return math.max(math.sqrt(math.max(apart ^ 2 - along ^ 2, 0)), along - joint:limits()[2])
end

return scenes
