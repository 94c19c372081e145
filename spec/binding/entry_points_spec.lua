-- Spoils each argument and option of every function in turn. The call must then be refused clearly and change nothing,
-- or be accepted and leave a world that steps soundly. With $RIGID2D_TALLY set, it prints the counts.
local entry_points = require "spec.binding.entry_points"
local r2 = require "rigid2d"
local support = require "spec.support"
local unpack = support.unpack

local KINDS = { "world", "body", "collider", "contact", "joint", "character", "shape", "checkpoint" }
local NIL, UNKNOWN_KEY = {}, "colour"
local tally = { functions = 0, refused = 0, accepted = 0 }

local function sorted_keys(map)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, function(a, b) return tostring(a) < tostring(b) end)
  return keys
end

local function methods_of(kind) return getmetatable(entry_points.scene()[kind]).__index end

---- Spoilt values ----

local foreign, destroyed = entry_points.scene(), entry_points.scene()
destroyed.world:destroy()

local NOT_FINITE = { 0 / 0, math.huge, -math.huge }
local ODD_NUMBERS = { 0, -1, 0.5, 5e-324, 1e-15, 1e-6, 60, 1e6, 1e9, -1e12, 1e18, 1e24, 2 ^ 53, 1e300 }
local ODD_VALUES = { NIL, "1", "", "a\0b", true, {}, function() end, io.stdout, foreign.body, destroyed.body, 7 }

local function is_plain_table(value) return type(value) == "table" and not getmetatable(value) end

