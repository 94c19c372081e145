-- When contacts begin and end, and the callbacks.
--
-- A world is *watched* once something needs its contacts in every update. All its colliders are then under review:
-- solid contacts come from the core's pending ones, before the step, and sensors' from the last step's events. An
-- unwatched world works contacts out only when the game asks for them.
local Contact = require "rigid2d.love.physics.contact"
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

-- A contact that this step will close counts as touching, so that its callbacks come before it pushes.
local function is_closing(world, separation, speed, dt)
  local gap = separation - meter.SLOP * world.meter
  return gap <= 0 or gap <= (speed + world.gravity_size * dt) * dt
end

local function adopt(world, native)
  local a, b = world.children[native:a()], world.children[native:b()]
  if not (a and b) then return nil end -- the game made one through `unwrap`
  local contact = Contact.between(a, b)
  Contact.bind(contact, native)
  return contact
end

local function review(world, contact, native, is_near, is_shallow)
  contact.seen = world.tick
  local pushes = false
  if is_refused(world, contact) then
    if contact.is_touching then finish(world, contact) end
  elseif is_near then
    contact.is_enabled = true
    if not contact.is_touching then
      contact.first_points = world.post_solve and native:valid() and native:points()
      world.arriving = is_shallow and contact or nil
      begin(world, contact)
    end
    if world.pre_solve then notify(world.pre_solve, contact) end
    world.arriving = nil
    pushes = contact.is_enabled
    if pushes and world.post_solve then world.solved[#world.solved + 1] = contact end
  else
    pushes = contact.pushes
    if contact.is_touching then finish(world, contact) end
  end
  if pushes ~= contact.pushes and native:valid() then
    contact.pushes = pushes
    native:set_enabled(pushes)
  end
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
    local by_native = world.contact_by_native
    for native, separation, speed, nx, ny in world.native:pending() do
      local contact = by_native[native] or adopt(world, native)
      if contact then
        contact.normal_x, contact.normal_y = contact.sign * nx, contact.sign * ny
        review(world, contact, native, is_closing(world, separation, speed, dt), separation > -meter.SLOP * world.meter)
      end
    end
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
  local scale, native = world.scale, contact.native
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

---Calls postSolve.
---@param world rigid2d.love.World
---@param dt number
function touches.after_step(world, dt)
  local solved = world.solved
  for i = 1, #solved do
    local contact = solved[i]
    solved[i] = nil
    if dt > 0 and world.post_solve and not is_sensing(contact) then report_impulses(world, contact) end
  end
end

return touches
