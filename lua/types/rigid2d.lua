---@meta rigid2d

---`{ 3, 4 }`, or a table or userdata with `x` and `y`.
---@alias rigid2d.Vector number[]|{ x: number, y: number }|userdata

---`{ x1, y1, x2, y2, ... }`, or a list of vectors.
---@alias rigid2d.Points number[]|rigid2d.Vector[]

---Scale, then rotation, then position.
---@class rigid2d.Transform
---@field position? rigid2d.Vector
---@field angle? number
---@field scale? number above 0

---@class rigid2d.LoadOptions
---@field threads? integer
---@field decode? fun(text: string): any turns each string from `encode` back

---A 2D rigid-body physics engine. docs/reference.md has the whole of each meaning.
---@class rigid2d
---@field version string
---@field simd "avx2"|"sse2"|"neon"|"wasm"|"scalar" the back end in use
local r2 = {}

---@param options? rigid2d.WorldOptions
---@return rigid2d.World
function r2.world(options) end

---A new world that continues from `world:save()`, bit for bit.
---@param save string
---@param options? rigid2d.LoadOptions
---@return rigid2d.World
function r2.load(save, options) end

---Centred on the origin.
---@param radius number
---@return rigid2d.Shape
function r2.circle(radius) end

---Full sizes, centred on the origin. Rounding stays inside them.
---@param width number
---@param height number
---@param rounding? number
---@return rigid2d.Shape
function r2.box(width, height, rounding) end

---Convex, from corners in any order. Rounding grows it.
---@param points rigid2d.Points
---@param rounding? number
---@return rigid2d.Shape
function r2.polygon(points, rounding) end

---The convex polygon around a cloud of points.
---@param points rigid2d.Points
---@return rigid2d.Shape
function r2.hull(points) end

---A solid with any simple outline, concave or not.
---@param points rigid2d.Points
---@param holes? rigid2d.Points[]
---@return rigid2d.Shape
function r2.outline(points, holes) end

---The connected parts of what an odd number of the rings enclose. They may cross, touch or have no area.
---@param rings rigid2d.Points[]
---@return rigid2d.Shape[]
function r2.outlines(rings) end

---A polygon around the origin, from the ellipse's full sizes.
---@param width number
---@param height number
---@return rigid2d.Shape
function r2.ellipse(width, height) end

---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param radius number
---@return rigid2d.Shape
---@overload fun(from: rigid2d.Vector, to: rigid2d.Vector, radius: number): rigid2d.Shape
function r2.capsule(x1, y1, x2, y2, radius) end

---Two-sided, without area.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return rigid2d.Shape
---@overload fun(from: rigid2d.Vector, to: rigid2d.Vector): rigid2d.Shape
function r2.segment(x1, y1, x2, y2) end

---Joined two-sided segments, without area.
---@param points rigid2d.Points
---@param loop? boolean
---@return rigid2d.Shape
function r2.chain(points, loop) end

---A grid of solid cells. A negative height runs the rows toward -y.
---@param rows (string|any[])[]
---@param width number
---@param height? number
---@param solid? string|any[]
---@return rigid2d.Shape
function r2.tiles(rows, width, height, solid) end

---Any constructor, with its arguments by name.
---@param options rigid2d.ShapeOptions
---@return rigid2d.Shape
function r2.shape(options) end

---The normal from a to b, the depth and the contact points; `nil` unless they overlap.
---@param a rigid2d.Shape
---@param transform_a rigid2d.Transform?
---@param b rigid2d.Shape
---@param transform_b? rigid2d.Transform
---@return number? nx
---@return number ny
---@return number depth
---@return number x1
---@return number y1
---@return number? x2
---@return number? y2
function r2.collide(a, transform_a, b, transform_b) end

---The gap, 0 where they overlap, and the closest points.
---@param a rigid2d.Shape
---@param transform_a rigid2d.Transform?
---@param b rigid2d.Shape
---@param transform_b? rigid2d.Transform
---@return number distance
---@return number ax
---@return number ay
---@return number bx
---@return number by
function r2.distance(a, transform_a, b, transform_b) end

---Deterministic: it does not use the platform's C library.
---@param angle number
---@return number
function r2.sin(angle) end

---Deterministic: it does not use the platform's C library.
---@param angle number
---@return number
function r2.cos(angle) end

---Deterministic: it does not use the platform's C library.
---@param y number
---@param x number
---@return number
function r2.atan2(y, x) end

return r2
