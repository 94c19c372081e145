local Body = require "rigid2d.love.physics.body"
local Object = require "rigid2d.love.physics.class"
local Shape = require "rigid2d.love.physics.shape"
local chasing = require "rigid2d.love.physics.chasing"
local check = require "rigid2d.love.physics.check"
local driving = require "rigid2d.love.physics.driving"
local lateness = require "rigid2d.love.physics.lateness"
local lists = require "rigid2d.love.physics.lists"
local meter = require "rigid2d.love.physics.meter"
local nearby = require "rigid2d.love.physics.nearby"
local placing = require "rigid2d.love.physics.placing"
local r2 = require "rigid2d"
local slow_spins = require "rigid2d.love.physics.slow_spins"
local touches = require "rigid2d.love.physics.touches"

local number, coordinate, side = check.number, check.coordinate, check.side

-- LÖVE's own limits, in metres: the speed under which a body sleeps, and the most that it turns in an update.
local SLEEP_SPEED, MAX_TURN = 0.01, math.pi / 2
-- In metres a second. LÖVE undoes up to 0.6 m of overlap in an update.
local PUSH_SPEED = 36
-- Contacts are as stiff as the core's substeps are short, so a long update gets more of them, to the core's limit.
local SUBSTEPS_A_SECOND, MAX_SUBSTEPS = 240, 64
-- The longest update that keeps the usual number. Games that run at 30 frames a second stay clear of it.
local LONGEST_USUAL_STEP = 1 / 25
-- Awake bodies times substeps. Without a bound, the cost of one long update would make the next one longer still.
local MAX_EFFORT = 100000
-- The core's ranges.
local SHORTEST_STEP, SHORTEST_FIXED_STEP, LONGEST_STEP, MAX_SPEED, MAX_SPIN = 1e-9, 1e-6, 60, 1e12, 1e5

---@class rigid2d.love.World: rigid2d.love.Record, rigid2d.love.Scaled
---@field native rigid2d.World
---@field gravity_x number
---@field gravity_y number
---@field last_dt? number
---@field bodies rigid2d.love.Chain
---@field joints rigid2d.love.Chain
---@field steered rigid2d.love.Joint[] those that act before each step
---@field boosted table<rigid2d.love.Body, true> those that have had negative damping
---@field held_forces table[] those applied to inactive bodies since the last update
---@field placed rigid2d.love.Body[]
---@field chased rigid2d.love.Body[]
---@field driven rigid2d.love.Body[] see driving.lua
---@field late rigid2d.love.Body[] see lateness.lua
---@field thrown rigid2d.love.Body[] likewise
---@field slow_spinners table<rigid2d.love.Body, true> see slow_spins.lua
---@field steps integer counts the updates that took time
---@field velocity_changes integer counts those that the game has made
---@field crowded_updates integer see placing.lua
---@field layers rigid2d.love.Layer[]
---@field layer_by_key table<string, rigid2d.love.Layer>
---@field children table<rigid2d.Collider, rigid2d.love.Child>
---@field serial integer of the newest fixture
---@field updated_serial integer that, at the last update
---@field contacts rigid2d.love.Contact[] oldest first
---@field contact_by_native table<rigid2d.Contact, rigid2d.love.Contact>
---@field contact_serial integer
---@field solved rigid2d.love.Contact[] those that wait for postSolve
---@field arriving? rigid2d.love.Contact one whose callbacks are running as its two first meet, without overlap
---@field doubted rigid2d.love.Fixture[]
---@field deferred table[] what waits for the update's end
---@field tick integer counts updates
---@field listing integer counts lists of contacts
---@field is_locked boolean
---@field is_watched boolean see touches.lua
---@field needs_watching? boolean
---@field has_events? boolean the core's are those of the last update
---@field has_open_contacts? boolean in this update, some are pending but have not begun
---@field has_had_sensors? boolean
---@field filter? function
---@field begin_contact? function
---@field end_contact? function
---@field pre_solve? function
---@field post_solve? function

local World = { class = Object:extend "World" }
local class = World.class
local methods, record_of = class.methods, class.check

-- The fields that start as empty tables.
local TABLES = {
  "steered",
  "boosted",
  "held_forces",
  "placed",
  "chased",
  "driven",
  "late",
  "thrown",
  "slow_spinners",
  "layers",
  "layer_by_key",
  "children",
  "contacts",
  "contact_by_native",
  "solved",
  "doubted",
  "deferred",
}

local function set_gravity(world, x, y)
  world.native:set_gravity(x, y)
  world.gravity_x, world.gravity_y = x, y
