-- Each scene is played on both modules, and gives figures that must agree. Lengths are pixels, 30 to a metre.
local ours = require "rigid2d.love.physics"

local DT, GRAVITY = 1 / 60, 300

local function stage(physics, gravity)
  physics.setMeter(30)
  local world = physics.newWorld(0, gravity or GRAVITY)
  local scene = { physics = physics, world = world, ground = physics.newBody(world, 0, 0) }
  function scene.add(x, y, shape, type)
    local body = physics.newBody(world, x, y, type or "dynamic")
    return body, physics.newFixture(body, shape or physics.newRectangleShape(30, 30))
  end
  function scene.floor() return scene.add(0, 310, physics.newRectangleShape(4000, 20), "static") end
  function scene.run(frames, each)
    for frame = 1, frames do
      if each then each(frame) end
      world:update(DT)
    end
  end
  return scene
end

-- A figure may differ by `slack`, or by `share` of LÖVE's.
local function agrees(name, slack, share, play, gravity)
  it(name, function()
    local theirs, mine = { play(stage(love.physics, gravity)) }, { play(stage(ours, gravity)) }
    assert.are.equal(#theirs, #mine)
    assert.is_true(#theirs > 0)
    for i, figure in ipairs(theirs) do
      local limit = type(figure) == "number" and math.max(slack, share * math.abs(figure))
      if not (figure == mine[i] or limit and math.abs(figure - mine[i]) <= limit) then
        error(("figure %d is %s in LÖVE, and %s here"):format(i, tostring(figure), tostring(mine[i])), 0)
      end
    end
  end)
end

describe("as in love.physics,", function()
  agrees("a thrown, damped, spinning body flies", 0.01, 1e-4, function(scene)
    local body = scene.add(0, 0)
    body:setLinearDamping(0.4)
    body:setAngularDamping(1)
    body:applyLinearImpulse(200, -300, 0, 10)
    scene.run(120, function() body:applyForce(-40, 0) end)
    return body:getX(), body:getY(), body:getAngle(), body:getLinearVelocity()
  end)

  agrees("a small body that spins slowly sleeps only under 2 degrees a second", 0.002, 0, function(scene)
    local balls, angles = {}, {}
    for i, spin in ipairs { 0.03, 0.04, 0.1, 0.3 } do
      balls[i] = scene.add(100 * i, 0, scene.physics.newCircleShape(2))
      balls[i]:setAngularVelocity(spin)
    end
    scene.run(300)
    for i, ball in ipairs(balls) do
      angles[i] = ball:getAngle()
    end
    return unpack(angles)
  end, 0)

  agrees("a spring made of forces swings", 0.01, 1e-3, function(scene)
    local body = scene.add(100, 0)
    scene.run(600, function() body:applyForce(-40 * body:getX(), 0) end)
    return body:getX(), body:getLinearVelocity()
  end, 0)

  agrees("each shape rests on each floor", 0.1, 0, function(scene)
    local physics, heights, bodies = scene.physics, {}, {}
    scene.add(0, 310, physics.newRectangleShape(200, 20), "static")
    scene.add(300, 300, physics.newEdgeShape(-100, 0, 100, 0), "static")
    scene.add(600, 300, physics.newChainShape(false, -100, 0, -40, 0, 40, 0, 100, 0), "static")
    for x = 0, 600, 300 do
      bodies[#bodies + 1] = scene.add(x - 40, 250)
      bodies[#bodies + 1] = scene.add(x + 40, 250, physics.newCircleShape(12))
    end
    scene.run(180)
    for i, body in ipairs(bodies) do
      heights[2 * i - 1], heights[2 * i] = body:getY(), body:isAwake()
    end
    return unpack(heights)
  end)

  agrees("a box slides to a stop, and a ball rolls on", 0, 0.01, function(scene)
    scene.floor()
    local box, ball = scene.add(0, 284.55), scene.add(-1500, 284.85, scene.physics.newCircleShape(15))
    box:setLinearVelocity(200, 0)
    ball:setLinearVelocity(200, 0)
    scene.run(240)
    return box:getX(), (ball:getLinearVelocity()), ball:getAngularVelocity()
  end)

  agrees("a ball bounces", 0, 0.03, function(scene)
    scene.floor()
    local ball, fixture = scene.add(0, 0, scene.physics.newCircleShape(10))
    local top = math.huge
    fixture:setRestitution(0.8)
    scene.run(100)
    scene.run(100, function() top = math.min(top, ball:getY()) end)
    return 290 - top
  end)

  agrees("callbacks come in order, and begin sees the speed before the blow", 0.01, 0.03, function(scene)
    local _, floor = scene.floor()
    local box, log, speed, impulse = scene.add(0, 100), {}, nil, nil
    local function note(name)
      if log[#log] ~= name and #log < 3 then log[#log + 1] = name end
    end
    scene.world:setCallbacks(function(a, _, contact)
      note "begin"
      speed = speed or (a == floor and -1 or 1) * select(2, contact:getNormal()) * select(2, box:getLinearVelocity())
    end, function() log[#log + 1] = "end" end, function() note "pre" end, function(_, _, _, first, _, second)
      note "post"
      impulse = first + second
    end)
    scene.run(120)
    box:destroy()
    return table.concat(log, " "), speed, impulse
  end)

  for _, has_callbacks in ipairs { false, true } do
    local name = "a ball loses no way between two walls, with" .. (has_callbacks and "" or "out") .. " callbacks"
    agrees(name, 0, 0.005, function(scene)
      local physics, figures = scene.physics, {}
      scene.add(0, 70, physics.newRectangleShape(9000, 20), "static")
      scene.add(0, -70, physics.newRectangleShape(9000, 20), "static")
      if has_callbacks then scene.world:setCallbacks(function() end) end
      for i, speed in ipairs { 250, 550, 1000 } do
        local ball, fixture = scene.add(0, 0, physics.newCircleShape(4 * i))
        fixture:setRestitution(1)
        fixture:setFriction(0)
        ball:setLinearDamping(0.5 * (i - 1))
        ball:setLinearVelocity(400, speed)
        scene.run(120)
        figures[2 * i - 1], figures[2 * i] = ball:getX(), ball:getLinearVelocity()
        ball:destroy()
      end
      return unpack(figures)
    end, 0)
  end

  agrees("a bullet loses no way in what it pierces", 0.5, 0, function(scene)
    for i = 1, 10 do
      scene.add(50 * i, 0, nil, i % 2 == 0 and "static" or "dynamic")
    end
    local bullet = scene.add(0, 0, scene.physics.newCircleShape(4))
    bullet:setBullet(true)
    bullet:setLinearVelocity(1200, 0)
    scene.world:setCallbacks(nil, nil, function(_, _, contact) contact:setEnabled(false) end)
    scene.run(30)
    return bullet:getX(), bullet:getLinearVelocity()
  end, 0)

  agrees("a jump by force or by velocity passes a ledge that preSolve opens", 0.2, 0, function(scene)
    local tops, ledge = {}, nil
    scene.floor()
    scene.world:setCallbacks(nil, nil, function(a, b, contact) contact:setEnabled(a ~= ledge and b ~= ledge) end)
    for i = 1, 16 do
      local body = scene.add(100 * i, 284.55)
      ledge = select(2, scene.add(100 * i, 264 - i / 2, scene.physics.newRectangleShape(60, 10), "static"))
      scene.run(5)
      if i % 2 == 0 then
        body:applyForce(0, -600 / DT * body:getMass())
      else
        body:setLinearVelocity(0, -600)
      end
      tops[i] = math.huge
      scene.run(30, function() tops[i] = math.min(tops[i], body:getY()) end)
      body:destroy()
    end
    return unpack(tops)
  end, 1500)

  agrees("friction holds back a body whose velocity is set in every update", 0.3, 0, function(scene)
    scene.floor()
    scene.add(25.45, -1000, scene.physics.newRectangleShape(20, 1000), "static")
    local walker, climber = scene.add(0, 284.55), scene.add(0, -1000)
    walker:setFixedRotation(true)
    climber:setFixedRotation(true)
    scene.run(180, function()
      walker:setLinearVelocity(100, select(2, walker:getLinearVelocity()))
      climber:setLinearVelocity(200, select(2, climber:getLinearVelocity()))
    end)
    return walker:getX(), climber:getY()
  end, 1200)

  agrees("a door that is made in its frame stays on its hinge", 0.2, 0, function(scene)
    scene.add(0, 0, scene.physics.newRectangleShape(100, 40), "static"):setX(-50)
    local door = scene.add(40, 0, scene.physics.newRectangleShape(100, 10))
    scene.physics.newRevoluteJoint(scene.ground, door, -10, 0)
    scene.run(60)
    return door:getX()
  end, 0)

  agrees("a lift that is moved by hand carries a jointed body", 0.2, 0, function(scene)
    local lift, wheel = scene.floor(), scene.add(0, 285, scene.physics.newCircleShape(15))
    local load = scene.add(0, 250)
    load:setFixedRotation(true)
    scene.physics.newWheelJoint(load, wheel, 0, 285, 0, 1)
    scene.run(20)
    scene.run(60, function(frame) lift:setY(310 - frame) end)
    return wheel:getY()
  end)

  agrees("a bullet that is made in its shooter hardly moves it", 0.5, 0, function(scene)
    local shooter = scene.add(0, 0, scene.physics.newRectangleShape(32, 48))
    scene.run(1)
    scene.add(5, 0, scene.physics.newCircleShape(4)):setLinearVelocity(300, 0)
    scene.run(20)
    return shooter:getPosition()
  end, 0)

  agrees("debris that is thrown from one point keeps its speed", 0, 0.1, function(scene)
    local pieces, total = {}, 0
    for i = 1, 12 do
      pieces[i] = scene.add(0, 0, scene.physics.newRectangleShape(8, 8))
      pieces[i]:setLinearVelocity(200 * math.cos(i * math.pi / 6), 200 * math.sin(i * math.pi / 6))
    end
    scene.run(30)
    for _, piece in ipairs(pieces) do
      local x, y = piece:getLinearVelocity()
      total = total + math.sqrt(x * x + y * y)
    end
    return total / #pieces
  end, 0)

  agrees("a near miss begins no contact", 0, 0, function(scene)
    local begins = 0
    scene.world:setCallbacks(function() begins = begins + 1 end)
    for i = 1, 20 do
      scene.add(100, 100 * i, scene.physics.newCircleShape(16), "static")
      local ball = scene.add(i, 100 * i - 21 - i / 20, scene.physics.newCircleShape(5))
      ball:setGravityScale(0)
      ball:setLinearVelocity(200, 0)
    end
    scene.run(60)
    return begins
  end, 1500)

  agrees("a body that beginContact stops stays in touch", 0.2, 0, function(scene)
    local bodies, figures, touching = {}, {}, 0
    scene.floor()
    for i = 1, 20 do
      bodies[i] = scene.add(50 * i, 270 + 0.37 * i)
      bodies[i]:setLinearVelocity(0, 30)
    end
    scene.world:setCallbacks(function(_, b)
      touching = touching + 1
      b:getBody():setLinearVelocity(0, 0)
    end, function() touching = touching - 1 end)
    scene.run(60)
    for i, body in ipairs(bodies) do
      figures[i] = body:getY()
    end
    return touching, unpack(figures)
  end, 0)

  agrees("a ball that is knocked against a wall just beside it begins that contact", 0, 0, function(scene)
    local hit = {}
    scene.world:setCallbacks(function(a, b)
      hit[a:getBody()], hit[b:getBody()] = true, true
    end)
    local walls = {}
    for i = 1, 8 do
      walls[i] = scene.add(25.3 + 0.08 * i, 100 * i, nil, "static")
      select(2, scene.add(0, 100 * i, scene.physics.newCircleShape(10))):setRestitution(1)
      scene.add(-100, 100 * i, scene.physics.newCircleShape(10)):setLinearVelocity(200, 0)
    end
    scene.run(60)
    for i, wall in ipairs(walls) do
      walls[i] = hit[wall] == true
    end
    return unpack(walls)
  end, 0)

  agrees("a sensor begins and ends", 1, 0, function(scene)
    local frames, now = {}, 0
    select(2, scene.add(0, 150, nil, "static")):setSensor(true)
    scene.add(0, 0, scene.physics.newCircleShape(10))
    local function note() frames[#frames + 1] = now end
    scene.world:setCallbacks(note, note)
    scene.run(100, function(frame) now = frame end)
    return unpack(frames)
  end)

  agrees("masks, groups and the filter decide what meets", 0, 0, function(scene)
    local _, floor = scene.floor()
    local bodies, fixtures, fell = {}, {}, {}
    for i = 1, 5 do
      bodies[i], fixtures[i] = scene.add(100 * i, 250)
    end
    floor:setGroupIndex(2)
    fixtures[2]:setMask(1)
    fixtures[3]:setFilterData(1, 0, 2)
    fixtures[4]:setCategory(3)
    floor:setMask(3)
    scene.world:setContactFilter(function(a, b) return a ~= fixtures[5] and b ~= fixtures[5] end)
    scene.run(90)
    for i, body in ipairs(bodies) do
      fell[i] = body:getY() > 300
    end
    return unpack(fell)
  end)

  agrees("a collision goes ahead though its callback changes the mask, and the next does not", 0, 0, function(scene)
    local speeds = {}
    scene.world:setCallbacks(function(wall) wall:setMask(1) end)
    for i, type in ipairs { "static", "kinematic", "dynamic" } do
      scene.add(100, 100 * i, nil, type)
      local ball = scene.add(0, 100 * i, scene.physics.newCircleShape(8))
      for _ = 1, 2 do
        ball:setLinearVelocity(200 * i, 0)
        scene.run(40)
        speeds[#speeds + 1] = math.floor(ball:getLinearVelocity() + 0.5)
      end
    end
    return unpack(speeds)
  end, 0)

  agrees("a wall that its callback makes a sensor stops a ball, and a crate does not", 0.1, 0, function(scene)
    local balls, is_sensor = {}, nil
    scene.world:setCallbacks(function(box)
      box:setSensor(true)
      is_sensor = box:isSensor()
    end)
    for i, type in ipairs { "static", "dynamic" } do
      scene.add(100, 100 * i, nil, type)
      balls[i] = scene.add(0, 100 * i, scene.physics.newCircleShape(8))
      balls[i]:setLinearVelocity(400, 0)
    end
    scene.run(30)
    return is_sensor, balls[1]:getLinearVelocity(), (balls[2]:getLinearVelocity())
  end, 0)

  agrees("destroying the world ends no contact", 0, 0, function(scene)
    local ends = 0
    scene.floor()
    scene.add(0, 284.55)
    scene.world:setCallbacks(nil, function() ends = ends + 1 end)
    scene.run(10)
    scene.world:destroy()
    return ends
  end)

  agrees("a stack bears one long update", 1.5, 0, function(scene)
    local top, heights = nil, {}
    scene.floor()
    scene.world:setSleepingAllowed(false)
    for i = 1, 5 do
      top = scene.add(0, 315 - 30.45 * i)
    end
    for i, dt in ipairs { 0.1, 0.33, 1, 3 } do
      scene.run(60)
      scene.world:update(dt)
      heights[i] = top:getY()
    end
    return top:getX(), unpack(heights)
  end)

  agrees("a belt carries a box", 0, 0.01, function(scene)
    scene.floor()
    local box = scene.add(0, 284)
    scene.world:setCallbacks(nil, nil, function(_, _, contact) contact:setTangentSpeed(2) end)
    scene.run(120)
    return (box:getLinearVelocity())
  end)

  agrees("a body walked with setX stops at a wall", 1, 0, function(scene)
    scene.add(132, 0, scene.physics.newRectangleShape(64, 400), "static")
    local body = scene.add(0, 0)
    scene.run(90, function() body:setX(body:getX() + 4) end)
    return body:getX() < 91, body:getY(), body:getLinearVelocity()
  end, 0)

  agrees("a paddle that is moved by hand keeps a ball ahead of it, and gives it no speed", 0.1, 0, function(scene)
    local physics, paddles, balls, figures = scene.physics, {}, {}, {}
    for i = 1, 8 do
      paddles[i] = scene.add(0, 200 * i, physics.newRectangleShape(20, 100), i % 2 == 0 and "static" or "kinematic")
      balls[i] = scene.add(50, 200 * i, physics.newCircleShape(10))
    end
    scene.world:setSleepingAllowed(false)
    scene.run(40, function(frame)
      for i, paddle in ipairs(paddles) do
        paddle:setX(i * frame)
      end
    end)
    for i, ball in ipairs(balls) do
      figures[2 * i - 1], figures[2 * i] = ball:getX() - paddles[i]:getX(), ball:getLinearVelocity()
    end
    return unpack(figures)
  end, 0)

  agrees("a bar that is turned by hand sweeps a ball along, and a post turns a plank", 0.1, 0.01, function(scene)
    local physics = scene.physics
    local bar = scene.add(0, 0, physics.newRectangleShape(400, 16), "kinematic")
    local post = scene.add(1000, 40, physics.newCircleShape(10), "kinematic")
    local ball, plank =
      scene.add(150, 30, physics.newCircleShape(10)), scene.add(1030, 0, physics.newRectangleShape(10, 100))
    scene.world:setSleepingAllowed(false)
    scene.run(30, function(frame)
      bar:setAngle(frame / 20)
      post:setX(1000 + 2 * frame)
    end)
    return plank:getX() - 1000, plank:getAngle(), bar:getLocalPoint(ball:getPosition())
  end, 0)

  agrees("a lift that is raised by hand carries a crate", 2, 0, function(scene)
    local lift, crate = scene.add(0, 300, scene.physics.newRectangleShape(200, 16), "kinematic"), scene.add(0, 276)
    crate:setFixedRotation(true)
    scene.run(60, function(frame) lift:setY(300 - 4 * frame) end)
    return crate:getX(), crate:getY() - lift:getY(), crate:getAngle()
  end)

  agrees("a ball bounces off a wall that backs away by hand", 1, 0.01, function(scene)
    local figures = {}
    for speed = 1, 6 do
      local wall = scene.add(100, 500 * speed, scene.physics.newRectangleShape(10, 400), "kinematic")
      local ball, fixture = scene.add(0, 500 * speed, scene.physics.newCircleShape(10))
      fixture:setRestitution(1)
      ball:setLinearVelocity(700, 0)
      scene.run(40, function(frame) wall:setX(100 + speed * frame) end)
      figures[speed] = ball:getLinearVelocity()
    end
    return unpack(figures)
  end, 0)

  agrees("the rider of a lift that is lowered by hand keeps landing on it", 15, 0.15, function(scene)
    local figures = {}
    for speed = 1, 4 do
      local lift = scene.add(500 * speed, 300, scene.physics.newRectangleShape(200, 16), "kinematic")
      local rider = scene.add(500 * speed, 276)
      rider:setFixedRotation(true)
      figures[speed] = 0
      scene.run(400, function(frame)
        lift:setY(300 + speed * frame)
        figures[speed] = math.max(figures[speed], (select(2, rider:getLinearVelocity())))
      end)
    end
    return unpack(figures)
  end)

  agrees("bodies that are made in a heap part, and keep no speed", 1, 0.35, function(scene)
    local random, figures = require("spec.support").random(1), {}
    for _, count in ipairs { 3, 10, 40 } do
      local heap, reach, speed = {}, 0, 0
      for i = 1, count do
        heap[i] = scene.add(random(0, 20), random(0, 20), i % 2 == 0 and scene.physics.newCircleShape(15) or nil)
      end
      scene.run(90)
      for _, body in ipairs(heap) do
        local vx, vy = body:getLinearVelocity()
        reach = reach + math.sqrt((body:getX() - 10) ^ 2 + (body:getY() - 10) ^ 2) / count
        speed = math.max(speed, math.sqrt(vx * vx + vy * vy))
        body:destroy()
      end
      figures[#figures + 1], figures[#figures + 2] = reach, speed
    end
    return unpack(figures)
  end, 0)

  agrees("boxes that are made side by side without gravity keep no speed", 1.5, 0, function(scene)
    local speeds = {}
    for _, layout in ipairs { { 5, 1 }, { 20, 1 }, { 10, 10 } } do
      for _, overlap in ipairs { 0, 0.2, 0.4, 1 } do
        local boxes, speed, columns = {}, 0, layout[1]
        for i = 0, columns * layout[2] - 1 do
          local x, y = i % columns * (32 - overlap), math.floor(i / columns) * (32 - overlap)
          boxes[i + 1] = scene.add(x, y, scene.physics.newRectangleShape(32, 32))
        end
        scene.run(60)
        for _, body in ipairs(boxes) do
          local vx, vy = body:getLinearVelocity()
          speed = math.max(speed, math.sqrt(vx * vx + vy * vy))
          body:destroy()
        end
        speeds[#speeds + 1] = speed
      end
    end
    return unpack(speeds)
  end, 0)

  agrees("rays and boxes find fixtures", 0.01, 0, function(scene)
    local nearest, count = {}, 0
    for i = 1, 9 do
      scene.add(50 * i, i, i % 2 == 0 and scene.physics.newCircleShape(12) or nil, "static"):setAngle(i)
    end
    scene.world:rayCast(500, 2, 0, 0, function(fixture, x, y, nx, ny, fraction)
      if fixture:getBody():getX() > 420 then return -1 end
      nearest = { x, y, nx, ny, fraction }
      return fraction
    end)
    scene.world:queryBoundingBox(90, -5, 260, 5, function()
      count = count + 1
      return true
    end)
    return count, unpack(nearest)
  end)

  agrees("a pendulum swings, and a hanging weight pulls", 1, 0.01, function(scene)
    local physics, bob, weight = scene.physics, scene.add(100, 200), scene.add(500, 100)
    physics.newDistanceJoint(scene.ground, bob, 0, 0, 100, 200)
    local hinge = physics.newRevoluteJoint(scene.ground, weight, 500, 0)
    scene.run(25)
    return bob:getX(), bob:getY(), hinge:getReactionForce(1 / DT)
  end)

  agrees("a spring sags and rings", 1, 0, function(scene)
    local body, heights = scene.add(0, 100), {}
    local spring = scene.physics.newDistanceJoint(scene.ground, body, 0, 0, 0, 100)
    spring:setFrequency(1)
    spring:setDampingRatio(0.1)
    for i = 1, 8 do
      scene.run(20)
      heights[i] = body:getY()
    end
    return unpack(heights)
  end)

  agrees("a plank hangs from a spring at each end", 0.1, 0.01, function(scene)
    local plank = scene.add(0, 100, scene.physics.newRectangleShape(200, 10))
    for _, x in ipairs { -90, 90 } do
      local spring = scene.physics.newDistanceJoint(scene.ground, plank, x, 0, x, 100)
      spring:setFrequency(1)
      spring:setDampingRatio(1)
    end
    scene.run(300)
    return plank:getY() - 100
  end)

  agrees("a rope catches", 0.2, 0, function(scene)
    local body = scene.add(0, 50)
    scene.physics.newRopeJoint(scene.ground, body, 0, 0, 0, 50, 200)
    scene.run(120)
    return body:getPosition()
  end)

  agrees("motors turn and slide to their limits", 0.04, 0.01, function(scene)
    local physics, wheel, lift = scene.physics, scene.add(0, 0), scene.add(200, 0)
    local hinge = physics.newRevoluteJoint(scene.ground, wheel, 0, 0)
    local slider = physics.newPrismaticJoint(scene.ground, lift, 200, 0, 0, -1)
    hinge:setMotorEnabled(true)
    hinge:setMotorSpeed(5)
    hinge:setMaxMotorTorque(300)
    slider:setMotorEnabled(true)
    slider:setMotorSpeed(60)
    slider:setMaxMotorForce(5000)
    slider:setUpperLimit(100)
    scene.run(60)
    local speed, torque, force = hinge:getJointSpeed(), hinge:getMotorTorque(1 / DT), slider:getMotorForce(1 / DT)
    hinge:setLimits(-1, 2)
    hinge:setLimitsEnabled(true)
    scene.run(120)
    return speed, torque, force, hinge:getJointAngle(), slider:getJointTranslation()
  end)

  agrees("a car sits on its springs, and drives", 0.2, 0.02, function(scene)
    local physics = scene.physics
    select(2, scene.floor()):setFriction(1)
    local chassis, axles = scene.add(0, 260, physics.newRectangleShape(90, 20)), {}
    for i, x in ipairs { -35, 35 } do
      local wheel, tyre = scene.add(x, 285, physics.newCircleShape(15))
      tyre:setFriction(1)
      axles[i] = physics.newWheelJoint(chassis, wheel, x, 285, 0, 1)
    end
    scene.run(120)
    local sag = axles[1]:getJointTranslation()
    axles[1]:setMotorEnabled(true)
    axles[1]:setMotorSpeed(10)
    axles[1]:setMaxMotorTorque(2000)
    scene.run(120)
    return sag, chassis:getX(), (chassis:getLinearVelocity())
  end)

  agrees("a soft weld droops, and a rigid one holds", 0.01, 0.02, function(scene)
    local soft, rigid = scene.add(40, 0), scene.add(240, 0)
    local weld = scene.physics.newWeldJoint(scene.ground, soft, 0, 0)
    weld:setFrequency(3)
    weld:setDampingRatio(1)
    scene.physics.newWeldJoint(scene.ground, rigid, 200, 0)
    scene.run(240)
    return soft:getAngle(), rigid:getAngle()
  end)

  agrees("a pulley lifts the lighter side", 0.1, 0.02, function(scene)
    local light, heavy = scene.add(0, 300), scene.add(200, 300, scene.physics.newRectangleShape(60, 60))
    local pulley = scene.physics.newPulleyJoint(light, heavy, 0, 0, 200, 0, 0, 300, 200, 300, 2)
    scene.run(60)
    return light:getY(), heavy:getY(), pulley:getLengthA()
  end)

  agrees("gears turn a wheel and a rack", 0.01, 0.01, function(scene)
    local physics, small, large, rack = scene.physics, scene.add(0, 0), scene.add(100, 0), scene.add(200, 0)
    local first, second =
      physics.newRevoluteJoint(scene.ground, small, 0, 0), physics.newRevoluteJoint(scene.ground, large, 100, 0)
    local slider = physics.newPrismaticJoint(scene.ground, rack, 200, 0, 0, 1)
    physics.newGearJoint(first, second, 2)
    physics.newGearJoint(second, slider, 0.5)
    first:setMotorEnabled(true)
    first:setMotorSpeed(3)
    first:setMaxMotorTorque(1e6)
    scene.run(60)
    return small:getAngle(), large:getAngle(), rack:getY()
  end, 0)

  agrees("a friction joint brakes", 0.01, 0.02, function(scene)
    local body = scene.add(0, 0)
    local joint = scene.physics.newFrictionJoint(scene.ground, body, 0, 0)
    joint:setMaxForce(100)
    joint:setMaxTorque(200)
    body:setLinearVelocity(120, 160)
    body:setAngularVelocity(4)
    scene.run(60)
    return body:getX(), body:getAngularVelocity(), body:getLinearVelocity()
  end, 0)

  agrees("a motor joint and a mouse joint bring bodies to their goals", 0.02, 0.01, function(scene)
    local driven, dragged = scene.add(0, 0), scene.add(300, 0)
    local motor, mouse = scene.physics.newMotorJoint(scene.ground, driven), scene.physics.newMouseJoint(dragged, 300, 0)
    motor:setMaxForce(1e5)
    motor:setMaxTorque(1e6)
    motor:setLinearOffset(50, -80)
    motor:setAngularOffset(1)
    mouse:setTarget(400, 100)
    scene.run(120)
    return driven:getX(), driven:getY(), driven:getAngle(), dragged:getPosition()
  end)
end)
