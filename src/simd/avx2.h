/* The wide type in one 256-bit register. See wide.h. */
#pragma once

#include <immintrin.h>

typedef __m256 Wide;
typedef __m256 Mask;
typedef struct Wide4 {
  Wide x, y, z, w;
} Wide4;

ALWAYS_INLINE Wide w_all(float value) { return _mm256_set1_ps(value); }
ALWAYS_INLINE Wide w_load(const float *values) { return _mm256_loadu_ps(values); }
ALWAYS_INLINE void w_store(float *values, Wide a) { _mm256_storeu_ps(values, a); }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return _mm256_add_ps(a, b); }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return _mm256_sub_ps(a, b); }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return _mm256_mul_ps(a, b); }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return _mm256_div_ps(a, b); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return _mm256_sqrt_ps(a); }
ALWAYS_INLINE Wide w_abs(Wide a) { return _mm256_andnot_ps(w_all(-0.0F), a); }
ALWAYS_INLINE Wide w_neg(Wide a) { return _mm256_xor_ps(w_all(-0.0F), a); }
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return _mm256_min_ps(a, b); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return _mm256_max_ps(a, b); }
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return _mm256_cmp_ps(a, b, _CMP_LT_OQ); }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return _mm256_cmp_ps(a, b, _CMP_LE_OQ); }
ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) { return _mm256_blendv_ps(no, yes, mask); }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return _mm256_and_ps(a, b); }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return _mm256_or_ps(a, b); }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return _mm256_andnot_ps(b, a); }
ALWAYS_INLINE unsigned m_bits(Mask a) { return (unsigned)_mm256_movemask_ps(a); }

/* Transposes the 4 by 4 matrix in the low 128 bits of the four registers, and the one in the high 128. */
ALWAYS_INLINE Wide4 transposed(Wide4 a) {
  Wide low_xy = _mm256_shuffle_ps(a.x, a.y, 0x44), low_zw = _mm256_shuffle_ps(a.z, a.w, 0x44);
  Wide high_xy = _mm256_shuffle_ps(a.x, a.y, 0xEE), high_zw = _mm256_shuffle_ps(a.z, a.w, 0xEE);
  return (Wide4){_mm256_shuffle_ps(low_xy, low_zw, 0x88), _mm256_shuffle_ps(low_xy, low_zw, 0xDD),
                 _mm256_shuffle_ps(high_xy, high_zw, 0x88), _mm256_shuffle_ps(high_xy, high_zw, 0xDD)};
}

ALWAYS_INLINE Wide read_halves(const float *low, const float *high) { return _mm256_loadu2_m128(high, low); }
ALWAYS_INLINE void write_halves(float *low, float *high, Wide a) { _mm256_storeu2_m128(high, low, a); }

#include "simd/halves.h"
