/* Counted, aligned allocation through a host's allocator, and growable arrays on top of it. */
#pragma once

#include "base/assertion.h"
#include "rigid2d.h"

#include <string.h>

typedef struct Memory {
  r2_allocator allocator;
  size_t bytes; /* held now */
} Memory;

/* Aligned to a cache line, and not cleared. NULL on failure. */
void *r2i_allocate(Memory *memory, size_t size);
/* Takes NULL, or a block from r2i_allocate on the same allocator. */
void r2i_free(Memory *memory, void *block);

/* Cuts aligned parts from one block. With a NULL block it only adds up their sizes, so a caller runs its layout
   function twice: once to measure, and once on the block that it then allocates. */
typedef struct BumpAllocator {
  char *block;
  size_t size;
} BumpAllocator;

static inline void *bump_allocate(BumpAllocator *bump, size_t size) {
  void *part = bump->block ? bump->block + bump->size : NULL;
  bump->size += (size + 63) & ~(size_t)63;
  return part;
}

#define BUMP_ALLOCATE(bump, type, count) ((type *)bump_allocate(bump, sizeof(type) * (size_t)(count)))

/* All zero is an empty array. Reserve, which can fail; then push, which cannot. Loop by index: `items` may be NULL, and
   C does not allow adding even 0 to that. */
#define ARRAY(type) \
  struct { \
    type *items; \
    int count, capacity; \
  }

typedef ARRAY(int) IntArray;

/* Moves an array's items to a block with room for at least `wanted`. `items` is the address of its pointer. */
bool r2i_grow(Memory *memory, void *items, int count, int *capacity, int64_t wanted, size_t item_size);
/* Gives back room where less than half of it is needed. Failure leaves the array as it is. */
void r2i_shrink(Memory *memory, void *items, int count, int *capacity, int needed, size_t item_size);
/* Likewise gives back all room beyond its count. */
void r2i_fit(Memory *memory, void *items, int count, int *capacity, size_t item_size);

#define array_reserve(memory, array, wanted) \
  ((int64_t)(wanted) <= (array).capacity || \
   r2i_grow(memory, &(array).items, (array).count, &(array).capacity, (int64_t)(wanted), sizeof *(array).items))
#define array_reserve_more(memory, array, more) array_reserve(memory, array, (int64_t)(array).count + (more))
#define array_shrink(memory, array, needed) \
  r2i_shrink(memory, &(array).items, (array).count, &(array).capacity, needed, sizeof *(array).items)
#define array_fit(memory, array) \
  r2i_fit(memory, &(array).items, (array).count, &(array).capacity, sizeof *(array).items)
/* Adds an item in reserved room, for the caller to fill, and gives its index. */
#define array_extend(array) (R2_ASSERT((array).count < (array).capacity), (array).count++)
#define array_push(array, ...) ((array).items[array_extend(array)] = (__VA_ARGS__))
/* These two keep the order of the others. The first takes reserved room. */
#define array_insert(array, index, ...) \
  (array_extend(array), \
   memmove((array).items + (index) + 1, (array).items + (index), \
           (size_t)((array).count - 1 - (index)) * sizeof *(array).items), \
   (array).items[index] = (__VA_ARGS__))
#define array_remove(array, index) \
  ((array).count--, memmove((array).items + (index), (array).items + (index) + 1, \
                            (size_t)((array).count - (index)) * sizeof *(array).items))
#define array_set_count(array, wanted) (R2_ASSERT((wanted) <= (array).capacity), (array).count = (wanted))
#define array_free(memory, array) \
  (r2i_free(memory, (array).items), (array).items = NULL, (array).count = (array).capacity = 0)
