/* Sorts the boxes by left edge once, then fills the table of pair_finder_rows.h for each class of heights. */
#include "base/error.h"
#include "base/radix.h"
#include "collision/pair_finder_rows.h"
#include "simd/lanes.h"

#include <string.h>

enum {
  FEW = 96, /* this many boxes are quicker to try against all the others than to put in rows */
  MIN_BUCKET_BITS = 3,
  PADDING = 2 * LANES, /* entries that may be read past the last */
  MIN_ENTRIES_TO_SHARE = 2048,
  ENTRIES_IN_A_GRAIN = 256,
};

/* A bin of heights is their float's exponent and first bit: two bins to each doubling. */
enum {
  BIN_SHIFT = 22,
  EMPTY_BIN = 512, /* past infinity's: where the sign bit puts every empty box */
  ROW_BINS = 3,    /* a row is at least this much taller than the class's usual box, so most lie in one */
  CLASS_BINS = 6,  /* and the class takes in boxes up to this much taller */
};

typedef struct BoxStatistics {
  Box bounds;
  int count;         /* boxes that are not empty */
  float usual_width; /* about the geometric mean */
  int bins[EMPTY_BIN];
} BoxStatistics;

typedef struct HeightClass {
  int first_bin, last_bin, count;
  double floor, rows_per_unit;
  int bucket_bits;
} HeightClass;

/* The lists that a box goes in, or NONE. */
typedef struct Lists {
  int first, second;
} Lists;

typedef struct Finder {
  Memory *memory;
  const PairSearch *search;
  BoxPairArray *pairs;
  Keyed *order; /* the boxes by left edge */
  Lists *lists; /* by box. They borrow the columns' memory until the columns are filled. */
  BoxRows rows;
} Finder;

static uint32_t bits_of(float value) {
  uint32_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits;
}

static float float_of(uint32_t bits) {
  float value;
  memcpy(&value, &bits, sizeof value);
  return value;
}

/* Adding zero turns -0 into +0. */
static int bin_of(Box box) { return (int)(bits_of(box.max_y - box.min_y + 0.0F) >> BIN_SHIFT); }
static double height_above_bin(int bin) { return float_of((uint32_t)min_i(bin + 1, EMPTY_BIN - 2) << BIN_SHIFT); }

/* ---- Scratch ---- */

static int max_bucket_bits(int count) { return max_i(highest_bit((uint32_t)count | 1) - 1, MIN_BUCKET_BITS); }

/* An odd number of cache lines, so that the columns do not compete for places in the cache. */
static size_t column_length(int count) { return ((2 * (size_t)count + PADDING + 15) / 16 | 1) * 16; }

size_t r2i_pair_scratch_size(int count) {
  size_t starts = ((size_t)2 << max_bucket_bits(count)) + 1;
  return column_length(count) * (8 * sizeof(float) + sizeof(RowEntry) + sizeof(int)) + (size_t)count * sizeof(Keyed) +
         starts * sizeof(int);
}

static BoxColumns columns_at(float *first, size_t length) {
  return (BoxColumns){first, first + length, first + 2 * length, first + 3 * length};
}

static void lay_out_scratch(Finder *finder) {
  size_t length = column_length(finder->search->count);
  float *columns = finder->search->scratch;
  BoxRows *rows = &finder->rows;
  finder->lists = finder->search->scratch;
  rows->boxes = columns_at(columns, length);
  rows->old_boxes = columns_at(columns + 4 * length, length);
  rows->entries = (void *)(columns + 8 * length);
  rows->next_in_other = (void *)(rows->entries + length);
  finder->order = (void *)(rows->next_in_other + length);
  rows->starts = (void *)(finder->order + finder->search->count);
}

/* ---- Sorting ---- */

static void measure_boxes(const PairSearch *search, BoxStatistics *statistics) {
  memset(statistics->bins, 0, sizeof statistics->bins);
  Box bounds = EMPTY_BOX;
  uint64_t width_bits = 0;
  int count = 0;
  for (int i = 0; i < search->count; i++) {
    Box box = search->boxes[i];
    int bin = bin_of(box);
    if (bin >= EMPTY_BIN) continue;
    statistics->bins[bin]++;
    bounds = box_union(bounds, box);
    width_bits += bits_of(fabsf(box.max_x - box.min_x));
    count++;
  }
  statistics->bounds = bounds;
  statistics->count = count;
  statistics->usual_width = float_of((uint32_t)(width_bits / (uint64_t)max_i(count, 1)));
}

/* For a span too wide to divide evenly. */
static void sort_exactly(Finder *finder) {
  for (int i = 0; i < finder->search->count; i++)
    finder->order[i] = keyed(float_sort_key(finder->search->boxes[i].min_x), i);
  r2i_radix_sort(finder->order, finder->search->scratch, finder->search->count, 32);
  finder->rows.disorder = 0;
}

