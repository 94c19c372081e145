/* The calls that give lists: cutting, r2.outlines, pieces and holes. */
#include "handle.h"
#include "shape.h"

/* Pushes a value that will own a list, so that an error while it is being copied leaks nothing. */
static r2_shape_list **new_list_owner(lua_State *L) {
  return r2i_lua_new_owner(L, TYPE_SHAPE_LIST, sizeof(r2_shape_list *), 0);
}

static int collect_list(lua_State *L) {
  check_self(L);
  r2i_lua_free_core(L, TYPE_SHAPE_LIST);
  return 0;
}

void r2i_lua_define_shape_list(lua_State *L, Type type) { r2i_lua_add_method(L, type, "__gc", collect_list, 0); }

/* Replaces the owner on top of the stack by a table of its shapes. */
static int unpack_list(lua_State *L) {
  r2_shape_list **list = lua_touserdata(L, -1);
  int count = r2_shape_list_count(*list);
  lua_createtable(L, count, 0);
  for (int i = 0; i < count; i++) {
    Shape *shape = r2i_lua_new_shape(L);
    shape->core = r2_shape_retain(r2_shape_list_at(*list, i));
    r2i_lua_index_shape(L);
    lua_rawseti(L, -2, i + 1);
  }
  lua_insert(L, -2);
  luaL_callmeta(L, -1, "__gc");
  lua_pop(L, 2);
  return 1;
}

typedef r2_status Combination(const r2_shape *shape, const r2_shape *other, const r2_transform *transform,
                              r2_shape_list **parts, r2_error *error);

static int combine(lua_State *L, Combination *combination) {
  const Shape *self = check_self(L), *other = r2i_lua_test(L, 2, TYPE_SHAPE);
  bool is_list = lua_istable(L, 2) && lua_rawlen(L, 2) > 0;
  /* With '.' for ':', the other shape passes for self. */
  if (!other)
    r2i_lua_fail_value(L, 2, named("other"),
                       is_list ? "a shape, not a list of them" : "a shape, and the call must be made with ':'");
  no_more_arguments(L, 3);
  r2_transform transform = r2i_lua_read_transform(L, 3, "transform");
  r2_shape_list **parts = new_list_owner(L);
  r2_error error;
  check_error(L, combination(live_shape(L, self), live_shape(L, other), &transform, parts, &error), &error);
  r2i_lua_own(L, -1, TYPE_SHAPE_LIST);
  return unpack_list(L);
}

static int subtract(lua_State *L) { return combine(L, r2_shape_subtract); }
static int unite(lua_State *L) { return combine(L, r2_shape_union); }
static int intersect(lua_State *L) { return combine(L, r2_shape_intersect); }

static int split(lua_State *L) {
  const Shape *self = check_self(L);
  int next = 2;
  r2_vec start = r2i_lua_next_end(L, &next, "x1", "y1", "start"), end = r2i_lua_next_end(L, &next, "x2", "y2", "end");
  no_more_arguments(L, next - 1);
  r2_shape_list **left = new_list_owner(L), **right = new_list_owner(L);
  r2_error error;
  check_error(L, r2_shape_split(live_shape(L, self), start, end, left, right, &error), &error);
  r2i_lua_own(L, -2, TYPE_SHAPE_LIST);
  r2i_lua_own(L, -1, TYPE_SHAPE_LIST);
  unpack_list(L);
  lua_insert(L, -2);
  unpack_list(L);
  lua_insert(L, -2);
  return 2;
}

static int pieces(lua_State *L) {
  const Shape *self = check_only_self(L);
  r2_shape_list **list = new_list_owner(L);
  r2_error error;
  check_error(L, r2_shape_pieces(live_shape(L, self), list, &error), &error);
  r2i_lua_own(L, -1, TYPE_SHAPE_LIST);
  return unpack_list(L);
}

static int holes(lua_State *L) {
  const Shape *self = check_only_self(L);
  int hole_count = r2_shape_hole_count(live_shape(L, self));
  lua_createtable(L, hole_count, 0);
  for (int i = 0; i < hole_count; i++) {
    int count = 0;
    r2_error error;
    check_error(L, r2_shape_hole(live_shape(L, self), i, NULL, &count, &error), &error);
    r2_vec *points = new_userdata(L, (size_t)count * sizeof *points, 0);
    check_error(L, r2_shape_hole(live_shape(L, self), i, points, &count, &error), &error);
    r2i_lua_push_points(L, points, count);
    lua_rawseti(L, -3, i + 1);
    lua_pop(L, 1);
  }
  return 1;
}

void r2i_lua_add_cutting_methods(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {
      METHOD(split), METHOD(subtract), {"union", unite}, METHOD(intersect), METHOD(pieces), METHOD(holes), {0},
  };
  r2i_lua_add_methods(L, type, methods);
}

int r2i_lua_outlines(lua_State *L) {
  no_more_arguments(L, 1);
  int count = 0;
  const r2_ring *rings = r2i_lua_read_rings(L, 1, "rings", &count);
  r2_shape_list **parts = new_list_owner(L);
  r2_allocator allocator = r2i_lua_allocator(r2i_lua_heap(L));
  r2_error error;
  check_error(L, r2_shape_outlines(rings, count, &allocator, parts, &error), &error);
  r2i_lua_own(L, -1, TYPE_SHAPE_LIST);
  return unpack_list(L);
}
