local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run, unpack = support.near, support.fails, support.run, support.unpack

--- The calls that drawing makes, each as { name, ... }.
local function drawn(object, argument)
  local calls, drawer = {}, {}
  for _, name in ipairs { "circle", "polygon", "line" } do
    drawer[name] = function(...) calls[#calls + 1] = { name, ... } end
  end
  object:draw(drawer, argument)
  return calls
end

local function styles(calls)
  local found, place = {}, { circle = 6, polygon = 4, line = 6 }
  for _, call in ipairs(calls) do
    found[call[place[call[1]]]] = true
  end
  return found
end

describe("world:draw", function()
  local world
  before_each(function() world = r2.world() end)

  it("draws a circle with its angle, style and collider", function()
    local body = world:add_body { shape = r2.circle(1), position = { 3, 4 }, angle = 0.5, scale = 2 }
    local call = unpack(drawn(world))
    near({ 3, 4, 2, 0.5 }, 1e-6, unpack(call, 2, 5))
    assert.same({ "circle", "awake" }, { call[1], call[6] })
    assert.equal(body:collider(), call[7])
  end)

  it("draws a capsule as a polygon of two points", function()
    local body = world:add_body { type = "static", shape = r2.capsule(0, 0, 2, 0, 0.5), position = { 0, 1 } }
    local call = unpack(drawn(world))
    assert.same({ "polygon", { 0, 1, 2, 1 }, 0.5, "static" }, { unpack(call, 1, 4) })
    assert.equal(body:collider(), call[5])
  end)

  it("draws a segment as a line", function()
    world:add_body { type = "kinematic", shape = r2.segment(0, 0, 2, 0), position = { 0, 1 } }
    assert.same({ "line", 0, 1, 2, 1, "kinematic" }, { unpack(drawn(world)[1], 1, 6) })
  end)

  it("adds what the options ask for", function()
    world = support.floored()
    world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 } }
    world:add_body { type = "static", shape = r2.circle(1), position = { 9, 9 }, sensor = true }
    run(world, 2)
    assert.same({ static = true, asleep = true, sensor = true }, styles(drawn(world)))
    local all = styles(drawn(world, { contacts = true, aabbs = true, centers = true }))
    assert.is_true(all.contact and all.aabb and all.center)
  end)

  it("leaves out what is beyond the view", function()
    for x = 0, 990, 10 do
      world:add_body { shape = r2.circle(1), position = { x, 0 } }
    end
    assert.equal(100, #drawn(world))
    assert.equal(3, #drawn(world, { view = { 15, -5, 45, 5 } }))
  end)

  it("skips figures that the drawer has no function for", function()
    world:add_body { shape = r2.circle(1) }
    world:add_body { shape = r2.box(1, 1) }
    local count = 0
    world:draw { circle = function() count = count + 1 end }
    assert.equal(1, count)
  end)

  it("checks the drawer and the options", function()
    fails(function() world:draw(print) end, "world:draw: drawer is a function, but must be a table")
    fails(function() world:draw { joints = true } end, "drawer has no function to draw with")
    fails(function() world:draw { circle = 1 } end, "drawer.circle is 1, but must be a function")
    fails(function() drawn(world, { joint = true }) end, 'unknown key "joint"', '"joints"')
    fails(function() drawn(world, { view = { 0, 0 } }) end, "view has 2 values, but must be { x1, y1, x2, y2 }")
    fails(function() drawn(world, { view = { 0, 0, 0 / 0, 1 } }) end, "world:draw: view", "NaN")
  end)
end)

describe("shape:draw", function()
  it("draws under a transform, with no collider", function()
    local transform = { position = { 1, 2 }, scale = 2 }
    local call = unpack(drawn(r2.box(2, 4), transform))
    assert.same({ "polygon", r2.box(2, 4):vertices(transform), 0, "static" }, call)
  end)
end)
