local level = require "spec.level"
local support = require "spec.support"
local near = support.near

local UP = { one_way = { 0, 1 } }

-- Each has its top at y = 2, from x = -3 to 3, with a join at x = 0 if it has any.
local platforms = {
  ["a box"] = function(scene) scene:static(scene:box(6, 0.2), 0, 1.9, UP) end,
  ["a segment"] = function(scene) scene:static(scene:segment(-3, 2, 3, 2), 0, 0, UP) end,
  ["a chain"] = function(scene) scene:static(scene:chain { -3, 2, -1, 2, 0, 2, 0.3, 2, 3, 2 }, 0, 0, UP) end,
  ["tiles"] = function(scene) scene:static(scene:tiles({ "######", ".####.", "..###." }, 1, 0.2), -3, 2, UP) end,
  ["separate boxes"] = function(scene)
    for x = -2.5, 2.5 do
      scene:static(scene:box(1, 0.2), x, 1.9, UP)
    end
  end,
}

-- Each is 0.5 high, about its origin.
local bodies = {
  function(scene) return scene:box(0.5, 0.5) end,
  function(scene) return scene:circle(0.25) end,
  function(scene) return scene:capsule(0, -0.1, 0, 0.1, 0.15) end,
  function(scene) return scene:tiles({ "###", ".#.", "###" }, 0.2, 0.5 / 3):centered() end,
}

local function each_body(space, build, action)
  for _, make in ipairs(bodies) do
    for _, x in ipairs { 0, 0.02, -0.24, 0.6 } do
      local scene = level.new(space)
      scene:static(scene:box(100, 1), 0, -0.5)
      build(scene)
      action(
        scene,
        function(dx, y, vx, vy)
          return scene:add(make(scene), x + dx, y, { fixed_rotation = true, friction = 0, velocity = { vx, vy } })
        end,
        x
      )
      scene.world:destroy()
    end
  end
end

local function count_events(world, counts)
  for kind in world:events() do
    counts[kind] = (counts[kind] or 0) + 1
  end
end

