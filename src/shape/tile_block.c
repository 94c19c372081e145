/* One block of a tile map. Its plain cells are merged into rectangles: each run of them in a row, with the same run in
   the rows after it, so that a floor or a ceiling has few seams. A cell that has a shape gets a copy of its pieces. */
#include "shape/tiles.h"

#include <string.h>

/* Whether a face is an internal edge at one end is tested at a point this share of the face from that end, and this
   much smaller share outside it. */
#define PROBE_ALONG 1e-4
#define PROBE_OUT 1e-6

/* For each row of a block, a bit for each column. */
typedef struct CellMasks {
  uint32_t plain[BLOCK_SIDE], stamped[BLOCK_SIDE];
} CellMasks;

/* Rows and columns count from the block's own first, here and below. */
static double value_at(const TileWindow *window, int row, int column) { return window->values[row + 1][column + 1]; }

static CellMasks masks_of(const TileWindow *window) {
  CellMasks masks = {0};
  bool has_stamps = window->legend && window->legend->max_pieces > 0;
  for (int row = 0; row < window->own.rows; row++) {
    for (int column = 0; column < window->own.columns; column++)
      masks.plain[row] |= (uint32_t)(value_at(window, row, column) != 0) << column;
    for (uint32_t left = has_stamps ? masks.plain[row] : 0; left; left &= left - 1)
      if (stamp_of(window->legend, value_at(window, row, lowest_bit(left)))) masks.stamped[row] |= left & -left;
    masks.plain[row] &= ~masks.stamped[row];
  }
  return masks;
}

/* Adding the lowest bit carries through the run that it starts, and clears it. */
static uint32_t first_run(uint32_t cells) { return cells & ~(cells + (cells & -cells)); }

/* Whether the row has just that run there, no longer and no shorter. */
static bool has_run(const CellMasks *masks, int row, uint32_t run) {
  return row >= 0 && row < BLOCK_SIDE && (masks->plain[row] & (run | run << 1 | run >> 1)) == run;
}

static int count_pieces(const TileWindow *window, const CellMasks *masks) {
  int count = 0;
  for (int row = 0; row < window->own.rows; row++) {
    for (uint32_t left = masks->plain[row]; left; left &= ~first_run(left))
      count += !has_run(masks, row - 1, first_run(left));
    for (uint32_t left = masks->stamped[row]; left; left &= left - 1)
      count += stamp_of(window->legend, value_at(window, row, lowest_bit(left)))->piece_count;
  }
  return count;
}

int r2i_count_block_pieces(const TileWindow *window) {
  CellMasks masks = masks_of(window);
  return count_pieces(window, &masks);
}

/* ---- Drafting the pieces ---- */

typedef struct BlockDraft {
  const TileWindow *window;
  Vec cells_per_unit;
  Vec *corners;
  int *starts;
  Cover *covers;
  int count;
} BlockDraft;

/* The point is in cells, from the corner of the window. */
static bool is_solid_at(const TileWindow *window, Vec point) {
  if (!(point.x >= 0 && point.x < WINDOW_SIDE && point.y >= 0 && point.y < WINDOW_SIDE)) return false;
  int row = (int)point.y, column = (int)point.x;
  double value = window->values[row][column], height = window->def->height;
  const r2_shape *stamp = value != 0 && window->legend ? stamp_of(window->legend, value) : NULL;
  if (!stamp) return value != 0;
  return r2i_shape_contains(stamp,
                            vec((point.x - column) * window->def->width, (point.y - row - (height < 0)) * height));
}

static Vec in_window(const BlockDraft *draft, Vec point) {
  CellRange own = draft->window->own;
  return vec(point.x * draft->cells_per_unit.x - (own.column - 1), point.y * draft->cells_per_unit.y - (own.row - 1));
}

/* Takes the corners that have been written as a piece, and marks its internal edges. */
static void end_piece(BlockDraft *draft, int corner_count, Cover cover) {
  const Vec *corners = draft->corners + draft->starts[draft->count];
  double out = draft->cells_per_unit.y > 0 ? PROBE_OUT : -PROBE_OUT;
  for (int face = 0; face < corner_count && corner_count > 2; face++) {
    Vec start = in_window(draft, corners[face]),
        end = in_window(draft, corners[face + 1 < corner_count ? face + 1 : 0]);
    Vec edge = vec_sub(end, start), lift = vec_scale(vec_right(edge), out);
    cover.starts |= is_solid_at(draft->window, vec_add_scaled(vec_add(start, lift), edge, PROBE_ALONG)) << face;
    cover.ends |= is_solid_at(draft->window, vec_add_scaled(vec_add(end, lift), edge, -PROBE_ALONG)) << face;
  }
  draft->covers[draft->count] = cover;
  draft->starts[draft->count + 1] = draft->starts[draft->count] + corner_count;
  draft->count++;
}

/* Here rows and columns are the map's. */
static r2_aabb bounds_of_cells(const r2_shape_def *def, CellRange cells) {
  Vec first = vec(cells.column * def->width, cells.row * def->height);
  Vec last = vec((cells.column + cells.columns) * def->width, (cells.row + cells.rows) * def->height);
  return (r2_aabb){vec_min(first, last), vec_max(first, last)};
}

