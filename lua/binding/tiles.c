/* A tile map's rows, as a byte per cell. In a string, a cell is one UTF-8 character, or else one byte. */
#include "shape.h"

#include <math.h>
#include <string.h>

#define ROW_RULE "a string or a list of cells"

typedef struct Characters {
  const char *next, *end;
} Characters;

typedef struct Legend {
  int set; /* the stack index of a set of the solid values, or 0 */
  bool solid_bytes[256];
} Legend;

static Characters characters_of(lua_State *L, int index) {
  size_t size = 0;
  const char *text = lua_tolstring(L, index, &size);
  while (size > 0 && (text[size - 1] == '\r' || text[size - 1] == '\n')) size--;
  return (Characters){text, text + size};
}

/* Of the next character, in bytes. */
static size_t character_size(Characters text) {
  unsigned char lead = (unsigned char)*text.next;
  if (lead < 0xC2 || lead > 0xF4) return 1;
  size_t size = 2 + (size_t)(lead >= 0xE0) + (size_t)(lead >= 0xF0);
  if ((size_t)(text.end - text.next) < size) return 1;
  for (size_t i = 1; i < size; i++)
    if (((unsigned char)text.next[i] & 0xC0) != 0x80) return 1;
  return size;
}

static bool is_cell_value(lua_State *L, int index) {
  int type = lua_type(L, index);
  return type == LUA_TBOOLEAN || type == LUA_TSTRING || (type == LUA_TNUMBER && isfinite(lua_tonumber(L, index)));
}

/* Pops a value into the set. */
static void add_solid(lua_State *L, Legend *legend) {
  if (lua_type(L, -1) == LUA_TSTRING && lua_rawlen(L, -1) == 1)
    legend->solid_bytes[(unsigned char)*lua_tostring(L, -1)] = true;
  lua_pushboolean(L, true);
  lua_rawset(L, legend->set);
}

static void read_legend(lua_State *L, int solid, Legend *legend) {
  if (lua_isnil(L, solid)) {
    for (int byte = 0; byte < 256; byte++) legend->solid_bytes[byte] = byte != ' ' && byte != '.';
    return;
  }
  lua_newtable(L);
  legend->set = lua_gettop(L);
  if (lua_type(L, solid) == LUA_TSTRING) {
    for (Characters text = characters_of(L, solid); text.next < text.end; text.next += character_size(text)) {
      lua_pushlstring(L, text.next, character_size(text));
      add_solid(L, legend);
    }
    return;
  }
  int count = r2i_lua_read_length(L, solid, named("solid"), "a string or a list of values");
  for (int i = 1; i <= count; i++) {
    lua_rawgeti(L, solid, i);
    if (!is_cell_value(L, -1))
      r2i_lua_fail_value(L, -1, item_of(named("solid"), i), "a finite number, a string or a boolean");
    add_solid(L, legend);
  }
}

/* Pops a cell's value. */
static bool pop_is_solid(lua_State *L, const Legend *legend) {
  if (legend->set) lua_rawget(L, legend->set);
  bool solid = lua_toboolean(L, -1) && !(lua_type(L, -1) == LUA_TNUMBER && lua_tonumber(L, -1) == 0);
  lua_pop(L, 1);
  return solid;
}

/* The row is on top of the stack, in this function and the next two. */
static size_t row_length(lua_State *L, int row) {
  if (lua_type(L, -1) != LUA_TSTRING) return (size_t)r2i_lua_read_length(L, -1, item_of(named("rows"), row), ROW_RULE);
  size_t length = 0;
  for (Characters text = characters_of(L, -1); text.next < text.end; text.next += character_size(text)) length++;
  return length;
}

static void read_text_row(lua_State *L, const Legend *legend, uint8_t *cells, int columns) {
  Characters text = characters_of(L, -1);
  for (int column = 0; column < columns && text.next < text.end; column++) {
    size_t size = character_size(text);
    if (size > 1) lua_pushlstring(L, text.next, size);
    cells[column] = size > 1 ? pop_is_solid(L, legend) : legend->solid_bytes[(unsigned char)*text.next];
    text.next += size;
  }
}

static void read_list_row(lua_State *L, const Legend *legend, uint8_t *cells, int columns, int row) {
  int length = (int)row_length(L, row);
  for (int column = 0; column < columns && column < length; column++) {
    if (get_item(L, -1, column + 1) == LUA_TNUMBER && !is_cell_value(L, -1))
      r2i_lua_fail(L, "rows[%d][%d] is %s, but must be finite", row, column + 1, r2i_lua_describe(L, -1).text);
    cells[column] = pop_is_solid(L, legend);
  }
}

/* Too many cells are refused before they are allocated: one long string, repeated, can stand for any number. */
static int count_columns(lua_State *L, int rows, int row_count) {
  size_t columns = 0;
  for (int row = 1; row <= row_count; row++) {
    lua_rawgeti(L, rows, row);
    size_t length = row_length(L, row);
    lua_pop(L, 1);
    if (length > columns) columns = length;
    if (columns > R2_MAX_CELLS / (size_t)row_count)
      r2i_lua_fail(L, "rows has %d rows of %.0f cells, but must have at most %d cells", row_count, (double)columns,
                   R2_MAX_CELLS);
  }
  return (int)columns;
}

void r2i_lua_read_tiles(lua_State *L, int rows, int solid, r2_shape_def *def) {
  def->rows = r2i_lua_read_length(L, rows, named("rows"), "a list of rows");
  def->columns = count_columns(L, rows, def->rows);
  Legend legend = {0};
  read_legend(L, solid, &legend);
  size_t size = (size_t)def->rows * (size_t)def->columns;
  uint8_t *cells = memset(new_userdata(L, size, 0), 0, size);
  def->cells = cells;
  for (int row = 1; row <= def->rows; row++, cells += def->columns) {
    if (get_item(L, rows, row) == LUA_TSTRING)
      read_text_row(L, &legend, cells, def->columns);
    else
      read_list_row(L, &legend, cells, def->columns, row);
    lua_pop(L, 1);
  }
}
