-- The limits on counts that a spec can afford to reach. Those on numbers are in entry_points_spec.lua.
local r2 = require "rigid2d"
local support = require "spec.support"
local DT, fails = support.DT, support.fails

local function ring(count)
  local points = {}
  for i = 1, count do
    points[2 * i - 1], points[2 * i] = math.cos(2 * math.pi * i / count), math.sin(2 * math.pi * i / count)
  end
  return points
end

local function repeated(value, count)
  local list = {}
  for i = 1, count do
    list[i] = value
  end
  return list
end

describe("past a limit,", function()
  it("a polygon is refused", function()
    assert.equal(2 * 16384, #r2.polygon(ring(16384)):vertices())
    fails(function() r2.polygon(ring(16385)) end, "16385", "the limit is 16384")
  end)

  it("a list of points is refused", function()
    local points = repeated(0, 2 * 1000001)
    for _, constructor in ipairs { r2.hull, r2.chain, r2.outline } do
      fails(function() constructor(points) end, "1000000", "limit")
    end
  end)

  it("tiles are refused before any is read", function()
    fails(function() r2.tiles(repeated(("#"):rep(1000000), 100000), 1) end, "r2.tiles", "16777216")
  end)

  it("a chessboard with too many rectangles is refused", function()
    local rows = {}
    for i = 1, 2002 do
      rows[i] = (i % 2 == 0 and "#." or ".#"):rep(1000)
    end
    fails(function() r2.tiles(rows, 1) end, "r2.tiles", "2000000")
  end)

  it("a layer is refused", function()
    local world = r2.world()
    fails(function() world:add_layer(("x"):rep(64)) end, "from 1 to 63 bytes")
    for i = 1, 63 do
      world:add_layer("layer " .. i)
    end
    fails(function() world:add_layer "more" end, '"more" is one too many', "64")
  end)

  it("a step fails, and works again once the bodies are fewer", function()
    local world, box, bodies = r2.world { gravity = { 0, -10 } }, r2.box(1, 1), {}
    for i = 1, 20000 do
      bodies[i] = world:add_body { shape = box }
    end
    local hash = world:hash()
    fails(function() world:step(DT) end, "world:step", "2500000", "spread the bodies out")
    assert.equal(hash, world:hash())
    for i = 21, #bodies do
      bodies[i]:destroy()
    end
    world:step(DT)
    assert.equal(20 * 19 / 2, world:stats().contacts)
  end)
end)
