/* The wide type in two 128-bit vectors of WebAssembly. See wide.h. */
#pragma once

#include <wasm_simd128.h>

typedef struct Wide {
  v128_t low, high;
} Wide;
typedef Wide Mask;
typedef struct Wide4 {
  Wide x, y, z, w;
} Wide4;

#define BOTH_HALVES(operation, a, b) ((Wide){operation((a).low, (b).low), operation((a).high, (b).high)})

ALWAYS_INLINE Wide w_all(float value) { return (Wide){wasm_f32x4_splat(value), wasm_f32x4_splat(value)}; }
ALWAYS_INLINE Wide w_load(const float *values) { return (Wide){wasm_v128_load(values), wasm_v128_load(values + 4)}; }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return BOTH_HALVES(wasm_f32x4_add, a, b); }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return BOTH_HALVES(wasm_f32x4_sub, a, b); }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return BOTH_HALVES(wasm_f32x4_mul, a, b); }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return BOTH_HALVES(wasm_f32x4_div, a, b); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return (Wide){wasm_f32x4_sqrt(a.low), wasm_f32x4_sqrt(a.high)}; }
ALWAYS_INLINE Wide w_abs(Wide a) { return (Wide){wasm_f32x4_abs(a.low), wasm_f32x4_abs(a.high)}; }
ALWAYS_INLINE Wide w_neg(Wide a) { return (Wide){wasm_f32x4_neg(a.low), wasm_f32x4_neg(a.high)}; }
/* pmin(b, a) is a < b ? a : b. The plain min and max differ from the other back ends' on zeros and NaN. */
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return BOTH_HALVES(wasm_f32x4_pmin, b, a); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return BOTH_HALVES(wasm_f32x4_pmax, b, a); }
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return BOTH_HALVES(wasm_f32x4_lt, a, b); }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return BOTH_HALVES(wasm_f32x4_le, a, b); }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return BOTH_HALVES(wasm_v128_and, a, b); }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return BOTH_HALVES(wasm_v128_or, a, b); }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return BOTH_HALVES(wasm_v128_andnot, a, b); }
ALWAYS_INLINE unsigned m_bits(Mask a) { return wasm_i32x4_bitmask(a.low) | wasm_i32x4_bitmask(a.high) << 4; }

ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) {
  return (Wide){wasm_v128_bitselect(yes.low, no.low, mask.low), wasm_v128_bitselect(yes.high, no.high, mask.high)};
}

ALWAYS_INLINE void w_store(float *values, Wide a) {
  wasm_v128_store(values, a.low);
  wasm_v128_store(values + 4, a.high);
}

ALWAYS_INLINE v128_t zip_first(v128_t a, v128_t b) { return wasm_i32x4_shuffle(a, b, 0, 4, 1, 5); }
ALWAYS_INLINE v128_t zip_second(v128_t a, v128_t b) { return wasm_i32x4_shuffle(a, b, 2, 6, 3, 7); }

/* Within each half. Interleaving twice is a transposition. */
ALWAYS_INLINE Wide4 interleaved(Wide4 a) {
  return (Wide4){BOTH_HALVES(zip_first, a.x, a.z), BOTH_HALVES(zip_second, a.x, a.z), BOTH_HALVES(zip_first, a.y, a.w),
                 BOTH_HALVES(zip_second, a.y, a.w)};
}

ALWAYS_INLINE Wide4 transposed(Wide4 a) { return interleaved(interleaved(a)); }

ALWAYS_INLINE Wide read_halves(const float *low, const float *high) {
  return (Wide){wasm_v128_load(low), wasm_v128_load(high)};
}

ALWAYS_INLINE void write_halves(float *low, float *high, Wide a) {
  wasm_v128_store(low, a.low);
  wasm_v128_store(high, a.high);
}

#include "simd/halves.h"
