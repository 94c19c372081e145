/* Searching a Tree, eight boxes at a time. A search may visit items that the exact test then rejects, but never misses
   one that it would accept. */
#pragma once

#include "base/cpu.h"
#include "base/tree.h"

/* Returns whether to go on. */
typedef bool TreeVisitor(void *context, int item);
/* Returns the largest fraction that still matters: `limit` to go on as before, less to shorten the cast, or a negative
   number to stop. Items at exactly the limit are still visited, so that the caller can break ties. */
typedef double TreeCastVisitor(void *context, int item, double limit);
/* Likewise, with distances. */
typedef double TreeNearVisitor(void *context, int item, double limit);

/* A box of half sizes `extent` (zero for a ray) whose centre goes from `origin` to origin + motion. */
typedef struct TreeCast {
  Vec origin, motion, extent;
} TreeCast;

static inline TreeCast tree_cast_of(r2_aabb bounds, Vec motion) {
  Vec half = vec_scale(vec_sub(bounds.max, bounds.min), 0.5);
  return (TreeCast){vec_add(bounds.min, half), motion, half};
}

/* Visits exactly the items for which boxes_overlap holds. Returns false if the visitor stopped it. */
DECLARE_KERNEL(bool, r2i_tree_overlap, (const Tree *tree, Box box, TreeVisitor *visit, void *context));
/* These two visit roughly the nearest first, and return the last limit. */
DECLARE_KERNEL(double, r2i_tree_cast,
               (const Tree *tree, const TreeCast *cast, double limit, TreeCastVisitor *visit, void *context));
DECLARE_KERNEL(double, r2i_tree_near,
               (const Tree *tree, Vec point, double limit, TreeNearVisitor *visit, void *context));
