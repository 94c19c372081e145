-- Each type of joint against closed forms.
local r2 = require "rigid2d"
local support = require "spec.support"
local near, run, x_of, y_of, DT = support.near, support.run, support.x, support.y, support.DT

local G, PI = 10, math.pi

local function space() return r2.world { can_sleep = false } end

local function earth() return r2.world { gravity = { 0, -G }, can_sleep = false } end

local function block(world, x, y, mass, inertia)
  return world:add_body { position = { x, y }, mass = mass or 1, inertia = inertia or 1 }
end

-- The mean time between downward zero crossings of `measure`.
local function period(world, seconds, measure)
  local last, first_time, last_time, count = measure(), nil, nil, -1
  run(world, seconds, function(step)
    local now = measure()
    if last > 0 and now <= 0 then
      last_time, count = (step + now / (last - now)) * DT, count + 1
      first_time = first_time or last_time
    end
    last = now
  end)
  return (last_time - first_time) / count
end

local function greatest(world, seconds, measure)
  local most = -math.huge
  run(world, seconds, function() most = math.max(most, measure()) end)
  return most
end

local function bound(object, method)
  return function() return (object[method](object)) end
end

describe("a revolute joint", function()
  local function hinge(world, body, options)
    options.type, options.b, options.anchor = "revolute", body, options.anchor or { 0, 0 }
    return world:add_joint(options)
  end

  it("swings with the period of a compound pendulum", function()
    local world = earth()
    local bob = block(world, 2 * math.sin(0.05), -2 * math.cos(0.05), 3, 1.5)
    hinge(world, bob, {})
    near(2 * PI * math.sqrt((1.5 + 3 * 4) / (3 * G * 2)), 0.002, period(world, 15, bound(bob, "position")))
  end)

  it("bears the weight, and the centripetal force", function()
    local world = earth()
    local joint = hinge(world, block(world, 0, -2, 3), {})
    run(world, 1)
    near({ 0, 3 * G, 0 }, 1e-3, joint:reaction())
    world = space()
    local bob = world:add_body { position = { 2, 0 }, mass = 3, inertia = 1, velocity = { 0, 4 }, angular_velocity = 2 }
    joint = hinge(world, bob, {})
    run(world, 0.2)
    local fx, fy = joint:reaction()
    near(3 * 2 * 2 ^ 2, 0.2, math.sqrt(fx * fx + fy * fy))
  end)

  it("has a motor that accelerates by its torque, up to its speed", function()
    local world = space()
    local joint = hinge(world, block(world, 0, 0, 1, 2), { motor = { speed = 3, max_torque = 4 } })
    run(world, 1)
    near({ 2, 1 }, 0.01, joint:speed(), joint:angle())
    near({ 0, 0, 4 }, 1e-4, joint:reaction())
    run(world, 9)
    near(3, 1e-5, joint:speed())
    near(0.75 * 3 + 8.5 * 3, 0.01, joint:angle())
  end)

  it("has a motor that holds a load up to its stall torque", function()
    for _, case in ipairs { { 61, 0 }, { 47, -1 } } do
      local world = earth()
      local joint = hinge(world, block(world, 2, 0, 3), { motor = { speed = 0, max_torque = case[1] } })
      run(world, 0.1)
      near(case[2] * 0.1, 1e-4, joint:speed())
      near(math.min(case[1], 60), 0.01, select(3, joint:reaction()))
    end
  end)

  it("drives and stops a small body on a long arm at once", function()
    for _, radius in ipairs { 0.5, 0.05, 0.005 } do
      local world = earth()
      local bob = world:add_body { shape = r2.circle(radius), mass = 1, position = { 2, 0 } }
      local joint = hinge(world, bob, { motor = { speed = 1, max_torque = 1e4 }, limits = { -1, 0.5 } })
      run(world, 0.25)
      near({ 1, 0.25 }, 0.01, joint:speed(), joint:angle())
      joint:set_motor(nil)
      run(world, 2)
      near({ 2 * math.cos(1), -2 * math.sin(1) }, 0.002, bob:position())
    end
  end)

  it("stops at either limit, however many turns away", function()
    local world = space()
    local joint = hinge(world, block(world, 0, 0), { motor = { speed = 30, max_torque = 100 }, limits = { -7, 20 } })
    near(20, 0.002, greatest(world, 2, bound(joint, "angle")))
    joint:set_motor_speed(-30)
    run(world, 2)
    near({ -7, 0 }, 0.002, joint:angle(), joint:speed())
  end)

  it("has a spring whose hertz are those of the reduced inertia", function()
    local world = space()
    local a, b = block(world, 0, 0, 1, 2), block(world, 0, 0, 1, 5)
    local joint = hinge(world, b, { a = a, spring = { hertz = 2, damping_ratio = 0, target = 0.3 } })
    near(0.5, 0.001, period(world, 5, function() return joint:angle() - 0.3 end))
    near(0, 1e-4, 2 * a:angular_velocity() + 5 * b:angular_velocity())
  end)

  it("has a spring that yields by torque over stiffness", function()
    local world = space()
    local body = block(world, 1, 0)
    local joint = hinge(world, body, { spring = { stiffness = 50, damping = 20 } })
    run(world, 4, function() body:add_torque(10) end)
    near(0.2, 1e-4, joint:angle())
  end)
end)

