#include "shape.h"

#include "handle.h"

const Shape *r2i_lua_read_shape(lua_State *L, int index, const char *name) {
  const Shape *shape = r2i_lua_test(L, index, TYPE_SHAPE);
  if (!shape) r2i_lua_fail_value(L, index, named(name), "a shape, such as r2.box(1, 1)");
  return shape;
}

Shape *r2i_lua_new_shape(lua_State *L) { return r2i_lua_new_owner(L, TYPE_SHAPE, sizeof(Shape), 0); }

int r2i_lua_index_shape(lua_State *L) {
  r2i_lua_own(L, -1, TYPE_SHAPE);
  const Shape *shape = lua_touserdata(L, -1);
  r2i_lua_push_shape_index(L);
  lua_pushlightuserdata(L, shape->core);
  lua_pushvalue(L, -3);
  lua_rawset(L, -3);
  lua_pop(L, 1);
  return 1;
}

static bool push_indexed(lua_State *L, const r2_shape *core) {
  r2i_lua_push_shape_index(L);
  lua_pushlightuserdata(L, (void *)core);
  lua_rawget(L, -2);
  const Shape *shape = lua_touserdata(L, -1);
  return shape && shape->core == core;
}

int r2i_lua_push_shape(lua_State *L, const r2_shape *(*find)(lua_State *L, const void *context), const void *context) {
  if (push_indexed(L, find(L, context))) return 1;
  Shape *shape = r2i_lua_new_shape(L);
  const r2_shape *core = find(L, context);
  if (push_indexed(L, core)) return 1;
  lua_pop(L, 2);
  shape->core = r2_shape_retain(core);
  return r2i_lua_index_shape(L);
}

static int collect(lua_State *L) {
  check_self(L);
  r2i_lua_free_core(L, TYPE_SHAPE);
  return 0;
}

static const r2_shape *only_self(lua_State *L) { return live_shape(L, check_only_self(L)); }

static r2_transform last_transform(lua_State *L, int index) {
  no_more_arguments(L, index);
  return r2i_lua_read_transform(L, index, "transform");
}

static int get_type(lua_State *L) {
  lua_pushstring(L, r2i_lua_shape_type_names()[r2_shape_get_type(only_self(L))]);
  return 1;
}

static int get_area(lua_State *L) { return push_number(L, r2_shape_area(only_self(L))); }
static int get_centroid(lua_State *L) { return push_vec(L, r2_shape_centroid(only_self(L))); }
static int get_radius(lua_State *L) { return push_number(L, r2_shape_radius(only_self(L))); }
static int get_size(lua_State *L) { return push_vec(L, r2_shape_size(only_self(L))); }

static int inertia(lua_State *L) {
  const Shape *self = check_self(L);
  double mass = last_number(L, 2, "mass"), result = 0;
  r2_error error;
  check_error(L, r2_shape_inertia(live_shape(L, self), mass, &result, &error), &error);
  return push_number(L, result);
}

static int mass_properties(lua_State *L) {
  const Shape *self = check_self(L);
  double density = last_number(L, 2, "density");
  r2_mass_properties result;
  r2_error error;
  check_error(L, r2_shape_mass_properties(live_shape(L, self), density, &result, &error), &error);
  lua_pushnumber(L, result.mass);
  lua_pushnumber(L, result.inertia);
  return 2 + push_vec(L, result.centroid);
}

static int centered(lua_State *L) {
  const Shape *self = check_only_self(L);
  Shape *copy = r2i_lua_new_shape(L);
  r2_vec centroid = r2_shape_centroid(live_shape(L, self));
  r2_error error;
  check_error(L, r2_shape_centered(self->core, &copy->core, &error), &error);
  r2i_lua_index_shape(L);
  return 1 + push_vec(L, centroid);
}

/* Unlike any other transform, this one's scale may be two factors. Returns whether it is. */
static bool read_stretching_transform(lua_State *L, int index, r2_transform *transform, r2_vec *factors) {
  static const Option options[] = {
      {FIELD(r2_transform, position, VEC)},
      {FIELD(r2_transform, angle, NUMBER)},
      {.name = "scale"},
      {0},
  };
  read_options(L, index, &(Schema){.name = "transform", .options = options}, transform);
  int type = get_field(L, index, "scale");
  bool is_vector = type == LUA_TTABLE || type == LUA_TUSERDATA || type == TYPE_CDATA;
  Name name = {"transform", "scale", 0};
  if (is_vector)
    *factors = r2i_lua_read_vec(L, -1, name);
  else if (type != LUA_TNIL)
    transform->scale = read_number(L, -1, name);
  return is_vector;
}

