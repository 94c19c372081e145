-- Custom properties: their one form, how they are inherited, and the options that they stand for.
local check = require "rigid2d.tiled.check"

local properties = {}

---@alias rigid2d.tiled.Properties table<string, any>

-- JSON has each item of a list as `{ type, value }`.
local function from_json(value)
  if type(value) ~= "table" then return value end
  local copy = {}
  for key, item in pairs(value) do
    if type(key) == "number" and type(item) == "table" then item = item.value end
    copy[key] = from_json(item)
  end
  return copy
end

-- Lua has a reference to an object as `{ id }`, and the other formats as the id.
local function from_lua(value)
  if type(value) ~= "table" then return value end
  if type(value.id) == "number" and next(value, (next(value))) == nil then return value.id end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = from_lua(item)
  end
  return copy
end

---The properties of a record in a file, which has them by name or, in JSON since Tiled 1.2, as a list.
---@param record table
---@return rigid2d.tiled.Properties
function properties.read(record)
  local given, found = check.table(record, "properties", {}), {}
  if given[1] ~= nil then
    for _, property in ipairs(check.records(record, "properties")) do
      found[check.string(property, "name")] = from_json(property.value)
    end
  else
    for name, value in pairs(given) do
      found[name] = from_lua(value)
    end
  end
  return found
end

---A new table with the properties of both, and those of `near` where they differ.
---@param near rigid2d.tiled.Properties
---@param far rigid2d.tiled.Properties
---@return rigid2d.tiled.Properties
function properties.merge(near, far)
  local merged = {}
  for name, value in pairs(far) do
    merged[name] = value
  end
  for name, value in pairs(near) do
    merged[name] = value
  end
  return merged
end

-- A new property in Tiled is a string, and was nothing else in early versions. So one that spells a number or a flag
-- counts as that.
local function as_number(value, name)
  local number = type(value) == "string" and tonumber(value) or value
  if not check.is_finite(number) then check.refuse("property " .. name, value, "a number") end
  return number
end

local function as_flag(value, name)
  if value == "true" or value == "false" then return value == "true" end
  if type(value) ~= "boolean" then check.refuse("property " .. name, value, "true or false") end
  return value
end

-- Tiled leaves out the members of a class that have their default.
local function as_vector(value, name)
  if type(value) ~= "table" then check.refuse("property " .. name, value, "a class with x and y") end
  return { as_number(value.x or value[1] or 0, name .. ".x"), as_number(value.y or value[2] or 0, name .. ".y") }
end

local function as_direction(value, name, up)
  if type(value) == "table" then return as_vector(value, name) end
  return as_flag(value, name) and up or nil
end

local function as_body_type(value, name)
  check.choice("property " .. name, value, { static = true, kinematic = true, dynamic = true })
  return value
end

-- A class, each of whose members is a number or a vector.
local function as_class(value, name)
  if type(value) ~= "table" then check.refuse("property " .. name, value, "a class") end
  local members = {}
  for key, member in pairs(value) do
    members[key] = (type(member) == "table" and as_vector or as_number)(member, name .. "." .. tostring(key))
  end
  return members
end

local function as_given(value) return value end

-- The map decides `shape`, `position`, `angle` and `scale`, so properties of those names are the game's own.
local BODY_OPTIONS = {
  { "bodyType", as_body_type, option = "type" },
  { "velocity", as_vector },
  { "angular_velocity", as_number },
  { "mass", as_number },
  { "inertia", as_number },
  { "local_center", as_vector },
  { "linear_damping", as_number },
  { "angular_damping", as_number },
  { "gravity_scale", as_number },
  { "fixed_rotation", as_flag },
  { "bullet", as_flag },
  { "can_sleep", as_flag },
  { "awake", as_flag },
  { "data", as_given },
}

local COLLIDER_OPTIONS = {
  { "density", as_number },
  { "friction", as_number },
  { "restitution", as_number },
  { "rolling_resistance", as_number },
  { "surface_speed", as_number },
  { "sensor", as_flag },
  { "one_way", as_direction },
  { "hit_threshold", as_number },
  { "hit_speed", as_number },
  { "fluid", as_class },
  { "field", as_class },
  { "review", as_flag },
  { "enabled", as_flag },
  { "layer", as_given },
  { "group", as_number },
}

local function options_from(list, given, up)
  local options = {}
  for _, entry in ipairs(list) do
    local name, convert = entry[1], entry[2]
    if given[name] ~= nil then options[entry.option or name] = convert(given[name], name, up) end
  end
  return options
end

---@param given rigid2d.tiled.Properties
---@return table options for `add_body`
function properties.body_options(given)
  local options = options_from(BODY_OPTIONS, given)
  options.type = options.type or "static"
  return options
end

---@param given rigid2d.tiled.Properties
---@param up number[] the direction of the map's top edge, in the world
---@return table options for `add_collider`
function properties.collider_options(given, up) return options_from(COLLIDER_OPTIONS, given, up) end

---@param given rigid2d.tiled.Properties
---@param name string
---@return boolean? flag `nil` if it is not said
function properties.flag(given, name)
  if given[name] == nil then return nil end
  return as_flag(given[name], name)
end

---A string that is the same for equal options, and only for those.
---@param options any
---@return string
function properties.key(options)
  if type(options) == "number" then return ("%.17g"):format(options) end
  if type(options) ~= "table" then return type(options) .. ("%q"):format(tostring(options)) end
  local entries = {}
  for name, value in pairs(options) do
    entries[#entries + 1] = properties.key(name) .. "=" .. properties.key(value)
  end
  table.sort(entries)
  return "{" .. table.concat(entries, ",") .. "}"
end

return properties
