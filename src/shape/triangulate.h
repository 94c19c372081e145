/* Checks a set of rings and cuts what they enclose into triangles, in one pass of O(n log n). Rings may touch, at a
   point or along an edge, but may not cross. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"

/* Edge n runs from point n to point next[n], with the solid on its left. It has a length. */
typedef struct Rings {
  const Vec *points; /* as flushed_to_zero leaves them */
  const int *next;
  int count;
} Rings;

typedef enum FlawKind {
  FLAW_NONE,
  FLAW_CROSSING, /* of `edge` and `other_edge` */
  FLAW_WINDING,  /* beside `edge`, from `where` on, is an area that is enclosed twice or taken away twice */
  FLAW_RETRACED, /* too many edges lie along `edge`, from `where` on */
  FLAW_NO_MEMORY
} FlawKind;

typedef struct Flaw {
  FlawKind kind;
  int edge, other_edge;
  Vec where;
} Flaw;

/* Without a flaw, fills an empty array with three points for each triangle, counter-clockwise. Of points at one place,
   it uses only one. */
Flaw r2i_triangulate(Memory *memory, Rings rings, IntArray *triangles);
