#include "collider.h"
#include "tables/body_options.h"

#include <string.h>

static const char *const type_names[] = {"static", "kinematic", "dynamic", NULL};

#define NUMBER_OPTION(name, ...) {FIELD(r2_body_def, name, NUMBER)},
#define SWITCH_OPTION(name, ...) {FIELD(r2_body_def, name, FLAG)},

enum { BODY_TYPE };

// clang-format off
static const Option options[] = {
    [BODY_TYPE] = {.name = "type"},
    {FIELD(r2_body_def, position, VEC)},
    {FIELD(r2_body_def, angle, NUMBER)},
    {FIELD(r2_body_def, scale, NUMBER)},
    {FIELD(r2_body_def, velocity, VEC)},
    {FIELD(r2_body_def, angular_velocity, NUMBER)},
    {OPTIONAL_FIELD(r2_body_def, mass, NUMBER)},
    {OPTIONAL_FIELD(r2_body_def, inertia, NUMBER)},
    {OPTIONAL_FIELD(r2_body_def, local_center, VEC)},
    FOR_EACH_BODY_NUMBER(NUMBER_OPTION)
    FOR_EACH_BODY_SWITCH(SWITCH_OPTION)
    {FIELD(r2_body_def, awake, FLAG)},
    {FIELD(r2_body_def, enabled, FLAG)},
    {0},
};
// clang-format on

/* ---- Making one ---- */

static bool has_field(lua_State *L, int table, const char *key) {
  bool found = get_field(L, table, key) != LUA_TNIL;
  lua_pop(L, 1);
  return found;
}

static void refuse_collider_options(lua_State *L, int table) {
  for (const Option *option = r2i_lua_collider_options() + 1; option->name; option++)
    if (strcmp(option->name, "data") != 0 && strcmp(option->name, "enabled") != 0 && has_field(L, table, option->name))
      r2i_lua_fail(L, "%s is given, but it is a collider's option and needs a shape", option->name);
}

int r2i_lua_add_body(lua_State *L) {
  enum { WORLD = 1, OPTIONS, DATA };
  const World *world = check_self(L);
  live_world(L, world);
  fix_arguments(L, OPTIONS);
  if (lua_isnil(L, OPTIONS)) {
    lua_newtable(L);
    lua_replace(L, OPTIONS);
  }
  r2_body_def def = r2_default_body_def();
  AbsentKeys absent =
      r2i_lua_check_keys(L, OPTIONS, &(Schema){.options = options, .more_options = r2i_lua_collider_options()});
  const Schema own = {.options = options, .absent = absent.options},
               colliders = {.options = r2i_lua_collider_options(), .absent = absent.more_options};
  r2i_lua_read_fields(L, OPTIONS, &own, &def);
  get_given(L, OPTIONS, &colliders, COLLIDER_DATA);
  if (get_given(L, OPTIONS, &own, BODY_TYPE) != LUA_TNIL)
    def.type = (r2_body_type)r2i_lua_read_choice(L, -1, named("type"), type_names);
  r2_collider_def collider;
  const Shape *shape =
      has_field(L, OPTIONS, "shape") ? r2i_lua_read_collider(L, OPTIONS, &colliders, world, &collider) : NULL;
  if (!shape) refuse_collider_options(L, OPTIONS);
  r2i_lua_tidy(L, WORLD);
  r2i_lua_new_handle(L, WORLD, TYPE_BODY);
  r2i_lua_reserve_records(L, WORLD);
  if (shape) collider.shape = live_shape(L, shape);
  collider.disabled = false; /* `enabled` is the body's */
  r2_body body;
  check_world(L, world, r2_world_add_body(live_world(L, world), &def, shape ? &collider : NULL, &body));
  r2i_lua_adopt(L, WORLD, body.key, DATA);
  return 1;
}

/* ---- Options ---- */

static r2_body_type last_type(lua_State *L, int index, const char *name) {
  no_more_arguments(L, index);
  return (r2_body_type)r2i_lua_read_choice(L, index, named(name), type_names);
}

static int get_type(lua_State *L) {
  const Handle *self = check_only_self(L);
  r2_body_type type = R2_STATIC;
  check_handle(L, self, r2_body_get_type(as_body(L, self), &type));
  lua_pushstring(L, type_names[type]);
  return 1;
}

SETTER(body, type, r2_body_type, type)
PROPERTY(body, position, r2_vec, vec)
PROPERTY(body, angle, double, number)
PROPERTY(body, scale, double, number)
PROPERTY(body, velocity, r2_vec, vec)
PROPERTY(body, angular_velocity, double, number)
#define NUMBER_PROPERTY(name, ...) PROPERTY(body, name, double, number)
#define SWITCH_PROPERTY(name, ...) PROPERTY(body, name, bool, flag)
FOR_EACH_BODY_NUMBER(NUMBER_PROPERTY)
FOR_EACH_BODY_SWITCH(SWITCH_PROPERTY)
PROPERTY(body, awake, bool, flag)
PROPERTY(body, enabled, bool, flag)
GETTER(body, mass, double, push_number)
GETTER(body, inertia, double, push_number)
GETTER(body, local_center, r2_vec, push_vec)
OPTIONAL_SETTER(body, mass, double, last_number)
OPTIONAL_SETTER(body, inertia, double, last_number)
OPTIONAL_SETTER(body, local_center, r2_vec, last_vec)

/* ---- Forces and motion ---- */

