/* The wide type in two 128-bit registers. See wide.h. */
#pragma once

#include <emmintrin.h>

typedef struct Wide {
  __m128 low, high;
} Wide;
typedef Wide Mask;
typedef struct Wide4 {
  Wide x, y, z, w;
} Wide4;

#define BOTH_HALVES(operation, a, b) ((Wide){operation((a).low, (b).low), operation((a).high, (b).high)})

ALWAYS_INLINE Wide w_all(float value) { return (Wide){_mm_set1_ps(value), _mm_set1_ps(value)}; }
ALWAYS_INLINE Wide w_load(const float *values) { return (Wide){_mm_loadu_ps(values), _mm_loadu_ps(values + 4)}; }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return BOTH_HALVES(_mm_add_ps, a, b); }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return BOTH_HALVES(_mm_sub_ps, a, b); }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return BOTH_HALVES(_mm_mul_ps, a, b); }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return BOTH_HALVES(_mm_div_ps, a, b); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return (Wide){_mm_sqrt_ps(a.low), _mm_sqrt_ps(a.high)}; }
ALWAYS_INLINE Wide w_abs(Wide a) { return BOTH_HALVES(_mm_andnot_ps, w_all(-0.0F), a); }
ALWAYS_INLINE Wide w_neg(Wide a) { return BOTH_HALVES(_mm_xor_ps, w_all(-0.0F), a); }
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return BOTH_HALVES(_mm_min_ps, a, b); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return BOTH_HALVES(_mm_max_ps, a, b); }
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return BOTH_HALVES(_mm_cmplt_ps, a, b); }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return BOTH_HALVES(_mm_cmple_ps, a, b); }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return BOTH_HALVES(_mm_and_ps, a, b); }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return BOTH_HALVES(_mm_or_ps, a, b); }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return BOTH_HALVES(_mm_andnot_ps, b, a); }
ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) { return m_or(m_and(mask, yes), m_and_not(no, mask)); }
ALWAYS_INLINE unsigned m_bits(Mask a) { return (unsigned)(_mm_movemask_ps(a.low) | _mm_movemask_ps(a.high) << 4); }

ALWAYS_INLINE void w_store(float *values, Wide a) {
  _mm_storeu_ps(values, a.low);
  _mm_storeu_ps(values + 4, a.high);
}

/* Transposes the 4 by 4 matrix in the low halves of the four values, and the one in the high halves. */
ALWAYS_INLINE Wide4 transposed(Wide4 a) {
  _MM_TRANSPOSE4_PS(a.x.low, a.y.low, a.z.low, a.w.low);
  _MM_TRANSPOSE4_PS(a.x.high, a.y.high, a.z.high, a.w.high);
  return a;
}

ALWAYS_INLINE Wide read_halves(const float *low, const float *high) {
  return (Wide){_mm_loadu_ps(low), _mm_loadu_ps(high)};
}

ALWAYS_INLINE void write_halves(float *low, float *high, Wide a) {
  _mm_storeu_ps(low, a.low);
  _mm_storeu_ps(high, a.high);
}

#include "simd/halves.h"
