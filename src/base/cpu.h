/* Which back end runs, and how a kernel is named so that each back end has its own copy. */
#pragma once

typedef enum Backend { BACKEND_SCALAR, BACKEND_SSE2, BACKEND_AVX2, BACKEND_NEON, BACKEND_COUNT } Backend;

/* The best that the CPU has, or the lesser one that $RIGID2D_SIMD names. Worlds and shapes ask once, when made. */
Backend r2i_backend(void);

/* A file named *_kernel.c is compiled once per back end, and defines KERNEL(name). Its header says
   DECLARE_KERNEL(result, name, (parameters)), and other files call CALL_KERNEL(backend, name)(arguments). */
#define KERNEL(name) KERNEL_FOR(name, R2_BACKEND)
#define KERNEL_FOR(name, backend) KERNEL_JOINED(name, backend)
#define KERNEL_JOINED(name, backend) name##_##backend

#if defined(R2_HAVE_AVX2)
#define DECLARE_KERNEL(result, name, parameters) \
  result name##_scalar parameters; \
  result name##_sse2 parameters; \
  result name##_avx2 parameters
#define CALL_KERNEL(backend, name) \
  ((backend) == BACKEND_AVX2 ? name##_avx2 : (backend) == BACKEND_SSE2 ? name##_sse2 : name##_scalar)
#elif defined(R2_HAVE_NEON)
#define DECLARE_KERNEL(result, name, parameters) \
  result name##_scalar parameters; \
  result name##_neon parameters
#define CALL_KERNEL(backend, name) ((backend) == BACKEND_NEON ? name##_neon : name##_scalar)
#else
#define DECLARE_KERNEL(result, name, parameters) result name##_scalar parameters
#define CALL_KERNEL(backend, name) ((void)(backend), name##_scalar)
#endif
