/* A rod between two anchors. A spring, limits or a winch free its length. */
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_distance
enum { TYPE = R2_DISTANCE, LOCKS = 1, DRIVE_PARTS = 0 };

typedef struct Rows {
  Common common;
  JointRow span; /* from the joint's length */
  Wide length, rigid;
  Drive drive;
} Rows;

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  const Joint *joint = source->joint;
  set_lane(&rows->length, source->lane, joint->length);
  set_lane(&rows->rigid, source->lane, !(joint->parts & JOINT_DRIVES));
  prepare_limit(&rows->drive.limit, source, joint->length);
  prepare_motor(&rows->drive.motor, source);
  prepare_spring(&rows->drive.spring, source, summed_inverse_mass(source), joint->length, joint->length);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  rows->span = weighed(pair, length_row(pose->separation, pose->arm_a, pose->arm_b));
  rows->span.position = w_sub(rows->span.position, rows->length);
}

KERNEL_PART Push given(const Rows *rows) {
  return row_push(&rows->span, w_add(rows->common.locks[0], drive_impulse(&rows->drive, rows->common.parts)));
}

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  solve_drive(context, pair, &rows->span, &rows->drive, rows->common.parts);
  solve_lock_where(context, pair, &rows->span, &rows->common.locks[0], rows->rigid);
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  (void)reach;
  return w_max(w_mul(rows->rigid, lock_error(&rows->span)),
               settle_drive(&rows->span, &rows->drive, rows->common.parts));
}

#include "solver/joints/passes.h"
