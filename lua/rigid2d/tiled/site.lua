-- Where a level is built: a world, and the way from Tiled's screen into it.
local Affine = require "rigid2d.tiled.affine"

---@class rigid2d.tiled.Site
---@field world rigid2d.World
---@field scale number
---@field sign integer -1 where y is up
---@field to_body rigid2d.tiled.Affine for offsets on the screen
---@field to_world rigid2d.tiled.Affine for its points
---@field up number[] the direction of the map's top edge
---@field bodies rigid2d.Body[] those made so far
local Site = {}
Site.__index = Site

---@param world rigid2d.World
---@param settings rigid2d.tiled.Settings
---@return rigid2d.tiled.Site
function Site.new(world, settings)
  local scale, sign = settings.scale, settings.y_up and -1 or 1
  local site = { world = world, scale = scale, sign = sign, up = { 0, -sign }, bodies = {} }
  site.to_body = Affine.scale(scale, sign * scale)
  site.to_world = Affine.move(settings.x, settings.y) * site.to_body
  return setmetatable(site, Site)
end

---@param options table it gains the pose
---@param x number in the world
---@param y number
---@param angle number
---@return rigid2d.Body
function Site:add_body(options, x, y, angle)
  options.position, options.angle = { x, y }, angle
  local body = self.world:add_body(options)
  self.bodies[#self.bodies + 1] = body
  return body
end

---@param body rigid2d.Body
---@param options table it gains the shape
---@param shape rigid2d.Shape
---@return rigid2d.Collider
function Site.add_collider(body, options, shape)
  options.shape = shape
  return body:add_collider(options)
end

return Site
