-- Ordinary scenes near the strain at which the direct solver steps in. Its help must not keep them moving.
local props = require "spec.physics.props"
local r2 = require "rigid2d"
local support = require "spec.support"
local add_chain = props.add_chain

local function assert_sleeps(world, seconds, rate, name)
  for _ = 1, seconds * rate do
    world:step(1 / rate)
    if world:stats().awake == 0 then return world:destroy() end
  end
  error(("%s is awake after %d s at %d steps a second"):format(name, seconds, rate))
end

describe("what is left alone comes to rest:", function()
  for kind, options_of in pairs {
    planks = function() return { shape = r2.box(1, 0.08) } end,
    ["crates of unequal mass"] = function(random) return { shape = r2.box(0.6, 0.6), density = 2 ^ random(-1, 3) } end,
    ["boxes of unequal size"] = function(random) return { shape = r2.box(random(0.2, 1.2), random(0.2, 0.9)) } end,
  } do
    it("a heap of " .. kind, function()
      for _, rate in ipairs { 30, 60, 120 } do
        for _, count in ipairs { 20, 40, 80 } do
          local world, random = support.floored(), support.random(count + rate)
          for x = -3, 3, 6 do
            world:add_body { type = "static", shape = r2.box(1, 200), position = { x, 0 } }
          end
          for i = 1, count do
            local options = options_of(random)
            options.position, options.angle = { (i % 3 - 1) * 1.5 + random(0, 0.2), 1 + i / 2 }, random(0, 3)
            world:add_body(options)
          end
          assert_sleeps(world, 20, rate, "a heap of " .. count)
        end
      end
    end)
  end

  -- An end that dangles from the heap is a pendulum without friction, and rightly swings on.
  it("a chain that falls in a heap, but for links that touch nothing", function()
    for _, count in ipairs { 20, 30, 40, 50, 70, 100 } do
      local world = support.floored()
      local links = add_chain(world, count, 0, function(i) return 0.2 * r2.sin(i) end)
      support.run(world, 25)
      support.run(world, 2, function()
        for _, link in ipairs(links) do
          if link:touching() then support.near({ 0, 0 }, 0.02, link:velocity()) end
        end
      end)
    end
  end)

  it("a slack bridge under a few crates", function()
    for _, density in ipairs { 0.3, 1, 3 } do
      for _, crates in ipairs { 1, 3, 6, 10 } do
        local world, x, y, previous = r2.world { gravity = { 0, -10 } }, 0, 0, nil
        for i = 1, 20 do
          local angle = (i - 10.5) * 0.04
          local dx, dy = 0.5 * r2.cos(angle), 0.5 * r2.sin(angle)
          local plank =
            world:add_body { shape = r2.box(0.5, 0.12), position = { x + dx / 2, y + dy / 2 }, angle = angle }
          local friction = { speed = 0, max_torque = 0.1 }
          world:add_joint { type = "revolute", a = previous, b = plank, anchor = { x, y }, motor = friction }
          x, y, previous = x + dx, y + dy, plank
        end
        world:add_joint { type = "revolute", b = previous, anchor = { x, y } }
        for i = 1, crates do
          local position = { 4 + i % 4 * 0.65, math.floor(i / 4) * 0.7 }
          world:add_body { shape = r2.box(0.6, 0.6), position = position, density = density }
        end
        assert_sleeps(world, 30, 60, ("a bridge with %d crates of density %g"):format(crates, density))
      end
    end
  end)

  for kind, limits in pairs { weld = false, revolute = { -0.05, 0.05 } } do
    it(("a cantilever of %s joints"):format(kind), function()
      for _, rate in ipairs { 30, 60, 120 } do
        for _, length in ipairs { 0.5, 1, 2 } do
          for count = 2, 12 do
            local world, previous = r2.world { gravity = { 0, -10 } }, nil
            for i = 1, count do
              local box = world:add_body { shape = r2.box(length, length / 4), position = { (i - 0.5) * length, 0 } }
              local anchor = { (i - 1) * length, 0 }
              world:add_joint { type = kind, a = previous, b = box, anchor = anchor, limits = limits or nil }
              previous = box
            end
            assert_sleeps(world, 5, rate, ("a beam of %d boxes of %g m"):format(count, length))
          end
        end
      end
    end)
  end
end)

