/* The vertical line of a plane scan ("sweep line" in the literature), which stops at points in order of x and then y.
   It holds the edges that it crosses, from bottom to top, in a treap. They may touch but must not have crossed. */
#pragma once

#include "base/compiler.h"
#include "shape/orientation.h"

typedef struct ScanEdge {
  int left, right; /* points, in the scan's order */
  int children[2]; /* in the treap: below, above */
} ScanEdge;

typedef struct ScanLine {
  const Vec *points;
  ScanEdge *edges;
  /* Treaps of the edges below the present point, through it and above it. */
  int lower, through, upper;
  int below, above; /* the nearest edges that miss the present point, or NONE */
} ScanLine;

static inline ScanLine empty_scan_line(const Vec *points, ScanEdge *edges) {
  return (ScanLine){points, edges, NONE, NONE, NONE, NONE, NONE};
}

/* 1 where the point is above the edge, -1 where it is below, and 0 on its line. */
static inline int side_of_edge(const ScanLine *line, int edge, int point) {
  Vec right = line->points[line->edges[edge].right];
  if (vec_equal(right, line->points[point])) return 0;
  return orientation(line->points[line->edges[edge].left], right, line->points[point]);
}

/* At each point: move there, take every edge that arrives, then put in those that leave, from bottom to top. */
void r2i_scan_move_to(ScanLine *line, int point);
/* Removes and returns the lowest edge through the present point, or NONE. */
int r2i_scan_take(ScanLine *line);
void r2i_scan_put(ScanLine *line, int edge);
