/* Eight boxes at once. */
#pragma once

#include "base/vec.h"
#include "simd/wide.h"

typedef struct WideBox {
  Wide min_x, min_y, max_x, max_y;
} WideBox;

ALWAYS_INLINE WideBox wb_all(Box box) {
  return (WideBox){w_all(box.min_x), w_all(box.min_y), w_all(box.max_x), w_all(box.max_y)};
}

/* As boxes_overlap. */
ALWAYS_INLINE Mask wb_overlap(WideBox a, WideBox b) {
  return m_and(m_and(w_less_equal(a.min_x, b.max_x), w_less_equal(b.min_x, a.max_x)),
               m_and(w_less_equal(a.min_y, b.max_y), w_less_equal(b.min_y, a.max_y)));
}
