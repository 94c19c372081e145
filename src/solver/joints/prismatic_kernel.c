/* A slide: b moves along an axis of a without turning, and the drive acts along it. */
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_prismatic
enum { TYPE = R2_PRISMATIC, LOCKS = 2, DRIVE_PARTS = 0 };

enum { ACROSS, TURN };

typedef struct Rows {
  Common common;
  JointRow turn, across, along;
  WideVec start_axis;
  Wide start_angle;
  Drive drive;
} Rows;

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  prepare_axis(&rows->start_axis, source);
  set_lane(&rows->start_angle, source->lane, start_angle(source));
  prepare_limit(&rows->drive.limit, source, 0);
  prepare_motor(&rows->drive.motor, source);
  prepare_spring(&rows->drive.spring, source, summed_inverse_mass(source), 0, 0);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  WideVec axis = wv_rotate(pose->rotation_a, rows->start_axis);
  rows->turn = weighed(pair, angular_row(w_add(rows->start_angle, w_sub(pose->turn_b, pose->turn_a))));
  rows->across = weighed(pair, apart_from_row(pair, axial_row(pose, wv_left(axis)), &rows->turn));
  JointRow along = apart_from_row(pair, axial_row(pose, axis), &rows->turn);
  rows->along = weighed(pair, apart_from_row(pair, along, &rows->across));
}

KERNEL_PART Push given(const Rows *rows) {
  const Wide *locks = rows->common.locks;
  return push_sum(push_sum(row_push(&rows->turn, locks[TURN]), row_push(&rows->across, locks[ACROSS])),
                  row_push(&rows->along, drive_impulse(&rows->drive, rows->common.parts)));
}

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  solve_drive(context, pair, &rows->along, &rows->drive, rows->common.parts);
  solve_lock(context, pair, &rows->across, &rows->common.locks[ACROSS]);
  StepContext angular = for_angles(context, &rows->drive);
  solve_lock(&angular, pair, &rows->turn, &rows->common.locks[TURN]);
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  Wide *locks = rows->common.locks;
  locks[TURN] = if_movable(&rows->turn, locks[TURN]);
  Wide linear = w_max(lock_error(&rows->across), settle_drive(&rows->along, &rows->drive, rows->common.parts));
  return w_max(linear, w_mul(reach, lock_error(&rows->turn)));
}

#include "solver/joints/passes.h"
