/* Building a Tree at once: items are sorted along a Hilbert curve through their centres, then packed eight to a node
   (Kamel and Faloutsos, "On packing R-trees", 1993). */
#include "base/radix.h"
#include "base/tree_node.h"

#include <string.h>

enum { BATCH = 16, CELL_BITS = 16, MAX_REFINEMENTS = 8 };

/* A square grid of 2^CELL_BITS cells a side. The Hilbert curve uses only the top `levels` bits of each coordinate. */
typedef struct Grid {
  float min_x, min_y, cells_per_unit;
  int levels;
} Grid;

/* Twice the centre, as a box of no size. Halving it would not change the order. */
static Box center_of(Box box) {
  float x = box.min_x + box.max_x, y = box.min_y + box.max_y;
  return (Box){x, y, x, y};
}

static Grid grid_around(const TreeItem *items, const Keyed *order, int count) {
  Box bounds = EMPTY_BOX;
  for (int i = 0; i < count; i++) bounds = box_union(center_of(items[index_of(order[i])].box), bounds);
  float side = max_f(bounds.max_x - bounds.min_x, bounds.max_y - bounds.min_y);
  int levels = min_i(highest_bit((uint32_t)count) / 2 + 3, CELL_BITS);
  return (Grid){bounds.min_x, bounds.min_y, side > 1e-30F ? UINT16_MAX / side : 0, levels};
}

static uint16_t cell_at(float offset, float cells_per_unit) {
  return (uint16_t)min_f(max_f(offset * cells_per_unit, 0), UINT16_MAX);
}

/* Each level picks a quadrant by the top bits, then turns and mirrors the rest to suit it. Masks stand in for
   branches, so that the inner loop vectorises. */
static void find_places_on_curve(uint16_t *restrict x, uint16_t *restrict y, int levels, uint32_t *restrict places) {
  for (int level = 0; level < levels; level++) {
    for (int i = 0; i < BATCH; i++) {
      uint16_t right = (uint16_t) - (x[i] >> (CELL_BITS - 1)), top = (uint16_t) - (y[i] >> (CELL_BITS - 1));
      uint16_t change = (uint16_t)((x[i] ^ y[i] ^ right) & ~top);
      places[i] = places[i] << 2 | (uint16_t)((right & 3) ^ (top & 1));
      x[i] = (uint16_t)((x[i] ^ change) << 1);
      y[i] = (uint16_t)((y[i] ^ change) << 1);
    }
  }
}

static void set_keys(const TreeItem *items, Keyed *order, int count, Grid grid) {
  uint16_t x[BATCH] = {0}, y[BATCH] = {0};
  uint32_t places[BATCH] = {0};
  for (int i = 0; i < count; i++) {
    Box center = center_of(items[index_of(order[i])].box);
    x[i] = cell_at(center.min_x - grid.min_x, grid.cells_per_unit);
    y[i] = cell_at(center.min_y - grid.min_y, grid.cells_per_unit);
  }
  find_places_on_curve(x, y, grid.levels, places);
  for (int i = 0; i < count; i++) order[i] = keyed(places[i], index_of(order[i]));
}

/* Sorts items along the curve. Where a cell holds more items than a node does, such as a cluster far from the rest,
   they are sorted again on a finer grid of their own. */
static void sort_along_curve(const TreeItem *items, Keyed *order, Keyed *spare, int count, int refinements) {
  Grid grid = grid_around(items, order, count);
  if (grid.cells_per_unit == 0) return;
  for (int i = 0; i < count; i += BATCH) set_keys(items, order + i, min_i(BATCH, count - i), grid);
  r2i_radix_sort(order, spare, count, 2 * grid.levels);
  for (int begin = 0; refinements > 0 && begin + TREE_WIDTH < count; begin++) {
    int end = begin + TREE_WIDTH;
    if (key_of(order[end]) != key_of(order[begin])) continue;
    while (end < count && key_of(order[end]) == key_of(order[begin])) end++;
    sort_along_curve(items, order + begin, spare, end - begin, refinements - 1);
    begin = end - 1;
  }
}

static int nodes_needed(int count) {
  int total = 0;
  do {
    count = (count - 1) / TREE_WIDTH + 1;
    total += count;
  } while (count > 1);
  return total;
}

/* Fills each node, unless that would leave the last with one child. */
static int next_node_size(int remaining) {
  return remaining == TREE_WIDTH + 1 ? TREE_WIDTH - 1 : min_i(remaining, TREE_WIDTH);
}

static int push_node(Tree *tree, int level) {
  int index = array_extend(tree->nodes);
  empty_node(&tree->nodes.items[index], level);
  return index;
}

static void pack_leaves(Tree *tree, const TreeItem *items, const Keyed *order, int count) {
  for (int done = 0; done < count;) {
    Keyed members[TREE_WIDTH];
    int size = next_node_size(count - done);
    memcpy(members, order + done, sizeof members);
    int leaf = push_node(tree, 0);
    for (int i = 0; i < size; i++) add_child(tree, leaf, items[index_of(members[i])]);
    done += size;
  }
}

static void pack_upper_levels(Tree *tree) {
  for (int child = 0, level = 1; tree->nodes.count - child > 1; level++) {
    for (int end = tree->nodes.count; child < end;) {
      int parent = push_node(tree, level);
      for (int size = next_node_size(end - child); size > 0; size--)
        add_child(tree, parent, node_as_child(tree, child++));
    }
  }
  tree->root = tree->nodes.count - 1;
  tree->nodes.items[tree->root].parent = NONE;
}

/* Sorts in the memory that the nodes will fill, to need no more. The sorted order lies at its far end, one node short
   of it so that reading eight entries at a time is safe. Leaves are then written from the front, and never reach an
   entry that has yet to be read. */
static Keyed *sort_in_place_of_nodes(Tree *tree, const TreeItem *items, int count) {
  Keyed *spare = (Keyed *)(void *)tree->nodes.items;
  Keyed *order = (Keyed *)(void *)(tree->nodes.items + nodes_needed(count)) - TREE_WIDTH - count;
  for (int i = 0; i < count; i++) order[i] = keyed(0, i);
  if (count > TREE_WIDTH) sort_along_curve(items, order, spare, count, MAX_REFINEMENTS);
  return order;
}

bool r2i_tree_build(Memory *memory, Tree *tree, const TreeItem *items, int count) {
  if (count == 0) {
    r2i_tree_clear(tree);
    return true;
  }
  int highest = 0;
  for (int i = 0; i < count; i++) highest = max_i(highest, items[i].item);
  if (!array_reserve(memory, tree->nodes, nodes_needed(count))) return false;
  if (!array_reserve(memory, tree->leaves, (int64_t)highest + 1)) return false;
  r2i_tree_clear(tree);
  tree->count = count;
  tree->leaves.count = highest + 1;
  pack_leaves(tree, items, sort_in_place_of_nodes(tree, items, count), count);
  pack_upper_levels(tree);
  return true;
}