for _, space in ipairs(level.spaces) do
  for name, build in pairs(platforms) do
    describe("a one-way of " .. name .. ", in " .. space.name, function()
      it("holds what jumps clear of it", function()
        each_body(space, build, function(scene, add, x)
          local body = add(0, 0.25, 0, 8)
          scene:run(3)
          near({ x, 2.25 }, 0.005, scene:position(body))
        end)
      end)

      it("does not pop through what jumps only part of the way", function()
        for _, speed in ipairs { 5, 5.6, 6, 6.25 } do
          each_body(space, build, function(scene, add, x)
            local body, peak = add(0, 0.25, 0, speed), 0
            scene:run(3, function() peak = math.max(peak, scene:y(body)) end)
            near(0.25 + speed ^ 2 / 20, 0.02, peak)
            near({ x, 0.25 }, 0.005, scene:position(body))
          end)
        end
      end)

      it("stops what lands fast", function()
        for _, speed in ipairs { 3, 7, 20, 150 } do
          each_body(space, build, function(scene, add, x)
            local body = add(0, 4, 0, -speed)
            scene:run(2)
            near({ x, 2.25 }, 0.005, scene:position(body))
          end)
        end
      end)

      it("lets things through its ends", function()
        for _, y in ipairs { 1.7, 1.9, 2.1 } do
          each_body(space, build, function(scene, add)
            local body = add(-5, y, 4, 0)
            body:set_gravity_scale(0)
            scene:run(2.5)
            near({ 4, 0 }, 1e-4, scene:velocity(body))
          end)
        end
      end)

      it("lets a sleeper drop through, once", function()
        each_body(space, build, function(scene, add, x)
          local body, counts = add(0, 2.25, 0, 0), {}
          scene:run(1, function() count_events(scene.world, counts) end)
          assert.is_false(body:awake())
          body:drop_through()
          assert.is_nil(body:touching())
          scene:run(0.3, function() count_events(scene.world, counts) end)
          near({ 0, -3 }, 0.01, scene:velocity(body))
          assert.is_true(counts.begin > 0)
          assert.equal(counts.begin, counts["end"])
          scene:run(1)
          near({ x, 0.25 }, 0.005, scene:position(body))
          scene:set_velocity(body, 0, 8)
          scene:run(2)
          near({ x, 2.25 }, 0.005, scene:position(body))
        end)
      end)

      it("lets a runner drop through", function()
        for _, speed in ipairs { 1, 9 } do
          each_body(space, build, function(scene, add)
            local body = add(-0.1 - speed / 10, 2.25, speed, 0)
            scene:run(0.1)
            body:drop_through()
            scene:run(0.3)
            near({ speed, -3 }, 0.01, scene:velocity(body))
          end)
        end
      end)
    end)
  end

  describe("a one-way, in " .. space.name, function()
    it("carries a rider, and picks one up only from below", function()
      local scene = level.new(space)
      scene:static(scene:box(100, 1), 0, -0.5)
      local box = scene:add(scene:box(0.5, 0.5), 0, 0.25)
      local lift = scene:add(scene:box(6, 0.2), 0, 2, { type = "kinematic", one_way = { 0, 1 }, velocity = { 0, -3 } })
      scene:run(1)
      near({ 0, 0.25 }, 0.003, scene:position(box))
      scene:set_velocity(lift, 0, 3)
      scene:run(2)
      near(scene:y(lift) + 0.35, 0.005, scene:y(box))
      scene:set_velocity(lift, 1, 3)
      scene:run(1)
      near({ 1, 3 }, 0.01, scene:velocity(box))
    end)

    it("turns with its body", function()
      local scene = level.new(space, { gravity = 0 })
      scene:static(scene:box(6, 0.2), 0, 0, { one_way = { 0, 1 }, angle = math.pi / 2 })
      local stopped = scene:add(scene:circle(0.25), -2, 1, { velocity = { 2, 0 } })
      local passing = scene:add(scene:circle(0.25), 2, -1, { velocity = { -2, 0 } })
      scene:run(2)
      near(-0.35, 0.03, scene:x(stopped))
      near(-2, 1e-4, scene:x(passing))
    end)

    it("is followed over hills, when it is a chain", function()
      for _, make in ipairs(bodies) do
        local scene = level.new(space)
        scene:static(scene:chain { -2, 0, 1, 0, 2, 0.3, 3, 1, 4, 0.2, 5, 0, 50, 0 }, 0, 0, UP)
        local body = scene:add(make(scene), 0, 0.25, { fixed_rotation = true, friction = 0 })
        scene:run(5, function() scene:set_velocity(body, 3, math.min(0, (select(2, scene:velocity(body))))) end)
        assert.is_true(scene:x(body) > 6)
        near(0.25, 0.005, scene:y(body))
      end
    end)

    it("does not catch a body by its upper collider", function()
      local scene = level.new(space)
      scene:static(scene:box(100, 1), 0, -0.5)
      scene:static(scene:box(6, 0.2), 0, 1.9, UP)
      local body = scene:add(scene:box(0.5, 0.5), 0, 0.25, { fixed_rotation = true, velocity = { 0, 6 } })
      body:add_collider { shape = scene:circle(0.2):transformed { position = scene:points { 0, 0.45 } } }
      scene:run(3)
      near(0.25, 0.005, scene:y(body))
    end)

    it("stops a dropping body at the next one", function()
      local scene = level.new(space)
      scene:static(scene:tiles({ "###", "", "", "###" }, 1, 0.25), -1.5, 2, UP)
      local box = scene:add(scene:box(0.5, 1), 0, 2.5)
      scene:run(0.2)
      box:drop_through()
      scene:run(2)
      near(1.75, 0.005, scene:y(box))
    end)

    it("leaves solid ground solid after drop_through", function()
      local scene = level.new(space)
      scene:static(scene:box(100, 1), 0, -0.5)
      local box = scene:add(scene:box(0.5, 0.5), 0, 0.25)
      scene:run(1)
      box:drop_through()
      scene:run(1)
      near(0.25, 0.003, scene:y(box))
    end)

    it("takes a new direction at once", function()
      local scene = level.new(space)
      local platform = scene:static(scene:box(6, 0.2), 0, -0.1):collider()
      local box = scene:add(scene:box(0.5, 0.5), 0, 0.25)
      scene:run(1)
      platform:set_one_way(scene:points { 0, 1 })
      scene:run(1)
      near(0.25, 0.003, scene:y(box))
      platform:set_one_way(scene:points { 0, -1 })
      scene:run(0.1)
      near({ 0, -1 }, 0.01, scene:velocity(box))
      platform:set_one_way(nil)
      scene:run(1)
      near(0.25, 0.003, scene:y(box))
    end)
  end)
end
