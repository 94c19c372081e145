/* No sequence of calls may break a world's invariants. */
#include "fuzz/api_driver.h"

#include <stdio.h>
#include <stdlib.h>

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  const char *fault = drive_api(data, size);
  if (!fault) return 0;
  (void)fprintf(stderr, "does not hold: %s\n", fault);
  abort();
}
