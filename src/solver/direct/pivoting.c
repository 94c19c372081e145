/* Solving a cluster's rows by block principal pivoting (Júdice and Pires, 1994). Guess which rows are at a bound; solve
   the rest as equations; release every row that would pass its bound, and engage every row that is left violated; and
   repeat. The last substep's states are the first guess, so a steady load takes one solve.

   Friction's bounds are held while rows pivot, which leaves a convex problem. A further round takes new ones from its
   answer (after Kaufman, Sueda, James and Pai, "Staggered Projections for Frictional Contact in Multibody Systems",
   2008). A wrong guess on the way has impulses of any size, so it must not set them. */
#include "solver/direct/cluster.h"

#include <string.h>

/* Pivoting every row at once can cycle. After MAX_BLOCK_SOLVES a line search chooses the states, which cannot
   cycle but is slower. It is given up after MAX_SOLVES. */
enum { MAX_BLOCK_SOLVES = 8, MAX_SOLVES = 24 };
/* A further round of friction starts only with MAX_SOLVES to spare: one that failed would lose the last answer. */
enum { MAX_FRICTION_ROUNDS = 4 };
/* Further solves are taken from the cluster's budget. */
enum { FREE_SOLVES = 3, FALLBACK_PASSES = 4 };

/* A bound on friction has settled when it is within this share of what the normal impulse asks for. */
#define FRICTION_TOLERANCE 0.05
/* A kinematic body may jam a cluster, which has no solution. It pushes with no more than this many times what it takes
   to bring the cluster to its speed. */
#define MOVING_BOUND 3

void r2i_measure_rows(Cluster *cluster) {
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++)
    row->speed = row_along(row, cluster->velocities) + row->offset;
}

void r2i_bound_cluster(Cluster *cluster) {
  double fastest = 0, drives = 0, momentum = 0;
  for (const DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    fastest = max_d(fastest, fabs(row->offset) * row->unit);
    if (row->kind == ROW_MOTOR) drives += min_d(row->max_impulse / row->unit, cluster->max_motor_impulse);
    if (row->kind == ROW_SPRING) drives += fabs(row->stiffness * row->position) / row->unit;
  }
  cluster->moving_bound = 0;
  if (fastest == 0) return;
  for (const DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++)
    if (row->kind <= ROW_STOP) fastest = max_d(fastest, fabs(row->speed) * row->unit);
  for (int i = 0; i < cluster->node_count; i++)
    momentum += cluster->nodes[i].mass * (fastest + fabs(cluster->velocities[i].x) + fabs(cluster->velocities[i].y));
  cluster->moving_bound = MOVING_BOUND * (momentum + drives);
}

void r2i_bound_row(const Cluster *cluster, DirectRow *row) {
  double bound = stop_bound(cluster, row);
  if (row->kind == ROW_MOTOR) bound = min_d(row->max_impulse, cluster->max_motor_impulse * row->unit);
  double spent = row->kind == ROW_MOTOR ? row->impacts : 0;
  row->high = (row->only_pulls ? 0 : bound) - spent;
  row->low = row->kind == ROW_STOP ? 0 : -bound - spent;
}

static void add_square(DiagonalBlock *block, Twist j, double weight) {
  Twist weighted = twist_scale(j, weight);
  block->xx += weighted.x * j.x;
  block->yx += weighted.y * j.x;
  block->yy += weighted.y * j.y;
  block->ax += weighted.angular * j.x;
  block->ay += weighted.angular * j.y;
  block->aa += weighted.angular * j.angular;
}

/* The rows of a block belong to the later of its two nodes. */
ALWAYS_INLINE void add_product(OffDiagonalBlock *block, Twist later, Twist earlier, double weight) {
  Twist down = twist_scale(later, weight);
  *block = (OffDiagonalBlock){twist_add_scaled(block->x, earlier, down.x), twist_add_scaled(block->y, earlier, down.y),
                              twist_add_scaled(block->angular, earlier, down.angular)};
}

