/* Moving records in and out of lanes, for back ends that transpose each half of the wide type by itself. */
#pragma once

ALWAYS_INLINE Wide4 w_read_records(const float *const *at) {
  return transposed((Wide4){read_halves(at[0], at[4]), read_halves(at[1], at[5]), read_halves(at[2], at[6]),
                            read_halves(at[3], at[7])});
}

ALWAYS_INLINE void w_write_records(float *const *at, Wide4 values) {
  Wide4 rows = transposed(values);
  write_halves(at[0], at[4], rows.x);
  write_halves(at[1], at[5], rows.y);
  write_halves(at[2], at[6], rows.z);
  write_halves(at[3], at[7], rows.w);
}
