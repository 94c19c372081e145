local r2 = require "rigid2d"
local support = require "spec.support"
local near, run = support.near, support.run

local function crate(world, x, y, layer, group)
  return world:add_body { shape = r2.box(1, 1), position = { x, y }, layer = layer, group = group }
end

describe("layers", function()
  it("all collide at first, and set_collides goes both ways", function()
    local world = support.floored { layers = { "ghost", "crate" } }
    assert.is_true(world:collides("ghost", "default"))
    world:set_collides("ghost", "default", false)
    assert.is_false(world:collides("default", "ghost"))
    local ghost, solid = crate(world, 0, 0.5, "ghost"), crate(world, 3, 0.5, "crate")
    run(world, 1)
    near(-4.5, 0.03, support.y(ghost))
    near(0.5, 0.003, support.y(solid))
  end)

  it("can pass through themselves", function()
    local world = support.floored { layers = { "debris" } }
    world:set_collides("debris", "debris", false)
    crate(world, 0, 0.5, "debris")
    local upper = crate(world, 0, 2, "debris")
    run(world, 2)
    near(0.5, 0.003, support.y(upper))
  end)

  it("work up to the sixty-fourth, and no further", function()
    local world = support.floored()
    for i = 1, 63 do
      world:add_layer("layer " .. i)
    end
    support.fails(function() world:add_layer "one more" end, "64")
    world:set_collides("layer 63", "default", false)
    local last, middle = crate(world, 0, 0.5, "layer 63"), crate(world, 3, 0.5, "layer 31")
    run(world, 1)
    near({ -4.5, 0.5 }, 0.03, support.y(last), support.y(middle))
  end)

  it("must be declared", function()
    local world = r2.world { layers = { "player" } }
    support.fails(function() crate(world, 0, 0, "playr") end, "playr")
    support.fails(function() world:set_collides("player", "enemy", false) end, "enemy")
    assert.equal(0, #world:bodies())
  end)
end)

describe("groups", function()
  it("part only those that share one above 0", function()
    for _, case in ipairs { { 0, 0, 1.5 }, { 1, 2, 1.5 }, { 0, 2, 1.5 }, { 2, 2, 0.5 } } do
      local world = support.floored()
      crate(world, 0, 0.5, nil, case[1])
      local upper = crate(world, 0, 2, nil, case[2])
      run(world, 2)
      near(case[3], 0.005, support.y(upper))
    end
  end)

  it("are never negative", function()
    support.fails(function() crate(r2.world(), 0, 0, nil, -1) end, "group", "-1")
  end)
end)

describe("a change of filter", function()
  local changes = {
    ["the ledge's layer"] = function(_, ledge, _, solid) ledge:set_layer(solid and "default" or "ghost") end,
    ["the ledge's group"] = function(_, ledge, _, solid) ledge:set_group(solid and 0 or 7) end,
    ["the box's layer"] = function(_, _, box, solid) box:set_layer(solid and "crate" or "ghost") end,
    ["the table"] = function(world, _, _, solid) world:set_collides("crate", "default", solid) end,
  }
  local function scene()
    local world, ledge = support.floored { layers = { "ghost", "crate" } }
    world:set_collides("ghost", "crate", false)
    world:set_collides("ghost", "default", false)
    return world, ledge:collider(), crate(world, 0, 0.5, "crate", 7)
  end

  for name, change in pairs(changes) do
    it("through " .. name .. " drops a sleeper at once", function()
      local world, ledge, box = scene()
      run(world, 2)
      assert.is_false(box:awake())
      change(world, ledge, box:collider(), false)
      run(world, 0.5)
      near({ 0, -5 }, 1e-3, box:velocity())
    end)

    it("through " .. name .. " parts what overlaps, awake or asleep", function()
      for _, seconds in ipairs { 0.1, 2 } do
        local world, ledge, box = scene()
        change(world, ledge, box:collider(), false)
        box:set_gravity_scale(0)
        box:set_position(0, 0.3)
        run(world, seconds)
        near(0.3, 1e-9, support.y(box))
        change(world, ledge, box:collider(), true)
        run(world, 1)
        assert.is_true(support.y(box) > 0.49)
      end
    end)
  end
end)
