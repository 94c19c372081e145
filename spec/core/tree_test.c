#include "base/tree_node.h"
#include "box_layouts.h"
#include "simd/tree_search.h"

#include <string.h>

enum { MAX_ITEMS = 1500 };

/* A tree, and the plain list that it should agree with. */
typedef struct Model {
  Memory memory;
  Tree tree;
  int count;
  TreeItem items[MAX_ITEMS];
  bool present[MAX_ITEMS];
  int visits[MAX_ITEMS];
  TreeCast cast;
  uint64_t seed;
} Model;

static Model *new_model(Layout layout, int count) {
  Model *model = test_calloc(1, sizeof *model);
  model->count = count;
  model->seed = (uint64_t)layout * 1000 + count;
  for (int i = 0; i < count; i++) model->items[i] = (TreeItem){layout_box(layout, i, count, &model->seed), i};
  return model;
}

static void free_model(Model *model) {
  r2i_tree_free(&model->memory, &model->tree);
  assert_int_equal(model->memory.bytes, 0);
  test_free(model);
}

static void build(Model *model) {
  assert_true(r2i_tree_build(&model->memory, &model->tree, model->items, model->count));
  for (int i = 0; i < model->count; i++) model->present[i] = true;
}

static void toggle(Model *model, int item) {
  if (model->present[item])
    r2i_tree_remove(&model->tree, item);
  else
    assert_true(r2i_tree_insert(&model->memory, &model->tree, model->items[item]));
  model->present[item] = !model->present[item];
}

static bool same_box(Box a, Box b) {
  return a.min_x == b.min_x && a.min_y == b.min_y && a.max_x == b.max_x && a.max_y == b.max_y;
}

/* Returns the items under the node. */
static int check_node(const Model *model, int index, int *node_count) {
  const TreeNode *nodes = model->tree.nodes.items, *node = &nodes[index];
  int items = 0;
  ++*node_count;
  assert_in_range(node->count, model->tree.count == 1 ? 1 : 2, TREE_WIDTH);
  for (int lane = 0; lane < node->count; lane++) {
    int child = node->children[lane];
    assert_true(same_box(lane_box(node, lane), node->level ? node_box(&nodes[child]) : model->items[child].box));
    assert_int_equal(node->level ? nodes[child].parent : model->tree.leaves.items[child], index);
    assert_true(node->level ? nodes[child].level == node->level - 1 : model->present[child]);
    items += node->level ? check_node(model, child, node_count) : 1;
  }
  return items;
}

static void check_form(const Model *model) {
  int present = 0, node_count = 0;
  for (int i = 0; i < model->count; i++) present += model->present[i];
  assert_int_equal(model->tree.count, present);
  if (present > 0) assert_int_equal(check_node(model, model->tree.root, &node_count), present);
  assert_int_equal(node_count + model->tree.free_count, model->tree.nodes.count);
}

static bool count_visit(void *context, int item) { return ++((Model *)context)->visits[item] > 0; }

static void check_overlap(Model *model, Backend backend, Box box) {
  memset(model->visits, 0, sizeof model->visits);
  assert_true(CALL_KERNEL(backend, r2i_tree_overlap)(&model->tree, box, count_visit, model));
  for (int i = 0; i < model->count; i++)
    assert_int_equal(model->visits[i], model->present[i] && boxes_overlap(box, model->items[i].box));
}

static void clip(double origin, double motion, double low, double high, double *entry, double *exit) {
  if (motion == 0) {
    if (origin < low || origin > high) *entry = INFINITY;
    return;
  }
  *entry = max_d(*entry, ((motion > 0 ? low : high) - origin) / motion);
  *exit = min_d(*exit, ((motion > 0 ? high : low) - origin) / motion);
}

/* Infinity for a miss. */
static double exact_fraction(const Model *model, int item) {
  TreeCast cast = model->cast;
  Box box = model->items[item].box;
  double entry = 0, exit = 1;
  clip(cast.origin.x, cast.motion.x, box.min_x - cast.extent.x, box.max_x + cast.extent.x, &entry, &exit);
  clip(cast.origin.y, cast.motion.y, box.min_y - cast.extent.y, box.max_y + cast.extent.y, &entry, &exit);
  return entry <= exit ? entry : INFINITY;
}

static double exact_distance(const Model *model, int item) {
  r2_aabb box = aabb_of_box(model->items[item].box);
  Vec point = model->cast.origin;
  return vec_length(vec_max(vec_max(vec_sub(box.min, point), vec_sub(point, box.max)), vec(0, 0)));
}

static double keep_limit(void *context, int item, double limit) { return count_visit(context, item), limit; }

