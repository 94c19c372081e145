/* Every difference between Lua 5.1, LuaJIT and 5.2 to 5.5, and between compilers, that the binding meets. */
#pragma once

#include <lauxlib.h>
#include <lua.h>

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#if defined(__GNUC__) || defined(__clang__)
#define RAISES __attribute__((noreturn, cold))
#define FORMATS(index) __attribute__((format(printf, index, (index) + 1)))
#else
#define RAISES __declspec(noreturn)
#define FORMATS(index)
#endif

/* CMake defines the second name when it builds the module, and not for the static library. */
#if defined(_WIN32) && defined(rigid2d_module_EXPORTS)
#define ENTRY_POINT __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define ENTRY_POINT __attribute__((visibility("default")))
#else
#define ENTRY_POINT
#endif

/* ---- What Lua 5.1 lacks ---- */

#if LUA_VERSION_NUM == 501
#define lua_rawlen lua_objlen
#define lua_getuservalue lua_getfenv
#define lua_setuservalue lua_setfenv
/* A module for 5.1 calls lua_getfenv, which no later Lua has, so those refuse to load it. */
#define luaL_checkversion(L) ((void)(L))

static inline int lua_absindex(lua_State *L, int index) {
  return index > 0 || index <= LUA_REGISTRYINDEX ? index : lua_gettop(L) + index + 1;
}
#endif

/* LuaJIT's FFI values. lua.h has no name for them. */
#define TYPE_CDATA 10

/* ---- Slots: the Lua values that a userdata holds, numbered from 1. Only new_userdata allocates. ---- */

#if LUA_VERSION_NUM >= 504

static inline void *new_userdata(lua_State *L, size_t size, int slots) { return lua_newuserdatauv(L, size, slots); }
static inline int get_slot(lua_State *L, int index, int slot) { return lua_getiuservalue(L, index, slot); }
static inline void set_slot(lua_State *L, int index, int slot) { lua_setiuservalue(L, index, slot); }

#else

static inline void *new_userdata(lua_State *L, size_t size, int slots) {
  void *block = lua_newuserdata(L, size);
  if (slots == 0) return block;
  lua_createtable(L, slots, 0);
  lua_setuservalue(L, -2);
  return block;
}

static inline int get_slot(lua_State *L, int index, int slot) {
  lua_getuservalue(L, index);
  lua_rawgeti(L, -1, slot);
  lua_remove(L, -2);
  return lua_type(L, -1);
}

static inline void set_slot(lua_State *L, int index, int slot) {
  lua_getuservalue(L, index);
  lua_insert(L, -2);
  lua_rawseti(L, -2, slot);
  lua_pop(L, 1);
}

#endif

/* ---- Tables, integers and calls ---- */

#if LUA_VERSION_NUM >= 503

static inline int get_item(lua_State *L, int index, int n) { return lua_rawgeti(L, index, n); }
static inline int get_field(lua_State *L, int index, const char *key) { return lua_getfield(L, index, key); }
static inline bool is_integer(lua_State *L, int index) { return lua_isinteger(L, index); }
static inline void push_int64(lua_State *L, int64_t value) { lua_pushinteger(L, (lua_Integer)value); }

/* Calls a function that may yield. After a yield it does not return: `resume` runs in the caller's place. */
#define call_resumable(L, arguments, context, resume) lua_callk(L, arguments, 0, context, resume)

#else

typedef intptr_t lua_KContext;

static inline int get_item(lua_State *L, int index, int n) {
  lua_rawgeti(L, index, n);
  return lua_type(L, -1);
}

static inline int get_field(lua_State *L, int index, const char *key) {
  lua_getfield(L, index, key);
  return lua_type(L, -1);
}

static inline bool is_integer(lua_State *L, int index) { return (void)L, (void)index, false; }
static inline void push_int64(lua_State *L, int64_t value) { lua_pushnumber(L, (lua_Number)value); }

/* A yield is an ordinary error here. Lua 5.1 cannot yield across C, and 5.2's continuations are of another type. */
#define call_resumable(L, arguments, context, resume) ((void)(context), (void)(resume), lua_call(L, arguments, 0))

#endif

/* ---- The collector ---- */

/* Makes the collector work as if `bytes` had been allocated, unless it is stopped. Finalizers may run. */
static inline void press_collector(lua_State *L, size_t bytes) {
#if LUA_VERSION_NUM >= 505
  if (lua_gc(L, LUA_GCISRUNNING) == 1) lua_gc(L, LUA_GCSTEP, bytes);
#elif defined(LUA_GCISRUNNING)
  if (lua_gc(L, LUA_GCISRUNNING, 0) == 1) lua_gc(L, LUA_GCSTEP, (int)(bytes / 1024));
#else
  /* Lua 5.1 does not say whether it is stopped, and a step would restart it. Real garbage has neither fault.
     It comes in small pieces, because each allocation buys only one small step. */
  for (size_t pieces = bytes / 1024; pieces > 0; pieces--) {
    lua_newuserdata(L, 1024);
    lua_pop(L, 1);
  }
#endif
}
