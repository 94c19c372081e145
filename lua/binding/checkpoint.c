/* A checkpoint is the core's, and the roots of the world's records and tombstones as they were. */
#include "world.h"

typedef struct Checkpoint {
  r2_checkpoint *core; /* NULL once finalized */
  Version version;
} Checkpoint;

enum { CHECKPOINT_WORLD = WORLD_VERSION_SLOTS + 1, CHECKPOINT_SLOTS = CHECKPOINT_WORLD };
enum { WORLD = 1, CHECKPOINT };

static Checkpoint *read_checkpoint(lua_State *L, const char *name) {
  Checkpoint *checkpoint = r2i_lua_test(L, CHECKPOINT, TYPE_CHECKPOINT);
  if (!checkpoint) r2i_lua_fail_value(L, CHECKPOINT, named(name), "a checkpoint");
  get_slot(L, CHECKPOINT, CHECKPOINT_WORLD);
  if (!lua_rawequal(L, -1, WORLD))
    r2i_lua_fail(L, "%s is a checkpoint of another world, but must be of this one", name);
  lua_pop(L, 1);
  if (!checkpoint->core) r2i_lua_fail(L, "%s has been destroyed by the collector", name);
  return checkpoint;
}

/* From here on the two share their records, so the world copies whatever it changes. */
static void share_slots(lua_State *L, World *world, int from, int to) {
  for (int slot = 1; slot <= WORLD_VERSION_SLOTS; slot++) {
    get_slot(L, from, slot);
    set_slot(L, to, slot);
  }
  world->edition++;
}

static Checkpoint *new_checkpoint(lua_State *L) {
  lua_settop(L, WORLD);
  Checkpoint *checkpoint = r2i_lua_new_owner(L, TYPE_CHECKPOINT, sizeof(Checkpoint), CHECKPOINT_SLOTS);
  lua_pushvalue(L, WORLD);
  set_slot(L, CHECKPOINT, CHECKPOINT_WORLD);
  return checkpoint;
}

int r2i_lua_checkpoint(lua_State *L) {
  World *world = check_self(L);
  live_world(L, world);
  fix_arguments(L, CHECKPOINT);
  r2i_lua_tidy(L, WORLD);
  bool is_new = lua_isnil(L, CHECKPOINT);
  Checkpoint *checkpoint = is_new ? new_checkpoint(L) : read_checkpoint(L, "old");
  check_world(L, world, r2_world_checkpoint(live_world(L, world), &checkpoint->core));
  if (is_new) r2i_lua_own(L, CHECKPOINT, TYPE_CHECKPOINT);
  checkpoint->version = world->version;
  share_slots(L, world, WORLD, CHECKPOINT);
  return 1;
}

int r2i_lua_restore(lua_State *L) {
  World *world = check_self(L);
  r2_world *core = live_world(L, world);
  const Checkpoint *checkpoint = read_checkpoint(L, "checkpoint");
  no_more_arguments(L, CHECKPOINT);
  check_world(L, world, r2_world_restore(core, checkpoint->core));
  world->version = checkpoint->version;
  share_slots(L, world, CHECKPOINT, WORLD);
  return 0;
}

static int collect(lua_State *L) {
  check_self(L);
  r2i_lua_free_core(L, TYPE_CHECKPOINT);
  return 0;
}

static int to_string(lua_State *L) {
  lua_pushfstring(L, "checkpoint: %p", check_self(L));
  return 1;
}

void r2i_lua_define_checkpoint(lua_State *L, Type type) {
  r2i_lua_add_method(L, type, "__gc", collect, 0);
  r2i_lua_add_method(L, type, "__tostring", to_string, 0);
}
