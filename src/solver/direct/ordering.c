/* The order of elimination, by minimum degree. Eliminating a node joins all its remaining neighbours to each other, so
   those with the fewest go first. A chain or a tree then gains no block, and costs time in proportion to its size. */
#include "base/compiler.h"
#include "base/vec.h"
#include "solver/direct/factor.h"

bool r2i_clear_graph(Memory *memory, Graph *graph, int node_count) {
  graph->nodes.count = graph->edges.count = graph->ready.count = graph->stamp = 0;
  if (!array_reserve(memory, graph->nodes, node_count)) return false;
  for (int i = 0; i < node_count; i++) array_push(graph->nodes, (GraphNode){.first_edge = NONE, .place = NONE});
  return true;
}

static void push_edge(Graph *graph, int from, int to) {
  GraphNode *node = &graph->nodes.items[from];
  array_push(graph->edges, (GraphEdge){to, node->first_edge});
  node->first_edge = graph->edges.count - 1;
  node->degree++;
}

bool r2i_add_edge(Memory *memory, Graph *graph, int node_a, int node_b) {
  if (!array_reserve_more(memory, graph->edges, 2)) return false;
  push_edge(graph, node_a, node_b);
  push_edge(graph, node_b, node_a);
  return true;
}

/* Gives the node's remaining neighbours a new stamp, and drops its edges that repeat or lead to eliminated nodes. */
static void stamp_neighbours(Graph *graph, GraphNode *node) {
  graph->stamp++;
  node->degree = 0;
  for (int *link = &node->first_edge; *link != NONE;) {
    GraphEdge *edge = &graph->edges.items[*link];
    GraphNode *neighbour = &graph->nodes.items[edge->to];
    if (neighbour->place != NONE || neighbour->stamp == graph->stamp) {
      *link = edge->next;
      continue;
    }
    neighbour->stamp = graph->stamp;
    node->degree++;
    link = &edge->next;
  }
}

/* Each pair is looked up from the side that has fewer edges, so a hub's long list is never walked. */
static bool join_all(Memory *memory, Graph *graph, int *members, int count) {
  GraphNode *nodes = graph->nodes.items;
  for (int i = 0; i + 1 < count; i++) {
    if (nodes[members[i]].degree > nodes[members[count - 1]].degree) {
      int hub = members[i];
      members[i] = members[count - 1];
      members[count - 1] = hub;
    }
    stamp_neighbours(graph, &nodes[members[i]]);
    for (int j = i + 1; j < count; j++)
      if (nodes[members[j]].stamp != graph->stamp && !r2i_add_edge(memory, graph, members[i], members[j])) return false;
  }
  return true;
}

/* Appends its neighbours to `block_rows`, and to the graph's `ready`. */
static bool eliminate(Memory *memory, Graph *graph, GraphNode *node, int place, IntArray *block_rows) {
  stamp_neighbours(graph, node);
  if (!array_reserve_more(memory, *block_rows, node->degree + 1) ||
      !array_reserve_more(memory, graph->ready, node->degree))
    return false;
  node->place = place;
  int *neighbours = block_rows->items + block_rows->count;
  for (int edge = node->first_edge; edge != NONE; edge = graph->edges.items[edge].next) {
    int neighbour = graph->edges.items[edge].to;
    graph->nodes.items[neighbour].degree--;
    array_push(*block_rows, neighbour);
    array_push(graph->ready, neighbour);
  }
  return join_all(memory, graph, neighbours, node->degree);
}

/* Turns the nodes of each column into their places, in ascending order. */
static void renumber(const Graph *graph, const int *column_ends, int *block_rows) {
  for (int node = 0, start = 0; node < graph->nodes.count; start = column_ends[node++]) {
    for (int i = start; i < column_ends[node]; i++) {
      int place = graph->nodes.items[block_rows[i]].place, at = i;
      for (; at > start && block_rows[at - 1] > place; at--) block_rows[at] = block_rows[at - 1];
      block_rows[at] = place;
    }
  }
}

bool r2i_order_graph(Memory *memory, Graph *graph, IntArray *column_ends, IntArray *block_rows) {
  int size = graph->nodes.count, first_column = column_ends->count, first_block = block_rows->count, placed = 0;
  if (!array_reserve_more(memory, *column_ends, size) || !array_reserve(memory, graph->ready, size)) return false;
  for (int i = 0; i < size; i++) stamp_neighbours(graph, &graph->nodes.items[i]);
  for (int max_degree = 1; placed < size; max_degree += 1 + max_degree / 8) {
    for (int i = 0; i < size; i++) array_push(graph->ready, i);
    /* First in, first out: neighbours are then far apart in the order, and their arithmetic overlaps. */
    for (int i = 0; i < graph->ready.count; i++) {
      GraphNode *node = &graph->nodes.items[graph->ready.items[i]];
      if (node->place != NONE || node->degree > max_degree) continue;
      if (!eliminate(memory, graph, node, placed++, block_rows)) return false;
      array_push(*column_ends, block_rows->count - first_block);
    }
    graph->ready.count = 0;
  }
  renumber(graph, column_ends->items + first_column, block_rows->items + first_block);
  return true;
}

void r2i_free_graph(Memory *memory, Graph *graph) {
  array_free(memory, graph->nodes);
  array_free(memory, graph->edges);
  array_free(memory, graph->ready);
}
