-- A slingshot game: a bird smashes a pane and flies on, a bomb scatters a fort, and the wreckage floats in a moat.
-- usage: ./run examples/slingshot.lua [ANIMATION.svg]
local r2 = require "rigid2d"
local svg = require "rigid2d.svg"

local DT, SHATTER_SPEED, DEADLY_SPEED, DEADLY_IMPULSE = 1 / 60, 8, 5, 2

local world = r2.world { gravity = { 0, -10 }, layers = { "bird", "bomb", "glass", "shard", "pig" } }
local LAND = { -3, -4, 40, -4, 40, 3, 39, 3, 38, 0, 36, -3, 26, -3, 24, 0, -3, 0 }
world:add_body { type = "static", shape = r2.outline(LAND) }
local moat = r2.polygon { 24.2, -0.3, 26, -3, 36, -3, 37.8, -0.3 }
world:add_body { type = "static", shape = moat, sensor = true, fluid = { density = 1, drag = 2 } }
world:add_body { type = "static", shape = r2.box(0.15, 6), position = { 12, 3 }, layer = "glass", review = true }

local pigs = 0
for storey = 0, 1 do
  local y = storey * 2.3
  for _, x in ipairs { 18.5, 20.5, 22.5 } do
    world:add_body { shape = r2.box(0.3, 2), position = { x, y + 1 }, density = 0.5 }
  end
  world:add_body { shape = r2.box(4.6, 0.3), position = { 20.5, y + 2.15 }, density = 0.5 }
  local position = { 19.5 + 2 * storey, y + 0.4 }
  world:add_body { shape = r2.circle(0.4), position = position, layer = "pig", hit_speed = DEADLY_SPEED }
  pigs = pigs + 1
end

--- Replaces a pane with the shards that cracks through a point leave.
local function shatter(pane, x, y)
  local body, shards = pane:body(), { pane:shape() }
  x, y = body:to_local(x, y)
  for offset = -6, 6, 0.6 do
    local whole = shards
    shards = {}
    for _, shard in ipairs(whole) do
      for _, side in ipairs { shard:split(x, y + offset, x + 1, y + offset + 2 * math.sin(9 * offset)) } do
        table.move(side, 1, #side, #shards + 1, shards)
      end
    end
  end
  for _, shard in ipairs(shards) do
    local velocity = { 6 / (1 + math.abs(select(2, shard:centroid()) - y)), 0 }
    world:add_body { shape = shard, position = { body:position() }, velocity = velocity, density = 2, layer = "shard" }
  end
  body:destroy()
end

local function kill(pig)
  pig:destroy()
  pigs = pigs - 1
end

local function detonate(bomb)
  local position = { bomb:position() }
  bomb:destroy()
  for _, hit in ipairs(world:explode { position = position, radius = 7, impulse = 9, shielding = false }) do
    if hit.body:collider():layer() == "pig" and hit.impulse > DEADLY_IMPULSE then kill(hit.body) end
  end
end

local function update()
  for contact in world:pending "glass" do
    if contact:speed() > SHATTER_SPEED then shatter(contact:a(), table.unpack(contact:points(), 1, 2)) end
  end
  world:step(DT)
  for bomb in world:events("begin", "bomb") do
    detonate(bomb:body())
  end
  for pig in world:events("hit", "pig") do
    kill(pig:body())
  end
end

world:set_collides("bird", "shard", false)
world:set_collides("bomb", "shard", false)
local SHOTS = { [20] = { "bird", 15, 6.5 }, [150] = { "bomb", 13, 7.5 } }
local recorder = svg.recorder(world, { view = { -3, -4, 40, 11 }, title = "Slingshot" })
for frame = 1, 720 do
  local shot = SHOTS[frame]
  if shot then
    local velocity = { shot[2], shot[3] }
    world:add_body { shape = r2.circle(0.35), position = { 0, 2 }, velocity = velocity, layer = shot[1], bullet = true }
  end
  update()
  recorder:frame()
end

local path = arg[1] or "build/slingshot.svg"
recorder:save(path)
local afloat = #world:query_shape(r2.box(12, 0.1), { position = { 31, -0.3 } })
print(("%d pigs are left, and %d things float in the moat."):format(pigs, afloat))
print("Open the animation in a browser: " .. path)
assert(pigs == 0 and afloat > 0, "the two shots should clear the fort")
