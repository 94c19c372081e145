#include "base/sort.h"

#include "base/compiler.h"

#include <string.h>

enum { FEW = 24, DIGIT_BITS = 8, DIGITS = 1 << DIGIT_BITS };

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

typedef struct Heap {
  char *items;
  size_t item_size;
  int (*precedes)(const void *context, const void *a, const void *b);
  const void *context;
} Heap;

static char *item_at(const Heap *heap, int index) { return heap->items + (size_t)index * heap->item_size; }

static int in_order(const Heap *heap, int first, int second) {
  return heap->precedes(heap->context, item_at(heap, first), item_at(heap, second));
}

static void swap_items(const Heap *heap, int first, int second) {
  char *a = item_at(heap, first), *b = item_at(heap, second);
  size_t done = 0;
  for (uint32_t word; done + sizeof word <= heap->item_size; done += sizeof word) {
    memcpy(&word, a + done, sizeof word);
    memcpy(a + done, b + done, sizeof word);
    memcpy(b + done, &word, sizeof word);
  }
  for (; done < heap->item_size; done++) {
    char byte = a[done];
    a[done] = b[done];
    b[done] = byte;
  }
}

static void sift_down(const Heap *heap, int parent, int count) {
  while (parent < count / 2) {
    int child = 2 * parent + 1;
    if (child + 1 < count && in_order(heap, child, child + 1)) child++;
    if (!in_order(heap, parent, child)) return;
    swap_items(heap, parent, child);
    parent = child;
  }
}

void r2i_sort(void *items, int count, size_t item_size,
              int (*precedes)(const void *context, const void *a, const void *b), const void *context) {
  Heap heap = {items, item_size, precedes, context};
  int sorted = 1;
  while (sorted < count && !in_order(&heap, sorted, sorted - 1)) sorted++;
  if (sorted >= count) return;
  for (int parent = count / 2 - 1; parent >= 0; parent--) sift_down(&heap, parent, count);
  for (int last = count - 1; last > 0; last--) {
    swap_items(&heap, 0, last);
    sift_down(&heap, 0, last);
  }
}
