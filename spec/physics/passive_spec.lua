-- What holds in any scene where nothing does work.
local scenes = require "spec.physics.random_scenes"
local support = require "spec.support"

local METRES, PIXELS, MIRRORED = { 1, 1 }, { 32, -32 }, { -1, 1 }

local function ragged_steps(seed)
  local random = support.random(seed + 1)
  return function() return random(0, 1) < 0.1 and random(1e-4, 2e-3) or random(1 / 240, 1 / 30) end
end

--- Returns the widest opening of a joint, in metres, and adds the joints' types to `kinds`.
local function play(seed, kinds)
  local springs, k = seed % 3 == 0, seed % 2 == 0 and METRES or PIXELS
  local scene, next_step = scenes.describe(seed, { springs = springs }), seed % 4 >= 2 and ragged_steps(seed)
  local world, bodies, joints = scenes.build(scene, k, false, springs)
  local start, widest = scenes.energy(scene, bodies, k), 0
  for _ = 1, 300 do
    world:step(next_step and next_step() or support.DT)
    -- Velocities lag half a substep behind positions, which shows as under a percent when a bounce turns them.
    local energy = scenes.energy(scene, bodies, k)
    assert(energy <= 1.01 * start + 0.01, ("seed %d: %g J became %g"):format(seed, start, energy))
    for _, joint in ipairs(joints) do
      widest = math.max(widest, scenes.opening(joint) / k[1])
      kinds[joint:type()] = true
    end
  end
  assert(widest < 0.1, ("seed %d: a joint opened by %g m"):format(seed, widest))
  world:destroy()
  return widest
end

describe("a random passive scene", function()
  it("keeps a hinge closed when one of its bodies is struck deep and bounces", function() play(5923, {}) end)

  it("gains no energy, and keeps its joints closed", function()
    local kinds, openings = {}, {}
    for seed = 1, 160 do
      openings[seed] = play(seed, kinds)
    end
    table.sort(openings)
    assert(openings[80] < 0.002 and openings[144] < 0.02, "the usual scene's widest opening has grown")
    for _, kind in ipairs(scenes.JOINTS) do
      assert(kinds[kind], kind)
    end
  end)

  --- Every body's velocity in metres a second, a step after anything first touched.
  local function after_first_impact(scene, k, reversed)
    local world, bodies = scenes.build(scene, k, reversed)
    for _ = 1, 200 do
      world:step(support.DT)
      if world:events "begin"() then break end
    end
    world:step(support.DT)
    local velocities, fastest = {}, 0.1
    for _, body in ipairs(bodies) do
      local vx, vy = body:velocity()
      velocities[#velocities + 1], velocities[#velocities + 2] = vx / k[1], vy / k[2]
      fastest = math.max(fastest, math.sqrt(vx * vx + vy * vy) / math.abs(k[1]))
    end
    world:destroy()
    return velocities, fastest
  end

  for name, variant in pairs { mirrored = { MIRRORED }, reordered = { METRES, true }, ["in pixels"] = { PIXELS } } do
    it("has the same first impact when " .. name, function()
      for seed = 1, 200 do
        local scene = scenes.describe(seed, { jointed = seed % 2 * 0.6 })
        local expected, fastest = after_first_impact(scene, METRES)
        support.near(expected, 0.01 * fastest, support.unpack((after_first_impact(scene, variant[1], variant[2]))))
      end
    end)
  end
end)