describe("a prismatic joint", function()
  local function slide(world, body, options)
    options.type, options.b, options.anchor, options.axis = "prismatic", body, { 0, 0 }, options.axis or { 0, 1 }
    return world:add_joint(options)
  end

  it("slides down an incline, and bears the rest", function()
    local world = earth()
    local body = block(world, 1, 0, 2, 0.001)
    local joint = slide(world, body, { axis = { 4, -3 } })
    run(world, 1)
    near({ 6, 3, 0 }, 0.015, joint:speed(), joint:translation(), body:angle())
    near({ 16 * 0.6, 16 * 0.8, 16 * 0.8 }, 0.01, joint:reaction())
  end)

  it("has a motor that lifts up to its stall force", function()
    for _, case in ipairs { { 100, 1 }, { 20, 0 }, { 18, -1 } } do
      local world = earth()
      local joint = slide(world, block(world, 0.5, 0, 2), { motor = { speed = 1, max_force = case[1] } })
      run(world, 1)
      near(case[2], 1e-3, joint:speed())
    end
  end)

  it("stops at its limits without passing them", function()
    local world = earth()
    local body = block(world, 0, 0, 2)
    local joint = slide(world, body, { limits = { -1, 2 } })
    body:set_velocity(0, 100)
    assert.is_true(greatest(world, 3, bound(joint, "translation")) < 2.001)
    near(-1, 1e-3, joint:translation())
    near({ 0, 2 * G, 0 }, 1e-3, joint:reaction())
  end)

  it("has a spring that keeps its frequency and its energy", function()
    local world = space()
    local a, b = block(world, 0, 0, 2), block(world, 0, 0, 6)
    local joint = slide(world, b, { a = a, spring = { hertz = 1, damping_ratio = 0, target = 0.5 } })
    near(1, 0.001, period(world, 10, function() return joint:translation() - 0.5 end))
    near(1, 0.003, greatest(world, 1, bound(joint, "translation")))
  end)

  it("has a spring that overshoots as its damping ratio says", function()
    local world = space()
    local joint = slide(world, block(world, 0, 0), { spring = { hertz = 1, damping_ratio = 0.2, target = 1 } })
    near(1 + math.exp(-PI * 0.2 / math.sqrt(1 - 0.04)), 0.005, greatest(world, 1, bound(joint, "translation")))
  end)

  it("turns its axis with a, and flings a bead outward", function()
    local world = space()
    local rod = world:add_body { type = "kinematic", angular_velocity = 1 }
    local bead = world:add_body { position = { 1, 0 }, inertia = 1, velocity = { 0, 1 }, angular_velocity = 1 }
    local joint = world:add_joint { type = "prismatic", a = rod, b = bead, anchor = { 1, 0 }, axis = { 2, 0 } }
    run(world, 1)
    local cosh, sinh = (math.exp(1) + math.exp(-1)) / 2, (math.exp(1) - math.exp(-1)) / 2
    near({ cosh - 1, sinh }, 0.01, joint:translation(), joint:speed())
    near({ math.cos(1), math.sin(1) }, 1e-6, joint:axis())
  end)
end)

