/* A hinge: the anchors stay together, and the drive acts on the turn about them. */
#include "solver/joints/point.h"
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_revolute
enum { TYPE = R2_REVOLUTE, LOCKS = 2, DRIVE_PARTS = 0 };

typedef struct Rows {
  Common common;
  Point point;
  Drive drive;
  JointRow turn; /* from the angle at which the step began; only with a drive */
} Rows;

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  if (!source->parts) return;
  double angle = start_angle(source);
  prepare_limit(&rows->drive.limit, source, angle);
  prepare_motor(&rows->drive.motor, source);
  prepare_spring(&rows->drive.spring, source, summed_inverse_inertia(source), angle, 0);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  rows->point = pinned(pair, pose);
  if (rows->common.parts) rows->turn = turn_about_point(pair, pose, w_sub(pose->turn_b, pose->turn_a));
}

KERNEL_PART Push given(const Rows *rows) {
  Push push = point_push(&rows->point, vector_of(rows->common.locks));
  if (!rows->common.parts) return push;
  return push_sum(push, row_push(&rows->turn, drive_impulse(&rows->drive, rows->common.parts)));
}

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  if (rows->common.parts) {
    StepContext angular = for_angles(context, &rows->drive);
    solve_drive(&angular, pair, &rows->turn, &rows->drive, rows->common.parts);
  }
  solve_point(context, pair, &rows->point, rows->common.locks);
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  return w_max(wv_length(rows->point.error), w_mul(reach, settle_drive(&rows->turn, &rows->drive, rows->common.parts)));
}

#include "solver/joints/passes.h"
