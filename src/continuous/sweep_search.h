/* Finding the first thing in a swept body's way. */
#pragma once

#include "continuous/sweep_pair.h"
#include "continuous/sweeps.h"
#include "solver/solver.h"

/* One step's sweeps. */
typedef struct Sweep {
  r2_world *world;
  Solver *solver;
  Sweeper *sweeper;
  int noted_count; /* awake bodies that the solver moved; those after them were woken by a sweep */
  bool has_fast_kinematic;
} Sweep;

typedef struct Hit {
  SweptPair pair;
  Impact sinking;
} Hit;

static inline bool is_fast(const Sweep *sweep, const Body *body) {
  return is_awake(body) &&
         (body->awake_index >= sweep->noted_count || (sweep->solver->notes.items[body->awake_index] & NOTE_FAST));
}

/* Around a piece's whole path in this step. */
Box r2i_swept_box(const r2_world *world, const Proxy *proxy);
/* Lists the awake bodies of one type, for about that many searches. Without memory, searches visit them all. */
void r2i_list_swept_proxies(r2_world *world, SweptProxies *swept, r2_body_type type, int searches);
/* It only reads, so threads may search together. */
bool r2i_first_hit(const Sweep *sweep, PathSegment *segment, Hit *hit);
