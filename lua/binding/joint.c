#include "handle.h"
#include "tables/joint_types.h"

#define ROW(type, name, traits) #name,
static const char *const type_names[] = {FOR_EACH_JOINT_TYPE(ROW) NULL};
#undef ROW

/* A Schema's variant is the traits of the joint's type. */
#define REQUIRED_BY(traits) .only_for = (traits), .needed_by = (traits)

/* The first options are the parts, in the order of their r2_joint_part bits. */
enum {
  LIMITS,
  MOTOR_TABLE,
  SPRING,
  PART_COUNT = 9,
  ANCHOR = PART_COUNT,
  ANCHOR_A,
  ANCHOR_B,
  OFFSET = 20,
  FIRST_FIXED,
  AXIS = FIRST_FIXED
};

static const Option options[] = {
    [LIMITS] = {.name = "limits", .only_for = R2_JOINT_LIMITS},
    [MOTOR_TABLE] = {.name = "motor", .only_for = R2_JOINT_MOTOR},
    [SPRING] = {.name = "spring", .only_for = R2_JOINT_SPRING},
    {FIELD(r2_joint_def, length, NUMBER), .only_for = R2_JOINT_LENGTH},
    {FIELD(r2_joint_def, target, VEC), .only_for = R2_JOINT_TARGET},
    {FIELD(r2_joint_def, max_force, NUMBER), .only_for = R2_JOINT_MAX_FORCE},
    {FIELD(r2_joint_def, max_torque, NUMBER), .only_for = R2_JOINT_MAX_TORQUE},
    {FIELD(r2_joint_def, break_force, NUMBER)},
    {FIELD(r2_joint_def, break_torque, NUMBER)},
    [ANCHOR] = {FIELD(r2_joint_def, anchor, VEC), .only_for = JOINT_ANCHOR},
    [ANCHOR_A] = {FIELD(r2_joint_def, anchor_a, VEC), .only_for = JOINT_TWO_ANCHORS},
    [ANCHOR_B] = {FIELD(r2_joint_def, anchor_b, VEC), .only_for = JOINT_TWO_ANCHORS},
    {FIELD(r2_joint_def, ground_a, VEC), REQUIRED_BY(JOINT_GROUNDS)},
    {FIELD(r2_joint_def, ground_b, VEC), REQUIRED_BY(JOINT_GROUNDS)},
    {FIELD(r2_joint_def, ratio, NUMBER), .only_for = JOINT_RATIO, .needed_by = JOINT_NEEDS_RATIO},
    {FIELD(r2_joint_def, velocity, VEC), .only_for = JOINT_VELOCITY},
    {FIELD(r2_joint_def, angular_velocity, NUMBER), .only_for = JOINT_VELOCITY},
    {FIELD(r2_joint_def, collide_connected, FLAG)},
    {OPPOSITE_FIELD("enabled", r2_joint_def, disabled)},
    {OPTIONAL_FIELD(r2_joint_def, reference_angle, NUMBER), .only_for = JOINT_REFERENCE_ANGLE},
    [OFFSET] = {.name = "offset", .only_for = JOINT_VELOCITY},
    [AXIS] = {FIELD(r2_joint_def, axis, VEC), REQUIRED_BY(JOINT_AXIS)},
    {.name = "type"},
    {.name = "a"},
    {.name = "b"},
    {.name = "joint_a", .only_for = JOINT_OVER_JOINTS},
    {.name = "joint_b", .only_for = JOINT_OVER_JOINTS},
    {.name = "data"},
    {0},
};

_Static_assert(R2_JOINT_SPRING == 1 << SPRING && R2_JOINT_BREAK_TORQUE == 1 << (PART_COUNT - 1), "parts are in order");

static unsigned part_bit(int option) { return option < PART_COUNT ? 1U << option : 0; }

/* ---- The options that are tables ---- */

