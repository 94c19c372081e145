-- Which fixtures are near each other or touch, worked out on demand from their poses.
local Shape = require "rigid2d.love.physics.shape"
local layers = require "rigid2d.love.physics.layers"
local meter = require "rigid2d.love.physics.meter"
local r2 = require "rigid2d"

local nearby = {}

nearby.WITH_SENSORS = { sensors = true }

local function are_joined_apart(a, b)
  for _, joint in ipairs(#a.joints < #b.joints and a.joints or b.joints) do
    if not joint.collides and (joint.a == a and joint.b == b or joint.a == b and joint.b == a) then return true end
  end
  return false
end

---Whether two fixtures may have a contact, but for the world's contact filter.
---@param a rigid2d.love.Fixture
---@param b rigid2d.love.Fixture
---@return boolean
function nearby.may_meet(a, b)
  local body_a, body_b = a.body, b.body
  if body_a == body_b or (body_a.type ~= "dynamic" and body_b.type ~= "dynamic") then return false end
  if not (a.layer and a.layer == b.layer and a.layer.meets_itself and a.group >= 0) and not layers.allow(a, b) then
    return false
  end
  return body_a.is_active and body_b.is_active and not are_joined_apart(body_a, body_b)
end

local TRANSFORMS = { { position = {} }, { position = {} } }

---Its pose, in one of two tables that are reused.
---@param body rigid2d.love.Body
---@param side 1|2
---@return table
function nearby.transform_of(body, side)
  local transform = TRANSFORMS[side]
  transform.position[1], transform.position[2], transform.angle = body.native:pose()
  return transform
end

local function placed(child, side)
  return Shape.solid(child.fixture.shape, child.index, 0), nearby.transform_of(child.fixture.body, side)
end

---Between their skins, then the nearest point of each.
---@param a rigid2d.love.Child
---@param b rigid2d.love.Child
---@param dx? number a is taken as moved by this
---@param dy? number
---@return number, number, number, number, number
function nearby.distance(a, b, dx, dy)
  local shape, transform = placed(a, 1)
  local position = transform.position
  position[1], position[2] = position[1] + (dx or 0), position[2] + (dy or 0)
  return r2.distance(shape, transform, placed(b, 2))
end

---What `r2.collide` says of their skins.
---@param a rigid2d.love.Child
---@param b rigid2d.love.Child
---@return number? ...
function nearby.collide(a, b)
  local shape, transform = placed(a, 1)
  return r2.collide(shape, transform, placed(b, 2))
end

---The normal from a to b, a point where they meet or are nearest, and their distance. Nothing if they just touch.
---@param a rigid2d.love.Child
---@param b rigid2d.love.Child
---@return number? ...
function nearby.facing(a, b)
  local nx, ny, _, x, y = nearby.collide(a, b)
  if nx then return nx, ny, x, y, 0 end
  local distance, ax, ay, bx, by = nearby.distance(a, b)
  if distance == 0 then return nil end
  return (bx - ax) / distance, (by - ay) / distance, ax, ay, distance
end

local function gap_of(child) return 2 * meter.BOX_MARGIN * child.fixture.world.meter end

---Whether LÖVE's bounding boxes of the two overlap.
---@param a rigid2d.love.Child
---@param b rigid2d.love.Child
---@return boolean
function nearby.are_near(a, b)
  local gap, left, top, right, bottom = gap_of(a), a.native:aabb()
  local other_left, other_top, other_right, other_bottom = b.native:aabb()
  return math.max(left - other_right, other_left - right, top - other_bottom, other_top - bottom) <= gap
end

---Calls `visit(child, other)` for each child that is near one of the fixture's, and may meet it.
---@param fixture rigid2d.love.Fixture
---@param visit fun(child: rigid2d.love.Child, other: rigid2d.love.Child)
function nearby.each(fixture, visit)
  local world = fixture.world
  for _, child in ipairs(fixture.children) do
    local gap, left, top, right, bottom = gap_of(child), child.native:aabb()
    for _, found in
      ipairs(world.native:query_bounds(left - gap, top - gap, right + gap, bottom + gap, nearby.WITH_SENSORS))
    do
      local other = world.children[found]
      if other and nearby.may_meet(fixture, other.fixture) then visit(child, other) end
    end
  end
end

return nearby
