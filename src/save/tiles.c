#include "save/tiles.h"

#include "collision/shapes.h"
#include "shape/tiles.h"

#include <string.h>

/* The byte that a cell starts with. */
typedef enum CellTag {
  CELL_EMPTY,
  CELL_REPEATS, /* the value of the last cell that was not empty, or else 1 */
  CELL_NEW      /* a double follows */
} CellTag;

static void put_double(Writer *writer, double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  r2i_put_number(writer, bits, 8);
}

static void put_kind(Writer *writer, const r2_tile_kind *kind) {
  size_t name_size = kind->name ? strlen(kind->name) + 1 : 0;
  put_double(writer, kind->value);
  r2i_put_number(writer, name_size, 4);
  r2i_put_bytes(writer, kind->name, name_size);
  r2i_put_number(writer, kind->shape != NULL, 1);
  if (kind->shape && writer->is_hashing) r2i_put_number(writer, r2i_shape_digest(kind->shape), 8);
  if (kind->shape && !writer->is_hashing) r2i_put_shape(writer, kind->shape);
}

static void put_cells(Writer *writer, const r2_shape *map) {
  double last = 1, values[8 * BLOCK_SIDE];
  for (int row = 0; row < map->def.rows && map->def.columns > 0; row++) {
    for (int column = 0; column < map->def.columns; column += COUNT_OF(values)) {
      int count = min_i(COUNT_OF(values), map->def.columns - column);
      r2i_read_cells(map, (CellRange){row, column, 1, count}, values, count);
      for (int i = 0; i < count; i++) {
        CellTag tag = values[i] == 0 ? CELL_EMPTY : values[i] == last ? CELL_REPEATS : CELL_NEW;
        r2i_put_number(writer, tag, 1);
        if (tag == CELL_NEW) put_double(writer, last = values[i]);
      }
    }
  }
}

/* Each block and branch keeps its digest, so after an edit only what is new gets hashed. */
static void hash_cells(Writer *writer, const r2_shape *shape) {
  for (int row = 0; shape->block && row < BLOCK_SIDE; row++) r2i_put_number(writer, shape->block->filled[row], 4);
  for (int i = 0; shape->block && i < shape->block->value_count; i++) put_double(writer, shape->block->values[i]);
  for (int i = 0; i < shape->child_count; i++) {
    r2_shape *child = shape->children[i].shape;
    Writer own = {.is_hashing = true, .hash = atomic_load_explicit(&child->digest, memory_order_relaxed)};
    if (own.hash == 0) {
      hash_cells(&own, child);
      atomic_store_explicit(&child->digest, own.hash, memory_order_relaxed);
    }
    put_count(writer, shape->children[i].first_block);
    r2i_put_number(writer, own.hash, 8);
  }
}

void r2i_put_tiles(Writer *writer, const r2_shape *map) {
  r2i_put_number(writer, map->def.only_kinds, 1);
  put_count(writer, map->def.kind_count);
  for (int i = 0; i < map->def.kind_count; i++) put_kind(writer, &map->def.kinds[i]);
  if (writer->is_hashing)
    hash_cells(writer, map);
  else
    put_cells(writer, map);
}

/* ---- Reading ---- */

typedef struct SavedTiles {
  ARRAY(r2_tile_kind) kinds; /* they hold references to their shapes */
  ARRAY(double) values;
} SavedTiles;

static r2_status take_double(Reader *reader, double *value) {
  uint64_t bits;
  TRY(r2i_take_number(reader, 8, &bits));
  memcpy(value, &bits, sizeof *value);
  return R2_OK;
}

static r2_status take_flag(Reader *reader, const char *name, bool *flag) {
  uint64_t number;
  TRY(r2i_take_number(reader, 1, &number));
  *flag = number;
  return check_range(&reader->world->error, name, (double)number, 0, 1);
}

