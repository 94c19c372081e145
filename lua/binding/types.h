/* The Lua types, their metatables, and the C memory that some of them own. */
#pragma once

#include "arguments.h"

typedef enum Type {
  TYPE_BODY,
  TYPE_COLLIDER,
  TYPE_JOINT,
  TYPE_CHARACTER,
  TYPE_WORLD,
  TYPE_SHAPE,
  TYPE_SHAPE_LIST, /* never given to a script */
  TYPE_CHECKPOINT,
  TYPE_CONTACT,
  TYPE_BUFFER,
  TYPE_COUNT
} Type;

const char *r2i_lua_type_name(Type type);

/* Pushes a zeroed userdata. */
void *r2i_lua_new(lua_State *L, Type type, size_t size, int slots);
/* NULL if the value is not of that type. */
void *r2i_lua_test(lua_State *L, int index, Type type);

/* ---- Defining a type. Each r2i_lua_define_* adds to the metatable on top of the stack. ---- */

void r2i_lua_define_type(lua_State *L, Type type, void (*define)(lua_State *L, Type type));
/* A name that starts with __ is a metamethod. */
void r2i_lua_add_method(lua_State *L, Type type, const char *name, lua_CFunction function, int variant);
void r2i_lua_add_methods(lua_State *L, Type type, const luaL_Reg *methods);
/* `name` and set_`name`. */
void r2i_lua_add_property(lua_State *L, Type type, const char *name, lua_CFunction get, lua_CFunction set, int variant);
/* These add to the module's table instead. */
void r2i_lua_add_function(lua_State *L, const char *name, lua_CFunction function, int variant);
void r2i_lua_add_shape_constructors(lua_State *L);
void r2i_lua_add_shape_functions(lua_State *L);

void r2i_lua_define_body(lua_State *L, Type type);
void r2i_lua_define_collider(lua_State *L, Type type);
void r2i_lua_define_joint(lua_State *L, Type type);
void r2i_lua_define_character(lua_State *L, Type type);
void r2i_lua_define_world(lua_State *L, Type type);
void r2i_lua_define_shape(lua_State *L, Type type);
void r2i_lua_define_shape_list(lua_State *L, Type type);
void r2i_lua_define_checkpoint(lua_State *L, Type type);
void r2i_lua_define_contact(lua_State *L, Type type);
void r2i_lua_define_buffer(lua_State *L, Type type);

/* ---- C memory ---- */

/* One per Lua state. */
typedef struct Heap {
  lua_Alloc allocate;
  void *context;
  size_t untold; /* bytes allocated that the collector has not heard of */
  bool closed;
  struct Receipt *receipts; /* a list; see heap.c */
} Heap;

void r2i_lua_open_heap(lua_State *L);
Heap *r2i_lua_heap(lua_State *L);
r2_allocator r2i_lua_allocator(Heap *heap);
/* As r2i_lua_new, for an "owner": a world, shape or checkpoint, whose __gc frees an object of the core. Make the owner
   first, so that a Lua error cannot leak that object. */
void *r2i_lua_new_owner(lua_State *L, Type type, size_t size, int slots);
/* Call this once the owner at `index` has its core, which must be its first member. Without memory it frees the core,
   and raises an error. */
void r2i_lua_own(lua_State *L, int index, Type type);
/* Frees the core of the owner at index 1, if it still has one. */
void r2i_lua_free_core(lua_State *L, Type type);
/* Finalizers may run. */
void r2i_lua_tell_collector(lua_State *L, Heap *heap);
/* Pushes a table with weak values, from the address of a shape to its Lua value. */
void r2i_lua_push_shape_index(lua_State *L);
