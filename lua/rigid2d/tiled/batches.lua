-- Sorts the cells of a tile layer into batches, one for each set of options.
local check = require "rigid2d.tiled.check"
local geometry = require "rigid2d.tiled.geometry"
local parts = require "rigid2d.tiled.parts"
local properties = require "rigid2d.tiled.properties"
local r2 = require "rigid2d"

---@class rigid2d.tiled.Batch
---@field place string of its first tile, for messages
---@field body table options
---@field collider table options
---@field shapes table<integer, rigid2d.Shape[]> by gid; a whole cell has none
---@field cells integer[] indices in the layer's extent, row by row from 1
---@field gids integer[] of those cells
---@field count integer of those cells

---@class rigid2d.tiled.Sorter
---@field layer rigid2d.tiled.Layer
---@field map rigid2d.tiled.Map
---@field up number[]
---@field to rigid2d.tiled.Affine from a cell's bottom left on the screen to the coordinates of its shapes
---@field by_key table<string, rigid2d.tiled.Batch>
---@field list rigid2d.tiled.Batch[]
---@field by_gid table<integer, rigid2d.tiled.Batch[]>
local Sorter = {}
Sorter.__index = Sorter

---@param own rigid2d.tiled.Properties
---@param place string
---@return rigid2d.tiled.Batch
function Sorter:batch(own, place)
  local body, collider = properties.body_options(own), properties.collider_options(own, self.up)
  local key = properties.key { body, collider }
  if not self.by_key[key] then
    local batch = { place = place, body = body, collider = collider, shapes = {}, cells = {}, gids = {}, count = 0 }
    self.by_key[key], self.list[#self.list + 1] = batch, batch
  end
  return self.by_key[key]
end

---@param gid integer
---@param tile rigid2d.tiled.Tile
---@param flips rigid2d.tiled.Flips
---@return rigid2d.tiled.Batch[]
function Sorter:file_tile(gid, tile, flips)
  local own, grid = properties.merge(tile.properties, self.layer.properties), self.map.grid
  if not tile.shapes[1] then return { parts.cell_collides(own, self.layer) and self:batch(own, tile.place) or nil } end
  local box, batches, shapes = tile.tileset.fits_grid and grid or tile, {}, {}
  local picture = geometry.picture(tile, flips, box.width, box.height, grid.orientation == "hexagonal")
  for _, part in ipairs(parts.of_tile(tile, own, self.to * picture)) do
    for _, shape in ipairs(part.shapes) do
      local batch = self:batch(part.properties, tile.place)
      if not shapes[batch] then
        shapes[batch], batches[#batches + 1] = {}, batch
      end
      table.insert(shapes[batch], shape)
    end
  end
  for _, batch in ipairs(batches) do
    -- A cell holds only so much. Try this tile alone, so that the error names it, and an unused one stops nothing.
    if grid.orientation == "orthogonal" then
      r2.shape { type = "tiles", cells = { 1 }, columns = 1, width = 1, shapes = { shapes[batch] } }
    end
    batch.shapes[gid] = shapes[batch]
  end
  return batches
end

---The batches that a gid belongs to, which learn its shapes.
---@param gid any
---@return rigid2d.tiled.Batch[]
function Sorter:file(gid)
  local tile, flips = self.map.tilesets:find(gid)
  self.by_gid[gid] = check.within(tile.place, self.file_tile, self, gid, tile, flips)
  return self.by_gid[gid]
end

-- As Tiled's status bar shows it, which is not the row and column that `set_tile` takes.
local CELL = "cell x = %d, y = %d (counted from 0, as in Tiled)"

---@param chunk rigid2d.tiled.Chunk
function Sorter:sort(chunk)
  local extent, by_gid, gids = assert(self.layer.extent), self.by_gid, chunk.gids
  for row = 0, chunk.height - 1 do
    local first = row * chunk.width
    local shift = (chunk.y + row - extent.y) * extent.columns + chunk.x - extent.x - first
    for i = first + 1, first + chunk.width do
      local gid = gids[i]
      if gid ~= 0 then
        local batches = by_gid[gid]
          or check.within(CELL:format(chunk.x + i - first - 1, chunk.y + row), self.file, self, gid)
        for j = 1, #batches do
          local batch = batches[j]
          local count = batch.count + 1
          batch.count, batch.cells[count], batch.gids[count] = count, i + shift, gid
        end
      end
    end
  end
end

---The batches that have cells: first that with the layer's own options, then as they appear. Each also has the shapes
---of the tilesets' other tiles that would belong to it, for `set_tile`.
---@param layer rigid2d.tiled.Layer
---@param map rigid2d.tiled.Map
---@param up number[]
---@param to rigid2d.tiled.Affine from a cell's bottom left on the screen to the coordinates of its shapes
---@return rigid2d.tiled.Batch[]
local function sort(layer, map, up, to)
  local sorter =
    setmetatable({ layer = layer, map = map, up = up, to = to, by_key = {}, list = {}, by_gid = {} }, Sorter)
  -- What no cell uses cannot be wrong, be it a property or a tile: hence the two protected calls.
  pcall(sorter.batch, sorter, layer.properties, "its properties")
  for _, chunk in ipairs(layer.chunks) do
    sorter:sort(chunk)
  end
  local used = {}
  for _, batch in ipairs(sorter.list) do
    if batch.count > 0 then used[#used + 1] = batch end
  end
  -- An empty solid layer is there to be filled.
  if not used[1] and parts.cell_collides(layer.properties, layer) then
    used[1] = sorter:batch(layer.properties, "its properties")
  end
  for _, gid in ipairs(used[1] and map.grid.orientation == "orthogonal" and map.tilesets:shaped() or {}) do
    if not sorter.by_gid[gid] then pcall(sorter.file, sorter, gid) end
  end
  return used
end

return { sort = sort }
