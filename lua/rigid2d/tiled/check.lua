-- Errors that say where in a map they arose, and checked reads of its fields.
local check = {}

---@param value any
---@return string
function check.describe(value)
  if type(value) == "string" then return ('"%s"'):format(#value > 200 and value:sub(1, 200) .. "..." or value) end
  if type(value) == "number" then return ("%.14g"):format(value) end
  return value == nil and "missing" or type(value) == "table" and "a table" or tostring(value)
end

---@param format string
function check.fail(format, ...) error(format:format(...), 0) end

---@param name string
---@param value any
---@param rule string
function check.refuse(name, value, rule) check.fail("%s is %s, but must be %s", name, check.describe(value), rule) end

---Calls `action`, and puts `place` before the message of any error that it raises.
---@generic T
---@param place string
---@param action fun(...): T
---@return T
function check.within(place, action, ...)
  local ok, result = pcall(action, ...)
  if ok then return result end
  -- The engine's messages start with the line that called it, which says nothing about the map.
  error(place .. ": " .. tostring(result):gsub("^.-%.lua:%d+: (%w+[.:][%w_]+: )", "%1"), 0)
end

---@param value any
---@return boolean
function check.is_finite(value) return type(value) == "number" and value - value == 0 end

-- Each reader gives `record[key]`, or `default` if that is absent. Without a default the field is required.
local function reader(rule, obeys)
  return function(record, key, default)
    local value = record[key]
    if value == nil then value = default end
    if not obeys(value) then check.refuse(key, value, rule) end
    return value
  end
end

local function is_whole(value) return check.is_finite(value) and value % 1 == 0 and math.abs(value) < 2 ^ 32 end

local function is_records(value)
  if type(value) ~= "table" then return false end
  for key, record in pairs(value) do
    if type(key) ~= "number" or type(record) ~= "table" then return false end
  end
  return true
end

---@type fun(record: table, key: string, default?: number): number
check.number = reader("a number", check.is_finite)
---@type fun(record: table, key: string, default?: number): number
check.positive = reader("a number above 0", function(value) return check.is_finite(value) and value > 0 end)
---@type fun(record: table, key: string, default?: integer): integer
check.whole = reader("a whole number", is_whole)
---@type fun(record: table, key: string, default?: integer): integer
check.count = reader("a whole number, 0 or more", function(value) return is_whole(value) and value >= 0 end)
---@type fun(record: table, key: string, default?: string): string
check.string = reader("a string", function(value) return type(value) == "string" end)
---@type fun(record: table, key: string, default?: table): table
check.table = reader("a table", function(value) return type(value) == "table" end)
---@type fun(record: table, key: string, default?: table[]): table[]
check.records = reader("a list of tables", is_records)

---The keys of `set`, sorted and quoted, for a message.
---@param set table<string, any>
---@return string
function check.names(set)
  local names = {}
  for name in pairs(set) do
    names[#names + 1] = check.describe(name)
  end
  table.sort(names)
  return names[1] and table.concat(names, ", ") or "none"
end

---The entry of `choices` that `name` picks.
---@generic T
---@param what string
---@param name any
---@param choices table<string, T>
---@return T
function check.choice(what, name, choices)
  if choices[name] == nil then check.refuse(what, name, "one of " .. check.names(choices)) end
  return choices[name]
end

---Loads a library that only some files need, or says how to get it, and `instead` how to do without.
---@param module string
---@param rock string
---@param debian_package string
---@param instead string
---@return table
function check.library(module, rock, debian_package, instead)
  local ok, library = pcall(require, module)
  if ok then return library end
  local reason = tostring(library):match "[^\n]*":gsub(":$", "")
  local format = "this needs %s (%s); install it with `luarocks install %s` or `apt install %s`, or %s"
  error(format:format(rock, reason, rock, debian_package, instead), 0)
end

return check
