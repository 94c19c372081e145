/* The rules for a joint's options. */
#include "objects/joints.h"

#define MAX_RATIO 1e6

static r2_status check_type_and_parts(r2_error *error, unsigned type, unsigned parts) {
  /* In the order of the r2_joint_part bits. */
  static const char *const names[] = {"limits",    "motor",      "spring",      "length",      "target",
                                      "max_force", "max_torque", "break_force", "break_torque"};
  if (type >= JOINT_TYPE_COUNT) return FAIL(error, R2_INVALID, "type is %d, but must be an r2_joint_type", (int)type);
  if (parts >> COUNT_OF(names)) return FAIL(error, R2_INVALID, "parts is %u, but must be r2_joint_part bits", parts);
  unsigned foreign = parts & ~joint_traits(type);
  if (!foreign) return R2_OK;
  return FAIL(error, R2_INVALID, "%s is given, but %s has none", names[lowest_bit(foreign)], joint_title(type));
}

/* An angle, a translation or a length. */
static r2_status check_coordinate(r2_error *error, const char *name, unsigned type, double value) {
  return check_range(error, name, value, joint_has(type, R2_JOINT_LENGTH) ? 0 : -R2_MAX_COORDINATE, R2_MAX_COORDINATE);
}

static r2_status check_limits(r2_error *error, unsigned type, r2_limits limits) {
  TRY(check_coordinate(error, "the low end of limits", type, limits.low));
  TRY(check_coordinate(error, "the high end of limits", type, limits.high));
  if (limits.low <= limits.high) return R2_OK;
  return FAIL(error, R2_INVALID, "limits is (%s, %s), but the low end must come first", r2i_number(limits.low).text,
              r2i_number(limits.high).text);
}

static r2_status check_motor(r2_error *error, unsigned type, r2_motor motor) {
  TRY(check_number(error, "motor.speed", motor.speed));
  return check_not_negative(error, joint_has(type, JOINT_ANGLE) ? "motor.max_torque" : "motor.max_force",
                            motor.max_effort);
}

static r2_status check_spring(r2_error *error, unsigned type, const r2_spring *spring) {
  if (spring->by_stiffness) {
    TRY(check_not_negative(error, "spring.stiffness", spring->stiffness));
    TRY(check_not_negative(error, "spring.damping", spring->damping));
  } else {
    TRY(check_not_negative(error, "spring.hertz", spring->hertz));
    TRY(check_not_negative(error, "spring.damping_ratio", spring->damping_ratio));
  }
  if (!spring->has_target) return R2_OK;
  if (type != R2_MOUSE) return check_coordinate(error, "spring.target", type, spring->target);
  return FAIL(error, R2_INVALID, "spring.target is given, but a mouse joint's spring has none: use the joint's target");
}

static r2_status check_ratio(r2_error *error, unsigned type, double ratio) {
  TRY(check_range(error, "ratio", ratio, type == R2_GEAR ? -MAX_RATIO : 1 / MAX_RATIO, MAX_RATIO));
  if (fabs(ratio) >= 1 / MAX_RATIO) return R2_OK;
  return FAIL(error, R2_INVALID, "ratio is %s, but must be at least %s from 0", r2i_number(ratio).text,
              r2i_number(1 / MAX_RATIO).text);
}

static r2_status check_type_has(r2_error *error, const r2_joint_def *def, bool is_given, unsigned traits,
                                const char *name) {
  if (!is_given || joint_has(def->type, traits)) return R2_OK;
  return FAIL(error, R2_INVALID, "%s is given, but %s has none", name, joint_title(def->type));
}

static r2_status check_poses(r2_error *error, const r2_joint_def *def) {
  TRY(check_type_has(error, def, def->has_two_anchors, JOINT_TWO_ANCHORS, "anchor_a"));
  TRY(check_type_has(error, def, def->has_reference_angle, JOINT_REFERENCE_ANGLE, "reference_angle"));
  TRY(check_type_has(error, def, def->has_offset, JOINT_VELOCITY, "offset"));
  if (def->has_reference_angle)
    TRY(check_range(error, "reference_angle", def->reference_angle, -2 * R2_MAX_COORDINATE, 2 * R2_MAX_COORDINATE));
  if (!def->has_offset) return R2_OK;
  TRY(check_point(error, "offset", def->offset.position));
  return check_angle(error, "the angle of offset", def->offset.angle);
}

