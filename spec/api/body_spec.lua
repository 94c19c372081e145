local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run, unpack, DT = support.near, support.fails, support.run, support.unpack, support.DT
local pi = math.pi

-- Each option's default on a 2 by 4 box, and another value.
local OPTIONS = {
  type = { { "dynamic" }, { "kinematic" } },
  position = { { 0, 0 }, { 3, 4 } },
  angle = { { 0 }, { 7.5 } },
  scale = { { 1 }, { 2 } },
  velocity = { { 0, 0 }, { 1, -2 } },
  angular_velocity = { { 0 }, { 3 } },
  mass = { { 8 }, { 5 } },
  local_center = { { 0, 0 }, { 0.5, 0.25 } },
  linear_damping = { { 0 }, { 0.5 } },
  angular_damping = { { 0 }, { 0.25 } },
  gravity_scale = { { 1 }, { -2 } },
  fixed_rotation = { { false }, { true } },
  bullet = { { false }, { true } },
  can_sleep = { { true }, { false } },
  awake = { { true }, { false } },
  enabled = { { true }, { false } },
  data = { {}, { "crate" } },
}

describe("body", function()
  local box, world, body = r2.box(2, 4)
  before_each(function()
    world = r2.world()
    body = world:add_body { shape = box }
  end)

  describe("world:add_body", function()
    for name, values in pairs(OPTIONS) do
      it("defaults, takes and sets " .. name, function()
        local value = values[2]
        assert.same(values[1], { body[name](body) })
        local given = world:add_body { shape = box, [name] = #value == 2 and value or value[1] }
        assert.same(value, { given[name](given) })
        body["set_" .. name](body, unpack(value))
        assert.same(value, { body[name](body) })
      end)
    end

    it("gives a body without colliders a mass of 1 and no turning", function()
      local bare = world:add_body()
      bare:add_impulse_at_pos(2, 0, 0, 1)
      assert.same({ 1, 2, 0 }, { bare:mass(), (bare:velocity()), bare:angular_velocity() })
      assert.is_nil(bare:collider())
    end)

    it("takes options through __index, and vectors with computed fields", function()
      local vector = setmetatable({}, { __index = function(_, key) return key == "x" and 3 or 4 end })
      local made = world:add_body(setmetatable({}, { __index = { position = vector } }))
      assert.same({ 3, 4 }, { made:position() })
    end)

    it("makes nothing, and uses no id, when it refuses", function()
      for _, case in ipairs {
        { { pos = { 1, 2 } }, 'unknown key "pos"; the nearest known one is "position"' },
        { { shape = box, fricton = 1 }, 'the nearest known one is "friction"' },
        { { box }, "options has the key 1" },
        { { type = "Static" }, 'type is "Static", but must be "static", "kinematic" or "dynamic"' },
        { { position = { 0 / 0, 0 } }, "position is (NaN, 0)" },
        { { mass = 0 }, "mass is 0" },
        { { friction = 0.5 }, "friction is given, but it is a collider's option and needs a shape" },
        { { shape = "box" }, 'shape is "box", but must be a shape' },
        { { shape = box, density = -1 }, "density is -1" },
        { { shape = box, layer = "coin" }, 'layer is "coin", but must be a declared layer' },
        { box, "options is a shape, but must be a table" },
      } do
        fails(function() world:add_body(case[1]) end, "world:add_body: ", case[2])
      end
      assert.equal(1, #world:bodies())
      assert.equal(body:collider():id() + 1, world:add_body():id())
    end)
  end)

  describe(":set_position", function()
    it("refuses what would hide a mistake", function()
      fails(function() body:set_position(1) end, "body:set_position: position.y is missing")
      fails(function() body:set_position("1", "2") end, 'position is "1", but must be a vector')
      fails(function() body:set_position(1, 2, 3) end, "argument 3 is 3, but nothing may follow argument 2")
      fails(function() body:set_position(body) end, "position is a body, but must be a vector")
      fails(function() body:set_position(io.stdout) end, "position is a userdata, but must be a vector")
      fails(function() body.set_position(1, 2) end, "self is 1, but must be a body; call it with ':' and not '.'")
      fails(function() body.set_position(world, 1, 2) end, "self is a world")
      fails(function() body:position(1, 2) end, "call set_position")
      assert.same({ 0, 0 }, { body:position() })
    end)
  end)

  describe(":set_mass", function()
    it("scales the inertia, and nil goes back", function()
      body:set_mass(1)
      near(20 / 12, 1e-9, body:inertia())
      body:set_mass(nil)
      near({ 8, 8 * 20 / 12 }, 1e-9, body:mass(), body:inertia())
    end)

    it("names itself and the rule", function()
      fails(function() body:set_mass(-1) end, "body:set_mass: mass is -1, but must be")
      fails(function() body:set_mass "2" end, 'body:set_mass: mass is "2", but must be a number')
    end)
  end)

  describe(":set_inertia", function()
    it("holds until nil", function()
      body:set_inertia(2)
      body:add_angular_impulse(1)
      near({ 2, 0.5 }, 1e-6, body:inertia(), body:angular_velocity())
      body:set_inertia(nil)
      near(8 * 20 / 12, 1e-9, body:inertia())
    end)
  end)

  describe(":set_local_center", function()
    it("moves the centre and not the origin, until nil", function()
      body:set_local_center(1, 0)
      near({ 0, 1, 0 }, 1e-12, support.x(body), body:center_of_mass())
      body:set_local_center(nil)
      near({ 0, 0 }, 1e-12, body:center_of_mass())
    end)
  end)

  describe(":set_scale", function()
    it("resizes mass and colliders", function()
      world = support.floored()
      body = world:add_body { shape = r2.box(2, 2), position = { 0, 65 } }
      body:set_scale(64)
      near({ 1, 1 }, 1e-6, body:mass() / 16384, body:inertia() / 44739243)
      run(world, 3)
      near(64, 0.01, support.y(body))
    end)
  end)

  describe(":set_type", function()
    it("stops a body that becomes static, and frees it again", function()
      world:set_gravity(0, -10)
      body:set_type "static"
      run(world, 0.5)
      assert.equal(0, support.y(body))
      body:set_type "dynamic"
      run(world, 0.5)
      near({ 0, -5 }, 1e-4, body:velocity())
    end)
  end)

  describe(":set_enabled", function()
    it("takes it out of the simulation", function()
      body:set_velocity(1, 0)
      body:set_enabled(false)
      run(world, 0.5)
      assert.equal(0, support.x(body))
    end)
  end)

  describe(":set_fixed_rotation", function()
    it("stops it turning", function()
      body:set_fixed_rotation(true)
      body:add_torque(100)
      world:step(DT)
      assert.equal(0, body:angle())
    end)
  end)

  describe(":angle", function()
    it("does not wrap", function()
      body:set_angular_velocity(5)
      run(world, 4)
      near(20, 1e-3, body:angle())
    end)
  end)

  describe("frames", function()
    before_each(
      function()
        body = world:add_body {
          shape = box:transformed { position = { 1, 0 } },
          position = { 10, 20 },
          angle = pi / 2,
          scale = 2,
        }
      end
    )

    it(":pose is the origin's", function() near({ 10, 20, pi / 2 }, 1e-12, body:pose()) end)
    it(":center_of_mass is in world space", function() near({ 10, 22 }, 1e-6, body:center_of_mass()) end)
    it(":aabb is in world space", function() near({ 6, 20, 14, 24 }, 1e-6, body:aabb()) end)

    it(":to_world and :to_local undo each other", function()
      near({ 8, 22 }, 1e-6, body:to_world(1, 1))
      near({ 1, 1 }, 1e-6, body:to_local { 8, 22 })
    end)

    it(":local_center is a local point too, and a given one follows the scale", function()
      near({ 1, 0 }, 1e-12, body:local_center())
      body:set_local_center(0, 1)
      near({ 8, 20 }, 1e-6, body:center_of_mass())
      body:set_scale(4)
      near({ 6, 20 }, 1e-6, body:center_of_mass())
      near({ 0, 1 }, 1e-12, body:local_center())
    end)

    it(":velocity_at adds the spin about the centre of mass", function()
      body:set_velocity(1, 0)
      body:set_angular_velocity(2)
      near({ 1, 6 }, 1e-6, body:velocity_at(13, 22))
    end)
  end)

  describe(":move_to", function()
    it("takes a kinematic body there in one step, and stops it", function()
      body:set_type "kinematic"
      body:move_to(1, 2, 0.25)
      assert.equal(0, support.x(body))
      run(world, 0.1)
      near({ 1, 2, 0.25 }, 1e-5, body:pose())
      body:move_to { 2, 2 }
      world:step(DT)
      near({ 2, 2, 0.25 }, 1e-5, body:pose())
    end)

    it("refuses other types", function()
      fails(function() body:move_to(1, 2) end, "body:move_to:", "kinematic")
    end)
  end)

  describe(":colliders", function()
    it("lists them in order, the first being :collider", function()
      local first, second = body:collider(), body:add_collider { shape = box }
      local list = body:colliders()
      assert.is_true(#list == 2 and list[1] == first and list[2] == second)
      first:destroy()
      assert.equal(second, body:collider())
    end)
  end)

  describe(":destroy", function()
    it("takes its colliders, and leaves id and data", function()
      local id, collider = body:id(), body:collider()
      body:set_data "crate"
      assert.equal(world, body:world())
      body:destroy()
      body:destroy()
      assert.same({ false, id, "crate", false }, { body:valid(), body:id(), body:data(), collider:valid() })
      assert.equal("body " .. id .. " (destroyed)", tostring(body))
      fails(function() body:position() end, "body:position: body " .. id .. " has been destroyed")
      fails(function() body:set_data(1) end, "body:set_data: body " .. id .. " has been destroyed")
    end)
  end)
end)
