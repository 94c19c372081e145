#include "shape/front.h"

#include "base/compiler.h"
#include "shape/orientation.h"

bool r2i_reserve_fronts(Memory *memory, Fronts *fronts, int nodes) {
  /* A triangle uses up a node. */
  return array_reserve_more(memory, fronts->nodes, nodes) &&
         array_reserve(memory, fronts->triangles, 3 * (int64_t)fronts->nodes.capacity);
}

static int add_node(Fronts *fronts, int point, int below, int above) {
  int node = fronts->nodes.count;
  array_push(fronts->nodes, (FrontNode){point, below, above});
  if (below != NONE) fronts->nodes.items[below].above = node;
  if (above != NONE) fronts->nodes.items[above].below = node;
  return node;
}

/* Cuts the triangle between a point and two nodes of a front, if the point sees the line between them. */
static bool cut(Fronts *fronts, int point, int lower_node, int upper_node) {
  if (lower_node == NONE || upper_node == NONE) return false;
  int lower = fronts->nodes.items[lower_node].point, upper = fronts->nodes.items[upper_node].point;
  if (orientation(fronts->points[lower], fronts->points[point], fronts->points[upper]) <= 0) return false;
  array_push(fronts->triangles, lower);
  array_push(fronts->triangles, point);
  array_push(fronts->triangles, upper);
  return true;
}

Front r2i_start_front(Fronts *fronts, int point) {
  int node = add_node(fronts, point, NONE, NONE);
  return (Front){node, node, node};
}

void r2i_extend_front_down(Fronts *fronts, Front *front, int point) {
  const FrontNode *nodes = fronts->nodes.items;
  int node = front->bottom;
  while (cut(fronts, point, node, nodes[node].above)) node = nodes[node].above;
  front->bottom = front->rightmost = add_node(fronts, point, NONE, node);
}

void r2i_extend_front_up(Fronts *fronts, Front *front, int point) {
  const FrontNode *nodes = fronts->nodes.items;
  int node = front->top;
  while (cut(fronts, point, nodes[node].below, node)) node = nodes[node].below;
  front->top = front->rightmost = add_node(fronts, point, node, NONE);
}

Front r2i_split_front(Fronts *fronts, Front *front, int point) {
  FrontNode rightmost = fronts->nodes.items[front->rightmost];
  int copy = add_node(fronts, rightmost.point, NONE, rightmost.above);
  Front upper = {copy, rightmost.above == NONE ? copy : front->top, copy};
  front->top = front->rightmost;
  r2i_extend_front_up(fronts, front, point);
  r2i_extend_front_down(fronts, &upper, point);
  return upper;
}

Front r2i_join_fronts(Fronts *fronts, Front lower, Front upper) {
  FrontNode *nodes = fronts->nodes.items;
  int next = nodes[upper.bottom].above;
  nodes[lower.top].above = next;
  nodes[next].below = lower.top;
  return (Front){lower.bottom, upper.top, lower.top};
}
