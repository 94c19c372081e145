/* Area, centroid and moment of inertia, at density 1. */
#pragma once

#include "base/vec.h"

typedef struct MassData {
  double area;
  double weight; /* the area; for segments, which count as thin rods, the length */
  Vec centroid;
  double moment; /* the polar second moment of the weight, about the centroid */
} MassData;

/* Of a convex core grown by `radius`, exactly. */
MassData r2i_convex_mass(const Vec *corners, int count, double radius);
/* Of two pieces together, by the parallel axis theorem. All zero stands for no piece, and beside an area a rod weighs
   nothing. */
MassData r2i_combined_mass(MassData a, MassData b);
