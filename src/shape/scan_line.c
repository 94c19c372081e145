#include "shape/scan_line.h"

/* The finaliser of MurmurHash3. */
static uint32_t priority(int edge) {
  uint32_t bits = (uint32_t)edge;
  bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
  return bits ^ bits >> 16;
}

/* Takes out of the upper treap, and returns, the edges for which the point's side is at least `min_side`. */
static int split_off_lower(ScanLine *line, int point, int min_side) {
  int lower = NONE, edge = line->upper, *ends[2] = {&line->upper, &lower};
  while (edge != NONE) {
    int is_lower = side_of_edge(line, edge, point) >= min_side;
    *ends[is_lower] = edge;
    ends[is_lower] = &line->edges[edge].children[is_lower];
    edge = *ends[is_lower];
  }
  *ends[0] = *ends[1] = NONE;
  return lower;
}

static int concatenate(ScanEdge *edges, int lower, int upper) {
  int root = NONE, *end = &root, trees[2] = {upper, lower};
  while (trees[0] != NONE && trees[1] != NONE) {
    int is_lower = priority(trees[1]) > priority(trees[0]);
    *end = trees[is_lower];
    end = &edges[*end].children[is_lower];
    trees[is_lower] = *end;
  }
  *end = trees[trees[0] == NONE];
  return root;
}

static int outermost(const ScanEdge *edges, int tree, int upward) {
  while (tree != NONE && edges[tree].children[upward] != NONE) tree = edges[tree].children[upward];
  return tree;
}

void r2i_scan_move_to(ScanLine *line, int point) {
  line->upper = concatenate(line->edges, line->lower, line->upper);
  line->lower = split_off_lower(line, point, 1);
  line->through = split_off_lower(line, point, 0);
  line->below = outermost(line->edges, line->lower, 1);
  line->above = outermost(line->edges, line->upper, 0);
}

int r2i_scan_take(ScanLine *line) {
  int *tree = &line->through;
  if (*tree == NONE) return NONE;
  while (line->edges[*tree].children[0] != NONE) tree = &line->edges[*tree].children[0];
  int lowest = *tree;
  *tree = line->edges[lowest].children[1];
  return lowest;
}

void r2i_scan_put(ScanLine *line, int edge) {
  line->edges[edge].children[0] = line->edges[edge].children[1] = NONE;
  line->lower = concatenate(line->edges, line->lower, edge);
}
