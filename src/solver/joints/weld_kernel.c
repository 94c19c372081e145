/* A weld: the anchors stay together, and the angle is locked, or held by a spring. */
#include "solver/joints/point.h"
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_weld
enum { TYPE = R2_WELD, LOCKS = 3, DRIVE_PARTS = 0 };

enum { TURN = 2 };

typedef struct Rows {
  Common common;
  Point point;
  JointRow turn;
  Wide start_angle, rigid;
  Drive drive;
} Rows;

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  set_lane(&rows->start_angle, source->lane, start_angle(source));
  set_lane(&rows->rigid, source->lane, !(source->joint->parts & R2_JOINT_SPRING));
  prepare_spring(&rows->drive.spring, source, summed_inverse_inertia(source), 0, 0);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  rows->point = pinned(pair, pose);
  rows->turn = turn_about_point(pair, pose, w_add(rows->start_angle, w_sub(pose->turn_b, pose->turn_a)));
}

KERNEL_PART Push given(const Rows *rows) {
  Wide twist = w_add(rows->common.locks[TURN], drive_impulse(&rows->drive, rows->common.parts));
  return push_sum(point_push(&rows->point, vector_of(rows->common.locks)), row_push(&rows->turn, twist));
}

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  solve_drive(context, pair, &rows->turn, &rows->drive, rows->common.parts & R2_JOINT_SPRING);
  StepContext angular = for_angles(context, &rows->drive);
  solve_lock_where(&angular, pair, &rows->turn, &rows->common.locks[TURN], rows->rigid);
  solve_point(context, pair, &rows->point, rows->common.locks);
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  Wide *locks = rows->common.locks;
  locks[TURN] = if_movable(&rows->turn, locks[TURN]);
  settle_drive(&rows->turn, &rows->drive, rows->common.parts);
  return w_max(wv_length(rows->point.error), w_mul(reach, w_mul(rows->rigid, lock_error(&rows->turn))));
}

#include "solver/joints/passes.h"
