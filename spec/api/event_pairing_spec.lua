-- Under random edits, a script that keeps a set of pairs from the events alone agrees with contacts().
local r2 = require "rigid2d"
local support = require "spec.support"

local LAYERS = { "default", "red", "blue" }
local TYPES = { "dynamic", "dynamic", "dynamic", "static", "kinematic" }
local SHAPES = {
  r2.box(1, 0.7),
  r2.circle(0.4),
  r2.capsule(-0.4, 0, 0.4, 0, 0.2),
  r2.outline { -0.6, -0.4, 0.6, -0.4, 0.6, 0.4, 0, 0, -0.6, 0.4 },
  r2.tiles({ "###", ".#.", "##." }, 0.3),
}

local function new_game(seed)
  local game = { random = support.random(seed), open = {}, begins = 0 }
  game.world = r2.world { gravity = { 0, -10 }, layers = { "red", "blue" } }
  game.room = game.world:add_body { type = "static", shape = r2.chain({ -4, 0, 0, -0.5, 4, 0, 4, 9, -4, 9 }, true) }
  function game.pick(list) return list[math.floor(game.random(1, #list + 1))] end
  function game.chance(share) return game.random(0, 1) < share end
  return game
end

local function collider_options(game)
  return {
    shape = game.pick(SHAPES),
    layer = game.pick(LAYERS),
    sensor = game.chance(0.1),
    one_way = game.chance(0.1) and { 0, 1 } or nil,
    restitution = game.chance(0.2) and 0.7 or 0,
  }
end

local function add_body(game)
  local options = collider_options(game)
  options.type, options.bullet = game.pick(TYPES), game.chance(0.1)
  options.position = { game.random(-3, 3), game.random(1, 5) }
  game.world:add_body(options)
end

local edits = {
  function(_, body) body:destroy() end,
  function(game, body) body:set_position(game.random(-3, 3), game.random(0.5, 5)) end,
  function(game, body) body:set_type(game.pick(TYPES)) end,
  function(game, body) body:set_enabled(game.chance(0.7)) end,
  function(game, body) body:set_scale(game.random(0.7, 1.3)) end,
  function(game, body) body:set_awake(game.chance(0.5)) end,
  function(game, body) body:add_impulse(game.random(-20, 20), game.random(-20, 20)) end,
  function(game, body) body:add_collider(collider_options(game)) end,
  function(_, body) body:drop_through() end,
  function(_, _, collider) collider:destroy() end,
  function(game, _, collider) collider:set_layer(game.pick(LAYERS)) end,
  function(game, _, collider) collider:set_group(game.pick { 0, 1 }) end,
  function(game, _, collider) collider:set_sensor(game.chance(0.3)) end,
  function(game, _, collider) collider:set_shape(game.pick(SHAPES)) end,
  function(game, _, collider) collider:set_one_way(game.chance(0.5) and { 0, 1 } or nil) end,
  function(game) game.world:set_collides(game.pick(LAYERS), game.pick { "red", "blue" }, game.chance(0.7)) end,
}

local function edit(game)
  local bodies = game.world:bodies()
  if #bodies < 20 then add_body(game) end
  local body = game.pick(bodies)
  if body ~= game.room and body:collider() then game.pick(edits)(game, body, game.pick(body:colliders())) end
end

local function key_of(a, b) return ("%d and %d"):format(math.min(a:id(), b:id()), math.max(a:id(), b:id())) end

local function step(game, where)
  game.world:step(support.DT)
  for kind, a, b in game.world:events() do
    local key = key_of(a, b)
    assert((game.open[key] == nil) == (kind == "begin"), ("%s: a stray %s of %s"):format(where, kind, key))
    game.open[key] = kind == "begin" or nil
    game.begins = game.begins + (kind == "begin" and 1 or 0)
  end
end

local function check_contacts(game, where)
  local touching = {}
  for _, body in ipairs(game.world:bodies()) do
    for _, collider in ipairs(body:colliders()) do
      for other in collider:contacts { sensors = true } do
        touching[key_of(collider, other)] = true
      end
    end
  end
  assert.same(game.open, touching, where)
end

describe("begins and ends", function()
  it("alternate for each pair, and tell what touches", function()
    local begins = 0
    for seed = 1, 40 do
      local game = new_game(seed)
      for count = 1, 300 do
        local where = ("seed %d, step %d"):format(seed, count)
        while game.chance(0.55) do
          edit(game)
        end
        step(game, where)
        if count % 5 == 0 then check_contacts(game, where) end
      end
      for _, body in ipairs(game.world:bodies()) do
        body:destroy()
      end
      step(game, "at the end")
      assert.same({}, game.open)
      begins = begins + game.begins
    end
    assert.is_true(begins > 2000, begins)
  end)
end)
