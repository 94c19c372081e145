/* The clock and the floating-point mode. */
#pragma once

#include <stdint.h>

/* Monotonic. Only statistics read it. */
double r2i_milliseconds(void);

/* Sets rounding to nearest, with subnormals kept and traps off. Returns what r2i_restore_float_mode needs. */
uint64_t r2i_standard_float_mode(void);
void r2i_restore_float_mode(uint64_t mode);
