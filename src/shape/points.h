/* Lists of points, as definitions give them. Messages count points from 1. */
#pragma once

#include "base/sort.h"
#include "base/vec.h"

/* That there are from `least` to `most` points, each within range. */
r2_status r2i_check_points(r2_error *error, const char *name, r2_ring list, int least, int most);
/* There must be at least one. */
r2_aabb r2i_bounds_of_points(const Vec *points, int count);

/* Copies a list, skipping each point within `distance` of the one before it and, in a ring, a last point that repeats
   the first. Returns the number copied. */
int r2i_copy_distinct_points(Vec *copy, r2_ring list, double distance, bool is_ring);
void r2i_reverse_points(Vec *points, int count);
/* Positive where they run counter-clockwise. */
double r2i_twice_area(const Vec *points, int count);

static inline r2_ring points_of(const r2_shape_def *def) { return (r2_ring){def->points, def->point_count}; }
/* Ring 0 is the outer one, and the holes count from 1. */
static inline r2_ring outline_ring(const r2_shape_def *def, int ring) {
  return ring == 0 ? points_of(def) : def->holes[ring - 1];
}
static inline bool points_within(Vec a, Vec b, double distance) {
  return fabs(a.x - b.x) <= distance && fabs(a.y - b.y) <= distance;
}

/* By x, then by y. */
static inline bool point_precedes(Vec a, Vec b) { return a.x < b.x || (a.x == b.x && a.y < b.y); }

/* Lists their indices in that order; no coordinate may be -0. `order` has room for the points twice. */
void r2i_sort_points(const Vec *points, int count, SortEntry *order);

typedef struct PointText {
  char text[72];
} PointText;

/* As "(x, y)". */
PointText r2i_point_text(Vec point);
