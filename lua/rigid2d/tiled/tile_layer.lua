-- Builds a tile layer: a body for each set of body options, and on it the colliders of each batch of cells.
local Affine = require "rigid2d.tiled.affine"
local batches = require "rigid2d.tiled.batches"
local check = require "rigid2d.tiled.check"
local geometry = require "rigid2d.tiled.geometry"
local properties = require "rigid2d.tiled.properties"
local r2 = require "rigid2d"

-- A tile whose one shape is its whole cell is better off without it: plain cells merge.
local function fills_cell(shapes, width, height)
  if #shapes ~= 1 or shapes[1]:type() ~= "box" then return false end
  local left, top, right, bottom = shapes[1]:aabb()
  return math.abs(left) + math.abs(top) + math.abs(right - width) + math.abs(bottom - height) < 1e-6 * (width + height)
end

-- Each layout gives the map for a cell's shapes, the body's origin on the screen, and a function that calls `add` with
-- each shape that a batch makes.

-- One tiles shape, whose cells hold their gids.
local function orthogonal(extent, grid, site)
  local width, height = grid.width * site.scale, grid.height * site.scale
  local cells = {} -- all 0 between batches
  local function build(batch, add)
    for i = #cells + 1, extent.columns * extent.rows do
      cells[i] = 0
    end
    local shapes, indices, gids = {}, batch.cells, batch.gids
    for gid, list in pairs(batch.shapes) do
      if not fills_cell(list, width, height) then shapes[gid] = list end
    end
    for i = 1, batch.count do
      cells[indices[i]] = gids[i]
    end
    if not cells[1] then return end
    local options = { type = "tiles", cells = cells, columns = extent.columns, shapes = shapes }
    options.width, options.height = width, site.sign * height
    add(r2.shape(options))
    for i = 1, batch.count do
      cells[indices[i]] = 0
    end
  end
  -- A cell's shapes start at its least y, which is its bottom only where y is up.
  local to = Affine.move(0, site.sign > 0 and height or 0) * site.to_body
  return to, extent.x * grid.width, extent.y * grid.height, build
end

-- A shape for each cell.
local function slanted(extent, grid, site)
  local function build(batch, add)
    local whole = geometry.polygon(site.to_body:points(grid.outline))
    for i = 1, batch.count do
      local row = math.floor((batch.cells[i] - 1) / extent.columns)
      local column = batch.cells[i] - 1 - row * extent.columns
      local placed = { position = { site.to_body:point(grid.corner(extent.x + column, extent.y + row)) } }
      for _, shape in ipairs(batch.shapes[batch.gids[i]] or whole) do
        add(shape:transformed(placed))
      end
    end
  end
  return site.to_body, 0, 0, build
end

---@param layer rigid2d.tiled.Layer
---@param map rigid2d.tiled.Map
---@param site rigid2d.tiled.Site
---@return rigid2d.Collider[]
local function build(layer, map, site)
  local layout = map.grid.orientation == "orthogonal" and orthogonal or slanted
  local to, left, top, build_batch = layout(layer.extent, map.grid, site)
  local x, y = site.to_world:point(layer.x + left, layer.y + top)
  local bodies, colliders = {}, {}
  for _, batch in ipairs(batches.sort(layer, map, site.up, to)) do
    local key = properties.key(batch.body)
    check.within(batch.place, build_batch, batch, function(shape)
      bodies[key] = bodies[key] or site:add_body(batch.body, x, y, 0)
      colliders[#colliders + 1] = site.add_collider(bodies[key], batch.collider, shape)
    end)
  end
  return colliders
end

return { build = build }
