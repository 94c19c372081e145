local Stage = require "spec.physics.stage"
local r2 = require "rigid2d"
local support = require "spec.support"
local near, DT = support.near, support.DT

local SKIN = 0.002

describe("character:move", function()
  Stage.each(describe, function(new_stage, figure)
    local stage
    before_each(function() stage = new_stage() end)

    local function keeps_pace(speed)
      return function(dx)
        near(speed * DT, 1e-9, dx)
        assert(stage.hero:on_ground(), "it left the ground")
        assert(not stage.hero:on_wall(), "it met a wall")
      end
    end

    it("lands, and knows its ground, wall and ceiling", function()
      local floor, wall, ceiling = stage:floor(), stage:block(2, 0, 3, 4), stage:block(-9, 3, 9, 4)
      local hero = stage:spawn(0, 1)
      near({ 0.5, -0.5 }, 1e-12, stage:move(0.5, -0.5))
      assert.is_nil(hero:on_ground())
      near({ 1.2, -0.5 }, SKIN, stage:move(100, -100))
      assert.equal(floor, (hero:on_ground()))
      assert.equal(wall, (hero:on_wall()))
      near({ 0, stage.y / stage.x }, 1e-9, select(2, hero:on_ground()))
      near({ -1, 0 }, 1e-9, select(2, hero:on_wall()))
      near({ -1, 1.4 }, 2 * SKIN, stage:move(-1, 5))
      assert.equal(ceiling, (hero:on_ceiling()))
      assert.is_nil(hero:on_ground())
      assert.is_nil(hero:on_wall())
    end)

    it("passes through no thin wall, however far it goes", function()
      stage:add(r2.segment(5 * stage.x, -1e6, 5 * stage.x, 1e6))
      stage:spawn(0, 0)
      near({ 4.7, 0 }, SKIN, stage:move(1e6, 0))
    end)

    for _, degrees in ipairs { 1, 20, 45 } do
      it("goes over a hill of " .. degrees .. " degrees at full pace, on the ground", function()
        local height = 2 * math.tan(math.rad(degrees))
        stage:floor()
        stage:add(r2.chain(stage:points { 1, 0, 3, height, 4, height, 6, 0 }))
        stage:spawn(0, 0)
        stage:play(1, 9, keeps_pace(9))
        stage:play(9, -1, keeps_pace(-1))
        near({ 0, 0 }, SKIN, stage:position())
      end)
    end

    it("follows a hill within one long move", function()
      stage:floor()
      stage:ramp(1, 1, 45)
      stage:block(2, 0, 9, 1)
      stage:spawn(0, 0, { snap = 0 })
      near({ 6, 1 }, SKIN, stage:move(6, -0.01))
    end)

    it("does not creep down a slope", function()
      stage:ramp(0, 10, 45)
      stage:spawn(5, 6)
      stage:play(3, 0)
      near(5, 0, stage:position())
      assert.truthy(stage.hero:on_ground())
    end)

    it("is stopped by a steeper slope, and slides down it", function()
      local floor, ramp = stage:floor(), stage:ramp(1, 4, 46)
      local hero = stage:spawn(0, 0, { step_height = 0.2 })
      stage:play(2, 3)
      near(0, SKIN, select(2, stage:position()))
      assert.equal(ramp, (hero:on_wall()))
      hero:set_position(stage:points { 4, 4 })
      stage:play(3, 3)
      assert.equal(floor, (hero:on_ground()))
      hero:set_max_slope(math.rad(46))
      stage:play(1, 3, keeps_pace(3))
    end)

    it("finds ground in a pit between two steep faces", function()
      local pit = stage:add(r2.chain(stage:points { -2, 4, 0, 0, 2, 4 }))
      local hero = stage:spawn(0.5, 3)
      stage:play(
        2,
        0,
        function() assert(not hero:on_ground() or math.abs((stage:position())) < 0.01, "it is still sliding") end
      )
      assert.equal(pit, (hero:on_ground()))
    end)

    it("climbs all but what is upright at the greatest max_slope", function()
      stage:floor()
      stage:ramp(1, 1, 75)
      local wall = stage:block(2, 0, 3, 9)
      local hero = stage:spawn(0, 0, { max_slope = math.pi / 2 })
      stage:play(3, 1)
      near(1.7, SKIN, stage:position())
      assert.equal(wall, (hero:on_wall()))
    end)

    it("goes over a hill of triangular tiles", function()
      stage:floor()
      for i = 0, 3 do
        stage:add(stage:polygon { 1 + i, i, 2 + i, i, 2 + i, i + 1 })
        stage:add(stage:polygon { 10 - i, i, 9 - i, i, 9 - i, i + 1 })
        stage:block(2 + i, i, 9 - i, i + 1)
      end
      local hero = stage:spawn(0, 0)
      stage:play(8, 1.3, function(dx)
        near(1.3 * DT, 2 * SKIN, dx)
        assert(hero:on_ground() and not hero:on_wall(), "it is on the ground, and at no wall")
      end)
    end)

    for _, height in ipairs { 0.15, 0.5 } do
      for _, speed in ipairs { 0.5, 8 } do
        it(("climbs steps of %g at %g m/s, and none higher"):format(height, speed), function()
          stage:floor()
          stage:block(0.5, 0, 9, height)
          stage:block(1.2, 0, 9, 2 * height)
          local wall = stage:block(2, 0, 9, 3 * height + 0.01)
          local hero = stage:spawn(0, 0, { step_height = height })
          stage:play(3 / speed, speed, function() assert(hero:on_ground(), "it left the ground") end)
          near(2 * height, SKIN, select(2, stage:position()))
          assert.equal(wall, (hero:on_wall()))
        end)
      end
    end

    for _, speed in ipairs { 0.3, 2, 8 } do
      it(("climbs a step whose riser leans by any angle, at %g m/s"):format(speed), function()
        for _, lean in ipairs { 2e-6, 1e-4, 0.01, 0.03, 0.1, 0.16, 0.18, 0.6 } do
          stage = new_stage()
          stage:floor()
          stage:add(stage:polygon { 1, 0, 9, 0, 9, 0.25, 1 + 0.25 * lean, 0.25 })
          stage:spawn(0, 0, { step_height = 0.3 })
          stage:play(2 / speed, speed)
          near({ 2, 0.25 }, 0.06, stage:position())
        end
      end)
    end

    it("climbs a step with a slanting riser, but no step without headroom", function()
      stage:floor()
      stage:add(stage:polygon { 1, 0, 1.1, 0.25, 9, 0.25, 9, 0 })
      stage:block(3, 0, 9, 0.5)
      stage:block(2, 2, 9, 3)
      stage:spawn(0, 0, { step_height = 0.3 })
      stage:play(5, 1)
      near(2.75, 0.1, stage:position())
    end)

    it("keeps to the ground within snap, unless it moves upward", function()
      stage:block(-5, -1, 1, 0)
      stage:block(1, -1, 3, -0.1)
      stage:block(3, -1, 9, -0.5)
      local hero = stage:spawn(0, 0)
      near({ 2, -0.1 }, SKIN, stage:move(2, 0))
      stage:move(2, 0)
      assert.is_nil(hero:on_ground())
      hero:set_position(0, 0)
      near({ 2, 0.001 }, 1e-9, stage:move(2, 0.001))
      assert.is_nil(hero:on_ground())
      hero:set_position(0, 0)
      hero:set_snap(0)
      near({ 2, 0 }, 1e-9, stage:move(2, 0))
    end)

    it("catches on no join in a floor, a wall or a ceiling", function()
      for i = -1, 20 do
        stage:block(i * 0.7, -0.7, (i + 1) * 0.7, 0)
        stage:block(14, i * 0.7, 14.7, (i + 1) * 0.7)
        stage:block(i * 0.7, 14, (i + 1) * 0.7, 14.7)
      end
      local hero = stage:spawn(0.4, 0)
      for _, way in ipairs { { 1, 0, 0, -1, 132 }, { 0, 1, 1, 0, 123 }, { -1, 0, 0, 1, 130 } } do
        for i = 1, way[5] do
          local press = i % 3 * 0.3
          local dx, dy = stage:move(0.1 * way[1] + press * way[3], 0.1 * way[2] + press * way[4])
          near(0.1, 1e-9, dx * way[1] + dy * way[2])
          assert(way[1] == 0 or not hero:on_wall(), "a join is no wall")
          assert(way[2] == 0 or not (hero:on_ceiling() or hero:on_ground()), "a join is no ceiling or floor")
        end
      end
    end)

    it("crosses joins that are a millimetre or two out", function()
      for i = -1, 12 do
        stage:block(i, -1, i + 1, i % 3 * 0.001)
      end
      stage:spawn(0.5, 0)
      stage:play(3, 3, function(dx) near(3 * DT + 0.0025, 0.0026, dx) end)
    end)

    it("enters a passage of exactly its height", function()
      stage:floor()
      stage:block(1, 1.6, 5, 3)
      stage:spawn(0, 1)
      stage:play(1, 0)
      stage:play(3, 2, function() assert.is_nil(stage.hero:crushed()) end)
      near(6, 0.01, stage:position())
    end)

    it("jumps through a one-way, lands on it, and drops through", function()
      local floor = stage:floor()
      local shelves = stage:add(r2.tiles({ "####", "....", "....", "....", "####" }, stage.x, stage.y / 4), {
        position = { -2, 0.75 },
        one_way = { 0, 1 },
      })
      local hero = stage:spawn(0, 0)
      stage.vy = 4.3
      stage:play(1.5, 0)
      near(0, SKIN, select(2, stage:position()))
      stage.vy = 7
      stage:play(1.5, 0)
      near(2, SKIN, select(2, stage:position()))
      assert.equal(shelves, (hero:on_ground()))
      hero:drop_through()
      near(-1, 0.02, select(2, stage:move(0, -9)))
      hero:body():drop_through()
      stage:play(1, 0)
      hero:drop_through()
      assert.equal(floor, (hero:on_ground()))
      stage:play(2, 3, keeps_pace(3))
      stage:play(2, -3, keeps_pace(-3))
    end)

    it("gets out of overlap, even between tiles or buried in them", function()
      for i = -8, 8 do
        for depth = 0, 3 do
          stage:block(i, -depth - 1, i + 1, -depth)
        end
      end
      local hero = stage:spawn(0, 0)
      for _, start in ipairs { { 0.5, -0.1 }, { 0, -0.5 }, { 0.15, -0.7 }, { 0.4, -2.4 } } do
        hero:set_position(stage:points(start))
        stage:move(0, 0)
        near({ start[1], 0 }, figure == "box" and SKIN or 0.35, stage:position())
        near(0, SKIN, select(2, stage:position()))
        assert.is_nil(hero:crushed())
      end
    end)

    it("is blocked by other characters, unless their group is the same", function()
      stage:floor()
      local other = stage:spawn(2, 0, { group = 1 })
      local hero = stage:spawn(0, 0)
      near({ 1.4, 0 }, SKIN, stage:move(3, 0))
      assert.equal(other:body():collider(), (hero:on_wall()))
      hero:set_group(1)
      near({ 3, 0 }, 1e-9, stage:move(3, 0))
    end)

    it("crouches under a ceiling, and has room to stand only beyond it", function()
      stage:floor()
      stage:block(1, 1.2, 4, 1.3)
      local hero, tall = stage:spawn(0, 0), stage:figure(1.6)
      assert.is_true(hero:fits(tall))
      hero:set_shape(stage:figure(1))
      near({ 2.5, 0 }, 1e-9, stage:move(2.5, 0))
      assert.is_false(hero:fits(tall))
      stage:move(2.5, 0)
      assert.is_true(hero:fits(tall))
    end)
  end)

  describe("top-down", function()
    it("slides along everything, and has only walls", function()
      local world = r2.world()
      local wall = world:add_body { type = "static", shape = r2.segment(-10, 12, 12, -10) }
      local hero = world:add_character { shape = r2.circle(math.sqrt(0.5)) }
      near({ 2.5, -1.5 }, SKIN, hero:move(4, 0))
      assert.equal(wall:collider(), (hero:on_wall()))
      assert.is_nil(hero:on_ground())
      assert.is_nil(hero:on_ceiling())
      assert.is_nil(hero:up())
    end)

    it("goes down a corridor of exactly its width", function()
      local world = r2.world()
      world:add_body { type = "static", shape = r2.tiles({ "#####", "#...#", "#.###", "#.##.", "###.." }, 16) }
      local hero = world:add_character { shape = r2.box(16, 16), position = { 56, 24 } }
      near({ -32, 0 }, 0.01, hero:move(-50, -3))
      near({ 0, 32 }, 0.01, hero:move(-3, 50))
    end)

    it("comes to rest in a sharp corner", function()
      local world = r2.world()
      world:add_body { type = "static", shape = r2.chain { 0, 2, 10, 0, 0, -2 } }
      local hero = world:add_character { shape = r2.circle(0.5), position = { 0, 0.5 } }
      hero:move(20, 0)
      near({ 10 - 0.5 * math.sqrt(26), 0 }, 0.01, hero:position())
      near({ 0, 0 }, 1e-6, hero:move(0.1, 0.01))
    end)
  end)

  it("takes any direction for up", function()
    local world, angle = r2.world(), 2
    local cos, sin = math.cos(angle), math.sin(angle)
    world:add_body { type = "static", shape = r2.chain { -5, 0, 1, 0, 3, 2, 9, 2 }, angle = angle }
    local hero = world:add_character { shape = r2.circle(0.5), position = { -sin / 2, cos / 2 }, up = { -sin, cos } }
    near({ 5 * cos - 2 * sin, 5 * sin + 2 * cos }, SKIN, hero:move(5 * cos, 5 * sin))
    near({ -sin, cos }, 1e-9, select(2, hero:on_ground()))
  end)
end)
