/* Errors. A message names the function, then the argument or key, its value and the rule. */
#pragma once

#include "compat.h"
#include "rigid2d.h"

/* Every function of the binding is a closure over these. */
#define OWN_METATABLE lua_upvalueindex(1) /* of the type that it is a method of */
#define OWN_NAME lua_upvalueindex(2)      /* "body:set_mass" */
#define OWN_VARIANT lua_upvalueindex(3)   /* an integer, where one C function serves many names */

/* What a message calls a value: owner.key[item]. It is spelled out only on failure. */
typedef struct Name {
  const char *owner, *key;
  int item; /* from 1; 0 for none */
} Name;

static inline Name named(const char *key) { return (Name){NULL, key, 0}; }
static inline Name item_of(Name list, int item) { return (Name){list.owner, list.key, item}; }

typedef struct Text {
  char text[160];
} Text;

Text r2i_lua_spell(Name name);
/* A value as a message shows it, the same in every locale. It runs no Lua code. */
Text r2i_lua_describe(lua_State *L, int index);

RAISES FORMATS(2) void r2i_lua_fail(lua_State *L, const char *format, ...);
/* "NAME is VALUE, but must be RULE". */
RAISES void r2i_lua_fail_value(lua_State *L, int index, Name name, const char *rule);
RAISES void r2i_lua_fail_self(lua_State *L);
/* Fails on the first value after index `last` that is not nil. */
void r2i_lua_refuse_extras(lua_State *L, int last);

/* Finds the known word that is nearest to a wrong one: start from {word}, and offer each in turn. */
typedef struct Suggestion {
  const char *word, *nearest;
  int distance;
} Suggestion;

void r2i_lua_offer(Suggestion *suggestion, const char *known);

static inline void check_error(lua_State *L, r2_status status, const r2_error *error) {
  if (status != R2_OK) r2i_lua_fail(L, "%s", error->message);
}

static inline void no_more_arguments(lua_State *L, int last) {
  if (lua_gettop(L) > last) r2i_lua_refuse_extras(L, last);
}

/* The userdata that a method was called on. */
static inline void *check_self(lua_State *L) {
  void *self = lua_touserdata(L, 1);
  if (!self || !lua_getmetatable(L, 1) || !lua_rawequal(L, -1, OWN_METATABLE)) r2i_lua_fail_self(L);
  lua_pop(L, 1);
  return self;
}

/* For a method without arguments. */
static inline void *check_only_self(lua_State *L) {
  void *self = check_self(L);
  no_more_arguments(L, 1);
  return self;
}
