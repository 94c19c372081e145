/* A pulley: a's side of the rope, plus `ratio` times b's, has an upper limit. */
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_pulley
enum { TYPE = R2_PULLEY, LOCKS = 0, DRIVE_PARTS = R2_JOINT_LIMITS };

typedef struct Rows {
  Common common;
  JointRow rope; /* its direction is b's alone */
  WideVec direction_a;
  WideVec start_a, start_b; /* from each ground to the base of its arm, when the step began */
  Wide ratio;
  Drive drive;
} Rows;

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  set_lane_vec(&rows->start_a, source->lane, vec_sub(source->a.base, source->joint->grounds[0]));
  set_lane_vec(&rows->start_b, source->lane, vec_sub(source->b.base, source->joint->grounds[1]));
  set_lane(&rows->ratio, source->lane, source->joint->ratio);
  prepare_range(&rows->drive.limit, source, -NO_LIMIT, source->joint->length);
}

KERNEL_PART Push rope_push(const Rows *rows, Wide impulse) {
  Push push = row_push(&rows->rope, impulse);
  push.linear_a = wv_scale(rows->direction_a, impulse);
  return push;
}

KERNEL_PART Wide rope_speed(const Rows *rows, const Pair *pair) {
  Wide speed_a = w_add_mul(wv_dot(rows->direction_a, pair->a.velocity), rows->rope.lever_a, pair->a.spin);
  return w_sub(w_add_mul(wv_dot(rows->rope.direction, pair->b.velocity), rows->rope.lever_b, pair->b.spin), speed_a);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  JointRow a = length_row(wv_add(wv_add(rows->start_a, pose->delta_position_a), pose->arm_a), pose->arm_a, pose->arm_b);
  JointRow b = length_row(wv_add(wv_add(rows->start_b, pose->delta_position_b), pose->arm_b), pose->arm_a, pose->arm_b);
  rows->direction_a = wv_neg(a.direction);
  rows->rope = (JointRow){wv_scale(b.direction, rows->ratio), w_neg(a.lever_a), w_mul(b.lever_b, rows->ratio),
                          w_add_mul(a.position, rows->ratio, b.position), w_zero()};
  Pair tested = at_rest(*pair);
  apply(&tested, rope_push(rows, w_all(1)));
  rows->rope.mass = mass_from(rope_speed(rows, &tested));
}

KERNEL_PART Push given(const Rows *rows) { return rope_push(rows, rows->drive.limit.impulse); }

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  apply(pair, rope_push(rows, drive_change(context, &rows->drive, DRIVE_PARTS, &rows->rope, rope_speed(rows, pair))));
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  (void)reach;
  return settle_drive(&rows->rope, &rows->drive, DRIVE_PARTS);
}

#include "solver/joints/passes.h"
