/* What building and editing a Tree both do to its nodes. Above level 0, a TreeItem's `item` is a node. */
#pragma once

#include "base/compiler.h"
#include "base/tree.h"

static inline Box lane_box(const TreeNode *node, int lane) {
  return (Box){node->min_x[lane], node->min_y[lane], node->max_x[lane], node->max_y[lane]};
}

static inline void set_lane_box(TreeNode *node, int lane, Box box) {
  node->min_x[lane] = box.min_x;
  node->min_y[lane] = box.min_y;
  node->max_x[lane] = box.max_x;
  node->max_y[lane] = box.max_y;
}

static inline Box node_box(const TreeNode *node) {
  Box box = lane_box(node, 0);
  UNROLL for (int lane = 1; lane < TREE_WIDTH; lane++) box = box_union(box, lane_box(node, lane));
  return box;
}

/* Leaves the parent alone. */
static inline void empty_node(TreeNode *node, int level) {
  for (int lane = 0; lane < TREE_WIDTH; lane++) {
    set_lane_box(node, lane, EMPTY_BOX);
    node->children[lane] = NONE;
  }
  node->count = 0;
  node->level = level;
}

/* The node must have room. */
static inline void add_child(Tree *tree, int index, TreeItem child) {
  TreeNode *node = &tree->nodes.items[index];
  int lane = node->count++;
  set_lane_box(node, lane, child.box);
  node->children[lane] = child.item;
  if (node->level == 0)
    tree->leaves.items[child.item] = index;
  else
    tree->nodes.items[child.item].parent = index;
}

static inline TreeItem node_as_child(const Tree *tree, int index) {
  return (TreeItem){node_box(&tree->nodes.items[index]), index};
}
