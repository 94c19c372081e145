---@meta _

---Two colliders in contact, from `world:pending`. An edit lasts until they part.
---@class rigid2d.Contact
local Contact = {}

---@return rigid2d.Collider
function Contact:a() end

---@return rigid2d.Collider
function Contact:b() end

---Whether the two are still in this contact.
---@return boolean
function Contact:valid() end

---Whether no step has solved it yet.
---@return boolean
function Contact:is_new() end

---From a to b.
---@return number x
---@return number y
function Contact:normal() end

---A flat list of one or two, in world space.
---@return number[]
function Contact:points() end

---Below 0 is overlap.
---@return number
function Contact:separation() end

---Of the approach.
---@return number
function Contact:speed() end

---Of the last step, for each point.
---@return number normal
---@return number tangent
---@return number? second_normal
---@return number? second_tangent
function Contact:impulses() end

---@return boolean
function Contact:enabled() end

---@param enabled boolean
function Contact:set_enabled(enabled) end

---@return number
function Contact:friction() end

---@param friction number
function Contact:set_friction(friction) end

---@return number
function Contact:restitution() end

---@param restitution number
function Contact:set_restitution(restitution) end

---@return number
function Contact:surface_speed() end

---@param surface_speed number
function Contact:set_surface_speed(surface_speed) end
