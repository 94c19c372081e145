#pragma once

#include "model/world.h"

/* After the solver, under `whole_step_flight`: moves jointed islands that nothing holds as far as one substep would. */
void r2i_finish_jointed_flights(r2_world *world, double dt);
