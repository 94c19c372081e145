-- Peers that run one version must get the same bits. So results may change only together with R2_VERSION.
local bytes = require "spec.replay.save_bytes"
local r2 = require "rigid2d"

local PINNED = "0.2.0 aa5045fcf73b483e"

local ADVICE = [[
The version and the hash are now "%s", but were "%s".
If no result should have changed, that is a fault. Otherwise put the new text in PINNED, in spec/replay/pinned_spec.lua.
If version %s has been released, raise it first, in src/rigid2d/base.h and CMakeLists.txt.]]

--- The first sample has every shape and joint. This adds a bouncy pile, a heavy load, bullets and a walk.
local function play()
  local world = r2.load(bytes.sample "version_1")
  local shapes = { r2.box(1, 0.8), r2.circle(0.5), r2.capsule(-0.3, 0, 0.3, 0, 0.3) }
  for i = 0, 59 do
    local position = { 100 + i % 6, 1 + math.floor(i / 6) * 1.2 }
    world:add_body { shape = shapes[i % 3 + 1], position = position, angle = i, restitution = i % 4 / 4 }
  end
  for i = 0, 2 do
    world:add_body { shape = r2.box(1, 1), position = { 120, 0.5 + i }, density = i == 2 and 500 or 1 }
  end
  local hero = world:characters()[1]
  for step = 1, 200 do
    if step % 40 == 0 then
      world:add_body { shape = r2.circle(0.1), position = { 90, 1 }, velocity = { 300, 0 }, bullet = step % 80 == 0 }
    end
    hero:move(-0.2, -0.1)
    world:step(1 / 50)
  end
  return world:hash()
end

describe("results", function()
  it("are those that were pinned for this version", function()
    local now = r2.version .. " " .. play()
    if now ~= PINNED then error(ADVICE:format(now, PINNED, r2.version), 0) end
  end)
end)