static void add_rectangle(BlockDraft *draft, const CellMasks *masks, int row, uint32_t run) {
  CellRange own = draft->window->own;
  CellRange cells = {own.row + row, own.column + lowest_bit(run), 1, highest_bit(run) + 1 - lowest_bit(run)};
  while (has_run(masks, row + cells.rows, run)) cells.rows++;
  r2_aabb box = bounds_of_cells(draft->window->def, cells);
  Vec corners[] = {box.min, {box.max.x, box.min.y}, box.max, {box.min.x, box.max.y}};
  memcpy(draft->corners + draft->starts[draft->count], corners, sizeof corners);
  end_piece(draft, COUNT_OF(corners), (Cover){0});
}

/* A corner on a cell's far side gets the very number that the next cell starts at, so no crack opens between them. */
static void add_stamp(BlockDraft *draft, int row, int column) {
  const TileWindow *window = draft->window;
  const r2_shape *stamp = stamp_of(window->legend, value_at(window, row, column));
  r2_aabb cell = bounds_of_cells(window->def, (CellRange){window->own.row + row, window->own.column + column, 1, 1});
  for (int i = 0; i < stamp->piece_count; i++) {
    const Piece *piece = shape_piece(stamp, i);
    for (int j = 0; j < piece->count; j++) {
      Vec corner = piece->corners[j];
      draft->corners[draft->starts[draft->count] + j] =
          vec(corner.x == window->def->width ? cell.max.x : cell.min.x + corner.x,
              corner.y == fabs(window->def->height) ? cell.max.y : cell.min.y + corner.y);
    }
    end_piece(draft, piece->count, (Cover){piece->covered_starts, piece->covered_ends});
  }
}

static void draft_pieces(BlockDraft *draft, const CellMasks *masks) {
  draft->starts[0] = 0;
  for (int row = 0; row < BLOCK_SIDE; row++)
    for (uint32_t left = masks->plain[row]; left; left &= ~first_run(left))
      if (!has_run(masks, row - 1, first_run(left))) add_rectangle(draft, masks, row, first_run(left));
  for (int row = 0; row < BLOCK_SIDE; row++)
    for (uint32_t left = masks->stamped[row]; left; left &= left - 1) add_stamp(draft, row, lowest_bit(left));
}

static void store_cells(const TileWindow *window, const CellMasks *masks, TileBlock *block) {
  CellRange own = window->own;
  double first = 0;
  bool is_mixed = false;
  for (int row = 0; row < BLOCK_SIDE; row++) {
    block->filled[row] = masks->plain[row] | masks->stamped[row];
    if (first == 0 && block->filled[row]) first = value_at(window, row, lowest_bit(block->filled[row]));
    for (uint32_t left = is_mixed ? 0 : block->filled[row]; left; left &= left - 1)
      is_mixed |= value_at(window, row, lowest_bit(left)) != first;
  }
  block->columns = own.columns;
  block->value_count = is_mixed ? own.rows * own.columns : 1;
  block->values[0] = first;
  for (int row = 0; is_mixed && row < own.rows; row++)
    memcpy(block->values + row * own.columns, &window->values[row + 1][1], (size_t)own.columns * sizeof(double));
}

r2_status r2i_make_block(const TileWindow *window, int key, r2_shape **block, r2_error *error) {
  CellMasks masks = masks_of(window);
  size_t count = (size_t)count_pieces(window, &masks), cells_size = block_size(window->own.rows * window->own.columns);
  *block = NULL;
  if (count == 0) return R2_OK;
  const r2_shape_def *def = window->def;
  Memory memory = {def->allocator, 0};
  TileBlock *cells =
      r2i_allocate(&memory, cells_size + (count + 1) * (MAX_PIECE_CORNERS * sizeof(Vec) + sizeof(int) + sizeof(Cover)));
  if (!cells) return out_of_memory(error);
  BlockDraft pieces = {window, {1 / def->width, 1 / def->height}, .corners = (Vec *)((char *)cells + cells_size)};
  pieces.starts = (int *)(pieces.corners + count * MAX_PIECE_CORNERS);
  pieces.covers = (Cover *)(pieces.starts + count + 1);
  store_cells(window, &masks, cells);
  draft_pieces(&pieces, &masks);
  Draft draft = {.corners = pieces.corners,
                 .starts = pieces.starts,
                 .piece_count = pieces.count,
                 .covers = pieces.covers,
                 .block = cells,
                 .block_key = key};
  r2_shape_def own = {.type = R2_TILES, .transform = def->transform, .allocator = def->allocator};
  r2_status status = r2i_assemble(&own, &draft, block, error);
  r2i_free(&memory, cells);
  return status;
}

r2_aabb r2i_cell_bounds(const r2_shape *map, int row, int column, double value) {
  r2_aabb cell = bounds_of_cells(&map->def, (CellRange){row, column, 1, 1});
  const r2_shape *stamp = stamp_of(map->legend, value);
  if (!stamp) return cell;
  return aabb_union(cell, (r2_aabb){vec_add(cell.min, stamp->bounds.min), vec_add(cell.min, stamp->bounds.max)});
}
