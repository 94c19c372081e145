-- Prints the mass, centroid and inertia of each kind of shape.
local r2 = require "rigid2d"

local DENSITY = 2
local shapes = {
  { "circle of radius 3", r2.circle(3) },
  { "2 x 4 box", r2.box(2, 4) },
  { "the same, rounded", r2.box(2, 4, 0.5) },
  { "the same, moved", r2.box(2, 4):transformed { position = { 5, 1 }, angle = math.pi / 6 } },
  { "3-4-5 triangle", r2.polygon { 0, 0, 4, 0, 0, 3 } },
  { "hull of five points", r2.hull { 0, 0, 2, 0, 1, 1, 2, 2, 0, 2 } },
  { "capsule", r2.capsule(-1, 0, 1, 0, 0.5) },
  { "L-shaped outline", r2.outline { 0, 0, 3, 0, 3, 1, 1, 1, 1, 3, 0, 3 } },
  { "T of tiles", r2.tiles({ "###", ".#." }, 1) },
  { "segment", r2.segment(0, 0, 4, 0) },
  { "chain", r2.chain { 0, 0, 2, 1, 4, 0 } },
}

print(("At density %g; inertia is about the centroid.\n"):format(DENSITY))
print(("%-20s %-8s %9s %18s %9s"):format("shape", "type", "mass", "centroid", "inertia"))
for _, entry in ipairs(shapes) do
  local name, shape = entry[1], entry[2]
  local mass, inertia, x, y = shape:mass_properties(DENSITY)
  print(("%-20s %-8s %9.3f %18s %9.3f"):format(name, shape:type(), mass, ("(%.3f, %.3f)"):format(x, y), inertia))
end
