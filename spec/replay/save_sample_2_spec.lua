-- Every release must load this save whole. spec/samples/make_version_2.lua says what is in it.
local bytes = require "spec.replay.save_bytes"
local r2 = require "rigid2d"
local support = require "spec.support"

describe("the version 2 sample", function()
  local world, named

  before_each(function()
    local save = bytes.sample "version_2"
    assert.equal(2, bytes.split(save).version)
    world, named = r2.load(save), {}
    for _, list in ipairs { world:bodies(), world:joints() } do
      for _, object in ipairs(list) do
        named[object:data() or "other"] = object
      end
    end
  end)

  it(
    "has its settings",
    function() assert.same({ 2, 0.125, 4.5 }, { world:units_per_meter(), world:sleep_speed(), world:push_speed() }) end
  )

  it("has its tiles, with their values and shapes, and its cut shape", function()
    local map = named.slopes:collider()
    assert.same(
      { true, "/", 7, "step", false, "/", true },
      {
        map:tile(1, 1),
        map:tile(1, 2),
        map:tile(1, 3),
        map:tile(1, 4),
        map:tile(1, 5),
        map:tile(2, 1),
        map:tile(2, 40),
      }
    )
    map:set_tile(1, 1, "grass")
    support.near({ 4, 15 }, 1e-12, map:shape():area(), named.bitten:collider():shape():area())
  end)

  it("has its contacts, and goes on", function()
    assert.equal(named.floor:collider(), named.frame:touching())
    support.run(world, 2)
    support.near({ 10, 0, 0 }, 0.02, named.frame:pose())
    assert.equal(world:hash(), r2.load(world:save()):hash())
  end)
end)
