/* From triangles to few and compact convex pieces. */
#pragma once

#include "shape/draft.h"

/* What a Draft needs. All zero is empty. */
typedef struct Partition {
  ARRAY(Vec) corners;
  IntArray starts;
  ARRAY(Cover) covers;
} Partition;

/* Takes what r2i_triangulate gives. Free the partition even if this fails, which it does only for want of memory. */
bool r2i_partition(Memory *memory, const Vec *points, IntArray triangles, Partition *partition);
void r2i_free_partition(Memory *memory, Partition *partition);
