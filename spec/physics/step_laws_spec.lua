-- Any sequence of step lengths is safe.
local F = require "spec.physics.family"
local r2 = require "rigid2d"
local law = F.laws(it)
local y, speed = F.y, F.speed
local max = math.max
local CRATE = r2.box(1, 1)

local PATTERNS = {
  remainder = { 1 / 60, 0.00033 },
  uneven = { 1 / 30, 1 / 120 },
  hitches = { 1 / 144, 1 / 144, 1 / 144, 1 / 30, 0.001 },
}
law(
  "uneven_steps",
  1,
  "m/s in a stack at rest",
  { { "tower", "pyramid" }, { "remainder", "uneven", "hitches" } },
  function(kind, pattern)
    local world, bodies, fastest, dts = F.floored(), {}, 0, PATTERNS[pattern]
    for row = 0, kind == "tower" and 9 or 19 do
      for column = 0, kind == "tower" and 0 or 19 - row do
        bodies[#bodies + 1] =
          world:add_body { shape = CRATE, position = { kind == "tower" and 0 or column + row / 2, row + 0.5 } }
      end
    end
    for step = 1, 900 do
      world:step(dts[step % #dts + 1])
      for _, body in ipairs(bodies) do
        fastest = max(fastest, speed(body))
      end
    end
    return fastest
  end
)
law("one_short_step", 0.01, "m above where it was dropped", { { 1e-3, 1e-4, 1e-6 } }, function(short)
  local top = 0
  for at = 22, 34 do
    local world = F.floored()
    for i = 1, 5 do
      world:add_body { shape = CRATE, position = { 0, i - 0.5 } }
    end
    local crate = world:add_body { shape = CRATE, position = { 0, 6.5 } }
    for step = 1, 150 do
      world:step(step == at and short or 1 / 60)
      top = max(top, y(crate) - 6.5)
    end
  end
  return top
end)
