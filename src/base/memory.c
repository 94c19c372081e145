#include "base/memory.h"

#include "base/compiler.h"
#include "base/platform.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

enum { MIN_CAPACITY = 8, MIN_BYTES_WORTH_SHRINKING = 4096 };

/* Sits just before the aligned block. */
typedef struct Header {
  void *start;
  size_t size;
} Header;

void *r2i_allocate(Memory *memory, size_t size) {
  if (size > SIZE_MAX / 2) return NULL;
  const r2_allocator *allocator = &memory->allocator;
  size_t total = size + sizeof(Header) + CACHE_LINE;
  char *start = allocator->allocate ? allocator->allocate(allocator->context, total) : malloc(total);
  if (!start) return NULL;
  r2i_prefer_huge_pages(start, total);
  char *block = start + sizeof(Header);
  block += -(uintptr_t)block % CACHE_LINE;
  memcpy(block - sizeof(Header), &(Header){start, total}, sizeof(Header));
  memory->bytes += total;
  return block;
}

void r2i_free(Memory *memory, void *block) {
  if (!block) return;
  Header header;
  memcpy(&header, (char *)block - sizeof header, sizeof header);
  memory->bytes -= header.size;
  r2_allocator allocator = memory->allocator; /* `memory` may live in the block */
  if (allocator.allocate)
    allocator.release(allocator.context, header.start, header.size);
  else
    free(header.start);
}

static bool move_items(Memory *memory, void *items, int count, int *capacity, int64_t room, size_t item_size) {
  if (room > INT_MAX || (uint64_t)room > SIZE_MAX / item_size) return false;
  void *old, *block = r2i_allocate(memory, (size_t)room * item_size);
  if (!block) return false;
  memcpy(&old, items, sizeof old);
  if (count > 0) memcpy(block, old, (size_t)count * item_size);
  r2i_free(memory, old);
  memcpy(items, &block, sizeof block);
  *capacity = (int)room;
  return true;
}

bool r2i_grow(Memory *memory, void *items, int count, int *capacity, int64_t wanted, size_t item_size) {
  /* Grow by a twelfth, where most arrays double: adding an item is still O(1) on average, and far less room is left
     unused. */
  int64_t step = (int64_t)*capacity + *capacity / 12 + MIN_CAPACITY;
  return move_items(memory, items, count, capacity, wanted > step ? wanted : step, item_size);
}

void r2i_shrink(Memory *memory, void *items, int count, int *capacity, int needed, size_t item_size) {
  if (needed < count) needed = count;
  if (needed >= *capacity / 2 || (size_t)(*capacity - needed) * item_size < MIN_BYTES_WORTH_SHRINKING) return;
  move_items(memory, items, count, capacity, needed + needed / 8 + MIN_CAPACITY, item_size);
}

void r2i_fit(Memory *memory, void *items, int count, int *capacity, size_t item_size) {
  if ((size_t)(*capacity - count) * item_size >= MIN_BYTES_WORTH_SHRINKING)
    move_items(memory, items, count, capacity, count, item_size);
}
