/* From a joint's record into a lane. Whatever is a difference of large numbers is formed here, in doubles. */
#pragma once

#include "model/joint_geometry.h"
#include "solver/joints/drive.h"
#include "solver/joints/joints.h"
#include "solver/motors.h"
#include "solver/springs.h"

/* What every type's Rows begin with. */
typedef struct Common {
  unsigned parts; /* those of the Drive that some lane has */
  Wide inverse_inertia_a, inverse_inertia_b;
  WideVec arm_a, arm_b, offset;  /* when the step began; `offset` is from a's centre to b's */
  Wide shortfall_a, shortfall_b; /* angular: the impulses along the present rows, less what the last substep gave */
  WideVec total;                 /* on b, so far in this step */
  Wide locks[3];                 /* impulses */
} Common;

/* One end of a joint, at the start of the step. */
typedef struct End {
  Vec base,
      arm; /* the centre, and the way on to the anchor; a static body, which may be vast, is based at the anchor */
  double angle;
} End;

/* One joint on its way into a lane. */
typedef struct Source {
  const Workspace *work;
  const Joint *joint;
  End a, b;
  int lane;
  unsigned parts; /* the bundle's */
} Source;

ALWAYS_INLINE void set_lane_vec(WideVec *wide, int lane, Vec value) {
  set_lane(&wide->x, lane, value.x);
  set_lane(&wide->y, lane, value.y);
}

ALWAYS_INLINE const Body *body_of(const Source *source, int side) {
  return joint_end(source->work->world, source->joint, side);
}

ALWAYS_INLINE double start_angle(const Source *source) {
  return source->b.angle - source->a.angle - source->joint->zero_angle;
}

ALWAYS_INLINE double summed_inverse_mass(const Source *source) {
  return (double)body_of(source, 0)->inverse_mass + body_of(source, 1)->inverse_mass;
}

ALWAYS_INLINE double summed_inverse_inertia(const Source *source) {
  return (double)body_of(source, 0)->inverse_inertia + body_of(source, 1)->inverse_inertia;
}

ALWAYS_INLINE void prepare_axis(WideVec *axis, const Source *source) {
  set_lane_vec(axis, source->lane, rotate(body_of(source, 0)->rotation, source->joint->axis));
}

ALWAYS_INLINE void prepare_impulse(Wide *impulse, const Source *source, float force) {
  set_lane(impulse, source->lane, force * warm_start_time(source->work));
}

ALWAYS_INLINE void prepare_range(Limit *limit, const Source *source, double low, double high) {
  set_lane(&limit->low, source->lane, low);
  set_lane(&limit->high, source->lane, high);
  prepare_impulse(&limit->impulse, source, source->joint->limit_force);
}

/* `origin` is the value of the joint's coordinate at which the row's position is zero. */
ALWAYS_INLINE void prepare_limit(Limit *limit, const Source *source, double origin) {
  if (!(source->parts & R2_JOINT_LIMITS)) return;
  const Joint *joint = source->joint;
  bool limited = joint->parts & R2_JOINT_LIMITS;
  prepare_range(limit, source, limited ? joint->limits.low - origin : -NO_LIMIT,
                limited ? joint->limits.high - origin : NO_LIMIT);
}

ALWAYS_INLINE void prepare_motor(Motor *motor, const Source *source) {
  if (!(source->parts & R2_JOINT_MOTOR)) return;
  const Joint *joint = source->joint;
  double max_impulse = joint->motor.max_effort * source->work->substep;
  set_lane(&motor->speed, source->lane, motor_speed(source->work->world, joint, source->work->solver->dt));
  set_lane(&motor->min_impulse, source->lane, -max_impulse);
  set_lane(&motor->max_impulse, source->lane, motor_pushes(joint) ? max_impulse : 0);
  prepare_impulse(&motor->impulse, source, joint->motor_force);
}

/* `rest` stands in for a missing target. */
ALWAYS_INLINE void prepare_spring(Spring *spring, const Source *source, double inverse_mass, double origin,
                                  double rest) {
  if (!(source->parts & R2_JOINT_SPRING)) return;
  const r2_spring *given = &source->joint->spring;
  SpringRates rates = spring_rates(given, inverse_mass, source->work->substep);
  set_lane(&spring->stiffness, source->lane, rates.stiffness);
  set_lane(&spring->damping, source->lane, rates.damping);
  set_lane(&spring->target, source->lane, (given->has_target ? given->target : rest) - origin);
  prepare_impulse(&spring->impulse, source, source->joint->spring_force);
}