--- Gives what may be put in a value's place, and whether each must be refused.
local function spoilers_of(value, scene)
  local spoilers = {}
  local function add(values, is_wrong)
    for _, spoiler in ipairs(values) do
      spoilers[#spoilers + 1] = { value = spoiler, is_wrong = is_wrong }
    end
  end
  add(ODD_VALUES, false)
  if type(value) == "number" then
    add(NOT_FINITE, true)
    add(ODD_NUMBERS, false)
  elseif type(value) == "table" and getmetatable(value) then
    add({ value(foreign), value(destroyed) }, true)
    local gone = scene.world:add_body {}
    gone:destroy()
    add({ gone }, true)
  end
  return spoilers
end

--- A deep copy for use in `scene`, with `spoiler` at the end of `path`.
local function build(value, scene, path, depth, spoiler)
  if path and depth > #path then
    if spoiler == NIL then return nil end
    return spoiler
  end
  if type(value) ~= "table" then return value end
  if getmetatable(value) then return value(scene) end
  local copy = {}
  for key, item in pairs(value) do
    copy[key] = build(item, scene)
  end
  if path then copy[path[depth]] = build(value[path[depth]], scene, path, depth + 1, spoiler) end
  return copy
end

--- Visits every place within a value, with the keys that lead there.
local function each_place(value, path, visit)
  if #path > 0 then visit(path, value) end
  for _, key in ipairs(is_plain_table(value) and sorted_keys(value) or {}) do
    path[#path + 1] = key
    each_place(value[key], path, visit)
    path[#path] = nil
  end
end

---- Judging a call ----

local function all_finite(...)
  for i = 1, select("#", ...) do
    local value = select(i, ...)
    if type(value) == "number" and value - value ~= 0 then return false end
    for _, item in pairs(is_plain_table(value) and value or {}) do
      if not all_finite(item) then return false end
    end
  end
  return true
end

local function steps_soundly(world)
  for _, dt in ipairs { 1 / 60, 1 / 60, 1e-8, 60, 1 / 60 } do
    world:step(dt)
    for _, body in ipairs(world:bodies()) do
      if not (all_finite(body:pose()) and all_finite(body:angular_velocity(), body:velocity())) then return false end
    end
    for _, joint in ipairs(world:joints()) do
      if not all_finite(joint:reaction()) then return false end
    end
    if not all_finite(support.rows(world:events())) then return false end
  end
  return true
end

--- Puts a new shape into the scene, and a few bodies into a new world.
local function world_to_try(scene, result)
  local made = type(result) == "userdata" and getmetatable(result)
  if made == getmetatable(scene.shape) then scene.world:add_body { shape = result, position = { 0.3, 1 } } end
  if made ~= getmetatable(scene.world) or result == scene.world or not result:valid() then return scene.world end
  for _, body_type in ipairs { "static", "dynamic", "dynamic" } do
    result:add_body { type = body_type, shape = scene.shape, velocity = { 1, -1 }, restitution = 0.5 }
  end
  return result
end

-- A rule that ties arguments together may name another of them, or the whole.
local SHARED_RULES = {
  ["r2.box"] = "shorter",
  ["r2.shape"] = "shorter",
  ["r2.outline"] = "hole outline",
  ["r2.tiles"] = "size",
  ["r2.collide"] = "size",
  ["r2.distance"] = "size",
  ["shape:transformed"] = "size",
  ["shape:union"] = "other",
  ["world:explode"] = "position",
  ["body:collides"] = "other", -- with a dot, the other body is taken for self
  ["body:set_collides"] = "other",
  ["world:query_shape"] = "size",
  ["world:shapecast"] = "size",
}

local function message_fault(message, title, names)
  local text = tostring(message):match(title:gsub("%.", "%%.") .. ": (.*)")
  if not text then return "does not name the function" end
  if
    not (text:find "but " or text:find "must " or text:find "[:;] %a" or text:find " has no " or text:find "destroyed")
  then
    return "gives no rule"
  end
  for name in (names .. " " .. (SHARED_RULES[title] or "")):gmatch "%S+" do
    if text:find(name, 1, true) then return nil end
  end
  return "names none of: " .. names
end

local Walk = {}
Walk.__index = Walk

local function new_walk(title, action, joint_type)
  tally.functions = tally.functions + 1
  local scene = entry_points.scene(joint_type)
  return setmetatable({ title = title, action = action, joint_type = joint_type, scene = scene, faults = {} }, Walk)
end

function Walk:judge(names, is_wrong, hash, ok, ...)
  local scene = self.scene
  if not ok then
    tally.refused = tally.refused + 1
    if scene.world:hash() ~= hash then return "changed the world: " .. ... end
    local fault = message_fault(..., self.title, names)
    return fault and fault .. ": " .. ...
  end
  tally.accepted = tally.accepted + 1
  if is_wrong then return "was accepted" end
  if not all_finite(...) and not self.title:find ":data" then return "gave a number that is not finite" end
  local is_alive = scene.world:valid() and scene.world:hash() == hash
  if is_alive and type((...)) ~= "userdata" and not self.title:find "add_layer" then return nil end
  self.scene = entry_points.scene(self.joint_type)
  if scene.world:valid() and not steps_soundly(world_to_try(scene, (...))) then return "led to a NaN" end
end

--- Makes one call with `arguments[1..count]`. A refusal must mention one of `names`.
function Walk:try(label, names, is_wrong, arguments, count)
  local fault = self:judge(names, is_wrong, self.scene.world:hash(), pcall(self.action, unpack(arguments, 1, count)))
  if fault then self.faults[#self.faults + 1] = ("%s with %s %s"):format(self.title, label, fault) end
end

local function names_along(call_names, path)
  local names = call_names[path[1]]
  for depth = 2, #path do
    if type(path[depth]) == "string" then
      names = (depth == 2 and names == "options" and "" or names) .. " " .. path[depth]
    end
  end
  return (names:gsub("layers", "layer"))
end

function Walk:spoil_place(values, names, path, value)
  local place = table.concat(path, ".")
  if names == "options" then names = "options type shape" end
  local takes_anything = names:find "data" and not names:find "drop_data"
  for i = 1, #spoilers_of(value, self.scene) do
    local spoiler = spoilers_of(value, self.scene)[i] -- an accepted call brings a new scene
    local label = ("%s = %s"):format(place, spoiler.value == NIL and "nil" or tostring(spoiler.value))
    local arguments = build(values, self.scene, path, 1, spoiler.value)
    self:try(label, names, spoiler.is_wrong and not takes_anything, arguments, #values)
  end
  if not is_plain_table(value) or value[1] or value.x or value.circle then return end
  local longer = { unpack(path) }
  longer[#longer + 1] = UNKNOWN_KEY
  self:try(place .. " with an unknown key", UNKNOWN_KEY, true, build(values, self.scene, longer, 1, 1), #values)
end

function Walk:spoil_self(values)
  local function try_as(label, names, object)
    self:try(label, names, true, build(values, self.scene, { 1 }, 1, object), #values)
  end
  self:try("'.' for ':'", "':'", true, { select(2, unpack(build(values, self.scene))) }, #values - 1)
  try_as("another userdata for self", "self", io.stdout)
  try_as("another type for self", "self", self.title:find "^world" and self.scene.body or self.scene.world)
  local kind = self.title:match "^%a+"
  local arguments = build(values, self.scene, { 1 }, 1, destroyed[kind])
  self:try("a destroyed self", "destroyed another", false, arguments, #values)
end

--- `call` has names and values in turn; a method's first value is its self.
function Walk:spoil(call, member)
  local names, values = {}, {}
  if member then
    names[1], values[1] = "self", setmetatable({}, { __call = function(_, scene) return scene[member] end })
  end
  for i = 1, #call, 2 do
    names[#names + 1], values[#values + 1] = call[i], call[i + 1]
  end
  self.action(unpack(build(values, entry_points.scene(self.joint_type))))
  if member then self:spoil_self(values) end
  each_place(values, {}, function(path, value)
    if not (member and path[1] == 1) then self:spoil_place(values, names_along(names, path), path, value) end
  end)
  for count = member and 1 or 0, #values - 1 do
    self:try(count .. " arguments", table.concat(names, " ", count + 1), false, build(values, self.scene), count)
  end
  local extra = build(values, self.scene)
  extra[#values + 1] = "extra"
  self:try("an extra argument", "extra", true, extra, #values + 1)
  assert(#self.faults == 0, table.concat(self.faults, "\n"))
end

---- The walk ----

local function call_of(kind, name, options)
  local option = name:match "^set_(.*)"
  if entry_points.calls[kind][name] or not option then return entry_points.calls[kind][name] or {} end
  return options[option] ~= nil and { option, options[option] } or nil
end

local function walk_joint_method(name, method)
  local walked = 0
  for _, joint_type in ipairs(sorted_keys(entry_points.joints)) do
    local call, joint = call_of("joint", name, entry_points.joints[joint_type]), entry_points.scene(joint_type).joint
    if call and pcall(method, joint, call[2]) then
      new_walk("joint:" .. name, method, joint_type):spoil(call, "joint")
      walked = walked + 1
    end
  end
  assert(walked > 0, "no joint in spec/binding/entry_points.lua takes this call")
end

local function walk_method(kind, name, method)
  if kind == "joint" then return walk_joint_method(name, method) end
  if name == "add_joint" then
    for _, joint_type in ipairs(sorted_keys(entry_points.joints)) do
      new_walk("world:add_joint", method):spoil(entry_points.add_joint_call(joint_type), "world")
    end
    return
  end
  local call = call_of(kind, name, entry_points.options[kind])
  if not call then -- an option without an example is set to its default
    local option, object = name:match "^set_(.*)", entry_points.scene()[kind]
    call = { option, object[option](object) }
    assert(#call == 2, "add the option to spec/binding/entry_points.lua")
  end
  new_walk(kind .. ":" .. name, method):spoil(call, call.self or kind)
end

describe("with spoilt arguments,", function()
  for _, name in ipairs(sorted_keys(r2)) do
    if type(r2[name]) == "function" then
      it("r2." .. name .. " refuses clearly or works", function()
        local call = assert(entry_points.calls.r2[name], "add a call to spec/binding/entry_points.lua")
        new_walk("r2." .. name, r2[name]):spoil(call)
      end)
    end
  end

  it("r2.shape refuses clearly or works, for tiles", function()
    local options = { type = "tiles", cells = { 1, "/", 0, 2 }, columns = 2, width = 1 }
    options.shapes = { ["/"] = r2.circle(1), { r2.box(1, 1), r2.segment(0, 0, 1, 1) } }
    local walk = new_walk("r2.shape", r2.shape)
    each_place({ options }, {}, function(path, value)
      if path[2] ~= "type" and path[2] ~= "width" and #path > 1 and value ~= options.shapes then
        walk:spoil_place({ options }, "cells columns shapes", path, value)
      end
    end)
    assert(#walk.faults == 0, table.concat(walk.faults, "\n"))
  end)

  for _, kind in ipairs(KINDS) do
    local methods = methods_of(kind)
    for _, name in ipairs(sorted_keys(methods)) do
      it(kind .. ":" .. name .. " refuses clearly or works", function() walk_method(kind, name, methods[name]) end)
    end
  end

  teardown(function()
    if not os.getenv "RIGID2D_TALLY" then return end
    print(("\n%d walks: %d calls refused, %d accepted"):format(tally.functions, tally.refused, tally.accepted))
  end)
end)
