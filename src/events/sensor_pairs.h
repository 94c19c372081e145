/* Continuous tests of one pair of colliders for sensors: whether, and when, they came to overlap or parted during a
   motion. */
#pragma once

#include "model/paths.h"
#include "model/world.h"

/* The motion that sensors test. It is either the last step, in which all awake bodies moved, or a character's move, in
   which one body went along straight segments and all others stood still. */
typedef struct SensedMotion {
  int mover;        /* the character's body, or NONE for a step */
  const Vec *stops; /* where its origin was at the ends of the segments */
  int segment_count;
} SensedMotion;

#define STEP_MOTION ((SensedMotion){NONE, NULL, 1})

static inline Path motion_path(const SensedMotion *sensed, const Body *body, int segment) {
  if (sensed->mover == NONE) return step_path(body);
  if (sensed->mover != body_slot(body)) return path_at_rest(body);
  const Vec *stops = &sensed->stops[segment];
  return (Path){.center = stops[0], .angle = body->angle, .delta_position = vec_sub(stops[1], stops[0])};
}

static inline Frame motion_end(const SensedMotion *sensed, const Body *body) {
  return (Frame){sensed->mover == body_slot(body) ? sensed->stops[sensed->segment_count] : body->origin,
                 body->rotation};
}

/* These write the pair's events, the lower id first, and return their number. They change nothing. */

/* For a pair without an overlap: nothing, a begin, or a begin and a later end. */
int r2i_follow_new_pair(const r2_world *world, const SensedMotion *sensed, const Collider *a, const Collider *b,
                        Event events[2]);
/* Nothing, an end, or for a touch that has become a sensor's overlap, an end and a begin. */
int r2i_follow_overlap(const r2_world *world, const SensedMotion *sensed, int overlap, Event events[2]);
