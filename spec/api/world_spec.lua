local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run, DT = support.near, support.fails, support.run, support.DT

describe("the module", function()
  it("names its version and back end", function()
    assert.matches("^%d+%.%d+%.%d+$", r2.version)
    assert.is_true(({ avx2 = true, sse2 = true, neon = true, scalar = true })[r2.simd])
  end)

  it("has its own trigonometry", function()
    near({ math.sin(2), math.cos(2), 3 * math.pi / 4 }, 1e-15, r2.sin(2), r2.cos(2), r2.atan2(1, -1))
    fails(function() r2.sin(math.huge) end, "r2.sin: angle is infinity, but must be a finite number")
  end)
end)

describe("r2.world", function()
  local options = {
    substeps = 7,
    can_sleep = false,
    bounce_threshold = 0.5,
    max_speed = 30,
    sleep_speed = 0.2,
    push_speed = 1.5,
    max_angular_speed = 90,
    sweep_depth = 0.01,
    whole_step_flight = true,
    fixed_dt = 0.01,
    threads = 2,
    data = "level",
  }

  it("has the documented defaults", function()
    local world = r2.world()
    assert.same({ 0, 0 }, { world:gravity() })
    assert.same({ 1, 4, true, 1, 1000, 1 / 60, 1, {} }, {
      world:units_per_meter(),
      world:substeps(),
      world:can_sleep(),
      world:bounce_threshold(),
      world:max_speed(),
      world:fixed_dt(),
      world:threads(),
      world:layers(),
    })
    assert.is_nil(world:data())
  end)

  it("scales those in metres, and no given value", function()
    local world = r2.world { units_per_meter = 32, max_speed = 500 }
    assert.same({ 32, 32, 500 }, { world:units_per_meter(), world:bounce_threshold(), world:max_speed() })
    assert.same({ 1.6, 96 }, { world:sleep_speed(), world:push_speed() })
    assert.is_nil(world.set_units_per_meter)
  end)

  for name, value in pairs(options) do
    it("reads back and sets " .. name, function()
      local given, set = r2.world { [name] = value }, r2.world()
      set["set_" .. name](set, value)
      assert.same({ value, value }, { given[name](given), set[name](set) })
    end)
  end

  it("lets a body sleep only under sleep_speed", function()
    for speed, stays_awake in pairs { [0.45] = false, [0.55] = true } do
      local world = r2.world { sleep_speed = 0.5 }
      local body = world:add_body { shape = r2.circle(1), velocity = { speed, 0 } }
      run(world, 1)
      assert.equal(stays_awake, body:awake())
    end
  end)

  it("undoes overlap no faster than push_speed", function()
    for _, speed in ipairs { 0, 0.2, 1 } do
      local world = support.floored { gravity = { 0, 0 }, push_speed = speed }
      local body = world:add_body { shape = r2.box(2, 2), position = { 0, 0.2 } }
      run(world, 0.25)
      near(0.9 * speed, 0.101 * speed + 1e-9, (support.y(body) - 0.2) / 0.25)
    end
  end)

  it("refuses bad options by name", function()
    fails(function() r2.world { gravty = { 0, 1 } } end, 'r2.world: options has the unknown key "gravty"', '"gravity"')
    fails(function() r2.world { gravity = -10 } end, "gravity is -10, but must be a vector")
    fails(function() r2.world { gravity = { 0, 0 / 0 } } end, "gravity is (0, NaN)")
    fails(function() r2.world { substeps = 2.5 } end, "substeps is 2.5, but must be a whole number")
    fails(function() r2.world { substeps = 0 } end, "substeps is 0", "at least 1")
    fails(function() r2.world { push_speed = -1 } end, "push_speed is -1", "at least 0")
    fails(function() r2.world { can_sleep = 0 } end, "can_sleep is 0, but must be true or false")
    fails(function() r2.world { layers = { "a", 2 } } end, "layers[2] is 2, but must be a layer's name")
    fails(function() r2.world(0, -10) end, "r2.world: argument 2 is -10")
  end)
end)

