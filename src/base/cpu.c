#include "base/cpu.h"

#include "rigid2d.h"

#include <stdlib.h>
#include <string.h>

static const char *const backend_names[BACKEND_COUNT] = {"scalar", "sse2", "avx2", "neon"};

static bool is_available(Backend backend) {
#if defined(R2_HAVE_AVX2)
  if (backend == BACKEND_AVX2) return __builtin_cpu_supports("avx2");
  if (backend == BACKEND_SSE2) return true;
#elif defined(R2_HAVE_NEON)
  if (backend == BACKEND_NEON) return true;
#endif
  return backend == BACKEND_SCALAR;
}

Backend r2i_backend(void) {
  const char *wanted = getenv("RIGID2D_SIMD");
  Backend best = BACKEND_SCALAR;
  for (Backend backend = BACKEND_SCALAR; backend < BACKEND_COUNT; backend++) {
    if (!is_available(backend)) continue;
    best = backend;
    if (wanted && strcmp(wanted, backend_names[backend]) == 0) break;
  }
  return best;
}

const char *r2_simd(void) { return backend_names[r2i_backend()]; }
const char *r2_version(void) { return R2_VERSION; }
