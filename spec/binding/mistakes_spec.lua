-- What people get wrong with a physics engine, above all when they come from love.physics. Wrong types and numbers are
-- in entry_points_spec.lua; these are the slips of meaning and of timing.
local r2 = require "rigid2d"
local support = require "spec.support"
local DT, fails, near, run = support.DT, support.fails, support.near, support.run

describe("an ordinary mistake", function()
  local box = r2.box(1, 1)
  local world, floor, crate

  before_each(function()
    world, floor = support.floored { layers = { "player" } }
    crate = world:add_body { shape = box, position = { 0, 0.5 } }
  end)

  local function refused(title, action, ...)
    local fragments = { ... }
    it(title .. " is refused", function()
      local hash = world:hash()
      fails(action, support.unpack(fragments))
      assert.equal(hash, world:hash())
      run(world, 0.1)
      near({ 0, 0.5 }, 0.01, crate:position())
    end)
  end

  local function add(options)
    return function() world:add_body(options) end
  end

  local function join(options)
    return function()
      options.a, options.b = options.a and crate or floor, crate
      world:add_joint(options)
    end
  end

  refused("of gravity as the world's arguments", function() r2.world(0, 9.81) end, "r2.world", "argument 2")
  refused("of gravity as one number", function() r2.world { gravity = 9.81 } end, "gravity is 9.81", "a vector")
  refused("of a body's place as arguments", function() world:add_body(1, 2, "dynamic") end, "argument 2")
  refused("of x and y as keys", add { shape = box, x = 1, y = 2 }, "unknown key")
  refused("of a camel-case key", add { shape = box, fixedRotation = true }, "fixedRotation", '"fixed_rotation"')
  refused("of a capital in a type", add { type = "Static" }, '"Static"', '"static"')
  refused("of friction without a shape", add { friction = 0.2 }, "shape")
  refused("of a constructor for a shape", add { shape = r2.box }, "shape is a function")
  refused("of no mass", add { shape = box, mass = 0 }, "mass is 0", "at least")
  refused("of restitution in percent", add { shape = box, restitution = 80 }, "restitution is 80", "at most 1")
  refused("of a negative group", add { shape = box, group = -1 }, "group is -1", "above 0 ignore each other")
  refused("of a category number", add { shape = box, layer = 2 }, "layer is 2")
  refused("of a misspelt layer", add { shape = box, layer = "palyer" }, "palyer", "player")
  refused("of a mirroring scale", function() crate:set_scale(-1) end, "scale is -1", "at least")
  refused("of a rectangle's offset", function() r2.box(0, 0, 2, 2) end, "r2.box", "argument 4")
  refused("of a circle's offset", function() r2.circle(0, 0, 1) end, "r2.circle", "argument 2")
  refused("of corners as arguments", function() r2.polygon(0, 0, 1, 0, 0, 1) end, "a list of points")
  refused("of a concave polygon", function() r2.polygon { 0, 0, 4, 0, 4, 4, 2, 1, 0, 4 } end, "outline", "hull")
  refused("of a chain's loop flag first", function() r2.chain(true, { 0, 0, 1, 0 }) end, "points is true")
  refused("of a normalised zero vector", function() crate:add_force(0 / 0, 0 / 0) end, "force", "NaN", "finite")
  refused("of a point after a force", function() crate:add_force(1, 0, 2, 2) end, "body:add_force", "argument 3")
  refused("of a getter for a setter", function() crate:position(1, 2) end, "call set_position")
  refused("of a field for a setter", function() crate.position = { 1, 2 } end, "position", "set_position")
  refused("of a field of one's own", function() crate.health = 3 end, "health", "set_data")
  refused("of a step without a time", function() world:step() end, "dt is missing")
  refused("of a step back", function() world:step(-DT) end, "dt", "at least 0")
  refused("of iteration counts", function() world:step(DT, 8, 3) end, "world:step", "argument 2")
  refused("of the clock for a step", function() world:step(1.7e9) end, "dt", "at most 60")
  refused("of a callback for a ray", function() world:raycast(0, 5, 0, -5, print) end, "filter is a function")
  refused("of steering a dynamic body", function() crate:move_to(1, 1) end, "must be kinematic")
  refused("of joining a body to itself", join { type = "weld", a = true, anchor = { 0, 0 } }, "same body")
  refused("of a slide without an axis", join { type = "prismatic", anchor = { 0, 0 }, axis = { 0, 0 } }, "axis", "zero")
  refused("of limits back to front", join { type = "revolute", anchor = { 0, 0 }, limits = { 1, -1 } }, "low end")
  refused(
    "of a motor without a torque",
    join { type = "revolute", anchor = { 0, 0 }, motor = { speed = 1 } },
    "max_torque"
  )

  it("of a ray without length misses", function() assert.is_nil(world:raycast(5, 5, 5, 5)) end)

  it("of a body without a shape gives one that falls", function()
    local bare = world:add_body { position = { 5, 5 } }
    run(world, 1)
    near({ 0, -10 }, 0.01, bare:velocity())
  end)

  it("of pushing the ground moves nothing", function()
    floor:add_impulse(0, 1e6)
    floor:set_velocity(0, 5)
    run(world, 0.5)
    near({ 0, -1 }, 0, floor:position())
  end)

  it("of a frame that lasted an hour costs eight steps", function()
    assert.equal(8, world:update(3600))
    near({ 0, 0.5 }, 0.01, crate:position())
  end)

  it("of milliseconds for seconds lets nothing through the floor", function()
    crate:set_position(0, 5)
    for _ = 1, 10 do
      world:step(16)
      assert.is_true(support.y(crate) > 0)
    end
  end)

  it("of destroying each body in a loop over them works", function()
    for _, body in ipairs(world:bodies()) do
      body:destroy()
      body:destroy()
    end
    world:step(DT)
    assert.equal(0, #world:bodies())
  end)

  it("of using a joint whose body is gone says so", function()
    local joint = world:add_joint { type = "mouse", b = crate, anchor = { 0, 0.5 } }
    crate:destroy()
    fails(function() joint:set_target(1, 1) end, "joint:set_target", "destroyed")
  end)

  it("of a rope whose ends meet holds the body there", function()
    world:add_joint { type = "distance", b = crate, anchor_a = { 0, 0.5 }, anchor_b = { 0, 0.5 } }
    floor:destroy()
    run(world, 1)
    near({ 0, 0.5 }, 0.02, crate:position())
  end)
end)
