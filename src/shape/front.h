/* Makes triangles behind a scan line that moves from left to right. Edges divide that line into intervals, solid and
   empty. In a solid one, the area that has no triangles yet is bounded on the left by a front: a chain of points from
   the interval's lower edge to its upper, which bulges to the right. Each new point makes a triangle with every link
   of the front that it can see. This is the triangulation of monotone polygons (Garey, Johnson, Preparata and Tarjan),
   done while they are being found. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"

typedef struct FrontNode {
  int point, below, above;
} FrontNode;

/* Indices of nodes. */
typedef struct Front {
  int bottom, top, rightmost;
} Front;

typedef struct Fronts {
  const Vec *points;
  ARRAY(FrontNode) nodes;
  IntArray triangles; /* three points each, counter-clockwise */
} Fronts;

/* Makes room for `nodes` more, and for all the triangles that they can cut. Splitting takes three, the others one. */
bool r2i_reserve_fronts(Memory *memory, Fronts *fronts, int nodes);
Front r2i_start_front(Fronts *fronts, int point);
/* For a point on the interval's lower edge, and on its upper. */
void r2i_extend_front_down(Fronts *fronts, Front *front, int point);
void r2i_extend_front_up(Fronts *fronts, Front *front, int point);
/* For a point within the interval. Leaves the part below it in `front`, and returns the part above. */
Front r2i_split_front(Fronts *fronts, Front *front, int point);
/* Of two fronts that were each just extended to the point where they meet. */
Front r2i_join_fronts(Fronts *fronts, Front lower, Front upper);
