-- Lua code can run in the middle of a call: in a metamethod, a finalizer, a drawer or an update's callback.
local r2 = require "rigid2d"
local support = require "spec.support"
local fails, near, DT = support.fails, support.near, support.DT

local box = r2.box(1, 1)

local function scene()
  local world, floor = support.floored { layers = { "crate" } }
  local checkpoint = world:checkpoint()
  for i = 1, 30 do
    world:add_body { shape = box, position = { 1.5 * i, 0.5 }, layer = "crate", data = i }
  end
  world:step(DT)
  return { world = world, floor = floor, checkpoint = checkpoint, body = world:bodies()[2] }
end

local MISCHIEF = {
  ["destroys the world"] = function(s) s.world:destroy() end,
  ["destroys every body"] = function(s)
    for _, body in ipairs(s.world:bodies()) do
      body:destroy()
    end
  end,
  ["restores"] = function(s) s.world:restore(s.checkpoint) end,
  ["steps"] = function(s) support.run(s.world, 3 * DT) end,
  ["updates"] = function(s) s.world:update(2 * DT) end,
  ["raises"] = function() error "mischief" end,
}

local function vector(interrupt)
  return setmetatable({}, { __index = function() return interrupt() or 1 end })
end

local CALLS = {
  ["a setter's vector"] = function(s, interrupt) s.body:set_position(vector(interrupt)) end,
  ["add_body's options"] = function(s, interrupt)
    s.world:add_body(setmetatable({ shape = box, layer = "crate" }, { __index = interrupt }))
  end,
  ["a one_way"] = function(s, interrupt) s.body:add_collider { shape = box, one_way = vector(interrupt) } end,
  ["add_joint's options"] = function(s, interrupt)
    s.world:add_joint(setmetatable({ type = "motor", a = s.floor, b = s.body }, { __index = interrupt }))
  end,
  ["a filter"] = function(s, interrupt)
    s.world:query_box(-9, -9, 9, 9, setmetatable({ layers = "crate" }, { __index = interrupt }))
  end,
  ["a drawer"] = function(s, interrupt) s.world:draw { polygon = interrupt } end,
  ["before_step"] = function(s, interrupt) s.world:update(4 * DT, interrupt) end,
  ["after_step"] = function(s, interrupt) s.world:update(4 * DT, nil, interrupt) end,
  ["an event loop"] = function(s, interrupt)
    for _, a, b in s.world:events() do
      interrupt(a:data(), b:data())
    end
  end,
  ["a contact loop"] = function(s, interrupt)
    for other in s.floor:contacts() do
      interrupt(other:data())
    end
  end,
}

local function assert_clear(ok, message)
  if not ok and not message:find "has been destroyed" and not message:find "mischief" then error(message, 2) end
end

local function assert_works(world)
  if not world:valid() then return end
  local body = world:add_body { shape = box, position = { -50, 50 } }
  world:step(DT)
  near({ 0, -10 * DT }, 1e-5, body:velocity())
  for _, each in ipairs(world:bodies()) do
    assert(world:body(each:id()) == each and each:collider():body() == each)
  end
end

--- Gives the old value.
local function tune_collector(name, value)
  if _VERSION >= "Lua 5.5" then return collectgarbage("param", name, value) end
  return collectgarbage("set" .. name, value)
end

--- Runs `action` with the collector at its most eager, and `finalizer` called again and again.
local function with_finalizers(finalizer, action)
  local armed = true
  local function arm()
    support.on_collect(function()
      if not armed then return end
      arm()
      finalizer()
    end)
  end
  local pause, multiplier = tune_collector("pause", 0), tune_collector("stepmul", 1000)
  arm()
  collectgarbage "step"
  local ok, message = pcall(action)
  armed = false
  tune_collector("pause", pause)
  tune_collector("stepmul", multiplier)
  return ok, message
end

describe("a call gives a result or a clear error, and leaves a working world, when", function()
  for place, call in pairs(CALLS) do
    for deed, mischief in pairs(MISCHIEF) do
      it(place .. " " .. deed, function()
        local s, interrupted = scene(), 0
        assert_clear(pcall(call, s, function()
          interrupted = interrupted + 1
          if interrupted == 1 then mischief(s) end
        end))
        assert.is_true(interrupted > 0)
        assert_works(s.world)
      end)
    end
  end

  for deed, mischief in pairs(MISCHIEF) do
    it("a finalizer " .. deed, function()
      local s, finalized = scene(), 0
      local function busy()
        local body = s.world:add_body { shape = box, data = 1 }
        body:add_collider { shape = r2.circle(1) }:vertices()
        s.world:draw { polygon = function() end }
        support.rows(s.world:events())
        s.world:step(DT)
        s.world:query_box(-99, -9, 99, 9)
        body:destroy()
      end
      assert_clear(with_finalizers(function()
        finalized = finalized + 1
        pcall(mischief, s)
      end, function()
        while finalized < 5 do
          assert_clear(pcall(busy))
        end
      end))
      assert_works(s.world)
    end)
  end
end)

