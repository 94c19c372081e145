/* How a shape's material is spread. */
#pragma once

#include "base/vec.h"

typedef struct Spread {
  double area;
  double weight; /* the area; for segments, which count as thin rods, the length */
  Vec centroid;
  double moment; /* the polar second moment of the weight, about the centroid */
} Spread;

/* Of a convex core grown by `radius`, exactly. */
Spread r2i_convex_spread(const Vec *corners, int count, double radius);
/* All zero is the spread of nothing. */
Spread r2i_joint_spread(Spread a, Spread b);
