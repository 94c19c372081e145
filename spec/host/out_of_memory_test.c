/* Runs out_of_memory.lua in a state whose allocator, which the core shares, can be told to start refusing. */
#include "rigid2d_lua.h"

#include <lauxlib.h>
#include <lualib.h>

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>

#include <cmocka.h>

enum { UNLIMITED = -1 };

typedef struct Budget {
  lua_Integer allocations_left;
  size_t bytes_held;
  bool refused;
} Budget;

static void *allocate(void *context, void *block, size_t old_size, size_t size) {
  Budget *budget = context;
  if (!block) old_size = 0;
  if (size > old_size && budget->allocations_left == 0) return budget->refused = true, NULL;
  if (size > old_size && budget->allocations_left > 0) budget->allocations_left--;
  budget->bytes_held += size - old_size;
  if (size > 0) return realloc(block, size);
  free(block);
  return NULL;
}

/* with_budget(allocations, action, argument) gives whether one was refused, and then what pcall would. */
static int with_budget(lua_State *L) {
  void *context = NULL;
  lua_getallocf(L, &context);
  Budget *budget = context;
  budget->refused = false;
  budget->allocations_left = lua_tointeger(L, 1);
  int status = lua_pcall(L, 1, 1, 0);
  budget->allocations_left = UNLIMITED;
  lua_pushboolean(L, budget->refused);
  lua_pushboolean(L, status == LUA_OK);
  lua_pushvalue(L, -3);
  return 3;
}

static void each_allocation_can_fail(void **state) {
  (void)state;
  Budget budget = {.allocations_left = UNLIMITED};
  lua_State *L = lua_newstate(allocate, &budget);
  luaL_openlibs(L);
  luaL_requiref(L, "rigid2d", luaopen_rigid2d, 0);
  lua_register(L, "with_budget", with_budget);
  if (luaL_dofile(L, "spec/host/out_of_memory.lua")) fail_msg("%s", lua_tostring(L, -1));
  lua_close(L);
  assert_int_equal(budget.bytes_held, 0);
}

static void count_warning(void *count, const char *message, int goes_on) {
  (void)message;
  *(int *)count += !goes_on;
}

/* A new coroutine has no call frame to spare, so without memory Lua cannot call a finalizer on it, and only warns. */
static void memory_comes_back_though_finalizers_cannot_be_called(void **state) {
  (void)state;
  Budget budget = {.allocations_left = UNLIMITED};
  int skipped = 0;
  lua_State *L = lua_newstate(allocate, &budget), *coroutine = lua_newthread(L);
  lua_setwarnf(L, count_warning, &skipped);
  lua_gc(L, LUA_GCSTOP);
  luaL_requiref(L, "rigid2d", luaopen_rigid2d, 1);
  assert_int_equal(luaL_dostring(L, "local world = rigid2d.world { threads = 2 }\n"
                                    "world:add_body { shape = rigid2d.box(2, 3) }\n"
                                    "world:checkpoint()\n"
                                    "rigid2d.load(world:save())"),
                   LUA_OK);
  budget.allocations_left = 0;
  lua_gc(coroutine, LUA_GCCOLLECT);
  budget.allocations_left = UNLIMITED;
  assert_int_equal(skipped, 4);
  lua_gc(L, LUA_GCCOLLECT);
  lua_close(L);
  assert_int_equal(budget.bytes_held, 0);
}

static int open_module(lua_State *L) {
  luaL_requiref(L, "rigid2d", luaopen_rigid2d, 1);
  return 0;
}

static void opening_the_module_can_fail_and_be_tried_again(void **state) {
  (void)state;
  for (lua_Integer allowed = 0, refused = true; refused; allowed++) {
    Budget budget = {.allocations_left = UNLIMITED};
    lua_State *L = lua_newstate(allocate, &budget);
    budget.allocations_left = allowed;
    lua_pushcfunction(L, open_module);
    lua_pcall(L, 0, 0, 0);
    refused = budget.refused;
    budget.allocations_left = UNLIMITED;
    open_module(L);
    assert_int_equal(luaL_dostring(L, "return rigid2d.world():add_body { shape = rigid2d.box(2, 3) }:mass()"), LUA_OK);
    assert_true(lua_tonumber(L, -1) == 6);
    lua_close(L);
    assert_int_equal(budget.bytes_held, 0);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(each_allocation_can_fail),
      cmocka_unit_test(memory_comes_back_though_finalizers_cannot_be_called),
      cmocka_unit_test(opening_the_module_can_fail_and_be_tried_again),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
