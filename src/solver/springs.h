/* A joint's spring as numbers for one substep, for the wide passes and the direct solver alike. */
#pragma once

#include "base/vec.h"

#define JOINT_DAMPING_RATIO 2.0

/* Each times the substep. */
typedef struct SpringRates {
  double stiffness, damping;
} SpringRates;

/* A million times the mass is as good as rigid, and keeps products within a float. */
static inline SpringRates spring_rates(const r2_spring *spring, double inverse_mass, double substep) {
  double mass = inverse_mass > 0 ? 1 / inverse_mass : 0, omega = 2 * PI * spring->hertz;
  double stiffness = spring->by_stiffness ? spring->stiffness : mass * omega * omega;
  double damping = spring->by_stiffness ? spring->damping : 2 * mass * spring->damping_ratio * omega;
  double limit = min_d(1e6 * mass, 1e24), size = substep * max_d(damping, substep * stiffness);
  double scale = size > limit ? substep * limit / size : substep;
  return (SpringRates){stiffness * scale, damping * scale};
}

/* A mouse joint without a spring is as stiff as other joints are in the wide passes. */
static inline r2_spring rigid_spring(double contact_hertz) {
  return (r2_spring){.hertz = 2 * contact_hertz, .damping_ratio = JOINT_DAMPING_RATIO};
}
