/* A sparse, symmetric, positive definite matrix of 3 x 3 blocks, with a row of blocks for each body, and its factor
   L D L^T. A block off the diagonal is there where a constraint joins two bodies, or where elimination fills it in. */
#pragma once

#include "base/memory.h"

/* A body's velocity, impulse or displacement. */
typedef struct Twist {
  double x, y, angular;
} Twist;

static inline double twist_dot(Twist a, Twist b) { return a.x * b.x + a.y * b.y + a.angular * b.angular; }
static inline Twist twist_scale(Twist a, double factor) {
  return (Twist){a.x * factor, a.y * factor, a.angular * factor};
}
static inline Twist twist_add_scaled(Twist a, Twist b, double factor) {
  return (Twist){a.x + b.x * factor, a.y + b.y * factor, a.angular + b.angular * factor};
}

/* Symmetric. Factoring leaves the inverses of D on the diagonal, and L below it. */
typedef struct DiagonalBlock {
  double xx, yx, yy, ax, ay, aa;
} DiagonalBlock;

/* Its rows belong to the later node. */
typedef struct OffDiagonalBlock {
  Twist x, y, angular;
} OffDiagonalBlock;

/* Nodes are numbered in the order of elimination. */
typedef struct Matrix {
  int size;
  const int *column_ends; /* by node: where its blocks end, and the next node's start */
  const int *block_rows;  /* by block: the later node; ascending within a column */
  DiagonalBlock *diagonal;
  OffDiagonalBlock *blocks;
} Matrix;

static inline int column_start(const Matrix *matrix, int node) { return node ? matrix->column_ends[node - 1] : 0; }

/* ---- factor.c ---- */

/* In place. */
void r2i_factor(const Matrix *matrix);
/* Replaces b with the x for which A x = b. */
void r2i_substitute(const Matrix *matrix, Twist *vector);
/* The block that joins two nodes, which must have one. */
int r2i_find_block(const Matrix *matrix, int node_a, int node_b);

/* ---- ordering.c ---- */

typedef struct GraphNode {
  int first_edge, degree;
  int stamp;
  int place; /* in the order of elimination; NONE until then */
} GraphNode;

typedef struct GraphEdge {
  int to, next;
} GraphEdge;

/* Which nodes are joined. It is scratch, which ordering uses up. All zero is empty. */
typedef struct Graph {
  ARRAY(GraphNode) nodes;
  ARRAY(GraphEdge) edges;
  IntArray ready;
  int stamp;
} Graph;

/* These three return false without memory. An edge may be added more than once. */
bool r2i_clear_graph(Memory *memory, Graph *graph, int node_count);
bool r2i_add_edge(Memory *memory, Graph *graph, int node_a, int node_b);
/* Gives each node its place, and appends the matrix's `column_ends` and `block_rows`. */
bool r2i_order_graph(Memory *memory, Graph *graph, IntArray *column_ends, IntArray *block_rows);
void r2i_free_graph(Memory *memory, Graph *graph);
