/* Reading plain values and option tables, and pushing plain results. Types are checked here and ranges in the core.
   Whatever reads a table may run a metamethod. */
#pragma once

#include "errors.h"

/* ---- Values ---- */

static inline double read_number(lua_State *L, int index, Name name) {
  if (lua_type(L, index) != LUA_TNUMBER) r2i_lua_fail_value(L, index, name, "a number");
  return lua_tonumber(L, index);
}

static inline bool read_flag(lua_State *L, int index, Name name) {
  if (lua_type(L, index) != LUA_TBOOLEAN) r2i_lua_fail_value(L, index, name, "true or false");
  return lua_toboolean(L, index);
}

int r2i_lua_read_int(lua_State *L, int index, Name name);
/* A string without a zero byte. It lasts while the value is on the stack. */
const char *r2i_lua_read_word(lua_State *L, int index, Name name, const char *rule);
/* The place of a word in a list that ends with NULL. */
int r2i_lua_read_choice(lua_State *L, int index, Name name, const char *const *choices);
/* The length of a table that has no keys but 1, 2, 3... */
int r2i_lua_read_length(lua_State *L, int index, Name name, const char *rule);
/* Nil, or something that can be called. */
void r2i_lua_check_callback(lua_State *L, int index, Name name);
/* One value: { 3, 4 }, or anything with x and y. */
r2_vec r2i_lua_read_vec(lua_State *L, int index, Name name);
/* Nil is the identity. */
r2_transform r2i_lua_read_transform(lua_State *L, int index, const char *name);

/* Two numbers or one value. It moves *next past them. */
static inline r2_vec next_vec(lua_State *L, int *next, const char *name) {
  int index = (*next)++;
  if (lua_type(L, index) != LUA_TNUMBER) return r2i_lua_read_vec(L, index, named(name));
  double y = read_number(L, (*next)++, (Name){name, "y", 0});
  return (r2_vec){lua_tonumber(L, index), y};
}

/* A vector that ends the arguments. */
static inline r2_vec last_vec(lua_State *L, int index, const char *name) {
  r2_vec value = next_vec(L, &index, name);
  no_more_arguments(L, index - 1);
  return value;
}

static inline double last_number(lua_State *L, int index, const char *name) {
  double value = read_number(L, index, named(name));
  no_more_arguments(L, index);
  return value;
}

static inline bool last_flag(lua_State *L, int index, const char *name) {
  bool value = read_flag(L, index, named(name));
  no_more_arguments(L, index);
  return value;
}

static inline int last_int(lua_State *L, int index, const char *name) {
  int value = r2i_lua_read_int(L, index, named(name));
  no_more_arguments(L, index);
  return value;
}

/* Ends the arguments at `last`, and fills in those left out with nil. */
static inline void fix_arguments(lua_State *L, int last) {
  no_more_arguments(L, last);
  lua_settop(L, last);
}

/* ---- Option tables ---- */

typedef enum OptionType {
  OPTION_OTHER,
  OPTION_NUMBER,
  OPTION_INT,
  OPTION_FLAG,
  OPTION_OPPOSITE /* a flag that is stored negated */,
  OPTION_VEC
} OptionType;

/* One key, and its field in a definition. A list of these ends with {0}. The caller reads an OPTION_OTHER itself. */
typedef struct Option {
  const char *name;
  OptionType type;
  size_t offset;
  bool optional; /* then a bool at `given_offset` says whether it was given */
  size_t given_offset;
  unsigned only_for, needed_by; /* a bit per variant, such as a joint's type; an `only_for` of 0 means all */
} Option;

#define FIELD(Def, field, kind) .name = #field, .type = OPTION_##kind, .offset = offsetof(Def, field)
#define OPPOSITE_FIELD(key, Def, field) .name = (key), .type = OPTION_OPPOSITE, .offset = offsetof(Def, field)
#define OPTIONAL_FIELD(Def, field, kind) \
  FIELD(Def, field, kind), .optional = true, .given_offset = offsetof(Def, has_##field)

typedef struct Schema {
  const char *name; /* of the table, in messages; NULL for a function's own options */
  const Option *options;
  const Option *more_options; /* or NULL; allowed, but left for another schema to read */
  unsigned variant;           /* one bit, or 0 */
  const char *variant_name;   /* "a rope joint" */
  uint32_t absent;            /* a bit for each option that need not be looked for, by its place in the list */
} Schema;

static inline bool has_option(const Option *option, unsigned variant) {
  return !option->only_for || (option->only_for & variant);
}

/* Values for Schema.absent. A table with a metatable may inherit any option. */
typedef struct AbsentKeys {
  uint32_t options, more_options;
} AbsentKeys;

/* Fails unless the value is a table with known keys only. */
AbsentKeys r2i_lua_check_keys(lua_State *L, int table, const Schema *schema);
/* Pushes the value of the option at that place in the list, and gives its type. The table is at an absolute index. */
static inline int get_given(lua_State *L, int table, const Schema *schema, int place) {
  if (schema->absent >> place & 1) return lua_pushnil(L), LUA_TNIL;
  return get_field(L, table, schema->options[place].name);
}
/* Gives a bit for each option that was given and is not an OPTION_OTHER, by its place in the list. */
uint32_t r2i_lua_read_fields(lua_State *L, int table, const Schema *schema, void *def);
/* A setter's arguments, from index 2, into the option's field. */
void r2i_lua_read_setting(lua_State *L, const Option *option, void *def);
void r2i_lua_copy_option(const Option *option, const void *from, void *to);
int r2i_lua_push_option(lua_State *L, const Option *option, const void *def);

static inline uint32_t read_options(lua_State *L, int table, const Schema *schema, void *def) {
  Schema narrowed = *schema;
  narrowed.absent = r2i_lua_check_keys(L, table, schema).options;
  return r2i_lua_read_fields(L, table, &narrowed, def);
}

/* ---- Results. Each gives the number of values that it pushed. ---- */

static inline int push_nil(lua_State *L) { return lua_pushnil(L), 1; }
static inline int push_number(lua_State *L, double value) { return lua_pushnumber(L, value), 1; }
static inline int push_int(lua_State *L, int value) { return lua_pushinteger(L, value), 1; }
static inline int push_flag(lua_State *L, bool value) { return lua_pushboolean(L, value), 1; }

static inline int push_vec(lua_State *L, r2_vec value) {
  lua_pushnumber(L, value.x);
  lua_pushnumber(L, value.y);
  return 2;
}

static inline int push_pose(lua_State *L, r2_pose pose) {
  push_vec(L, pose.position);
  return 2 + push_number(L, pose.angle);
}

static inline int push_aabb(lua_State *L, r2_aabb bounds) {
  push_vec(L, bounds.min);
  return 2 + push_vec(L, bounds.max);
}

/* A flat list. */
int r2i_lua_push_points(lua_State *L, const r2_vec *points, int count);

static inline void set_vec_field(lua_State *L, const char *key, r2_vec value) {
  r2i_lua_push_points(L, &value, 1);
  lua_setfield(L, -2, key);
}

static inline void set_number_field(lua_State *L, const char *key, double value) {
  lua_pushnumber(L, value);
  lua_setfield(L, -2, key);
}
