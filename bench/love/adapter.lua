-- The little of rigid2d's API that some scenes use, on a module with love.physics's.

local World, Body = {}, {}
World.__index, Body.__index = World, Body

function Body:add_collider(options) self.physics.newFixture(self.body, options.shape):setFriction(0.6) end
function Body:position() return self.body:getPosition() end
function Body:velocity() return self.body:getLinearVelocity() end

function World:add_body(options)
  local position = options.position or { 0, 0 }
  local x, y = position[1], position[2]
  local body = { physics = self.physics, body = self.physics.newBody(self.world, x, y, options.type or "dynamic") }
  body.body:setAngularVelocity(options.angular_velocity or 0)
  if options.shape then Body.add_collider(body, options) end
  return setmetatable(body, Body)
end

function World:step(dt) self.world:update(dt) end
function World:destroy() self.world:destroy() end
function World.stats() return { ms = {} } end

---@param physics table
---@return table
return function(physics)
  local engine = { box = physics.newRectangleShape, circle = physics.newCircleShape, polygon = physics.newPolygonShape }
  function engine.world(options)
    physics.setMeter(1)
    local world = physics.newWorld(options.gravity[1], options.gravity[2], options.can_sleep ~= false)
    return setmetatable({ physics = physics, world = world }, World)
  end
  return engine
end
