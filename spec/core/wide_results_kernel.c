#include "simd/wide.h"
#include "wide_results.h"

void KERNEL(operate_on_lanes)(const Lanes *lanes_a, const Lanes *lanes_b, WideResults *results) {
  Wide a = w_get(lanes_a), b = w_get(lanes_b);
  w_put(&results->sum, w_add(a, b));
  w_put(&results->difference, w_sub(a, b));
  w_put(&results->product, w_mul(a, b));
  w_put(&results->quotient, w_div(a, b));
  w_put(&results->root, w_sqrt(a));
  w_put(&results->magnitude, w_abs(a));
  w_put(&results->negation, w_neg(a));
  w_put(&results->least, w_min(a, b));
  w_put(&results->greatest, w_max(a, b));
  w_put(&results->selected, w_select(w_positive(a), a, b));
  results->less = m_bits(w_less(a, b));
  results->less_equal = m_bits(w_less_equal(a, b));
  results->both = m_bits(m_and(w_less(a, b), w_positive(a)));
  results->either = m_bits(m_or(w_less(a, b), w_positive(a)));
  results->only_first = m_bits(m_and_not(w_less(a, b), w_positive(a)));
}

void KERNEL(rotate_records)(float (*records)[5], const int *indices, float *firsts) {
  Wide4 fields = w_gather(records, sizeof *records, indices);
  w_store(firsts, fields.x);
  w_scatter(records, sizeof *records, indices, (Wide4){fields.y, fields.z, fields.w, fields.x});
}
