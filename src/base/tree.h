/* A tree of boxes with eight children a node: the pieces of a shape, or the colliders of a world.

   It only nominates, so its form affects no result. Nodes refer to each other by index: copying the arrays and the
   counters copies the tree. */
#pragma once

#include "base/memory.h"
#include "base/vec.h"

typedef struct TreeItem {
  Box box;
  int item; /* the caller's number for it, from 0 */
} TreeItem;

/* All zero is an empty tree. */
typedef struct Tree {
  int count; /* items in it */
} Tree;

/* Replaces the contents. It may reorder `items`. On failure the tree is as it was. */
bool r2i_tree_build(Memory *memory, Tree *tree, TreeItem *items, int count);
/* The item must not be in the tree. On failure the tree is as it was. */
bool r2i_tree_insert(Memory *memory, Tree *tree, TreeItem item);
/* Never allocates. The item must be in the tree. */
void r2i_tree_remove(Tree *tree, int item);
void r2i_tree_free(Memory *memory, Tree *tree);
