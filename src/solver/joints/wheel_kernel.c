/* A wheel: b's anchor moves along an axis of a, with the spring and the limit. The motor turns it. */
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_wheel
enum { TYPE = R2_WHEEL, LOCKS = 1, DRIVE_PARTS = 0 };

typedef struct Rows {
  Common common;
  JointRow across, along, turn;
  WideVec start_axis;
  Drive drive;
} Rows;

ALWAYS_INLINE unsigned axle_parts(const Rows *rows) { return rows->common.parts & R2_JOINT_MOTOR; }
ALWAYS_INLINE unsigned suspension_parts(const Rows *rows) { return rows->common.parts & ~(unsigned)R2_JOINT_MOTOR; }

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  prepare_axis(&rows->start_axis, source);
  prepare_limit(&rows->drive.limit, source, 0);
  prepare_motor(&rows->drive.motor, source);
  prepare_spring(&rows->drive.spring, source, summed_inverse_mass(source), 0, 0);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  WideVec axis = wv_rotate(pose->rotation_a, rows->start_axis);
  rows->across = weighed(pair, axial_row(pose, wv_left(axis)));
  rows->along = weighed(pair, apart_from_row(pair, axial_row(pose, axis), &rows->across));
  rows->turn = weighed(pair, apart_from_row(pair, angular_row(w_zero()), &rows->across));
}

KERNEL_PART Push given(const Rows *rows) {
  Push driven = push_sum(row_push(&rows->along, drive_impulse(&rows->drive, suspension_parts(rows))),
                         row_push(&rows->turn, drive_impulse(&rows->drive, axle_parts(rows))));
  return push_sum(row_push(&rows->across, rows->common.locks[0]), driven);
}

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  solve_drive(context, pair, &rows->turn, &rows->drive, axle_parts(rows));
  solve_drive(context, pair, &rows->along, &rows->drive, suspension_parts(rows));
  solve_lock(context, pair, &rows->across, &rows->common.locks[0]);
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  (void)reach;
  settle_drive(&rows->turn, &rows->drive, axle_parts(rows));
  return w_max(lock_error(&rows->across), settle_drive(&rows->along, &rows->drive, suspension_parts(rows)));
}

#include "solver/joints/passes.h"
