/* The step, and the scratch that it holds for its phases between steps. Each also borrows the solver's arena. */
#pragma once

#include "contact/broad_phase.h"
#include "continuous/sweeps.h"
#include "events/contact_events.h"
#include "solver/solver.h"

typedef enum Phase {
  PHASE_PAIRS,
  PHASE_MANIFOLDS,
  PHASE_PLAN,
  PHASE_SOLVER,
  PHASE_SWEEPS,
  PHASE_REST,
  PHASE_COUNT
} Phase;

typedef struct StepWork {
  Solver solver;
  Sweeper sweeper;
  BoxPairArray box_pairs;
  ContactEvents contact_events;
  int max_box_pairs, max_candidates, max_events; /* the most used since the scratch was last trimmed */
  uint64_t graph_digest, bodies_digest;          /* at the last step's plan; only with R2_ASSERTS */
  double phase_ms[PHASE_COUNT], shared_ms;
} StepWork;

/* Adds its events to those that the world has. Banked forces act at `bank_rate`; see Solver. */
r2_status r2i_step(r2_world *world, double dt, double bank_rate);
void r2i_free_step_work(r2_world *world);
