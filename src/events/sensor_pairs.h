/* What became of one pair of colliders while they moved. */
#pragma once

#include "model/paths.h"
#include "model/world.h"

/* A motion to follow: the last step's, or that of one body while all others stand still. */
typedef struct SensedMotion {
  int mover;        /* that body, or NONE */
  const Vec *stops; /* of its origin */
  int segment_count;
} SensedMotion;

#define STEP_OUTING ((SensedMotion){NONE, NULL, 1})

static inline Path outing_path(const SensedMotion *sensed, const Body *body, int segment) {
  if (sensed->mover == NONE) return step_path(body);
  if (sensed->mover != body_slot(body)) return path_at_rest(body);
  const Vec *stops = &sensed->stops[segment];
  return (Path){.center = stops[0], .angle = body->angle, .delta_position = vec_sub(stops[1], stops[0])};
}

static inline Frame outing_end(const SensedMotion *sensed, const Body *body) {
  return (Frame){sensed->mover == body_slot(body) ? sensed->stops[sensed->segment_count] : body->origin,
                 body->rotation};
}

/* These write the pair's events, the lower id first, and return their number. They change nothing. */

/* For a pair without an overlap: nothing, a begin, or a begin and a later end. */
int r2i_follow_strangers(const r2_world *world, const SensedMotion *sensed, const Collider *a, const Collider *b,
                         Event events[2]);
/* Nothing, an end, or for a touch that has become a sensor's overlap, an end and a begin. */
int r2i_follow_overlap(const r2_world *world, const SensedMotion *sensed, int overlap, Event events[2]);
