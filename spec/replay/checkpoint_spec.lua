local r2 = require "rigid2d"
local support = require "spec.support"
local DT, fails, floored, run = support.DT, support.fails, support.floored, support.run

local function add_crate(world, x, y, data)
  return world:add_body { shape = r2.box(1, 1), position = { x, y }, data = data }
end

local function event_text(world)
  local lines = {}
  for _, row in ipairs(support.rows(world:events())) do
    for i, value in ipairs(row) do
      row[i] = type(value) == "number" and ("%.17g"):format(value) or i > 1 and value:id() or value
    end
    lines[#lines + 1] = table.concat(row, " ")
  end
  return table.concat(lines, "\n")
end

describe("world:hash", function()
  local function scene()
    local world, floor = floored { layers = { "debris" } }
    local crate = add_crate(world, 0, 0.5)
    local joint = world:add_joint { type = "rope", b = crate, anchor_a = { 0, 3 }, anchor_b = { 0, 1 }, length = 5 }
    local hero = world:add_character { shape = r2.box(1, 2), position = { 5, 1 } }
    run(world, 0.1)
    return { world = world, floor = floor, crate = crate, joint = joint, hero = hero }
  end

  it("is sixteen hex digits, the same for the same calls", function()
    assert.matches("^" .. ("%x"):rep(16) .. "$", scene().world:hash())
    assert.equal(scene().world:hash(), scene().world:hash())
  end)

  it("changes with any part of the state", function()
    local seen = { [scene().world:hash()] = true }
    for i, change in ipairs {
      function(s) s.world:step(DT) end,
      function(s) s.world:set_gravity(0, -9) end,
      function(s) s.world:set_collides("default", "debris", false) end,
      function(s) s.world:add_layer "late" end,
      function(s) s.world:add_body({}):destroy() end,
      function(s) s.crate:add_force(1e-300, 0) end,
      function(s) s.crate:set_bullet(true) end,
      function(s) s.crate:set_awake(false) end,
      function(s) s.crate:collider():set_shape(r2.box(1, 1.001)) end,
      function(s) s.floor:collider():set_friction(0.61) end,
      function(s) s.joint:set_length(6) end,
      function(s) s.hero:set_step_height(0.2) end,
    } do
      local s = scene()
      change(s)
      assert.is_nil(seen[s.world:hash()], "change " .. i)
      seen[s.world:hash()] = true
    end
  end)

  it("ignores data, queries, threads, leftover time and a step of no time", function()
    local s = scene()
    local hash = s.world:hash()
    s.crate:set_data "crate"
    s.world:raycast(-5, 0.5, 5, 0.5)
    s.world:set_threads(2)
    assert.equal(0, s.world:update(DT / 2))
    s.world:step(0)
    assert.equal(hash, s.world:hash())
  end)

  it("does not show how steps were grouped into updates", function()
    local a, b = floored(), floored()
    add_crate(a, 0, 0.5)
    add_crate(b, 0, 0.5)
    assert.equal(3, a:update(3.5 * DT))
    run(b, 3 * DT)
    assert.equal(a:hash(), b:hash())
  end)

  it("does not depend on which equal shapes are one object", function()
    local shared, hashes = r2.box(1, 1), {}
    for i, make in ipairs { function() return shared end, function() return r2.box(1, 1) end } do
      local world = floored()
      local crate = world:add_body { shape = make(), position = { 0, 0.5 } }
      world:add_body { shape = make(), position = { 0, 1.5 } }
      run(world, 0.2, function() crate:collider():set_shape(make()) end)
      hashes[i] = world:hash()
    end
    assert.equal(hashes[1], hashes[2])
  end)
end)

describe("world:checkpoint", function()
  it("reuses an old one", function()
    local world = floored()
    local crate, checkpoint = add_crate(world, 0, 5), world:checkpoint()
    run(world, 0.5)
    local y = support.y(crate)
    assert.equal(checkpoint, world:checkpoint(checkpoint))
    run(world, 0.5)
    world:restore(checkpoint)
    assert.equal(y, support.y(crate))
  end)

  it("refuses what is not a checkpoint of this world", function()
    local world, other = floored(), floored()
    fails(function() world:checkpoint(other:checkpoint()) end, "checkpoint", "another world")
    fails(function() world:checkpoint {} end, "checkpoint", "must be a checkpoint")
  end)
end)

describe("world:restore", function()
  it("repeats an impact from before and from during it, with its events and ids", function()
    local world = floored()
    local crates = {}
    for i = 1, 5 do
      crates[i] = add_crate(world, 0, i - 0.5)
    end
    world:add_body { type = "kinematic", shape = r2.box(1, 3), position = { -4, 1.6 }, velocity = { 4, 0 } }
    local checkpoints = { [30] = false, [48] = false }
    local function play(first)
      local log = {}
      for step = first, 150 do
        if checkpoints[step] == false then checkpoints[step] = world:checkpoint() end
        local id = step == 70 and add_crate(world, 3, 4):id() or 0
        if step == 80 then crates[2]:destroy() end
        world:step(DT)
        log[step] = table.concat({ world:hash(), id, event_text(world) }, "\n")
      end
      return log
    end
    local straight = play(1)
    assert.matches("begin", table.concat(straight, "", 31, 47))
    for _, first in ipairs { 48, 30, 48 } do
      world:restore(checkpoints[first])
      local again = play(first)
      for step = first, 150 do
        assert.equal(straight[step], again[step])
      end
    end
  end)

  it("revives the handles of what existed, with their data, and destroys all others", function()
    local world, data = floored(), {}
    local crate = add_crate(world, 0, 0.5, data)
    local joint = world:add_joint { type = "revolute", b = crate, anchor = { 0, 1 }, data = "hinge" }
    local hero = world:add_character { shape = r2.box(1, 2), position = { 5, 1 }, data = "hero" }
    local collider, before = crate:collider(), world:checkpoint()
    crate:set_data "other"
    crate:destroy()
    hero:destroy()
    local late = add_crate(world, 3, 3, "late")
    local after = world:checkpoint()

    world:restore(before)
    assert.is_true(crate:valid() and collider:valid() and joint:valid() and hero:valid())
    assert.is_true(rawequal(data, crate:data()) and rawequal(crate, world:body(crate:id())))
    assert.same({ "hinge", "hero" }, { joint:data(), hero:data() })
    assert.is_false(late:valid())
    fails(function() late:position() end, "destroyed")

    local successor = add_crate(world, 9, 9)
    assert.equal(late:id(), successor:id())
    assert.is_false(late:valid() or rawequal(late, successor))

    world:restore(after)
    assert.is_false(crate:valid() or collider:valid() or joint:valid() or hero:valid() or successor:valid())
    assert.same({ 3, 3, "late" }, { support.x(late), support.y(late), late:data() })
  end)

  it("brings back events, waiting forces and ends that are due", function()
    local world = floored()
    local crate, doomed = add_crate(world, 0, 0.5), add_crate(world, 3, 0.5)
    world:step(DT)
    crate:add_force(7, 0)
    doomed:destroy()
    local begins, checkpoint = event_text(world), world:checkpoint()
    world:step(DT)
    local ends = event_text(world)
    world:restore(checkpoint)
    assert.equal(begins, event_text(world))
    assert.same({ 7, 0 }, { crate:force() })
    world:step(DT)
    assert.matches("^end", ends)
    assert.equal(ends, event_text(world))
  end)

  it("undoes edits of the level, which queries see at once", function()
    local world, floor = floored()
    world:step(DT)
    local checkpoint = world:checkpoint()
    for _, edit in ipairs {
      function() floor:set_position(0, -5) end,
      function() floor:destroy() end,
      function() floor:set_type "dynamic" end,
      function() floor:collider():set_friction(0) end,
      function() world:add_body { type = "static", shape = r2.box(1, 1), position = { 0, 2 } } end,
    } do
      edit()
      run(world, 0.1)
      world:restore(checkpoint)
      local collider, _, y = world:raycast(0, 10, 0, -10)
      assert.equal(floor:collider(), collider)
      support.near({ 0, 0.6 }, 1e-9, y, collider:friction())
    end
  end)

  it("brings back settings and layers", function()
    local world = floored()
    local checkpoint = world:checkpoint()
    world:set_gravity(1, 2)
    world:add_layer "late"
    world:restore(checkpoint)
    assert.same({ { 0, -10 }, {} }, { { world:gravity() }, world:layers() })
    fails(function() world:collides("late", "late") end, "late")
  end)

  it("refuses what is not a checkpoint of this world, and changes nothing", function()
    local world, other = floored(), floored()
    local hash = world:hash()
    fails(function() world:restore(other:checkpoint()) end, "restore", "another world")
    fails(function() world:restore(world:save()) end, "restore", "must be a checkpoint")
    assert.equal(hash, world:hash())
  end)
end)
