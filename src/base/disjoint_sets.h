/* Union-find with path halving. `parents` starts as 0, 1, 2 and so on. A set's root is its lowest member. */
#pragma once

#include "base/vec.h"

static inline int root_of(int *parents, int member) {
  while (parents[member] != member) member = parents[member] = parents[parents[member]];
  return member;
}

/* Returns false if the two were in one set already. */
static inline bool unite_sets(int *parents, int a, int b) {
  if (parents[a] == parents[b]) return false;
  a = root_of(parents, a);
  b = root_of(parents, b);
  parents[max_i(a, b)] = min_i(a, b);
  return a != b;
}