static r2_status take_kind(Reader *reader, SavedTiles *saved) {
  double value;
  int name_size;
  const uint8_t *name;
  bool has_shape;
  TRY(take_double(reader, &value));
  TRY(r2i_take_count(reader, &name_size));
  TRY(r2i_take_bytes(reader, (uint64_t)name_size, &name));
  if (name_size > 0 && memchr(name, 0, (size_t)name_size) != name + name_size - 1)
    return REFUSE(reader, "a kind's name must end at its first zero byte");
  TRY(take_flag(reader, "has_shape", &has_shape));
  /* A shape starts with its type. Refusing tiles here bounds the recursion. */
  if (has_shape && reader->left > 0 && *reader->next == R2_TILES) return REFUSE(reader, "a kind's shape is tiles");
  if (!array_reserve_more(&reader->world->memory, saved->kinds, 1)) return out_of_memory(&reader->world->error);
  r2_shape *shape = NULL;
  if (has_shape) TRY(r2i_take_shape(reader, &shape));
  array_push(saved->kinds, (r2_tile_kind){value, shape, name_size > 0 ? (const char *)name : NULL});
  return R2_OK;
}

static r2_status take_cells(Reader *reader, SavedTiles *saved, uint64_t count) {
  if (count > reader->left || count > R2_MAX_CELLS) return REFUSE(reader, "it has too many cells");
  if (!array_reserve(&reader->world->memory, saved->values, count)) return out_of_memory(&reader->world->error);
  for (double last = 1; (uint64_t)saved->values.count < count;) {
    uint64_t tag;
    TRY(r2i_take_number(reader, 1, &tag));
    TRY(check_range(&reader->world->error, "a cell's tag", (double)tag, CELL_EMPTY, CELL_NEW));
    if (tag == CELL_NEW) TRY(take_double(reader, &last));
    array_push(saved->values, tag == CELL_EMPTY ? 0 : last);
  }
  return R2_OK;
}

static r2_status take_definition(Reader *reader, SavedTiles *saved, r2_shape_def *def) {
  uint64_t cell_count = (uint64_t)def->rows * (uint64_t)def->columns;
  if (reader->version < 2) return r2i_take_bytes(reader, cell_count, &def->cells);
  TRY(take_flag(reader, "only_kinds", &def->only_kinds));
  TRY(r2i_take_count(reader, &def->kind_count));
  for (int i = 0; i < def->kind_count; i++) TRY(take_kind(reader, saved));
  TRY(take_cells(reader, saved, cell_count));
  def->kinds = saved->kinds.items;
  def->values = saved->values.items;
  return R2_OK;
}

r2_status r2i_take_tiles(Reader *reader, r2_shape_def def, r2_shape **map) {
  SavedTiles saved = {0};
  r2_status status = take_definition(reader, &saved, &def);
  if (status == R2_OK) status = r2_shape_create(&def, map, &reader->world->error);
  for (int i = 0; i < saved.kinds.count; i++) r2_shape_release((r2_shape *)saved.kinds.items[i].shape);
  array_free(&reader->world->memory, saved.kinds);
  array_free(&reader->world->memory, saved.values);
  return status;
}

/* ---- The contacts of version 1, which merged the cells of a whole map rather than of each block ---- */

bool r2i_was_renumbered(const Reader *reader, const r2_shape *shape) {
  return reader->version < 2 && max_i(shape->def.rows, shape->def.columns) > BLOCK_SIDE && shape->piece_count > 0;
}

typedef struct NearestPiece {
  const r2_shape *shape;
  Solid point;
  int number;
} NearestPiece;

static double try_piece(void *context, int number, double limit) {
  NearestPiece *search = context;
  double distance = max_d(0, piece_separation(shape_piece(search->shape, number), IDENTITY_FRAME,
                                              shape_piece(search->point.shape, 0), search->point.frame)
                                 .distance);
  if (distance < limit || (distance == limit && number < search->number)) search->number = number;
  return min_d(distance, limit);
}

int r2i_nearest_piece(const r2_shape *shape, Vec point) {
  Probe probe;
  NearestPiece search = {shape, r2i_probe(&probe, (r2_aabb){point, point}), 0};
  r2i_shape_pieces_near(shape, point, DBL_MAX, try_piece, &search);
  return search.number;
}
