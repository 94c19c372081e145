/* Failure messages, and the checks that every public call shares. A message gives the argument, its value and
   the rule. */
#pragma once

#include "base/compiler.h"
#include "base/float_mode.h"
#include "rigid2d.h"

#include <math.h>

/* Returns from the calling function unless the call gives R2_OK. */
#define TRY(call) \
  do { \
    r2_status tried = (call); \
    if (tried != R2_OK) return tried; \
  } while (0)

/* Writes the message, unless `error` is NULL. Print a double as %s of r2i_number(x).text. */
PRINTF_LIKE(2) void r2i_report(r2_error *error, const char *format, ...);
#define FAIL(error, status, ...) (r2i_report(error, __VA_ARGS__), status)

static inline r2_status out_of_memory(r2_error *error) { return FAIL(error, R2_NO_MEMORY, "not enough memory"); }

typedef struct NumberText {
  char text[32];
} NumberText;

/* The same text in every locale. */
NumberText r2i_number(double value);

void r2i_report_range(r2_error *error, const char *name, double value, double low, double high);
void r2i_report_vec(r2_error *error, const char *name, r2_vec value, double limit);

static inline r2_status check_range(r2_error *error, const char *name, double value, double low, double high) {
  if (value >= low && value <= high) return R2_OK;
  r2i_report_range(error, name, value, low, high);
  return R2_INVALID;
}

static inline r2_status check_number(r2_error *error, const char *name, double value) {
  return check_range(error, name, value, -R2_MAX_MAGNITUDE, R2_MAX_MAGNITUDE);
}

static inline r2_status check_not_negative(r2_error *error, const char *name, double value) {
  return check_range(error, name, value, 0, R2_MAX_MAGNITUDE);
}

static inline r2_status check_angle(r2_error *error, const char *name, double value) {
  return check_range(error, name, value, -R2_MAX_COORDINATE, R2_MAX_COORDINATE);
}

static inline r2_status check_vec_within(r2_error *error, const char *name, r2_vec value, double limit) {
  if (fabs(value.x) <= limit && fabs(value.y) <= limit) return R2_OK;
  r2i_report_vec(error, name, value, limit);
  return R2_INVALID;
}

static inline r2_status check_vec(r2_error *error, const char *name, r2_vec value) {
  return check_vec_within(error, name, value, R2_MAX_MAGNITUDE);
}

static inline r2_status check_point(r2_error *error, const char *name, r2_vec value) {
  return check_vec_within(error, name, value, R2_MAX_COORDINATE);
}

static inline r2_status check_given(r2_error *error, const char *name, const void *pointer) {
  return pointer ? R2_OK : FAIL(error, R2_INVALID, "%s is missing, but is required", name);
}

/* These return from a public function whose argument is NULL. Without a world, there is nowhere to put a message. */
#define REQUIRE(error, pointer) TRY(check_given(error, #pointer, pointer))
#define REQUIRE_WORLD(world) TRY((world) ? R2_OK : R2_INVALID)

/* A vector that is long enough to have a direction. */
r2_status r2i_check_direction(r2_error *error, const char *name, r2_vec value);
r2_status r2i_check_allocator(r2_error *error, const r2_allocator *allocator);
