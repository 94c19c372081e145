#include "handle.h"
#include "shape.h"

enum { PLAIN_OPTIONS = 8 };

static const Option options[] = {
    {FIELD(r2_character_def, position, VEC)},
    {OPTIONAL_FIELD(r2_character_def, up, VEC)},
    {FIELD(r2_character_def, max_slope, NUMBER)},
    {FIELD(r2_character_def, step_height, NUMBER)},
    {OPTIONAL_FIELD(r2_character_def, snap, NUMBER)},
    {OPTIONAL_FIELD(r2_character_def, push_force, NUMBER)},
    {OPTIONAL_FIELD(r2_character_def, mass, NUMBER)},
    {FIELD(r2_character_def, group, INT)},
    [PLAIN_OPTIONS] = {.name = "shape"},
    {.name = "layer"},
    {.name = "data"},
    {0},
};

/* Pushes the character's handle and then its body's, each linked to the other. */
static Handle *push_handles(lua_State *L, int world_index, int layer_index) {
  Handle *character = r2i_lua_new_handle(L, world_index, TYPE_CHARACTER);
  if (lua_isnil(L, layer_index))
    lua_pushliteral(L, "default");
  else
    lua_pushvalue(L, layer_index);
  set_slot(L, -2, HANDLE_LAYER);
  r2i_lua_new_handle(L, world_index, TYPE_BODY);
  lua_pushvalue(L, -1);
  set_slot(L, -3, HANDLE_BODY);
  lua_pushvalue(L, -2);
  set_slot(L, -2, BODY_CHARACTER);
  return character;
}

int r2i_lua_add_character(lua_State *L) {
  enum { WORLD = 1, OPTIONS, DATA, LAYER, SHAPE };
  const World *world = check_self(L);
  live_world(L, world);
  r2_character_def def = r2_default_character_def();
  read_options(L, OPTIONS, &(Schema){.options = options}, &def);
  fix_arguments(L, OPTIONS);
  lua_getfield(L, OPTIONS, "data");
  if (get_field(L, OPTIONS, "layer") != LUA_TNIL) def.layer = r2i_lua_read_layer(L, LAYER, named("layer"), world);
  lua_getfield(L, OPTIONS, "shape");
  const Shape *shape = r2i_lua_read_shape(L, SHAPE, "shape");
  r2i_lua_tidy(L, WORLD);
  Handle *handle = push_handles(L, WORLD, LAYER);
  r2i_lua_reserve_records(L, WORLD);
  def.shape = live_shape(L, shape);
  r2_character character;
  check_world(L, world, r2_world_add_character(live_world(L, world), &def, &character));
  r2_body body = {0};
  r2_character_body(character, &body);
  r2i_lua_adopt(L, WORLD, body.key, DATA);
  handle->key = character.key;
  handle->id = r2i_lua_refer(body.world, TYPE_BODY, body.key).id;
  lua_pop(L, 1);
  return 1;
}

/* ---- Options. A plain one's methods have its place in the list as their variant. ---- */

static r2_character_def options_of(lua_State *L, const Handle *self) {
  r2_character_def def;
  check_handle(L, self, r2_character_options(as_character(L, self), &def));
  return def;
}

static int apply(lua_State *L, const Handle *self, const r2_character_def *def) {
  check_handle(L, self, r2_character_set_options(as_character(L, self), def));
  return 0;
}

static int get_option(lua_State *L) {
  r2_character_def def = options_of(L, check_only_self(L));
  def.has_up = def.up.x != 0 || def.up.y != 0; /* one that follows gravity is shown too */
  return r2i_lua_push_option(L, &options[lua_tointeger(L, OWN_VARIANT)], &def);
}

static int set_option(lua_State *L) {
  const Handle *self = check_self(L);
  const Option *option = &options[lua_tointeger(L, OWN_VARIANT)];
  r2_character_def given = r2_default_character_def();
  r2i_lua_read_setting(L, option, &given);
  r2_character_def def = options_of(L, self);
  r2i_lua_copy_option(option, &given, &def);
  return apply(L, self, &def);
}

