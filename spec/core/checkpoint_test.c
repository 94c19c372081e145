/* What only a C host can see of checkpoints and saves: keys, data pointers, allocators and lifetimes. */
#include "box_layouts.h"
#include "model/world.h"
#include "scenario.h"

#include <string.h>

static const Scenario busy = {.seed = 3, .edits = 6};

static void play(r2_world *world, int first, int end) {
  for (int turn = first; turn < end; turn++) {
    scenario_step(busy, world, turn);
    scenario_edit(busy, world, turn);
  }
}

static r2_checkpoint *checkpoint_of(r2_world *world) {
  r2_checkpoint *checkpoint = NULL;
  assert_int_equal(r2_world_checkpoint(world, &checkpoint), R2_OK);
  return checkpoint;
}

static r2_body add_box(r2_world *world, r2_body_type type, double x, double y) {
  r2_body_def def = r2_default_body_def();
  r2_collider_def collider = r2_default_collider_def();
  r2_shape *shape;
  assert_int_equal(r2_shape_box(1, 1, &shape, NULL), R2_OK);
  def.type = type;
  def.position = (r2_vec){x, y};
  collider.shape = shape;
  r2_body body;
  assert_int_equal(r2_world_add_body(world, &def, &collider, &body), R2_OK);
  r2_shape_release(shape);
  return body;
}

/* Counts what is held, fails when its ration runs out, and gives a freed block to the next request of its size. */
typedef struct Heap {
  int ration;
  size_t bytes;
  void *spare;
  size_t spare_size;
} Heap;

static void *heap_allocate(void *context, size_t size) {
  Heap *heap = context;
  if (heap->ration-- == 0) return NULL;
  heap->bytes += size;
  if (!heap->spare || heap->spare_size != size) return malloc(size);
  void *block = heap->spare;
  heap->spare = NULL;
  return block;
}

static void heap_release(void *context, void *block, size_t size) {
  Heap *heap = context;
  heap->bytes -= size;
  free(heap->spare);
  heap->spare = block;
  heap->spare_size = size;
}

static r2_world_def def_on(Heap *heap) {
  r2_world_def def = r2_default_world_def();
  *heap = (Heap){.ration = -1};
  def.allocator = (r2_allocator){heap_allocate, heap_release, heap};
  return def;
}

static r2_world *empty_world(r2_world_def def) {
  r2_world *world;
  assert_int_equal(r2_world_create(&def, &world, NULL), R2_OK);
  return world;
}

static void expect_all_returned(Heap *heap) {
  assert_int_equal(heap->bytes, 0);
  free(heap->spare);
}

static void a_key_from_an_abandoned_timeline_stays_dead(void **state) {
  (void)state;
  r2_world *world = empty_world(r2_default_world_def());
  r2_checkpoint *before = checkpoint_of(world);
  r2_body abandoned = add_box(world, R2_DYNAMIC, 0, 0);
  r2_checkpoint *after = checkpoint_of(world);
  assert_int_equal(r2_world_restore(world, before), R2_OK);
  r2_body successor = add_box(world, R2_DYNAMIC, 0, 0);
  assert_true(r2_world_body(world, 1).key == successor.key && !r2_body_valid(abandoned));
  assert_int_equal(r2_world_restore(world, after), R2_OK);
  assert_true(r2_world_body(world, 1).key == abandoned.key && !r2_body_valid(successor));
  r2_checkpoint_destroy(before);
  r2_checkpoint_destroy(after);
  r2_world_destroy(world);
}

static void data_comes_back_on_a_static_body(void **state) {
  r2_world *world = empty_world(r2_default_world_def());
  r2_body wall = add_box(world, R2_STATIC, 0, 0);
  r2_collider collider;
  assert_int_equal(r2_body_collider(wall, &collider), R2_OK);
  assert_int_equal(r2_world_step(world, 0.01), R2_OK);
  r2_checkpoint *checkpoint = checkpoint_of(world);
  for (int i = 0; i < 2; i++) {
    void *data;
    assert_int_equal(i ? r2_body_set_data(wall, (void *)state) : r2_collider_set_data(collider, (void *)state), R2_OK);
    assert_int_equal(r2_world_restore(world, checkpoint), R2_OK);
    assert_int_equal(r2_collider_data(collider, &data), R2_OK);
    assert_null(data);
  }
  r2_checkpoint_destroy(checkpoint);
  r2_world_destroy(world);
}

