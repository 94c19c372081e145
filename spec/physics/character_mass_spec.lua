-- A character with a mass is a part of the dynamic world.
local Stage = require "spec.physics.stage"
local r2 = require "rigid2d"
local support = require "spec.support"
local near, DT = support.near, support.DT

describe("a character with a mass", function()
  Stage.each(describe, function(new_stage)
    local function distance(stage, x, y)
      local own_x, own_y = stage:position()
      return math.sqrt((own_x - x) ^ 2 + (own_y - y) ^ 2)
    end

    it("is woken by a crate without being pressed into the wall behind it, or starting to fall", function()
      for _, speed in ipairs { 2, 5, 10, 20 } do
        for gap = 0, 0.3, 0.05 do
          local stage = new_stage()
          stage:block(-2, -5, -0.302, 5)
          local hero = stage:spawn(0, 0, { mass = stage.x ^ 2 })
          hero:body():collider():set_friction(0)
          support.run(stage.world, 1)
          assert.is_false(hero:body():awake())
          local options = { type = "dynamic", density = 5, gravity_scale = 0, velocity = { -speed, 0 } }
          stage:block(1 + gap, 0.4, 1.8 + gap, 1.2, options)
          support.run(stage.world, 0.6, function()
            local x, y = stage:position()
            assert.is_true(x > -0.003)
            near(0, 0.01, y)
          end)
        end
      end
    end)

    local function tie(stage, kind, x, y, options)
      options = options or {}
      options.type, options.b = kind, stage.hero
      options.anchor_a, options.anchor_b = stage:points { x, y }, { stage.hero:position() }
      return stage.world:add_joint(options)
    end

    it("tips a see-saw, unless a heavier crate is at the other end", function()
      for _, case in ipairs { { plank = 2, crate = 0 }, { plank = 30, crate = 50 }, { plank = 30, crate = 100 } } do
        local stage = new_stage()
        stage:floor()
        local plank = stage:block(-3, 0.5, 3, 0.7, { type = "dynamic", mass = case.plank }):body()
        stage.world:add_joint { type = "revolute", b = plank, anchor = stage:points { 0, 0.6 } }
        if case.crate > 0 then stage:block(-2.9, 0.7, -2.1, 1.5, { type = "dynamic", mass = case.crate }) end
        local hero = stage:spawn(2.5, 0.7, { mass = 70 })
        stage:play(4, 0)
        near(case.crate > 70 and 0.168 or -0.168, 0.01, plank:angle() * stage.y / stage.x)
        near(2.5, 0.15, stage:position())
        assert.equal(plank:collider(), (hero:on_ground()))
        assert.equal(0, stage.world:stats().awake)
      end
    end)

    it("weighs on a scale, flat or sloping and with any friction, and only while it stands there", function()
      for _, slope in ipairs { 0, 0.7 } do
        for _, friction in ipairs { 0, 1 } do
          local stage = new_stage()
          local pan = stage:add(
            stage:polygon { -2, -2, 2, -2, 2, 2 * slope, -2, -2 * slope },
            { type = "dynamic", mass = 30, friction = friction }
          )
          local weld = stage.world:add_joint { type = "weld", b = pan:body(), anchor = { 0, 0 } }
          stage:spawn(0, 0.3, { mass = 70 })
          stage:play(2, 0)
          near({ 0, 1000 }, 10, stage:metres(weld:reaction()))
          near(0, 0.01, stage:position())
          stage.vy = 5
          stage:play(0.5, 0)
          near({ 0, 300 }, 10, stage:metres(weld:reaction()))
        end
      end
    end)

    it("falls only as its script says", function()
      local stage = new_stage()
      stage:spawn(0, 5, { mass = 70 })
      support.run(stage.world, 1)
      near({ 0, 5 }, 1e-9, stage:position())
    end)

    it("walks over slopes, steps and one-ways as one without a mass does", function()
      local places = {}
      for index, mass in ipairs { false, 0.1, 70 } do
        local stage = new_stage()
        stage:floor()
        stage:ramp(1, 2, 40)
        stage:block(5, 0, 7, 0.25)
        stage:block(8, 1, 14, 1.1, { one_way = { 0, 1 } })
        local hero = stage:spawn(0, 0, { mass = mass or nil, step_height = 0.3 })
        places[index] = {}
        local function note() table.insert(places[index], { stage:position() }) end
        stage:play(0.7, 3, note)
        stage:play(1, 0, note)
        stage:play(2.5, 3, note)
        stage.vy = 6
        stage:play(1.5, 0, note)
        near(1.1, 0.002, select(2, stage:position()))
        hero:drop_through()
        stage:play(1, 1, note)
        for step, place in ipairs(places[index]) do
          near(places[1][step], 0.003, place[1], place[2])
        end
      end
    end)

    it("shares the momentum of what runs into it", function()
      for _, mass in ipairs { 7, 70, 10000 } do
        local stage = new_stage()
        stage:block(-50, -1, 50, 0, { friction = 0 })
        stage:block(-2, 0, -1, 1, { type = "dynamic", mass = mass, velocity = { 4, 0 }, fixed_rotation = true })
        local hero = stage:spawn(0, 0, { mass = 70 })
        stage:play(0.5, 0)
        local start = stage:position()
        stage:play(1, 0)
        near(4 * mass / (mass + 70), 0.05, stage:position() - start)
        assert.is_nil(hero:crushed())
      end
    end)

    it("is shoved along by a boulder, which it stops at a wall", function()
      for _, speed in ipairs { 2, 10 } do
        local stage = new_stage()
        stage:floor()
        stage:block(6, 0, 7, 3)
        local options = { type = "dynamic", mass = 10000, position = { -2, 1 }, velocity = { speed, 0 }, friction = 0 }
        local boulder = stage:add(r2.circle(stage.x), options)
        stage:spawn(0, 0, { mass = 70 })
        stage:play(4 / speed, 0)
        near({ stage:position(boulder) + 1.3, 0 }, 0.03, stage:position())
        assert.is_true(stage:position() > 3)
        stage:play(5 / speed, 0)
        near({ 5.7, 0 }, 0.01, stage:position())
      end
    end)

    it("slides to a stop after an impulse, and stays down after one that throws it", function()
      local stage = new_stage()
      stage:floor()
      local hero = stage:spawn(0, 0, { mass = 70 })
      stage:play(0.1, 0)
      hero:body():add_impulse(70 * 3 * stage.x, 0)
      stage:play(1, 0)
      near({ 3 ^ 2 / (2 * 0.6 * 10), 0 }, 0.03, stage:position())
      hero:body():add_impulse(0, 70 * 5 * stage.y)
      local peak = 0
      stage:play(1.2, 0, function() peak = math.max(peak, (select(2, stage:position()))) end)
      near(5 ^ 2 / 20, 2 * 5 * DT, peak)
      stage:play(1, 0, function() near(0, 0.003, select(2, stage:position())) end)
    end)

    it("swings on a rope or a rod, with a pendulum's period", function()
      for _, kind in ipairs { "rope", "distance" } do
        for _, length in ipairs { 1, 5 } do
          local stage = new_stage()
          stage:spawn(length * math.sin(0.3), -length * math.cos(0.3), { mass = 70 })
          local joint, dx, dy, crossings = tie(stage, kind, 0, 0), 0, 0, {}
          support.run(stage.world, 4, function(step)
            local before = stage:position()
            dx, dy = stage:move(dx, dy - 10 * DT * DT)
            near(length, 0.005, distance(stage, 0, 0))
            if before * stage:position() < 0 then crossings[#crossings + 1] = step * DT end
          end)
          near(math.pi * math.sqrt(length / 10), 0.04, crossings[2] - crossings[1])
          near(700, 70, select(2, stage:metres(joint:reaction())))
        end
      end
    end)

    --- The reference's way to swing. Calls `each` after every step.
    local function swing(stage, rate, seconds, each)
      local dx, dy = 0, 0
      for _ = 1, seconds * rate do
        dx, dy = stage:move(dx, dy - 10 / rate ^ 2)
        stage.world:step(1 / rate)
        if each then each() end
      end
    end

    it("gives a rope the momentum of its fall, and the pull of its swing", function()
      for _, rate in ipairs { 30, 60, 144 } do
        for _, length in ipairs { 5, 20 } do
          local pulls = {}
          for index, x in ipairs { 0, length } do
            local stage = new_stage()
            stage:spawn(x, 0, { mass = 70 })
            local rope = tie(stage, "rope", 0, 0, { length = length * stage.x })
            pulls[index] = 0
            swing(stage, rate, 3, function()
              pulls[index] = math.max(pulls[index], math.abs(select(2, stage:metres(rope:reaction()))))
              assert.is_true(distance(stage, 0, 0) < length + 0.001)
            end)
          end
          near(1, 0.04, pulls[1] / (70 * math.sqrt(2 * 10 * length) * rate))
          near(1, 0.08, pulls[2] / (3 * 700))
        end
      end
    end)

    it("hangs on a spring as a weight does, however its script falls, and drops when it lets go", function()
      for _, stiffness in ipairs { 350, 3500, 35000 } do
        for _, keeps_what_it_achieved in ipairs { true, false } do
          local stage = new_stage()
          local hero = stage:spawn(0, -5, { mass = 70 })
          local spring = { stiffness = stiffness, damping = math.sqrt(70 * stiffness) }
          local joint = tie(stage, "distance", 0, 0, { spring = spring })
          if keeps_what_it_achieved then
            swing(stage, 60, 8)
          else
            stage:play(8, 0)
          end
          near({ 0, -5 - 700 / stiffness }, 0.01, stage:position())
          near({ 0, 0 }, 0.01, stage:metres(hero:body():velocity()))
          joint:destroy()
          swing(stage, 60, 1)
          near(-10 - 700 / stiffness, 0.1, select(2, stage:position()))
        end
      end
    end)

    it("swings on a chain of links as high as it started, and never higher", function()
      for _, rate in ipairs { 30, 60, 144 } do
        for _, link_mass in ipairs { 0.5, 5 } do
          local stage, x, y, last = new_stage(), math.sin(1) / 2, -math.cos(1) / 2, nil
          for i = 0, 8 do
            local options = { type = "dynamic", position = { i * x, i * y }, mass = link_mass, group = 1 }
            local link = stage:add(r2.capsule(0, 0, x * stage.x, y * stage.y, 0.05 * stage.x), options):body()
            stage.world:add_joint { type = "revolute", a = last, b = link, anchor = options.position }
            last = link
          end
          stage:spawn(10 * x, 10 * y, { mass = 70, group = 1 })
          tie(stage, "rope", 9 * x, 9 * y, { a = last })
          local farthest = 0
          swing(stage, rate, 10, function()
            farthest = math.min(farthest, (stage:position()))
            assert.is_true(select(2, stage:position()) < 10 * y + 0.15)
          end)
          near(-10 * x, 0.2, farthest)
        end
      end
    end)

    it("shares the momentum of its fall with what it lands on", function()
      for _, height in ipairs { 0.5, 2, 5 } do
        for _, mass in ipairs { 7, 70, 700 } do
          local stage = new_stage()
          local options = { type = "dynamic", mass = mass, gravity_scale = 0, fixed_rotation = true }
          local raft = stage:block(-2, -1, 2, 0, options):body()
          local hero = stage:spawn(0, height, { mass = 70 })
          repeat
            stage:play(DT, 0)
          until hero:on_ground()
          local share = 70 / (70 + mass)
          near(-math.sqrt(2 * 10 * height) * share, 0.35 * share, select(2, stage:metres(raft:velocity())))
        end
      end
    end)

    it("comes down after a throw, even if its script limits the fall or never speeds it up", function()
      for _, rate in ipairs { 30, 60, 144 } do
        for _, script in ipairs { { 10, math.huge }, { 10, 8 }, { 10, 2 }, { math.huge, 2 } } do
          local stage, fall, peak = new_stage(), 0, 0
          stage:floor()
          local hero = stage:spawn(0, 0, { mass = 70 })
          hero:body():add_impulse(0, 70 * 10 * stage.y)
          for step = 1, 5 * rate do
            fall = math.min(fall + script[1] / rate, script[2])
            stage:move(0, -fall / rate)
            fall = hero:on_ground() and 0 or fall
            stage.world:step(1 / rate)
            peak = math.max(peak, (select(2, stage:position())))
            if step > 4 * rate then near(0, 0.003, select(2, stage:position())) end
          end
          local speed = script[1] == 10 and 10 or 10 - script[2]
          near(speed ^ 2 / 20, 3 * 10 / rate, peak)
        end
      end
    end)

    it("hits what it is shoved at, even while it walks the other way", function()
      for _, rate in ipairs { 30, 60, 144 } do
        for _, shove in ipairs { 4, 10, 30 } do
          for _, mass in ipairs { false, 70, 7000 } do
            local stage = new_stage()
            local options = mass and { type = "dynamic", mass = mass, gravity_scale = 0, fixed_rotation = true }
            stage:block(0.6, -5, 3, 5, options or nil)
            local hero = stage:spawn(0, 0, { mass = 70 })
            hero:body():add_impulse(70 * shove * stage.x, 0)
            for _ = 1, rate do
              stage:move(-3 / rate, 0)
              stage.world:step(1 / rate)
            end
            near(mass and shove * 70 / (70 + mass) or 0, 0.05, (stage:metres(hero:body():velocity())))
          end
        end
      end
    end)

    it("parts from others that start at the same place, and is not crushed by them", function()
      for _, count in ipairs { 2, 3, 5 } do
        local stage, heroes = new_stage(), {}
        stage:floor()
        stage:block(-1, 0, -0.31, 9)
        for i = 1, count do
          heroes[i] = stage:spawn(i / 1000, 0, { mass = 70 })
        end
        stage:idle(3, heroes, function()
          for _, hero in ipairs(heroes) do
            assert.is_nil(hero:crushed())
          end
        end)
        for i = 2, count do
          for j = 1, i - 1 do
            local x, y = stage:position(heroes[i])
            local other_x, other_y = stage:position(heroes[j])
            assert.is_true(math.abs(x - other_x) > 0.55 or math.abs(y - other_y) > 1)
          end
        end
      end
    end)

    it("stays within its ropes, however it moves", function()
      local stage, rand = new_stage(), support.random(3)
      stage:floor()
      stage:ramp(1, 3, 30)
      stage:spawn(0, 0, { mass = 70 })
      tie(stage, "rope", 0, 3, { length = 5 * stage.x })
      tie(stage, "distance", -2, 1, { limits = { stage.x, 6 * stage.x } })
      local farthest = 0
      support.run(stage.world, 10, function()
        local size = 10 ^ rand(-2, 1)
        stage:move(size * rand(-1, 1), size * rand(-1, 1))
        farthest = math.max(farthest, distance(stage, 0, 3))
        near(3.5, 2.505, distance(stage, -2, 1))
      end)
      near(5, 0.005, farthest)
    end)

    it("drags a crate by a rope", function()
      local stage = new_stage()
      stage:floor()
      local crate = stage:block(-3, 0, -2, 0.5, { type = "dynamic" })
      stage:spawn(0, 0, { mass = 70 })
      tie(stage, "rope", -2, 0.2, { a = crate:body() })
      stage:play(2, 2)
      near(4, 0.2, stage:position())
      near(stage:position() - 2.5, 0.05, stage:position(crate))
    end)

    it("tows and pushes a crate by a rod at its own speed", function()
      for _, mass in ipairs { 0.1, 7, 70, 300 } do
        for _, speed in ipairs { -2, 1, 2 } do
          local stage = new_stage()
          stage:floor()
          local crate = stage:block(-3, 0, -2, 0.5, { type = "dynamic", mass = mass, fixed_rotation = true })
          stage:spawn(0, 0, { mass = 70 })
          tie(stage, "distance", -2, 0, { a = crate:body() })
          stage:play(1, speed)
          local start = stage:position()
          stage:play(3, speed)
          near(1, 0.12, (stage:position() - start) / (3 * speed))
          near(stage:position() - 2.5, 0.1, stage:position(crate))
        end
      end
    end)

    it("is held by a light load that is caught behind something, which it does not pull through", function()
      for _, kind in ipairs { "rope", "distance" } do
        for _, obstacle in ipairs { {}, { type = "dynamic", mass = 5000 }, { velocity = { 0.01, 0 } } } do
          for _, speed in ipairs { 2, 6, 20 } do
            local stage = new_stage()
            stage:floor()
            local load = stage:block(-3.4, 0, -3, 0.4, { type = "dynamic", mass = 2 })
            local velocity = obstacle.velocity and { obstacle.velocity[1], 0 }
            stage:block(-2, 0, -1, 1, { type = obstacle.type, mass = obstacle.mass, velocity = velocity })
            stage:spawn(0, 0, { mass = 70 })
            tie(stage, kind, -3, 0, { a = load:body() })
            stage:play(3, speed, function() assert.is_true(stage:position(load) < -2.1 + speed * DT) end)
            near(1, 0.4 + 2 * speed * DT, (stage:position()))
          end
        end
      end
    end)

    it("takes a load that meets a wall in the very step in which it is pulled", function()
      for _, kind in ipairs { "rope", "distance" } do
        for speed = 1, 12 do
          local stage = new_stage()
          local options = { type = "dynamic", position = { -2, 0 }, mass = 2, gravity_scale = 0 }
          local load = stage:add(r2.circle(0.1 * stage.x), options)
          stage:block(-1.1, -5, -0.9, 5)
          stage:spawn(0, 0, { mass = 70 })
          stage.world:set_gravity(0, 0)
          tie(stage, kind, -2, 0, { a = load:body() })
          support.run(stage.world, 2, function() stage:move(speed * DT, 0) end)
          near(-1.2, 0.02, (stage:position(load)))
        end
      end
    end)

    it("jumps against a weak spring as without it", function()
      for _, x in ipairs { 0, 3 } do
        local stage, peak = new_stage(), 0
        stage:floor()
        stage:spawn(0, 0, { mass = 70 })
        tie(stage, "distance", x, 4, { spring = { hertz = 0.01 } })
        stage:play(0.2, 0)
        local dx, dy = 0, 6 * DT
        support.run(stage.world, 1, function()
          dx, dy = stage:move(dx, dy - 10 * DT * DT)
          peak = math.max(peak, (select(2, stage:position())))
        end)
        near({ 0, 6 ^ 2 / 20 }, 0.2, stage:position(), peak)
      end
    end)

    it("jumps as high with a light load hanging from it", function()
      for _, kind in ipairs { "rope", "distance" } do
        for _, mass in ipairs { 0.01, 1 } do
          local stage, peak = new_stage(), 0
          stage:floor()
          local lantern = stage:block(0.45, 0.4, 0.55, 0.5, { type = "dynamic", mass = mass }):body()
          local hero = stage:spawn(0, 0, { mass = 70 })
          local from, to = stage:points { 0.5, 1 }, stage:points { 0.5, 0.5 }
          stage.world:add_joint { type = kind, a = hero, b = lantern, anchor_a = from, anchor_b = to }
          stage:play(0.5, 0)
          stage.vy = 8
          stage:play(1, 0, function() peak = math.max(peak, (select(2, stage:position()))) end)
          near((8 * 70 / (70 + mass)) ^ 2 / 20, 0.17, peak)
        end
      end
    end)

    it("hangs from a light body that is caught on a ledge, or that is a balloon", function()
      for _, is_balloon in ipairs { false, true } do
        local stage = new_stage()
        if not is_balloon then stage:block(-1, 2, 1, 3) end
        local options = { type = "dynamic", mass = 5, gravity_scale = is_balloon and -14 or 1 }
        local hook = stage:block(-0.5, 3, 0.5, 3.5, options):body()
        local hero = stage:spawn(0, 0, { mass = 70 })
        tie(stage, "rope", 0, 3, { a = hook })
        stage:play(3, 0)
        near({ 0, 0 }, is_balloon and 0.6 or 0.01, stage:position())
        near({ 0, 0 }, 0.2, stage:metres(hero:body():velocity()))
      end
    end)

    it("lets a bridge sleep while it hangs from it", function()
      local stage, planks = new_stage(), {}
      for i = 1, 15 do
        local options = { type = "dynamic", mass = 5, linear_damping = 0.3 }
        planks[i] = stage:block(i - 8.5, 3.9, i - 7.5, 4.1, options):body()
        local anchor = stage:points { i - 8.5, 4 }
        stage.world:add_joint { type = "revolute", a = planks[i - 1], b = planks[i], anchor = anchor }
      end
      stage.world:add_joint { type = "revolute", b = planks[15], anchor = stage:points { 7.5, 4 } }
      stage:spawn(0.3, 0, { mass = 70 })
      tie(stage, "rope", 0.3, 4, { a = planks[8] })
      swing(stage, 60, 5)
      assert.equal(0, stage.world:stats().awake)
    end)

    it("jumps no higher from a bouncy crate, however often", function()
      for _, restitution in ipairs { 0.2, 0.5, 0.8 } do
        local stage = new_stage()
        stage:floor()
        stage:block(-1, 0, 1, 1, { type = "dynamic", mass = 20, restitution = restitution })
        local hero = stage:spawn(0, 1, { mass = 70 })
        stage:play(10, 0, function()
          if hero:on_ground() then stage.vy = 5 end
          assert.is_true(select(2, stage:position()) < 1 + 5 ^ 2 / 20 + 0.05)
        end)
      end
    end)

    it("gains no speed from what it pushes in mid-air", function()
      local stage = new_stage()
      local crate = stage:block(0.31, 0, 1.31, 1, { type = "dynamic", gravity_scale = 0 })
      local hero = stage:spawn(0, 0, { mass = 70 })
      support.run(stage.world, 2, function() stage:move(3 * support.DT, 0) end)
      near(3, 0.1, stage:metres(crate:body():velocity()))
      near(0, 0.1, stage:metres(hero:body():velocity()))
    end)

    it("can lose its mass and get it back", function()
      local stage = new_stage()
      stage:block(-50, -1, 50, 0, { friction = 0 })
      local hero = stage:spawn(0, 0)
      tie(stage, "rope", 0, 1)
      assert.is_nil(hero:mass())
      near(3, 1e-9, stage:move(3, 0))
      stage:move(-3, 0)
      hero:set_mass(70)
      assert.same({ 70, "dynamic" }, { hero:mass(), hero:body():type() })
      near(0, 0.06, stage:move(0, -1))
      hero:body():add_impulse_at_pos(0, 0, 0, 1)
      hero:body():add_angular_impulse(100)
      stage:play(0.2, 0)
      assert.equal(0, hero:body():angle())
      hero:set_mass(nil)
      assert.same({ "kinematic" }, { hero:body():type(), hero:mass() })
      near(3, 1e-9, stage:move(3, 0))
    end)
  end)

  it("comes to a stop after a shove in a top-down game", function()
    local world = r2.world()
    local hero = world:add_character { shape = r2.circle(0.5), mass = 70 }
    hero:body():add_impulse(0, 70 * 3)
    support.run(world, 2)
    near({ 0, 3 ^ 2 / (2 * 0.6 * 10) }, 0.03, hero:position())
    assert.is_false(hero:body():awake())
  end)

  it("pushes with ten times its own weight, unless told", function()
    local hero = support.floored():add_character { shape = r2.box(0.6, 1.8), mass = 70 }
    near(7000, 1e-9, hero:push_force())
  end)

  it("cannot be a sensor", function()
    local hero = support.floored():add_character { shape = r2.box(0.6, 1.8), mass = 70 }
    support.fails(function() hero:body():collider():set_sensor(true) end, "remove the mass first")
    hero:set_mass(nil)
    hero:body():collider():set_sensor(true)
    support.fails(function() hero:set_mass(70) end, "shape is a sensor")
  end)

  it("has no touches without one, if its shape is a sensor", function()
    local world = support.floored()
    local hero = world:add_character { shape = r2.box(0.6, 1), position = { 0, 1 } }
    hero:body():collider():set_sensor(true)
    for _ = 1, 3 do
      hero:move(0.01, -1)
      world:step(DT)
      assert.same({}, support.rows(world:events()))
    end
  end)

  it("stays upright when what it is tied to teleports", function()
    local world = r2.world()
    local hero = world:add_character { shape = r2.box(0.6, 1.8), mass = 70, position = { 3, 0 } }
    local crate = world:add_body { shape = r2.box(1, 1) }
    world:add_joint { type = "rope", a = crate, b = hero:body(), anchor_a = { 0, 0 }, anchor_b = { 3, 0 } }
    crate:teleport(10, 0, math.pi / 2)
    near({ 10, 3, 0 }, 1e-9, hero:body():pose())
  end)
end)
