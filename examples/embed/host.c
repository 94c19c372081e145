/* A C game whose level and rules are a Lua script. The host owns the loop, and reads the script's world from C. */
#include <lauxlib.h>
#include <lualib.h>
#include <rigid2d_lua.h>
#include <stdio.h>

enum { FRAMES = 240, FRAMES_PER_SECOND = 60 };

/* host.thrust(body, force): a function in C that takes one of the script's bodies. */
static int thrust(lua_State *L) {
  double force = luaL_checknumber(L, 2);
  r2_body body = r2_lua_to_body(L, 1);
  luaL_argcheck(L, body.key != 0, 1, "a live body expected");
  if (r2_body_add_force(body, (r2_vec){0, force}) != R2_OK) return luaL_error(L, "%s", r2_world_error(body.world));
  return 0;
}

/* Where a real game would draw. */
static void show(r2_world *world, int frame) {
  const r2_body *bodies;
  int count;
  if (!world || r2_world_bodies(world, &bodies, &count) != R2_OK) return;
  for (int i = 0; i < count; i++) {
    r2_body_type type;
    r2_pose pose;
    if (r2_body_get_type(bodies[i], &type) != R2_OK || type != R2_DYNAMIC) continue;
    if (r2_body_interpolated(bodies[i], &pose) != R2_OK) continue;
    printf("%.1f s: a body at (%.2f, %.2f)\n", (double)frame / FRAMES_PER_SECOND, pose.position.x, pose.position.y);
  }
}

static int open_host(lua_State *L) {
  static const luaL_Reg functions[] = {{"thrust", thrust}, {NULL, NULL}};
  luaL_newlib(L, functions);
  return 1;
}

static void open_libraries(lua_State *L) {
  luaL_openlibs(L);
  luaL_requiref(L, "rigid2d", luaopen_rigid2d, 0);
  luaL_requiref(L, "host", open_host, 0);
  lua_pop(L, 2);
}

/* Takes the script's path. The script returns its world, and a function to call once a frame. */
static int play(lua_State *L) {
  enum { PATH = 1, WORLD, UPDATE };
  open_libraries(L);
  if (luaL_loadfile(L, lua_touserdata(L, PATH)) != LUA_OK) return lua_error(L);
  lua_call(L, 0, 2);
  for (int frame = 1; frame <= FRAMES; frame++) {
    lua_pushvalue(L, UPDATE);
    lua_pushnumber(L, 1.0 / FRAMES_PER_SECOND);
    lua_call(L, 1, 0);
    if (frame % (FRAMES_PER_SECOND / 2) == 0) show(r2_lua_to_world(L, WORLD), frame);
  }
  return 0;
}

int main(int argc, char **argv) {
  lua_State *L = luaL_newstate();
  if (!L) return 1;
  lua_pushcfunction(L, play);
  lua_pushlightuserdata(L, argc > 1 ? argv[1] : "game.lua");
  int status = lua_pcall(L, 1, 0, 0);
  if (status != LUA_OK) fprintf(stderr, "%s\n", lua_tostring(L, -1));
  lua_close(L);
  return status == LUA_OK ? 0 : 1;
}