end

---@param x number gravity, in pixels
---@param y number
---@param can_sleep boolean
---@return any proxy
function World.new(x, y, can_sleep)
  local units = meter.pixels
  local world = {
    meter = units,
    native = r2.world {
      units_per_meter = units,
      can_sleep = can_sleep,
      sleep_speed = SLEEP_SPEED * units,
      push_speed = PUSH_SPEED * units,
      max_speed = MAX_SPEED,
      sweep_depth = meter.SLOP * units,
      whole_step_flight = true,
    },
    bodies = { count = 0 },
    joints = { count = 0 },
    crowded_updates = 0,
    steps = 0,
    velocity_changes = 0,
    is_locked = false,
    is_watched = false,
  }
  for _, name in ipairs(TABLES) do
    world[name] = {}
  end
  world.serial, world.updated_serial, world.contact_serial, world.tick, world.listing = 0, 0, 0, 0, 0
  meter.follow(world)
  set_gravity(world, x, y)
  return class:wrap(world)
end

local function destroy(world)
  if world.is_destroyed then return end
  world.end_contact = nil -- LÖVE calls none here, and by now a game may have dropped what its callback uses
  while world.bodies.newest and not world.bodies.newest.is_dying do
    Body.destroy(world.bodies.newest)
  end
  world.is_destroyed = true
  Object.retire(world)
  if not world.bodies.newest then world.native:destroy() end -- otherwise a body's endContact has called this
end

function methods:destroy()
  local world = record_of(self)
  touches.when_unlocked(world, destroy, world)
end

class:make_destructible()
class:add_getter("isLocked", "is_locked")
class:add_getter("getContactFilter", "filter")

function methods:getBodies() return lists.linked_proxies(record_of(self).bodies) end
function methods:getBodyCount() return record_of(self).bodies.count end
function methods:getJoints() return lists.linked_proxies(record_of(self).joints) end
function methods:getJointCount() return record_of(self).joints.count end
function methods:getContacts() return (touches.list(record_of(self))) end
function methods:getContactCount() return #touches.list(record_of(self)) end
function methods:isSleepingAllowed() return record_of(self).native:can_sleep() end
function methods:setSleepingAllowed(allow) record_of(self).native:set_can_sleep(check.boolean(allow, "allow")) end

function methods:getGravity()
  local world = record_of(self)
  local x, y = world.native:gravity()
  return x * world.scale, y * world.scale
end

function methods:setGravity(x, y)
  local world = record_of(self)
  set_gravity(world, number(x, "x") / world.scale, number(y, "y") / world.scale)
end

function methods:translateOrigin(x, y)
  local world = record_of(self)
  x, y = coordinate(x, "x") / world.scale, coordinate(y, "y") / world.scale
  check.unlocked(world)
  for body in lists.each(world.bodies) do
    local old_x, old_y = body.native:position()
    check.call(body.native.set_position, body.native, old_x - x, old_y - y)
  end
  for joint in lists.each(world.joints) do
    if joint.shift then joint:shift(-x, -y) end
  end
end

-- ---- Callbacks ----

local CALLBACKS = { "begin_contact", "end_contact", "pre_solve", "post_solve" }

function methods:setCallbacks(...)
  local world, given = record_of(self), { ... }
  for i, name in ipairs { "beginContact", "endContact", "preSolve", "postSolve" } do
    if check.callback(given[i], name, true) then touches.watch(world) end
  end
  for i, field in ipairs(CALLBACKS) do
    world[field] = given[i]
  end
end

function methods:getCallbacks()
  local world = record_of(self)
  return world.begin_contact, world.end_contact, world.pre_solve, world.post_solve
end

function methods:setContactFilter(filter)
  local world = record_of(self)
  if check.callback(filter, "filter", true) then touches.watch(world) end
  world.filter = filter
end

-- ---- Stepping ----

local function substeps_for(native, dt)
  local affordable = math.floor(MAX_EFFORT / math.max(native:stats().awake, 1))
  return math.min(math.ceil(dt * SUBSTEPS_A_SECOND), affordable, MAX_SUBSTEPS)
end

-- After an `update` of exactly one step, `interpolated` gives where each body started. lateness.lua needs that.
local function take_step(native, dt)
  if dt < SHORTEST_FIXED_STEP then return check.call(native.step, native, dt) end
  native:set_fixed_dt(dt)
  return check.call(native.update, native, dt)
end

