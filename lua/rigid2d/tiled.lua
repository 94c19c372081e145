-- Turns a map of the Tiled editor into bodies. docs/tiled.md has the rules.
--
-- files, xml and tile_data decode; map, tilesets, objects and properties bring every format to one form; grid, affine
-- and geometry place shapes as Tiled draws them; parts, batches, tile_layer and object_layer build on a site.
local Files = require "rigid2d.tiled.files"
local Site = require "rigid2d.tiled.site"
local check = require "rigid2d.tiled.check"
local object_layer = require "rigid2d.tiled.object_layer"
local read_map = require("rigid2d.tiled.map").read
local tile_layer = require "rigid2d.tiled.tile_layer"

local tiled = {}

---@class rigid2d.tiled.Options
---@field solid? string[] names of layers or groups whose every tile and object collides
---@field scale? number world units to a pixel of the map; 1
---@field y_up? boolean negates y
---@field position? rigid2d.Vector of the map's origin in the world
---@field read? rigid2d.tiled.Read from a path to its bytes; by default LÖVE's, or that of `io`

---@class rigid2d.tiled.Settings
---@field solid table<string, boolean>
---@field scale number
---@field y_up boolean
---@field x number
---@field y number
---@field read? rigid2d.tiled.Read

---An object of the map, in world units.
---@class rigid2d.tiled.Object
---@field id integer
---@field name string
---@field class string
---@field x number of the point that Tiled turns it about, which is its body's origin
---@field y number
---@field angle number
---@field width number
---@field height number
---@field properties table<string, any> with those of its template and its tile
---@field body? rigid2d.Body if it collides

---@class rigid2d.tiled.Level
---@field bodies rigid2d.Body[] all that were made
---@field objects rigid2d.tiled.Object[] all, solid or not
---@field layers table<string, rigid2d.Collider[]> of each tile layer, by its name
local Level = {}
Level.__index = Level

local function check_self(level, method)
  if getmetatable(level) ~= Level then error(("level:%s: self must be a level; call it with ':'"):format(method), 3) end
end

---The first object of that name.
---@param name string
---@return rigid2d.tiled.Object?
function Level:find(name)
  check_self(self, "find")
  if type(name) ~= "string" then error("level:find: name must be a string, got " .. check.describe(name), 2) end
  for _, object in ipairs(self.objects) do
    if object.name == name then return object end
  end
end

---Destroys its bodies. It is harmless twice.
function Level:destroy()
  check_self(self, "destroy")
  for _, body in ipairs(self.bodies) do
    body:destroy()
  end
end

local OPTIONS = { solid = true, scale = true, y_up = true, position = true, read = true }

local function read_solid(options)
  local names = {}
  for key, name in pairs(check.table(options, "solid", {})) do
    if type(key) ~= "number" or type(name) ~= "string" then check.fail "solid must be a list of layers' names" end
    names[name] = true
  end
  return names
end

local function read_position(position)
  local indexed, x, y = pcall(function()
    if type(position) == "table" and position[1] then return position[1], position[2] end
    return position.x, position.y
  end)
  if not (indexed and check.is_finite(x) and check.is_finite(y)) then
    check.refuse("position", position, "a vector of two finite numbers")
  end
  return x, y
end

---@return rigid2d.tiled.Settings
local function read_settings(given)
  local options = check.table({ options = given }, "options", {})
  for name in pairs(options) do
    check.choice("an option's name", name, OPTIONS)
  end
  local y_up, read = options.y_up, options.read
  if y_up ~= nil and type(y_up) ~= "boolean" then check.refuse("y_up", y_up, "true or false") end
  if read ~= nil and type(read) ~= "function" then check.refuse("read", read, "a function") end
  local x, y = read_position(options.position == nil and { 0, 0 } or options.position)
  local scale = check.positive(options, "scale", 1)
  return { solid = read_solid(options), scale = scale, y_up = y_up == true, x = x, y = y, read = read }
end

local function append(list, items)
  for _, item in ipairs(items) do
    list[#list + 1] = item
  end
  return list
end

local function build(map, site)
  local level = { bodies = site.bodies, objects = {}, layers = {} }
  for _, layer in ipairs(map.layers) do
    if layer.chunks then
      local colliders = check.within(layer.place, tile_layer.build, layer, map, site)
      level.layers[layer.name] = append(level.layers[layer.name] or {}, colliders)
    elseif layer.objects then
      append(level.objects, check.within(layer.place, object_layer.build, layer, map, site))
    end
  end
  return setmetatable(level, Level)
end

local function load_level(world, given, settings)
  local files, is_path = Files.new(settings.read), type(given) == "string"
  local map = read_map(is_path and files:open(given) or given, files, is_path and given or "", settings.solid)
  -- Only the world can judge an option or a limit. Going back, unlike destroying, also returns the ids that were used.
  local before = world:checkpoint()
  local ok, level = pcall(build, map, Site.new(world, settings))
  if ok then return level end
  world:restore(before)
  error(level, 0)
end

local function is_love_world(value)
  local ok, is_world = pcall(function() return value:typeOf "World" end)
  return ok and is_world == true
end

local function check_and_load(world, map, options, ...)
  if is_love_world(world) then
    check.fail "world is a love.physics World, but must come from r2.world; with love.physics, load the map with STI"
  end
  if type(world) ~= "userdata" or not pcall(function() return assert(world.add_body) end) then
    check.refuse("world", world, "a world")
  end
  if not world:valid() then check.fail "the world was destroyed" end
  if type(map) ~= "string" and type(map) ~= "table" then check.refuse("map", map, "a path or a map's table") end
  if ... ~= nil then check.fail "it takes at most 3 arguments" end
  return check.within(type(map) == "string" and map or "the map", load_level, world, map, read_settings(options))
end

---Adds a map's bodies to the world. After an error, the world is as it was.
---@param world rigid2d.World
---@param map string|table the path of a .tmx, .tmj, .json or .lua file, or such a file's table
---@param options? rigid2d.tiled.Options
---@return rigid2d.tiled.Level
function tiled.load(world, map, options, ...)
  local ok, level = pcall(check_and_load, world, map, options, ...)
  if not ok then error("rigid2d.tiled.load: " .. tostring(level), 2) end
  return level
end

return tiled
