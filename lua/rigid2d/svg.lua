-- Pictures of a world: a still SVG, an animated SVG, or a web page with a player.
local Recording = require "rigid2d.svg.recording"
local picture = require "rigid2d.svg.picture"
local player = require "rigid2d.svg.player"

local svg = {}

---@class rigid2d.svg.Options
---@field joints? boolean
---@field contacts? boolean
---@field aabbs? boolean
---@field centers? boolean
---@field view? number[] `{ x1, y1, x2, y2 }`; by default, all that is drawn
---@field width? integer in pixels; 800
---@field title? string
---@field y_down? boolean by default, whether gravity points to +y
---@field fps? number frames a second when played; by default, one per `fixed_dt`

---@class rigid2d.svg.Settings
---@field draw table the options of `world:draw`
---@field width integer
---@field title? string
---@field y_down boolean
---@field fps number

local function is_between(value, low, high) return type(value) == "number" and value >= low and value <= high end

local function is_view(view)
  if type(view) ~= "table" or #view ~= 4 then return false end
  for i = 1, 4 do
    if not is_between(view[i], -1e12, 1e12) then return false end
  end
  return math.abs(view[3] - view[1]) >= 1e-9 and math.abs(view[4] - view[2]) >= 1e-9
end

local function is_width(value) return is_between(value, 1, 1e5) and value % 1 == 0 end

local FLAG = { "true or false", function(value) return type(value) == "boolean" end }
local RULES = {
  joints = FLAG,
  contacts = FLAG,
  aabbs = FLAG,
  centers = FLAG,
  y_down = FLAG,
  view = { "{ x1, y1, x2, y2 }, the corners of a rectangle with some area", is_view },
  width = { "a whole number from 1 to 100000", is_width },
  title = { "a string", function(value) return type(value) == "string" end },
  fps = { "a number from 0.01 to 10000", function(value) return is_between(value, 0.01, 1e4) end },
}

local function describe(value) return type(value) == "string" and ("%q"):format(value) or tostring(value) end

local function known_options()
  local names = {}
  for name in pairs(RULES) do
    names[#names + 1] = name
  end
  table.sort(names)
  return table.concat(names, ", ")
end

local function world_problem(world)
  if type(world) ~= "userdata" or not pcall(function() return assert(world.add_body) end) then
    return "world must be a world, got " .. describe(world)
  end
  return not world:valid() and "the world was destroyed" or nil
end

local function options_problem(options)
  if options ~= nil and type(options) ~= "table" then return "options must be a table, got " .. describe(options) end
  for key, value in pairs(options or {}) do
    local rule = RULES[key]
    if not rule then return ("unknown option %s; the options are %s"):format(describe(key), known_options()) end
    if not rule[2](value) then return ("%s must be %s, got %s"):format(key, rule[1], describe(value)) end
  end
end

-- Blames the caller of the function that calls this one.
local function refuse(name, problem)
  if problem then error(name .. ": " .. problem, 3) end
end

---@param options rigid2d.svg.Options
---@return rigid2d.svg.Settings
local function settings_of(world, options)
  local view, y_down = options.view, options.y_down
  if y_down == nil then y_down = select(2, world:gravity()) > 0 end
  local draw = {
    joints = options.joints,
    contacts = options.contacts,
    aabbs = options.aabbs,
    centers = options.centers,
    view = view and { view[1], view[2], view[3], view[4] },
  }
  return {
    draw = draw,
    width = options.width or 800,
    title = options.title,
    y_down = y_down,
    fps = options.fps or (1 / world:fixed_dt()),
  }
end

---The world as it stands, as an SVG document. `data` that is a string becomes a tooltip.
---@param world rigid2d.World
---@param options? rigid2d.svg.Options
---@return string
function svg.render(world, options)
  refuse("svg.render", world_problem(world) or options_problem(options))
  local recording, settings = Recording.new(), settings_of(world, options or {})
  recording:add_frame(world, settings.draw)
  return picture(recording, settings)
end

---@class rigid2d.svg.Recorder
---@field package world rigid2d.World
---@field package settings rigid2d.svg.Settings
---@field package recording rigid2d.svg.Recording
local Recorder = {}
Recorder.__index = Recorder

local function self_problem(value)
  return getmetatable(value) ~= Recorder and "it needs its recorder; call it with ':' rather than '.'" or nil
end

---@param world rigid2d.World
---@param options? rigid2d.svg.Options
---@return rigid2d.svg.Recorder
function svg.recorder(world, options)
  refuse("svg.recorder", world_problem(world) or options_problem(options))
  local settings = settings_of(world, options or {})
  return setmetatable({ world = world, settings = settings, recording = Recording.new() }, Recorder)
end

---Adds the world as it stands to the animation.
function Recorder:frame()
  refuse("recorder:frame", self_problem(self) or world_problem(self.world))
  self.recording:add_frame(self.world, self.settings.draw)
end

---@param recorder rigid2d.svg.Recorder
local function empty_problem(recorder)
  return recorder.recording.frames == 0 and "nothing was recorded; call frame() first" or nil
end

---The frames so far as one self-contained document. Recording may go on afterwards.
---@param format "svg"|"html" an animated picture, or a page with a player
---@return string
function Recorder:render(format)
  refuse("recorder:render", self_problem(self))
  refuse(
    "recorder:render",
    format ~= "svg" and format ~= "html" and 'format must be "svg" or "html", got ' .. describe(format)
  )
  refuse("recorder:render", empty_problem(self))
  local document = picture(self.recording, self.settings)
  return format == "html" and player(document, self.recording.frames, self.settings) or document
end

local function write_problem(path, contents)
  local file, problem = io.open(path, "wb")
  if not file then return "cannot write " .. problem end
  local _, write_error = file:write(contents)
  local _, close_error = file:close()
  problem = write_error or close_error
  return problem and ("cannot write %s: %s"):format(path, problem)
end

---Writes what `render` gives to a file.
---@param path string ending in `.svg`, or in `.html` for a page with a player
function Recorder:save(path)
  refuse("recorder:save", self_problem(self))
  local suffix = type(path) == "string" and path:lower():match "%.([a-z]+)$"
  refuse(
    "recorder:save",
    suffix ~= "svg" and suffix ~= "html" and "path must end in .svg or .html, got " .. describe(path)
  )
  refuse("recorder:save", empty_problem(self))
  refuse("recorder:save", write_problem(path, self:render(suffix == "html" and "html" or "svg")))
end

return svg
