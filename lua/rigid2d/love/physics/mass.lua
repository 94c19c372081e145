-- A body's mass, by LÖVE's rules. The core is always given the result, and never works it out from colliders.
local Shape = require "rigid2d.love.physics.shape"
local check = require "rigid2d.love.physics.check"

local mass = {}

-- The core's ranges.
local LIGHTEST, HEAVIEST, MAX_INERTIA = 1e-15, 1e18, 1e24

-- Fixed rotation is an inertia of 0, and not the core's option, which would also stop a spin that the game sets.
local function assign(body, x, y, amount, inertia)
  local native = body.native
  if x ~= body.center_x or y ~= body.center_y then check.call(native.set_local_center, native, x, y) end
  if amount ~= body.mass and amount > 0 then native:set_mass(math.max(LIGHTEST, math.min(amount, HEAVIEST))) end
  if inertia ~= body.inertia then native:set_inertia(math.min(inertia, MAX_INERTIA)) end
  body.center_x, body.center_y, body.mass, body.inertia = x, y, amount, inertia
end

---Takes it from the fixtures, sensors included.
---@param body rigid2d.love.Body
function mass.reset(body)
  if body.type ~= "dynamic" then return assign(body, 0, 0, 0, 0) end
  local total, x, y, moment = 0, 0, 0, 0
  for _, fixture in ipairs(body.fixtures) do
    local part_x, part_y, part, part_moment = Shape.mass(fixture.shape, fixture.density)
    total, x, y, moment = total + part, x + part * part_x, y + part * part_y, moment + part_moment
  end
  if total > 0 then
    x, y = x / total, y / total
    assign(body, x, y, total, body.has_fixed_rotation and 0 or math.max(moment - total * (x * x + y * y), 0))
  else
    assign(body, 0, 0, 1, 0)
  end
end

---LÖVE states inertia about the body's origin.
---@param body rigid2d.love.Body
---@return number
function mass.moment(body) return body.inertia + body.mass * (body.center_x ^ 2 + body.center_y ^ 2) end

---Only a dynamic body takes it.
---@param body rigid2d.love.Body
---@param x number
---@param y number
---@param amount number 1 is used unless it is positive
---@param moment number about the origin; unless it is positive, nothing turns the body
function mass.set(body, x, y, amount, moment)
  check.unlocked(body.world)
  if body.type ~= "dynamic" then return end
  amount = amount > 0 and amount or 1
  local inertia = 0
  if moment > 0 and not body.has_fixed_rotation then
    local least, square = amount * (x * x + y * y), body.world.scale ^ 2
    inertia = moment - least
    if inertia <= 0 then
      check.fail(
        "the inertia about the origin is %g, but this mass and centre need over %g",
        moment * square,
        least * square
      )
    end
  end
  assign(body, x, y, amount, inertia)
end

return mass
