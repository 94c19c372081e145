-- What needs no LÖVE to check. spec/love compares the module with the real one.
local physics = require "rigid2d.love.physics"
local support = require "spec.support"
local near, fails, DT = support.near, support.fails, support.DT

describe("rigid2d.love.physics", function()
  local world, floor

  local function add(x, y, shape, type)
    local body = physics.newBody(world, x, y, type or "dynamic")
    return body, physics.newFixture(body, shape or physics.newRectangleShape(30, 30))
  end

  local function run(frames, each)
    for _ = 1, frames do
      if each then each() end
      world:update(DT)
    end
  end

  before_each(function()
    physics.setMeter(30)
    world = physics.newWorld(0, 600)
    floor = select(2, add(0, 310, physics.newRectangleShape(4000, 20), "static"))
  end)

  it("spends no jump on the velocity that a body has just landed with", function()
    for _, has_callbacks in ipairs { false, true } do
      if has_callbacks then world:setCallbacks(function() end) end
      for drop = 40, 400, 24 do
        local body = add(0, 285 - drop)
        repeat
          world:update(DT)
        until body:getY() > 284.35 -- with both skins, it touches
        body:applyLinearImpulse(0, -300 * body:getMass())
        local top = 285
        run(40, function() top = math.min(top, body:getY()) end)
        near(300 ^ 2 / (2 * 600), 4, 285 - top)
        body:destroy()
      end
    end
  end)

  it("loses no way round a loop of edges, with callbacks or a bounce", function()
    world:setGravity(0, 0)
    world:setCallbacks(function() end)
    local points = {}
    for i = 1, 48 do
      points[2 * i - 1], points[2 * i] = 150 * math.cos(math.pi * i / 24), 150 * math.sin(math.pi * i / 24)
    end
    local _, loop = add(0, 0, physics.newChainShape(true, points), "static")
    loop:setFriction(0)
    for _, restitution in ipairs { 0, 0.4 } do
      for _, speed in ipairs { 150, 300, 500 } do
        loop:setRestitution(restitution)
        local ball, travelled, due = add(142, 0, physics.newCircleShape(7)), 0, 0
        ball:setLinearVelocity(0, speed)
        for _ = 1, 120 do
          local x, y = ball:getPosition()
          world:update(DT)
          local vx, vy = ball:getLinearVelocity()
          travelled = travelled + math.sqrt((ball:getX() - x) ^ 2 + (ball:getY() - y) ^ 2)
          due = due + math.sqrt(vx * vx + vy * vy) * DT
        end
        near(1, 0.02, travelled / due)
        ball:destroy()
      end
    end
  end)

  it("bounces a thrown body whose weight is beyond the core's range of forces", function()
    local body, fixture = add(0, 200, physics.newCircleShape(8))
    fixture:setRestitution(1)
    body:setMass(1e19)
    body:setGravityScale(1e4)
    run(10, function() body:setLinearVelocity(10, 900) end)
    assert.is_true(body:getY() < 300)
  end)

  it("takes a query's side that is NaN or infinite as no bound", function()
    add(100, 0)
    add(200, 0)
    local function count(x1, y1, x2, y2)
      local found = 0
      world:queryBoundingBox(x1, y1, x2, y2, function()
        found = found + 1
        return true
      end)
      return found
    end
    assert.equal(3, count(0 / 0, 0 / 0, 0 / 0, 0 / 0))
    assert.equal(1, count(0 / 0, -50, 150, 50))
    assert.equal(2, count(-math.huge, -50, math.huge, 50))
  end)

  it("works in a game that has taken the global `debug` for itself", function()
    local body, library = add(0, 0), debug
    rawset(_G, "debug", true)
    local _, name = pcall(tostring, body)
    local _, message = pcall(body.setX, body, "left")
    rawset(_G, "debug", library)
    assert.matches("^Body: ", name)
    assert.matches("Body:setX: x must be", message)
  end)

  it("applies gravity once an update, before it moves a body", function()
    local body = add(0, -1000)
    run(60)
    near(-1000 + 600 * DT * DT * 60 * 61 / 2, 0.01, body:getY())
  end)

  it("takes density per square metre, and inertia about the origin", function()
    physics.setMeter(50)
    local body = physics.newBody(physics.newWorld(), 0, 0, "dynamic")
    physics.newFixture(body, physics.newCircleShape(100, 0, 25), 4):setSensor(true)
    near({ 100, 0, math.pi, math.pi * (25 ^ 2 / 2 + 100 ^ 2) }, 1e-6, body:getMassData())
  end)

  it("rests polygons 0.015 m apart, and circles 0.005", function()
    local box, ball = add(0, 250), add(100, 250, physics.newCircleShape(15))
    run(120)
    near({ 285 - 0.45, 285 - 0.15 }, 0.05, box:getY(), ball:getY())
  end)

  it("lets a box slide over the seams of a tiled floor", function()
    for i = 0, 40 do
      add(30 * i, 15, nil, "static")
    end
    local box, fixture = add(0, -15.45)
    fixture:setFriction(0)
    box:setLinearVelocity(300, 0)
    run(180)
    near({ 900, 0 }, 0.1, box:getX(), box:getAngle())
  end)

  it("stops a fast body at a thin wall", function()
    add(500, 0, physics.newEdgeShape(0, -2000, 0, 300), "static")
    local body = add(0, 0, physics.newCircleShape(3))
    body:setLinearVelocity(3500, 0)
    run(30)
    assert.is_true(body:getX() < 500)
  end)

  it("stops a body that is walked into a wall", function()
    add(132, 0, physics.newRectangleShape(64, 600), "static")
    local body = add(0, 284)
    run(90, function() body:setX(body:getX() + 4) end)
    near(85, 1, body:getX())
  end)

  it("leaves a body inside the tiles that are refused to it, whether it is made there or they are moved", function()
    world:setGravity(0, 0)
    local wall = physics.newBody(world, 0, 0)
    for i = 0, 24 do
      physics.newFixture(wall, physics.newRectangleShape(16 * (i % 5), 16 * math.floor(i / 5), 16, 16))
    end
    for _, refuse in ipairs {
      function()
        world:setCallbacks(nil, nil, function(_, _, contact) contact:setEnabled(false) end)
      end,
      function()
        world:setContactFilter(function() return false end)
      end,
    } do
      refuse()
      wall:setX(0)
      local body = add(27, 3)
      run(60)
      run(40, function() wall:setX(wall:getX() - 3) end)
      near({ 27, 3 }, 1e-6, body:getPosition())
      body:destroy()
    end
  end)

  it("has a flat table of methods, which libraries copy", function()
    local body, copy = add(7, 0), {}
    for name, method in pairs(body.__index) do
      copy[name] = method
    end
    assert.equal(7, copy.getX(body))
    assert.same({ "Body", true, false }, { copy.type(body), copy.typeOf(body, "Object"), copy.typeOf(body, "Shape") })
  end)

  it("gives the objects behind its own", function()
    local body, fixture = add(7, 9)
    assert.same({ 7, 9 }, { physics.unwrap(body):position() })
    assert.equal(physics.unwrap(body), physics.unwrap(fixture):body())
  end)

  it("filters rightly with more kinds of fixture than the core has layers", function()
    local bodies = {}
    for i = 1, 100 do
      local body, fixture = add(35 * i - 1800, 280)
      bodies[i] = body
      fixture:setFilterData(1, i, 0)
    end
    run(60)
    for mask, body in ipairs(bodies) do
      assert.equal(mask % 2 == 0, body:getY() > 300)
    end
  end)

  it("holds no more memory after bodies have come and gone", function()
    world:setCallbacks(function() end, function() end)
    local function churn()
      for _ = 1, 500 do
        local a, b = add(0, 285), add(20, 285)
        physics.newRopeJoint(a, b, 0, 285, 20, 285, 50, true)
        run(1)
        a:destroy()
        b:destroy()
      end
      return support.collect()
    end
    churn()
    local before = churn()
    churn()
    assert.is_true(churn() - before < 100000) -- a leak of one body's record each time would be five times this
  end)

  describe("calls back", function()
    it("before the solve, with one contact from begin to end", function()
      local box, fixture = add(0, 0)
      local speed, began, ended
      fixture:setUserData "box"
      world:setCallbacks(function(_, _, contact)
        speed, began = select(2, box:getLinearVelocity()), contact
      end, function(_, b, contact) ended = contact == began and b:getUserData() end)
      run(90)
      near(math.sqrt(2 * 600 * 285), 600 * DT * 1.5, speed)
      box:destroy()
      assert.equal("box", ended)
      assert.is_true(began:isDestroyed())
    end)

    it("with the impulses that bear a weight", function()
      local total
      world:setCallbacks(nil, nil, nil, function(_, _, _, first, _, second) total = first + second end)
      add(0, 284.55)
      run(20)
      near(600 * DT, 0.05, total)
    end)

    it("for a contact that is disabled for one update at a time", function()
      local box, is_open, begins = add(0, 284), true, 0
      world:setCallbacks(
        function() begins = begins + 1 end,
        nil,
        function(_, _, contact) contact:setEnabled(not is_open) end
      )
      run(8)
      assert.is_true(box:getY() > 289)
      is_open = false
      run(60)
      near({ 284.55, 1 }, 0.1, box:getY(), begins)
    end)

    it("while the world is locked, and destroys afterwards", function()
      local box, was_there = add(0, 285), nil
      world:setCallbacks(function()
        fails(function() physics.newBody(world) end, "love.physics.newBody", "locked")
        fails(function() box:setPosition(1, 1) end, "Body:setPosition", "locked")
        box:destroy()
        was_there = not box:isDestroyed()
      end)
      run(1)
      assert.same({ true, true }, { was_there, box:isDestroyed() })
    end)
  end)

  describe("refuses", function()
    it("with the name of the call and the game's line", function()
      local body = add(0, 0)
      local line = debug.getinfo(1, "l").currentline + 1
      local function mistake() body:applyForce(0 / 0, 1) end
      fails(mistake, ("love_physics_spec.lua:%d: Body:applyForce: "):format(line), "finite number, got NaN")
    end)

    it("NaN and infinity in every number, and changes nothing", function()
      local body, fixture = add(0, 0)
      local joint = physics.newDistanceJoint(floor:getBody(), body, 0, 9, 0, 0)
      local hash = physics.unwrap(world):hash()
      for object, names in pairs {
        [world] = "setGravity update translateOrigin",
        [body] = "setX setPosition setAngle setLinearVelocity setAngularVelocity applyForce applyTorque setMass",
        [fixture] = "setFriction setRestitution setDensity",
        [joint] = "setLength setFrequency setDampingRatio",
      } do
        for name in names:gmatch "%S+" do
          for _, bad in ipairs { 0 / 0, math.huge } do
            fails(function() object[name](object, bad, 1) end, ":" .. name .. ": ", "finite")
          end
        end
      end
      assert.equal(hash, physics.unwrap(world):hash())
    end)

    it("what is destroyed, misused or impossible", function()
      local body, fixture = add(0, 0)
      fails(function() body.getX() end, "Body:getX", "colon")
      fails(function() physics.newBody(world, 0, 0, "dinamic") end, '"dynamic"', '"dinamic"')
      fails(function() physics.newPolygonShape(0, 0, 1, 1) end, "newPolygonShape", "3 to 8 vertices")
      fails(function() physics.newPrismaticJoint(floor:getBody(), body, 0, 0, 0, 0) end, "newPrismaticJoint", "axis")
      fails(function() world:rayCast(1, 1, 1, 1, print) end, "World:rayCast", "length")
      body:destroy()
      fails(function() fixture:getBody() end, "Fixture:getBody", "destroyed")
    end)
  end)

  it("keeps what was set through unwrap", function()
    local body, fixture = add(0, 0)
    fixture:setSensor(true)
    physics.unwrap(fixture):set_fluid { density = 2 }
    physics.unwrap(fixture):set_surface_speed(3)
    body:setActive(false)
    body:setActive(true)
    body:setType "static"
    assert.same({ 2, 3 }, { physics.unwrap(fixture):fluid().density, physics.unwrap(fixture):surface_speed() })
  end)
end)