#define COMMAND_AT(name, first, second) \
  static int name(lua_State *L) { \
    const Handle *self = self_body(L); \
    int next = 2; \
    r2_vec amount = next_vec(L, &next, first); \
    r2_vec place = last_vec(L, next, second); \
    check_handle(L, self, r2_body_##name(as_body(L, self), amount, place)); \
    return 0; \
  }

#define POINT_FUNCTION(name) \
  static int name(lua_State *L) { \
    const Handle *self = self_body(L); \
    r2_vec point = last_vec(L, 2, "point"), result; \
    check_handle(L, self, r2_body_##name(as_body(L, self), point, &result)); \
    return push_vec(L, result); \
  }

COMMAND(add_force, body, add_force, r2_vec, vec, "force")
COMMAND(add_torque, body, add_torque, double, number, "torque")
COMMAND(add_impulse, body, add_impulse, r2_vec, vec, "impulse")
COMMAND(add_angular_impulse, body, add_angular_impulse, double, number, "impulse")
COMMAND_AT(add_force_at_pos, "force", "pos")
COMMAND_AT(add_force_at_world_point, "force", "point")
COMMAND_AT(add_impulse_at_pos, "impulse", "pos")
COMMAND_AT(add_impulse_at_world_point, "impulse", "point")
GETTER(body, force, r2_vec, push_vec)
GETTER(body, torque, double, push_number)
GETTER(body, center_of_mass, r2_vec, push_vec)
GETTER(body, aabb, r2_aabb, push_aabb)
GETTER(body, pose, r2_pose, push_pose)
GETTER(body, interpolated, r2_pose, push_pose)
POINT_FUNCTION(velocity_at)
POINT_FUNCTION(to_world)
POINT_FUNCTION(to_local)

static int go_to(lua_State *L, r2_status (*go)(r2_body body, r2_vec position, const double *angle)) {
  const Handle *self = check_self(L);
  int next = 2;
  r2_vec position = next_vec(L, &next, "position");
  bool turns = !lua_isnoneornil(L, next);
  double angle = turns ? read_number(L, next, named("angle")) : 0;
  no_more_arguments(L, next);
  check_handle(L, self, go(as_body(L, self), position, turns ? &angle : NULL));
  return 0;
}

static int move_to(lua_State *L) { return go_to(L, r2_body_move_to); }
static int teleport(lua_State *L) { return go_to(L, r2_body_teleport); }

static int get_collides(lua_State *L) {
  const Handle *self = check_self(L);
  check_alive(L, self);
  r2_body other = r2i_lua_read_body(L, 2, named("other"), self->world);
  no_more_arguments(L, 2);
  bool collides = false;
  check_handle(L, self, r2_body_collides(as_body(L, self), other, &collides));
  return push_flag(L, collides);
}

static int set_collides(lua_State *L) {
  const Handle *self = check_self(L);
  check_alive(L, self);
  r2_body other = r2i_lua_read_body(L, 2, named("other"), self->world);
  check_handle(L, self, r2_body_set_collides(as_body(L, self), other, last_flag(L, 3, "flag")));
  return 0;
}

static int drop_through(lua_State *L) {
  const Handle *self = check_only_self(L);
  check_handle(L, self, r2_body_drop_through(as_body(L, self)));
  return 0;
}

/* ---- What it has ---- */

#define PART_GETTER(name, type) \
  static int get_##name(lua_State *L) { \
    const Handle *self = check_only_self(L); \
    r2_##name part; \
    check_handle(L, self, r2_body_##name(as_body(L, self), &part)); \
    return r2i_lua_push_handle(L, push_own_world(L), type, r2i_lua_refer(part.world, type, part.key)); \
  }

PART_GETTER(collider, TYPE_COLLIDER)
PART_GETTER(character, TYPE_CHARACTER)

static int push_parts(lua_State *L, Type type, Fill *fill) {
  Handle *self = check_only_self(L);
  int world_index = push_own_world(L);
  return r2i_lua_push_handles(L, world_index, type, r2i_lua_gather(L, world_index, fill, self));
}

static int colliders(lua_State *L) { return push_parts(L, TYPE_COLLIDER, r2i_lua_fill_colliders); }
static int joints(lua_State *L) { return push_parts(L, TYPE_JOINT, r2i_lua_fill_joints); }

void r2i_lua_define_body(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {
      GET_AND_SET(type),
      GET_AND_SET(position),
      GET_AND_SET(angle),
      GET_AND_SET(scale),
      GET_AND_SET(velocity),
      GET_AND_SET(angular_velocity),
      GET_AND_SET(mass),
      GET_AND_SET(inertia),
      GET_AND_SET(local_center),
      GET_AND_SET(awake),
      GET_AND_SET(enabled),
      METHOD(add_force),
      METHOD(add_torque),
      METHOD(add_force_at_pos),
      METHOD(add_force_at_world_point),
      METHOD(add_impulse),
      METHOD(add_angular_impulse),
      METHOD(add_impulse_at_pos),
      METHOD(add_impulse_at_world_point),
      GET(force),
      GET(torque),
      GET(center_of_mass),
      METHOD(velocity_at),
      GET(aabb),
      METHOD(to_world),
      METHOD(to_local),
      GET(pose),
      GET(interpolated),
      METHOD(move_to),
      METHOD(teleport),
      GET_AND_SET(collides),
      METHOD(drop_through),
      {"add_collider", r2i_lua_add_collider},
      GET(collider),
      METHOD(colliders),
      METHOD(joints),
      GET(character),
      {"contacts", r2i_lua_contacts},
      {"touching", r2i_lua_touching},
      {0},
  };
  r2i_lua_add_handle_methods(L, type);
  r2i_lua_add_methods(L, type, methods);
#define ROW(name, ...) r2i_lua_add_property(L, type, #name, get_##name, set_##name, 0);
  FOR_EACH_BODY_NUMBER(ROW)
  FOR_EACH_BODY_SWITCH(ROW)
#undef ROW
}
