/* The processor that this file is being compiled for. Only the compiler knows it: a build may be for another machine,
   or, on macOS, for two at once. cmake/target.cmake asks through this header too. */
#pragma once

#if defined(__aarch64__) || defined(_M_ARM64) || defined(_M_ARM64EC)
#define TARGET_ARM64
#elif defined(__x86_64__) || defined(__i386__) || defined(_M_X64) || defined(_M_IX86)
#define TARGET_X86
#elif defined(__wasm__)
#define TARGET_WASM
#endif

/* The 128-bit vectors that need no check at run time. 32-bit Arm has none that will do: its NEON flushes subnormals. */
#if defined(TARGET_X86)
#define SIMD128_NAME "sse2"
#elif defined(TARGET_ARM64)
#define SIMD128_NAME "neon"
#elif defined(__wasm_simd128__)
#define SIMD128_NAME "wasm"
#endif
