/* Continuous collision. The solver has moved each body as if it met only what it had contacts with; a sweep follows the
   path of a fast one, and cuts it short at the first thing in its way. */
#pragma once

#include "solver/solver.h"

/* The pieces of the awake bodies of one type, each in a box around its whole path. */
typedef struct SweptProxies {
  r2_body_type type;
  ARRAY(TreeItem) items; /* proxies */
  Tree tree;
  bool is_listed, has_tree;
} SweptProxies;

typedef struct TimedBody {
  float time; /* of its first hit, as a share of the step */
  int body;
} TimedBody;

/* For r2i_sort, with the world as its context: by time, then id. */
int r2i_is_earlier(const void *world, const void *a, const void *b);

/* Scratch that is kept from step to step. All zero is empty. */
typedef struct Sweeper {
  SweptProxies kinematic, dynamic; /* the second only while a bullet is awake */
  ARRAY(TimedBody) jointed_stops;  /* the bodies with joints that this step has stopped */
} Sweeper;

/* Before r2i_prepare_solver. */
r2_status r2i_prepare_sweeps(r2_world *world, Solver *solver, Sweeper *sweeper);
/* Right after r2i_solve. It may wake bodies, which then have no notes. It cannot fail: as with the trees, what it has
   no memory to index, it scans. */
void r2i_sweep(r2_world *world, Solver *solver, Sweeper *sweeper);
void r2i_free_sweeper(Memory *memory, Sweeper *sweeper);