/* What the third and fourth bodies of a row add. One that it has twice has no Jacobian in its later place. */
static void add_continuation(const Matrix *matrix, const DirectRow *row) {
  for (int i = 2; i < 4; i++) {
    int node = row[1].nodes[i % 2];
    Twist own = row[1].jacobian[i % 2];
    add_square(&matrix->diagonal[node], own, row->weight);
    for (int j = 0; j < i && node < matrix->size; j++) {
      int other = row[j / 2].nodes[j % 2];
      if (other == node || other == matrix->size) continue;
      Twist its = row[j / 2].jacobian[j % 2];
      add_product(&matrix->blocks[r2i_find_block(matrix, node, other)], node > other ? own : its,
                  node > other ? its : own, row->weight);
    }
  }
}

static void factor(Cluster *cluster) {
  const Matrix *matrix = &cluster->matrix;
  for (int i = 0; i <= cluster->node_count; i++) {
    const Node *node = &cluster->nodes[i];
    matrix->diagonal[i] = (DiagonalBlock){.xx = node->mass, .yy = node->mass, .aa = node->inertia + node->stiffening};
  }
  memset(matrix->blocks, 0, (size_t)cluster->block_count * sizeof *matrix->blocks);
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    row->is_factored = row->state == ROW_ACTIVE;
    if (!row->is_factored) continue;
    add_square(&matrix->diagonal[row->nodes[0]], row->jacobian[0], row->weight);
    add_square(&matrix->diagonal[row->nodes[1]], row->jacobian[1], row->weight);
    if (row->continues) add_continuation(matrix, row);
    if (row->block == NONE) continue;
    int later = row->nodes[1] > row->nodes[0];
    add_product(&matrix->blocks[row->block], row->jacobian[later], row->jacobian[!later], row->weight);
  }
  r2i_factor(matrix);
  cluster->has_factor = true;
}

ALWAYS_INLINE void add_to_pair(const DirectRow *row, Twist *by_node, double impulse) {
  for (int side = 0; side < 2; side++)
    by_node[row->nodes[side]] = twist_add_scaled(by_node[row->nodes[side]], row->jacobian[side], impulse);
}

static void add_impulse(const DirectRow *row, Twist *by_node, double impulse) {
  add_to_pair(row, by_node, impulse);
  if (row->continues) add_to_pair(row + 1, by_node, impulse);
}

/* Turns impulses into changes of velocity. */
static void substitute(const Cluster *cluster, Twist *by_node) {
  by_node[cluster->node_count] = (Twist){0};
  r2i_substitute(&cluster->matrix, by_node);
}

static double bound_of(const DirectRow *row) { return row->state == ROW_AT_LOW ? row->low : row->high; }

static void solve_equations(Cluster *cluster) {
  for (int i = 0; i <= cluster->node_count; i++)
    cluster->changes[i] = (Twist){.angular = -cluster->nodes[i].stiffening * cluster->velocities[i].angular};
  bool has_factor = cluster->has_factor;
  for (const DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    bool is_active = row->state == ROW_ACTIVE;
    has_factor &= is_active == row->is_factored;
    add_impulse(row, cluster->changes, is_active ? unbounded_impulse(row, row->speed) : bound_of(row));
  }
  if (!has_factor) factor(cluster);
  substitute(cluster, cluster->changes);
}

/* Coulomb's bound, from the present impulses of its stops. */
static double friction_bound(const DirectRow *row) {
  double load = 0;
  for (const DirectRow *stop = row - row->stops_back; stop < row - row->stops_back + row->stop_count; stop++)
    load += stop->impulse + stop->impacts;
  return row->friction * load;
}

