/* What can be read of a joint besides its options. */
#include "objects/handles.h"
#include "objects/joints.h"
#include "solver/motors.h"

static r2_status check_has(r2_joint joint, const Joint *record, unsigned traits, const char *what) {
  if (joint_has(record->type, traits)) return R2_OK;
  return FAIL(&joint.world->error, R2_INVALID, "%s has no %s", joint_title(record->type), what);
}

r2_status r2_joint_id(r2_joint joint, uint64_t *id) {
  WITH_JOINT(record, joint);
  REQUIRE(&joint.world->error, id);
  *id = record->identity.id;
  return R2_OK;
}

r2_status r2_joint_data(r2_joint joint, void **data) {
  WITH_JOINT(record, joint);
  REQUIRE(&joint.world->error, data);
  *data = record->identity.data;
  return R2_OK;
}

static bool is_acting(const r2_world *world, const Joint *joint) {
  return joint_is_enabled(world, joint) &&
         (is_dynamic(joint_end(world, joint, 0)) || is_dynamic(joint_end(world, joint, 1)));
}

r2_status r2_joint_reaction(r2_joint joint, r2_vec *force, double *torque) {
  WITH_JOINT(record, joint);
  REQUIRE(&joint.world->error, force);
  REQUIRE(&joint.world->error, torque);
  bool acts = is_acting(joint.world, record);
  *force = acts ? vec(record->reaction_x, record->reaction_y) : vec(0, 0);
  *torque = acts ? record->reaction_torque : 0;
  return R2_OK;
}

r2_status r2_joint_motor_effort(r2_joint joint, double *effort) {
  WITH_JOINT(record, joint);
  REQUIRE(&joint.world->error, effort);
  TRY(check_has(joint, record, R2_JOINT_MOTOR | JOINT_VELOCITY, "motor"));
  *effort = is_acting(joint.world, record) ? record->motor_effort : 0;
  return R2_OK;
}

r2_status r2_joint_anchors(r2_joint joint, r2_vec *anchor_a, r2_vec *anchor_b) {
  IN_STANDARD_MODE(r2_joint_anchors(joint, anchor_a, anchor_b));
  WITH_JOINT(record, joint);
  REQUIRE(&joint.world->error, anchor_a);
  REQUIRE(&joint.world->error, anchor_b);
  *anchor_a = joint_anchor(joint.world, record, 0);
  *anchor_b = joint_anchor(joint.world, record, 1);
  return R2_OK;
}

r2_status r2_joint_angle(r2_joint joint, double *angle) {
  WITH_JOINT(record, joint);
  REQUIRE(&joint.world->error, angle);
  TRY(check_has(joint, record, JOINT_ANGLE, "angle"));
  *angle = joint_angle(joint.world, record);
  return R2_OK;
}

/* The way in which its translation grows. */
static Vec direction_of(const r2_world *world, const Joint *joint) {
  return joint_has(joint->type, JOINT_AXIS) ? joint_axis(world, joint) : vec_unit(joint_separation(world, joint));
}

r2_status r2_joint_translation(r2_joint joint, double *translation) {
  IN_STANDARD_MODE(r2_joint_translation(joint, translation));
  WITH_JOINT(record, joint);
  REQUIRE(&joint.world->error, translation);
  TRY(check_has(joint, record, JOINT_TRANSLATION, "translation"));
  *translation = vec_dot(joint_separation(joint.world, record), direction_of(joint.world, record));
  return R2_OK;
}

static Vec velocity_at_point(const Body *body, Vec point) {
  return velocity_at_arm(body->velocity, vec_sub(point, body->center));
}

/* Of a point of b, as seen from a. */
static Vec relative_velocity(const r2_world *world, const Joint *joint) {
  Vec point = joint_anchor(world, joint, 1);
  return vec_sub(velocity_at_point(joint_end(world, joint, 1), point),
                 velocity_at_point(joint_end(world, joint, 0), point));
}

static double speed_of(const r2_world *world, const Joint *joint) {
  if (!joint_has(joint->type, JOINT_ANGLE)) return vec_dot(relative_velocity(world, joint), direction_of(world, joint));
  return (double)joint_end(world, joint, 1)->velocity.angular - joint_end(world, joint, 0)->velocity.angular;
}

r2_status r2_joint_speed(r2_joint joint, double *speed) {
  IN_STANDARD_MODE(r2_joint_speed(joint, speed));
  WITH_JOINT(record, joint);
  REQUIRE(&joint.world->error, speed);
  TRY(check_has(joint, record, JOINT_ANGLE | JOINT_TRANSLATION, "speed"));
  *speed = speed_of(joint.world, record);
  return R2_OK;
}

/* Whether its motor reaches over half the speed that it is set to. A slower one counts as stalled. */
static bool is_running(const r2_world *world, const Joint *joint) {
  if (joint->has_offset) return false;
  if (is_winch(joint) && !is_stalled(joint))
    return wound_length(joint, 1) != joint->length; /* it may be taking up slack */
  double wanted = joint->motor.speed;
  if (wanted != 0 && 2 * speed_of(world, joint) * wanted > wanted * wanted) return true;
  if (joint->type != R2_MOTOR) return false;
  Vec velocity = joint_velocity(world, joint);
  return 2 * vec_dot(relative_velocity(world, joint), velocity) > vec_dot(velocity, velocity);
}

bool r2i_island_has_running_motor(const r2_world *world) {
  for (int i = 0; world->awake_joints.count > 0 && i < world->traversal.count; i++) {
    const Body *body = body_at(world, world->traversal.items[i]);
    if (!is_dynamic(body)) continue;
    FOR_EACH_JOINT(world, body, edge) {
      const Joint *joint = joint_at(world, edge_owner(edge));
      if (joint->awake_index != NONE && is_running(world, joint)) return true;
    }
  }
  return false;
}
