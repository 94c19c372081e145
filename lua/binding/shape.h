/* A shape's Lua value holds one reference to it. */
#pragma once

#include "types.h"

typedef struct Shape {
  r2_shape *core; /* NULL after __gc; a finalizer of another object may still reach this one */
} Shape;

/* By r2_shape_type, then "ellipse" and NULL. */
const char *const *r2i_lua_shape_type_names(void);

/* The value must stay on the stack while the result is in use. */
const Shape *r2i_lua_read_shape(lua_State *L, int index, const char *name);

static inline const r2_shape *live_shape(lua_State *L, const Shape *shape) {
  if (!shape->core) r2i_lua_fail(L, "the shape has been destroyed by the collector");
  return shape->core;
}

/* Pushes a shape that has no core yet. Give it one, then at once call r2i_lua_index_shape. */
Shape *r2i_lua_new_shape(lua_State *L);
/* Registers the shape on top as the one Lua value of its core, so that collider:shape() returns the same value. */
int r2i_lua_index_shape(lua_State *L);
/* Pushes the Lua value of the shape that `find` returns. Allocating can run finalizers that change the world, so `find`
   is called again afterwards. */
int r2i_lua_push_shape(lua_State *L, const r2_shape *(*find)(lua_State *L, const void *context), const void *context);

/* The stack starts with rows, width, height, solid, cells, columns and shapes. What `def` then points to lasts while
   what this pushes is there. */
void r2i_lua_read_tiles(lua_State *L, r2_shape_def *def);
void r2i_lua_add_tile_methods(lua_State *L, Type type);
/* Reads a list of point lists. They last while what it pushes is on the stack. */
const r2_ring *r2i_lua_read_rings(lua_State *L, int list, const char *name, int *count);
/* One end of a line: two numbers with these names, or one vector. It moves *next past them. */
r2_vec r2i_lua_next_end(lua_State *L, int *next, const char *x, const char *y, const char *name);

void r2i_lua_add_cutting_methods(lua_State *L, Type type);
int r2i_lua_outlines(lua_State *L);
int r2i_lua_draw_shape(lua_State *L);
