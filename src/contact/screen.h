/* What a manifold cannot know from its two pieces: joins in terrain, the side of a chain, and one-way colliders. */
#pragma once

#include "collision/manifold.h"
#include "model/world.h"

typedef enum Verdict {
  VERDICT_KEEP,
  VERDICT_DROP, /* no contact; it must be screened again in the next step, however little it moves */
  VERDICT_PASS  /* a contact with CONTACT_PASSING; an existing contact gets this only if it has that already */
} Verdict;

/* For a new manifold within the margin, of a pair with a screened proxy. It may rewrite the manifold. `contact` is the
   pair's, with the rows of its last manifold, or NONE. The static tree must be up to date.

   Threads may screen together: of other contacts this reads only the keys, the lists and the colours. */
Verdict r2i_screen(const r2_world *world, PairKey key, int contact, Manifold *manifold);
