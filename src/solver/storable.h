/* What the solver may leave in a record: no NaN, no negative zero, and nothing near the ends of a float's range. Less
   would soon turn subnormal, which is slow, and more would overflow. Anything else is stored as 0. */
#pragma once

#include <math.h>

#define MIN_STORED 1e-24F
#define MAX_STORED 1e32F

static inline float storable(double value) {
  return fabs(value) > MIN_STORED && fabs(value) < MAX_STORED ? (float)value : 0;
}
