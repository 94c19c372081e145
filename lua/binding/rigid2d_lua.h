/* For a host that embeds the Lua binding:

     luaL_requiref(L, "rigid2d", luaopen_rigid2d, 0);

   The other functions give what is behind the Lua value at a stack index. They give NULL, or a handle of all zeros, if
   the value is of another type or has been destroyed.

   Worlds and shapes made in Lua belong to that Lua state and use its allocator. The host may step, query and edit
   such a world. It must not destroy it, keep it longer than its Lua value, or keep one of its shapes past lua_close or
   on another thread. A script's `data` is apart from the C API's data pointers, which are the host's to use. It follows
   only checkpoints made in Lua, and an object destroyed from C keeps it until the world is collected. */
#ifndef RIGID2D_LUA_H
#define RIGID2D_LUA_H

#include "rigid2d.h"

#ifdef __cplusplus
extern "C" {
#endif

struct lua_State;

int luaopen_rigid2d(struct lua_State *L);

r2_world *r2_lua_to_world(struct lua_State *L, int index);
const r2_shape *r2_lua_to_shape(struct lua_State *L, int index);
r2_body r2_lua_to_body(struct lua_State *L, int index);
r2_collider r2_lua_to_collider(struct lua_State *L, int index);
r2_joint r2_lua_to_joint(struct lua_State *L, int index);
r2_character r2_lua_to_character(struct lua_State *L, int index);

#ifdef __cplusplus
}
#endif

#endif