static r2_limits read_limits(lua_State *L, int index) {
  Name name = named("limits");
  int length = r2i_lua_read_length(L, index, name, "{ low, high }");
  if (length != 2) r2i_lua_fail(L, "limits has %d values, but must be { low, high }", length);
  lua_rawgeti(L, index, 1);
  lua_rawgeti(L, index, 2);
  double low = read_number(L, -2, item_of(name, 1)), high = read_number(L, -1, item_of(name, 2));
  lua_pop(L, 2);
  return (r2_limits){low, high};
}

static r2_motor read_motor(lua_State *L, int index, r2_joint_type type) {
  enum { TURNS = 1, SLIDES = 2 };
  static const Option fields[] = {
      {FIELD(r2_motor, speed, NUMBER)},
      {"max_torque", OPTION_NUMBER, offsetof(r2_motor, max_effort), REQUIRED_BY(TURNS)},
      {"max_force", OPTION_NUMBER, offsetof(r2_motor, max_effort), REQUIRED_BY(SLIDES)},
      {0},
  };
  r2_motor motor = {0};
  bool turns = joint_has(type, JOINT_ANGLE);
  const char *owner = turns ? "a turning motor" : "a sliding motor";
  read_options(L, index, &(Schema){"motor", fields, NULL, turns ? TURNS : SLIDES, owner, 0}, &motor);
  return motor;
}

static r2_spring read_spring(lua_State *L, int index, r2_joint_type type) {
  enum { HERTZ = 1, DAMPING_RATIO = 2, STIFFNESS = 4, DAMPING = 8 };
  static const Option fields[] = {
      {FIELD(r2_spring, hertz, NUMBER)},           {FIELD(r2_spring, damping_ratio, NUMBER)},
      {FIELD(r2_spring, stiffness, NUMBER)},       {FIELD(r2_spring, damping, NUMBER)},
      {OPTIONAL_FIELD(r2_spring, target, NUMBER)}, {0},
  };
  r2_spring spring = r2_default_joint_def(type).spring;
  uint32_t given = read_options(L, index, &(Schema){.name = "spring", .options = fields}, &spring);
  spring.by_stiffness = given & (STIFFNESS | DAMPING);
  if (spring.by_stiffness && (given & (HERTZ | DAMPING_RATIO)))
    r2i_lua_fail(L, "spring mixes two kinds, but must have either hertz and damping_ratio, or stiffness and damping");
  if (!(given & (HERTZ | STIFFNESS | DAMPING))) r2i_lua_fail(L, "spring has no rate, but must have hertz or stiffness");
  return spring;
}

/* { x, y [, angle] }, by place or by name. */
static r2_pose read_offset(lua_State *L, int index) {
  typedef struct Offset {
    double x, y, angle;
  } Offset;
  static const Option fields[] = {
      {FIELD(Offset, x, NUMBER)}, {FIELD(Offset, y, NUMBER)}, {FIELD(Offset, angle, NUMBER)}, {0}};
  const char *rule = "{ x, y, angle }";
  Name name = named("offset");
  if (!lua_istable(L, index)) r2i_lua_fail_value(L, index, name, rule);
  lua_rawgeti(L, index, 1);
  bool is_list = !lua_isnil(L, -1);
  lua_pop(L, 1);
  Offset offset = {0};
  if (!is_list) {
    read_options(L, index, &(Schema){.name = "offset", .options = fields}, &offset);
    return (r2_pose){{offset.x, offset.y}, offset.angle};
  }
  double values[3] = {0};
  int length = r2i_lua_read_length(L, index, name, rule);
  if (length < 2 || length > 3) r2i_lua_fail(L, "offset has %d values, but must be %s", length, rule);
  for (int i = 0; i < length; i++) {
    lua_rawgeti(L, index, i + 1);
    values[i] = read_number(L, -1, item_of(name, i + 1));
    lua_pop(L, 1);
  }
  return (r2_pose){{values[0], values[1]}, values[2]};
}

static int push_offset(lua_State *L, const r2_joint_def *def) {
  if (!def->has_offset) return push_nil(L);
  r2i_lua_push_points(L, &def->offset.position, 1);
  lua_pushnumber(L, def->offset.angle);
  lua_rawseti(L, -2, 3);
  return 1;
}

