/* A slide: b moves along an axis of a without turning, and the drive acts along it. */
#include "solver/joints/load.h"

#define JOINT_KERNEL r2i_prismatic
enum { TYPE = R2_PRISMATIC, LOCKS = 2, DRIVE_PARTS = 0 };

enum { ACROSS, TURN };

typedef struct Rows {
  Common common;
  Row turn, across, along;
  WideVec start_axis;
  Wide start_angle;
  Drive drive;
} Rows;

KERNEL_PART void load(Rows *rows, const Source *source) {
  load_axis(&rows->start_axis, source);
  set_lane(&rows->start_angle, source->lane, start_angle(source));
  load_limit(&rows->drive.limit, source, 0);
  load_motor(&rows->drive.motor, source, source->work->world->settings.max_speed);
  load_spring(&rows->drive.spring, source, summed_inverse_mass(source), 0, 0);
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const Stance *stance) {
  WideVec axis = wv_rotate(stance->rotation_a, rows->start_axis);
  rows->turn = weighed(pair, angular_row(w_add(rows->start_angle, w_sub(stance->turn_b, stance->turn_a))));
  rows->across = weighed(pair, apart_from_row(pair, axial_row(stance, wv_left(axis)), &rows->turn));
  Row along = apart_from_row(pair, axial_row(stance, axis), &rows->turn);
  rows->along = weighed(pair, apart_from_row(pair, along, &rows->across));
}

KERNEL_PART Push given(const Rows *rows) {
  const Wide *locks = rows->common.locks;
  return push_sum(push_sum(row_push(&rows->turn, locks[TURN]), row_push(&rows->across, locks[ACROSS])),
                  row_push(&rows->along, drive_impulse(&rows->drive, rows->common.parts)));
}

KERNEL_PART void solve(Rows *rows, const Tempo *tempo, Pair *pair) {
  solve_drive(tempo, pair, &rows->along, &rows->drive, rows->common.parts);
  solve_lock(tempo, pair, &rows->across, &rows->common.locks[ACROSS]);
  solve_lock(tempo, pair, &rows->turn, &rows->common.locks[TURN]);
}

KERNEL_PART Wide settle(Rows *rows, const Tempo *tempo, const Pair *pair, Wide reach) {
  (void)pair;
  Wide *locks = rows->common.locks;
  locks[TURN] = if_movable(&rows->turn, locks[TURN]);
  Wide linear = w_max(lock_stretch(tempo, &rows->across, locks[ACROSS]),
                      settle_drive(tempo, &rows->along, &rows->drive, rows->common.parts));
  return w_max(linear, w_mul(reach, lock_stretch(tempo, &rows->turn, locks[TURN])));
}

#include "solver/joints/passes.h"
