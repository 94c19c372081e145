-- Things hold what is put on them, and throw nothing.
local F = require "spec.physics.family"
local r2 = require "rigid2d"
local law = F.laws(it)
local run, x, y, speed, length = F.run, F.x, F.y, F.speed, F.length
local abs, max, sin, cos = math.abs, math.max, math.sin, math.cos
local CRATE = r2.box(1, 1)

local function bridge(planks, load, bend)
  local world = F.world(10)
  local bank = world:add_body { type = "static" }
  local previous, px, py, bodies = bank, 0, 0, {}
  for i = 1, planks do
    local a = bend * (2 * (i - 0.5) / planks - 1)
    local plank = world:add_body {
      shape = r2.box(1, 0.25),
      density = 4,
      angle = a,
      position = { px + cos(a) / 2, py + sin(a) / 2 },
    }
    world:add_joint { type = "revolute", a = previous, b = plank, anchor = { px, py } }
    previous, px, py, bodies[i] = plank, px + cos(a), py + sin(a), plank
  end
  world:add_joint { type = "revolute", a = previous, b = bank, anchor = { px, py } }
  bodies[planks + 1] = load > 0
      and world:add_body {
        shape = r2.box(3, 1),
        density = load / 3,
        position = { px / 2, y(bodies[math.floor(planks / 2)]) + 0.75 },
      }
    or nil
  return world, bodies
end
law(
  "bridge_throw",
  0.02,
  "m of height that its energy gain is worth",
  { { 20, 30, 60, 120 }, { 0, 20, 50, 500 }, { 0, 0.2 } },
  function(planks, load, bend)
    local world, bodies = bridge(planks, load, bend)
    local start, gain = F.energy(bodies, 10), 0
    run(world, 10, function() gain = max(gain, F.energy(bodies, 10) - start) end)
    return gain / (10 * (planks + load))
  end
)
law("bridge_sag", 0.04, "of its span, built taut", { { 20, 60, 120 }, { 20, 500 } }, function(planks, load)
  local world, bodies = bridge(planks, load, 0)
  local crate, middle = bodies[planks + 1], bodies[math.floor(planks / 2)]
  run(world, 10)
  assert(y(crate) > y(middle) + 0.55, "the crate went through")
  return -y(middle) / planks
end)

local function chain(links, ratio, dx, dy)
  local world, bodies, top = F.world(10), {}, nil
  local previous = world:add_body { type = "static" }
  for i = 0, links do
    local shape, at =
      i < links and r2.box(dx == 0 and 0.1 or 0.5, dx == 0 and 0.5 or 0.1) or CRATE, i < links and i + 0.5 or i
    bodies[i + 1] = world:add_body {
      shape = shape,
      density = i < links and 20 or ratio,
      group = 1,
      position = { dx * at / 2, dy * at / 2 },
    }
    local joint =
      world:add_joint { type = "revolute", a = previous, b = bodies[i + 1], anchor = { dx * i / 2, dy * i / 2 } }
    previous, top = bodies[i + 1], top or joint
  end
  return world, previous, bodies, top
end
law(
  "hanging_reaction",
  2,
  "times the weight, at its peak",
  { { 5, 10, 20, 200 }, { 10, 50, 1000 } },
  function(links, ratio)
    local world, _, _, top = chain(links, ratio, 0, -1)
    local peak, weight = 0, 10 * (links + ratio)
    run(world, 5, function() peak = max(peak, length(top:reaction()) / weight) end)
    assert(peak > 2 or abs(length(top:reaction()) / weight - 1) < 0.02, "it settles on a wrong reaction")
    return peak
  end
)
law(
  "swing_stretch",
  0.01,
  "of its length",
  { { 20, 95, 96, 200 }, { 100, 1000 }, { 30, 60, 120 } },
  function(links, ratio, rate)
    local world, ball = chain(links, ratio, 1, 0)
    local reach, far = 0, 0
    run(world, 14, function()
      reach, far = max(reach, length(ball:position())), max(far, -x(ball))
    end, rate)
    assert(far > 0.4 * links, "it did not swing to the far side")
    return reach / (links / 2) - 1
  end
)
law(
  "swing_energy",
  0.01,
  "gained, of its fall's",
  { { 8, 20, 50 }, { 1, 30, 1000 }, { 30, 60 } },
  function(links, ratio, rate)
    local world, _, bodies = chain(links, ratio, 1, 0)
    local gain = 0
    run(world, 10, function() gain = max(gain, F.energy(bodies, 10)) end, rate)
    return gain / (5 * links * (ratio + links / 2))
  end
)

law(
  "crush",
  0.03,
  "m sunk, with loose boxes alongside",
  { { 100, 1000 }, { 0, 48, 500 }, { 0, 2 } },
  function(ratio, row, drop)
    local world = F.floored()
    world:add_body { shape = CRATE, position = { 0, 0.5 } }
    local heavy = world:add_body { shape = CRATE, density = ratio, position = { 0, 1.5 + drop } }
    for i = 1, row do
      world:add_body { shape = r2.box(0.5, 0.5), position = { 0.25 + i * 0.51, 0.25 } }
    end
    run(world, 6)
    return abs(y(heavy) - 1.5)
  end
)
law("crate_on_pile", 0.1, "m sunk", { { 5, 20 }, { 30, 100 } }, function(rows, ratio)
  local world = F.floored()
  for side = -1, 1, 2 do
    world:add_body { type = "static", shape = r2.box(2, 60), position = { side * 4.9, 20 } }
  end
  for i = 0, 15 * rows - 1 do
    world:add_body { shape = r2.box(0.5, 0.5), position = { (i % 15 - 7) * 0.51, math.floor(i / 15) * 0.5 + 0.25 } }
  end
  local crate = world:add_body { shape = r2.box(2, 2), density = ratio / 16, position = { 0, rows / 2 + 1.2 } }
  run(world, 10)
  return abs(rows / 2 + 1 - y(crate))
end)
law("tower", 0.15, "m the top is from its place", { { 20, 60, 100 } }, function(count)
  local world, top = F.floored(), nil
  for i = 1, count do
    top = world:add_body { shape = CRATE, position = { i % 2 * 0.01, i - 0.5 } }
  end
  run(world, 20)
  return length(x(top), y(top) - count + 0.5)
end)
law(
  "jam_release",
  2,
  "m/s that squeezed boxes leave at",
  { { 1, 3, 10 }, { 0.05, 0.3 }, { "destroy", "retract" } },
  function(count, depth, how)
    local world, last = F.floored(), nil
    world:add_body { type = "static", shape = r2.box(2, 10), position = { -1, 5 } }
    for i = 1, count do
      last = world:add_body { shape = CRATE, position = { i - 0.5, 0.5 } }
    end
    local piston =
      world:add_body { type = "kinematic", shape = r2.box(1, 3), position = { count + 1, 1.6 }, velocity = { -1, 0 } }
    run(world, 0.5 + depth)
    piston:set_velocity(0, 0)
    run(world, 1)
    if how == "destroy" then
      piston:destroy()
    else
      piston:set_velocity(20, 0)
    end
    local fastest = 0
    run(world, 3, function() fastest = max(fastest, speed(last)) end)
    return fastest
  end
)
