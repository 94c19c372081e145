/* A point: two anchors held together, with both directions solved at once. */
#pragma once

#include "solver/joints/row.h"

/* Its mass is a matrix, kept as a part that is the same in all directions and a part along each arm. Multiplied out, it
   would lose the small mass across a long arm to the rounding of the large one along it. */
typedef struct Point {
  WideVec arm_a, arm_b, error;
  Wide mass, mass_a, mass_b; /* the last two for a unit of squared length */
} Point;

/* Rounding gives even an impulse along an arm some torque, which for a tiny body on a long arm could outgrow the speed
   that it corrects. Adding this share of the inverse mass across the arms to that along them prevents it. That slows
   convergence there, and changes nothing that is converged on. */
#define POINT_CONDITIONING 1e-6F

/* What makes up the matrix from a point's impulse to its velocity, scaled by `mass` to keep it in range. */
typedef struct Response {
  Wide mass, turning_a, turning_b; /* the last two are the inverse inertias, scaled */
  Wide inverse_determinant;
} Response;

/* `give` is a further inverse mass, for a spring. Every term of the determinant is positive, so nothing cancels. */
KERNEL_PART Response response_of(const Pair *pair, WideVec arm_a, WideVec arm_b, Wide give) {
  Wide linear = w_add(w_add(pair->a.inverse_mass, pair->b.inverse_mass), give);
  Wide angular =
      w_add_mul(w_mul(pair->a.inverse_inertia, wv_dot(arm_a, arm_a)), pair->b.inverse_inertia, wv_dot(arm_b, arm_b));
  Wide mass = mass_from(w_add_mul(linear, w_all(POINT_CONDITIONING), angular)), skew = wv_cross(arm_a, arm_b);
  Wide turning_a = w_mul(mass, pair->a.inverse_inertia), turning_b = w_mul(mass, pair->b.inverse_inertia);
  Wide determinant = w_add_mul(w_add_mul(w_all(1), mass, angular), w_mul(turning_a, skew), w_mul(turning_b, skew));
  return (Response){mass, turning_a, turning_b, w_div(w_all(1), determinant)};
}

KERNEL_PART Point point_between(const Pair *pair, WideVec arm_a, WideVec arm_b, WideVec error, Wide give) {
  Response response = response_of(pair, arm_a, arm_b, give);
  Wide mass = w_mul(response.mass, response.inverse_determinant);
  return (Point){arm_a, arm_b, error, mass, w_mul(mass, response.turning_a), w_mul(mass, response.turning_b)};
}

KERNEL_PART Point pinned(const Pair *pair, const CurrentPose *pose) {
  return point_between(pair, pose->arm_a, pose->arm_b, pose->separation, w_zero());
}

/* The impulse that gives the point this velocity. */
KERNEL_PART WideVec point_impulse(const Point *point, WideVec velocity) {
  WideVec along_a = wv_scale(point->arm_a, w_mul(point->mass_a, wv_dot(point->arm_a, velocity)));
  WideVec along_b = wv_scale(point->arm_b, w_mul(point->mass_b, wv_dot(point->arm_b, velocity)));
  return wv_add_scaled(wv_add(along_a, along_b), velocity, point->mass);
}

KERNEL_PART WideVec anchor_velocity(const Side *side, WideVec arm) {
  return (WideVec){w_sub_mul(side->velocity.x, side->spin, arm.y), w_add_mul(side->velocity.y, side->spin, arm.x)};
}

KERNEL_PART WideVec point_velocity(const Pair *pair, const Point *point) {
  return wv_sub(anchor_velocity(&pair->b, point->arm_b), anchor_velocity(&pair->a, point->arm_a));
}

KERNEL_PART Push point_push(const Point *point, WideVec impulse) {
  return (Push){impulse, impulse, wv_cross(point->arm_a, impulse), wv_cross(point->arm_b, impulse)};
}

