#include "base/radix.h"

#include "base/compiler.h"
#include "base/vec.h"

#include <string.h>

enum { FEW = 16, MAX_DIGIT_BITS = 11 };

static void sort_by_insertion(Keyed *entries, int count) {
  for (int i = 1; i < count; i++) {
    Keyed entry = entries[i];
    int place = i;
    for (; place > 0 && key_of(entries[place - 1]) > key_of(entry); place--) entries[place] = entries[place - 1];
    entries[place] = entry;
  }
}

static void counts_to_starts(int *counts, int digits) {
  for (int digit = 0, start = 0; digit < digits; digit++) {
    int size = counts[digit];
    counts[digit] = start;
    start += size;
  }
}

/* Sorts by two digits: into `spare` by the first, and back by the second. One pass counts both histograms. */
static void sort_by_two_digits(Keyed *entries, Keyed *spare, int count, int first_bit, int digit_bits) {
  int low[1 << MAX_DIGIT_BITS], high[1 << MAX_DIGIT_BITS], digits = 1 << digit_bits;
  int low_shift = 32 + first_bit, high_shift = low_shift + digit_bits;
  uint64_t mask = (uint64_t)digits - 1;
  memset(low, 0, (size_t)digits * sizeof *low);
  memset(high, 0, (size_t)digits * sizeof *high);
  for (int i = 0; i < count; i++) {
    low[entries[i] >> low_shift & mask]++;
    high[entries[i] >> high_shift & mask]++;
  }
  counts_to_starts(low, digits);
  counts_to_starts(high, digits);
  for (int i = 0; i < count; i++) spare[low[entries[i] >> low_shift & mask]++] = entries[i];
  for (int i = 0; i < count; i++) entries[high[spare[i] >> high_shift & mask]++] = spare[i];
}

void r2i_radix_sort(Keyed *entries, Keyed *spare, int count, int key_bits) {
  if (count <= FEW) {
    sort_by_insertion(entries, count);
    return;
  }
  /* Limit the width of a digit: a histogram much larger than the input costs more than another pass. */
  int widest = min_i(highest_bit((uint32_t)count) + 2, MAX_DIGIT_BITS);
  int rounds = (key_bits + 2 * widest - 1) / (2 * widest);
  for (int done = 0; rounds > 0; rounds--) {
    int digit_bits = (key_bits - done + 2 * rounds - 1) / (2 * rounds);
    sort_by_two_digits(entries, spare, count, done, digit_bits);
    done += 2 * digit_bits;
  }
}
