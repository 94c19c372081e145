-- Bodies that run into a wall which the game moves away by hand, such as the rider of a lift that goes down by setY.
--
-- The core stops a fast body at a wall in one step, and makes the impact in the next. If the wall has backed away in
-- between, the impact would never come. So a body that will catch up within this update is put in touch beforehand.
local meter = require "rigid2d.love.physics.meter"
local nearby = require "rigid2d.love.physics.nearby"

local chasing = {}

---Call this when the game moves a body by hand.
---@param body rigid2d.love.Body
---@param x number how far it goes
---@param y number
---@param turn number
function chasing.note_move(body, x, y, turn)
  if body.type == "dynamic" then return end
  if not body.moved_x then
    body.moved_x, body.moved_y, body.turned, body.world.chased[#body.world.chased + 1] = 0, 0, 0, body
  end
  body.moved_x, body.moved_y, body.turned = body.moved_x + x, body.moved_y + y, body.turned + turn
end

-- The normal points from the wall to the chaser.
local function catch_up(child, other, dt)
  local wall, chaser = child.fixture.body, other.fixture.body
  local nx, ny, x, y, distance = nearby.facing(child, other)
  local margin = meter.CONTACT_MARGIN * wall.world.meter
  if not nx or distance < margin / 2 then return end
  local origin_x, origin_y = wall.native:position()
  local retreat = wall.turned * ((y - origin_y) * nx - (x - origin_x) * ny) - wall.moved_x * nx - wall.moved_y * ny
  local wall_vx, wall_vy = wall.native:velocity_at(x, y)
  local vx, vy = chaser.native:velocity_at(x + nx * distance, y + ny * distance)
  local closing = (wall_vx - vx) * nx + (wall_vy - vy) * ny
  if retreat <= 0 or distance > retreat + margin or closing * dt < distance then return end
  local own_x, own_y = chaser.native:position()
  chaser.native:set_position(own_x - nx * distance, own_y - ny * distance)
end

local function look_behind(child, dt)
  local wall, left, top, right, bottom = child.fixture.body, child.native:aabb()
  local world, origin_x, origin_y = wall.world, wall.native:position()
  local radius = math.max(origin_x - left, right - origin_x) + math.max(origin_y - top, bottom - origin_y)
  local reach = math.abs(wall.moved_x) + math.abs(wall.moved_y) + math.abs(wall.turned) * radius
  reach = math.min(reach, meter.MAX_TRAVEL * world.meter) + meter.CONTACT_MARGIN * world.meter
  for _, found in ipairs(world.native:query_bounds(left - reach, top - reach, right + reach, bottom + reach)) do
    local other = world.children[found]
    if other and nearby.may_meet(child.fixture, other.fixture) then catch_up(child, other, dt) end
  end
end

---Call this before the pending contacts are listed.
---@param world rigid2d.love.World
---@param dt number
function chasing.before_step(world, dt)
  local chased = world.chased
  for i = 1, #chased do
    local wall = chased[i]
    for j = 1, wall.is_active and wall.type ~= "dynamic" and not wall.is_destroyed and #wall.fixtures or 0 do
      local fixture = wall.fixtures[j]
      for k = 1, fixture.is_sensor and 0 or #fixture.children do
        look_behind(fixture.children[k], dt)
      end
    end
    chased[i], wall.moved_x = nil, nil
  end
end

return chasing
