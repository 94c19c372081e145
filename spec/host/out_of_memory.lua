-- Fails each allocation of each call in turn. The call must raise a memory error and change nothing, and then, tried
-- again, end just where it would have. out_of_memory_test.c runs this.
local r2 = require "rigid2d"
local with_budget = rawget(_G, "with_budget")
local DT, box = 1 / 60, r2.box(1, 1)

local FLOOR = r2.shape { type = "tiles", rows = { ("#"):rep(33) .. "/" }, width = 1, shapes = { ["/"] = box } }

local function scene()
  local world = r2.world { gravity = { 0, -10 }, layers = { "crate" }, data = "level" }
  local s = { world = world }
  s.floor = world:add_body { type = "static", shape = FLOOR, position = { -4, -1 } }
  s.crate = world:add_body { shape = box, position = { 0, 0.5 }, layer = "crate", data = "crate", review = true }
  s.other = world:add_body { shape = box, position = { 1, 0.5 }, data = 2 }
  s.extra = s.crate:add_collider { shape = r2.circle(2), sensor = true, fluid = { density = 0.1 }, data = 1.5 }
  s.joint = world:add_joint { type = "revolute", a = s.crate, b = s.other, anchor = { 0.5, 0.5 }, data = true }
  s.hero = world:add_character { shape = box, position = { -3, 0.51 }, data = "hero" }
  world:add_joint { type = "weld", b = world:add_body { position = { 0, 9 } }, anchor = { 0, 9 }, break_force = 1 }
  local doomed = world:add_body { shape = box, position = { 3, 0.5 }, data = "doomed" }
  s.early = world:checkpoint()
  world:step(DT)
  doomed:destroy()
  s.late = world:checkpoint()
  return s
end

local function drain(...)
  for _ in ... do -- luacheck: ignore
  end
end

local SAVE = scene().world:save()
local DRAWER = { circle = type, polygon = type, line = type }

local calls = {
  world = function() r2.world { layers = { "a" }, threads = 2 } end,
  outline = function() r2.outline({ 0, 0, 9, 0, 9, 9, 4, 6, 0, 9 }, { { 1, 1, 2, 1, 2, 2 } }):centered():vertices() end,
  tiles = function() r2.tiles({ "█#", { 1 } }, 1, 1, "█#"):draw(DRAWER) end,
  cut = function() r2.ellipse(4, 3):subtract(box)[1]:union(r2.circle(1), { position = { 2, 0 } })[1]:holes() end,
  split = function() r2.outlines({ { 0, 0, 2, 2, 2, 0, 0, 2, 0.5, 1 } })[1]:split(0, 1, 1, 1)[1]:pieces() end,
  stretch = function()
    r2.hull({ 0, 0, 1, 0, 0, 1 }):transformed({ scale = { -1, 2 }, angle = 1 }):transformed { scale = { 1, 2 } }
  end,
  slopes = function()
    local shapes = { ["/"] = box, round = { r2.circle(1), box } }
    r2.shape({ type = "tiles", cells = { "/", "round", 1, 0 }, columns = 2, width = 1, shapes = shapes })
      :transformed { scale = { -1, 2 } }
  end,
  set_tile = function(s) s.floor:collider():set_tile(1, 5, false) end,
  load = function() r2.load(SAVE) end,
  add_body = function(s) s.world:add_body { shape = r2.hull { 0, 0, 1, 0, 0, 1 }, data = "new" } end,
  add_collider = function(s) s.crate:add_collider { shape = box, data = "new" } end,
  add_joint = function(s) s.world:add_joint { type = "motor", b = s.crate, data = "new" } end,
  add_character = function(s) s.world:add_character { shape = box, position = { 0, 5 }, data = "new" } end,
  add_layer = function(s) s.world:add_layer "new" end,
  set_data = function(s) s.crate:set_data "new" end,
  set_shape = function(s) s.extra:set_shape(r2.chain { 0, 0, 1, 0, 2, 1 }) end,
  set_motor = function(s) s.joint:set_motor { speed = 1, max_torque = 1 } end,
  add_field = function(s)
    local field = { strength = 1 }
    s.other:add_collider { shape = box, sensor = true, field = field, review = true }
  end,
  set_material = function(s) s.world:set_material("crate", "default", { friction = 0 }) end,
  set_collides = function(s) s.crate:set_collides(s.floor, false) end,
  teleport = function(s) s.crate:teleport(5, 5, 1) end,
  explode = function(s) s.world:explode { position = { -1.5, 2 }, radius = 5, impulse = 1 } end,
  review = function(s) s.world:pending()():set_enabled(false) end,
  move = function(s) s.hero:move(2, -1) end,
  destroy_body = function(s) s.crate:destroy() end,
  destroy_collider = function(s) s.extra:destroy() end,
  destroy_joint = function(s) s.joint:destroy() end,
  destroy_character = function(s) s.hero:destroy() end,
  step = function(s) s.world:step(DT) end,
  -- An update that fails in a step keeps the time that it was given, and the next one takes that step.
  update = function(s) return s.world:update(0) == 1 or s.world:update(DT) end,
  events = function(s) drain(s.world:events()) end,
  contacts = function(s) drain(s.floor:contacts()) end,
  queries = function(s) return s.world:raycast_all(-9, 0.5, 9, 0.5), s.world:query_shape(r2.circle(9)) end,
  getters = function(s) return s.world:stats(), s.world:bodies(), s.floor:collider():shape(), s.extra:vertices() end,
  draw = function(s) s.world:draw(DRAWER, { joints = true, contacts = true }) end,
  checkpoint = function(s) s.world:checkpoint() end,
  checkpoint_again = function(s) s.world:checkpoint(s.early) end,
  restore = function(s) s.world:restore(s.early) end,
  save = function(s) s.world:save() end,
}

local function state_of(world)
  local parts = { world:hash() }
  for id = 1, 20 do
    local object = world:body(id) or world:collider(id) or world:joint(id)
    parts[#parts + 1] = tostring(object and object:data())
  end
  return table.concat(parts, " ")
end

local function future_of(world)
  world:step(DT)
  local parts = { state_of(world) }
  for kind, a, b in world:events() do
    parts[#parts + 1] = ("%s %s %s"):format(kind, a:data(), b and b:data())
  end
  return table.concat(parts, " ")
end

local failures = 0
for name, call in pairs(calls) do
  local straight = scene()
  local before = state_of(straight.world)
  call(straight)
  local future = future_of(straight.world)
  for allowed = 0, math.huge do
    local s = scene()
    local refused, ok, message = with_budget(allowed, call, s)
    local place = ("%s, after %d allocations: "):format(name, allowed)
    if not ok then
      failures = failures + 1
      assert(message:find "not enough memory", place .. message)
      assert(state_of(s.world) == before, place .. "the world has changed")
      call(s)
    end
    assert(future_of(s.world) == future, place .. "the world goes on differently")
    if not refused then break end
  end
end
assert(failures > 100, "too few allocations were refused")
