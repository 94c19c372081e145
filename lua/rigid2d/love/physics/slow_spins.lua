-- Small bodies that the game sets slowly spinning. The core lets a body sleep once its rim is slow, and LÖVE only once
-- it turns by under 2 degrees a second. So those in between are woken before each step.
local slow_spins = {}

local SLEEP_SPIN = math.rad(2)
-- In radians a second. At this spin even a body of a centimetre stays awake by itself.
local SURE_SPIN = 1

---@param body rigid2d.love.Body
---@param spin number
function slow_spins.note(body, spin)
  spin = math.abs(spin)
  if spin < SLEEP_SPIN or spin > SURE_SPIN or body.type ~= "dynamic" then return end
  -- Its rim is at least as far out as this radius of gyration.
  local radius = math.sqrt(body.inertia / body.mass)
  if spin * radius < body.world.native:sleep_speed() then body.world.slow_spinners[body] = true end
end

---@param world rigid2d.love.World
function slow_spins.keep_awake(world)
  for body in pairs(world.slow_spinners) do
    if body.is_destroyed or math.abs(body.native:angular_velocity()) < SLEEP_SPIN then
      world.slow_spinners[body] = nil
    else
      body.native:set_awake(true)
    end
  end
end

return slow_spins
