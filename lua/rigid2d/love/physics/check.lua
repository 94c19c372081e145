-- Reads a game's arguments as LÖVE does, and raises errors that name the game's call, at the game's line.
--
-- The call is found on the stack. So a public function must not tail-call anything that can fail.
local debug = require "debug" -- games use that global for their own ends

local check = {}

-- Within the core's ranges, and beyond anything that LÖVE's floats can simulate.
local LARGEST, FARTHEST = 1e20, 1e11

---@type table<function, string>
local call_names = {}

---Makes errors within these functions carry their names.
---@param prefix string such as "Body:"
---@param functions table<string, any>
function check.publish(prefix, functions)
  for name, f in pairs(functions) do
    if type(f) == "function" and not call_names[f] then call_names[f] = prefix .. name end
  end
end

---@param format string
---@param ... any
function check.fail(format, ...)
  local level = 1
  local frame
  repeat
    level = level + 1
    frame = debug.getinfo(level, "f")
  until not frame or call_names[frame.func]
  error((frame and call_names[frame.func] or "love.physics") .. ": " .. format:format(...), level + 1)
end

---@param value any
---@param name string
---@param wanted string
function check.reject(value, name, wanted)
  local shown = type(value) == "string" and ("%q"):format(value) or value ~= value and "NaN" or tostring(value)
  check.fail("%s must be %s, got %s", name, wanted, shown)
end

---Calls the core where it may refuse what was asked, and passes its reason on.
---@generic T
---@param f fun(...): T
---@param ... any
---@return T
function check.call(f, ...)
  local ok, result = pcall(f, ...)
  if not ok then check.fail("%s", tostring(result)) end
  return result
end

---@param limit number
---@return fun(value: any, name: string, default?: number): number
local function reader(limit)
  return function(value, name, default)
    if type(value) == "number" and value < limit and value > -limit then return value end
    if value == nil and default then return default end
    local number = tonumber(value) or math.huge
    if number - number ~= 0 then check.reject(value, name, "a finite number") end
    return math.max(-limit, math.min(number, limit))
  end
end

-- Both take numeric strings, and hold a huge value to the limit. A coordinate is a length or an angle.
check.number, check.coordinate = reader(LARGEST), reader(FARTHEST)

---Makes a side of a box finite.
---To LÖVE one that is NaN bounds nothing, and windfield asks so about a polygon of no area.
---@param value any
---@param outward 1|-1
---@return any
function check.side(value, outward)
  if value ~= value then return outward * FARTHEST end
  return type(value) == "number" and math.max(-FARTHEST, math.min(value, FARTHEST)) or value
end

---Drops the fraction.
---@param value any
---@param name string
---@param default? integer
---@return integer
function check.integer(value, name, default)
  local number = check.coordinate(value, name, default)
  return number < 0 and math.ceil(number) or math.floor(number)
end

---@param value any
---@param name string
---@return number
function check.not_negative(value, name)
  local number = check.number(value, name)
  if number < 0 then check.reject(value, name, "at least 0") end
  return number
end

---@param value any
---@param name string
---@return boolean
function check.boolean(value, name)
  if type(value) ~= "boolean" then check.reject(value, name, "true or false") end
  return value
end

---An optional switch. LÖVE takes anything but a boolean as the default.
---@param value any
---@param default boolean
---@return boolean
function check.switch(value, default)
  if type(value) == "boolean" then return value end
  return default
end

---@param value any
---@param name string
---@param is_optional? boolean
---@return function
function check.callback(value, name, is_optional)
  if type(value) ~= "function" and not (is_optional and value == nil) then check.reject(value, name, "a function") end
  return value
end

---Arguments that come either one by one or in a table.
---@param ... any
---@return any[] values
---@return integer count
function check.list(...)
  local first = ...
  if type(first) == "table" then return first, #first end
  return { ... }, select("#", ...)
end

---@param ... any coordinates, or a table of them
---@return number[]
function check.points(...)
  local given, count = check.list(...)
  if count % 2 ~= 0 then check.fail("each point needs an x and a y, got %d numbers", count) end
  local points = {}
  for i = 1, count do
    points[i] = check.coordinate(given[i], "each coordinate")
  end
  return points
end

---@param world rigid2d.love.World
function check.unlocked(world)
  if world.is_locked then check.fail "the world is locked during its callbacks; do this after World:update" end
end

return check
