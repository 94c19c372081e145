/* Turns each slot's delta angle into a cosine and a sine, once a substep, for all the joints on it. */
#include "simd/wide.h"
#include "solver/joints/joints.h"

/* 1 - squared / divisor * rest: one step of a Taylor series, from its end. */
ALWAYS_INLINE Wide series_step(Wide squared, float divisor, Wide rest) {
  return w_sub_mul(w_all(1), w_mul(squared, w_all(1 / divisor)), rest);
}

/* Within a few ulps of 1, and within the angle's own rounding. */
ALWAYS_INLINE WideVec rotation_by(Wide angle) {
  Wide rounder = w_all(0x1.8p23F), turns = w_sub(w_add_mul(rounder, angle, w_all((float)(0.5 / PI))), rounder);
  Wide half = w_clamp(w_sub_mul(w_mul(angle, w_all(0.5F)), turns, w_all((float)PI)), w_all(-2), w_all(2));
  half = w_select(w_greater(w_abs(half), w_all(1e-12F)), half, w_zero()); /* its square would be subnormal */
  Wide squared = w_mul(half, half), sine = w_all(1), cosine = w_all(1);
  UNROLL for (int power = 10; power > 0; power -= 2) {
    sine = series_step(squared, (float)(power * (power + 1)), sine);
    cosine = series_step(squared, (float)(power * (power - 1)), cosine);
  }
  sine = w_mul(sine, half);
  Wide twice = w_add(sine, sine);
  return (WideVec){w_sub_mul(w_all(1), twice, sine), w_mul(twice, cosine)};
}

void KERNEL(r2i_pose_bodies)(void *context, int begin, int end, int worker) {
  (void)worker;
  const Workspace work = *(const Workspace *)context;
  for (int slot = begin; slot < end; slot += LANES) {
    Wide4 delta_position = w_gather_run(work.delta_positions + slot, sizeof(Quad));
    WideVec rotation = rotation_by(delta_position.z);
    w_scatter_run(work.poses + slot, sizeof(Quad), (Wide4){delta_position.x, delta_position.y, rotation.x, rotation.y});
  }
}
