-- When contacts begin and end, and the callbacks.
--
-- A world is *watched* once something needs its contacts in every update. All its colliders are then under review:
-- solid contacts come from the core's pending ones, before the step, and sensors' from the last step's events. An
-- unwatched world works contacts out only when the game asks for them.
local Contact = require "rigid2d.love.physics.contact"
local driving = require "rigid2d.love.physics.driving"
local lateness = require "rigid2d.love.physics.lateness"
local lists = require "rigid2d.love.physics.lists"
local meter = require "rigid2d.love.physics.meter"
local nearby = require "rigid2d.love.physics.nearby"

local touches = {}

local function notify(callback, contact, ...)
  callback(contact.a.fixture.proxy, contact.b.fixture.proxy, Contact.proxy(contact), ...)
end

local is_sensing = Contact.is_sensing

local function is_refused(world, contact)
  if contact.is_refused == nil then
    local a, b = contact.a.fixture, contact.b.fixture
    contact.is_refused = not nearby.may_meet(a, b) or world.filter ~= nil and not world.filter(a.proxy, b.proxy)
  end
  return contact.is_refused
end

local function overlaps(contact) return nearby.distance(contact.a, contact.b) == 0 end

local function begin(world, contact)
  contact.is_touching = true
  if world.begin_contact then notify(world.begin_contact, contact) end
end

local function finish(world, contact)
  contact.is_touching = false
  if world.end_contact then notify(world.end_contact, contact) end
  Contact.retire(contact)
end

-- ---- On demand ----

-- LÖVE finds a fixture's contacts in its first update.
local function is_known(fixture) return fixture.serial <= fixture.world.updated_serial end

local function note_near_pair(child, other)
  if not is_known(other.fixture) then return end
  local world, is_new = child.fixture.world, not child.contacts[other]
  local contact = Contact.between(child, other)
  contact.listed = world.listing
  if is_refused(world, contact) or world.is_watched then return end
  if is_new or contact.seen ~= world.tick then
    contact.seen, contact.is_touching = world.tick, overlaps(contact)
  end
end

local function note_near_pairs(body)
  for _, fixture in ipairs(body.is_active and body.fixtures or {}) do
    if is_known(fixture) then nearby.each(fixture, note_near_pair) end
  end
end

local function is_newer(a, b) return a.serial > b.serial end

