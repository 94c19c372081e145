-- Coulomb's law in scenes that the direct solver takes up.
local props = require "spec.physics.props"
local r2 = require "rigid2d"
local support = require "spec.support"
local add_chain = props.add_chain

describe("friction under a load", function()
  it("keeps crates flat when they queue on a conveyor", function()
    for _, rate in ipairs { 30, 60 } do
      for _, count in ipairs { 15, 30, 50 } do
        local crates, world, belt = {}, support.floored()
        belt:collider():set_surface_speed(2)
        world:add_body { type = "static", shape = r2.box(1, 10), position = { 0.5, 5 }, friction = 0 }
        for i = 1, count do
          crates[i] = world:add_body { shape = r2.box(1, 0.6), position = { -1.2 * i, 0.3 } }
        end
        for _ = 1, 10 * rate do
          world:step(1 / rate)
          for _, crate in ipairs(crates) do
            assert(support.y(crate) < 0.4, ("one of %d has risen, at %d steps a second"):format(count, rate))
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
          local world = support.floored()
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
        local world = support.floored()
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
        local world = support.floored()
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
          local world, boxes, columns, rows = support.floored(), {}, size[1], size[2]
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
        local random, world, floor = support.random(seed), support.floored()
        floor:collider():set_friction(0.1)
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
