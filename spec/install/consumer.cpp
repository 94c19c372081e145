// Uses both installed headers from C++: a world made in Lua is read through the C API.
#include <lua.hpp>
#include <rigid2d_lua.h>

int main() {
  lua_State *L = luaL_newstate();
  luaL_requiref(L, "rigid2d", luaopen_rigid2d, 1);
  if (luaL_dostring(L, "return rigid2d.world { substeps = 7 }")) return 1;
  int substeps = r2_world_substeps(r2_lua_to_world(L, -1));
  lua_close(L);
  return substeps == 7 ? 0 : 1;
}
