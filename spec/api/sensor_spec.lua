local r2 = require "rigid2d"
local support = require "spec.support"
local near, rows, DT = support.near, support.rows, support.DT

-- Steps, and gives the events as text, such as "begin coin ball; end coin ball".
local function story(world, steps)
  local lines = {}
  for _ = 1, steps or 1 do
    world:step(DT)
    for kind, a, b in world:events() do
      local names = { a:data(), b:data() }
      table.sort(names)
      lines[#lines + 1] = ("%s %s %s"):format(kind, names[1], names[2])
    end
  end
  return table.concat(lines, "; ")
end

local function add_zone(world, name, x, options)
  options = options or {}
  options.type, options.shape = options.type or "static", options.shape or r2.box(1, 1)
  options.sensor, options.position, options.data = true, { x, 0 }, name
  return world:add_body(options)
end

local function add_ball(world, x, speed, type)
  return world:add_body {
    type = type,
    shape = r2.circle(0.1),
    position = { x, 0 },
    velocity = { speed, 0 },
    data = "ball",
  }
end

describe("a sensor", function()
  for _, unit in ipairs { 1, 32 } do
    for _, speed in ipairs { 20, 200 } do
      it(("crosses a wall at %d m/s with a begin and an end, at %d units a metre"):format(speed, unit), function()
        local world = r2.world { units_per_meter = unit }
        world:add_body { type = "static", shape = r2.box(unit, 9 * unit), position = { 2 * unit, 0 }, data = "wall" }
        local probe = add_zone(
          world,
          "probe",
          0,
          { type = "dynamic", shape = r2.circle(0.1 * unit), velocity = { speed * unit, 0 } }
        )
        assert.equal("begin probe wall; end probe wall", story(world, 30))
        near({ speed * unit, 0 }, 0, probe:velocity())
      end)
    end
  end

  it("overlaps every type of body, and other sensors", function()
    for _, own_type in ipairs { "static", "kinematic", "dynamic" } do
      for _, type in ipairs { "static", "kinematic", "dynamic" } do
        for _, sensor in ipairs { false, true } do
          local world = r2.world()
          add_ball(world, 0, 0, type):collider():set_sensor(sensor)
          assert.equal("", story(world, 60))
          add_zone(world, "zone", 0.3, { type = own_type })
          assert.equal("begin ball zone", story(world, 60))
        end
      end
    end
  end)

  it("neither wakes a sleeping body nor loses it", function()
    local world = r2.world()
    local ball = add_ball(world, 0, 0)
    story(world, 60)
    local zone = add_zone(world, "zone", 0)
    assert.equal("begin ball zone", story(world, 60))
    zone:set_position(5, 0)
    assert.equal("end ball zone", story(world))
    assert.is_false(ball:awake())
  end)

  it("gives the point, normal and speed of the entry", function()
    local world = r2.world()
    add_zone(world, "zone", 2)
    add_ball(world, 0, 300)
    world:step(DT)
    local a, _, x, y, nx, ny, speed = support.unpack(rows(world:events "begin")[1])
    assert.equal("zone", a:data())
    near({ 1.5, 0, -1, 0, 300 }, 1e-3, x, y, nx, ny, speed)
  end)

  it("orders the crossings of one step by time", function()
    local world = r2.world()
    add_zone(world, "far", 4)
    add_zone(world, "near", 1)
    add_zone(world, "middle", 2.1)
    add_ball(world, 0, 300)
    assert.equal(
      "begin ball near; begin ball middle; end ball near; end ball middle; begin ball far; end ball far",
      story(world)
    )
  end)

  it("is not reached by a body that a wall stops", function()
    local world = r2.world()
    world:add_body { type = "static", shape = r2.box(0.1, 9), position = { 1, 0 }, data = "wall" }
    add_zone(world, "zone", 3)
    add_ball(world, 0, 300)
    assert.equal("begin ball wall", story(world, 3))
  end)

  it("meets a body that crosses its path, only if both are there at once", function()
    for start, expected in pairs { [-2] = "begin ball zone; end ball zone", [-4] = "" } do
      local world = r2.world()
      add_zone(world, "zone", 0, { type = "kinematic", velocity = { 0, 300 } }):set_position(0, start)
      add_ball(world, -2, 300)
      assert.equal(expected, story(world))
    end
  end)

  it("follows a swing", function()
    local world = r2.world()
    add_zone(world, "sword", 0, { type = "kinematic", shape = r2.box(6, 0.05), angle = -1, angular_velocity = 120 })
    add_ball(world, 2.5, 0, "static")
    assert.equal("begin ball sword; end ball sword", story(world))
  end)

  it("ignores what only touches it, or is teleported across it", function()
    local world = r2.world()
    add_zone(world, "zone", 2)
    world:add_body { shape = r2.box(1, 1), position = { 0, 1 }, velocity = { 30, 0 }, data = "box" }
    local ball = add_ball(world, 0, 0)
    assert.equal("", story(world, 10))
    ball:set_position(4, 0)
    assert.equal("", story(world))
  end)

  it("reports a shape of many pieces once", function()
    local world = r2.world()
    add_zone(world, "zone", 1, { shape = r2.tiles({ "###", "# #", "###" }, 1) })
    add_ball(world, 1.5, 0):set_velocity(0, 6)
    assert.equal("begin ball zone; end ball zone", story(world, 60))
  end)
end)

describe("an overlap", function()
  local function overlapping()
    local world = r2.world { layers = { "ghost", "other" } }
    world:set_collides("ghost", "default", false)
    local zone, ball = add_zone(world, "zone", 0), add_ball(world, 0.4, 0)
    assert.equal("begin ball zone", story(world, 60))
    return world, zone, ball
  end

  local endings = {
    ["the sensor's body is destroyed"] = function(_, zone) zone:destroy() end,
    ["the visitor's collider is destroyed"] = function(_, _, ball) ball:collider():destroy() end,
    ["both are destroyed"] = function(_, zone, ball)
      zone:destroy()
      ball:destroy()
    end,
    ["the sensor is disabled"] = function(_, zone) zone:set_enabled(false) end,
    ["the visitor is teleported"] = function(_, _, ball) ball:set_position(9, 0) end,
    ["a layer changes"] = function(_, zone) zone:collider():set_layer "ghost" end,
    ["the layers stop colliding"] = function(world) world:set_collides("default", "default", false) end,
    ["they join a group"] = function(_, zone, ball)
      zone:collider():set_group(2)
      ball:collider():set_group(2)
    end,
    ["the shape changes"] = function(_, zone) zone:collider():set_shape(r2.circle(0.1)) end,
    ["the shape becomes empty"] = function(_, zone) zone:collider():set_shape(r2.tiles({ " " }, 1)) end,
    ["the scale changes"] = function(_, zone) zone:set_scale(0.2) end,
  }
  for name, edit in pairs(endings) do
    it("ends with the next step when " .. name, function()
      local world, zone, ball = overlapping()
      edit(world, zone, ball)
      assert.equal(0, #rows(world:events()))
      assert.equal("end ball zone", story(world))
      assert.equal("", story(world, 5))
    end)
  end

  it("lasts through edits that leave it true, and ends on the layers of its begin", function()
    local world, zone, ball = overlapping()
    ball:set_position(-0.3, 0)
    ball:set_type "static"
    ball:collider():set_sensor(true)
    zone:collider():set_shape(r2.circle(2))
    zone:collider():set_layer "other"
    assert.equal("", story(world, 5))
    zone:destroy()
    world:step(DT)
    assert.equal(1, #rows(world:events("end", "default", "default")))
  end)

  it("ends before the contact begins when the sensor turns solid, and the other way round", function()
    local world, zone, ball = overlapping()
    zone:collider():set_sensor(false)
    ball:set_awake(true)
    assert.equal("end ball zone; begin ball zone", story(world))
    zone:collider():set_sensor(true)
    assert.equal("end ball zone; begin ball zone", story(world))
  end)
end)
