#include "base/error.h"
#include "base/radix.h"
#include "base/sort.h"
#include "box_layouts.h"

#include <locale.h>
#include <string.h>

enum { MAX_COUNT = 3000 };
static const int counts[] = {0, 1, 2, 16, 17, 24, 25, 100, 600, MAX_COUNT};

/* Entries started in order of index, so a stable sort leaves them in strict order of key and then index. */
static void check_sorted(const SortEntry *entries, const uint64_t *keys, int count) {
  for (int i = 0; i < count; i++) {
    assert_int_equal(entries[i].key, keys[entries[i].index]);
    if (i == 0) continue;
    assert_true(entries[i - 1].key <= entries[i].key);
    assert_true(entries[i - 1].key < entries[i].key || entries[i - 1].index < entries[i].index);
  }
}

static void fill(SortEntry *entries, uint64_t *keys, int count, uint64_t mask) {
  uint64_t seed = mask + count;
  for (int i = 0; i < count; i++) {
    keys[i] = next_bits(&seed) & mask;
    entries[i] = (SortEntry){keys[i], i};
  }
}

static void entries_sort_stably(void **state) {
  (void)state;
  static const uint64_t masks[] = {0, 7, 0xff00ff, 0xf000000000000001, UINT64_MAX};
  static SortEntry entries[MAX_COUNT], spare[MAX_COUNT];
  static uint64_t keys[MAX_COUNT];
  for (int m = 0; m < COUNT_OF(masks); m++) {
    for (int c = 0; c < COUNT_OF(counts); c++) {
      fill(entries, keys, counts[c], masks[m]);
      r2i_sort_entries(entries, spare, counts[c]);
      check_sorted(entries, keys, counts[c]);
    }
  }
}

static void keys_of_any_width_sort_stably(void **state) {
  (void)state;
  static SortEntry entries[MAX_COUNT];
  static Keyed packed[MAX_COUNT], spare[MAX_COUNT];
  static uint64_t keys[MAX_COUNT];
  for (int bits = 0; bits <= 32; bits++) {
    for (int c = 0; c < COUNT_OF(counts); c++) {
      fill(entries, keys, counts[c], ((uint64_t)1 << bits) - 1);
      for (int i = 0; i < counts[c]; i++) packed[i] = keyed((uint32_t)keys[i], i);
      r2i_radix_sort(packed, spare, counts[c], bits);
      for (int i = 0; i < counts[c]; i++) entries[i] = (SortEntry){key_of(packed[i]), index_of(packed[i])};
      check_sorted(entries, keys, counts[c]);
    }
  }
}

static int bytes_precede(const void *size, const void *a, const void *b) {
  return memcmp(a, b, *(const size_t *)size) < 0;
}

static uint64_t sum_of_hashes(const unsigned char *items, int count, size_t size) {
  uint64_t sum = 0;
  for (int i = 0; i < count; i++) {
    uint64_t item = 0;
    memcpy(&item, items + i * size, size);
    sum += next_bits(&item);
  }
  return sum;
}

static void items_of_any_size_sort(void **state) {
  (void)state;
  static unsigned char items[MAX_COUNT * 8];
  uint64_t seed = 1;
  for (size_t size = 1; size <= 8; size++) {
    for (int c = 0; c < COUNT_OF(counts); c++) {
      for (size_t i = 0; i < counts[c] * size; i++) items[i] = (unsigned char)next_below(&seed, 5);
      uint64_t before = sum_of_hashes(items, counts[c], size);
      r2i_sort(items, counts[c], size, bytes_precede, &size);
      assert_int_equal(sum_of_hashes(items, counts[c], size), before);
      for (int i = 1; i < counts[c]; i++) assert_false(bytes_precede(&size, items + i * size, items + (i - 1) * size));
    }
  }
}

static void sine_and_cosine_agree_with_libm(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int i = 0; i < 100000; i++) {
    double angle = ldexp(next_between(&seed, -1, 1), i % 70 - 20);
    double tolerance = 4 * DBL_EPSILON * (fabs(angle) < 1e6 ? 1 : fabs(angle));
    assert_true(fabs(r2_sin(angle) - sin(angle)) <= tolerance * min_d(1, fabs(angle)));
    assert_true(fabs(r2_cos(angle) - cos(angle)) <= tolerance);
  }
  assert_true(r2_sin(0) == 0 && r2_cos(0) == 1);
  assert_true(fabs(r2_sin(1e300)) <= 1 && isnan(r2_sin(INFINITY)) && isnan(r2_cos(NAN)));
}

static void check_arctangent(double y, double x) {
  double angle = r2_atan2(y, x), expected = atan2(y, x);
  assert_true(fabs(angle - expected) <= 4 * DBL_EPSILON * fabs(expected) && !signbit(angle) == !signbit(expected));
}

static void arctangent_agrees_with_libm(void **state) {
  (void)state;
  static const double edges[] = {0, -0.0, 1, -1, INFINITY, -INFINITY};
  uint64_t seed = 1;
  for (int i = 0; i < 100000; i++)
    check_arctangent(ldexp(next_between(&seed, -1, 1), i % 40 - 20), next_between(&seed, -1, 1));
  for (int i = 0; i < COUNT_OF(edges); i++)
    for (int j = 0; j < COUNT_OF(edges); j++) check_arctangent(edges[i], edges[j]);
  assert_true(isnan(r2_atan2(NAN, 1)));
}

static void boxes_round_outward(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int i = 0; i < 100000; i++) {
    double value = ldexp(next_between(&seed, -1, 1), i % 100 - 50);
    assert_true(float_below(value) <= value && value <= float_above(value));
    assert_true(float_above(value) - float_below(value) <= 3 * FLT_EPSILON * fabs(value));
  }
}

static void numbers_read_the_same_in_every_locale(void **state) {
  (void)state;
  static const char *const locales[] = {"de_DE.UTF-8", "ps_AF.UTF-8", "C"};
  for (int i = 0; i < COUNT_OF(locales); i++) {
    if (!setlocale(LC_NUMERIC, locales[i])) continue;
    assert_string_equal(r2i_number(-1234.5).text, "-1234.5");
    assert_string_equal(r2i_number(1.0 / 3).text, "0.3333333333");
    assert_string_equal(r2i_number(2.5e300).text, "2.5e+300");
    assert_string_equal(r2i_number(7).text, "7");
    assert_string_equal(r2i_number(NAN).text, "NaN");
    assert_string_equal(r2i_number(-INFINITY).text, "-infinity");
  }
}

static void arrays_keep_their_items_when_memory_runs_out(void **state) {
  (void)state;
  int ration = 5;
  Memory memory = rationed_memory(&ration);
  IntArray array = {0};
  for (int i = 0; array_reserve_more(&memory, array, 1); i++) array_push(array, i);
  assert_true(array.count >= 5 && (uintptr_t)array.items % 64 == 0);
  for (int i = 0; i < array.count; i++) assert_int_equal(array.items[i], i);
  ration = 1;
  assert_false(array_reserve_more(&memory, array, INT32_MAX));
  array_free(&memory, array);
  assert_int_equal(memory.bytes, 0);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(entries_sort_stably),
      cmocka_unit_test(keys_of_any_width_sort_stably),
      cmocka_unit_test(items_of_any_size_sort),
      cmocka_unit_test(sine_and_cosine_agree_with_libm),
      cmocka_unit_test(arctangent_agrees_with_libm),
      cmocka_unit_test(boxes_round_outward),
      cmocka_unit_test(numbers_read_the_same_in_every_locale),
      cmocka_unit_test(arrays_keep_their_items_when_memory_runs_out),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
