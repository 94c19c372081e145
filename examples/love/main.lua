-- The platformer of ../platformer/game.lua, to play. From the root of the checkout:
--   cmake -B build/jit -DRIGID2D_LUA=jit && cmake --build build/jit --target rigid2d_module && love examples/love
local root = love.filesystem.getSource() .. "/../../"
package.path = root .. "examples/?.lua;" .. root .. "lua/?.lua;" .. package.path
package.cpath = root .. "build/jit/?.so;" .. root .. "build/jit/?.dll;" .. package.cpath

local Game = require "platformer.game"
local Grip = require "grip"
local panel = require "panel"
local r2 = require "rigid2d"
local draw_world = require("rigid2d.love").draw

local TOYS = { r2.box(26, 26), r2.circle(13), r2.capsule(-12, 0, 12, 0, 8), r2.polygon { -16, 10, 16, 10, 0, -18 } }

local game, grip
local overlay, toys_added = true, 0

local function restart()
  game = Game.new()
  grip = Grip.new(game.world)
end

local function add_toy(x, y)
  toys_added = toys_added + 1
  game.world:add_body { shape = TOYS[toys_added % #TOYS + 1], position = { x, y }, rolling_resistance = 0.05 }
end

local function remove_fallen()
  for _, body in ipairs(game.world:bodies()) do
    if body:type() == "dynamic" and select(2, body:position()) > 2 * Game.HEIGHT then body:destroy() end
  end
end

-- From the level to the window: as large as fits below the panel.
local function camera()
  local width, height = love.graphics.getDimensions()
  local zoom = math.max(0.1, math.min(width / Game.WIDTH, (height - panel.HEIGHT) / Game.HEIGHT))
  return love.math.newTransform((width - zoom * Game.WIDTH) / 2, panel.HEIGHT, 0, zoom)
end

function love.load()
  love.graphics.setBackgroundColor(0.09, 0.106, 0.141)
  restart()
end

function love.update(elapsed)
  local held = love.keyboard.isDown
  grip:pull(camera():inverseTransformPoint(love.mouse.getPosition()))
  game:update(elapsed, {
    left = held("left", "a"),
    right = held("right", "d"),
    jump = held("up", "w", "space"),
    down = held("down", "s"),
  })
  remove_fallen()
end

function love.draw()
  love.graphics.push()
  love.graphics.applyTransform(camera())
  draw_world(game.world, { joints = true, contacts = overlay })
  love.graphics.pop()
  panel.draw(game, overlay)
end

function love.mousepressed(window_x, window_y, button)
  local x, y = camera():inverseTransformPoint(window_x, window_y)
  if button == 1 then grip:take(x, y) end
  if button == 2 then add_toy(x, y) end
end

function love.mousereleased(_, _, button)
  if button == 1 then grip:release() end
end

function love.keypressed(key)
  if key == "tab" then overlay = not overlay end
  if key == "r" then restart() end
  if key == "escape" then love.event.quit() end
end
