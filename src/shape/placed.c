/* A shape where a transform puts it: its vertices, its bounds, and the pieces and points within it. */
#include "base/error.h"
#include "shape/vertices.h"
#include "simd/tree_search.h"

r2_status r2_shape_vertices(const r2_shape *shape, const r2_transform *transform, r2_vec *vertices, r2_error *error) {
  Placement placement;
  TRY(check_given(error, "shape", shape));
  if (shape->vertex_count > 0) TRY(check_given(error, "vertices", vertices));
  TRY(r2i_placement(error, transform, &placement));
  CALL_KERNEL(shape->backend, r2i_place_vertices)(&placement, shape->vertices, vertices, shape->vertex_count);
  return R2_OK;
}

static r2_aabb moved(r2_aabb bounds, Vec offset) {
  return (r2_aabb){vec_add(offset, bounds.min), vec_add(offset, bounds.max)};
}

/* The corners of all pieces lie in one array. */
static int corner_count(const r2_shape *shape) {
  const Piece *last = &shape->pieces[shape->piece_count - 1];
  return (int)(last->corners - shape->pieces[0].corners) + last->count;
}

r2_aabb r2i_shape_bounds(const r2_shape *shape, Frame frame) {
  if (shape->piece_count == 1) return piece_bounds(&shape->pieces[0], frame);
  if (shape->piece_count == 0) return (r2_aabb){to_world(frame, shape->centroid), to_world(frame, shape->centroid)};
  if (frame.rotation.cos == 1 && frame.rotation.sin == 0) return moved(shape->bounds, frame.origin);
  return piece_bounds(&(Piece){.corners = shape->pieces[0].corners, .count = corner_count(shape)}, frame);
}

r2_status r2_shape_aabb(const r2_shape *shape, const r2_transform *transform, r2_aabb *bounds, r2_error *error) {
  Placement placement;
  TRY(check_given(error, "shape", shape));
  TRY(check_given(error, "bounds", bounds));
  TRY(r2i_placement(error, transform, &placement));
  r2_aabb turned = r2i_shape_bounds(shape, (Frame){{0, 0}, placement.frame.rotation});
  r2_aabb scaled = {vec_scale(turned.min, placement.scale), vec_scale(turned.max, placement.scale)};
  *bounds = moved(scaled, placement.frame.origin);
  return R2_OK;
}

Box r2i_local_box(Frame frame, r2_aabb bounds) {
  Vec half = vec_scale(vec_sub(bounds.max, bounds.min), 0.5), center = to_local(frame, vec_add(bounds.min, half));
  double cosine = fabs(frame.rotation.cos), sine = fabs(frame.rotation.sin);
  double slack = 8 * DBL_EPSILON * (taxicab_length(frame.origin) + taxicab_length(center) + taxicab_length(half));
  Vec extent = vec(cosine * half.x + sine * half.y + slack, sine * half.x + cosine * half.y + slack);
  return box_around((r2_aabb){vec_sub(center, extent), vec_add(center, extent)});
}

bool r2i_shape_visit_pieces(const r2_shape *shape, Frame frame, r2_aabb bounds, PieceVisitor *visit, void *context) {
  if (shape->piece_count < 2) return shape->piece_count == 0 || visit(context, 0);
  return CALL_KERNEL(shape->backend, r2i_tree_overlap)(&shape->tree, r2i_local_box(frame, bounds), visit, context);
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
  const Piece *pieces;
  Vec point;
} PointSearch;

static bool misses_point(void *context, int piece) {
  const PointSearch *search = context;
  return !r2i_piece_contains(&search->pieces[piece], search->point);
}

bool r2i_shape_contains(const r2_shape *shape, Vec point) {
  PointSearch search = {shape->pieces, point};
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
  Placement placement;
  TRY(check_given(error, "shape", shape));
  TRY(check_given(error, "inside", inside));
  TRY(check_point(error, "point", point));
  TRY(r2i_placement(error, transform, &placement));
  Vec local = to_local(placement.frame, point);
  *inside = r2i_shape_contains(shape, vec(local.x / placement.scale, local.y / placement.scale));
  return R2_OK;
}
