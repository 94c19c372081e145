-- A game that has unzipped an archive of ./run dist. See .ci/dist.
love.physics = require "rigid2d.love.physics"

local world = love.physics.newWorld(0, 600)
local body = love.physics.newBody(world, 0, 0, "dynamic")
world:update(0.1)
assert(math.abs(body:getY() - 600 * 0.1 ^ 2) < 1e-4)
assert(require("rigid2d").version and require("rigid2d.tiled").load)
print "ran"
os.exit(0)
