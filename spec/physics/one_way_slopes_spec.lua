-- One-ways of several pieces act as one surface, for bodies, characters and casts alike.
local level = require "spec.level"
local support = require "spec.support"
local near, DT = support.near, support.DT

local UP = { one_way = { 0, 1 } }

-- Each lays pieces along a list of points.
local builds = {
  ["a chain"] = function(scene, points) scene:static(scene:chain(points), 0, 0, UP) end,
  ["separate segments"] = function(scene, points)
    for i = 1, #points - 3, 2 do
      scene:static(scene:segment(support.unpack(points, i, i + 3)), 0, 0, UP)
    end
  end,
  ["separate slabs"] = function(scene, points)
    for i = 1, #points - 3, 2 do
      local x1, y1, x2, y2 = support.unpack(points, i, i + 3)
      scene:static(scene:polygon { x1, y1, x2, y2, x2, y2 - 0.2, x1, y1 - 0.2 }, 0, 0, UP)
    end
  end,
}

-- Each is 0.6 by 1, about its origin.
local figures = {
  function(scene) return scene:box(0.6, 1) end,
  function(scene) return scene:capsule(0, -0.2, 0, 0.2, 0.3) end,
  function(scene) return scene:box(0.6, 1, 0.1) end,
}

-- A character and a body that are played alike. `play` takes a speed of jumping.
local actors = {
  character = function(scene, shape, x, y)
    local hero = scene.world:add_character { shape = shape, position = scene:vector(x, y) }
    return hero:body(),
      function(seconds, speed)
        scene:run(seconds, function()
          speed = speed - 10 * DT
          hero:move(scene:vector(0, speed * DT))
          if hero:on_ground() then speed = 0 end
        end)
      end
  end,
  body = function(scene, shape, x, y)
    local body = scene:add(shape, x, y, { fixed_rotation = true, friction = 4 })
    return body,
      function(seconds, speed)
        if speed > 0 then scene:set_velocity(body, 0, speed) end
        scene:run(seconds)
      end
  end,
}

-- The slope to the left of the seam at the origin and to its right, and the length of a piece.
local SLOPES =
  { { 0.3, 0.3, 5 }, { 0.3, 0.3, 1 }, { -0.8, -0.8, 0.5 }, { 0.05, 0.05, 0.1 }, { 0, 0.5, 1 }, { -0.2, 0.4, 1 } }

local function each_slope(space, build, action)
  for _, slope in ipairs(SLOPES) do
    local points, count = {}, math.ceil(1.5 / slope[3])
    for i = -count, count do
      points[#points + 1] = i * slope[3]
      points[#points + 1] = i * slope[3] * slope[i < 0 and 1 or 2]
    end
    for _, figure in ipairs(figures) do
      for _, x in ipairs { 0, -0.2, 0.29 } do
        local scene = level.new(space)
        scene:static(scene:box(20, 1), 0, -3.5)
        build(scene, points)
        local shape = figure(scene)
        local top = 2
          - 4 * select(6, scene.world:shapecast(shape, { position = scene:vector(x, 2) }, scene:vector(0, -4)))
        action(scene, shape, x, top)
        scene.world:destroy()
      end
    end
  end
end

for _, space in ipairs(level.spaces) do
  for name, build in pairs(builds) do
    describe("a one-way slope of " .. name .. ", in " .. space.name, function()
      for kind, spawn in pairs(actors) do
        it("holds a " .. kind .. " on a seam, and lets it drop through", function()
          each_slope(space, build, function(scene, shape, x, top)
            local body, play = spawn(scene, shape, x, top + 0.05)
            play(0.3, 0)
            near(top, 0.01, scene:y(body))
            body:drop_through()
            play(1.2, 0)
            near({ x, -2.5 }, 0.02, scene:position(body))
          end)
        end)

        it("has a " .. kind .. " that jumps into it land on top, or fall back", function()
          for _, short in ipairs { 0.6, 0.3, 0.12, -0.2 } do
            each_slope(space, build, function(scene, shape, x, top)
              local body, play = spawn(scene, shape, x, -2.5)
              play(1.9, math.sqrt(20 * (top + 2.5 - short)))
              near(short > 0 and -2.5 or top, 0.02, scene:y(body))
            end)
          end
        end)
      end

      it("stops no cast that is part of the way through it", function()
        each_slope(space, build, function(scene, shape, x, top)
          for _, sunk in ipairs { 0.02, 0.08, 0.3 } do
            assert.is_nil(
              scene.world:shapecast(shape, { position = scene:vector(x, top - sunk) }, scene:vector(0, -0.7))
            )
          end
        end)
      end)
    end)
  end

  describe("a one-way floor, in " .. space.name, function()
    for kind, spawn in pairs(actors) do
      it("holds a " .. kind .. " that stands in one-way stairs, or in a block that overlaps it", function()
        for _, x in ipairs { 0.2, 0.6, 3 } do
          local scene = level.new(space)
          scene:static(scene:segment(-5, 0, 5, 0), 0, 0, UP)
          scene:static(scene:chain { 0, 0, 1, 0.7, 2, 1.4 }, 0, 0, UP)
          scene:static(scene:box(2, 3), 3, 0, UP)
          local body, play = spawn(scene, figures[1](scene), x, 0.55)
          play(1, 0)
          near({ x, 0.5 }, 0.01, scene:position(body))
        end
      end)
    end
  end)
end
