/* The phases of a step, and the scratch that they keep between steps. All of it is derived. */
#pragma once

#include "collision/pair_finder.h"
#include "solver/solver.h"
#include "world/sweeps.h"

typedef enum Phase {
  PHASE_PAIRS,
  PHASE_MANIFOLDS,
  PHASE_PLAN,
  PHASE_SOLVER,
  PHASE_SWEEPS,
  PHASE_REST,
  PHASE_COUNT
} Phase;

/* A contact that may begin or hit in this step. */
typedef struct Watch {
  int contact;
  float gap;     /* before the step */
  float arrival; /* of one that is touching by then: when in the step before it got there, as a share */
} Watch;

/* See blows.c. */
typedef struct Blow {
  int contact;
  float speed;         /* at which they met */
  float parting_speed; /* that it leaves them with */
} Blow;

typedef struct StepWork {
  Solver solver;
  Sweeper sweeper;
  BoxPairArray box_pairs;
  ARRAY(Watch) watches;
  ARRAY(Blow) blows;
  int most_box_pairs, most_watches, most_events; /* lately */
  double phase_ms[PHASE_COUNT];
} StepWork;

/* ---- step.c ---- */

/* Adds its events to those that the world has. Banked forces act at `bank_rate`; see Solver. */
r2_status r2i_step(r2_world *world, double dt, double bank_rate);
void r2i_free_step_work(r2_world *world);

/* ---- near_pairs.c ---- */

r2_status r2i_find_near_pairs(r2_world *world);
/* Lists the pair of a contact that is about to be removed, if it is still near. Room must be reserved. */
void r2i_keep_near(r2_world *world, PairKey key);

/* ---- narrow_phase.c ---- */

/* Gives stale contacts new manifolds, removes those that have parted, and makes contacts of near pairs that have met.
 */
r2_status r2i_update_contacts(r2_world *world);

/* ---- blows.c ---- */

/* Once contacts are watched. */
r2_status r2i_note_blows(r2_world *world);
/* After the solver, and before contacts are reported. */
void r2i_make_up_blows(r2_world *world);
/* After that: the contact's, or 0. */
float r2i_blow_speed(const r2_world *world, int contact);

/* ---- sleep.c ---- */

void r2i_sleep_islands(r2_world *world);
