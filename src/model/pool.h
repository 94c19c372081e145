/* Pools of bodies, colliders and joints: arrays with a free list, where a record keeps its slot for life. A handle's
   key is like Box2D's index and generation. */
#pragma once

#include "base/compiler.h"
#include "base/memory.h"

enum { SLOT_BITS = 22 };

/* The first member of every such record. */
typedef struct Identity {
  union {
    uint64_t id;            /* the creation serial */
    int next_free_plus_one; /* in a free slot */
  };
  uint64_t key; /* what a handle holds: a stamp that is never reused, above the slot's number; 0 in a free slot */
  void *data;
} Identity;

/* All zero is an empty pool. `count` includes the free slots. */
#define POOL(type) \
  struct { \
    type *items; \
    int count, capacity; \
    int live, free_plus_one; \
  }

static inline int slot_of_key(uint64_t key) { return (int)(key & ((1U << SLOT_BITS) - 1)); }

/* Whether `key` is that of a live record. */
#define pool_holds(pool, wanted) \
  ((wanted) != 0 && slot_of_key(wanted) < (pool).count && (pool).items[slot_of_key(wanted)].identity.key == (wanted))

/* Takes a reserved slot, and returns its number. The caller fills the whole record. */
#define pool_take(pool) \
  ((pool).live++, (pool).free_plus_one \
                      ? pool_unlink(&(pool).free_plus_one, &(pool).items[(pool).free_plus_one - 1].identity) \
                      : array_extend(pool))

#define pool_give_back(pool, slot) \
  ((pool).items[slot].identity = (Identity){.next_free_plus_one = (pool).free_plus_one}, \
   (pool).free_plus_one = (slot) + 1, (pool).live--)

static inline int pool_unlink(int *free_plus_one, const Identity *first_free) {
  int slot = *free_plus_one - 1;
  *free_plus_one = first_free->next_free_plus_one;
  return slot;
}
