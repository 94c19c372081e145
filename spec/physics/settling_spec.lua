-- Ordinary scenes near the strain at which the direct solver steps in. Its help must not keep them moving.
local r2 = require "rigid2d"
local support = require "spec.support"

local function ground(options)
  local world = r2.world { gravity = { 0, -10 } }
  options = options or {}
  options.type, options.shape, options.position = "static", r2.box(400, 2), { 0, -1 }
  world:add_body(options)
  return world
end

local function assert_sleeps(world, seconds, rate, name)
  for _ = 1, seconds * rate do
    world:step(1 / rate)
    if world:stats().awake == 0 then return world:destroy() end
  end
  error(("%s is awake after %d s at %d steps a second"):format(name, seconds, rate))
end

--- Upright, of hinged capsules.
local function add_chain(world, count, height, speed_of)
  local links = {}
  for i = 1, count do
    local y = height + 0.3 * i
    links[i] = world:add_body {
      shape = r2.capsule(0, -0.15, 0, 0.15, 0.05),
      position = { 0, y },
      velocity = { speed_of(i), 0 },
    }
    if i > 1 then world:add_joint { type = "revolute", a = links[i - 1], b = links[i], anchor = { 0, y - 0.15 } } end
  end
  return links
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
          local world, random = ground(), support.random(count + rate)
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

  it("a chain that falls in a heap", function()
    for _, count in ipairs { 20, 30, 40, 50, 70, 100 } do
      local world = ground()
      add_chain(world, count, 0, function(i) return 0.2 * r2.sin(i) end)
      assert_sleeps(world, 25, 60, "a chain of " .. count)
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

describe("friction under a load", function()
  it("keeps crates flat when they queue on a conveyor", function()
    for _, rate in ipairs { 30, 60 } do
      for _, count in ipairs { 15, 30, 50 } do
        local world, crates = ground { surface_speed = 2 }, {}
        world:add_body { type = "static", shape = r2.box(1, 10), position = { 0.5, 5 }, friction = 0 }
        for i = 1, count do
          crates[i] = world:add_body { shape = r2.box(1, 0.6), position = { -1.2 * i, 0.3 } }
        end
        for _ = 1, 10 * rate do
          world:step(1 / rate)
          for _, crate in ipairs(crates) do
            assert(select(2, crate:position()) < 0.4, ("one of %d has risen, at %d steps a second"):format(count, rate))
          end
        end
      end
    end
  end)

  local function add_car(world, kind, mass, speed, motor_at)
    local chassis =
      world:add_body { shape = r2.box(3.5, 0.3), mass = mass, position = { 0, 0.6 }, velocity = { speed, 0 } }
    for _, x in ipairs { -1.4, 1.4 } do
      local wheel =
        world:add_body { shape = r2.circle(0.35), mass = 1, position = { x, 0.35 }, velocity = { speed, 0 } }
      local joint = { type = kind, a = chassis, b = wheel, anchor = { x, 0.35 }, motor = motor_at(x) }
      if kind == "wheel" then
        joint.axis, joint.spring = { 0, 1 }, { hertz = 2 * math.sqrt(mass), damping_ratio = 0.7 }
      end
      world:add_joint(joint)
    end
    return chassis
  end

  it("stops a car with locked wheels in v^2 / (2 mu g)", function()
    for _, kind in ipairs { "wheel", "revolute" } do
      for _, rate in ipairs { 30, 60 } do
        for _, mass in ipairs { 3, 10, 20, 50, 100 } do
          local world = ground()
          local car = add_car(world, kind, mass, 15, function() return { speed = 0, max_torque = 20 * mass } end)
          for _ = 1, 4 * rate do
            world:step(1 / rate)
          end
          support.near(15 ^ 2 / 12, 0.2, support.x(car))
        end
      end
    end
  end)

  -- The front wheel bears half the weight, less what the pull at the height h of the centre of mass takes off it.
  it("lets a spinning front wheel pull with mu times its load", function()
    for _, rate in ipairs { 30, 60, 144 } do
      for _, mass in ipairs { 10, 20, 100 } do
        local world = ground()
        local motor = { speed = -50, max_torque = 100 * mass }
        local car = add_car(world, "wheel", mass, 0, function(x) return x > 0 and motor or nil end)
        for _ = 1, 3 * rate do
          world:step(1 / rate)
        end
        local acceleration = 0.6 * 10 / 2 / (1 + 0.6 * 0.6 / 2.8)
        support.near(3 * acceleration, 0.4, (car:velocity()))
      end
    end
  end)

  it("lets nothing creep under a heavy crate on a slope", function()
    for _, mass in ipairs { 30, 100, 1000 } do
      for planks = 1, 3 do
        local world = ground()
        world:set_gravity(10 * r2.sin(0.3), -10 * r2.cos(0.3))
        world:set_can_sleep(false)
        for i = 1, planks do
          world:add_body { shape = r2.box(4, 0.3), mass = 1, position = { 0, 0.3 * i - 0.15 } }
        end
        local crate = world:add_body { shape = r2.box(3, 0.5), mass = mass, position = { 0, 0.3 * planks + 0.25 } }
        support.run(world, 3)
        local start = support.x(crate)
        support.run(world, 10)
        support.near(start, 5e-4, support.x(crate))
      end
    end
  end)

  it("holds a block of touching boxes together under a slab", function()
    for _, size in ipairs { { 5, 3 }, { 6, 3 }, { 5, 4 } } do
      for _, mass in ipairs { 100, 300, 500 } do
        for drop = 0.04, 0.21, 0.08 do
          local world, boxes, columns, rows = ground(), {}, size[1], size[2]
          for i = 0, columns * rows - 1 do
            local position = { i % columns / 2, 0.25 + math.floor(i / columns) / 2 }
            boxes[world:add_body { shape = r2.box(0.5, 0.5), mass = 1, position = position }] = position[1]
          end
          local position = { (columns - 1) / 4 + 0.03, rows / 2 + 0.5 + drop }
          world:add_body { shape = r2.box(columns / 2, 1), mass = mass, position = position }
          support.run(world, 4)
          for box, x in pairs(boxes) do
            support.near(x, 0.25, support.x(box))
          end
        end
      end
    end
  end)

  -- The ground's normal impulses are the weight's, less the change of vertical momentum.
  it("takes no more from a tumbling chain than Coulomb allows", function()
    local friction = math.sqrt(0.1 * 0.6)
    for _, rate in ipairs { 30, 60, 120 } do
      for seed = 1, 10 do
        local world, random = ground { friction = 0.1 }, support.random(seed)
        local speed = random(8, 16)
        local links = add_chain(world, 12, 0.2, function() return speed + random(0, 0.2) end)
        local function velocity()
          local x, y = 0, 0
          for _, link in ipairs(links) do
            local vx, vy = link:velocity()
            x, y = x + vx / #links, y + vy / #links
          end
          return x, y
        end
        local before = velocity()
        for _ = 1, 2 * rate do
          world:step(1 / rate)
        end
        local x, y = velocity()
        assert(before - x < 1.05 * friction * (y + 20), ("seed %d: %g m/s became %g"):format(seed, before, x))
      end
    end
  end)
end)
