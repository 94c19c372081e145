-- Parts of scenes that several specs use.
local r2 = require "rigid2d"

local props = {}

--- Upright, of hinged capsules.
function props.add_chain(world, count, height, speed_of)
  local links = {}
  for i = 1, count do
    local y = height + 0.3 * i
    links[i] = world:add_body {
      shape = r2.capsule(0, -0.15, 0, 0.15, 0.05),
      position = { 0, y },
      velocity = { speed_of(i), 0 },
    }
    if i > 1 then world:add_joint { type = "revolute", a = links[i - 1], b = links[i], anchor = { 0, y - 0.15 } } end
  end
  return links
end

return props