/* A point's impulse is kept as two locks. */
KERNEL_PART WideVec vector_of(const Wide locks[2]) { return (WideVec){locks[0], locks[1]}; }

KERNEL_PART void change_point_impulse(Pair *pair, const Point *point, Wide locks[2], WideVec wanted) {
  apply(pair, point_push(point, wv_sub(wanted, vector_of(locks))));
  locks[0] = wanted.x;
  locks[1] = wanted.y;
}

/* As soft_impulse in row.h, for two directions. `wanted` leaves the point a velocity, which is held to the
   push speed. */
KERNEL_PART WideVec held_to_push_speed(const StepContext *context, const Pair *pair, const Point *point, WideVec halt,
                                       WideVec wanted) {
  Pair tested = at_rest(*pair);
  WideVec excess = wv_sub(wanted, halt);
  apply(&tested, point_push(point, excess));
  Wide speed = wv_length(point_velocity(&tested, point));
  Wide share =
      w_select(w_greater(speed, context->push_speed), w_mul(context->push_speed, w_inverse_or_zero(speed)), w_all(1));
  return wv_add_scaled(halt, excess, share);
}

KERNEL_PART void solve_point(const StepContext *context, Pair *pair, const Point *point, Wide locks[2]) {
  WideVec velocity = point_velocity(pair, point), bias = wv_scale(point->error, context->bias_rate);
  WideVec wanted = wv_sub(vector_of(locks), point_impulse(point, context->biased ? wv_add(velocity, bias) : velocity));
  if (context->biased) {
    wanted = wv_scale(wanted, context->mass_scale);
    Mask is_torn = w_greater(w_add(w_abs(bias.x), w_abs(bias.y)), context->push_speed);
    if (m_bits(is_torn)) {
      WideVec halt = wv_sub(vector_of(locks), point_impulse(point, velocity));
      wanted = wv_select(is_torn, held_to_push_speed(context, pair, point, halt, wanted), wanted);
    }
  }
  change_point_impulse(pair, point, locks, wanted);
}

/* The same, for a point that only brings about `velocity`, with an impulse of at most `most`. */
KERNEL_PART void solve_weak_point(Pair *pair, const Point *point, Wide locks[2], WideVec velocity, Wide most) {
  WideVec wanted = wv_add(vector_of(locks), point_impulse(point, wv_sub(velocity, point_velocity(pair, point))));
  /* Squaring an impulse can overflow. */
  Wide size = w_add(w_abs(wanted.x), w_abs(wanted.y));
  Wide length = w_mul(size, wv_length(wv_scale(wanted, w_inverse_or_zero(size))));
  Wide share = w_select(w_greater(length, most), w_mul(most, w_inverse_or_zero(length)), w_all(1));
  change_point_impulse(pair, point, locks, wv_scale(wanted, share));
}

/* The turn about a locked point: an angular row, with the point taken out of it. It is multiplied out, since
   going through the point's mass would leave only rounding in the levers of a small body on a long arm. */
KERNEL_PART JointRow turn_about_point(const Pair *pair, const CurrentPose *pose, Wide angle) {
  Response response = response_of(pair, pose->arm_a, pose->arm_b, w_zero());
  WideVec swing_a = wv_scale(pose->arm_a, response.turning_a), swing_b = wv_scale(pose->arm_b, response.turning_b);
  WideVec between = wv_sub(pose->arm_b, pose->arm_a), swing = wv_add(swing_a, swing_b);
  Wide scale = response.inverse_determinant;
  WideVec share = wv_scale(wv_add_scaled(wv_left(swing), between, wv_cross(swing_a, swing_b)), scale);
  return weighed(pair, (JointRow){wv_neg(share), w_mul(scale, w_add(w_all(1), wv_dot(swing_b, between))),
                                  w_mul(scale, w_sub(w_all(1), wv_dot(swing_a, between))),
                                  w_sub(angle, wv_dot(share, pose->separation)), w_zero()});
}
