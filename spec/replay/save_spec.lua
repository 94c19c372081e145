local bytes = require "spec.replay.save_bytes"
local r2 = require "rigid2d"
local support = require "spec.support"
local DT, fails, floored, near, run = support.DT, support.fails, support.floored, support.near, support.run
local u32, u64 = bytes.u32, bytes.u64

local NAN, HUGE, MINUS_ONE = "\0\0\0\0\0\0\248\127", "\0\0\0\0\0\0\224\127", "\0\0\0\0\0\0\240\191"
local MINUS_NINE = "\0\0\0\0\0\0\34\192"

-- The ids: floor 1, 2; crates 3, 4 and 5, 6; joint 7; zone 8, 9; hero 10, 11.
local function scene()
  local world = floored { layers = { "zone" } }
  local crate = world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 }, data = "crate" }
  local top = world:add_body { shape = r2.box(1, 1), position = { 0, 1.5 } }
  world:add_joint {
    type = "rope",
    a = crate,
    b = top,
    anchor_a = { 0, 0.5 },
    anchor_b = { 0, 1.5 },
    length = 3,
    collide_connected = true,
  }
  world:add_body { type = "static", shape = r2.circle(0.2), position = { 0, 1.5 }, sensor = true, layer = "zone" }
  world:add_character { shape = r2.box(1, 1), position = { 5, 2 } }
  world:step(DT)
  top:add_force(1, 0)
  return world
end

local function patched(save, tag, offset, new)
  local sections = bytes.split(save)
  sections[tag] = bytes.overwrite(sections[tag], offset, new)
  return bytes.join(sections)
end

describe("world:save", function()
  it("follows the documented frame, with zlib's checksum", function()
    assert.equal(0xCBF43926, bytes.crc32 "123456789")
    local save = scene():save()
    local sections = bytes.split(save)
    assert.equal("WRLD SHAP BODY COLL JOIN CHAR RULE LOAD PAIR FRAM HIST DATA FILL", table.concat(sections, " "))
    assert.equal(save, bytes.join(sections))
  end)

  it("holds equal shapes once", function() assert.equal(u32(3), bytes.split(scene():save()).SHAP:sub(1, 4)) end)

  it("changes nothing", function()
    local world, twin = scene(), scene()
    assert.equal(world:save(), world:save())
    run(world, 0.2)
    run(twin, 0.2)
    assert.equal(twin:hash(), world:hash())
  end)

  it("keeps data that is a string, a number or a boolean", function()
    local world, values = r2.world { data = "level 1" }, { "a\0b", 7, 0.1, true, false }
    for _, value in ipairs(values) do
      world:add_body { data = value }
    end
    local loaded = r2.load(world:save())
    assert.equal("level 1", loaded:data())
    for i, value in ipairs(values) do
      assert.equal(value, loaded:body(i):data())
    end
  end)

  it("refuses other data, unless told to drop it", function()
    local world = scene()
    world:body(5):set_data {}
    fails(function() world:save() end, "save", "body 5", "drop_data")
    local loaded = r2.load(world:save { drop_data = true })
    assert.is_nil(loaded:body(5):data())
    assert.equal("crate", loaded:body(3):data())
  end)
end)

