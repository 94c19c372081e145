/* The filter of a query or a contact loop. */
#pragma once

#include "handle.h"

enum { IGNORED_WITHOUT_GARBAGE = 256 };

/* It points into itself, or into what reading it pushed. */
typedef struct Filter {
  r2_filter core;
  r2_body ignored[IGNORED_WITHOUT_GARBAGE];
} Filter;

/* The filter is the last argument, and may be left out. */
void r2i_lua_read_filter(lua_State *L, int index, const World *world, Filter *filter);