local function contacts_of(fixtures)
  local found, is_found = {}, {}
  for _, fixture in ipairs(fixtures) do
    for _, child in ipairs(fixture.children) do
      for _, contact in pairs(child.contacts) do
        if not is_found[contact] then
          found[#found + 1], is_found[contact] = contact, true
        end
      end
    end
  end
  table.sort(found, is_newer)
  return found
end

local function present_contacts(world, body)
  world.listing = world.listing + 1
  local found, present = world.contacts, {}
  if body then
    note_near_pairs(body)
    found = contacts_of(body.fixtures)
  else
    for each in lists.each(world.bodies) do
      if each.type == "dynamic" then note_near_pairs(each) end
    end
  end
  for i = 1, #found do
    local contact = found[body and i or #found + 1 - i]
    local is_present = contact.listed == world.listing or world.is_watched and contact.is_touching
    if is_present and not (contact.is_destroyed or contact.is_refused) then present[#present + 1] = contact end
  end
  return present
end

---Newest first, with the pairs that are only near.
---@param world rigid2d.love.World
---@param body? rigid2d.love.Body
---@return any[] proxies
function touches.list(world, body)
  local found = present_contacts(world, body)
  for i, contact in ipairs(found) do
    found[i] = Contact.proxy(contact)
  end
  return found
end

---@param a rigid2d.love.Body
---@param b rigid2d.love.Body
---@return boolean
function touches.are_touching(a, b)
  local own = a.type == "dynamic" and a or b
  local other = own == a and b or a
  for _, contact in ipairs(own.world.is_watched and contacts_of(own.fixtures) or present_contacts(own.world, own)) do
    if
      contact.is_touching
      and own ~= other
      and (contact.a.fixture.body == other or contact.b.fixture.body == other)
    then
      return true
    end
  end
  return false
end

-- ---- Edits ----

---What touches already gets no beginContact.
---@param world rigid2d.love.World
function touches.watch(world)
  if world.is_watched then return end
  present_contacts(world)
  world.is_watched, world.has_events = true, false
  lists.clear(world.thrown)
  for body in lists.each(world.bodies) do
    for _, fixture in ipairs(body.fixtures) do
      for _, child in ipairs(fixture.children) do
        child.native:set_review(true)
      end
      if not is_known(fixture) then touches.doubt(fixture) end
    end
  end
end

---Has the next update ask the filters about a fixture again, and look for its overlaps with sensors.
---@param fixture rigid2d.love.Fixture
function touches.doubt(fixture)
  for _, child in ipairs(fixture.children) do
    for _, contact in pairs(child.contacts) do
      contact.is_refused, contact.is_confirmed = nil, nil
    end
  end
  local world = fixture.world
  if world.is_watched and not fixture.is_doubted then
    fixture.is_doubted, world.doubted[#world.doubted + 1] = true, fixture
  end
end

local function end_each(world, contacts)
  for _, contact in ipairs(contacts) do
    if contact.is_touching and not contact.is_destroyed then finish(world, contact) end
  end
end

---Ends the fixtures' contacts, and then makes the change that ends them, even if an endContact raises.
---@param world rigid2d.love.World
---@param fixtures rigid2d.love.Fixture[]
---@param change fun()
function touches.end_all(world, fixtures, change)
  local ok, message = pcall(end_each, world, contacts_of(fixtures))
  for _, contact in ipairs(contacts_of(fixtures)) do
    Contact.retire(contact)
  end
  change()
  if not ok then error(message, 0) end
end

---Calls `action(record)` now, or when the present update ends.
---@param world rigid2d.love.World
---@param action fun(record: any)
---@param record rigid2d.love.Record
function touches.when_unlocked(world, action, record)
  if not world.is_locked then return action(record) end
  world.deferred[#world.deferred + 1] = { action, record }
end

---Whether the present callback is for a body that has just run into a wall, or for a bullet's hit. LÖVE calls those
---from within the impact, which then goes ahead even if a fixture has become a sensor.
---@param world rigid2d.love.World
---@return boolean
function touches.is_amid_impact(world)
  local contact = world.arriving
  if not contact then return false end
  local a, b = contact.a.fixture.body, contact.b.fixture.body
  return a.type ~= "dynamic" or b.type ~= "dynamic" or a.native:bullet() or b.native:bullet()
end

-- ---- In an update ----

local function follow_sensor_events(world)
  for kind, native_a, native_b in world.native:events() do
    local a, b = world.children[native_a], world.children[native_b]
    if a and b and (a.fixture.is_sensor or b.fixture.is_sensor) then
      local contact = a.contacts[b]
      if kind == "begin" and nearby.may_meet(a.fixture, b.fixture) then
        contact = Contact.between(a, b)
        contact.is_confirmed = true
        if not (contact.is_touching or is_refused(world, contact)) then begin(world, contact) end
      elseif kind == "end" and contact then
        contact.is_confirmed = nil
        if contact.is_touching then finish(world, contact) end
      end
    end
  end
end

local function note_sensor_pair(child, other)
  if child.fixture.is_sensor or other.fixture.is_sensor then Contact.between(child, other) end
end

local function look_around_doubted(world)
  local doubted = world.doubted
  for i = 1, #doubted do
    local fixture = doubted[i]
    doubted[i], fixture.is_doubted = nil, nil
    if world.has_had_sensors and not fixture.is_destroyed then nearby.each(fixture, note_sensor_pair) end
  end
end

-- Whether a pair that closes by `reach` along its normal really meets. One that is passing a corner may not, since the
-- normal turns as it goes by.
local function will_meet(contact, reach, dt)
  local world, nx, ny = contact.world, contact.normal_x, contact.normal_y
  local vx, vy = contact.a.fixture.body.native:velocity()
  local other_vx, other_vy = contact.b.fixture.body.native:velocity()
  local dx, dy = (vx - other_vx) * dt, (vy - other_vy) * dt
  if math.abs(dx * ny - dy * nx) < 2 * reach then return true end
  -- Spin and acceleration give the rest of the reach. Each turn of the loop goes as far as is surely clear.
  local rest, share = math.max(reach - (dx * nx + dy * ny), 0), 0
  for _ = 1, 4 do
    local distance, ax, ay, bx, by = nearby.distance(contact.a, contact.b, share * dx, share * dy)
    local gap = distance - share * rest
    if gap < 0.1 * meter.SLOP * world.meter then break end
    local closing = (dx * (bx - ax) + dy * (by - ay)) / distance + rest
    if closing * (1 - share) < gap then return false end
    share = share + gap / closing
  end
  return true
end

-- A contact that this step will close counts as touching, so that its callbacks come before it pushes.
local function is_closing(contact, gap, speed, dt)
  local reach = speed * dt
  if gap > reach then
    -- Either body may be held up by something else, so neither is counted on to fall away.
    local nx, ny = contact.normal_x, contact.normal_y
    local gain = math.max(driving.acceleration_along(contact.a.fixture.body, nx, ny), 0)
      + math.max(driving.acceleration_along(contact.b.fixture.body, -nx, -ny), 0)
    reach = reach + gain * dt * dt
  end
  return gap <= reach and (contact.is_touching or will_meet(contact, reach, dt))
end

-- In LÖVE the two have met by the time of their callbacks. So if those stop them, they must not be left a gap apart.
local function close_gap(contact, native, gap, dt)
  if not native:valid() or native:speed() * dt >= gap then return end
  local body, way = contact.b.fixture.body, -(gap + meter.SLOP * contact.world.meter / 2)
  local other = contact.a.fixture.body
  if body.type ~= "dynamic" or other.type == "dynamic" and other.mass < body.mass then
    body, way = other, -way
  end
  local x, y = body.native:position()
  body.native:set_position(x + way * contact.normal_x, y + way * contact.normal_y)
end

local function adopt(world, native, separation, speed)
  local a, b = world.children[native:a()], world.children[native:b()]
  if not (a and b) then return nil end -- the game made one through `unwrap`
  local contact = Contact.between(a, b)
  Contact.bind(contact, native)
  lateness.note_meeting(a.fixture.body, b.fixture.body, separation, speed)
  return contact
end

-- `gap` is between the skins.
local function call_back(world, contact, native, gap, dt)
  local is_new, changes = not contact.is_touching, world.velocity_changes
  contact.is_enabled = true
  if is_new then
    contact.first_points = world.post_solve and native:valid() and native:points()
    world.arriving = gap > -2 * meter.SLOP * world.meter and contact or nil
    begin(world, contact)
  end
  if world.pre_solve then notify(world.pre_solve, contact) end
  world.arriving = nil
  if not contact.is_enabled then return end
  if world.post_solve then world.solved[#world.solved + 1] = contact end
  if is_new and gap > 0 and changes ~= world.velocity_changes then close_gap(contact, native, gap, dt) end
end

-- Returns whether it has just let a body through a static one.
local function review(world, contact, native, gap, speed, dt)
  contact.seen = world.tick
  local pushes = false
  if is_refused(world, contact) then
    if contact.is_touching then finish(world, contact) end
  elseif gap <= 0 or is_closing(contact, gap, speed, dt) then
    call_back(world, contact, native, gap, dt)
    pushes = contact.is_enabled
  else
    pushes = contact.pushes
    if contact.is_touching then finish(world, contact) end
    world.has_open_contacts = true
  end
  if pushes == contact.pushes or not native:valid() then return false end
  contact.pushes = pushes
  native:set_enabled(pushes)
  return not pushes and (contact.a.fixture.body.type == "static" or contact.b.fixture.body.type == "static")
end

-- A wall that is let through no longer covers its neighbours' faces. Their contacts are then pending too, and need
-- another pass.
local function review_pending(world, dt)
  local by_native, slop, tick = world.contact_by_native, meter.SLOP * world.meter, world.tick
  repeat
    local has_opened_wall = false
    for native, separation, speed, nx, ny in world.native:pending() do
      local contact = by_native[native] or adopt(world, native, separation, speed)
      if contact and contact.seen ~= tick then
        contact.normal_x, contact.normal_y = contact.sign * nx, contact.sign * ny
        has_opened_wall = review(world, contact, native, separation - slop, speed, dt) or has_opened_wall
      end
    end
  until not has_opened_wall
end

local function is_asleep(contact)
  local a, b = contact.a.fixture.body, contact.b.fixture.body
  return not (a.type ~= "static" and a.native:awake() or b.type ~= "static" and b.native:awake())
end

-- For a contact that was not pending.
local function check_on(world, contact)
  if contact.is_confirmed then return end
  if world.is_watched and is_sensing(contact) then
    local is_touching = not is_refused(world, contact) and overlaps(contact)
    if is_touching and not contact.is_touching then return begin(world, contact) end
    if contact.is_touching and not is_touching then return finish(world, contact) end
  elseif world.is_watched and contact.is_touching then
    if not is_asleep(contact) then finish(world, contact) end
    return
  end
  if not nearby.are_near(contact.a, contact.b) then Contact.retire(contact) end
end

local function check_on_the_rest(world)
  local contacts, tick, kept = world.contacts, world.tick, 0
  for i = 1, #contacts do
    local contact = contacts[i]
    if contact.seen ~= tick and not contact.is_destroyed then check_on(world, contact) end
  end
  for i = 1, #contacts do
    local contact = contacts[i]
    contacts[i] = nil
    if not contact.is_destroyed then
      kept = kept + 1
      contacts[kept] = contact
    end
  end
end

---Calls beginContact, endContact and preSolve.
---@param world rigid2d.love.World
---@param dt number
function touches.before_step(world, dt)
  if world.needs_watching then touches.watch(world) end
  world.tick, world.updated_serial = world.tick + 1, world.serial
  if world.is_watched then
    if world.has_events and world.has_had_sensors then follow_sensor_events(world) end
    look_around_doubted(world)
    review_pending(world, dt)
  else
    lateness.follow_thrown(world)
  end
  check_on_the_rest(world)
  world.has_events = dt > 0
end

local function total_impulse(contact)
  local own = contact.a.fixture.body.type == "dynamic" and contact.a or contact.b
  for other, _, _, _, _, impulse in own.native:contacts() do
    if other == (own == contact.a and contact.b or contact.a).native then return impulse end
  end
  return 0
end

local function report_impulses(world, contact)
  local pace = math.max(lateness.pace_of(contact.a.fixture.body), lateness.pace_of(contact.b.fixture.body))
  local scale, native = world.scale / pace, contact.native
  local ok, normal, tangent, normal_2, tangent_2 = pcall(native.impulses, native)
  if not ok then -- the step has pushed the two apart, and only the total is known
    normal, tangent = total_impulse(contact), 0
    if contact.first_points and contact.first_points[3] then
      normal, normal_2, tangent_2 = normal / 2, normal / 2, 0
    end
  end
  if not normal_2 then return notify(world.post_solve, contact, scale * normal, scale * tangent) end
  notify(world.post_solve, contact, scale * normal, scale * tangent, scale * normal_2, scale * tangent_2)
end

-- A body that is struck may cross a gap that nothing was closing, and bounce clear again, all within the step.
local function begin_unforeseen(world)
  for native_a, native_b in world.native:events "begin" do
    local a, b = world.children[native_a], world.children[native_b]
    local contact = a and b and a.contacts[b]
    if contact and contact.seen == world.tick and contact.pushes and not contact.is_touching then
      if not is_sensing(contact) and total_impulse(contact) > 0 then
        begin(world, contact)
        if world.pre_solve then notify(world.pre_solve, contact) end
        world.solved[#world.solved + 1] = contact
      end
    end
  end
end

---Calls postSolve, and first the other callbacks of any contact that has pushed without them.
---@param world rigid2d.love.World
---@param dt number
function touches.after_step(world, dt)
  if world.has_open_contacts and dt > 0 then begin_unforeseen(world) end
  world.has_open_contacts = nil
  local solved = world.solved
  for i = 1, #solved do
    local contact = solved[i]
    solved[i] = nil
    if dt > 0 and world.post_solve and not is_sensing(contact) then report_impulses(world, contact) end
  end
end

return touches
