#include "simd/tree_search.h"
#include "simd/wide_box.h"

#include <string.h>

_Static_assert((int)TREE_WIDTH == (int)LANES, "a node's boxes fill the wide type");

/* A search leaves at most seven children waiting at each level. */
enum { STACK_SIZE = (TREE_WIDTH - 1) * TREE_MAX_LEVELS + 1 };

/* Covers the few roundings, each relative to its result, between a node's box and a fraction or distance. */
#define ROUNDING (4 * (double)FLT_EPSILON)
/* Covers the roundings in doubles of the caller's exact test, relative to the coordinates. */
#define CALLERS_ROUNDING 1e-14
/* The longest distance whose square fits a float. */
#define MAX_SEPARATION 1e18F

ALWAYS_INLINE WideBox boxes_of(const TreeNode *node) {
  return (WideBox){w_load(node->min_x), w_load(node->min_y), w_load(node->max_x), w_load(node->max_y)};
}

ALWAYS_INLINE unsigned lanes_in_use(const TreeNode *node) { return (1U << node->count) - 1; }

bool KERNEL(r2i_tree_overlap)(const Tree *tree, Box box, TreeVisitor *visit, void *context) {
  if (tree->count == 0) return true;
  int stack[STACK_SIZE], waiting = 0;
  for (int index = tree->root;; index = stack[--waiting]) {
    const TreeNode *node = &tree->nodes.items[index];
    unsigned hits = m_bits(wb_overlap(boxes_of(node), wb_all(box))) & lanes_in_use(node);
    if (node->level > 0) {
      for (; hits; hits &= hits - 1) stack[waiting++] = node->children[lowest_bit(hits)];
    } else {
      for (; hits; hits &= hits - 1)
        if (!visit(context, node->children[lowest_bit(hits)])) return false;
    }
    if (waiting == 0) return true;
  }
}

/* ---- Nearest first ---- */

/* An entry of the search's stack. The high 32 bits are its distance as a float, and the low 32 a node, or ~item for an
   item. Floats that are not negative sort as their bits do, so candidates compare as integers. */
typedef uint64_t Candidate;

/* Gives a lower bound, from +0 up, on the distance to each child, and returns the lanes within the limit. */
typedef unsigned Measure(const void *query, const TreeNode *node, float limit, Lanes *distances);

ALWAYS_INLINE Candidate candidate(float distance, int reference) {
  uint32_t bits;
  memcpy(&bits, &distance, sizeof bits);
  return (uint64_t)bits << 32 | (uint32_t)reference;
}

ALWAYS_INLINE Candidate child_candidate(const TreeNode *node, const Lanes *distances, int lane) {
  return candidate(distances->lane[lane], node->children[lane] ^ -(node->level == 0));
}

/* Inserts a candidate among `count` sorted ones, farthest first, without a branch on the distances. */
ALWAYS_INLINE void push_in_order(Candidate *siblings, int count, Candidate next) {
  for (int i = 0; i < count; i++) {
    Candidate other = siblings[i];
    siblings[i] = other > next ? other : next;
    next = other > next ? next : other;
  }
  siblings[count] = next;
}

ALWAYS_INLINE float float_limit(double limit) { return float_above(min_d(limit, 1e38)) + FLT_MIN; }

ALWAYS_INLINE double visit_nearest_first(const Tree *tree, Measure *measure, const void *query, double limit,
                                         TreeCastVisitor *visit, void *context) {
  Candidate stack[STACK_SIZE];
  int waiting = 0;
  float reach = float_limit(limit);
  for (int reference = tree->root;;) {
    if (reference < 0) {
      limit = visit(context, ~reference, limit);
      if (limit < 0) return limit;
      reach = float_limit(limit);
    } else {
      const TreeNode *node = &tree->nodes.items[reference];
      Lanes distances;
      unsigned hits = measure(query, node, reach, &distances) & lanes_in_use(node);
      Candidate *siblings = stack + waiting;
      for (int count = 0; hits; hits &= hits - 1, waiting++)
        push_in_order(siblings, count++, child_candidate(node, &distances, lowest_bit(hits)));
    }
    do {
      if (waiting == 0) return limit;
    } while (stack[--waiting] > candidate(reach, NONE));
    reference = (int)(uint32_t)stack[waiting];
  }
}

