-- The level and the rules of a tile platformer, in pixels with y down. It knows nothing of input devices or drawing.
local r2 = require "rigid2d"

local TILE, GRAVITY, RUN_SPEED, JUMP_SPEED = 32, 1400, 200, 560

-- # rock   / \ slopes   - one-way ledge   = ferry   o coin   x crate   @ hero
local MAP = {
  [[#                                #]],
  [[#                                #]],
  [[#             o o                #]],
  [[#            -----               #]],
  [[#                               o#]],
  [[#        o                     ###]],
  [[#      /###\ ----              ###]],
  [[#     /#####\       o  o       ###]],
  [[# @ o/#######\ o           x   ###]],
  [[##################=      #########]],
  [[##################       #########]],
}

---@class platformer.Input
---@field left boolean?
---@field right boolean?
---@field jump boolean?
---@field down boolean? drops through a ledge

---@class platformer.Game
---@field world rigid2d.World
---@field hero rigid2d.Character
---@field ferry rigid2d.Body
---@field dock { x: number, y: number } where the ferry starts
---@field time number
---@field fall_speed number
---@field score integer
---@field coins integer
local Game = { WIDTH = #MAP[1] * TILE, HEIGHT = #MAP * TILE }
Game.__index = Game

--- The middles of the cells that hold `mark`.
---@param mark string
---@return { x: number, y: number }[]
local function cells(mark)
  local found = {}
  for row, line in ipairs(MAP) do
    for column in line:gmatch("()" .. mark:gsub("%p", "%%%0")) do
      found[#found + 1] = { x = (column - 0.5) * TILE, y = (row - 0.5) * TILE }
    end
  end
  return found
end

local PARTS = {
  { "/", type = "static", shape = r2.polygon { -16, 16, 16, 16, 16, -16 } },
  { "\\", type = "static", shape = r2.polygon { -16, 16, 16, 16, -16, -16 } },
  { "o", type = "static", shape = r2.circle(7), sensor = true, layer = "coin" },
  { "x", type = "dynamic", shape = r2.box(TILE, TILE) },
}

---@return platformer.Game
function Game.new()
  local world = r2.world { gravity = { 0, GRAVITY }, units_per_meter = TILE, layers = { "hero", "coin" } }
  world:add_body { type = "static", shape = r2.tiles(MAP, TILE, TILE, "#") }
  world:add_body { type = "static", shape = r2.tiles(MAP, TILE, TILE, "-"), one_way = { 0, -1 } }
  for _, part in ipairs(PARTS) do
    for _, cell in ipairs(cells(part[1])) do
      world:add_body { type = part.type, shape = part.shape, sensor = part.sensor, layer = part.layer, position = cell }
    end
  end
  local deck = r2.polygon { -16, -16, 48, -16, 48, -4, -16, -4 }
  local ferry = world:add_body { type = "kinematic", shape = deck, position = cells("=")[1] }
  local hero = world:add_character { shape = r2.box(20, 30, 4), position = cells("@")[1], layer = "hero" }
  local game = { world = world, hero = hero, ferry = ferry, dock = cells("=")[1], time = 0, fall_speed = 0 }
  game.score, game.coins = 0, #cells "o"
  return setmetatable(game, Game)
end

---@param dt number
---@param input platformer.Input
function Game:steer(dt, input)
  local hero, run = self.hero, (input.right and RUN_SPEED or 0) - (input.left and RUN_SPEED or 0)
  if input.down then hero:drop_through() end
  self.fall_speed = input.jump and hero:on_ground() and -JUMP_SPEED or self.fall_speed + GRAVITY * dt
  hero:move(run * dt, self.fall_speed * dt)
  if hero:on_ground() or hero:on_ceiling() then self.fall_speed = 0 end
  if select(2, hero:position()) > 2 * Game.HEIGHT then hero:set_position(cells("@")[1]) end
  self.time = self.time + dt
  self.ferry:move_to(self.dock.x + 2.5 * TILE * (1 - r2.cos(self.time * 1.2)), self.dock.y)
end

--- Call it once a frame.
---@param elapsed number seconds
---@param input platformer.Input
function Game:update(elapsed, input)
  self.world:update(elapsed, function(dt) self:steer(dt, input) end)
  for _, coin in self.world:events("begin", "hero", "coin") do
    coin:body():destroy()
    self.score = self.score + 1
  end
end

return Game
