-- The text above the level: the score, the keys, and the overlay's counts and timings.
local r2 = require "rigid2d"

local panel = { HEIGHT = 68 }

local HELP =
  "Arrows: run, jump, drop     Left button: drag     Right button: add a shape     Tab: overlay     R: restart"

---@param ms table<string, number>
---@return string
local function timings(ms)
  local phases, total = {}, 0
  for phase, time in pairs(ms) do
    phases[#phases + 1], total = ("%s %.3f"):format(phase, time), total + time
  end
  table.sort(phases)
  return ("step %.3f ms: %s"):format(total, table.concat(phases, ", "))
end

---@param game platformer.Game
---@param overlay boolean
function panel.draw(game, overlay)
  love.graphics.setColor(0.96, 0.89, 0.52)
  love.graphics.print(
    game.score == game.coins and "You win!" or ("Coins %d of %d"):format(game.score, game.coins),
    12,
    12
  )
  love.graphics.setColor(0.84, 0.85, 0.89)
  love.graphics.print(HELP, 130, 12)
  if not overlay then return end
  local stats = game.world:stats()
  love.graphics.print(("%s, %d fps"):format(r2.simd, love.timer.getFPS()), 12, 38)
  love.graphics.print(("%d bodies, %d awake, %d contacts"):format(stats.bodies, stats.awake, stats.contacts), 130, 38)
  love.graphics.print(timings(stats.ms), 380, 38)
end

return panel
