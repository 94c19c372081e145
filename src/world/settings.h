/* The one setting that has no public setter. */
#pragma once

#include "rigid2d.h"

/* Only for a world that has no bodies yet. */
r2_status r2i_set_units_per_meter(r2_world *world, double meter);
