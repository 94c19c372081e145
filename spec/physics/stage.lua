-- A level for character specs, written in metres with y up and built in any units.
local r2 = require "rigid2d"
local support = require "spec.support"

local Stage = {}
Stage.__index = Stage

Stage.UNITS = { { name = "metres, y up", x = 1, y = 1 }, { name = "pixels, y down", x = 32, y = -32 } }

--- Both are 0.6 wide, with the origin at the feet.
Stage.FIGURES = {
  box = function(self, height) return self:polygon { -0.3, 0, 0.3, 0, 0.3, height, -0.3, height } end,
  capsule = function(self, height) return r2.capsule(0, 0.3 * self.y, 0, (height - 0.3) * self.y, 0.3 * self.x) end,
}

function Stage.new(units, figure)
  local world = r2.world { gravity = { 0, -10 * units.y }, units_per_meter = units.x, layers = { "hero", "coin" } }
  return setmetatable({ world = world, x = units.x, y = units.y, figure = Stage.FIGURES[figure], vy = 0 }, Stage)
end

function Stage:points(points)
  local scaled = {}
  for i = 1, #points, 2 do
    scaled[i], scaled[i + 1] = points[i] * self.x, points[i + 1] * self.y
  end
  return scaled
end

function Stage:polygon(points) return r2.polygon(self:points(points)) end

function Stage:add(shape, options)
  options = options or {}
  options.shape, options.type = shape, options.type or (options.velocity and "kinematic" or "static")
  for _, name in ipairs { "position", "velocity", "one_way" } do
    options[name] = options[name] and self:points(options[name])
  end
  return self.world:add_body(options):collider()
end

function Stage:block(left, bottom, right, top, options)
  options = options or {}
  options.position = { (left + right) / 2, (bottom + top) / 2 }
  return self:add(r2.box((right - left) * self.x, (top - bottom) * self.x), options)
end

function Stage:floor() return self:block(-50, -1, 50, 0) end

--- Rises from (left, 0) toward +x.
function Stage:ramp(left, width, degrees)
  return self:add(self:polygon { left, 0, left + width, 0, left + width, width * math.tan(math.rad(degrees)) })
end

function Stage:spawn(x, y, options)
  options = options or {}
  options.shape, options.position, options.layer = self:figure(1.6), self:points { x, y }, "hero"
  options.step_height, options.snap = (options.step_height or 0) * self.x, options.snap and options.snap * self.x
  self.hero = self.world:add_character(options)
  return self.hero
end

function Stage:metres(x, y) return x / self.x, y / self.y end

function Stage:position(thing) return self:metres((thing or self.hero):body():position()) end

function Stage:move(dx, dy) return self:metres(self.hero:move(dx * self.x, dy * self.y)) end

--- Plays as a game does, with gravity, at `speed` metres a second.
function Stage:play(seconds, speed, each)
  for _ = 1, math.floor(seconds / support.DT + 0.5) do
    self.vy = self.vy - 10 * support.DT
    local dx, dy = self:move(speed * support.DT, self.vy * support.DT)
    if self.hero:on_ground() or (self.vy > 0 and self.hero:on_ceiling()) then self.vy = 0 end
    self.world:step(support.DT)
    if each then each(dx, dy) end
  end
end

--- Steps for that long while each of the characters falls as in a game, and goes nowhere else.
function Stage:idle(seconds, characters, each)
  self.falls = self.falls or {}
  support.run(self.world, seconds, function(step)
    if each then each(step) end
    for _, character in ipairs(characters) do
      local fall = (self.falls[character] or 0) - 10 * support.DT
      character:move(0, fall * support.DT * self.y)
      self.falls[character] = character:on_ground() and 0 or fall
    end
  end)
end

--- Calls `specs` for each kind of units and each figure, with a function that makes an empty stage.
function Stage.each(describe, specs)
  for _, units in ipairs(Stage.UNITS) do
    for _, figure in ipairs { "box", "capsule" } do
      describe(("(%s; %s)"):format(units.name, figure), function()
        specs(function() return Stage.new(units, figure) end, figure)
      end)
    end
  end
end

return Stage
