-- A lander that brakes with the host's thruster. host.c runs this script.
local r2 = require "rigid2d"
local host = require "host"

local world = r2.world { gravity = { 0, -10 } }
world:add_body { type = "static", shape = r2.box(20, 1), position = { 0, -0.5 } }
local lander = world:add_body { shape = r2.box(1, 1), position = { -3, 10 }, velocity = { 1, 0 } }

local function brake()
  local _, height = lander:position()
  local _, climb = lander:velocity()
  if climb < -0.5 - 1.5 * (height - 0.5) then host.thrust(lander, 30 * lander:mass()) end
end

local function update(dt)
  world:update(dt, brake)
  for _, _, _, _, _, _, speed in world:events "begin" do
    print(("Touchdown at %.1f m/s"):format(speed))
  end
end

return world, update
