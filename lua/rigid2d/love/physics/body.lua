local Fixture = require "rigid2d.love.physics.fixture"
local Joint = require "rigid2d.love.physics.joint"
local Object = require "rigid2d.love.physics.class"
local chasing = require "rigid2d.love.physics.chasing"
local check = require "rigid2d.love.physics.check"
local driving = require "rigid2d.love.physics.driving"
local landing = require "rigid2d.love.physics.landing"
local lateness = require "rigid2d.love.physics.lateness"
local lists = require "rigid2d.love.physics.lists"
local mass = require "rigid2d.love.physics.mass"
local placing = require "rigid2d.love.physics.placing"
local slow_spins = require "rigid2d.love.physics.slow_spins"
local touches = require "rigid2d.love.physics.touches"

local number, coordinate, boolean = check.number, check.coordinate, check.boolean
local unpack = lists.unpack

---@class rigid2d.love.Body: rigid2d.love.Record
---@field world rigid2d.love.World
---@field native rigid2d.Body
---@field type "static"|"dynamic"|"kinematic"
---@field fixtures rigid2d.love.Fixture[]
---@field joints rigid2d.love.Joint[]
---@field mass number 0 unless it is dynamic
---@field inertia number about the centre of mass
---@field center_x number in its own frame
---@field center_y number
---@field linear_damping number
---@field angular_damping number
---@field has_fixed_rotation boolean
---@field is_active boolean
---@field is_awake boolean counts while it is static or inactive, when the core has no such state
---@field ignored_depth? number in metres, while it waits for placing.lua: the overlap that is left to the core
---@field is_moved? boolean while it waits: by hand, and not only made
---@field moved_x? number by hand since the last update, with the next two: see chasing.lua
---@field moved_y? number
---@field turned? number
---@field is_dying? boolean
---@field is_driven? boolean it is in the world's list; the next four belong to driving.lua too
---@field is_set_moving? boolean since the last update
---@field has_force? boolean likewise
---@field last_force? number
---@field forced_at? integer the update that had that force
---@field is_thrown? boolean the rest belong to lateness.lua
---@field lost_time? number that it has yet to make up
---@field stopped_at? integer the last step that stopped it
---@field pace? number
---@field paced_at? integer the step that had that pace
---@field changed_at? integer the last step after which the game changed its velocity
---@field stepped_x? number the velocity before that change
---@field stepped_y? number

local Body = { class = Object:extend "Body" }
local class = Body.class
local methods, record_of = class.methods, class.check

---@param value any
---@return "static"|"dynamic"|"kinematic"
function Body.check_type(value)
  if value ~= "static" and value ~= "dynamic" and value ~= "kinematic" then
    check.reject(value, "type", '"static", "dynamic" or "kinematic"')
  end
  return value
end

local ORIGIN = { 0, 0 }

---@param world rigid2d.love.World
---@param x number in its units
---@param y number
---@param type "static"|"dynamic"|"kinematic"
---@return any proxy
function Body.new(world, x, y, type)
  local body = {
    world = world,
    native = world.native:add_body { type = type, position = { x, y }, mass = 1, inertia = 0, local_center = ORIGIN },
    type = type,
    fixtures = {},
    joints = {},
    mass = type == "dynamic" and 1 or 0,
    inertia = 0,
    center_x = 0,
    center_y = 0,
    linear_damping = 0,
    angular_damping = 0,
    has_fixed_rotation = false,
    is_active = true,
    is_awake = true,
  }
  lists.link(world.bodies, body)
  return class:wrap(body)
end

