/* Checks of the engine's own conventions, never of a caller's input. They are active where R2_ASSERTS is defined: in
   debug, sanitizer and fuzz builds, and with the CMake option RIGID2D_ASSERTS. */
#pragma once

/* Prints what failed to stderr, and aborts. */
_Noreturn void r2i_assertion_failed(const char *condition, const char *file, int line);

/* An expression of type void. Without R2_ASSERTS the condition is compiled but not evaluated, so it must have no side
   effects. */
#ifdef R2_ASSERTS
#define R2_ASSERT(condition) ((condition) ? (void)0 : r2i_assertion_failed(#condition, __FILE__, __LINE__))
#else
#define R2_ASSERT(condition) ((void)sizeof(!(condition)))
#endif
