-- Drags a dynamic body by a mouse joint.

---@class platformer.Grip
---@field world rigid2d.World
---@field joint? rigid2d.Joint
local Grip = {}
Grip.__index = Grip

---@param world rigid2d.World
---@return platformer.Grip
function Grip.new(world) return setmetatable({ world = world }, Grip) end

---@param x number
---@param y number
function Grip:take(x, y)
  self:release()
  for _, collider in ipairs(self.world:query_point(x, y)) do
    if collider:body():type() == "dynamic" then
      self.joint = self.world:add_joint { type = "mouse", b = collider:body(), anchor = { x, y } }
      return
    end
  end
end

---@param x number
---@param y number
function Grip:pull(x, y)
  if self.joint and self.joint:valid() then self.joint:set_target(x, y) end
end

function Grip:release()
  if self.joint then self.joint:destroy() end
  self.joint = nil
end

return Grip
