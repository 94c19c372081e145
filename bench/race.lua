-- Times a scene on each engine, and checks the figures of its final state.
local race = {}

---@class bench.Settings
---@field ours? table the rigid2d module
---@field peer? table the Box2D adapter
---@field now fun(): number a clock, in milliseconds
---@field threads integer
---@field repeats integer
---@field steps? integer a shorter run for a profiler, whose figures mean nothing

---@class bench.Run
---@field ms number per step, with the script's own work
---@field frames number[] ms, for each step
---@field slowest number ms: the mean of the slowest few frames
---@field phases table<string, number> ms per step
---@field figures table<string, number>
---@field in_range boolean

---@class bench.Result
---@field scene table
---@field ours? bench.Run
---@field peer? bench.Run
---@field ratio? number how many times as fast as the peer we are
---@field slowest_ratio? number the same, for each engine's slowest frames

---@param value number
---@param range number[]
---@return boolean
function race.within(value, range) return value >= range[1] and value <= range[2] end

local function all_in_range(figures, expect)
  for name, range in pairs(expect) do
    if not race.within(figures[name], range) then return false end
  end
  return true
end

-- The first frames make all the contacts, and are left out.
local FIRST_FRAMES, SLOWEST_FRAMES = 5, 4

local function slowest_of(frames)
  local sorted, sum = {}, 0
  for i = math.min(FIRST_FRAMES + 1, #frames), #frames do
    sorted[#sorted + 1] = frames[i]
  end
  table.sort(sorted, function(a, b) return a > b end)
  local count = math.min(SLOWEST_FRAMES, #sorted)
  for i = 1, count do
    sum = sum + sorted[i]
  end
  return sum / count
end

---@return bench.Run
local function run(scene, engine, settings)
  local world = engine.world { gravity = scene.gravity, can_sleep = scene.can_sleep, threads = settings.threads }
  local check, each_frame = scene.build(engine, world)
  local now, steps, ms, frames, phases = settings.now, settings.steps or scene.steps, 0, {}, {}
  collectgarbage()
  for step = 1, steps do
    local start = now()
    if each_frame then each_frame() end
    world:step(1 / 60)
    frames[step] = now() - start
    ms = ms + frames[step]
    if engine == settings.ours then
      for name, time in pairs(world:stats().ms) do
        phases[name] = (phases[name] or 0) + time / steps
      end
    end
  end
  local figures = check()
  world:destroy()
  return {
    ms = ms / steps,
    frames = frames,
    slowest = slowest_of(frames),
    phases = phases,
    figures = figures,
    in_range = all_in_range(figures, scene.expect),
  }
end

---Both engines repeat themselves exactly, so a frame's least time in any run is its cost without the machine's noise.
---@return bench.Run
local function best_of(first, second)
  local best = second.ms < first.ms and second or first
  for step = 1, #best.frames do
    best.frames[step] = math.min(first.frames[step], second.frames[step])
  end
  best.slowest = slowest_of(best.frames)
  return best
end

---Runs the engines in turn, so that both meet the same machine, and keeps the best run of each.
---@param scene table
---@param settings bench.Settings
---@return bench.Result
function race.scene(scene, settings)
  local result = { scene = scene }
  for _ = 1, settings.repeats do
    for _, side in ipairs { "ours", "peer" } do
      local latest = settings[side] and run(scene, settings[side], settings)
      if latest then result[side] = best_of(result[side] or latest, latest) end
    end
  end
  result.ratio = result.ours and result.peer and result.peer.ms / result.ours.ms
  result.slowest_ratio = result.ratio and result.peer.slowest / result.ours.slowest
  return result
end

---@param results bench.Result[] each with a ratio
---@return number geometric_mean
---@return bench.Result worst
function race.summary(results)
  local logs, worst = 0, results[1]
  for _, result in ipairs(results) do
    logs = logs + math.log(result.ratio)
    if result.ratio < worst.ratio then worst = result end
  end
  return math.exp(logs / #results), worst
end

return race
