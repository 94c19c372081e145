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
