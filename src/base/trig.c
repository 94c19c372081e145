#include "base/trig.h"

#include "base/float_mode.h"

/* fmod is exact, so it is the same everywhere. */
static Rotation rotation_of_any(double angle) { return rotation_of(fabs(angle) < 1e15 ? angle : fmod(angle, 2 * PI)); }

double r2_sin(double angle) {
  IN_STANDARD_MODE_GIVING(double, r2_sin(angle));
  return rotation_of_any(angle).sin;
}

double r2_cos(double angle) {
  IN_STANDARD_MODE_GIVING(double, r2_cos(angle));
  return rotation_of_any(angle).cos;
}

/* For a slope from 0 to 1. Halving the angle twice brings it to where the series converges in 12 terms. */
static double arctangent(double slope) {
  for (int i = 0; i < 2; i++) slope /= 1 + sqrt(1 + slope * slope);
  double sum = 0;
  for (int power = 23; power >= 1; power -= 2) sum = 1.0 / power - slope * slope * sum;
  return 4 * slope * sum;
}

double r2_atan2(double y, double x) {
  IN_STANDARD_MODE_GIVING(double, r2_atan2(y, x));
  if (isnan(x) || isnan(y)) return NAN;
  double across = fabs(x), up = fabs(y), angle;
  if (up == across)
    angle = up == 0 ? 0 : PI / 4;
  else
    angle = up < across ? arctangent(up / across) : PI / 2 - arctangent(across / up);
  return copysign(signbit(x) ? PI - angle : angle, y);
}
