-- Categories, masks and groups, as the core's layers. Fixtures that filter alike share a layer.
--
-- A world has 63 layers to give out. A fixture that finds none free goes on "default", which meets everything, and its
-- contacts are then turned down one by one.
local layers = {}

local MAX_LAYERS = 63

---@class rigid2d.love.Filter
---@field category integer 16 bits
---@field mask integer 16 bits
---@field group integer
---@field is_thin? boolean

---@class rigid2d.love.Layer: rigid2d.love.Filter
---@field name string
---@field key string
---@field meets_itself boolean
---@field users integer

-- Lua 5.1 has no bit operators.
local function share_a_bit(a, b)
  while a > 0 and b > 0 do
    if a % 2 == 1 and b % 2 == 1 then return true end
    a, b = math.floor(a / 2), math.floor(b / 2)
  end
  return false
end

---@param a rigid2d.love.Filter
---@param b rigid2d.love.Filter
---@return boolean
function layers.allow(a, b)
  if a.is_thin and b.is_thin then return false end
  if a.group == b.group and a.group ~= 0 then return a.group > 0 end
  return share_a_bit(a.category, b.mask) and share_a_bit(b.category, a.mask)
end

local function free_layer(world)
  local all = world.layers
  if #all < MAX_LAYERS then
    all[#all + 1] = { name = "love.physics " .. #all + 1, users = 0 }
    world.native:add_layer(all[#all].name)
    return all[#all]
  end
  for _, layer in ipairs(all) do
    if layer.users == 0 then
      world.layer_by_key[layer.key] = nil
      return layer
    end
  end
end

---The layer for a fixture's filter, if there is room for it. Negative groups are left to the core's own groups.
---@param world rigid2d.love.World
---@param filter rigid2d.love.Filter
---@return rigid2d.love.Layer?
function layers.take(world, filter)
  local group = math.max(filter.group, 0)
  local key = ("%d %d %d %s"):format(filter.category, filter.mask, group, filter.is_thin and "thin" or "")
  local layer = world.layer_by_key[key] or free_layer(world)
  if not layer then return nil end
  if layer.key ~= key then
    layer.category, layer.mask, layer.group, layer.is_thin = filter.category, filter.mask, group, filter.is_thin
    layer.meets_itself = layers.allow(layer, layer)
    layer.key, world.layer_by_key[key] = key, layer
    for _, other in ipairs(world.layers) do
      world.native:set_collides(layer.name, other.name, layers.allow(layer, other))
    end
  end
  layer.users = layer.users + 1
  return layer
end

---@param layer? rigid2d.love.Layer
function layers.give_back(layer)
  if layer then layer.users = layer.users - 1 end
end

return layers
