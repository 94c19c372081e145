-- Sleep changes nothing that a player could see.
local F = require "spec.physics.family"
local r2 = require "rigid2d"
local law = F.laws(it)
local run, x, y = F.run, F.x, F.y
local abs = math.abs

law(
  "sleeps_in_balance",
  0.05,
  "m between runs with and without sleep",
  { { "fall", "toss", "ramp" }, { 0.2, 0.1, 0.05 } },
  function(scene, amount)
    local function play(can_sleep)
      local world = F.world(scene == "ramp" and 10 or amount, { can_sleep = can_sleep })
      if scene == "ramp" then world:add_body { type = "static", shape = r2.box(200, 1), angle = amount / 10 } end
      local ball =
        world:add_body { shape = r2.circle(0.5), position = { 0, 1 }, velocity = { 0, scene == "toss" and 0.5 or 0 } }
      run(world, 12)
      return x(ball) + y(ball)
    end
    return abs(play(true) - play(false))
  end
)