static double shorten_cast(void *context, int item, double limit) {
  return min_d(keep_limit(context, item, limit), exact_fraction(context, item));
}

static double shorten_reach(void *context, int item, double limit) {
  return min_d(keep_limit(context, item, limit), exact_distance(context, item));
}

/* Every item up to the limit, ties included, was visited once; and a search that shortens found the nearest. */
static void check_visits(Model *model, double (*exact)(const Model *, int), double start, double limit, bool shortens) {
  double nearest = start;
  for (int i = 0; i < model->count; i++) {
    double value = model->present[i] ? exact(model, i) : INFINITY;
    nearest = min_d(nearest, value);
    assert_in_range(model->visits[i], value <= limit, model->present[i]);
  }
  assert_true(limit == (shortens ? nearest : start));
  memset(model->visits, 0, sizeof model->visits);
}

static void check_casts(Model *model, Backend backend) {
  const Tree *tree = &model->tree;
  memset(model->visits, 0, sizeof model->visits);
  double limit = CALL_KERNEL(backend, r2i_tree_cast)(tree, &model->cast, 1, keep_limit, model);
  check_visits(model, exact_fraction, 1, limit, false);
  limit = CALL_KERNEL(backend, r2i_tree_cast)(tree, &model->cast, 1, shorten_cast, model);
  check_visits(model, exact_fraction, 1, limit, true);
  limit = CALL_KERNEL(backend, r2i_tree_near)(tree, model->cast.origin, 1e13, shorten_reach, model);
  check_visits(model, exact_distance, 1e13, limit, true);
}

static Vec some_corner(Model *model) {
  Box box = model->items[next_below(&model->seed, model->count)].box;
  if (box.min_x > box.max_x) return vec(0, 0);
  return vec(next_below(&model->seed, 2) ? box.min_x : box.max_x, next_below(&model->seed, 2) ? box.min_y : box.max_y);
}

/* Casts end on corners, so they graze; some run along a side, and some have no length. */
static TreeCast some_cast(Model *model, int kind) {
  Vec end = some_corner(model), motion = vec(next_between(&model->seed, -9, 9), next_between(&model->seed, -9, 9));
  if (kind % 6 == 0) motion = vec_sub(end, some_corner(model));
  if (kind % 6 == 1 || kind % 6 == 2) motion.x = kind % 4 == 0 ? -0.0 : 0;
  if (kind % 6 == 2 || kind % 6 == 3) motion.y = 0;
  if (kind % 6 == 4) motion.y *= 1e-50;
  return (TreeCast){vec_sub(end, motion), motion, kind % 5 ? vec(0, 0) : vec(0.3, 2)};
}

static void check_tree(Model *model) {
  check_form(model);
  for (int kind = 0; kind < 12; kind++) {
    model->cast = some_cast(model, kind);
    Vec start = model->cast.origin, end = vec_add(start, model->cast.motion);
    FOR_EACH_BACKEND(backend) {
      check_overlap(model, backend, box_around((r2_aabb){vec_min(start, end), vec_max(start, end)}));
      check_casts(model, backend);
    }
  }
}

static void built_trees_agree_with_brute_force(void **state) {
  (void)state;
  static const int counts[] = {1, 2, 8, 9, 17, 64, 65, 73, 513, MAX_ITEMS};
  for (Layout layout = 0; layout < LAYOUT_COUNT; layout++) {
    for (int i = 0; i < COUNT_OF(counts); i++) {
      Model *model = new_model(layout, counts[i]);
      build(model);
      check_tree(model);
      free_model(model);
    }
  }
}

static void edited_trees_agree_with_brute_force(void **state) {
  (void)state;
  for (Layout layout = 0; layout < LAYOUT_COUNT; layout++) {
    Model *model = new_model(layout, 700);
    for (int i = 0; i < model->count; i++) toggle(model, i);
    for (int round = 0; round < 4; round++) {
      check_tree(model);
      if (round == 2) build(model);
      for (int i = 0; i < 2000; i++) toggle(model, next_below(&model->seed, model->count));
    }
    for (int i = 0; i < model->count; i++) {
      if (model->present[i * 11 % model->count]) toggle(model, i * 11 % model->count);
      if (i % 20 == 0 || model->tree.count < 20) check_form(model);
    }
    check_tree(model);
    free_model(model);
  }
}

