local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run, DT = support.near, support.fails, support.run, support.DT

describe("body", function()
  -- Mass 4 and inertia 20/3, turned so that the world's axes and its own differ.
  local world, body
  before_each(function()
    world = r2.world()
    body = world:add_body { shape = r2.box(2, 4), density = 0.5, position = { 7, -3 }, angle = 1 }
  end)

  local function waiting()
    local fx, fy = body:force()
    return fx, fy, body:torque()
  end

  local function motion()
    local vx, vy = body:velocity()
    return vx, vy, body:angular_velocity()
  end

  describe(":add_force and :add_torque", function()
    it("add up, and last one step", function()
      body:add_force(200, 0)
      body:add_force { x = 40, y = 480 }
      body:add_torque(100)
      body:add_torque(300)
      assert.same({ 240, 480, 400 }, { waiting() })
      assert.same({ 0, 0, 0 }, { motion() })
      world:step(DT)
      assert.same({ 0, 0, 0 }, { waiting() })
      run(world, 0.1)
      near({ 1, 2, 1 }, 1e-5, motion())
    end)

    it("turn a body about its centroid", function()
      body = world:add_body { shape = r2.polygon { 0, 0, 4, 0, 0, 3 }, position = { 10, 20 } }
      body:add_torque(25 / 3 * 60)
      run(world, 2)
      near({ 1, 10 + 4 / 3, 21 }, 1e-5, body:angular_velocity(), body:center_of_mass())
    end)

    it("add nothing when they refuse", function()
      fails(function() body:add_force(0 / 0, 0) end, "body:add_force: force is (NaN, 0)", "finite")
      fails(function() body:add_force(1, 2, 3, 4) end, "body:add_force: argument 3 is 3")
      fails(function() body:add_torque(math.huge) end, "body:add_torque: torque is infinity")
      fails(function() body:add_force_at_pos(1, 2) end, "body:add_force_at_pos: pos is missing")
      assert.same({ 0, 0, 0 }, { waiting() })
    end)
  end)

  describe(":add_force_at_pos", function()
    it("takes an offset from the centre, along the world's axes", function()
      body:add_force_at_pos(8, 0, 0, 1)
      body:add_force_at_pos({ 0, 2 }, 3, 0)
      near({ 8, 2, -2 }, 1e-9, waiting())
    end)
  end)

  describe(":add_force_at_world_point", function()
    it("takes a point", function()
      body:add_force_at_world_point(8, 0, { 7, -2 })
      near({ 8, 0, -8 }, 1e-9, waiting())
    end)
  end)

  describe(":add_impulse and :add_angular_impulse", function()
    it("act at once", function()
      body:add_impulse(8, -4)
      body:add_angular_impulse(20)
      near({ 2, -1, 3 }, 1e-6, motion())
    end)
  end)

  describe(":add_impulse_at_pos", function()
    it("also spins", function()
      body:add_impulse_at_pos(8, 0, 0, 1)
      near({ 2, 0, -1.2 }, 1e-6, motion())
    end)
  end)

  describe(":add_impulse_at_world_point", function()
    it("takes a point", function()
      body:add_impulse_at_world_point(8, 0, 7, -2)
      near({ 2, 0, -1.2 }, 1e-6, motion())
    end)
  end)

  for name, arguments in pairs {
    add_force = { 1, 0 },
    add_torque = { 1 },
    add_force_at_pos = { 1, 0, 0, 1 },
    add_force_at_world_point = { 1, 0, 0, 1 },
    add_impulse = { 1, 0 },
    add_angular_impulse = { 1 },
    add_impulse_at_pos = { 1, 0, 0, 1 },
    add_impulse_at_world_point = { 1, 0, 0, 1 },
  } do
    it(":" .. name .. " wakes a dynamic body, and moves no other", function()
      body:set_awake(false)
      body[name](body, support.unpack(arguments))
      assert.is_true(body:awake())
      for _, type in ipairs { "static", "kinematic" } do
        local fixed = world:add_body { type = type, shape = r2.box(1, 1) }
        fixed[name](fixed, support.unpack(arguments))
        world:step(DT)
        assert.same({ 0, 0, 0 }, { fixed:pose() })
      end
    end)
  end

  describe("damping", function()
    it("decays speed exponentially", function()
      body = world:add_body {
        shape = r2.circle(1),
        velocity = { 10, 0 },
        angular_velocity = 10,
        linear_damping = 1,
        angular_damping = 2,
      }
      run(world, 1)
      near({ 10 * math.exp(-1), 0, 10 * math.exp(-2) }, 0.05, motion())
    end)
  end)

  describe(":set_gravity_scale", function()
    it("scales the fall", function()
      world:set_gravity(0, -10)
      body:set_gravity_scale(-0.5)
      run(world, 1)
      near({ 0, 5, 0 }, 1e-4, motion())
    end)
  end)
end)
