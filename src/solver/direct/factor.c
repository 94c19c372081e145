/* Block L D L^T. Eliminating node k, whose diagonal block is L_k D_k L_k^T, replaces each block A_ik below it with
   Y_ik = A_ik L_k^-T, and subtracts Y_ik D_k^-1 Y_jk^T from every block A_ij between two of its later neighbours. */
#include "solver/direct/factor.h"

#include "base/compiler.h"
#include "base/vec.h"

/* A pivot that cancellation has left below this share of its entry is only rounding. */
#define MIN_PIVOT_SHARE 1e-14

static double inverse_pivot(double pivot, double entry) { return 1 / max_d(pivot, MIN_PIVOT_SHARE * fabs(entry)); }

static DiagonalBlock factored(DiagonalBlock a) {
  DiagonalBlock f;
  f.xx = inverse_pivot(a.xx, a.xx);
  f.yx = a.yx * f.xx;
  f.ax = a.ax * f.xx;
  f.yy = inverse_pivot(a.yy - f.yx * a.yx, a.yy);
  double ay = a.ay - f.ax * a.yx;
  f.ay = ay * f.yy;
  f.aa = inverse_pivot(a.aa - f.ax * a.ax - f.ay * ay, a.aa);
  return f;
}

/* L^-1 b, D^-1 b and L^-T b. */
static Twist forward(const DiagonalBlock *f, Twist b) {
  double y = b.y - f->yx * b.x;
  return (Twist){b.x, y, b.angular - f->ax * b.x - f->ay * y};
}

static Twist divided(const DiagonalBlock *f, Twist b) { return (Twist){b.x * f->xx, b.y * f->yy, b.angular * f->aa}; }

static Twist backward(const DiagonalBlock *f, Twist b) {
  double y = b.y - f->ay * b.angular;
  return (Twist){b.x - f->yx * y - f->ax * b.angular, y, b.angular};
}

static void subtract_product(Twist *from, const OffDiagonalBlock *block, Twist vector) {
  from->x -= twist_dot(block->x, vector);
  from->y -= twist_dot(block->y, vector);
  from->angular -= twist_dot(block->angular, vector);
}

static void update_diagonal(DiagonalBlock *a, const OffDiagonalBlock *y, const OffDiagonalBlock *y_over_d) {
  a->xx -= twist_dot(y->x, y_over_d->x);
  a->yx -= twist_dot(y->y, y_over_d->x);
  a->yy -= twist_dot(y->y, y_over_d->y);
  a->ax -= twist_dot(y->angular, y_over_d->x);
  a->ay -= twist_dot(y->angular, y_over_d->y);
  a->aa -= twist_dot(y->angular, y_over_d->angular);
}

/* Of the neighbour that block `own` leads to, from the blocks after it up to `end`. */
static void update_column(const Matrix *matrix, int own, int end, const OffDiagonalBlock *y_over_d) {
  int target = column_start(matrix, matrix->block_rows[own]);
  for (int other = own + 1; other < end; other++) {
    while (matrix->block_rows[target] != matrix->block_rows[other]) target++;
    const OffDiagonalBlock y = matrix->blocks[other];
    subtract_product(&matrix->blocks[target].x, y_over_d, y.x);
    subtract_product(&matrix->blocks[target].y, y_over_d, y.y);
    subtract_product(&matrix->blocks[target].angular, y_over_d, y.angular);
  }
}

void r2i_factor(const Matrix *matrix) {
  for (int node = 0, start = 0; node < matrix->size; start = matrix->column_ends[node++]) {
    const DiagonalBlock f = matrix->diagonal[node] = factored(matrix->diagonal[node]);
    int end = matrix->column_ends[node];
    for (OffDiagonalBlock *block = matrix->blocks + start; block < matrix->blocks + end; block++)
      *block = (OffDiagonalBlock){forward(&f, block->x), forward(&f, block->y), forward(&f, block->angular)};
    for (int own = start; own < end; own++) {
      const OffDiagonalBlock *y = &matrix->blocks[own];
      OffDiagonalBlock y_over_d = {divided(&f, y->x), divided(&f, y->y), divided(&f, y->angular)};
      update_diagonal(&matrix->diagonal[matrix->block_rows[own]], y, &y_over_d);
      update_column(matrix, own, end, &y_over_d);
    }
  }
}

void r2i_substitute(const Matrix *matrix, Twist *vector) {
  for (int node = 0, block = 0; node < matrix->size; node++) {
    vector[node] = forward(&matrix->diagonal[node], vector[node]);
    Twist scaled = divided(&matrix->diagonal[node], vector[node]);
    for (; block < matrix->column_ends[node]; block++)
      subtract_product(&vector[matrix->block_rows[block]], &matrix->blocks[block], scaled);
  }
  for (int node = matrix->size - 1; node >= 0; node--) {
    Twist sum = vector[node];
    for (int block = column_start(matrix, node); block < matrix->column_ends[node]; block++) {
      const OffDiagonalBlock *y = &matrix->blocks[block];
      Twist later = vector[matrix->block_rows[block]];
      sum = twist_add_scaled(twist_add_scaled(twist_add_scaled(sum, y->x, -later.x), y->y, -later.y), y->angular,
                             -later.angular);
    }
    vector[node] = backward(&matrix->diagonal[node], divided(&matrix->diagonal[node], sum));
  }
}

int r2i_find_block(const Matrix *matrix, int node_a, int node_b) {
  int block = column_start(matrix, min_i(node_a, node_b));
  while (matrix->block_rows[block] != max_i(node_a, node_b)) block++;
  return block;
}
