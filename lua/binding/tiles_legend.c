/* A tile map's `solid` and `shapes` as the core's kinds, and cell values as its numbers. */
#include "tiles.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define VALUE_RULE "a finite number, a string or a boolean"

static Text spell_place(Place place) {
  Text name = r2i_lua_spell(place.name), text;
  if (place.row == 0) return name;
  if (strcmp(place.name.key, "rows") == 0)
    (void)snprintf(name.text, sizeof name.text, "rows[%d][%d]", place.row, place.column);
  (void)snprintf(text.text, sizeof text.text, "row %d, column %d: %.80s", place.row, place.column, name.text);
  return text;
}

/* ---- Values without their spelling ---- */

/* A number or a code; or where that is 0, text of any length but 1. */
typedef struct Key {
  double value;
  const char *text; /* also that of a number that was spelt out */
  bool is_blank;    /* it is an empty cell, unless the legend names it */
} Key;

static Key key_of_number(double number) {
  if (number == 0) return (Key){coded(CODE_ZERO), .is_blank = true};
  return (Key){.value = fabs(number) < CODE_UNIT ? number : coded(CODE_TRUE)};
}

static Key key_of_byte(char byte) {
  return (Key){coded(CODE_FIRST_BYTE + (unsigned char)byte), .is_blank = byte == ' ' || byte == '.'};
}

static bool is_padding(Character character) {
  return character.class == CHARACTER_SPACE || character.class == CHARACTER_INVISIBLE || character.code == '\t' ||
         character.code == '\r' || character.code == '\n';
}

/* Pushes the text without the padding around it. */
static void push_trimmed(lua_State *L, Span text, Place place) {
  Span kept = {text.end, text.end};
  while (text.start < text.end) {
    Character character = r2i_lua_next_character(&text);
    if (is_padding(character)) continue;
    if (kept.start == text.end) kept.start = character.text.start;
    kept.end = character.text.end;
  }
  for (Span rest = kept; rest.start < rest.end;) {
    Character character = r2i_lua_next_character(&rest);
    if (character.class == CHARACTER_CONTROL) r2i_lua_fail_character(L, spell_place(place).text, character);
  }
  lua_pushlstring(L, kept.start, (size_t)(kept.end - kept.start));
}

/* Replaces text on top of the stack by what the key points into. Where `takes_bytes`, any one byte is itself. */
static Key key_of_text(lua_State *L, bool takes_bytes, Place place) {
  Span text = span_at(L, -1);
  if (takes_bytes && text.end - text.start == 1 && (*text.start < '0' || *text.start > '9'))
    return key_of_byte(*text.start);
  push_trimmed(L, text, place);
  lua_replace(L, -2);
  text = span_at(L, -1);
  if (text.start == text.end) return key_of_byte(' ');
  if (lua_isnumber(L, -1) && isfinite(lua_tonumber(L, -1))) {
    Key key = key_of_number(lua_tonumber(L, -1));
    key.text = text.start;
    return key;
  }
  return text.end - text.start == 1 ? key_of_byte(*text.start) : (Key){.text = text.start};
}

/* Of the value on top of the stack. */
static Key key_of(lua_State *L, bool takes_bytes, Place place) {
  int type = lua_type(L, -1);
  if (type == LUA_TSTRING) return key_of_text(L, takes_bytes, place);
  if (type != LUA_TNUMBER)
    return lua_toboolean(L, -1) ? (Key){.value = coded(CODE_TRUE)} : (Key){coded(CODE_FALSE), .is_blank = true};
  if (!isfinite(lua_tonumber(L, -1)))
    r2i_lua_fail(L, "%s is %s, but must be finite", spell_place(place).text, r2i_lua_describe(L, -1).text);
  return key_of_number(lua_tonumber(L, -1));
}

/* The order of a map's kinds. */
static int compare_key(const void *wanted, const void *item) {
  const Key *key = wanted;
  const r2_tile_kind *kind = item;
  if (key->value != 0) return (key->value > kind->value) - (key->value < kind->value);
  return kind->value < coded(CODE_FIRST_NAME) || !kind->name || !key->text ? 1 : strcmp(key->text, kind->name);
}

static const r2_tile_kind *find_kind(const Legend *legend, Key key) {
  if (legend->map.kind_count == 0) return NULL;
  return bsearch(&key, legend->map.kinds, (size_t)legend->map.kind_count, sizeof(r2_tile_kind), compare_key);
}

static double cell_of(const Legend *legend, Key key) {
  const r2_tile_kind *kind = find_kind(legend, key);
  if (kind) return kind->value;
  if (key.is_blank || legend->map.only_kinds) return 0;
  return key.value != 0 && key.value < CODE_UNIT ? key.value : coded(CODE_TRUE);
}

