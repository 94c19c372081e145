/* One table of fields reads every version of the format, as rows are added and retired. */
#include "save/reader.h"
#include "save/writer.h"

#include <setjmp.h>
#include <stdarg.h>

#include <cmocka.h>

typedef struct Sample {
  uint8_t first, last;
  int8_t trend;
  uint16_t flags;
  float share;
  Vec reach;
  int body;
} Sample;

#define AT(member, field_type) .name = #member, .type = FIELD_##field_type, .offset = offsetof(Sample, member)

static const Field fields[] = {
    {AT(first, U8), .high = 9},
    {.name = "of versions 1 and 2", .type = FIELD_VEC, .retired = 3},
    {.name = "of version 2", .type = FIELD_U16, .added = 2, .retired = 3},
    {AT(last, U8), .high = 9},
    {AT(trend, I8), .low = -9, .high = 9, .added = 2, .fallback = -3},
    {AT(flags, BIT), .high = 1, .mask = 4, .added = 2, .fallback = true},
    {AT(share, F32), .high = 1, .added = 3, .fallback = 0.25},
    {AT(reach, VEC), .high = 99, .added = 3, .fallback = 1.5, .is_in_meters = true},
    {AT(body, BODY), .may_be_none = true, .added = 3},
    {0},
};

static Sample read_sample(r2_world *world, const uint8_t *bytes, size_t size, int version) {
  Reader reader = {.world = world, .next = bytes, .left = size, .version = version};
  Sample sample = {.flags = 1};
  if (r2i_take_fields(&reader, fields, &sample) != R2_OK) fail_msg("%s", r2_world_error(world));
  assert_int_equal(reader.left, 0);
  return sample;
}

static void each_version_has_its_own_rows_and_defaults_for_later_ones(void **state) {
  (void)state;
  r2_world_def def = r2_default_world_def();
  def.units_per_meter = 32;
  r2_world *world;
  assert_int_equal(r2_world_create(&def, &world, NULL), R2_OK);

  const uint8_t first[] = {7, [17] = 8}, second[] = {7, [19] = 8, 5, 0};
  Sample sample = read_sample(world, first, sizeof first, 1);
  assert_true(sample.first == 7 && sample.last == 8 && sample.trend == -3 && sample.flags == 5);
  sample = read_sample(world, second, sizeof second, 2);
  assert_true(sample.first == 7 && sample.last == 8 && sample.trend == 5 && sample.flags == 1);
  assert_true(sample.share == 0.25F && vec_equal(sample.reach, vec(48, 48)) && sample.body == NONE);

  uint8_t third[64];
  Writer writer = {.world = world, .bytes = third};
  r2i_put_fields(&writer, fields, &(Sample){1, 2, -4, 4, 0.5F, {6, 7}, NONE});
  assert_int_equal(writer.size, 4 + 4 + 16 + 8);
  sample = read_sample(world, third, writer.size, 3);
  assert_true(sample.first == 1 && sample.last == 2 && sample.trend == -4 && sample.flags == 5);
  assert_true(sample.share == 0.5F && vec_equal(sample.reach, vec(6, 7)) && sample.body == NONE);
  r2_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(each_version_has_its_own_rows_and_defaults_for_later_ones)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
