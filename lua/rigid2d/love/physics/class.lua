-- LÖVE's object model. A game holds a *proxy*, whose `__index` is a flat table of every method, since libraries copy
-- methods out of it. The state is in a *record*, which the game never sees.
local check = require "rigid2d.love.physics.check"
local debug = require "debug" -- games use that global for their own ends

---@class rigid2d.love.Record
---@field class rigid2d.love.Class
---@field proxy any
---@field is_destroyed? boolean

---@class rigid2d.love.Class
---@field name string
---@field parent? rigid2d.love.Class
---@field methods table<string, any> also the proxies' metatable
---@field live table<any, any> from proxy to record, for the objects of this class or below that can be used
---@field check fun(value: any, name?: string): any gives the record of such an object, or raises
---@field new_proxy fun(record: rigid2d.love.Record): any
local Class = {}
Class.__index = Class

-- A proxy keeps its record alive, so the tables between them can be wholly weak, which Lua 5.1 needs.
local WEAK = { __mode = "kv" }
local records = setmetatable({}, WEAK)

-- Only Lua 5.1 and LuaJIT can make a userdata from a script. Elsewhere a proxy is a table.
local newproxy, set_environment = rawget(_G, "newproxy"), rawget(debug, "setfenv")

local function proxy_maker()
  if newproxy then
    local prototype = newproxy(true)
    return getmetatable(prototype), function(record) return set_environment(newproxy(prototype), record) end
  end
  local methods = {}
  return methods, function(record) return setmetatable({ [Class] = record }, methods) end
end

---@param class? rigid2d.love.Class
---@param name string
local function is_a(class, name) return class ~= nil and (class.name == name or is_a(class.parent, name)) end

---The record of an object of this class, which may have been destroyed.
---@param value any
---@param name? string
---@return any
function Class:record_of(value, name)
  local record = records[value]
  if not (record and is_a(record.class, self.name)) then
    check.reject(value, name or "self", "a " .. self.name .. (name and "" or " (call methods with a colon)"))
  end
  if record.proxy ~= value and not record.is_destroyed then
    check.fail("the %s has been released", record.class.name)
  end
  return record
end

---Gives a record its proxy.
---@param record table
---@return any proxy
function Class:wrap(record)
  local proxy = self.new_proxy(record)
  record.class, record.proxy, records[proxy] = self, proxy, record
  local class = self --[[@as any]]
  while class.parent do
    class.live[proxy] = record
    class = class.parent
  end
  return proxy
end

---Takes the proxy out of use, and leaves it only enough to say why.
---@param record rigid2d.love.Record
local function detach(record, is_destroyed)
  local proxy, class = record.proxy, record.class --[[@as any]]
  local remains = { class = class, is_destroyed = is_destroyed }
  records[proxy], record.proxy = remains, nil
  if newproxy then
    set_environment(proxy, remains)
  else
    proxy[Class] = remains
  end
  while class.parent do
    class.live[proxy] = nil
    class = class.parent
  end
end

---From now on the record's proxy, if it has one, says that it is destroyed.
---@param record rigid2d.love.Record
function Class.retire(record)
  if record.proxy then detach(record, true) end
end

---A class that starts with all the methods that this one has now.
---@param name string
---@return rigid2d.love.Class
function Class:extend(name)
  local methods, new_proxy = proxy_maker()
  local live = setmetatable({}, WEAK)
  local class =
    setmetatable({ name = name, parent = self, methods = methods, new_proxy = new_proxy, live = live }, Class)
  for key, method in pairs(self.methods) do
    methods[key] = method
  end
  methods.__index = methods
  function class.check(value, argument)
    local record = live[value]
    if not record then check.fail("the %s has been destroyed", class:record_of(value, argument).class.name) end
    return record
  end
  return class
end

---Call this when the class has all its methods.
function Class:publish() check.publish(self.name .. ":", self.methods) end

---Adds isDestroyed.
function Class:make_destructible()
  function self.methods.isDestroyed(proxy) return self:record_of(proxy).is_destroyed == true end
end

---Adds getUserData and setUserData.
function Class:add_user_data()
  local record_of = self.check
  function self.methods.getUserData(proxy) return record_of(proxy).data end
  function self.methods.setUserData(proxy, value) record_of(proxy).data = value end
end

---Adds a method that returns a field of the record as it is.
---@param method string
---@param field string
function Class:add_getter(method, field)
  local record_of = self.check
  self.methods[method] = function(proxy) return record_of(proxy)[field] end
end

local Object = setmetatable({ name = "Object", methods = {} }, Class)

---@return any
local function any_record(proxy)
  return records[proxy] or check.reject(proxy, "self", "an object of love.physics (call methods with a colon)")
end

function Object.methods:type() return any_record(self).class.name end

function Object.methods:typeOf(name)
  if type(name) ~= "string" and type(name) ~= "number" then check.reject(name, "name", "a string") end
  local class = any_record(self).class
  return is_a(class, name)
end

-- The object itself lives on in its world, which hands out a new proxy for it.
function Object.methods:release()
  local record = any_record(self)
  if record.proxy == self then
    detach(record, nil)
    record.class:wrap(record)
    return true
  end
  local was_held = record.is_destroyed == true
  record.is_destroyed = nil
  return was_held
end

function Object.methods.__eq(a, b) return rawequal(a, b) end

function Object.methods:__tostring()
  local metatable = getmetatable(self)
  debug.setmetatable(self, nil)
  local address = tostring(self):match ": .*"
  debug.setmetatable(self, metatable)
  return any_record(self).class.name .. address
end

Object:publish()

return Object