static int transformed(lua_State *L) {
  const Shape *self = check_self(L);
  if (lua_isnone(L, 2)) r2i_lua_fail_value(L, 2, named("transform"), "a table");
  no_more_arguments(L, 2);
  r2_transform transform = {.scale = 1};
  r2_vec factors = {1, 1};
  bool stretches = !lua_isnil(L, 2) && read_stretching_transform(L, 2, &transform, &factors);
  Shape *copy = r2i_lua_new_shape(L);
  const r2_shape *shape = live_shape(L, self);
  r2_error error;
  check_error(L,
              stretches ? r2_shape_stretched(shape, factors, &transform, &copy->core, &error)
                        : r2_shape_transformed(shape, &transform, &copy->core, &error),
              &error);
  return r2i_lua_index_shape(L);
}

static int vertices(lua_State *L) {
  const Shape *self = check_self(L);
  r2_transform transform = last_transform(L, 2);
  int count = r2_shape_vertex_count(live_shape(L, self));
  r2_vec *points = new_userdata(L, (size_t)count * sizeof *points, 0);
  r2_error error;
  check_error(L, r2_shape_vertices(live_shape(L, self), &transform, points, &error), &error);
  return r2i_lua_push_points(L, points, count);
}

static int aabb(lua_State *L) {
  const Shape *self = check_self(L);
  r2_transform transform = last_transform(L, 2);
  r2_aabb bounds;
  r2_error error;
  check_error(L, r2_shape_aabb(live_shape(L, self), &transform, &bounds, &error), &error);
  return push_aabb(L, bounds);
}

static int contains(lua_State *L) {
  const Shape *self = check_self(L);
  int next = 2;
  r2_vec point = next_vec(L, &next, "point");
  r2_transform transform = last_transform(L, next);
  bool inside = false;
  r2_error error;
  check_error(L, r2_shape_contains(live_shape(L, self), point, &transform, &inside, &error), &error);
  return push_flag(L, inside);
}

static int to_string(lua_State *L) {
  const Shape *self = check_self(L);
  const char *type = self->core ? r2i_lua_shape_type_names()[r2_shape_get_type(self->core)] : "destroyed";
  lua_pushfstring(L, "shape (%s): %p", type, (const void *)self);
  return 1;
}

void r2i_lua_define_shape(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {
      GET(type),
      GET(area),
      GET(centroid),
      GET(radius),
      GET(size),
      METHOD(inertia),
      METHOD(mass_properties),
      METHOD(centered),
      METHOD(transformed),
      METHOD(vertices),
      METHOD(aabb),
      METHOD(contains),
      {"draw", r2i_lua_draw_shape},
      {"__tostring", to_string},
      {"__gc", collect},
      {0},
  };
  r2i_lua_add_methods(L, type, methods);
  r2i_lua_add_cutting_methods(L, type);
}

/* ---- Two shapes, without a world ---- */

typedef struct PlacedPair {
  const r2_shape *a, *b;
  r2_transform transform_a, transform_b;
} PlacedPair;

static PlacedPair read_pair(lua_State *L) {
  PlacedPair pair;
  const Shape *a = r2i_lua_read_shape(L, 1, "a");
  pair.transform_a = r2i_lua_read_transform(L, 2, "transform_a");
  const Shape *b = r2i_lua_read_shape(L, 3, "b");
  pair.transform_b = r2i_lua_read_transform(L, 4, "transform_b");
  no_more_arguments(L, 4);
  pair.a = live_shape(L, a);
  pair.b = live_shape(L, b);
  return pair;
}

static int collide(lua_State *L) {
  PlacedPair pair = read_pair(L);
  r2_collision result;
  r2_error error;
  check_error(L, r2_collide(pair.a, &pair.transform_a, pair.b, &pair.transform_b, &result, &error), &error);
  if (result.point_count == 0) return push_nil(L);
  push_vec(L, result.normal);
  lua_pushnumber(L, result.depth);
  for (int i = 0; i < result.point_count; i++) push_vec(L, result.points[i]);
  return 3 + 2 * result.point_count;
}

static int distance(lua_State *L) {
  PlacedPair pair = read_pair(L);
  r2_separation result;
  r2_error error;
  check_error(L, r2_distance(pair.a, &pair.transform_a, pair.b, &pair.transform_b, &result, &error), &error);
  lua_pushnumber(L, result.distance);
  push_vec(L, result.point_a);
  return 3 + push_vec(L, result.point_b);
}

void r2i_lua_add_shape_functions(lua_State *L) {
  r2i_lua_add_function(L, "collide", collide, 0);
  r2i_lua_add_function(L, "distance", distance, 0);
}
