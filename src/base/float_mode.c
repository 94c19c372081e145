#include "base/float_mode.h"

#include "base/compiler.h"
#include "base/target.h"

/* Each platform has a way to read and write its mode, the standard one, and the bits that only record what happened. */
#if defined(TARGET_X86)
#include <xmmintrin.h>

enum { STANDARD_MODE = 0x1f80, STATUS_BITS = 0x3f };
static uint64_t read_mode(void) { return _mm_getcsr(); }
static void write_mode(uint64_t mode) { _mm_setcsr((unsigned)mode); }
#elif defined(__aarch64__)
enum { STANDARD_MODE = 0, STATUS_BITS = 0 };
static uint64_t read_mode(void) {
  uint64_t mode;
  __asm__ volatile("mrs %0, fpcr" : "=r"(mode));
  return mode;
}
static void write_mode(uint64_t mode) { __asm__ volatile("msr fpcr, %0" : : "r"(mode) : "memory"); }
#elif defined(__arm__) && defined(__ARM_FP)
#define STANDARD_MODE 0
#define STATUS_BITS 0xf800009fU
static uint64_t read_mode(void) {
  uint32_t mode;
  __asm__ volatile("vmrs %0, fpscr" : "=r"(mode));
  return mode;
}
static void write_mode(uint64_t mode) { __asm__ volatile("vmsr fpscr, %0" : : "r"((uint32_t)mode) : "memory"); }
#else
#include <fenv.h>

/* Standard C can set only the rounding. WebAssembly has no other mode. */
enum { STANDARD_MODE = FE_TONEAREST, STATUS_BITS = 0 };
static uint64_t read_mode(void) { return (uint64_t)fegetround(); }
static void write_mode(uint64_t mode) { fesetround((int)mode); }
#endif

bool r2i_float_mode_is_standard(void) { return (read_mode() & ~(uint64_t)STATUS_BITS) == STANDARD_MODE; }

/* A compiler does not know that arithmetic depends on the mode, and would move it across these if it saw inside. */
NEVER_INLINE uint64_t r2i_standard_float_mode(void) {
  uint64_t mode = read_mode();
  write_mode(STANDARD_MODE);
  return mode;
}

NEVER_INLINE void r2i_restore_float_mode(uint64_t mode) { write_mode(mode); }
