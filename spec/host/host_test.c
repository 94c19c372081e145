/* The static binding inside a host that has its own allocator and threads. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>

#include <cmocka.h>
#include <lauxlib.h>
#include <lualib.h>
#include <pthread.h>
#include <rigid2d_lua.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

typedef struct Host {
  const char *script;
  pthread_t owner;
  size_t bytes;
  int wrong_sizes, calls_from_other_threads;
  size_t bytes_with_world, world_bytes;
  char result[256];
} Host;

/* Each block starts with its size, and so is aligned only to 8 bytes: the least that Lua allows. */
static void *allocate(void *context, void *block, size_t old_size, size_t new_size) {
  Host *host = context;
  uint64_t *header = block ? (uint64_t *)block - 1 : NULL;
  if (!pthread_equal(pthread_self(), host->owner)) host->calls_from_other_threads++;
  if (header && *header != old_size) host->wrong_sizes++;
  host->bytes += new_size - (header ? old_size : 0);
  if (new_size == 0) {
    free(header);
    return NULL;
  }
  header = realloc(header, sizeof *header + new_size);
  if (!header) abort();
  *header = new_size;
  return header + 1;
}

static lua_State *open_state(Host *host) {
  host->owner = pthread_self();
  lua_State *L = lua_newstate(allocate, host);
  luaL_openlibs(L);
  luaL_requiref(L, "rigid2d", luaopen_rigid2d, 1);
  lua_pop(L, 1);
  return L;
}

/* The script returns a world and a string. The state is closed with all of its objects alive. */
static void *run_script(void *argument) {
  Host *host = argument;
  lua_State *L = open_state(host);
  if (luaL_dostring(L, host->script) == LUA_OK) host->world_bytes = r2_world_bytes(r2_lua_to_world(L, 1));
  snprintf(host->result, sizeof host->result, "%s", lua_tostring(L, -1));
  host->bytes_with_world = host->bytes;
  lua_close(L);
  return NULL;
}

#define PILE(threads) \
  "local world = rigid2d.world { gravity = { 0, -10 }, threads = " #threads " }\n" \
  "world:add_body { type = 'static', shape = rigid2d.box(400, 2), position = { 0, -1 } }\n" \
  "local crate = rigid2d.box(1, 1)\n" \
  "for i = 0, 2999 do world:add_body { shape = crate, position = { i % 300 - 150, i // 300 + 0.5 }, data = {} } end\n" \
  "for _ = 1, 10 do world:step(1 / 60) end\n" \
  "kept = world:checkpoint()\n" \
  "return world, world:hash()"

static void assert_clean(const Host *host) {
  if (host->world_bytes == 0) fail_msg("%s", host->result);
  assert_true(host->bytes_with_world > host->world_bytes);
  assert_int_equal(host->bytes, 0);
  assert_int_equal(host->wrong_sizes, 0);
  assert_int_equal(host->calls_from_other_threads, 0);
}

static void closing_the_state_frees_worlds_and_stops_workers(void **state) {
  (void)state;
  Host host = {.script = PILE(3)};
  run_script(&host);
  assert_clean(&host);
}

static void states_on_two_threads_agree_with_a_lone_one(void **state) {
  (void)state;
  Host lone = {.script = PILE(1)}, hosts[2] = {{.script = PILE(2)}, {.script = PILE(3)}};
  pthread_t threads[2];
  for (int i = 0; i < 2; i++) assert_int_equal(pthread_create(&threads[i], NULL, run_script, &hosts[i]), 0);
  for (int i = 0; i < 2; i++) pthread_join(threads[i], NULL);
  run_script(&lone);
  for (int i = 0; i < 2; i++) {
    assert_clean(&hosts[i]);
    assert_string_equal(hosts[i].result, lone.result);
  }
}

static void the_host_reaches_what_is_behind_a_value(void **state) {
  (void)state;
  enum { WORLD = 1, BODY, COLLIDER, SHAPE, GONE };
  Host host = {0};
  lua_State *L = open_state(&host);
  assert_int_equal(luaL_dostring(L, "local world, shape = rigid2d.world(), rigid2d.box(2, 3)\n"
                                    "body, gone = world:add_body { shape = shape }, world:add_body {}\n"
                                    "gone:destroy()\n"
                                    "return world, body, body:collider(), shape, gone"),
                   LUA_OK);
  r2_body body = r2_lua_to_body(L, BODY), owner;
  assert_ptr_equal(body.world, r2_lua_to_world(L, WORLD));
  assert_int_equal(r2_collider_body(r2_lua_to_collider(L, COLLIDER), &owner), R2_OK);
  assert_int_equal(owner.key, body.key);
  assert_true(r2_shape_area(r2_lua_to_shape(L, SHAPE)) == 6);
  assert_null(r2_lua_to_world(L, BODY));
  assert_int_equal(r2_lua_to_body(L, GONE).key, 0);
  assert_int_equal(r2_lua_to_joint(L, BODY).key, 0);

  assert_int_equal(r2_body_set_angle(body, 0.5), R2_OK);
  assert_int_equal(luaL_dostring(L, "assert(body:angle() == 0.5)"), LUA_OK);
  lua_close(L);
}

static void the_host_may_step_a_world_that_scripts_edit(void **state) {
  (void)state;
  Host host = {0};
  lua_State *L = open_state(&host);
  assert_int_equal(luaL_dostring(L, "world, box = rigid2d.world(), rigid2d.box(1, 1)\n"
                                    "world:add_body { type = 'static', shape = box }\n"
                                    "crate = world:add_body { shape = box, position = { 0, 0.9 }, data = 'crate' }\n"
                                    "return world"),
                   LUA_OK);
  assert_int_equal(r2_world_step(r2_lua_to_world(L, 1), 0.01), R2_OK);
  assert_int_equal(luaL_dostring(L, "crate:destroy()"), LUA_OK);
  assert_int_equal(r2_world_step(r2_lua_to_world(L, 1), 0.01), R2_OK);
  assert_int_equal(luaL_dostring(L, "local _, gone = world:events('end')(); return gone:data()"), LUA_OK);
  assert_string_equal(lua_tostring(L, -1), "crate");
  lua_close(L);
}

/* An allocator gives a collected handle's memory, with its bytes, to the next userdata of that size. Taking a live
   handle's metatable away makes the same thing, without relying on one allocator's habits. */
static void a_userdata_that_inherits_a_handles_bytes_is_no_handle(void **state) {
  (void)state;
  Host host = {0};
  lua_State *L = open_state(&host);
  assert_int_equal(luaL_dostring(L, "local body = rigid2d.world():add_body {}\n"
                                    "local position = body.position\n"
                                    "return select(2, pcall(position, debug.setmetatable(body, {})))"),
                   LUA_OK);
  assert_non_null(strstr(lua_tostring(L, -1), "body:position"));
  lua_close(L);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(closing_the_state_frees_worlds_and_stops_workers),
      cmocka_unit_test(states_on_two_threads_agree_with_a_lone_one),
      cmocka_unit_test(the_host_reaches_what_is_behind_a_value),
      cmocka_unit_test(the_host_may_step_a_world_that_scripts_edit),
      cmocka_unit_test(a_userdata_that_inherits_a_handles_bytes_is_no_handle),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
