#include "types.h"

#include <stdio.h>
#include <string.h>

/* The registry key holds the version, so a second copy of the module shares the types only if it has their layout. */
#define TYPE_NAMED(name) \
  { name, "rigid2d " R2_VERSION " " name }

static const struct {
  const char *name, *key;
} types[TYPE_COUNT] = {
    [TYPE_BODY] = TYPE_NAMED("body"),
    [TYPE_COLLIDER] = TYPE_NAMED("collider"),
    [TYPE_JOINT] = TYPE_NAMED("joint"),
    [TYPE_CHARACTER] = TYPE_NAMED("character"),
    [TYPE_WORLD] = TYPE_NAMED("world"),
    [TYPE_SHAPE] = TYPE_NAMED("shape"),
    [TYPE_SHAPE_LIST] = TYPE_NAMED("shape list"),
    [TYPE_CHECKPOINT] = TYPE_NAMED("checkpoint"),
    [TYPE_CONTACT] = TYPE_NAMED("contact"),
    [TYPE_BUFFER] = TYPE_NAMED("buffer"),
};

const char *r2i_lua_type_name(Type type) { return types[type].name; }

void *r2i_lua_new(lua_State *L, Type type, size_t size, int slots) {
  void *block = memset(new_userdata(L, size, slots), 0, size);
  lua_getfield(L, LUA_REGISTRYINDEX, types[type].key);
  lua_setmetatable(L, -2);
  return block;
}

void *r2i_lua_test(lua_State *L, int index, Type type) {
  void *block = lua_touserdata(L, index);
  if (!block || !lua_getmetatable(L, index)) return NULL;
  lua_getfield(L, LUA_REGISTRYINDEX, types[type].key);
  bool matches = lua_rawequal(L, -1, -2);
  lua_pop(L, 2);
  return matches ? block : NULL;
}

/* Lua's own message for `body.position = p` is "attempt to index". */
static int refuse_field(lua_State *L) {
  Text key = r2i_lua_describe(L, 2);
  const char *setter = lua_pushfstring(L, "set_%s", lua_type(L, 2) == LUA_TSTRING ? lua_tostring(L, 2) : "");
  get_field(L, OWN_METATABLE, "__index");
  if (get_field(L, -1, setter) != LUA_TNIL) r2i_lua_fail(L, "%s is not a field: call %s", key.text, setter);
  bool has_data = get_field(L, -2, "set_data") != LUA_TNIL;
  r2i_lua_fail(L, "%s is not a field, and none can be added%s", key.text,
               has_data ? ": keep your own values with set_data" : "");
}

void r2i_lua_define_type(lua_State *L, Type type, void (*define)(lua_State *L, Type type)) {
  if (get_field(L, LUA_REGISTRYINDEX, types[type].key) == LUA_TNIL) {
    lua_newtable(L);
    lua_pushfstring(L, "rigid2d.%s", types[type].name);
    lua_setfield(L, -2, "__name");
    /* Roomy, so that few methods share a bucket. */
    lua_createtable(L, 0, type == TYPE_BODY ? 256 : 0);
    lua_setfield(L, -2, "__index");
    r2i_lua_add_method(L, type, "__newindex", refuse_field, 0);
    define(L, type);
    lua_setfield(L, LUA_REGISTRYINDEX, types[type].key);
  }
  lua_pop(L, 1);
}

void r2i_lua_add_method(lua_State *L, Type type, const char *name, lua_CFunction function, int variant) {
  if (strncmp(name, "__", 2) == 0)
    lua_pushvalue(L, -1);
  else
    lua_getfield(L, -1, "__index");
  lua_pushvalue(L, -2);
  lua_pushfstring(L, "%s:%s", types[type].name, name);
  lua_pushinteger(L, variant);
  lua_pushcclosure(L, function, 3);
  lua_setfield(L, -2, name);
  lua_pop(L, 1);
}

void r2i_lua_add_methods(lua_State *L, Type type, const luaL_Reg *methods) {
  for (; methods->name; methods++) r2i_lua_add_method(L, type, methods->name, methods->func, 0);
}

void r2i_lua_add_property(lua_State *L, Type type, const char *name, lua_CFunction get, lua_CFunction set,
                          int variant) {
  char setter[32];
  (void)snprintf(setter, sizeof setter, "set_%s", name);
  r2i_lua_add_method(L, type, name, get, variant);
  r2i_lua_add_method(L, type, setter, set, variant);
}

void r2i_lua_add_function(lua_State *L, const char *name, lua_CFunction function, int variant) {
  lua_pushnil(L);
  lua_pushfstring(L, "r2.%s", name);
  lua_pushinteger(L, variant);
  lua_pushcclosure(L, function, 3);
  lua_setfield(L, -2, name);
}
