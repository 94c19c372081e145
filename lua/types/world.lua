---@meta _

---@class rigid2d.WorldOptions
---@field gravity? rigid2d.Vector none by default
---@field units_per_meter? number fixed; scales tolerances and defaults; 1
---@field substeps? integer the least that any body gets; 4
---@field can_sleep? boolean true
---@field bounce_threshold? number slower impacts do not bounce; 1 m/s
---@field max_speed? number 1000 m/s
---@field sleep_speed? number slower bodies may sleep; 0.05 m/s
---@field push_speed? number the fastest that overlap is undone; 3 m/s
---@field max_angular_speed? number 100,000 rad/s
---@field sweep_depth? number if above 0, the deepest that a body sinks into a static or kinematic one; 0
---@field whole_step_flight? boolean what is in flight moves as if there were one substep; false
---@field layers? string[] fixed, but for `add_layer`; the names besides "default"
---@field fixed_dt? number the step that `update` takes; 1/60
---@field threads? integer 1
---@field data? any

---@class rigid2d.FilterOptions
---@field layers? string|string[] all by default
---@field ignore? rigid2d.Body|rigid2d.Character|(rigid2d.Body|rigid2d.Character)[]
---@field sensors? boolean true by default only where layers are named
---@field inside? boolean a cast that starts in a shape hits it at fraction 0

---A layer's name, or a table.
---@alias rigid2d.Filter string|rigid2d.FilterOptions

---@class rigid2d.Hit
---@field collider rigid2d.Collider
---@field x number
---@field y number
---@field nx number
---@field ny number
---@field fraction number

---@class rigid2d.Material
---@field friction? number
---@field restitution? number

---@class rigid2d.Explosion
---@field position rigid2d.Vector
---@field radius number
---@field impulse number for a unit of the width that a body shows; it falls to 0 at the radius
---@field filter? rigid2d.Filter
---@field shielding? boolean true

---@class rigid2d.BlastHit
---@field body rigid2d.Body
---@field x number
---@field y number
---@field impulse number

---@class rigid2d.Stats
---@field bodies integer
---@field awake integer
---@field colliders integer
---@field contacts integer
---@field joints integer
---@field bytes integer
---@field ms table<string,number> the last step's time by phase
---@field shared_ms number the part of that time in which threads shared the work

---@class rigid2d.SaveOptions
---@field drop_data? boolean leave out `data` that cannot be saved
---@field encode? fun(data: any): string keeps data of other types

---A world's state, in memory.
---@class rigid2d.Checkpoint

---@alias rigid2d.StepCallback fun(dt: number)

---Holds bodies, joints and characters, and moves them.
---@class rigid2d.World
local World = {}

---Harmless twice.
function World:destroy() end

---@return boolean
function World:valid() end

---@return any
function World:data() end

---@param value any
function World:set_data(value) end

---@return number x
---@return number y
function World:gravity() end

---@param x number
---@param y number
---@overload fun(self, gravity: rigid2d.Vector)
function World:set_gravity(x, y) end

---@return number
function World:units_per_meter() end

---@return integer
function World:substeps() end

---@param substeps integer
function World:set_substeps(substeps) end

---@return boolean
function World:can_sleep() end

---@param can_sleep boolean
function World:set_can_sleep(can_sleep) end

---@return number
function World:bounce_threshold() end

---@param bounce_threshold number
function World:set_bounce_threshold(bounce_threshold) end

---@return number
function World:max_speed() end

---@param max_speed number
function World:set_max_speed(max_speed) end

---@return number
function World:sleep_speed() end

---@param sleep_speed number
function World:set_sleep_speed(sleep_speed) end

---@return number
function World:push_speed() end

---@param push_speed number
function World:set_push_speed(push_speed) end

---@return number
function World:max_angular_speed() end

---@param max_angular_speed number
function World:set_max_angular_speed(max_angular_speed) end

---@return number
function World:sweep_depth() end

---@param sweep_depth number
function World:set_sweep_depth(sweep_depth) end

---@return boolean
function World:whole_step_flight() end

---@param whole_step_flight boolean
function World:set_whole_step_flight(whole_step_flight) end

---@return string[]
function World:layers() end

---@return number
function World:fixed_dt() end

---@param fixed_dt number
function World:set_fixed_dt(fixed_dt) end

---@return integer
function World:threads() end

---@param threads integer
function World:set_threads(threads) end

---Advances by `dt` seconds, then clears forces.
---@param dt number
function World:step(dt) end

---Takes the steps of `fixed_dt` that are due, 8 at most.
---@param elapsed number
---@param before_step? rigid2d.StepCallback
---@param after_step? rigid2d.StepCallback
---@return integer steps
function World:update(elapsed, before_step, after_step) end

---@param options? rigid2d.BodyOptions
---@return rigid2d.Body
function World:add_body(options) end

---@param options rigid2d.JointOptions
---@return rigid2d.Joint
function World:add_joint(options) end

---@param options rigid2d.CharacterOptions
---@return rigid2d.Character
function World:add_character(options) end

---In id order.
---@return rigid2d.Body[]
function World:bodies() end

---In id order.
---@return rigid2d.Joint[]
function World:joints() end

---In id order.
---@return rigid2d.Character[]
function World:characters() end

---@param id integer
---@return rigid2d.Body?
function World:body(id) end

---@param id integer
---@return rigid2d.Collider?
function World:collider(id) end

---@param id integer
---@return rigid2d.Joint?
function World:joint(id) end

