-- Ragdolls tumble down a flight of stairs. Limits keep their joints human, and motors at rest give them friction.
-- usage: ./run examples/ragdolls.lua [ANIMATION.svg]
local r2 = require "rigid2d"
local svg = require "rigid2d.svg"

local world = r2.world { gravity = { 0, -10 } }
local stairs = { -7, -0.5, 7.5, -0.5, 7.5, 2, 7, 2, 7, 0 }
for i = 0, 7 do
  for _, value in ipairs { 1 - i * 0.6, i * 0.5, 1 - i * 0.6, i * 0.5 + 0.5 } do
    stairs[#stairs + 1] = value
  end
end
stairs[#stairs + 1] = -7
stairs[#stairs + 1] = 4
world:add_body { type = "static", shape = r2.outline(stairs), friction = 0.2 }

-- Seen from the side, facing +x. Each bone hangs from its parent at the height `joint`.
local BONES = {
  { name = "torso", low = 1.0, high = 1.4, radius = 0.13 },
  { name = "head", low = 1.66, high = 1.7, radius = 0.11, parent = "torso", joint = 1.54, limits = { -0.7, 0.5 } },
  { name = "thigh", low = 0.55, high = 0.9, radius = 0.08, parent = "torso", joint = 0.95, limits = { -0.4, 2 } },
  { name = "shin", low = 0.08, high = 0.47, radius = 0.06, parent = "thigh", joint = 0.5, limits = { -2.2, 0 } },
  { name = "arm", low = 1.15, high = 1.4, radius = 0.05, parent = "torso", joint = 1.42, limits = { -1, 3 } },
  { name = "forearm", low = 0.82, high = 1.1, radius = 0.045, parent = "arm", joint = 1.12, limits = { 0, 2.4 } },
}

local hinges, dolls = {}, 0

-- The bones of one doll share a group, so they pass through each other.
local function add_doll(x, y, speed)
  dolls = dolls + 1
  local parts = {}
  for _, index in ipairs { 1, 2, 3, 4, 5, 6, 3, 4, 5, 6 } do -- the limbs twice
    local bone = BONES[index]
    local shape = r2.capsule(0, bone.low, 0, bone.high, bone.radius)
    local spin = bone.parent and #hinges % 7 * 3 - 9 or 0
    parts[bone.name] = world:add_body {
      shape = shape,
      position = { x, y },
      velocity = { speed, 0 },
      angular_velocity = spin,
      group = dolls,
    }
    if bone.parent then
      hinges[#hinges + 1] = world:add_joint {
        type = "revolute",
        a = parts[bone.parent],
        b = parts[bone.name],
        anchor = { x, y + bone.joint },
        limits = bone.limits,
        motor = { speed = 0, max_torque = 0.005 },
      }
    end
  end
end

local recorder = svg.recorder(world, { view = { -7, -0.5, 7.5, 7 } })
for step = 0, 479 do
  if step % 50 == 0 and dolls < 6 then add_doll(-5.5, 4.8, 6 - dolls * 0.5) end
  world:step(1 / 60)
  recorder:frame()
end

local widest = 0
for _, hinge in ipairs(hinges) do
  local ax, ay, bx, by = hinge:anchors()
  widest = math.max(widest, math.sqrt((bx - ax) ^ 2 + (by - ay) ^ 2))
end

local path = arg[1] or "build/ragdolls.svg"
recorder:save(path)
print(("%d ragdolls fell, and the widest gap in their %d joints is %.1f mm."):format(dolls, #hinges, widest * 1000))
print("Open the animation in a browser: " .. path)
