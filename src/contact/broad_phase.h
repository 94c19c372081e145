/* The broad phase: which pieces are near enough to need a manifold. */
#pragma once

#include "collision/pair_finder.h"
#include "solver/solver.h"

/* It borrows the solver's arena. `box_pairs` is scratch that is kept from step to step. */
r2_status r2i_find_broad_pairs(r2_world *world, Solver *solver, BoxPairArray *box_pairs);
/* Lists the pair of a contact that is about to be removed, if it is still near. Room must be reserved. */
void r2i_keep_broad_pair(r2_world *world, PairKey key);
