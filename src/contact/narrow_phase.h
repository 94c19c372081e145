/* The narrow phase: which pieces have contacts, and their manifolds. */
#pragma once

#include "solver/solver.h"

/* Gives stale contacts new manifolds, removes those that have parted, and makes contacts of broad-phase pairs that have
   met. It borrows the solver's arena. */
r2_status r2i_update_contacts(r2_world *world, Solver *solver);
