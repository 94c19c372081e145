-- What all joints share. The files of joints/ add the types.
local Object = require "rigid2d.love.physics.class"
local check = require "rigid2d.love.physics.check"
local lists = require "rigid2d.love.physics.lists"
local touches = require "rigid2d.love.physics.touches"

---@class rigid2d.love.Joint: rigid2d.love.Record
---@field world rigid2d.love.World
---@field native rigid2d.Joint
---@field type string
---@field a? rigid2d.love.Body a mouse joint has none
---@field b rigid2d.love.Body
---@field anchors number[] on a and on b, each in its body's frame
---@field collides boolean
---@field gears rigid2d.love.Joint[] those that are made over it
---@field geared? rigid2d.love.Joint[] a gear's two
---@field steer? fun(joint: rigid2d.love.Joint, dt: number) runs before each step
---@field softening? number see Joint.soften_spring
---@field shift? fun(joint: rigid2d.love.Joint, dx: number, dy: number) moves what it holds in world space
---@field [string] any the settings of its type

local Joint = { class = Object:extend "Joint" }
local methods, record_of = Joint.class.methods, Joint.class.check

local function doubt_contacts(joint)
  if joint.collides or not joint.a then return end
  for _, fixture in ipairs((joint.b.type == "dynamic" and joint.b or joint.a).fixtures) do
    touches.doubt(fixture)
  end
end

---Reads the bodies of a constructor.
---@param body_class rigid2d.love.Class
---@return rigid2d.love.Body a
---@return rigid2d.love.Body b
function Joint.check_bodies(body_class, a, b)
  a, b = body_class.check(a, "body1"), body_class.check(b, "body2")
  if a == b then check.fail "body1 and body2 must be two bodies" end
  if a.world ~= b.world then check.fail "body1 and body2 must be in one world" end
  return a, b
end

---Reads a point that a game gives in pixels.
---@param world rigid2d.love.World
---@return number[]
function Joint.check_point(world, x, y)
  return { check.coordinate(x, "x") / world.scale, check.coordinate(y, "y") / world.scale }
end

