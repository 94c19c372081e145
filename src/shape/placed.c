/* A shape where a transform puts it: its vertices, its bounds, and the points within it. */
#include "base/error.h"
#include "shape/vertices.h"

static void place_vertices(const r2_shape *shape, const Placement *placement, Vec *vertices) {
  if (shape->vertices)
    CALL_KERNEL(shape->backend, r2i_place_vertices)(placement, shape->vertices, vertices, shape->vertex_count);
  for (int i = 0; i < shape->child_count; vertices += shape->children[i++].shape->vertex_count)
    place_vertices(shape->children[i].shape, placement, vertices);
}

r2_status r2_shape_vertices(const r2_shape *shape, const r2_transform *transform, r2_vec *vertices, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_vertices(shape, transform, vertices, error));
  Placement placement;
  TRY(check_given(error, "shape", shape));
  if (shape->vertex_count > 0) TRY(check_given(error, "vertices", vertices));
  TRY(r2i_placement(error, transform, &placement));
  place_vertices(shape, &placement, vertices);
  return R2_OK;
}

static r2_aabb moved(r2_aabb bounds, Vec offset) {
  return (r2_aabb){vec_add(offset, bounds.min), vec_add(offset, bounds.max)};
}

/* The largest dot product of `direction` with a corner, or `known` if that is larger. A child whose bounds cannot beat
   it is skipped, and the most promising goes first, so a large tile map visits few. */
static double support_distance(const r2_shape *shape, Vec direction, double known) {
  double promises[MAX_CHILDREN];
  for (int i = 0; i < shape->child_count; i++) {
    r2_aabb bounds = shape->children[i].shape->bounds;
    promises[i] = vec_dot(
        direction, vec(direction.x > 0 ? bounds.max.x : bounds.min.x, direction.y > 0 ? bounds.max.y : bounds.min.y));
  }
  while (shape->child_count > 0) {
    int best = 0;
    for (int i = 1; i < shape->child_count; i++) best = promises[i] > promises[best] ? i : best;
    if (promises[best] <= known) return known;
    known = support_distance(shape->children[best].shape, direction, known);
    promises[best] = -DBL_MAX;
  }
  for (const Piece *piece = shape->own_pieces; piece < shape->own_pieces + shape->piece_count; piece++)
    for (int i = 0; i < piece->count; i++) known = max_d(known, vec_dot(direction, piece->corners[i]));
  return known;
}

r2_aabb r2i_shape_bounds(const r2_shape *shape, Frame frame) {
  if (shape->piece_count == 1) return piece_bounds(shape_piece(shape, 0), frame);
  if (shape->piece_count == 0) return (r2_aabb){to_world(frame, shape->centroid), to_world(frame, shape->centroid)};
  if (frame.rotation.cos == 1 && frame.rotation.sin == 0) return moved(shape->bounds, frame.origin);
  Vec x = unrotate(frame.rotation, vec(1, 0)), y = unrotate(frame.rotation, vec(0, 1));
  Vec low = vec(-support_distance(shape, vec_neg(x), -DBL_MAX), -support_distance(shape, vec_neg(y), -DBL_MAX));
  return moved((r2_aabb){low, {support_distance(shape, x, -DBL_MAX), support_distance(shape, y, -DBL_MAX)}},
               frame.origin);
}

r2_status r2_shape_aabb(const r2_shape *shape, const r2_transform *transform, r2_aabb *bounds, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_aabb(shape, transform, bounds, error));
  Placement placement;
  TRY(check_given(error, "shape", shape));
  TRY(check_given(error, "bounds", bounds));
  TRY(r2i_placement(error, transform, &placement));
  r2_aabb turned = r2i_shape_bounds(shape, (Frame){{0, 0}, placement.frame.rotation});
  r2_aabb scaled = {vec_scale(turned.min, placement.scale), vec_scale(turned.max, placement.scale)};
  *bounds = moved(scaled, placement.frame.origin);
  return R2_OK;
}

/* Two pieces that share a face compute exactly opposite cross products for it, so no point falls in the seam. */
static bool core_contains(const Piece *piece, Vec point) {
  Vec start = vec_sub(piece->corners[piece->count - 1], point);
  bool has_area = false;
  for (int i = 0; i < piece->count; i++) {
    Vec end = vec_sub(piece->corners[i], point);
    double side = vec_cross(start, end);
    if (side < 0) return false;
    has_area |= side > 0;
    start = end;
  }
  return has_area;
}

bool r2i_piece_contains(const Piece *piece, Vec point) {
  if (piece->count > 2 && core_contains(piece, point)) return true;
  if (piece->count > 2 && piece->exact_radius == 0) return false;
  for (int i = 0, previous = piece->count - 1; i < piece->count; previous = i++) {
    Vec way = way_to_segment(point, piece->corners[previous], piece->corners[i]);
    if (vec_dot(way, way) <= piece->exact_radius * piece->exact_radius) return true;
  }
  return false;
}

typedef struct PointSearch {
  const r2_shape *shape;
  Vec point;
} PointSearch;

static bool misses_point(void *context, int piece) {
  const PointSearch *search = context;
  return !r2i_piece_contains(shape_piece(search->shape, piece), search->point);
}

bool r2i_shape_contains(const r2_shape *shape, Vec point) {
  PointSearch search = {shape, point};
  return !r2i_shape_visit_pieces(shape, IDENTITY_FRAME, (r2_aabb){point, point}, misses_point, &search);
}

bool r2i_shape_encloses(const r2_shape *shape, Vec point) {
  double size = taxicab_length(vec_sub(shape->bounds.max, shape->bounds.min));
  double step = 16 * DBL_EPSILON * (taxicab_length(point) + size);
  Vec nudge = vec(step, step);
  for (int i = 0; i < 4; i++, nudge = vec_left(nudge))
    if (!r2i_shape_contains(shape, vec_add(point, nudge))) return false;
  return true;
}

r2_status r2_shape_contains(const r2_shape *shape, r2_vec point, const r2_transform *transform, bool *inside,
                            r2_error *error) {
  IN_STANDARD_MODE(r2_shape_contains(shape, point, transform, inside, error));
  Placement placement;
  TRY(check_given(error, "shape", shape));
  TRY(check_given(error, "inside", inside));
  TRY(check_point(error, "point", point));
  TRY(r2i_placement(error, transform, &placement));
  Vec local = to_local(placement.frame, point);
  *inside = r2i_shape_contains(shape, vec(local.x / placement.scale, local.y / placement.scale));
  return R2_OK;
}