describe("a row of boxes that are made in each other", function()
  it("comes apart", function()
    for count = 10, 40, 10 do
      local world, boxes = support.floored(), {}
      for i = 1, count do
        boxes[i] = world:add_body { shape = r2.box(1, 1), position = { 0.9 * (i - count / 2), 0.5 } }
      end
      support.run(world, 7)
      for i = 2, count do
        assert.is_true(support.x(boxes[i]) - support.x(boxes[i - 1]) > 0.99)
      end
    end
  end)
end)

describe("overlap that has no way out", function()
  it("does not buckle a row between walls", function()
    for _, count in ipairs { 2, 8, 20 } do
      for _, overlap in ipairs { 0.015, 0.05, 0.1 } do
        local world, boxes, pitch = support.floored(), {}, 1 - overlap
        for _, x in ipairs { -1, count * pitch + 1 } do
          world:add_body { type = "static", shape = r2.box(2, 6), position = { x, 3 } }
        end
        for i = 1, count do
          boxes[i] = world:add_body { shape = r2.box(1, 1), position = { (i - 0.5) * pitch, 0.5 } }
        end
        support.run(world, 4)
        for _, box in ipairs(boxes) do
          support.near(0.5, 0.02, support.y(box))
        end
      end
    end
  end)

  it("holds boxes that are wedged between walls, unless those are slippery", function()
    for _, rate in ipairs { 30, 60, 240 } do
      for count = 1, 3 do
        for _, depth in ipairs { 0.008, 0.012, 0.05, 0.15 } do
          for _, friction in ipairs { 0, 0.6 } do
            local world, box, pitch = r2.world { gravity = { 0, -10 } }, nil, 1 - depth
            for side = -1, 1, 2 do
              local position = { side * (count + 1) / 2 * pitch, 0 }
              world:add_body { type = "static", shape = r2.box(1, 40), position = position, friction = friction }
            end
            for i = 1, count do
              box = world:add_body { shape = r2.box(1, 1), position = { (i - (count + 1) / 2) * pitch, 0 } }
            end
            for _ = 1, rate do
              world:step(1 / rate)
            end
            support.near(friction == 0 and -5 or 0, friction == 0 and 0.1 or 0.02, support.y(box))
          end
        end
      end
    end
  end)

  it("adds no load to a box that only lies on a wedged one", function()
    for _, density in ipairs { 1, 5, 30 } do
      for _, depth in ipairs { 0.008, 0.02, 0.1 } do
        local world = r2.world { gravity = { 0, -10 } }
        for side = -1, 1, 2 do
          world:add_body { type = "static", shape = r2.box(1, 1), position = { side * 1.95, 0 } }
        end
        world:add_body { shape = r2.box(3, 1), density = 30 }
        local box = world:add_body { shape = r2.box(1, 1), density = density, position = { 0, 1 - depth } }
        support.run(world, 2)
        local rows = support.rows(box:contacts())
        assert.equal(1, #rows)
        support.near(1, 0.05, rows[1][6] / (density * 10 * support.DT))
      end
    end
  end)

  it("does not squirt a stack from under a press that stands still", function()
    for count = 1, 4 do
      for _, squeeze in ipairs { 0.05, 0.1, 0.2 } do
        local world, boxes, pitch = support.floored(), {}, 1 - squeeze / count
        for i = 1, count do
          boxes[i] = world:add_body { shape = r2.box(1, 1), position = { i % 2 * 0.05, (i - 0.5) * pitch } }
        end
        world:add_body { type = "kinematic", shape = r2.box(4, 1), position = { 0, count * pitch + 0.5 } }
        support.run(world, 3)
        for i, box in ipairs(boxes) do
          support.near(i % 2 * 0.05, 0.02, support.x(box))
        end
      end
    end
  end)
end)