static r2_status check_places(r2_error *error, const r2_joint_def *def, const r2_joint_def *old) {
  if (joint_has(def->type, JOINT_ANCHOR)) TRY(check_point(error, "anchor", def->anchor));
  if (joint_has(def->type, JOINT_AXIS)) TRY(r2i_check_direction(error, "axis", def->axis));
  if (def->parts & R2_JOINT_TARGET) TRY(check_point(error, "target", def->target));
  bool is_made_from_one = !old && joint_has(def->type, JOINT_ANCHOR) && !def->has_two_anchors;
  if (!joint_has(def->type, JOINT_TWO_ANCHORS) || is_made_from_one) return R2_OK;
  TRY(check_point(error, "anchor_a", def->anchor_a));
  TRY(check_point(error, "anchor_b", def->anchor_b));
  if (!joint_has(def->type, JOINT_GROUNDS)) return R2_OK;
  TRY(check_point(error, "ground_a", def->ground_a));
  return check_point(error, "ground_b", def->ground_b);
}

static r2_status check_parts(r2_error *error, const r2_joint_def *def) {
  if (def->parts & R2_JOINT_LIMITS) TRY(check_limits(error, def->type, def->limits));
  if (def->parts & R2_JOINT_MOTOR) TRY(check_motor(error, def->type, def->motor));
  if (def->parts & R2_JOINT_SPRING) TRY(check_spring(error, def->type, &def->spring));
  if (def->parts & R2_JOINT_LENGTH) TRY(check_coordinate(error, "length", def->type, def->length));
  if (def->parts & R2_JOINT_MAX_FORCE) TRY(check_not_negative(error, "max_force", def->max_force));
  if (def->parts & R2_JOINT_MAX_TORQUE) TRY(check_not_negative(error, "max_torque", def->max_torque));
  if (def->parts & R2_JOINT_BREAK_FORCE) TRY(check_not_negative(error, "break_force", def->break_force));
  if (def->parts & R2_JOINT_BREAK_TORQUE) TRY(check_not_negative(error, "break_torque", def->break_torque));
  return R2_OK;
}

r2_status r2i_check_joint_def(r2_error *error, const r2_joint_def *def, const r2_joint_def *old) {
  TRY(check_type_and_parts(error, def->type, def->parts));
  TRY(check_places(error, def, old));
  TRY(check_poses(error, def));
  TRY(check_parts(error, def));
  if (joint_has(def->type, JOINT_RATIO)) return check_ratio(error, def->type, def->ratio);
  if (!joint_has(def->type, JOINT_VELOCITY)) return R2_OK;
  TRY(check_vec(error, "velocity", def->velocity));
  return check_number(error, "angular_velocity", def->angular_velocity);
}

/* The kernels read a motor and a spring whatever `parts` says, so those are checked even when they are off. */
r2_status r2i_check_joint(r2_error *error, const Joint *joint) {
  unsigned type = joint->type;
  TRY(check_type_and_parts(error, type, joint->parts));
  if (joint->has_offset && type != R2_MOTOR)
    return FAIL(error, R2_INVALID, "it has an offset, but is not a motor joint");
  TRY(check_limits(error, type, joint->limits));
  TRY(check_motor(error, type, joint->motor));
  TRY(check_spring(error, type, &joint->spring));
  if (joint_has(type, JOINT_RATIO)) TRY(check_ratio(error, type, joint->ratio));
  TRY(joint_has(type, R2_JOINT_LENGTH) ? check_coordinate(error, "length", type, joint->length)
                                       : check_number(error, "the length or gear offset", joint->length));
  TRY(joint_has(type, JOINT_VELOCITY) ? check_vec_within(error, "velocity", joint->velocity, 2 * R2_MAX_MAGNITUDE)
                                      : check_vec_within(error, "axis", joint->axis, 2));
  TRY(check_number(error, "the angle at zero", joint->zero_angle));
  for (int side = 0; side < 2; side++) {
    TRY(check_vec_within(error, "anchor", joint->anchors[side], FLT_MAX));
    TRY(check_vec(error, "ground", joint->grounds[side]));
  }
  TRY(check_not_negative(error, "max_force", joint->max_force));
  TRY(check_not_negative(error, "break_force", joint->break_force));
  return check_not_negative(error, "break_torque", joint->break_torque);
}
