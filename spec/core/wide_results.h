/* The result of each operation of the wide type, for wide_test.c to compare with plain C. */
#pragma once

#include "base/cpu.h"
#include "simd/lanes.h"

typedef struct WideResults {
  Lanes sum, difference, product, quotient, root, magnitude, negation, least, greatest, selected;
  unsigned less, less_equal, both, either, only_first; /* the last three combine a < b with 0 < a */
} WideResults;

DECLARE_KERNEL(void, operate_on_lanes, (const Lanes *lanes_a, const Lanes *lanes_b, WideResults *results));
/* Gathers records, copies out their first field, and scatters them with each field moved down one place. */
DECLARE_KERNEL(void, rotate_records, (float (*records)[5], const int *indices, float *firsts));
