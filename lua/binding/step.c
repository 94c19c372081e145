/* step and update. The loop of an update runs here, so no Lua runs inside the core. */
#include "world.h"

int r2i_lua_step(lua_State *L) {
  const World *self = check_self(L);
  double dt = last_number(L, 2, "dt");
  r2i_lua_tidy(L, 1);
  check_world(L, self, r2_world_step(live_world(L, self), dt));
  r2i_lua_note_steps(L, 1, true);
  return 0;
}

enum { BEFORE_STEP = 3, AFTER_STEP, DUE_STEPS };

static int resume_update(lua_State *L, int status, lua_KContext stage);

static void call_back(lua_State *L, const World *world, int callback, lua_KContext next_stage) {
  if (lua_isnil(L, callback)) return;
  lua_pushvalue(L, callback);
  lua_pushnumber(L, r2_world_fixed_dt(world->core));
  call_resumable(L, 1, next_stage, resume_update);
}

static bool take_step(lua_State *L, World *world, bool is_first) {
  r2i_lua_tidy(L, 1);
  if (!world->core) return false;
  check_world(L, world, r2_world_take_due_step(world->core));
  /* The events of all the steps come together at the end, so tombstones age once an update. */
  r2i_lua_note_steps(L, 1, is_first);
  return true;
}

/* Stage 2n is the call before step n; stage 2n + 1 is that step and the call after it. A callback may yield, and the
   update then goes on from here. If one destroys the world, the update ends. */
static int resume_update(lua_State *L, int status, lua_KContext stage) {
  (void)status;
  World *world = lua_touserdata(L, 1);
  for (lua_KContext end = 2 * (lua_KContext)lua_tointeger(L, DUE_STEPS); stage < end && world->core; stage++) {
    bool is_step = stage % 2 == 1;
    if (is_step && !take_step(L, world, stage == 1)) break;
    call_back(L, world, is_step ? AFTER_STEP : BEFORE_STEP, stage + 1);
  }
  if (world->core) r2_world_end_update(world->core);
  return push_int(L, (int)(stage / 2));
}

int r2i_lua_update(lua_State *L) {
  const World *self = check_self(L);
  double elapsed = read_number(L, 2, named("elapsed"));
  fix_arguments(L, AFTER_STEP);
  r2i_lua_check_callback(L, BEFORE_STEP, named("before_step"));
  r2i_lua_check_callback(L, AFTER_STEP, named("after_step"));
  r2i_lua_tidy(L, 1);
  int due = 0;
  check_world(L, self, r2_world_begin_update(live_world(L, self), elapsed, &due));
  lua_pushinteger(L, due);
  return resume_update(L, 0, 0);
}
