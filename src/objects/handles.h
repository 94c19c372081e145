/* From handles to records and back, for the public functions. */
#pragma once

#include "model/world.h"

/* Writes the message for a handle that has no record, if it has a world to hold one. */
void r2i_report_destroyed(r2_world *world, const char *what, uint64_t key);

/* Declare `record` for the handle, or return from the calling function. */
#define WITH_RECORD(type, pool, record, handle, what) \
  if (!(handle).world || !pool_holds((handle).world->pool, (handle).key)) \
    return r2i_report_destroyed((handle).world, what, (handle).key), R2_DESTROYED; \
  type *record = &(handle).world->pool.items[slot_of_key((handle).key)]
#define WITH_BODY(record, handle) WITH_RECORD(Body, bodies, record, handle, "body")
#define WITH_COLLIDER(record, handle) WITH_RECORD(Collider, colliders, record, handle, "collider")
#define WITH_JOINT(record, handle) WITH_RECORD(Joint, joints, record, handle, "joint")
/* The same, for a function that changes the record. */
#define EDIT_BODY(record, handle) \
  WITH_BODY(record, handle); \
  note_edit((handle).world, record)
#define EDIT_COLLIDER(record, handle) \
  WITH_COLLIDER(record, handle); \
  note_edit((handle).world, body_at((handle).world, (record)->body))

/* For a body given as the argument `name`: it must be alive, and of this world. */
r2_status r2i_check_body(r2_world *world, const char *name, r2_body body);
r2_status r2i_check_layer(r2_world *world, int layer);

static inline r2_body body_handle(r2_world *world, int slot) {
  return (r2_body){world, slot == NONE ? 0 : body_at(world, slot)->identity.key};
}

static inline r2_collider collider_handle(r2_world *world, int slot) {
  return (r2_collider){world, slot == NONE ? 0 : collider_at(world, slot)->identity.key};
}

static inline r2_joint joint_handle(r2_world *world, int slot) {
  return (r2_joint){world, slot == NONE ? 0 : joint_at(world, slot)->identity.key};
}

/* Room for `count` items: in world->results, or for a list result in place of the last of its kind. These give NULL,
   with the message written, without memory. */
void *r2i_result_list(r2_world *world, int64_t count, size_t item_size);
void *r2i_list_room(r2_world *world, ListKind kind, int64_t count, size_t item_size);
/* A list result that is a copy of the first `count` items of world->results. */
const void *r2i_list_results(r2_world *world, ListKind kind, int count, size_t item_size);

/* Callers give a body's local points as its shapes do, before its scale. The records hold them after it. */
static inline Vec unscaled(const Body *body, Vec point) { return vec(point.x / body->scale, point.y / body->scale); }
