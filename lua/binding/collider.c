#include "collider.h"

const Option *r2i_lua_collider_options(void) {
  static const Option options[] = {
      [COLLIDER_SHAPE] = {.name = "shape"},
      [COLLIDER_LAYER] = {.name = "layer"},
      [COLLIDER_DATA] = {.name = "data"},
      [COLLIDER_FLUID] = {.name = "fluid"},
      [COLLIDER_FIELD] = {.name = "field"},
      {FIELD(r2_collider_def, density, NUMBER)},
      {FIELD(r2_collider_def, friction, NUMBER)},
      {FIELD(r2_collider_def, restitution, NUMBER)},
      {FIELD(r2_collider_def, rolling_resistance, NUMBER)},
      {FIELD(r2_collider_def, surface_speed, NUMBER)},
      {FIELD(r2_collider_def, sensor, FLAG)},
      {OPTIONAL_FIELD(r2_collider_def, one_way, VEC)},
      {OPTIONAL_FIELD(r2_collider_def, hit_threshold, NUMBER)},
      {OPTIONAL_FIELD(r2_collider_def, hit_speed, NUMBER)},
      {OPPOSITE_FIELD("enabled", r2_collider_def, disabled)},
      {FIELD(r2_collider_def, review, FLAG)},
      {FIELD(r2_collider_def, group, INT)},
      {0},
  };
  return options;
}

const Shape *r2i_lua_read_collider(lua_State *L, int table, const Schema *schema, const World *world,
                                   r2_collider_def *def) {
  *def = r2_default_collider_def();
  r2i_lua_read_fields(L, table, schema, def);
  def->has_fluid = get_given(L, table, schema, COLLIDER_FLUID) != LUA_TNIL;
  if (def->has_fluid) def->fluid = r2i_lua_read_fluid(L, lua_gettop(L));
  def->has_field = get_given(L, table, schema, COLLIDER_FIELD) != LUA_TNIL;
  if (def->has_field) def->field = r2i_lua_read_field(L, lua_gettop(L));
  lua_pop(L, 2);
  if (get_given(L, table, schema, COLLIDER_LAYER) != LUA_TNIL)
    def->layer = r2i_lua_read_layer(L, -1, named("layer"), world);
  get_given(L, table, schema, COLLIDER_SHAPE);
  return r2i_lua_read_shape(L, -1, "shape");
}

int r2i_lua_add_collider(lua_State *L) {
  enum { BODY = 1, OPTIONS, WORLD, DATA, LAYER };
  const Handle *body = check_self(L);
  check_alive(L, body);
  Schema schema = {.options = r2i_lua_collider_options()};
  schema.absent = r2i_lua_check_keys(L, OPTIONS, &schema).options;
  fix_arguments(L, OPTIONS);
  push_own_world(L);
  get_given(L, OPTIONS, &schema, COLLIDER_DATA);
  r2_collider_def def;
  const Shape *shape = r2i_lua_read_collider(L, OPTIONS, &schema, body->world, &def);
  r2i_lua_tidy(L, WORLD);
  r2i_lua_new_handle(L, WORLD, TYPE_COLLIDER);
  lua_pushvalue(L, BODY);
  set_slot(L, -2, HANDLE_BODY);
  if (lua_isnil(L, LAYER))
    lua_pushliteral(L, "default");
  else
    lua_pushvalue(L, LAYER);
  set_slot(L, -2, HANDLE_LAYER);
  r2i_lua_reserve_records(L, WORLD);
  def.shape = live_shape(L, shape);
  r2_collider collider;
  check_handle(L, body, r2_body_add_collider(as_body(L, body), &def, &collider));
  r2i_lua_adopt(L, WORLD, collider.key, DATA);
  return 1;
}

