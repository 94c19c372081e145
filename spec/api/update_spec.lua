local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails = support.near, support.fails

-- A power of two, so that times add up exactly.
local DT = 1 / 64

describe("a game loop", function()
  local world, body
  before_each(function()
    world = r2.world { fixed_dt = DT, can_sleep = false }
    body = world:add_body { shape = r2.box(1, 1) }
  end)

  describe("world:update", function()
    it(
      "takes the steps that are due, and keeps the rest of the time",
      function()
        assert.same(
          { 0, 1, 2, 1 },
          { world:update(DT / 2), world:update(DT / 2), world:update(2.5 * DT), world:update(DT / 2) }
        )
      end
    )

    it(
      "takes 8 at most, and drops the rest",
      function() assert.same({ 8, 0 }, { world:update(1), world:update(0) }) end
    )

    it("calls back around each step, with dt", function()
      body:set_velocity(64, 0)
      local log = {}
      local function logger(name)
        return function(dt) log[#log + 1] = { name, dt, support.x(body) } end
      end
      world:update(2 * DT, logger "before", logger "after")
      assert.same({ { "before", DT, 0 }, { "after", DT, 1 }, { "before", DT, 1 }, { "after", DT, 2 } }, log)
    end)

    it("lets a force from before_step last that step", function()
      local once = true
      world:update(4 * DT, function()
        if once then body:add_force(64, 0) end
        once = false
      end)
      near(1, 1e-6, body:velocity())
    end)

    for _, rate in ipairs { 30, 60, 144 } do
      it("gives a force the same effect at " .. rate .. " frames a second", function()
        world:set_fixed_dt(1 / 60)
        for _ = 1, 2 * rate do
          body:add_force(3, 0)
          world:update(1 / rate)
        end
        near(6, 3 / 60 + 1e-4, body:velocity())
      end)

      it("holds up a body by its weight at " .. rate .. " frames a second, over a hitch too", function()
        world:set_fixed_dt(1 / 60)
        world:set_gravity(0, -10)
        for frame = 1, 2 * rate do
          body:add_force(0, 10)
          world:update(frame == rate and 1 or 1 / rate)
        end
        near(0, 1e-3, support.y(body))
      end)
    end

    it("refuses bad arguments before it takes any time", function()
      fails(function() world:update(-1) end, "world:update: elapsed is -1")
      fails(function() world:update(1, 5) end, "world:update: before_step is 5, but must be a function or nil")
      fails(function() world:update(1, nil, {}) end, "after_step is a table")
      assert.equal(0, world:update(0))
    end)
  end)

  describe("body:interpolated", function()
    before_each(function()
      body:set_velocity(64, 0)
      body:set_angular_velocity(6.4)
      world:update(2.25 * DT)
    end)

    it("blends the last two steps by the time left over", function()
      near({ 1.25, 0, 0.125 }, 1e-5, body:interpolated())
      near({ 2, 0, 0.2 }, 1e-5, body:pose())
    end)

    it("is reset by a teleport", function()
      body:set_position(50, 0)
      near({ 50, 0 }, 1e-9, body:interpolated())
    end)
  end)
end)
