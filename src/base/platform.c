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
