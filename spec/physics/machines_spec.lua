-- Winches, joints of two anchors, offsets, gears over joints, and moving or disabling what is jointed.
local r2 = require "rigid2d"
local support = require "spec.support"
local near, fails, run = support.near, support.fails, support.run
local box = r2.box(1, 1)

describe("a winch", function()
  local function hang(type, mass, motor)
    local world = r2.world { gravity = { 0, -10 } }
    local load = world:add_body { shape = box, mass = mass }
    return world,
      load,
      world:add_joint { type = type, b = load, anchor_a = { 0, 50 }, anchor_b = { 0, 0 }, motor = motor }
  end

  for _, type in ipairs { "rope", "distance" } do
    it("on a " .. type .. " joint gives what it reels in momentum", function()
      for _, mass in ipairs { 0.01, 1, 1000 } do
        local world, load, winch = hang(type, mass, { speed = -10, max_force = 1000 * mass })
        run(world, 1)
        near({ 0, 10 }, 0.02, load:velocity())
        near(10 * mass, 0.1 * mass, math.abs(winch:motor_effort()))
        near(winch:length(), 0.02, winch:translation())
        local start, highest = support.y(load), 0
        winch:destroy()
        run(world, 2, function() highest = math.max(highest, support.y(load)) end)
        near(5, 0.05, highest - start)
      end
    end)

    it("on a " .. type .. " joint slips under a greater load, and holds a lesser one", function()
      local world, load = hang(type, 2, { speed = -1, max_force = 12 })
      run(world, 1)
      near({ 0, -4 }, 0.05, load:velocity())
      world, load = hang(type, 2, { speed = 0, max_force = 21 })
      run(world, 5)
      near(0, 0.005, support.y(load))
    end)
  end

  it("pays out a rope no faster than the load falls", function()
    local world, load = hang("rope", 1, { speed = 20, max_force = 1000 })
    run(world, 1)
    near({ 0, -10 }, 0.01, load:velocity())
  end)
end)

describe("a joint", function()
  for _, type in ipairs { "revolute", "weld", "prismatic", "wheel" } do
    it("of type " .. type .. " draws two anchors together, and leaves no velocity", function()
      local world = r2.world()
      local body = world:add_body { shape = box, position = { 0, 2 } }
      local axis = (type == "prismatic" or type == "wheel") and { 1, 0 } or nil
      world:add_joint { type = type, b = body, anchor_a = { 0, 0 }, anchor_b = { 0, 2 }, axis = axis }
      run(world, 2)
      near({ 0, 0, 0 }, 0.005, body:pose())
      near({ 0, 0 }, 0.005, body:velocity())
    end)
  end

  it("does not sleep while it turns a body to its reference_angle", function()
    for _, size in ipairs { 0.2, 2, 10 } do
      local own = r2.world()
      local plate = own:add_body { shape = r2.box(size, size) }
      own:add_joint { type = "weld", b = plate, anchor = { 0, 0 }, reference_angle = math.pi / 2 }
      support.run(own, 10)
      near(math.pi / 2, 1e-3, plate:angle())
    end
  end)

  it("measures its angle from reference_angle", function()
    local world = r2.world()
    local door = world:add_body { shape = box, angle = 1 }
    near(
      0.75,
      1e-9,
      world:add_joint({ type = "revolute", b = door, anchor = { 0, 0 }, reference_angle = 0.25 }):angle()
    )
    world:add_joint { type = "weld", b = door, anchor = { 0, 0 }, reference_angle = -0.5 }
    run(world, 2)
    near(-0.5, 0.005, door:angle())
  end)

  it("of type motor drives b to its offset in a's frame", function()
    for _, effort in ipairs { 30, 1e4 } do
      local world = r2.world { gravity = { 0, -10 } }
      local a = world:add_body { type = "static", position = { 5, 0 }, angle = math.pi / 2 }
      local b = world:add_body { shape = box }
      world:add_joint { type = "motor", a = a, b = b, offset = { 2, 1, 0.5 }, max_force = effort, max_torque = effort }
      run(world, 5)
      near({ 4, 2, math.pi / 2 + 0.5 }, 0.005, b:pose())
    end
  end)

  it("holds nothing while it is disabled", function()
    local world = r2.world { gravity = { 0, -10 } }
    local lamp = world:add_body { shape = box }
    local pin = world:add_joint { type = "revolute", b = lamp, anchor = { 0, 0 } }
    run(world, 2)
    pin:set_enabled(false)
    run(world, 0.5)
    near({ -5, 0, 0, 0 }, 1e-3, select(2, lamp:velocity()), pin:reaction())
    pin:set_enabled(true)
    run(world, 3)
    near({ 0, 0 }, 0.005, lamp:position())
  end)

  it("reports its motor's effort", function()
    local world = r2.world { gravity = { 0, -10 } }
    local arm = world:add_body { shape = box, position = { 2, 0 } }
    local motor = { speed = 0, max_torque = 100 }
    local hinge = world:add_joint { type = "revolute", b = arm, anchor = { 0, 0 }, motor = motor }
    run(world, 0.3)
    near(20, 0.1, hinge:motor_effort())
  end)
end)

