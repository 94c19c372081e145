/* A row: one degree of freedom between two bodies, angular or along an axis.

   Solving a joint's rows in turn converges slowly where they are coupled, as for a motor that swings a small body on a
   long arm. So each row is made independent of those before it (Gram and Schmidt), and one visit solves them all. */
#pragma once

#include "solver/joints/pair.h"

/* Its speed is direction . (b's velocity - a's) + lever_b * b's spin - lever_a * a's spin. */
typedef struct JointRow {
  WideVec direction;
  Wide lever_a, lever_b;
  Wide position, mass;
} JointRow;

/* The speed that a unit impulse along one row gives the other. */
KERNEL_PART Wide coupling(const Pair *pair, const JointRow *p, const JointRow *q) {
  Wide linear = w_mul(w_add(pair->a.inverse_mass, pair->b.inverse_mass), wv_dot(p->direction, q->direction));
  return w_add_mul(w_add_mul(linear, w_mul(pair->a.inverse_inertia, p->lever_a), q->lever_a),
                   w_mul(pair->b.inverse_inertia, p->lever_b), q->lever_b);
}

/* The functions that make a row leave its mass to this one. */
KERNEL_PART JointRow weighed(const Pair *pair, JointRow row) {
  row.mass = mass_from(coupling(pair, &row, &row));
  return row;
}

KERNEL_PART JointRow angular_row(Wide angle) {
  return (JointRow){{w_zero(), w_zero()}, w_all(1), w_all(1), angle, w_zero()};
}

/* How far b's anchor lies from a's along an axis that turns with a. */
KERNEL_PART JointRow axial_row(const CurrentPose *pose, WideVec axis) {
  return (JointRow){axis, wv_cross(wv_add(pose->arm_a, pose->separation), axis), wv_cross(pose->arm_b, axis),
                    wv_dot(pose->separation, axis), w_zero()};
}

/* The length of a span between two arms. A span of no length has no direction, and so no mass. */
KERNEL_PART JointRow length_row(WideVec span, WideVec arm_a, WideVec arm_b) {
  Wide length = wv_length(span);
  WideVec direction = wv_scale(span, w_select(w_greater(length, w_all(1e-12F)), w_inverse_or_zero(length), w_zero()));
  return (JointRow){direction, wv_cross(arm_a, direction), wv_cross(arm_b, direction), length, w_zero()};
}

/* What is left of a row once a locked one has been taken out of it. */
KERNEL_PART JointRow apart_from_row(const Pair *pair, JointRow row, const JointRow *locked) {
  Wide share = w_mul(coupling(pair, &row, locked), locked->mass);
  return (JointRow){wv_sub(row.direction, wv_scale(locked->direction, share)),
                    w_sub_mul(row.lever_a, share, locked->lever_a), w_sub_mul(row.lever_b, share, locked->lever_b),
                    w_sub_mul(row.position, share, locked->position), w_zero()};
}

KERNEL_PART Wide row_speed(const Pair *pair, const JointRow *row) {
  Wide linear = wv_dot(row->direction, wv_sub(pair->b.velocity, pair->a.velocity));
  return w_sub_mul(w_add_mul(linear, row->lever_b, pair->b.spin), row->lever_a, pair->a.spin);
}

KERNEL_PART Push row_push(const JointRow *row, Wide impulse) {
  WideVec linear = wv_scale(row->direction, impulse);
  return (Push){linear, linear, w_mul(row->lever_a, impulse), w_mul(row->lever_b, impulse)};
}

/* The whole impulse of a soft constraint, where `halt` would stop the row:
   mass_scale * (halt - mass * bias_rate * error). The row then moves at (impulse - halt) / mass, which is held to the
   push speed. Bounding the bias instead would bound the force, and an overloaded joint would creep apart. */
KERNEL_PART Wide soft_impulse(const StepContext *context, Wide mass, Wide error, Wide halt) {
  Wide impulse = w_mul(context->mass_scale, w_sub_mul(halt, mass, w_mul(context->bias_rate, error)));
  Wide margin = w_mul(mass, context->push_speed);
  return w_clamp(impulse, w_sub(halt, margin), w_add(halt, margin));
}

/* The whole impulse with which a lock holds the row's position at zero. */
KERNEL_PART Wide locking_impulse(const StepContext *context, const Pair *pair, const JointRow *row, Wide impulse) {
  Wide halt = w_sub_mul(impulse, row->mass, row_speed(pair, row));
  return context->biased ? soft_impulse(context, row->mass, row->position, halt) : halt;
}

KERNEL_PART void change_impulse(Pair *pair, const JointRow *row, Wide *impulse, Wide wanted) {
  apply(pair, row_push(row, w_sub(wanted, *impulse)));
  *impulse = wanted;
}

KERNEL_PART void solve_lock(const StepContext *context, Pair *pair, const JointRow *row, Wide *impulse) {
  change_impulse(pair, row, impulse, locking_impulse(context, pair, row, *impulse));
}

/* Only in the lanes where `locked` is positive. */
KERNEL_PART void solve_lock_where(const StepContext *context, Pair *pair, const JointRow *row, Wide *impulse,
                                  Wide locked) {
  Wide wanted = locking_impulse(context, pair, row, *impulse);
  change_impulse(pair, row, impulse, w_select(w_positive(locked), wanted, w_zero()));
}

/* A row that nothing yields along would keep its old impulse for ever. */
KERNEL_PART Wide if_movable(const JointRow *row, Wide impulse) {
  return w_select(w_positive(row->mass), impulse, w_zero());
}

/* An error that nothing can undo is no strain. */
KERNEL_PART Wide lock_error(const JointRow *row) { return if_movable(row, w_abs(row->position)); }
