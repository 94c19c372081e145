/* Closed rings of points: a shape's boundary, and what cutting takes and gives. */
#pragma once

#include "shape/shape.h"

/* As array_reserve_more, for scratch arrays: those grow by doubling, since they are soon freed. */
#define array_reserve_doubling(memory, array, more) \
  ((int64_t)(array).count + (more) <= (array).capacity || \
   array_reserve_more(memory, array, (int64_t)(array).count + (more)))

/* All zero is empty. Each function that returns a bool fails only for want of memory. */
typedef struct RingList {
  ARRAY(Vec) points; /* of each ring in turn */
  IntArray ends;     /* for each ring, the index after its last point */
} RingList;

static inline int ring_start(const RingList *rings, int ring) { return ring > 0 ? rings->ends.items[ring - 1] : 0; }

static inline r2_ring ring_at(const RingList *rings, int ring) {
  int start = ring_start(rings, ring);
  return (r2_ring){rings->points.items + start, rings->ends.items[ring] - start};
}

/* Makes room for one more ring. Push its points, then end it. */
static inline bool reserve_ring(Memory *memory, RingList *rings, int points) {
  return array_reserve_doubling(memory, rings->points, points) && array_reserve_doubling(memory, rings->ends, 1);
}

static inline void end_ring(RingList *rings) { array_push(rings->ends, rings->points.count); }

static inline void free_rings(Memory *memory, RingList *rings) {
  array_free(memory, rings->points);
  array_free(memory, rings->ends);
}

/* A full circle becomes this many edges, whose corners lie on it. They stay within 0.13% of its radius, and enclose all
   but 0.17% of its area. */
enum { EDGES_PER_CIRCLE = 64 };

/* Adds a piece as one counter-clockwise ring, with its round parts as edges. */
bool r2i_add_piece_ring(Memory *memory, RingList *rings, const Piece *piece);
/* Adds rings that have the solid on their left: an outline's own, the outer one first, or else one for each piece that
   has an area. */
bool r2i_add_boundary(Memory *memory, RingList *rings, const r2_shape *shape);
/* Keeps of each ring what lies to the left of a line (Sutherland and Hodgman). Points on that side keep their winding
   numbers, but edges may overlap along the line. */
bool r2i_clip_rings(Memory *memory, RingList *rings, Vec origin, Vec direction);
