/* How shapes are made. Each type has a maker, which checks its own fields of a definition, lists the corners of its
   convex pieces in a Draft, and passes that to r2i_assemble. The definition's transform is applied last, so moving a
   shape never changes how it is divided into pieces. */
#pragma once

#include "base/error.h"
#include "shape/shape.h"

/* As a Piece's covered_starts and covered_ends. */
typedef struct Cover {
  uint8_t starts, ends;
} Cover;

typedef struct Draft {
  const Vec *corners; /* of each piece in turn */
  const int *starts;  /* where each piece's corners start, and one more for the end; NULL where all have `stride` */
  int stride;
  int piece_count;
  double radius;
  const Cover *covers; /* for each piece, or NULL */
  const Vec *vertices; /* NULL where they are the corners */
  int vertex_count;
  const struct TileBlock *block; /* where the shape is a block of a tile map */
  int block_key;
} Draft;

typedef r2_status ShapeMaker(const r2_shape_def *def, r2_shape **shape, r2_error *error);
ShapeMaker r2i_make_circle, r2i_make_box, r2i_make_polygon, r2i_make_hull, r2i_make_capsule, r2i_make_segment,
    r2i_make_outline, r2i_make_chain, r2i_make_tiles;

/* An outline's ring, placed and counter-clockwise, without repeated points. `points` has room for all that the
   definition has. Returns their number. */
int r2i_copy_outline_ring(const r2_shape *shape, int ring, Vec *points);

/* Copies the draft, and all that `def` points to. */
r2_status r2i_assemble(const r2_shape_def *def, const Draft *draft, r2_shape **shape, r2_error *error);

/* Makes a branch of a tile map, and takes over the references to its children even if it fails. It fills in their
   `first_piece`. Of `def`, it reads the transform and the allocator. */
r2_status r2i_assemble_branch(const r2_shape_def *def, const Child *children, int count, r2_shape **branch,
                              r2_error *error);
/* That a whole shape is neither too large nor too small. */
r2_status r2i_check_bounds(r2_error *error, r2_aabb bounds);

static inline r2_status assemble_convex(const r2_shape_def *def, const Vec *corners, int count, double radius,
                                        r2_shape **shape, r2_error *error) {
  Draft draft = {.corners = corners, .stride = count, .piece_count = 1, .radius = radius};
  return r2i_assemble(def, &draft, shape, error);
}

/* A length below this share of a shape's size is taken for a rounding error. */
#define NEGLIGIBLE 1e-9

static inline r2_status check_size(r2_error *error, const char *name, double value) {
  return check_range(error, name, value, R2_MIN_SIZE, R2_MAX_SIZE);
}

static inline r2_status check_piece_count(r2_error *error, int count) {
  if (count <= R2_MAX_PIECES) return R2_OK;
  return FAIL(error, R2_LIMIT, "the shape needs %d convex pieces, but the limit is %d; split it into several shapes",
              count, R2_MAX_PIECES);
}

static inline double longer_side(r2_aabb bounds) {
  return max_d(bounds.max.x - bounds.min.x, bounds.max.y - bounds.min.y);
}
