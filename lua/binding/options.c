/* Option tables, read into a definition by a list of its fields. */
#include "arguments.h"

#include <stdio.h>
#include <string.h>

static const char *table_name(const Schema *schema) { return schema->name ? schema->name : "options"; }

static const Option *find_option(const Option *options, const char *key) {
  for (; options && options->name; options++)
    if (options->name[0] == key[0] && strcmp(options->name, key) == 0) return options;
  return NULL;
}

static void offer_options(Suggestion *suggestion, const Option *options, unsigned variant) {
  for (; options && options->name; options++)
    if (has_option(options, variant)) r2i_lua_offer(suggestion, options->name);
}

static Text list_keys(const Schema *schema) {
  Text keys = {""};
  for (const Option *option = schema->options; option->name; option++) {
    size_t used = strlen(keys.text);
    if (!has_option(option, schema->variant)) continue;
    if (used > 100) return (void)snprintf(keys.text + used, sizeof keys.text - used, ", ..."), keys;
    (void)snprintf(keys.text + used, sizeof keys.text - used, "%s%s", used ? ", " : "", option->name);
  }
  return keys;
}

/* The key is on top of the stack. */
static void check_key(lua_State *L, const Schema *schema, AbsentKeys *absent) {
  if (lua_type(L, -1) != LUA_TSTRING)
    r2i_lua_fail(L, "%s has the key %s, but its keys must be names: %s", table_name(schema),
                 r2i_lua_describe(L, -1).text, list_keys(schema).text);
  size_t size = 0;
  const char *key = lua_tolstring(L, -1, &size);
  const Option *option = find_option(schema->options, key);
  if (option)
    absent->options &= ~(1U << (option - schema->options));
  else if ((option = find_option(schema->more_options, key)) != NULL)
    absent->more_options &= ~(1U << (option - schema->more_options));
  if (option && strlen(key) == size) {
    if (has_option(option, schema->variant)) return;
    r2i_lua_fail(L, "%s has no %s; the keys of %s are %s", schema->variant_name, key, table_name(schema),
                 list_keys(schema).text);
  }
  Suggestion suggestion = {.word = key};
  offer_options(&suggestion, schema->options, schema->variant);
  offer_options(&suggestion, schema->more_options, schema->variant);
  r2i_lua_fail(L, "%s has the unknown key %s; the nearest known one is \"%s\"", table_name(schema),
               r2i_lua_describe(L, -1).text, suggestion.nearest);
}

AbsentKeys r2i_lua_check_keys(lua_State *L, int table, const Schema *schema) {
  if (!lua_istable(L, table)) r2i_lua_fail_value(L, table, named(table_name(schema)), "a table");
  table = lua_absindex(L, table);
  AbsentKeys absent = {UINT32_MAX, UINT32_MAX};
  lua_pushnil(L);
  while (lua_next(L, table)) {
    lua_pop(L, 1);
    check_key(L, schema, &absent);
  }
  if (!lua_getmetatable(L, table)) return absent;
  lua_pop(L, 1);
  return (AbsentKeys){0};
}

static void *field_at(void *def, size_t offset) { return (char *)def + offset; }

static void read_field(lua_State *L, int index, Name name, const Option *option, void *def) {
  void *field = field_at(def, option->offset);
  switch (option->type) {
  case OPTION_NUMBER: *(double *)field = read_number(L, index, name); break;
  case OPTION_INT: *(int *)field = r2i_lua_read_int(L, index, name); break;
  case OPTION_FLAG: *(bool *)field = read_flag(L, index, name); break;
  case OPTION_OPPOSITE: *(bool *)field = !read_flag(L, index, name); break;
  case OPTION_VEC: *(r2_vec *)field = r2i_lua_read_vec(L, index, name); break;
  case OPTION_OTHER: break;
  }
  if (option->optional) *(bool *)field_at(def, option->given_offset) = true;
}

uint32_t r2i_lua_read_fields(lua_State *L, int table, const Schema *schema, void *def) {
  table = lua_absindex(L, table);
  uint32_t given = 0;
  for (const Option *option = schema->options; option->name; option++) {
    bool is_left_out = (schema->absent >> (option - schema->options) & 1) && !option->needed_by;
    if (is_left_out || option->type == OPTION_OTHER || !has_option(option, schema->variant)) continue;
    Name name = {schema->name, option->name, 0};
    if (get_field(L, table, option->name) != LUA_TNIL) {
      read_field(L, -1, name, option, def);
      given |= 1U << (option - schema->options);
    } else if (option->needed_by & schema->variant) {
      r2i_lua_fail(L, "%s is missing, but %s needs it", r2i_lua_spell(name).text, schema->variant_name);
    }
    lua_pop(L, 1);
  }
  return given;
}

void r2i_lua_read_setting(lua_State *L, const Option *option, void *def) {
  bool given = !option->optional || !lua_isnoneornil(L, 2);
  if (given && option->type == OPTION_VEC) {
    *(r2_vec *)field_at(def, option->offset) = last_vec(L, 2, option->name);
  } else {
    if (given) read_field(L, 2, named(option->name), option, def);
    no_more_arguments(L, 2);
  }
  if (option->optional) *(bool *)field_at(def, option->given_offset) = given;
}

void r2i_lua_copy_option(const Option *option, const void *from, void *to) {
  static const size_t sizes[] = {[OPTION_NUMBER] = sizeof(double),
                                 [OPTION_INT] = sizeof(int),
                                 [OPTION_FLAG] = sizeof(bool),
                                 [OPTION_OPPOSITE] = sizeof(bool),
                                 [OPTION_VEC] = sizeof(r2_vec)};
  memcpy(field_at(to, option->offset), (const char *)from + option->offset, sizes[option->type]);
  if (option->optional)
    memcpy(field_at(to, option->given_offset), (const char *)from + option->given_offset, sizeof(bool));
}

int r2i_lua_push_option(lua_State *L, const Option *option, const void *def) {
  const void *field = (const char *)def + option->offset;
  if (option->optional && !*(const bool *)((const char *)def + option->given_offset)) return push_nil(L);
  switch (option->type) {
  case OPTION_NUMBER: return push_number(L, *(const double *)field);
  case OPTION_INT: return push_int(L, *(const int *)field);
  case OPTION_FLAG: return push_flag(L, *(const bool *)field);
  case OPTION_OPPOSITE: return push_flag(L, !*(const bool *)field);
  case OPTION_VEC: return push_vec(L, *(const r2_vec *)field);
  default: return push_nil(L);
  }
}
