-- Benchmarks other than the scenes. Each calls report(label, value, unit [, target]) once per figure; a target is the
-- most that the figure should be.
local parts = require "scenes.parts"
local DT = 1 / 60

local function time(settings, action)
  local start = settings.now()
  action()
  return settings.now() - start
end

local function best_time(settings, tries, action)
  local best = math.huge
  for _ = 1, tries * settings.repeats do
    best = math.min(best, time(settings, action))
  end
  return best
end

local function advance(world, steps)
  for _ = 1, steps do
    world:step(DT)
  end
end

local function step_time(settings, world, steps)
  return best_time(settings, 3, function() advance(world, steps) end) / steps
end

local function restless_world(r2, settings)
  return r2.world { gravity = { 0, -10 }, can_sleep = false, threads = settings.threads }
end

local function stack_in_columns(r2, world)
  local crate, floor = r2.box(1, 1), parts.wall(r2, world, 100, -1, 220, 2)
  for i = 0, 999 do
    world:add_body { shape = crate, position = { i % 100 * 2, math.floor(i / 100) + 0.5 } }
  end
  return floor
end

local function stack_as_pyramid(r2, world)
  local crate, row, column = r2.box(1, 1), 0, 0
  parts.wall(r2, world, 100, -1, 220, 2)
  for _ = 1, 1000 do
    world:add_body { shape = crate, position = { column + row / 2, row + 0.5 } }
    column = column + 1
    if column == 45 - row then
      row, column = row + 1, 0
    end
  end
end

local function calls(r2, settings, report)
  local count, abs, body = 200000, math.abs, r2.world():add_body { shape = r2.box(1, 1) }
  local loops = {
    function()
      for _ = 1, count do
        abs(-1.5) ---@diagnostic disable-line: discard-returns
      end
    end,
    function()
      for _ = 1, count do
        body:position()
      end
    end,
    function()
      for _ = 1, count do
        body:add_force(0.5, 1.5)
      end
    end,
  }
  local best = {}
  for _ = 1, 30 do
    for i, loop in ipairs(loops) do
      best[i] = math.min(best[i] or math.huge, best_time(settings, 1, loop))
    end
  end
  report("math.abs", best[1] / count * 1e6, "ns")
  report("position()", best[2] / best[1], "times math.abs", 2.5)
  report("add_force()", best[3] / best[1], "times math.abs", 3)
end

