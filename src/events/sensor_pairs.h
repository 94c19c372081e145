/* What became of one pair of colliders while they moved. */
#pragma once

#include "model/paths.h"
#include "model/world.h"

/* A motion to follow: the last step's, or that of one body while all others stand still. */
typedef struct Outing {
  int walker;       /* that body, or NONE */
  const Vec *stops; /* of its origin */
  int leg_count;
} Outing;

#define STEP_OUTING ((Outing){NONE, NULL, 1})

static inline Path outing_path(const Outing *outing, const Body *body, int leg) {
  if (outing->walker == NONE) return step_path(body);
  if (outing->walker != body_slot(body)) return path_at_rest(body);
  const Vec *stops = &outing->stops[leg];
  return (Path){.center = stops[0], .angle = body->angle, .travel = vec_sub(stops[1], stops[0])};
}

static inline Frame outing_end(const Outing *outing, const Body *body) {
  return (Frame){outing->walker == body_slot(body) ? outing->stops[outing->leg_count] : body->origin, body->rotation};
}

/* These write the pair's events, the lower id first, and return their number. They change nothing. */

/* For a pair without an overlap: nothing, a begin, or a begin and a later end. */
int r2i_follow_strangers(const r2_world *world, const Outing *outing, const Collider *a, const Collider *b,
                         Event events[2]);
/* Nothing, an end, or for a touch that has become a sensor's overlap, an end and a begin. */
int r2i_follow_overlap(const r2_world *world, const Outing *outing, int overlap, Event events[2]);
