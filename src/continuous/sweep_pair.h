/* Whether one piece of a swept body must stop for one piece of another.

   Coming near is no reason: a body that slides or rolls touches all that it passes over. Only a path that sinks in by
   more than contacts can undo has an impact. The body then goes back to where it came to touch. */
#pragma once

#include "model/paths.h"
#include "model/world.h"

/* How deep a piece may sink in unstopped, as a share of its thickness. */
#define USUAL_DEPTH 0.2

/* A straight part of a body's way, from the moment `start` to the end of the step. */
typedef struct PathSegment {
  const Body *body;
  Path path;
  Frame end;
  double start;        /* as a share of the step */
  double sunk;         /* how deep it starts in the static and kinematic things that it touches */
  const Body *carrier; /* it moves with this one, and passes over it; or NULL */
  bool is_fast;        /* otherwise only fast bodies matter to it */
  bool meets_dynamic;
} PathSegment;

/* Side 0 is the swept body, and fractions are of its segment. */
typedef struct SweptPair {
  const Collider *colliders[2];
  const Piece *pieces[2];
  Path other_path;
} SweptPair;

/* The moment when it gets too deep, if that is by `limit`. */
bool r2i_pair_sinks(const r2_world *world, const PathSegment *segment, const SweptPair *pair, double limit,
                    Impact *impact);
/* The moment before that when the two came to touch; if they have touched since the start, the same moment. */
Impact r2i_back_to_touch(const r2_world *world, const PathSegment *segment, const SweptPair *pair, Impact sinking);
/* For PathSegment.sunk. */
double r2i_depth_at_start(const r2_world *world, const PathSegment *segment);
/* How the other's surface moves against the swept body's at the impact, in lengths of the segment. */
static inline Vec relative_motion(const PathSegment *segment, const SweptPair *pair, const Impact *impact) {
  return vec_sub(path_rate_at(&pair->other_path, impact->fraction, impact->separation.point_a),
                 path_rate_at(&segment->path, impact->fraction, impact->separation.point_a));
}
