/* Which back end runs, and how a kernel is named so that each back end has its own copy. */
#pragma once

#include "base/target.h"

/* Each needs a processor that has those before it. SIMD128 is SSE2, NEON or WebAssembly's SIMD, by the target. */
typedef enum Backend { BACKEND_SCALAR, BACKEND_SIMD128, BACKEND_AVX2, BACKEND_COUNT } Backend;

/* CMake says which kernels it has built. In a build for two architectures, each uses only those that suit it. */
#if defined(R2_BUILT_SIMD128) && defined(SIMD128_NAME)
#define WITH_SIMD128
#endif
#if defined(R2_BUILT_AVX2) && defined(TARGET_X86)
#define WITH_AVX2
#endif

/* The best that the CPU has, or the lesser one that $RIGID2D_SIMD names. Worlds and shapes ask once, when made. */
Backend r2i_backend(void);

/* A file named *_kernel.c is compiled once per back end, and defines KERNEL(name). Its header says
   DECLARE_KERNEL(result, name, (parameters)), and other files call CALL_KERNEL(backend, name)(arguments). */
#define KERNEL(name) KERNEL_FOR(name, R2_BACKEND)
#define KERNEL_FOR(name, backend) KERNEL_JOINED(name, backend)
#define KERNEL_JOINED(name, backend) name##_##backend

#if defined(WITH_AVX2)
#define DECLARE_KERNEL(result, name, parameters) \
  result name##_scalar parameters; \
  result name##_simd128 parameters; \
  result name##_avx2 parameters
#define CALL_KERNEL(backend, name) \
  ((backend) == BACKEND_AVX2 ? name##_avx2 : (backend) == BACKEND_SIMD128 ? name##_simd128 : name##_scalar)
#elif defined(WITH_SIMD128)
#define DECLARE_KERNEL(result, name, parameters) \
  result name##_scalar parameters; \
  result name##_simd128 parameters
#define CALL_KERNEL(backend, name) ((backend) == BACKEND_SIMD128 ? name##_simd128 : name##_scalar)
#else
#define DECLARE_KERNEL(result, name, parameters) result name##_scalar parameters
#define CALL_KERNEL(backend, name) ((void)(backend), name##_scalar)
#endif