/* Left edges are told apart to an eighth of the usual width, with as many bits as the span needs for that. */
static void sort_by_left_edge(Finder *finder, const BoxStatistics *statistics) {
  double left = statistics->bounds.min_x, span = max_d(statistics->bounds.max_x - left, FLT_MIN);
  double steps = 8 * span / max_d(statistics->usual_width, FLT_MIN);
  if (steps > UINT32_MAX) {
    sort_exactly(finder);
    return;
  }
  int key_bits = highest_bit((uint32_t)steps | 1) + 1;
  double last_key = (double)(UINT32_MAX >> (32 - key_bits)), keys_per_unit = last_key / span;
  const Box *boxes = finder->search->boxes;
  int count = finder->search->count;
  for (int i = 0; i < count; i++)
    finder->order[i] = keyed((uint32_t)min_d((boxes[i].min_x - left) * keys_per_unit, last_key), i);
  r2i_radix_sort(finder->order, finder->search->scratch, count, key_bits);
  finder->rows.disorder = (float)(1.01 / keys_per_unit) + FLT_MIN;
}

/* ---- Rows ---- */

/* Its usual box is the lower quartile of the `remaining` boxes, which are those from `first_bin` up. */
static HeightClass next_class(const BoxStatistics *statistics, int first_bin, int remaining) {
  HeightClass group = {.first_bin = first_bin, .last_bin = first_bin - 1, .floor = statistics->bounds.min_y};
  while (group.count <= remaining / 4) group.count += statistics->bins[++group.last_bin];
  int usual_bin = group.last_bin;
  for (int bin = usual_bin + 1; bin <= usual_bin + CLASS_BINS && bin < EMPTY_BIN; bin++) {
    if (statistics->bins[bin] > 0) group.last_bin = bin;
    group.count += statistics->bins[bin];
  }
  /* With fewer than 2^44 rows, the hundredth to spare exceeds the rounding in row_at. */
  double span = statistics->bounds.max_y - group.floor;
  double row_height = max_d(1.01 * height_above_bin(max_i(group.last_bin, usual_bin + ROW_BINS)), span * 0x1p-44);
  group.rows_per_unit = 1 / row_height;
  int bits_for_rows = highest_bit((uint32_t)min_d(span / row_height + 1, INT32_MAX)) + 2;
  group.bucket_bits = min_i(max_i(bits_for_rows, MIN_BUCKET_BITS), max_bucket_bits(statistics->count));
  return group;
}

static int64_t row_at(const HeightClass *group, float y) {
  return (int64_t)((y - group->floor) * group->rows_per_unit);
}

/* Fibonacci hashing spreads any run of rows evenly. Among eight buckets or more, rows up to two apart never meet, so
   two boxes that overlap share a bucket only by sharing a row. */
static int list_for(const HeightClass *group, int64_t row, int bin) {
  int bucket = (int)((uint64_t)row * 0x9e3779b97f4a7c15U >> (64 - group->bucket_bits));
  return 2 * bucket + (bin < group->first_bin);
}

static Lists lists_for(const HeightClass *group, Box box) {
  int bin = bin_of(box);
  if (bin > group->last_bin) return (Lists){NONE, NONE};
  int64_t row = row_at(group, box.min_y);
  int none_if_one_row = -(row_at(group, box.max_y) == row);
  return (Lists){list_for(group, row, bin), list_for(group, row + 1, bin) | none_if_one_row};
}

/* Leaves the start of each list in the place after its own, to be moved to its end as it is filled. */
static void measure_lists(Finder *finder, HeightClass group) {
  BoxRows *rows = &finder->rows;
  const Box *boxes = finder->search->boxes;
  int *sizes = rows->starts + 1, list_count = 2 * rows->bucket_count, total = 0;
  memset(rows->starts, 0, ((size_t)list_count + 1) * sizeof(int));
  for (int i = 0, count = finder->search->count; i < count; i++) {
    Lists lists = finder->lists[i] = lists_for(&group, boxes[i]);
    sizes[lists.first]++;
    sizes[lists.second]++; /* NONE counts in starts[0], which fill_lists resets */
  }
  for (int list = 0; list < list_count; list++) {
    int size = sizes[list];
    sizes[list] = total;
    total += size;
  }
  rows->entry_count = total;
}

/* An entry for no list is written past the last, which costs less than a branch that cannot be predicted. */
ALWAYS_INLINE void add_entry(const BoxRows *rows, int list, RowEntry entry) {
  int *ends = rows->starts + 1, at = ends[list];
  ends[list] = at + (list != NONE);
  rows->entries[at] = entry;
  if (rows->has_shorter) rows->next_in_other[at] = ends[max_i(list, 0) ^ 1];
}

static void fill_lists(const Finder *finder) {
  const BoxRows rows = finder->rows;
  rows.starts[0] = rows.entry_count; /* the end of the list NONE */
  for (int i = 0, count = finder->search->count; i < count; i++) {
    int box = index_of(finder->order[i]);
    Lists lists = finder->lists[box];
    add_entry(&rows, lists.first, row_entry(box, false));
    add_entry(&rows, lists.second, row_entry(box, true));
  }
  rows.starts[0] = 0;
}