describe("a gear over joints", function()
  local world, frame, pinion, rack, hinge, slide, gear
  before_each(function()
    world = r2.world()
    frame = world:add_body { mass = 5, inertia = 20 }
    pinion, rack = world:add_body { shape = r2.circle(0.5) }, world:add_body { shape = box, position = { 0, -2 } }
    hinge = world:add_joint { type = "revolute", a = frame, b = pinion, anchor = { 0, 0 } }
    slide = world:add_joint { type = "prismatic", a = frame, b = rack, anchor = { 0, -2 }, axis = { 1, 0 } }
    gear = world:add_joint { type = "gear", joint_a = hinge, joint_b = slide, ratio = 0.5 }
  end)

  it("ties a rack to a pinion on a tumbling frame, and keeps the momentum", function()
    frame:add_angular_impulse(20)
    hinge:set_motor { speed = 2, max_torque = 50 }
    run(world, 3, function() near(0.5 * hinge:angle(), 0.005, slide:translation()) end)
    near(6, 0.1, hinge:angle())
    local momentum = 0
    for _, body in ipairs { frame, pinion, rack } do
      local x, y = body:position()
      local vx, vy = body:velocity()
      momentum = momentum + body:inertia() * body:angular_velocity() + body:mass() * (x * vy - y * vx)
    end
    near(20, 0.2, momentum)
  end)

  for _, driver in ipairs { "dynamic", "kinematic" } do
    it(
      ("lets go of a %s wheel while a joint or a body is disabled, and unwinds nothing after"):format(driver),
      function()
        for _, part in ipairs { "joint", "body" } do
          local own = r2.world()
          local crank = own:add_body { type = driver, shape = r2.circle(1) }
          local wheel = own:add_body { shape = r2.circle(1), position = { 3, 0 } }
          local bearing = own:add_joint { type = "revolute", b = wheel, anchor = { 3, 0 } }
          local axle = own:add_joint { type = "revolute", b = crank, anchor = { 0, 0 } }
          own:add_joint { type = "gear", joint_a = axle, joint_b = bearing, ratio = -1 }
          local switched = part == "joint" and bearing or wheel
          switched:set_enabled(false)
          crank:set_angular_velocity(10)
          support.run(own, 1)
          crank:set_angular_velocity(0)
          switched:set_enabled(true)
          support.run(own, 2)
          near({ 10, 0 }, 1e-3, crank:angle(), wheel:angle())
        end
      end
    )
  end

  it("turns nothing when its bodies become dynamic again, or a joint gets a new zero", function()
    local own, wheels, hinges = r2.world(), {}, {}
    for i = 1, 2 do
      wheels[i] = own:add_body { shape = r2.circle(1), position = { 3 * i, 0 } }
      hinges[i] = own:add_joint { type = "revolute", b = wheels[i], anchor = { 3 * i, 0 } }
    end
    own:add_joint { type = "gear", joint_a = hinges[1], joint_b = hinges[2], ratio = -1 }
    wheels[1]:set_type "kinematic"
    wheels[2]:set_type "static"
    wheels[1]:set_angle(20)
    wheels[1]:set_type "dynamic"
    wheels[2]:set_type "dynamic"
    support.run(own, 1)
    hinges[1]:set_reference_angle(2)
    support.run(own, 1)
    near({ 20, 0 }, 1e-6, wheels[1]:angle(), wheels[2]:angle())
  end)

  it("ends with either joint or its body, and returns with a restore", function()
    local checkpoint = world:checkpoint()
    for _, doomed in ipairs { hinge, slide, frame, rack } do
      doomed:destroy()
      assert.is_false(gear:valid())
      world:restore(checkpoint)
      assert.equal(slide, gear:joint_b())
    end
  end)

  it("refuses a destroyed joint, or one of another type", function()
    local function add(other) world:add_joint { type = "gear", joint_a = hinge, joint_b = other, ratio = 1 } end
    fails(function() add(gear) end, "joint_b is a gear", "revolute or prismatic")
    slide:destroy()
    fails(function() add(slide) end, "joint_b has been destroyed")
  end)
end)

describe("body:teleport", function()
  it("moves and turns all that is jointed to it, but nothing static", function()
    local world = r2.world()
    local post, links = world:add_body { type = "static", position = { 0, 9 } }, {}
    for i = 1, 4 do
      links[i] = world:add_body { shape = box, position = { i, 0 } }
      if i > 1 then world:add_joint { type = "revolute", a = links[i - 1], b = links[i], anchor = { i - 0.5, 0 } } end
    end
    world:add_joint { type = "rope", a = post, b = links[1], anchor_a = { 0, 9 }, anchor_b = { 1, 0 }, length = 500 }
    links[2]:teleport(100, 50, math.pi / 2)
    run(world, 0.2)
    for i, link in ipairs(links) do
      near({ 100, 48 + i, math.pi / 2 }, 1e-4, link:pose())
    end
    near({ 0, 9 }, 0, post:position())
  end)
end)
