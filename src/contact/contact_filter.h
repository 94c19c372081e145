/* What a manifold cannot know from its two pieces: seams in terrain, the side of a chain, and one-way colliders. */
#pragma once

#include "collision/manifold.h"
#include "model/world.h"

typedef enum FilterResult {
  FILTER_KEEP,
  FILTER_DROP, /* no contact; it must be filtered again in the next step, however little it moves */
  FILTER_PASS  /* a contact with CONTACT_PASSING; an existing contact gets this only if it has that already */
} FilterResult;

/* For a new manifold within the margin, of a pair with PROXY_NEEDS_FILTER. It may rewrite the manifold. `contact` is
   the pair's, with the rows of its last manifold, or NONE. The static tree must be up to date.

   Threads may filter together: of other contacts this reads only the keys, the lists and the colours. */
FilterResult r2i_filter_contact(const r2_world *world, PairKey key, int contact, Manifold *manifold);
