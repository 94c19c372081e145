local F = require "spec.physics.family"
local r2 = require "rigid2d"

local G = 10

local function floored()
  local world = r2.world { gravity = { 0, -G } }
  world:add_body { type = "static", shape = r2.box(400, 2), position = { 0, -1 } }
  return world
end

local function height(body) return (select(2, body:position())) end

local function run(world, seconds, rate, each)
  for _ = 1, seconds * rate do
    world:step(1 / rate)
    if each then each() end
  end
end

local function crushed_pair(world, ratio, size)
  world:add_body { shape = r2.box(size, size), position = { 0, 0.5 * size } }
  return world:add_body { shape = r2.box(size, size), density = ratio, position = { 0, 1.5 * size } }
end

describe("a heavy box on a light one", function()
  for _, rate in ipairs { 30, 60, 120 } do
    for _, size in ipairs { 0.5, 1, 4 } do
      it(("sinks less than 2 cm: %g m, %d steps a second, up to 1000:1"):format(size, rate), function()
        for _, ratio in ipairs { 10, 30, 100, 300, 1000 } do
          local world = floored()
          local heavy = crushed_pair(world, ratio, size)
          run(world, 5, rate)
          assert.near(1.5 * size, height(heavy), 0.02, ratio)
        end
      end)
    end
  end

  it("is not kicked as the light one takes the load", function()
    for _, ratio in ipairs { 30, 100, 1000 } do
      local world = floored()
      local heavy = crushed_pair(world, ratio, 1)
      run(world, 5, 60, function()
        assert.is_true(height(heavy) < 1.501)
        assert.is_true(select(2, heavy:velocity()) < math.sqrt(2 * G * 0.005)) -- too slow to hop by the slop
      end)
    end
  end)

  it("leaves the rest of the world as it would be without it", function()
    local function bystander(with_pair)
      local world = floored()
      local ball =
        world:add_body { shape = r2.circle(0.5), position = { 20, 3 }, velocity = { 2, 0 }, restitution = 0.5 }
      if with_pair then crushed_pair(world, 1000, 1) end
      run(world, 3, 60)
      return { ball:pose() }
    end
    assert.same(bystander(false), bystander(true))
  end)
end)

describe("a tower", function()
  for _, case in ipairs { { 20, 60 }, { 30, 30 }, { 30, 120 }, { 45, 60 }, { 60, 60 } } do
    local count, rate = case[1], case[2]
    it(("of %d boxes stands at %d steps a second"):format(count, rate), function()
      local world, top = floored(), nil
      for i = 1, count do
        top = world:add_body { shape = r2.box(1, 1), position = { (i % 2 - 0.5) * 0.02, i - 0.5 } }
      end
      run(world, 20, rate)
      assert.near(count - 0.5, height(top), 0.005 * count)
      assert.near(0, top:position(), 0.005 * count)
    end)
  end
end)

describe("a chain that swings a heavy ball", function()
  for _, case in ipairs { { 10, 100, 60 }, { 40, 100, 60 }, { 20, 30, 60 }, { 20, 1000, 60 }, { 20, 100, 120 } } do
    local links, ratio, rate = case[1], case[2], case[3]
    it(("stretches less than 2%%: %d links, %d:1, %d steps a second"):format(links, ratio, rate), function()
      local world, length = r2.world { gravity = { 0, -G } }, links / 2
      local previous = world:add_body { type = "static" }
      for i = 0, links do
        local body = i < links
            and world:add_body { shape = r2.box(0.5, 0.1), density = 20, position = { i / 2 + 0.25, 0 }, group = 1 }
          or world:add_body { shape = r2.box(1, 1), density = ratio, position = { length, 0 }, group = 1 }
        world:add_joint { type = "revolute", a = previous, b = body, anchor = { i / 2, 0 } }
        previous = body
      end
      run(world, 10, rate, function()
        local x, y = previous:position()
        assert.is_true(math.sqrt(x * x + y * y) < 1.02 * length)
      end)
    end)
  end
end)

