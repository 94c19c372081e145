/* A tile map's `rows` or `cells`, and the methods of a collider that is one. */
#include "tiles.h"

#include "handle.h"

#include <limits.h>
#include <stdio.h>
#include <string.h>

#define ROW_RULE "a string or a list of cells"

typedef struct MapReader {
  Legend legend;
  bool is_known[UCHAR_MAX + 1]; /* whether `values` has that byte's yet */
  double values[UCHAR_MAX + 1];
} MapReader;

static double byte_cell(lua_State *L, MapReader *reader, char byte) {
  unsigned char index = (unsigned char)byte;
  if (!reader->is_known[index])
    reader->values[index] = r2i_lua_character_cell(L, &reader->legend, (Span){&byte, &byte + 1});
  reader->is_known[index] = true;
  return reader->values[index];
}

static Span row_text(lua_State *L, const MapReader *reader) {
  Span text = span_at(L, -1);
  if (!reader->legend.is_binary) return r2i_lua_without_line_end(text);
  while (text.end > text.start && (text.end[-1] == '\r' || text.end[-1] == '\n')) text.end--;
  return text;
}

/* The row is on top of the stack, in this function and the next. Each fills up to `room` cells, and returns how many
   the row has. */
static size_t read_text_row(lua_State *L, MapReader *reader, int row, double *cells, size_t room) {
  size_t count = 0;
  for (Span text = row_text(L, reader); text.start < text.end; count++) {
    char byte = *text.start;
    if (reader->legend.is_binary || (byte >= ' ' && byte <= '~')) {
      text.start++;
      if (count < room) cells[count] = byte_cell(L, reader, byte);
      continue;
    }
    Character character = r2i_lua_next_character(&text);
    if (character.class >= CHARACTER_CONTROL) {
      char place[64];
      (void)snprintf(place, sizeof place, "row %d, column %.0f of rows", row, (double)count + 1);
      r2i_lua_fail_character(L, place, character);
    }
    if (character.class == CHARACTER_INVISIBLE)
      count--;
    else if (count < room)
      cells[count] = r2i_lua_character_cell(L, &reader->legend, character.text);
  }
  return count;
}

static size_t read_row(lua_State *L, MapReader *reader, int row, double *cells, size_t room) {
  if (lua_type(L, -1) == LUA_TSTRING) return read_text_row(L, reader, row, cells, room);
  int length = r2i_lua_read_length(L, -1, item_of(named("rows"), row), ROW_RULE);
  for (int column = 0; column < length && (size_t)column < room; column++) {
    lua_rawgeti(L, -1, column + 1);
    cells[column] = r2i_lua_pop_cell(L, &reader->legend, (Place){named("rows"), row, column + 1});
  }
  return (size_t)length;
}

static double *push_cells(lua_State *L, r2_shape_def *def) {
  size_t size = (size_t)def->rows * (size_t)def->columns * sizeof(double);
  double *cells = memset(new_userdata(L, size, 0), 0, size);
  def->values = cells;
  return cells;
}

/* Too many cells are refused before they are allocated: one long string, repeated, can stand for any number. */
static void read_rows(lua_State *L, MapReader *reader, int rows, r2_shape_def *def) {
  def->rows = r2i_lua_read_length(L, rows, named("rows"), "a list of rows");
  for (int row = 1; row <= def->rows; row++) {
    lua_rawgeti(L, rows, row);
    size_t length = read_row(L, reader, row, NULL, 0);
    lua_pop(L, 1);
    if (length > R2_MAX_CELLS / (size_t)def->rows)
      r2i_lua_fail(L, "rows has %d rows of %.0f cells, but must have at most %d cells", def->rows, (double)length,
                   R2_MAX_CELLS);
    if ((int)length > def->columns) def->columns = (int)length;
  }
  double *cells = push_cells(L, def);
  for (int row = 1; row <= def->rows; row++, cells += def->columns) {
    lua_rawgeti(L, rows, row);
    read_row(L, reader, row, cells, (size_t)def->columns);
    lua_pop(L, 1);
  }
}

static void read_flat_cells(lua_State *L, const Legend *legend, int list, int columns, r2_shape_def *def) {
  int count = r2i_lua_read_length(L, list, named("cells"), "one flat list of cells");
  def->columns = r2i_lua_read_int(L, columns, named("columns"));
  if (def->columns < 1) r2i_lua_fail_value(L, columns, named("columns"), "at least 1");
  if (count % def->columns != 0)
    r2i_lua_fail(L, "cells has %d values, but must have a multiple of columns, which is %d", count, def->columns);
  if (count > R2_MAX_CELLS) r2i_lua_fail(L, "cells has %d values, but must have at most %d", count, R2_MAX_CELLS);
  def->rows = count / def->columns;
  double *cells = push_cells(L, def);
  for (int i = 0; i < count; i++) {
    Name name = item_of(named("cells"), i + 1);
    if (get_item(L, list, i + 1) == LUA_TTABLE)
      r2i_lua_fail_value(L, -1, name, "a number, a string or a boolean: the list is flat");
    cells[i] = r2i_lua_pop_cell(L, legend, (Place){name, i / def->columns + 1, i % def->columns + 1});
  }
}