static void read_table_option(lua_State *L, int index, int option, r2_joint_def *def) {
  if (option == LIMITS) def->limits = read_limits(L, index);
  if (option == MOTOR_TABLE) def->motor = read_motor(L, index, def->type);
  if (option == SPRING) def->spring = read_spring(L, index, def->type);
}

static int push_table_option(lua_State *L, int option, const r2_joint_def *def) {
  if (option == LIMITS) return r2i_lua_push_points(L, &(r2_vec){def->limits.low, def->limits.high}, 1);
  lua_createtable(L, 0, 3);
  if (option == MOTOR_TABLE) {
    set_number_field(L, "speed", def->motor.speed);
    set_number_field(L, joint_has(def->type, JOINT_ANGLE) ? "max_torque" : "max_force", def->motor.max_effort);
    return 1;
  }
  const r2_spring *spring = &def->spring;
  bool stiff = spring->by_stiffness;
  set_number_field(L, stiff ? "stiffness" : "hertz", stiff ? spring->stiffness : spring->hertz);
  set_number_field(L, stiff ? "damping" : "damping_ratio", stiff ? spring->damping : spring->damping_ratio);
  if (spring->has_target) set_number_field(L, "target", spring->target);
  return 1;
}

/* ---- Making one ---- */

/* `given` has a bit for each option. */
static void check_anchors(lua_State *L, uint32_t given, r2_joint_def *def) {
  bool has_one = given >> ANCHOR & 1;
  def->has_two_anchors = given & (1U << ANCHOR_A | 1U << ANCHOR_B);
  if (has_one && def->has_two_anchors)
    r2i_lua_fail(L, "anchor is given, but so is anchor_a or anchor_b: give one point or two");
  bool needs_two = joint_has(def->type, JOINT_ANCHOR) ? def->has_two_anchors : joint_has(def->type, JOINT_TWO_ANCHORS);
  for (int option = ANCHOR; option <= ANCHOR_B; option++) {
    bool is_needed = option == ANCHOR ? joint_has(def->type, JOINT_ANCHOR) && !needs_two : needs_two;
    if (is_needed && !(given >> option & 1))
      r2i_lua_fail(L, "%s is missing, but %s needs it", options[option].name, joint_title(def->type));
  }
}

static r2_joint_def read_def(lua_State *L, int table) {
  if (get_field(L, table, "type") == LUA_TNIL)
    r2i_lua_check_keys(L, table, &(Schema){.options = options, .variant = ~0U});
  r2_joint_type type = (r2_joint_type)r2i_lua_read_choice(L, -1, named("type"), type_names);
  lua_pop(L, 1);
  r2_joint_def def = r2_default_joint_def(type);
  Schema schema = {.options = options, .variant = joint_traits(type), .variant_name = joint_title(type)};
  uint32_t given = read_options(L, table, &schema, &def);
  def.parts |= given & ((1U << PART_COUNT) - 1);
  check_anchors(L, given, &def);
  def.has_offset = get_field(L, table, "offset") != LUA_TNIL;
  if (def.has_offset) def.offset = read_offset(L, lua_gettop(L));
  lua_pop(L, 1);
  for (int option = LIMITS; option <= SPRING; option++) {
    if (get_field(L, table, options[option].name) != LUA_TNIL) {
      read_table_option(L, lua_gettop(L), option, &def);
      def.parts |= part_bit(option);
    }
    lua_pop(L, 1);
  }
  return def;
}

/* Pushes the body that the key names, or nil. */
static r2_body read_end(lua_State *L, int table, const char *key, bool required, const World *world) {
  if (get_field(L, table, key) == LUA_TNIL && !required) return (r2_body){0};
  r2_body body = r2i_lua_read_body(L, -1, named(key), world);
  if (r2i_lua_test(L, -1, TYPE_CHARACTER)) {
    get_slot(L, -1, HANDLE_BODY);
    lua_replace(L, -2);
  }
  return body;
}

