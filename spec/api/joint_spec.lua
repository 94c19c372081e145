-- What all joints share: options, waking, breaking, drawing, errors and hard cases.
local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run, rows, DT = support.near, support.fails, support.run, support.rows, support.DT

local TYPES = { "revolute", "prismatic", "wheel", "distance", "rope", "weld", "mouse", "motor", "gear", "pulley" }

-- The least that each type needs, about the point (x, y), and then `more`.
local function options_for(kind, a, b, more, x, y)
  x, y = x or 0, y or 0
  local options = ({
    revolute = { anchor = { x + 1, y } },
    prismatic = { anchor = { x + 1, y }, axis = { 1, 0 } },
    wheel = { anchor = { x + 1, y }, axis = { 1, 0 } },
    distance = { anchor_a = { x, y }, anchor_b = { x + 2, y } },
    rope = { anchor_a = { x, y }, anchor_b = { x + 2, y } },
    weld = { anchor = { x + 1, y } },
    mouse = { anchor = { x + 2, y + 0.25 } },
    motor = { max_force = 5, max_torque = 5 },
    gear = { ratio = 2 },
    pulley = { anchor_a = { x, y }, anchor_b = { x + 2, y }, ground_a = { x, y + 5 }, ground_b = { x + 2, y + 5 } },
  })[kind]
  options.type, options.a, options.b = kind, a, b
  for key, value in pairs(more or {}) do
    options[key] = value
  end
  return options
end

local function box(world, x, y) return world:add_body { shape = r2.box(1, 1), position = { x, y } } end

local function joined(kind, more, world)
  world = world or r2.world()
  local a, b = box(world, 0, 0), box(world, 2, 0)
  return world:add_joint(options_for(kind, a, b, more)), world, a, b
end

local function assert_finite(...)
  for _, value in ipairs { ... } do
    assert(value - value == 0, "a value is not finite")
  end
end

local function assert_all_finite(world)
  for _, body in ipairs(world:bodies()) do
    assert_finite(body:pose())
    assert_finite(body:angular_velocity(), body:velocity())
  end
  for _, joint in ipairs(world:joints()) do
    assert_finite(joint:reaction())
  end
end