void r2i_lua_read_tiles(lua_State *L, r2_shape_def *def) {
  enum { ROWS = 1, WIDTH, HEIGHT, SOLID, CELLS, COLUMNS, SHAPES };
  def->width = read_number(L, WIDTH, named("width"));
  def->height = lua_isnoneornil(L, HEIGHT) ? def->width : read_number(L, HEIGHT, named("height"));
  lua_settop(L, SHAPES);
  bool is_flat = !lua_isnil(L, CELLS) || !lua_isnil(L, COLUMNS);
  if (is_flat && !lua_isnil(L, ROWS))
    r2i_lua_fail(L, "rows is given with cells or columns, but those must take its place");
  MapReader reader = {.legend = r2i_lua_read_legend(L, SOLID, SHAPES)};
  if (is_flat)
    read_flat_cells(L, &reader.legend, CELLS, COLUMNS, def);
  else
    read_rows(L, &reader, ROWS, def);
  def->kinds = reader.legend.map.kinds;
  def->kind_count = reader.legend.map.kind_count;
  def->only_kinds = reader.legend.map.only_kinds;
}

/* ---- A collider's cells ---- */

static const r2_shape *find_shape(lua_State *L, const void *self) {
  const r2_shape *shape = NULL;
  check_handle(L, self, r2_collider_shape(as_collider(L, self), &shape));
  return shape;
}

static r2_tile_map map_of(lua_State *L, const r2_shape *shape) {
  r2_tile_map map;
  if (r2_shape_tile_map(shape, &map, NULL) != R2_OK)
    r2i_lua_fail(L, "the collider's shape is of the type \"%s\", but must be tiles",
                 r2i_lua_shape_type_names()[r2_shape_get_type(shape)]);
  return map;
}

/* Gives it counted from 0. */
static int read_index(lua_State *L, int index, const char *name, int count) {
  int value = r2i_lua_read_int(L, index, named(name));
  if (value < 1 || value > count)
    r2i_lua_fail(L, "%s is %d, but must be within the map: from 1 to %d", name, value, count);
  return value - 1;
}

/* Making a string can run a finalizer that replaces the collider's shape. So where there are kinds to read, the shape's
   own value is pushed, which keeps them alive. */
static r2_tile_map pinned_map(lua_State *L, const Handle *self) {
  r2_tile_map map = map_of(L, find_shape(L, self));
  if (map.kind_count == 0) return map;
  r2i_lua_push_shape(L, find_shape, self);
  return map_of(L, live_shape(L, lua_touserdata(L, -1)));
}

static int tile(lua_State *L) {
  const Handle *self = check_self(L);
  fix_arguments(L, 3);
  r2_tile_map map = pinned_map(L, self);
  int row = read_index(L, 2, "row", map.rows), column = read_index(L, 3, "column", map.columns);
  double value = 0;
  check_handle(L, self, r2_collider_tile(as_collider(L, self), row, column, &value));
  return r2i_lua_push_cell(L, &(Legend){.map = map}, value);
}

/* A value that fills a cell, for a map whose `solid` does not name `true`. */
static double whole_cell(lua_State *L, const r2_tile_map *map) {
  int kind = 0;
  while (kind < map->kind_count && map->kinds[kind].shape) kind++;
  if (kind == map->kind_count) r2i_lua_fail(L, "value is true, but the map's solid names no whole cell");
  return map->kinds[kind].value;
}

static int set_tile(lua_State *L) {
  const Handle *self = check_self(L);
  fix_arguments(L, 4);
  r2_tile_map map = pinned_map(L, self);
  int row = read_index(L, 2, "row", map.rows), column = read_index(L, 3, "column", map.columns), type = lua_type(L, 4);
  if (type != LUA_TNUMBER && type != LUA_TSTRING && type != LUA_TBOOLEAN)
    r2i_lua_fail_value(L, 4, named("value"), "a number, a string or a boolean");
  Legend legend = type == LUA_TSTRING ? r2i_lua_legend_of(map) : (Legend){.map = map};
  lua_pushvalue(L, 4);
  double value = r2i_lua_pop_cell(L, &legend, (Place){.name = named("value")});
  if (value == 0 && type == LUA_TBOOLEAN && lua_toboolean(L, 4)) value = whole_cell(L, &map);
  check_handle(L, self, r2_collider_set_tile(as_collider(L, self), row, column, value));
  return 0;
}

static int cell_at(lua_State *L) {
  const Handle *self = check_self(L);
  r2_vec point = last_vec(L, 2, "point");
  bool found = false;
  int row = 0, column = 0;
  map_of(L, find_shape(L, self));
  check_handle(L, self, r2_collider_cell_at(as_collider(L, self), point, &found, &row, &column));
  if (!found) return push_nil(L);
  push_int(L, row + 1);
  return 1 + push_int(L, column + 1);
}

void r2i_lua_add_tile_methods(lua_State *L, Type type) {
  static const luaL_Reg methods[] = {METHOD(tile), METHOD(set_tile), METHOD(cell_at), {0}};
  r2i_lua_add_methods(L, type, methods);
}