-- Each figure is also given in calls of math.abs, to compare builds and machines by.
local function heavier_calls(r2, settings, report)
  local function show(label, count, action)
    local ms, unit = math.huge, math.huge
    for _ = 1, 30 * settings.repeats do
      ms = math.min(ms, action() / count)
      unit = math.min(unit, time(settings, function()
        local abs = math.abs
        for _ = 1, 20000 do
          abs(-1.5) ---@diagnostic disable-line: discard-returns
        end
      end) / 20000)
    end
    report(label, ms * 1e6, "ns")
    report("  that is", ms / unit, "times math.abs")
  end

  local world = restless_world(r2, settings)
  stack_as_pyramid(r2, world)
  local checkpoint, rows = world:checkpoint(), 0
  local function read_events()
    world:restore(checkpoint)
    world:step(DT)
    rows = 0
    return time(settings, function()
      for _ in world:events "begin" do
        rows = rows + 1
      end
    end)
  end
  world:query_box(-1, -1, 100, 100) -- makes the colliders' handles
  world:checkpoint(checkpoint)
  read_events()
  show("an event's row", rows, read_events)

  world = r2.world()
  stack_in_columns(r2, world)
  show("query_box, four hits", 1000, function()
    return time(settings, function()
      for i = 1, 1000 do
        assert(#world:query_box(i % 90 * 2 + 0.2, i % 8 + 0.7, i % 90 * 2 + 1.8, i % 8 + 1.3) == 4)
      end
    end)
  end)

  local crate = r2.box(1, 1)
  show("add_body", 2000, function()
    world:destroy()
    world = r2.world()
    collectgarbage()
    return time(settings, function()
      for i = 1, 2000 do
        world:add_body { shape = crate, position = { 2 * i, 0 } }
      end
    end)
  end)
end

-- The bytes that a call leaves to the collector, once its handles exist.
local function garbage_of(action)
  collectgarbage "stop"
  action()
  local before = collectgarbage "count"
  for _ = 1, 100 do
    action()
  end
  local bytes = (collectgarbage "count" - before) * 1024 / 100
  collectgarbage "restart"
  return bytes
end

-- `loop` returns its number of rows. What a loop costs to start is the same with few rows as with many.
local function garbage_per_row(few, many) return (garbage_of(many) - garbage_of(few)) / (many() - few()) end

local function count_rows(...)
  local rows = 0
  for _ in ... do
    rows = rows + 1
  end
  return rows
end

local function garbage(r2, settings, report)
  local world = restless_world(r2, settings)
  local floor, body = stack_in_columns(r2, world), world:add_body { shape = r2.circle(0.5), position = { -5, 0.5 } }
  world:step(DT)
  report(
    "event loop",
    garbage_per_row(
      function() return count_rows(world:events "end") end,
      function() return count_rows(world:events "begin") end
    ),
    "bytes a row",
    0
  )
  report(
    "contact loop",
    garbage_per_row(
      function() return count_rows(body:contacts()) end,
      function() return count_rows(floor:contacts()) end
    ),
    "bytes a row",
    0
  )
  report("step", garbage_of(function() world:step(DT) end), "bytes", 0)
  report("getters", garbage_of(function() return body:position(), body:angle(), body:velocity() end), "bytes", 0)
  report(
    "setters",
    garbage_of(function()
      body:set_position(-5, 3)
      body:set_velocity(1, 0)
      body:add_force(0, 1)
    end),
    "bytes",
    0
  )
  report("raycast", garbage_of(function() assert(world:raycast(0, 20, 0, 0)) end), "bytes", 0)
  world:destroy()
end

local function bytes_per_box(engine, settings, stack)
  local world, most = restless_world(engine, settings), 0
  stack(engine, world)
  for _ = 1, 120 do
    world:step(DT)
    most = math.max(most, world:stats().bytes)
  end
  local last = world:stats().bytes
  world:destroy()
  return most / 1000, last / 1000
end

-- What threads cannot share, as a part of one thread's step. It caps what any number of cores can gain.
local function serial_share(r2, settings, report)
  local function totals(scene, threads)
    local world = r2.world { gravity = scene.gravity, can_sleep = scene.can_sleep, threads = threads }
    local ms, shared = 0, 0
    scene.build(r2, world)
    for _ = 1, scene.steps do
      ms = ms + time(settings, function() world:step(DT) end)
      shared = shared + world:stats().shared_ms
    end
    world:destroy()
    return ms, ms - shared
  end
  for _, scene in ipairs(require "scenes.standard") do
    if ({ drum = true, mixer = true, balls = true, swarm = true })[scene.name] then
      local alone, paired, serial = math.huge, math.huge, math.huge
      for _ = 1, settings.repeats do
        alone = math.min(alone, (totals(scene, 1)))
        local ms, own = totals(scene, 2)
        paired, serial = math.min(paired, ms), math.min(serial, own)
      end
      report(scene.name .. ", outside shared loops", 100 * serial / alone, "%", 15)
      report("  two threads are", alone / paired, "times as fast")
    end
  end
end

local function memory(r2, settings, report)
  for _, case in ipairs { { "pyramid", stack_as_pyramid }, { "columns", stack_in_columns } } do
    local most, last = bytes_per_box(r2, settings, case[2])
    report(case[1], most, "bytes a body", 1000)
    report("  once settled", last, "bytes a body")
    if settings.peer then
      report(case[1] .. ", Box2D", bytes_per_box(settings.peer, settings, case[2]), "bytes a body")
    end
  end
end

-- Each of these fills a world with `count` bodies, packed alike whatever the count.
local function shelves_of_piles(r2, world, count)
  for pile = 0, count / 55 - 1 do
    local shelf = math.floor(pile / 20) * 14
    if pile % 20 == 0 then parts.wall(r2, world, 120, shelf - 0.5, 260, 1) end
    parts.pyramid(r2, world, pile % 20 * 12, shelf, 10)
  end
end

local function drifting_balls(r2, world, count)
  local rand, ball, side = parts.random(1), r2.circle(0.25), math.floor(math.sqrt(count))
  world:set_gravity(0, 0)
  for i = 0, count - 1 do
    world:add_body {
      shape = ball,
      restitution = 0.9,
      position = { i % side * 2, math.floor(i / side) * 2 },
      velocity = { rand(-8, 8), rand(-8, 8) },
    }
  end
end

local function scaling(r2, settings, report)
  for _, case in ipairs { { "piles", shelves_of_piles }, { "balls", drifting_balls } } do
    local function per_body(count)
      local world = restless_world(r2, settings)
      case[2](r2, world, count)
      advance(world, 40)
      local ns = step_time(settings, world, 10) / world:stats().awake * 1e6
      world:destroy()
      report(("%s, %d bodies"):format(case[1], count), ns, "ns a body")
      return ns
    end
    local small = per_body(10000)
    report(case[1] .. ", growth", per_body(100000) / small, "times", 1.5)
  end
end

local function coastline(count)
  local rand, points = parts.random(2), {}
  for i = 1, count do
    local angle = 2 * math.pi * i / count
    local radius = count / 10 * (1 + 0.3 * math.sin(17 * angle)) + rand(-1, 1)
    points[2 * i - 1], points[2 * i] = radius * math.cos(angle), radius * math.sin(angle)
  end
  return points
end

-- Random cells, but for an empty room with a floor in the first 100 columns of the first 20 rows.
local function cave(side)
  local rand, rows = parts.random(3), {}
  for row = 1, side do
    local cells = {}
    for column = 1, side do
      local in_room = row <= 20 and column <= 100
      cells[column] = (in_room and row == 1 or not in_room and rand(0, 1) < 0.45) and "#" or "."
    end
    rows[row] = table.concat(cells)
  end
  return rows
end

local function build_time(r2, settings, make_shape, input)
  return best_time(settings, 2, function()
    local world = r2.world()
    world:add_body { type = "static", shape = make_shape(input, make_shape == r2.tiles and 1 or nil) }
    world:step(DT)
    world:destroy()
  end)
end

local function step_time_in_cave(r2, settings, side)
  local world, crate = restless_world(r2, settings), r2.box(0.8, 0.8)
  world:add_body { type = "static", shape = r2.tiles(cave(side), 1) }
  for i = 0, 269 do
    world:add_body { shape = crate, position = { i % 90 + 5.3, math.floor(i / 90) + 1.5 } }
  end
  advance(world, 60)
  local ms = step_time(settings, world, 200)
  world:destroy()
  return ms
end

local function terrain(r2, settings, report)
  local outline = build_time(r2, settings, r2.outline, coastline(10000))
  report("outline of 10,000 points", outline, "ms", 500)
  report("ten times the points", build_time(r2, settings, r2.outline, coastline(100000)) / outline, "times", 15)
  local tiles = build_time(r2, settings, r2.tiles, cave(1000))
  report("1000 x 1000 tiles", tiles, "ms", 500)
  report("against a tenth of the tiles", tiles / build_time(r2, settings, r2.tiles, cave(316)), "times", 15)
  local small = step_time_in_cave(r2, settings, 100)
  report("step on 100 x 100 tiles", small, "ms")
  report("step on 1000 x 1000 tiles", step_time_in_cave(r2, settings, 1000) / small, "times that", 1.2)
end

-- Each frame flips a cell near the middle of the map. The time of the same frames without that is taken off.
local function set_tile_time(r2, settings, side, checkpoints)
  local world, rand, frames = restless_world(r2, settings), parts.random(4), 2000
  local map = world:add_body({ type = "static", shape = r2.tiles(cave(side), 1) }):collider()
  world:add_body { shape = r2.box(0.8, 0.8), position = { 5, 1.5 } }
  local checkpoint = checkpoints and world:checkpoint()
  local function play(edits)
    for _ = 1, frames do
      local row, column = math.floor(side / 2 + rand(-25, 25)), math.floor(side / 2 + rand(-25, 25))
      local was_solid = map:tile(row, column)
      if edits then map:set_tile(row, column, not was_solid) end
      world:step(DT)
      if checkpoint then world:checkpoint(checkpoint) end
    end
  end
  local ms = best_time(settings, 3, function() play(true) end) - best_time(settings, 3, play)
  world:destroy()
  return ms / frames
end

-- A crater on the rim, and the step that takes up the new shape.
local function crater_time(r2, settings, points)
  local world, land, blast = r2.world(), r2.outline(points), r2.circle(5)
  local collider = world:add_body({ type = "static", shape = land }):collider()
  local ms = best_time(settings, 5, function()
    collider:set_shape(land:subtract(blast, { position = { points[1], points[2] } })[1])
    world:step(DT)
  end)
  world:destroy()
  return ms
end

local function digging(r2, settings, report)
  local rebuild = build_time(r2, settings, r2.tiles, cave(500))
  report("building 500 x 500 tiles", rebuild, "ms")
  for _, checkpoints in ipairs { false, true } do
    local small = set_tile_time(r2, settings, 100, checkpoints)
    report(checkpoints and "set_tile, with checkpoints" or "set_tile in 100 x 100", small * 1000, "microseconds")
    report("  in 1000 x 1000", set_tile_time(r2, settings, 1000, checkpoints) / small, "times that", 1.5)
    report("  in 500 x 500", set_tile_time(r2, settings, 500, checkpoints) / rebuild * 100, "% of building", 1)
  end
  local outline, crater =
    build_time(r2, settings, r2.outline, coastline(1000)), crater_time(r2, settings, coastline(1000))
  report("outline of 1,000 points", outline, "ms")
  report("a crater in it", crater / outline, "times that", 3)
  report("ten times the points", crater_time(r2, settings, coastline(10000)) / crater, "times", 15)
end

-- Boxes and balls that drift, apart, so that the step has little else to do.
local function zone_time(r2, settings, zone)
  local world, rand, shapes = restless_world(r2, settings), parts.random(5), { r2.box(1, 1), r2.circle(0.5) }
  world:set_gravity(0, 0)
  if zone then
    zone.type, zone.shape, zone.sensor = "static", r2.box(400, 400), true
    world:add_body(zone)
  end
  for i = 0, 1999 do
    local position, velocity = { i % 50 * 1.3, math.floor(i / 50) * 1.3 }, { rand(-1, 1), rand(-1, 1) }
    world:add_body { shape = shapes[i % 2 + 1], position = position, velocity = velocity }
  end
  advance(world, 30)
  local ms = step_time(settings, world, 20)
  world:destroy()
  return ms
end

local function zones(r2, settings, report)
  local plain = zone_time(r2, settings)
  report("plain step", plain, "ms")
  for _, case in ipairs {
    { "in a fluid", { fluid = { density = 1, drag = 0.1 } } },
    { "in a uniform field", { field = { acceleration = { 0, -1 } } } },
    { "in a radial field", { field = { strength = 100, falloff = 2, center = { -20, -20 } } } },
  } do
    report(case[1], zone_time(r2, settings, case[2]) / plain, "times that", 2)
  end
end

local function add_large_level(r2, world)
  local block = r2.box(1, 1)
  world:add_body { type = "static", shape = r2.tiles(cave(500), 1), position = { 300, 0 } }
  for i = 0, 19999 do
    world:add_body { type = "static", shape = block, position = { i % 200 * 2, -10 - math.floor(i / 200) * 2 } }
  end
end

-- As in a game, a step comes between any two copies, so there is always something to copy.
local function rollback_times(world, settings)
  local step, save, restore, checkpoint = math.huge, math.huge, math.huge, world:checkpoint()
  for _ = 1, 100 * settings.repeats do
    world:step(DT)
    step = math.min(step, time(settings, function() world:step(DT) end))
    save = math.min(save, time(settings, function() world:checkpoint(checkpoint) end))
    world:step(DT)
    restore = math.min(restore, time(settings, function() world:restore(checkpoint) end))
  end
  return step, save, restore
end

local function rollback(r2, settings, report)
  for _, suffix in ipairs { "", ", large level" } do
    local world = restless_world(r2, settings)
    stack_as_pyramid(r2, world)
    if suffix ~= "" then add_large_level(r2, world) end
    advance(world, 60)
    local step, save, restore = rollback_times(world, settings)
    report("step" .. suffix, step, "ms")
    report("checkpoint" .. suffix, save / step, "steps", 0.5)
    report("restore" .. suffix, restore / step, "steps", 0.5)
    world:destroy()
  end
end

local function pileup(r2, settings, report)
  local world, crate, bodies = r2.world { threads = settings.threads }, r2.box(1, 1), {}
  for i = 1, 2000 do
    bodies[i] = world:add_body { shape = crate }
  end
  local slowest, bytes, steps, deadline = 0, 0, 0, settings.now() + 60000
  local stats
  repeat
    slowest = math.max(slowest, time(settings, function() world:step(DT) end))
    stats = world:stats()
    bytes, steps = math.max(bytes, stats.bytes), steps + 1
  until stats.contacts < 5 * #bodies or settings.now() > deadline
  report("slowest step", slowest, "ms", 2000)
  report("most memory", bytes / 1e6, "MB", 800)
  report(("after %d steps"):format(steps), stats.contacts / #bodies, "contacts a box", 5)
  world:destroy()
end

local function compound(r2, settings, report)
  local function time_each(count)
    local shapes = {}
    for i = 1, count do
      shapes[i] = r2.box(1, 1):transformed { position = { i % 150, math.floor(i / 150) } }
    end
    return best_time(settings, 3, function()
      local world = r2.world()
      local body = world:add_body {}
      for i = 1, count do
        body:add_collider { shape = shapes[i] }
      end
      world:destroy()
    end) / count
  end
  local few, many = time_each(2000), time_each(20000)
  report("each of 20,000", many * 1e6, "ns")
  report("that is", many / few, "times each of 2,000", 2)
end

return {
  { name = "calls", about = "the cost of a call from Lua", run = calls },
  { name = "results", about = "calls that make or return objects", run = heavier_calls },
  { name = "garbage", about = "what is left to Lua's collector", run = garbage },
  { name = "memory", about = "1,000 stacked boxes", run = memory },
  { name = "threads", about = "the serial share of a step", run = serial_share },
  { name = "scaling", about = "from 10,000 to 100,000 bodies", run = scaling },
  { name = "terrain", about = "building and stepping on large shapes", run = terrain },
  { name = "compound", about = "adding colliders to one dynamic body", run = compound },
  { name = "digging", about = "editing a tile map, and cutting an outline", run = digging },
  { name = "zones", about = "2,000 bodies in a fluid or a field", run = zones },
  { name = "tiled", about = "loading a Tiled map from its Lua export", run = require "maps" },
  { name = "rollback", about = "checkpoint and restore of 1,000 awake boxes", run = rollback },
  { name = "pileup", about = "2,000 boxes made at one point, until they spread or a minute passes", run = pileup },
}
