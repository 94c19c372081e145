/* The narrow phase: which pieces have contacts, and their manifolds. */
#pragma once

#include "solver/solver.h"

/* Gives stale contacts new manifolds, removes those that have parted, and makes contacts of broad-phase pairs that have
   met. It borrows the solver's arena. */
r2_status r2i_update_contacts(r2_world *world, Solver *solver);

/* Whether the next step would solve a contact between the two pieces, and if so its geometry. `contact` is the one that
   they have, or NONE. It changes nothing. The static tree must be up to date. */
bool r2i_foresee_contact(r2_world *world, PairKey key, int contact, ContactRows *rows);
