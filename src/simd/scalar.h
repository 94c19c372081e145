/* The wide type in plain C: the reference for the other back ends, and the one for every other CPU. See wide.h. */
#pragma once

#include <math.h>

typedef struct Wide {
  float lane[LANES];
} Wide;
typedef unsigned Mask;
typedef struct Wide4 {
  Wide x, y, z, w;
} Wide4;

#define RETURN_EACH_LANE(expression) \
  Wide result; \
  for (int i = 0; i < LANES; i++) result.lane[i] = (expression); \
  return result

#define RETURN_LANES_WHERE(condition) \
  Mask result = 0; \
  for (int i = 0; i < LANES; i++) result |= (Mask)(condition) << i; \
  return result

static inline Wide w_all(float value) { RETURN_EACH_LANE(value); }
static inline Wide w_load(const float *values) { RETURN_EACH_LANE(values[i]); }
static inline Wide w_add(Wide a, Wide b) { RETURN_EACH_LANE(a.lane[i] + b.lane[i]); }
static inline Wide w_sub(Wide a, Wide b) { RETURN_EACH_LANE(a.lane[i] - b.lane[i]); }
static inline Wide w_mul(Wide a, Wide b) { RETURN_EACH_LANE(a.lane[i] * b.lane[i]); }
static inline Wide w_div(Wide a, Wide b) { RETURN_EACH_LANE(a.lane[i] / b.lane[i]); }
static inline Wide w_sqrt(Wide a) { RETURN_EACH_LANE(sqrtf(a.lane[i])); }
static inline Wide w_abs(Wide a) { RETURN_EACH_LANE(fabsf(a.lane[i])); }
static inline Wide w_neg(Wide a) { RETURN_EACH_LANE(-a.lane[i]); }
static inline Wide w_min(Wide a, Wide b) { RETURN_EACH_LANE(a.lane[i] < b.lane[i] ? a.lane[i] : b.lane[i]); }
static inline Wide w_max(Wide a, Wide b) { RETURN_EACH_LANE(a.lane[i] > b.lane[i] ? a.lane[i] : b.lane[i]); }
static inline Mask w_less(Wide a, Wide b) { RETURN_LANES_WHERE(a.lane[i] < b.lane[i]); }
static inline Mask w_less_equal(Wide a, Wide b) { RETURN_LANES_WHERE(a.lane[i] <= b.lane[i]); }
static inline Wide w_select(Mask mask, Wide yes, Wide no) {
  RETURN_EACH_LANE(mask >> i & 1 ? yes.lane[i] : no.lane[i]);
}
static inline Mask m_and(Mask a, Mask b) { return a & b; }
static inline Mask m_or(Mask a, Mask b) { return a | b; }
static inline Mask m_and_not(Mask a, Mask b) { return a & ~b; }
static inline unsigned m_bits(Mask a) { return a; }

static inline void w_store(float *values, Wide a) {
  for (int i = 0; i < LANES; i++) values[i] = a.lane[i];
}

static inline Wide read_field(const float *const *at, int field) { RETURN_EACH_LANE(at[i][field]); }

static inline Wide4 w_read_records(const float *const *at) {
  return (Wide4){read_field(at, 0), read_field(at, 1), read_field(at, 2), read_field(at, 3)};
}

static inline void w_write_records(float *const *at, Wide4 values) {
  for (int i = 0; i < LANES; i++) {
    at[i][0] = values.x.lane[i];
    at[i][1] = values.y.lane[i];
    at[i][2] = values.z.lane[i];
    at[i][3] = values.w.lane[i];
  }
}
