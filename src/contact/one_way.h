/* One-way colliders. One rule says whether a one-way stops what arrives at it: contacts, sweeps, casts and characters
   all ask r2i_one_way_rule. Contacts then remember the answer until they end: one that is passing through has
   CONTACT_PASSING and no colour. */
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

/* ---- one_way.c: the rule ---- */

/* A visitor at the moment when it touches one piece of a one-way. Both are placed as they are at that moment. */
typedef struct Arrival {
  const Collider *one_way;
  PlacedPiece platform;
  PlacedPiece visitor; /* without a piece for a ray */
  Vec point, normal;   /* on the platform, and out of it */
  Vec motion;          /* the visitor's, relative to the platform and of any length */
  /* What the visitor is crossing already: the pieces that `body` has passing contacts with, or where that is NULL,
     those that the visitor overlaps by more than `depth`. */
  const Body *body;
  double depth;
} Arrival;

typedef enum OneWayAnswer {
  ONE_WAY_OPEN,     /* the touch is on the back, an end or a seam */
  ONE_WAY_CROSSING, /* it is on the solid side, but the visitor is part of the way through that surface */
  ONE_WAY_SOLID
} OneWayAnswer;

/* The static tree must be up to date. It only reads, so threads may ask together. */
OneWayAnswer r2i_one_way_rule(const r2_world *world, const Arrival *arrival);
/* Whether a surface with this outward normal is on the solid side. `rotation` is that of the one-way's body. */
bool r2i_faces_solid_side(const Collider *one_way, Rotation rotation, Vec normal);
/* The rule for a character, which keeps no contacts with what it crosses. `distance` is its separation from
   the piece. */
bool r2i_one_way_stops_character(const r2_world *world, const Character *character, const Arrival *arrival,
                                 double distance);

/* ---- one_way_contacts.c: the rule, for pieces that may have sunk in before they are looked at ---- */

/* Decides for a pair that has no contact. It may move the touch to the face that the visitor came through. */
FilterResult r2i_meet_one_way(const r2_world *world, ColliderPiece platform, ColliderPiece visitor, Touch *touch);
/* For a solid contact: whether the visitor has slid off the solid side, so that the contact must end. */
bool r2i_has_left_one_way(const r2_world *world, ColliderPiece platform, ColliderPiece visitor, const Touch *touch);
/* What the pair's contact says, or would say if it were made now. */
bool r2i_one_way_is_solid(const r2_world *world, ColliderPiece platform, ColliderPiece visitor);
