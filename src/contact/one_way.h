/* A one-way collider is solid only to what comes from its side. That is decided when a contact is made, and holds until
   the contact ends: a contact that is passing has CONTACT_PASSING and no colour. */
#pragma once

#include "collision/touch.h"
#include "contact/contact_filter.h"
#include "model/colors.h"

/* One piece of a pair, and what it belongs to. */
typedef struct ColliderPiece {
  const Body *body;
  const Collider *collider;
  PlacedPiece placed;
} ColliderPiece;

static inline ColliderPiece collider_piece_of(const r2_world *world, const Collider *collider, const Piece *piece) {
  const Body *body = body_at(world, collider->body);
  return (ColliderPiece){body, collider, {piece, body_frame(body)}};
}

static inline ColliderPiece pair_collider_piece(const r2_world *world, PairKey key, int side) {
  return collider_piece_of(world, pair_collider(world, key, side), pair_piece(world, key, side));
}

static inline bool same_collider_piece(ColliderPiece a, ColliderPiece b) {
  return a.collider == b.collider && a.placed.piece == b.placed.piece;
}
static inline bool is_one_way(const Collider *collider) { return collider->flags & COLLIDER_ONE_WAY; }

/* The rule, for something that arrives from clear of the piece. `rotation` is that of the one-way's body, `normal`
   points out of the piece, and `motion` is the other's, relative to it and of any length. */
bool r2i_one_way_stops(const Collider *one_way, Rotation rotation, const Piece *piece, Vec normal, Vec motion);

/* Whether the touch is on a seam within a thick one-way, which is nothing to land on. */
bool r2i_is_inside_one_way(const r2_world *world, const Collider *one_way, Frame frame, const Touch *touch);

/* Whether part of the body is passing through this piece, one level with it, or one that joins it at `point`. Then all
   of it passes. */
bool r2i_is_crossing_level(const r2_world *world, ColliderPiece platform, const Body *visitor, Vec point, Vec normal);

/* Decides for a pair that has no contact. It may move the touch to the face that the visitor came through. */
FilterResult r2i_meet_one_way(const r2_world *world, ColliderPiece platform, ColliderPiece visitor, Touch *touch);
/* For a solid contact: whether the visitor has slid off the solid side, so that the contact must end. */
bool r2i_has_left_one_way(const r2_world *world, ColliderPiece platform, const Touch *touch);
/* What the pair's contact says, or would say if it were made now. */
bool r2i_one_way_is_solid(const r2_world *world, ColliderPiece platform, ColliderPiece visitor);
