-- A digging game with two kinds of ground: earth is a tile map, dug a cell at a time, and rock is an outline, which
-- bombs carve. A script of key presses plays it.
-- usage: ./run examples/digging.lua [ANIMATION.svg]
local r2 = require "rigid2d"
local svg = require "rigid2d.svg"

local DT, GRAVITY, RUN_SPEED, DIG_TIME, FUSE_TIME = 1 / 60, 20, 4, 0.25, 1.5

-- # earth   / \ slopes   o gem   O boulder
local MAP = {
  [[................................]],
  [[###########\..../###############]],
  [[################################]],
  [[#####o##########################]],
  [[###########O#######O############]],
  [[#########o######################]],
  [[################o#######o#######]],
  [[################################]],
}
local SLOPES = { ["/"] = r2.polygon { 0, 0, 1, 0, 1, 1 }, ["\\"] = r2.polygon { 0, 0, 1, 0, 0, 1 } }
local CLIFF = { 24, 0, 32, 0, 32, 5, 29, 6.5, 24, 6, 17, 6, 15, 5.5, 16, 4.6, 20, 4.2, 24, 4.6, 25.5, 3, 25, 1.5 }
local BLAST = r2.circle(1.5)

local world = r2.world { gravity = { 0, -GRAVITY }, layers = { "miner", "gem", "rock" } }
local map = r2.shape { type = "tiles", rows = MAP, width = 1, height = -1, solid = "#", shapes = SLOPES }
local earth = world:add_body({ type = "static", position = { 0, 1 } }):add_collider { shape = map }
world:add_body { type = "static", shape = r2.outline(CLIFF), layer = "rock" }
for i = 1, 3 do
  world:add_body { shape = r2.box(0.8, 0.8), position = { 17 + i, 6.4 } }
end

local gems = 0
for row, line in ipairs(MAP) do
  for column, mark in line:gmatch "()([oO])" do
    local middle = { column - 0.5, 1.5 - row }
    if mark == "O" then
      world:add_body { shape = r2.circle(0.45), position = middle }
    else
      world:add_body { type = "static", shape = r2.ellipse(0.4, 0.7), position = middle, sensor = true, layer = "gem" }
      gems = gems + 1
    end
  end
end

local miner = world:add_character { shape = r2.box(0.6, 0.8, 0.1), position = { 2.5, 0.41 }, layer = "miner" }
local fall_speed, digging, dug, score, bombs = 0, 0, 0, 0, {}

--- Pushing against a cell for long enough removes it. The last row is bedrock.
local function dig(dx, dy)
  local x, y = miner:position()
  local row, column = earth:cell_at(x + 0.35 * dx, y + 0.45 * dy)
  digging = row and row < #MAP and earth:tile(row, column) and digging + DT or 0
  if row and column and digging >= DIG_TIME then
    earth:set_tile(row, column, false)
    digging, dug = 0, dug + 1
  end
end

--- Replaces each rock near the point with what the blast leaves of it. A part that no longer reaches the ground falls.
local function carve(x, y)
  for _, rock in ipairs(world:query_shape(BLAST, { position = { x, y } }, "rock")) do
    local body = rock:body()
    for _, part in ipairs(rock:shape():subtract(BLAST, { position = { body:to_local(x, y) } })) do
      local _, bottom = part:aabb()
      local is_rooted = body:type() == "static" and bottom < 0.01
      local position, angle = { body:position() }, body:angle()
      world:add_body {
        type = is_rooted and "static" or "dynamic",
        shape = part,
        position = position,
        angle = angle,
        layer = "rock",
      }
    end
    body:destroy()
  end
end

local function throw_bomb()
  local x, y = miner:position()
  local bomb = world:add_body { shape = r2.circle(0.2), position = { x + 0.3, y + 0.7 }, velocity = { 15.8, 16.5 } }
  bombs[#bombs + 1] = { body = bomb, fuse = FUSE_TIME }
end

--- A bomb goes off when it touches rock, or when its fuse is out.
local function burn_fuses()
  for i = #bombs, 1, -1 do
    local bomb = bombs[i]
    bomb.fuse = bomb.fuse - DT
    if bomb.fuse <= 0 or bomb.body:touching "rock" then
      carve(bomb.body:position())
      table.remove(bombs, i).body:destroy()
    end
  end
end

local function update(keys)
  local run = (keys.right and 1 or 0) - (keys.left and 1 or 0)
  dig(run, keys.down and -1 or 0)
  if keys.bomb then throw_bomb() end
  fall_speed = miner:on_ground() and 0 or fall_speed + GRAVITY * DT
  miner:move(run * RUN_SPEED * DT, -fall_speed * DT)
  world:step(DT)
  burn_fuses()
  for _, gem in world:events("begin", "miner", "gem") do
    gem:body():destroy()
    score = score + 1
  end
end

-- The keys to hold, and for how many frames.
local SCRIPT = [[
  wait:10 bomb:1 wait:40 bomb:1 wait:30 right:45 wait:60 down:80 right:130 down:45 right:440
]]

local recorder = svg.recorder(world, { view = { 0, -7.5, 32, 8.5 }, title = "Digging" })
for name, frames in SCRIPT:gmatch "(%a+):(%d+)" do
  for _ = 1, tonumber(frames) do
    update { [name] = true }
    recorder:frame()
  end
end

local path = arg[1] or "build/digging.svg"
recorder:save(path)
print(("The miner dug %d cells, and found %d of %d gems."):format(dug, score, gems))
print("Open the animation in a browser: " .. path)
assert(score == gems, "the script should find every gem")
