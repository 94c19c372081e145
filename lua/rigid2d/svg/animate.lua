-- SMIL elements from a value per frame. Frame i of n plays at (i - 1) / n of the loop.
local decimal = require("rigid2d.svg.text").decimal
local animate = {}

---@class rigid2d.svg.Timeline
---@field frames integer
---@field timing string the attributes that every animation shares
---@field places integer the digits that place a key within a tenth of a frame

---@param frames integer
---@param fps number
---@return rigid2d.svg.Timeline
function animate.timeline(frames, fps)
  local timing = ('dur="%ss" repeatCount="indefinite"'):format(decimal(frames / fps, 6))
  return { frames = frames, timing = timing, places = #("%d"):format(frames) + 1 }
end

local function key_time(timeline, frame) return decimal((frame - 1) / timeline.frames, timeline.places) end

---An attribute that jumps between values; nothing if it never does. A jump comes half a frame early, so that rounding
---cannot put it after its frame.
---@param timeline rigid2d.svg.Timeline
---@param attribute string
---@param changes table<integer, string> by frame, starting with frame 1
---@return string
function animate.jumps(timeline, attribute, changes)
  local values, times = { changes[1] }, { "0" }
  for frame = 2, timeline.frames do
    if changes[frame] and changes[frame] ~= values[#values] then
      values[#values + 1], times[#times + 1] = changes[frame], key_time(timeline, frame - 0.5)
    end
  end
  if #values == 1 then return "" end
  return ('<animate attributeName="%s" calcMode="discrete" values="%s" keyTimes="%s" %s/>'):format(
    attribute,
    table.concat(values, ";"),
    table.concat(times, ";"),
    timeline.timing
  )
end

-- The last frame to which a straight line from `from` passes within `tolerance` of every sample on the way. Each
-- sample narrows the range of slopes that would do (the swinging door of process historians).
local function line_end(channels, from, tolerance)
  local lows, highs, last = {}, {}, #channels[1]
  for frame = from + 1, last do
    for i, samples in ipairs(channels) do
      local slope, slack = (samples[frame] - samples[from]) / (frame - from), tolerance / (frame - from)
      local low, high = lows[i] or -math.huge, highs[i] or math.huge
      if slope < low or slope > high then return frame - 1 end
      lows[i], highs[i] = math.max(low, slope - slack), math.min(high, slope + slack)
    end
  end
  return last
end

local function sparse_keys(timeline, channels, tolerance, value_at)
  local values, times, frame = { value_at(1) }, { "0" }, 1
  while frame <= timeline.frames do
    frame = line_end(channels, frame, tolerance)
    values[#values + 1], times[#times + 1] = value_at(frame), key_time(timeline, frame)
  end
  return ('values="%s" keyTimes="%s"'):format(table.concat(values, ";"), table.concat(times, ";")), #values
end

local function dense_keys(timeline, value_at)
  local values = {}
  for frame = 1, timeline.frames + 1 do
    values[frame] = value_at(frame)
  end
  return ('values="%s"'):format(table.concat(values, ";"))
end

---A transform that moves smoothly. It keeps only the frames that straight lines cannot stand in for, unless listing
---their times would cost more than listing every frame.
---@param timeline rigid2d.svg.Timeline
---@param kind "translate"|"rotate" a rotation adds to the translation before it
---@param channels number[][] each has a sample per frame, and one more for the end of the loop
---@param tolerance number
---@param value_at fun(frame: integer): string
---@return string
function animate.motion(timeline, kind, channels, tolerance, value_at)
  local keys, count = sparse_keys(timeline, channels, tolerance, value_at)
  if count > timeline.frames / 2 then keys = dense_keys(timeline, value_at) end
  return ('<animateTransform attributeName="transform" type="%s"%s %s %s/>'):format(
    kind,
    kind == "rotate" and ' additive="sum"' or "",
    keys,
    timeline.timing
  )
end

return animate
