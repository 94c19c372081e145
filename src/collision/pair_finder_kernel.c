#include "collision/pair_finder_rows.h"
#include "simd/wide_box.h"

#include <string.h>

enum { BATCH_SIZE = 256 };

/* One worker's pairs, on their way to the shared array. */
typedef struct Batch {
  SweepAndPrune *sap;
  bool over_limit;
  int count;
  BoxPair pairs[BATCH_SIZE + LANES];
} Batch;

static bool is_over_limit(SweepAndPrune *sap) {
  return atomic_load_explicit(&sap->found, memory_order_relaxed) > sap->search->max_pairs;
}

ALWAYS_INLINE void begin_batch(Batch *batch, SweepAndPrune *sap) {
  batch->sap = sap;
  batch->over_limit = is_over_limit(sap);
  batch->count = 0;
}

static void hand_in(Batch *batch) {
  if (batch->count == 0) return;
  SweepAndPrune *sap = batch->sap;
  int64_t start = atomic_fetch_add_explicit(&sap->found, batch->count, memory_order_relaxed);
  if (start + batch->count <= sap->pairs->capacity)
    memcpy(sap->pairs->items + start, batch->pairs, (size_t)batch->count * sizeof(BoxPair));
  begin_batch(batch, sap);
}

/* Bit n of `hits` is entry first + n. Two boxes that share two rows are a pair only in the first. */
ALWAYS_INLINE void add_pairs(Batch *batch, RowEntry entry, const RowEntry *first, unsigned hits) {
  int count = batch->count;
  for (; hits; hits &= hits - 1) {
    RowEntry other = first[lowest_bit(hits)];
    batch->pairs[count] = (BoxPair){box_of_entry(entry), box_of_entry(other)};
    count += !(entry & other & 1);
  }
  batch->count = count;
  if (count >= BATCH_SIZE) hand_in(batch);
}

ALWAYS_INLINE WideBox eight_boxes(const BoxColumns *columns, int first) {
  return (WideBox){w_load(columns->min_x + first), w_load(columns->min_y + first), w_load(columns->max_x + first),
                   w_load(columns->max_y + first)};
}

ALWAYS_INLINE WideBox one_box(const BoxColumns *columns, int at) {
  return wb_all((Box){columns->min_x[at], columns->min_y[at], columns->max_x[at], columns->max_y[at]});
}

/* Tries one entry against those in [begin, end), and stops once their left edges pass `reach`. Known pairs are dropped
   in the lanes, so in a pile at rest the branch on hits is seldom taken. */
ALWAYS_INLINE void scan(Batch *batch, const BoxRows *rows, int at, RowEntry entry, int begin, int end, float reach) {
  WideBox box = one_box(&rows->boxes, at), old_box = one_box(&rows->old_boxes, at);
  for (int first = begin; first < end; first += LANES) {
    Mask overlap = wb_overlap(box, eight_boxes(&rows->boxes, first));
    unsigned hits = m_bits(m_and_not(overlap, wb_overlap(old_box, eight_boxes(&rows->old_boxes, first))));
    if (hits) add_pairs(batch, entry, rows->entries + first, hits & ((1U << min_i(end - first, LANES)) - 1));
    if (rows->boxes.min_x[first + LANES - 1] > reach) return;
  }
}

/* Rounding is monotonic, so a left edge above the rounded sum is above the exact one. */
ALWAYS_INLINE void scan_rightward(Batch *batch, const BoxRows *rows, int at, int begin, int end) {
  scan(batch, rows, at, rows->entries[at], begin, end, rows->boxes.max_x[at] + rows->disorder);
}

void KERNEL(r2i_sweep_and_prune_buckets)(void *context, int begin, int end, int worker) {
  (void)worker;
  Batch batch;
  begin_batch(&batch, context);
  const BoxRows rows = *batch.sap->rows;
  for (int bucket = begin; bucket < end; bucket++) {
    int own = rows.starts[2 * bucket], shorter = rows.starts[2 * bucket + 1], last = rows.starts[2 * bucket + 2];
    for (int at = own; at < shorter - 1 && !batch.over_limit; at++) scan_rightward(&batch, &rows, at, at + 1, shorter);
    if (shorter == last || own == shorter) continue;
    for (int at = own; at < last && !batch.over_limit; at++)
      scan_rightward(&batch, &rows, at, rows.next_in_other[at], at < shorter ? last : shorter);
  }
  hand_in(&batch);
}

void KERNEL(r2i_sweep_and_prune_leftovers)(void *context, int begin, int end, int worker) {
  (void)worker;
  Batch batch;
  begin_batch(&batch, context);
  const BoxRows rows = *batch.sap->rows;
  /* Posing as a second row, it is paired with each box's first entry only. */
  for (int at = rows.entry_count + begin; at < rows.entry_count + end && !batch.over_limit; at++)
    scan(&batch, &rows, at, rows.entries[at] | 1, 0, at, INFINITY);
  hand_in(&batch);
}

ALWAYS_INLINE void gather(const BoxColumns *columns, int first, const Box *boxes, const int *indices) {
  Wide4 sides = w_gather(boxes, sizeof(Box), indices);
  w_store(columns->min_x + first, sides.x);
  w_store(columns->min_y + first, sides.y);
  w_store(columns->max_x + first, sides.z);
  w_store(columns->max_y + first, sides.w);
}

void KERNEL(r2i_gather_rows)(void *context, int begin, int end, int worker) {
  (void)worker;
  const SweepAndPrune *sap = context;
  const BoxRows rows = *sap->rows;
  const PairSearch search = *sap->search;
  for (int first = begin * LANES; first < end * LANES; first += LANES) {
    int indices[LANES];
    UNROLL for (int lane = 0; lane < LANES; lane++) indices[lane] = box_of_entry(rows.entries[first + lane]);
    gather(&rows.boxes, first, search.boxes, indices);
    gather(&rows.old_boxes, first, search.old_boxes, indices);
  }
}
