-- Overlap that a game makes, by moving a body by hand or by making one inside another.
--
-- LÖVE undoes much of an overlap in each update and changes no velocity, so games walk bodies with setX and push balls
-- with setPosition. The core undoes overlap gently, which would let such a body through, and in a heap it leaves some
-- speed behind. So the bodies are moved apart here, before the step.
--
-- Each *round* looks around the bodies that have just moved, and gives each overlap a *row*: a direction, and how far
-- the two must part along it. The rows are then met in turn, a few times over.
local meter = require "rigid2d.love.physics.meter"
local nearby = require "rigid2d.love.physics.nearby"
local r2 = require "rigid2d"

local placing = {}

-- In metres, the overlap that is left to the core in a new fixture. Boxes that are made side by side overlap by their
-- skins, and a tall pile of them needs no help.
local HARMLESS_DEPTH = 0.03
local SHORTEST_STRIDE = 0.015 -- metres
local MAX_ROUNDS, PASSES = 12, 6
-- The rounds end once they have found this many overlaps, and this many more for each body placed, up to a limit.
local OVERLAPS, OVERLAPS_A_BODY, MAX_OVERLAPS = 60, 30, 4000
-- How many updates in a row may work on a heap. One that lasts longer is jammed, or is being fed.
local MAX_CROWDED_UPDATES = 30
local SPIRAL_LENGTH, GOLDEN_ANGLE = 1000, math.pi * (3 - math.sqrt(5))

---@class rigid2d.love.Shift how far a body has been pushed in this update
---@field body rigid2d.love.Body
---@field x number
---@field y number
---@field turn number
---@field inverse_mass number
---@field inverse_inertia number
---@field start_x? number of its centre of mass, if it is dynamic
---@field start_y? number
---@field start_angle? number
---@field last_x? number as the core has it
---@field last_y? number
---@field last_turn? number
---@field stride? number
---@field mover_row? table this round's deepest overlap with a wall that the game has moved
---@field wall_row? table and with any other wall

-- Without gravity there is no friction with a floor to end the speed that even a slight overlap leaves.
local function harmless_depth(world)
  return world.gravity_x == 0 and world.gravity_y == 0 and meter.SLOP or HARMLESS_DEPTH
end