static void a_world_reborn_at_the_same_address_refuses_it(void **state) {
  (void)state;
  Heap heap;
  r2_world_def def = def_on(&heap);
  r2_world *world = scenario_world(busy, def);
  r2_checkpoint *checkpoint = checkpoint_of(world);
  uintptr_t address = (uintptr_t)world;
  r2_world_destroy(world);
  world = empty_world(def);
  assert_true((uintptr_t)world == address);
  r2_checkpoint *own = checkpoint_of(world);
  assert_int_equal(r2_world_restore(world, checkpoint), R2_INVALID);
  assert_non_null(strstr(r2_world_error(world), "of another world"));
  assert_int_equal(r2_world_checkpoint(world, &checkpoint), R2_INVALID);
  assert_int_equal(r2_world_restore(world, NULL), R2_INVALID);
  r2_checkpoint_destroy(own);
  r2_world_destroy(world);
  r2_checkpoint_destroy(checkpoint);
  expect_all_returned(&heap);
}

static void checkpoints_share_an_unchanged_level(void **state) {
  (void)state;
  Heap heap;
  r2_world *world = empty_world(def_on(&heap));
  for (int i = 0; i < 2000; i++) add_box(world, R2_STATIC, i, 0);
  r2_body crate = add_box(world, R2_DYNAMIC, 0, 1);
  assert_int_equal(r2_world_step(world, 0.01), R2_OK);
  size_t world_bytes = heap.bytes;
  r2_checkpoint *first = checkpoint_of(world);
  size_t level_bytes = heap.bytes - world_bytes;
  r2_body_destroy(crate);
  add_box(world, R2_DYNAMIC, 5, 1);
  assert_int_equal(r2_world_step(world, 0.01), R2_OK);
  size_t before = heap.bytes;
  r2_checkpoint *second = checkpoint_of(world);
  assert_int_equal(heap.bytes - before, r2_checkpoint_bytes(second));
  assert_true(r2_checkpoint_bytes(second) < level_bytes / 50);
  heap.ration = 0;
  assert_int_equal(r2_world_restore(world, first), R2_OK);
  assert_int_equal(r2_world_checkpoint(world, &first), R2_OK);
  r2_world_destroy(world);
  r2_checkpoint_destroy(first);
  r2_checkpoint_destroy(second);
  expect_all_returned(&heap);
}

/* Fails each allocation of the call in turn, until it succeeds. */
#define UNTIL_SUCCESS(heap, call, after_failure) \
  for (int allowed = 0;; allowed++) { \
    (heap).ration = allowed; \
    r2_status status = call; \
    (heap).ration = -1; \
    if (status == R2_OK) break; \
    assert_int_equal(status, R2_NO_MEMORY); \
    after_failure; \
  }

static void expect_checkpoint(r2_world *world, const r2_checkpoint *checkpoint, uint64_t look) {
  r2_checkpoint *present = checkpoint_of(world);
  assert_int_equal(r2_world_restore(world, checkpoint), R2_OK);
  assert_true(scenario_look(world) == look);
  assert_int_equal(r2_world_restore(world, present), R2_OK);
  r2_checkpoint_destroy(present);
}

static void a_failed_checkpoint_or_restore_changes_nothing(void **state) {
  (void)state;
  Heap heap;
  r2_world *world = scenario_world(busy, def_on(&heap));
  uint64_t first_look = scenario_look(world);
  r2_checkpoint *reused = NULL;
  UNTIL_SUCCESS(heap, r2_world_checkpoint(world, &reused), assert_null(reused))
  r2_checkpoint *first = checkpoint_of(world);
  for (int i = 0; i < 300; i++) add_box(world, R2_DYNAMIC, 50 + i * 0.1, 0.5);
  play(world, 0, 1);
  uint64_t look = scenario_look(world);
  UNTIL_SUCCESS(heap, r2_world_checkpoint(world, &reused), expect_checkpoint(world, reused, first_look))
  /* A quiet spell gives back the room for the crowd's events, so that going back to it must allocate. */
  assert_int_equal(r2_world_restore(world, first), R2_OK);
  play(world, 0, 100);
  uint64_t last_look = scenario_look(world);
  int failures = 0;
  UNTIL_SUCCESS(heap, r2_world_restore(world, reused), (failures++, assert_true(scenario_look(world) == last_look)))
  assert_true(failures > 0 && scenario_look(world) == look);
  r2_checkpoint_destroy(first);
  r2_checkpoint_destroy(reused);
  r2_world_destroy(world);
  expect_all_returned(&heap);
}

