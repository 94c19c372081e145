/* A world's Lua value, and what hangs from it. `world_index` is always an absolute stack index.

   Any Lua allocation can run a finalizer, and any read of a script's table a metamethod, which may do anything to the
   world. So a function reads its arguments and allocates first, and only then takes the r2_world from live_world. */
#pragma once

#include "types.h"

enum { POOLED_BUFFERS = 4 };

enum {
  /* The slots (Lua user values) of a world. A checkpoint keeps those up to WORLD_VERSION_SLOTS, by reference. */
  WORLD_DATA = 1,
  WORLD_RECORDS,   /* records.c */
  WORLD_DESTROYED, /* tombstones.c: destroyed since the last step, so the next one's events may name them */
  WORLD_NAMED,     /* those that the present events may name */
  WORLD_EXPIRED,   /* those whose records can go */
  WORLD_VERSION_SLOTS = WORLD_EXPIRED,
  WORLD_SPARE_NODES,
  WORLD_CONTACTS,      /* pending.c: weak, from a hash to the contact */
  WORLD_KEPT_CONTACTS, /* a list that keeps those from being collected while they last */
  WORLD_BUFFERS,
  WORLD_SLOTS = WORLD_BUFFERS + POOLED_BUFFERS - 1
};

#define NO_ID UINT64_MAX

/* The binding's own state that a checkpoint keeps, besides those slots. */
typedef struct Version {
  int depth;             /* of the records; 0 while there are none */
  int forgotten;         /* ids already done in the first batch of WORLD_EXPIRED */
  uint64_t first_new_id; /* objects from this id on have met no step and no character's move, so no event names them */
  uint64_t steps;        /* the core's count when last seen: a host may step it from C */
  bool breaks_recorded;
} Version;

typedef struct World {
  r2_world *core; /* NULL once destroyed */
  Heap *heap;
  Version version;
  int64_t edition; /* a node of the records with another edition is shared with a checkpoint */
  int spare_nodes;
  unsigned buffer_turn;
  int kept_contacts, pruning_count; /* the length of that list, and the length at which it is next pruned */
  bool has_joints, has_gears;
} World;

static inline r2_world *live_world(lua_State *L, const World *world) {
  if (!world->core) r2i_lua_fail(L, "the world has been destroyed");
  return world->core;
}

static inline void check_world(lua_State *L, const World *world, r2_status status) {
  if (status != R2_OK) r2i_lua_fail(L, "%s", r2_world_error(world->core));
}

/* Pushes a world that has no core yet. */
World *r2i_lua_new_world(lua_State *L);
int r2i_lua_read_layer(lua_State *L, int index, Name name, const World *world);

/* Functions of the module, and methods of the world, that have files of their own. */
int r2i_lua_world(lua_State *L);
int r2i_lua_load(lua_State *L);
int r2i_lua_add_body(lua_State *L);
int r2i_lua_add_joint(lua_State *L);
int r2i_lua_add_character(lua_State *L);
int r2i_lua_step(lua_State *L);
int r2i_lua_update(lua_State *L);
int r2i_lua_events(lua_State *L);
int r2i_lua_pending(lua_State *L);
int r2i_lua_material(lua_State *L);
int r2i_lua_set_material(lua_State *L);
int r2i_lua_explode(lua_State *L);
int r2i_lua_draw_world(lua_State *L);
int r2i_lua_checkpoint(lua_State *L);
int r2i_lua_restore(lua_State *L);
int r2i_lua_save(lua_State *L);
void r2i_lua_add_queries(lua_State *L);

/* ---- Records: each object's handle and data, by id. Only r2i_lua_reserve_records allocates. ---- */

typedef enum RecordField { RECORD_HANDLE, RECORD_DATA } RecordField;

/* Makes room to set one record. */
void r2i_lua_reserve_records(lua_State *L, int world_index);
/* Pushes the field, or nil, and gives its type. */
int r2i_lua_get_record(lua_State *L, int world_index, uint64_t id, RecordField field);
/* Pops a handle and, from above it, its data. */
void r2i_lua_set_record(lua_State *L, int world_index, uint64_t id);
/* False, with nothing done, if it needs r2i_lua_reserve_records first. */
bool r2i_lua_remove_record(lua_State *L, int world_index, uint64_t id);
/* Calls `visit` in id order, with a handle and its data on top of the stack. It must not allocate. */
void r2i_lua_each_record(lua_State *L, int world_index, void (*visit)(lua_State *L, void *context), void *context);

/* ---- Tombstones: a destroyed object keeps its record for as long as an event may name it. ---- */

/* Pushes an empty batch of ids. */
void r2i_lua_new_batch(lua_State *L, int room);
/* Both take the batch on top of the stack. The second pops it into one of the world's lists, without allocating. */
void r2i_lua_add_to_batch(lua_State *L, uint64_t id);
void r2i_lua_add_tombstones(lua_State *L, int world_index, int list);
/* Drops the expired records that it can without allocating, and says whether that was all. */
bool r2i_lua_forget_expired(lua_State *L, int world_index);
/* Housekeeping that allocates. It goes before a call that adds or destroys an object, or replaces the events. */
void r2i_lua_tidy(lua_State *L, int world_index);
/* Catches up with any steps that the core has taken. If they replaced the earlier events, the tombstones that only
   those could name expire. */
void r2i_lua_note_steps(lua_State *L, int world_index, bool events_replaced);

/* ---- Buffers: results copied out of the core, in memory that Lua collects. ---- */

typedef struct Buffer {
  size_t size, capacity; /* in bytes; `size` goes on counting what did not fit */
  size_t position;       /* of a reader */
  unsigned ticket;       /* changes each time that it is lent */
  bool lent, in_loop;
  double bytes[];
} Buffer;

/* Fills a buffer without allocating. It is called again if the buffer was too small. */
typedef void Fill(lua_State *L, Buffer *buffer, void *context);

/* Pushes a filled buffer: one of the world's, or a new one if `world_index` is 0. No Lua code runs after the fill. */
Buffer *r2i_lua_gather(lua_State *L, int world_index, Fill *fill, void *context);
/* The next `size` bytes, or NULL if they do not fit. */
void *r2i_lua_extend(Buffer *buffer, size_t size);
void r2i_lua_append(Buffer *buffer, const void *bytes, size_t size);
/* The next `size` bytes to read. NULL at the end, where the buffer goes back to its world. */
const void *r2i_lua_take(Buffer *buffer, size_t size);
/* Returns from a method with an iterator over the buffer on top. `next` gets it from r2i_lua_loop_buffer. */
int r2i_lua_return_loop(lua_State *L, int world_index, lua_CFunction next);
/* Pushes the loop's world. NULL once the loop has ended. */
Buffer *r2i_lua_loop_buffer(lua_State *L);