/* A cast along one axis. It enters a box at (entry side - front) * entry_rate, and leaves it at (exit side - back) *
   exit_rate. Each number is rounded so as to enter early and leave late. */
typedef struct Slab {
  float front, back, entry_rate, exit_rate;
  size_t entry_side, exit_side; /* offsets in a node */
} Slab;

ALWAYS_INLINE Slab slab_of(double origin, double motion, double extent, size_t min_side, size_t max_side) {
  extent += (fabs(origin) + fabs(motion) + extent) * CALLERS_ROUNDING;
  double direction = copysign(1, motion), rate = motion == 0 ? (double)INFINITY : 1 / fabs(motion);
  bool forward = direction > 0;
  return (Slab){
      .front = (float)direction * float_above(direction * origin + extent),
      .back = (float)direction * float_below(direction * origin - extent),
      .entry_rate = (float)(direction * min_d(rate * (1 - ROUNDING), FLT_MAX)),
      .exit_rate = (float)(direction * rate * (1 + ROUNDING)),
      .entry_side = forward ? min_side : max_side,
      .exit_side = forward ? max_side : min_side,
  };
}

ALWAYS_INLINE Wide crossing(const TreeNode *node, size_t side, float from, float rate) {
  return w_mul(w_sub(w_load((const float *)((const char *)node + side)), w_all(from)), w_all(rate));
}

/* A cast that slides along a side gets 0 * infinity for its exit. That NaN is w_min's first operand, so it
   is ignored. */
ALWAYS_INLINE unsigned measure_cast(const void *query, const TreeNode *node, float limit, Lanes *fractions) {
  const Slab *slabs = query;
  Wide entry = w_zero(), exit = w_all(limit);
  UNROLL for (int axis = 0; axis < 2; axis++) {
    const Slab *slab = &slabs[axis];
    entry = w_max(crossing(node, slab->entry_side, slab->front, slab->entry_rate), entry);
    exit = w_min(crossing(node, slab->exit_side, slab->back, slab->exit_rate), exit);
  }
  w_put(fractions, entry);
  return m_bits(w_less_equal(entry, exit));
}

double KERNEL(r2i_tree_cast)(const Tree *tree, const TreeCast *cast, double limit, TreeCastVisitor *visit,
                             void *context) {
  if (tree->count == 0 || limit < 0) return limit;
  Slab slabs[2] = {
      slab_of(cast->origin.x, cast->motion.x, cast->extent.x, offsetof(TreeNode, min_x), offsetof(TreeNode, max_x)),
      slab_of(cast->origin.y, cast->motion.y, cast->extent.y, offsetof(TreeNode, min_y), offsetof(TreeNode, max_y)),
  };
  return visit_nearest_first(tree, measure_cast, slabs, limit, visit, context);
}

ALWAYS_INLINE Wide separation_between(Wide min_a, Wide max_a, Wide min_b, Wide max_b) {
  return w_clamp(w_max(w_sub(min_a, max_b), w_sub(min_b, max_a)), w_zero(), w_all(MAX_SEPARATION));
}

ALWAYS_INLINE unsigned measure_distance(const void *query, const TreeNode *node, float limit, Lanes *distances) {
  WideBox a = wb_all(*(const Box *)query), b = boxes_of(node);
  WideVec separation = {separation_between(a.min_x, a.max_x, b.min_x, b.max_x),
                        separation_between(a.min_y, a.max_y, b.min_y, b.max_y)};
  Wide distance = w_mul(wv_length(separation), w_all((float)(1 - ROUNDING)));
  w_put(distances, distance);
  return m_bits(w_less_equal(distance, w_all(limit)));
}

double KERNEL(r2i_tree_near)(const Tree *tree, Vec point, double limit, TreeNearVisitor *visit, void *context) {
  if (tree->count == 0 || limit < 0) return limit;
  Box around = box_around(aabb_grown((r2_aabb){point, point}, (fabs(point.x) + fabs(point.y)) * CALLERS_ROUNDING));
  return visit_nearest_first(tree, measure_distance, &around, limit, visit, context);
}