static void a_failed_hash_save_or_load_leaks_nothing(void **state) {
  (void)state;
  Heap heap;
  r2_world_def def = def_on(&heap);
  r2_world *world = scenario_world(busy, def), *loaded = NULL;
  play(world, 0, 10);
  uint64_t hash = 0;
  r2_bytes save = {0}, attachment = {0};
  r2_load_def load_def = {.threads = 1, .allocator = def.allocator};
  UNTIL_SUCCESS(heap, r2_world_hash(world, &hash), assert_int_equal(hash, 0))
  UNTIL_SUCCESS(heap, r2_world_save(world, (r2_bytes){"host", 5}, &save), assert_null(save.data))
  size_t before = heap.bytes;
  UNTIL_SUCCESS(heap, r2_world_load(save, &load_def, &loaded, &attachment, NULL), assert_int_equal(heap.bytes, before))
  assert_string_equal(attachment.data, "host");
  assert_true(scenario_look(loaded) == scenario_look(world));
  r2_world_destroy(loaded);
  r2_world_destroy(world);
  expect_all_returned(&heap);
}

static uint64_t first_hit_ignoring(r2_world *world, r2_body ignored) {
  r2_filter filter = r2_default_filter();
  filter.ignore = &ignored;
  filter.ignore_count = 1;
  r2_hit hit;
  assert_int_equal(r2_world_raycast(world, (r2_vec){-5, 0}, (r2_vec){5, 0}, &filter, &hit), R2_OK);
  return hit.collider.key;
}

/* A query marks what it ignores with a visit stamp. Some of the counts start just before the stamps start over. */
static void a_query_is_blind_to_nothing_that_an_abandoned_one_ignored(void **state) {
  (void)state;
  for (uint32_t trial = 0; trial < 64; trial++) {
    r2_world *world;
    assert_int_equal(r2_world_create(NULL, &world, NULL), R2_OK);
    r2_body wall = add_box(world, R2_STATIC, 0, 0), ball = add_box(world, R2_DYNAMIC, 0, 9);
    assert_int_equal(r2_world_step(world, 0.01), R2_OK);
    if (trial & 1) world->last_visit_stamp = UINT32_MAX - 2 * R2_MAX_OBJECTS - trial / 8;
    assert_int_equal(first_hit_ignoring(world, wall), 0);
    r2_checkpoint *checkpoint = checkpoint_of(world);
    for (int i = 0; i < 4; i++) assert_int_equal(first_hit_ignoring(world, wall), 0);
    if (trial & 2) assert_int_equal(r2_world_checkpoint(world, &checkpoint), R2_OK);
    if (trial & 4) assert_int_equal(r2_body_set_position(wall, (r2_vec){1, 0}), R2_OK);
    assert_int_equal(r2_world_restore(world, checkpoint), R2_OK);
    for (int i = 0; i < 12; i++) assert_int_not_equal(first_hit_ignoring(world, ball), 0);
    r2_checkpoint_destroy(checkpoint);
    r2_world_destroy(world);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(a_key_from_an_abandoned_timeline_stays_dead),
                                     cmocka_unit_test(data_comes_back_on_a_static_body),
                                     cmocka_unit_test(a_world_reborn_at_the_same_address_refuses_it),
                                     cmocka_unit_test(checkpoints_share_an_unchanged_level),
                                     cmocka_unit_test(a_query_is_blind_to_nothing_that_an_abandoned_one_ignored),
                                     cmocka_unit_test(a_failed_checkpoint_or_restore_changes_nothing),
                                     cmocka_unit_test(a_failed_hash_save_or_load_leaks_nothing)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
