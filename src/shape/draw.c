#include "base/error.h"
#include "shape/shape.h"

void r2i_draw_piece(const r2_shape *shape, int piece, Placement placement, double angle, const Pen *pen) {
  const Piece *drawn = shape_piece(shape, piece);
  const r2_drawer *drawer = pen->drawer;
  double radius = drawn->exact_radius * placement.scale;
  Vec *points = pen->points;
  for (int i = 0; i < drawn->count; i++) points[i] = placed(placement, drawn->corners[i]);
  if (drawn->count == 1) {
    double turned = angle + shape->def.transform.angle;
    if (drawer->circle) drawer->circle(drawer->context, points[0], radius, turned, pen->style, pen->collider);
  } else if (drawn->count == 2 && radius == 0) {
    if (drawer->line) drawer->line(drawer->context, points[0], points[1], pen->style, pen->collider);
  } else if (drawer->polygon) {
    drawer->polygon(drawer->context, points, drawn->count, radius, pen->style, pen->collider);
  }
}

r2_status r2_shape_draw(const r2_shape *shape, const r2_drawer *drawer, const r2_transform *transform,
                        r2_error *error) {
  IN_STANDARD_MODE(r2_shape_draw(shape, drawer, transform, error));
  Placement placement;
  TRY(check_given(error, "shape", shape));
  TRY(check_given(error, "drawer", drawer));
  TRY(r2i_placement(error, transform, &placement));
  Memory memory = {shape->memory.allocator, 0};
  Vec few[MAX_PIECE_CORNERS];
  int most = shape_most_corners(shape);
  Pen pen = {.drawer = drawer, .style = R2_STYLE_STATIC};
  pen.points = most <= COUNT_OF(few) ? few : r2i_allocate(&memory, (size_t)most * sizeof(Vec));
  if (!pen.points) return out_of_memory(error);
  for (int i = 0; i < shape->piece_count; i++)
    r2i_draw_piece(shape, i, placement, transform ? transform->angle : 0, &pen);
  if (pen.points != few) r2i_free(&memory, pen.points);
  return R2_OK;
}
