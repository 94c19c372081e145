-- No motor, however strong, beats a limit or a wall.
local F = require "spec.physics.family"
local r2 = require "rigid2d"
local law = F.laws(it)
local run, x, y, length = F.run, F.x, F.y, F.length
local abs, max = math.abs, math.max
local CRATE = r2.box(1, 1)

law("motor_at_limit", 0.06, "rad past it", { { 2, 10, 40 }, { 1e2, 1e4, 1e7, 1e9 } }, function(rate, torque)
  local world, most = F.world(0), 0
  local flipper = world:add_body { shape = r2.box(1, 0.2), position = { 0.5, 0 } }
  world:add_joint {
    type = "revolute",
    a = world:add_body { type = "static" },
    b = flipper,
    anchor = { 0, 0 },
    limits = { -0.5, 0.5 },
    motor = { speed = rate, max_torque = torque },
  }
  run(world, 3, function() most = max(most, abs(flipper:angle())) end)
  return abs(most - 0.5)
end)
law("piston_at_wall", 0.03, "m into it", { { 1e3, 5e4, 1e7 }, { 0, 2 } }, function(force, crates)
  local world = F.world(0)
  world:add_body { type = "static", shape = r2.box(1, 4), position = { 2 + crates, 0 } }
  for i = 1, crates do
    world:add_body { shape = CRATE, position = { 1 + i, 0 } }
  end
  local ram = world:add_body { shape = CRATE }
  world:add_joint {
    type = "prismatic",
    b = ram,
    anchor = { 0, 0 },
    axis = { 1, 0 },
    motor = { speed = 5, max_force = force },
  }
  run(world, 4)
  return abs(x(ram) - 1)
end)
law("gear", 0.01, "relative error of the driven speed", { { 2, 20, 45, -200 } }, function(ratio)
  local world, worst = F.world(0), 0
  local a, b = world:add_body { shape = r2.circle(1) }, world:add_body { shape = r2.circle(0.5), position = { 3, 0 } }
  world:add_joint { type = "revolute", b = a, anchor = { 0, 0 }, motor = { speed = 3, max_torque = 1e5 } }
  world:add_joint { type = "revolute", b = b, anchor = { 3, 0 } }
  world:add_joint { type = "gear", a = a, b = b, ratio = ratio }
  run(world, 4)
  run(world, 2, function() worst = max(worst, abs(b:angular_velocity() / (3 * ratio) - 1)) end)
  return worst
end)
local function car(world, mass, height, vx, vy, kind)
  local chassis, wheels =
    world:add_body {
      shape = r2.box(2.6, 0.5),
      density = mass / 1.3,
      position = { 0, height + 0.8 },
      velocity = { vx, vy },
    }, {}
  for _, at in ipairs { -1.1, 1.1 } do
    wheels[at] =
      world:add_body { shape = r2.circle(0.35), density = 26, position = { at, height }, velocity = { vx, vy } }
    world:add_joint(kind == "revolute" and { type = kind, a = chassis, b = wheels[at], anchor = { at, height } } or {
      type = "wheel",
      a = chassis,
      b = wheels[at],
      anchor = { at, height },
      axis = { 0, 1 },
      spring = { hertz = 6 },
      limits = { -0.2, 0.2 },
    })
  end
  return chassis, wheels
end
law(
  "hard_landing",
  0.04,
  "m that a wheel leaves its travel",
  { { 100, 400, 2000 }, { 10, 20 }, { 0, 0.3 } },
  function(mass, fall, slope)
    local world, worst = F.world(10), 0
    world:add_body { type = "static", shape = r2.box(200, 2), angle = slope, position = { 0, -1 } }
    local chassis, wheels = car(world, mass, 2.2, 15, -fall)
    run(world, 1, function()
      for at, wheel in pairs(wheels) do
        local lx, ly = chassis:to_local(wheel:position())
        worst = max(worst, abs(lx - at), abs(ly + 0.8) - 0.2)
      end
    end)
    return worst
  end
)
law(
  "torn_joint",
  3,
  "m that a car jumps when its chassis alone is moved",
  { { "wheel", "revolute" }, { 2, 50 } },
  function(kind, far)
    local world, top = F.floored(), 0
    local chassis, wheels = car(world, 20, 0.35, 0, 0, kind)
    run(world, 1)
    chassis:set_position(far, y(chassis))
    run(world, 20, function() top = max(top, y(chassis) - 1.15) end)
    assert(length(x(chassis) - x(wheels[1.1]), y(chassis) - y(wheels[1.1])) < 2, "the wheels never came")
    return top
  end
)
