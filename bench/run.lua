local USAGE = [[
usage: ./run bench [OPTION...] [NAME...]
       ./run bench --love [REPEATS]    race rigid2d.love.physics against love.physics, inside LÖVE
       ./run bench --wasm              time WebAssembly, under node, beside native code
A name is a scene, a measure, a group of them, or "all". The default is "standard".
  --threads N      threads for each engine (1)
  --repeat N       run the engines in turn N times, and keep the best of each (1)
  --only ENGINE    run rigid2d or box2d alone
  --cpu            count this thread's CPU time, for a busy machine; the phases stay wall time
  --steps N        take N steps in each scene, for a profiler
  --markdown FILE  write the scenes' table
  --chart FILE     write the scenes' chart, as SVG
The exit status is 1 if a scene's figures are out of range.
]]

package.path = arg[0]:gsub("[^/]*$", "") .. "?.lua;" .. package.path
local clock, race, report = require "bench_clock", require "race", require "report"

local GROUPS = {
  { name = "standard", members = require "scenes.standard" },
  { name = "variety", members = require "scenes.variety" },
  { name = "awkward", members = require "scenes.awkward" },
  { name = "measures", members = require "measures" },
  { name = "sweeps", members = require "sweeps" },
}

local function fail(format, ...)
  io.stderr:write("bench: ", format:format(...), "\n")
  os.exit(2)
end

local function show_help()
  io.write(USAGE)
  for _, group in ipairs(GROUPS) do
    print("\n" .. group.name)
    for _, member in ipairs(group.members) do
      print(("  %-11s %s"):format(member.name, member.about))
    end
  end
  os.exit(0)
end

local function positive(word) return word:match "^[1-9]%d*$" and tonumber(word) end
local function engine_name(word) return (word == "rigid2d" or word == "box2d") and word end
local COUNT, FILE = { positive, "a whole number above 0" }, { tostring, "a file name" }
local VALUES = {
  threads = COUNT,
  ["repeat"] = COUNT,
  steps = COUNT,
  markdown = FILE,
  chart = FILE,
  only = { engine_name, "rigid2d or box2d" },
}

local function parse(words)
  local options, names = {}, {}
  while words[1] do
    local word = table.remove(words, 1)
    local key = word:match "^%-%-(.*)"
    if key == "help" then
      show_help()
    elseif key == "cpu" then
      options.cpu = true
    elseif VALUES[key] then
      options[key] = words[1] and VALUES[key][1](table.remove(words, 1)) or fail("%s needs %s", word, VALUES[key][2])
    else
      names[word] = true
    end
  end
  return options, next(names) and names or { standard = true }
end

local function select_groups(names)
  local chosen, known = {}, { all = true }
  for _, group in ipairs(GROUPS) do
    local members = {}
    known[group.name] = true
    for _, member in ipairs(group.members) do
      known[member.name] = true
      if names.all or names[group.name] or names[member.name] then members[#members + 1] = member end
    end
    if members[1] then chosen[#chosen + 1] = { name = group.name, members = members, results = {} } end
  end
  for name in pairs(names) do
    if not known[name] then fail("there is no benchmark or option named %s; see --help", name) end
  end
  return chosen
end

---@return bench.Settings
local function settings_from(options)
  local settings = {
    now = options.cpu and clock.cpu or clock.wall,
    threads = options.threads or 1,
    repeats = options["repeat"] or 1,
    steps = options.steps,
  }
  if options.only ~= "box2d" then settings.ours = require "rigid2d" end
  if options.only ~= "rigid2d" and package.searchpath("bench_box2d", package.cpath) then
    settings.peer = require "bench_box2d"
  end
  if options.cpu and settings.threads > 1 then fail "--cpu counts one thread, so it cannot time several" end
  if options.only == "box2d" and not settings.peer then fail "Box2D 3.2 is not installed" end
  if (options.markdown or options.chart) and not (settings.ours and settings.peer) then
    fail "a table or chart needs both engines"
  end
  return settings
end

local function run_measure(measure, settings)
  if not settings.ours then fail("%s measures rigid2d, so it cannot go with --only box2d", measure.name) end
  print(("%s: %s"):format(measure.name, measure.about))
  measure.run(settings.ours, settings, function(label, value, unit, target)
    local verdict = target and ("%s (at most %g)"):format(value <= target and "ok" or "OVER", target) or ""
    print(("    %-30s %8s %-15s %s"):format(label, report.number(value), unit, verdict))
  end)
end

local function run_scenes(group, settings)
  local in_range = true
  print(report.heading)
  for i, scene in ipairs(group.members) do
    local result = race.scene(scene, settings)
    print(report.text(result))
    group.results[i] = result
    in_range = in_range and (result.ours or result.peer).in_range
  end
  if settings.ours and settings.peer then
    local mean, worst = race.summary(group.results)
    print(("%s: geometric mean %.2f, worst %.2f (%s)\n"):format(group.name, mean, worst.ratio, worst.scene.name))
  end
  return in_range or settings.steps ~= nil
end

local function write_file(path, text)
  local file, problem = io.open(path, "w")
  if not (file and file:write(text) and file:close()) then fail("cannot write %s", problem or path) end
end

local options, names = parse(arg)
local groups, settings = select_groups(names), settings_from(options)
local threads = settings.threads == 1 and "one thread" or settings.threads .. " threads"
io.stdout:setvbuf "line"
print(
  ("%s, %s, %s, best of %d\n"):format(
    settings.ours and ("rigid2d %s (%s)"):format(settings.ours.version, settings.ours.simd) or "no rigid2d",
    settings.peer and "Box2D " .. settings.peer.version or "no Box2D",
    threads,
    settings.repeats
  )
)

local raced, in_range = {}, true
for _, group in ipairs(groups) do
  if group.members[1].run then
    for _, measure in ipairs(group.members) do
      run_measure(measure, settings)
    end
  else
    in_range = run_scenes(group, settings) and in_range
    raced[#raced + 1] = group
  end
end
if options.markdown then write_file(options.markdown, report.markdown(raced)) end
if options.chart then write_file(options.chart, report.chart(raced, "Speed relative to Box2D, " .. threads)) end
os.exit(in_range and 0 or 1)
