#include "shape/draft.h"

r2_status r2i_make_circle(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  TRY(check_size(error, "radius", def->radius));
  return assemble_convex(def, &(Vec){0, 0}, 1, def->radius, shape, error);
}
