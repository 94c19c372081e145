/* Building an r2_shape_list. */
#pragma once

#include "base/error.h"
#include "shape/shape.h"

struct r2_shape_list {
  Memory memory;
  ARRAY(r2_shape *) shapes; /* a reference to each */
};

r2_status r2i_new_shape_list(r2_allocator allocator, r2_shape_list **list, r2_error *error);
/* Makes a shape with the list's allocator, and adds it. */
r2_status r2i_add_to_list(r2_shape_list *list, r2_shape_def def, r2_error *error);

/* Hands the list to the caller if all went well, and otherwise destroys it. */
static inline r2_status finish_list(r2_status status, r2_shape_list *list, r2_shape_list **result) {
  if (status == R2_OK)
    *result = list;
  else
    r2_shape_list_destroy(list);
  return status;
}
