-- A fixture is a collider for each child of its shape, so that each edge of a chain has contacts of its own.
local Object = require "rigid2d.love.physics.class"
local Shape = require "rigid2d.love.physics.shape"
local check = require "rigid2d.love.physics.check"
local layers = require "rigid2d.love.physics.layers"
local lists = require "rigid2d.love.physics.lists"
local mass = require "rigid2d.love.physics.mass"
local meter = require "rigid2d.love.physics.meter"
local placing = require "rigid2d.love.physics.placing"
local touches = require "rigid2d.love.physics.touches"

local unpack = lists.unpack

local CATEGORIES, ALL_CATEGORIES = 16, 65535
local MAX_FRICTION, MAX_RESTITUTION = 1e6, 10

---@class rigid2d.love.Child
---@field fixture rigid2d.love.Fixture
---@field index integer
---@field native rigid2d.Collider
---@field contacts table<rigid2d.love.Child, rigid2d.love.Contact>

---@class rigid2d.love.Fixture: rigid2d.love.Record, rigid2d.love.Filter
---@field world rigid2d.love.World
---@field body rigid2d.love.Body
---@field serial integer
---@field shape rigid2d.love.Shape its own copy, in the world's units
---@field children rigid2d.love.Child[]
---@field density number
---@field friction number
---@field restitution number
---@field is_sensor boolean
---@field layer? rigid2d.love.Layer
---@field reserved_layer? rigid2d.love.Layer the one that its colliders are still on, while `layer` is nil
---@field wants_sensor boolean what the game has set; `is_sensor` may follow at the update's end
---@field is_doubted? boolean
---@field is_dying? boolean

local Fixture = { class = Object:extend "Fixture" }
local class = Fixture.class
local methods, record_of = class.methods, class.check

-- The core rests shapes exactly together, and LÖVE rests them one slop deep, so each solid gives up half of that. A
-- sensor takes it back, so that it overlaps a solid just when LÖVE says so.
local function solid_of(fixture, index)
  return (Shape.solid(fixture.shape, index, (fixture.is_sensor and meter.SLOP or -meter.SLOP) / 2))
end

local function within(value, most) return math.max(0, math.min(value, most)) end

local function add_collider(fixture, child)
  child.native = fixture.body.native:add_collider {
    shape = solid_of(fixture, child.index),
    sensor = fixture.is_sensor,
    friction = within(fixture.friction, MAX_FRICTION),
    restitution = within(fixture.restitution, MAX_RESTITUTION),
    layer = fixture.layer and fixture.layer.name,
    group = math.max(-fixture.group, 0),
    review = fixture.world.is_watched,
  }
  fixture.world.children[child.native] = child
end

-- What a game can set only through `unwrap`.
local NATIVE_OPTIONS = { "one_way", "surface_speed", "rolling_resistance", "hit_threshold", "hit_speed" }
local SENSOR_OPTIONS = { "fluid", "field" }

local function copy_options(names, old, new)
  for _, name in ipairs(names) do
    local value = old[name](old)
    if value ~= nil then new["set_" .. name](new, value) end
  end
end

---Gives it new colliders, for which the core reports afresh whatever they touch.
---@param fixture rigid2d.love.Fixture
function Fixture.renew(fixture)
  for _, child in ipairs(fixture.children) do
    local old = child.native
    fixture.world.children[old] = nil
    add_collider(fixture, child)
    copy_options(NATIVE_OPTIONS, old, child.native)
    if fixture.is_sensor then copy_options(SENSOR_OPTIONS, old, child.native) end
    if old:data() ~= old:body():data() then child.native:set_data(old:data()) end
    old:destroy()
  end
  placing.note_new_fixture(fixture.body)
  touches.doubt(fixture)
end

local function set_on_colliders(fixture, setter, value)
  for _, child in ipairs(fixture.children) do
    child.native[setter](child.native, value)
  end
end

local function take_layer(fixture)
  local old = fixture.layer
  fixture.layer = layers.take(fixture.world, fixture)
  layers.give_back(old)
  if not fixture.layer then fixture.world.needs_watching = true end
