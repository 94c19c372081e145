/* What a joint's motor asks for in one step, for the wide passes and the direct solver alike. A motor only sets a
   speed, so a winch and a motor joint with an offset are steered from where the step finds them. */
#pragma once

#include "model/body.h"
#include "model/joint_geometry.h"

/* Per second: the rate at which a steered motor undoes its error. */
#define STEERING_RATE 18

static inline double steering_rate(double dt) { return min_d(STEERING_RATE, 1 / dt); }

/* Toward a goal that far off, but no faster than half of that acceleration can stop in time. */
static inline double approach_speed(double distance, double acceleration, double dt) {
  return min_d(distance * steering_rate(dt), sqrt(acceleration * distance));
}

/* A winch's length after that time, if nothing holds it back. */
static inline double wound_length(const Joint *joint, double time) {
  r2_limits range = joint->parts & R2_JOINT_LIMITS ? joint->limits : (r2_limits){0, R2_MAX_COORDINATE};
  return clamp_d(joint->length + joint->motor.speed * time, range.low, range.high);
}

/* A rope that is slack may use that up within the step. */
static inline double winch_speed(const r2_world *world, const Joint *joint, double dt) {
  double length = wound_length(joint, 0), slack = length - vec_length(joint_separation(world, joint));
  double push_speed = world->settings.push_speed;
  double steering =
      joint->type == R2_ROPE && slack > 0 ? slack / dt : clamp_d(slack * steering_rate(dt), -push_speed, push_speed);
  return (wound_length(joint, dt) - length) / dt + steering;
}

static inline double offset_spin(const r2_world *world, const Joint *joint, double dt) {
  const Body *a = joint_end(world, joint, 0), *b = joint_end(world, joint, 1);
  double error = a->angle + joint->offset.angle - b->angle;
  return copysign(
      approach_speed(fabs(error), joint->motor.max_effort * ((double)a->inverse_inertia + b->inverse_inertia), dt),
      error);
}

/* Two bodies can differ by twice the fastest speed of one. */
static inline double motor_speed(const r2_world *world, const Joint *joint, double dt) {
  double fastest = 2 * (joint_has(joint->type, JOINT_ANGLE) ? MAX_ANGULAR_SPEED : world->settings.max_speed);
  double speed = joint->has_offset ? offset_spin(world, joint, dt)
                 : is_winch(joint) ? winch_speed(world, joint, dt)
                                   : joint->motor.speed;
  return clamp_d(speed, -fastest, fastest);
}

/* Of a motor joint: the velocity of b's centre, against the point of a that is there. In world space. */
static inline Vec motor_velocity(const r2_world *world, const Joint *joint, double dt) {
  const Body *a = joint_end(world, joint, 0), *b = joint_end(world, joint, 1);
  Vec velocity = joint_velocity(world, joint);
  if (joint->has_offset) {
    Vec origin = to_world(body_frame(a), vec_scale(joint->offset.position, a->scale));
    Vec way = vec_sub(vec_add(origin, rotate(b->rotation, b->local_center)), b->center);
    velocity =
        vec_scale(vec_unit(way),
                  approach_speed(vec_length(way), joint->max_force * ((double)a->inverse_mass + b->inverse_mass), dt));
  }
  double fastest = 2 * world->settings.max_speed;
  return vec_length(velocity) > fastest ? vec_scale(vec_unit(velocity), fastest) : velocity;
}

/* Whether it ended the last step at its greatest force. */
static inline bool is_stalled(const Joint *joint) {
  return fabsf(joint->motor_force) >= 0.99 * joint->motor.max_effort;
}

/* A rope's winch only pulls. */
static inline bool motor_pushes(const Joint *joint) { return joint->type != R2_ROPE; }
