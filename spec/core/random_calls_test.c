/* Seeded sequences of calls over the whole API. usage: random_calls_test [FIRST_SEED [COUNT]] */
#include "core/box_layouts.h"
#include "fuzz/api_driver.h"

enum { BYTES = 1500 };

typedef struct Seeds {
  uint64_t first, count;
} Seeds;

static void random_calls_leave_a_sound_world(void **state) {
  const Seeds *seeds = *state;
  int faults = 0;
  for (uint64_t seed = seeds->first; seed < seeds->first + seeds->count; seed++) {
    uint8_t bytes[BYTES];
    uint64_t stream = seed;
    for (int i = 0; i < BYTES; i++) bytes[i] = (uint8_t)next_bits(&stream);
    const char *fault = drive_api(bytes, BYTES - seed % 8);
    if (fault) print_error("seed %d: %s\n", (int)seed, fault);
    faults += fault != NULL;
  }
  assert_int_equal(faults, 0);
}

/* From the fuzzer: bodies are chosen for the direct solver, but make no cluster. */
static void a_choice_without_clusters_is_sound(void **state) {
  (void)state;
  static const uint8_t bytes[] = {1,  0,  0,   3,  93, 98, 159, 159, 50, 0, 3, 0, 0, 1,  56,
                                  93, 11, 254, 93, 11, 34, 1,   0,   0,  0, 0, 0, 0, 254};
  assert_null(drive_api(bytes, sizeof bytes));
}

int main(int count, char **arguments) {
  Seeds seeds = {count > 1 ? strtoull(arguments[1], NULL, 10) : 1, count > 2 ? strtoull(arguments[2], NULL, 10) : 40};
  const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(random_calls_leave_a_sound_world, &seeds),
                                     cmocka_unit_test(a_choice_without_clusters_is_sound)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
