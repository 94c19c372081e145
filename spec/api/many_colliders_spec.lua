local r2 = require "rigid2d"
local support = require "spec.support"
local near = support.near

describe("a body that gets its colliders one at a time", function()
  local OWN_VALUES = { {}, { mass = 7 }, { inertia = 3 }, { local_center = { 1, -2 } } }

  local function add_disc(body, rand, discs)
    local disc = { x = rand(-5, 9), y = rand(-5, 5), radius = rand(0.1, 1) }
    local density, is_sensor = math.max(0, rand(-1, 5)), rand(0, 1) < 0.1
    disc.mass = is_sensor and 0 or density * math.pi * disc.radius ^ 2
    discs[#discs + 1] = disc
    local shape = r2.circle(disc.radius):transformed { position = { disc.x, disc.y } }
    body:add_collider { shape = shape, density = density, sensor = is_sensor }
  end

  local function expected_of(discs, own)
    local mass, x, y, inertia = 0, 0, 0, 0
    for _, disc in ipairs(discs) do
      mass, x, y = mass + disc.mass, x + disc.mass * disc.x, y + disc.mass * disc.y
    end
    local center = own.local_center or { x / mass, y / mass }
    for _, disc in ipairs(discs) do
      inertia = inertia + disc.mass * (disc.radius ^ 2 / 2 + (disc.x - center[1]) ^ 2 + (disc.y - center[2]) ^ 2)
    end
    return { own.mass or mass, own.inertia or inertia * (own.mass or mass) / mass, center[1], center[2] }
  end

  it("has the right mass, inertia and centre after each", function()
    for seed, own in ipairs(OWN_VALUES) do
      local body, rand, discs = r2.world():add_body(own), support.random(seed), {}
      for count = 1, 300 do
        add_disc(body, rand, discs)
        if count > 5 then near(expected_of(discs, own), 1e-7, body:mass(), body:inertia(), body:local_center()) end
      end
    end
  end)

  it("tumbles exactly as a loaded copy does", function()
    for seed, count in ipairs { 31, 33, 67, 141 } do
      local world, rand = support.floored(), support.random(seed)
      local body = world:add_body(OWN_VALUES[seed])
      for _ = 1, count do
        add_disc(body, rand, {})
      end
      body:set_position(0, 7)
      local loaded = r2.load(world:save())
      support.run(world, 2)
      support.run(loaded, 2)
      assert.equal(world:hash(), loaded:hash())
    end
  end)
end)
