local ours = require "rigid2d.love.physics"
local random_calls = require "spec.love.random_calls"

local SEEDS = tonumber(os.getenv "SEEDS") or 1000

-- One object of each type.
local function zoo(physics)
  local world = physics.newWorld()
  local a, b = physics.newBody(world, 0, 0, "dynamic"), physics.newBody(world, 5, 0, "dynamic")
  local circle = physics.newCircleShape(9)
  local fixture = physics.newFixture(a, circle)
  physics.newFixture(b, circle)
  world:update(0.01)
  local hinge, slider = physics.newRevoluteJoint(a, b, 0, 0, true), physics.newPrismaticJoint(b, a, 0, 0, 1, 0, true)
  return {
    world,
    a,
    fixture,
    world:getContacts()[1],
    circle,
    physics.newRectangleShape(1, 1),
    physics.newEdgeShape(0, 0, 9, 9),
    physics.newChainShape(false, 0, 0, 9, 9),
    hinge,
    slider,
    physics.newGearJoint(hinge, slider, 1, true),
    physics.newDistanceJoint(a, b, 0, 0, 5, 0),
    physics.newRopeJoint(a, b, 0, 0, 5, 0, 9),
    physics.newPulleyJoint(a, b, 0, -9, 5, -9, 0, 0, 5, 0),
    physics.newWheelJoint(a, b, 0, 0, 0, 1),
    physics.newWeldJoint(a, b, 0, 0),
    physics.newFrictionJoint(a, b, 0, 0),
    physics.newMotorJoint(a, b),
    physics.newMouseJoint(a, 0, 0),
  }
end

describe("rigid2d.love.physics, beside love.physics,", function()
  it("has every function and method", function()
    local missing, our_zoo, count = {}, zoo(ours), 0
    local function compare(prefix, their_table, our_table)
      for name, value in pairs(their_table) do
        count = count + 1
        if type(our_table[name]) ~= type(value) and name ~= "__gc" then missing[#missing + 1] = prefix .. name end
      end
    end
    compare("love.physics.", love.physics, ours)
    for i, object in ipairs(zoo(love.physics)) do
      compare(our_zoo[i]:type() .. ":", object.__index, our_zoo[i].__index)
    end
    assert.are.same({}, missing)
    assert.is_true(count > 285)
  end)

  it("gives the same answers to random calls", function()
    local called, problems, count = {}, {}, 0
    for seed = 1, SEEDS do
      local ok, problem = pcall(random_calls, love.physics, ours, seed, called)
      if not ok then problems[#problems + 1] = ("seed %d: %s"):format(seed, problem) end
    end
    for _ in pairs(called) do
      count = count + 1
    end
    assert.are.equal("", table.concat(problems, "\n"))
    assert.is_true(count > 300)
  end)
end)
