/* Tile maps. The cells are grouped into square blocks, each of which is a shape with pieces of its own, and the blocks
   are the leaves of a tree of shapes. Nothing in it is ever changed: an edit makes a new map that shares every block
   and branch but those around the cell. So it costs about the same in any map, and a checkpoint needs only a reference.

   The tree's form follows from the numbers of rows and columns alone, and each block's pieces from its own cells and
   those around it. So an edited map is the very one that would be built from its cells. */
#pragma once

#include "shape/draft.h"

enum { BLOCK_SIDE = 32 };

/* A block's cells, at the end of its shape's allocation. */
typedef struct TileBlock {
  uint32_t filled[BLOCK_SIDE]; /* for each row, bit n is set where column n is not empty */
  int columns;
  int value_count; /* 1 where all that are filled have one value; otherwise there is one for each cell, row by row */
  double values[];
} TileBlock;

static inline size_t block_size(int value_count) { return sizeof(TileBlock) + (size_t)value_count * sizeof(double); }

/* A map's kinds of cell, shared by its copies. */
typedef struct TileLegend {
  atomic_int references;
  Memory memory;
  int count;
  r2_tile_kind *kinds; /* by value; they hold their own names, and references to their shapes */
  r2_shape **stamps;   /* for the last kind of each value, the pieces that such a cell gets; otherwise NULL */
  int max_pieces;      /* of any cell */
} TileLegend;

/* ---- tile_legend.c ---- */

/* Checks and copies a definition's kinds. The legend is NULL where there are none. */
r2_status r2i_make_legend(const r2_shape_def *def, TileLegend **legend, r2_error *error);
TileLegend *r2i_retain_legend(TileLegend *legend);
void r2i_release_legend(TileLegend *legend);
bool r2i_same_legend(const TileLegend *a, const TileLegend *b);
/* The index of the last kind with this value, or NONE. */
int r2i_find_kind(const TileLegend *legend, double value);

/* NULL for a cell that is empty or a plain square. */
static inline const r2_shape *stamp_of(const TileLegend *legend, double value) {
  int kind = r2i_find_kind(legend, value);
  return kind == NONE ? NULL : legend->stamps[kind];
}

/* ---- tile_block.c ---- */

typedef struct CellRange {
  int row, column, rows, columns;
} CellRange;

enum { WINDOW_SIDE = BLOCK_SIDE + 2 };

/* What a block is made from: the values of its own cells, and of a border of one cell around them. */
typedef struct TileWindow {
  const r2_shape_def *def;
  const TileLegend *legend;
  CellRange own;
  double values[WINDOW_SIDE][WINDOW_SIDE];
} TileWindow;

int r2i_count_block_pieces(const TileWindow *window);
/* The block is NULL where all its cells are empty. */
r2_status r2i_make_block(const TileWindow *window, int key, r2_shape **block, r2_error *error);
/* In the map's own units, before its transform: around the cell, and the shape that it would have with that value. */
r2_aabb r2i_cell_bounds(const r2_shape *map, int row, int column, double value);

/* ---- tiles.c ---- */

/* Writes the values of a range of cells, which may reach outside the map, in rows that are `stride` apart. */
void r2i_read_cells(const r2_shape *map, CellRange range, double *values, int stride);

static inline double cell_value(const r2_shape *map, int row, int column) {
  double value;
  r2i_read_cells(map, (CellRange){row, column, 1, 1}, &value, 1);
  return value;
}

/* What a cell holds once it is given that value: 0 unless the map admits it. */
static inline double admitted_value(const r2_shape_def *def, const TileLegend *legend, double value) {
  return value == 0 || (def->only_kinds && r2i_find_kind(legend, value) == NONE) ? 0 : value;
}

/* The map's cells under another definition of as many rows and columns. */
r2_status r2i_copy_tiles(const r2_shape *map, const r2_shape_def *def, r2_shape **copy, r2_error *error);
/* A copy with one cell changed to an admitted value. What is new in it comes from `allocator`. */
r2_status r2i_edit_tiles(const r2_shape *map, int row, int column, double value, r2_allocator allocator,
                         r2_shape **copy, r2_error *error);
/* The number that a piece of an earlier copy has in this map, or NONE unless the two share its block. */
int r2i_shared_piece_number(const r2_shape *map, const Piece *piece);
/* Of two maps with the same numbers of rows and columns. */
bool r2i_same_cells(const r2_shape *a, const r2_shape *b);
