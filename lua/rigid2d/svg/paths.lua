-- Pieces as SVG path data, in whole picture units.
local round = require("rigid2d.svg.text").round
local paths = {}

---Takes a world point (x, y) to ((x - left) * scale, (y - top) * scale * y_sign).
---@class rigid2d.svg.Camera
---@field left number
---@field top number
---@field scale number
---@field y_sign integer

---@param camera rigid2d.svg.Camera
---@param x number
---@param y number
---@return number x
---@return number y
function paths.project(camera, x, y)
  return (x - camera.left) * camera.scale, (y - camera.top) * camera.scale * camera.y_sign
end

-- In the order that has positive area in the picture, whichever way y points.
local function corners_of(piece, camera)
  local corners, points, count = {}, piece.points, math.floor(#piece.points / 2)
  for i = 1, count do
    corners[camera.y_sign > 0 and i or count + 1 - i] = { paths.project(camera, points[2 * i - 1], points[2 * i]) }
  end
  return corners
end

local function pair(x, y) return ("%d %d"):format(round(x), round(y)) end
local function arc_to(radius, x, y) return "A" .. pair(radius, radius) .. " 0 0 1 " .. pair(x, y) end

local function disc(center, radius)
  local x, y, r = round(center[1]), round(center[2]), round(radius)
  return "M" .. pair(x + r, y) .. arc_to(r, x - r, y) .. arc_to(r, x + r, y) .. "Z"
end

local function polygon(corners)
  local words = {}
  for i, corner in ipairs(corners) do
    words[i] = pair(corner[1], corner[2])
  end
  return "M" .. table.concat(words, " ") .. (#corners > 2 and "Z" or "")
end

local function rounded_polygon(corners, radius)
  local words, start = {}, nil
  for i, from in ipairs(corners) do
    local to = corners[i % #corners + 1]
    local dx, dy = to[1] - from[1], to[2] - from[2]
    local stretch = radius / math.max(math.sqrt(dx * dx + dy * dy), 1e-300)
    local out_x, out_y = dy * stretch, -dx * stretch
    local x, y = from[1] + out_x, from[2] + out_y
    words[i] = (start and arc_to(radius, x, y) or "M" .. pair(x, y)) .. "L" .. pair(to[1] + out_x, to[2] + out_y)
    start = start or { x, y }
  end
  return table.concat(words) .. arc_to(radius, start[1], start[2]) .. "Z"
end

local function spoke(center, radius, angle)
  return polygon { center, { center[1] + radius * math.cos(angle), center[2] + radius * math.sin(angle) } }
end

---@param pieces rigid2d.svg.Piece[]
---@param camera rigid2d.svg.Camera
---@return string solids what has area
---@return string lines what has none
---@return string spokes which show how circles have turned
function paths.of(pieces, camera)
  local solids, lines, spokes = {}, {}, {}
  for _, piece in ipairs(pieces) do
    local corners, radius = corners_of(piece, camera), piece.radius * camera.scale
    if piece.angle then
      solids[#solids + 1] = disc(corners[1], radius)
      spokes[#spokes + 1] = spoke(corners[1], radius, piece.angle * camera.y_sign)
    elseif radius > 0 then
      solids[#solids + 1] = rounded_polygon(corners, radius)
    else
      table.insert(#corners > 2 and solids or lines, polygon(corners))
    end
  end
  return table.concat(solids), table.concat(lines), table.concat(spokes)
end

return paths
