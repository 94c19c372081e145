/* Convex polygons, from their corners in any order or from a cloud. */
#include "shape/draft.h"
#include "shape/hull.h"
#include "shape/points.h"

#include <string.h>

/* How far inside its hull a polygon's point may lie, as a share of the polygon's size. */
#define MAX_CONCAVITY 0.01

enum { FEW_POINTS = 16 };

static r2_status refuse_flat(const r2_shape_def *def, r2_error *error) {
  if (longer_side(r2i_bounds_of_points(def->points, def->point_count)) == 0)
    return FAIL(error, R2_INVALID, "points are all the same point, %s, but a polygon needs 3 distinct points",
                r2i_point_text(def->points[0]).text);
  return FAIL(error, R2_INVALID, "points are collinear (all on one line), but a polygon needs an area; use segment");
}

/* A face within `depth` of the point, or NONE. The search spreads both ways from `guess`: points mostly come
   in order. */
static int face_near(const Vec *hull, int count, Vec point, double depth, int guess) {
  for (int tried = 0; tried < count; tried++) {
    int face = (guess + (tried % 2 ? count - (tried + 1) / 2 : tried / 2)) % count;
    Vec edge = vec_sub(hull[(face + 1) % count], hull[face]);
    double inward = vec_cross(edge, vec_sub(point, hull[face]));
    if (inward <= 0 || inward * inward <= depth * depth * vec_dot(edge, edge)) return face;
  }
  return NONE;
}

static r2_status check_convex(const r2_shape_def *def, const Vec *hull, int count, r2_error *error) {
  double depth = MAX_CONCAVITY * longer_side(r2i_bounds_of_points(hull, count));
  for (int i = 0, face = 0; i < def->point_count; i++) {
    face = face_near(hull, count, def->points[i], depth, face);
    if (face == NONE)
      return FAIL(error, R2_INVALID,
                  "point %d of points is %s, inside the others, but a polygon must be convex; use outline for a "
                  "concave shape, or hull for the polygon around a cloud",
                  i + 1, r2i_point_text(def->points[i]).text);
  }
  return R2_OK;
}

/* `scratch` has room for the points twice, and one more. */
static r2_status make_hull_in(Vec *scratch, const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  Vec *hull = scratch + def->point_count;
  memcpy(scratch, def->points, (size_t)def->point_count * sizeof *scratch);
  int count = r2i_convex_hull(scratch, def->point_count, hull);
  if (count < 3) return refuse_flat(def, error);
  if (count > R2_MAX_CORNERS)
    return FAIL(error, R2_LIMIT, "the hull of points has %d corners, but the limit is %d; use outline", count,
                R2_MAX_CORNERS);
  if (def->type == R2_POLYGON) TRY(check_convex(def, hull, count, error));
  return assemble_convex(def, hull, count, def->radius, shape, error);
}

static r2_status make_convex(const r2_shape_def *def, int max_points, r2_shape **shape, r2_error *error) {
  TRY(r2i_check_points(error, "points", points_of(def), 3, max_points));
  TRY(check_range(error, "rounding", def->radius, 0, R2_MAX_SIZE));
  Vec few[2 * FEW_POINTS + 1];
  if (def->point_count <= FEW_POINTS) return make_hull_in(few, def, shape, error);
  Memory memory = {def->allocator, 0};
  Vec *scratch = r2i_allocate(&memory, (2 * (size_t)def->point_count + 1) * sizeof *scratch);
  if (!scratch) return out_of_memory(error);
  r2_status status = make_hull_in(scratch, def, shape, error);
  r2i_free(&memory, scratch);
  return status;
}

r2_status r2i_make_polygon(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  return make_convex(def, R2_MAX_CORNERS, shape, error);
}

r2_status r2i_make_hull(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  return make_convex(def, R2_MAX_POINTS, shape, error);
}
