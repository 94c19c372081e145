/* Replay, rollback and saving. Programs include rigid2d.h. */
#ifndef RIGID2D_REPLAY_H
#define RIGID2D_REPLAY_H

#include "world.h"

#ifdef __cplusplus
extern "C" {
#endif

/* Of the simulation's state. It ignores data, queries made, the events on show and update's leftover time. */
R2_API r2_status r2_world_hash(r2_world *world, uint64_t *hash);

/* Fills *checkpoint, which is NULL or an earlier checkpoint of this world to reuse. */
R2_API r2_status r2_world_checkpoint(r2_world *world, r2_checkpoint **checkpoint);
/* Goes to any checkpoint of this world, in any order. Handles of what existed then work again; all others are
   destroyed. */
R2_API r2_status r2_world_restore(r2_world *world, const r2_checkpoint *checkpoint);
R2_API void r2_checkpoint_destroy(r2_checkpoint *checkpoint); /* before or after its world; NULL is harmless */
/* Without the copy of the static bodies, which checkpoints share. */
R2_API size_t r2_checkpoint_bytes(const r2_checkpoint *checkpoint);

typedef struct r2_bytes {
  const void *data;
  size_t size;
} r2_bytes;

typedef struct r2_load_def {
  int threads;
  r2_scheduler scheduler;
  r2_allocator allocator;
} r2_load_def;

/* `save` lasts as a list result does. Data pointers are not saved: put what they stand for in `attachment`. */
R2_API r2_status r2_world_save(r2_world *world, r2_bytes attachment, r2_bytes *save);
/* One thread, and malloc and free. */
R2_API r2_load_def r2_default_load_def(void);
/* Makes a world that goes on exactly as the saved one would. `def` and `attachment` may be NULL. The attachment points
   into `save`. */
R2_API r2_status r2_world_load(r2_bytes save, const r2_load_def *def, r2_world **world, r2_bytes *attachment,
                               r2_error *error);

#ifdef __cplusplus
}
#endif

#endif
