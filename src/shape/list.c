/* Lists of shapes, and a shape's convex pieces as one. */
#include "shape/list.h"

#include "shape/draft.h"
#include "shape/rings.h"

r2_status r2i_new_shape_list(r2_allocator allocator, r2_shape_list **list, r2_error *error) {
  Memory memory = {allocator, 0};
  *list = r2i_allocate(&memory, sizeof **list);
  if (!*list) return out_of_memory(error);
  **list = (r2_shape_list){.memory = memory};
  return R2_OK;
}

r2_status r2i_add_to_list(r2_shape_list *list, r2_shape_def def, r2_error *error) {
  // NOLINTNEXTLINE(bugprone-sizeof-expression): the items are pointers
  if (!array_reserve_doubling(&list->memory, list->shapes, 1)) return out_of_memory(error);
  def.allocator = list->memory.allocator;
  r2_shape *shape;
  TRY(r2_shape_create(&def, &shape, error));
  array_push(list->shapes, shape);
  return R2_OK;
}

int r2_shape_list_count(const r2_shape_list *list) { return list ? list->shapes.count : 0; }

const r2_shape *r2_shape_list_at(const r2_shape_list *list, int index) {
  if (!list) return NULL;
  return index >= 0 && index < list->shapes.count ? list->shapes.items[index] : NULL;
}

void r2_shape_list_destroy(r2_shape_list *list) {
  if (!list) return;
  for (int i = 0; i < list->shapes.count; i++) r2_shape_release(list->shapes.items[i]);
  array_free(&list->memory, list->shapes);
  r2i_free(&list->memory, list);
}

static r2_status add_pieces(r2_shape_list *list, const r2_shape *shape, r2_error *error) {
  if (shape->piece_count == 1 && shape->def.type <= R2_SEGMENT) return r2i_add_to_list(list, shape->def, error);
  for (int i = 0; i < shape->piece_count; i++) {
    const Piece *piece = shape_piece(shape, i);
    r2_shape_def def = r2_default_shape_def(piece->count > 2 ? R2_HULL : R2_SEGMENT);
    def.points = piece->corners;
    def.point_count = piece->count;
    def.start = piece->corners[0];
    def.end = piece->corners[1];
    r2_status status = r2i_add_to_list(list, def, error);
    /* A piece is invalid only by being too small or thin to stand alone. */
    if (status != R2_OK && status != R2_INVALID) return status;
  }
  return R2_OK;
}

r2_status r2_shape_pieces(const r2_shape *shape, r2_shape_list **pieces, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_pieces(shape, pieces, error));
  TRY(check_given(error, "shape", shape));
  TRY(check_given(error, "pieces", pieces));
  r2_shape_list *list;
  TRY(r2i_new_shape_list(shape->memory.allocator, &list, error));
  return finish_list(add_pieces(list, shape, error), list, pieces);
}
