/* A manifold as one of its two pieces sees it, in doubles and in world space. */
#pragma once

#include "collision/distance.h"
#include "collision/manifold.h"

typedef struct PlacedPiece {
  const Piece *piece;
  Frame frame;
} PlacedPiece;

/* Between a piece of `ground` and a `visitor`. The points run in the direction to the left of the normal. */
typedef struct Touch {
  Vec normal; /* out of the ground */
  int count;
  Vec points[2]; /* on the ground's surface */
  double separations[2];
  double clearance; /* the lesser separation */
} Touch;

/* A face of a piece, moved out by its radius. */
typedef struct PlacedFace {
  Vec start, tangent, normal;
  double length;
} PlacedFace;

static inline Vec placed_center(PlacedPiece a) { return to_world(a.frame, a.piece->origin); }
static inline Separation placed_separation(PlacedPiece a, PlacedPiece b) {
  return piece_separation(a.piece, a.frame, b.piece, b.frame);
}
static inline int face_count(const Piece *piece) { return piece->count > 1 ? piece->count : 0; }
static inline double along_face(const PlacedFace *face, Vec point) {
  return vec_dot(vec_sub(point, face->start), face->tangent);
}
static inline double above_face(const PlacedFace *face, Vec point) {
  return vec_dot(vec_sub(point, face->start), face->normal);
}

/* `ground` is the manifold's side 0 or 1, and `origin` is what its points are measured from. */
Touch r2i_touch_of(const Manifold *manifold, Vec origin, int ground);
Manifold r2i_manifold_of(const Touch *touch, Vec origin, int ground);

PlacedFace r2i_placed_face(PlacedPiece placed, int face);
/* The face that has this normal, or NONE where it is that of a corner. */
int r2i_face_with_normal(PlacedPiece placed, Vec normal);
/* Whether this is the normal of a face, and the point lies in front of that face and between its ends. */
bool r2i_is_squarely_before(PlacedPiece placed, Vec normal, Vec point);
/* A point of the surface that lies farthest along a unit direction. */
Vec r2i_farthest_point(PlacedPiece placed, Vec direction);
/* The point itself, if it is inside. */
Vec r2i_nearest_point(PlacedPiece placed, Vec point);
/* The touch along a face, lengthened by `overhang` at each end. False where the visitor is not over it. */
bool r2i_clip_to_face(const PlacedFace *face, double overhang, PlacedPiece visitor, Touch *touch);

static inline Vec deepest_point(const Touch *touch) {
  return touch->points[touch->count == 2 && touch->separations[1] < touch->separations[0]];
}

/* How far the point lies beyond all of the piece, along a unit normal. */
static inline double height_above_piece(PlacedPiece placed, Vec point, Vec normal) {
  return vec_dot(vec_sub(point, r2i_farthest_point(placed, normal)), normal);
}

/* Whether the two reach equally far along a unit normal. */
static inline bool are_level(PlacedPiece a, PlacedPiece b, Vec normal, double tolerance) {
  return fabs(height_above_piece(a, r2i_farthest_point(b, normal), normal)) <= tolerance;
}
