/* Which way three points turn, without rounding error, so that hulls and triangulations never contradict themselves. */
#pragma once

#include "base/vec.h"

/* cross(b - a, c - a), summed exactly and then rounded: its sign is right however much cancels. */
double r2i_accurate_cross(Vec a, Vec b, Vec c);

/* 1 for counter-clockwise, -1 for clockwise, 0 on one line. Exact for points that went through flushed_to_zero. The
   filter and its bound are from Shewchuk, "Adaptive precision floating-point arithmetic". */
static inline int orientation(Vec a, Vec b, Vec c) {
  double left = (b.x - a.x) * (c.y - a.y), right = (b.y - a.y) * (c.x - a.x);
  double doubt = 2 * DBL_EPSILON * (fabs(left) + fabs(right));
  if (left - right > doubt) return 1;
  if (right - left > doubt) return -1;
  double cross = doubt == 0 ? 0 : r2i_accurate_cross(a, b, c);
  return (cross > 0) - (cross < 0);
}

/* Zeroes coordinates so small that their products could underflow. */
static inline Vec flushed_to_zero(Vec a) { return vec(fabs(a.x) < 1e-60 ? 0 : a.x, fabs(a.y) < 1e-60 ? 0 : a.y); }
