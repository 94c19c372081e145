-- Random fast shapes never leave a thin closed room.
local r2 = require "rigid2d"
local support = require "spec.support"

local HALF = 4
local SEEDS = tonumber(os.getenv "RIGID2D_SEEDS") or 3

local function square(half) return { -half, -half, half, -half, half, half, -half, half } end

-- Each gives the shapes of walls whose inner faces are `half` from the origin.
local rooms = {
  boxes = function(half)
    local walls, thickness = {}, half / 80
    for side = 0, 3 do
      local wall = r2.box(thickness, 2 * (half + thickness)):transformed { position = { half + thickness / 2, 0 } }
      walls[side + 1] = wall:transformed { angle = side * math.pi / 2 }
    end
    return walls
  end,
  segments = function(half)
    local walls = {}
    for side = 0, 3 do
      walls[side + 1] = r2.segment(half, -half, half, half):transformed { angle = side * math.pi / 2 }
    end
    return walls
  end,
  ["a chain"] = function(half) return { r2.chain(square(half), true) } end,
  ["an outline"] = function(half) return { r2.outline(square(half * 1.02), { square(half) }) } end,
  tiles = function(half)
    local rows, cell = { ("#"):rep(82) }, half / 40
    for row = 2, 81 do
      rows[row] = "#" .. (" "):rep(80) .. "#"
    end
    rows[82] = rows[1]
    return { r2.tiles(rows, cell):transformed { position = { -half - cell, -half - cell } } }
  end,
}

local function random_shape(random, unit)
  local size, other = random(0.03, 0.3) * unit, random(0.02, 0.3) * unit
  local makers = {
    function() return r2.circle(size) end,
    function() return r2.box(2 * size, other) end,
    function() return r2.capsule(-size, 0, size, 0, other / 3) end,
    function() return (r2.polygon({ 0, 0, 2 * size, 0, size / 2, other }):centered()) end,
    function() return (r2.outline({ 0, 0, 2, 0, 2, 1, 1, 1, 1, 2, 0, 2 }):transformed({ scale = size }):centered()) end,
  }
  return makers[math.floor(random(1, #makers + 1))]()
end

local function add_shots(world, random, unit)
  local shots = {}
  for i = 0, 8 do
    local speed = 300 ^ random(0.4, 1) * unit
    shots[i + 1] = world:add_body {
      shape = random_shape(random, unit),
      position = { (i % 3 - 1) * 2 * unit, (math.floor(i / 3) - 1) * 2 * unit },
      angle = random(0, 6),
      velocity = { random(-speed, speed), random(-speed, speed) },
      angular_velocity = random(-60, 60),
      restitution = i % 3 == 0 and 0 or random(0.5, 1),
      friction = i % 2 * 0.6,
      bullet = random(0, 1) < 0.3,
    }
  end
  return shots
end

local function try_room(make_walls, moves, seed)
  local random, unit = support.random(seed), seed % 2 == 0 and 32 or 1
  local world = r2.world { gravity = { 0, seed % 2 == 0 and 10 * unit or -10 }, units_per_meter = unit }
  local room = world:add_body { type = moves and "kinematic" or "static" }
  for _, shape in ipairs(make_walls(HALF * unit)) do
    room:add_collider { shape = shape }
  end
  local shots = add_shots(world, random, unit)
  support.run(world, 3, function(step)
    for i, shot in ipairs(shots) do
      local x, y = room:to_local(shot:center_of_mass())
      if math.max(math.abs(x), math.abs(y)) > HALF * unit * 1.03 then
        error(("seed %d, step %d: shot %d is outside, at %g, %g"):format(seed, step, i, x / unit, y / unit))
      end
    end
    if step % 20 ~= 0 then return end
    shots[step / 20]:set_velocity(random(-300, 300) * unit, random(-300, 300) * unit)
    if not moves then return end
    room:set_velocity(random(-40, 40) * unit, random(-40, 40) * unit)
    room:set_angular_velocity(random(-4, 4))
  end)
  world:destroy()
end

for name, make_walls in pairs(rooms) do
  describe("a room of " .. name, function()
    for _, moves in ipairs { false, true } do
      it("holds random fast shapes while it " .. (moves and "is shaken and spun" or "stands"), function()
        for seed = 1, SEEDS do
          try_room(make_walls, moves, seed)
        end
      end)
    end
  end)
end
