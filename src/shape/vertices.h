/* Places a list of points, as many at a time as the back end can. */
#pragma once

#include "shape/shape.h"

/* The lists do not overlap. */
DECLARE_KERNEL(void, r2i_place_vertices, (const Placement *placement, const Vec *local, Vec *world, int count));
