-- The back end is chosen once per process, so each runs in a process of its own.
local r2 = require "rigid2d"

local SCENE = [[
local r2 = require "rigid2d"
local world = r2.world { gravity = { 0, -10 } }
world:add_body { type = "static", shape = r2.box(40, 1), position = { 0, -0.5 } }
world:add_body { type = "kinematic", shape = r2.box(5, 0.3), position = { 0, 3 }, angular_velocity = 1 }
local wedge = r2.polygon({ 0, 0, 0.6, 0, 0, 0.5 }, 0.05)
local shapes = { r2.box(0.8, 0.6), r2.circle(0.4), r2.capsule(-0.2, 0, 0.2, 0, 0.2), wedge }
for i = 0, 149 do
  local position = { i % 10 - 4.5, 6 + math.floor(i / 10) }
  world:add_body { shape = shapes[i % 4 + 1], position = position, angle = i, restitution = i % 3 / 4 }
end
for _ = 1, 180 do
  world:step(1 / 60)
end
print(r2.simd, world:stats().contacts)
for _, body in ipairs(world:bodies()) do
  print(("%.17g %.17g %.17g"):format(body:pose()), ("%.17g %.17g"):format(body:velocity()))
end
]]

local function quoted(text) return "'" .. text:gsub("'", [['\'']]) .. "'" end

local function interpreter()
  local index = 0
  while arg[index - 1] do
    index = index - 1
  end
  return arg[index]
end

--- The back end that was used, the number of contacts, and every body's state.
local function run_scene(back_end)
  local script = ("package.cpath = %q\n"):format(package.cpath) .. SCENE
  local process = assert(io.popen(("RIGID2D_SIMD=%s %s -e %s"):format(back_end, quoted(interpreter()), quoted(script))))
  local output = process:read "*a"
  process:close()
  local used, contacts, state = output:match "^(%w+)\t(%d+)\n(.+)$"
  return used, tonumber(contacts), state
end

describe("RIGID2D_SIMD", function()
  local lesser = { avx2 = { "avx2", "sse2" }, sse2 = { "sse2" }, neon = { "neon" }, scalar = {} }
  local expected
  setup(function()
    local used, contacts
    used, contacts, expected = run_scene "scalar"
    assert.equal("scalar", used)
    assert.is_true(contacts > 100)
  end)

  for _, back_end in ipairs(lesser[r2.simd]) do
    it("picks " .. back_end .. ", which gives the same bits as scalar", function()
      local used, _, state = run_scene(back_end)
      assert.equal(back_end, used)
      assert.equal(expected, state)
    end)
  end

  it("ignores a name that it does not know", function()
    local used, _, state = run_scene "mmx"
    assert.is_table(lesser[used])
    assert.equal(expected, state)
  end)
end)