describe("r2.load", function()
  it("continues bit for bit, with the same ids", function()
    local world = scene()
    local loaded = r2.load(world:save(), { threads = 2 })
    assert.equal(2, loaded:threads())
    for _, each in ipairs { world, loaded } do
      assert.equal(12, each:add_body({ shape = r2.circle(0.5), position = { 0.3, 4 } }):id())
      run(each, 2)
    end
    assert.equal(world:hash(), loaded:hash())
  end)

  it("loads an empty world", function() assert.equal(r2.world():hash(), r2.load(r2.world():save()):hash()) end)

  it("keeps the last events, and ends that are due, though their colliders are gone", function()
    local world = scene()
    world:body(3):destroy()
    local loaded = r2.load(world:save())
    assert.equal(3, #support.rows(loaded:events()))
    loaded:step(DT)
    local ends = support.rows(loaded:events "end")
    assert.same({ 2, 4, 4, 6 }, { ends[1][1]:id(), ends[1][2]:id(), ends[2][1]:id(), ends[2][2]:id() })
    assert.same({ false, "crate" }, { ends[1][2]:valid(), ends[1][2]:data() })
  end)

  it("takes a save that a C host made, which has no data", function()
    local world = scene()
    world:body(3):destroy()
    local sections = bytes.split(world:save())
    sections.DATA = ""
    local loaded = r2.load(bytes.join(sections))
    loaded:step(DT)
    local gone = support.rows(loaded:events "end")[1][2]
    assert.same({ 4, false }, { gone:id(), gone:valid() })
  end)

  it("keeps update's leftover time", function()
    local world = scene()
    world:update(0.75 * DT)
    assert.equal(1, r2.load(world:save()):update(0.25 * DT))
  end)

  it("loads worlds at the limits", function()
    local world = r2.world { max_speed = 1e12, gravity = { 1e24, 0 } }
    local far = { position = { 1e12, -1e12 }, angle = 1e12, local_center = { 1e9, 1e9 }, density = 1e18 }
    far.shape, far.velocity, far.angular_velocity = r2.box(1e9, 1e9), { 1e24, 0 }, 1e24
    local body = world:add_body(far)
    for _ = 1, 3 do
      body:add_force_at_pos(1e24, 1e24, 1e12, -1e12)
      assert.equal(world:hash(), r2.load(world:save()):hash())
      world:step(60)
    end
  end)

  it("drops solver history that it does not know, and goes on without new begins or ends", function()
    local world = scene()
    run(world, 2)
    local floating = world:add_body { shape = r2.circle(1), position = { 20, 20 }, awake = false }
    local sections = bytes.split(world:save())
    sections.HIST = u32(999999) .. "another solver's"
    local loaded = r2.load(bytes.join(sections))
    run(loaded, 2, function() assert.equal(0, #support.rows(loaded:events())) end)
    near({ world:body(5):position() }, 0.005, loaded:body(5):position())
    assert.equal(loaded:collider(4), loaded:body(5):touching())
    assert.equal(20, support.y(loaded:body(floating:id())))
  end)

  it("refuses bad arguments", function()
    fails(function() r2.load() end, "load", "string")
    fails(function() r2.load(scene():save(), { threads = 0 }) end, "load", "threads is 0")
    fails(function() r2.load(scene():save(), { thread = 2 }) end, "thread", "threads")
  end)

  it("refuses what is not a save", function()
    fails(function() r2.load "\137PNG\r\n\26\n and the rest of a picture" end, "load", "not a rigid2d save")
  end)

  it("refuses a save cut at any length, or with more after it", function()
    local save = scene():save()
    for length = 0, #save - 1 do
      fails(function() r2.load(save:sub(1, length)) end, "truncated")
    end
    fails(function() r2.load(save .. "\n") end, "too long")
  end)

  it("refuses a save with any byte altered", function()
    local save = scene():save()
    for offset = 0, #save - 1 do
      local altered = bytes.overwrite(save, offset, string.char((save:byte(offset + 1) + 1) % 256))
      local is_size = offset >= 12 and offset < 16
      fails(
        function() r2.load(altered) end,
        offset < 8 and "not a rigid2d save" or is_size and "says it has" or "checksum"
      )
    end
  end)

  it("refuses a newer save", function()
    local sections = bytes.split(scene():save())
    sections.version = 99
    fails(function() r2.load(bytes.join(sections)) end, "version 99", "newer release")
  end)

  it("refuses sections that are missing, short, long or extra", function()
    local save = scene():save()
    for message, change in pairs {
      ["section JOIN: it is missing"] = function(sections) table.remove(sections, 5) end,
      ["section BODY, body number 5: it ends too soon"] = function(s) s.BODY = s.BODY:sub(1, -2) end,
      ["section LOAD: it has bytes left over"] = function(s) s.LOAD = s.LOAD .. "\0" end,
      ["after its last section"] = function(s) s[#s + 1] = "FILL" end,
    } do
      local sections = bytes.split(save)
      change(sections)
      fails(function() r2.load(bytes.join(sections)) end, "damaged", message)
    end
  end)

  -- version_1_small.save is scene() as release 0.1.0 saved it, so these offsets hold whatever fields are added.
  local BODY, COLLIDER, CONTACT = 117, 95, 93
  for _, case in ipairs {
    { "WRLD", 0, NAN, "units_per_meter", "finite" },
    { "WRLD", 24, u32(0), "substeps is 0" },
    { "WRLD", 53, u64(2 ^ 60), "last_id" },
    { "WRLD", 66, "D", 'the first must be "default"' },
    { "WRLD", 73, u64(2), "disagree" },
    { "SHAP", 0, u32(2 ^ 31), "a count is" },
    { "SHAP", 4, "\9", "type is 9" },
    { "SHAP", 13, MINUS_ONE, "shape number 1", "width is -1" },
    { "SHAP", 94, u32(2 ^ 30) .. u32(2 ^ 30), "ends too soon" },
    { "SHAP", 106, u32(2 ^ 30), "a count is" },
    { "BODY", 4, u64(99), "id is 99", "at most 11" },
    { "BODY", 4 + BODY, u64(1), "body number 2", "repeated" },
    { "BODY", 4 + 8, "\3", "type is 3" },
    { "BODY", 4 + 10, "\1", "awake, but static" },
    { "BODY", 4 + 17, HUGE, "origin.x" },
    { "BODY", 4 + 49, "\0\0\128\63", "static, but has a velocity" },
    { "BODY", 4 + BODY + 49, "\0\0\192\127", "velocity.x", "finite" },
    { "COLL", 4, u64(1), "another object" },
    { "COLL", 4 + 8, u64(2), "no body has that id" },
    { "COLL", 4 + 24, MINUS_ONE, "friction is -1" },
    { "COLL", 4 + 83, u32(2), "layer is 2" },
    { "COLL", COLLIDER, u32(3), "shape is 3" },
    { "JOIN", 4 + 9, u64(5), "to itself" },
    { "JOIN", 4 + 25, "\4\0", "a rope joint has none" },
    { "CHAR", 4, u64(1), "must be kinematic or dynamic" },
    { "CHAR", 4 + 8, "\1", "up", "zero" },
    { "LOAD", 4, u64(1), "not awake" },
    { "LOAD", 4 + 56, "\1", "not kinematic" },
    { "PAIR", 4, u64(1), "another kind" },
    { "PAIR", 4 + 16, "\2", "layers[0] is 2" },
    { "PAIR", 4 + 18, u64(2) .. u64(4), "repeated" },
    { "FRAM", 0, MINUS_ONE, "leftover_time" },
    { "HIST", -CONTACT + 16, u32(1), "contact number 2", "piece is 1" },
    { "HIST", -CONTACT + 8, u64(9), "not solid" },
    { "HIST", -CONTACT, u64(6) .. u64(4), "wrong order" },
    { "HIST", -CONTACT, u64(2) .. u64(4), "repeated" },
    { "HIST", -CONTACT + 28, "\31", "colour is taken" },
    { "HIST", -CONTACT + 28, "\33", "must have a colour" },
    { "HIST", -4, "\0\0\128\127", "slack", "finite" },
  } do
    it(("refuses, under a right checksum: %s %s"):format(case[1], case[4]), function()
      local save = patched(bytes.sample "version_1_small", case[1], case[2], case[3])
      fails(function() r2.load(save) end, "the save is damaged: section " .. case[1], support.unpack(case, 4))
    end)
  end

  it("checks the fields that later versions added", function()
    local save = patched(scene():save(), "WRLD", 61, MINUS_ONE)
    fails(function() r2.load(save) end, "section WRLD", "sleep_speed is -1")
  end)

  it("plays a version 1 save on without a jolt", function()
    local world = r2.load(bytes.sample "version_1_small")
    assert.equal(2, world:stats().contacts)
    run(world, 0.5, function()
      assert.equal(0, #support.rows(world:events()))
      near({ 0, 0 }, 0.02, world:body(5):velocity())
    end)
  end)

  it("does not keep a contact whose pieces are apart", function()
    local world = floored()
    world:add_body { shape = r2.box(1, 1), position = { 0, 0.5 } }
    run(world, 0.2)
    local floor_y = 4 + 25
    local sections = bytes.split(world:save())
    sections.BODY = bytes.overwrite(sections.BODY, floor_y, MINUS_NINE)
    sections.HIST = bytes.overwrite(sections.HIST, 4 + 17 + 8, MINUS_NINE)
    local loaded = r2.load(bytes.join(sections))
    loaded:step(DT)
    assert.same({ 0, 1 }, { loaded:stats().contacts, #support.rows(loaded:events "end") })
  end)

  it("lets no small save demand much memory, and pads one that has a right to it", function()
    local world, points = r2.world(), {}
    for i = 1, 800 do
      points[i] = { i, i % 2 }
    end
    local saw = r2.chain(points)
    for _ = 1, 500 do
      world:add_body { shape = saw, enabled = false }
    end
    local save = world:save()
    assert.equal(500 * 800 - 65536, #save)
    assert.equal(world:hash(), r2.load(save):hash())
    local sections = bytes.split(save)
    sections.FILL = ""
    fails(function() r2.load(bytes.join(sections)) end, "more memory than a save of this size may")
  end)
end)
