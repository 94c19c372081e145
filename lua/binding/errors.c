#include "errors.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_QUOTE_LENGTH = 64, MAX_WORD_LENGTH = 40 };

static FORMATS(1) Text format_text(const char *format, ...) {
  Text result;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(result.text, sizeof result.text, format, arguments);
  va_end(arguments);
  return result;
}

Text r2i_lua_spell(Name name) {
  Text path = name.owner ? format_text("%s.%s", name.owner, name.key) : format_text("%s", name.key);
  return name.item ? format_text("%s[%d]", path.text, name.item) : path;
}

static Text describe_number(double value) {
  if (isnan(value)) return (Text){"NaN"};
  if (isinf(value)) return value > 0 ? (Text){"infinity"} : (Text){"-infinity"};
  Text local = format_text("%.14g", value), plain = {{0}};
  /* printf writes the locale's decimal mark, which may be several bytes. Replace it with a point. */
  int length = 0;
  for (const char *c = local.text; *c; c++) {
    if (strchr("0123456789+-e", *c))
      plain.text[length++] = *c;
    else if (length == 0 || plain.text[length - 1] != '.')
      plain.text[length++] = '.';
  }
  return plain;
}

static Text describe_string(lua_State *L, int index) {
  size_t size = 0;
  const char *string = lua_tolstring(L, index, &size);
  char shown[MAX_QUOTE_LENGTH + 1] = {0};
  for (size_t i = 0; i < size && i < MAX_QUOTE_LENGTH; i++) {
    shown[i] = string[i];
    if ((unsigned char)shown[i] < ' ') shown[i] = '?';
  }
  return format_text("\"%s%s\"", shown, size > MAX_QUOTE_LENGTH ? "..." : "");
}

/* "body", from a metatable of ours; otherwise empty. */
static Text type_in_metatable(lua_State *L, int metatable) {
  static const char prefix[] = "rigid2d.";
  metatable = lua_absindex(L, metatable);
  lua_pushliteral(L, "__name");
  lua_rawget(L, metatable);
  const char *name = lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "";
  Text type = format_text("%s", strncmp(name, prefix, sizeof prefix - 1) == 0 ? name + sizeof prefix - 1 : "");
  lua_pop(L, 1);
  return type;
}

static Text describe_userdata(lua_State *L, int index) {
  if (!lua_getmetatable(L, index)) return (Text){"a userdata"};
  Text type = type_in_metatable(L, -1);
  lua_pop(L, 1);
  return format_text("a %s", type.text[0] ? type.text : "userdata");
}

Text r2i_lua_describe(lua_State *L, int index) {
  switch (lua_type(L, index)) {
  case LUA_TNONE: return (Text){"missing"};
  case LUA_TNIL: return (Text){"nil"};
  case LUA_TBOOLEAN: return lua_toboolean(L, index) ? (Text){"true"} : (Text){"false"};
  case LUA_TNUMBER: return describe_number(lua_tonumber(L, index));
  case LUA_TSTRING: return describe_string(L, index);
  case LUA_TUSERDATA: return describe_userdata(L, index);
  default: return format_text("a %s", luaL_typename(L, index));
  }
}

void r2i_lua_fail(lua_State *L, const char *format, ...) {
  char message[640];
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(message, sizeof message, format, arguments);
  va_end(arguments);
  lua_settop(L, 0);
  luaL_error(L, "%s: %s", lua_tostring(L, OWN_NAME), message);
  abort(); /* not reached, but Lua's headers do not say so */
}

void r2i_lua_fail_value(lua_State *L, int index, Name name, const char *rule) {
  r2i_lua_fail(L, "%s is %s, but must be %s", r2i_lua_spell(name).text, r2i_lua_describe(L, index).text, rule);
}

void r2i_lua_fail_self(lua_State *L) {
  Text given = r2i_lua_describe(L, 1);
  r2i_lua_fail(L, "self is %s, but must be a %s; call it with ':' and not '.'", given.text,
               type_in_metatable(L, OWN_METATABLE).text);
}

/* For a getter that was given a value: where its setter is. */
static Text setter_hint(lua_State *L, const char *method) {
  Text setter = format_text("set_%s", method);
  bool exists = get_field(L, OWN_METATABLE, "__index") == LUA_TTABLE && get_field(L, -1, setter.text) != LUA_TNIL;
  return exists ? format_text("; to change it, call %s", setter.text) : (Text){""};
}

void r2i_lua_refuse_extras(lua_State *L, int last) {
  for (int index = last + 1; index <= lua_gettop(L); index++) {
    if (lua_isnil(L, index)) continue;
    const char *colon = strchr(lua_tostring(L, OWN_NAME), ':');
    int self = colon ? 1 : 0;
    Text given = r2i_lua_describe(L, index);
    if (last > self)
      r2i_lua_fail(L, "argument %d is %s, but nothing may follow argument %d", index - self, given.text, last - self);
    r2i_lua_fail(L, "argument %d is %s, but it takes no arguments%s", index - self, given.text,
                 colon ? setter_hint(L, colon + 1).text : "");
  }
}

static int least(int a, int b) { return a < b ? a : b; }

/* Levenshtein's distance, over the first MAX_WORD_LENGTH bytes of `a`. */
static int edit_distance(const char *a, const char *b) {
  int row[MAX_WORD_LENGTH + 1], length = 0;
  for (row[0] = 0; length < MAX_WORD_LENGTH && a[length]; length++) row[length + 1] = length + 1;
  for (; *b; b++) {
    int diagonal = row[0]++;
    for (int i = 1; i <= length; i++) {
      int replaced = diagonal + (a[i - 1] != *b);
      diagonal = row[i];
      row[i] = least(replaced, least(row[i], row[i - 1]) + 1);
    }
  }
  return row[length];
}

void r2i_lua_offer(Suggestion *suggestion, const char *known) {
  int distance = 4 * edit_distance(suggestion->word, known);
  /* "pos" is fewer edits from "mass" than from "position", but means the second. */
  if (strlen(suggestion->word) >= 3 && strlen(known) >= 3 &&
      (strstr(known, suggestion->word) || strstr(suggestion->word, known)))
    distance = least(distance, 4 + distance / 16);
  if (suggestion->nearest && distance >= suggestion->distance) return;
  suggestion->nearest = known;
  suggestion->distance = distance;
}
