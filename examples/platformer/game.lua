-- The rules of a tile platformer, in pixels with y down. It knows nothing of input devices or drawing.
-- To change the level, open level.tmx in Tiled, and export it as level.lua.
local MAP = require "platformer.level"
local r2 = require "rigid2d"
local tiled = require "rigid2d.tiled"

local TILE, GRAVITY, RUN_SPEED, JUMP_SPEED = MAP.tilewidth, 1400, 200, 560

---@class platformer.Input
---@field left boolean?
---@field right boolean?
---@field jump boolean?
---@field down boolean? drops through a ledge

---@class platformer.Game
---@field world rigid2d.World
---@field hero rigid2d.Character
---@field start rigid2d.tiled.Object where the hero starts
---@field ferry rigid2d.tiled.Object its x and y are the dock
---@field time number
---@field fall_speed number
---@field score integer
---@field coins integer
local Game = { WIDTH = MAP.width * TILE, HEIGHT = MAP.height * TILE }
Game.__index = Game

---@return platformer.Game
function Game.new()
  local world = r2.world { gravity = { 0, GRAVITY }, units_per_meter = TILE, layers = { "hero", "coin" } }
  local level = tiled.load(world, MAP)
  local game = { world = world, time = 0, fall_speed = 0, score = 0, coins = 0 }
  game.start, game.ferry = assert(level:find "hero"), assert(level:find "ferry")
  game.hero = world:add_character { shape = r2.box(20, 30, 4), position = game.start, layer = "hero" }
  for _, object in ipairs(level.objects) do
    if object.class == "coin" then game.coins = game.coins + 1 end
  end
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
  if select(2, hero:position()) > 2 * Game.HEIGHT then hero:set_position(self.start) end
  self.time = self.time + dt
  self.ferry.body:move_to(self.ferry.x + 2.5 * TILE * (1 - r2.cos(self.time * 1.2)), self.ferry.y)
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
