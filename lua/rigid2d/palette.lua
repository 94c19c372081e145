-- The colours that rigid2d.svg and rigid2d.love share, as 0xRRGGBB, chosen for a dark background.
local palette = { background = 0x171b24, text = 0xd5dae3 }

local BODIES = { 0xf2a65a, 0x5cb8e6, 0xef767a, 0x7ed0a0, 0xb79ced, 0xf4d35e, 0x56cfc9 }
local STYLES = {
  static = 0x566178,
  kinematic = 0x9fb0cf,
  sensor = 0xf4e285,
  joint = 0xf0f3f8,
  contact = 0xff4d6d,
  aabb = 0x8d7bd6,
  center = 0xffffff,
}
local FLUID = 0x4aa8ff
local OPACITIES = { asleep = 0.6, sensor = 0.3 }

---The styles that mark something other than a collider's shape.
palette.overlays = { aabb = true, joint = true, contact = true, center = true }

---A dynamic body keeps one colour for life, and dims while it sleeps.
---@param style string
---@param body_id? integer needed for "awake" and "asleep"
---@param is_fluid? boolean
---@return integer color
---@return number opacity
function palette.paint(style, body_id, is_fluid)
  return is_fluid and style == "sensor" and FLUID or STYLES[style] or BODIES[body_id % #BODIES + 1],
    OPACITIES[style] or 1
end

return palette
