-- Fluids and fields, against closed forms.
local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run = support.near, support.fails, support.run

--- A fluid whose surface is at y = 0, with lengths in units of `meter`.
local function pond(fluid, meter, shape)
  meter = meter or 1
  local world = r2.world { gravity = { 0, -10 * meter }, units_per_meter = meter, layers = { "dry" } }
  local options = { type = "static", sensor = true, fluid = fluid, position = { 0, -20 * meter } }
  options.shape = shape or r2.box(200 * meter, 40 * meter)
  return world, world:add_body(options)
end

describe("a fluid", function()
  for _, meter in ipairs { 1, 64 } do
    for _, dt in ipairs { 1 / 30, 1 / 60, 1 / 240 } do
      it(("floats a tilted plank level, and lets it sleep; %d units, steps of %.3f s"):format(meter, dt), function()
        local world = pond({ density = 1 }, meter)
        local plank =
          world:add_body { shape = r2.box(4 * meter, 0.5 * meter), density = 0.5, position = { 0, meter }, angle = 0.5 }
        for _ = 1, 30 / dt do
          world:step(dt)
        end
        near(0, 0.005 * meter, support.y(plank))
        near(0, 0.005, math.sin(plank:angle()))
        assert.is_false(plank:awake())
      end)
    end
  end

  it("floats a circle with its density's share of its area under", function()
    for _, radius in ipairs { 0.1, 1, 5 } do
      for _, density in ipairs { 0.002, 0.25, 0.9 } do
        local world = pond { density = 1, drag = 2 }
        local ball = world:add_body { shape = r2.circle(radius), density = density }
        run(world, 40)
        local height = support.y(ball) / radius
        local tolerance = 0.003 + 0.005 * 2 / (math.pi * radius) -- what may sleep, and 5 mm of height
        near(density, tolerance, (math.acos(height) - height * math.sqrt(1 - height ^ 2)) / math.pi)
      end
    end
  end)

  it("brings a body of its own density to the flow at the rate of its drag, and damps spin", function()
    local world = pond { density = 3, drag = 2, flow = { 4, 0 } }
    local box = world:add_body { shape = r2.box(1, 1), density = 3, position = { 0, -10 }, angular_velocity = 1 }
    run(world, 1)
    near({ 4 * (1 - math.exp(-2)), 0 }, 0.02, box:velocity())
    near(math.exp(-2), 0.01, box:angular_velocity())
  end)

  it("acts the same whether it is one piece or tiles", function()
    local rows = {}
    for row = 1, 40 do
      rows[row] = ("#"):rep(80)
    end
    local world = pond({ density = 1 }, 1, r2.tiles(rows, 1):transformed { position = { -32, -20 } })
    local plank = world:add_body { shape = r2.box(4, 0.5), density = 0.5, position = { 0.3, 1 }, angle = 0.5 }
    run(world, 30)
    near({ 0, 0 }, 0.005, support.y(plank), math.sin(plank:angle()))
  end)

  it("obeys layers, and wakes what it holds when it changes or moves", function()
    local world, water = pond { density = 1, drag = 3 }
    world:set_collides("default", "dry", false)
    local stone = world:add_body { shape = r2.box(1, 1), density = 0.5, position = { 9, 0 }, layer = "dry" }
    local plank = world:add_body { shape = r2.box(4, 1), density = 0.5 }
    run(world, 1)
    near(-10, 1e-3, select(2, stone:velocity()))
    for _, case in ipairs {
      { function() water:collider():set_fluid { density = 2, drag = 3 } end, 0.25 },
      { function() water:set_position(0, -19) end, 1.25 },
      { function() water:collider():set_shape(r2.box(200, 42)) end, 2.25 },
    } do
      assert.is_false(plank:awake())
      case[1]()
      run(world, 10)
      near(case[2], 0.005, support.y(plank))
    end
    water:destroy()
    run(world, 1)
    near(-10, 0.05, select(2, plank:velocity()))
  end)

  it("is refused on a solid collider, and keeps its sensor from becoming one", function()
    local world, water = pond { density = 1 }
    local hash = world:hash()
    fails(function() world:add_body { shape = r2.box(1, 1), fluid = { density = 1 } } end, "fluid", "sensor")
    fails(function() water:collider():set_sensor(false) end, "fluid", "sensor")
    fails(function() water:collider():set_fluid { drag = 1 } end, "density is missing")
    fails(function() water:collider():set_fluid { density = -1 } end, "density", "-1")
    assert.equal(hash, world:hash())
  end)
end)

describe("a field", function()
  local function planet(field)
    local world = r2.world()
    local body = world:add_body { type = "static", shape = r2.circle(10) }
    return world, body:add_collider { shape = r2.circle(100), sensor = true, field = field }
  end

  for falloff = 0, 2 do
    it("holds a circular orbit for a minute, with a falloff of " .. falloff, function()
      local strength = 1000 / 15 ^ (2 - falloff)
      local world = planet { strength = strength, falloff = falloff }
      local ball = world:add_body { shape = r2.circle(0.5), position = { 15, 0 }, velocity = { 0, (1000 / 15) ^ 0.5 } }
      run(world, 60, function()
        local x, y = ball:position()
        near(15, 0.075, math.sqrt(x * x + y * y))
      end)
    end)
  end

  it("lets crates on a planet sleep", function()
    local world = planet { strength = 1000, falloff = 2 }
    for i = 1, 12 do
      world:add_body { shape = r2.box(1, 1), position = { 11 * math.cos(i), 11 * math.sin(i) }, angle = i }
    end
    run(world, 5)
    assert.equal(0, world:stats().awake)
  end)

  it("is in its body's frame, and acts only on a centre of mass inside it", function()
    local world = r2.world()
    local field = { acceleration = { 3, 0 } }
    world:add_body { type = "static", shape = r2.box(20, 20), angle = math.pi / 2, sensor = true, field = field }
    local inside = world:add_body { shape = r2.box(2, 2), position = { 9.9, 0 } }
    local outside = world:add_body { shape = r2.box(2, 2), position = { -10.1, 0 } }
    run(world, 1)
    near({ 0, 3 }, 1e-4, inside:velocity())
    near({ 0, 0 }, 0, outside:velocity())
  end)

  it("does not reach a body through a disabled collider", function()
    local own = r2.world { layers = { "ghost" } }
    own:set_collides("ghost", "default", false)
    own:add_body { type = "static", shape = r2.box(20, 20), sensor = true, field = { acceleration = { 1, 0 } } }
    local body = own:add_body { shape = r2.box(1, 1), layer = "ghost" }
    local collider = body:add_collider { shape = r2.box(1, 1), enabled = false }
    support.run(own, 0.25)
    near({ 0, 0 }, 0, body:velocity())
    collider:set_layer "ghost"
    body:collider():set_enabled(false)
    support.run(own, 0.1)
    near({ 0, 0 }, 0, body:velocity())
    collider:set_layer "default"
    collider:set_enabled(true)
    support.run(own, 1)
    near({ 1, 0 }, 1e-4, body:velocity())
  end)

  it("takes one form or the other", function()
    fails(function() planet { acceleration = { 1, 0 }, strength = 1 } end, "either an acceleration")
    fails(function() planet { strength = 1, falloff = 3 } end, "falloff", "3")
  end)
end)