local function note(body, depth)
  if not body.ignored_depth then body.world.placed[#body.world.placed + 1] = body end
  body.ignored_depth = math.min(body.ignored_depth or depth, depth)
end

---A move before its first update is a part of making it.
---@param body rigid2d.love.Body
function placing.note_move(body)
  local oldest = body.fixtures[1]
  note(body, meter.SLOP)
  body.is_moved = oldest and oldest.serial <= body.world.updated_serial
end

---Before the first update every dynamic body is new too, and will find the others.
---@param body rigid2d.love.Body
function placing.note_new_fixture(body)
  if body.type == "dynamic" or body.world.tick > 0 then note(body, harmless_depth(body.world)) end
end

local transform_of = nearby.transform_of

-- The farthest that a body goes in one round. Its middle then crosses no wall before it has been seen to overlap it.
local function stride_of(body)
  local thinnest = math.huge
  for _, fixture in ipairs(body.fixtures) do
    if not fixture.is_sensor then thinnest = math.min(thinnest, fixture.children[1].native:shape():size()) end
  end
  return math.max(thinnest / 4, SHORTEST_STRIDE * body.world.meter)
end

local function shift_of(work, body)
  local shift = work.shifts[body]
  if shift then return shift end
  shift = { body = body, x = 0, y = 0, turn = 0, inverse_mass = 0, inverse_inertia = 0 }
  if body.type == "dynamic" then
    shift.inverse_mass, shift.inverse_inertia = 1 / body.mass, body.inertia > 0 and 1 / body.inertia or 0
    shift.start_x, shift.start_y = body.native:center_of_mass()
    shift.start_angle, shift.stride = body.native:angle(), stride_of(body)
    shift.last_x, shift.last_y, shift.last_turn = 0, 0, 0
    work.movable[#work.movable + 1] = shift
  end
  work.shifts[body] = shift
  return shift
end

-- A push through the span between the two points, as on a crate that stands on a lift, does not turn the body.
local function lever_of(shift, nx, ny, x1, y1, x2, y2)
  if shift.inverse_inertia == 0 then return 0 end
  local x, y = shift.start_x + shift.x, shift.start_y + shift.y
  local first, second = (x1 - x) * ny - (y1 - y) * nx, ((x2 or x1) - x) * ny - ((y2 or y1) - y) * nx
  return math.max(math.min(first, second), math.min(math.max(first, second), 0))
end

local function parting_of(row)
  local a, b = row.a, row.b
  return (b.x - a.x) * row.x + (b.y - a.y) * row.y + b.turn * row.lever_b - a.turn * row.lever_a
end

local function new_row(work, a, b, nx, ny, depth, ...)
  a, b = shift_of(work, a), shift_of(work, b)
  local lever_a, lever_b = lever_of(a, nx, ny, ...), lever_of(b, nx, ny, ...)
  local give = a.inverse_mass + b.inverse_mass + a.inverse_inertia * lever_a ^ 2 + b.inverse_inertia * lever_b ^ 2
  local row = { a = a, b = b, x = nx, y = ny, lever_a = lever_a, lever_b = lever_b, mass = 1 / give, depth = depth }
  if a.stride and b.stride then -- or the heavier would give way again in each round that the lighter needs
    depth = math.min(depth, give * math.min(a.stride / a.inverse_mass, b.stride / b.inverse_mass))
  end
  row.goal = parting_of(row) + depth
  return row
end

local function meet(row)
  local lack = row.goal - parting_of(row)
  if lack <= 0 then return end
  local a, b, push = row.a, row.b, lack * row.mass
  local push_a, push_b = push * a.inverse_mass, push * b.inverse_mass
  a.x, a.y, a.turn = a.x - push_a * row.x, a.y - push_a * row.y, a.turn - push * a.inverse_inertia * row.lever_a
  b.x, b.y, b.turn = b.x + push_b * row.x, b.y + push_b * row.y, b.turn + push * b.inverse_inertia * row.lever_b
end

local function is_jointed(body) return body.type == "dynamic" and body.joints[1] end

-- Only the core knows whether a one-way, which a game sets through `unwrap`, is being crossed.
local function pushes(work, child, other)
  local contact = child.contacts[other]
  if contact and contact.pushes == false or not nearby.may_meet(child.fixture, other.fixture) then return false end
  -- Pushes know nothing of joints, and a part that is made in something, like a door in its frame, often belongs there.
  if not work.is_by_hand and (is_jointed(child.fixture.body) or is_jointed(other.fixture.body)) then return false end
  return not (child.native:one_way() or other.native:one_way())
end

local function distance_pushed(shift)
  if not (shift and shift.stride) then return 0 end
  local left, top, right, bottom = shift.body.native:aabb()
  return math.abs(shift.x) + math.abs(shift.y) + math.abs(shift.turn) * (right - left + bottom - top)
end

-- The core has no contact with a face that other walls cover, so the game has had no chance to refuse it. Such an
-- overlap is left alone, unless it is these pushes that have made it.
local function is_hidden(work, child, other, depth)
  local world, contact = work.world, child.contacts[other]
  if not world.is_watched or contact and contact.seen == world.tick then return false end
  local pushed = distance_pushed(work.shifts[child.fixture.body]) + distance_pushed(work.shifts[other.fixture.body])
  return depth > pushed + meter.SLOP * world.meter
end

-- Of the walls that a body is in, only the deepest counts in one round. That keeps it from catching on their seams.
local function add_row(work, child, other, nx, ny, depth, ...)
  if not nx or depth <= work.ignored_depth or is_hidden(work, child, other, depth) then return end
  local a, b = child.fixture.body, other.fixture.body
  local row = new_row(work, a, b, nx, ny, depth, ...)
  work.overlaps = work.overlaps + 1
  if a.type == "dynamic" and b.type == "dynamic" then
    work.rows[#work.rows + 1], work.crowding = row, math.max(work.crowding, depth)
    return
  end
  local own, wall = row.a, b
  if b.type == "dynamic" then
    own, wall = row.b, a
  end
  local slot = wall.ignored_depth and "mover_row" or "wall_row"
  if not own[slot] or depth > own[slot].depth then own[slot] = row end
end

-- Bodies that are made at one point would all part along the same line. So each counts as a little off that point, on
-- a spiral that fills a disc evenly.
local function spiral_offset(fixture)
  local turn = fixture.serial % SPIRAL_LENGTH
  local radius = meter.SLOP * fixture.world.meter * math.sqrt(turn / SPIRAL_LENGTH)
  return radius * math.cos(turn * GOLDEN_ANGLE), radius * math.sin(turn * GOLDEN_ANGLE)
end

-- Those that are thrown from one point part the way that they are going, or they would run into each other.
local function offset_between(fixture, other)
  local x, y = fixture.body.native:velocity()
  local other_x, other_y = other.body.native:velocity()
  local speed, slop = math.sqrt((other_x - x) ^ 2 + (other_y - y) ^ 2), meter.SLOP * fixture.world.meter
  if speed > slop then return (other_x - x) * slop / speed, (other_y - y) * slop / speed end
  x, y = spiral_offset(fixture)
  other_x, other_y = spiral_offset(other)
  return other_x - x, other_y - y
end

local function collide(child, shape, transform, other)
  local other_transform = transform_of(other.fixture.body, 2)
  local own, position = transform.position, other_transform.position
  if own[1] == position[1] and own[2] == position[2] then
    local x, y = offset_between(child.fixture, other.fixture)
    position[1], position[2] = position[1] + x, position[2] + y
  end
  return r2.collide(shape, transform, other.native:shape(), other_transform)
end

-- Two shapes overlap no deeper than their boxes do. That quickly clears each box of a new pile.
local function candidates(world, child, shape, transform, depth)
  if depth > meter.SLOP * world.meter then
    local left, top, right, bottom = child.native:aabb()
    if math.min(right - left, bottom - top) > 2 * depth then
      return world.native:query_bounds(left + depth, top + depth, right - depth, bottom - depth)
    end
  end
  return world.native:query_shape(shape, transform)
end

local function look_around(work, body, ignored_depth)
  local world, transform, looked = work.world, transform_of(body, 1), work.looked
  work.ignored_depth, looked[body] = ignored_depth * world.meter, ignored_depth
  for _, fixture in ipairs(body.fixtures) do
    for i = 1, fixture.is_sensor and 0 or #fixture.children do
      local child = fixture.children[i]
      local shape = child.native:shape()
      for _, found in ipairs(candidates(world, child, shape, transform, work.ignored_depth)) do
        local other = world.children[found]
        local obstacle = other and other.fixture.body
        if other and (looked[obstacle] or math.huge) > ignored_depth and pushes(work, child, other) then
          add_row(work, child, other, collide(child, shape, transform, other))
        end
      end
    end
  end
end

local function move(shift)
  local body, angle = shift.body, shift.start_angle + shift.turn
  local cos, sin = math.cos(angle), math.sin(angle)
  if shift.turn ~= 0 then body.native:set_angle(angle) end
  body.native:set_position(
    shift.start_x + shift.x - (cos * body.center_x - sin * body.center_y),
    shift.start_y + shift.y - (sin * body.center_x + cos * body.center_y)
  )
end

local function meet_each(rows)
  for i = 1, #rows do
    meet(rows[i])
  end
end

-- Rows stay from round to round, so that a push passes down a line of bodies. Where there is no room, the walls that
-- have stood still get the last word, so nothing is pushed through them.
local function push_apart(work)
  local mover_rows, wall_rows = work.mover_rows, work.wall_rows
  for _, shift in ipairs(work.movable) do
    mover_rows[#mover_rows + 1], shift.mover_row = shift.mover_row, nil
    wall_rows[#wall_rows + 1], shift.wall_row = shift.wall_row, nil
  end
  for _ = 1, PASSES do
    meet_each(work.rows)
    meet_each(mover_rows)
    meet_each(wall_rows)
  end
end

-- Returns the bodies that it has moved.
local function move_each(work, least_travel)
  local moved = {}
  for _, shift in ipairs(work.movable) do
    local dx, dy, turn = shift.x - shift.last_x, shift.y - shift.last_y, shift.turn - shift.last_turn
    local travel = math.sqrt(dx * dx + dy * dy) + math.abs(turn) * shift.stride
    if travel > least_travel then
      local share = math.min(shift.stride / travel, 1)
      shift.x, shift.y, shift.turn =
        shift.last_x + share * dx, shift.last_y + share * dy, shift.last_turn + share * turn
      shift.last_x, shift.last_y, shift.last_turn = shift.x, shift.y, shift.turn
      move(shift)
      moved[#moved + 1] = shift.body
    end
  end
  return moved
end

-- Returns the bodies that moved last, and the deepest overlap between two dynamic bodies in the last round.
local function separate(world, bodies, is_by_hand)
  if not bodies[1] then return bodies, 0 end
  local work = { world = world, shifts = {}, movable = {}, rows = {}, mover_rows = {}, wall_rows = {}, overlaps = 0 }
  work.is_by_hand = is_by_hand
  local budget = math.min(OVERLAPS + OVERLAPS_A_BODY * #bodies, MAX_OVERLAPS)
  for round = 1, MAX_ROUNDS do
    local overlaps = work.overlaps
    work.looked, work.crowding = {}, 0
    for _, body in ipairs(bodies) do
      local ignored_depth = round == 1 and body.ignored_depth or meter.SLOP
      if body.is_active and not body.is_destroyed then look_around(work, body, ignored_depth) end
    end
    if work.overlaps == overlaps then break end
    push_apart(work)
    bodies = move_each(work, meter.SLOP * world.meter)
    if work.overlaps > budget then break end
  end
  move_each(work, 0)
  return bodies, work.crowding
end

---Call this once the callbacks have said which contacts push.
---@param world rigid2d.love.World
---@return boolean is_crowded a heap is left for the next update, and the core must not push it apart meanwhile
function placing.settle(world)
  local placed = world.placed
  if not placed[1] then
    world.crowded_updates = 0
    return false
  end
  local made, moved = {}, {}
  for _, body in ipairs(placed) do
    table.insert(body.is_moved and moved or made, body)
  end
  local still_made, made_crowding = separate(world, made, false)
  local still_moved, moved_crowding = separate(world, moved, true)
  for i = #placed, 1, -1 do
    placed[i].ignored_depth, placed[i].is_moved = nil, nil
    placed[i] = nil
  end
  local is_deep = made_crowding > harmless_depth(world) * world.meter or moved_crowding > HARMLESS_DEPTH * world.meter
  world.crowded_updates = is_deep and world.crowded_updates + 1 or 0
  if world.crowded_updates == 0 or world.crowded_updates > MAX_CROWDED_UPDATES then return false end
  for _, body in ipairs(still_made) do
    note(body, meter.SLOP)
  end
  for _, body in ipairs(still_moved) do
    placing.note_move(body)
  end
  return true
end

return placing
