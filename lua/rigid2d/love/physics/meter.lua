-- The meter, which LÖVE reads at every call, and the lengths that it fixes in metres.
--
-- A world or a shape works in the pixels of the meter that it was made under, so a game's numbers reach the core and
-- come back unrounded. Its `scale` turns those units into today's pixels, and is 1 unless the meter has changed since.
local meter = {
  pixels = 30,
  -- LÖVE's polygons, edges and chains are this much fatter than their points. Two shapes touch when their skins do, and
  -- come to rest SLOP deeper.
  SKIN = 0.01,
  SLOP = 0.005,
  -- Its bounding boxes reach this far beyond the skin.
  BOX_MARGIN = 0.1,
  -- It moves a body no farther in one update.
  MAX_TRAVEL = 2,
  -- In the core, two colliders this close have a contact, and need no sweep to stop them.
  CONTACT_MARGIN = 0.02,
}

---@class rigid2d.love.Scaled
---@field meter number units to a metre
---@field scale number pixels to a unit

local scaled = setmetatable({}, { __mode = "k" })

---Keeps the record's `scale` up to date.
---@param record rigid2d.love.Scaled
function meter.follow(record)
  record.scale = meter.pixels / record.meter
  scaled[record] = true
end

---@param pixels number
function meter.set(pixels)
  if pixels == meter.pixels then return end
  meter.pixels = pixels
  for record in pairs(scaled) do
    record.scale = pixels / record.meter
  end
end

return meter
