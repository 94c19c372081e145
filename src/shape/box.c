#include "shape/draft.h"

static r2_status check_box(const r2_shape_def *def, r2_error *error) {
  TRY(check_size(error, "width", def->width));
  TRY(check_size(error, "height", def->height));
  TRY(check_range(error, "rounding", def->radius, 0, R2_MAX_SIZE));
  double most = min_d(def->width, def->height) / 2;
  if (def->radius <= most) return R2_OK;
  return FAIL(error, R2_INVALID, "rounding is %s, but must be at most %s, half of the box's shorter side",
              r2i_number(def->radius).text, r2i_number(most).text);
}

/* The half extent of the box's core, which the rounding then grows to the full size. */
static double half_core(double side, double rounding) {
  double half = side / 2 - rounding;
  return half > side * NEGLIGIBLE ? half : 0;
}

/* Rounded all the way, a box is a capsule or a circle. */
r2_status r2i_make_box(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  TRY(check_box(def, error));
  double x = half_core(def->width, def->radius), y = half_core(def->height, def->radius);
  if (x > 0 && y > 0)
    return assemble_convex(def, (Vec[]){{-x, -y}, {x, -y}, {x, y}, {-x, y}}, 4, def->radius, shape, error);
  return assemble_convex(def, (Vec[]){{-x, -y}, {x, y}}, x > 0 || y > 0 ? 2 : 1, def->radius, shape, error);
}
