#include "base/sort.h"

#include "base/compiler.h"

#include <string.h>

enum { FEW = 24, FEW_TO_COMPARE = 6, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

static void insert_entries(SortEntry *entries, int count) {
  for (int i = 1; i < count; i++) {
    SortEntry entry = entries[i];
    int place = i;
    for (; place > 0 && entries[place - 1].key > entry.key; place--) entries[place] = entries[place - 1];
    entries[place] = entry;
  }
}

static void sort_by_digit(const SortEntry *from, SortEntry *to, int count, int shift) {
  int starts[DIGITS] = {0};
  for (int i = 0; i < count; i++) starts[from[i].key >> shift & (DIGITS - 1)]++;
  for (int digit = 0, start = 0; digit < DIGITS; digit++) {
    int size = starts[digit];
    starts[digit] = start;
    start += size;
  }
  for (int i = 0; i < count; i++) to[starts[from[i].key >> shift & (DIGITS - 1)]++] = from[i];
}

void r2i_sort_entries(SortEntry *entries, SortEntry *spare, int count) {
  if (count <= FEW) {
    insert_entries(entries, count);
    return;
  }
  uint64_t varying = 0;
  for (int i = 1; i < count; i++) varying |= entries[i].key ^ entries[0].key;
  SortEntry *from = entries, *to = spare;
  for (int shift = 0; shift < 64; shift += DIGIT_BITS) {
    if (!(varying >> shift & (DIGITS - 1))) continue;
    sort_by_digit(from, to, count, shift);
    SortEntry *sorted = to;
    to = from;
    from = sorted;
  }
  if (from != entries) memcpy(entries, from, (size_t)count * sizeof *entries);
}

/* ---- By comparison: Musser's introsort ---- */

typedef struct Items {
  char *first;
  size_t size; /* of one */
  int (*precedes)(const void *context, const void *a, const void *b);
  const void *context;
} Items;

static char *item_at(const Items *items, int index) { return items->first + (size_t)index * items->size; }

static int in_order(const Items *items, int first, int second) {
  return items->precedes(items->context, item_at(items, first), item_at(items, second));
}

ALWAYS_INLINE size_t swap_words(char *a, char *b, size_t done, size_t size, size_t word_size) {
  for (char word[16]; done + word_size <= size; done += word_size) {
    memcpy(word, a + done, word_size);
    memcpy(a + done, b + done, word_size);
    memcpy(b + done, word, word_size);
  }
  return done;
}

static void swap_items(const Items *items, int first, int second) {
  char *a = item_at(items, first), *b = item_at(items, second);
  size_t size = items->size;
  swap_words(a, b, swap_words(a, b, swap_words(a, b, 0, size, 16), size, 4), size, 1);
}

static void sift_down(const Items *items, int parent, int count) {
  while (parent < count / 2) {
    int child = 2 * parent + 1;
    if (child + 1 < count && in_order(items, child, child + 1)) child++;
    if (!in_order(items, parent, child)) return;
    swap_items(items, parent, child);
    parent = child;
  }
}

static void heap_sort(const Items *items, int count) {
  for (int parent = count / 2 - 1; parent >= 0; parent--) sift_down(items, parent, count);
  for (int last = count - 1; last > 0; last--) {
    swap_items(items, 0, last);
    sift_down(items, 0, last);
  }
}

static void insertion_sort(const Items *items, int count) {
  for (int i = 1; i < count; i++)
    for (int place = i; place > 0 && in_order(items, place, place - 1); place--) swap_items(items, place, place - 1);
}

/* Hoare's, around the median of three. Returns the place of that, between the lesser items and the greater. */
static int partition(const Items *items, int count) {
  int middle = count / 2, low = 0, high = count;
  if (in_order(items, count - 1, middle)) swap_items(items, count - 1, middle);
  if (in_order(items, count - 1, 0)) swap_items(items, count - 1, 0);
  if (in_order(items, 0, middle)) swap_items(items, 0, middle);
  for (;;) {
    while (++low < count && in_order(items, low, 0)) continue;
    while (--high > 0 && in_order(items, 0, high)) continue;
    if (low >= high) break;
    swap_items(items, low, high);
  }
  if (high > 0) swap_items(items, 0, high);
  return high;
}

/* Quicksort, which gives up on an input that splits badly too often. That also bounds the recursion. */
static void quick_sort(Items items, int count, int splits_left) {
  for (; count > FEW_TO_COMPARE && splits_left > 0; splits_left--) {
    int place = partition(&items, count);
    quick_sort(items, place, splits_left - 1);
    items.first = item_at(&items, place + 1);
    count -= place + 1;
  }
  if (count > FEW_TO_COMPARE)
    heap_sort(&items, count);
  else
    insertion_sort(&items, count);
}

void r2i_sort(void *items, int count, size_t item_size,
              int (*precedes)(const void *context, const void *a, const void *b), const void *context) {
  Items all = {items, item_size, precedes, context};
  int sorted = 1;
  while (sorted < count && !in_order(&all, sorted, sorted - 1)) sorted++;
  if (sorted < count) quick_sort(all, count, 2 * highest_bit((uint32_t)count));
}
