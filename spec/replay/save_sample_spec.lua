-- Every release must load this save whole. spec/samples/make_version_1.lua says what is in it.
local bytes = require "spec.replay.save_bytes"
local r2 = require "rigid2d"
local support = require "spec.support"
local near = support.near

describe("the version 1 sample", function()
  local world, named

  local function options_of(object, ...)
    local values = {}
    for _, name in ipairs { ... } do
      for _, value in ipairs { object[name](object) } do
        values[#values + 1] = value
      end
    end
    return values
  end

  --- As "kind a b", by their data.
  local function events()
    local found = {}
    for kind, a, b in world:events() do
      found[("%s %s %s"):format(kind, tostring(a:data()), tostring(b and b:data()))] = true
    end
    return found
  end

  before_each(function()
    world, named = r2.load(bytes.sample "version_1"), {}
    for _, list in ipairs { world:bodies(), world:joints() } do
      for _, object in ipairs(list) do
        named[object:data() or "other"] = object
      end
    end
  end)

  it("has its settings and layers", function()
    assert.same(
      { 0, -20, 2, 5, true, 1.5, 500, 1 / 50, "sample" },
      options_of(
        world,
        "gravity",
        "units_per_meter",
        "substeps",
        "can_sleep",
        "bounce_threshold",
        "max_speed",
        "fixed_dt",
        "data"
      )
    )
    assert.same({ "player", "coin", "ghost" }, world:layers())
    assert.same({ false, true }, { world:collides("ghost", "player"), world:collides("ghost", "coin") })
    assert.same({ 32, 10, 1 }, { #world:bodies(), #world:joints(), #world:characters() })
    assert.same({ 1, 21 }, { named.floor:id(), named.tuned:id() })
  end)

  it(
    "has the defaults of later options, in its own units",
    function() assert.same({ 0.1, 6 }, options_of(world, "sleep_speed", "push_speed")) end
  )

  it("has its solver's history: contacts, and the forces in them and in joints", function()
    -- The frame has an area of 14, and stands on the floor under a gravity of 20.
    local impulse = 0
    for _, contact in ipairs(support.rows(named.frame:contacts())) do
      impulse = impulse + contact[6]
    end
    near(named.frame:mass() * 20 / 50, 0.05 * impulse, impulse)
    near({ 0, named.revolute:b():mass() * 20 }, 0.01, named.revolute:reaction())
  end)

  it("has every type of shape", function()
    for name, expected in pairs {
      floor = { "box", 800 },
      tiles = { "tiles", 2.5 },
      chain = { "chain", 0 },
      ledge = { "segment", 0 },
      coin = { "circle", math.pi / 4 },
      frame = { "outline", 14 },
      sleeper = { "polygon", 1 + 0.1 * (2 + 2 * math.sqrt(2)) + math.pi / 100 },
      disabled = { "polygon", 0.5 },
      tuned = { "capsule", 1 + math.pi / 16 },
    } do
      local shape = named[name]:collider():shape()
      assert.equal(expected[1], shape:type())
      near(expected[2], 1e-9, shape:area())
    end
    near({ -40, 0, -37, 1 }, 1e-9, named.tiles:aabb())
    near({ 0, 2 }, 1e-9, named.tuned:colliders()[2]:shape():centroid())
    assert.equal(named.chain:collider(), (world:raycast(-52, 1.5, -48, 1.5)))
  end)

  it("has its bodies' and colliders' options", function()
    local tuned = named.tuned
    assert.same({ 0.5, 1.5, 7, 11, 0.25, 0 }, options_of(tuned, "angle", "scale", "mass", "inertia", "local_center"))
    assert.same({ 0.5, 0.25, -0.125 }, options_of(tuned, "linear_damping", "angular_damping", "gravity_scale"))
    assert.same({ true, true, false }, options_of(tuned, "fixed_rotation", "bullet", "can_sleep"))
    near(3 * math.exp(-0.5 * 0.22), 0.01, tuned:velocity())
    assert.same({ 3, 0.2, 0.4, 42 }, options_of(tuned:colliders()[1], "density", "friction", "restitution", "data"))
    assert.same(
      { 0.1, 9, "ghost", 3, true },
      options_of(tuned:colliders()[2], "rolling_resistance", "hit_threshold", "layer", "group", "data")
    )
    assert.same({ false, false, "kinematic" }, { named.sleeper:awake(), named.disabled:enabled(), named.lift:type() })
    assert.same({ 0, 1 }, { named.ledge:collider():one_way() })
    assert.same({ 2, true }, { named.belt:collider():surface_speed(), named.coin:collider():sensor() })
  end)

  it("has every type of joint", function()
    for name in ("revolute prismatic wheel distance rope weld mouse motor gear pulley"):gmatch "%a+" do
      assert.equal(name, named[name]:type())
    end
    assert.same({ speed = 1.5, max_torque = 30 }, named.revolute:motor())
    assert.same({ stiffness = 80, damping = 4, target = 0.5 }, named.prismatic:spring())
    assert.same({ 4, 0.75 }, { named.wheel:spring().hertz, named.wheel:spring().damping_ratio })
    assert.same({ 2.5, 1e6, 2e6 }, options_of(named.distance, "length", "break_force", "break_torque"))
    assert.same({ 4, true }, options_of(named.rope, "length", "collide_connected"))
    assert.same({ 64, 11, 900 }, options_of(named.mouse, "target", "max_force"))
    assert.same({ 2, 50, 60 }, options_of(named.motor, "angular_velocity", "max_force", "max_torque"))
    assert.same({ -2, 1.5, 80, 20 }, { named.gear:ratio(), named.pulley:ratio(), named.pulley:ground_a() })
  end)

  it("has its character", function()
    local hero = named.hero:character()
    assert.same({ 0, 1, 0.9, 0.4, 0.3, 123 }, options_of(hero, "up", "max_slope", "step_height", "snap", "push_force"))
    assert.equal(named.floor:collider(), (hero:on_ground()))
  end)

  it("has the last step's events", function()
    local found = events()
    assert.is_true(found["begin floor hammer"] and found["hit floor hammer"] and found["break thread nil"])
  end)

  it("has what was waiting for the next step", function()
    assert.same({ 5, 6, 7 }, options_of(named.tuned, "force", "torque"))
    assert.equal(1, world:update(0.011))
    assert.same({ -59, 6, 0.25 }, { named.lift:pose() })
    local found = events()
    assert.is_true(found["end floor doomed"] and found["begin hero gem"])
    assert.is_nil(found["begin floor frame"] or found["begin coin hero"])
  end)

  it("goes on", function()
    support.run(world, 2)
    near({ 10, 0, 0 }, 0.02, named.frame:pose())
    near({ -30, 2.9 }, 1e-6, named.climber:position())
    near(0.5, 0.02, support.y(named.weight))
    assert.equal(world:hash(), r2.load(world:save()):hash())
  end)
end)

describe("the version 1 sample of loads at rest", function()
  it("plays on without a jolt", function()
    local world = r2.load(bytes.sample "version_1_loads")
    support.run(world, 2, function()
      for _, body in ipairs(world:bodies()) do
        near({ 0, 0 }, 0.05, body:velocity())
      end
    end)
  end)
end)
