local r2 = require "rigid2d"
local support = require "spec.support"
local fails = support.fails

local function encode(data) return data.name end
local function decode(text) return { name = text } end

local function scene()
  local world, team = r2.world { data = { name = "world" } }, { name = "red\0team" }
  local a = world:add_body { shape = r2.circle(1), data = team }
  local b = world:add_body { shape = r2.circle(1), data = { name = "red\0team" } }
  b:collider():set_data(team)
  world:add_joint { type = "weld", b = b, anchor = { 0, 0 }, data = "plain" }
  return world, a, b
end

describe("encode and decode", function()
  it("carry tables, and one table on several objects comes back as one", function()
    local world, a, b = scene()
    local calls = 0
    local save = world:save {
      encode = function(data)
        calls = calls + 1
        return encode(data)
      end,
    }
    local copy = r2.load(save, { decode = decode })
    a, b = copy:body(a:id()), copy:body(b:id())
    assert.same({ 3, { name = "world" }, { name = "red\0team" } }, { calls, copy:data(), b:data() })
    assert(a:data() == b:collider():data() and a:data() ~= b:data())
    assert.equal("plain", copy:joints()[1]:data())
    assert.equal(save, copy:save { encode = encode })
  end)

  it("carry the data of a destroyed object that an event names", function()
    local world, a = scene()
    world:step(support.DT)
    a:set_data { name = "gone" }
    a:destroy()
    local copy = r2.load(world:save { encode = encode }, { decode = decode })
    copy:step(support.DT)
    assert.same({ name = "gone" }, support.rows(copy:events "end")[1][1]:data())
  end)

  it("change no byte of a save that has only plain data", function()
    local world = r2.world { data = 1.5 }
    assert.equal(world:save(), world:save { encode = error })
    assert.equal(1.5, r2.load(world:save(), { decode = error }):data())
  end)

  it("fail clearly, and change nothing", function()
    local world, a = scene()
    local save = world:save { encode = encode }
    fails(function()
      world:save { encode = function() error "no way" end }
    end, "no way")
    fails(function()
      world:save { encode = function() return 7 end }
    end, "world:save: encode gave 7", "the world")
    fails(function()
      world:save { encode = function(data) return data ~= a:data() and "" or nil end }
    end, "gave nil", "body 1")
    fails(function() world:save { encode = "json" } end, 'encode is "json"')
    fails(function() r2.load(save) end, "r2.load: decode is missing")
    fails(function()
      r2.load(save, { decode = function() error "bad text" end })
    end, "bad text")
    assert.equal(save, world:save { encode = encode })
  end)

  it("survive an encode that edits or destroys the world", function()
    local world, a = scene()
    local function saving_with(edit)
      return function()
        world:save { encode = function() return edit() or "" end }
      end
    end
    fails(saving_with(function() a:set_data {} end), "body 1", "encode must not set data")
    fails(saving_with(function() world:destroy() end), "the world has been destroyed")
  end)
end)
