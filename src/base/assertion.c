#include "base/assertion.h"

#include <stdio.h>
#include <stdlib.h>

void r2i_assertion_failed(const char *condition, const char *file, int line) {
  (void)fprintf(stderr, "rigid2d: %s:%d: assertion failed: %s\n", file, line, condition);
  abort();
}
