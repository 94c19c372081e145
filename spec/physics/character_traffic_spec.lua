-- Random levels in which everything moves: lifts, pushers, paddles, crates and other characters.
local Stage = require "spec.physics.stage"
local r2 = require "rigid2d"
local support = require "spec.support"
local DT = support.DT

local SEEDS = tonumber(os.getenv "SEEDS") or 40
local WIDTH, STEP_HEIGHT = 24, 0.3

local function add_terrain(stage, rand)
  stage:floor()
  stage:block(-1, 0, 0, 40)
  stage:block(WIDTH, 0, WIDTH + 1, 40)
  for x = 1, WIDTH - 4, 4 do
    local kind = rand(0, 3)
    if kind < 1 then
      stage:block(x, 0, x + rand(0.5, 2), rand(0.004, 0.8))
    elseif kind < 2 then
      stage:ramp(x, rand(1, 2), rand(5, 50))
    end
    if rand(0, 1) < 0.5 then
      local y, slope = rand(1.5, 3), rand(-0.4, 0.4)
      stage:add(r2.chain(stage:points { x, y, x + 1, y + slope, x + 2, y + 2 * slope }), { one_way = { 0, 1 } })
    end
  end
end

-- Each goes to and fro, and knows the speed of its fastest point.
local function add_machines(stage, rand)
  local machines = {}
  for i = 1, 4 do
    local x, speed = rand(3, WIDTH - 3), rand(0.2, 4)
    local machine = { speed = speed, period = math.floor(rand(40, 120)) }
    if i <= 2 then
      machine.collider =
        stage:block(x - 1, 0.1, x + 1, 0.4, { velocity = { 0, speed }, one_way = i == 2 and { 0, 1 } or nil })
    elseif i == 3 then
      machine.collider = stage:block(x, 0, x + 0.5, 2, { velocity = { speed, 0 } })
    else
      machine.collider =
        stage:block(x - 1.5, 2.4, x + 1.5, 2.6, { type = "kinematic", angular_velocity = speed / 1.51 })
    end
    machines[i] = machine
  end
  return machines
end

local function depth_in(hero, collider)
  local x, y, angle = collider:body():pose()
  local own, other = { position = { hero:position() } }, { position = { x, y }, angle = angle }
  return select(3, r2.collide(hero:shape(), own, collider:shape(), other)) or 0
end

local function walk(stage, walker, rand)
  local hero = walker.hero
  if rand(0, 1) < 0.02 then walker.speed = rand(0, 1) < 0.3 and 0 or rand(-6, 6) end
  if hero:on_ground() and rand(0, 1) < 0.01 then walker.fall = rand(3, 7) end
  if rand(0, 1) < 0.005 then hero:drop_through() end
  walker.fall = walker.fall - 10 * DT
  local dx, dy = stage:metres(hero:move(walker.speed * DT * stage.x, walker.fall * DT * stage.y))
  local is_explained = hero:on_wall() or hero:on_ceiling() or hero:crushed() or walker.is_leaving
  if hero:on_ground() then
    local climbs = dy > 0.005 -- the edge of a step takes some of its way
    assert(
      is_explained or climbs or math.abs(dx) > math.abs(walker.speed * DT) - 0.005,
      "it is stopped for no reported cause"
    )
  else
    assert(is_explained or math.abs(dx) > math.abs(walker.speed * DT) - 0.005, "it is held for no reported cause")
    assert(is_explained or walker.fall <= 0 or dy > walker.fall * DT - 0.005, "its jump ends for no reported cause")
  end
  if hero:on_ground() and walker.fall < 0 or hero:on_ceiling() and walker.fall > 0 or hero:crushed() then
    walker.fall = 0
  end
  walker.x, walker.y = stage:position(hero)
end

