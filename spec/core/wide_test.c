#include "base/compiler.h"
#include "box_layouts.h"
#include "wide_results.h"

static float some_float(uint64_t *seed) {
  static const float edges[] = {0, -0.0F, 1, -1, 1e-42F, FLT_MIN, FLT_MAX, INFINITY, -INFINITY, NAN};
  return next_below(seed, 2) ? edges[next_below(seed, COUNT_OF(edges))] : (float)next_between(seed, -9, 9);
}

static bool same(float a, float b) { return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b); }

static void check_lane(const WideResults *results, int i, float a, float b) {
  assert_true(same(results->sum.lane[i], a + b));
  assert_true(same(results->difference.lane[i], a - b));
  assert_true(same(results->product.lane[i], a * b));
  assert_true(same(results->quotient.lane[i], a / b));
  assert_true(same(results->root.lane[i], sqrtf(a)));
  assert_true(same(results->magnitude.lane[i], fabsf(a)));
  assert_true(same(results->negation.lane[i], -a));
  assert_true(same(results->least.lane[i], min_f(a, b)));
  assert_true(same(results->greatest.lane[i], max_f(a, b)));
  assert_true(same(results->selected.lane[i], a > 0 ? a : b));
  assert_int_equal(results->less >> i & 1, a < b);
  assert_int_equal(results->less_equal >> i & 1, a <= b);
  assert_int_equal(results->both >> i & 1, a < b && a > 0);
  assert_int_equal(results->either >> i & 1, a < b || a > 0);
  assert_int_equal(results->only_first >> i & 1, a < b && !(a > 0));
}

static void every_back_end_rounds_as_plain_c_does(void **state) {
  (void)state;
  uint64_t seed = 1;
  for (int round = 0; round < 1000; round++) {
    Lanes a, b;
    for (int i = 0; i < LANES; i++) {
      a.lane[i] = some_float(&seed);
      b.lane[i] = some_float(&seed);
    }
    FOR_EACH_BACKEND(backend) {
      WideResults results;
      CALL_KERNEL(backend, operate_on_lanes)(&a, &b, &results);
      for (int i = 0; i < LANES; i++) check_lane(&results, i, a.lane[i], b.lane[i]);
    }
  }
}

static float field_value(int record, int field) { return (float)(10 * record + field) - 30.25F; }

static void records_pass_through_the_right_lanes(void **state) {
  (void)state;
  static const int indices[LANES] = {5, 2, 7, 0, 3, 6, 1, 4};
  FOR_EACH_BACKEND(backend) {
    float records[LANES][5];
    float firsts[LANES];
    for (int i = 0; i < LANES; i++)
      for (int field = 0; field < 5; field++) records[i][field] = field_value(i, field);
    CALL_KERNEL(backend, rotate_records)(records, indices, firsts);
    for (int i = 0; i < LANES; i++) {
      assert_true(firsts[i] == field_value(indices[i], 0));
      for (int field = 0; field < 5; field++)
        assert_true(records[i][field] == field_value(i, field < 4 ? (field + 1) % 4 : field));
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_back_end_rounds_as_plain_c_does),
      cmocka_unit_test(records_pass_through_the_right_lanes),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
