/* What stands behind a dynamic body that a character pushes. */
#pragma once

#include "model/world.h"

/* The row of touching bodies that starts with one, and runs along the push. */
typedef struct Backing {
  double mass;     /* of the row */
  bool is_stopped; /* it ends at a static or kinematic body */
  bool is_walled;  /* one that is not moving away, so it cannot give way at all */
  bool is_jointed; /* one of them has a joint, which may resist without limit */
} Backing;

/* `direction` is the push's, of unit length. */
Backing r2i_backing_of(const r2_world *world, const Body *body, Vec direction);

/* The normal of a contact, pointing away from the body whose edge this is. */
static inline Vec normal_from(const r2_world *world, int edge) {
  Vec normal = contact_normal(rows_at(world, edge_owner(edge)));
  return edge_side(edge) ? vec_neg(normal) : normal;
}
