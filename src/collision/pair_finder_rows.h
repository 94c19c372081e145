/* The pair finder's table: boxes in horizontal rows, each row in order of left edge.

   Boxes are taken a class of heights at a time, shortest first, in rows that are taller than the class, so that a box
   lies in one row or two. Rows are hashed to buckets. A bucket has two lists: the class's own boxes, and the shorter
   ones, which need only be tried against those. */
#pragma once

#include "collision/pair_finder.h"

#include <stdatomic.h>

/* Twice the index of a box, plus one if this is the second of its rows. */
typedef uint32_t RowEntry;

static inline RowEntry row_entry(int box, bool second_row) { return (RowEntry)box << 1 | second_row; }
static inline int box_of_entry(RowEntry entry) { return (int)(entry >> 1); }

/* A box for each entry, laid out to be read eight at a time. */
typedef struct BoxColumns {
  float *min_x, *min_y, *max_x, *max_y;
} BoxColumns;

typedef struct BoxRows {
  int entry_count, bucket_count;
  bool has_shorter;
  float disorder; /* no left edge in a list is this much less than an earlier one */
  RowEntry *entries;
  int *starts;        /* bucket b's own list starts at starts[2 * b], and the shorter boxes at starts[2 * b + 1] */
  int *next_in_other; /* by entry, if there are shorter boxes: the first that follows it in the bucket's other list */
  BoxColumns boxes, old_boxes;
} BoxRows;

/* What the workers share. Pairs past the array's capacity are counted but not kept. */
typedef struct SweepAndPrune {
  const PairSearch *search;
  const BoxRows *rows;
  BoxPairArray *pairs;
  _Atomic int64_t found;
} SweepAndPrune;

/* These are RangeTasks on a SweepAndPrune. */
/* Fills the columns, for blocks of LANES entries. */
DECLARE_KERNEL(void, r2i_gather_rows, (void *context, int begin, int end, int worker));
/* Finds the pairs in buckets. */
DECLARE_KERNEL(void, r2i_sweep_and_prune_buckets, (void *context, int begin, int end, int worker));
/* Tries each of the entries from rows->entry_count on, which are in no row, against all before it. */
DECLARE_KERNEL(void, r2i_sweep_and_prune_leftovers, (void *context, int begin, int end, int worker));