local function step(world, dt)
  local is_crowded = placing.settle(world)
  for _, joint in ipairs(world.steered) do
    joint:steer(dt)
  end
  for body in pairs(world.boosted) do
    Body.boost(body, dt)
  end
  slow_spins.keep_awake(world)
  -- The limits hold only within the step: until then a game reads back whatever velocity it has set.
  local native = world.native
  native:set_max_speed(math.min(meter.MAX_TRAVEL * world.meter / dt, MAX_SPEED))
  native:set_max_angular_speed(math.min(MAX_TURN / dt, MAX_SPIN))
  local usual_substeps = dt > LONGEST_USUAL_STEP and native:substeps()
  if usual_substeps then native:set_substeps(math.max(usual_substeps, substeps_for(native, dt))) end
  local push_speed = is_crowded and native:push_speed()
  if push_speed then native:set_push_speed(0) end
  lateness.before_step(world, dt)
  driving.before_step(world, dt)
  take_step(native, dt)
  world.steps = world.steps + 1
  lateness.after_step(world, dt)
  if push_speed then native:set_push_speed(push_speed) end
  if usual_substeps then native:set_substeps(usual_substeps) end
  world.last_dt = dt
  native:set_max_speed(MAX_SPEED)
  native:set_max_angular_speed(MAX_SPIN)
end

-- The core chooses its own effort, so the counts of iterations are only checked.
function methods:update(dt, velocity_iterations, position_iterations)
  local world = record_of(self)
  dt = math.min(number(dt, "dt"), LONGEST_STEP)
  if dt < SHORTEST_STEP then dt = 0 end
  number(velocity_iterations, "velocityiterations", 8)
  number(position_iterations, "positioniterations", 3)
  check.unlocked(world)
  world.is_locked = true
  chasing.before_step(world, dt)
  touches.before_step(world, dt)
  Body.release_held_forces(world)
  if dt > 0 then
    step(world, dt)
  else
    for body in lists.each(world.bodies) do
      Body.clear_forces(body)
    end
    driving.before_step(world, dt)
  end
  touches.after_step(world, dt)
  world.is_locked = false
  local deferred = world.deferred
  if not deferred[1] then return end
  world.deferred = {}
  for _, call in ipairs(deferred) do
    call[1](call[2])
  end
end

-- ---- Queries ----

function methods:queryBoundingBox(x1, y1, x2, y2, callback)
  local world = record_of(self)
  x1, y1, x2, y2 = Shape.check_ray(world.scale, side(x1, -1), side(y1, -1), side(x2, 1), side(y2, 1))
  check.callback(callback, "callback")
  local margin = (meter.BOX_MARGIN + meter.SLOP / 2) * world.meter
  local left, top, right, bottom = math.min(x1, x2), math.min(y1, y2), math.max(x1, x2), math.max(y1, y2)
  local found =
    world.native:query_bounds(left - margin, top - margin, right + margin, bottom + margin, nearby.WITH_SENSORS)
  for i = 1, #found do
    local child = world.children[found[i]]
    if child and not callback(child.fixture.proxy) then return end
  end
end

local CANDIDATES = { sensors = true, inside = true }

-- The core's shapes have LÖVE's skin, which its rays pass through. So the core only finds the candidates.
function methods:rayCast(x1, y1, x2, y2, callback)
  local world = record_of(self)
  x1, y1, x2, y2 = Shape.check_ray(world.scale, x1, y1, x2, y2)
  check.callback(callback, "callback")
  local dx, dy, scale, limit = x2 - x1, y2 - y1, world.scale, 1
  if dx == 0 and dy == 0 then check.fail "the ray must have some length" end
  local beyond = meter.SKIN * world.meter / math.sqrt(dx * dx + dy * dy)
  for _, hit in ipairs(world.native:raycast_all(x1, y1, x2 + beyond * dx, y2 + beyond * dy, CANDIDATES)) do
    local child, nx, ny, fraction = world.children[hit.collider], nil, nil, nil
    if child then
      nx, ny, fraction =
        Shape.cast(child.fixture.shape, child.index, x1, y1, x2, y2, limit, child.fixture.body.native:pose())
    end
    if nx then
      local answer =
        callback(child.fixture.proxy, (x1 + fraction * dx) * scale, (y1 + fraction * dy) * scale, nx, ny, fraction)
      answer = number(answer, "what the callback returns")
      if answer == 0 then return end
      if answer > 0 then limit = math.min(answer, 1) end
    end
  end
end

class:publish()
-- The names of LÖVE 0.10, which 11 still has.
methods.getBodyList, methods.getJointList, methods.getContactList =
  methods.getBodies, methods.getJoints, methods.getContacts

return World
