-- Smoothing the joins must leave real corners real, and lose nothing in the terrain.
local level = require "spec.level"
local r2 = require "rigid2d"
local support = require "spec.support"
local near = support.near

-- A floor at y = 0 up to x = 0, then a step of that height.
local steps = {
  boxes = function(scene, height)
    scene:static(scene:box(6, 1), -3, -0.5)
    scene:static(scene:box(6, 1 + height), 3, (height - 1) / 2)
  end,
  ["a box on a floor"] = function(scene, height)
    scene:static(scene:box(12, 1), 0, -0.5)
    scene:static(scene:box(6, height), 3, height / 2)
  end,
  ["a chain"] = function(scene, height) scene:static(scene:chain { -6, 0, 0, 0, 0, height, 6, height }, 0, 0) end,
  ["an outline"] = function(scene, height)
    scene:static(scene:outline { -6, 0, 0, 0, 0, height, 6, height, 6, -1, -6, -1 }, 0, 0)
  end,
  tiles = function(scene, height) scene:static(scene:tiles({ ".#", "##" }, 6, height), -6, height) end,
}

local function grid(scene, columns, rows)
  for column = 1, columns do
    for row = 1, rows do
      scene:static(scene:box(1, 1), column - 0.5, 0.5 - row)
    end
  end
end

-- Each fills at least x from 0 to 9, and y from -7 to 0.
local masses = {
  boxes = function(scene) grid(scene, 9, 7) end,
  tiles = function(scene)
    local rows = {}
    for row = 1, 14 do
      rows[row] = ("#"):rep(9 + row % 2)
    end
    scene:static(scene:tiles(rows, 1, 0.5), 0, 0)
  end,
  ["an outline"] = function(scene)
    local points = { 0, 0, -1, -1, 0, -2, -1, -4, 0, -7, 4, -8, 5, -7, 9, -8, 9, -3, 10, -2, 9, -1, 10, 0 }
    scene:static(scene:outline(points), 0, 0)
  end,
}

