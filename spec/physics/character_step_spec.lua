-- Characters among things that move.
local Stage = require "spec.physics.stage"
local support = require "spec.support"
local near, run, rows, DT = support.near, support.run, support.rows, support.DT

local SKIN = 0.002

describe("a character", function()
  Stage.each(describe, function(new_stage)
    local stage
    before_each(function() stage = new_stage() end)

    for _, velocity in ipairs { { 3, 0 }, { 0, 20 }, { -2, -20 } } do
      for _, one_way in ipairs { false, true } do
        it(("rides a %s at (%g, %g)"):format(one_way and "one-way" or "platform", velocity[1], velocity[2]), function()
          local platform = stage:block(-2, -0.1, 2, 0, { velocity = velocity, one_way = one_way and { 0, 1 } or nil })
          local hero = stage:spawn(0, 0)
          stage:play(1, 1, function(dx, dy)
            near({ DT, 0 }, 1e-6, dx, dy)
            assert.equal(platform, (hero:on_ground()))
          end)
          near({ velocity[1] + 1, velocity[2] }, SKIN, stage:position())
          near(velocity, 1e-4, stage:metres(hero:body():velocity()))
        end)
      end
    end

    it("rides a platform that is told where to go, beside another character and a crate", function()
      local platform = stage:block(-3, -1, 3, 0, { type = "kinematic", friction = 100 })
      local other, crate = stage:spawn(0.605, 0), stage:block(-1.31, 0, -0.31, 1, { type = "dynamic" })
      stage:spawn(0, 0)
      for i = 1, 60 do
        platform:body():move_to(stage:points { 2 * (i / 60) ^ 2, -0.5 })
        stage.world:step(DT)
      end
      near({ 2, 0 }, SKIN, stage:position())
      near({ 2.605, 0 }, SKIN, stage:position(other))
      near({ 1.19, 0.5 }, 0.02, stage:position(crate))
    end)

    it("rides a turning one-way", function()
      local platform = stage:block(-4, -0.1, 4, 0.1, { type = "kinematic", one_way = { 0, 1 } })
      platform:body():set_angular_velocity(0.6 * stage.y / stage.x)
      local hero = stage:spawn(3, 0.1)
      stage:play(1, 0, function() assert.equal(platform, (hero:on_ground())) end)
      near({ 3 * math.cos(0.6), 3 * math.sin(0.6) + 0.25 }, 0.15, stage:position())
    end)

    it("rides a conveyor until it meets a wall", function()
      stage:block(-9, -1, 9, 0, { surface_speed = 2 * stage.y })
      stage:block(3, 0, 4, 3)
      local hero = stage:spawn(0, 0)
      run(stage.world, 1)
      near({ 2, 0 }, SKIN, stage:position())
      run(stage.world, 1)
      near({ 2.7, 0 }, SKIN, stage:position())
      assert.is_nil(hero:crushed())
    end)

    it("is not driven through a crate by a conveyor", function()
      stage:block(-9, -1, 9, 0, { surface_speed = 2 * stage.y })
      stage:block(3, 0, 4, 3)
      local crate = stage:block(2, 0, 3, 1, { type = "dynamic" })
      stage:spawn(0, 0)
      stage:play(3, 0)
      near({ 1.7, 0 }, 0.01, stage:position())
      near({ 2.5, 0.5 }, 0.01, stage:position(crate))
    end)

    it("rides a dynamic body", function()
      stage:block(-50, -1, 50, 0, { friction = 0 })
      stage:block(-1, 0, 1, 0.5, { type = "dynamic", velocity = { 2, 0 } })
      stage:spawn(0, 0.5)
      stage:play(2, 0)
      near({ 4, 0.5 }, 0.02, stage:position())
    end)

    it("rides a dynamic lift, and stops it at a ceiling", function()
      local lift = stage:block(-1, -1, 1, 0, { type = "dynamic" })
      stage:block(-5, 5, 5, 6)
      local motor = { speed = 2 * stage.x, max_force = 60 * stage.x ^ 3 }
      stage.world:add_joint {
        type = "prismatic",
        b = lift:body(),
        anchor = { 0, 0 },
        axis = { 0, stage.y },
        motor = motor,
      }
      stage:spawn(0, 0)
      stage:play(1, 0)
      near({ 0, 1.9 }, 0.05, stage:position())
      stage:play(2, 0)
      near({ 0, 3.4 }, 0.01, stage:position())
      near({ 0, 2.9 }, 0.01, stage:position(lift))
    end)

    it("steps onto a low crate without kicking it, and lets it sleep", function()
      stage:floor()
      local crate = stage:block(1, 0, 2, 0.25, { type = "dynamic" })
      stage:spawn(0, 0, { step_height = 0.3 })
      stage:play(0.75, 2)
      stage:play(2, 0)
      near({ 1.5, 0.25 }, 0.01, stage:position())
      near({ 1.5, 0.125 }, 0.005, stage:position(crate))
      assert.is_false(crate:body():awake())
    end)

    it("drops through a one-way that is going down", function()
      local platform = stage:block(-2, -0.2, 2, 0, { velocity = { 0, -3 }, one_way = { 0, 1 } })
      stage:spawn(0, 0):drop_through()
      stage:play(1.5, 0)
      assert.is_true(select(2, stage:position()) < select(2, stage:position(platform)) - 2)
    end)

    it("is picked up by a rising one-way", function()
      stage:floor()
      stage:block(-2, -3.1, 2, -3, { velocity = { 0, 8 }, one_way = { 0, 1 } })
      stage:spawn(0, 0)
      stage:play(1, 0)
      near({ 0, 5 }, SKIN, stage:position())
    end)

    for _, speed in ipairs { 2, 120 } do
      it("is pushed up a ramp by a thin wall at " .. speed .. " m/s", function()
        stage:floor()
        stage:ramp(1, 20, 20)
        stage:block(-1.05, 0, -1, 20, { velocity = { speed, 0 } })
        local hero = stage:spawn(0, 0)
        run(stage.world, 6 / speed, function() assert.is_nil(hero:crushed()) end)
        near(5.3, 0.01, stage:position())
      end)
    end

    it("is crushed, stays out of the floor, and recovers", function()
      stage:floor()
      local press = stage:block(-3, 2, 3, 5, { velocity = { 0, -1 } })
      local hero = stage:spawn(0, 0)
      stage:play(0.38, 0, function() assert.is_nil(hero:crushed()) end)
      stage:play(0.5, 0)
      assert.equal(press, hero:crushed())
      near({ 0, 0 }, SKIN, stage:position())
      press:body():set_velocity(0, stage.y)
      run(stage.world, 1)
      assert.is_nil(hero:crushed())
    end)

    it("is crushed by a lift against a ceiling", function()
      local lift = stage:block(-3, -3, 3, 0, { velocity = { 0, 1 } })
      stage:block(-5, 2, 5, 2.1)
      local hero = stage:spawn(0, 0)
      stage:play(0.8, 0)
      assert.equal(lift, hero:crushed())
      near({ 0, 0.4 }, SKIN, stage:position())
    end)

    for _, speed in ipairs { 0.05, 3 } do
      it("pushes a row of crates at its own " .. speed .. " m/s, and tips none", function()
        stage:floor()
        local crates = {}
        for i = 1, 3 do
          crates[i] = stage:block(i - 0.7, 0, i + 0.3, 1, { type = "dynamic" })
        end
        stage:spawn(0, 0)
        stage:play(2, speed)
        local start = stage:position()
        stage:play(1, speed)
        near(speed, speed * 0.05, stage:position() - start)
        near({ stage:position() + 2.8, 0.5 }, 0.07, stage:position(crates[3]))
        near(0, 0.01, crates[1]:body():angle())
      end)
    end

    it("pushes with no more than push_force", function()
      stage:block(-50, -1, 50, 0, { friction = 0 })
      local crate = stage:block(0.3, 0, 1.3, 1, { type = "dynamic", mass = 100 })
      stage:spawn(0, 0, { push_force = 50 * stage.x })
      stage:play(2, 5)
      near({ 1, 0 }, 0.02, stage:metres(crate:body():velocity()))
    end)

    it("moves neither a crate that is too heavy nor a pebble against a wall", function()
      stage:floor()
      stage:block(-2, 0, -1, 3)
      local pebble = stage:block(-1, 0, -0.8, 0.2, { type = "dynamic" })
      local crate = stage:block(1, 0, 2, 1, { type = "dynamic", density = 30 })
      stage:spawn(0, 0)
      stage:play(2, 3)
      near({ 1.5, 0.5 }, 0.01, stage:position(crate))
      stage:play(2, -3)
      near({ -0.9, 0.1 }, 0.02, stage:position(pebble))
    end)

    it("bears a crate, which falls when it walks away", function()
      stage:floor()
      local crate = stage:block(-0.2, 1.7, 0.2, 2.1, { type = "dynamic" })
      stage:spawn(0, 0)
      stage:play(2, 0)
      near({ 0, 0 }, SKIN, stage:position())
      near({ 0, 1.8 }, 0.01, stage:position(crate))
      assert.is_false(crate:body():awake())
      stage:move(3, 0)
      run(stage.world, 2)
      near({ 0, 0.2 }, 0.01, stage:position(crate))
    end)

    it("triggers the sensors along its way, and not those on the straight line", function()
      stage:floor()
      stage:add(stage:polygon { 1, 0, 4, 3, 7, 0 })
      local coin = stage:block(3.9, 4, 4.1, 4.2, { sensor = true, layer = "coin" })
      stage:block(3.9, 1, 4.1, 1.2, { sensor = true, layer = "coin" })
      stage:spawn(0, 0)
      near({ 8, 0 }, SKIN, stage:move(8, -0.1))
      stage.world:step(DT)
      for _, kind in ipairs { "begin", "end" } do
        local events = rows(stage.world:events(kind, "hero", "coin"))
        assert.equal(1, #events)
        assert.equal(coin, events[1][2])
      end
    end)

    it("begins and ends once with each thing that it touches", function()
      local floor, wall = stage:floor(), stage:block(2, 0, 3, 3)
      local crate = stage:block(-2, 0, -1, 1, { type = "dynamic" })
      local hero, log = stage:spawn(0, 0.5), {}
      local names = { [floor] = "floor", [wall] = "wall", [crate] = "crate" }
      local function note()
        for _, kind in ipairs { "begin", "end" } do
          for _, other in stage.world:events(kind, "hero") do
            log[#log + 1] = kind .. " " .. names[other]
          end
        end
      end
      stage:play(1, 3, note)
      assert.equal(2, #rows(hero:body():contacts()))
      stage:play(2, -3, note)
      stage:play(0.5, 3, note)
      hero:destroy()
      run(stage.world, 0.1, note)
      assert.same({ "begin floor", "begin wall", "end wall", "begin crate", "end crate", "end floor" }, log)
    end)

    it("is drawn smoothly, whether it moves in each step or in each frame", function()
      stage:block(-9, -1, 9, 0, { velocity = { 1, 0 } })
      local hero, frame = stage:spawn(0, 0), 1 / 144
      local function shows_speed(speed, advance)
        local last
        for i = 1, 30 do
          advance()
          local x = stage:metres(hero:interpolated())
          if i > 6 then near(speed * frame, 1e-6, x - last) end
          last = x
        end
      end
      shows_speed(4, function()
        stage.world:update(frame, function(dt) stage:move(3 * dt, 0) end)
      end)
      shows_speed(-2, function()
        stage:move(-3 * frame, 0)
        stage.world:update(frame)
      end)
      hero:set_position(0, 0)
      near({ 0, 0 }, 0, hero:interpolated())
    end)
  end)
end)
