/* Putting still islands to sleep. */
#pragma once

#include "solver/solver.h"

/* At the end of a step, from the solver's notes. */
void r2i_sleep_islands(r2_world *world, Solver *solver);
