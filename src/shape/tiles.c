/* The tree of a tile map's blocks: reading it, building it, and copying the path to an edited cell. */
#include "shape/tiles.h"

#include <string.h>

/* A branch has up to this many children across, and as many down. */
enum { BRANCH_SIDE = 8 };
_Static_assert(BRANCH_SIDE *BRANCH_SIDE <= MAX_CHILDREN, "a branch holds all its children");

/* A block's or a branch's place in the map. */
typedef struct Node {
  CellRange cells; /* those of its square that are within the map */
  int side;        /* of that square */
  int key;         /* how many blocks come before its first, empty ones included */
} Node;

static int blocks_for(int cells) { return (cells + BLOCK_SIDE - 1) / BLOCK_SIDE; }

static Node root_of(const r2_shape_def *def) {
  bool has_cells = def->rows > 0 && def->columns > 0;
  Node root = {{0, 0, has_cells ? def->rows : 0, has_cells ? def->columns : 0}, BLOCK_SIDE * BRANCH_SIDE, 0};
  while (root.side < max_i(root.cells.rows, root.cells.columns)) root.side *= BRANCH_SIDE;
  return root;
}

/* The child that starts this many cells down and across. Children go row by row. */
static Node child_of(Node node, int down, int across) {
  int side = node.side / BRANCH_SIDE;
  CellRange cells = {node.cells.row + down, node.cells.column + across, min_i(side, node.cells.rows - down),
                     min_i(side, node.cells.columns - across)};
  return (Node){cells, side,
                node.key + blocks_for(down) * blocks_for(node.cells.columns) +
                    blocks_for(across) * blocks_for(cells.rows)};
}

/* NULL where it is all empty. */
static r2_shape *find_child(const r2_shape *branch, int key) {
  if (!branch || branch->child_count == 0) return NULL;
  const Child *child = child_with(branch, key, true);
  return child->first_block == key ? child->shape : NULL;
}

/* It has no rows or no columns where they share no cell. */
static CellRange common_cells(CellRange a, CellRange b) {
  int row = max_i(a.row, b.row), column = max_i(a.column, b.column);
  return (CellRange){row, column, max_i(0, min_i(a.row + a.rows, b.row + b.rows) - row),
                     max_i(0, min_i(a.column + a.columns, b.column + b.columns) - column)};
}

static bool share_cells(CellRange a, CellRange b) {
  CellRange common = common_cells(a, b);
  return common.rows > 0 && common.columns > 0;
}

/* ---- Reading ---- */

static void read_node(const r2_shape *shape, Node node, CellRange range, double *values, int stride) {
  if (!shape || !share_cells(node.cells, range)) return;
  CellRange common = common_cells(node.cells, range);
  int top = common.row - node.cells.row, left = common.column - node.cells.column, step = node.side / BRANCH_SIDE;
  const TileBlock *block = shape->block;
  for (int row = top; block && row < top + common.rows; row++) {
    double *line = values + (node.cells.row + row - range.row) * stride + (common.column - range.column);
    for (int column = left; column < left + common.columns; column++)
      if (block->filled[row] >> column & 1)
        line[column - left] = block->values[block->value_count == 1 ? 0 : row * block->columns + column];
  }
  for (int down = top - top % step; !block && down < top + common.rows; down += step) {
    for (int across = left - left % step; across < left + common.columns; across += step) {
      Node child = child_of(node, down, across);
      read_node(find_child(shape, child.key), child, range, values, stride);
    }
  }
}

void r2i_read_cells(const r2_shape *map, CellRange range, double *values, int stride) {
  for (int row = 0; row < range.rows; row++) memset(values + row * stride, 0, (size_t)range.columns * sizeof *values);
  read_node(map, root_of(&map->def), range, values, stride);
}

int r2i_shared_piece_number(const r2_shape *map, const Piece *piece) {
  int first = 0;
  while (map->child_count > 0) {
    const Child *child = child_with(map, piece->block, true);
    first += child->first_piece;
    map = child->shape;
  }
  size_t index = ((uintptr_t)piece - (uintptr_t)map->own_pieces) / sizeof *piece;
  return index < (size_t)map->piece_count ? first + (int)index : NONE;
}

