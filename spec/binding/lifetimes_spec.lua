local r2 = require "rigid2d"
local support = require "spec.support"
local fails, run, collect, DT = support.fails, support.run, support.collect, support.DT

local box = r2.box(1, 1)
local load_text = rawget(_G, "loadstring") or load

local function weak_set(...) return setmetatable({ ... }, { __mode = "v" }) end

describe("a handle", function()
  it("is the same value for as long as its object lives, though no script holds it", function()
    local world, notes = r2.world(), setmetatable({}, { __mode = "k" })
    notes[world:add_body { shape = box }] = "body"
    notes[world:bodies()[1]:collider()] = "collider"
    collect()
    local body = world:bodies()[1]
    assert.same({ "body", "collider" }, { notes[body], notes[body:colliders()[1]] })
  end)

  it("keeps its world alive", function()
    local body = r2.world({ gravity = { 0, -10 } }):add_body { shape = box }
    collect()
    run(body:world(), 1)
    support.near({ 0, -10 }, 1e-4, body:velocity())
  end)

  it("never stands for another object, after its world is gone", function()
    local world, old = r2.world(), {}
    for i = 1, 20 do
      old[i] = world:add_body { shape = box, data = i }:collider()
    end
    world:destroy()
    world = r2.world()
    for _ = 1, 20 do
      world:add_body { shape = box }
    end
    for i, collider in ipairs(old) do
      local body = collider:body()
      assert.same({ false, false, i, "default" }, { body:valid(), collider:valid(), collider:data(), collider:layer() })
      fails(function() body:add_force(1, 0) end, "body " .. body:id() .. " has been destroyed with its world")
      fails(function() collider:aabb() end, "collider " .. collider:id() .. " has been destroyed with its world")
      body:destroy()
    end
    assert.equal(20, #world:bodies())
  end)

  it("never stands for the object that took its place", function()
    local world = r2.world()
    local old = world:add_body()
    old:destroy()
    local new = world:add_body()
    old:destroy()
    assert.same({ false, true }, { old:valid(), new:valid() })
    assert.is_true(new:id() > old:id())
  end)

  if load_text "local x <close> = nil" then
    it("can be closed", function()
      local world, body = load_text "local world <close> = ...; return world, world:add_body()"(r2.world())
      assert.same({ false, false }, { world:valid(), body:valid() })
    end)
  end
end)

describe("a destroyed collider that no script had seen", function()
  local function check_end(world, floor)
    local rows = support.rows(world:events "end")
    assert.equal(1, #rows)
    local gone = rows[1][1] == floor:collider() and rows[1][2] or rows[1][1]
    assert.same({ false, "crate", "goods", "crate" }, { gone:valid(), gone:data(), gone:layer(), gone:body():data() })
    assert.equal(gone, select(gone == rows[1][1] and 1 or 2, world:events "end"()))
  end

  local world, floor
  before_each(function()
    world, floor = support.floored { layers = { "goods" } }
    world:add_body { shape = box, position = { 0, 0.5 }, layer = "goods", data = "crate" }
    world:step(DT)
    world:bodies()[2]:destroy()
    collect()
  end)

  it("answers in its end event", function()
    world:step(DT)
    check_end(world, floor)
  end)

  it("answers after updates of no steps and of many", function()
    world:update(0)
    world:step(0)
    world:update(5 * DT)
    check_end(world, floor)
  end)

  it("answers again after a restore", function()
    local checkpoint = world:checkpoint()
    run(world, 0.2)
    collect()
    world:restore(checkpoint)
    world:step(DT)
    check_end(world, floor)
  end)

  it("answers in a loaded world", function()
    world = r2.load(world:save())
    world:step(DT)
    check_end(world, world:bodies()[1])
  end)
end)

describe("memory", function()
  it("returns when worlds whose data points back at them are dropped", function()
    local function fill(round)
      local world = r2.world()
      for i = 1, 100 do
        local body = world:add_body { shape = box }
        body:set_data { body = body, ballast = ("x"):rep(60000) .. round .. ":" .. i }
      end
    end
    fill(0)
    local before = collect()
    for round = 1, 20 do
      fill(round)
      collectgarbage()
    end
    assert.is_true(collect() - before < 30000)
  end)

  it("lets go of data once no event can name its owner", function()
    local world = support.floored()
    local function add() return world:add_body { shape = box, position = { 0, 0.5 }, data = {} } end
    local function destroyed_after(seconds)
      local body = add()
      run(world, seconds)
      body:destroy()
      return weak_set(body:data())
    end
    local never_stepped = destroyed_after(0)
    collect()
    assert.is_nil(never_stepped[1])
    local stepped = destroyed_after(DT)
    run(world, 2 * DT)
    collect()
    assert.is_nil(stepped[1])
  end)

  local function stays_flat(world, cycles, cycle)
    local function measure(count)
      for i = 1, count do
        cycle(i)
      end
      return collect() + world:stats().bytes
    end
    local before = measure(cycles / 20)
    assert.is_true(measure(cycles) - before < 50000)
  end

  it("stays flat over a million create-and-destroy cycles", function()
    local world, options = r2.world(), { shape = box, data = "crate" }
    stays_flat(world, 1000000, function() world:add_body(options):destroy() end)
  end)

  it("stays flat over cycles with contacts, steps and an old checkpoint", function()
    local world = support.floored()
    local start, recent = world:checkpoint(), nil
    stays_flat(world, 10000, function()
      local body = world:add_body { shape = box, position = { 0, 0.5 }, data = {} }
      body:add_collider { shape = box }
      world:step(DT)
      recent = world:checkpoint(recent)
      body:destroy()
    end)
    world:restore(start)
    assert.equal(1, #world:bodies())
  end)

  it("stays flat over joints that break", function()
    local world = r2.world { gravity = { 0, -10 } }
    local body = world:add_body { shape = box }
    stays_flat(world, 4000, function()
      body:set_velocity(0, -1)
      local joint = world:add_joint { type = "weld", b = body, anchor = { body:position() }, break_force = 1 }
      world:step(DT)
      assert.is_false(joint:valid())
    end)
  end)

  it("presses the collector with what the core holds", function()
    local points = {}
    for i = 1, 4000 do
      points[i] = { math.cos(i / 700), math.sin(i / 700) }
    end
    local large, copies = r2.polygon(points), weak_set()
    collect()
    for i = 1, 500 do
      copies[i] = large:centered()
    end
    assert.is_nil(copies[1])
  end)

  it("leaves a stopped collector stopped", function()
    collectgarbage "stop"
    local dropped = weak_set {}
    for _ = 1, 300 do
      r2.world():add_body { shape = box }
    end
    local survived = dropped[1] ~= nil
    collectgarbage "restart"
    assert.is_true(survived)
  end)
end)

describe("handles and data across checkpoints", function()
  it("match a model that copies everything, under random edits", function()
    local random = support.random(1)
    local function pick(list) return list[math.floor(random(1, #list + 1))] end
    local function copy(data_of)
      local result = {}
      for handle, data in pairs(data_of) do
        result[handle] = data
      end
      return result
    end
    local world, every, data_of, saved = r2.world(), {}, {}, {}
    local edits = {
      function(serial)
        for i = 1, 10 do
          local body = world:add_body { type = "static", shape = box, data = serial + i / 16 }
          every[#every + 1], data_of[body] = body, body:data()
        end
      end,
      function(serial)
        local body = pick(world:bodies())
        if body then
          body:set_data(serial)
          data_of[body] = serial
        end
      end,
      function()
        for _, body in ipairs(world:bodies()) do
          if random(0, 1) < 0.3 then data_of[body] = body:destroy() end
        end
      end,
      function() world:step(DT) end,
      function() saved[#saved + 1] = { world:checkpoint(), copy(data_of) } end,
      function()
        local past = pick(saved)
        if past then
          world:restore(past[1])
          data_of = copy(past[2])
        end
      end,
    }
    for serial = 1, 600 do
      pick(edits)(serial)
      for _, body in ipairs(every) do
        local data = data_of[body]
        if body:valid() ~= (data ~= nil) or data and (body:data() ~= data or world:body(body:id()) ~= body) then
          error(tostring(body) .. " differs from the model after edit " .. serial)
        end
      end
    end
    assert.is_true(#saved > 50)
  end)

  it("keep a collider's handle that was first asked for after the checkpoint", function()
    local world = r2.world()
    local body = world:add_body { shape = box }
    local checkpoint = world:checkpoint()
    local seen = weak_set(body:collider())
    seen[1]:set_data "later"
    world:restore(checkpoint)
    collect()
    assert.is_nil(seen[1]:data())
    assert.equal(seen[1], body:collider())
  end)
end)
