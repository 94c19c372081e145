/* The one mechanism behind split, subtract, union, intersect and r2_shape_outlines. It lays two sets of rings over each
   other, and traces the regions in which their two winding numbers satisfy a rule.

   1. overlay.c rounds all points to a grid of 2^44 steps. Coordinates are then whole numbers held in doubles, on which
      every test of sidedness is exact.
   2. noding.c splits the edges until they meet only at their ends.
   3. trace.c finds the winding numbers with a scan line, and follows the edges where the rule's answer changes. */
#pragma once

#include "base/error.h"
#include "shape/rings.h"

/* In grid steps. A point this near an edge or another point was meant to be on it, and is put there. */
#define WELD_DISTANCE 64.0

/* In grid coordinates. */
typedef struct OverlayEdge {
  Vec from, to;
  int operand; /* 0 or 1: the winding number that is one higher on its left */
} OverlayEdge;

typedef ARRAY(OverlayEdge) OverlayEdges;

typedef struct Overlay {
  Memory *memory;
  r2_error *error;
  double step; /* of the grid: a power of two */
  Vec center;  /* in whole steps; grid coordinates count from here */
  OverlayEdges edges;
} Overlay;

static inline Vec from_grid(const Overlay *overlay, Vec point) {
  return vec_scale(vec_add(point, overlay->center), overlay->step);
}

/* Steps 1 and 2. Free `edges` afterwards, even if it fails. */
r2_status r2i_overlay(Overlay *overlay, const RingList operands[2]);
r2_status r2i_node_edges(Overlay *overlay);
r2_status r2i_check_edge_count(r2_error *error, int64_t count);

/* The distinct ends of some edges. All zero is empty. */
typedef struct Vertices {
  ARRAY(Vec) points; /* by x, then y */
  IntArray of_ends;  /* at 2n and 2n + 1, the points where edge n starts and ends */
} Vertices;

bool r2i_find_vertices(Memory *memory, const OverlayEdges *edges, Vertices *vertices);

static inline void free_vertices(Memory *memory, Vertices *vertices) {
  array_free(memory, vertices->points);
  array_free(memory, vertices->of_ends);
}

typedef bool FillRule(int winding_0, int winding_1);

/* Simple rings, out of the grid again, with the solid on their left. A part is connected through more than points. All
   zero is empty. */
typedef struct Traced {
  RingList rings;
  IntArray outers; /* for each ring, the outer ring of its part; that is itself unless it is a hole */
} Traced;

/* Step 3. Parts come in the order of their leftmost points. Free the result even if this fails, which it does only for
   want of memory. */
bool r2i_trace(const Overlay *overlay, FillRule *is_solid, Traced *traced);
