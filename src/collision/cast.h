/* When two moving pieces first come within a target distance of each other. */
#pragma once

#include "base/trig.h"
#include "collision/distance.h"

typedef struct Impact {
  double fraction;       /* of the motion */
  Separation separation; /* in world space, at that moment */
  int piece_a, piece_b;  /* set only by the tests of whole shapes */
} Impact;

/* Moves a by `motion` while b stands still, and finds where a must stop so as to come no closer than `target`, nor
   closer than it starts. So a piece that starts too close, or in overlap, is free to slide or leave, and is stopped at
   0 only if it goes deeper; and one that only grazes the target distance, to within rounding error, is not stopped.

   Writes `impact` only for a fraction from 0 up to and including `limit`, which is at most 1. */
bool r2i_cast_piece(const Piece *a, Frame frame_a, Vec motion, const Piece *b, Frame frame_b, double target,
                    double limit, Impact *impact);

/* A body's motion from fraction 0 to 1: its centre of mass goes straight, and it turns steadily about that. */
typedef struct Path {
  Vec center;       /* in world space, at the start */
  Vec local_center; /* in the shape's frame */
  double angle;     /* at the start */
  Vec delta_position;
  double turn; /* any number of turns */
} Path;

static inline Frame path_frame(const Path *path, double fraction) {
  Rotation rotation = rotation_of(path->angle + path->turn * fraction);
  Vec center = vec_add_scaled(path->center, path->delta_position, fraction);
  return (Frame){vec_sub(center, rotate(rotation, path->local_center)), rotation};
}

/* The distance at which a sweep stops: from `target` to target + tolerance. */
typedef struct Approach {
  double target;    /* may be negative, a depth, but only a pair that can get that deep is then stopped */
  double tolerance; /* positive */
} Approach;

/* The time of impact: the distance is never below the target before it. A pair that starts within reach of the target
   gives 0. It may stop early, at a greater distance, where a pair spins through dozens of near misses; it never misses.
   `limit` is as above, and has no effect on an impact before it. */
bool r2i_sweep_pieces(const Piece *a, const Path *path_a, const Piece *b, const Path *path_b, Approach approach,
                      double limit, Impact *impact);

/* A bound on the acceleration, in the frame of `base`, of a point of `other` that is `arm` from its centre. */
static inline double relative_acceleration(const Path *base, const Path *other, double arm) {
  double spin = other->turn - base->turn, own = spin * spin * arm;
  if (base->turn == 0) return own;
  Vec apart = vec_sub(other->center, base->center),
      delta_position = vec_sub(other->delta_position, base->delta_position);
  double farthest = max_d(vec_length(apart), vec_length(vec_add(apart, delta_position)));
  return own + base->turn * base->turn * farthest + 2 * fabs(base->turn) * vec_length(delta_position);
}
