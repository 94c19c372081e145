/* Compiler extensions that C17 has no portable spelling for. */
#pragma once

#include "base/arithmetic.h"

#include <stdint.h>

#if defined(_MSC_VER) && !defined(__clang__)
#include <intrin.h>
#define ALWAYS_INLINE static __forceinline
#define NEVER_INLINE __declspec(noinline)
#define OUT_OF_LINE static inline __declspec(noinline)
#define PRINTF_LIKE(format_index)
#define PREFETCH(address) ((void)(address))
#define UNROLL
static inline int lowest_bit(uint32_t bits) {
  unsigned long index;
  _BitScanForward(&index, bits);
  return (int)index;
}
static inline int highest_bit(uint32_t bits) {
  unsigned long index;
  _BitScanReverse(&index, bits);
  return (int)index;
}
#else
#define ALWAYS_INLINE static inline __attribute__((always_inline))
#define NEVER_INLINE __attribute__((noinline))
#define OUT_OF_LINE static __attribute__((noinline, unused))
#define PRINTF_LIKE(format_index) __attribute__((format(printf, format_index, (format_index) + 1)))
/* gcc drops the calls of a function that only prefetches, as having no effect. The empty asm counts as one. */
#define PREFETCH(address) \
  do { \
    __builtin_prefetch(address); \
    __asm__ volatile(""); \
  } while (0)
#define UNROLL _Pragma("GCC unroll 8")
/* The index of the lowest set bit, and of the highest. `bits` must not be 0. */
static inline int lowest_bit(uint32_t bits) { return __builtin_ctz(bits); }
static inline int highest_bit(uint32_t bits) { return 31 - __builtin_clz(bits); }
#endif

/* Inlining gains little in a debug or sanitized build, and can make it many times slower to compile. */
#if defined(R2_SANITIZED) || (defined(__GNUC__) && !defined(__OPTIMIZE__))
#define INLINE_FOR_SPEED OUT_OF_LINE
#else
#define INLINE_FOR_SPEED ALWAYS_INLINE
#endif

#define COUNT_OF(array) ((int)(sizeof(array) / sizeof((array)[0])))

enum { CACHE_LINE = 64 };

/* The index of no record. */
enum { NONE = -1 };
