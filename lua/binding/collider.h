/* A collider's options, which add_body takes too. */
#pragma once

#include "handle.h"
#include "shape.h"

/* Indices, in r2i_lua_collider_options, of the options that are read by hand. */
enum { COLLIDER_SHAPE, COLLIDER_LAYER, COLLIDER_DATA, COLLIDER_FLUID, COLLIDER_FIELD };

const Option *r2i_lua_collider_options(void);
/* Reads all but the data and the keys' spelling. It pushes the layer's name, or nil, and then the shape. */
const Shape *r2i_lua_read_collider(lua_State *L, int table, const Schema *schema, const World *world,
                                   r2_collider_def *def);
int r2i_lua_add_collider(lua_State *L);

/* ---- zones.c ---- */

r2_fluid r2i_lua_read_fluid(lua_State *L, int index);
r2_field r2i_lua_read_field(lua_State *L, int index);
void r2i_lua_add_zone_methods(lua_State *L, Type type);
