-- Plays the platformer of platformer/game.lua from a script of key presses, and records it.
-- usage: ./run examples/platformer.lua [ANIMATION.svg]
package.path = arg[0]:gsub("[^/\\]*$", "?.lua;", 1) .. package.path
local Game = require "platformer.game"
local svg = require "rigid2d.svg"

-- The keys to hold, and for how many frames.
local SCRIPT = [[
  wait:15 right:116 jump:1 wait:34 jump:1 wait:34 right:19 wait:10 down:1 wait:21 down:1 wait:21 left:9
  right:18 wait:1 right:16 wait:37 jump:1 right:14 wait:81 jump:1 wait:8 right:26 wait:14 right:37
  right+jump:1 right:45 right+jump:1 right:54
]]

local game = Game.new()
local recorder = svg.recorder(game.world, { view = { 0, 0, Game.WIDTH, Game.HEIGHT }, title = "Platformer" })
for names, frames in SCRIPT:gmatch "(%S+):(%d+)" do
  local keys = {}
  for name in names:gmatch "%a+" do
    keys[name] = true
  end
  for _ = 1, tonumber(frames) do
    game:update(1 / 60, keys)
    recorder:frame()
  end
end

local path = arg[1] or "build/platformer.svg"
recorder:save(path)
print(("The hero collected %d of %d coins in %.1f seconds."):format(game.score, game.coins, game.time))
print("Open the animation in a browser: " .. path)
assert(game.score == game.coins, "the script should collect every coin")
