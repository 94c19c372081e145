/* Clocks for Lua, in milliseconds. os.clock is coarse, and adds up the time of all threads. */
#define _POSIX_C_SOURCE 200809L

#include <lauxlib.h>
#include <time.h>

static int push_time(lua_State *L, clockid_t clock) {
  struct timespec now;
  clock_gettime(clock, &now);
  lua_pushnumber(L, (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6);
  return 1;
}

static int wall_time(lua_State *L) { return push_time(L, CLOCK_MONOTONIC); }
static int cpu_time(lua_State *L) { return push_time(L, CLOCK_THREAD_CPUTIME_ID); }

__attribute__((visibility("default"))) int luaopen_bench_clock(lua_State *L) {
  lua_newtable(L);
  lua_pushcfunction(L, wall_time);
  lua_setfield(L, -2, "wall");
  lua_pushcfunction(L, cpu_time);
  lua_setfield(L, -2, "cpu");
  return 1;
}
