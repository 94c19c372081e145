/* The module's table, and what a host sees. */
#include "handle.h"
#include "rigid2d_lua.h"
#include "shape.h"

#include <math.h>

static double finite_number(lua_State *L, int index, const char *name) {
  double value = read_number(L, index, named(name));
  if (!isfinite(value)) r2i_lua_fail_value(L, index, named(name), "a finite number");
  return value;
}

static double last_finite_number(lua_State *L, int index, const char *name) {
  no_more_arguments(L, index);
  return finite_number(L, index, name);
}

static int sine(lua_State *L) { return push_number(L, r2_sin(last_finite_number(L, 1, "angle"))); }
static int cosine(lua_State *L) { return push_number(L, r2_cos(last_finite_number(L, 1, "angle"))); }

static int arc_tangent(lua_State *L) {
  double y = finite_number(L, 1, "y");
  return push_number(L, r2_atan2(y, last_finite_number(L, 2, "x")));
}

static void define_types(lua_State *L) {
  r2i_lua_define_type(L, TYPE_BODY, r2i_lua_define_body);
  r2i_lua_define_type(L, TYPE_COLLIDER, r2i_lua_define_collider);
  r2i_lua_define_type(L, TYPE_JOINT, r2i_lua_define_joint);
  r2i_lua_define_type(L, TYPE_CHARACTER, r2i_lua_define_character);
  r2i_lua_define_type(L, TYPE_WORLD, r2i_lua_define_world);
  r2i_lua_define_type(L, TYPE_SHAPE, r2i_lua_define_shape);
  r2i_lua_define_type(L, TYPE_SHAPE_LIST, r2i_lua_define_shape_list);
  r2i_lua_define_type(L, TYPE_CHECKPOINT, r2i_lua_define_checkpoint);
  r2i_lua_define_type(L, TYPE_CONTACT, r2i_lua_define_contact);
  r2i_lua_define_type(L, TYPE_BUFFER, r2i_lua_define_buffer);
}

ENTRY_POINT int luaopen_rigid2d(lua_State *L) {
  static const luaL_Reg functions[] = {
      {"world", r2i_lua_world}, {"load", r2i_lua_load}, {"sin", sine}, {"cos", cosine}, {"atan2", arc_tangent}, {0},
  };
  luaL_checkversion(L); /* another version's, or one with 32-bit numbers, has the same functions with other meanings */
  r2i_lua_open_heap(L);
  define_types(L);
  lua_newtable(L);
  for (const luaL_Reg *function = functions; function->name; function++)
    r2i_lua_add_function(L, function->name, function->func, 0);
  r2i_lua_add_shape_constructors(L);
  r2i_lua_add_shape_functions(L);
  lua_pushstring(L, r2_version());
  lua_setfield(L, -2, "version");
  lua_pushstring(L, r2_simd());
  lua_setfield(L, -2, "simd");
  return 1;
}

ENTRY_POINT r2_world *r2_lua_to_world(lua_State *L, int index) {
  const World *world = r2i_lua_test(L, index, TYPE_WORLD);
  return world ? world->core : NULL;
}

ENTRY_POINT const r2_shape *r2_lua_to_shape(lua_State *L, int index) {
  const Shape *shape = r2i_lua_test(L, index, TYPE_SHAPE);
  return shape ? shape->core : NULL;
}

#define TO_HANDLE(name, type) \
  ENTRY_POINT r2_##name r2_lua_to_##name(lua_State *L, int index) { \
    const Handle *handle = r2i_lua_test(L, index, type); \
    return handle && r2i_lua_is_alive(handle) ? (r2_##name){handle->world->core, handle->key} : (r2_##name){0}; \
  }

TO_HANDLE(body, TYPE_BODY)
TO_HANDLE(collider, TYPE_COLLIDER)
TO_HANDLE(joint, TYPE_JOINT)
TO_HANDLE(character, TYPE_CHARACTER)