for _, space in ipairs(level.spaces) do
  describe("in " .. space.name, function()
    for name, build in pairs(steps) do
      it("a step of " .. name .. " stops a box, from 1 cm up", function()
        for _, height in ipairs { 0.01, 0.03, 0.3, 2 } do
          local scene = level.new(space)
          build(scene, height)
          local box = scene:add(scene:box(0.8, 1.6), -1, 0.8, { fixed_rotation = true, friction = 0 })
          scene:run(3, function() scene:push(box, 0.5, 0) end)
          near({ -0.4, 0.8 }, 0.003, scene:position(box))
        end
      end)

      it("the corner under a step of " .. name .. " holds a sharp tip", function()
        for _, half_width in ipairs { 0.03, 0.1, 0.4 } do
          for _, force in ipairs { 5, 50, 500 } do
            local scene = level.new(space, { gravity = 0 })
            build(scene, 2)
            local dart = scene:polygon { 0, 0, half_width, 1, -half_width, 1 }
            local body = scene:add(dart, -0.01, 0.013, { angle = math.pi / 4, fixed_rotation = true, friction = 0 })
            scene:run(2, function() scene:push(body, force, -force) end)
            near({ 0, 0 }, 0.015, scene:position(body))
          end
        end
      end)

      it("the edge of a step of " .. name .. " turns a ball aside", function()
        local scene = level.new(space, { gravity = 0 })
        build(scene, 2)
        local offset = 0.5 * math.sqrt(0.5)
        local ball = scene:add(scene:circle(0.5), -offset, 2.5, { friction = 0, velocity = { 0, -0.3 } })
        scene:run(1)
        near({ -0.15, -0.15 }, 0.01, scene:velocity(ball))
      end)

      it("a box pressed against a step of " .. name .. " slides down it", function()
        local scene = level.new(space)
        build(scene, 2)
        local box = scene:add(scene:box(0.4, 1), -0.2, 2.3, { friction = 0, angle = -0.002, fixed_rotation = true })
        scene:run(2, function() scene:push(box, 20, 0) end)
        near({ -0.2, 0.5 }, 0.005, scene:position(box))
      end)
    end

    for name, build in pairs(masses) do
      it("a body deep in " .. name .. " comes out by the nearest way", function()
        local random = support.random(5)
        for i = 1, 24 do
          local scene = level.new(space)
          build(scene)
          local x, y = random(4, 5), random(-2.5, -0.1)
          if i % 3 == 0 then
            x, y = 4, -math.ceil(-y)
          end
          local size = i % 4 < 2 and 0.3 or 1.4
          local shape = i % 2 == 0 and scene:circle(size / 2) or scene:box(size, size)
          if i % 5 == 0 then shape = scene:tiles({ "###", ".#.", "###" }, size / 3, size / 3):centered() end
          local body = scene:add(shape, x, math.max(y, -2.5), { fixed_rotation = true })
          scene:run(4)
          near(size / 2, 0.01, scene:y(body))
        end
      end)
    end

    it("a ball rests where two round stones meet", function()
      local scene = level.new(space)
      scene:static(scene:circle(0.1), -0.01, 0)
      scene:static(scene:circle(0.1), 0.01, 0)
      local ball = scene:add(scene:circle(0.1), 0, 0.2)
      scene:run(2)
      near({ 0, 0.2 }, 0.003, scene:position(ball))
    end)

    it("a ball keeps its energy round a bowl of short segments", function()
      local scene, points = level.new(space), {}
      for i = 0, 200 do
        points[2 * i + 1], points[2 * i + 2] = -3 * r2.cos(i * math.pi / 200), -3 * r2.sin(i * math.pi / 200)
      end
      scene:static(scene:chain(points), 0, 0)
      local ball, highest = scene:add(scene:circle(0.5), -1.5, -2, { friction = 0 }), -3
      scene:run(2.5, function()
        if scene:x(ball) > 0 then highest = math.max(highest, scene:y(ball)) end
      end)
      near(-2, 0.03, highest)
    end)

    it("a neighbour that the body passes through hides nothing", function()
      for _, options in ipairs { { layer = "ghost" }, { group = 3 }, { sensor = true }, { one_way = { 0, -1 } } } do
        local scene = level.new(space, { gravity = 0, layers = { "ghost" } })
        scene.world:set_collides("ghost", "default", false)
        scene:static(scene:box(4, 4), -2, 0, options)
        scene:static(scene:box(1, 4), 0.5, 0)
        local box = scene:add(scene:box(0.5, 0.5), -1, 0, { group = 3, fixed_rotation = true })
        scene:run(3, function() scene:push(box, 0.3, 0) end)
        near({ -0.25, 0 }, 0.005, scene:position(box))
      end
    end)

    it("a ball pressed past the middle of a chain comes back on its own side, unlike one put there", function()
      for _, radius in ipairs { 0.03, 0.5 } do
        for _, case in ipairs { { 1, { 1, 0.2, -0.6 } }, { -1, { 1, -0.6 } } } do
          local scene = level.new(space, { gravity = 0 })
          scene:static(scene:chain { -5, 0, -1, 0, 1, 0, 5, 0 }, 0, 0)
          local ball = scene:add(scene:circle(radius), 0, radius)
          for _, height in ipairs(case[2]) do
            ball:set_position(scene:vector(0, height * radius))
            scene:run(support.DT)
          end
          scene:run(2)
          near(case[1] * radius, 0.003, scene:y(ball))
        end
      end
    end)

    it("a join becomes an edge when one side is removed, and a join again when it is put back", function()
      local scene = level.new(space)
      scene:static(scene:box(2, 1), -1, -0.5)
      local right = scene:static(scene:box(2, 1), 1, -0.5)
      local ball = scene:add(scene:circle(0.5), 0.002, 0.5, { friction = 0 })
      scene:run(1)
      assert.is_false(ball:awake())
      right:destroy()
      ball:set_can_sleep(false)
      scene:run(3)
      assert.is_true(scene:y(ball) < -1)

      scene = level.new(space, { gravity = 0 })
      scene:static(scene:box(2, 1), 1, -0.5)
      local box = scene:add(scene:box(1, 1), -0.5, 0.498, { fixed_rotation = true, friction = 0 })
      scene:run(1, function() scene:push(box, 1, 0) end)
      near(-0.5, 0.003, scene:x(box))
      scene:static(scene:box(2, 1), -1, -0.5)
      scene:run(1, function() scene:push(box, 1, 0) end)
      near(0, 0.03, scene:x(box))
    end)
  end)
end

describe("an outline shaped like a U, at 32 pixels a metre", function()
  it("holds a ball in its notch", function()
    local shape = r2.outline { 0, 0, 96, 0, 96, 96, 64, 96, 64, 32, 48, 32, 32, 32, 32, 96, 0, 96 }
    near(7168, 1e-9, shape:area())
    assert.is_false(shape:contains(48, 64))
    for _, type in ipairs { "static", "kinematic", "dynamic" } do
      local world = r2.world { gravity = { 0, -320 }, units_per_meter = 32 }
      world:add_body { type = "static", shape = r2.box(640, 32), position = { 0, -16 } }
      world:add_body { type = type, shape = shape }
      local ball = world:add_body { shape = r2.circle(8), position = { 48, 150 } }
      support.run(world, 3)
      near({ 48, 40 }, 0.1, ball:position())
    end
  end)
end)
