-- Characters that are stacked, shoved, wedged, crushed and crowded.
local Stage = require "spec.physics.stage"
local r2 = require "rigid2d"
local support = require "spec.support"
local near, DT = support.near, support.DT

local SKIN = 0.002

describe("a character", function()
  Stage.each(describe, function(new_stage, figure)
    local function height_of(stage, thing) return (select(2, stage:position(thing))) end

    for _, mass in ipairs { false, 70 } do
      describe(mass and "with a mass" or "without a mass", function()
        local function spawn(stage, x, y, options)
          options = options or {}
          options.mass = mass and mass * stage.x ^ 2 or nil
          return stage:spawn(x, y, options)
        end

        it("rides a lift in a stack of three, made in any order", function()
          for _, velocity in ipairs { { 0, 0.01 }, { 0, 0.1 }, { 0, 4 }, { 0, 30 }, { 2, 1 }, { -1, -3 } } do
            for _, order in ipairs { { 1, 2, 3 }, { 3, 2, 1 }, { 2, 3, 1 } } do
              local stage, stack = new_stage(), {}
              stage:block(-2, -1, 2, 0, { velocity = velocity })
              for _, place in ipairs(order) do
                stack[place] = spawn(stage, 0, (place - 1) * 1.601 + 0.001)
              end
              stage:idle(1, stack)
              for place, rider in ipairs(stack) do
                near({ velocity[1], velocity[2] + (place - 1) * 1.601 }, 0.01, stage:position(rider))
                assert.is_nil(rider:crushed())
              end
            end
          end
        end)

        it("carries a crate on its head up a lift", function()
          for _, speed in ipairs { 0.1, 4, 12 } do
            for _, size in ipairs { 0.3, 1 } do
              local stage = new_stage()
              local lift = stage:block(-2, -1, 2, 0, { type = "kinematic" })
              local hero = spawn(stage, 0, 0)
              local crate =
                stage:block(-size / 2, 1.6, size / 2, 1.6 + size, { type = "dynamic", fixed_rotation = true })
              stage:idle(1, { hero })
              lift:body():set_velocity(0, speed * stage.y)
              stage:idle(1, { hero }, function() assert.is_nil(hero:crushed()) end)
              near({ 0, speed }, 0.01, stage:position(hero))
              near({ 0, speed + 1.6 + size / 2 }, 0.02, stage:position(crate))
            end
          end
        end)

        it("is shoved over a ledge that it could step up, and crushed at a higher one", function()
          for _, ledge in ipairs { 0.004, 0.03, 0.29, 0.4 } do
            for _, speed in ipairs { 0.2, 3, 20 } do
              local stage = new_stage()
              stage:floor()
              stage:block(0.5, 0, 9, ledge)
              local wall = stage:block(-1.35, 0.45, -0.35, 3, { velocity = { speed, 0 } })
              local hero, crushed = spawn(stage, 0, 0, { step_height = 0.3 }), nil
              stage:idle(1 / speed, { hero }, function() crushed = crushed or hero:crushed() end)
              assert.equal(ledge > 0.3 and wall or nil, crushed)
              if ledge < 0.3 then near({ 0.95, ledge }, 0.01, stage:position(hero)) end
            end
          end
        end)

        it("is shoved into crates and characters, and pushes them ahead", function()
          for _, speed in ipairs { 0.5, 3, 10 } do
            for _, density in ipairs { 0.2, 20 } do
              local stage = new_stage()
              stage:floor()
              stage:block(-1.5, 0, -0.5, 3, { velocity = { speed, 0 } })
              local crate = stage:block(1.3, 0, 2.3, 1, { type = "dynamic", density = density, fixed_rotation = true })
              local row = { spawn(stage, 0.8, 0), (spawn(stage, 0, 0)) }
              stage:idle(5 / speed, row, function() assert.is_nil(row[1]:crushed() or row[2]:crushed()) end)
              near({ 4.8, 0 }, 0.01, stage:position(row[2]))
              near({ 5.4, 0 }, 0.02, stage:position(row[1]))
              near({ 6.2, 0.5 }, 0.03, stage:position(crate))
            end
          end
        end)

        it("is crushed against a crate that is against a wall, and leaves that whole", function()
          local stage = new_stage()
          stage:floor()
          stage:block(2, 0, 3, 3)
          local crate = stage:block(0.5, 0, 1.5, 1, { type = "dynamic" })
          local wall = stage:block(-3.5, 0, -0.5, 3, { velocity = { 1, 0 } })
          local hero = spawn(stage, 0, 0)
          stage:idle(1.2, { hero })
          assert.equal(wall, hero:crushed())
          near({ 0.7, 0 }, 0.03, stage:position(hero))
          near({ 1.5, 0.5 }, 0.03, stage:position(crate))
        end)

        it("stays, crushed, under a paddle that turns down on it", function()
          for _, spin in ipairs { 0.1, 1, 5 } do
            for _, thickness in ipairs { 0.05, 0.5 } do
              local stage = new_stage()
              stage:floor()
              local paddle = stage:block(-8, 1.2 - thickness / 2, 2, 1.2 + thickness / 2, { type = "kinematic" })
              paddle:body():set_angle(0.4 * stage.y / stage.x)
              paddle:body():set_angular_velocity(-spin * stage.y / stage.x)
              local hero, was_crushed = spawn(stage, 0, 0), false
              stage:idle(0.7 / spin, { hero }, function()
                assert(hero:crushed() == paddle or not was_crushed, "it is crushed still")
                was_crushed = hero:crushed() ~= nil
                near({ 0, 0 }, 0.01, stage:position(hero))
              end)
              assert.is_true(was_crushed)
            end
          end
        end)

        it("passes on the shove of a paddle whose pivot is above its feet", function()
          for _, spin in ipairs { 0.3, 1, 3 } do
            for _, pivot in ipairs { 0.5, 0.8 } do
              local stage = new_stage()
              stage:floor()
              local paddle = stage:block(0.31, pivot - 2, 0.41, pivot + 2, { type = "kinematic" })
              paddle:body():set_angular_velocity(spin * stage.y / stage.x)
              local first, second = spawn(stage, 0, 0), spawn(stage, -0.61, 0)
              stage:idle(
                0.5 / spin,
                { first, second },
                function() assert.is_true(stage:position(first) - stage:position(second) > 0.59) end
              )
              assert.is_true(stage:position(second) < -0.75)
            end
          end
        end)

        it("is not sent along a sloping ceiling by ground that turns under it", function()
          for _, spin in ipairs { -2, -0.5, 0.5, 2 } do
            local stage = new_stage()
            local wheel = stage:add(r2.circle(0.1 * stage.x), { type = "kinematic", position = { 0, -0.1 } })
            wheel:body():set_angular_velocity(spin * stage.y / stage.x)
            local low = figure == "box" and 1.755 or 1.64 -- just clear of its head
            stage:add(stage:polygon { -1, low - 0.5, 1, low + 0.5, -1, 3 })
            local hero = spawn(stage, 0, SKIN)
            stage:idle(2 * DT, { hero })
            near(-0.1 * spin * 2 * DT, 0.002, (stage:position(hero)))
          end
        end)

        it("is let go when what it was crushed against is taken away", function()
          local stage = new_stage()
          stage:floor()
          local post = stage:block(0.31, 0, 1, 3)
          local press = stage:block(-2, 0, -0.31, 3, { velocity = { 1, 0 } })
          local hero = spawn(stage, 0, 0)
          stage:idle(0.3, { hero })
          press:body():set_velocity(0, 0)
          stage:idle(1, { hero })
          assert.equal(press, hero:crushed())
          post:body():destroy()
          stage:idle(0.5, { hero })
          assert.is_nil(hero:crushed())
          near({ 0.29, 0 }, 0.005, stage:position(hero))
        end)

        it("reports the ceiling that stops it on a ramp", function()
          for _, degrees in ipairs { 3, 20, 44 } do
            for _, speed in ipairs { 1, 9 } do
              local stage = new_stage()
              stage:floor()
              stage:ramp(0.5, 9, degrees)
              local ceiling = stage:block(-5, 1.7, 12, 3)
              local hero = spawn(stage, 0, 0)
              stage:play(
                3,
                speed,
                function(dx) assert(dx > 0.99 * speed * DT or hero:on_ceiling() == ceiling, "no cause") end
              )
              near(0.1, SKIN, height_of(stage, hero))
            end
          end
        end)

        it("sleeps in a still place, and wakes for whatever comes", function()
          local events = {
            function(stage) stage:block(-3, 0, -2, 3, { velocity = { 2.7, 0 } }) end,
            function(_, floor) floor:body():set_velocity(floor:body():world():units_per_meter(), 0) end,
            function(stage, floor) floor:set_surface_speed(stage.y) end,
            function(stage) stage:block(-9, 0, -0.05, 9) end,
          }
          for index, event in ipairs(events) do
            local stage = new_stage()
            local floor = stage:block(-50, -1, 50, 0, { type = index == 2 and "kinematic" or "static" })
            local hero = spawn(stage, 0, 0.1)
            stage:idle(1, { hero })
            assert.equal(0, stage.world:stats().awake)
            event(stage, floor)
            support.run(stage.world, 1)
            near({ index == 4 and 0.25 or 1, 0 }, 0.02, stage:position(hero))
          end
        end)
      end)
    end

    it("rides a crate that starts to move while both sleep", function()
      local stage = new_stage()
      stage:block(-50, -1, 50, 0, { friction = 0 })
      local crate = stage:block(-1, 0, 1, 0.5, { type = "dynamic" })
      local stack = { stage:spawn(0, 0.5), stage:spawn(0, 2.11) }
      stage:idle(1.5, stack)
      assert.equal(0, stage.world:stats().awake)
      crate:body():set_velocity(stage.x, 0)
      support.run(stage.world, 1)
      near({ 1, 0.5 }, 0.02, stage:position(stack[1]))
      near({ 1, 2.1 }, 0.02, stage:position(stack[2]))
    end)

    it("with a great push_force does not press a crate into a wall", function()
      local stage = new_stage()
      stage:floor()
      stage:block(4, 0, 5, 3)
      local crates =
        { stage:block(0.5, 0, 1.5, 1, { type = "dynamic" }), stage:block(1.6, 0, 2.6, 1, { type = "dynamic" }) }
      local hero = stage:spawn(0, 0, { push_force = 1e15 })
      stage:play(3, 3, function() assert.is_nil(hero:crushed()) end)
      near({ 1.7, 0 }, 0.03, stage:position())
      near({ 3.5, 0.5 }, 0.02, stage:position(crates[2]))
    end)

    it("walks through a crowd that presses on it, if it is strong enough", function()
      local presses = {
        function(ball, dx, dy) ball:set_velocity(2 * dx, 2 * dy) end,
        function(ball, dx, dy) ball:add_force(10 * dx * ball:mass(), 10 * dy * ball:mass()) end,
      }
      for index, press in ipairs(presses) do
        local stage, balls, radius = new_stage(), {}, figure == "box" and 0.25 or 0.15
        local unit, speed = stage.x, index == 1 and 3 or 5
        stage.world:set_gravity(0, 0)
        local hero = stage:spawn(0, -0.8, { push_force = 1e9 * unit ^ 3 })
        for i = 0, 399 do
          local x, y = (i % 20 - 9.5) * 2.1 * radius, (math.floor(i / 20) - 9.5) * 2.1 * radius
          local position = { x + (x > 0 and 0.4 or -0.4), y }
          balls[i + 1] =
            stage:add(r2.circle(radius * unit), { type = "dynamic", position = position, mass = 0.2 * unit ^ 2 }):body()
        end
        local function play(seconds, dx)
          local achieved = 0
          support.run(stage.world, seconds, function()
            local hero_x, hero_y = hero:position()
            for _, ball in ipairs(balls) do
              local x, y = ball:position()
              x, y = hero_x - x, hero_y + 0.8 * stage.y - y
              local scale = unit / math.sqrt(x * x + y * y)
              press(ball, x * scale, y * scale)
            end
            achieved = achieved + stage:move(dx, 0)
            assert.is_nil(hero:crushed())
          end)
          return achieved
        end
        play(0.7, 0)
        local start = stage:position()
        near(speed, 0.1 * speed, play(1, speed * DT))
        near(speed, 0.1 * speed, stage:position() - start)
      end
    end)
  end)
end)
