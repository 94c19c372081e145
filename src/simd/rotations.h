/* Sines and cosines, several at a time. */
#pragma once

#include "base/cpu.h"
#include "simd/lanes.h"

/* Each array has LANES of them. The results are those of rotation_of. */
DECLARE_KERNEL(void, r2i_rotations_of, (const double *angles, double *cosines, double *sines));
