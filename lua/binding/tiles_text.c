/* The characters of a row of tiles. Rows are UTF-8, and a cell is what an editor shows in one column. A character that
   would quietly shift or fill cells is skipped where its meaning is certain, and refused where it is not. */
#include "tiles.h"

static const struct {
  uint32_t first, last;
  CharacterClass class;
} special_ranges[] = {
    {0x0000, 0x001F, CHARACTER_CONTROL},
    {0x0020, 0x0020, CHARACTER_SPACE},
    {0x007F, 0x009F, CHARACTER_CONTROL},
    {0x00A0, 0x00A0, CHARACTER_SPACE},     /* no-break space */
    {0x00AD, 0x00AD, CHARACTER_INVISIBLE}, /* soft hyphen */
    {0x0300, 0x036F, CHARACTER_JOINING},   /* combining accents */
    {0x061C, 0x061C, CHARACTER_INVISIBLE}, /* a mark of direction */
    {0x180E, 0x180E, CHARACTER_INVISIBLE},
    {0x1AB0, 0x1AFF, CHARACTER_JOINING},
    {0x1DC0, 0x1DFF, CHARACTER_JOINING},
    {0x2000, 0x200A, CHARACTER_SPACE},
    {0x200B, 0x200C, CHARACTER_INVISIBLE},
    {0x200D, 0x200D, CHARACTER_JOINING}, /* makes one emoji of several */
    {0x200E, 0x200F, CHARACTER_INVISIBLE},
    {0x2028, 0x2029, CHARACTER_CONTROL}, /* line and paragraph separators */
    {0x202A, 0x202E, CHARACTER_INVISIBLE},
    {0x202F, 0x202F, CHARACTER_SPACE},
    {0x205F, 0x205F, CHARACTER_SPACE},
    {0x2060, 0x206F, CHARACTER_INVISIBLE},
    {0x20D0, 0x20FF, CHARACTER_JOINING}, /* includes the keycap */
    {0x3000, 0x3000, CHARACTER_SPACE},   /* ideographic space */
    {0x3099, 0x309A, CHARACTER_JOINING},
    {0xFE00, 0xFE0F, CHARACTER_INVISIBLE}, /* variation selectors, which follow many emoji */
    {0xFE20, 0xFE2F, CHARACTER_JOINING},
    {0xFEFF, 0xFEFF, CHARACTER_INVISIBLE}, /* byte order mark */
    {0xFFFD, 0xFFFD, CHARACTER_NOT_UTF8},  /* what a failed conversion leaves */
    {0x1F1E6, 0x1F1FF, CHARACTER_JOINING}, /* halves of flags */
    {0x1F3FB, 0x1F3FF, CHARACTER_JOINING}, /* skin tones */
    {0xE0000, 0xE01EF, CHARACTER_INVISIBLE},
};

static CharacterClass class_of(uint32_t code) {
  for (size_t i = 0; i < sizeof special_ranges / sizeof *special_ranges && special_ranges[i].first <= code; i++)
    if (code <= special_ranges[i].last) return special_ranges[i].class;
  return CHARACTER_PLAIN;
}

Character r2i_lua_next_character(Span *text) {
  const char *start = text->start++;
  uint32_t lead = (unsigned char)*start;
  Character byte = {{start, start + 1}, lead, lead < 0x80 ? class_of(lead) : CHARACTER_NOT_UTF8};
  int size = 2 + (lead >= 0xE0) + (lead >= 0xF0);
  if (lead < 0xC2 || lead > 0xF4 || text->end - start < size) return byte;
  uint32_t code = lead & 0x7FU >> size;
  for (int i = 1; i < size; i++) {
    if (((unsigned char)start[i] & 0xC0) != 0x80) return byte;
    code = code << 6 | ((unsigned char)start[i] & 0x3FU);
  }
  text->start = start + size;
  return (Character){{start, start + size}, code, class_of(code)};
}

void r2i_lua_fail_character(lua_State *L, const char *place, Character character) {
  unsigned code = character.code;
  if (character.class == CHARACTER_NOT_UTF8 && code <= 0xFF)
    r2i_lua_fail(L, "%s has the byte 0x%02X, but must be UTF-8 text; save the map so, or name its bytes in solid",
                 place, code);
  if (character.class == CHARACTER_NOT_UTF8)
    r2i_lua_fail(L, "%s has U+%04X, the mark of a character lost in a conversion, but must have the character", place,
                 code);
  if (character.class == CHARACTER_JOINING)
    r2i_lua_fail(L, "%s has U+%04X, which joins with the character beside it, but a cell must be one character", place,
                 code);
  const char *what = code == '\t'   ? "a tab"
                     : code == '\r' ? "a carriage return"
                     : code == '\n' ? "a line feed"
                     : code == 0    ? "a zero byte, as UTF-16 text does"
                                    : "a control character";
  r2i_lua_fail(L, "%s has %s (U+%04X), but must have a visible character or a space", place, what, code);
}

Span r2i_lua_without_line_end(Span text) {
  for (const char *at = text.end; at > text.start; at--) {
    if (at[-1] == '\t' || at[-1] == '\r' || at[-1] == '\n')
      text.end = at - 1;
    else if (at[-1] != ' ')
      break;
  }
  return text;
}
