/* Sweeps and sensors run after the solver, when a step can no longer fail. Without memory they must still lose nothing.
 */
#include "box_layouts.h"

enum { COINS = 100, SHOTS = 40, CHARACTERS = 16, PLENTY = 1 << 30 };

static r2_body add_body(r2_world *world, r2_body_def def, double width, double height, bool sensor) {
  r2_shape_def box = r2_default_shape_def(R2_BOX);
  box.width = width;
  box.height = height;
  r2_shape *shape;
  assert_int_equal(r2_shape_create(&box, &shape, &(r2_error){0}), R2_OK);
  r2_collider_def collider = r2_default_collider_def();
  collider.shape = shape;
  collider.sensor = sensor;
  r2_body body;
  assert_int_equal(r2_world_add_body(world, &def, &collider, &body), R2_OK);
  r2_shape_release(shape);
  return body;
}

static r2_body_def body_def(r2_body_type type, Vec position, double speed) {
  r2_body_def def = r2_default_body_def();
  def.type = type;
  def.position = position;
  def.velocity.x = speed;
  def.bullet = speed != 0;
  return def;
}

static r2_world *rationed_world(int *ration) {
  r2_world_def def = r2_default_world_def();
  def.allocator = rationed_memory(ration).allocator;
  r2_world *world;
  assert_int_equal(r2_world_create(&def, &world, &(r2_error){0}), R2_OK);
  return world;
}

/* Takes one step, whose allocations fail after the first `allowed`. Returns whether it used them up. */
static bool step_on_ration(r2_world *world, int *ration, int allowed) {
  *ration = allowed;
  r2_status status = r2_world_step(world, 1 / 60.0);
  bool ran_out = *ration == 0;
  *ration = PLENTY;
  if (status != R2_OK) {
    assert_int_equal(status, R2_NO_MEMORY);
    assert_int_equal(r2_world_step(world, 1 / 60.0), R2_OK);
  }
  return ran_out;
}

/* The coins lie in the order of their ids, and each is left before the next is reached. */
static void follow_crossings(r2_world *world, int *seen) {
  for (int i = 0; i < r2_world_event_count(world); i++, ++*seen) {
    r2_event event;
    assert_int_equal(r2_world_event(world, i, &event), R2_OK);
    assert_int_equal(event.kind, *seen % 2 ? R2_END : R2_BEGIN);
    assert_int_equal(event.a.id, *seen / 2 * 2 + 2);
  }
}

static void every_crossing_is_reported(void **state) {
  (void)state;
  bool ran_out = true;
  for (int allowed = 0; ran_out; allowed++) {
    int ration = PLENTY, seen = 0;
    r2_world *world = rationed_world(&ration);
    for (int i = 0; i < COINS; i++) add_body(world, body_def(R2_STATIC, vec(1 + i * 0.1, 0), 0), 0.02, 1, true);
    add_body(world, body_def(R2_DYNAMIC, vec(0, 0), 900), 0.02, 0.02, false);
    ran_out = step_on_ration(world, &ration, allowed);
    follow_crossings(world, &seen);
    assert_int_equal(r2_world_step(world, 1 / 60.0), R2_OK);
    follow_crossings(world, &seen);
    assert_int_equal(seen, 2 * COINS);
    r2_world_destroy(world);
  }
}

static void every_bullet_is_stopped(void **state) {
  (void)state;
  bool ran_out = true;
  for (int allowed = 0; ran_out; allowed++) {
    int ration = PLENTY;
    r2_world *world = rationed_world(&ration);
    r2_body shots[SHOTS];
    for (int i = 0; i < SHOTS; i++) {
      add_body(world, body_def(i % 2 ? R2_DYNAMIC : R2_KINEMATIC, vec(2, i), 0), 0.1, 0.5, false);
      shots[i] = add_body(world, body_def(R2_DYNAMIC, vec(0, i), 300), 0.1, 0.1, false);
    }
    ran_out = step_on_ration(world, &ration, allowed);
    for (int i = 0; i < SHOTS; i++) {
      Vec position;
      assert_int_equal(r2_body_position(shots[i], &position), R2_OK);
      assert_true(position.x > 1.895 && position.x < 1.9);
    }
    r2_world_destroy(world);
  }
}

static void a_few_touches_begin_on_time(void **state) {
  (void)state;
  bool ran_out = true;
  for (int allowed = 0; ran_out; allowed++) {
    int ration = PLENTY;
    r2_world *world = rationed_world(&ration);
    add_body(world, body_def(R2_STATIC, vec(0, -1), 0), 100, 1, false);
    r2_character_def def = r2_default_character_def();
    r2_shape *shape;
    assert_int_equal(r2_shape_box(1, 1, &shape, NULL), R2_OK);
    def.shape = shape;
    for (int i = 0; i < CHARACTERS; i++) {
      def.position = vec(2 * i, 0);
      assert_int_equal(r2_world_add_character(world, &def, &(r2_character){0}), R2_OK);
    }
    r2_shape_release(shape);
    ran_out = step_on_ration(world, &ration, allowed);
    assert_int_equal(r2_world_event_count(world), CHARACTERS);
    r2_world_destroy(world);
  }
}

static void edits_end_overlaps_without_memory(void **state) {
  (void)state;
  int ration = PLENTY;
  r2_world *world = rationed_world(&ration);
  r2_body zone = add_body(world, body_def(R2_STATIC, vec(0, 0), 0), 1000, 1, true);
  for (int i = 0; i < COINS; i++) add_body(world, body_def(R2_STATIC, vec(i, 0), 0), 0.5, 0.5, false);
  assert_int_equal(r2_world_step(world, 1 / 60.0), R2_OK);
  ration = 0;
  r2_body_destroy(zone);
  step_on_ration(world, &ration, 0);
  assert_int_equal(r2_world_event_count(world), COINS);
  r2_world_destroy(world);
}

/* Bodies that have just fallen asleep are not in their tree yet, and putting them there would allocate. */
static void destroying_a_field_wakes_sleepers_without_memory(void **state) {
  (void)state;
  int ration = PLENTY;
  r2_world *world = rationed_world(&ration);
  r2_body zone = add_body(world, body_def(R2_STATIC, vec(0, 0), 0), 4 * COINS, 2, true), coins[COINS];
  r2_collider field;
  assert_int_equal(r2_body_collider(zone, &field), R2_OK);
  assert_int_equal(r2_collider_set_field(field, &(r2_field){.acceleration = {0, -1}}), R2_OK);
  for (int i = 0; i < COINS; i++) coins[i] = add_body(world, body_def(R2_DYNAMIC, vec(i, 0), 0), 0.5, 0.5, false);
  for (int i = 0; i < COINS; i++) assert_int_equal(r2_body_set_awake(coins[i], false), R2_OK);
  ration = PLENTY;
  r2_body_destroy(zone);
  assert_int_equal(ration, PLENTY);
  for (int i = 0; i < COINS; i++) {
    bool awake = false;
    assert_int_equal(r2_body_awake(coins[i], &awake), R2_OK);
    assert_true(awake);
  }
  r2_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(every_crossing_is_reported), cmocka_unit_test(every_bullet_is_stopped),
      cmocka_unit_test(a_few_touches_begin_on_time), cmocka_unit_test(edits_end_overlaps_without_memory),
      cmocka_unit_test(destroying_a_field_wakes_sleepers_without_memory)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
