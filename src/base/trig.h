/* Our own sine and cosine: libm's differ between platforms. */
#pragma once

#include "base/compiler.h"
#include "base/vec.h"

/* To the nearest integer, for magnitudes below 2^51. */
ALWAYS_INLINE double nearest_integer(double value) { return (value + 0x1.8p52) - 0x1.8p52; }

/* Within a few ulps for |angle| up to 1e6, and within the angle's own rounding up to 1e15. It has no branches, so a
   loop over it vectorises. */
ALWAYS_INLINE Rotation rotation_of(double angle) {
  double quarters = nearest_integer(angle * (2 / PI));
  /* Cody and Waite: a quarter turn in three parts, the first two short enough to multiply exactly. */
  double x = ((angle - quarters * 0x1.921fb544p0) - quarters * 0x1.0b4611a6p-34) - quarters * 0x1.3198a2e037073p-69;
  double x2 = x * x;
  /* Taylor series, to the last terms that a double notices within an eighth of a turn. */
  double odd = 1 / 362880.0 + x2 * (-1 / 39916800.0 + x2 * (1 / 6227020800.0 + x2 * (-1 / 1307674368000.0)));
  double even = -1 / 3628800.0 + x2 * (1 / 479001600.0 + x2 * (-1 / 87178291200.0 + x2 * (1 / 20922789888000.0)));
  double sine = x + x * x2 * (-1 / 6.0 + x2 * (1 / 120.0 + x2 * (-1 / 5040.0 + x2 * odd)));
  double cosine = 1 + x2 * (-0.5 + x2 * (1 / 24.0 + x2 * (-1 / 720.0 + x2 * (1 / 40320.0 + x2 * even))));
  double quadrant = quarters - 4 * nearest_integer(quarters * 0.25); /* -2 to 2 */
  double quadrant_cos = 1 - fabs(quadrant), quadrant_sin = quadrant * (2 - fabs(quadrant));
  return (Rotation){quadrant_cos * cosine - quadrant_sin * sine, quadrant_sin * cosine + quadrant_cos * sine};
}

/* The same within 1e-16, and quicker for a turn as slight as most bodies make in a step. */
ALWAYS_INLINE Rotation slight_rotation_of(double angle) {
  if (fabs(angle) > 0.01) return rotation_of(angle);
  double x2 = angle * angle;
  return (Rotation){1 + x2 * (-0.5 + x2 * (1 / 24.0 + x2 * (-1 / 720.0))),
                    angle + angle * x2 * (-1 / 6.0 + x2 * (1 / 120.0))};
}
