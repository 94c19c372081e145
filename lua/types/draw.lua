---@meta _

---@alias rigid2d.Style "static"|"kinematic"|"awake"|"asleep"|"sensor"|"joint"|"contact"|"aabb"|"center"

---Called in world space. One that is left out is not drawn. A capsule is a polygon of two points.
---@class rigid2d.Drawer
---@field circle? fun(x: number, y: number, r: number, angle: number, style: rigid2d.Style, collider?: rigid2d.Collider)
---@field polygon? fun(points: number[], rounding: number, style: rigid2d.Style, collider?: rigid2d.Collider)
---@field line? fun(x1: number, y1: number, x2: number, y2: number, style: rigid2d.Style, collider?: rigid2d.Collider)

---@class rigid2d.DrawOptions
---@field joints? boolean
---@field contacts? boolean
---@field aabbs? boolean
---@field centers? boolean
---@field view? number[] `{ x1, y1, x2, y2 }`; what is outside is left out
