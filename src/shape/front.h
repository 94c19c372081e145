/* The triangles that a sweep from left to right leaves behind it. Within each solid gap between two edges, what is not
   yet cut is bounded on the left by a front: a line of points from the lower edge to the upper that bulges to the
   right. Each new point cuts off all that it can see. This is the triangulation of monotone polygons (Garey, Johnson,
   Preparata and Tarjan), done as they are found. */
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
/* For a point on the gap's lower edge, and on its upper. */
void r2i_extend_front_down(Fronts *fronts, Front *front, int point);
void r2i_extend_front_up(Fronts *fronts, Front *front, int point);
/* For a point within the gap. Leaves the part below it in `front`, and returns the part above. */
Front r2i_split_front(Fronts *fronts, Front *front, int point);
/* Of two fronts that were each just extended to the point where they meet. */
Front r2i_join_fronts(Fronts *fronts, Front lower, Front upper);
