#include "base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#define MIN_DIRECTION_LENGTH 1e-30

void r2i_report(r2_error *error, const char *format, ...) {
  if (!error) return;
  va_list arguments;
  va_start(arguments, format);
  (void)vsnprintf(error->message, sizeof error->message, format, arguments);
  va_end(arguments);
}

NumberText r2i_number(double value) {
  if (isnan(value)) return (NumberText){"NaN"};
  if (isinf(value)) return value > 0 ? (NumberText){"infinity"} : (NumberText){"-infinity"};
  NumberText local, plain = {{0}};
  (void)snprintf(local.text, sizeof local.text, "%.10g", value);
  /* printf writes the locale's decimal mark, which may be several bytes. Replace it with a point. */
  int length = 0;
  for (const char *c = local.text; *c; c++) {
    if (strchr("0123456789+-e", *c))
      plain.text[length++] = *c;
    else if (length == 0 || plain.text[length - 1] != '.')
      plain.text[length++] = '.';
  }
  return plain;
}

void r2i_report_range(r2_error *error, const char *name, double value, double low, double high) {
  NumberText given = r2i_number(value);
  if (!isfinite(value))
    r2i_report(error, "%s is %s, but must be a finite number", name, given.text);
  else if (value < low)
    r2i_report(error, "%s is %s, but must be at least %s", name, given.text, r2i_number(low).text);
  else
    r2i_report(error, "%s is %s, but must be at most %s", name, given.text, r2i_number(high).text);
}

void r2i_report_vec(r2_error *error, const char *name, r2_vec value, double limit) {
  NumberText x = r2i_number(value.x), y = r2i_number(value.y);
  if (!isfinite(value.x) || !isfinite(value.y))
    r2i_report(error, "%s is (%s, %s), but must be finite", name, x.text, y.text);
  else
    r2i_report(error, "%s is (%s, %s), but must be within %s of 0 on each axis", name, x.text, y.text,
               r2i_number(limit).text);
}

r2_status r2i_check_direction(r2_error *error, const char *name, r2_vec value) {
  TRY(check_vec(error, name, value));
  if (fabs(value.x) + fabs(value.y) >= MIN_DIRECTION_LENGTH) return R2_OK;
  return FAIL(error, R2_INVALID, "%s is (%s, %s), but a direction must not be zero", name, r2i_number(value.x).text,
              r2i_number(value.y).text);
}

r2_status r2i_check_allocator(r2_error *error, const r2_allocator *allocator) {
  if (!allocator->allocate == !allocator->release) return R2_OK;
  return FAIL(error, R2_INVALID, "allocator has one function, but must have both allocate and release, or neither");
}
