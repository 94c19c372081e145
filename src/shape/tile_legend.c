/* The kinds of cell that a tile map knows. */
#include "shape/partition.h"
#include "shape/points.h"
#include "shape/rings.h"
#include "shape/tiles.h"

#include <string.h>

static r2_status check_kind(const r2_tile_kind *kind, r2_error *error) {
  if (kind->value == 0 || !isfinite(kind->value))
    return FAIL(error, R2_INVALID, "a kind's value is %s, but must be finite and not 0", r2i_number(kind->value).text);
  if (kind->shape && kind->shape->def.type == R2_TILES)
    return FAIL(error, R2_INVALID, "one of the shapes is tiles, but a cell's shape must be of another type");
  return R2_OK;
}

static r2_status add_pieces(Memory *memory, Partition *pieces, const r2_shape *shape, r2_error *error) {
  if (pieces->covers.count + shape->piece_count > R2_MAX_CELL_PIECES)
    return FAIL(error, R2_LIMIT, "the shapes of one cell have over %d convex pieces, but that is the limit",
                R2_MAX_CELL_PIECES);
  if (!array_reserve_more(memory, pieces->corners, shape->piece_count * MAX_PIECE_CORNERS) ||
      !array_reserve_more(memory, pieces->starts, shape->piece_count + 1) ||
      !array_reserve_more(memory, pieces->covers, shape->piece_count))
    return out_of_memory(error);
  // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): it takes the count of pieces for negative
  if (pieces->starts.count == 0) array_push(pieces->starts, 0);
  for (int i = 0; i < shape->piece_count; i++) {
    const Piece *piece = shape_piece(shape, i);
    for (int j = 0; j < piece->count; j++) array_push(pieces->corners, piece->corners[j]);
    array_push(pieces->starts, pieces->corners.count);
    array_push(pieces->covers, (Cover){piece->covered_starts, piece->covered_ends});
  }
  return R2_OK;
}

/* The pieces of a shape that has several may have no rounding, and few corners. A piece that breaks this rule is its
   shape's only one, and is divided as an outline. */
static r2_status add_plain_pieces(Memory *memory, Partition *pieces, const r2_shape *shape, r2_error *error) {
  const Piece *piece = shape_piece(shape, 0);
  if (piece->exact_radius == 0 && piece->count <= MAX_PIECE_CORNERS) return add_pieces(memory, pieces, shape, error);
  RingList rings = {0};
  r2_shape *outline = NULL;
  r2_status status = r2i_add_piece_ring(memory, &rings, piece) ? R2_OK : out_of_memory(error);
  r2_shape_def def = r2_default_shape_def(R2_OUTLINE);
  def.points = rings.points.items;
  def.point_count = rings.points.count;
  def.allocator = memory->allocator;
  if (status == R2_OK) status = r2_shape_create(&def, &outline, error);
  if (status == R2_OK) status = add_pieces(memory, pieces, outline, error);
  r2_shape_release(outline);
  free_rings(memory, &rings);
  return status;
}

/* For the kinds from `first` to `last`, which have one value. The stamp belongs to the last. */
static r2_status make_stamp(TileLegend *legend, int first, int last, r2_error *error) {
  Memory *memory = &legend->memory;
  Partition pieces = {0};
  r2_status status = R2_OK;
  for (int i = first; i <= last && status == R2_OK; i++)
    if (legend->kinds[i].shape) status = add_plain_pieces(memory, &pieces, legend->kinds[i].shape, error);
  r2_shape_def def = {.type = R2_TILES, .transform.scale = 1, .allocator = memory->allocator};
  Draft draft = {.corners = pieces.corners.items,
                 .starts = pieces.starts.items,
                 .piece_count = pieces.covers.count,
                 .covers = pieces.covers.items};
  if (status == R2_OK && draft.piece_count > 0) status = r2i_assemble(&def, &draft, &legend->stamps[last], error);
  legend->max_pieces = max_i(legend->max_pieces, draft.piece_count);
  r2i_free_partition(memory, &pieces);
  return status;
}

