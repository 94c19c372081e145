/* Joined segments. Piece n runs from vertex n to the next. */
#include "shape/draft.h"
#include "shape/points.h"

/* `scratch` has room for the points three times. */
static r2_status make_chain_in(Vec *scratch, const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  double size = longer_side(r2i_bounds_of_points(def->points, def->point_count));
  int count = r2i_copy_distinct_points(scratch, points_of(def), size * NEGLIGIBLE, def->loop),
      least = def->loop ? 3 : 2;
  if (count < least)
    return FAIL(error, R2_INVALID, "points has %d distinct point%s, but a %s needs at least %d", count,
                count == 1 ? "" : "s", def->loop ? "loop" : "chain", least);
  Vec *ends = scratch + count;
  int links = def->loop ? count : count - 1;
  for (int i = 0; i < links; i++) {
    ends[2 * i] = scratch[i];
    ends[2 * i + 1] = scratch[(i + 1) % count];
  }
  Draft draft = {.corners = ends, .stride = 2, .piece_count = links, .vertices = scratch, .vertex_count = count};
  return r2i_assemble(def, &draft, shape, error);
}

r2_status r2i_make_chain(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  TRY(r2i_check_points(error, "points", points_of(def), 2, R2_MAX_POINTS));
  Memory memory = {def->allocator, 0};
  Vec *scratch = r2i_allocate(&memory, 3 * (size_t)def->point_count * sizeof *scratch);
  if (!scratch) return out_of_memory(error);
  r2_status status = make_chain_in(scratch, def, shape, error);
  r2i_free(&memory, scratch);
  return status;
}