/* Sets that bound, and guesses the row's state under it. `speed` is the row's. */
static void bound_friction(DirectRow *row, double speed) {
  row->high = friction_bound(row);
  row->low = -row->high;
  double likely = row->impulse != 0 ? row->impulse : row->mass * (row->target - speed);
  if (row->impulse == 0) row->state = ROW_ACTIVE;
  if (row->state == ROW_ACTIVE && fabs(likely) > row->high) row->state = likely > 0 ? ROW_AT_HIGH : ROW_AT_LOW;
  if (row->high == 0) row->state = ROW_AT_LOW;
}

/* Whether the last solve's friction is what its normal impulses allow. */
static bool obeys_coulomb(const Cluster *cluster) {
  for (const DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    if (row->kind != ROW_FRICTION) continue;
    double bound = friction_bound(row), excess = fabs(row->impulse) - bound;
    double error = row->state == ROW_ACTIVE ? excess : fabs(excess);
    if (error > FRICTION_TOLERANCE * bound + cluster->speed_tolerance * row->mass) return false;
  }
  return true;
}

/* Returns whether its state has changed. A row goes from one bound to the other only by way of being active. */
static bool pivot_row(const Cluster *cluster, DirectRow *row) {
  double wanted = unbounded_impulse(row, row->speed + row_along(row, cluster->changes));
  double tolerance = cluster->speed_tolerance;
  if (row->state != ROW_ACTIVE) {
    row->impulse = bound_of(row);
    double violation = row->state == ROW_AT_LOW ? wanted - row->low : row->high - wanted;
    if (violation * row->unit <= tolerance * row->weight || row->low == row->high) return false;
    row->state = ROW_ACTIVE;
    return true;
  }
  row->impulse = clamp_d(wanted, row->low, row->high);
  if (fabs(wanted - row->impulse) * row->unit <= tolerance * row->mass) return false;
  row->state = wanted < row->low ? ROW_AT_LOW : ROW_AT_HIGH;
  return true;
}

static bool pivot(Cluster *cluster) {
  bool changed = false;
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++)
    changed |= pivot_row(cluster, row);
  return changed;
}

static void apply_impulse(const Cluster *cluster, const DirectRow *row, double impulse) {
  for (int i = 0; i < (row->continues ? 4 : 2); i++) {
    int index = row[i / 2].nodes[i % 2];
    const Node *node = &cluster->nodes[index];
    Twist *change = &cluster->changes[index], j = row[i / 2].jacobian[i % 2];
    double linear = impulse * node->inverse_mass;
    *change = (Twist){change->x + j.x * linear, change->y + j.y * linear,
                      change->angular + j.angular * impulse * node->inverse_inertia};
  }
}

/* The last loads, scaled by the factor that leaves the least energy: so no more than without them. */
static void warm_start(Cluster *cluster, bool has_loads) {
  memset(cluster->changes, 0, (size_t)(cluster->node_count + 1) * sizeof *cluster->changes);
  double work = 0, square = 0;
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    row->impulse = !has_loads ? 0 : row->kind == ROW_FRICTION ? row->load : clamp_d(row->load, row->low, row->high);
    apply_impulse(cluster, row, row->impulse);
    work -= row->impulse * (row->speed - row->target);
  }
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++)
    square += row->impulse * row_along(row, cluster->changes);
  double share = square > 0 ? clamp_d(work / square, 0, 1) : 1;
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) row->impulse *= share;
  for (int i = 0; i <= cluster->node_count; i++) cluster->changes[i] = twist_scale(cluster->changes[i], share);
}

/* With no answer in sight, the rows are solved one at a time, as the wide passes would (projected Gauss-Seidel). That
   gives way under a heavy load, but each visit can only take energy away. */
static void solve_by_passes(Cluster *cluster, bool bounds_friction) {
  warm_start(cluster, bounds_friction);
  for (int pass = 0; pass < FALLBACK_PASSES; pass++) {
    for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
      if (row->kind == ROW_FRICTION && bounds_friction) bound_friction(row, row->speed);
      double wanted = unbounded_impulse(row, row->speed + row_along(row, cluster->changes));
      double share = row->mass > 0 && row->mass < UNYIELDING / 4 ? row->mass / (row->mass + row->weight) : 0;
      double impulse = clamp_d(row->impulse + share * (wanted - row->impulse), row->low, row->high);
      apply_impulse(cluster, row, impulse - row->impulse);
      row->impulse = impulse;
      row->state = impulse == row->low ? ROW_AT_LOW : impulse == row->high ? ROW_AT_HIGH : ROW_ACTIVE;
    }
  }
  cluster->changes[cluster->node_count] = (Twist){0};
}

