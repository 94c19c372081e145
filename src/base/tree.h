/* A bounding volume hierarchy with eight children a node, for the pieces of a shape or the proxies of a world. It is an
   R-tree (Guttman, 1984): all items are at one depth, and every node but the root has at least two children.

   A search only gives candidates for an exact test, so the tree's form affects no result. Nodes refer to each other by
   index: copying the arrays and the counters copies the tree. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"

#include <stdalign.h>

enum { TREE_WIDTH = 8, TREE_MAX_LEVELS = 31 };

typedef struct TreeItem {
  Box box;
  int item; /* the caller's number for it, from 0 */
} TreeItem;

/* Three cache lines. The first `count` lanes are in use, and the others hold EMPTY_BOX. */
typedef struct TreeNode {
  alignas(32) float min_x[TREE_WIDTH];
  float min_y[TREE_WIDTH], max_x[TREE_WIDTH], max_y[TREE_WIDTH];
  int children[TREE_WIDTH]; /* items at level 0, and nodes above it */
  int count, level;
  int parent; /* NONE in the root; in a free node, the next free one */
} TreeNode;

/* All zero is an empty tree. */
typedef struct Tree {
  int count; /* items in it */
  int root;  /* only while it has items */
  int free_count, first_free;
  ARRAY(TreeNode) nodes;
  IntArray leaves; /* by item, up to the highest: the node that holds it, if it is in the tree */
} Tree;

/* Replaces the contents, and allocates only for more items, or higher numbers, than it has room for. Several times
   quicker than inserting each, and the tree is smaller. On failure the tree is as it was. */
bool r2i_tree_build(Memory *memory, Tree *tree, const TreeItem *items, int count);
/* The item must not be in the tree. On failure the tree is as it was. */
bool r2i_tree_insert(Memory *memory, Tree *tree, TreeItem item);
/* Never allocates. The item must be in the tree. */
void r2i_tree_remove(Tree *tree, int item);
/* Gives an item a new box in place, if its leaf stays about as tight. Otherwise it does nothing and returns false, and
   the caller removes and inserts the item. Never allocates. */
bool r2i_tree_nudge(Tree *tree, TreeItem item);
/* Empties the tree, and keeps its room. */
void r2i_tree_clear(Tree *tree);
void r2i_tree_free(Memory *memory, Tree *tree);

/* Reserve, which can fail and leaves the contents alone; then copy, which cannot fail. */
bool r2i_tree_reserve_copy(Memory *memory, Tree *to, const Tree *from);
void r2i_tree_copy(Tree *to, const Tree *from);
