/* Changing a Tree one item at a time. The cost of a box is its perimeter: the chance that a ray meets it. */
#include "base/tree_node.h"

#include <string.h>

enum { OVERFULL = TREE_WIDTH + 1, MIN_AFTER_SPLIT = 3 };

/* r2i_tree_nudge leaves an item in its leaf while it enlarges the box around the leaf's other items by no more than
   this factor, not counting its own size. */
#define MAX_GROWTH 1.2F

static TreeNode *node_at(const Tree *tree, int index) { return &tree->nodes.items[index]; }
static float half_perimeter(Box box) { return (box.max_x - box.min_x) + (box.max_y - box.min_y); }

static int lane_of(const TreeNode *node, int child) {
  int lane = 0;
  while (node->children[lane] != child) lane++;
  return lane;
}

/* Room must have been reserved. */
static int take_node(Tree *tree, int level) {
  int index = tree->free_count > 0 ? tree->first_free : array_extend(tree->nodes);
  if (tree->free_count > 0) {
    tree->first_free = node_at(tree, index)->parent;
    tree->free_count--;
  }
  empty_node(node_at(tree, index), level);
  node_at(tree, index)->parent = NONE;
  return index;
}

static void release_node(Tree *tree, int index) {
  node_at(tree, index)->parent = tree->first_free;
  tree->first_free = index;
  tree->free_count++;
}

static void drop_child(TreeNode *node, int child) {
  int lane = lane_of(node, child), last = --node->count;
  set_lane_box(node, lane, lane_box(node, last));
  node->children[lane] = node->children[last];
  set_lane_box(node, last, EMPTY_BOX);
  node->children[last] = NONE;
}

/* Corrects the box that the parent has for this node. Returns whether it changed. */
static bool refit(Tree *tree, int index) {
  TreeNode *parent = node_at(tree, node_at(tree, index)->parent);
  int lane = lane_of(parent, index);
  Box old = lane_box(parent, lane), box = node_box(node_at(tree, index));
  set_lane_box(parent, lane, box);
  return old.min_x != box.min_x || old.min_y != box.min_y || old.max_x != box.max_x || old.max_y != box.max_y;
}

static void refit_upward(Tree *tree, int index) {
  while (index != tree->root && refit(tree, index)) index = node_at(tree, index)->parent;
}

/* The child that would grow least by taking the box, with a slight preference for small ones. */
static int best_child(const TreeNode *node, Box box) {
  float costs[TREE_WIDTH];
  for (int lane = 0; lane < TREE_WIDTH; lane++) {
    Box child = lane_box(node, lane);
    costs[lane] = half_perimeter(box_union(child, box)) - 0.99F * half_perimeter(child);
  }
  int best = 0;
  for (int lane = 1; lane < node->count; lane++) best = costs[lane] < costs[best] ? lane : best;
  return node->children[best];
}

/* Children in order along one axis, of which the first `cut` stay and the others move to a new node. */
typedef struct Split {
  TreeItem children[OVERFULL];
  int cut;
  float cost;
} Split;

static float center_along(Box box, bool y_axis) { return y_axis ? box.min_y + box.max_y : box.min_x + box.max_x; }

static void insert_in_order(TreeItem *children, int count, TreeItem child, bool y_axis) {
  for (; count > 0 && center_along(children[count - 1].box, y_axis) > center_along(child.box, y_axis); count--)
    children[count] = children[count - 1];
  children[count] = child;
}

static void choose_cut(Split *split) {
  float cost_from[OVERFULL];
  Box before = EMPTY_BOX, after = EMPTY_BOX;
  for (int cut = OVERFULL - 1; cut >= MIN_AFTER_SPLIT; cut--) {
    after = box_union(after, split->children[cut].box);
    cost_from[cut] = half_perimeter(after);
  }
  for (int cut = 1; cut <= OVERFULL - MIN_AFTER_SPLIT; cut++) {
    before = box_union(before, split->children[cut - 1].box);
    if (cut < MIN_AFTER_SPLIT) continue;
    float cost = half_perimeter(before) + cost_from[cut];
    if (cut > MIN_AFTER_SPLIT && cost > split->cost) continue;
    split->cut = cut;
    split->cost = cost;
  }
}

static Split split_along(const TreeNode *node, TreeItem extra, bool y_axis) {
  Split split = {.children = {extra}};
  for (int lane = 0; lane < TREE_WIDTH; lane++)
    insert_in_order(split.children, lane + 1, (TreeItem){lane_box(node, lane), node->children[lane]}, y_axis);
  choose_cut(&split);
  return split;
}