double r2i_lua_pop_cell(lua_State *L, const Legend *legend, Place place) {
  double value = cell_of(legend, key_of(L, legend->is_binary, place));
  lua_pop(L, 1);
  return value;
}

/* A digit in a row of text is a character like any other, "0" included, unless the legend names its number. */
double r2i_lua_character_cell(lua_State *L, const Legend *legend, Span character) {
  lua_pushlstring(L, character.start, (size_t)(character.end - character.start));
  Key key = key_of_text(L, true, (Place){.name = named("rows")});
  if (key.text && key.value != 0 && !find_kind(legend, key)) key = key_of_byte(*character.start);
  double value = cell_of(legend, key);
  lua_pop(L, 1);
  return value;
}

static bool is_byte_code(double value) { return value >= coded(CODE_FIRST_BYTE) && value < coded(CODE_FIRST_NAME); }
static char byte_of(double value) { return (char)(unsigned char)(value / CODE_UNIT - CODE_FIRST_BYTE); }

int r2i_lua_push_cell(lua_State *L, const Legend *legend, double value) {
  if (value == 0) return push_flag(L, false);
  const r2_tile_kind *kind = find_kind(legend, (Key){.value = value});
  bool has_shape = kind && kind->shape;
  if (value == coded(CODE_ZERO)) value = 0;
  if (has_shape && kind->name)
    lua_pushstring(L, kind->name);
  else if (has_shape && is_byte_code(value))
    lua_pushlstring(L, &(char){byte_of(value)}, 1);
  else if (value >= CODE_UNIT)
    lua_pushboolean(L, true);
  else if (value == floor(value) && fabs(value) <= 0x1p53)
    push_int64(L, (int64_t)value);
  else
    lua_pushnumber(L, value);
  return 1;
}

Legend r2i_lua_legend_of(r2_tile_map map) {
  Legend legend = {.map = map};
  for (int i = 0; i < map.kind_count; i++) {
    if (!is_byte_code(map.kinds[i].value)) continue;
    char byte = byte_of(map.kinds[i].value);
    legend.is_binary |= r2i_lua_next_character(&(Span){&byte, &byte + 1}).class >= CHARACTER_CONTROL;
  }
  return legend;
}

/* ---- Reading a legend ---- */

/* A kind as it is read. Text that has no code yet has the value 0. */
typedef struct Entry {
  r2_tile_kind kind;
  int key;   /* which key of `shapes` it came from, counted from 1; 0 for `solid` */
  int order; /* in which they were read */
} Entry;

typedef struct Kinds {
  Entry *items;
  int count, room;
  int key;
  int anchors; /* the stack index of a table that keeps their names and shapes alive */
} Kinds;

/* Pops a value. */
static void add_kind(lua_State *L, Kinds *kinds, const r2_shape *shape, Name name) {
  int type = lua_type(L, -1);
  if (type != LUA_TBOOLEAN && type != LUA_TSTRING && !(type == LUA_TNUMBER && isfinite(lua_tonumber(L, -1))))
    r2i_lua_fail_value(L, -1, name, VALUE_RULE);
  if (kinds->count == kinds->room) r2i_lua_fail(L, "shapes changed while it was read, but must not");
  Key key = key_of(L, true, (Place){.name = name});
  /* How a number was spelt matters only where collider:tile gives it back. */
  r2_tile_kind kind = {key.value, shape, key.value == 0 || shape ? key.text : NULL};
  kinds->items[kinds->count] = (Entry){kind, kinds->key, kinds->count};
  lua_rawseti(L, kinds->anchors, ++kinds->count);
}

static void add_solid_characters(lua_State *L, Kinds *kinds, Span text) {
  while (text.start < text.end) {
    Character character = r2i_lua_next_character(&text);
    if (character.class == CHARACTER_INVISIBLE) continue;
    if (character.class == CHARACTER_JOINING) r2i_lua_fail_character(L, "solid", character);
    lua_pushlstring(L, character.text.start, (size_t)(character.text.end - character.text.start));
    add_kind(L, kinds, NULL, named("solid"));
  }
}

#define SHAPES_RULE "a shape, or a list of at least one"

/* A key and its value are on top of the stack, in this function and the next. */
static Text entry_name(lua_State *L) {
  Text name;
  (void)snprintf(name.text, sizeof name.text, "shapes[%.80s]", r2i_lua_describe(L, -2).text);
  return name;
}

static int shapes_in_entry(lua_State *L) {
  if (r2i_lua_test(L, -1, TYPE_SHAPE)) return 1;
  Text name = entry_name(L);
  int count = r2i_lua_read_length(L, -1, named(name.text), SHAPES_RULE);
  if (count == 0) r2i_lua_fail(L, "%s is empty, but must be " SHAPES_RULE, name.text);
  return count;
}

