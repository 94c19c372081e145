/* What only the C API of queries and characters can show. */
#include "rigid2d.h"

#include <setjmp.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

typedef struct Level {
  r2_world *world;
  r2_character hero;
  r2_body floor;
  int allocations_left; /* negative for no limit */
} Level;

static void *allocate(void *context, size_t size) {
  Level *level = context;
  if (level->allocations_left == 0) return NULL;
  level->allocations_left -= level->allocations_left > 0;
  return malloc(size);
}

static void release(void *context, void *block, size_t size) {
  (void)context;
  (void)size;
  free(block);
}

static r2_body add_block(r2_world *world, const r2_shape *shape, r2_vec position, bool sensor) {
  r2_body_def def = r2_default_body_def();
  def.type = R2_STATIC;
  def.position = position;
  r2_collider_def collider = r2_default_collider_def();
  collider.shape = shape;
  collider.sensor = sensor;
  r2_body body;
  assert_int_equal(r2_world_add_body(world, &def, &collider, &body), R2_OK);
  return body;
}

enum { TILES = 40 };

/* A row of tiles, each with a sensor over it, and a character on the first. */
static void build(Level *level) {
  r2_world_def def = r2_default_world_def();
  def.gravity = (r2_vec){0, -10};
  def.allocator = (r2_allocator){allocate, release, level};
  level->allocations_left = -1;
  assert_int_equal(r2_world_create(&def, &level->world, NULL), R2_OK);
  r2_shape *square;
  assert_int_equal(r2_shape_box(1, 1, &square, NULL), R2_OK);
  for (int i = TILES - 1; i >= 0; i--) {
    level->floor = add_block(level->world, square, (r2_vec){i, -1}, false);
    add_block(level->world, square, (r2_vec){i, 0.25}, true);
  }
  r2_character_def hero = r2_default_character_def();
  hero.shape = square;
  assert_int_equal(r2_world_add_character(level->world, &hero, &level->hero), R2_OK);
  r2_shape_release(square);
}

static int count_begins(r2_world *world) {
  int begins = 0;
  for (int i = 0; i < r2_world_event_count(world); i++) {
    r2_event event;
    assert_int_equal(r2_world_event(world, i, &event), R2_OK);
    begins += event.kind == R2_BEGIN;
  }
  return begins;
}

static void a_move_without_memory_changes_nothing(void **state) {
  (void)state;
  r2_status status = R2_NO_MEMORY;
  for (int allowed = 0; status != R2_OK; allowed++) {
    Level level;
    build(&level);
    level.allocations_left = allowed;
    status = r2_character_move(level.hero, (r2_vec){TILES - 1, -1}, NULL);
    level.allocations_left = -1;
    assert_true(status == R2_NO_MEMORY || (status == R2_OK && allowed > 0));
    if (status != R2_OK) assert_int_equal(r2_character_move(level.hero, (r2_vec){TILES - 1, -1}, NULL), R2_OK);
    r2_character_def options;
    assert_int_equal(r2_character_options(level.hero, &options), R2_OK);
    assert_float_equal(options.position.x, TILES - 1, 1e-6);
    assert_int_equal(r2_world_step(level.world, 1.0 / 60), R2_OK);
    assert_int_equal(count_begins(level.world), 2 * TILES);
    r2_world_destroy(level.world);
  }
}

static void a_list_result_can_be_the_bodies_to_ignore(void **state) {
  (void)state;
  Level level;
  build(&level);
  r2_filter filter = r2_default_filter();
  assert_int_equal(r2_world_bodies(level.world, &filter.ignore, &filter.ignore_count), R2_OK);
  filter.ignore += 2;
  filter.ignore_count -= 2;
  const r2_collider *found;
  int count;
  assert_int_equal(r2_world_query_box(level.world, (r2_aabb){{-9, -9}, {99, 9}}, &filter, &found, &count), R2_OK);
  assert_int_equal(count, 1);
  r2_world_destroy(level.world);
}

static void assert_refused(const Level *level, r2_status status, r2_status expected, const char *fragment) {
  assert_int_equal(status, expected);
  assert_non_null(strstr(r2_world_error(level->world), fragment));
}

static void bad_input_is_refused(void **state) {
  (void)state;
  Level level;
  build(&level);
  r2_hit hit;
  r2_vec zero = {0, 0};
  r2_filter filter = r2_default_filter();
  filter.ignore_count = -1;
  assert_refused(&level, r2_world_raycast(level.world, zero, zero, &filter, &hit), R2_INVALID, "ignore_count");
  filter.ignore_count = 1;
  assert_refused(&level, r2_world_raycast(level.world, zero, zero, &filter, &hit), R2_INVALID, "ignore is missing");
  assert_refused(&level, r2_world_shapecast(level.world, NULL, NULL, zero, NULL, &hit), R2_INVALID, "shape is missing");
  assert_refused(&level, r2_world_add_character(level.world, NULL, NULL), R2_INVALID, "options is missing");
  r2_character impostor = {level.world, level.floor.key};
  assert_refused(&level, r2_character_move(impostor, zero, NULL), R2_DESTROYED, "character");
  r2_character_destroy(impostor);
  assert_true(r2_body_valid(level.floor));
  r2_world_destroy(level.world);
}

static void its_shape_goes_only_with_the_character(void **state) {
  (void)state;
  Level level;
  build(&level);
  r2_body body;
  r2_collider collider;
  assert_int_equal(r2_character_body(level.hero, &body), R2_OK);
  assert_int_equal(r2_body_collider(body, &collider), R2_OK);
  r2_collider_destroy(collider);
  assert_true(r2_collider_valid(collider));
  r2_character_destroy(level.hero);
  assert_false(r2_collider_valid(collider));
  r2_world_destroy(level.world);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_move_without_memory_changes_nothing),
      cmocka_unit_test(a_list_result_can_be_the_bodies_to_ignore),
      cmocka_unit_test(bad_input_is_refused),
      cmocka_unit_test(its_shape_goes_only_with_the_character),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
