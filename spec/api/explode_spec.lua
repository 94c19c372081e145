local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails = support.near, support.fails

describe("world:explode", function()
  local world
  before_each(function() world = r2.world { layers = { "wall" } } end)

  local function blast(options)
    options = options or {}
    options.position, options.radius, options.impulse = options.position or { 0, 0 }, 10, 10
    return world:explode(options)
  end

  it("pushes a disc alike however it is divided, from near or far or within", function()
    local disc = r2.circle(2)
    local function speed_of(shape, distance)
      local body = world:add_body { shape = shape, mass = 1, position = { distance, 0 } }
      blast()
      local speed = body:velocity()
      body:destroy()
      return speed
    end
    for _, shape in ipairs {
      r2.outline(r2.ellipse(4, 4):vertices()),
      disc:subtract(r2.circle(0.3), { position = { 2, 0 } })[1],
      disc:subtract(r2.circle(0.1))[1],
    } do
      for _, distance in ipairs { 1, 2.1, 3, 7 } do
        near(1, 0.03, speed_of(shape, distance) / speed_of(disc, distance))
      end
    end
  end)

  it("pushes a tray straight down from above its middle", function()
    local tray = r2.box(6, 2):subtract(r2.box(5, 2), { position = { 0, 0.5 } })[1]
    for _, x in ipairs { -0.01, 0, 0.01 } do
      local body = world:add_body { shape = tray, position = { x, -5 } }
      blast()
      local vx, vy = body:velocity()
      near({ 0, 0 }, -0.01 * vy, vx, body:angular_velocity())
      body:destroy()
    end
  end)

  it("pushes a tray straight down from any height above its mouth, whatever its width", function()
    for _, width in ipairs { 1, 4, 12 } do
      local tray = r2.box(width, 1):subtract(r2.box(width - 0.4, 1), { position = { 0, 0.2 } })[1]
      for _, height in ipairs { 0.01, 0.1, 0.3, 1, 3 } do
        for _, x in ipairs { 0, 0.2 * width } do
          local body = world:add_body { shape = tray, position = { x, -0.5 - height } }
          blast()
          local vx, vy = body:velocity()
          assert.is_true(vy < 0)
          near(0, -1e-3 * vy, vx)
          body:destroy()
        end
      end
    end
  end)

  it("reaches what is above a chain, from any ray's hit on it", function()
    world:add_body { type = "static", shape = r2.chain { -9, -2, 0, 0.3, 9, 1 } }
    local crate = world:add_body { shape = r2.box(1, 1), position = { 0, 4 } }
    for x = -3, 3, 0.37 do
      crate:set_velocity(0, 0)
      local _, hit_x, hit_y = world:raycast(x, 3, x + 0.1, -9)
      blast { position = { hit_x, hit_y } }
      assert.is_true(select(2, crate:velocity()) > 1)
    end
  end)

  it("gives a box its width's share, from any side, and no spin", function()
    for _, width in ipairs { 0.01, 1, 2 } do
      for angle = 0, 6, 0.7 do
        local c, s, distance = math.cos(angle), math.sin(angle), 5 + width / 2
        local box =
          world:add_body { shape = r2.box(width, width), position = { distance * c, distance * s }, angle = angle }
        local hit = blast()[1]
        near(5 * width, 0.15 * width, hit.impulse)
        near({ 5 * c, 5 * s }, 1e-3, hit.x, hit.y)
        near({ 5 * c / width, 5 * s / width }, 0.15 / width, box:velocity())
        near(0, 1e-3 / width, box:angular_velocity())
        box:destroy()
      end
    end
  end)

  it("is shielded by walls, and lists them", function()
    local box = world:add_body { shape = r2.box(1, 1), position = { 5.5, 0 } }
    local wall = world:add_body { type = "static", shape = r2.box(0.1, 4), position = { 2, 0 }, layer = "wall" }
    local function bodies(hits) return { hits[1] and hits[1].body, hits[2] and hits[2].body } end
    assert.same({ wall }, bodies(blast()))
    assert.same({ wall }, bodies(blast { position = { 1.95, 0 } }))
    assert.same({}, blast { filter = "default" })
    near({ 0, 0 }, 0, box:velocity())
    assert.same({ box }, bodies(blast { filter = { ignore = wall } }))
    assert.same({ box, wall }, bodies(blast { shielding = false }))
  end)

  it("turns a box that is half shielded", function()
    local box = world:add_body { shape = r2.box(1, 1), position = { 5.5, 0 } }
    world:add_body { type = "static", shape = r2.box(0.1, 4), position = { 2, -2 } }
    near(2.5, 0.075, blast()[1].impulse)
    near(-2.5 * 0.25 * 6, 0.15, box:angular_velocity())
  end)

  it("strikes a body of many pieces as one of a single piece", function()
    world:add_body { shape = r2.tiles({ "##", "#." }, 0.5), position = { 5, -0.5 } }
    near(5, 0.15, blast()[1].impulse)
  end)

  it("wakes what it reaches, and nothing else", function()
    local inside = world:add_body { shape = r2.circle(1), position = { 0, 10.5 }, awake = false }
    local outside = world:add_body { shape = r2.circle(1), position = { 8, -8 }, awake = false }
    assert.equal(1, #blast())
    assert.same({ true, false }, { inside:awake(), outside:awake() })
  end)

  it("refuses what is missing or out of range", function()
    fails(function() world:explode { position = { 0, 0 }, impulse = 1 } end, "radius is missing")
    fails(function() world:explode { position = { 0, 0 }, radius = 0, impulse = 1 } end, "radius is 0")
  end)
end)
