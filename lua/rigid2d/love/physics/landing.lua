-- A fast body stops where it meets a wall, and keeps its velocity until the next update's callbacks have seen it. LÖVE
-- has made the impact by then. So a jump that comes in between must not be spent on that velocity.
local meter = require "rigid2d.love.physics.meter"
local nearby = require "rigid2d.love.physics.nearby"

local landing = {}

local function land_on(child, other, push_x, push_y, threshold)
  local own, ground, contact = child.fixture, other.fixture, child.contacts[other]
  if ground.is_sensor or ground.body.type == "dynamic" or (contact and contact.pushes == false) then return end
  local nx, ny, x, y, distance = nearby.facing(child, other)
  if not nx or distance > meter.SLOP * own.world.meter then return end
  if push_x * nx + push_y * ny > -threshold * own.body.mass then return end
  local native = own.body.native
  local vx, vy = native:velocity()
  local point_vx, point_vy = native:velocity_at(x, y)
  local ground_vx, ground_vy = ground.body.native:velocity_at(x, y)
  local approach = math.min(vx * nx + vy * ny, point_vx * nx + point_vy * ny) - (ground_vx * nx + ground_vy * ny)
  if approach <= threshold then return end
  local change = (1 + math.max(own.restitution, ground.restitution)) * approach
  native:set_velocity(vx - change * nx, vy - change * ny)
end

---Call this before an impulse. It makes the impacts that the impulse would take the body away from.
---@param body rigid2d.love.Body
---@param x number the impulse
---@param y number
function landing.complete(body, x, y)
  if body.type ~= "dynamic" or body.world.is_locked then return end
  -- The core's threshold for a bounce is LÖVE's, 1 m/s. A weaker push is no jump, and a slower landing costs it little.
  local threshold, vx, vy = body.world.native:bounce_threshold(), body.native:velocity()
  if vx * x + vy * y >= 0 or x * x + y * y < (threshold * body.mass) ^ 2 then return end
  local function visit(child, other) land_on(child, other, x, y, threshold) end
  for _, fixture in ipairs(body.fixtures) do
    if not fixture.is_sensor then nearby.each(fixture, visit) end
  end
end

return landing
