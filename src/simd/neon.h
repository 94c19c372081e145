/* The wide type in two 128-bit registers of AArch64. See wide.h. */
#pragma once

#include <arm_neon.h>

typedef struct Wide {
  float32x4_t low, high;
} Wide;
typedef struct Mask {
  uint32x4_t low, high;
} Mask;
typedef struct Wide4 {
  Wide x, y, z, w;
} Wide4;

#define BOTH_HALVES(type, operation, a, b) ((type){operation((a).low, (b).low), operation((a).high, (b).high)})

ALWAYS_INLINE Wide w_all(float value) { return (Wide){vdupq_n_f32(value), vdupq_n_f32(value)}; }
ALWAYS_INLINE Wide w_load(const float *values) { return (Wide){vld1q_f32(values), vld1q_f32(values + 4)}; }
ALWAYS_INLINE Wide w_add(Wide a, Wide b) { return BOTH_HALVES(Wide, vaddq_f32, a, b); }
ALWAYS_INLINE Wide w_sub(Wide a, Wide b) { return BOTH_HALVES(Wide, vsubq_f32, a, b); }
ALWAYS_INLINE Wide w_mul(Wide a, Wide b) { return BOTH_HALVES(Wide, vmulq_f32, a, b); }
ALWAYS_INLINE Wide w_div(Wide a, Wide b) { return BOTH_HALVES(Wide, vdivq_f32, a, b); }
ALWAYS_INLINE Wide w_sqrt(Wide a) { return (Wide){vsqrtq_f32(a.low), vsqrtq_f32(a.high)}; }
ALWAYS_INLINE Wide w_abs(Wide a) { return (Wide){vabsq_f32(a.low), vabsq_f32(a.high)}; }
ALWAYS_INLINE Wide w_neg(Wide a) { return (Wide){vnegq_f32(a.low), vnegq_f32(a.high)}; }
ALWAYS_INLINE Mask w_less(Wide a, Wide b) { return BOTH_HALVES(Mask, vcltq_f32, a, b); }
ALWAYS_INLINE Mask w_less_equal(Wide a, Wide b) { return BOTH_HALVES(Mask, vcleq_f32, a, b); }
ALWAYS_INLINE Mask m_and(Mask a, Mask b) { return BOTH_HALVES(Mask, vandq_u32, a, b); }
ALWAYS_INLINE Mask m_or(Mask a, Mask b) { return BOTH_HALVES(Mask, vorrq_u32, a, b); }
ALWAYS_INLINE Mask m_and_not(Mask a, Mask b) { return BOTH_HALVES(Mask, vbicq_u32, a, b); }

ALWAYS_INLINE Wide w_select(Mask mask, Wide yes, Wide no) {
  return (Wide){vbslq_f32(mask.low, yes.low, no.low), vbslq_f32(mask.high, yes.high, no.high)};
}

/* NEON's own minimum and maximum differ from the other back ends' on zeros and NaN. */
ALWAYS_INLINE Wide w_min(Wide a, Wide b) { return w_select(w_less(a, b), a, b); }
ALWAYS_INLINE Wide w_max(Wide a, Wide b) { return w_select(w_less(b, a), a, b); }

ALWAYS_INLINE unsigned m_bits(Mask a) {
  static const uint16_t lane_bits[LANES] = {1, 2, 4, 8, 16, 32, 64, 128};
  uint16x8_t narrow = vuzp1q_u16(vreinterpretq_u16_u32(a.low), vreinterpretq_u16_u32(a.high));
  return vaddvq_u16(vandq_u16(narrow, vld1q_u16(lane_bits)));
}

ALWAYS_INLINE void w_store(float *values, Wide a) {
  vst1q_f32(values, a.low);
  vst1q_f32(values + 4, a.high);
}

/* Within each half. Interleaving twice is a transposition. */
ALWAYS_INLINE Wide4 interleaved(Wide4 a) {
  return (Wide4){BOTH_HALVES(Wide, vzip1q_f32, a.x, a.z), BOTH_HALVES(Wide, vzip2q_f32, a.x, a.z),
                 BOTH_HALVES(Wide, vzip1q_f32, a.y, a.w), BOTH_HALVES(Wide, vzip2q_f32, a.y, a.w)};
}

ALWAYS_INLINE Wide4 transposed(Wide4 a) { return interleaved(interleaved(a)); }

ALWAYS_INLINE Wide read_halves(const float *low, const float *high) { return (Wide){vld1q_f32(low), vld1q_f32(high)}; }

ALWAYS_INLINE void write_halves(float *low, float *high, Wide a) {
  vst1q_f32(low, a.low);
  vst1q_f32(high, a.high);
}

#include "simd/halves.h"
