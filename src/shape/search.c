/* Finding a shape's pieces, by number or by place. In a tile map each search descends through the children. */
#include "shape/shape.h"

const Piece *r2i_piece_in_children(const r2_shape *shape, int number) {
  while (!shape->own_pieces) {
    const Child *child = child_with(shape, number, false);
    number -= child->first_piece;
    shape = child->shape;
  }
  return &shape->own_pieces[number];
}

int r2i_piece_number(const r2_shape *shape, const Piece *piece) {
  int first = 0;
  while (!shape->own_pieces) {
    const Child *child = child_with(shape, piece->block, true);
    first += child->first_piece;
    shape = child->shape;
  }
  return first + (int)(piece - shape->own_pieces);
}

Box r2i_local_box(Frame frame, r2_aabb bounds) {
  Vec half = vec_scale(vec_sub(bounds.max, bounds.min), 0.5), center = to_local(frame, vec_add(bounds.min, half));
  double cosine = fabs(frame.rotation.cos), sine = fabs(frame.rotation.sin);
  double slack = 8 * DBL_EPSILON * (taxicab_length(frame.origin) + taxicab_length(center) + taxicab_length(half));
  Vec extent = vec(cosine * half.x + sine * half.y + slack, sine * half.x + cosine * half.y + slack);
  return box_around((r2_aabb){vec_sub(center, extent), vec_add(center, extent)});
}

/* A search, on its way through one shape of the tree. */
typedef struct Descent {
  const r2_shape *shape;
  int first_piece;
  Box box;              /* of a search by overlap */
  const TreeCast *cast; /* of a cast; NULL in a search for what is near `point` */
  Vec point;
  PieceVisitor *visit;
  TreeCastVisitor *visit_within;
  void *context;
} Descent;

static const r2_shape *past_only_children(const r2_shape *shape) {
  while (shape->child_count == 1) shape = shape->children[0].shape;
  return shape;
}

static Descent into_child(const Descent *outer, int child) {
  Descent inner = *outer;
  inner.shape = past_only_children(outer->shape->children[child].shape);
  inner.first_piece += outer->shape->children[child].first_piece;
  return inner;
}

static bool descend_by_overlap(Descent *descent);

static bool overlap_item(void *context, int item) {
  const Descent *outer = context;
  if (outer->shape->own_pieces) return outer->visit(outer->context, outer->first_piece + item);
  Descent inner = into_child(outer, item);
  return descend_by_overlap(&inner);
}

static bool descend_by_overlap(Descent *descent) {
  const r2_shape *shape = descent->shape;
  if (shape->piece_count == 1) return descent->visit(descent->context, descent->first_piece);
  return CALL_KERNEL(shape->backend, r2i_tree_overlap)(&shape->own_tree, descent->box, overlap_item, descent);
}

bool r2i_shape_visit_pieces(const r2_shape *shape, Frame frame, r2_aabb bounds, PieceVisitor *visit, void *context) {
  if (shape->piece_count < 2) return shape->piece_count == 0 || visit(context, 0);
  Box box = r2i_local_box(frame, bounds);
  shape = past_only_children(shape);
  if (shape->own_pieces) return CALL_KERNEL(shape->backend, r2i_tree_overlap)(&shape->own_tree, box, visit, context);
  return descend_by_overlap(&(Descent){.shape = shape, .box = box, .visit = visit, .context = context});
}

static double descend_nearest_first(Descent *descent, double limit);

static double nearest_item(void *context, int item, double limit) {
  const Descent *outer = context;
  if (outer->shape->own_pieces) return outer->visit_within(outer->context, outer->first_piece + item, limit);
  Descent inner = into_child(outer, item);
  return descend_nearest_first(&inner, limit);
}

static double descend_nearest_first(Descent *descent, double limit) {
  const r2_shape *shape = descent->shape;
  if (shape->piece_count == 1) return descent->visit_within(descent->context, descent->first_piece, limit);
  if (descent->cast)
    return CALL_KERNEL(shape->backend, r2i_tree_cast)(&shape->own_tree, descent->cast, limit, nearest_item, descent);
  return CALL_KERNEL(shape->backend, r2i_tree_near)(&shape->own_tree, descent->point, limit, nearest_item, descent);
}

double r2i_shape_pieces_along(const r2_shape *shape, const TreeCast *cast, double limit, TreeCastVisitor *visit,
                              void *context) {
  Descent descent = {.shape = past_only_children(shape), .cast = cast, .visit_within = visit, .context = context};
  return descend_nearest_first(&descent, limit);
}

double r2i_shape_pieces_near(const r2_shape *shape, Vec point, double limit, TreeNearVisitor *visit, void *context) {
  Descent descent = {.shape = past_only_children(shape), .point = point, .visit_within = visit, .context = context};
  return descend_nearest_first(&descent, limit);
}
