---@meta _

---@alias rigid2d.BodyType "dynamic"|"static"|"kinematic"

---With a `shape`, it takes a collider's options too.
---@class rigid2d.BodyOptions: rigid2d.ColliderOptions
---@field type? rigid2d.BodyType "dynamic"
---@field position? rigid2d.Vector of the origin
---@field angle? number radians
---@field scale? number resizes every collider; 1
---@field velocity? rigid2d.Vector of the centre of mass
---@field angular_velocity? number
---@field mass? number from the colliders by default
---@field inertia? number from the colliders by default
---@field local_center? rigid2d.Vector from the colliders by default
---@field linear_damping? number
---@field angular_damping? number
---@field gravity_scale? number 1
---@field fixed_rotation? boolean
---@field bullet? boolean does not tunnel through dynamic bodies either
---@field can_sleep? boolean true
---@field awake? boolean true
---@field enabled? boolean true

---A rigid body.
---@class rigid2d.Body
local Body = {}

---Harmless twice.
function Body:destroy() end

---@return boolean
function Body:valid() end

---@return any
function Body:data() end

---@param value any
function Body:set_data(value) end

---A serial number, never used twice on one timeline.
---@return integer
function Body:id() end

---@return rigid2d.World
function Body:world() end

---@return rigid2d.BodyType
function Body:type() end

---@param type rigid2d.BodyType
function Body:set_type(type) end

---@return number x
---@return number y
function Body:position() end

---@param x number
---@param y number
---@overload fun(self, position: rigid2d.Vector)
function Body:set_position(x, y) end

---@return number
function Body:angle() end

---@param angle number
function Body:set_angle(angle) end

---@return number
function Body:scale() end

---@param scale number
function Body:set_scale(scale) end

---@return number x
---@return number y
function Body:velocity() end

---@param x number
---@param y number
---@overload fun(self, velocity: rigid2d.Vector)
function Body:set_velocity(x, y) end

---@return number
function Body:angular_velocity() end

---@param angular_velocity number
function Body:set_angular_velocity(angular_velocity) end

---@return number
function Body:mass() end

---`nil` goes back to the default.
---@param mass? number
function Body:set_mass(mass) end

---@return number
function Body:inertia() end

---`nil` goes back to the default.
---@param inertia? number
function Body:set_inertia(inertia) end

---@return number x
---@return number y
function Body:local_center() end

---`nil` goes back to the default.
---@param x? number
---@param y? number
---@overload fun(self, local_center: rigid2d.Vector)
function Body:set_local_center(x, y) end

---@return number
function Body:linear_damping() end

---@param linear_damping number
function Body:set_linear_damping(linear_damping) end

---@return number
function Body:angular_damping() end

---@param angular_damping number
function Body:set_angular_damping(angular_damping) end

---@return number
function Body:gravity_scale() end

---@param gravity_scale number
function Body:set_gravity_scale(gravity_scale) end

---@return boolean
function Body:fixed_rotation() end

---@param fixed_rotation boolean
function Body:set_fixed_rotation(fixed_rotation) end

---@return boolean
function Body:bullet() end

---@param bullet boolean
function Body:set_bullet(bullet) end

---@return boolean
function Body:can_sleep() end

---@param can_sleep boolean
function Body:set_can_sleep(can_sleep) end

---@return boolean
function Body:awake() end

---@param awake boolean
function Body:set_awake(awake) end

---@return boolean
function Body:enabled() end

---@param enabled boolean
function Body:set_enabled(enabled) end

---Lasts for one step.
---@param fx number
---@param fy number
---@overload fun(self, force: rigid2d.Vector)
function Body:add_force(fx, fy) end

---Lasts for one step.
---@param torque number
function Body:add_torque(torque) end

---`pos` is an offset from the centre of mass, along the world's axes.
---@param fx number
---@param fy number
---@param px number
---@param py number
---@overload fun(self, force: rigid2d.Vector, pos: rigid2d.Vector)
function Body:add_force_at_pos(fx, fy, px, py) end

---@param fx number
---@param fy number
---@param x number
---@param y number
---@overload fun(self, force: rigid2d.Vector, point: rigid2d.Vector)
function Body:add_force_at_world_point(fx, fy, x, y) end

---Changes the velocity at once.
---@param jx number
---@param jy number
---@overload fun(self, impulse: rigid2d.Vector)
function Body:add_impulse(jx, jy) end

---Changes the angular velocity at once.
---@param impulse number
function Body:add_angular_impulse(impulse) end

---`pos` is an offset from the centre of mass, along the world's axes.
---@param jx number
---@param jy number
---@param px number
---@param py number
---@overload fun(self, impulse: rigid2d.Vector, pos: rigid2d.Vector)
function Body:add_impulse_at_pos(jx, jy, px, py) end

---@param jx number
---@param jy number
---@param x number
---@param y number
---@overload fun(self, impulse: rigid2d.Vector, point: rigid2d.Vector)
function Body:add_impulse_at_world_point(jx, jy, x, y) end

---What is waiting for the next step.
---@return number fx
---@return number fy
function Body:force() end

---What is waiting for the next step.
---@return number
function Body:torque() end

---In world space.
---@return number x
---@return number y
function Body:center_of_mass() end

---Of a point in world space.
---@param x number
---@param y number
---@return number vx
---@return number vy
---@overload fun(self, point: rigid2d.Vector): number, number
function Body:velocity_at(x, y) end

---@return number min_x
---@return number min_y
---@return number max_x
---@return number max_y
function Body:aabb() end

---From the coordinates of its shapes, before its scale.
---@param x number
---@param y number
---@return number x
---@return number y
---@overload fun(self, point: rigid2d.Vector): number, number
function Body:to_world(x, y) end

---To the coordinates of its shapes, before its scale.
---@param x number
---@param y number
---@return number x
---@return number y
---@overload fun(self, point: rigid2d.Vector): number, number
function Body:to_local(x, y) end

---@return number x
---@return number y
---@return number angle
function Body:pose() end

---The pose between the last two steps, for drawing after `update`.
---@return number x
---@return number y
---@return number angle
function Body:interpolated() end

---A kinematic body travels there during the next step, then stops.
---@param x number
---@param y number
---@param angle? number
---@overload fun(self, position: rigid2d.Vector, angle?: number)
function Body:move_to(x, y, angle) end

---Falls through the one-way platform under it.
function Body:drop_through() end

---@param options rigid2d.ColliderOptions
---@return rigid2d.Collider
function Body:add_collider(options) end

---The first.
---@return rigid2d.Collider?
function Body:collider() end

---@return rigid2d.Collider[]
function Body:colliders() end

---@return rigid2d.Joint[]
function Body:joints() end

---@return rigid2d.Character?
function Body:character() end

---Iterates `other, x, y, nx, ny, impulse`, a row per touching surface. The normal points toward `other`.
---@param filter? rigid2d.Filter
---@return rigid2d.ContactLoop
function Body:contacts(filter) end

---The first collider that `contacts` would give.
---@param filter? rigid2d.Filter
---@return rigid2d.Collider?
function Body:touching(filter) end

---Moves it with every dynamic body that is jointed to it, as one rigid piece.
---@param x number
---@param y number
---@param angle? number
---@overload fun(self, position: rigid2d.Vector, angle?: number)
function Body:teleport(x, y, angle) end

---Whether the two have no exception. Layers, groups and joints may still keep them apart.
---@param other rigid2d.Body|rigid2d.Character
---@return boolean
function Body:collides(other) end

---@param other rigid2d.Body|rigid2d.Character
---@param flag boolean
function Body:set_collides(other, flag) end
