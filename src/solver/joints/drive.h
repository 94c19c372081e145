/* What acts along a joint's free row: a spring, a motor and a limit.

   A part is skipped when no lane of the bundle has it. A lane without it gives an impulse of exactly zero, so no result
   depends on which joints share a bundle. */
#pragma once

#include "base/vec.h"
#include "solver/joints/row.h"

/* Beyond any position. */
#define NO_LIMIT 1e30

typedef struct Limit {
  Wide low, high, impulse;
} Limit;

typedef struct Motor {
  Wide speed, min_impulse, max_impulse, impulse;
} Motor;

typedef struct Spring {
  Wide stiffness, damping; /* each times the substep */
  Wide target, stretch, impulse;
} Spring;

typedef struct Drive {
  Limit limit;
  Motor motor;
  Spring spring;
  Wide push_spin; /* the push speed, for angles: that at which the larger body's corners move */
} Drive;

/* For an angular row. */
KERNEL_PART StepContext for_angles(const StepContext *context, const Drive *drive) {
  StepContext angular = *context;
  angular.push_speed = drive->push_spin;
  return angular;
}

/* Each of the next three gives the part's whole impulse. `halt` is the one with which it would stop the row. */

/* The damper is implicit. The spring is explicit, which keeps its energy, and is made implicit as it nears what a
   substep can resolve, by raising the damping to what that would add. It is no stiffer than a lock, which takes a
   quarter of a cycle in a substep: a chain of stiffer ones would shake apart. More only adds damping. */
KERNEL_PART Wide spring_impulse(const StepContext *context, Spring *spring, const JointRow *row, Wide halt) {
  if (context->biased) spring->stretch = w_sub(row->position, spring->target);
  Wide stiffest = w_mul(w_mul(w_all((float)(PI * PI / 4)), context->inverse_substep), row->mass);
  Wide stiffness = w_min(spring->stiffness, stiffest);
  Wide implicit_damping = w_mul(context->substep, w_min(spring->stiffness, w_mul(w_all(8), stiffest)));
  Wide onset = w_mul(w_all(4), implicit_damping);
  Wide implicit_share = w_mul(onset, w_inverse_or_zero(w_add(row->mass, onset)));
  Wide damping = w_max(spring->damping, w_mul(implicit_share, implicit_damping));
  Wide scale = w_inverse_or_zero(w_add(row->mass, damping));
  Wide pull = w_mul(w_mul(stiffness, w_mul(row->mass, scale)), spring->stretch);
  return w_sub(w_mul(w_mul(damping, scale), halt), pull);
}

KERNEL_PART Wide motor_impulse(const Motor *motor, const JointRow *row, Wide halt) {
  return w_clamp(w_add_mul(halt, row->mass, motor->speed), motor->min_impulse, motor->max_impulse);
}

/* Against a stop that lies `separation` below. Short of it, the row may close the separation in one substep. */
KERNEL_PART Wide stop_impulse(const StepContext *context, Wide mass, Wide separation, Wide halt) {
  Wide closed = context->biased ? soft_impulse(context, mass, separation, halt) : halt;
  Wide impulse =
      w_select(w_positive(separation), w_sub_mul(halt, mass, w_mul(context->inverse_substep, separation)), closed);
  return w_max(impulse, w_zero());
}

KERNEL_PART Wide limit_impulse(const StepContext *context, const Limit *limit, const JointRow *row, Wide halt) {
  return w_sub(stop_impulse(context, row->mass, w_sub(row->position, limit->low), halt),
               stop_impulse(context, row->mass, w_sub(limit->high, row->position), w_neg(halt)));
}

/* Records a part's new impulse, and adds the change to `sum`. */
KERNEL_PART Wide add_change(Wide sum, Wide *impulse, Wide wanted) {
  sum = w_add(sum, w_sub(wanted, *impulse));
  *impulse = wanted;
  return sum;
}

/* The change in the impulse along a row that has this speed. The limit has the last word. */
KERNEL_PART Wide drive_change(const StepContext *context, Drive *drive, unsigned parts, const JointRow *row,
                              Wide speed) {
  Wide momentum = w_mul(row->mass, speed), change = w_zero();
  if (parts & R2_JOINT_SPRING) {
    Wide halt = w_sub(drive->spring.impulse, momentum);
    change = add_change(change, &drive->spring.impulse, spring_impulse(context, &drive->spring, row, halt));
  }
  if (parts & R2_JOINT_MOTOR) {
    Wide halt = w_sub(drive->motor.impulse, w_add(momentum, change));
    change = add_change(change, &drive->motor.impulse, motor_impulse(&drive->motor, row, halt));
  }
  if (parts & R2_JOINT_LIMITS) {
    Wide halt = w_sub(drive->limit.impulse, w_add(momentum, change));
    change = add_change(change, &drive->limit.impulse, limit_impulse(context, &drive->limit, row, halt));
  }
  return change;
}

KERNEL_PART void solve_drive(const StepContext *context, Pair *pair, const JointRow *row, Drive *drive,
                             unsigned parts) {
  if (parts) apply(pair, row_push(row, drive_change(context, drive, parts, row, row_speed(pair, row))));
}

KERNEL_PART Wide drive_impulse(const Drive *drive, unsigned parts) {
  Wide sum = parts & R2_JOINT_SPRING ? drive->spring.impulse : w_zero();
  if (parts & R2_JOINT_MOTOR) sum = w_add(sum, drive->motor.impulse);
  return parts & R2_JOINT_LIMITS ? w_add(sum, drive->limit.impulse) : sum;
}

/* At the end of a step. Returns the limit's error: springs and motors are meant to yield. */
KERNEL_PART Wide settle_drive(const JointRow *row, Drive *drive, unsigned parts) {
  if (parts & R2_JOINT_SPRING) drive->spring.impulse = if_movable(row, drive->spring.impulse);
  if (parts & R2_JOINT_MOTOR) drive->motor.impulse = if_movable(row, drive->motor.impulse);
  if (!(parts & R2_JOINT_LIMITS)) return w_zero();
  Limit *limit = &drive->limit;
  limit->impulse = if_movable(row, limit->impulse);
  Wide excess = w_max(w_sub(limit->low, row->position), w_sub(row->position, limit->high));
  return if_movable(row, w_max(excess, w_zero()));
}
