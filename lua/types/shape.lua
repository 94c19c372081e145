---@meta _

---@alias rigid2d.ShapeType "circle"|"box"|"polygon"|"outline"|"capsule"|"segment"|"chain"|"tiles"

---@class rigid2d.ShapeOptions
---@field type rigid2d.ShapeType|"hull"|"ellipse"
---@field radius? number circle, capsule
---@field width? number box, ellipse, tiles
---@field height? number box, ellipse, tiles
---@field rounding? number box, polygon
---@field points? rigid2d.Points polygon, hull, outline, chain
---@field holes? rigid2d.Points[] outline
---@field x1? number capsule, segment
---@field y1? number capsule, segment
---@field x2? number capsule, segment
---@field y2? number capsule, segment
---@field loop? boolean chain
---@field rows? (string|any[])[] tiles
---@field cells? (number|string|boolean)[] tiles: one flat list, in place of `rows`
---@field columns? integer tiles: with `cells`
---@field solid? string|any[] tiles
---@field shapes? table<number|string|boolean, rigid2d.Shape|rigid2d.Shape[]> tiles: a cell's shape, by its value

---@class rigid2d.StretchingTransform
---@field position? rigid2d.Vector
---@field angle? number
---@field scale? number|rigid2d.Vector two factors stretch, and a negative one mirrors

---An immutable value, shared freely between bodies and worlds.
---@class rigid2d.Shape
local Shape = {}

---@return rigid2d.ShapeType
function Shape:type() end

---@return number
function Shape:area() end

---@return number x
---@return number y
function Shape:centroid() end

---The moment about the centroid. Segments and chains count as thin rods.
---@param mass number
---@return number
function Shape:inertia(mass) end

---@param density number
---@return number mass
---@return number inertia
---@return number cx
---@return number cy
function Shape:mass_properties(density) end

---A copy whose centroid is the origin, and what was subtracted.
---@return rigid2d.Shape copy
---@return number cx
---@return number cy
function Shape:centered() end

---@param transform rigid2d.Transform|rigid2d.StretchingTransform
---@return rigid2d.Shape
function Shape:transformed(transform) end

---The connected parts on each side of an endless line.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@return rigid2d.Shape[] left
---@return rigid2d.Shape[] right
---@overload fun(self, start: rigid2d.Vector, finish: rigid2d.Vector): rigid2d.Shape[], rigid2d.Shape[]
function Shape:split(x1, y1, x2, y2) end

---The connected parts of what is not in `other`.
---@param other rigid2d.Shape
---@param transform? rigid2d.Transform places `other`
---@return rigid2d.Shape[]
function Shape:subtract(other, transform) end

---The connected parts of what is in either shape.
---@param other rigid2d.Shape
---@param transform? rigid2d.Transform places `other`
---@return rigid2d.Shape[]
function Shape:union(other, transform) end

---The connected parts of what is in both shapes.
---@param other rigid2d.Shape
---@param transform? rigid2d.Transform places `other`
---@return rigid2d.Shape[]
function Shape:intersect(other, transform) end

---Its convex pieces.
---@return rigid2d.Shape[]
function Shape:pieces() end

---An outline's holes, as flat lists.
---@return number[][]
function Shape:holes() end

---A flat list; corners run counter-clockwise.
---@param transform? rigid2d.Transform
---@return number[]
function Shape:vertices(transform) end

---@param transform? rigid2d.Transform
---@return number min_x
---@return number min_y
---@return number max_x
---@return number max_y
function Shape:aabb(transform) end

---The boundary counts.
---@param x number
---@param y number
---@param transform? rigid2d.Transform
---@return boolean
---@overload fun(self, point: rigid2d.Vector, transform?: rigid2d.Transform): boolean
function Shape:contains(x, y, transform) end

---A circle's or capsule's radius, or a box's or polygon's rounding.
---@return number
function Shape:radius() end

---A box's own sizes; for other shapes, those of the bounds.
---@return number width
---@return number height
function Shape:size() end

---@param drawer rigid2d.Drawer
---@param transform? rigid2d.Transform
function Shape:draw(drawer, transform) end