---@param body rigid2d.love.Body
function Body.destroy(body)
  if body.is_dying then return end
  body.is_dying = true
  while body.joints[1] do
    Joint.destroy(body.joints[#body.joints])
  end
  touches.end_all(body.world, body.fixtures, function()
    for _, fixture in ipairs(body.fixtures) do
      Fixture.retire(fixture)
    end
    while body.joints[1] do -- any that an endContact has made
      Joint.destroy(body.joints[1])
    end
    body.native:destroy()
    body.is_destroyed = true
    lists.unlink(body.world.bodies, body)
    Object.retire(body)
  end)
end

function methods:destroy()
  local body = record_of(self)
  touches.when_unlocked(body.world, Body.destroy, body)
end

class:make_destructible()
class:add_user_data()
class:add_getter("getType", "type")
class:add_getter("getMass", "mass")
class:add_getter("getLinearDamping", "linear_damping")
class:add_getter("getAngularDamping", "angular_damping")
class:add_getter("isFixedRotation", "has_fixed_rotation")
class:add_getter("isActive", "is_active")

function methods:getWorld() return record_of(self).world.proxy end
function methods:getFixtures() return lists.proxies(record_of(self).fixtures) end
function methods:getJoints() return lists.proxies(record_of(self).joints) end

function methods:getContacts()
  local body = record_of(self)
  return touches.list(body.world, body)
end

function methods:isTouching(other) return touches.are_touching(record_of(self), record_of(other, "otherbody")) end

-- ---- Pose ----

local function in_pixels(body, x, y)
  local scale = body.world.scale
  return x * scale, y * scale
end

local function check_point(body, x, y)
  local scale = body.world.scale
  return coordinate(x, "x") / scale, coordinate(y, "y") / scale
end

function methods:getPosition()
  local body = record_of(self)
  return in_pixels(body, body.native:position())
end

function methods:getX()
  local body = record_of(self)
  return body.native:position() * body.world.scale
end

function methods:getY()
  local body = record_of(self)
  local _, y = body.native:position()
  return y * body.world.scale
end

function methods:getAngle() return record_of(self).native:angle() end

function methods:getTransform()
  local body = record_of(self)
  local scale, x, y, angle = body.world.scale, body.native:pose()
  return x * scale, y * scale, angle
end

-- What is nil stays as it is.
local function place(body, x, y, angle)
  local world, native = body.world, body.native
  check.unlocked(world)
  local old_x, old_y, old_angle = native:pose()
  x, y, angle = x and x / world.scale or old_x, y and y / world.scale or old_y, angle or old_angle
  if x == old_x and y == old_y and angle == old_angle then return end
  if x ~= old_x or y ~= old_y then native:set_position(x, y) end
  if angle ~= old_angle then native:set_angle(angle) end
  placing.note_move(body)
  chasing.note_move(body, x - old_x, y - old_y, angle - old_angle)
  if body.lost_time then body.lost_time = 0 end
end

function methods:setX(x) place(record_of(self), coordinate(x, "x")) end
function methods:setY(y) place(record_of(self), nil, coordinate(y, "y")) end
function methods:setPosition(x, y) place(record_of(self), coordinate(x, "x"), coordinate(y, "y")) end
function methods:setAngle(angle) place(record_of(self), nil, nil, coordinate(angle, "angle")) end

function methods:setTransform(x, y, angle)
  place(record_of(self), coordinate(x, "x"), coordinate(y, "y"), coordinate(angle, "angle"))
end

function methods:getWorldPoint(x, y)
  local body = record_of(self)
  return in_pixels(body, body.native:to_world(check_point(body, x, y)))
end

function methods:getLocalPoint(x, y)
  local body = record_of(self)
  return in_pixels(body, body.native:to_local(check_point(body, x, y)))
end

local function turned(x, y, angle)
  local cos, sin = math.cos(angle), math.sin(angle)
  return cos * x - sin * y, sin * x + cos * y
end

function methods:getWorldVector(x, y) return turned(number(x, "x"), number(y, "y"), record_of(self).native:angle()) end
function methods:getLocalVector(x, y) return turned(number(x, "x"), number(y, "y"), -record_of(self).native:angle()) end

local scratch = {}

-- Turns points by `angle`, then shifts them. As in LÖVE, what is not a number counts as 0. Games call this for every
-- shape that they draw, so a short list makes no garbage.
local function transformed(x, y, angle, ...)
  local count, cos, sin = select("#", ...), math.cos(angle), math.sin(angle)
  local points = scratch
  if count > 8 then
    points = { ... }
  else
    points[1], points[2], points[3], points[4], points[5], points[6], points[7], points[8] = ...
  end
  for i = 1, count - 1, 2 do
    local px, py = tonumber(points[i]) or 0, tonumber(points[i + 1]) or 0
    points[i], points[i + 1] = x + cos * px - sin * py, y + sin * px + cos * py
  end
  return unpack(points, 1, count - count % 2)
end

local function pose_for_points(proxy, count)
  local body = record_of(proxy)
  if count < 2 then check.fail("takes points as x1, y1, x2, y2 and so on, got %d values", count) end
  local scale, x, y, angle = body.world.scale, body.native:pose()
  return x * scale, y * scale, angle
end

function methods:getWorldPoints(...)
  local x, y, angle = pose_for_points(self, select("#", ...))
  return transformed(x, y, angle, ...)
end

function methods:getLocalPoints(...)
  local x, y, angle = pose_for_points(self, select("#", ...))
  x, y = turned(-x, -y, -angle)
  return transformed(x, y, -angle, ...)
end

-- ---- Motion ----

function methods:getLinearVelocity()
  local body = record_of(self)
  return in_pixels(body, body.native:velocity())
end

local function note_velocity_change(body, x, y)
  body.world.velocity_changes = body.world.velocity_changes + 1
  lateness.note_change(body, x, y)
end

function methods:setLinearVelocity(x, y)
  local body = record_of(self)
  x, y = number(x, "x") / body.world.scale, number(y, "y") / body.world.scale
  note_velocity_change(body, x, y)
  driving.note_velocity(body, x, y)
  body.native:set_velocity(x, y)
end

function methods:getAngularVelocity() return record_of(self).native:angular_velocity() end

function methods:setAngularVelocity(speed)
  local body = record_of(self)
  speed = number(speed, "w")
  body.native:set_angular_velocity(speed)
  slow_spins.note(body, speed)
end

function methods:getLinearVelocityFromWorldPoint(x, y)
  local body = record_of(self)
  return in_pixels(body, body.native:velocity_at(check_point(body, x, y)))
end

function methods:getLinearVelocityFromLocalPoint(x, y)
  local body = record_of(self)
  return in_pixels(body, body.native:velocity_at(body.native:to_world(check_point(body, x, y))))
end

-- The core drops a force on a disabled body. LÖVE keeps it for the next update, by when the body may be active.
local function add_to(body, add, ...)
  if body.is_active or add:find "impulse" then return body.native[add](body.native, ...) end
  table.insert(body.world.held_forces, { body, add, ... })
end

---@param world rigid2d.love.World
function Body.release_held_forces(world)
  for _, held in ipairs(world.held_forces) do
    local body = held[1]
    if not body.is_destroyed then body.native[held[2]](body.native, unpack(held, 3)) end
  end
  lists.clear(world.held_forces)
end

-- Each of these four may end with `false`, which leaves a sleeping body alone.
for method, add in pairs { applyForce = "add_force", applyLinearImpulse = "add_impulse" } do
  local add_at_point = add .. "_at_world_point"
  methods[method] = function(self, x, y, point_x, point_y, wakes)
    local body = record_of(self)
    local native, scale = body.native, body.world.scale
    x, y = number(x, "the first component") / scale, number(y, "the second component") / scale
    local is_central = point_y == nil and (point_x == nil or type(point_x) == "boolean")
    if is_central then
      wakes = point_x
    else
      point_x, point_y = check_point(body, point_x, point_y)
    end
    if wakes == false and not native:awake() then return end
    if add == "add_force" then
      driving.note_force(body)
    elseif body.type == "dynamic" then
      note_velocity_change(body, x / body.mass, y / body.mass)
      landing.complete(body, x, y)
    end
    if is_central then
      add_to(body, add, x, y)
    else
      add_to(body, add_at_point, x, y, point_x, point_y)
    end
  end
end

for method, add in pairs { applyTorque = "add_torque", applyAngularImpulse = "add_angular_impulse" } do
  methods[method] = function(self, amount, wakes)
    local body = record_of(self)
    amount = number(amount, "the amount") / body.world.scale ^ 2
    if wakes ~= false or body.native:awake() then add_to(body, add, amount) end
  end
end

---@param body rigid2d.love.Body
function Body.clear_forces(body)
  local native = body.native
  local torque, x, y = native:torque(), native:force()
  if x ~= 0 or y ~= 0 then native:add_force(-x, -y) end
  if torque ~= 0 then native:add_torque(-torque) end
end

-- The core's damping only slows. Negative damping, which speeds a body up, is left to World:update.
---@param body rigid2d.love.Body
---@param dt number
function Body.boost(body, dt)
  local linear, angular, native = math.min(body.linear_damping, 0), math.min(body.angular_damping, 0), body.native
  if body.is_destroyed or linear + angular == 0 then
    body.world.boosted[body] = nil
  elseif body.type == "dynamic" and native:awake() then
    local divisor, x, y = math.max(1 + dt * linear, 1e-3), native:velocity()
    native:set_velocity(x / divisor, y / divisor)
    native:set_angular_velocity(native:angular_velocity() / math.max(1 + dt * angular, 1e-3))
  end
end

for method, field in pairs { setLinearDamping = "linear_damping", setAngularDamping = "angular_damping" } do
  local set = "set_" .. field
  methods[method] = function(self, damping)
    local body = record_of(self)
    body[field] = number(damping, "damping")
    body.native[set](body.native, math.max(body[field], 0))
    if body[field] < 0 then body.world.boosted[body] = true end
  end
end

function methods:getGravityScale() return record_of(self).native:gravity_scale() end
function methods:setGravityScale(scale) record_of(self).native:set_gravity_scale(number(scale, "scale")) end

-- ---- Mass ----

function methods:getLocalCenter()
  local body = record_of(self)
  return in_pixels(body, body.center_x, body.center_y)
end

function methods:getWorldCenter()
  local body = record_of(self)
  return in_pixels(body, body.native:to_world(body.center_x, body.center_y))
end

function methods:getInertia()
  local body = record_of(self)
  return mass.moment(body) * body.world.scale ^ 2
end

function methods:getMassData()
  local body = record_of(self)
  local scale = body.world.scale
  return body.center_x * scale, body.center_y * scale, body.mass, mass.moment(body) * scale ^ 2
end

function methods:setMass(amount)
  local body = record_of(self)
  mass.set(body, body.center_x, body.center_y, number(amount, "mass"), mass.moment(body))
end

function methods:setInertia(inertia)
  local body = record_of(self)
  mass.set(body, body.center_x, body.center_y, body.mass, number(inertia, "inertia") / body.world.scale ^ 2)
end

function methods:setMassData(x, y, amount, inertia)
  local body = record_of(self)
  x, y = check_point(body, x, y)
  mass.set(body, x, y, number(amount, "mass"), number(inertia, "inertia") / body.world.scale ^ 2)
end

function methods:resetMassData() mass.reset(record_of(self)) end

function methods:setFixedRotation(is_fixed)
  local body = record_of(self)
  if boolean(is_fixed, "isFixed") == body.has_fixed_rotation then return end
  body.has_fixed_rotation = is_fixed
  body.native:set_angular_velocity(0)
  mass.reset(body)
end

-- ---- State ----

function methods:isBullet() return record_of(self).native:bullet() end
function methods:setBullet(is_bullet) record_of(self).native:set_bullet(boolean(is_bullet, "status")) end
function methods:isSleepingAllowed() return record_of(self).native:can_sleep() end

function methods:setSleepingAllowed(is_allowed)
  local body = record_of(self)
  body.native:set_can_sleep(boolean(is_allowed, "allowed"))
  body.is_awake = body.is_awake or not is_allowed
end

function methods:isAwake()
  local body = record_of(self)
  if body.type == "static" or not body.is_active then return body.is_awake end
  return body.native:awake()
end

function methods:setAwake(is_awake)
  local body = record_of(self)
  body.is_awake = boolean(is_awake, "awake")
  if not is_awake then
    Body.clear_forces(body)
    body.native:set_velocity(0, 0)
    body.native:set_angular_velocity(0)
  end
  body.native:set_awake(is_awake)
end

-- For changes that end every contact of the body.
local function restart(body, change)
  touches.end_all(body.world, body.fixtures, function()
    if not body.is_destroyed then change() end
  end)
end

function methods:setType(type)
  local body = record_of(self)
  Body.check_type(type)
  check.unlocked(body.world)
  if type == body.type then return end
  restart(body, function()
    Body.clear_forces(body)
    body.type, body.is_awake = type, true
    local x, y = body.native:velocity()
    body.native:set_type(type)
    mass.reset(body)
    if type == "kinematic" then body.native:set_velocity(x, y) end -- LÖVE keeps it, though the centre has moved
    for _, fixture in ipairs(body.fixtures) do
      Fixture.renew(fixture)
    end
  end)
end

function methods:setActive(is_active)
  local body = record_of(self)
  boolean(is_active, "active")
  check.unlocked(body.world)
  if is_active == body.is_active then return end
  restart(body, function()
    body.is_active = is_active
    body.native:set_enabled(is_active)
    for _, fixture in ipairs(is_active and body.fixtures or {}) do
      Fixture.renew(fixture)
    end
  end)
end

class:publish()
-- The names of LÖVE 0.10, which 11 still has.
methods.getFixtureList, methods.getJointList, methods.getContactList =
  methods.getFixtures, methods.getJoints, methods.getContacts

return Body
