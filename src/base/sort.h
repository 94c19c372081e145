/* Sorting that allocates nothing and is the same on every platform, which qsort is not. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct SortEntry {
  uint64_t key;
  int index;
} SortEntry;

/* Stable, by key. `spare` has room for `count` entries. To sort by several keys, sort by the least important first. */
void r2i_sort_entries(SortEntry *entries, SortEntry *spare, int count);

/* In place and not stable, in O(n log n) at worst. `precedes` is a strict order. */
void r2i_sort(void *items, int count, size_t item_size,
              int (*precedes)(const void *context, const void *a, const void *b), const void *context);
