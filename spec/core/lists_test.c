/* A list result lasts until its own function is called again, whatever else a loop over it does. */
#include "rigid2d.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

#define MUST(call) assert_int_equal(call, R2_OK)

enum { BODIES = 40, LISTS = 13, MAX_BYTES = 1 << 16 };

typedef struct Scene {
  r2_world *world;
  r2_shape *box;
  r2_body body;
  r2_collider collider;
  r2_character character;
} Scene;

/* A row of overlapping boxes, each hinged to the last, and a character beside them. */
static Scene make_scene(void) {
  Scene scene = {0};
  r2_body_def body = r2_default_body_def();
  r2_collider_def collider = r2_default_collider_def();
  r2_character_def character = r2_default_character_def();
  r2_joint_def hinge = r2_default_joint_def(R2_REVOLUTE);
  MUST(r2_world_create(NULL, &scene.world, NULL));
  MUST(r2_shape_box(1, 1, &scene.box, NULL));
  collider.shape = character.shape = scene.box;
  hinge.collide_connected = true;
  for (int i = 0; i < BODIES; i++) {
    hinge.a = scene.body;
    hinge.anchor = body.position = (r2_vec){0.99 * i, 0};
    MUST(r2_world_add_body(scene.world, &body, &collider, &scene.body));
    hinge.b = scene.body;
    MUST(r2_world_add_joint(scene.world, &hinge, NULL));
  }
  character.position = (r2_vec){0, 2};
  MUST(r2_world_add_character(scene.world, &character, &scene.character));
  MUST(r2_body_collider(scene.body, &scene.collider));
  MUST(r2_world_step(scene.world, 0.01));
  return scene;
}

static void destroy_scene(Scene scene) {
  r2_world_destroy(scene.world);
  r2_shape_release(scene.box);
}

#define RETURN_LIST(Item, function, ...) \
  do { \
    const Item *items; \
    int count; \
    MUST(function(__VA_ARGS__, &items, &count)); \
    return (r2_bytes){items, (size_t)count * sizeof *items}; \
  } while (0)

static r2_bytes list_number(Scene scene, int number) {
  r2_bytes save;
  switch (number) {
  case 0: RETURN_LIST(r2_body, r2_world_bodies, scene.world);
  case 1: RETURN_LIST(r2_joint, r2_world_joints, scene.world);
  case 2: RETURN_LIST(r2_character, r2_world_characters, scene.world);
  case 3: RETURN_LIST(r2_collider, r2_body_colliders, scene.body);
  case 4: RETURN_LIST(r2_joint, r2_body_joints, scene.body);
  case 5: RETURN_LIST(r2_contact, r2_body_contacts, scene.body, NULL);
  case 6: RETURN_LIST(r2_contact, r2_collider_contacts, scene.collider, NULL);
  case 7: RETURN_LIST(r2_vec, r2_collider_vertices, scene.collider);
  case 8: RETURN_LIST(r2_hit, r2_world_raycast_all, scene.world, (r2_vec){-5, 0}, (r2_vec){20, 0}, NULL);
  case 9: RETURN_LIST(r2_collider, r2_world_query_point, scene.world, (r2_vec){5, 0}, NULL);
  case 10: RETURN_LIST(r2_collider, r2_world_query_box, scene.world, (r2_aabb){{8, -1}, {30, 1}}, NULL);
  case 11: RETURN_LIST(r2_collider, r2_world_query_shape, scene.world, scene.box, NULL, NULL);
  default: MUST(r2_world_save(scene.world, (r2_bytes){0}, &save)); return save;
  }
}

static void a_list_outlasts_other_lists_and_edits(void **state) {
  (void)state;
  static char copy[MAX_BYTES];
  for (int outer = 0; outer < LISTS; outer++) {
    Scene scene = make_scene();
    r2_bytes list = list_number(scene, outer);
    assert_in_range(list.size, 1, MAX_BYTES);
    memcpy(copy, list.data, list.size);
    for (int inner = 0; inner < LISTS; inner++) {
      if (inner != outer) list_number(scene, inner);
    }
    MUST(r2_body_set_scale(scene.body, 2));
    MUST(r2_character_move(scene.character, (r2_vec){1, -3}, NULL));
    MUST(r2_world_step(scene.world, 0.01));
    r2_body_destroy(scene.body);
    assert_memory_equal(list.data, copy, list.size);
    destroy_scene(scene);
  }
}

static void the_obvious_loop_visits_every_collider(void **state) {
  (void)state;
  Scene scene = make_scene();
  const r2_body *bodies;
  int count, visited = 0;
  MUST(r2_world_bodies(scene.world, &bodies, &count));
  for (int i = 0; i < count; i++) {
    const r2_collider *colliders;
    int collider_count;
    MUST(r2_body_colliders(bodies[i], &colliders, &collider_count));
    visited += collider_count;
    r2_body_destroy(bodies[i]);
  }
  assert_int_equal(visited, BODIES + 1);
  assert_int_equal(r2_world_stats(scene.world).bodies, 0);
  destroy_scene(scene);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_list_outlasts_other_lists_and_edits),
      cmocka_unit_test(the_obvious_loop_visits_every_collider),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
