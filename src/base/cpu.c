#include "base/cpu.h"

#include "rigid2d.h"

#include <stdlib.h>
#include <string.h>

#if defined(WITH_AVX2)
#include <stdatomic.h>

typedef struct Cpuid {
  unsigned eax, ebx, ecx, edx;
} Cpuid;

#if defined(_MSC_VER)
#include <intrin.h>

static Cpuid cpuid(int leaf) {
  int words[4];
  __cpuidex(words, leaf, 0);
  return (Cpuid){(unsigned)words[0], (unsigned)words[1], (unsigned)words[2], (unsigned)words[3]};
}
#else
#include <cpuid.h>

static Cpuid cpuid(int leaf) {
  Cpuid words;
  __cpuid_count(leaf, 0, words.eax, words.ebx, words.ecx, words.edx);
  return words;
}
#endif

/* A bit for each kind of register that the system keeps when it switches threads. */
static unsigned kept_registers(void) {
#if defined(_MSC_VER) && !defined(__clang__)
  return (unsigned)_xgetbv(0);
#else
  unsigned low, high;
  __asm__ volatile("xgetbv" : "=a"(low), "=d"(high) : "c"(0));
  return low;
#endif
}

/* Intel's Software Developer's Manual, volume 1, "Detection of Intel AVX2". */
static bool detect_avx2(void) {
  enum { OSXSAVE_AND_AVX = 3 << 27, XMM_AND_YMM = 3 << 1, AVX2 = 1 << 5 };
  return cpuid(0).eax >= 7 && (cpuid(1).ecx & OSXSAVE_AND_AVX) == OSXSAVE_AND_AVX &&
         (kept_registers() & XMM_AND_YMM) == XMM_AND_YMM && (cpuid(7).ebx & AVX2);
}

/* In a virtual machine cpuid takes longer than making a shape, so the answer is kept. Threads that race store
   the same. */
static Backend best_backend(void) {
  static atomic_int known;
  Backend best = (Backend)atomic_load_explicit(&known, memory_order_relaxed);
  if (best != BACKEND_SCALAR) return best;
  best = detect_avx2() ? BACKEND_AVX2 : BACKEND_SIMD128;
  atomic_store_explicit(&known, (int)best, memory_order_relaxed);
  return best;
}
#elif defined(WITH_SIMD128)
static Backend best_backend(void) { return BACKEND_SIMD128; }
#else
static Backend best_backend(void) { return BACKEND_SCALAR; }
#endif

static const char *name_of(Backend backend) {
#if defined(WITH_SIMD128)
  if (backend == BACKEND_SIMD128) return SIMD128_NAME;
#endif
  return backend == BACKEND_AVX2 ? "avx2" : "scalar";
}

Backend r2i_backend(void) {
  const char *wanted = getenv("RIGID2D_SIMD");
  Backend best = best_backend();
  for (Backend backend = BACKEND_SCALAR; wanted && backend < best; backend++) {
    if (strcmp(wanted, name_of(backend)) == 0) return backend;
  }
  return best;
}

const char *r2_simd(void) { return name_of(r2i_backend()); }
const char *r2_version(void) { return R2_VERSION; }
int r2_version_number(void) { return R2_VERSION_NUMBER; }
