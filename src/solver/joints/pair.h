/* The two bodies of eight joints, and the impulses between them. */
#pragma once

#include "simd/wide.h"
#include "solver/storable.h"

#include <stdbool.h>
#include <string.h>

typedef struct Side {
  WideVec velocity;
  Wide spin, inverse_mass, inverse_inertia;
} Side;

typedef struct Pair {
  Side a, b;
} Pair;

/* Impulses about the centres of mass. b gets its own, and a the opposite of its own. */
typedef struct Push {
  WideVec linear_a, linear_b;
  Wide angular_a, angular_b;
} Push;

/* Where the bodies stand in this substep. */
typedef struct CurrentPose {
  WideVec arm_a, arm_b;                       /* from each centre of mass to its anchor */
  WideVec separation;                         /* from a's anchor to b's */
  WideVec delta_position_a, delta_position_b; /* these and the rest: since the step began */
  WideVec rotation_a;
  Wide turn_a, turn_b;
} CurrentPose;

/* What all joints share in a pass. */
typedef struct StepContext {
  Wide substep, inverse_substep;
  Wide bias_rate, mass_scale; /* of the joints' Softness */
  Wide push_speed;            /* the fastest that an error is undone */
  bool biased;                /* errors are corrected softly; otherwise velocities are held rigidly */
} StepContext;

KERNEL_PART Pair at_rest(Pair pair) {
  pair.a.velocity = pair.b.velocity = (WideVec){w_zero(), w_zero()};
  pair.a.spin = pair.b.spin = w_zero();
  return pair;
}

KERNEL_PART Push push_sum(Push p, Push q) {
  return (Push){wv_add(p.linear_a, q.linear_a), wv_add(p.linear_b, q.linear_b), w_add(p.angular_a, q.angular_a),
                w_add(p.angular_b, q.angular_b)};
}

KERNEL_PART Push push_difference(Push p, Push q) {
  return (Push){wv_sub(p.linear_a, q.linear_a), wv_sub(p.linear_b, q.linear_b), w_sub(p.angular_a, q.angular_a),
                w_sub(p.angular_b, q.angular_b)};
}

/* Zero in those lanes. */
KERNEL_PART Push push_unless(Mask lanes, Push push) {
  WideVec none = {w_zero(), w_zero()};
  return (Push){wv_select(lanes, none, push.linear_a), wv_select(lanes, none, push.linear_b),
                w_select(lanes, w_zero(), push.angular_a), w_select(lanes, w_zero(), push.angular_b)};
}

KERNEL_PART void apply_angular(Pair *pair, Wide angular_a, Wide angular_b) {
  pair->a.spin = w_sub_mul(pair->a.spin, pair->a.inverse_inertia, angular_a);
  pair->b.spin = w_add_mul(pair->b.spin, pair->b.inverse_inertia, angular_b);
}

KERNEL_PART void apply(Pair *pair, Push push) {
  pair->a.velocity = wv_sub(pair->a.velocity, wv_scale(push.linear_a, pair->a.inverse_mass));
  pair->b.velocity = wv_add_scaled(pair->b.velocity, push.linear_b, pair->b.inverse_mass);
  apply_angular(pair, push.angular_a, push.angular_b);
}

/* The impulse for a unit of speed, or 0 where nothing yields. Its cap keeps impulses within a float. */
KERNEL_PART Wide mass_from(Wide inverse_mass) {
  return w_select(w_positive(inverse_mass), w_div(w_all(1), w_max(inverse_mass, w_all(1e-24F))), w_zero());
}

/* Every back end lays a Wide out as eight floats. */
ALWAYS_INLINE void set_lane(Wide *wide, int lane, double value) {
  float narrow = (float)value;
  memcpy((char *)wide + sizeof narrow * (unsigned)lane, &narrow, sizeof narrow);
}

ALWAYS_INLINE float get_lane(const Wide *wide, int lane) {
  float value;
  memcpy(&value, (const char *)wide + sizeof value * (unsigned)lane, sizeof value);
  return value;
}
