-- Joints that move a body along: friction, motor, mouse and gear.
local Body = require "rigid2d.love.physics.body"
local Joint = require "rigid2d.love.physics.joint"
local check = require "rigid2d.love.physics.check"

local number, coordinate = check.number, check.coordinate

local constructors = {}

local function apply_force(joint) joint.native:set_max_force(joint.max_force) end
local function apply_torque(joint) joint.native:set_max_torque(joint.max_torque) end

local function new_driving_class(name)
  local class = Joint.class:extend(name)
  Joint.add_number(class, "MaxForce", "max_force", 1, apply_force, check.not_negative)
  Joint.add_number(class, "MaxTorque", "max_torque", 2, apply_torque, check.not_negative)
  return class
end

-- ---- Friction ----

local Friction = new_driving_class "FrictionJoint"
Friction:publish()

function constructors.newFrictionJoint(a, b, x1, y1, ...)
  a, b = Joint.check_bodies(Body.class, a, b)
  local from = Joint.check_point(a.world, x1, y1)
  local to, collides = from, ...
  if select("#", ...) >= 2 then
    to, collides = Joint.check_point(a.world, ...), select(3, ...)
  end
  local joint =
    { type = "friction", a = a, b = b, collides = check.switch(collides, false), max_force = 0, max_torque = 0 }
  return (Joint.new(Friction, joint, { type = "motor" }, from, to))
end

-- ---- Motor: each update asks for the velocity that undoes a share of its error. ----

local function wake(joint) joint.native:set_velocity(joint.native:velocity()) end

local function steer_motor(joint, dt)
  local a, b, rate = joint.a.native, joint.b.native, joint.factor / dt
  if not (a:awake() or b:awake()) then return end
  local goal_x, goal_y = a:to_world(joint.offset[1], joint.offset[2])
  local x, y, angle = b:pose()
  joint.native:set_velocity(rate * (goal_x - x), rate * (goal_y - y))
  joint.native:set_angular_velocity(rate * (a:angle() + joint.angular_offset - angle))
end

local function check_factor(value, name)
  local factor = number(value, name)
  if factor < 0 or factor > 1 then check.reject(value, name, "from 0 to 1") end
  return factor
end

local Motor = new_driving_class "MotorJoint"
Joint.add_number(Motor, "AngularOffset", "angular_offset", 0, wake, coordinate)
Joint.add_number(Motor, "CorrectionFactor", "factor", 0, wake, check_factor)

function Motor.methods:getLinearOffset()
  local joint = Motor.check(self)
  return joint.offset[1] * joint.world.scale, joint.offset[2] * joint.world.scale
end

function Motor.methods:setLinearOffset(x, y)
  local joint = Motor.check(self)
  joint.offset = Joint.check_point(joint.world, x, y)
  wake(joint)
end

Motor:publish()

function constructors.newMotorJoint(a, b, factor, collides)
  a, b = Joint.check_bodies(Body.class, a, b)
  local joint = { type = "motor", a = a, b = b, steer = steer_motor, factor = number(factor, "correctionFactor", 0.3) }
  joint.collides = factor ~= nil and check.switch(collides, false)
  joint.offset, joint.angular_offset = { a.native:to_local(b.native:position()) }, b.native:angle() - a.native:angle()
  joint.max_force, joint.max_torque = a.world.meter, a.world.meter ^ 2 -- 1 N, and 1 N m
  return (Joint.new(Motor, joint, { type = "motor", max_force = joint.max_force, max_torque = joint.max_torque }))
end

-- ---- Mouse ----

-- In metres a second squared, its greatest pull; and the share of its body's spin that an update leaves.
local MOUSE_ACCELERATION, MOUSE_SPIN_KEPT = 1000, 0.98

local function check_frequency(value, name)
  local hertz = number(value, name)
  if hertz <= 0 then check.reject(value, name, "above 0") end
  return hertz
end

local function damp_spin(joint)
  local body = joint.b.native
  if joint.b.type == "dynamic" and body:awake() then
    body:set_angular_velocity(MOUSE_SPIN_KEPT * body:angular_velocity())
  end
end

local function shift_target(joint, dx, dy)
  joint.target = { joint.target[1] + dx, joint.target[2] + dy }
  joint.native:set_target(joint.target)
end

local Mouse = Joint.class:extend "MouseJoint"
Joint.add_number(
  Mouse,
  "MaxForce",
  "max_force",
  1,
  function(joint) joint.native:set_max_force(math.max(joint.max_force, 0)) end
)
Joint.add_number(Mouse, "Frequency", "frequency", 0, Joint.apply_spring, check_frequency)
Joint.add_number(Mouse, "DampingRatio", "damping_ratio", 0, Joint.apply_spring)

function Mouse.methods:getTarget()
  local joint = Mouse.check(self)
  return joint.target[1] * joint.world.scale, joint.target[2] * joint.world.scale
end

function Mouse.methods:setTarget(x, y)
  local joint = Mouse.check(self)
  joint.target = Joint.check_point(joint.world, x, y)
  joint.native:set_target(joint.target)
end

Mouse:publish()

function constructors.newMouseJoint(body, x, y)
  body = Body.class.check(body, "body")
  if body.type == "kinematic" then check.fail "a mouse joint cannot pull a kinematic body" end
  local target = Joint.check_point(body.world, x, y)
  local joint = { type = "mouse", b = body, collides = false, target = target, steer = damp_spin, shift = shift_target }
  joint.max_force, joint.frequency, joint.damping_ratio = MOUSE_ACCELERATION * body.world.meter * body.mass, 5, 0.7
  local proxy = Joint.new(Mouse, joint, { type = "mouse", anchor = target, max_force = joint.max_force }, nil, target)
  Joint.apply_spring(joint)
  return proxy
end

-- ---- Gear: the first joint's place plus the ratio times the second's is constant, in radians and metres. ----

local function native_ratio(gear)
  local ratio = -gear.ratio
  if gear.geared[1].type == "prismatic" then ratio = ratio * gear.b.world.meter end
  if gear.geared[2].type == "prismatic" then ratio = ratio / gear.b.world.meter end
  return (ratio < 0 and -1 or 1) * math.max(1e-6, math.min(math.abs(ratio), 1e6))
end

local Gear = Joint.class:extend "GearJoint"
Joint.add_number(Gear, "Ratio", "ratio", 0, function(gear) gear.native:set_ratio(native_ratio(gear)) end)

function Gear.methods:getJoints()
  local geared = Gear.check(self).geared
  return geared[1].proxy, geared[2].proxy
end

Gear:publish()

function constructors.newGearJoint(first, second, ratio, collides)
  first, second = Joint.class.check(first, "joint1"), Joint.class.check(second, "joint2")
  for _, joint in ipairs { first, second } do
    if joint.type ~= "revolute" and joint.type ~= "prismatic" then
      check.fail("takes revolute and prismatic joints, got a %s joint", joint.type)
    end
  end
  local gear = { type = "gear", a = first.b, b = second.b, collides = check.switch(collides, false) }
  gear.geared, gear.ratio = { first, second }, number(ratio, "ratio", 1)
  local options = { type = "gear", joint_a = second.native, joint_b = first.native, ratio = native_ratio(gear) }
  local proxy = Joint.new(
    Gear,
    gear,
    options,
    { select(3, Joint.anchors(first)) },
    { select(3, Joint.anchors(second)) }
  )
  first.gears[#first.gears + 1], second.gears[#second.gears + 1] = gear, gear
  return proxy
end

return constructors