describe("a round arch", function()
  -- Of rigid stones, it needs a thickness of about 0.11 radii.
  it("stands if it is 0.15 radii thick", function()
    for _, radius in ipairs { 2, 4 } do
      for count = 11, 31, 4 do
        local world, stones, inner, outer = floored(), {}, 0.925 * radius, 1.075 * radius
        for i = 1, count do
          local c0, s0 = r2.cos(math.pi * (i - 1) / count), r2.sin(math.pi * (i - 1) / count)
          local c1, s1 = r2.cos(math.pi * i / count), r2.sin(math.pi * i / count)
          local points =
            { inner * c0, inner * s0, outer * c0, outer * s0, outer * c1, outer * s1, inner * c1, inner * s1 }
          stones[i] = world:add_body { shape = r2.polygon(points) }
        end
        run(world, 6, 60)
        assert.near(radius, select(2, stones[(count + 1) / 2]:to_world(0, radius)), 0.1)
      end
    end
  end)
end)

describe("a taut bridge", function()
  it("holds a dropped load of any mass", function()
    for _, planks in ipairs { 30, 80, 120 } do
      for _, ratio in ipairs { 200, 500, 700, 1000, 3000 } do
        local world = r2.world { gravity = { 0, -G } }
        local previous = nil
        for i = 0, planks do
          local plank = i < planks
            and world:add_body { shape = r2.box(1, 0.25), density = 4, position = { i + 0.5, 0 } }
          world:add_joint { type = "revolute", a = plank and previous or nil, b = plank or previous, anchor = { i, 0 } }
          previous = plank
        end
        local load = world:add_body { shape = r2.box(3, 1), density = ratio / 3, position = { planks / 2, 0.75 } }
        run(world, 2, 60)
        assert.near(0.625, height(load), 0.01 * planks, ratio)
      end
    end
  end)
end)

describe("a net that is too large to solve whole", function()
  it("gains no energy as it falls from one corner", function()
    for _, size in ipairs { 17, 20 } do
      local world, beads = r2.world { gravity = { 0, -G } }, {}
      for i = 0, size * size - 1 do
        local x, y = i % size, -math.floor(i / size)
        local bead = world:add_body { shape = r2.circle(0.2), density = 8, position = { x, y }, group = 1 }
        if x > 0 then world:add_joint { type = "revolute", a = beads[i], b = bead, anchor = { x - 0.5, y } } end
        if y < 0 then
          world:add_joint { type = "revolute", a = beads[i + 1 - size], b = bead, anchor = { x, y + 0.5 } }
        end
        beads[i + 1] = bead
      end
      world:add_joint { type = "revolute", b = beads[1], anchor = { 0, 0 } }
      local start, weight = F.energy(beads, G), G * #beads
      run(world, 2, 60, function() assert.is_true(F.energy(beads, G) < start + 0.01 * weight) end)
    end
  end)
end)

describe("a dense pile", function()
  it("bears a crate of any mass, throws nothing, and sleeps", function()
    for _, rows in ipairs { 3, 8, 14 } do
      for _, ratio in ipairs { 15, 50, 300 } do
        local world = floored()
        for side = -1, 1, 2 do
          world:add_body { type = "static", shape = r2.box(2, 60), position = { side * 4.9, 20 } }
        end
        for i = 0, 15 * rows - 1 do
          world:add_body { shape = r2.box(0.5, 0.5), position = { (i % 15 - 7) * 0.51, math.floor(i / 15) / 2 + 0.25 } }
        end
        local crate = world:add_body { shape = r2.box(2, 2), density = ratio / 16, position = { 0, rows / 2 + 1.2 } }
        run(world, 0.25, 60)
        run(world, 8, 60, function() assert.is_true(height(crate) < rows / 2 + 1.02) end)
        assert.near(rows / 2 + 1, height(crate), 0.05)
        run(world, 4, 60) -- when the deepest piles fall asleep is chaotic: from 2 to 9 s
        assert.is_false(crate:awake())
      end
    end
  end)

  it("bears a heavy crate that slides over it", function()
    for _, ratio in ipairs { 30, 100, 300 } do
      local world = floored()
      for side = -1, 1, 2 do
        world:add_body { type = "static", shape = r2.box(1, 40), position = { side * 4.27, 20 } }
      end
      for i = 0, 299 do
        world:add_body { shape = r2.box(0.5, 0.5), position = { (i % 15 - 7) / 2, math.floor(i / 15) / 2 + 0.25 } }
      end
      local crate = world:add_body { shape = r2.box(2, 2), density = ratio / 16, position = { -2, 11 }, friction = 0 }
      run(world, 2, 60)
      run(world, 4, 60, function()
        crate:set_velocity(1, select(2, crate:velocity()))
        assert.is_true(height(crate) > 11 - 0.14) -- the pile sinks as much under its own weight
      end)
    end
  end)
end)
