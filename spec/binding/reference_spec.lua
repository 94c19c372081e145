-- Keeps lua/types and docs/reference.md in step with what the module really has.
local r2 = require "rigid2d"
local svg = require "rigid2d.svg"

local function read(path)
  local file = assert(io.open(path))
  local text = file:read "*a"
  file:close()
  return text
end

local function set_of(text, ...)
  local set = {}
  for _, pattern in ipairs { ... } do
    for name in text:gmatch(pattern) do
      set[name] = true
    end
  end
  return set
end

local function add_keys(set, source)
  for name in pairs(source) do
    if type(name) == "string" and not name:find "^__" then set[name] = true end
  end
  return set
end

local function missing(wanted, present)
  local names = {}
  for name in pairs(wanted) do
    if not present[name] then names[#names + 1] = name end
  end
  table.sort(names)
  return table.concat(names, " ")
end

local function assert_same_names(real, written)
  assert.is_not_nil(next(real))
  assert.same({ left_out = "", made_up = "" }, { left_out = missing(real, written), made_up = missing(written, real) })
end

local reference, types = read "docs/reference.md", read "lua/rigid2d/svg.lua"
for name in ("rigid2d shape world body collider contact joint character draw"):gmatch "%S+" do
  types = read("lua/types/" .. name .. ".lua") .. "\n" .. types
end

local function fields_of(class)
  return set_of(assert(types:match("@class rigid2d%." .. class .. "%f[%W].-\n\n"), class), "@field ([%w_]+)")
end

-- The names in the first column of the table with this heading, and those of them that are not marked as fixed.
local function rows_of(heading)
  local names, settable = {}, {}
  for cell, rest in (reference:match("\n| " .. heading .. " |.-\n\n") or ""):gmatch "\n|(.-)|([^\n]*)" do
    add_keys(names, set_of(cell, "`([%w_]+)`"))
    if not rest:find "%*Fixed" then add_keys(settable, set_of(cell, "`([%w_]+)`")) end
  end
  return names, settable
end

local function title_of(name) return (name:gsub("^.", string.upper)) end

local world, shape = r2.world(), r2.box(1, 1)
local body = world:add_body { shape = shape }
world:add_body { shape = shape, review = true }
local samples = {
  contact = (world:pending()()),
  shape = shape,
  world = world,
  body = body,
  collider = body:collider(),
  joint = world:add_joint { type = "weld", b = body, anchor = { 0, 0 } },
  character = world:add_character { shape = shape },
  recorder = svg.recorder(world),
}

local function documented_methods(name)
  local methods = set_of(reference, "`" .. name .. ":([%w_]+)%(")
  local options, settable = rows_of(title_of(name) .. " option")
  add_keys(methods, options)
  for option in pairs(settable) do
    methods["set_" .. option] = true
  end
  if next(options) and name ~= "contact" then add_keys(methods, set_of(reference, "`handle:([%w_]+)%(")) end
  if name == "world" then
    methods.id, methods.world = nil, nil
  end
  return methods
end

describe("the types and the reference", function()
  it("have the module's functions", function()
    assert_same_names(add_keys({}, r2), set_of(types, "\nfunction r2%.([%w_]+)", "@field (version)", "@field (simd)"))
    assert_same_names(add_keys({}, r2), set_of(reference, "`r2%.([%w_]+)"))
    assert_same_names(add_keys({}, svg), set_of(reference, "`svg%.([%w_]+)%("))
    assert_same_names({ draw = true }, add_keys({}, require "rigid2d.love"))
  end)

  for name, sample in pairs(samples) do
    it("have the methods of a " .. name, function()
      local real = add_keys({}, debug.getmetatable(sample).__index)
      assert_same_names(real, set_of(types, "\nfunction " .. title_of(name) .. ":([%w_]+)"))
      assert_same_names(real, documented_methods(name))
    end)
  end

  -- The binding refuses any key that is not in the `Option` lists of these files.
  local OPTIONS = {
    { "world.c", "WorldOptions", heading = "World option" },
    { "body.c", "BodyOptions", heading = "Body option", table = "body_options.h" },
    { "collider.c", "ColliderOptions", heading = "Collider option" },
    { "character.c", "CharacterOptions", heading = "Character option" },
    { "joint.c", "JointOptions", "MotorOptions", "SpringOptions", "Offset", heading = "Joint option" },
    { "filter.c", "FilterOptions", heading = "Filter key" },
    { "explosion.c", "Explosion", heading = "Blast key" },
    { "zones.c", "Fluid", "Field" },
    { "materials.c", "Material" },
    { "draw.c", "DrawOptions", heading = "Draw key" },
    { "shape_constructors.c", "ShapeOptions" },
    { "arguments.c", "Transform" },
    { "save.c", "SaveOptions" },
    { "load.c", "LoadOptions" },
  }
  local code = reference:gsub("```.-```", ""):gsub("[^`]*(`[^`]*`)", "%1")
  local quoted = set_of(code, "[%w_]+")

  for _, case in ipairs(OPTIONS) do
    it("have the keys of " .. case[2], function()
      local real, typed = {}, {}
      for list in read("lua/binding/" .. case[1]):gmatch "static const Option .-};" do
        add_keys(real, set_of(list, "FIELD%([%w_]+, ([%w_]+)", '"([%w_]+)"'))
      end
      if case.table then add_keys(real, set_of(read("src/tables/" .. case.table), "  ROW%(([%w_]+)")) end
      for i = 2, #case do
        add_keys(typed, fields_of(case[i]))
      end
      assert_same_names(real, typed)
      assert.equal("", missing(real, quoted))
      local own = fields_of(case[2])
      own.data = nil -- described once, for all handles
      if case.heading then assert_same_names(own, (rows_of(case.heading))) end
    end)
  end

  it("have the options of rigid2d.svg", function()
    local _, message = pcall(svg.render, world, { no_such_option = true })
    local real = set_of(message:match "the options are (.*)", "[%w_]+")
    assert_same_names(real, fields_of "svg%.Options")
    assert_same_names(real, add_keys(rows_of "SVG key", (rows_of "Draw key")))
  end)
end)