describe("a wheel joint", function()
  local function axle(world, body, options)
    options.type, options.b, options.anchor, options.axis = "wheel", body, { 0, 0 }, { 0, 1 }
    return world:add_joint(options)
  end

  it("sags on its spring, as far as its limit", function()
    local world = earth()
    local joint = axle(world, block(world, 0, 0, 4), { spring = { hertz = 1, damping_ratio = 1 } })
    run(world, 4)
    near(-G / (2 * PI) ^ 2, 1e-4, joint:translation())
    joint:set_limits { -0.1, 0.1 }
    run(world, 1)
    near(-0.1, 1e-3, joint:translation())
    near({ 0, 4 * G, 0 }, 0.01, joint:reaction())
  end)

  it("spins freely on its axis, or by its motor", function()
    local world = space()
    local wheel = block(world, 0, 0, 1, 2)
    local joint = axle(world, wheel, {})
    wheel:set_angular_velocity(5)
    wheel:set_velocity(3, 1)
    run(world, 1)
    near({ 0, 1, 5 }, 1e-3, wheel:pose())
    joint:set_motor { speed = 0, max_torque = 4 }
    run(world, 1)
    near(3, 1e-3, joint:speed())
  end)

  it("drives a car at its wheels' rolling speed", function()
    local world = support.floored()
    local chassis = world:add_body { shape = r2.box(2, 0.4), position = { 0, 0.9 } }
    for x = -1, 1, 2 do
      world:add_joint {
        type = "wheel",
        a = chassis,
        b = world:add_body { shape = r2.circle(0.4), position = { x, 0.4 } },
        anchor = { x, 0.4 },
        axis = { 0, 1 },
        spring = { hertz = 4 },
        motor = { speed = -10, max_torque = 1 },
      }
    end
    run(world, 5)
    near({ 4, 0 }, 0.01, chassis:velocity())
  end)
end)

describe("a distance joint", function()
  local function rod(world, body, options)
    options.type, options.b, options.anchor_a, options.anchor_b = "distance", body, { 0, 0 }, { body:position() }
    return world:add_joint(options)
  end

  it("swings with the period of a simple pendulum", function()
    local world = earth()
    local bob = block(world, 3 * math.sin(0.05), -3 * math.cos(0.05))
    rod(world, bob, {})
    near(2 * PI * math.sqrt(3 / G), 0.002, period(world, 15, bound(bob, "position")))
    near(3 * math.sin(0.05), 0.001, greatest(world, 4, bound(bob, "position")))
  end)

  it("pushes as well as pulls, and goes to a new length", function()
    local world = earth()
    local body = block(world, 0, 2, 5)
    local joint = rod(world, body, {})
    run(world, 1)
    near({ 0, 5 * G, 0 }, 0.01, joint:reaction())
    joint:set_length(3)
    near(3, 1e-3, greatest(world, 1, bound(joint, "translation")))
  end)

  it("obeys Hooke's law", function()
    local world = earth()
    local body = block(world, 0, -2, 5)
    local joint = rod(world, body, { spring = { stiffness = 100 } })
    near(2 * PI * math.sqrt(5 / 100), 0.001, period(world, 10, function() return joint:translation() - 2.5 end))
    joint:set_spring { stiffness = 100, damping = 40, target = 1 }
    run(world, 5)
    near(-1.5, 1e-4, y_of(body))
  end)

  it("is free between its limits", function()
    local world = space()
    local body = block(world, 2, 0)
    local joint = rod(world, body, { limits = { 1, 4 } })
    body:set_velocity(1, 0)
    run(world, 1)
    near({ 3, 1 }, 1e-4, joint:translation(), joint:speed())
    run(world, 2)
    near(4, 1e-3, x_of(body))
    body:set_velocity(-9, 0)
    run(world, 1)
    near(1, 1e-3, x_of(body))
  end)

  it("keeps a chain calm with springs of any stiffness", function()
    for _, hertz in ipairs { 10, 30, 60, 200, 1e4 } do
      local world, last = earth(), nil
      for i = 1, 20 do
        local bead = block(world, i * 0.5, 0)
        local spring = { hertz = hertz, damping_ratio = 0 }
        world:add_joint {
          type = "distance",
          a = last,
          b = bead,
          anchor_a = { i * 0.5 - 0.5, 0 },
          anchor_b = { i * 0.5, 0 },
          spring = spring,
        }
        last = bead
      end
      local beads = world:bodies()
      local most = greatest(world, 10, function()
        local energy = 0
        for _, bead in ipairs(beads) do
          local vx, vy = bead:velocity()
          energy = energy + (vx * vx + vy * vy) / 2 + G * y_of(bead)
        end
        return energy
      end)
      assert.is_true(most < 1, ("%g Hz gained %g J"):format(hertz, most))
    end
  end)
end)

