/* Eight floats at once. Only *_kernel.c files, and the headers that they alone use, include this.

   Every back end has eight lanes and rounds each operation as IEEE 754 says, so all give the same bits. Each defines:

     Wide, Mask                     eight floats; eight truth values
     w_all, w_load, w_store         loads and stores need no alignment
     w_add, w_sub, w_mul, w_div, w_sqrt, w_abs, w_neg
     w_min, w_max                   a < b ? a : b, and a > b ? a : b
     w_less, w_less_equal, w_select
     m_and, m_or, m_and_not, m_bits bit n of m_bits is lane n
     w_read_records                 lane n of x, y, z, w comes from the four floats at address n
     w_write_records                the reverse; lanes that share an address must hold the same values */
#pragma once

#include "base/compiler.h"
#include "base/cpu.h"
#include "simd/lanes.h"

#include <stddef.h>

#if defined(R2_BACKEND_SCALAR)
#include "simd/scalar.h"
#elif defined(R2_BACKEND_AVX2) && defined(TARGET_X86)
#include "simd/avx2.h"
#elif defined(TARGET_X86)
#include "simd/sse2.h"
#elif defined(TARGET_ARM64)
#include "simd/neon.h"
#elif defined(__wasm_simd128__)
#include "simd/wasm.h"
#else
#include "simd/scalar.h"
#endif

/* For a large part of a kernel. Inlining keeps its values in registers; the scalar back end's are in memory anyway, and
   it would take ten times as long to compile. */
#ifdef R2_BACKEND_SCALAR
#define KERNEL_PART OUT_OF_LINE
#else
#define KERNEL_PART INLINE_FOR_SPEED
#endif

ALWAYS_INLINE Wide w_zero(void) { return w_all(0); }
ALWAYS_INLINE Wide w_get(const Lanes *lanes) { return w_load(lanes->lane); }
ALWAYS_INLINE void w_put(Lanes *lanes, Wide value) { w_store(lanes->lane, value); }
ALWAYS_INLINE Mask w_greater(Wide a, Wide b) { return w_less(b, a); }
ALWAYS_INLINE Mask w_greater_equal(Wide a, Wide b) { return w_less_equal(b, a); }
ALWAYS_INLINE Mask w_positive(Wide a) { return w_less(w_zero(), a); }
ALWAYS_INLINE Wide w_clamp(Wide value, Wide low, Wide high) { return w_max(low, w_min(value, high)); }
/* a + b * c and a - b * c, each rounded twice. */
ALWAYS_INLINE Wide w_add_mul(Wide a, Wide b, Wide c) { return w_add(a, w_mul(b, c)); }
ALWAYS_INLINE Wide w_sub_mul(Wide a, Wide b, Wide c) { return w_sub(a, w_mul(b, c)); }

/* 1 / a, and 0 where a is too small to have one. */
ALWAYS_INLINE Wide w_inverse_or_zero(Wide a) {
  Wide least = w_all(1e-36F);
  return w_select(w_greater(a, least), w_div(w_all(1), w_max(a, least)), w_zero());
}

/* a where its size is between the bounds, and otherwise +0. */
ALWAYS_INLINE Wide w_zero_unless_between(Wide a, float least, float most) {
  Wide size = w_abs(a);
  return w_select(m_and(w_greater(size, w_all(least)), w_less(size, w_all(most))), a, w_zero());
}

/* The first four floats of the records at `index` in an array whose records are `stride` bytes apart. */
ALWAYS_INLINE Wide4 w_gather(const void *records, size_t stride, const int *index) {
  const float *addresses[LANES];
  UNROLL for (int lane = 0; lane < LANES; lane++) {
    addresses[lane] = (const float *)((const char *)records + stride * (unsigned)index[lane]);
  }
  return w_read_records(addresses);
}

ALWAYS_INLINE void w_scatter(void *records, size_t stride, const int *index, Wide4 values) {
  float *addresses[LANES];
  UNROLL for (int lane = 0; lane < LANES; lane++) {
    addresses[lane] = (float *)((char *)records + stride * (unsigned)index[lane]);
  }
  w_write_records(addresses, values);
}

/* The same for eight records in a row. */
ALWAYS_INLINE Wide4 w_gather_run(const void *records, size_t stride) {
  return w_gather(records, stride, (const int[LANES]){0, 1, 2, 3, 4, 5, 6, 7});
}

ALWAYS_INLINE void w_scatter_run(void *records, size_t stride, Wide4 values) {
  w_scatter(records, stride, (const int[LANES]){0, 1, 2, 3, 4, 5, 6, 7}, values);
}

typedef struct WideVec {
  Wide x, y;
} WideVec;

ALWAYS_INLINE WideVec wv_add(WideVec a, WideVec b) { return (WideVec){w_add(a.x, b.x), w_add(a.y, b.y)}; }
ALWAYS_INLINE WideVec wv_sub(WideVec a, WideVec b) { return (WideVec){w_sub(a.x, b.x), w_sub(a.y, b.y)}; }
ALWAYS_INLINE WideVec wv_neg(WideVec a) { return (WideVec){w_neg(a.x), w_neg(a.y)}; }
ALWAYS_INLINE WideVec wv_scale(WideVec a, Wide factor) { return (WideVec){w_mul(a.x, factor), w_mul(a.y, factor)}; }
ALWAYS_INLINE WideVec wv_add_scaled(WideVec a, WideVec b, Wide factor) { return wv_add(a, wv_scale(b, factor)); }
ALWAYS_INLINE WideVec wv_left(WideVec a) { return (WideVec){w_neg(a.y), a.x}; }
ALWAYS_INLINE Wide wv_dot(WideVec a, WideVec b) { return w_add(w_mul(a.x, b.x), w_mul(a.y, b.y)); }
ALWAYS_INLINE Wide wv_cross(WideVec a, WideVec b) { return w_sub(w_mul(a.x, b.y), w_mul(a.y, b.x)); }
ALWAYS_INLINE Wide wv_length(WideVec a) { return w_sqrt(wv_dot(a, a)); }

ALWAYS_INLINE WideVec wv_select(Mask mask, WideVec yes, WideVec no) {
  return (WideVec){w_select(mask, yes.x, no.x), w_select(mask, yes.y, no.y)};
}

/* A rotation is its cosine and sine. */
ALWAYS_INLINE WideVec wv_rotate(WideVec rotation, WideVec a) {
  return (WideVec){w_sub(w_mul(rotation.x, a.x), w_mul(rotation.y, a.y)),
                   w_add(w_mul(rotation.y, a.x), w_mul(rotation.x, a.y))};
}

ALWAYS_INLINE WideVec wv_unrotate(WideVec rotation, WideVec a) {
  return (WideVec){wv_dot(rotation, a), wv_cross(rotation, a)};
}
