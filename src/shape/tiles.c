/* A grid of cells, merged into rectangles: each run of solid cells in a row, with the same run in the rows after it. So
   a floor or a ceiling has no seam along it. */
#include "shape/draft.h"

/* The columns from `start` up to, but not including, `end`. */
typedef struct Run {
  int row, start, end;
} Run;

static bool is_solid(const r2_shape_def *def, int row, int column) {
  return row >= 0 && row < def->rows && column >= 0 && column < def->columns && def->cells[row * def->columns + column];
}

/* Moves on to the next run, row by row. All zero comes before the first. */
static bool next_run(const r2_shape_def *def, Run *run) {
  for (; run->row < def->rows && def->columns > 0; run->row++, run->end = 0) {
    const uint8_t *cells = def->cells + run->row * def->columns;
    int column = run->end;
    while (column < def->columns && !cells[column]) column++;
    run->start = column;
    while (column < def->columns && cells[column]) column++;
    run->end = column;
    if (run->start < run->end) return true;
  }
  return false;
}

static bool repeats_in(const r2_shape_def *def, Run run, int row) {
  for (int column = run.start; column < run.end; column++)
    if (!is_solid(def, row, column)) return false;
  return !is_solid(def, row, run.start - 1) && !is_solid(def, row, run.end);
}

static bool next_rectangle(const r2_shape_def *def, Run *run) {
  while (next_run(def, run))
    if (!repeats_in(def, *run, run->row - 1)) return true;
  return false;
}

/* Faces 0 and 2 look toward -y and +y. Nothing lies against the others. */
static Cover cover_of(const r2_shape_def *def, Run run, int row_below, int row_above) {
  return (Cover){(uint8_t)(is_solid(def, row_below, run.start) | is_solid(def, row_above, run.end - 1) << 2),
                 (uint8_t)(is_solid(def, row_below, run.end - 1) | is_solid(def, row_above, run.start) << 2)};
}

static void draft_rectangle(const r2_shape_def *def, Run run, Vec *corners, Cover *cover) {
  int end_row = run.row + 1;
  while (repeats_in(def, run, end_row)) end_row++;
  bool upward = def->height > 0;
  double left = run.start * def->width, right = run.end * def->width;
  double low = (upward ? run.row : end_row) * def->height, high = (upward ? end_row : run.row) * def->height;
  corners[0] = vec(left, low);
  corners[1] = vec(right, low);
  corners[2] = vec(right, high);
  corners[3] = vec(left, high);
  *cover = upward ? cover_of(def, run, run.row - 1, end_row) : cover_of(def, run, end_row, run.row - 1);
}

static r2_status check_tiles(const r2_shape_def *def, r2_error *error) {
  TRY(check_size(error, "width", def->width));
  TRY(check_range(error, "height", def->height, -R2_MAX_SIZE, R2_MAX_SIZE));
  if (fabs(def->height) < R2_MIN_SIZE)
    return FAIL(error, R2_INVALID, "height is %s, but must be at least %s from 0", r2i_number(def->height).text,
                r2i_number(R2_MIN_SIZE).text);
  TRY(check_not_negative(error, "rows", def->rows));
  TRY(check_not_negative(error, "columns", def->columns));
  if ((int64_t)def->rows * def->columns > R2_MAX_CELLS)
    return FAIL(error, R2_LIMIT,
                "there are %d rows of %d cells, but the limit is %d cells; split the map into several shapes",
                def->rows, def->columns, R2_MAX_CELLS);
  return def->rows > 0 && def->columns > 0 ? check_given(error, "cells", def->cells) : R2_OK;
}

r2_status r2i_make_tiles(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  TRY(check_tiles(def, error));
  int count = 0;
  for (Run run = {0}; next_rectangle(def, &run);) count++;
  TRY(check_piece_count(error, count));
  Memory memory = {def->allocator, 0};
  Vec *corners = r2i_allocate(&memory, (size_t)count * (4 * sizeof(Vec) + sizeof(Cover)));
  if (!corners) return out_of_memory(error);
  Cover *covers = (Cover *)(corners + 4 * count);
  Run run = {0};
  for (int i = 0; next_rectangle(def, &run); i++) draft_rectangle(def, run, corners + 4 * i, covers + i);
  Draft draft = {.corners = corners, .stride = 4, .piece_count = count, .covers = covers};
  r2_status status = r2i_assemble(def, &draft, shape, error);
  r2i_free(&memory, corners);
  return status;
}
