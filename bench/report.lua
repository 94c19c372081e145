-- Results as console text, a Markdown table and an SVG chart.
local race = require "race"
local report = {}

local function sorted_keys(map, before)
  local keys = {}
  for key in pairs(map) do
    keys[#keys + 1] = key
  end
  table.sort(keys, before)
  return keys
end

---Three significant digits, without an exponent.
---@param value? number
---@return string
function report.number(value)
  if not value then return "-" end
  local size = math.abs(value)
  if size == 0 or size >= 100 or size ~= size then return ("%.0f"):format(value) end
  return ("%." .. 2 - math.floor(math.log(size) / math.log(10)) .. "f"):format(value)
end
local number = report.number

local function figures_text(run, expect)
  local words = {}
  for i, name in ipairs(sorted_keys(expect)) do
    local value, range = run.figures[name], expect[name]
    local verdict = race.within(value, range) and "ok" or ("OUT OF RANGE %g to %g"):format(range[1], range[2])
    words[i] = ("%s %.4g %s"):format(name, value, verdict)
  end
  return table.concat(words, ", ")
end

local function phases_text(run)
  local phases, words = run.phases, {}
  for _, name in ipairs(sorted_keys(phases, function(a, b) return phases[a] > phases[b] end)) do
    if phases[name] >= run.ms / 200 then words[#words + 1] = name .. " " .. number(phases[name]) end
  end
  return table.concat(words, ", ")
end

local ROW = "%-11s %10s %10s %7s %8s  %s"
report.heading = ROW:format("scene", "rigid2d ms", "Box2D ms", "ratio", "slowest", "")

---@param result bench.Result
---@return string
function report.text(result)
  local scene, ours, peer = result.scene, result.ours, result.peer
  local lines = {
    ROW:format(
      scene.name,
      number(ours and ours.ms),
      number(peer and peer.ms),
      number(result.ratio),
      number(result.slowest_ratio),
      scene.about
    ),
  }
  if ours then
    lines[#lines + 1] = "    phases:  " .. phases_text(ours)
    lines[#lines + 1] = ("    rigid2d: %s; slowest frames %s ms"):format(
      figures_text(ours, scene.expect),
      number(ours.slowest)
    )
  end
  if peer then
    lines[#lines + 1] = ("    Box2D:   %s; slowest frames %s ms"):format(
      figures_text(peer, scene.expect),
      number(peer.slowest)
    )
  end
  return table.concat(lines, "\n")
end

---@class bench.Group
---@field name string
---@field results bench.Result[]

---@param groups bench.Group[]
---@return string
function report.markdown(groups)
  local lines = { "| Scene | | rigid2d, ms | Box2D, ms | Ratio | In the slowest frames |", "|---|---|--:|--:|--:|--:|" }
  for _, group in ipairs(groups) do
    for _, r in ipairs(group.results) do
      lines[#lines + 1] = ("| %s | %s | %s | %s | %.2f%s | %.2f |"):format(
        r.scene.name,
        r.scene.about,
        number(r.ours.ms),
        number(r.peer.ms),
        r.ratio,
        r.ours.in_range and "" or " (out of range)",
        r.slowest_ratio
      )
    end
    lines[#lines + 1] = ("| **%s** | geometric mean | | | **%.2f** | |"):format(
      group.name,
      (race.summary(group.results))
    )
  end
  return table.concat(lines, "\n") .. "\n"
end

local LEFT, TOP, PLOT_WIDTH, ROW_HEIGHT = 110, 44, 540, 22

local function chart_rows(groups)
  local rows, most = {}, 1
  for _, group in ipairs(groups) do
    for _, r in ipairs(group.results) do
      rows[#rows + 1] = { name = r.scene.name, ratio = r.ratio, color = r.ours.in_range and "#4c8fd6" or "#d65f4c" }
      most = math.max(most, r.ratio)
    end
    rows[#rows + 1] = { name = "mean", ratio = race.summary(group.results), color = "#1f4f86" }
  end
  return rows, most
end

---A bar per scene, on an axis from zero, with a line where Box2D stands.
---@param groups bench.Group[]
---@param title string
---@return string
function report.chart(groups, title)
  local rows, most = chart_rows(groups)
  local unit, bottom, lines = PLOT_WIDTH / most, TOP + #rows * ROW_HEIGHT, {}
  local function add(format, ...) lines[#lines + 1] = format:format(...) end
  add(
    '<svg xmlns="http://www.w3.org/2000/svg" width="720" height="%d" font-family="sans-serif" font-size="13">',
    bottom + 32
  )
  add('<rect width="100%%" height="100%%" rx="6" fill="#fff"/>')
  add('<text x="%d" y="26" font-size="15" font-weight="bold">%s</text>', LEFT, title)
  for i, row in ipairs(rows) do
    local y, width = TOP + (i - 1) * ROW_HEIGHT, row.ratio * unit
    add('<g font-weight="%s">', row.name == "mean" and "bold" or "normal")
    add('<text x="%d" y="%d" text-anchor="end">%s</text>', LEFT - 8, y + 13, row.name)
    add('<rect x="%d" y="%d" width="%.1f" height="16" fill="%s"/>', LEFT, y, width, row.color)
    add('<text x="%.1f" y="%d">%.2f×</text></g>', LEFT + width + 6, y + 13, row.ratio)
  end
  add('<path d="M%.1f %dV%d" stroke="#222" stroke-dasharray="4 3"/>', LEFT + unit, TOP - 6, bottom + 2)
  add('<text x="%.1f" y="%d" text-anchor="middle">Box2D</text>\n</svg>\n', LEFT + unit, bottom + 18)
  return table.concat(lines, "\n")
end

return report
