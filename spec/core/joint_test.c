/* What only a C caller can get wrong about joints. The physics is in the Lua specs. */
#include "tables/joint_types.h"

#include <setjmp.h>
#include <stdarg.h>
#include <string.h>

#include <cmocka.h>

static r2_joint_def slide_in_new_world(r2_world **world) {
  r2_world_def world_def = r2_default_world_def();
  r2_body_def body_def = r2_default_body_def();
  r2_joint_def def = r2_default_joint_def(R2_PRISMATIC);
  def.axis = (r2_vec){1, 0};
  assert_int_equal(r2_world_create(&world_def, world, NULL), R2_OK);
  assert_int_equal(r2_world_add_body(*world, &body_def, NULL, &def.b), R2_OK);
  return def;
}

static void assert_refused(r2_world *world, r2_status status, const char *fragment) {
  assert_int_equal(status, R2_INVALID);
  assert_non_null(strstr(r2_world_error(world), fragment));
}

static void refuses_unknown_types_and_parts(void **state) {
  (void)state;
  r2_world *world = NULL;
  r2_joint_def def = slide_in_new_world(&world);
  r2_joint joint;
  assert_refused(world, r2_world_add_joint(world, NULL, &joint), "def is missing");
  def.parts = R2_JOINT_LENGTH;
  assert_refused(world, r2_world_add_joint(world, &def, &joint), "length is given, but a prismatic joint has none");
  def.parts = 1 << 20;
  assert_refused(world, r2_world_add_joint(world, &def, &joint), "must be r2_joint_part bits");
  def.type = (r2_joint_type)JOINT_TYPE_COUNT;
  assert_refused(world, r2_world_add_joint(world, &def, &joint), "must be an r2_joint_type");
  r2_world_destroy(world);
}

static void refuses_changes_to_fixed_options(void **state) {
  (void)state;
  r2_world *world = NULL;
  r2_joint_def def = slide_in_new_world(&world);
  r2_joint joint;
  assert_int_equal(r2_world_add_joint(world, &def, &joint), R2_OK);
  assert_int_equal(r2_joint_options(joint, &def), R2_OK);
  assert_int_equal(r2_joint_set_options(joint, &def), R2_OK);
  def.axis = (r2_vec){0, 1};
  assert_refused(world, r2_joint_set_options(joint, &def), "axis has been changed, but is fixed");
  def.a = def.b;
  assert_refused(world, r2_joint_set_options(joint, &def), "a has been changed");
  def.type = R2_WHEEL;
  assert_refused(world, r2_joint_set_options(joint, &def), "type has been changed");
  r2_joint_destroy(joint);
  assert_int_equal(r2_joint_options(joint, &def), R2_DESTROYED);
  r2_world_destroy(world);
}

int main(void) {
  const struct CMUnitTest tests[] = {cmocka_unit_test(refuses_unknown_types_and_parts),
                                     cmocka_unit_test(refuses_changes_to_fixed_options)};
  return cmocka_run_group_tests(tests, NULL, NULL);
}
