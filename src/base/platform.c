#if defined(__linux__) && !defined(_DEFAULT_SOURCE)
#define _DEFAULT_SOURCE /* for madvise */
#endif

#include "base/platform.h"

#if defined(_WIN32)
#include <windows.h>

double r2i_milliseconds(void) {
  LARGE_INTEGER ticks, per_second;
  QueryPerformanceCounter(&ticks);
  QueryPerformanceFrequency(&per_second);
  return (double)ticks.QuadPart * 1e3 / (double)per_second.QuadPart;
}
#else
#include <time.h>

double r2i_milliseconds(void) {
  struct timespec now;
  clock_gettime(CLOCK_MONOTONIC, &now);
  return (double)now.tv_sec * 1e3 + (double)now.tv_nsec * 1e-6;
}
#endif

#if defined(__linux__)
#include <sys/mman.h>

void r2i_prefer_huge_pages(void *block, size_t size) {
  const size_t page = (size_t)2 << 20, lead = -(uintptr_t)block % page;
  if (size >= lead + page) madvise((char *)block + lead, (size - lead) / page * page, MADV_HUGEPAGE);
}
#else
void r2i_prefer_huge_pages(void *block, size_t size) {
  (void)block;
  (void)size;
}
#endif

#if defined(__x86_64__) || defined(_M_X64)
#include <xmmintrin.h>

enum { STANDARD_MXCSR = 0x1f80 };

uint64_t r2i_standard_float_mode(void) {
  uint64_t mode = _mm_getcsr();
  _mm_setcsr(STANDARD_MXCSR);
  return mode;
}

void r2i_restore_float_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
uint64_t r2i_standard_float_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  r2i_restore_float_mode(0);
  return mode;
}

void r2i_restore_float_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#else
#include <fenv.h>

uint64_t r2i_standard_float_mode(void) {
  int mode = fegetround();
  fesetround(FE_TONEAREST);
  return (uint64_t)mode;
}

void r2i_restore_float_mode(uint64_t mode) { fesetround((int)mode); }
#endif
