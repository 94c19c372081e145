---@meta _

---@class rigid2d.CharacterOptions
---@field shape rigid2d.Shape with some area
---@field position? rigid2d.Vector
---@field up? rigid2d.Vector against gravity by default; with neither, nothing is floor
---@field max_slope? number radians; pi / 4
---@field step_height? number 0
---@field snap? number how far down it follows the ground; 0.1 m
---@field push_force? number the most that it gives dynamic bodies
---@field mass? number makes it weigh on its ground, get shoved, and keep to its ropes
---@field layer? string
---@field group? integer
---@field data? any

---A body that goes where it is told. It shares its body's id, data and lifetime.
---@class rigid2d.Character
local Character = {}

---Harmless twice.
function Character:destroy() end

---@return boolean
function Character:valid() end

---@return any
function Character:data() end

---@param value any
function Character:set_data(value) end

---A serial number, never used twice on one timeline.
---@return integer
function Character:id() end

---@return rigid2d.World
function Character:world() end

---@return rigid2d.Shape
function Character:shape() end

---@param shape rigid2d.Shape
function Character:set_shape(shape) end

---@return number x
---@return number y
function Character:position() end

---@param x number
---@param y number
---@overload fun(self, position: rigid2d.Vector)
function Character:set_position(x, y) end

---@return number x
---@return number y
function Character:up() end

---`nil` goes back to the default.
---@param x? number
---@param y? number
---@overload fun(self, up: rigid2d.Vector)
function Character:set_up(x, y) end

---@return number
function Character:max_slope() end

---@param max_slope number
function Character:set_max_slope(max_slope) end

---@return number
function Character:step_height() end

---@param step_height number
function Character:set_step_height(step_height) end

---@return number
function Character:snap() end

---`nil` goes back to the default.
---@param snap? number
function Character:set_snap(snap) end

---@return number
function Character:push_force() end

---`nil` goes back to the default.
---@param push_force? number
function Character:set_push_force(push_force) end

---@return number?
function Character:mass() end

---`nil` makes its body kinematic again.
---@param mass? number
function Character:set_mass(mass) end

---@return boolean
function Character:enabled() end

---@param enabled boolean
function Character:set_enabled(enabled) end

---@return string
function Character:layer() end

---@param layer string
function Character:set_layer(layer) end

---@return integer
function Character:group() end

---@param group integer
function Character:set_group(group) end

---Moves at once, sliding along what it meets, and gives the motion achieved.
---@param dx number
---@param dy number
---@return number dx
---@return number dy
---@overload fun(self, motion: rigid2d.Vector): number, number
function Character:move(dx, dy) end

---From the last move. The normal points out of the surface.
---@return rigid2d.Collider? collider
---@return number nx
---@return number ny
function Character:on_ground() end

---From the last move. The normal points out of the surface.
---@return rigid2d.Collider? collider
---@return number nx
---@return number ny
function Character:on_wall() end

---From the last move. The normal points out of the surface.
---@return rigid2d.Collider? collider
---@return number nx
---@return number ny
function Character:on_ceiling() end

---Whether that shape has room here.
---@param shape rigid2d.Shape
---@return boolean
function Character:fits(shape) end

---The collider that pins it.
---@return rigid2d.Collider?
function Character:crushed() end

---Falls through the one-way platform under it.
function Character:drop_through() end

---Iterates `other, x, y, nx, ny, impulse`, as for its body.
---@param filter? rigid2d.Filter
---@return rigid2d.ContactLoop
function Character:contacts(filter) end

---The first collider that `contacts` would give.
---@param filter? rigid2d.Filter
---@return rigid2d.Collider?
function Character:touching(filter) end

---The pose between the last two steps, for drawing after `update`.
---@return number x
---@return number y
---@return number angle
function Character:interpolated() end

---@return rigid2d.Body
function Character:body() end