static size_t count_shapes(lua_State *L, int shapes) {
  size_t count = 0;
  for (lua_pushnil(L); count <= R2_MAX_TILE_KINDS && lua_next(L, shapes); lua_pop(L, 1))
    count += (size_t)shapes_in_entry(L);
  return count;
}

static void add_shapes(lua_State *L, Kinds *kinds, int shapes) {
  for (lua_pushnil(L); lua_next(L, shapes); lua_pop(L, 1)) {
    Text name = entry_name(L);
    kinds->key++;
    for (int i = 1, count = shapes_in_entry(L); i <= count; i++) {
      if (lua_istable(L, -1))
        lua_rawgeti(L, -1, i);
      else
        lua_pushvalue(L, -1);
      const Shape *shape = r2i_lua_test(L, -1, TYPE_SHAPE);
      if (!shape) r2i_lua_fail_value(L, -1, item_of(named(name.text), i), "a shape");
      lua_rawseti(L, kinds->anchors, -kinds->count - 1);
      lua_pushvalue(L, -2);
      add_kind(L, kinds, live_shape(L, shape), named("a key of shapes"));
    }
  }
}

/* By value, and then by name for those without one. */
static int compare_values(const r2_tile_kind *a, const r2_tile_kind *b) {
  if ((a->value == 0) != (b->value == 0)) return a->value == 0 ? 1 : -1;
  return a->value == 0 ? strcmp(a->name, b->name) : (a->value > b->value) - (a->value < b->value);
}

/* Of one value, those with shapes come first. */
static int compare_entries(const void *first, const void *second) {
  const Entry *a = first, *b = second;
  int order = compare_values(&a->kind, &b->kind);
  return order != 0 ? order : a->key != b->key ? b->key - a->key : a->order - b->order;
}

/* Writes them in the core's order, without repeats, and with codes for their names. Returns how many. */
static int finish_kinds(lua_State *L, const Kinds *kinds, r2_tile_kind *sorted) {
  const Entry *entries = kinds->items;
  qsort(kinds->items, (size_t)kinds->count, sizeof *entries, compare_entries);
  int count = 0, code = CODE_FIRST_NAME - 1;
  for (int i = 0; i < kinds->count; i++) {
    r2_tile_kind kind = entries[i].kind;
    bool repeats = i > 0 && compare_values(&kind, &entries[i - 1].kind) == 0;
    if (repeats && !kind.shape) continue;
    if (repeats && entries[i].key != entries[i - 1].key)
      r2i_lua_fail(L, "shapes has two keys for one value, such as 1 and \"1\", but must have only one");
    if (kind.value == 0) kind.value = coded(code += !repeats);
    sorted[count++] = kind;
  }
  return count;
}

Legend r2i_lua_read_legend(lua_State *L, int solid, int shapes) {
  bool is_text = lua_type(L, solid) == LUA_TSTRING, has_solid = !lua_isnil(L, solid),
       has_shapes = !lua_isnil(L, shapes);
  if (!has_solid && !has_shapes) return (Legend){0};
  if (has_shapes && !lua_istable(L, shapes))
    r2i_lua_fail_value(L, shapes, named("shapes"), "a table from cell values to shapes");
  size_t named_count = is_text ? lua_rawlen(L, solid)
                       : has_solid
                           ? (size_t)r2i_lua_read_length(L, solid, named("solid"), "a string or a list of values")
                           : 0;
  size_t room = named_count + (has_shapes ? count_shapes(L, shapes) : 0);
  if (room > R2_MAX_TILE_KINDS)
    r2i_lua_fail(L, "solid and shapes have too many entries, but must have at most %d", R2_MAX_TILE_KINDS);
  Kinds kinds = {.items = new_userdata(L, room * (sizeof(Entry) + sizeof(r2_tile_kind)), 0), .room = (int)room};
  lua_newtable(L);
  kinds.anchors = lua_gettop(L);
  if (is_text) {
    Span text = span_at(L, solid);
    while (text.end > text.start && (text.end[-1] == '\r' || text.end[-1] == '\n')) text.end--;
    add_solid_characters(L, &kinds, text);
  }
  for (int i = 1; !is_text && i <= (int)named_count; i++) {
    lua_rawgeti(L, solid, i);
    add_kind(L, &kinds, NULL, item_of(named("solid"), i));
  }
  if (has_shapes) add_shapes(L, &kinds, shapes);
  r2_tile_kind *sorted = (r2_tile_kind *)(kinds.items + room);
  return r2i_lua_legend_of(
      (r2_tile_map){.kinds = sorted, .kind_count = finish_kinds(L, &kinds, sorted), .only_kinds = has_solid});
}
