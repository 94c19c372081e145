-- Joints that hold a length: distance, rope and pulley.
local Body = require "rigid2d.love.physics.body"
local Joint = require "rigid2d.love.physics.joint"
local check = require "rigid2d.love.physics.check"

local constructors = {}

local function distance(ax, ay, bx, by) return math.sqrt((bx - ax) ^ 2 + (by - ay) ^ 2) end

local function apply_length(joint) joint.native:set_length(math.max(joint.length, 0)) end

local function is_off_center(body, x, y) return body.inertia > 0 and (x ~= body.center_x or y ~= body.center_y) end

local function soften_spring(joint)
  local anchors = joint.anchors
  if joint.frequency <= 0 then return end
  if
    joint.softening
    or is_off_center(joint.a, anchors[1], anchors[2])
    or is_off_center(joint.b, anchors[3], anchors[4])
  then
    local ax, ay, bx, by = Joint.anchors(joint)
    local length = distance(ax, ay, bx, by)
    if length > 0 then Joint.soften_spring(joint, ax, ay, (bx - ax) / length, (by - ay) / length) end
  end
end

local Distance = Joint.class:extend "DistanceJoint"
Joint.add_number(Distance, "Length", "length", 1, apply_length, check.coordinate)
Joint.add_number(Distance, "Frequency", "frequency", 0, Joint.apply_spring)
Joint.add_number(Distance, "DampingRatio", "damping_ratio", 0, Joint.apply_spring)
Distance:publish()

function constructors.newDistanceJoint(a, b, x1, y1, x2, y2, collides)
  a, b = Joint.check_bodies(Body.class, a, b)
  local from, to = Joint.check_point(a.world, x1, y1), Joint.check_point(a.world, x2, y2)
  local joint = { type = "distance", a = a, b = b, collides = check.switch(collides, false), steer = soften_spring }
  joint.length, joint.frequency, joint.damping_ratio = distance(from[1], from[2], to[1], to[2]), 0, 0
  return (Joint.new(Distance, joint, { type = "distance", anchor_a = from, anchor_b = to }, from, to))
end

local Rope = Joint.class:extend "RopeJoint"
Joint.add_number(Rope, "MaxLength", "length", 1, apply_length, check.coordinate)
Rope:publish()

function constructors.newRopeJoint(a, b, x1, y1, x2, y2, length, collides)
  a, b = Joint.check_bodies(Body.class, a, b)
  local from, to = Joint.check_point(a.world, x1, y1), Joint.check_point(a.world, x2, y2)
  length = check.coordinate(length, "maxLength") / a.world.scale
  local joint = { type = "rope", a = a, b = b, collides = check.switch(collides, false), length = length }
  local options = { type = "rope", anchor_a = from, anchor_b = to, length = math.max(length, 0) }
  return (Joint.new(Rope, joint, options, from, to))
end

local Pulley = Joint.class:extend "PulleyJoint"
Pulley:add_getter("getRatio", "ratio")

function Pulley.methods:getGroundAnchors()
  local joint = Pulley.check(self)
  local scale, a, b = joint.world.scale, joint.ground_a, joint.ground_b
  return a[1] * scale, a[2] * scale, b[1] * scale, b[2] * scale
end

-- LÖVE 11 gives the lengths that the pulley was made with.
for _, side in ipairs { "A", "B" } do
  Pulley.methods["getLength" .. side] = function(self)
    local joint = Pulley.check(self)
    return joint.lengths[side] * joint.world.scale
  end
end

Pulley:publish()

local function shift_pulley(joint, dx, dy)
  for _, name in ipairs { "ground_a", "ground_b" } do
    joint[name] = { joint[name][1] + dx, joint[name][2] + dy }
    joint.native["set_" .. name](joint.native, joint[name])
  end
end

function constructors.newPulleyJoint(a, b, gx1, gy1, gx2, gy2, x1, y1, x2, y2, ratio, collides)
  a, b = Joint.check_bodies(Body.class, a, b)
  local from, to = Joint.check_point(a.world, x1, y1), Joint.check_point(a.world, x2, y2)
  local joint = { type = "pulley", a = a, b = b, collides = check.switch(collides, true), shift = shift_pulley }
  joint.ground_a, joint.ground_b = Joint.check_point(a.world, gx1, gy1), Joint.check_point(a.world, gx2, gy2)
  joint.ratio = check.number(ratio, "ratio", 1)
  joint.lengths = {
    A = distance(from[1], from[2], joint.ground_a[1], joint.ground_a[2]),
    B = distance(to[1], to[2], joint.ground_b[1], joint.ground_b[2]),
  }
  local options = { type = "pulley", anchor_a = from, anchor_b = to, ratio = joint.ratio }
  options.ground_a, options.ground_b = joint.ground_a, joint.ground_b
  return (Joint.new(Pulley, joint, options, from, to))
end

return constructors