static const r2_shape *find_shape(lua_State *L, const void *self) { return options_of(L, self).shape; }
static int get_shape(lua_State *L) { return r2i_lua_push_shape(L, find_shape, check_only_self(L)); }

static int set_shape(lua_State *L) {
  const Handle *self = check_self(L);
  r2_character_def def = options_of(L, self);
  def.shape = live_shape(L, r2i_lua_read_shape(L, 2, "shape"));
  no_more_arguments(L, 2);
  return apply(L, self, &def);
}

static int set_layer(lua_State *L) {
  const Handle *self = check_self(L);
  r2_character_def def = options_of(L, self);
  def.layer = r2i_lua_read_layer(L, 2, named("layer"), self->world);
  fix_arguments(L, 2);
  apply(L, self, &def);
  set_slot(L, 1, HANDLE_LAYER);
  return 0;
}

/* ---- Motion ---- */

static int move(lua_State *L) {
  const Handle *self = check_self(L);
  r2_vec motion = last_vec(L, 2, "motion"), achieved;
  check_handle(L, self, r2_character_move(as_character(L, self), motion, &achieved));
  self->world->version.first_new_id = NO_ID;
  return push_vec(L, achieved);
}

static int push_collider(lua_State *L, r2_collider collider) {
  return r2i_lua_push_handle(L, push_own_world(L), TYPE_COLLIDER,
                             r2i_lua_refer(collider.world, TYPE_COLLIDER, collider.key));
}

static int push_surface(lua_State *L, r2_surface surface) {
  push_collider(L, surface.collider);
  return lua_isnil(L, -1) ? 1 : 1 + push_vec(L, surface.normal);
}

GETTER(character, on_ground, r2_surface, push_surface)
GETTER(character, on_wall, r2_surface, push_surface)
GETTER(character, on_ceiling, r2_surface, push_surface)
GETTER(character, crushed, r2_collider, push_collider)

static int fits(lua_State *L) {
  const Handle *self = check_self(L);
  const r2_shape *shape = live_shape(L, r2i_lua_read_shape(L, 2, "shape"));
  no_more_arguments(L, 2);
  bool has_room = false;
  check_handle(L, self, r2_character_fits(as_character(L, self), shape, &has_room));
  return push_flag(L, has_room);
}

static int drop_through(lua_State *L) {
  const Handle *self = check_only_self(L);
  check_handle(L, self, r2_character_drop_through(as_character(L, self)));
  return 0;
}

/* ---- As its body ---- */

static r2_body body_of(lua_State *L, const Handle *self) {
  r2_body body;
  check_handle(L, self, r2_character_body(as_character(L, self), &body));
  return body;
}

static int interpolated(lua_State *L) {
  const Handle *self = check_only_self(L);
  r2_pose pose;
  check_handle(L, self, r2_body_interpolated(body_of(L, self), &pose));
  return push_pose(L, pose);
}

static int get_enabled(lua_State *L) {
  const Handle *self = check_only_self(L);
  bool enabled = false;
  check_handle(L, self, r2_body_enabled(body_of(L, self), &enabled));
  return push_flag(L, enabled);
}

static int set_enabled(lua_State *L) {
  const Handle *self = check_self(L);
  bool enabled = last_flag(L, 2, "enabled");
  check_handle(L, self, r2_body_set_enabled(body_of(L, self), enabled));
  return 0;
}

void r2i_lua_define_character(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {
      GET_AND_SET(shape),
      {"layer", r2i_lua_get_layer},
      METHOD(set_layer),
      METHOD(move),
      GET(on_ground),
      GET(on_wall),
      GET(on_ceiling),
      GET(crushed),
      METHOD(fits),
      METHOD(drop_through),
      METHOD(interpolated),
      GET_AND_SET(enabled),
      {"contacts", r2i_lua_contacts},
      {"touching", r2i_lua_touching},
      {0},
  };
  r2i_lua_add_handle_methods(L, type);
  r2i_lua_add_methods(L, type, methods);
  r2i_lua_add_method(L, type, "body", r2i_lua_get_link, HANDLE_BODY);
  for (int option = 0; option < PLAIN_OPTIONS; option++)
    r2i_lua_add_property(L, type, options[option].name, get_option, set_option, option);
}