---@param id integer
---@return rigid2d.Character?
function World:character(id) end

---@param name string
function World:add_layer(name) end

---@param layer_a string
---@param layer_b string
---@return boolean
function World:collides(layer_a, layer_b) end

---@param layer_a string
---@param layer_b string
---@param flag boolean
function World:set_collides(layer_a, layer_b, flag) end

---@return rigid2d.Stats
function World:stats() end

---The events of the last step or update. With layers given, `a` is the collider on `layer_a`.
---
--- - `"begin"`: `a, b, x, y, nx, ny, speed`
--- - `"end"`: `a, b`
--- - `"hit"`: `a, b, x, y, nx, ny, impulse, speed`
--- - `"break"`: `joint`
--- - no kind: `kind, ...` for all of them
---@param kind "begin"|"end"|"hit"
---@param layer_a? string
---@param layer_b? string
---@return fun(): rigid2d.Collider, rigid2d.Collider, number, number, number, number, number, number
---@overload fun(self, kind: "break"): fun(): rigid2d.Joint
---@overload fun(self): fun(): "begin"|"end"|"hit"|"break", any, any, any, any, any, any, any, any
function World:events(kind, layer_a, layer_b) end

---The nearest hit, or `nil`.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param filter? rigid2d.Filter
---@return rigid2d.Collider? collider
---@return number x
---@return number y
---@return number nx
---@return number ny
---@return number fraction
---@overload fun(self, from: rigid2d.Vector, to: rigid2d.Vector, filter?: rigid2d.Filter): rigid2d.Collider?, ...
function World:raycast(x1, y1, x2, y2, filter) end

---Nearest first.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param filter? rigid2d.Filter
---@return rigid2d.Hit[]
---@overload fun(self, from: rigid2d.Vector, to: rigid2d.Vector, filter?: rigid2d.Filter): rigid2d.Hit[]
function World:raycast_all(x1, y1, x2, y2, filter) end

---The nearest hit, or `nil`.
---@param shape rigid2d.Shape
---@param transform rigid2d.Transform?
---@param dx number
---@param dy number
---@param filter? rigid2d.Filter
---@return rigid2d.Collider? collider
---@return number x
---@return number y
---@return number nx
---@return number ny
---@return number fraction
---@overload fun(self, shape: rigid2d.Shape, transform?: table, by: rigid2d.Vector, filter?: rigid2d.Filter): ...
function World:shapecast(shape, transform, dx, dy, filter) end

---In id order.
---@param x number
---@param y number
---@param filter? rigid2d.Filter
---@return rigid2d.Collider[]
---@overload fun(self, point: rigid2d.Vector, filter?: rigid2d.Filter): rigid2d.Collider[]
function World:query_point(x, y, filter) end

---In id order.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param filter? rigid2d.Filter
---@return rigid2d.Collider[]
---@overload fun(self, a: rigid2d.Vector, b: rigid2d.Vector, filter?: rigid2d.Filter): rigid2d.Collider[]
function World:query_box(x1, y1, x2, y2, filter) end

---The colliders with a convex piece whose bounding box overlaps or touches the box, in id order.
---@param x1 number
---@param y1 number
---@param x2 number
---@param y2 number
---@param filter? rigid2d.Filter
---@return rigid2d.Collider[]
---@overload fun(self, a: rigid2d.Vector, b: rigid2d.Vector, filter?: rigid2d.Filter): rigid2d.Collider[]
function World:query_bounds(x1, y1, x2, y2, filter) end

---In id order.
---@param shape rigid2d.Shape
---@param transform? rigid2d.Transform
---@param filter? rigid2d.Filter
---@return rigid2d.Collider[]
function World:query_shape(shape, transform, filter) end

---@param x number
---@param y number
---@param max_distance number
---@param filter? rigid2d.Filter
---@return rigid2d.Collider? collider
---@return number x
---@return number y
---@return number distance
---@overload fun(self, point: rigid2d.Vector, max_distance: number, filter?: rigid2d.Filter): rigid2d.Collider?, ...
function World:nearest(x, y, max_distance, filter) end

---Of the simulation's state, in hexadecimal.
---@return string
function World:hash() end

---A copy in memory; `old` is reused.
---@param old? rigid2d.Checkpoint
---@return rigid2d.Checkpoint
function World:checkpoint(old) end

---@param checkpoint rigid2d.Checkpoint
function World:restore(checkpoint) end

---A portable string for `r2.load`.
---@param options? rigid2d.SaveOptions
---@return string
function World:save(options) end

---@param drawer rigid2d.Drawer
---@param options? rigid2d.DrawOptions
function World:draw(drawer, options) end

---@param layer_a string
---@param layer_b string
---@return rigid2d.Material?
function World:material(layer_a, layer_b) end

---Replaces the mixed values for that pair of layers; `nil` removes the rule.
---@param layer_a string
---@param layer_b string
---@param material? rigid2d.Material
function World:set_material(layer_a, layer_b, material) end

---Pushes the bodies that the blast reaches, and lists them in id order.
---@param options rigid2d.Explosion
---@return rigid2d.BlastHit[]
function World:explode(options) end

---The contacts that may push in the next step, and have a collider with `review`. `a` is the one on `layer_a`.
---@param layer_a? string
---@param layer_b? string
---@return fun(): rigid2d.Contact, number, number, number, number rows contact, separation, speed, normal
function World:pending(layer_a, layer_b) end
