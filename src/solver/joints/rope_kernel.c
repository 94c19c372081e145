/* A rope: an upper limit on the distance between two anchors, or a winch in its place. */
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_rope
enum { TYPE = R2_ROPE, LOCKS = 0, DRIVE_PARTS = R2_JOINT_LIMITS };

typedef struct Rows {
  Common common;
  JointRow span;
  Drive drive;
} Rows;

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  prepare_range(&rows->drive.limit, source, -NO_LIMIT, is_winch(source->joint) ? NO_LIMIT : source->joint->length);
  prepare_motor(&rows->drive.motor, source);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  rows->span = weighed(pair, length_row(pose->separation, pose->arm_a, pose->arm_b));
}

KERNEL_PART Push given(const Rows *rows) {
  return row_push(&rows->span, drive_impulse(&rows->drive, rows->common.parts));
}

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  solve_drive(context, pair, &rows->span, &rows->drive, rows->common.parts);
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  (void)reach;
  return settle_drive(&rows->span, &rows->drive, rows->common.parts);
}

#include "solver/joints/passes.h"
