/* A gear: b turns `ratio` times as far as a. One that ties two joints has up to four bodies, and is always left to the
   direct solver. */
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_gear
enum { TYPE = R2_GEAR, LOCKS = 1, DRIVE_PARTS = 0 };

typedef struct Rows {
  Common common;
  JointRow mesh;
  Wide ratio, start_error;
  Drive drive;
} Rows;

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  const Joint *joint = source->joint;
  set_lane(&rows->ratio, source->lane, joint->ratio);
  set_lane(&rows->start_error, source->lane, source->b.angle - joint->ratio * source->a.angle - joint->gear_offset);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  JointRow mesh = angular_row(w_add(rows->start_error, w_sub_mul(pose->turn_b, rows->ratio, pose->turn_a)));
  mesh.lever_a = rows->ratio;
  rows->mesh = weighed(pair, mesh);
}

KERNEL_PART Push given(const Rows *rows) { return row_push(&rows->mesh, rows->common.locks[0]); }

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  StepContext angular = for_angles(context, &rows->drive);
  solve_lock(&angular, pair, &rows->mesh, &rows->common.locks[0]);
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  rows->common.locks[0] = if_movable(&rows->mesh, rows->common.locks[0]);
  return w_mul(reach, lock_error(&rows->mesh));
}

#include "solver/joints/passes.h"
