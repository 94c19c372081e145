/* How a script's cell values become the core's numbers.

   A number is itself. Any other value has a code, which is a whole multiple of CODE_UNIT and so past every number that
   is kept. Text is first stripped of what cannot be seen, and then stands for the number that it spells, if any. */
#pragma once

#include "shape.h"

#define CODE_UNIT 0x1p100

typedef enum Code {
  CODE_TRUE = 1, /* also any solid value that the map has no kind for */
  /* From here on, only values that `solid` or `shapes` names. */
  CODE_FALSE,
  CODE_ZERO,
  CODE_FIRST_BYTE,                        /* text of one byte */
  CODE_FIRST_NAME = CODE_FIRST_BYTE + 256 /* other text, in the order of strcmp */
} Code;

static inline double coded(int code) { return code * CODE_UNIT; }

typedef struct Span {
  const char *start, *end;
} Span;

typedef enum CharacterClass {
  CHARACTER_PLAIN,
  CHARACTER_SPACE,     /* any kind of space counts as " " */
  CHARACTER_INVISIBLE, /* has no width, and is skipped */
  CHARACTER_CONTROL,   /* this and the rest are refused */
  CHARACTER_JOINING,   /* makes one symbol with its neighbour */
  CHARACTER_NOT_UTF8
} CharacterClass;

typedef struct Character {
  Span text;
  uint32_t code; /* its code point; or the byte, where that is not UTF-8 */
  CharacterClass class;
} Character;

/* ---- tiles_text.c ---- */

/* Takes the first character off a span that is not empty. */
Character r2i_lua_next_character(Span *text);
/* Fails with the place, the character and the cause. */
RAISES void r2i_lua_fail_character(lua_State *L, const char *place, Character character);
/* Less the tabs and the line ending that trail a row, and any spaces after those. */
Span r2i_lua_without_line_end(Span text);

static inline Span span_at(lua_State *L, int index) {
  size_t size = 0;
  const char *start = lua_tolstring(L, index, &size);
  return (Span){start, start + size};
}

/* ---- tiles_legend.c ---- */

typedef struct Legend {
  r2_tile_map map; /* of which only the kinds count */
  bool is_binary;  /* it names a control character or a byte that is not UTF-8, so each byte of a row is a cell */
} Legend;

/* Where a value stands, for messages: a cell, or else `name`. */
typedef struct Place {
  Name name;
  int row, column; /* from 1; 0 where it is no cell */
} Place;

Legend r2i_lua_legend_of(r2_tile_map map);
/* Reads `solid` and `shapes`, either of which may be nil. The kinds last while what it pushes is on the stack. */
Legend r2i_lua_read_legend(lua_State *L, int solid, int shapes);
/* The number for the value on top of the stack, which it pops. */
double r2i_lua_pop_cell(lua_State *L, const Legend *legend, Place place);
/* The number for one character of a row, or one byte of a binary row. */
double r2i_lua_character_cell(lua_State *L, const Legend *legend, Span character);
/* Pushes what collider:tile gives for that number. */
int r2i_lua_push_cell(lua_State *L, const Legend *legend, double value);