local function check_after_step(stage, walker, fastest)
  local hero = walker.hero
  local x, y = stage:position(hero)
  -- A wedge gives 1.4 times its speed, overlap is left at 3 m/s, and a shove may also lift it up a step.
  local reach = (1.42 * fastest + 3) * DT
  assert(math.abs(x - walker.x) <= reach and math.abs(y - walker.y) <= reach + STEP_HEIGHT, "it outruns what pushes it")
  assert(x > 0 and x < WIDTH and y > -0.01, "it has left the room")
  walker.is_leaving = hero:crushed() -- its next move begins with the way out
  if hero:crushed() then return end
  for _, other in ipairs(stage.world:query_shape(hero:shape(), { position = { hero:position() } })) do
    -- What gives way may be forced in as far as the character's middle before it crushes.
    local gives_way = other:body():type() == "dynamic" or other:layer() == "hero"
    local allowed = gives_way and 0.3 + fastest * DT or 0.01
    if other:body() ~= hero:body() and not other:one_way() then
      local depth = depth_in(hero, other) / stage.x
      walker.is_leaving = walker.is_leaving or depth > 0.005
      assert(depth < allowed, ("it is %.3f deep in a %s body"):format(depth, other:body():type()))
    end
  end
end

local function play(seed)
  local rand = support.random(seed)
  local stage = Stage.new(Stage.UNITS[seed % 2 + 1], seed % 4 < 2 and "box" or "capsule")
  add_terrain(stage, rand)
  local machines, walkers, dynamic, travelled = add_machines(stage, rand), {}, {}, 0
  for i = 1, 6 do
    local size, mass = rand(0.3, 1), seed % 3 == 0 and i % 2 == 0 and stage.x ^ 2 or nil
    dynamic[#dynamic + 1] = stage:block(3.5 * i - 2, 5, 3.5 * i - 2 + size, 5 + size, { type = "dynamic" }):body()
    walkers[i] = { hero = stage:spawn(3.5 * i, 5, { step_height = STEP_HEIGHT, mass = mass }), speed = 0, fall = 0 }
    dynamic[#dynamic + 1] = mass and walkers[i].hero:body()
  end
  local function fastest_point(fastest)
    for _, body in ipairs(dynamic) do
      local vx, vy = stage:metres(body:velocity())
      fastest = math.max(fastest, math.sqrt(vx * vx + vy * vy) + 0.71 * math.abs(body:angular_velocity()))
    end
    return fastest
  end
  for step = 1, 600 do
    local ok, problem = pcall(function()
      local fastest = 6 -- another character may carry it
      for _, machine in ipairs(machines) do
        local body = machine.collider:body()
        local vx, vy = body:velocity()
        if step % machine.period == 0 then body:set_velocity(-vx, -vy) end
        fastest = math.max(fastest, machine.speed)
      end
      for _, walker in ipairs(walkers) do
        local x = stage:position(walker.hero)
        walk(stage, walker, rand)
        travelled = travelled + math.abs(walker.x - x)
      end
      fastest = fastest_point(fastest)
      stage.world:step(DT)
      fastest = fastest_point(fastest)
      for _, walker in ipairs(walkers) do
        check_after_step(stage, walker, fastest)
      end
    end)
    if not ok then return ("seed %d, step %d: %s"):format(seed, step, problem), travelled end
  end
  return nil, travelled
end

describe("characters in traffic", function()
  it("end inside nothing uncrushed, outrun no pusher, and are stopped only for a reported cause", function()
    local problems, total = {}, 0
    for seed = 1, SEEDS do
      local problem, travelled = play(seed)
      problems[#problems + 1], total = problem, total + travelled
    end
    assert.equal("", table.concat(problems, "\n"))
    assert.is_true(total > 30 * SEEDS)
  end)

  for seed, event in pairs {
    [81] = "a pinched crate spins under one, beside a pusher",
    [285] = "one with a mass is pushed at another that it has crushed",
    [486] = "a pusher drives one with a mass into another that is crushed",
    [1531] = "one pushes on while a crate is forced far into it",
    [2585] = "a jam flips the crate that one stands on",
  } do
    it("do so when " .. event, function() assert.is_nil((play(seed))) end)
  end
end)
