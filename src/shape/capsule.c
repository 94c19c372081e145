/* Capsules, and segments, which are capsules without a radius. */
#include "shape/draft.h"
#include "shape/points.h"

static r2_status check_ends(const r2_shape_def *def, r2_error *error) {
  TRY(check_vec_within(error, "the start (x1, y1)", def->start, R2_MAX_SIZE));
  return check_vec_within(error, "the end (x2, y2)", def->end, R2_MAX_SIZE);
}

/* With both ends at one point, it is a circle. */
r2_status r2i_make_capsule(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  TRY(check_ends(def, error));
  TRY(check_size(error, "radius", def->radius));
  int count = points_within(def->start, def->end, def->radius * NEGLIGIBLE) ? 1 : 2;
  return assemble_convex(def, (Vec[]){def->start, def->end}, count, def->radius, shape, error);
}

r2_status r2i_make_segment(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  TRY(check_ends(def, error));
  if (vec_length(vec_sub(def->end, def->start)) < R2_MIN_SIZE)
    return FAIL(error, R2_INVALID, "the segment's ends are %s and %s, but its length must be at least %s",
                r2i_point_text(def->start).text, r2i_point_text(def->end).text, r2i_number(R2_MIN_SIZE).text);
  return assemble_convex(def, (Vec[]){def->start, def->end}, 2, 0, shape, error);
}