describe("a rope joint", function()
  it("lets a body fall freely, and then holds it", function()
    local world = earth()
    local body = block(world, 0, 1, 2)
    local joint = world:add_joint { type = "rope", b = body, anchor_a = { 0, 0 }, anchor_b = { 0, 1 }, length = 5 }
    run(world, 1)
    near({ 0, -G }, 1e-3, body:velocity())
    near({ 0, 0, 0 }, 0, joint:reaction())
    near(5, 1e-3, greatest(world, 1, bound(joint, "translation")))
    near({ 0, 2 * G, 0 }, 1e-3, joint:reaction())
  end)
end)

describe("a weld joint", function()
  it("bears a cantilever's weight and moment, however small the body", function()
    for _, inertia in ipairs { 1, 1e-2, 1e-4 } do
      local world = earth()
      local body = block(world, 2, 0, 3, inertia)
      local joint = world:add_joint { type = "weld", b = body, anchor = { 0, 0 } }
      run(world, 1)
      near({ 2, 0, 0 }, 1e-3, body:pose())
      near({ 0, 3 * G, 6 * G }, 0.01, joint:reaction())
    end
  end)

  it("makes two bodies move as one", function()
    local world = space()
    local a, b = block(world, -1, 0), block(world, 1, 0)
    world:add_joint { type = "weld", a = a, b = b, anchor = { 0.3, 0.4 } }
    b:add_impulse(0, 2)
    run(world, 1)
    near({ 0.5, 0.5 }, 1e-3, a:angular_velocity(), b:angular_velocity())
    near({ 0, 1 }, 1e-3, (x_of(a) + x_of(b)) / 2, (y_of(a) + y_of(b)) / 2)
  end)

  it("bends on its spring", function()
    local world = earth()
    local body = block(world, 0, 0, 1, 3)
    local joint = world:add_joint { type = "weld", b = body, anchor = { 0, 0 }, spring = { hertz = 2 } }
    body:set_angular_velocity(1)
    near(0.5, 0.001, period(world, 5, bound(joint, "angle")))
    near({ 0, 0 }, 1e-3, body:position())
  end)
end)

describe("a mouse joint", function()
  it("brings its anchor to the target, less the sag of its spring", function()
    local world = earth()
    local body = block(world, 0, 0, 4)
    local joint = world:add_joint { type = "mouse", b = body, anchor = { 0, 0 } }
    near({ 4000, 5 }, 0, joint:max_force(), joint:spring().hertz)
    joint:set_target(3, 2)
    run(world, 2)
    near({ 3, 2, 3, 2 - G / (10 * PI) ^ 2 }, 1e-4, joint:anchors())
    joint:set_spring(nil)
    run(world, 1)
    near({ 3, 2 }, 1e-4, body:position())
  end)

  it("pulls with max_force at most, and leaves a alone", function()
    local world = space()
    local a, b = block(world, 5, 5), block(world, 0, 0, 2)
    local joint =
      world:add_joint { type = "mouse", a = a, b = b, anchor = { 0, 0 }, target = { 30, 40 }, max_force = 10 }
    run(world, 1)
    near({ 3, 4 }, 1e-3, b:velocity())
    near({ 6, 8, 0 }, 1e-3, joint:reaction())
    near({ 5, 5, 0 }, 0, a:pose())
  end)

  it("leaves a thrown body its velocity", function()
    local world = space()
    local body = block(world, 0, 0)
    local joint = world:add_joint { type = "mouse", b = body, anchor = { 0, 0 } }
    run(world, 1, function(step) joint:set_target(6 * step * DT, 0) end)
    joint:destroy()
    near({ 6, 0 }, 0.3, body:velocity())
  end)
end)

