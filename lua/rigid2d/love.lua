-- Draws a world with love.graphics.
local palette = require "rigid2d.palette"

local atan2 = rawget(math, "atan2") or math.atan
local FILL_OPACITY = 0.55
local LINE_PIXELS = 1.5

local function set_color(color, opacity)
  love.graphics.setColor(
    math.floor(color / 65536) / 255,
    math.floor(color / 256) % 256 / 255,
    color % 256 / 255,
    opacity
  )
end

local function paint_of(style, collider)
  return palette.paint(style, collider and collider:body():id(), style == "sensor" and collider:fluid() ~= nil)
end

-- Fills and outlines, where trace(mode, ...) is a function of love.graphics. Overlays are only outlined.
local function draw_solid(style, collider, trace, ...)
  local color, opacity = paint_of(style, collider)
  if not palette.overlays[style] then
    set_color(color, opacity * FILL_OPACITY)
    trace("fill", ...)
  end
  set_color(color, opacity)
  trace("line", ...)
end

-- Enough that a circle of this radius strays from true by a quarter of a pixel at most.
local function segments_for(pixels) return math.min(256, math.max(8, math.ceil(4.5 * math.sqrt(pixels)))) end

local function outward_angle(points, from, to)
  return atan2(points[from] - points[to], points[to + 1] - points[from + 1])
end

-- The edge of a counter-clockwise polygon grown by `radius`.
local function grown(points, radius, segments)
  local edge, count = {}, #points
  for i = 1, count, 2 do
    local start = outward_angle(points, (i - 3) % count + 1, i)
    local sweep = (outward_angle(points, i, (i + 1) % count + 1) - start + 1) % (2 * math.pi) - 1
    local steps = math.floor(sweep / (2 * math.pi) * segments + 0.9)
    for step = 0, steps do
      local angle = start + sweep * step / math.max(steps, 1)
      edge[#edge + 1] = points[i] + radius * math.cos(angle)
      edge[#edge + 1] = points[i + 1] + radius * math.sin(angle)
    end
  end
  return edge
end

-- love.graphics works in floats, which are 6 cm apart at x = 10^6. So each shape is drawn from a nearby origin, a
-- multiple of this that a float holds exactly.
local GRID = 4096

-- Moves the origin near (x, y), and returns where it is. The caller pops it.
local function push_origin(x, y)
  x, y = math.floor(x / GRID + 0.5) * GRID, math.floor(y / GRID + 0.5) * GRID
  love.graphics.push()
  if x ~= 0 or y ~= 0 then love.graphics.translate(x, y) end
  return x, y
end

local function shifted(points, dx, dy)
  if dx == 0 and dy == 0 then return points end
  local result = {}
  for i = 1, #points, 2 do
    result[i], result[i + 1] = points[i] + dx, points[i + 1] + dy
  end
  return result
end

local function drawer_at(zoom)
  local graphics = love.graphics
  return {
    circle = function(x, y, radius, angle, style, collider)
      local left, top = push_origin(x, y)
      x, y = x - left, y - top
      draw_solid(style, collider, graphics.circle, x, y, radius, segments_for(radius * zoom))
      if not palette.overlays[style] then
        graphics.line(x, y, x + radius * math.cos(angle), y + radius * math.sin(angle))
      end
      graphics.pop()
    end,
    polygon = function(points, rounding, style, collider)
      local left, top = push_origin(points[1], points[2])
      points = shifted(points, -left, -top)
      local edge = rounding > 0 and grown(points, rounding, segments_for(rounding * zoom)) or points
      draw_solid(style, collider, graphics.polygon, edge)
      graphics.pop()
    end,
    line = function(x1, y1, x2, y2, style, collider)
      local left, top = push_origin(x1, y1)
      set_color(paint_of(style, collider))
      graphics.line(x1 - left, y1 - top, x2 - left, y2 - top)
      graphics.pop()
    end,
  }
end

-- Over a long line, since a far camera leaves a short one few digits.
local function pixels_per_unit()
  local length = 2 ^ 20
  local x0, y0 = love.graphics.transformPoint(0, 0)
  local x1, y1 = love.graphics.transformPoint(length, 0)
  return math.max(math.sqrt((x1 - x0) ^ 2 + (y1 - y0) ^ 2) / length, 1e-9)
end

local function is_world(value)
  return type(value) == "userdata" and pcall(function() return assert(value.add_body) end)
end

---Draws in world space under the current transform, with lines of one width at any zoom. It leaves the graphics state
---as it was.
---@param world rigid2d.World
---@param options? rigid2d.DrawOptions
local function draw(world, options)
  if not (love and love.graphics) then error("rigid2d.love.draw: love.graphics is missing; run this under LÖVE", 2) end
  if not is_world(world) then error("rigid2d.love.draw: world must be a world, got " .. tostring(world), 2) end
  local zoom = pixels_per_unit()
  love.graphics.push "all"
  love.graphics.setLineWidth(LINE_PIXELS / zoom)
  love.graphics.setLineJoin "bevel"
  local ok, problem = pcall(world.draw, world, drawer_at(zoom), options)
  love.graphics.pop()
  if not ok then error(problem, 2) end
end

return { draw = draw }
