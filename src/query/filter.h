/* Which colliders a query sees. */
#pragma once

#include "collision/shapes.h"
#include "model/world.h"

/* An r2_filter, checked. It lasts until the next one is made, or the world changes. */
typedef struct Filter {
  uint64_t layers;
  unsigned trees;
  bool inside;
  bool ignores_any; /* the ignored bodies bear the world's last visit stamp */
} Filter;

r2_status r2i_stamp_ignored(r2_world *world, const r2_body *bodies, int count);

static inline r2_status read_filter(r2_world *world, const r2_filter *given, Filter *filter) {
  *filter = (Filter){.layers = UINT64_MAX, .trees = SOLID_TREES};
  if (!given) return R2_OK;
  *filter = (Filter){given->layers, given->sensors ? ALL_TREES : SOLID_TREES, given->inside, given->ignore_count != 0};
  return filter->ignores_any ? r2i_stamp_ignored(world, given->ignore, given->ignore_count) : R2_OK;
}

/* Reads the filter, and makes the trees ready to search. */
static inline r2_status start_query(r2_world *world, const r2_filter *given, Filter *filter) {
  TRY(read_filter(world, given, filter));
  r2i_update_trees(world, filter->trees);
  return R2_OK;
}

static inline bool admits_sensors(const Filter *filter) { return filter->trees == ALL_TREES; }

/* By layer and body. */
static inline bool filter_admits(const r2_world *world, const Filter *filter, const Collider *collider) {
  return (filter->layers >> collider->layer & 1) &&
         !(filter->ignores_any && body_at(world, collider->body)->visit_stamp == world->last_visit_stamp);
}

static inline Solid collider_solid(const r2_world *world, const Collider *collider) {
  return (Solid){collider->shape, collider_frame(world, collider)};
}

/* A tiny length: negligible beside the shape, yet far more than a rounding error at `point`. */
static inline double hair(Solid solid, Vec point) {
  return 1e-12 * (taxicab_length(point) + taxicab_length(solid.frame.origin) + taxicab_length(solid.shape->bounds.min) +
                  taxicab_length(solid.shape->bounds.max));
}

static inline bool has_seams(const r2_shape *shape) { return shape->piece_count > 1 && shape->area > 0; }

/* Whether the face at `point` is a seam between two pieces: a hair along `way` from it, there is more of the shape. */
static inline bool is_internal_surface(Solid solid, Vec point, Vec way) {
  return has_seams(solid.shape) &&
         r2i_shape_encloses(solid.shape, to_local(solid.frame, vec_add_scaled(point, way, hair(solid, point))));
}

static inline uint64_t collider_key(const Collider *collider) { return collider ? collider->identity.key : 0; }

/* Whether `collider` at `measure` beats the best so far, which may be NULL: by less, or else by a lower id. */
static inline bool ranks_before(const Collider *collider, double measure, const Collider *best, double best_measure) {
  return !best || measure < best_measure || (measure == best_measure && collider->identity.id < best->identity.id);
}

/* A caller's shape where a transform puts it. */
typedef struct PlacedShape {
  Solid solid;
  r2_shape *scaled; /* NULL, or a copy to release */
} PlacedShape;

r2_status r2i_place_query_shape(r2_world *world, const r2_shape *shape, const r2_transform *transform,
                                PlacedShape *placed);

/* Adds an item to world->results, which the caller has emptied. Returns false without memory. */
bool r2i_append_result(r2_world *world, const void *item, size_t size);