describe("a motor joint", function()
  it("is friction at rest, the same in every direction", function()
    local world = space()
    local body = world:add_body { mass = 2, inertia = 3, velocity = { 3, 4 }, angular_velocity = 2 }
    world:add_joint { type = "motor", b = body, max_force = 5, max_torque = 3 }
    run(world, 1)
    near({ 1.5, 2 }, 1e-3, body:velocity())
    run(world, 2)
    near({ 3, 4, 2 }, 0.015, body:pose())
    near({ 0, 0 }, 1e-6, body:velocity())
  end)

  it("reaches its velocity relative to a, and keeps the momentum", function()
    local world = space()
    local a, b = block(world, 0, 0, 3), block(world, 2, 0, 1)
    world:add_joint { type = "motor", a = a, b = b, velocity = { 4, 0 }, max_force = 100 }
    run(world, 1)
    near({ -1, 3 }, 1e-4, a:velocity(), (b:velocity()))
  end)

  it("carries a body round on a turntable", function()
    local world = space()
    local turntable, body = world:add_body { type = "kinematic", angular_velocity = 1 }, block(world, 2, 0)
    local joint = world:add_joint { type = "motor", a = turntable, b = body, max_force = 1e4, max_torque = 1e4 }
    joint:set_angular_velocity(2)
    run(world, 1)
    near({ 2 * math.cos(1), 2 * math.sin(1), 3 }, 0.01, body:pose())
  end)
end)

describe("a gear joint", function()
  it("turns b by the ratio, and shares a torque by the reflected inertia", function()
    local world = space()
    local a, b = block(world, 0, 0, 1, 2), block(world, 3, 0, 1, 0.5)
    b:set_angle(7)
    local joint = world:add_joint { type = "gear", a = a, b = b, ratio = -4 }
    run(world, 2, function() a:add_torque(10) end)
    near(2 - DT, 1e-3, a:angular_velocity())
    near(7 - 4 * a:angle(), 1e-3, b:angle())
    near({ 0, 0, -2 }, 1e-3, joint:reaction())
  end)

  it("stays in mesh at large angles, and takes a new ratio without a jump", function()
    local world = space()
    local a = world:add_body { type = "kinematic", angle = 1e9, angular_velocity = 100 }
    local b = world:add_body { inertia = 1, angle = -3e9, angular_velocity = 10 }
    local joint = world:add_joint { type = "gear", a = a, b = b, ratio = 0.1 }
    run(world, 10)
    near(0.1 * (a:angle() - 1e9), 1e-4, b:angle() + 3e9)
    local before = b:angle()
    joint:set_ratio(0.3)
    run(world, 1)
    near(30, 1e-3, b:angle() - before)
  end)
end)

describe("a pulley joint", function()
  local function machine(mass_a, mass_b, ratio)
    local world = earth()
    local a, b = block(world, -1, 0, mass_a), block(world, 1, 0, mass_b)
    local joint = world:add_joint {
      type = "pulley",
      a = a,
      b = b,
      anchor_a = { -1, 0.5 },
      anchor_b = { 1, 0.5 },
      ground_a = { -1, 20 },
      ground_b = { 1, 20 },
      ratio = ratio,
    }
    return world, a, b, joint
  end

  it("is Atwood's machine", function()
    local world, a, b, joint = machine(3, 2)
    run(world, 1)
    near({ 0, -G / 5 }, 1e-3, a:velocity())
    near(0, 1e-3, y_of(a) + y_of(b))
    near({ 0, 2 * 3 * 2 * G / 5, 0 }, 0.01, joint:reaction())
  end)

  it("balances masses in its ratio, and trades distance for it", function()
    local world, a, b = machine(1, 3, 3)
    run(world, 1)
    near({ 0, 0 }, 1e-3, y_of(a), y_of(b))
    a:add_impulse(0, -4)
    run(world, 1)
    near({ -3, 1 }, 0.01, y_of(a), y_of(b))
  end)

  it("goes slack", function()
    local world, a, b = machine(1, 1)
    a:set_velocity(0, 8)
    run(world, 0.25)
    near({ 0, -G / 4 }, 1e-3, b:velocity())
  end)
end)