/* ---- Sweep-and-prune ---- */

static ThreadPool *thread_pool_for(const Finder *finder) {
  return finder->rows.entry_count >= MIN_ENTRIES_TO_SHARE ? finder->search->thread_pool : NULL;
}

/* Fills the columns for entries [begin, end), and for the padding after them. */
static void gather(Finder *finder, int begin, int end) {
  memset(finder->rows.entries + end, 0, PADDING * sizeof(RowEntry));
  SweepAndPrune sap = {.search = finder->search, .rows = &finder->rows};
  RangeTask *task = CALL_KERNEL(finder->search->backend, r2i_gather_rows);
  int blocks = (end + PADDING) / LANES;
  if (begin == 0)
    r2i_thread_pool_share(thread_pool_for(finder), blocks, ENTRIES_IN_A_GRAIN / LANES, task, &sap);
  else
    task(&sap, begin / LANES, blocks, 0);
}

/* Workers cannot allocate, so a sweep-and-prune that finds more than there is room for is done again. */
static r2_status add_pairs(Finder *finder, RangeTask *task, int count, int grain) {
  BoxPairArray *pairs = finder->pairs;
  for (;;) {
    SweepAndPrune sap = {finder->search, &finder->rows, pairs, pairs->count};
    r2i_thread_pool_share(thread_pool_for(finder), count, grain, task, &sap);
    int64_t found = atomic_load_explicit(&sap.found, memory_order_relaxed);
    if (found > finder->search->max_pairs) return R2_LIMIT;
    if (found <= pairs->capacity) {
      pairs->count = (int)found;
      return R2_OK;
    }
    if (!array_reserve(finder->memory, *pairs, found)) return R2_NO_MEMORY;
  }
}

static r2_status sweep_and_prune_class(Finder *finder, HeightClass group) {
  BoxRows *rows = &finder->rows;
  rows->bucket_count = 1 << group.bucket_bits;
  rows->has_shorter = group.first_bin > 0;
  measure_lists(finder, group);
  fill_lists(finder);
  gather(finder, 0, rows->entry_count);
  int grain = (int)((int64_t)rows->bucket_count * ENTRIES_IN_A_GRAIN / rows->entry_count) + 1;
  return add_pairs(finder, CALL_KERNEL(finder->search->backend, r2i_sweep_and_prune_buckets), rows->bucket_count,
                   grain);
}

/* The boxes from `first_bin` up, while the table holds all the others. */
static r2_status sweep_and_prune_leftovers(Finder *finder, int first_bin) {
  const PairSearch *search = finder->search;
  int begin = finder->rows.entry_count, end = begin;
  for (int i = 0; i < search->count; i++) {
    int bin = bin_of(search->boxes[i]);
    if (bin >= first_bin && bin < EMPTY_BIN) finder->rows.entries[end++] = row_entry(i, false);
  }
  gather(finder, begin, end);
  return add_pairs(finder, CALL_KERNEL(search->backend, r2i_sweep_and_prune_leftovers), end - begin, 1);
}

static bool are_changes_few(const PairSearch *search) {
  int64_t changed = search->count - search->unchanged_count;
  return changed * (search->count - changed / 2) <= (int64_t)FEW * search->count;
}

/* The unchanged boxes stand in for the table, and the others are its leftovers. */
static r2_status sweep_and_prune_changes(Finder *finder) {
  const PairSearch *search = finder->search;
  for (int i = 0; i < search->count; i++) finder->rows.entries[i] = row_entry(search->count - 1 - i, false);
  finder->rows.entry_count = search->unchanged_count;
  gather(finder, 0, search->count);
  return add_pairs(finder, CALL_KERNEL(search->backend, r2i_sweep_and_prune_leftovers),
                   search->count - search->unchanged_count, 1);
}

r2_status r2i_find_pairs(Memory *memory, const PairSearch *search, BoxPairArray *pairs) {
  pairs->count = 0;
  if (search->count < 2) return R2_OK;
  Finder finder = {.memory = memory, .search = search, .pairs = pairs};
  lay_out_scratch(&finder);
  if (are_changes_few(search)) return sweep_and_prune_changes(&finder);

  BoxStatistics statistics;
  measure_boxes(search, &statistics);
  int first_bin = 0, remaining = statistics.count;
  if (remaining > FEW) sort_by_left_edge(&finder, &statistics);
  while (remaining > FEW) {
    HeightClass group = next_class(&statistics, first_bin, remaining);
    TRY(sweep_and_prune_class(&finder, group));
    first_bin = group.last_bin + 1;
    remaining -= group.count;
  }
  return remaining > 0 ? sweep_and_prune_leftovers(&finder, first_bin) : R2_OK;
}
