-- rigid2d.love.physics against love.physics, inside LÖVE: ./run bench --love [REPEATS]
package.path = love.filesystem.getSource() .. "/../?.lua;" .. package.path
local adapter, layer = require "adapter", require "rigid2d.love.physics"
local race, random = require "race", require("scenes.parts").random

local DT, REPEATS = 1 / 60, tonumber(love.arg.parseGameArguments(arg)[1]) or 1

local function now() return os.clock() * 1000 end

local function show(name, ours, theirs)
  print(("%-8s %9.4f ms %9.4f ms %6.2f"):format(name, ours, theirs, theirs / ours))
end

local function room(physics)
  physics.setMeter(64)
  local world = physics.newWorld(0, 600)
  physics.newFixture(physics.newBody(world, 0, 0), physics.newChainShape(true, 0, 0, 1200, 0, 1200, 700, 0, 700))
  return world
end

local function spawn(physics, world, rand, index)
  local body = physics.newBody(world, rand(50, 1150), rand(50, 400), "dynamic")
  local shape = index % 2 == 0 and physics.newCircleShape(16) or physics.newRectangleShape(32, 32)
  local fixture = physics.newFixture(body, shape)
  fixture:setUserData(index)
  fixture:setRestitution(0.2)
  return body
end

-- Thirty bodies that are kicked in turn and read every frame, with all four callbacks.
local function small_game(physics)
  local world, rand, bodies, score, frames = room(physics), random(1), {}, 0, 20000
  local function note(a, b) score = score + (a:getUserData() or 0) + (b:getUserData() or 0) end
  world:setCallbacks(
    note,
    note,
    function(_, _, contact) score = score + contact:getNormal() end,
    function(_, _, _, impulse) score = score + impulse end
  )
  for i = 1, 30 do
    bodies[i] = spawn(physics, world, rand, i)
  end
  local start = now()
  for frame = 1, frames do
    if frame % 4 == 0 then bodies[frame / 4 % 30 + 1]:applyLinearImpulse(rand(-40, 40), -60) end
    world:update(DT)
    for _, body in ipairs(bodies) do
      score = score + body:getPosition() + body:getAngle()
    end
  end
  local ms = (now() - start) / frames
  world:destroy()
  return ms
end

-- Each frame replaces a body and a joint. Gives Lua's heap and the core's, in KB, after each fifth of the run.
local function churn()
  local world, rand, bodies, sizes = room(layer), random(2), {}, {}
  world:setCallbacks(function() end, function() end)
  for frame = 1, 100000 do
    local slot = frame % 100 + 1
    if bodies[slot] then bodies[slot]:destroy() end
    bodies[slot] = spawn(layer, world, rand, frame)
    if slot % 2 == 0 and bodies[slot - 1] then layer.newRopeJoint(bodies[slot - 1], bodies[slot], 0, 0, 0, 0, 2000) end
    world:update(DT)
    if frame % 20000 == 0 then
      collectgarbage()
      collectgarbage()
      sizes[#sizes + 1] = ("%.0f + %.0f"):format(collectgarbage "count", layer.unwrap(world):stats().bytes / 1024)
    end
  end
  return table.concat(sizes, ", ")
end

io.stdout:setvbuf "line"
print(
  ("%-8s %12s %12s %6s   (LÖVE %s, best of %d)"):format(
    "a frame",
    "rigid2d",
    "love.physics",
    "ratio",
    love._version,
    REPEATS
  )
)
local settings = { ours = adapter(layer), peer = adapter(love.physics), now = now, threads = 1, repeats = REPEATS }
local in_range = true
for _, scene in ipairs(require "scenes.standard") do
  if scene.name == "pyramid" or scene.name == "drum" or scene.name == "balls" then
    local result = race.scene(scene, settings)
    show(scene.name, result.ours.ms, result.peer.ms)
    in_range = in_range and (result.ours.figures.escaped or 0) == 0
  end
end
local ours, theirs = math.huge, math.huge
for _ = 1, 3 * REPEATS do
  ours, theirs = math.min(ours, small_game(layer)), math.min(theirs, small_game(love.physics))
end
show("game", ours, theirs)
print("KB in Lua and in the core, while bodies come and go: " .. churn())
os.exit(in_range and 0 or 1)