bool r2i_same_cells(const r2_shape *a, const r2_shape *b) {
  if (a == b) return true;
  if (a->block)
    return a->block->value_count == b->block->value_count &&
           memcmp(a->block, b->block, block_size(a->block->value_count)) == 0;
  bool same = a->child_count == b->child_count;
  for (int i = 0; same && i < a->child_count; i++)
    same = a->children[i].first_block == b->children[i].first_block &&
           r2i_same_cells(a->children[i].shape, b->children[i].shape);
  return same;
}

/* ---- Building ---- */

typedef struct Builder {
  TileWindow window;
  const r2_shape *source; /* the map that has the cells, or NULL where the definition has them */
  bool is_edit;           /* then one cell differs from the source, whose other blocks are shared */
  CellRange edited;
  double edited_value;
  r2_error *error;
} Builder;

static CellRange with_border(CellRange cells) {
  return (CellRange){cells.row - 1, cells.column - 1, cells.rows + 2, cells.columns + 2};
}

static void fill_window(Builder *builder, CellRange own) {
  TileWindow *window = &builder->window;
  const r2_shape_def *def = window->def;
  CellRange range = with_border(own), within = common_cells(range, root_of(def).cells);
  window->own = own;
  memset(window->values, 0, sizeof window->values);
  if (builder->source) read_node(builder->source, root_of(def), range, window->values[0], WINDOW_SIDE);
  if (builder->is_edit)
    window->values[builder->edited.row - range.row][builder->edited.column - range.column] = builder->edited_value;
  for (int row = within.row; !builder->source && row < within.row + within.rows; row++) {
    double *line = &window->values[row - range.row][within.column - range.column];
    for (int i = 0, cell = row * def->columns + within.column; i < within.columns; i++, cell++)
      line[i] = admitted_value(def, window->legend, def->values ? def->values[cell] : def->cells[cell]);
  }
}

static r2_status build_branch(Builder *builder, Node node, const r2_shape *old, r2_shape **branch);

/* Gives NULL where all the node's cells are empty. `old` is the source's shape for it. */
static r2_status build_child(Builder *builder, Node node, const r2_shape *old, r2_shape **child) {
  if (builder->is_edit && !share_cells(with_border(node.cells), builder->edited)) {
    *child = r2_shape_retain(old);
    return R2_OK;
  }
  if (node.side == BLOCK_SIDE) {
    fill_window(builder, node.cells);
    return r2i_make_block(&builder->window, node.key, child, builder->error);
  }
  TRY(build_branch(builder, node, old, child));
  if ((*child)->piece_count > 0) return R2_OK;
  r2_shape_release(*child);
  *child = NULL;
  return R2_OK;
}

static r2_status build_branch(Builder *builder, Node node, const r2_shape *old, r2_shape **branch) {
  Child children[MAX_CHILDREN];
  int count = 0, step = node.side / BRANCH_SIDE;
  r2_status status = R2_OK;
  for (int down = 0; down < node.cells.rows; down += step) {
    for (int across = 0; across < node.cells.columns && status == R2_OK; across += step) {
      Node child = child_of(node, down, across);
      r2_shape *shape = NULL;
      status = build_child(builder, child, find_child(old, child.key), &shape);
      if (shape) children[count++] = (Child){.shape = shape, .first_block = child.key};
    }
  }
  if (status == R2_OK) return r2i_assemble_branch(builder->window.def, children, count, branch, builder->error);
  for (int i = 0; i < count; i++) r2_shape_release(children[i].shape);
  return status;
}

/* So that too many pieces are refused before they take any memory. */
static r2_status count_pieces_first(Builder *builder) {
  CellRange all = root_of(builder->window.def).cells;
  const TileLegend *legend = builder->window.legend;
  int64_t count = 0;
  if ((int64_t)all.rows * all.columns * max_i(1, legend ? legend->max_pieces : 0) <= R2_MAX_PIECES) return R2_OK;
  for (int row = 0; row < all.rows; row += BLOCK_SIDE) {
    for (int column = 0; column < all.columns; column += BLOCK_SIDE) {
      fill_window(builder, common_cells((CellRange){row, column, BLOCK_SIDE, BLOCK_SIDE}, all));
      count += r2i_count_block_pieces(&builder->window);
    }
  }
  return check_piece_count(builder->error, count < INT32_MAX ? (int)count : INT32_MAX);
}

