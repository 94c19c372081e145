/* A motor joint: drives b's centre and its spin, relative to a, with a limited force and torque. */
#include "solver/joints/point.h"
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_motor
enum { TYPE = R2_MOTOR, LOCKS = 2, DRIVE_PARTS = R2_JOINT_MOTOR };

typedef struct Rows {
  Common common;
  Point point;
  JointRow turn;
  WideVec start_velocity, velocity; /* wanted; it turns with a */
  Wide max_impulse;
  Drive drive;
} Rows;

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  const Joint *joint = source->joint;
  set_lane_vec(&rows->start_velocity, source->lane,
               motor_velocity(source->work->world, joint, source->work->solver->dt));
  set_lane(&rows->max_impulse, source->lane, joint->max_force * source->work->substep);
  prepare_motor(&rows->drive.motor, source);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  WideVec none = {w_zero(), w_zero()};
  rows->point = point_between(pair, pose->separation, none, none, w_zero());
  rows->turn = weighed(pair, angular_row(w_zero()));
  rows->velocity = wv_rotate(pose->rotation_a, rows->start_velocity);
}

KERNEL_PART Push given(const Rows *rows) {
  return push_sum(point_push(&rows->point, vector_of(rows->common.locks)),
                  row_push(&rows->turn, rows->drive.motor.impulse));
}

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  solve_drive(context, pair, &rows->turn, &rows->drive, DRIVE_PARTS);
  solve_weak_point(pair, &rows->point, rows->common.locks, rows->velocity, rows->max_impulse);
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  (void)reach;
  return settle_drive(&rows->turn, &rows->drive, DRIVE_PARTS);
}

#include "solver/joints/passes.h"
