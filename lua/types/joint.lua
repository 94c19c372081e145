---@meta _

---@alias rigid2d.JointType "revolute"|"prismatic"|"wheel"|"distance"|"rope"|"weld"|"mouse"|"motor"|"gear"|"pulley"

---@class rigid2d.MotorOptions
---@field speed? number
---@field max_torque? number which a turning motor needs
---@field max_force? number which a prismatic joint's motor and a winch need

---Either `hertz` and `damping_ratio`, or `stiffness` and `damping`.
---@class rigid2d.SpringOptions
---@field hertz? number
---@field damping_ratio? number
---@field stiffness? number
---@field damping? number
---@field target? number where it rests; by default the joint's zero, or its length

---@class rigid2d.Offset
---@field x? number
---@field y? number
---@field angle? number

---Anchors and axes are in world space, as the bodies stand now.
---@class rigid2d.JointOptions
---@field type rigid2d.JointType fixed
---@field a? rigid2d.Body|rigid2d.Character fixed; the world by default
---@field b? rigid2d.Body|rigid2d.Character fixed; required, but for a gear over joints
---@field joint_a? rigid2d.Joint fixed; gear
---@field joint_b? rigid2d.Joint fixed; gear
---@field axis? rigid2d.Vector fixed; prismatic, wheel
---@field anchor? rigid2d.Vector revolute, prismatic, wheel, weld, mouse
---@field anchor_a? rigid2d.Vector distance, rope, pulley; or in place of `anchor`
---@field anchor_b? rigid2d.Vector distance, rope, pulley; or in place of `anchor`
---@field ground_a? rigid2d.Vector pulley
---@field ground_b? rigid2d.Vector pulley
---@field limits? number[] `{ low, high }`; revolute, prismatic, wheel, distance
---@field motor? rigid2d.MotorOptions revolute, prismatic, wheel, distance, rope
---@field spring? rigid2d.SpringOptions revolute, prismatic, wheel, distance, weld, mouse
---@field length? number distance, rope
---@field target? rigid2d.Vector mouse
---@field max_force? number mouse, motor
---@field max_torque? number motor
---@field velocity? rigid2d.Vector motor
---@field angular_velocity? number motor
---@field ratio? number gear, pulley
---@field reference_angle? number revolute, prismatic, weld
---@field offset? number[]|rigid2d.Offset `{ x, y, angle }`; motor
---@field enabled? boolean true
---@field collide_connected? boolean
---@field break_force? number
---@field break_torque? number
---@field data? any

---A constraint between two bodies. An option that its type lacks is an error.
---@class rigid2d.Joint
local Joint = {}

---Harmless twice.
function Joint:destroy() end

---@return boolean
function Joint:valid() end

---@return any
function Joint:data() end

---@param value any
function Joint:set_data(value) end

---A serial number, never used twice on one timeline.
---@return integer
function Joint:id() end

---@return rigid2d.World
function Joint:world() end

---`nil` for the world.
---@return rigid2d.Body?
function Joint:a() end

---@return rigid2d.Body
function Joint:b() end

---@return rigid2d.JointType
function Joint:type() end

---@return number x
---@return number y
function Joint:axis() end

---@return number x
---@return number y
function Joint:anchor() end

---@param x number
---@param y number
---@overload fun(self, anchor: rigid2d.Vector)
function Joint:set_anchor(x, y) end

---@return number x
---@return number y
function Joint:anchor_a() end

---@param x number
---@param y number
---@overload fun(self, anchor_a: rigid2d.Vector)
function Joint:set_anchor_a(x, y) end

---@return number x
---@return number y
function Joint:anchor_b() end

---@param x number
---@param y number
---@overload fun(self, anchor_b: rigid2d.Vector)
function Joint:set_anchor_b(x, y) end

---@return number x
---@return number y
function Joint:ground_a() end

---@param x number
---@param y number
---@overload fun(self, ground_a: rigid2d.Vector)
function Joint:set_ground_a(x, y) end

---@return number x
---@return number y
function Joint:ground_b() end

---@param x number
---@param y number
---@overload fun(self, ground_b: rigid2d.Vector)
function Joint:set_ground_b(x, y) end

---@return number[]?
function Joint:limits() end

---`nil` turns it off.
---@param limits? number[]
function Joint:set_limits(limits) end

---@return rigid2d.MotorOptions?
function Joint:motor() end

---`nil` turns it off.
---@param motor? rigid2d.MotorOptions
function Joint:set_motor(motor) end

---@return rigid2d.SpringOptions?
function Joint:spring() end

---`nil` turns it off.
---@param spring? rigid2d.SpringOptions
function Joint:set_spring(spring) end

---@return number
function Joint:length() end

---`nil` goes back to the default.
---@param length? number
function Joint:set_length(length) end

---@return number x
---@return number y
function Joint:target() end

---@param x number
---@param y number
---@overload fun(self, target: rigid2d.Vector)
function Joint:set_target(x, y) end

---@return number?
function Joint:max_force() end

---`nil` goes back to the default.
---@param max_force? number
function Joint:set_max_force(max_force) end

---@return number?
function Joint:max_torque() end

---`nil` goes back to the default.
---@param max_torque? number
function Joint:set_max_torque(max_torque) end

---@return number x
---@return number y
function Joint:velocity() end

---@param x number
---@param y number
---@overload fun(self, velocity: rigid2d.Vector)
function Joint:set_velocity(x, y) end

---@return number
function Joint:angular_velocity() end

---@param angular_velocity number
function Joint:set_angular_velocity(angular_velocity) end

---@return number
function Joint:ratio() end

---@param ratio number
function Joint:set_ratio(ratio) end

---@return boolean
function Joint:collide_connected() end

---@param collide_connected boolean
function Joint:set_collide_connected(collide_connected) end

---@return number?
function Joint:break_force() end

---`nil` turns it off.
---@param break_force? number
function Joint:set_break_force(break_force) end

---@return number?
function Joint:break_torque() end

---`nil` turns it off.
---@param break_torque? number
function Joint:set_break_torque(break_torque) end

---On b, as the mean over the last step.
---@return number fx
---@return number fy
---@return number torque
function Joint:reaction() end

---In world space.
---@return number ax
---@return number ay
---@return number bx
---@return number by
function Joint:anchors() end

---@return number
function Joint:angle() end

---@return number
function Joint:translation() end

---@return number
function Joint:speed() end

---@param speed number
function Joint:set_motor_speed(speed) end

---@return boolean
function Joint:enabled() end

---@param enabled boolean
function Joint:set_enabled(enabled) end

---@return number
function Joint:reference_angle() end

---@param reference_angle number
function Joint:set_reference_angle(reference_angle) end

---@return number[]?
function Joint:offset() end

---`nil` turns it off.
---@param offset? number[]|rigid2d.Offset
function Joint:set_offset(offset) end

---Of a gear over joints.
---@return rigid2d.Joint?
function Joint:joint_a() end

---Of a gear over joints.
---@return rigid2d.Joint?
function Joint:joint_b() end

---The motor's force or torque, as the mean over the last step.
---@return number
function Joint:motor_effort() end
