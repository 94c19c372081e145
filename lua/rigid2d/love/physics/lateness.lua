-- The time that a fast body loses at a contact.
--
-- The core stops such a body where it meets something, for the rest of the step, and makes the impact in the next one.
-- LÖVE makes it at once and goes on. So the body makes up the time in that next step, at a quicker *pace*: with its
-- velocity multiplied by the pace, and what accelerates it by the pace squared, it follows its usual path but farther.
--
-- In a watched world a stop shows as a new pending contact. Any other world would have to ask every body, so it follows
-- only those that the game has *thrown*, by a velocity or an impulse, until they come to rest on something.
local driving = require "rigid2d.love.physics.driving"
local meter = require "rigid2d.love.physics.meter"
local nearby = require "rigid2d.love.physics.nearby"

local lateness = {}

local CONTACT_MARGIN = meter.CONTACT_MARGIN
-- In metres a second, the speed that crosses the margin in a sixtieth of a second.
local THROWN_SPEED = 60 * CONTACT_MARGIN
local SLOWEST_STOP = 0.1 -- metres a second, into the surface
local MIN_PACE, MAX_PACE = 1.01, 4

local function is_fast(world, x, y) return x * x + y * y > (THROWN_SPEED * world.meter) ^ 2 end

---Call this before the game changes a body's velocity.
---@param body rigid2d.love.Body
---@param x number the new velocity, or the change
---@param y number
function lateness.note_change(body, x, y)
  local world = body.world
  if body.changed_at ~= world.steps then
    body.changed_at, body.stepped_x, body.stepped_y = world.steps, body.native:velocity()
  end
  if world.is_watched or body.is_thrown or body.type ~= "dynamic" then return end
  if is_fast(world, x, y) then
    body.is_thrown, world.thrown[#world.thrown + 1] = true, body
  end
end

-- How far its centre of mass went in the last step, and the velocity that it ended with.
local function last_motion(body)
  if body.type == "static" then return 0, 0, 0, 0 end
  local native, cx, cy = body.native, body.center_x, body.center_y
  local x, y = native:center_of_mass()
  local from_x, from_y, angle = native:interpolated()
  local cos, sin = math.cos(angle), math.sin(angle)
  x, y = x - (from_x + cos * cx - sin * cy), y - (from_y + sin * cx + cos * cy)
  if body.changed_at == body.world.steps then return x, y, body.stepped_x, body.stepped_y end
  return x, y, native:velocity()
end

local function is_stopped_by(body, other)
  return body.type == "dynamic" and not body.joints[1] and (other.type ~= "dynamic" or body.native:bullet())
end

-- From how far it went, and how fast. Nothing if it lost none, or has been moved by hand since.
local function time_lost(body, x, y, vx, vy)
  local world, progress = body.world, x * vx + y * vy
  if progress <= 0 or body.ignored_depth or not (world.last_dt and is_fast(world, vx, vy)) then return nil end
  local time = world.last_dt * lateness.pace_of(body) - progress / (vx * vx + vy * vy)
  return time > (MIN_PACE - 1) * world.last_dt and time or nil
end

local function note_stop(body, other)
  local world = body.world
  if body.stopped_at == world.steps then return end
  local x, y, vx, vy = last_motion(body)
  local other_x, other_y, other_vx, other_vy = last_motion(other)
  local time = time_lost(body, x - other_x, y - other_y, vx - other_vx, vy - other_vy)
  if not time then return end
  if not body.lost_time then world.late[#world.late + 1] = body end
  body.lost_time, body.stopped_at = (body.lost_time or 0) + time, world.steps
end

---Call this for each contact that is pending for the first time, before its callbacks.
---@param a rigid2d.love.Body
---@param b rigid2d.love.Body
---@param separation number
---@param speed number
function lateness.note_meeting(a, b, separation, speed)
  if separation > meter.SLOP * a.world.meter or speed <= 0 then return end
  if is_stopped_by(a, b) then note_stop(a, b) end
  if is_stopped_by(b, a) then note_stop(b, a) end
end

-- Of a point of the body, as the last step ended.
local function speed_along(body, x, y, nx, ny)
  local vx, vy = body.native:velocity_at(x, y)
  if body.changed_at ~= body.world.steps then return vx * nx + vy * ny end
  local new_vx, new_vy = body.native:velocity()
  return (vx - new_vx + body.stepped_x) * nx + (vy - new_vy + body.stepped_y) * ny
end

-- A contact that the step has solved is no longer closing, so one that still is has stopped the body.
local function note_if_closing(child, other)
  local body, obstacle = child.fixture.body, other.fixture.body
  if other.fixture.is_sensor or not is_stopped_by(body, obstacle) then return end
  local nx, ny, _, x, y = nearby.collide(child, other)
  if not nx then return end
  local closing = speed_along(body, x, y, nx, ny) - speed_along(obstacle, x, y, nx, ny)
  if closing > SLOWEST_STOP * body.world.meter then note_stop(body, obstacle) end
end

-- Returns whether it is still worth following.
local function follow(body)
  if body.is_destroyed or body.type ~= "dynamic" then return false end
  local world, x, y, vx, vy = body.world, last_motion(body)
  if not is_fast(world, vx, vy) then
    return body.changed_at == world.steps or body.native:awake() and not body.native:touching()
  end
  if time_lost(body, x, y, vx, vy) then
    for _, fixture in ipairs(body.fixtures) do
      if not fixture.is_sensor then nearby.each(fixture, note_if_closing) end
    end
  end
  return true
end

---Finds the stops in a world that is not watched.
---@param world rigid2d.love.World
function lateness.follow_thrown(world)
  local thrown, kept = world.thrown, 0
  for i = 1, #thrown do
    local body = thrown[i]
    thrown[i], body.is_thrown = nil, follow(body)
    if body.is_thrown then
      kept = kept + 1
      thrown[kept] = body
    end
  end
end

---@param body rigid2d.love.Body
---@return number pace in the last step
function lateness.pace_of(body) return body.paced_at == body.world.steps and body.pace or 1 end

-- Whatever moves, or can be moved, would feel the quicker pace as a harder blow.
local function is_hindrance(child, other)
  local body, contact = other.fixture.body, child.contacts[other]
  if contact and contact.pushes == false or not nearby.may_meet(child.fixture, other.fixture) then return false end
  local moves = body.type == "dynamic" or contact and contact.edits and contact.edits.set_surface_speed
  if body.type == "kinematic" and not moves then
    local x, y = body.native:velocity()
    moves = x ~= 0 or y ~= 0 or body.native:angular_velocity() ~= 0
  end
  return moves and nearby.distance(child, other) < CONTACT_MARGIN * body.world.meter
end

local function hinders(other, body)
  for _, fixture in ipairs(body.fixtures) do
    for i = 1, fixture.is_sensor and 0 or #fixture.children do
      if is_hindrance(fixture.children[i], other) then return true end
    end
  end
  return false
end

local function may_hurry(body)
  local world, left, top, right, bottom = body.world, body.native:aabb()
  local margin = CONTACT_MARGIN * world.meter
  for _, found in ipairs(world.native:query_bounds(left - margin, top - margin, right + margin, bottom + margin)) do
    local other = world.children[found]
    if other and other.fixture.body ~= body and hinders(other, body) then return false end
  end
  return true
end

-- In flight a velocity lags half a step behind its position, so a longer step wants it that much earlier in the fall.
-- Otherwise every bounce would gain height. A body that hardly rises or falls is taken to be on the ground.
local function change_pace(body, from, to, dt)
  local world, native = body.world, body.native
  local x, y = native:velocity()
  local lag = (to - from) * dt / 2 * native:gravity_scale()
  local lag_x, lag_y = lag * world.gravity_x, lag * world.gravity_y
  x, y = x / from, y / from
  if math.abs(x * lag_x + y * lag_y) > lag_x * lag_x + lag_y * lag_y then
    x, y = x - lag_x, y - lag_y
  end
  native:set_velocity(x * to, y * to)
  native:set_angular_velocity(native:angular_velocity() * to / from)
  if body.linear_damping > 0 then native:set_linear_damping(body.linear_damping * to) end
  if body.angular_damping > 0 then native:set_angular_damping(body.angular_damping * to) end
end

local function hurry(body, dt)
  local world, native = body.world, body.native
  local vx, vy = native:velocity()
  -- The world's limits must not cut the quickened velocity, even after a bounce that adds to it.
  local load = math.max(
    math.sqrt(vx * vx + vy * vy) / world.native:max_speed(),
    math.abs(native:angular_velocity()) / world.native:max_angular_speed()
  )
  local pace = math.min(1 + body.lost_time / dt, MAX_PACE, 0.8 / load)
  local extra, x, y = pace * pace - 1, driving.total_force(body)
  if pace <= 1 or not x or not may_hurry(body) then return end
  native:add_force(extra * x, extra * y)
  native:add_torque(extra * native:torque())
  change_pace(body, 1, pace, dt)
  body.pace, body.paced_at = pace, world.steps + 1
end

---Call this once the callbacks have said which contacts push, and the world has its limits of speed.
---@param world rigid2d.love.World
---@param dt number
function lateness.before_step(world, dt)
  local late = world.late
  for i = 1, #late do
    local body = late[i]
    if body.type == "dynamic" and body.fixtures[1] and not body.is_destroyed then hurry(body, dt) end
  end
end

---Time that the limits kept a body from making up is owed in the next step. A body that could not hurry forfeits it.
---@param world rigid2d.love.World
---@param dt number
function lateness.after_step(world, dt)
  local late, kept = world.late, 0
  for i = 1, #late do
    local body, owed = late[i], 0
    if body.paced_at == world.steps then
      change_pace(body, body.pace, 1, dt)
      owed = math.min(body.lost_time - (body.pace - 1) * dt, MAX_PACE * dt)
    end
    late[i], body.lost_time = nil, nil
    if owed > (MIN_PACE - 1) * dt then
      kept = kept + 1
      late[kept], body.lost_time = body, owed
    end
  end
end

return lateness
