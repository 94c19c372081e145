#include "base/compiler.h"
#include "box_layouts.h"
#include "collision/pair_finder.h"

#include <limits.h>
#include <string.h>

typedef struct Scene {
  Memory memory;
  Box *boxes, *old_boxes;
  PairSearch search;
  BoxPairArray pairs;
} Scene;

static void *allocate_junk(Memory *memory, size_t size) { return memset(r2i_allocate(memory, size), 0xa5, size); }

/* A third of the boxes are new, a third have moved, and a third have not. */
static Scene new_scene(Layout layout, int count) {
  Scene scene = {0};
  uint64_t seed = (uint64_t)layout * 1000 + count;
  scene.boxes = allocate_junk(&scene.memory, count * sizeof(Box));
  scene.old_boxes = allocate_junk(&scene.memory, count * sizeof(Box));
  for (int i = 0; i < count; i++) {
    Box box = scene.boxes[i] = layout_box(layout, i, count, &seed);
    Box choices[] = {EMPTY_BOX, {box.min_x + 0.4F, box.min_y - 0.4F, box.max_x + 0.4F, box.max_y - 0.4F}, box};
    scene.old_boxes[i] = choices[next_below(&seed, 3)];
  }
  void *scratch = allocate_junk(&scene.memory, r2i_pair_scratch_size(count));
  scene.search = (PairSearch){scene.boxes, scene.old_boxes, count, INT_MAX, scratch, r2i_backend(), NULL, 0};
  return scene;
}

static void free_scene(Scene *scene) {
  r2i_free(&scene->memory, scene->boxes);
  r2i_free(&scene->memory, scene->old_boxes);
  r2i_free(&scene->memory, scene->search.scratch);
  array_free(&scene->memory, scene->pairs);
  assert_int_equal(scene->memory.bytes, 0);
}

/* A set of pairs, as its size and the sum of their hashes. */
typedef struct Digest {
  int count;
  uint64_t sum;
} Digest;

static void add_to_digest(Digest *digest, int a, int b) {
  uint64_t pair = (uint64_t)min_i(a, b) << 32 | (uint64_t)max_i(a, b);
  digest->sum += next_bits(&pair);
  digest->count++;
}

static void add_if_new(Digest *digest, const Scene *scene, int a, int b) {
  if (boxes_overlap(scene->boxes[a], scene->boxes[b]) && !boxes_overlap(scene->old_boxes[a], scene->old_boxes[b]))
    add_to_digest(digest, a, b);
}

static Digest brute_force(const Scene *scene) {
  Digest digest = {0};
  for (int a = 0; a < scene->search.count; a++)
    for (int b = 0; b < a; b++) add_if_new(&digest, scene, a, b);
  return digest;
}

static void check_pairs(Scene *scene, Digest expected) {
  assert_int_equal(r2i_find_pairs(&scene->memory, &scene->search, &scene->pairs), R2_OK);
  Digest found = {0};
  for (int i = 0; i < scene->pairs.count; i++) add_to_digest(&found, scene->pairs.items[i].a, scene->pairs.items[i].b);
  assert_int_equal(found.count, expected.count);
  assert_int_equal(found.sum, expected.sum);
}

static void agrees_with_brute_force(void **state) {
  (void)state;
  static const int counts[] = {0, 1, 2, 7, 8, 9, 30, 128, 192, 200, 333, 1200};
  for (Layout layout = 0; layout < LAYOUT_COUNT; layout++) {
    for (int i = 0; i < COUNT_OF(counts); i++) {
      Scene scene = new_scene(layout, counts[i]);
      Digest expected = brute_force(&scene);
      FOR_EACH_BACKEND(backend) {
        scene.search.backend = backend;
        check_pairs(&scene, expected);
      }
      free_scene(&scene);
    }
  }
}

static void agrees_when_told_what_is_unchanged(void **state) {
  (void)state;
  static const int changed_counts[] = {0, 1, 9, 90, 150, 600};
  for (Layout layout = 0; layout < LAYOUT_COUNT; layout++) {
    for (int i = 0; i < COUNT_OF(changed_counts); i++) {
      Scene scene = new_scene(layout, 600);
      scene.search.unchanged_count = 600 - changed_counts[i];
      for (int box = changed_counts[i]; box < 600; box++) scene.old_boxes[box] = scene.boxes[box];
      check_pairs(&scene, brute_force(&scene));
      free_scene(&scene);
    }
  }
}

static void a_thread_pool_finds_the_same(void **state) {
  (void)state;
  for (Layout layout = 0; layout < IDENTICAL; layout++) {
    Scene scene = new_scene(layout, 2500);
    assert_true(r2i_thread_pool_create(&scene.memory, 4, (r2_scheduler){0}, &scene.search.thread_pool));
    r2i_thread_pool_begin(scene.search.thread_pool);
    check_pairs(&scene, brute_force(&scene));
    r2i_thread_pool_end(scene.search.thread_pool);
    r2i_thread_pool_destroy(&scene.memory, scene.search.thread_pool);
    free_scene(&scene);
  }
}

static void finds_the_neighbours_among_100000_tiles(void **state) {
  (void)state;
  enum { COUNT = 100000, COLUMNS = 317 };
  static const int later_neighbours[] = {1, COLUMNS - 1, COLUMNS, COLUMNS + 1};
  Scene scene = new_scene(TILES, COUNT);
  Digest expected = {0};
  for (int a = 0; a < COUNT; a++)
    for (int i = 0; i < COUNT_OF(later_neighbours) && a + later_neighbours[i] < COUNT; i++)
      add_if_new(&expected, &scene, a, a + later_neighbours[i]);
  check_pairs(&scene, expected);
  free_scene(&scene);
}

static void stops_just_past_the_limit(void **state) {
  (void)state;
  Scene scene = new_scene(FEW_GIANTS, 500);
  Digest expected = brute_force(&scene);
  scene.search.max_pairs = expected.count - 1;
  assert_int_equal(r2i_find_pairs(&scene.memory, &scene.search, &scene.pairs), R2_LIMIT);
  scene.search.max_pairs = expected.count;
  check_pairs(&scene, expected);
  free_scene(&scene);
}

static void refuses_a_heap_without_storing_it(void **state) {
  (void)state;
  Scene scene = new_scene(IDENTICAL, 100000);
  scene.search.max_pairs = 1000000;
  assert_int_equal(r2i_find_pairs(&scene.memory, &scene.search, &scene.pairs), R2_LIMIT);
  assert_int_equal(scene.pairs.capacity, 0);
  free_scene(&scene);
}

static void survives_each_failed_allocation(void **state) {
  (void)state;
  Scene scene = new_scene(EVERY_SIZE, 1000);
  int ration = 0, failures = 0;
  Memory plain = scene.memory;
  scene.memory = rationed_memory(&ration);
  for (; r2i_find_pairs(&scene.memory, &scene.search, &scene.pairs) == R2_NO_MEMORY; ration = 1) failures++;
  assert_true(failures > 1);
  ration = 0;
  check_pairs(&scene, brute_force(&scene));
  array_free(&scene.memory, scene.pairs);
  scene.memory = plain;
  free_scene(&scene);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(agrees_with_brute_force),         cmocka_unit_test(agrees_when_told_what_is_unchanged),
      cmocka_unit_test(a_thread_pool_finds_the_same),    cmocka_unit_test(finds_the_neighbours_among_100000_tiles),
      cmocka_unit_test(stops_just_past_the_limit),       cmocka_unit_test(refuses_a_heap_without_storing_it),
      cmocka_unit_test(survives_each_failed_allocation),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
