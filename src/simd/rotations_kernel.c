/* The wide type has no doubles, so this loop is left to the compiler's vectoriser. With gcc, no other is: see
   cmake/arithmetic.cmake. */
#include "base/trig.h"
#include "simd/rotations.h"

void KERNEL(r2i_rotations_of)(const double *restrict angles, double *restrict cosines, double *restrict sines) {
  for (int i = 0; i < LANES; i++) {
    Rotation rotation = rotation_of(angles[i]);
    cosines[i] = rotation.cos;
    sines[i] = rotation.sin;
  }
}
