local r2 = require "rigid2d"
local r2_love = require "rigid2d.love"

local ZOOM = 50

-- Stands in for love.graphics, and keeps the arguments of each call by the function's name.
local function fake_graphics()
  local calls, graphics = {}, { transformPoint = function(x, y) return 400 + ZOOM * x, 300 - ZOOM * y end }
  for _, name in ipairs { "push", "pop", "setColor", "setLineWidth", "setLineJoin", "circle", "polygon", "line" } do
    calls[name] = {}
    graphics[name] = function(...) table.insert(calls[name], { ... }) end
  end
  return graphics, calls
end

local function world_with(shape)
  local world = r2.world()
  world:add_body { shape = shape, position = { 2, 3 } }
  return world
end

local function area(points)
  local sum = 0
  for i = 1, #points, 2 do
    local next = (i + 1) % #points + 1
    sum = sum + points[i] * points[next + 1] - points[i + 1] * points[next]
  end
  return sum / 2
end

describe("rigid2d.love.draw", function()
  local calls

  before_each(function()
    _G.love = {}
    _G.love.graphics, calls = fake_graphics()
  end)

  after_each(function() _G.love = nil end)

  it("fills and outlines a circle, with a spoke", function()
    r2_love.draw(world_with(r2.circle(0.5)))
    assert.same({ { "fill", 2, 3, 0.5, 23 }, { "line", 2, 3, 0.5, 23 } }, calls.circle)
    assert.same({ { 2, 3, 2.5, 3 } }, calls.line)
  end)

  it("traces the true edge of boxes, rounded boxes and capsules", function()
    for i, shape in ipairs { r2.box(2, 1), r2.box(2, 1, 0.3), r2.capsule(-1, 0, 1, 1, 0.5) } do
      r2_love.draw(world_with(shape))
      assert.near(1, area(calls.polygon[2 * i][2]) / shape:area(), 0.01)
    end
  end)

  it("keeps lines the same width on the screen", function()
    r2_love.draw(world_with(r2.segment(0, 0, 1, 0)))
    assert.same({ { 1.5 / ZOOM } }, calls.setLineWidth)
    assert.same({ { 2, 3, 3, 3 } }, calls.line)
  end)

  it("gives love.graphics small numbers, wherever a shape is", function()
    local origin
    function _G.love.graphics.translate(...) origin = { ... } end
    local world = r2.world()
    world:add_body { shape = r2.box(0.02, 0.02), position = { 1e6, -3e6 } }
    r2_love.draw(world)
    local points = calls.polygon[1][2]
    assert.same({ 244 * 4096, -732 * 4096 }, origin)
    assert.near(1e6, origin[1] + (points[1] + points[5]) / 2, 1e-6)
    assert.near(0.02 ^ 2, area(points), 1e-8)
    assert.equal(#calls.push, #calls.pop)
  end)

  it("passes options on, and does not fill overlays", function()
    r2_love.draw(world_with(r2.circle(1)), { aabbs = true })
    assert.is_true(#calls.polygon + #calls.line > 1)
    for _, call in ipairs(calls.polygon) do
      assert.equal("line", call[1])
    end
  end)

  it("restores the graphics state, even after an error", function()
    assert.error_matches(function() r2_love.draw(r2.world(), { joint = true }) end, "joints")
    assert.same({ { { "all" } }, { {} } }, { calls.push, calls.pop })
  end)

  it("says what is missing", function()
    assert.error_matches(function() r2_love.draw() end, "world must be a world, got nil")
    _G.love = nil
    assert.error_matches(function() r2_love.draw(r2.world()) end, "love.graphics is missing")
  end)
end)
