-- Joints that join two points: revolute, prismatic, wheel and weld.
local Body = require "rigid2d.love.physics.body"
local Joint = require "rigid2d.love.physics.joint"
local check = require "rigid2d.love.physics.check"

local constructors = {}

-- In metres: a new prismatic joint's upper limit.
local DEFAULT_TRAVEL = 100

-- ---- Their parts. `power` is 0 where the joint turns, and 1 where it slides. ----

local function add_switch(class, getter, setter, field, apply)
  class:add_getter(getter, field)
  class.methods[setter] = function(self, is_on)
    local joint = class.check(self)
    if check.boolean(is_on, "enable") == joint[field] then return end
    joint[field] = is_on
    check.call(apply, joint)
  end
end

local function add_motor(class, power)
  local effort = power == 0 and "Torque" or "Force"
  local key = "max_" .. effort:lower()
  local function apply(joint)
    joint.native:set_motor(joint.has_motor and { speed = joint.speed, [key] = math.max(joint.effort, 0) } or nil)
  end
  add_switch(class, "isMotorEnabled", "setMotorEnabled", "has_motor", apply)
  Joint.add_number(class, "MotorSpeed", "speed", power, apply)
  Joint.add_number(class, "MaxMotor" .. effort, "effort", 2 - power, apply)
  class.methods["getMotor" .. effort] = function(self, inverse_dt)
    local joint = class.check(self)
    return joint.native:motor_effort() * Joint.reaction_scale(joint, inverse_dt, 2 - power)
  end
end

local function apply_limits(joint) joint.native:set_limits(joint.has_limits and { joint.lower, joint.upper } or nil) end

local function add_limits(class, power)
  local methods = class.methods
  local function limits_of(joint)
    return joint.lower * joint.world.scale ^ power, joint.upper * joint.world.scale ^ power
  end
  local function set_limits(joint, lower, upper)
    lower, upper = check.coordinate(lower, "lower"), check.coordinate(upper, "upper")
    if lower > upper then check.fail("the lower limit is %g, but must not be above the upper one, %g", lower, upper) end
    joint.lower, joint.upper = lower / joint.world.scale ^ power, upper / joint.world.scale ^ power
    if joint.has_limits then apply_limits(joint) end
  end
  add_switch(class, "areLimitsEnabled", "setLimitsEnabled", "has_limits", apply_limits)
  class:add_getter("hasLimitsEnabled", "has_limits")
  function methods:getLimits() return limits_of(class.check(self)) end
  function methods:getLowerLimit() return (limits_of(class.check(self))) end
  function methods:getUpperLimit() return (select(2, limits_of(class.check(self)))) end
  function methods:setLimits(lower, upper) set_limits(class.check(self), lower, upper) end
  function methods:setLowerLimit(lower) set_limits(class.check(self), lower, methods.getUpperLimit(self)) end
  function methods:setUpperLimit(upper) set_limits(class.check(self), methods.getLowerLimit(self), upper) end
end

local function add_axis(class)
  function class.methods:getAxis()
    local joint = class.check(self)
    local x, y = joint.native:axis()
    return x * joint.axis_length, y * joint.axis_length
  end
  function class.methods:getJointTranslation()
    local joint = class.check(self)
    return joint.native:translation() * joint.axis_length * joint.world.scale
  end
end

-- ---- Making one: from (a, b, x1, y1 [, x2, y2] [, axis_x, axis_y], collides, reference_angle) ----

local function read(type, has_axis, a, b, ...)
  a, b = Joint.check_bodies(Body.class, a, b)
  local given, has_two = { ... }, select("#", ...) >= (has_axis and 6 or 4)
  local from = Joint.check_point(a.world, given[1], given[2])
  local to = has_two and Joint.check_point(a.world, given[3], given[4]) or from
  local place = has_two and 5 or 3
  local options = { type = type, anchor_a = from, anchor_b = to }
  local joint = { type = type, a = a, b = b, has_motor = false, speed = 0, effort = 0 }
  joint.has_limits, joint.lower, joint.upper, joint.frequency, joint.damping_ratio = false, 0, 0, 0, 0
  if has_axis then
    options.axis = { check.number(given[place], "ax"), check.number(given[place + 1], "ay") }
    joint.axis_length, place = math.sqrt(options.axis[1] ^ 2 + options.axis[2] ^ 2), place + 2
  end
  joint.collides = check.switch(given[place], false)
  if type ~= "wheel" then
    joint.reference_angle = b.native:angle() - a.native:angle()
    if has_two then
      joint.reference_angle = check.coordinate(given[place + 1], "referenceAngle", joint.reference_angle)
    end
    options.reference_angle = joint.reference_angle
  end
  return joint, options, from, to
end

local function new_class(name)
  local class = Joint.class:extend(name)
  if name ~= "WheelJoint" then class:add_getter("getReferenceAngle", "reference_angle") end
  return class
end

local Revolute = new_class "RevoluteJoint"
add_motor(Revolute, 0)
add_limits(Revolute, 0)
function Revolute.methods:getJointAngle() return Revolute.check(self).native:angle() end
function Revolute.methods:getJointSpeed() return Revolute.check(self).native:speed() end
Revolute:publish()

function constructors.newRevoluteJoint(...) return (Joint.new(Revolute, read("revolute", false, ...))) end

local Prismatic = new_class "PrismaticJoint"
add_motor(Prismatic, 1)
add_limits(Prismatic, 1)
add_axis(Prismatic)

function Prismatic.methods:getJointSpeed()
  local joint = Prismatic.check(self)
  return joint.native:speed() * joint.world.scale
end

Prismatic:publish()

function constructors.newPrismaticJoint(...)
  local joint, options, from, to = read("prismatic", true, ...)
  joint.has_limits, joint.upper, joint.axis_length = true, DEFAULT_TRAVEL * joint.a.world.meter, 1
  options.limits = { 0, joint.upper }
  return (Joint.new(Prismatic, joint, options, from, to))
end

local Wheel = new_class "WheelJoint"
add_motor(Wheel, 0)
add_axis(Wheel)
Joint.add_number(Wheel, "SpringFrequency", "frequency", 0, Joint.apply_spring)
Joint.add_number(Wheel, "SpringDampingRatio", "damping_ratio", 0, Joint.apply_spring)

-- LÖVE gives the wheel's spin, and scales it as if it were a length.
function Wheel.methods:getJointSpeed()
  local joint = Wheel.check(self)
  return joint.native:speed() * joint.world.meter * joint.world.scale
end

Wheel:publish()

local function soften_suspension(joint)
  if joint.frequency <= 0 then return end
  local x, y = joint.b.native:to_world(joint.anchors[3], joint.anchors[4])
  Joint.soften_spring(joint, x, y, joint.native:axis())
end

function constructors.newWheelJoint(...)
  local joint, options, from, to = read("wheel", true, ...)
  joint.frequency, joint.damping_ratio, joint.steer = 2, 0.7, soften_suspension
  local proxy = Joint.new(Wheel, joint, options, from, to)
  Joint.apply_spring(joint)
  return proxy
end

local Weld = new_class "WeldJoint"
Joint.add_number(Weld, "Frequency", "frequency", 0, Joint.apply_spring)
Joint.add_number(Weld, "DampingRatio", "damping_ratio", 0, Joint.apply_spring)
Weld:publish()

function constructors.newWeldJoint(...) return (Joint.new(Weld, read("weld", false, ...))) end

return constructors
