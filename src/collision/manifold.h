/* Where two convex pieces touch: separating axes, then clipping, for eight pairs at a time. */
#pragma once

#include "shape/shape.h"

/* Pairs of one kind are collided together. Within a pair, `a` has at least as many corners as `b`. The polygon kinds
   share a kernel, and differ only in how many corners a batch must loop over. */
typedef enum PairKind {
  PAIR_CIRCLES,
  PAIR_POLYGON_CIRCLE,
  PAIR_SEGMENTS,
  PAIR_QUADS,
  PAIR_POLYGONS,
  PAIR_LARGE_POLYGONS,
  PAIR_KINDS
} PairKind;

static inline PairKind pair_kind(int corners_a, int corners_b) {
  if (corners_b == 1) return corners_a == 1 ? PAIR_CIRCLES : PAIR_POLYGON_CIRCLE;
  return (PairKind)(PAIR_SEGMENTS + (corners_a > 2) + (corners_a > 4) + (corners_a > 8));
}

typedef struct PiecePair {
  float cos_a, sin_a, cos_b, sin_b;
  float offset_x, offset_y; /* from a's origin to b's, along the world's axes */
  float radius_a, radius_b;
  const Face *faces[2];
  int counts[2];
} PiecePair;

typedef struct ManifoldPoint {
  float x, y;       /* midway between the surfaces; from a's origin, along the world's axes */
  float separation; /* along the normal; negative in overlap */
  float unused;
} ManifoldPoint;

/* The separation of a point that does not exist. */
#define NO_SEPARATION 1e30F

/* The points run in the direction to the left of the normal. The first exists always, however far apart the pieces. */
typedef struct Manifold {
  float normal_x, normal_y; /* from a to b */
  float clearance;          /* no more than the distance; in overlap, minus the depth */
  float unused;
  ManifoldPoint points[2];
} Manifold;

/* `frame_a` and `frame_b` place the pieces' shapes. */
static inline PiecePair piece_pair(const Piece *a, Frame frame_a, const Piece *b, Frame frame_b) {
  Vec offset = vec_sub(to_world(frame_b, b->origin), to_world(frame_a, a->origin));
  return (PiecePair){(float)frame_a.rotation.cos,
                     (float)frame_a.rotation.sin,
                     (float)frame_b.rotation.cos,
                     (float)frame_b.rotation.sin,
                     (float)offset.x,
                     (float)offset.y,
                     a->radius,
                     b->radius,
                     {a->faces, b->faces},
                     {a->count, b->count}};
}

/* Both arrays have room for `count` rounded up to a multiple of 8; the spare pairs are overwritten. */
DECLARE_KERNEL(void, r2i_collide_pairs, (PairKind kind, PiecePair *pairs, Manifold *manifolds, int count));