PROPERTY(collider, density, double, number)
PROPERTY(collider, friction, double, number)
PROPERTY(collider, restitution, double, number)
PROPERTY(collider, rolling_resistance, double, number)
PROPERTY(collider, surface_speed, double, number)
PROPERTY(collider, sensor, bool, flag)
PROPERTY(collider, enabled, bool, flag)
PROPERTY(collider, review, bool, flag)
OPTIONAL_SETTER(collider, hit_speed, double, last_number)
PROPERTY(collider, group, int, int)
OPTIONAL_SETTER(collider, one_way, r2_vec, last_vec)
OPTIONAL_SETTER(collider, hit_threshold, double, last_number)
GETTER(collider, aabb, r2_aabb, push_aabb)

OPTIONAL_GETTER(collider, one_way, r2_vec, push_vec)
OPTIONAL_GETTER(collider, hit_threshold, double, push_number)
OPTIONAL_GETTER(collider, hit_speed, double, push_number)

static const r2_shape *find_shape(lua_State *L, const void *self) {
  const r2_shape *shape = NULL;
  check_handle(L, self, r2_collider_shape(as_collider(L, self), &shape));
  return shape;
}

static int get_shape(lua_State *L) { return r2i_lua_push_shape(L, find_shape, check_only_self(L)); }

static int set_shape(lua_State *L) {
  const Handle *self = check_self(L);
  const r2_shape *shape = live_shape(L, r2i_lua_read_shape(L, 2, "shape"));
  no_more_arguments(L, 2);
  check_handle(L, self, r2_collider_set_shape(as_collider(L, self), shape));
  return 0;
}

static int set_layer(lua_State *L) {
  const Handle *self = check_self(L);
  check_alive(L, self);
  int layer = r2i_lua_read_layer(L, 2, named("layer"), self->world);
  fix_arguments(L, 2);
  check_handle(L, self, r2_collider_set_layer(as_collider(L, self), layer));
  set_slot(L, 1, HANDLE_LAYER);
  return 0;
}

static void fill_vertices(lua_State *L, Buffer *buffer, void *self) {
  const r2_vec *points = NULL;
  int count = 0;
  check_handle(L, self, r2_collider_vertices(as_collider(L, self), &points, &count));
  r2i_lua_append(buffer, points, (size_t)count * sizeof *points);
}

static int vertices(lua_State *L) {
  Handle *self = check_only_self(L);
  Buffer *buffer = r2i_lua_gather(L, push_own_world(L), fill_vertices, self);
  r2i_lua_push_points(L, r2i_lua_take(buffer, buffer->size), (int)(buffer->size / sizeof(r2_vec)));
  buffer->lent = false;
  return 1;
}

static int contains(lua_State *L) {
  const Handle *self = check_self(L);
  r2_vec point = last_vec(L, 2, "point");
  bool inside = false;
  check_handle(L, self, r2_collider_contains(as_collider(L, self), point, &inside));
  return push_flag(L, inside);
}

void r2i_lua_define_collider(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {
      GET_AND_SET(shape),
      GET_AND_SET(density),
      GET_AND_SET(friction),
      GET_AND_SET(restitution),
      GET_AND_SET(rolling_resistance),
      GET_AND_SET(surface_speed),
      GET_AND_SET(sensor),
      GET_AND_SET(one_way),
      GET_AND_SET(hit_threshold),
      GET_AND_SET(hit_speed),
      GET_AND_SET(enabled),
      GET_AND_SET(review),
      GET_AND_SET(group),
      {"layer", r2i_lua_get_layer},
      METHOD(set_layer),
      METHOD(vertices),
      GET(aabb),
      METHOD(contains),
      {"contacts", r2i_lua_contacts},
      {"touching", r2i_lua_touching},
      {0},
  };
  r2i_lua_add_handle_methods(L, type);
  r2i_lua_add_methods(L, type, methods);
  r2i_lua_add_tile_methods(L, type);
  r2i_lua_add_zone_methods(L, type);
  r2i_lua_add_method(L, type, "body", r2i_lua_get_link, HANDLE_BODY);
}
