local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails = support.near, support.fails

local BOX = r2.box(1, 2)

describe("world:add_character", function()
  it("has the documented defaults", function()
    local hero = r2.world({ gravity = { 0, 640 }, units_per_meter = 32 }):add_character { shape = BOX }
    near({ 0, -1 }, 0, hero:up())
    near(
      { math.pi / 4, 0, 3.2, 10 * 2 * 640 },
      1e-9,
      hero:max_slope(),
      hero:step_height(),
      hero:snap(),
      hero:push_force()
    )
    assert.equal("kinematic", hero:body():type())
  end)

  it("shares its body's id, data and lifetime", function()
    local world = r2.world()
    local plain, heroes = world:add_body {}, {}
    for i = 1, 3 do
      heroes[i] = world:add_character { shape = BOX, position = { 3 * i, 0 }, data = i }
    end
    local body = heroes[2]:body()
    assert.equal(2, body:data())
    assert.equal(heroes[2], body:character())
    assert.equal(heroes[2], world:character(body:id()))
    assert.is_nil(plain:character())
    assert.is_nil(world:character(plain:id()))
    body:destroy()
    assert.is_false(heroes[2]:valid())
    fails(function() heroes[2]:move(1, 0) end, "move", "destroyed")
    local listed = world:characters()
    assert.is_true(#listed == 2 and listed[1] == heroes[1] and listed[2] == heroes[3])
    heroes[1]:destroy()
    assert.equal(2, #world:bodies())
    near({ 1, 0 }, 1e-12, heroes[3]:move(1, 0))
  end)

  it("refuses bad options, and makes nothing", function()
    local world = r2.world()
    local function refuses(options, ...)
      options.shape = options.shape or BOX
      fails(function() world:add_character(options) end, "add_character", ...)
    end
    fails(function() world:add_character {} end, "add_character", "shape")
    refuses({ shape = r2.segment(0, 0, 0, 1) }, "shape has no area", "capsule")
    refuses({ position = { 0, 0 / 0 } }, "position")
    refuses({ up = { 0, 0 } }, "up")
    refuses({ max_slope = 45 }, "max_slope", "45")
    refuses({ step_height = -1 }, "step_height", "-1")
    refuses({ snap = -1 }, "snap", "-1")
    refuses({ push_force = math.huge }, "push_force")
    refuses({ mass = 0 }, "mass", "0")
    refuses({ group = -1 }, "group", "-1")
    refuses({ layer = "hero" }, "layer", "hero")
    refuses({ max_slop = 1 }, "max_slop", "max_slope")
    assert.equal(0, #world:bodies())
  end)
end)

describe("a character's", function()
  local world, floor, hero
  before_each(function()
    world, floor = support.floored { layers = { "ghost" } }
    hero = world:add_character { shape = BOX, position = { 0, 1 } }
  end)

  it("up follows gravity until it is given", function()
    hero:set_snap(0.3)
    world:set_gravity(5, 0)
    near({ -1, 0 }, 0, hero:up())
    hero:set_up(0, 2)
    world:set_gravity(-5, 0)
    near({ 0, 2 }, 0, hero:up())
    hero:set_up(nil)
    near({ 1, 0 }, 0, hero:up())
  end)

  it("up can be fixed at the direction that it has from gravity", function()
    hero:set_up(0, 1)
    world:set_gravity(5, 0)
    near({ 0, 1 }, 0, hero:up())
  end)

  it("layer decides what stops it", function()
    world:set_collides("ghost", "default", false)
    near({ 0, 0 }, 0, hero:move(0, -1))
    hero:set_layer "ghost"
    near({ 0, -1 }, 1e-12, hero:move(0, -1))
  end)

  it("moves show in queries at once", function()
    hero:move(20, 0)
    assert.equal(hero:body():collider(), world:query_point(20, 1)[1])
  end)

  it("ground is forgotten when it is destroyed", function()
    hero:move(0, 0)
    assert.equal(floor:collider(), (hero:on_ground()))
    floor:destroy()
    assert.is_nil(hero:on_ground())
  end)

  it("contacts are those of its body, with a mass or without", function()
    local crate = world:add_body { shape = r2.box(0.5, 0.5), position = { 0, 2.3 } }
    for _, mass in ipairs { false, 70 } do
      hero:set_mass(mass or nil)
      support.run(world, 0.5, function() hero:move(0, -0.01) end)
      local touched = {}
      for other, _, _, _, ny in hero:contacts() do
        touched[other] = ny
      end
      near({ -1, 1 }, 1e-6, touched[floor:collider()], touched[crate:collider()])
      assert.equal(crate:collider(), hero:touching { ignore = floor })
      assert.is_nil(hero:touching "ghost")
    end
  end)

  it("being enabled is its body's", function()
    hero:set_enabled(false)
    assert.same({ false, false, {} }, { hero:enabled(), hero:body():enabled(), world:query_point(0, 1) })
    hero:body():set_enabled(true)
    assert.is_true(hero:enabled())
  end)

  it("body can carry a sensor", function()
    hero:body():add_collider { shape = r2.circle(3), sensor = true }
    near({ 1, 0 }, 1e-12, hero:move(1, -1))
  end)

  it("collider may be given any shape with an area", function()
    local collider = hero:body():collider()
    for _, shape in ipairs { r2.tiles({ "." }, 1), r2.segment(0, 0, 1, 0) } do
      fails(function() collider:set_shape(shape) end, "set_shape", "shape has no area")
    end
    collider:set_shape(r2.tiles({ "##", "#." }, 0.5))
    near(1, 1e-9, hero:move(1, -2))
    world:step(support.DT)
    near(1, 1e-9, hero:position())
  end)

  it("body refuses to be moved in other ways", function()
    local body = hero:body()
    fails(function() body:set_type "dynamic" end, "set_type", "character", "move")
    fails(function() body:set_velocity(1, 0) end, "set_velocity", "character", "move")
    fails(function() body:set_angular_velocity(1) end, "set_angular_velocity", "character", "move")
    fails(function() body:move_to(1, 0) end, "move_to", "character")
    fails(function() body:collider():destroy() end, "destroy", "character")
    assert.is_true(body:collider():valid())
  end)

  it("methods refuse bad input, and change nothing", function()
    fails(function() hero:move(0 / 0, 0) end, "move", "motion")
    fails(function() hero:move(1e13, 0) end, "move", "motion", "1e+13")
    fails(function() hero:fits(3) end, "fits", "shape")
    fails(function() hero:set_max_slope(2) end, "set_max_slope", "2")
    fails(function() hero:set_shape(r2.segment(0, 0, 1, 0)) end, "set_shape", "no area")
    hero:body():set_enabled(false)
    fails(function() hero:move(1, 0) end, "move", "disabled")
    near({ math.pi / 4, 0, 1 }, 0, hero:max_slope(), hero:position())
  end)
end)
