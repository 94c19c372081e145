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
    assert.same({ true, "/", 7, "step", false, "/", true }, {
      map:tile(1, 1),
      map:tile(1, 2),
      map:tile(1, 3),
      map:tile(1, 4),
      map:tile(1, 5),
      map:tile(2, 1),
      map:tile(2, 40),
    })
    map:set_tile(1, 1, "grass")
    support.near({ 4, 15 }, 1e-12, map:shape():area(), named.bitten:collider():shape():area())
  end)

  it("has its rules, zones and reviews", function()
    assert.same({ restitution = 0.125 }, world:material("default", "default"))
    assert.same({ density = 2, drag = 3, flow = { 0.5, 0 } }, named.pond:collider():fluid())
    assert.same({ strength = 4, falloff = 1, center = { 1, 2 } }, named.pond:collider():field())
    assert.is_false(named.shelf:collides(named.pinion))
    assert.same({ 2, false }, { named.shelf:collider():hit_speed(), named.shelf:colliders()[2]:enabled() })
    local contact = world:pending()()
    assert.same({ "vase", 0.75, false }, { contact:b():data(), contact:friction(), contact:is_new() })
  end)

  it("has its joints", function()
    assert.equal(named.hinge, named["gear over joints"]:joint_a())
    assert.equal(0.25, named.hinge:reference_angle())
    assert.same({ { 1, 2, 0.5 }, false }, { named.idle:offset(), named.idle:enabled() })
    support.near(4.9, 1e-9, named.winch:length())
  end)

  it("has its contacts, and goes on", function()
    assert.equal(named.floor:collider(), named.frame:touching())
    support.run(world, 2)
    support.near({ 10, 0, 0 }, 0.02, named.frame:pose())
    assert.equal(world:hash(), r2.load(world:save()):hash())
  end)
end)