---@param class rigid2d.love.Class
---@param joint table with its type, bodies and `collides`, and the settings of its type
---@param options table for the core, but for the bodies
---@param anchor_a? number[] in world space; the body's origin by default
---@param anchor_b? number[]
---@return any proxy
function Joint.new(class, joint, options, anchor_a, anchor_b)
  local a, b, world = joint.a, joint.b, joint.b.world
  check.unlocked(world)
  options.collide_connected = joint.collides
  if not options.joint_a then
    options.a, options.b = a and a.native, b.native
  end
  joint.world, joint.gears, joint.anchors = world, {}, { 0, 0, 0, 0 }
  joint.native = check.call(world.native.add_joint, world.native, options)
  for i, body in ipairs { a or b, b } do
    local anchor = i == 1 and anchor_a or anchor_b
    if anchor then
      joint.anchors[2 * i - 1], joint.anchors[2 * i] = body.native:to_local(anchor)
    end
    if i == 2 or a then body.joints[#body.joints + 1] = joint end
  end
  lists.link(world.joints, joint)
  if joint.steer then world.steered[#world.steered + 1] = joint end
  doubt_contacts(joint)
  return class:wrap(joint)
end

---@param joint rigid2d.love.Joint
function Joint.destroy(joint)
  if joint.is_destroyed then return end
  while joint.gears[1] do
    Joint.destroy(joint.gears[1])
  end
  for _, geared in ipairs(joint.geared or {}) do
    lists.remove(geared.gears, joint)
  end
  joint.is_destroyed = true
  joint.native:destroy()
  if joint.a then lists.remove(joint.a.joints, joint) end
  lists.remove(joint.b.joints, joint)
  if joint.steer then lists.remove(joint.world.steered, joint) end
  lists.unlink(joint.world.joints, joint)
  doubt_contacts(joint)
  Object.retire(joint)
end

---In world space, and the world's units.
---@param joint rigid2d.love.Joint
---@return number, number, number, number
function Joint.anchors(joint)
  local anchors = joint.anchors
  local bx, by = joint.b.native:to_world(anchors[3], anchors[4])
  if not joint.a then return joint.target[1], joint.target[2], bx, by end
  local ax, ay = joint.a.native:to_world(anchors[1], anchors[2])
  return ax, ay, bx, by
end

---LÖVE's reactions are the last step's impulse times a number that the game gives, usually 1 / dt.
---@param joint rigid2d.love.Joint
---@param inverse_dt any
---@param power integer of length, in the quantity's unit
---@return number
function Joint.reaction_scale(joint, inverse_dt, power)
  return check.number(inverse_dt, "invdt") * (joint.world.last_dt or 0) * joint.world.scale ^ power
end

---Adds a getter and a setter for a number in the joint's record.
---@param class rigid2d.love.Class
---@param name string such as "MaxForce"
---@param field string
---@param power integer of length, in its unit
---@param apply fun(joint: rigid2d.love.Joint) tells the core
---@param read? fun(value: any, name: string): number
function Joint.add_number(class, name, field, power, apply, read)
  class.methods["get" .. name] = function(self)
    local joint = class.check(self)
    return joint[field] * joint.world.scale ^ power
  end
  class.methods["set" .. name] = function(self, value)
    local joint = class.check(self)
    value = (read or check.number)(value, field) / joint.world.scale ^ power
    if value == joint[field] then return end
    joint[field] = value
    check.call(apply, joint)
  end
end

-- LÖVE takes a spring through a whole update in one implicit step, which damps it by a ratio of pi * hertz * dt. Games
-- are tuned with that, so it is added, as for 60 updates a second.
local IMPLICIT_DAMPING = math.pi / 60

---Gives the core the joint's `frequency` and `damping_ratio`.
---@param joint rigid2d.love.Joint
function Joint.apply_spring(joint)
  local hertz, softening = joint.frequency, joint.softening or 1
  local ratio = math.max(joint.damping_ratio, 0) + IMPLICIT_DAMPING * hertz
  joint.native:set_spring(hertz > 0 and { hertz = softening * hertz, damping_ratio = softening * ratio } or nil)
end

-- How readily a push along the unit vector (nx, ny), at (x, y), moves a body there: by sliding it, and by turning it.
local function mobility(body, x, y, nx, ny)
  if body.type ~= "dynamic" then return 0, 0 end
  if body.inertia == 0 then return 1 / body.mass, 0 end
  local center_x, center_y = body.native:to_world(body.center_x, body.center_y)
  return 1 / body.mass, ((x - center_x) * ny - (y - center_y) * nx) ^ 2 / body.inertia
end

---The core sizes a spring for its bodies' masses. LÖVE also counts how the spring turns them, which makes it softer.
---@param joint rigid2d.love.Joint
---@param x number a point of the spring's line, in world space
---@param y number
---@param nx number its direction
---@param ny number
function Joint.soften_spring(joint, x, y, nx, ny)
  local sliding_a, turning_a = mobility(joint.a, x, y, nx, ny)
  local sliding_b, turning_b = mobility(joint.b, x, y, nx, ny)
  local sliding = sliding_a + sliding_b
  local softening = sliding > 0 and math.sqrt(sliding / (sliding + turning_a + turning_b)) or 1
  -- A change wakes the bodies, so a slight one is not passed on.
  if math.abs(softening / (joint.softening or 1) - 1) < 1e-3 then return end
  joint.softening = softening
  Joint.apply_spring(joint)
end

function methods:destroy()
  local joint = record_of(self)
  touches.when_unlocked(joint.world, Joint.destroy, joint)
end

Joint.class:make_destructible()
Joint.class:add_user_data()
Joint.class:add_getter("getType", "type")
Joint.class:add_getter("getCollideConnected", "collides")

function methods:getBodies()
  local joint = record_of(self)
  return (joint.a or joint.b).proxy, joint.a and joint.b.proxy
end

function methods:getAnchors()
  local joint = record_of(self)
  local scale, ax, ay, bx, by = joint.world.scale, Joint.anchors(joint)
  return ax * scale, ay * scale, bx * scale, by * scale
end

function methods:getReactionForce(inverse_dt)
  local joint = record_of(self)
  local scale, x, y = Joint.reaction_scale(joint, inverse_dt, 1), joint.native:reaction()
  return x * scale, y * scale
end

function methods:getReactionTorque(inverse_dt)
  local joint = record_of(self)
  return select(3, joint.native:reaction()) * Joint.reaction_scale(joint, inverse_dt, 2)
end

Joint.class:publish()

return Joint