/* Shares a full node's children, and one more, with a new node, which it returns. */
static int split_node(Tree *tree, int index, TreeItem extra) {
  TreeNode *node = node_at(tree, index);
  Split along_x = split_along(node, extra, false), along_y = split_along(node, extra, true);
  const Split *split = along_y.cost < along_x.cost ? &along_y : &along_x;
  int sibling = take_node(tree, node->level);
  empty_node(node, node->level);
  for (int i = 0; i < OVERFULL; i++) add_child(tree, i < split->cut ? index : sibling, split->children[i]);
  return sibling;
}

static void add_root(Tree *tree) {
  int old_root = tree->root;
  tree->root = take_node(tree, node_at(tree, old_root)->level + 1);
  add_child(tree, tree->root, node_as_child(tree, old_root));
}

/* Adds a child to a node, splitting upward as far as nodes are full. */
static void place_child(Tree *tree, int index, TreeItem child) {
  while (node_at(tree, index)->count == TREE_WIDTH) {
    child = node_as_child(tree, split_node(tree, index, child));
    if (index == tree->root) add_root(tree);
    refit(tree, index);
    index = node_at(tree, index)->parent;
  }
  add_child(tree, index, child);
  refit_upward(tree, index);
}

bool r2i_tree_insert(Memory *memory, Tree *tree, TreeItem item) {
  int max_new_nodes = tree->count == 0 ? 1 : node_at(tree, tree->root)->level + 2;
  if (!array_reserve_more(memory, tree->nodes, max_new_nodes - tree->free_count)) return false;
  if (!array_reserve(memory, tree->leaves, (int64_t)item.item + 1)) return false;
  tree->leaves.count = max_i(tree->leaves.count, item.item + 1);
  if (tree->count++ == 0) tree->root = take_node(tree, 0);
  int index = tree->root;
  while (node_at(tree, index)->level > 0) index = best_child(node_at(tree, index), item.box);
  place_child(tree, index, item);
  return true;
}

/* Gives a node's only child to a sibling. If that one splits, it takes the node just freed. */
static void dissolve(Tree *tree, int index) {
  const TreeNode *node = node_at(tree, index);
  TreeItem orphan = {lane_box(node, 0), node->children[0]};
  TreeNode *parent = node_at(tree, node->parent);
  drop_child(parent, index);
  release_node(tree, index);
  place_child(tree, best_child(parent, orphan.box), orphan);
}

static void remove_root(Tree *tree) {
  int old_root = tree->root;
  tree->root = node_at(tree, old_root)->children[0];
  node_at(tree, tree->root)->parent = NONE;
  release_node(tree, old_root);
}

void r2i_tree_remove(Tree *tree, int item) {
  if (--tree->count == 0) {
    r2i_tree_clear(tree);
    return;
  }
  int index = tree->leaves.items[item];
  drop_child(node_at(tree, index), item);
  while (index != tree->root && node_at(tree, index)->count == 1) {
    int parent = node_at(tree, index)->parent;
    dissolve(tree, index);
    index = parent;
  }
  refit_upward(tree, index);
  if (node_at(tree, tree->root)->count == 1 && node_at(tree, tree->root)->level > 0) remove_root(tree);
}

bool r2i_tree_nudge(Tree *tree, TreeItem item) {
  int index = tree->leaves.items[item.item];
  TreeNode *leaf = node_at(tree, index);
  int lane = lane_of(leaf, item.item);
  Box others = EMPTY_BOX;
  UNROLL for (int i = 1; i < TREE_WIDTH; i++) others = box_union(others, lane_box(leaf, (lane + i) % TREE_WIDTH));
  float allowed = MAX_GROWTH * half_perimeter(others) + half_perimeter(item.box);
  if (leaf->count == 1 || half_perimeter(box_union(others, item.box)) > allowed) return false;
  set_lane_box(leaf, lane, item.box);
  refit_upward(tree, index);
  return true;
}

void r2i_tree_clear(Tree *tree) { tree->count = tree->free_count = tree->nodes.count = tree->leaves.count = 0; }

void r2i_tree_free(Memory *memory, Tree *tree) {
  array_free(memory, tree->nodes);
  array_free(memory, tree->leaves);
  *tree = (Tree){0};
}

bool r2i_tree_reserve_copy(Memory *memory, Tree *to, const Tree *from) {
  return array_reserve(memory, to->nodes, from->nodes.count) && array_reserve(memory, to->leaves, from->leaves.count);
}

void r2i_tree_copy(Tree *to, const Tree *from) {
  to->count = from->count;
  to->root = from->root;
  to->free_count = from->free_count;
  to->first_free = from->first_free;
  to->nodes.count = from->nodes.count;
  to->leaves.count = from->leaves.count;
  if (from->count == 0) return;
  memcpy(to->nodes.items, from->nodes.items, (size_t)from->nodes.count * sizeof *from->nodes.items);
  memcpy(to->leaves.items, from->leaves.items, (size_t)from->leaves.count * sizeof *from->leaves.items);
}
