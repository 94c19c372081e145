#include "shape/hull.h"

#include "base/sort.h"
#include "shape/draft.h"
#include "shape/orientation.h"
#include "shape/points.h"

/* A corner is noise if it turns by less than this many radians and adds less than this share of the area. Keeping it
   would split a face in two, and a body would then rest on half of that face. */
#define FLAT_TURN 1e-5
#define FLAT_AREA 1e-6

static int precedes(const void *context, const void *a, const void *b) {
  (void)context;
  return point_precedes(*(const Vec *)a, *(const Vec *)b);
}

/* Pushes a point, after popping each corner that it makes concave, down to `floor` corners. Returns the new count. */
static int extend(Vec *hull, int count, int floor, Vec point) {
  while (count > floor && orientation(hull[count - 2], hull[count - 1], point) <= 0) count--;
  hull[count] = point;
  return count + 1;
}

static int exact_hull(const Vec *sorted, int count, Vec *hull) {
  int size = 0;
  for (int i = 0; i < count; i++) size = extend(hull, size, 1, sorted[i]);
  int lower = size;
  for (int i = count - 2; i >= 0; i--) {
    if (i == 0 || orientation(sorted[0], sorted[count - 1], sorted[i]) > 0) size = extend(hull, size, lower, sorted[i]);
  }
  return size - 1;
}

static bool is_nearly_flat(Vec before, Vec corner, Vec after, double size, double doubled_area) {
  Vec in = vec_sub(corner, before), out = vec_sub(after, corner);
  double turn = vec_cross(in, out);
  if (turn > FLAT_AREA * doubled_area) return false;
  return turn < FLAT_TURN * vec_dot(in, out) || points_within(before, corner, size * NEGLIGIBLE);
}

static int without_flat_corners(Vec *hull, int count, double size, double doubled_area) {
  int kept = 0;
  for (int i = 0; i < count; i++) {
    Vec before = hull[kept > 0 ? kept - 1 : count - 1], after = hull[i + 1 < count ? i + 1 : 0];
    if (!is_nearly_flat(before, hull[i], after, size, doubled_area)) hull[kept++] = hull[i];
  }
  return kept;
}

int r2i_convex_hull(Vec *points, int count, Vec *hull) {
  for (int i = 0; i < count; i++) points[i] = flushed_to_zero(points[i]);
  r2i_sort(points, count, sizeof *points, precedes, NULL);
  int corners = exact_hull(points, count, hull);
  double size = longer_side(r2i_bounds_of_points(points, count)), doubled_area = r2i_twice_area(hull, corners);
  if (doubled_area <= NEGLIGIBLE * size * size) return 0;
  return without_flat_corners(hull, corners, size, doubled_area);
}
