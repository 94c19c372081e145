-- usage: lua spec/plain.lua SPEC...
-- Runs specs that need only `describe`, `it` and Lua's own `assert`, on a Lua for which busted is not packaged.
local count = 0

function _G.describe(_, body) body() end

function _G.it(name, body)
  local ok, problem = pcall(body)
  if not ok then error(name .. ": " .. tostring(problem), 0) end
  count = count + 1
end

for _, path in ipairs(arg) do
  dofile(path)
end
assert(count > 0, "no spec has run")
print(("%d specs pass on %s"):format(count, _VERSION))
