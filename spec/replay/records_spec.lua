-- Every member of every record is accounted for: a row of src/save/fields.c hashes and saves it, or a list here says
-- why none does. C cannot list a struct's members, so this reads the headers.

-- stylua: ignore
local NO_ROW = {
  Body = {
    "identity type awake_index", -- saved as a BodyHead
    "rotation inverse_mass inverse_inertia reach extent thickness colors visit_stamp", -- derived
    "collider_count collider_mass", -- derived too
    "accumulator first_proxy first_contact contact_count first_joint first_collider", -- links
  },
  Collider = {
    -- Saved as a SavedCollider: see saved_collider in save.c.
    "identity body group layer flags friction restitution rolling_resistance surface_speed density hit_threshold",
    "one_way given_shape hit_speed",
    "shape next previous first_overlap", -- derived, and links
  },
  SavedCollider = { "def.shape def.data", "def.has_fluid def.has_field def.fluid def.field" }, -- the rest as a Zone
  Material = {},
  Exception = { "ids" },
  Zone = { "ids" },
  Review = { "ids has_parted" },
  SavedShape = {
    "def.type def.points def.point_count def.holes def.cells", -- saved by r2i_put_shape
    "def.values def.kinds def.kind_count def.only_kinds", -- saved by r2i_put_tiles
    "def.allocator", -- the loading world's
  },
  Joint = { "identity next previous awake_index is_direct may_have_gears retraces" },
  Character = {
    "id ride", -- the body's; only within a step
    "walked lag", -- only for interpolated()
  },
  ForceAccumulator = {},
  Event = { "keys time step serial" }, -- found from the ids; what orders the list, which is saved in order
  SavedContact = { "rows.friction" }, -- derived
  ContactLink = {
    "key rolling_torque", -- saved as a SavedContact: see put_contact in save.c
    "bodies next previous", -- links
  },
  ContactTag = { "flags color layers" }, -- saved as a SavedContact and a BegunPair
  Overlap = { "colliders layers is_touch", "next previous" }, -- saved as a BegunPair; links
  r2_world = {
    -- Saved as lists.
    "bodies colliders joints characters accumulators layer_names settings.ignored_layers contacts overlaps.all",
    "overlaps.waiting events data rules.materials rules.exceptions rules.zones rules.reviews",
    -- Derived.
    "settings.tolerances overlaps.live overlaps.free_plus_one overlaps.edited proxies broad_pairs",
    "are_broad_pairs_incomplete awake awake_joints movable_count last_visit_stamp graph_changed bodies_changed",
    "level_edited directories rules.reviewed",
  },
}

-- A checkpoint copies records whole, but the world member by member. These are neither copied nor saved.
local NO_STATE = {
  "last_stamp stepped_stamp has_had_breakable_joints has_had_winches", -- they hold on every timeline
  "events.reserved proxies.members round_visit_stamp traversal results lists work may_have_strained_joints", -- scratch
  "awake_characters", -- empty between steps
  "graph_changed bodies_changed", -- a restore sets both
  "lineage backend thread_pool threads scheduler memory error",
}

local function read_code(paths)
  local process = assert(io.popen("cat " .. paths))
  local text = process:read "*a"
  process:close()
  return (text:gsub("/%*.-%*/", ""))
end

local headers = read_code "src/model/*.h src/rigid2d/*.h src/save/fields.h"

--- A list of { name, type }, or nil if that is not one of our structs. Of a union it takes the first member.
local function members_of(struct)
  local body = headers:match("struct " .. struct .. " (%b{})")
  if not body then return nil end
  body = body:sub(2, -2):gsub("\n#[^\n]*", ""):gsub("union {(.-;).-};", "%1"):gsub("%b()", ""):gsub("%b[]", "")
  local members = {}
  for declaration in body:gmatch "[^;]+" do
    local is_pointer, type_name = declaration:find "%*", declaration:match "([%w_]+)[%s*]+[%w_]+%s*,"
    type_name = type_name or declaration:match "([%w_]+)[%s*]+[%w_]+%s*$"
    for name in (declaration .. ","):gmatch "([%l_][%l%d_]*)%s*," do
      members[#members + 1] = { name = name, type = not is_pointer and type_name or "" }
    end
  end
  return members
end

local function add_paths(known, lines)
  for path in table.concat(lines, " "):gsub("%b[]", ""):gmatch "[%w_.]+" do
    known[path] = true
  end
  return known
end

--- The paths of the members that are not known, at any depth.
local function unknown_members(struct, known, prefix, found)
  prefix, found = prefix or "", found or {}
  for _, member in ipairs(members_of(struct)) do
    local path = prefix .. member.name
    if not known[path] and members_of(member.type) then
      unknown_members(member.type, known, path .. ".", found)
    elseif not known[path] then
      found[#found + 1] = path
    end
  end
  return table.concat(found, " ")
end

describe("the hash and the save", function()
  local tables = read_code "src/save/fields.c"

  for record, listed in pairs(NO_ROW) do
    it("know every member of " .. record, function()
      local known = add_paths(add_paths({}, listed), record == "r2_world" and NO_STATE or {})
      for rows in tables:gmatch("#define RECORD " .. record .. "\n(.-)#undef RECORD") do
        add_paths(known, { (rows:gsub("RETIRED%b()", "")) })
      end
      local unknown = unknown_members(record, known)
      assert(unknown == "", unknown .. ": give state a row in src/save/fields.c, and list anything else in this spec")
    end)
  end
end)

describe("a checkpoint", function()
  it("knows every member of the world", function()
    local code, known = read_code "src/checkpoint/checkpoint.c", add_paths({}, NO_STATE)
    for _, pattern in ipairs { "DO%(([%w_.]+)%)", "to%->([%w_.]+)[ ,]", "world%->([%w_.]+)[%w%[%]_.]* = " } do
      for path in code:gmatch(pattern) do
        known[path] = true
      end
    end
    -- copy_proxy_counters copies `proxies` member by member in turn.
    known.proxies = nil
    for path in code:match("copy_proxy_counters.-\n}"):gmatch "to%->([%w_]+)" do
      known["proxies." .. path] = true
    end
    local unknown = unknown_members("r2_world", known)
    assert(unknown == "", unknown .. ": copy it in src/checkpoint/checkpoint.c, or list it in this spec")
  end)
end)
