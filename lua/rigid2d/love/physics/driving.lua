-- Bodies that the game pushes, or whose velocity it sets.
--
-- LÖVE adds a whole update's gravity and forces to the velocity first, and then lets the contacts answer all of it at
-- once. The core adds them a little at a time, which keeps piles still, but differs in two cases:
--
-- - A body that is set moving along or into a surface. The blow is over before its weight has come, so friction holds
--   it less than in LÖVE, and a player who presses against a wall slides down.
-- - A sudden great force, such as a jump. What the body meets within the update meets only a part of it.
--
-- For those bodies the update's whole push is given at its start.
local driving = {}

-- In metres a second. A body that is set slower than this is being held still, and must be let sleep.
local SLOWEST_DRIVE = 0.05
-- A force is sudden if it adds this much more speed in one update than the force before it did.
local SUDDEN_SPEED = 1
local MAX_FORCE = 1e22

local function note(body)
  if body.is_driven then return end
  body.is_driven, body.world.driven[#body.world.driven + 1] = true, body
end

---@param body rigid2d.love.Body
function driving.note_force(body)
  body.has_force = true
  note(body)
end

---@param body rigid2d.love.Body
---@param x number the velocity that it is given
---@param y number
function driving.note_velocity(body, x, y)
  body.is_set_moving = x * x + y * y > (SLOWEST_DRIVE * body.world.meter) ^ 2
  if body.is_set_moving then note(body) end
end

---What gravity and forces will do to its velocity along a direction, each second.
---@param body rigid2d.love.Body
---@param x number
---@param y number
---@return number
function driving.acceleration_along(body, x, y)
  if body.type ~= "dynamic" then return 0 end
  local world = body.world
  local along = (world.gravity_x * x + world.gravity_y * y) * body.native:gravity_scale()
  if not body.has_force then return along end
  local force_x, force_y = body.native:force()
  return along + (force_x * x + force_y * y) / body.mass
end

---The forces on it, with its weight. Nothing if a multiple of them might be beyond the core's range.
---@param body rigid2d.love.Body
---@return number? x
---@return number? y
function driving.total_force(body)
  local world, native = body.world, body.native
  local weight, x, y = body.mass * native:gravity_scale(), native:force()
  x, y = x + weight * world.gravity_x, y + weight * world.gravity_y
  if math.abs(x) + math.abs(y) + math.abs(native:torque()) < MAX_FORCE then return x, y end
end

local function is_sudden(body, force, dt)
  local world = body.world
  local before = body.forced_at == world.tick - 1 and body.last_force or 0
  body.last_force, body.forced_at = force, world.tick
  return (force - before) * dt > SUDDEN_SPEED * world.meter * body.mass
end

local function stays_on_something(body)
  local native, slowest = body.native, SLOWEST_DRIVE * body.world.meter
  for other, x, y, nx, ny in native:contacts() do
    local vx, vy = native:velocity_at(x, y)
    local other_vx, other_vy = other:body():velocity_at(x, y)
    if (vx - other_vx) * nx + (vy - other_vy) * ny > -slowest then return true end
  end
  return false
end

local function push_at_start(body, dt)
  local native = body.native
  local x, y = native:force()
  local has_sudden_force = body.has_force and is_sudden(body, math.sqrt(x * x + y * y), dt)
  local total_x, total_y = driving.total_force(body)
  if not total_x or total_x == 0 and total_y == 0 then return end
  if body.is_set_moving and stays_on_something(body) then
    x, y = total_x, total_y
  elseif not has_sudden_force or math.abs(x) + math.abs(y) > MAX_FORCE then
    return
  end
  native:add_impulse(x * dt, y * dt)
  native:add_force(-x, -y)
end

---Call this last before the step. A jointed body is left alone, since a jolt in every update would shake its joints.
---@param world rigid2d.love.World
---@param dt number
function driving.before_step(world, dt)
  local driven = world.driven
  for i = 1, #driven do
    local body = driven[i]
    if dt > 0 and body.type == "dynamic" and not body.is_destroyed and not body.joints[1] then
      push_at_start(body, dt)
    end
    driven[i], body.is_driven, body.has_force, body.is_set_moving = nil, nil, nil, nil
  end
end

return driving