describe("world:add_joint", function()
  it("makes each type, and lists it", function()
    for _, kind in ipairs(TYPES) do
      local joint, world, a, b = joined(kind, { data = "mine" })
      assert.same(
        { kind, "mine", false, 1 },
        { joint:type(), joint:data(), joint:collide_connected(), world:stats().joints }
      )
      assert.is_true(joint:a() == a and joint:b() == b and world:joint(joint:id()) == joint)
      assert.is_true(world:joints()[1] == joint and a:joints()[1] == joint and b:joints()[1] == joint)
    end
  end)

  it("takes the present pose as the joint's zero", function()
    for _, kind in ipairs(TYPES) do
      local world = r2.world()
      local a = world:add_body { shape = r2.box(1, 1), angle = 9, scale = 0.5, local_center = { 0.2, 0.1 } }
      local b = world:add_body { shape = r2.box(1, 1), position = { 2, 0 }, angle = -4, scale = 2 }
      world:add_joint(options_for(kind, a, b))
      run(world, 0.2)
      near({ 0, 0, 9 }, 1e-5, a:pose())
      near({ 2, 0, -4 }, 1e-5, b:pose())
    end
  end)

  it("refuses bodies that it cannot join", function()
    local world = r2.world()
    local body, gone, foreign = box(world, 0, 0), box(world, 2, 0), box(r2.world(), 0, 0)
    gone:destroy()
    local function refuses(a, b, ...)
      fails(function() world:add_joint(options_for("weld", a, b)) end, "add_joint", ...)
    end
    refuses(body, body, "the same body", "leave out a")
    refuses(body, foreign, "another world")
    refuses(foreign, body, "another world")
    refuses(gone, body, "destroyed")
    refuses(body, nil, "b is", "body")
    assert.equal(0, #world:joints())
  end)

  it("refuses bad options, and changes nothing", function()
    local world = r2.world()
    local a, b = box(world, 0, 0), box(world, 2, 0)
    for _, case in ipairs {
      { "revolute", { type = "hinge" }, "hinge" },
      { "revolute", { anchor = { 0 / 0, 0 } }, "anchor", "finite" },
      { "revolute", { anchor = { 1e13, 0 } }, "anchor", "within" },
      { "revolute", { limits = { 2, 1 } }, "limits is (2, 1)", "low end must come first" },
      { "revolute", { limits = { 0, math.huge } }, "limits", "finite" },
      { "revolute", { motor = { speed = 1 } }, "max_torque" },
      { "revolute", { motor = { max_torque = -1 } }, "motor.max_torque is -1", "at least 0" },
      { "revolute", { motor = { speed = 1e30, max_torque = 1 } }, "motor.speed", "at most" },
      { "revolute", { spring = { hertz = -1 } }, "spring.hertz is -1", "at least 0" },
      { "revolute", { spring = { hertz = 1, damping_ratio = -1 } }, "spring.damping_ratio is -1" },
      { "revolute", { spring = { stiffness = -1 } }, "spring.stiffness is -1" },
      { "revolute", { spring = { damping = -1 } }, "spring.damping is -1" },
      { "revolute", { spring = { hertz = 1, stiffness = 1 } }, "two kinds" },
      { "revolute", { break_force = -1 }, "break_force is -1" },
      { "revolute", { break_torque = -1 }, "break_torque is -1" },
      { "prismatic", { axis = { 0, 0 } }, "axis is (0, 0)", "must not be zero" },
      { "prismatic", { motor = { max_force = -1 } }, "motor.max_force is -1" },
      { "distance", { length = -1 }, "length is -1", "at least 0" },
      { "distance", { limits = { -1, 1 } }, "low end of limits is -1" },
      { "distance", { spring = { hertz = 1, target = -1 } }, "spring.target is -1" },
      { "rope", { anchor_b = { 0, 1e13 } }, "anchor_b" },
      { "rope", { spring = { hertz = 1 } }, "spring", "a rope joint" },
      { "mouse", { target = { 1e13, 0 } }, "target" },
      { "mouse", { max_force = -1 }, "max_force is -1" },
      { "mouse", { spring = { hertz = 1, target = 1 } }, "use the joint's target" },
      { "motor", { max_torque = -1 }, "max_torque is -1" },
      { "motor", { velocity = { 1e30, 0 } }, "velocity" },
      { "motor", { angular_velocity = 1e30 }, "angular_velocity" },
      { "gear", { ratio = 0 }, "ratio is 0", "at least 1e-06 from 0" },
      { "pulley", { ratio = -1 }, "ratio is -1", "at least" },
      { "pulley", { ground_a = { 1e13, 0 } }, "ground_a" },
    } do
      fails(function() world:add_joint(options_for(case[1], a, b, case[2])) end, support.unpack(case, 3))
    end
    assert.equal(0, #world:joints())
    assert.equal(b:collider():id() + 1, box(world, 0, 0):id())
  end)
end)

describe("a joint's options", function()
  it("read back, change and turn off", function()
    local joint = joined "prismatic"
    for name, value in pairs {
      limits = { -1, 2 },
      motor = { speed = 3, max_force = 4 },
      spring = { stiffness = 5, damping = 6, target = 0.5 },
      break_force = 7,
      break_torque = 8,
    } do
      assert.is_nil(joint[name](joint))
      joint["set_" .. name](joint, value)
      assert.same(value, joint[name](joint))
      joint["set_" .. name](joint, nil)
      assert.is_nil(joint[name](joint))
    end
  end)

  it("keep their old values when a new one is refused", function()
    local joint = joined("revolute", { limits = { -1, 1 } })
    fails(function() joint:set_limits { 3, 2 } end, "set_limits", "low end must come first")
    assert.same({ -1, 1 }, joint:limits())
  end)

  it("leave a displaced joint's zero alone", function()
    local joint, _, _, b = joined "prismatic"
    b:set_position(5, 0)
    joint:set_limits { -9, 9 }
    near(3, 1e-12, joint:translation())
  end)

  it("move an anchor", function()
    local world = r2.world { gravity = { 0, -10 } }
    local body = world:add_body { shape = r2.box(1, 1), angular_damping = 50, linear_damping = 3 }
    local joint = world:add_joint { type = "revolute", b = body, anchor = { 0, 0 } }
    joint:set_anchor(1, 0)
    run(world, 20)
    near({ 1, -1 }, 0.1, body:position())
    near({ 1, 0 }, 1e-9, joint:anchor())
  end)

  it("go back to the present length, and to a force that follows the mass", function()
    local rope, _, _, b = joined("rope", { length = 9 })
    b:set_position(4, 0)
    rope:set_length(nil)
    near(4, 1e-12, rope:length())
    local mouse, _, _, held = joined("mouse", nil, r2.world { units_per_meter = 32 })
    mouse:set_target(5, 5)
    held:set_mass(2)
    near(2 * 1000 * 32, 0, mouse:max_force())
    mouse:set_max_force(7)
    held:set_mass(3)
    near(7, 0, mouse:max_force())
  end)

  it("are errors where they do not apply", function()
    fails(function() joined("rope"):angle() end, "a rope joint has no angle")
    fails(function() joined("weld"):translation() end, "a weld joint has no translation")
    fails(function() joined("mouse"):speed() end, "a mouse joint has no speed")
    fails(function() joined("gear"):set_motor_speed(1) end, "a gear joint has no motor")
    fails(function() joined("motor"):set_motor_speed(1) end, "set its velocity")
    fails(function() joined("wheel"):set_motor_speed(1) end, "motor is off", "set_motor")
    fails(function() joined("weld"):set_length(1) end, "a weld joint has no length")
  end)
end)

describe("a joint's anchors", function()
  it("stay put when the centre of mass moves, and grow with the body", function()
    local joint, world, _, b = joined "revolute"
    b:add_collider { shape = r2.circle(1):transformed { position = { 3, 3 } } }
    run(world, 0.2)
    near({ 1, 0, 1, 0 }, 1e-5, joint:anchors())
    b:set_scale(2)
    near({ 1, 0, 0, 0 }, 1e-5, joint:anchors())
  end)
end)

describe("collide_connected", function()
  it("ends and allows the contact at once, as does destroying the joint", function()
    local world, floor = support.floored()
    local body = box(world, 0, 0.5)
    run(world, 1)
    local joint = world:add_joint(options_for("rope", floor, body, { length = 100 }))
    world:step(DT)
    assert.equal(1, #rows(world:events "end"))
    joint:set_collide_connected(true)
    run(world, 1)
    near(0.5, 0.01, support.y(body))
    joint:set_collide_connected(false)
    run(world, 0.1)
    assert.is_true(support.y(body) < 0.46)
    joint:destroy()
    run(world, 1)
    near(0.5, 0.01, support.y(body))
  end)
end)

describe("sleep", function()
  it("ends for both bodies, and no others, when a joint is made, set or destroyed", function()
    for _, kind in ipairs(TYPES) do
      local world, joint = r2.world(), nil
      local a, b, other = box(world, 0, 0), box(world, 2, 0), box(world, 9, 0)
      for _, change in ipairs {
        function() joint = world:add_joint(options_for(kind, a, b)) end,
        function() joint:set_break_force(1e9) end,
        function() joint:destroy() end,
      } do
        run(world, 1)
        assert.equal(0, world:stats().awake)
        change()
        assert.same({ true, true, false }, { a:awake(), b:awake(), other:awake() })
      end
    end
  end)

  it("ends when the body at the other end is pushed, moved or destroyed", function()
    for _, case in ipairs {
      { "dynamic", function(a) a:add_impulse(1, 0) end },
      { "kinematic", function(a) a:set_velocity(0.001, 0) end },
      { "static", function(a) a:set_position(0, 1) end },
      { "static", function(a) a:set_enabled(false) end },
      { "static", function(a) a:destroy() end },
    } do
      local _, world, a, b = joined "weld"
      a:set_type(case[1])
      run(world, 1)
      assert.is_false(b:awake())
      case[2](a)
      world:step(DT)
      assert.is_true(b:awake())
    end
  end)

  it("does not stop a slow motor, but comes to a stalled one", function()
    local world = r2.world()
    local hand = box(world, 1, 0)
    local more = { motor = { speed = 0.01, max_torque = 1 }, limits = { 0, 0.05 } }
    local joint = world:add_joint(options_for("revolute", nil, hand, more))
    run(world, 4)
    near(0.04, 1e-4, joint:angle())
    run(world, 3)
    assert.is_false(hand:awake())
    joint:set_motor_speed(-0.01)
    run(world, 2)
    near(0.03, 1e-3, joint:angle())
  end)
end)

describe("a joint's life", function()
  it("ends with either body", function()
    local joint, world, a, b = joined "weld"
    a:destroy()
    assert.same({ false, 0, 0 }, { joint:valid(), #world:joints(), #b:joints() })
    fails(function() joint:reaction() end, "destroyed")
    joint:destroy()
  end)

  it("pauses while a body is disabled", function()
    local joint, world, a, b = joined("weld", nil, r2.world { gravity = { 0, -10 } })
    a:set_type "static"
    run(world, 0.2)
    a:set_enabled(false)
    run(world, 0.5)
    near({ 0, -5 }, 1e-3, b:velocity())
    near({ 0, 0, 0 }, 0, joint:reaction())
    a:set_enabled(true)
    run(world, 1)
    near({ 2, 0, 0 }, 1e-3, b:pose())
  end)
end)

describe("breaking", function()
  local function cantilever(more)
    local world = r2.world { gravity = { 0, -10 } }
    local body = box(world, 3, 0)
    return world:add_joint(options_for("weld", nil, body, more)), world, body
  end

  it("spares a joint within its limits", function()
    local joint, world = cantilever { break_force = 11, break_torque = 22 }
    run(world, 2)
    assert.is_true(joint:valid())
  end)

  it("destroys one past either limit, and reports it once", function()
    for _, more in ipairs { { break_force = 9, data = "weak" }, { break_torque = 18, data = "weak" } } do
      local joint, world, body = cantilever(more)
      local broken = {}
      run(world, 1, function()
        for each in world:events "break" do
          broken[#broken + 1] = each
        end
      end)
      assert.is_true(#broken == 1 and broken[1] == joint and joint:b() == body)
      assert.same({ false, "weak" }, { joint:valid(), joint:data() })
      assert.is_true(support.y(body) < -4)
    end
  end)

  it("counts a jerk in whichever substep it comes", function()
    for i = 0, 7 do
      for _, case in ipairs { { 250, false }, { 650, true } } do
        local world = r2.world()
        local body = world:add_body { position = { 2, 0 }, velocity = { 10, 0 } }
        local rope = world:add_joint(options_for("rope", nil, body, { length = 3 + i / 48, break_force = case[1] }))
        run(world, 0.5)
        assert.equal(case[2], rope:valid())
      end
    end
  end)

  it("reports many in id order", function()
    local world, joints = r2.world { gravity = { 0, -10 } }, {}
    for i = 1, 50 do
      joints[i] = world:add_joint(options_for("weld", nil, box(world, 3 * i, 0), { break_force = 1 }, 3 * i, 0))
    end
    world:step(DT)
    local events = rows(world:events "break")
    for i, joint in ipairs(joints) do
      assert.equal(joint, events[i][1])
    end
  end)
end)

describe("drawing joints", function()
  local function drawn(world, options)
    local marks = {}
    world:draw({
      polygon = function() end,
      circle = function(x, y, _, _, style) marks[#marks + 1] = { style, x, y } end,
      line = function(x1, y1, x2, y2, style) marks[#marks + 1] = { style, x1, y1, x2, y2 } end,
    }, options)
    return marks
  end

  it("shows a rod and its anchors, when asked and in view", function()
    local _, world = joined "distance"
    assert.same({ { "joint", 0, 0, 2, 0 }, { "joint", 0, 0 }, { "joint", 2, 0 } }, drawn(world, { joints = true }))
    assert.same({}, drawn(world))
    assert.same({}, drawn(world, { joints = true, view = { 5, 5, 6, 6 } }))
  end)

  it("shows every type, unless a body is disabled", function()
    for _, kind in ipairs(TYPES) do
      local _, world, a = joined(kind)
      assert.is_true(#drawn(world, { joints = true }) >= 3)
      a:set_enabled(false)
      assert.same({}, drawn(world, { joints = true }))
    end
  end)
end)

describe("joints in hard places", function()
  local function swing(world, kind, more, x, y)
    local a, b = box(world, x, y), box(world, x + 2, y)
    world:add_joint { type = "revolute", b = a, anchor = { x - 1, y } }
    return b, world:add_joint(options_for(kind, a, b, more, x, y))
  end

  it("behave 10,000 km out as at the origin", function()
    for _, kind in ipairs(TYPES) do
      local world = r2.world { gravity = { 0, -10 } }
      local home, away = swing(world, kind, nil, 0, 0), swing(world, kind, nil, 1e7, -1e7)
      run(world, 1)
      near({ home:pose() }, 1e-4, support.x(away) - 1e7, support.y(away) + 1e7, away:angle())
    end
  end)

  it("give the same bits whatever parts the joints beside them have", function()
    local limits, spring = { 0.1, 0.2 }, { hertz = 3 }
    local turning, sliding = { speed = 1, max_torque = 2 }, { speed = 1, max_force = 2 }
    for kind, parts in pairs {
      revolute = { {}, { limits = limits }, { spring = spring }, { motor = turning } },
      prismatic = { {}, { limits = limits }, { spring = spring }, { motor = sliding } },
      wheel = { {}, { limits = limits }, { spring = spring }, { motor = turning } },
      distance = { {}, { limits = { 1, 2.1 } }, { spring = spring } },
      weld = { {}, { spring = spring } },
    } do
      local function outcome(own, others)
        local world = r2.world { gravity = { 0, -10 } }
        local body, joint = swing(world, kind, own, 0, 0)
        for i, more in ipairs(others) do
          swing(world, kind, more, 100 * i, 0)
        end
        run(world, 1)
        local x, y, angle = body:pose()
        return ("%.17g "):rep(6):format(x, y, angle, joint:reaction())
      end
      for _, own in ipairs(parts) do
        assert.equal(outcome(own, {}), outcome(own, parts))
      end
    end
  end)

  it("hold hundreds of bodies on one", function()
    local world = r2.world { gravity = { 0, -10 }, can_sleep = false }
    local hub = world:add_body { mass = 300, inertia = 1000 }
    local pin = world:add_joint { type = "weld", b = hub, anchor = { 0, 0 } }
    local weights = {}
    for i = 1, 300 do
      local x = (i - 150.5) / 100
      weights[i] = world:add_body { position = { x, -1 }, inertia = 0.1 }
      world:add_joint { type = "revolute", a = hub, b = weights[i], anchor = { x, 0 } }
    end
    run(world, 2)
    near({ 0, 6000, 0 }, 1, pin:reaction())
    for _, weight in ipairs(weights) do
      near(-1, 1e-3, support.y(weight))
    end
  end)

  it("settle between contradictory demands", function()
    local world = r2.world()
    local body = box(world, 0, 0)
    for x = -5, 5, 10 do
      world:add_joint { type = "distance", b = body, anchor_a = { x, 0 }, anchor_b = { 0, 0 }, length = 1 }
    end
    run(world, 5)
    near({ 0, 0 }, 1, body:position())
    assert_all_finite(world)
  end)

  it("hold bodies that cannot turn, and anchors that coincide", function()
    for _, kind in ipairs(TYPES) do
      local world = r2.world()
      local a, b = world:add_body {}, world:add_body { shape = r2.circle(1), fixed_rotation = true }
      local options = options_for(kind, a, b)
      for _, key in ipairs { "anchor", "anchor_a", "anchor_b", "ground_a", "ground_b" } do
        options[key] = options[key] and { 0, 0 }
      end
      world:add_joint(options)
      b:add_impulse(0, math.pi + 1)
      run(world, 1)
      assert_all_finite(world)
      near({ 0, 0 }, 0, a:angle(), b:angle())
      if kind ~= "mouse" and kind ~= "pulley" then near(math.pi + 1, 1e-3, support.y(a) + math.pi * support.y(b)) end
    end
  end)

  it("calm a light chain that is whipped into a spin", function()
    local world, last = r2.world(), nil
    for i = 1, 6 do
      local link =
        world:add_body { position = { i, 0 }, mass = 1, inertia = 0.01, angular_velocity = i % 2 * 4e3 - 2e3 }
      world:add_joint { type = "revolute", a = last, b = link, anchor = { i - 0.5, 0 } }
      link:set_velocity(300 * (i % 3 - 1), 300)
      last = link
    end
    local function energy()
      local sum = 0
      for _, link in ipairs(world:bodies()) do
        local vx, vy = link:velocity()
        sum = sum + (vx * vx + vy * vy + 0.01 * link:angular_velocity() ^ 2) / 2
      end
      return sum
    end
    local start = energy()
    run(world, 2)
    assert.is_true(energy() < start)
  end)

  it("stay finite under extreme values", function()
    local random = support.random(1)
    local function power(low, high) return 10 ^ random(low, high) end
    local function signed(low, high) return power(low, high) * (random(0, 1) < 0.5 and -1 or 1) end
    local function point() return { signed(-6, 11), signed(-6, 11) } end
    for round = 1, 200 do
      local world, bodies = r2.world { gravity = { 0, signed(-3, 20) } }, {}
      for i = 1, 3 do
        bodies[i] = world:add_body { position = point(), mass = power(-15, 18), inertia = power(-24, 24) }
      end
      for i = 1, 4 do
        local kind = TYPES[math.floor(random(1, 11))]
        local options = options_for(kind, i < 4 and bodies[(i + 1) % 3 + 1] or nil, bodies[i % 3 + 1])
        for _, key in ipairs { "anchor", "anchor_a", "anchor_b", "axis", "ground_a" } do
          options[key] = options[key] and point()
        end
        options.ratio = (kind == "gear" or kind == "pulley") and power(-6, 6) or nil
        if (options.anchor or kind == "distance") and round % 2 == 0 then
          options.spring = round % 4 == 0 and { hertz = power(-9, 24) } or { stiffness = power(-9, 24) }
        end
        if kind == "revolute" or kind == "wheel" then
          options.motor = { speed = signed(-9, 24), max_torque = power(-9, 24) }
          options.limits = { power(-9, 3), power(3, 12) }
        end
        world:add_joint(options)
      end
      for _ = 1, 8 do
        world:step(power(-9, 1.7))
        assert_all_finite(world)
      end
    end
  end)

  it("takes a pulley's present length when it is enabled again", function()
    local world = r2.world()
    local a, b =
      world:add_body { shape = r2.circle(0.5) }, world:add_body { shape = r2.circle(0.5), position = { 4, 0 } }
    local pulley = world:add_joint {
      type = "pulley",
      a = a,
      b = b,
      anchor_a = { 0, 0 },
      anchor_b = { 4, 0 },
      ground_a = { 0, 5 },
      ground_b = { 4, 5 },
    }
    pulley:set_enabled(false)
    a:set_position(0, -3)
    pulley:set_enabled(true)
    run(world, 1)
    near({ -3, 0 }, 1e-6, support.y(a), support.y(b))
  end)
end)
