-- A contact between two children. touches.lua says when one begins and ends.
local Object = require "rigid2d.love.physics.class"
local check = require "rigid2d.love.physics.check"
local lists = require "rigid2d.love.physics.lists"
local nearby = require "rigid2d.love.physics.nearby"

local unpack = lists.unpack

---@class rigid2d.love.Contact: rigid2d.love.Record
---@field world rigid2d.love.World
---@field a rigid2d.love.Child
---@field b rigid2d.love.Child
---@field is_touching boolean
---@field is_enabled boolean for the present step
---@field is_refused? boolean by the filters; nil until they are asked
---@field is_confirmed? boolean a sensor's overlap whose end the core will report
---@field native? rigid2d.Contact the latest, which may have ended
---@field sign number -1 if the native's sides are the other way round
---@field pushes? boolean whether the native is enabled
---@field first_points? number[] as it began, in a world with a postSolve
---@field serial integer
---@field listed? integer the last list that it was near in
---@field seen? integer the last update in which it was pending
---@field normal_x? number as it was then
---@field normal_y? number
---@field edits? table<string, number> by the name of the native's setter

local Contact = { class = Object:extend "Contact" }
local class = Contact.class
local methods, record_of = class.methods, class.check

---The contact of two children, which is made if they have none.
---@param a rigid2d.love.Child
---@param b rigid2d.love.Child
---@return rigid2d.love.Contact
function Contact.between(a, b)
  local known = a.contacts[b]
  if known then return known end
  local order = a.fixture.shape.geometry.rank - b.fixture.shape.geometry.rank
  if order > 0 or (order == 0 and a.fixture.serial > b.fixture.serial) then
    a, b = b, a
  end
  local world = a.fixture.world
  local contact = { world = world, a = a, b = b, is_touching = false, is_enabled = true, sign = 1 }
  world.contact_serial = world.contact_serial + 1
  contact.serial = world.contact_serial
  a.contacts[b], b.contacts[a], world.contacts[#world.contacts + 1] = contact, contact, contact
  return contact
end

---Most contacts of a game without callbacks are never shown to it.
---@param contact rigid2d.love.Contact
---@return any
function Contact.proxy(contact) return contact.proxy or class:wrap(contact) end

local LIMITS = { set_friction = { 0, 1e6 }, set_restitution = { 0, 10 }, set_surface_speed = { -1e20, 1e20 } }

local function apply_edits(contact)
  for setter, value in pairs(contact.edits) do
    contact.native[setter](contact.native, math.max(LIMITS[setter][1], math.min(value, LIMITS[setter][2])))
  end
end

---@param contact rigid2d.love.Contact
---@param native? rigid2d.Contact
function Contact.bind(contact, native)
  local by_native = contact.world.contact_by_native
  if contact.native then by_native[contact.native] = nil end
  contact.native, contact.pushes = native, true
  if not native then return end
  by_native[native], contact.sign = contact, native:a() == contact.a.native and 1 or -1
  contact.pushes = native:enabled()
  if contact.edits then apply_edits(contact) end
end

---It stays in the world's list until the next update.
---@param contact rigid2d.love.Contact
function Contact.retire(contact)
  if contact.is_destroyed then return end
  Contact.bind(contact, nil)
  contact.a.contacts[contact.b], contact.b.contacts[contact.a], contact.is_destroyed = nil, nil, true
  Object.retire(contact)
end

local function live_native(contact) return contact.native and contact.native:valid() and contact.native end

local function is_sensing(contact) return contact.a.fixture.is_sensor or contact.b.fixture.is_sensor end
Contact.is_sensing = is_sensing

class:make_destructible()
class:add_getter("isTouching", "is_touching")
class:add_getter("isEnabled", "is_enabled")

function methods:setEnabled(is_enabled) record_of(self).is_enabled = check.boolean(is_enabled, "enabled") end

function methods:getFixtures()
  local contact = record_of(self)
  return contact.a.fixture.proxy, contact.b.fixture.proxy
end

function methods:getChildren()
  local contact = record_of(self)
  return contact.a.index, contact.b.index
end

function methods:getNormal()
  local contact = record_of(self)
  if is_sensing(contact) then return 0, 0 end
  local world = contact.world
  if world.is_locked and contact.seen == world.tick and contact.normal_x then
    return contact.normal_x, contact.normal_y
  end
  local native = live_native(contact)
  if native then
    local x, y = native:normal()
    return contact.sign * x, contact.sign * y
  end
  local nx, ny = nearby.facing(contact.a, contact.b)
  return nx or 0, ny or 0
end

function methods:getPositions()
  local contact = record_of(self)
  if is_sensing(contact) or not contact.is_touching then return end
  local native = live_native(contact)
  local points = native and native:points() or { select(4, nearby.collide(contact.a, contact.b)) }
  if not points[1] then
    local _, x, y = nearby.distance(contact.a, contact.b)
    points = { unpack(contact.first_points or { x, y }) }
  end
  for i = 1, #points do
    points[i] = points[i] * contact.world.scale
  end
  return unpack(points)
end

local function edit(contact, setter, value)
  contact.edits = contact.edits or {}
  contact.edits[setter] = value
  contact.world.needs_watching = true
  if live_native(contact) then apply_edits(contact) end
end

for name, mix in pairs {
  Friction = function(a, b) return math.sqrt(math.max(a.friction * b.friction, 0)) end,
  Restitution = function(a, b) return math.max(a.restitution, b.restitution) end,
} do
  local option = name:lower()
  local setter = "set_" .. option
  methods["get" .. name] = function(self)
    local contact = record_of(self)
    return contact.edits and contact.edits[setter] or mix(contact.a.fixture, contact.b.fixture)
  end
  methods["set" .. name] = function(self, value) edit(record_of(self), setter, check.number(value, option)) end
  methods["reset" .. name] = function(self)
    local contact = record_of(self)
    edit(contact, setter, mix(contact.a.fixture, contact.b.fixture))
  end
end

-- LÖVE leaves this speed in metres.
function methods:getTangentSpeed()
  local contact = record_of(self)
  return (contact.edits and contact.edits.set_surface_speed or 0) / contact.world.meter
end

function methods:setTangentSpeed(speed)
  local contact = record_of(self)
  edit(contact, "set_surface_speed", check.number(speed, "speed") * contact.world.meter)
end

class:publish()

return Contact
