-- Casts from where bodies really are: a resting body lies slightly inside its ground.
local level = require "spec.level"
local support = require "spec.support"
local near = support.near

-- Each has a floor at y = 0, with a seam at x = 0 if it can have one, and a wall at x = 4.
local grounds = {
  tiles = function(scene)
    local rows = { "........##", "........##", "........##", "##########", "####...###", "##......##" }
    scene:static(scene:tiles(rows, 1, 1), -4, 3)
  end,
  ["an outline"] = function(scene)
    scene:static(scene:outline { -4, 0, -4, -2, -1, -2, 0, -0.3, 1, -2, 2, -0.2, 6, -2, 6, 3, 4, 3, 4, 0 }, 0, 0)
  end,
  ["a chain"] = function(scene) scene:static(scene:chain { -4, 0, 0, 0, 0.7, 0, 2, 0, 4, 0, 4, 3 }, 0, 0) end,
  ["separate boxes"] = function(scene)
    for x = -3.5, 3.5 do
      scene:static(scene:box(1, 1), x, -0.5)
    end
    scene:static(scene:box(1, 4), 4.5, 1)
  end,
}

-- Each is `size` wide and high, about its origin.
local shapes = {
  function(scene, size) return scene:box(size, size) end,
  function(scene, size) return scene:circle(size / 2) end,
  function(scene, size) return scene:box(size, size, size / 5) end,
  function(scene, size) return scene:tiles({ "###", ".#.", "###" }, size / 3, size / 3):centered() end,
}

for _, space in ipairs(level.spaces) do
  for name, build in pairs(grounds) do
    -- `action` gets functions that cast the body's shape, or a ray from its foot, and give what they hit as written.
    local function each_body(sunk, action)
      for index, make in ipairs(shapes) do
        for _, size in ipairs { 0.2, 1, 2 } do
          for _, x in ipairs { 0, -0.5, -size / 2 + 0.001 } do
            local scene = level.new(space, { turn = index % 2 * 0.7 })
            build(scene)
            local shape = make(scene, size)
            local body = scene:add(shape, x, size / 2 + (sunk and -sunk * size or 0.05))
            if not sunk then scene:run(1) end
            local function as_written(collider, hit_x, hit_y, nx, ny, fraction)
              if not collider then return nil end
              nx, ny = scene:as_written(nx * space.unit, ny * space.unit)
              return fraction, nx, ny, scene:as_written(hit_x, hit_y)
            end
            local function cast(dx, dy, inside)
              local from = { position = { body:position() }, angle = body:angle() }
              local filter = { ignore = body, inside = inside }
              return as_written(scene.world:shapecast(shape, from, scene:vector(dx, dy), filter))
            end
            local function ray(dx, dy, inside)
              local foot_x, foot_y = scene:x(body), scene:y(body) - size / 2
              local from, to = scene:vector(foot_x, foot_y), scene:vector(foot_x + dx, foot_y + dy)
              return as_written(scene.world:raycast(from, to, { ignore = body, inside = inside }))
            end
            action(cast, ray, 4 - scene:x(body), size)
            scene.world:destroy()
          end
        end
      end
    end

    describe("a body on " .. name .. ", in " .. space.name, function()
      it("casts its shape to the wall, along its floor and away from it", function()
        each_body(nil, function(cast, _, to_wall, size)
          near({ (to_wall - size / 2) / 5, -1, 0, 4 }, 1e-3, cast(5, 0))
          near({ (to_wall - size / 2) / 5, -1, 0, 4 }, 1e-3, cast(5, 0.5, true))
          assert.is_nil(cast(-2, 0))
          assert.is_nil(cast(0, 1, true))
        end)
      end)

      it("finds its floor at once, with its shape or a ray from its foot", function()
        each_body(nil, function(cast, ray)
          for _, way in ipairs { { 0, -0.002 }, { 0, -0.1 }, { 0, -9 }, { 1, -1 }, { -2, -1 } } do
            for _, probe in ipairs { cast, ray } do
              local fraction, nx, ny = probe(way[1], way[2])
              near(0, 1e-4, fraction)
              near({ 0, 1 }, 2e-3, nx, ny)
            end
          end
          assert.is_nil(ray(0, 1, true))
        end)
      end)

      it("sees the wall with a ray from its foot", function()
        each_body(nil, function(_, ray, to_wall) near({ to_wall / 5, -1, 0, 4 }, 1e-6, ray(5, 0.5)) end)
      end)

      it("passes over the floor alone, when it is deep in that", function()
        for _, sunk in ipairs { 0.03, 0.2 } do
          each_body(sunk, function(cast, _, to_wall, size)
            near({ (to_wall - size / 2) / 5, -1, 0, 4 }, 1e-6, cast(5, 0))
            near(0, 0, cast(5, 0, true))
            assert.is_nil(cast(-2, 0))
          end)
        end
      end)
    end)
  end

  describe("a body's own shape, in " .. space.name, function()
    it("is passed over whole, and hides nothing beside it", function()
      for _, make in ipairs(shapes) do
        local scene = level.new(space)
        local shape, pebble = make(scene, 1), scene:static(scene:box(0.2, 0.2), 2, -0.45):collider()
        scene:add(shape, 0, 0)
        assert.equal(pebble, (scene.world:shapecast(shape, nil, scene:vector(3, 0))))
        assert.is_nil(scene.world:shapecast(shape, nil, scene:vector(0.2, 3)))
      end
    end)
  end)

  describe("a ray, in " .. space.name, function()
    it("that is reflected from a chain or a box does not hit it again", function()
      for _, make in ipairs { "segment", "polygon" } do
        local scene = level.new(space)
        scene:static(make == "segment" and scene:segment(-4, 0, 4, 0) or scene:polygon { -4, 0, 4, 0, 0, -1 }, 0, 0)
        for _, offset in ipairs { 0, 1e-12, 1e-6, 1e-3 } do
          if offset > 0 or make == "polygon" then
            assert.is_nil(scene.world:raycast(scene:vector(0, offset), scene:vector(1, 1)))
          end
        end
      end
    end)

    it("finds a one-way under a foot, but only from above", function()
      local scene = level.new(space)
      local ledge = scene:static(scene:box(4, 1), 0, -0.5, { one_way = { 0, 1 } }):collider()
      assert.equal(ledge, (scene.world:raycast(scene:vector(0, -0.004), scene:vector(0, -0.1))))
      assert.is_nil(scene.world:raycast(scene:vector(0, -0.006), scene:vector(0, -0.1)))
      assert.is_nil(scene.world:raycast(scene:vector(0, -0.999), scene:vector(0, 1)))
    end)
  end)
end
