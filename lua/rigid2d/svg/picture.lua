-- A recording as an SVG document. A viewer that cannot animate shows the first frame.
local animate = require "rigid2d.svg.animate"
local palette = require "rigid2d.palette"
local paths = require "rigid2d.svg.paths"
local text = require "rigid2d.svg.text"

local PIXEL = 10 -- picture units, which are written as whole numbers
local TOLERANCE = 0.25 * PIXEL -- how far an animated point may stray along an axis
local BACKGROUND = text.color(palette.background)

---@class rigid2d.svg.Canvas
---@field camera rigid2d.svg.Camera
---@field timeline rigid2d.svg.Timeline
---@field figures table<rigid2d.svg.Piece[], {id: string, radius: number}>
---@field definitions string[]

local function path(data, attributes) return data == "" and "" or ('<path d="%s"%s/>'):format(data, attributes) end

-- A solid's outline goes under its fill, so the joins between its pieces do not show.
local function figure_markup(pieces, camera, is_static)
  local solids, lines, spokes = paths.of(pieces, camera)
  return path(solids, is_static and ' stroke="currentColor" stroke-width="8"' or "")
    .. path(lines, ' stroke="currentColor" stroke-width="25"')
    .. path(is_static and "" or spokes, ' opacity="0.5"')
end

local function radius_of(pieces)
  local most = 0
  for _, piece in ipairs(pieces) do
    local points = piece.points
    for i = 1, #points, 2 do
      most = math.max(most, math.sqrt(points[i] ^ 2 + points[i + 1] ^ 2) + piece.radius)
    end
  end
  return most
end

local function define(canvas, pieces)
  if not canvas.figures[pieces] then
    local id, camera = ("s%d"):format(#canvas.definitions + 1), canvas.camera
    local centered = { left = 0, top = 0, scale = camera.scale, y_sign = camera.y_sign }
    table.insert(canvas.definitions, ('<g id="%s">%s</g>'):format(id, figure_markup(pieces, centered, false)))
    canvas.figures[pieces] = { id = id, radius = radius_of(pieces) * camera.scale }
  end
  return canvas.figures[pieces]
end

local function sample_poses(canvas, track)
  local xs, ys, degrees, pose = {}, {}, {}, track.poses[track.first]
  for frame = 1, canvas.timeline.frames + 1 do
    pose = track.poses[frame] or pose
    xs[frame], ys[frame] = paths.project(canvas.camera, pose[1], pose[2])
    degrees[frame] = math.deg(pose[3]) * canvas.camera.y_sign
  end
  local whole_turns = math.floor(degrees[1] / 360 + 0.5) * 360
  for frame = 1, #degrees do
    degrees[frame] = degrees[frame] - whole_turns
  end
  return xs, ys, degrees
end

local function moving_markup(canvas, track)
  local figure, xs, ys, degrees = define(canvas, track.pieces), sample_poses(canvas, track)
  local angle_tolerance = math.deg(TOLERANCE / math.max(figure.radius, TOLERANCE))
  local places = angle_tolerance > 2 and 0 or angle_tolerance > 0.2 and 1 or 2
  local function position(frame) return ("%d %d"):format(text.round(xs[frame]), text.round(ys[frame])) end
  local function angle(frame) return text.decimal(degrees[frame], places) end
  local motion = ""
  if track.pose ~= track.poses[track.first] then
    motion = animate.motion(canvas.timeline, "translate", { xs, ys }, TOLERANCE, position)
      .. animate.motion(canvas.timeline, "rotate", { degrees }, angle_tolerance, angle)
  end
  return ('<use href="#%s" transform="translate(%s) rotate(%s)">%s</use>'):format(
    figure.id,
    position(1),
    angle(1),
    motion
  )
end

local function paint_changes(track)
  local colors, opacities = {}, { "0" }
  for frame, style in pairs(track.styles) do
    opacities[frame] = "0"
    if style then
      local color, opacity = palette.paint(style, track.body_id, track.is_fluid)
      colors[frame], opacities[frame] = text.color(color), text.decimal(opacity, 2)
    end
  end
  colors[1] = colors[track.first]
  return colors, opacities
end

local function track_markup(canvas, track)
  local colors, opacities = paint_changes(track)
  return table.concat {
    ('<g color="%s" fill="currentColor"'):format(colors[1]),
    opacities[1] == "1" and ">" or (' opacity="%s">'):format(opacities[1]),
    track.label and "<title>" .. text.escape(track.label) .. "</title>" or "",
    track.is_static and figure_markup(track.pieces, canvas.camera, true) or moving_markup(canvas, track),
    animate.jumps(canvas.timeline, "color", colors),
    animate.jumps(canvas.timeline, "opacity", opacities),
    "</g>",
  }
end

local function overlay_markup(canvas, style, pieces_by_frame)
  local data = {}
  for frame = 1, canvas.timeline.frames do
    local solids, lines = paths.of(pieces_by_frame[frame] or {}, canvas.camera)
    data[frame] = solids .. lines == "" and "M0 0" or solids .. lines
  end
  return ('<path d="%s" fill="none" stroke="%s">%s</path>'):format(
    data[1],
    text.color((palette.paint(style))),
    animate.jumps(canvas.timeline, "d", data)
  )
end

local function body_markup(canvas, recording)
  local lines = {}
  for _, is_static in ipairs { true, false } do
    for _, track in ipairs(recording.tracks) do
      if track.is_static == is_static then lines[#lines + 1] = track_markup(canvas, track) end
    end
  end
  for _, style in ipairs { "aabb", "joint", "contact", "center" } do
    if recording.overlays[style] then lines[#lines + 1] = overlay_markup(canvas, style, recording.overlays[style]) end
  end
  return table.concat(lines, "\n")
end

local TITLE = '<title>%s</title><text x="160" y="280" font-family="sans-serif" font-size="160" fill="%s">%s</text>\n'

local function title_markup(title)
  return title and TITLE:format(text.escape(title), text.color(palette.text), text.escape(title)) or ""
end

local function frame_view(view, settings)
  local left, right = math.min(view[1], view[3]), math.max(view[1], view[3])
  local low, high = math.min(view[2], view[4]), math.max(view[2], view[4])
  local scale = settings.width * PIXEL / (right - left)
  local camera =
    { left = left, top = settings.y_down and low or high, scale = scale, y_sign = settings.y_down and 1 or -1 }
  return camera, math.max(1, text.round((high - low) * scale / PIXEL))
end

local DOCUMENT = [[
<svg xmlns="http://www.w3.org/2000/svg" width="%d" height="%d" viewBox="0 0 %d %d">
<rect width="100%%" height="100%%" fill="%s"/>
<g stroke="%s" stroke-width="14" stroke-linejoin="round" stroke-linecap="round" paint-order="stroke">
%s
</g>
<defs>%s</defs>
%s</svg>
]]

---@param recording rigid2d.svg.Recording
---@param settings rigid2d.svg.Settings
---@return string
return function(recording, settings)
  local width, camera, height = settings.width, frame_view(settings.draw.view or recording:natural_view(), settings)
  local timeline = animate.timeline(recording.frames, settings.fps)
  local canvas = { camera = camera, timeline = timeline, figures = {}, definitions = {} }
  local body = body_markup(canvas, recording)
  return DOCUMENT:format(
    width,
    height,
    width * PIXEL,
    height * PIXEL,
    BACKGROUND,
    BACKGROUND,
    body,
    table.concat(canvas.definitions, "\n"),
    title_markup(settings.title)
  )
end