static void nudged_trees_agree_with_brute_force(void **state) {
  (void)state;
  int nudged = 0, refused = 0;
  for (Layout layout = 0; layout < LAYOUT_COUNT; layout++) {
    Model *model = new_model(layout, 300);
    build(model);
    for (int i = 0; i < 1000; i++) {
      TreeItem item = model->items[next_below(&model->seed, model->count)];
      float x = (float)next_between(&model->seed, -2, 2), y = (float)next_between(&model->seed, -2, 2);
      item.box = (Box){item.box.min_x + x, item.box.min_y + y, item.box.max_x + x, item.box.max_y + y};
      bool stays = r2i_tree_nudge(&model->tree, item);
      if (stays) model->items[item.item] = item;
      ++*(stays ? &nudged : &refused);
    }
    check_tree(model);
    free_model(model);
  }
  assert_true(nudged > 100 && refused > 100);
}

static bool stop_overlap(void *context, int item) { return !count_visit(context, item); }
static double stop_cast(void *context, int item, double limit) { return -keep_limit(context, item, limit); }

static void a_visitor_can_stop_a_search(void **state) {
  (void)state;
  Model *model = new_model(IDENTICAL, 100);
  build(model);
  FOR_EACH_BACKEND(backend) {
    memset(model->visits, 0, sizeof model->visits);
    assert_false(CALL_KERNEL(backend, r2i_tree_overlap)(&model->tree, model->items[0].box, stop_overlap, model));
    TreeCast cast = {.motion = {7, 9}};
    assert_true(CALL_KERNEL(backend, r2i_tree_cast)(&model->tree, &cast, 1, stop_cast, model) == -1);
    assert_true(CALL_KERNEL(backend, r2i_tree_near)(&model->tree, vec(0, 0), 9, stop_cast, model) == -9);
    int visits = 0;
    for (int i = 0; i < model->count; i++) visits += model->visits[i];
    assert_int_equal(visits, 3);
  }
  free_model(model);
}

static void a_ray_down_a_row_visits_only_the_first_tile(void **state) {
  (void)state;
  Model *model = new_model(TILES, 899); /* thirty to a row */
  build(model);
  model->cast = (TreeCast){.origin = {40, 10.5}, .motion = {-50, 0}};
  CALL_KERNEL(r2i_backend(), r2i_tree_cast)(&model->tree, &model->cast, 1, shorten_cast, model);
  for (int i = 0; i < model->count; i++) assert_int_equal(model->visits[i], i == 10 * 30 + 29);
  free_model(model);
}

static void a_failed_allocation_changes_nothing(void **state) {
  (void)state;
  int ration = 0, failures = 0;
  Model *model = new_model(SCATTERED, 400);
  model->memory = rationed_memory(&ration);
  for (int i = 0; i < 200; i++) {
    for (; !r2i_tree_insert(&model->memory, &model->tree, model->items[i]); ration = 1, failures++) check_form(model);
    model->present[i] = true;
  }
  assert_true(failures > 10);
  assert_false(r2i_tree_build(&model->memory, &model->tree, model->items, model->count));
  check_tree(model);
  free_model(model);
}

static void removing_and_rebuilding_allocate_nothing(void **state) {
  (void)state;
  int ration = 2;
  Model *model = new_model(SCATTERED, 300);
  model->memory = rationed_memory(&ration);
  build(model);
  ration = 0;
  for (int i = 0; i < 250; i++) toggle(model, i);
  build(model);
  r2i_tree_clear(&model->tree);
  build(model);
  check_tree(model);
  free_model(model);
}

static void a_copy_outlives_changes_to_the_original(void **state) {
  (void)state;
  Model *original = new_model(SCATTERED, 300), *copy = new_model(SCATTERED, 300);
  build(original);
  for (int i = 0; i < 200; i++) toggle(original, i);
  assert_true(r2i_tree_reserve_copy(&copy->memory, &copy->tree, &original->tree));
  r2i_tree_copy(&copy->tree, &original->tree);
  memcpy(copy->present, original->present, sizeof copy->present);
  free_model(original);
  for (int i = 0; i < 300; i += 2) toggle(copy, i);
  check_tree(copy);
  r2i_tree_copy(&copy->tree, &(Tree){0});
  memset(copy->present, 0, sizeof copy->present);
  check_tree(copy);
  free_model(copy);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(built_trees_agree_with_brute_force),
      cmocka_unit_test(edited_trees_agree_with_brute_force),
      cmocka_unit_test(nudged_trees_agree_with_brute_force),
      cmocka_unit_test(a_visitor_can_stop_a_search),
      cmocka_unit_test(a_ray_down_a_row_visits_only_the_first_tile),
      cmocka_unit_test(a_failed_allocation_changes_nothing),
      cmocka_unit_test(removing_and_rebuilding_allocate_nothing),
      cmocka_unit_test(a_copy_outlives_changes_to_the_original),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