/* Masses that differ by more than a double can resolve leave only rounding. */
static void drop_unless_finite(const Cluster *cluster, Twist *by_node) {
  double sum = 0;
  for (int i = 0; i < cluster->node_count; i++) sum += twist_dot(by_node[i], by_node[i]);
  if (!(sum < 1e60)) memset(by_node, 0, (size_t)cluster->node_count * sizeof *by_node);
}

/* Returns whether it has found the answer. */
static bool pivot_until_solved(Cluster *cluster, int *free_solves) {
  for (int solves = 0; solves < MAX_SOLVES; solves++) {
    bool searches = solves >= MAX_BLOCK_SOLVES;
    if (*free_solves > 0)
      --*free_solves;
    else if (!may_solve_again(cluster))
      break;
    if (searches) memcpy(cluster->earlier_changes, cluster->changes, (size_t)(cluster->node_count + 1) * sizeof(Twist));
    solve_equations(cluster);
    if (!pivot(cluster)) return true;
    if (searches) r2i_search_line(cluster);
  }
  return false;
}

void r2i_pivot_rows(Cluster *cluster, bool bounds_friction) {
  for (int round = 0, free_solves = FREE_SOLVES; round < MAX_FRICTION_ROUNDS; round++) {
    for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
      if (row->kind == ROW_FRICTION && bounds_friction)
        bound_friction(row, row->speed + (round > 0 ? row_along(row, cluster->changes) : 0));
      if (row->low == row->high) row->state = ROW_AT_LOW;
    }
    cluster->has_given_up = cluster->has_given_up || !pivot_until_solved(cluster, &free_solves);
    int spare_solves = free_solves + cluster->max_extra_solves - cluster->extra_solves;
    if (cluster->has_given_up || !bounds_friction || spare_solves < MAX_SOLVES || obeys_coulomb(cluster)) break;
  }
  drop_unless_finite(cluster, cluster->changes);
}

void r2i_solve_rows(Cluster *cluster, bool bounds_friction) {
  r2i_pivot_rows(cluster, bounds_friction);
  if (!cluster->has_given_up) return;
  solve_by_passes(cluster, bounds_friction);
  drop_unless_finite(cluster, cluster->changes);
}

void r2i_correct_by_passes(Cluster *cluster) {
  DirectRow *end = cluster->rows + cluster->row_count;
  memset(cluster->changes, 0, (size_t)(cluster->node_count + 1) * sizeof *cluster->changes);
  for (DirectRow *row = cluster->rows; row < end; row++) row->impulse = 0;
  for (int pass = 0; pass < FALLBACK_PASSES; pass++) {
    for (DirectRow *row = cluster->rows; row < end; row++) {
      if (row->kind > ROW_STOP || !(row->mass < UNYIELDING / 4)) continue;
      double impulse = row->impulse + row->mass * (row->target - row_along(row, cluster->changes));
      if (row->kind == ROW_STOP) impulse = max_d(impulse, 0);
      apply_impulse(cluster, row, impulse - row->impulse);
      row->impulse = impulse;
    }
  }
  drop_unless_finite(cluster, cluster->changes);
}

void r2i_solve_curl(Cluster *cluster) {
  memset(cluster->curls, 0, (size_t)cluster->node_count * sizeof *cluster->curls);
  for (const DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++)
    if (row->is_factored && row->curl != 0) add_impulse(row, cluster->curls, -row->weight * row->curl);
  substitute(cluster, cluster->curls);
  drop_unless_finite(cluster, cluster->curls);
}