describe("world", function()
  local world
  before_each(function() world = r2.world { layers = { "player", "coin" } } end)

  describe(":set_gravity", function()
    it("takes a vector in any form", function()
      for _, arguments in ipairs { { 3, 4 }, { { 3, 4 } }, { { x = 3, y = 4 } } } do
        world:set_gravity(0, 0)
        world:set_gravity(support.unpack(arguments))
        assert.same({ 3, 4 }, { world:gravity() })
      end
    end)

    it("wakes what sleeps", function()
      local body = world:add_body { shape = r2.circle(1), awake = false }
      world:set_gravity(0, -6)
      world:step(DT)
      near({ 0, -0.1 }, 1e-6, body:velocity())
    end)

    it("changes nothing when it refuses", function()
      fails(function() world:set_gravity(1) end, "world:set_gravity: gravity.y is missing")
      fails(function() world:set_gravity(1, math.huge) end, "world:set_gravity: gravity is (1, infinity)")
      fails(function() world:gravity(0, 1) end, "takes no arguments; to change it, call set_gravity")
      assert.same({ 0, 0 }, { world:gravity() })
    end)
  end)

  describe(":add_layer", function()
    it("adds a name once", function()
      world:add_layer "wall"
      world:add_layer "coin"
      assert.same({ "player", "coin", "wall" }, world:layers())
      assert.not_equal(world:layers(), world:layers())
    end)

    it("stops at 64 in all", function()
      for i = 4, 64 do
        world:add_layer("layer " .. i)
      end
      fails(function() world:add_layer "more" end, "world:add_layer:", "64")
      assert.equal(63, #r2.world({ layers = world:layers() }):layers())
    end)
  end)

  describe(":set_collides", function()
    it("holds both ways round", function()
      assert.is_true(world:collides("player", "coin"))
      world:set_collides("coin", "player", false)
      assert.same({ false, true }, { world:collides("player", "coin"), world:collides("player", "default") })
    end)

    it("needs declared layers and a flag", function()
      fails(function() world:set_collides("coin", "playr", true) end, 'layer_b is "playr"', '"player"', "add_layer")
      fails(function() world:set_collides("coin", "player") end, "world:set_collides: flag is missing")
    end)
  end)

  describe(":bodies", function()
    it("lists in id order, whatever was destroyed between", function()
      local expected = {}
      for i = 1, 300 do
        expected[#expected + 1] = world:add_body()
        if i % 3 == 0 then table.remove(expected, i % #expected + 1):destroy() end
      end
      local bodies = world:bodies()
      assert.equal(#expected, #bodies)
      for i, body in ipairs(expected) do
        assert.equal(body, bodies[i])
      end
    end)
  end)

  describe(":body and :collider", function()
    it("find a living object of that kind, or nil", function()
      local body = world:add_body { shape = r2.circle(1) }
      local collider = body:collider()
      assert.equal(body, world:body(body:id()))
      assert.equal(collider, world:collider(collider:id()))
      for _, id in ipairs { collider:id(), 0, -1, 99, 1e300 } do
        assert.is_nil(world:body(id))
      end
      body:destroy()
      assert.is_nil(world:body(body:id()))
      fails(function() world:body(1.5) end, "world:body: id is 1.5, but must be a whole number")
    end)
  end)

  describe(":step", function()
    it("moves and clears nothing when dt is 0", function()
      local body = world:add_body { velocity = { 1, 0 } }
      body:add_force(2, 0)
      world:step(0)
      assert.same({ { 0, 0 }, { 2, 0 } }, { { body:position() }, { body:force() } })
    end)

    it("refuses a bad dt", function()
      fails(function() world:step() end, "world:step: dt is missing")
      fails(function() world:step(-1) end, "world:step: dt is -1", "at least 0")
      fails(function() world:step(1e9) end, "world:step: dt is 1000000000", "at most 60")
      fails(function() world.step(DT) end, "world:step: self is 0.0166", "must be a world; call it with ':'")
      fails(function() world:step(DT, 8) end, "argument 2 is 8")
    end)

    it("keeps to max_speed", function()
      world:set_max_speed(5)
      local body = world:add_body { shape = r2.circle(1) }
      body:add_force(3e6, 4e6)
      world:step(DT)
      near({ 3, 4 }, 1e-4, body:velocity())
    end)
  end)

  describe(":stats", function()
    it("counts what there is", function()
      world = support.floored()
      world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 } }
      world:step(DT)
      local stats = world:stats()
      assert.same({ 2, 1, 2, 1, 0 }, { stats.bodies, stats.awake, stats.colliders, stats.contacts, stats.joints })
      assert.is_true(stats.bytes > 0)
      assert.is_true(select(2, next(stats.ms)) >= 0)
      assert.equal(0, stats.shared_ms)
      run(world, 2)
      assert.equal(0, world:stats().awake)
    end)
  end)

  describe(":destroy", function()
    it("is harmless twice, and leaves the data", function()
      world:set_data "level"
      world:destroy()
      world:destroy()
      assert.same({ false, "level" }, { world:valid(), world:data() })
      assert.matches("^world %(destroyed%)", tostring(world))
      fails(function() world:step(DT) end, "world:step: the world has been destroyed")
    end)
  end)
end)
