-- What a world looked like in each frame, in the world's own units: each shape once, and then only what changed.
local palette = require "rigid2d.palette"

---A point, a line or a convex polygon, grown by its radius.
---@class rigid2d.svg.Piece
---@field points number[]
---@field radius number
---@field angle? number of a circle

---One collider, for as long as it keeps its shape. `poses` and `styles` have entries only at the frames of a change.
---@class rigid2d.svg.Track
---@field pieces rigid2d.svg.Piece[] in the body's frame; for a static body, those in view, in world space
---@field poses table<integer, number[]>
---@field styles table<integer, string|false> false while it is gone
---@field body_id integer
---@field is_fluid boolean
---@field label? string
---@field is_static boolean
---@field shape any
---@field scale number
---@field first integer
---@field seen? integer the latest frame that it was in
---@field pose? number[] the latest
---@field style? string|false the latest

---@class rigid2d.svg.Recording
---@field frames integer
---@field tracks rigid2d.svg.Track[]
---@field overlays table<string, table<integer, rigid2d.svg.Piece[]>> by style, then frame
---@field private bounds number[]
---@field private first_bounds number[]
---@field private has_level boolean
---@field private by_collider table<any, rigid2d.svg.Track>
---@field private by_shape table<any, table<number, rigid2d.svg.Piece[]>> then by scale
---@field private present rigid2d.svg.Track[]
local Recording = {}
Recording.__index = Recording

---@return rigid2d.svg.Recording
function Recording.new()
  local bounds = { math.huge, math.huge, -math.huge, -math.huge }
  return setmetatable({
    frames = 0,
    tracks = {},
    overlays = {},
    bounds = bounds,
    first_bounds = bounds,
    has_level = false,
    by_collider = {},
    by_shape = {},
    present = {},
  }, Recording)
end

local function extend(bounds, x1, y1, x2, y2)
  bounds[1], bounds[2] = math.min(bounds[1], x1), math.min(bounds[2], y1)
  bounds[3], bounds[4] = math.max(bounds[3], x2), math.max(bounds[4], y2)
end

local function copy(list)
  local result = {}
  for i = 1, #list do
    result[i] = list[i]
  end
  return result
end

-- A drawer that adds each piece to list_for(style, collider), unless that is nil.
local function collector(list_for)
  return {
    circle = function(x, y, radius, angle, style, collider)
      local list = list_for(style, collider)
      if list then list[#list + 1] = { points = { x, y }, radius = radius, angle = angle } end
    end,
    polygon = function(points, rounding, style, collider)
      local list = list_for(style, collider)
      if list then list[#list + 1] = { points = copy(points), radius = rounding } end
    end,
    line = function(x1, y1, x2, y2, style, collider)
      local list = list_for(style, collider)
      if list then list[#list + 1] = { points = { x1, y1, x2, y2 }, radius = 0 } end
    end,
  }
end

local function get_or_add(map, key)
  map[key] = map[key] or {}
  return map[key]
end

---@private
function Recording:pieces_of(shape, scale)
  local pieces = get_or_add(get_or_add(self.by_shape, shape), scale)
  if not pieces[1] then shape:draw(collector(function() return pieces end), { scale = scale }) end
  return pieces
end

---@private
function Recording:start_track(collider, body, is_static)
  local shape, scale, data = collider:shape(), body:scale(), collider:data()
  local track = {
    pieces = is_static and {} or self:pieces_of(shape, scale),
    poses = {},
    styles = {},
    body_id = body:id(),
    is_fluid = collider:fluid() ~= nil,
    label = type(data) == "string" and data or nil,
    is_static = is_static,
    shape = shape,
    scale = scale,
    first = self.frames,
  }
  self.tracks[#self.tracks + 1], self.by_collider[collider] = track, track
  self.has_level = self.has_level or is_static
  return track
end

local function is_at(pose, x, y, angle) return pose and pose[1] == x and pose[2] == y and pose[3] == angle end

---@private
function Recording:observe(collider, style)
  local body, track, frame = collider:body(), self.by_collider[collider], self.frames
  local is_static, x, y, angle = body:type() == "static", body:pose()
  local continues = track
    and track.shape == collider:shape()
    and track.scale == body:scale()
    and track.is_static == is_static
    and (not is_static or is_at(track.pose, x, y, angle))
  if not continues then track = self:start_track(collider, body, is_static) end
  if not is_at(track.pose, x, y, angle) then
    track.pose = { x, y, angle }
    track.poses[frame] = track.pose
    extend(self.bounds, collider:aabb())
  end
  if track.style ~= style then
    track.style, track.styles[frame] = style, style
  end
  track.seen, self.present[#self.present + 1] = frame, track
  return track
end

---@private
function Recording:list_for(style, collider)
  if palette.overlays[style] then return get_or_add(get_or_add(self.overlays, style), self.frames) end
  local track = self.by_collider[collider]
  if not track or track.seen ~= self.frames then track = self:observe(collider, style) end
  return track.is_static and track.first == self.frames and track.pieces or nil
end

---@private
function Recording:bound_joints()
  for _, piece in ipairs(self.overlays.joint and self.overlays.joint[self.frames] or {}) do
    local points = piece.points
    for i = 1, #points, 2 do
      extend(self.bounds, points[i], points[i + 1], points[i], points[i + 1])
    end
  end
end

---@param world any
---@param draw_options table
function Recording:add_frame(world, draw_options)
  local before = self.present
  self.frames, self.present = self.frames + 1, {}
  world:draw(collector(function(style, collider) return self:list_for(style, collider) end), draw_options)
  for _, track in ipairs(before) do
    if track.seen ~= self.frames then
      track.style, track.styles[self.frames] = false, false
    end
  end
  self:bound_joints()
  if self.frames == 1 and self.has_level then self.first_bounds = copy(self.bounds) end
end

---Everything that was seen, with a margin. What falls off a level is not followed for ever.
---@return number[] view
function Recording:natural_view()
  local all, first = self.bounds, self.first_bounds
  if all[1] > all[3] then return { -1, -1, 1, 1 } end
  local reach = math.max(first[3] - first[1], first[4] - first[2]) / 2
  local x1, y1 = math.max(all[1], first[1] - reach), math.max(all[2], first[2] - reach)
  local x2, y2 = math.min(all[3], first[3] + reach), math.min(all[4], first[4] + reach)
  local margin = math.max(x2 - x1, y2 - y1, 1e-6) * 0.04
  local widening = math.max(0, (y2 - y1) - (x2 - x1)) / 2
  return { x1 - margin - widening, y1 - margin, x2 + margin + widening, y2 + margin }
end

return Recording