static r2_joint read_geared_joint(lua_State *L, int table, const char *key) {
  r2_joint joint = {0};
  if (get_field(L, table, key) != LUA_TNIL) {
    const Handle *handle = r2i_lua_test(L, -1, TYPE_JOINT);
    if (!handle) r2i_lua_fail_value(L, -1, named(key), "a revolute or prismatic joint");
    if (!r2i_lua_is_alive(handle)) r2i_lua_fail(L, "%s has been destroyed", key);
    joint = as_joint(L, handle);
  }
  lua_pop(L, 1);
  return joint;
}

/* The core chooses the bodies of a gear over joints. Its handle is on top. */
static void link_geared_bodies(lua_State *L, int world_index, r2_joint gear) {
  r2_joint_def def;
  r2_joint_options(gear, &def);
  Reference bodies[2] = {r2i_lua_refer(gear.world, TYPE_BODY, def.a.key),
                         r2i_lua_refer(gear.world, TYPE_BODY, def.b.key)};
  for (int side = 0; side < 2; side++) {
    r2i_lua_push_handle(L, world_index, TYPE_BODY, bodies[side]);
    set_slot(L, -2, side ? JOINT_B : JOINT_A);
  }
}

int r2i_lua_add_joint(lua_State *L) {
  enum { WORLD = 1, OPTIONS, DATA };
  World *world = check_self(L);
  live_world(L, world);
  if (!lua_istable(L, OPTIONS)) r2i_lua_fail_value(L, OPTIONS, named("options"), "a table");
  fix_arguments(L, OPTIONS);
  r2_joint_def def = read_def(L, OPTIONS);
  lua_getfield(L, OPTIONS, "data");
  r2i_lua_tidy(L, WORLD);
  r2i_lua_new_handle(L, WORLD, TYPE_JOINT);
  def.joint_a = read_geared_joint(L, OPTIONS, "joint_a");
  def.joint_b = read_geared_joint(L, OPTIONS, "joint_b");
  bool is_over_joints = def.joint_a.key || def.joint_b.key;
  def.a = read_end(L, OPTIONS, "a", false, world);
  set_slot(L, -2, JOINT_A);
  def.b = read_end(L, OPTIONS, "b", !is_over_joints, world);
  set_slot(L, -2, JOINT_B);
  r2i_lua_reserve_records(L, WORLD);
  r2_joint joint;
  check_world(L, world, r2_world_add_joint(live_world(L, world), &def, &joint));
  r2i_lua_adopt(L, WORLD, joint.key, DATA);
  world->has_gears |= is_over_joints;
  if (is_over_joints) link_geared_bodies(L, WORLD, joint);
  return 1;
}

/* ---- Options. A method's variant is the option's place in the list. ---- */

static r2_joint_def options_of(lua_State *L, const Handle *self) {
  r2_joint_def def;
  check_handle(L, self, r2_joint_options(as_joint(L, self), &def));
  return def;
}

static int own_option(lua_State *L, r2_joint_type type) {
  int option = (int)lua_tointeger(L, OWN_VARIANT);
  if (!has_option(&options[option], joint_traits(type)))
    r2i_lua_fail(L, "%s has no %s", joint_title(type), options[option].name);
  return option;
}

static int get_option(lua_State *L) {
  r2_joint_def def = options_of(L, check_only_self(L));
  int option = own_option(L, def.type);
  if (part_bit(option) & ~def.parts) return push_nil(L);
  if (option == OFFSET) return push_offset(L, &def);
  return option <= SPRING ? push_table_option(L, option, &def) : r2i_lua_push_option(L, &options[option], &def);
}

