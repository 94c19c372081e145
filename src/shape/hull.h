/* The convex hull of a cloud of points, by Andrew's monotone chain. */
#pragma once

#include "base/vec.h"

/* Writes the corners counter-clockwise, and returns their number: under 3 where the cloud has no area. The result does
   not depend on the order of the points. It sorts `points`; `hull` has room for count + 1. */
int r2i_convex_hull(Vec *points, int count, Vec *hull);
