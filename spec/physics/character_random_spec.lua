local r2 = require "rigid2d"
local support = require "spec.support"

local FIGURES = {
  r2.box(0.6, 0.9),
  r2.capsule(0, -0.2, 0, 0.2, 0.25),
  r2.circle(0.4),
  r2.box(0.7, 0.7, 0.1),
  r2.polygon { -0.3, -0.3, 0, -0.45, 0.3, -0.3, 0.2, 0.4, -0.2, 0.4 },
}
local SIZE = 16

local function random_cells(rand)
  local rows = {}
  for row = 1, SIZE do
    rows[row] = {}
    for column = 1, SIZE do
      local is_border = row == 1 or row == SIZE or column == 1 or column == SIZE
      rows[row][column] = is_border or (rand(0, 1) < 0.12 and math.abs(row - 8) + math.abs(column - 8) > 2)
    end
  end
  return rows
end

local function random_litter(rand, kind)
  if kind == 0 then return r2.circle(rand(0.05, 0.8)) end
  if kind == 1 then return r2.box(rand(0.02, 2.5), rand(0.02, 1)) end
  if kind == 2 then return r2.chain { -1.2, 0, rand(-0.5, 0.5), rand(-1, 1), 1.2, rand(-0.5, 0.5) } end
  return r2.outline { -1, -0.5, 1, -0.5, 1, 0.5, rand(-0.5, 0.5), rand(-0.4, 0.2), -1, 0.5 }
end

-- A closed room of tiles, as one shape or as a collider each, littered with shapes everywhere but in the middle.
local function random_level(rand, seed)
  local world = r2.world { gravity = { 0, seed % 4 == 0 and 0 or -10 }, layers = { "solid" } }
  local function add(shape, x, y, angle)
    return world:add_body { type = "static", shape = shape, position = { x, y }, angle = angle, layer = "solid" }
  end
  local cells = random_cells(rand)
  if seed % 2 == 0 then add(r2.tiles(cells, 1), 0, 0) end
  for index = 0, seed % 2 * SIZE * SIZE - 1 do
    local row, column = math.floor(index / SIZE) + 1, index % SIZE + 1
    if cells[row][column] then add(r2.box(1, 1), column - 0.5, row - 0.5) end
  end
  for i = 1, 36 do
    local x, y = rand(1, SIZE - 1), rand(1, SIZE - 1)
    local litter = (x - 7.5) ^ 2 + (y - 7.5) ^ 2 > 6 and add(random_litter(rand, i % 4), x, y, rand(-3, 3))
    if litter and i % 5 == 0 then
      litter:collider():set_one_way(0, 1)
      litter:collider():set_layer "default"
    end
  end
  return world
end

describe("a character that moves at random", function()
  it("never ends inside a wall, and each begin gets one end", function()
    local travelled = 0
    for seed = 1, 100 do
      local rand = support.random(seed)
      local world, shape, open = random_level(rand, seed), FIGURES[seed % #FIGURES + 1], {}
      local hero = world:add_character {
        shape = shape,
        position = { 7.5, 7.5 },
        max_slope = rand(0.2, math.pi / 2),
        step_height = math.max(0, rand(-0.3, 0.5)),
        snap = math.max(0, rand(-0.1, 0.4)),
      }
      local function step()
        world:step(support.DT)
        for kind, a, b in world:events() do
          local pair = a:id() .. " " .. b:id()
          assert((kind == "end") == (open[pair] or false), "begins and ends take turns")
          open[pair] = kind == "begin" or nil
        end
      end
      local heading = 0
      for move = 1, 1000 do
        heading = rand(0, 1) < 0.15 and rand(-math.pi, math.pi) or heading
        local length = 10 ^ rand(-3, 0.3)
        local dx, dy = hero:move(length * math.cos(heading), length * math.sin(heading))
        local x, y = hero:position()
        travelled = travelled + math.abs(dx) + math.abs(dy)
        for _, wall in ipairs(world:query_shape(shape, { position = { x, y } }, "solid")) do
          local wall_x, wall_y, angle = wall:body():pose()
          local placement = { position = { wall_x, wall_y }, angle = angle }
          local depth = select(3, r2.collide(shape, { position = { x, y } }, wall:shape(), placement))
          assert((depth or 0) < 1e-9, ("seed %d, move %d: %g deep"):format(seed, move, depth or 0))
        end
        assert(x > 1 and x < SIZE - 1 and y > 1 and y < SIZE - 1 and not hero:crushed(), "it is in the room")
        if move % 10 == 0 then step() end
      end
      hero:destroy()
      step()
      assert.is_nil(next(open))
    end
    assert.is_true(travelled > 10000)
  end)

  it("goes the same way after a restore and after a load, whose trees differ", function()
    for seed = 1, 10 do
      local world = random_level(support.random(seed), seed)
      world:add_body { type = "kinematic", shape = r2.box(5, 0.2), position = { 7.5, 6.6 }, angular_velocity = 0.3 }
      world:add_body { shape = r2.box(0.5, 0.5), position = { 8.5, 7.5 } }
      local id =
        world:add_character({ shape = FIGURES[seed % #FIGURES + 1], position = { 7.5, 7.5 }, step_height = 0.2 }):id()
      local function play(played, steps)
        local rand = support.random(steps)
        for _ = 1, steps do
          played:step(support.DT)
          played:character(id):move(rand(-0.1, 0.15), rand(-0.1, 0.05))
        end
        return played:hash()
      end
      play(world, 30)
      local checkpoint, loaded = world:checkpoint(), r2.load(world:save())
      local expected = play(world, 200)
      world:restore(checkpoint)
      assert.equal(expected, play(world, 200))
      assert.equal(expected, play(loaded, 200))
    end
  end)

  it("never sticks on flat ground", function()
    for seed = 1, 30 do
      local rand = support.random(seed)
      local world, level, left = r2.world { gravity = { 0, -10 } }, rand(-1000, 1000), -30
      while left < 30 do
        local width, depth = rand(0.05, 2), rand(0.05, 1)
        local shapes = {
          r2.box(width, depth):transformed { position = { width / 2, -depth / 2 } },
          r2.chain { 0, 0, width / 3, 0, width, 0 },
          r2.outline { 0, 0, width / 2, 0, width, 0, width, -depth, width / 2, -depth / 4, 0, -depth },
          r2.tiles({ "###", "#.#" }, width / 3, -depth),
        }
        world:add_body { type = "static", shape = shapes[math.floor(rand(1, 5))], position = { left, level } }
        left = left + width
      end
      local shape = FIGURES[seed % #FIGURES + 1]
      local start = level - select(2, shape:aabb()) + seed % 2 * 0.001
      local hero = world:add_character { shape = shape, position = { 0, start }, step_height = seed % 3 * 0.2 }
      for _ = 1, 1000 do
        local wanted = 10 ^ rand(-4, 0.3) * (rand(-25, 25) > hero:position() and 1 or -1)
        support.near(wanted, 1e-8, hero:move(wanted, -math.max(0, rand(-0.2, 1)) ^ 4))
        support.near(start, 0.00101, select(2, hero:position()))
        assert(hero:on_ground() and not hero:on_wall(), "it is on the ground, and at no wall")
      end
    end
  end)
end)
