local r2 = require "rigid2d"
local support = require "spec.support"
local garbage, DT = support.garbage, support.DT

local function crates(count)
  local world, floor = support.floored { layers = { "crate" }, can_sleep = false }
  for i = 1, count do
    world:add_body { shape = r2.box(1, 1), position = { 1.5 * i - 190, 0.5 }, layer = "crate", data = i }
  end
  world:step(DT)
  return world, floor
end

describe("no garbage comes from", function()
  local world, floor, body
  before_each(function()
    world, floor = crates(10)
    body = world:bodies()[2]
  end)

  it("steps and updates", function()
    local function callback() end
    assert.equal(
      0,
      garbage(function()
        world:step(DT)
        world:update(3 * DT, callback, callback)
      end)
    )
  end)

  it("getters and setters", function()
    local getters = {}
    for _, object in ipairs { world, body, body:collider() } do
      local methods = getmetatable(object).__index
      for name, getter in pairs(methods) do
        local setter = methods["set_" .. name]
        local has_arguments = name == "collides" or name == "tile" or name == "material"
        if setter and not has_arguments then getters[#getters + 1] = { object, getter, setter } end
      end
    end
    assert.is_true(#getters > 30)
    assert.equal(
      0,
      garbage(function()
        for _, each in ipairs(getters) do
          each[3](each[1], each[2](each[1]))
        end
        body:add_force(body:to_local(body:center_of_mass()))
        body:collider():body():interpolated()
      end)
    )
  end)

  it("rays and touching, with or without a filter", function()
    local filter, hits = { layers = { "default", "crate" }, ignore = { body }, inside = true }, 0
    local x = support.x(body)
    assert.equal(
      0,
      garbage(function()
        local found = world:raycast(x, 5, x, -5) and world:raycast(x, 5, x, -5, "crate") and floor:touching "crate"
        if found and world:raycast(x, 5, x, -5, filter) == floor:collider() then hits = hits + 1 end
      end)
    )
    assert.equal(3, hits)
  end)

  it("a checkpoint that is reused, or a restore", function()
    local checkpoint = world:checkpoint()
    assert.equal(0, garbage(function() world:restore(world:checkpoint(checkpoint)) end))
  end)

  for name, loop in pairs {
    events = function(of) return of:events "begin" end,
    contacts = function(_, of) return of:contacts() end,
  } do
    it("the rows of a loop over " .. name, function()
      local function cost(count)
        local of, under = crates(count)
        assert.equal(count, #support.rows(loop(of, under)))
        return garbage(function()
          for collider in loop(of, under) do
            collider:data()
          end
        end)
      end
      assert.equal(cost(2), cost(200))
    end)
  end
end)
