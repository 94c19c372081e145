local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run, unpack = support.near, support.fails, support.run, support.unpack

-- Each option's default, and another value.
local OPTIONS = {
  density = { { 1 }, { 2.5 } },
  friction = { { 0.6 }, { 0.1 } },
  restitution = { { 0 }, { 0.3 } },
  rolling_resistance = { { 0 }, { 0.1 } },
  surface_speed = { { 0 }, { -2.1 } },
  sensor = { { false }, { true } },
  one_way = { {}, { 0, -1 } },
  hit_threshold = { {}, { 4.1 } },
  layer = { { "default" }, { "coin" } },
  group = { { 0 }, { 3 } },
  data = { {}, { "blade" } },
}

describe("collider", function()
  local box, world, body, collider = r2.box(2, 4)
  before_each(function()
    world = r2.world { layers = { "coin" } }
    body = world:add_body { shape = box, position = { 10, 0 } }
    collider = body:collider()
  end)

  describe("body:add_collider", function()
    for name, values in pairs(OPTIONS) do
      it("defaults, takes and sets " .. name, function()
        local value = values[2]
        assert.same(values[1], { collider[name](collider) })
        local given = body:add_collider { shape = box, [name] = #value == 2 and value or value[1] }
        assert.same(value, { given[name](given) })
        collider["set_" .. name](collider, unpack(value))
        assert.same(value, { collider[name](collider) })
        collider["set_" .. name](collider, unpack(values[1]))
        assert.same(values[1], { collider[name](collider) })
      end)
    end

    it("adds mass by the parallel axis theorem", function()
      body:add_collider { shape = box:transformed { position = { 4, 0 } }, density = 3 }
      near({ 32, 32 * 20 / 12 + 8 * 9 + 24, 3, 0 }, 1e-9, body:mass(), body:inertia(), body:local_center())
    end)

    it("adds no mass for a sensor", function()
      body:add_collider { shape = r2.circle(9), sensor = true }
      assert.equal(8, body:mass())
    end)

    it("makes nothing when it refuses", function()
      fails(function() body:add_collider {} end, "body:add_collider: shape is nil, but must be a shape")
      fails(function() body:add_collider(box) end, "options is a shape, but must be a table")
      fails(function() body:add_collider { shape = box, group = -1 } end, "group is -1")
      fails(function() body:add_collider { shape = box, one_way = { 0, 0 } } end, "one_way is (0, 0)")
      fails(function() body:add_collider { shape = box, mass = 1 } end, 'unknown key "mass"')
      assert.equal(1, #body:colliders())
    end)
  end)

  describe(":shape", function()
    it("is the value that was given", function() assert.equal(box, collider:shape()) end)

    it("outlives that value", function()
      collider:set_shape(r2.circle(3))
      support.collect()
      assert.equal(3, collider:shape():radius())
      assert.equal(collider:shape(), collider:shape())
    end)
  end)

  describe(":set_shape and :set_density", function()
    it("change the mass at once", function()
      collider:set_shape(r2.box(1, 1))
      assert.equal(1, body:mass())
      collider:set_density(3)
      assert.equal(3, body:mass())
    end)
  end)

  describe(":set_friction", function()
    it("acts on a contact that exists", function()
      world = support.floored { gravity = { 2, -10 } }
      body = world:add_body { shape = r2.box(2, 1), position = { 0, 0.5 } }
      run(world, 2)
      body:collider():set_friction(0)
      run(world, 1)
      near(2, 0.05, body:velocity())
    end)
  end)

  describe(":set_group", function()
    it("lets those in one group pass through each other", function()
      local other = world:add_body { shape = box, position = { 10.5, 0 }, group = 2 }
      collider:set_group(2)
      run(world, 0.5)
      assert.equal(10.5, support.x(other))
    end)
  end)

  describe(":data", function()
    it("falls back to the body's, unless it is false", function()
      body:set_data "crate"
      assert.equal("crate", collider:data())
      collider:set_data(false)
      assert.same({ false, "crate" }, { collider:data(), body:data() })
    end)
  end)

  describe("geometry", function()
    before_each(function() body:set_angle(math.pi / 2) end)

    it(
      ":vertices are in world space",
      function() near(box:vertices { position = { 10, 0 }, angle = math.pi / 2 }, 1e-6, unpack(collider:vertices())) end
    )

    it(":aabb is in world space", function() near({ 8, -1, 12, 1 }, 1e-6, collider:aabb()) end)

    it(
      ":contains is in world space",
      function() assert.same({ true, false }, { collider:contains(11.5, 0), collider:contains { 10, 1.5 } }) end
    )
  end)

  describe(":destroy", function()
    it("takes its mass, and leaves id, data, layer and body", function()
      local extra = body:add_collider { shape = box, layer = "coin", data = "blade" }
      local id = extra:id()
      extra:destroy()
      assert.same(
        { 8, false, id, "blade", "coin" },
        { body:mass(), extra:valid(), extra:id(), extra:data(), extra:layer() }
      )
      assert.equal(body, extra:body())
      fails(function() extra:friction() end, "collider:friction: collider " .. id .. " has been destroyed")
    end)
  end)

  it("lets a body sleep while its options are set to what they are", function()
    world = support.floored()
    body = world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 } }
    run(world, 2, function()
      for name, value in pairs { density = 2, friction = 0.3, restitution = 0.1, hit_threshold = 4, hit_speed = 5 } do
        body:collider()["set_" .. name](body:collider(), value)
      end
    end)
    assert.is_false(body:awake())
  end)
end)