/* Takes over a reference to the legend. */
static r2_status build_map(Builder *builder, const r2_shape_def *def, TileLegend *legend, r2_shape **shape) {
  builder->window.def = def;
  builder->window.legend = legend;
  r2_shape *map = NULL;
  r2_status status = builder->is_edit ? R2_OK : count_pieces_first(builder);
  if (status == R2_OK) status = build_branch(builder, root_of(def), builder->source, &map);
  if (status == R2_OK) status = check_piece_count(builder->error, map->piece_count);
  if (status == R2_OK && map->piece_count > 0) status = r2i_check_bounds(builder->error, map->bounds);
  if (status != R2_OK) {
    r2_shape_release(map);
    r2i_release_legend(legend);
    return status;
  }
  map->legend = legend;
  map->shared_bytes += legend ? legend->memory.bytes : 0;
  map->def = *def;
  map->def.cells = NULL;
  map->def.values = NULL;
  map->def.kinds = legend ? legend->kinds : NULL;
  *shape = map;
  return R2_OK;
}

static r2_status check_grid(const r2_shape_def *def, r2_error *error) {
  TRY(check_size(error, "width", def->width));
  TRY(check_range(error, "height", def->height, -R2_MAX_SIZE, R2_MAX_SIZE));
  if (fabs(def->height) < R2_MIN_SIZE)
    return FAIL(error, R2_INVALID, "height is %s, but must be at least %s from 0", r2i_number(def->height).text,
                r2i_number(R2_MIN_SIZE).text);
  TRY(check_not_negative(error, "rows", def->rows));
  TRY(check_not_negative(error, "columns", def->columns));
  if ((int64_t)def->rows * def->columns <= R2_MAX_CELLS) return R2_OK;
  return FAIL(error, R2_LIMIT,
              "there are %d rows of %d cells, but the limit is %d cells; split the map into several shapes", def->rows,
              def->columns, R2_MAX_CELLS);
}

r2_status r2i_make_tiles(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  TRY(check_grid(def, error));
  int count = def->rows * def->columns;
  if (count > 0 && !def->values) TRY(check_given(error, "cells", def->cells));
  for (int i = 0; def->values && i < count; i++)
    if (!isfinite(def->values[i])) return check_number(error, "a cell's value", def->values[i]);
  TileLegend *legend;
  TRY(r2i_make_legend(def, &legend, error));
  return build_map(&(Builder){.error = error}, def, legend, shape);
}

r2_status r2i_copy_tiles(const r2_shape *map, const r2_shape_def *def, r2_shape **copy, r2_error *error) {
  TRY(check_grid(def, error));
  TileLegend *legend = def->kinds == map->def.kinds ? r2i_retain_legend(map->legend) : NULL;
  if (!legend) TRY(r2i_make_legend(def, &legend, error));
  return build_map(&(Builder){.source = map, .error = error}, def, legend, copy);
}

r2_status r2i_edit_tiles(const r2_shape *map, int row, int column, double value, r2_allocator allocator,
                         r2_shape **copy, r2_error *error) {
  r2_shape_def def = map->def;
  def.allocator = allocator;
  Builder builder = {
      .source = map, .is_edit = true, .edited = {row, column, 1, 1}, .edited_value = value, .error = error};
  return build_map(&builder, &def, r2i_retain_legend(map->legend), copy);
}

r2_status r2_shape_tile_map(const r2_shape *shape, r2_tile_map *map, r2_error *error) {
  TRY(check_given(error, "shape", shape));
  TRY(check_given(error, "map", map));
  const r2_shape_def *def = &shape->def;
  if (def->type != R2_TILES) return FAIL(error, R2_INVALID, "the shape has no cells: it must be tiles");
  *map = (r2_tile_map){def->rows, def->columns, def->kinds, def->kind_count, def->only_kinds};
  return R2_OK;
}
