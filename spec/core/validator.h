/* Checks all that a world's records promise each other. It is slow, reads only, and serves small worlds in tests. */
#pragma once

#include "model/world.h"

/* The first invariant that does not hold, as its place and text, or NULL. Call it between calls of the API. */
const char *world_fault(const r2_world *world);

/* The pairs of pieces that the next step must find, by brute force. All zero is empty. */
typedef struct DuePair {
  PairKey key;
  bool needs_contact; /* otherwise a broad-phase pair will do */
  bool is_near;       /* found after the step */
} DuePair;

typedef struct DuePairs {
  Memory memory;
  ARRAY(DuePair) pairs;
} DuePairs;

/* Just before a step. */
void list_due_pairs(const r2_world *world, DuePairs *due);
/* Just after it, if it succeeded. */
const char *due_pairs_fault(const r2_world *world, DuePairs *due);
void free_due_pairs(DuePairs *due);

#define TEXT_OF(number) #number
#define LINE_TEXT(number) TEXT_OF(number)
/* Returns a fault from the calling function unless the condition holds. */
#define EXPECT(...) \
  do { \
    if (!(__VA_ARGS__)) return __FILE__ ":" LINE_TEXT(__LINE__) ": " #__VA_ARGS__; \
  } while (0)

/* Returns the fault of a part, if it has one. */
#define CHECK(part) \
  do { \
    const char *found_fault = (part); \
    if (found_fault) return found_fault; \
  } while (0)

static inline bool vec_is_finite(Vec a) { return isfinite(a.x) && isfinite(a.y); }

/* The parts of world_fault that validator_pairs.c has. */
const char *proxies_fault(const r2_world *world);
const char *pairs_fault(const r2_world *world);
