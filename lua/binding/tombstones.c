/* An end or break event may name an object that has been destroyed, and a script must still get its handle and data. So
   its record stays, as a tombstone, until no event can name it.

   A tombstone moves from WORLD_DESTROYED to WORLD_NAMED to WORLD_EXPIRED, one list a step. Each list is a chain of
   batches, { next, id, id, ... }, that never change once added, so checkpoints share them. */
#include "handle.h"

enum { BATCH_NEXT = 1, BATCH_IDS };

void r2i_lua_new_batch(lua_State *L, int room) {
  lua_createtable(L, BATCH_NEXT + room, 0);
  lua_pushboolean(L, false);
  lua_rawseti(L, -2, BATCH_NEXT);
}

void r2i_lua_add_to_batch(lua_State *L, uint64_t id) {
  int item = (int)lua_rawlen(L, -1) + 1;
  push_int64(L, (int64_t)id);
  lua_rawseti(L, -2, item);
}

void r2i_lua_add_tombstones(lua_State *L, int world_index, int list) {
  World *world = lua_touserdata(L, world_index);
  get_slot(L, world_index, list);
  lua_rawseti(L, -2, BATCH_NEXT);
  set_slot(L, world_index, list);
  if (list == WORLD_EXPIRED) world->version.forgotten = 0;
}

/* Removes an expired record. A script may still hold the handle, so the data moves into that. */
static bool forget(lua_State *L, int world_index, uint64_t id) {
  bool done = true;
  r2i_lua_get_record(L, world_index, id, RECORD_HANDLE);
  const Handle *handle = lua_touserdata(L, -1);
  if (handle && !r2i_lua_is_alive(handle)) {
    r2i_lua_get_record(L, world_index, id, RECORD_DATA);
    set_slot(L, -2, HANDLE_DATA);
    done = r2i_lua_remove_record(L, world_index, id);
  }
  lua_pop(L, 1);
  return done;
}

static bool forget_batch(lua_State *L, int world_index, Version *version) {
  for (;; version->forgotten++) {
    bool ended = get_item(L, -1, BATCH_IDS + version->forgotten) == LUA_TNIL;
    uint64_t id = (uint64_t)lua_tonumber(L, -1);
    lua_pop(L, 1);
    if (ended) return true;
    if (!forget(L, world_index, id)) return false;
  }
}

bool r2i_lua_forget_expired(lua_State *L, int world_index) {
  World *world = lua_touserdata(L, world_index);
  while (get_slot(L, world_index, WORLD_EXPIRED) != LUA_TNIL && forget_batch(L, world_index, &world->version)) {
    lua_rawgeti(L, -1, BATCH_NEXT);
    set_slot(L, world_index, WORLD_EXPIRED);
    world->version.forgotten = 0;
    lua_pop(L, 1);
  }
  bool all = lua_isnil(L, -1);
  lua_pop(L, 1);
  return all;
}

/* The index of the first break from `index` on, or -1. */
static int find_break(const World *world, int index, r2_event *event) {
  for (int count = world->core ? r2_world_event_count(world->core) : 0; index < count; index++)
    if (r2_world_event(world->core, index, event) == R2_OK && event->kind == R2_BREAK) return index;
  return -1;
}

static void add_broken_joint_tombstones(lua_State *L, int world_index, World *world) {
  r2_event event;
  if (find_break(world, 0, &event) >= 0) {
    r2i_lua_new_batch(L, 1);
    for (int i = find_break(world, 0, &event); i >= 0; i = find_break(world, i + 1, &event))
      r2i_lua_add_to_batch(L, event.joint_id);
    r2i_lua_add_tombstones(L, world_index, WORLD_NAMED);
  }
  world->version.breaks_recorded = true;
}

static void age_tombstones(lua_State *L, int world_index) {
  if (!r2i_lua_forget_expired(L, world_index)) return;
  for (int list = WORLD_EXPIRED; list > WORLD_DESTROYED; list--) {
    get_slot(L, world_index, list - 1);
    set_slot(L, world_index, list);
  }
  lua_pushnil(L);
  set_slot(L, world_index, WORLD_DESTROYED);
  r2i_lua_forget_expired(L, world_index);
}

void r2i_lua_note_steps(lua_State *L, int world_index, bool events_replaced) {
  World *world = lua_touserdata(L, world_index);
  if (!world->core || world->version.steps == r2_world_step_count(world->core)) return;
  world->version.steps = r2_world_step_count(world->core);
  world->version.first_new_id = NO_ID;
  world->version.breaks_recorded = false;
  if (events_replaced) age_tombstones(L, world_index);
}

void r2i_lua_tidy(lua_State *L, int world_index) {
  World *world = lua_touserdata(L, world_index);
  r2i_lua_tell_collector(L, world->heap);
  r2i_lua_note_steps(L, world_index, true);
  if (world->has_joints && !world->version.breaks_recorded) add_broken_joint_tombstones(L, world_index, world);
  while (!r2i_lua_forget_expired(L, world_index)) r2i_lua_reserve_records(L, world_index);
}
