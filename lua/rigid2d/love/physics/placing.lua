-- Bodies that a game moves by hand. Many games walk a dynamic body with setX, and count on LÖVE to undo much of the
-- overlap in each update. The core undoes overlap gently, which would let such a body through a wall. So before the
-- step it is moved out of what it was put into, and dynamic bodies give way by their masses. No velocity changes.
local meter = require "rigid2d.love.physics.meter"
local nearby = require "rigid2d.love.physics.nearby"
local r2 = require "rigid2d"

local placing = {}

-- In metres, the farthest that one overlap moves a body; and how many overlaps are undone for each body placed.
local LONGEST_PUSH, PUSHES = 0.6, 8

---@param body rigid2d.love.Body
function placing.note(body)
  if body.is_placed or body.type ~= "dynamic" then return end
  body.is_placed, body.world.placed[#body.world.placed + 1] = true, body
end

local transform_of = nearby.transform_of

local function pushes(child, other)
  local contact = child.contacts[other]
  return nearby.may_meet(child.fixture, other.fixture) and not (contact and contact.pushes == false)
end

-- The deepest goes first, which keeps a body from catching on the seams of a wall.
local function deepest_overlap(body)
  local world, transform = body.world, transform_of(body, 1)
  local depth, obstacle, x, y = meter.SLOP * world.meter, nil, 0, 0
  for _, fixture in ipairs(body.fixtures) do
    for _, child in ipairs(fixture.is_sensor and {} or fixture.children) do
      local shape = child.native:shape()
      for _, found in ipairs(world.native:query_shape(shape, transform)) do
        local other = world.children[found]
        if other and pushes(child, other) then
          local nx, ny, overlap = r2.collide(shape, transform, found:shape(), transform_of(other.fixture.body, 2))
          if nx and overlap > depth then
            depth, obstacle, x, y = overlap, other.fixture.body, nx, ny
          end
        end
      end
    end
  end
  depth = math.min(depth, LONGEST_PUSH * world.meter)
  return obstacle, depth * x, depth * y
end

local function shift(body, dx, dy)
  local x, y = body.native:position()
  body.native:set_position(x + dx, y + dy)
end

-- Returns how many pushes are left. What has been pushed settles in turn, and then pushes back if it has no room.
local function settle(body, left)
  while left > 0 do
    local obstacle, dx, dy = deepest_overlap(body)
    if not obstacle then break end
    local share = obstacle.type == "dynamic" and body.mass / (body.mass + obstacle.mass) or 0
    shift(body, (share - 1) * dx, (share - 1) * dy)
    left = left - 1
    if share > 0 then
      shift(obstacle, share * dx, share * dy)
      left = settle(obstacle, left)
    end
  end
  return left
end

---Call this once the callbacks have said which contacts push.
---@param world rigid2d.love.World
function placing.settle(world)
  local placed = world.placed
  for i = 1, #placed do
    local body = placed[i]
    placed[i], body.is_placed = nil, nil
    if not body.is_destroyed and body.type == "dynamic" then settle(body, PUSHES) end
  end
end

return placing
