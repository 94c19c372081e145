-- Under random edits, begins and ends alternate, and the pairs that have begun are those that overlap.
local r2 = require "rigid2d"
local support = require "spec.support"

local SEEDS = tonumber(os.getenv "RIGID2D_SEEDS") or 4
local TYPES, LAYERS = { "static", "kinematic", "dynamic" }, { "default", "red", "blue" }

local function new_game(seed)
  local unit = seed % 2 == 0 and 32 or 1
  local game = { unit = unit, random = support.random(seed), open = {} }
  game.world = r2.world { units_per_meter = unit, layers = { "red", "blue" } }
  function game.pick(list) return list[math.floor(game.random(1, #list + 1))] end
  function game.chance(share) return game.random(0, 1) < share end
  function game.vector(size) return { game.random(-size, size) * unit, game.random(-size, size) * unit } end
  return game
end

local function random_shape(game)
  local size = game.random(0.3, 1.5) * game.unit
  return game.pick {
    r2.circle(size),
    r2.box(2 * size, size / 2),
    r2.capsule(0, 0, size, size, size / 4),
    r2.outline({ 0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2 }):transformed { scale = size },
  }
end

local function add_collider(game, body)
  body:add_collider { shape = random_shape(game), sensor = game.chance(0.6), layer = game.pick(LAYERS) }
end

local function add_body(game)
  add_collider(
    game,
    game.world:add_body { type = game.pick(TYPES), position = game.vector(4), angle = game.random(0, 6) }
  )
end

local edits = {
  add_body,
  add_collider,
  function(_, body) body:destroy() end,
  function(_, _, collider) collider:destroy() end,
  function(game, body) body:set_position(game.vector(4)) end,
  function(game, body) body:set_angle(game.random(0, 6)) end,
  function(game, body) body:set_scale(game.random(0.5, 1.5)) end,
  function(game, body) body:set_type(game.pick(TYPES)) end,
  function(game, body) body:set_enabled(game.chance(0.7)) end,
  function(game, body)
    if body:type() ~= "static" then body:set_velocity(game.vector(game.pick { 0, 2, 100 })) end
  end,
  function(game, body)
    if body:type() ~= "static" then body:set_awake(game.chance(0.3)) end
  end,
  function(game, _, collider) collider:set_shape(random_shape(game)) end,
  function(game, _, collider) collider:set_sensor(game.chance(0.6)) end,
  function(game, _, collider) collider:set_layer(game.pick(LAYERS)) end,
  function(game, _, collider) collider:set_group(game.pick { 0, 1 }) end,
  function(game) game.world:set_collides(game.pick(LAYERS), game.pick(LAYERS), game.chance(0.7)) end,
}

local function edit(game)
  while #game.world:bodies() < 14 do
    add_body(game)
  end
  local body = game.pick(game.world:bodies())
  if not body:collider() then return body:destroy() end
  game.pick(edits)(game, body, game.pick(body:colliders()))
end

local function pair_name(a, b) return math.min(a:id(), b:id()) .. " and " .. math.max(a:id(), b:id()) end

local function follow_events(game)
  local count = 0
  for kind, a, b in game.world:events() do
    local name = pair_name(a, b)
    assert((kind == "end") == (game.open[name] == true), kind .. " out of turn for " .. name)
    game.open[name] = kind == "begin" or nil
    count = count + 1
  end
  return count
end

local function transform_of(body)
  local x, y = body:position()
  return { position = { x, y }, angle = body:angle(), scale = body:scale() }
end

local function should_overlap(world, a, b)
  if a:body() == b:body() or not (a:body():enabled() and b:body():enabled()) then return false end
  if not world:collides(a:layer(), b:layer()) or (a:group() > 0 and a:group() == b:group()) then return false end
  return r2.distance(a:shape(), transform_of(a:body()), b:shape(), transform_of(b:body())) == 0
end

local function compare_with_brute_force(game)
  local colliders = {}
  for _, body in ipairs(game.world:bodies()) do
    for _, a in ipairs(body:colliders()) do
      for _, b in ipairs(colliders) do
        if (a:sensor() or b:sensor()) and should_overlap(game.world, a, b) ~= (game.open[pair_name(a, b)] == true) then
          error("the events are wrong about " .. pair_name(a, b))
        end
      end
      colliders[#colliders + 1] = a
    end
  end
end

describe("sensor events under random edits", function()
  for seed = 1, SEEDS do
    it("agree with brute force, seed " .. seed, function()
      local game, count = new_game(seed), 0
      for _ = 1, 300 do
        for _ = 1, math.floor(game.random(0, 4)) do
          edit(game)
        end
        game.world:step(support.DT)
        count = count + follow_events(game)
        compare_with_brute_force(game)
      end
      assert.is_true(count > 50)
      for _, body in ipairs(game.world:bodies()) do
        body:destroy()
      end
      game.world:step(support.DT)
      follow_events(game)
      assert.is_nil(next(game.open))
    end)
  end
end)