static int comes_first(const void *context, const void *a, const void *b) {
  const r2_tile_kind *kinds = context;
  int first = *(const int *)a, second = *(const int *)b;
  return kinds[first].value != kinds[second].value ? kinds[first].value < kinds[second].value : first < second;
}

/* `order` is scratch, and `names` is the room for them. */
static r2_status fill_legend(TileLegend *legend, const r2_shape_def *def, int *order, char *names, r2_error *error) {
  for (int i = 0; i < legend->count; i++) order[i] = i;
  r2i_sort(order, legend->count, sizeof *order, comes_first, def->kinds);
  for (int i = 0; i < legend->count; i++) {
    r2_tile_kind kind = def->kinds[order[i]];
    size_t size = kind.name ? strlen(kind.name) + 1 : 0;
    legend->kinds[i] =
        (r2_tile_kind){kind.value, r2_shape_retain(kind.shape), size ? memcpy(names, kind.name, size) : NULL};
    legend->stamps[i] = NULL;
    names += size;
  }
  for (int first = 0; first < legend->count;) {
    int last = r2i_find_kind(legend, legend->kinds[first].value);
    TRY(make_stamp(legend, first, last, error));
    first = last + 1;
  }
  return R2_OK;
}

r2_status r2i_make_legend(const r2_shape_def *def, TileLegend **legend, r2_error *error) {
  *legend = NULL;
  TRY(check_not_negative(error, "kind_count", def->kind_count));
  if (def->kind_count == 0) return R2_OK;
  if (def->kind_count > R2_MAX_TILE_KINDS)
    return FAIL(error, R2_LIMIT, "there are %d kinds of cell, but the limit is %d", def->kind_count, R2_MAX_TILE_KINDS);
  TRY(check_given(error, "kinds", def->kinds));
  size_t count = (size_t)def->kind_count,
         size = sizeof(TileLegend) + count * (sizeof(r2_tile_kind) + sizeof(r2_shape *) + sizeof(int));
  for (size_t i = 0; i < count; i++) {
    TRY(check_kind(&def->kinds[i], error));
    if (def->kinds[i].name) size += strlen(def->kinds[i].name) + 1;
  }
  Memory memory = {def->allocator, 0};
  TileLegend *made = r2i_allocate(&memory, size);
  if (!made) return out_of_memory(error);
  *made =
      (TileLegend){.references = 1, .memory = memory, .count = def->kind_count, .kinds = (r2_tile_kind *)(made + 1)};
  made->stamps = (r2_shape **)(made->kinds + count);
  int *order = (int *)(made->stamps + count);
  r2_status status = fill_legend(made, def, order, (char *)(order + count), error);
  if (status == R2_OK)
    *legend = made;
  else
    r2i_release_legend(made);
  return status;
}

TileLegend *r2i_retain_legend(TileLegend *legend) {
  if (legend) atomic_fetch_add_explicit(&legend->references, 1, memory_order_relaxed);
  return legend;
}

void r2i_release_legend(TileLegend *legend) {
  if (!legend || atomic_fetch_sub_explicit(&legend->references, 1, memory_order_acq_rel) > 1) return;
  for (int i = 0; i < legend->count; i++) {
    r2_shape_release((r2_shape *)legend->kinds[i].shape);
    r2_shape_release(legend->stamps[i]);
  }
  r2i_free(&legend->memory, legend);
}

static bool same_kind(r2_tile_kind a, r2_tile_kind b) {
  return a.value == b.value && (a.name && b.name ? strcmp(a.name, b.name) == 0 : a.name == b.name) &&
         (a.shape && b.shape ? r2i_same_shape(a.shape, b.shape) : a.shape == b.shape);
}

bool r2i_same_legend(const TileLegend *a, const TileLegend *b) {
  if (a == b) return true;
  bool same = a && b && a->count == b->count;
  for (int i = 0; same && i < a->count; i++) same = same_kind(a->kinds[i], b->kinds[i]);
  return same;
}

int r2i_find_kind(const TileLegend *legend, double value) {
  if (!legend) return NONE;
  int first = 0;
  for (int count = legend->count; count > 1; count -= count / 2)
    first += legend->kinds[first + count / 2].value <= value ? count / 2 : 0;
  return legend->kinds[first].value == value ? first : NONE;
}
