-- Laws of rigid bodies. Each is held over a family of scenes, every combination of its parameters, with default
-- settings. To run one: ./run test load_laws --tags=tower
local r2 = require "rigid2d"
local support = require "spec.support"

local F = { x = support.x, y = support.y }
local worlds = {}

function F.world(gravity, options)
  options = options or {}
  options.gravity = { 0, -gravity }
  worlds[#worlds + 1] = r2.world(options)
  return worlds[#worlds]
end

function F.floored(gravity)
  local world = F.world(gravity or 10)
  return world, world:add_body { type = "static", shape = r2.box(800, 2), position = { 0, -1 } }
end

function F.run(world, seconds, each, rate)
  rate = rate or 60
  for step = 1, math.floor(seconds * rate + 0.5) do
    world:step(1 / rate)
    if each then each(step) end
  end
end

function F.length(x, y) return math.sqrt(x * x + y * y) end

function F.speed(body) return F.length(body:velocity()) end

function F.energy(bodies, gravity)
  local sum = 0
  for _, body in ipairs(bodies) do
    local _, height = body:center_of_mass()
    sum = sum + body:mass() * (F.speed(body) ^ 2 / 2 + gravity * height)
    sum = sum + body:inertia() * body:angular_velocity() ^ 2 / 2
  end
  return sum
end

--- Calls `action` with every combination of one value from each list.
function F.each(lists, action, chosen)
  chosen = chosen or {}
  if #chosen == #lists then return action(support.unpack(chosen)) end
  for _, value in ipairs(lists[#chosen + 1]) do
    chosen[#chosen + 1] = value
    F.each(lists, action, chosen)
    chosen[#chosen] = nil
  end
end

--- Gives `law(name, limit, unit, lists, measure)`, which holds every figure that `measure` returns to the limit.
function F.laws(it)
  return function(name, limit, unit, lists, measure)
    it("law #" .. name, function()
      local failures = {}
      F.each(lists, function(...)
        local ok, figure = pcall(measure, ...)
        while #worlds > 0 do
          table.remove(worlds):destroy()
        end
        if ok and figure <= limit then return end
        failures[#failures + 1] = ("[%s] %s"):format(table.concat({ ... }, " "), tostring(figure))
      end)
      assert(#failures == 0, ("over the limit of %g (%s):\n%s"):format(limit, unit, table.concat(failures, "\n")))
    end)
  end
end

return F
