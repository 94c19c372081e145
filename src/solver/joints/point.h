/* A point: two anchors held together, with both directions solved at once. */
#pragma once

#include "solver/joints/row.h"

typedef struct Point {
  WideVec arm_a, arm_b, error;
  Wide mass_xx, mass_xy, mass_yy;
} Point;

/* For a small body on a long arm, the two directions' masses differ by more than a float resolves, and rounding would
   feed the lighter one. This share of the one's inverse mass is added to the other's: it slows convergence there, and
   changes nothing that is converged on. */
#define POINT_CONDITIONING 2e-6F

/* `give` is a further inverse mass, for a spring. */
KERNEL_PART Point point_between(const Pair *pair, WideVec arm_a, WideVec arm_b, WideVec error, Wide give) {
  WideVec swing_a = wv_scale(arm_a, pair->a.inverse_inertia), swing_b = wv_scale(arm_b, pair->b.inverse_inertia);
  Wide xx = w_add_mul(w_mul(swing_a.x, arm_a.x), swing_b.x, arm_b.x);
  Wide xy = w_add_mul(w_mul(swing_a.x, arm_a.y), swing_b.x, arm_b.y);
  Wide yy = w_add_mul(w_mul(swing_a.y, arm_a.y), swing_b.y, arm_b.y);
  Wide linear = w_add(w_add(pair->a.inverse_mass, pair->b.inverse_mass), give), angular = w_add(xx, yy);
  /* The matrix is scaled by this mass, so that its determinant stays in range. Summed so, that has no cancellation. */
  Wide mass = mass_from(w_add_mul(linear, w_all(POINT_CONDITIONING), angular)), one = w_all(1);
  Wide skew = w_mul(w_mul(mass, wv_cross(swing_a, arm_b)), w_mul(mass, wv_cross(arm_a, swing_b)));
  Wide scale = w_div(mass, w_add(w_add_mul(one, mass, angular), w_abs(skew)));
  return (Point){arm_a,
                 arm_b,
                 error,
                 w_mul(scale, w_add_mul(one, mass, xx)),
                 w_mul(scale, w_mul(mass, xy)),
                 w_mul(scale, w_add_mul(one, mass, yy))};
}

KERNEL_PART Point pinned(const Pair *pair, const Stance *stance) {
  return point_between(pair, stance->arm_a, stance->arm_b, stance->separation, w_zero());
}

/* The impulse that gives the point this velocity. */
KERNEL_PART WideVec point_impulse(const Point *point, WideVec velocity) {
  return (WideVec){w_add_mul(w_mul(point->mass_xx, velocity.x), point->mass_xy, velocity.y),
                   w_add_mul(w_mul(point->mass_xy, velocity.x), point->mass_yy, velocity.y)};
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

KERNEL_PART void solve_point(const Tempo *tempo, Pair *pair, const Point *point, Wide locks[2]) {
  WideVec velocity = point_velocity(pair, point);
  if (tempo->biased) velocity = wv_add_scaled(velocity, point->error, tempo->rate);
  WideVec wanted = wv_sub(vector_of(locks), point_impulse(point, velocity));
  change_point_impulse(pair, point, locks, tempo->biased ? wv_scale(wanted, tempo->keep) : wanted);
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

/* The turn about a locked point: an angular row, with the point taken out of it. */
KERNEL_PART Row turn_about_point(const Pair *pair, const Point *point, Wide angle) {
  WideVec swing = wv_add_scaled(wv_scale(point->arm_a, pair->a.inverse_inertia), point->arm_b, pair->b.inverse_inertia);
  WideVec share = point_impulse(point, wv_left(swing));
  return weighed(pair, (Row){wv_neg(share), w_sub(w_all(1), wv_cross(point->arm_a, share)),
                             w_sub(w_all(1), wv_cross(point->arm_b, share)), w_sub(angle, wv_dot(share, point->error)),
                             w_zero()});
}

KERNEL_PART Wide point_stretch(const Tempo *tempo, const Pair *pair, const Point *point, const Wide locks[2]) {
  Pair still = at_rest(*pair);
  apply(&still, point_push(point, vector_of(locks)));
  return stretch_from(tempo, wv_length(point_velocity(&still, point)), wv_length(point->error));
}
