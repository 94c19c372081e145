---@meta _

---@class rigid2d.Fluid
---@field density number
---@field drag? number per second; 1
---@field flow? rigid2d.Vector in the frame of the fluid's body

---Either `acceleration`, or a pull of `strength / distance ^ falloff`. Vectors are in the frame of the field's body.
---@class rigid2d.Field
---@field acceleration? rigid2d.Vector
---@field strength? number
---@field falloff? 0|1|2 0
---@field center? rigid2d.Vector

---@class rigid2d.ColliderOptions
---@field shape? rigid2d.Shape which `add_collider` requires
---@field density? number mass per square unit; 1
---@field friction? number 0.6
---@field restitution? number from 0 to 10; 0
---@field rolling_resistance? number acts on round shapes
---@field surface_speed? number makes a conveyor
---@field sensor? boolean reports overlaps, and pushes nothing
---@field one_way? rigid2d.Vector solid only to what comes from that side, in the body's frame
---@field hit_threshold? number the impulse above which a "hit" is reported
---@field hit_speed? number the speed of landing above which a "hit" is reported
---@field fluid? rigid2d.Fluid on a sensor
---@field field? rigid2d.Field on a sensor
---@field review? boolean whether `world:pending` lists its contacts
---@field enabled? boolean true
---@field layer? string "default"
---@field group? integer colliders that share one above 0 ignore each other
---@field data? any

---@alias rigid2d.ContactLoop fun(): rigid2d.Collider, number, number, number, number, number

---One shape on a body.
---@class rigid2d.Collider
local Collider = {}

---Harmless twice.
function Collider:destroy() end

---@return boolean
function Collider:valid() end

---@return any
function Collider:data() end

---@param value any
function Collider:set_data(value) end

---A serial number, never used twice on one timeline.
---@return integer
function Collider:id() end

---@return rigid2d.World
function Collider:world() end

---@return rigid2d.Shape
function Collider:shape() end

---@param shape rigid2d.Shape
function Collider:set_shape(shape) end

---@return number
function Collider:density() end

---@param density number
function Collider:set_density(density) end

---@return number
function Collider:friction() end

---@param friction number
function Collider:set_friction(friction) end

---@return number
function Collider:restitution() end

---@param restitution number
function Collider:set_restitution(restitution) end

---@return number
function Collider:rolling_resistance() end

---@param rolling_resistance number
function Collider:set_rolling_resistance(rolling_resistance) end

---@return number
function Collider:surface_speed() end

---@param surface_speed number
function Collider:set_surface_speed(surface_speed) end

---@return boolean
function Collider:sensor() end

---@param sensor boolean
function Collider:set_sensor(sensor) end

---@return number? x
---@return number? y
function Collider:one_way() end

---`nil` turns it off.
---@param x? number
---@param y? number
---@overload fun(self, one_way: rigid2d.Vector)
function Collider:set_one_way(x, y) end

---@return number?
function Collider:hit_threshold() end

---`nil` turns it off.
---@param hit_threshold? number
function Collider:set_hit_threshold(hit_threshold) end

---@return string
function Collider:layer() end

---@param layer string
function Collider:set_layer(layer) end

---@return integer
function Collider:group() end

---@param group integer
function Collider:set_group(group) end

---@return rigid2d.Body
function Collider:body() end

---A flat list, in world space.
---@return number[]
function Collider:vertices() end

---@return number min_x
---@return number min_y
---@return number max_x
---@return number max_y
function Collider:aabb() end

---In world space. The boundary counts.
---@param x number
---@param y number
---@return boolean
---@overload fun(self, point: rigid2d.Vector): boolean
function Collider:contains(x, y) end

---Iterates `other, x, y, nx, ny, impulse`, a row per touching surface. The normal points toward `other`.
---@param filter? rigid2d.Filter
---@return rigid2d.ContactLoop
function Collider:contacts(filter) end

---The first collider that `contacts` would give.
---@param filter? rigid2d.Filter
---@return rigid2d.Collider?
function Collider:touching(filter) end

---A cell of tiles: the value given if it was a number or has a shape; otherwise `true`, or `false` where it is empty.
---@param row integer
---@param column integer
---@return number|string|boolean
function Collider:tile(row, column) end

---Changes one cell of this collider's tiles, and wakes only what is near.
---@param row integer
---@param column integer
---@param value number|string|boolean
function Collider:set_tile(row, column, value) end

---The cell of its tiles that holds a point of the world, or `nil` outside the map.
---@param x number
---@param y number
---@return integer? row
---@return integer column
---@overload fun(self, point: rigid2d.Vector): integer?, integer
function Collider:cell_at(x, y) end

---@return number?
function Collider:hit_speed() end

---`nil` turns it off.
---@param hit_speed? number
function Collider:set_hit_speed(hit_speed) end

---@return rigid2d.Fluid?
function Collider:fluid() end

---`nil` turns it off.
---@param fluid? rigid2d.Fluid
function Collider:set_fluid(fluid) end

---@return rigid2d.Field?
function Collider:field() end

---`nil` turns it off.
---@param field? rigid2d.Field
function Collider:set_field(field) end

---@return boolean
function Collider:review() end

---@param review boolean
function Collider:set_review(review) end

---@return boolean
function Collider:enabled() end

---@param enabled boolean
function Collider:set_enabled(enabled) end
