local r2 = require "rigid2d"
local support = require "spec.support"

describe("a swarm of bouncing balls, which is many small groups,", function()
  local function play(threads)
    local world, rand, ball = r2.world { threads = threads }, support.random(1), r2.circle(0.25)
    for i = 0, 9999 do
      local position, velocity = { i % 100 * 2, math.floor(i / 100) * 2 }, { rand(-8, 8), rand(-8, 8) }
      world:add_body { shape = ball, restitution = 0.9, position = position, velocity = velocity }
    end
    support.run(world, 0.5)
    return world:hash()
  end

  it("gives the same bits on any number of threads", function() assert.equal(play(1), play(4)) end)
end)

describe("bridges under falling crates, which are groups with clusters,", function()
  local function add_bridge(world, y, rand)
    local plank, crate, last = r2.box(1, 0.2), r2.box(0.6, 0.6), nil
    for i = 1, 20 do
      local body = world:add_body { shape = plank, position = { i - 0.5, y } }
      world:add_joint { type = "revolute", a = last, b = body, anchor = { i - 1, y } }
      world:add_body { shape = crate, position = { i - 0.5, y + rand(0.5, 5) }, density = rand(0.2, 3) }
      last = body
    end
    world:add_joint { type = "revolute", b = last, anchor = { 20, y } }
  end

  -- A restore makes the solver choose its groups anew.
  local function play(restores)
    local world, rand = r2.world { gravity = { 0, -10 } }, support.random(2)
    for level = 1, 40 do
      add_bridge(world, 10 * level, rand)
    end
    support.run(world, 1.5, function()
      if restores then world:restore(world:checkpoint()) end
    end)
    return world:hash()
  end

  it("give the same bits however they are grouped", function() assert.equal(play(false), play(true)) end)
end)
