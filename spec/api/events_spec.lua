local r2 = require "rigid2d"
local support = require "spec.support"
local DT, near, rows, run = support.DT, support.near, support.rows, support.run

-- Steps, and gives every event as a row.
local function record(world, seconds, log)
  log = log or {}
  run(world, seconds, function()
    for _, row in ipairs(rows(world:events())) do
      log[#log + 1] = row
    end
  end)
  return log
end

local function kinds(log)
  local list = {}
  for i, row in ipairs(log) do
    list[i] = row[1]
  end
  return table.concat(list, " ")
end

local function step_until(world, kind)
  for _ = 1, 600 do
    world:step(DT)
    if world:events(kind)() then return end
  end
  error("there was no " .. kind)
end

local function crate(world, x, y, options)
  local def = { shape = r2.box(1, 1), position = { x, y } }
  for key, value in pairs(options or {}) do
    def[key] = value
  end
  return world:add_body(def)
end

describe("a begin", function()
  it("gives the point, the normal from a to b, and the approach speed", function()
    for _, speed in ipairs { 0.3, 3, 60 } do
      local world = r2.world { layers = { "ball", "wall" } }
      local wall = world:add_body { type = "static", shape = r2.box(1, 8), position = { 2.5, 0 }, layer = "wall" }
      local ball =
        world:add_body { shape = r2.circle(0.5), position = { 0, 1 }, velocity = { speed, 0 }, layer = "ball" }
      step_until(world, "begin")
      local a, b, x, y, nx, ny, approach = world:events("begin", "ball", "wall")()
      assert.equal(ball:collider(), a)
      assert.equal(wall:collider(), b)
      near({ 2, 1 }, 0.03, x, y)
      near({ 1, 0, speed }, 1e-3, nx, ny, approach)
      a, b, x, y, nx, ny, approach = world:events("begin", "wall")()
      assert.equal(wall:collider(), a)
      assert.equal(ball:collider(), b)
      near({ 2, 1 }, 0.03, x, y)
      near({ -1, 0, speed }, 1e-3, nx, ny, approach)
      assert.is_nil(world:events("begin", "wall", "wall")())
      assert.is_nil(world:events("begin", "default")())
    end
  end)

  it("does not come for a near miss", function()
    local world = r2.world()
    world:add_body { type = "static", shape = r2.box(4, 1), position = { 0, -0.5 } }
    local box = crate(world, -4, 0.515, { velocity = { 2, 0 } })
    assert.equal("", kinds(record(world, 4)))
    near(4, 1e-4, support.x(box))
  end)

  it("comes once for a landing, and sleep does not end it", function()
    local world = support.floored()
    local box = crate(world, 0, 2)
    assert.equal("begin", kinds(record(world, 3)))
    assert.is_false(box:awake())
    box:set_awake(true)
    assert.equal("", kinds(record(world, 1)))
  end)

  it("comes with an end for each bounce", function()
    local world = support.floored()
    local ball = world:add_body { shape = r2.circle(0.5), position = { 0, 1.75 }, restitution = 1 }
    assert.equal("begin end begin end begin end", kinds(record(world, 3)))
    assert.is_nil(ball:touching())
  end)

  it("comes once for a slide over the pieces of one shape", function()
    for _, shape in ipairs { r2.box(0.3, 1), r2.circle(0.5) } do
      for _, speed in ipairs { 1, 7, 25 } do
        local world, points = r2.world { gravity = { 0, -10 } }, {}
        for x = -1, 60 do
          points[#points + 1] = { x, 0 }
        end
        world:add_body { type = "static", shape = r2.chain(points) }
        crate(world, 0, 0.5, { shape = shape, friction = 0, velocity = { speed, 0 }, fixed_rotation = true })
        assert.equal("begin", kinds(record(world, 2)))
      end
    end
  end)

  it("does not come for a one-way that is crossed", function()
    local world = r2.world()
    world:add_body { type = "static", shape = r2.box(4, 0.2), one_way = { 0, 1 } }
    local box = crate(world, 0, -1, { velocity = { 0, 1 } })
    run(world, 2, function()
      assert.is_nil(world:events()())
      assert.is_nil(box:touching())
    end)
    near(1, 1e-4, support.y(box))
  end)

  it("gives no speed to a pair that begins as it parts, whatever else moves", function()
    for _, has_lift in ipairs { false, true } do
      local world = support.floored { gravity = { 0, 0 } }
      world:add_body { shape = r2.box(1, 1), position = { 0, 0.3 }, velocity = { 0, 1 } }
      if has_lift then
        world:add_body { type = "kinematic", shape = r2.box(1, 1), position = { 9, 9 }, velocity = { 1, 0 } }
      end
      world:step(DT)
      assert.equal(0, rows(world:events "begin")[1][7])
    end
  end)
end)

describe("an end", function()
  local edits = {
    ["the body is destroyed"] = function(box) box:destroy() end,
    ["the floor is destroyed"] = function(_, floor) floor:destroy() end,
    ["the collider is destroyed"] = function(box) box:collider():destroy() end,
    ["it is teleported"] = function(box) box:set_position(0, 50) end,
    ["the floor is teleported"] = function(_, floor) floor:set_position(0, -50) end,
    ["it is made static"] = function(box) box:set_type "static" end,
    ["it is disabled"] = function(box) box:set_enabled(false) end,
    ["its layer changes"] = function(box) box:collider():set_layer "ghost" end,
    ["the layers stop colliding"] = function(box) box:world():set_collides("crate", "default", false) end,
    ["the two are joined"] = function(box, floor)
      box:world():add_joint { type = "weld", a = floor, b = box, anchor = { 0, 0 } }
    end,
  }
  for name, edit in pairs(edits) do
    it("comes once, with the next step, when " .. name, function()
      for _, seconds in ipairs { 0.2, 2 } do
        local world, floor = support.floored { layers = { "crate", "ghost" } }
        world:set_collides("ghost", "default", false)
        floor:set_data "floor"
        local box = crate(world, 0, 0.5, { data = "box", layer = "crate" })
        assert.equal("begin", kinds(record(world, seconds)))
        edit(box, floor)
        assert.is_nil(world:events()())
        assert.equal("end", kinds(record(world, DT)))
        local a, b = world:events("end", "crate", "default")()
        assert.same({ "box", "floor" }, { a:data(), b:data() })
        assert.equal(box, a:body())
        assert.equal("", kinds(record(world, 1)))
      end
    end)
  end

  it("does not come for an edit that leaves the pair touching", function()
    local world, floor = support.floored { layers = { "other" } }
    local box = crate(world, 0, 0.5)
    run(world, 1)
    box:collider():set_friction(0.1)
    box:collider():set_layer "other"
    box:set_position(3, 0.5)
    floor:collider():set_restitution(0.2)
    assert.equal("", kinds(record(world, 1)))
    box:destroy()
    world:step(DT)
    assert.equal(1, #rows(world:events("end", "default", "default")))
    assert.equal(0, #rows(world:events("end", "other")))
  end)
end)

describe("a hit", function()
  it("gives the impulse that passed the lower threshold", function()
    for _, case in ipairs { { 5, nil, 1 }, { nil, 5, 1 }, { 50, 5, 1 }, { 7, 50, 0 }, { nil, nil, 0 } } do
      local world = r2.world { layers = { "box" } }
      crate(world, 2.01, 0, { type = "static", hit_threshold = case[1] })
      crate(world, 0, 0, { density = 2, velocity = { 3, 0 }, hit_threshold = case[2], layer = "box" })
      local hits = {}
      run(world, 1, function() hits[#hits + 1] = rows(world:events("hit", "box"))[1] end)
      assert.equal(case[3], #hits)
      if hits[1] then near({ 1.5, 0, 1, 0, 6 }, 0.3, support.unpack(hits[1], 3)) end
    end
  end)

  it("comes for a pair that is touching already", function()
    local world = support.floored()
    local box = crate(world, 0, 0.5, { hit_threshold = 2 })
    assert.equal("begin", kinds(record(world, 1)))
    box:add_impulse(0, -4)
    local log = record(world, 1)
    assert.equal("hit", kinds(log))
    near(4 + 10 * DT, 0.2, log[1][8])
  end)

  it("is one for a pair of colliders, over all of their pieces", function()
    local world = r2.world()
    world:add_body { type = "static", shape = r2.chain { -3, 0, 0, 0, 3, 0 }, hit_threshold = 3 }
    local box = crate(world, 0, 0.5)
    run(world, 0.1)
    box:add_impulse(0, -4)
    local log = record(world, 1)
    assert.equal("hit", kinds(log))
    near(4, 0.2, log[1][8])
  end)
end)

describe("world:events", function()
  it("describes only the last step, as often as it is asked", function()
    local world = support.floored()
    crate(world, 0, 0.5)
    world:step(DT)
    assert.equal(1, #rows(world:events "begin"))
    assert.equal(1, #rows(world:events "begin"))
    world:step(DT)
    assert.equal(0, #rows(world:events()))
  end)

  it("describes all steps of an update in order, and none if it took none", function()
    local world = support.floored()
    local late, early = crate(world, 0, 0.55), crate(world, 3, 0.5)
    local seen = {}
    world:update(8.1 * DT, nil, function() seen[#seen + 1] = #rows(world:events()) end)
    local log = rows(world:events "begin")
    assert.equal(2, #log)
    assert.equal(early, log[1][2]:body())
    assert.equal(late, log[2][2]:body())
    assert.same({ 1, 0 }, { seen[1], seen[2] })
    assert.equal(0, world:update(0.1 * DT))
    assert.is_nil(world:events()())
  end)

  it("orders a step's by time of impact, then by id", function()
    local world = r2.world()
    world:add_body { type = "static", shape = r2.box(1, 40), position = { 5.5, 0 } }
    for i, x in ipairs { 1, 3, 3, 2 } do
      world:add_body { shape = r2.circle(0.1), position = { x, i }, velocity = { 300, 0 }, data = i }
    end
    local order = {}
    for i, row in ipairs(record(world, 3 * DT)) do
      order[i] = row[3]:data()
    end
    assert.same({ 2, 3, 4, 1 }, order)
  end)

  it("lets the loop do anything", function()
    local actions = {
      function(world, a, b) world:add_joint { type = "weld", a = a:body(), b = b:body(), anchor = { 0, 0 } } end,
      function(_, _, b) b:body():set_position(0, 30) end,
      function(_, a, b) return a:body():destroy(), b:body():destroy() end,
      function(_, _, b) return b:body():destroy(), b:body():destroy() end,
      function(_, _, b) return b:destroy(), error "from the loop" end,
    }
    for i, action in ipairs(actions) do
      local world = support.floored()
      crate(world, 0, 0.5)
      world:step(DT)
      local ok, message = pcall(function()
        for a, b in world:events "begin" do
          action(world, a, b)
        end
      end)
      assert.equal(i < #actions, ok, message)
      assert.equal("end", kinds(record(world, 0.5)))
    end
  end)

  it("gives one coin to a player of two colliders", function()
    for _, sensor in ipairs { true, false } do
      local world = r2.world { layers = { "player", "coin" } }
      local player = crate(world, 0, 0, { layer = "player", velocity = { 2, 0 } })
      player:add_collider { shape = r2.box(1, 0.5), layer = "player" }
      world:add_body { type = "static", shape = r2.circle(0.2), position = { 2, 0 }, layer = "coin", sensor = sensor }
      step_until(world, "begin")
      local coins = 0
      for _, coin in world:events("begin", "player", "coin") do
        coin:body():destroy()
        coins = coins + 1
      end
      assert.equal(1, coins)
      assert.equal("begin begin", kinds(rows(world:events())))
      assert.equal("end end", kinds(record(world, 1)))
    end
  end)

  it("gives one crate to two bullets", function()
    local world, crates = r2.world { layers = { "bullet", "crate" } }, 0
    crate(world, 10, 0, { layer = "crate" })
    for y = -0.2, 0.2, 0.4 do
      world:add_body {
        shape = r2.circle(0.05),
        position = { 0, y },
        velocity = { 170, 0 },
        bullet = true,
        layer = "bullet",
      }
    end
    run(world, 1, function()
      for _, hit in world:events("begin", "bullet", "crate") do
        hit:body():destroy()
        crates = crates + 1
      end
    end)
    assert.equal(1, crates)
  end)

  it("reports a sensor's way through a wall", function()
    for _, speed in ipairs { 20, 200 } do
      local world = r2.world()
      world:add_body { type = "static", shape = r2.box(1, 10), position = { 5, 0 } }
      local probe = world:add_body { shape = r2.circle(0.1), sensor = true, velocity = { speed, 0 } }
      assert.equal("begin end", kinds(record(world, 1)))
      near({ speed, 0 }, 0, probe:velocity())
    end
  end)

  it("refuses an unknown kind or layer", function()
    local world = r2.world()
    support.fails(function() world:events "start" end, "start", "begin")
    support.fails(function() world:events("begin", "nobody") end, "nobody")
  end)
end)

describe("body:contacts", function()
  it("gives a row for each surface, asleep or not", function()
    local world, floor = support.floored { layers = { "lid" } }
    local box, lid = crate(world, 2, 0.5, { density = 3 }), crate(world, 2, 1.5, { layer = "lid" })
    for _, seconds in ipairs { 0.4, 2 } do
      run(world, seconds)
      local list = rows(box:contacts())
      assert.equal(2, #list)
      assert.equal(floor:collider(), list[1][1])
      near({ 2, 0, 0, -1, 40 * DT }, 0.01, support.unpack(list[1], 2))
      assert.equal(lid:collider(), list[2][1])
      near({ 2, 1, 0, 1, 10 * DT }, 0.01, support.unpack(list[2], 2))
      near({ 2, 0, 0, 1, 40 * DT }, 0.01, select(2, floor:collider():contacts()()))
    end
    assert.is_false(box:awake())
    assert.equal(floor:collider(), box:touching())
    assert.equal(lid:collider(), box:touching "lid")
    assert.equal(lid:collider(), box:touching { ignore = floor })
    assert.is_nil(lid:touching "lid")
  end)

  it("repeats a collider that is both floor and wall", function()
    local world = r2.world { gravity = { 5, -10 } }
    world:add_body { type = "static", shape = r2.tiles({ "##", ".#" }, 4, 4), position = { -4, -4 }, friction = 0 }
    local list = {}
    local ball = world:add_body { shape = r2.circle(0.5), position = { -0.5, 0.5 } }
    run(world, 1)
    for _, _, _, nx, ny in ball:contacts() do
      list[#list + 1] = ("%d %d"):format(math.floor(nx + 0.5), math.floor(ny + 0.5))
    end
    table.sort(list)
    assert.same({ "0 -1", "1 0" }, list)
  end)

  it("forgets what is destroyed at once", function()
    local world, floor = support.floored()
    local box = crate(world, 0, 0.5)
    run(world, 1)
    floor:destroy()
    assert.is_nil(box:touching())
  end)
end)