end

---@param body rigid2d.love.Body
---@param shape rigid2d.love.Shape
---@param density number
---@return any proxy
function Fixture.new(body, shape, density)
  local world = body.world
  local fixture = {
    world = world,
    body = body,
    serial = world.serial + 1,
    shape = Shape.copy(shape, world.meter),
    children = {},
    density = density,
    friction = 0.2,
    restitution = 0,
    is_sensor = false,
    wants_sensor = false,
    is_thin = shape.geometry.is_thin,
    category = 1,
    mask = ALL_CATEGORIES,
    group = 0,
  }
  for index = 1, Shape.child_count(shape) do
    solid_of(fixture, index) -- fails before anything has changed
    fixture.children[index] = { fixture = fixture, index = index, contacts = {} }
  end
  take_layer(fixture)
  for _, child in ipairs(fixture.children) do
    add_collider(fixture, child)
  end
  world.serial, body.fixtures[#body.fixtures + 1] = fixture.serial, fixture
  if density > 0 then mass.reset(body) end
  touches.doubt(fixture)
  placing.note_new_fixture(body)
  return class:wrap(fixture)
end

---Forgets a fixture whose contacts have ended, and whose colliders are about to go.
---@param fixture rigid2d.love.Fixture
function Fixture.retire(fixture)
  for _, child in ipairs(fixture.children) do
    fixture.world.children[child.native] = nil
  end
  layers.give_back(fixture.layer)
  fixture.shape.on_change, fixture.is_destroyed = nil, true
  Object.retire(fixture)
end

local function destroy(fixture)
  if fixture.is_destroyed or fixture.is_dying then return end
  fixture.is_dying = true
  lists.remove(fixture.body.fixtures, fixture)
  -- An endContact may destroy the body, or raise.
  touches.end_all(fixture.world, { fixture }, function()
    for _, child in ipairs(fixture.children) do
      child.native:destroy()
    end
    Fixture.retire(fixture)
    if not fixture.body.is_destroyed then mass.reset(fixture.body) end
  end)
end

function methods:destroy()
  local fixture = record_of(self)
  touches.when_unlocked(fixture.world, destroy, fixture)
end

class:make_destructible()
class:add_user_data()
class:add_getter("getDensity", "density")
class:add_getter("getFriction", "friction")
class:add_getter("getRestitution", "restitution")
class:add_getter("getGroupIndex", "group")
class:add_getter("isSensor", "wants_sensor")

function methods:getBody() return record_of(self).body.proxy end
function methods:getType() return record_of(self).shape.geometry.type end

function methods:getShape()
  local fixture = record_of(self)
  local shape = fixture.shape
  if not shape.proxy then
    meter.follow(shape)
    shape.on_change = function() fixture.children[1].native:set_shape(solid_of(fixture, 1)) end
    shape.class:wrap(shape)
  end
  return shape.proxy
end

-- ---- Material ----

function methods:setDensity(density) record_of(self).density = check.not_negative(density, "density") end

function methods:setFriction(friction)
  local fixture = record_of(self)
  fixture.friction = check.number(friction, "friction")
  set_on_colliders(fixture, "set_friction", within(fixture.friction, MAX_FRICTION))
end

function methods:setRestitution(restitution)
  local fixture = record_of(self)
  fixture.restitution = check.number(restitution, "restitution")
  set_on_colliders(fixture, "set_restitution", within(fixture.restitution, MAX_RESTITUTION))
end

local function apply_sensor(fixture)
  if fixture.is_destroyed or fixture.wants_sensor == fixture.is_sensor then return end
  fixture.is_sensor = fixture.wants_sensor
  fixture.world.has_had_sensors = true
  Fixture.renew(fixture)
end

function methods:setSensor(is_sensor)
  local fixture = record_of(self)
  fixture.wants_sensor = check.boolean(is_sensor, "sensor")
  if not touches.is_amid_impact(fixture.world) then return apply_sensor(fixture) end
  touches.when_unlocked(fixture.world, apply_sensor, fixture)
end

-- ---- Filtering ----

local function apply_filter(fixture)
  local reserved = fixture.reserved_layer
  fixture.reserved_layer = nil
  layers.give_back(reserved)
  if fixture.is_destroyed then return end
  take_layer(fixture)
  set_on_colliders(fixture, "set_layer", fixture.layer and fixture.layer.name or "default")
  set_on_colliders(fixture, "set_group", math.max(-fixture.group, 0))
  touches.doubt(fixture)
end

-- A collision whose callback changes the filter still happens, so the colliders keep their layer until the update ends.
local function set_filter(fixture, category, mask, group)
  group = (group + 32768) % 65536 - 32768
  if category ~= fixture.category or mask ~= fixture.mask or group ~= fixture.group then
    fixture.category, fixture.mask, fixture.group = category, mask, group
    fixture.reserved_layer, fixture.layer = fixture.reserved_layer or fixture.layer, nil
    touches.when_unlocked(fixture.world, apply_filter, fixture)
  end
  touches.doubt(fixture)
end

local function check_categories(...)
  local given, count = check.list(...)
  local bits = 0
  for i = 1, count do
    local category = check.integer(given[i], "each category")
    if category < 1 or category > CATEGORIES then check.reject(given[i], "each category", "from 1 to 16") end
    local bit = math.floor(2 ^ (category - 1))
    if bits % (2 * bit) < bit then bits = bits + bit end
  end
  return bits
end

local function categories_in(bits)
  local categories = {}
  for category = 1, CATEGORIES do
    if bits % 2 ^ category >= 2 ^ (category - 1) then categories[#categories + 1] = category end
  end
  return unpack(categories)
end

function methods:getCategory() return categories_in(record_of(self).category) end
function methods:getMask() return categories_in(ALL_CATEGORIES - record_of(self).mask) end

function methods:getFilterData()
  local fixture = record_of(self)
  return fixture.category, fixture.mask, fixture.group
end

function methods:setCategory(...)
  local fixture = record_of(self)
  set_filter(fixture, check_categories(...), fixture.mask, fixture.group)
end

function methods:setMask(...)
  local fixture = record_of(self)
  set_filter(fixture, fixture.category, ALL_CATEGORIES - check_categories(...), fixture.group)
end

function methods:setGroupIndex(group)
  local fixture = record_of(self)
  set_filter(fixture, fixture.category, fixture.mask, check.integer(group, "group"))
end

function methods:setFilterData(category, mask, group)
  local fixture = record_of(self)
  category, mask = check.integer(category, "categories") % 65536, check.integer(mask, "mask") % 65536
  set_filter(fixture, category, mask, check.integer(group, "group"))
end

-- ---- Geometry ----

-- LÖVE leaves this one inertia in square metres.
function methods:getMassData()
  local fixture = record_of(self)
  local world, x, y, amount, inertia = fixture.world, Shape.mass(fixture.shape, fixture.density)
  return x * world.scale, y * world.scale, amount, inertia / world.meter ^ 2
end

function methods:getBoundingBox(child)
  local fixture = record_of(self)
  local shape, scale = fixture.shape, fixture.world.scale
  local left, top, right, bottom = Shape.bounds(shape, Shape.check_child(shape, child), fixture.body.native:pose())
  return left * scale, top * scale, right * scale, bottom * scale
end

function methods:testPoint(x, y)
  local fixture = record_of(self)
  x, y = check.coordinate(x, "x") / fixture.world.scale, check.coordinate(y, "y") / fixture.world.scale
  return Shape.contains(fixture.shape, x, y, fixture.body.native:pose())
end

function methods:rayCast(x1, y1, x2, y2, max_fraction, child)
  local fixture = record_of(self)
  x1, y1, x2, y2 = Shape.check_ray(fixture.world.scale, x1, y1, x2, y2)
  child, max_fraction = Shape.check_child(fixture.shape, child), check.number(max_fraction, "maxFraction")
  return Shape.cast(fixture.shape, child, x1, y1, x2, y2, max_fraction, fixture.body.native:pose())
end

class:publish()

return Fixture
