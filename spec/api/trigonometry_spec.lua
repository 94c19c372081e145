local r2 = require "rigid2d"
local support = require "spec.support"
local fails, near = support.fails, support.near

local atan2 = math.atan2 or math.atan -- luacheck: ignore

for _, name in ipairs { "sin", "cos" } do
  describe("r2." .. name, function()
    it("agrees with math." .. name, function()
      local random = support.random(1)
      for _, range in ipairs { 1e-6, 1, 10, 1e6 } do
        for _ = 1, 2000 do
          local angle = random(-range, range)
          near(math[name](angle), 1e-15, r2[name](angle))
        end
      end
    end)

    it("is exact at 0", function() assert.equal(name == "sin" and 0 or 1, r2[name](0)) end)

    it("refuses what is not a finite number", function()
      fails(function() r2[name](0 / 0) end, name, "finite")
      fails(function() r2[name] {} end, name, "number")
    end)
  end)
end

describe("r2.atan2", function()
  it("agrees with math's in every quadrant", function()
    local random = support.random(2)
    for _ = 1, 5000 do
      local y, x = random(-1, 1) * 10 ^ random(-8, 8), random(-1, 1) * 10 ^ random(-8, 8)
      near(atan2(y, x), 1e-15, r2.atan2(y, x))
    end
  end)

  it("gives the axes their angles, and the origin 0", function()
    near({ 0, math.pi / 2, math.pi }, 0, r2.atan2(0, 1), r2.atan2(1, 0), r2.atan2(0, -1))
    near({ -math.pi / 2, 0 }, 0, r2.atan2(-1, 0), r2.atan2(0, 0))
  end)

  it("refuses what is not a finite number", function()
    fails(function() r2.atan2(1, math.huge) end, "atan2", "finite")
    fails(function() r2.atan2(1) end, "atan2", "number")
  end)
end)
