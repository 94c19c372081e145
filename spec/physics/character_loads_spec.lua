-- What is jointed to a character follows its moves, and weighs on one that has a mass.
local Stage = require "spec.physics.stage"
local r2 = require "rigid2d"
local support = require "spec.support"
local near, DT = support.near, support.DT

local KINDS = { "rope", "distance", "revolute", "weld" }

--- Hangs a chain of hinged links, 0.6 m long, beside the character. Returns a function that gives how far its joint
--- with the character is open, then the first link and that joint.
local function attach(stage, kind, count, mass)
  local first, last, joint
  local length = (kind == "rope" or kind == "distance") and 0.4 or 0
  for i = 1, count do
    local top = 1 - 0.6 * (i - 1) / count
    local options = { type = "dynamic", mass = mass / count, group = 1 }
    local link = stage:block(0.45, top - 0.6 / count, 0.55, top, options):body()
    local from, to = stage:points { 0.5, top + (last and 0 or length) }, stage:points { 0.5, top }
    options = { type = last and "revolute" or kind, a = last or stage.hero, b = link, anchor_a = from, anchor_b = to }
    local made = stage.world:add_joint(options)
    first, last, joint = first or link, link, joint or made
  end
  return function()
    local ax, ay, bx, by = joint:anchors()
    return math.sqrt((ax - bx) ^ 2 + (ay - by) ^ 2) / stage.x - length
  end,
    first,
    joint
end

local function peak_of_jump(stage, speed, each)
  local peak = 0
  stage.vy = 8
  stage:play(1.7, speed, function()
    peak = math.max(peak, (select(2, stage:position())))
    if each then each() end
  end)
  return peak
end

