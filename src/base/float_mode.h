/* The processor's floating-point mode. A host may round another way, trap overflow, or flush subnormals to zero, as
   linking with -ffast-math makes it do. The engine computes only in the standard mode: rounding to nearest, with
   subnormals kept and traps off. */
#pragma once

#include <stdbool.h>
#include <stdint.h>

bool r2i_float_mode_is_standard(void);
/* Sets the standard mode. Returns what r2i_restore_float_mode needs. */
uint64_t r2i_standard_float_mode(void);
void r2i_restore_float_mode(uint64_t mode);

/* The first statement of a public function that computes, where `call` is that function with its own arguments. In the
   standard mode it does nothing. In any other it sets that mode, makes the call again, puts the host's mode back and
   returns, so the function's own returns need no care. */
#define IN_STANDARD_MODE(call) IN_STANDARD_MODE_GIVING(r2_status, call)
#define IN_STANDARD_MODE_GIVING(Result, call) \
  do { \
    if (r2i_float_mode_is_standard()) break; \
    uint64_t hosts_mode = r2i_standard_float_mode(); \
    Result call_result = (call); \
    r2i_restore_float_mode(hosts_mode); \
    return call_result; \
  } while (0)
#define IN_STANDARD_MODE_GIVING_NOTHING(call) \
  do { \
    if (r2i_float_mode_is_standard()) break; \
    uint64_t hosts_mode = r2i_standard_float_mode(); \
    (call); \
    r2i_restore_float_mode(hosts_mode); \
    return; \
  } while (0)
