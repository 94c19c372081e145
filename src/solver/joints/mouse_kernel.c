/* A mouse joint: an implicit spring of limited force, from b's anchor to a target in the world. */
#include "solver/joints/point.h"
#include "solver/joints/prepare.h"

#define JOINT_KERNEL r2i_mouse
enum { TYPE = R2_MOUSE, LOCKS = 2, DRIVE_PARTS = 0 };

typedef struct Rows {
  Common common;
  Point point;
  WideVec stretch; /* at the start of the substep */
  Wide give;       /* the speed at which a unit impulse makes the spring yield */
  Wide bias_rate;  /* the speed at which a unit stretch draws it in */
  Wide max_impulse;
  Drive drive;
} Rows;

KERNEL_PART void prepare_lane(Rows *rows, const Source *source) {
  const Workspace *work = source->work;
  const Joint *joint = source->joint;
  r2_spring rigid = rigid_spring(work->contact_hertz);
  SpringRates rates = spring_rates(joint->parts & R2_JOINT_SPRING ? &joint->spring : &rigid,
                                   body_of(source, 1)->inverse_mass, work->substep);
  double drag = max_d(rates.damping + work->substep * rates.stiffness, 1e-24);
  set_lane(&rows->give, source->lane, 1 / drag);
  set_lane(&rows->bias_rate, source->lane, rates.stiffness / drag);
  set_lane(&rows->max_impulse, source->lane, mouse_force(work->world, joint) * work->substep);
  set_lane(&rows->drive.spring.impulse, source->lane, 0); /* its spring's impulse is in the locks */
}

KERNEL_PART void aim(Rows *rows, const Pair *pair, const CurrentPose *pose) {
  rows->point = point_between(pair, pose->arm_a, pose->arm_b, pose->separation, rows->give);
}

KERNEL_PART Push given(const Rows *rows) { return point_push(&rows->point, vector_of(rows->common.locks)); }

KERNEL_PART void solve(Rows *rows, const StepContext *context, Pair *pair) {
  if (context->biased) rows->stretch = rows->point.error;
  WideVec yielding = wv_add_scaled(wv_scale(rows->stretch, rows->bias_rate), vector_of(rows->common.locks), rows->give);
  solve_weak_point(pair, &rows->point, rows->common.locks, wv_neg(yielding), rows->max_impulse);
}

KERNEL_PART Wide settle(Rows *rows, Wide reach) {
  (void)rows, (void)reach;
  return w_zero();
}

#include "solver/joints/passes.h"
