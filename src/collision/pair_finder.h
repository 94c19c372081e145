/* Every overlapping pair among a set of boxes, found anew in near-linear time: no tree, and no memory between calls. */
#pragma once

#include "base/cpu.h"
#include "base/thread_pool.h"
#include "base/vec.h"

typedef struct BoxPair {
  int a, b; /* indices into the boxes */
} BoxPair;

typedef ARRAY(BoxPair) BoxPairArray;

typedef struct PairSearch {
  const Box *boxes;     /* finite, or EMPTY_BOX */
  const Box *old_boxes; /* a pair whose old boxes overlapped is already known, and is left out; may be EMPTY_BOX */
  int count;
  int max_pairs;
  void *scratch; /* r2i_pair_scratch_size(count) bytes, aligned to a cache line */
  Backend backend;
  ThreadPool *thread_pool;
  int unchanged_count; /* so many at the end are known to equal their old boxes */
} PairSearch;

size_t r2i_pair_scratch_size(int count);

/* Replaces the contents of `pairs` with each pair for which boxes_overlap holds, once, in no particular order.
   Fails with R2_NO_MEMORY, or with R2_LIMIT as soon as it has more than `max_pairs`. It writes no message. */
r2_status r2i_find_pairs(Memory *memory, const PairSearch *search, BoxPairArray *pairs);
