/* What making a world and loading one share. */
#pragma once

#include "rigid2d.h"

/* In metres per second. */
#define DEFAULT_SLEEP_SPEED 0.05
#define DEFAULT_PUSH_SPEED 3.0

/* Only for a world that has no bodies yet. */
r2_status r2i_set_units_per_meter(r2_world *world, double meter);
