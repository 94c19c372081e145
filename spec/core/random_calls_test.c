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

int main(int count, char **arguments) {
  Seeds seeds = {count > 1 ? strtoull(arguments[1], NULL, 10) : 1, count > 2 ? strtoull(arguments[2], NULL, 10) : 40};
  const struct CMUnitTest tests[] = {cmocka_unit_test_prestate(random_calls_leave_a_sound_world, &seeds)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