describe("an event loop", function()
  it("runs to its end over the same events, though the world steps inside it", function()
    local s, seen = scene(), {}
    for crate in s.world:events("begin", "crate") do
      seen[#seen + 1] = crate:data()
      s.world:step(DT)
      support.rows(s.world:events())
    end
    assert.same({ 30, 1, 30 }, { #seen, seen[1], seen[30] })
  end)

  it("may be nested deeply, left early, or called after its end", function()
    local world = scene().world
    local function nest(depth)
      local count = 0
      for _ in world:events "begin" do
        count = count + 1
        if count == 2 and depth > 0 then assert.equal(30, nest(depth - 1)) end
        for _ in world:events() do -- luacheck: ignore
          break
        end
      end
      return count
    end
    assert.equal(30, nest(8))
    local finished = world:events()
    support.rows(finished)
    world:events()
    assert.is_nil(finished())
  end)
end)

describe("a coroutine", function()
  it("may make a world and die before it", function()
    local s = coroutine.wrap(scene)()
    support.collect()
    assert_works(s.world)
  end)

  it("may yield inside a loop", function()
    local world = scene().world
    local crates = support.rows(coroutine.wrap(function()
      for crate in world:events("begin", "crate") do
        coroutine.yield(crate)
      end
    end))
    assert.equal(30, #crates)
  end)

  local function update(world) return world:update(3.5 * DT, coroutine.yield, coroutine.yield) end
  local function draw(world) return world:draw { polygon = coroutine.yield } end

  local function count_yields(action, world)
    local thread, yields = coroutine.create(action), -1
    local ok, result
    repeat
      ok, result = coroutine.resume(thread, world)
      yields = yields + 1
    until coroutine.status(thread) == "dead"
    return yields, ok, result
  end

  if support.can_yield_across_c then
    it(
      "may yield from an update's callbacks",
      function() assert.same({ 6, true, 3 }, { count_yields(update, scene().world) }) end
    )
    it("may yield from a drawer", function() assert.same({ 31, true }, { count_yields(draw, scene().world) }) end)

    it("may be left in mid-update, or resumed when the world is gone", function()
      local world, resume = scene().world, coroutine.wrap(update)
      resume(world)
      resume()
      assert_works(world)
      world:destroy()
      assert.equal(1, resume())
    end)
  else
    it("gets Lua's own error if it yields from a callback", function()
      for _, action in ipairs { update, draw } do
        local world = scene().world
        assert.matches("yield across", (select(3, count_yields(action, world))))
        assert_works(world)
      end
    end)
  end
end)

describe("a finalizer", function()
  it("gets an error from a world and a shape that were finalized before it", function()
    local kept = {}
    local function drop()
      local held = {}
      held.guard = support.on_collect(function()
        kept.body, kept.shape = held.body, held.shape
      end)
      held.body, held.shape = r2.world():add_body(), r2.circle(1)
    end
    drop()
    support.collect()
    fails(function() kept.body:position() end, "has been destroyed with its world")
    fails(function() kept.shape:area() end, "shape:area: the shape has been destroyed")
    fails(function() r2.world():add_body { shape = kept.shape } end, "the shape has been destroyed")
  end)

  it("is harmless if a script calls it by hand", function()
    local world = r2.world()
    for _, object in ipairs { world:checkpoint(), r2.circle(1), world } do
      local finalize = getmetatable(object).__gc
      finalize(object)
      finalize(object)
      fails(function() finalize(io.stdout) end, "self is a userdata")
    end
  end)
end)

describe("the module, loaded twice,", function()
  it("shares its types", function()
    package.loaded.rigid2d = nil
    local again = require "rigid2d"
    package.loaded.rigid2d = r2
    assert.not_equal(r2, again)
    support.collect()
    assert.equal(box, again.world():add_body({ shape = box }):collider():shape())
    assert.equal(4, r2.world():add_body({ shape = again.box(2, 2) }):mass())
  end)
end)

describe("a locale with a decimal comma", function()
  local before = os.setlocale(nil, "numeric")
  after_each(function() os.setlocale(before, "numeric") end)

  it("does not reach messages", function()
    local found = os.setlocale("de_DE.UTF-8", "numeric") or os.setlocale("fr_FR.UTF-8", "numeric")
    if not found then return pending "no such locale is installed" end
    fails(function() r2.circle(-0.5) end, "radius is -0.5")
    fails(function() r2.world { substeps = 0.5 } end, "substeps is 0.5")
  end)
end)