describe("a character's load", function()
  Stage.each(describe, function(new_stage)
    local function floored(options)
      local stage = new_stage()
      stage:floor()
      options.group = 1
      stage:spawn(0, 0, options)
      return stage
    end

    it("keeps up with a run and a jump, on any joint", function()
      for _, mass in ipairs { false, 70 } do
        for _, kind in ipairs(KINDS) do
          for _, speed in ipairs { 1, 4, 12 } do
            local stage = floored { mass = mass or nil }
            local opening = attach(stage, kind, 1, 1)
            local function check() assert.is_true(opening() < 0.02) end
            stage:play(1, speed, check)
            near(8 ^ 2 / 20, 0.25, peak_of_jump(stage, speed, check))
            near(1, 0.03, stage:position() / (2.7 * speed))
          end
        end
      end
    end)

    it("shares the momentum of a jump, whatever its mass and its number of links", function()
      for _, kind in ipairs { "rope", "weld" } do
        for _, mass in ipairs { 0.1, 10, 69, 71, 140 } do
          for _, count in ipairs { 1, 3, 12, 40 } do
            local stage = floored { mass = 70 }
            attach(stage, kind, count, mass)
            stage:play(0.2, 0)
            near(8 * 70 / (70 + mass), 0.25, math.sqrt(20 * peak_of_jump(stage, 0)))
          end
        end
      end
    end)

    it("adds nothing to a jump when it is dropped", function()
      for _, mass in ipairs { 1, 69, 140 } do
        for steps = 1, 4 do
          local stage, peak = floored { mass = 70 }, 0
          local _, _, joint = attach(stage, "rope", 1, mass)
          stage:play(0.2, 0)
          stage.vy = 8
          stage:play(steps * DT, 0)
          joint:destroy()
          stage:play(1.5, 0, function() peak = math.max(peak, (select(2, stage:position()))) end)
          local speed = math.sqrt(20 * peak)
          assert.is_true(speed > 8 * 70 / (70 + mass) - 0.25 and speed < 8)
        end
      end
    end)

    it("does not slow its run on ice", function()
      for _, mass in ipairs { 1, 30 } do
        local stage = floored { mass = 70 }
        stage.hero:body():collider():set_friction(0)
        attach(stage, "weld", 1, mass)
        stage:play(2, 4)
        near({ 8, 0 }, 0.05, stage:position(), (stage:metres(stage.hero:body():velocity())))
      end
    end)

    it("is not thrown by a move that was made before it was attached", function()
      local stage = new_stage()
      stage:floor()
      stage:spawn(0, 20, { group = 1 })
      stage:move(0, -30)
      local opening, link = attach(stage, "rope", 1, 1)
      stage.world:step(DT)
      near({ 0, 0, 0 }, 0.01, opening(), stage:metres(link:velocity()))
    end)

    it("keeps up while it ploughs through a crowd", function()
      local bare, loaded = floored {}, floored {}
      local opening, link = attach(loaded, "weld", 1, 1)
      link:collider():set_sensor(true)
      for _, stage in ipairs { bare, loaded } do
        for i = 1, 30 do
          stage:add(r2.circle(0.1 * stage.x), { type = "dynamic", position = { 1 + i / 5, 0.1 } })
        end
        stage:play(2, 4, function() assert.is_true(opening() < 0.01) end)
      end
      near(bare:position(), 0.2, (loaded:position()))
    end)

    it("stops it when caught, and does not fling it back", function()
      for _, kind in ipairs(KINDS) do
        for _, speed in ipairs { 2, 8 } do
          local stage = new_stage()
          stage:spawn(0, 0, { mass = 70, group = 1 })
          stage.world:set_gravity(0, 0)
          local _, link = attach(stage, kind, 1, 1)
          stage.world:add_joint { type = "weld", b = link, anchor = stage:points { 0.5, 1 } }
          support.run(stage.world, 1, function() stage:move(0, speed * DT) end)
          support.run(stage.world, 1, function() stage:move(0, 0) end)
          near({ 0, 0 }, 0.02, stage:position())
        end
      end
    end)

    it("holds it up by a hinge, and leaves it no speed when that lets go", function()
      for _, delay in ipairs { 0, 0.3 } do
        local stage = new_stage()
        local hero = stage:spawn(0, 0, { mass = 70 })
        local hinge = stage.world:add_joint { type = "revolute", b = hero, anchor = stage:points { 0, 1.6 } }
        stage:play(3, 0, function() near({ 0, 0 }, 0.01, stage:position()) end)
        near({ 0, 700 }, 10, stage:metres(hinge:reaction()))
        hinge:destroy()
        stage:play(delay, 0)
        local _, start = stage:position()
        near(-10 * delay ^ 2 / 2, 0.05, start)
        stage.vy = 0
        stage:play(0.5, 0, function() assert.is_true(select(2, stage:position()) < start) end)
      end
    end)

    it("is not dragged through a wall", function()
      for _, mass in ipairs { false, 70 } do
        for _, kind in ipairs(KINDS) do
          for _, speed in ipairs { 0.5, 2, 4 } do
            local stage = floored { mass = mass or nil }
            local _, link = attach(stage, kind, 1, 2)
            link:collider():set_group(0)
            stage:block(1.5, 0, 1.7, 9, { group = 1 }) -- which only the load runs into
            stage:play(4 / speed, speed, function() assert.is_true(stage:metres(link:position()) < 1.6) end)
          end
        end
      end
    end)

    it("pushes a crate no harder than push_force", function()
      local stage = floored { mass = 70, push_force = 200 * new_stage().x }
      attach(stage, "weld", 1, 2)
      local crate = stage:block(1, 0, 3, 2, { type = "dynamic", mass = 1000 })
      stage:play(4, 4)
      near(2, 0.2, (stage:position(crate)))
    end)

    it("is not thrown by a step up", function()
      for _, height in ipairs { 0.1, 0.3, 0.6 } do
        local stage = floored { step_height = 0.65 }
        local _, link = attach(stage, "rope", 1, 1)
        link:collider():set_sensor(true)
        stage:block(2, 0, 40, height)
        stage:play(3, 1.5, function() assert.is_true(select(2, stage:metres(link:velocity())) < 4) end)
        near(height, 0.01, select(2, stage:position()))
      end
    end)

    it("keeps up on any slope that it can climb", function()
      for _, degrees in ipairs { 20, 45, 75 } do
        local stage = floored { max_slope = math.rad(degrees + 2) }
        local opening, link = attach(stage, "weld", 1, 1)
        link:collider():set_sensor(true)
        stage:ramp(1, 10, degrees)
        stage:play(3, 2, function() assert.is_true(opening() < 0.01) end)
        assert.is_true(select(2, stage:position()) > 4.5 * math.tan(math.rad(degrees)))
      end
    end)

    it("does not carry it away after one long move", function()
      for _, length in ipairs { 0.1, 0.5, 3, 20 } do
        local stage = floored { mass = 70 }
        attach(stage, "rope", 1, 2)
        stage:play(0.2, 0)
        stage:move(length, 0)
        stage.world:step(DT)
        stage:play(10, 0)
        near(length, 0.1 + length / 30, (stage:position()))
      end
    end)

    it("gains no speed as it hops with a cart on a rod", function()
      for jump = 5, 7, 0.5 do
        local stage = floored { mass = 70 }
        local cart = stage:add(r2.circle(0.4 * stage.x), { type = "dynamic", position = { -2, 0.4 }, mass = 30 })
        local from, to = stage:points { 0, 0.8 }, stage:points { -2, 0.4 }
        stage.world:add_joint { type = "distance", a = stage.hero, b = cart:body(), anchor_a = from, anchor_b = to }
        stage:play(10, 4, function()
          if stage.hero:on_ground() then stage.vy = jump end
        end)
        near(0.9, 0.15, stage:position() / 40)
      end
    end)

    it("ends a jump that it pulls back to the ground", function()
      local stage = floored { mass = 70 }
      local opening = attach(stage, "weld", 1, 700)
      stage:play(0.2, 0)
      stage.vy = 8
      stage:play(0.4, 4, function() assert.is_true(opening() < 0.05) end)
      assert.is_truthy(stage.hero:on_ground())
    end)
  end)
end)
