-- What the specs share. It runs on Lua 5.1, LuaJIT and 5.3 to 5.5.
local r2 = require "rigid2d"

local jit = rawget(_G, "jit")

local support = {}

support.DT = 1 / 60
support.unpack = table.unpack or unpack -- luacheck: ignore

--- Whether this Lua has integers, and can yield across a C function.
support.has_integers = math.type ~= nil -- luacheck: ignore
support.can_yield_across_c = support.has_integers

--- Asserts that each number after `tolerance` is near its place in `expected`, which is a number or a list.
function support.near(expected, tolerance, ...)
  expected = type(expected) == "table" and expected or { expected }
  for i, value in ipairs(expected) do
    local actual = select(i, ...)
    if not (type(actual) == "number" and math.abs(actual - value) <= tolerance) then
      error(("value %d is %s, but should be %.12g within %g"):format(i, tostring(actual), value, tolerance), 2)
    end
  end
end

--- Asserts that `action` raises an error whose message has each of the fragments, as plain text.
function support.fails(action, ...)
  assert(select("#", ...) > 0, "an error spec checks the message")
  local ok, message = pcall(action)
  if ok then error("there was no error, but there should be one with '" .. ... .. "'", 2) end
  for _, fragment in ipairs { ... } do
    if not tostring(message):find(fragment, 1, true) then
      error(("the error is '%s', but should have '%s'"):format(tostring(message), fragment), 2)
    end
  end
end

--- Steps for that long, calling `each` after every step.
function support.run(world, seconds, each)
  for step = 1, math.floor(seconds / support.DT + 0.5) do
    world:step(support.DT)
    if each then each(step) end
  end
end

--- A world with gravity 10 down, and its floor, whose top is at y = 0.
function support.floored(options)
  options = options or {}
  options.gravity = options.gravity or { 0, -10 }
  local world = r2.world(options)
  return world, world:add_body { type = "static", shape = r2.box(400, 2), position = { 0, -1 } }
end

function support.x(body) return (body:position()) end

function support.y(body) return (select(2, body:position())) end

--- The rows of a loop, each as a list: `rows(world:events())`.
function support.rows(iterator)
  local rows = {}
  for a, b, c, d, e, f, g, h in iterator do
    rows[#rows + 1] = { a, b, c, d, e, f, g, h }
  end
  return rows
end

--- A generator of numbers from `low` up to `high`, the same on every Lua (Park and Miller's).
function support.random(seed)
  local state = seed * 7919 % 2147483646 + 1
  return function(low, high)
    state = state * 16807 % 2147483647
    return low + (high - low) * state / 2147483647
  end
end

--- Collects everything, finalized objects included, and gives the bytes that Lua still holds.
function support.collect()
  if jit then jit.flush() end -- its traces take memory, and can keep dead values alive
  for _ = 1, 3 do
    collectgarbage()
  end
  return collectgarbage "count" * 1024
end

--- The bytes of Lua garbage that a call of `action` makes once it is warm.
function support.garbage(action)
  if jit then jit.off() end -- its traces are garbage too
  collectgarbage "stop"
  action()
  action()
  local before = collectgarbage "count"
  action()
  local bytes = (collectgarbage "count" - before) * 1024
  collectgarbage "restart"
  if jit then jit.on() end
  return bytes
end

--- Makes an object that calls `finalizer` when it is collected.
function support.on_collect(finalizer)
  local newproxy = rawget(_G, "newproxy")
  if not newproxy then return setmetatable({}, { __gc = finalizer }) end
  local proxy = newproxy(true)
  getmetatable(proxy).__gc = finalizer
  return proxy
end

return support
