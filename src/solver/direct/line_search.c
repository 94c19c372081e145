/* A cluster's rows are met where a convex cost is least: the kinetic energy of the changes, plus a term for each row
   whose slope is minus its impulse. A solve with guessed states is a Newton step on that cost, and may
   overshoot. Stopping where the cost is least along it cannot cycle (as in MuJoCo's Newton solver).

   At a share t of the Newton step d from the changes x, the cost's slope is

     dot(M (x + t d), d) - sum over rows of J d * clamp(wanted - t * weight * J d, low, high)

   which rises with t, in straight pieces. */
#include "solver/direct/cluster.h"

enum { MAX_PROBES = 20 };

#define SHARE_TOLERANCE 1e-9

/* The cost's first and second derivatives along the Newton step. */
typedef struct Slope {
  double value, rate;
} Slope;

static double wanted_at(const Cluster *cluster, int row, double share) {
  return cluster->line_rows[row].wanted - share * cluster->rows[row].weight * cluster->line_rows[row].gain;
}

/* At the start of the Newton step. */
static Slope slope_of_energy(const Cluster *cluster, const Twist *step) {
  Slope slope = {0, 0};
  for (int i = 0; i < cluster->node_count; i++) {
    const Node *node = &cluster->nodes[i];
    Twist momentum = {step[i].x * node->mass, step[i].y * node->mass,
                      step[i].angular * (node->inertia + node->stiffening)};
    slope.value += twist_dot(momentum, cluster->earlier_changes[i]) +
                   node->stiffening * cluster->velocities[i].angular * step[i].angular;
    slope.rate += twist_dot(momentum, step[i]);
  }
  return slope;
}

static Slope slope_at(const Cluster *cluster, Slope of_energy, double share) {
  Slope slope = {of_energy.value + share * of_energy.rate, of_energy.rate};
  for (int i = 0; i < cluster->row_count; i++) {
    const DirectRow *row = &cluster->rows[i];
    double gain = cluster->line_rows[i].gain, wanted = wanted_at(cluster, i, share);
    double impulse = clamp_d(wanted, row->low, row->high);
    slope.value -= impulse * gain;
    slope.rate += impulse == wanted ? row->weight * gain * gain : 0;
  }
  return slope;
}

/* Where the slope is zero, or 1: by Newton's method, and by halving where that would leave the bracket. */
static double best_share(const Cluster *cluster, Slope of_energy) {
  double low = 0, high = 1, share = 1;
  for (int probe = 0; probe < MAX_PROBES; probe++) {
    Slope slope = slope_at(cluster, of_energy, share);
    if (slope.value > 0)
      high = share;
    else
      low = share;
    if (low == 1 || !(slope.rate > 0)) break;
    double next = share - slope.value / slope.rate;
    if (fabs(next - share) < SHARE_TOLERANCE * share) break;
    share = next > low && next < high ? next : 0.5 * (low + high);
  }
  return share;
}

void r2i_search_line(Cluster *cluster) {
  const Twist *start = cluster->earlier_changes;
  Twist *step = cluster->changes;
  for (int i = 0; i < cluster->node_count; i++) step[i] = twist_add_scaled(step[i], start[i], -1);
  for (int i = 0; i < cluster->row_count; i++) {
    const DirectRow *row = &cluster->rows[i];
    cluster->line_rows[i] = (LineRow){unbounded_impulse(row, row->speed + row_along(row, start)), row_along(row, step)};
  }
  double share = best_share(cluster, slope_of_energy(cluster, step));
  for (int i = 0; i < cluster->node_count; i++) cluster->changes[i] = twist_add_scaled(start[i], step[i], share);
  for (int i = 0; i < cluster->row_count; i++) {
    DirectRow *row = &cluster->rows[i];
    double wanted = wanted_at(cluster, i, share);
    row->state = wanted < row->low || row->low == row->high ? ROW_AT_LOW
                 : wanted > row->high                       ? ROW_AT_HIGH
                                                            : ROW_ACTIVE;
  }
}
