/* A world's records in the order of their ids, which is the order of a hash and of a save. */
#pragma once

#include "save/fields.h"

typedef ARRAY(BegunPair) BegunPairs;

/* The lists of bodies, colliders and joints last until the world changes. */
typedef struct IdListing {
  const DirectoryEntry *bodies, *colliders, *joints;
  ARRAY(SortEntry) contacts;
  BegunPairs contact_pairs, overlaps;
  /* Only for a save: the distinct shapes in the order of their first use, and each listed collider's among them. */
  IntArray first_users; /* the slots of colliders */
  IntArray shape_numbers;
} IdListing;

/* Within its shape. */
static inline int piece_number(const r2_world *world, PairKey key, int side) {
  return r2i_piece_number(pair_collider(world, key, side)->shape, pair_piece(world, key, side));
}

/* They return false without memory. Free the listing either way. */
bool r2i_make_listing(r2_world *world, IdListing *listing);
bool r2i_number_shapes(r2_world *world, IdListing *listing);
void r2i_free_listing(r2_world *world, IdListing *listing);
