-- Where loads stop being held: each scene over its sizes and ratios of mass, on both engines.
local report = require "report"

local function y_of(body) return (select(2, body:position())) end

local function add_room(r2, world, width)
  world:add_body { type = "static", shape = r2.box(800, 2), position = { 0, -1 } }
  for side = -1, 1, 2 do
    world:add_body { type = "static", shape = r2.box(2, 200), position = { side * (width / 2 + 1), 99 } }
  end
end

--- Hinged links of 1 kg and 1 m, along +x from the origin.
local function add_links(r2, world, bank, count)
  local links, previous = {}, bank
  for i = 1, count do
    links[i] = world:add_body { shape = r2.box(1, 0.25), density = 4, position = { i - 0.5, 0 } }
    world:add_joint { type = "revolute", a = previous, b = links[i], anchor = { i - 1, 0 } }
    previous = links[i]
  end
  return links
end

--- Each `build` returns a function that gives the figure so far, and is called after every step.
local SWEEPS = {
  {
    name = "stack",
    about = "m that a heavy box on a stack of 1 m boxes is from its place",
    sizes = { 1, 10, 50, 100, 200 },
    build = function(r2, world, size, ratio)
      add_room(r2, world, 700)
      local top
      for i = 0, size do
        top = world:add_body { shape = r2.box(1, 1), density = i == size and ratio or 1, position = { 0, i + 0.5 } }
      end
      return function() return math.abs(size + 0.5 - y_of(top)) end
    end,
  },
  {
    name = "chain",
    about = "% that a swinging chain of hinged links is stretched, at the most",
    sizes = { 5, 20, 100, 400 },
    build = function(r2, world, size, ratio)
      local links, reach = add_links(r2, world, world:add_body { type = "static" }, size), size
      local ball = world:add_body { shape = r2.box(0.2, 0.2), density = 25 * ratio, position = { size, 0 } }
      world:add_joint { type = "revolute", a = links[size], b = ball, anchor = { size, 0 } }
      return function()
        local x, y = ball:position()
        reach = math.max(reach, math.sqrt(x * x + y * y))
        return 100 * (reach / size - 1)
      end
    end,
  },
  {
    name = "bridge",
    about = "% of its span that a load sinks on a taut bridge of planks",
    sizes = { 10, 40, 120, 300 },
    build = function(r2, world, size, ratio)
      local bank = world:add_body { type = "static" }
      local links = add_links(r2, world, bank, size)
      world:add_joint { type = "revolute", a = links[size], b = bank, anchor = { size, 0 } }
      local load = world:add_body { shape = r2.box(3, 1), density = ratio / 3, position = { size / 2, 0.75 } }
      return function() return 100 * math.abs(0.625 - y_of(load)) / size end
    end,
  },
  {
    name = "pile",
    about = "m that a crate sinks into a bin of 0.5 m boxes, 15 to a row",
    sizes = { 30, 75, 300, 600, 1500 },
    build = function(r2, world, size, ratio)
      add_room(r2, world, 7.8)
      for i = 0, size - 1 do
        world:add_body { shape = r2.box(0.5, 0.5), position = { (i % 15 - 7) * 0.51, math.floor(i / 15) / 2 + 0.25 } }
      end
      local crate = world:add_body { shape = r2.box(2, 2), density = ratio / 16, position = { 0, size / 30 + 1.2 } }
      return function() return math.abs(size / 30 + 1 - y_of(crate)) end
    end,
  },
}
local RATIOS, STEPS = { 1, 10, 100, 1000 }, 600

---@return number figure
---@return number ms for a step
local function play(sweep, engine, settings, size, ratio)
  local world = engine.world { gravity = { 0, -10 }, can_sleep = false, threads = 1 }
  local measure, figure = sweep.build(engine, world, size, ratio), 0
  local start = settings.now()
  for _ = 1, STEPS do
    world:step(1 / 60)
    figure = measure()
  end
  local ms = (settings.now() - start) / STEPS
  world:destroy()
  return figure, ms
end

local function short(figure)
  return figure < 0.0005 and "0" or figure >= 10 and report.number(figure) or ("%.2g"):format(figure)
end

for _, sweep in ipairs(SWEEPS) do
  ---Prints a Markdown table, with Box2D's figures in brackets.
  ---@param settings bench.Settings
  function sweep.run(_, settings)
    print(("| Bodies | %s:1 | ms a step, at the last |"):format(table.concat(RATIOS, ":1 | ")))
    print("|" .. ("--:|"):rep(#RATIOS + 2))
    for _, size in ipairs(sweep.sizes) do
      local cells = { tostring(size) }
      for column, ratio in ipairs(RATIOS) do
        local ours = { play(sweep, settings.ours, settings, size, ratio) }
        local peer = settings.peer and { play(sweep, settings.peer, settings, size, ratio) }
        for i = 1, 2 do
          cells[column + i] = short(ours[i]) .. (peer and (" (%s)"):format(short(peer[i])) or "")
        end
      end
      print(("| %s |"):format(table.concat(cells, " | ")))
    end
  end
end

return SWEEPS
