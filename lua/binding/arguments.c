#include "arguments.h"

#include <limits.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#define VECTOR_RULE "a vector: { x, y }, or a value with x and y"

int r2i_lua_read_int(lua_State *L, int index, Name name) {
  double value = lua_tonumber(L, index);
  if (lua_type(L, index) != LUA_TNUMBER || !isfinite(value) || value != floor(value))
    r2i_lua_fail_value(L, index, name, "a whole number");
  if (fabs(value) > INT_MAX) r2i_lua_fail_value(L, index, name, "within 2147483647 of 0");
  return (int)value;
}

const char *r2i_lua_read_word(lua_State *L, int index, Name name, const char *rule) {
  size_t size = 0;
  const char *word = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &size) : NULL;
  if (!word || strlen(word) != size) r2i_lua_fail_value(L, index, name, rule);
  return word;
}

static RAISES void fail_choice(lua_State *L, int index, Name name, const char *const *choices) {
  char rule[256] = "";
  for (int i = 0; choices[i]; i++) {
    size_t used = strlen(rule);
    const char *joiner = choices[i + 1] ? ", " : " or ";
    (void)snprintf(rule + used, sizeof rule - used, "%s\"%s\"", i == 0 ? "" : joiner, choices[i]);
  }
  r2i_lua_fail_value(L, index, name, rule);
}

int r2i_lua_read_choice(lua_State *L, int index, Name name, const char *const *choices) {
  size_t size = 0;
  const char *word = lua_type(L, index) == LUA_TSTRING ? lua_tolstring(L, index, &size) : "";
  for (int i = 0; choices[i]; i++)
    if (strcmp(word, choices[i]) == 0 && strlen(word) == size) return i;
  fail_choice(L, index, name, choices);
}

int r2i_lua_read_length(lua_State *L, int index, Name name, const char *rule) {
  if (!lua_istable(L, index)) r2i_lua_fail_value(L, index, name, rule);
  index = lua_absindex(L, index);
  size_t length = lua_rawlen(L, index), count = 0;
  for (lua_pushnil(L); lua_next(L, index); count++) {
    lua_pop(L, 1);
    double key = lua_type(L, -1) == LUA_TNUMBER ? lua_tonumber(L, -1) : 0;
    if (key < 1 || key > (double)length || key != floor(key))
      r2i_lua_fail(L, "%s has the key %s, but must be %s", r2i_lua_spell(name).text, r2i_lua_describe(L, -1).text,
                   rule);
  }
  if (count != length || length > INT_MAX)
    r2i_lua_fail(L, "%s has a gap (a nil), but must be %s", r2i_lua_spell(name).text, rule);
  return (int)length;
}

void r2i_lua_check_callback(lua_State *L, int index, Name name) {
  if (lua_isnil(L, index) || lua_isfunction(L, index)) return;
  if (!luaL_getmetafield(L, index, "__call")) r2i_lua_fail_value(L, index, name, "a function or nil");
  lua_pop(L, 1);
}

/* Pops one coordinate of a vector. */
static double pop_coordinate(lua_State *L, Name name, const char *part) {
  if (lua_type(L, -1) != LUA_TNUMBER)
    r2i_lua_fail(L, "%s%s is %s, but must be a number", r2i_lua_spell(name).text, part, r2i_lua_describe(L, -1).text);
  double value = lua_tonumber(L, -1);
  lua_pop(L, 1);
  return value;
}

static bool has_item(lua_State *L, int table, int n) {
  bool found = get_item(L, table, n) != LUA_TNIL;
  lua_pop(L, 1);
  return found;
}

static bool has_fields(lua_State *L, int index) {
  int type = lua_type(L, index);
  if (type == LUA_TTABLE) return true;
  if ((type != LUA_TUSERDATA && type != TYPE_CDATA) || !luaL_getmetafield(L, index, "__index")) return false;
  lua_pop(L, 1);
  return true;
}

static r2_vec read_pair(lua_State *L, int table, Name name) {
  if (has_item(L, table, 3))
    r2i_lua_fail(L, "%s has a third value, but must be " VECTOR_RULE, r2i_lua_spell(name).text);
  lua_rawgeti(L, table, 1);
  double x = pop_coordinate(L, name, "[1]");
  lua_rawgeti(L, table, 2);
  return (r2_vec){x, pop_coordinate(L, name, "[2]")};
}

r2_vec r2i_lua_read_vec(lua_State *L, int index, Name name) {
  index = lua_absindex(L, index);
  if (lua_istable(L, index) && has_item(L, index, 1)) return read_pair(L, index, name);
  if (!has_fields(L, index) || get_field(L, index, "x") == LUA_TNIL) r2i_lua_fail_value(L, index, name, VECTOR_RULE);
  double x = pop_coordinate(L, name, ".x");
  lua_getfield(L, index, "y");
  return (r2_vec){x, pop_coordinate(L, name, ".y")};
}

r2_transform r2i_lua_read_transform(lua_State *L, int index, const char *name) {
  static const Option options[] = {
      {FIELD(r2_transform, position, VEC)},
      {FIELD(r2_transform, angle, NUMBER)},
      {FIELD(r2_transform, scale, NUMBER)},
      {0},
  };
  r2_transform transform = {.scale = 1};
  if (!lua_isnoneornil(L, index)) read_options(L, index, &(Schema){.name = name, .options = options}, &transform);
  return transform;
}

int r2i_lua_push_points(lua_State *L, const r2_vec *points, int count) {
  lua_createtable(L, 2 * count, 0);
  for (int i = 0; i < count; i++) {
    push_vec(L, points[i]);
    lua_rawseti(L, -3, 2 * i + 2);
    lua_rawseti(L, -2, 2 * i + 1);
  }
  return 1;
}
