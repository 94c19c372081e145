#include "shape/points.h"

#include "base/error.h"
#include "shape/orientation.h"

#include <stdio.h>
#include <string.h>

r2_status r2i_check_points(r2_error *error, const char *name, r2_ring list, int least, int most) {
  if (list.count < least)
    return FAIL(error, R2_INVALID, "%s has %d point%s, but needs at least %d points", name, list.count,
                list.count == 1 ? "" : "s", least);
  if (list.count > most) return FAIL(error, R2_LIMIT, "%s has %d points, but the limit is %d", name, list.count, most);
  TRY(check_given(error, name, list.points));
  for (int i = 0; i < list.count; i++) {
    if (fabs(list.points[i].x) <= R2_MAX_SIZE && fabs(list.points[i].y) <= R2_MAX_SIZE) continue;
    char point_name[64];
    (void)snprintf(point_name, sizeof point_name, "point %d of %s", i + 1, name);
    return check_vec_within(error, point_name, list.points[i], R2_MAX_SIZE);
  }
  return R2_OK;
}

r2_aabb r2i_bounds_of_points(const Vec *points, int count) {
  r2_aabb bounds = {points[0], points[0]};
  for (int i = 1; i < count; i++) bounds = aabb_union(bounds, (r2_aabb){points[i], points[i]});
  return bounds;
}

int r2i_copy_distinct_points(Vec *copy, r2_ring list, double distance, bool is_ring) {
  int count = 0;
  for (int i = 0; i < list.count; i++) {
    Vec point = flushed_to_zero(list.points[i]);
    if (count == 0 || !points_within(copy[count - 1], point, distance)) copy[count++] = point;
  }
  while (is_ring && count > 1 && points_within(copy[count - 1], copy[0], distance)) count--;
  return count;
}

void r2i_reverse_points(Vec *points, int count) {
  for (int low = 0, high = count - 1; low < high; low++, high--) {
    Vec point = points[low];
    points[low] = points[high];
    points[high] = point;
  }
}

double r2i_twice_area(const Vec *points, int count) {
  double sum = 0;
  for (int i = 2; i < count; i++) sum += vec_cross(vec_sub(points[i - 1], points[0]), vec_sub(points[i], points[0]));
  return sum;
}

/* Bits that sort as the numbers do. */
static uint64_t sort_key(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

void r2i_sort_points(const Vec *points, int count, SortEntry *order) {
  for (int i = 0; i < count; i++) order[i] = (SortEntry){sort_key(points[i].y), i};
  r2i_sort_entries(order, order + count, count);
  for (int i = 0; i < count; i++) order[i].key = sort_key(points[order[i].index].x);
  r2i_sort_entries(order, order + count, count);
}

PointText r2i_point_text(Vec point) {
  PointText result;
  (void)snprintf(result.text, sizeof result.text, "(%s, %s)", r2i_number(point.x).text, r2i_number(point.y).text);
  return result;
}
