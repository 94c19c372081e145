/* Every operation must be rounded once, to its own type, or platforms disagree. cmake/compile.cmake asks for that. This
   header refuses a build that has not got it, where the compiler lets it tell. */
#pragma once

#include <float.h>

/* 16 differs from 0 only for _Float16. */
#if FLT_EVAL_METHOD != 0 && FLT_EVAL_METHOD != 16
#error \
    "rigid2d needs floats evaluated in their own width, which x87 does not do. On 32-bit x86, use -msse2 -mfpmath=sse."
#endif

#if defined(__FAST_MATH__) || defined(_M_FP_FAST) || defined(__ASSOCIATIVE_MATH__) || defined(__RECIPROCAL_MATH__) || \
    (defined(__FINITE_MATH_ONLY__) && __FINITE_MATH_ONLY__)
#error "rigid2d must be compiled without fast-math."
#endif

_Static_assert(sizeof 0.1 == sizeof(double), "rigid2d must be compiled without -fsingle-precision-constant.");

/* No fused multiply-add. gcc has no such pragma, and relies on its flags. */
#if defined(__clang__)
#pragma STDC FP_CONTRACT OFF
#elif defined(_MSC_VER)
#pragma fp_contract(off)
#endif