static void read_setting(lua_State *L, int option, r2_joint_def *def) {
  if (option == OFFSET) {
    def->has_offset = !lua_isnoneornil(L, 2);
    if (def->has_offset) def->offset = read_offset(L, 2);
    no_more_arguments(L, 2);
    return;
  }
  if (options[option].optional) read_number(L, 2, named(options[option].name)); /* a reference angle cannot be off */
  def->parts &= ~part_bit(option);
  bool turned_off = part_bit(option) && lua_isnoneornil(L, 2);
  if (!turned_off) def->parts |= part_bit(option);
  if (!turned_off && option > SPRING) {
    r2i_lua_read_setting(L, &options[option], def);
    return;
  }
  if (!turned_off) read_table_option(L, 2, option, def);
  no_more_arguments(L, 2);
}

/* Reading a table can run a metamethod that changes the joint, so the one option is put into a later copy. */
static void copy_option(int option, const r2_joint_def *from, r2_joint_def *to) {
  to->parts = (to->parts & ~part_bit(option)) | (from->parts & part_bit(option));
  if (option == LIMITS) to->limits = from->limits;
  if (option == MOTOR_TABLE) to->motor = from->motor;
  if (option == SPRING) to->spring = from->spring;
  if (option == OFFSET) to->has_offset = from->has_offset, to->offset = from->offset;
  r2i_lua_copy_option(&options[option], from, to);
}

static int set_option(lua_State *L) {
  const Handle *self = check_self(L);
  r2_joint_def given = options_of(L, self);
  int option = own_option(L, given.type);
  read_setting(L, option, &given);
  r2_joint_def def = options_of(L, self);
  copy_option(option, &given, &def);
  check_handle(L, self, r2_joint_set_options(as_joint(L, self), &def));
  return 0;
}

static int get_type(lua_State *L) {
  lua_pushstring(L, type_names[options_of(L, check_only_self(L)).type]);
  return 1;
}

static int get_geared_joint(lua_State *L) {
  r2_joint_def def = options_of(L, check_only_self(L));
  bool is_b = lua_tointeger(L, OWN_VARIANT);
  if (def.type != R2_GEAR) r2i_lua_fail(L, "%s has no %s", joint_title(def.type), is_b ? "joint_b" : "joint_a");
  r2_joint joint = is_b ? def.joint_b : def.joint_a;
  return r2i_lua_push_handle(L, push_own_world(L), TYPE_JOINT, r2i_lua_refer(joint.world, TYPE_JOINT, joint.key));
}

/* ---- State ---- */

GETTER(joint, motor_effort, double, push_number)
GETTER(joint, angle, double, push_number)
GETTER(joint, translation, double, push_number)
GETTER(joint, speed, double, push_number)
COMMAND(set_motor_speed, joint, set_motor_speed, double, number, "speed")

static int reaction(lua_State *L) {
  const Handle *self = check_only_self(L);
  r2_vec force;
  double torque = 0;
  check_handle(L, self, r2_joint_reaction(as_joint(L, self), &force, &torque));
  push_vec(L, force);
  return 2 + push_number(L, torque);
}

static int anchors(lua_State *L) {
  const Handle *self = check_only_self(L);
  r2_vec a, b;
  check_handle(L, self, r2_joint_anchors(as_joint(L, self), &a, &b));
  push_vec(L, a);
  return 2 + push_vec(L, b);
}

void r2i_lua_define_joint(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {
      GET(type),        GET(angle),      GET(translation),  GET(speed), METHOD(set_motor_speed),
      METHOD(reaction), METHOD(anchors), GET(motor_effort), {0},
  };
  r2i_lua_add_handle_methods(L, type);
  r2i_lua_add_methods(L, type, methods);
  r2i_lua_add_method(L, type, "a", r2i_lua_get_link, JOINT_A);
  r2i_lua_add_method(L, type, "b", r2i_lua_get_link, JOINT_B);
  r2i_lua_add_method(L, type, "joint_a", get_geared_joint, 0);
  r2i_lua_add_method(L, type, "joint_b", get_geared_joint, 1);
  r2i_lua_add_method(L, type, "axis", get_option, AXIS);
  for (int option = 0; option < FIRST_FIXED; option++)
    r2i_lua_add_property(L, type, options[option].name, get_option, set_option, option);
}
