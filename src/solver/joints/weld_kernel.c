/* A weld: the anchors stay together, and the angle is locked, or held by a spring. */
#include "solver/joints/load.h"
#include "solver/joints/point.h"

#define JOINT_KERNEL r2i_weld
enum { TYPE = R2_WELD, LOCKS = 3, DRIVE_PARTS = 0 };

enum { TURN = 2 };

typedef struct Rows {
  Common common;
  Point point;
  Row turn;
  Wide start_angle, rigid;
  Drive drive;
} Rows;

KERNEL_PART void load(Rows *rows, const Source *source) {
  set_lane(&rows->start_angle, source->lane, start_angle(source));
  set_lane(&rows->rigid, source->lane, !(source->joint->parts & R2_JOINT_SPRING));
  load_spring(&rows->drive.spring, source, summed_inverse_inertia(source), 0, 0);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const Stance *stance) {
  rows->point = pinned(pair, stance);
  rows->turn = turn_about_point(pair, stance, w_add(rows->start_angle, w_sub(stance->turn_b, stance->turn_a)));
}

KERNEL_PART Push given(const Rows *rows) {
  Wide twist = w_add(rows->common.locks[TURN], drive_impulse(&rows->drive, rows->common.parts));
  return push_sum(point_push(&rows->point, vector_of(rows->common.locks)), row_push(&rows->turn, twist));
}

KERNEL_PART void solve(Rows *rows, const Tempo *tempo, Pair *pair) {
  solve_drive(tempo, pair, &rows->turn, &rows->drive, rows->common.parts & R2_JOINT_SPRING);
  solve_lock_where(tempo, pair, &rows->turn, &rows->common.locks[TURN], rows->rigid);
  solve_point(tempo, pair, &rows->point, rows->common.locks);
}

KERNEL_PART Wide settle(Rows *rows, const Tempo *tempo, const Pair *pair, Wide reach) {
  Wide *locks = rows->common.locks;
  locks[TURN] = if_movable(&rows->turn, locks[TURN]);
  settle_drive(tempo, &rows->turn, &rows->drive, rows->common.parts);
  return w_max(point_stretch(tempo, pair, &rows->point, locks),
               w_mul(reach, lock_stretch(tempo, &rows->turn, locks[TURN])));
}

#include "solver/joints/passes.h"
