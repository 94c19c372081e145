/* Impacts that happen together are solved together (Smith, Kaufman, Vouga, Tamstorf and Grinspun, "Reflections on
   Simultaneous Impact", 2012). A round takes the earliest moment at which a contact closes. It gives all that approach
   then their rebound at once, with joints and resting contacts as supports. The next round goes on to those that
   approach as a result, so an impact passes along a row of balls.

   A row that approached at speed u leaves at e u or more, and pushes only if at just that. A round therefore changes
   the energy by the sum of impulse * (e - 1) * u / 2, which is never positive. That needs rows that are parting to be
   left out. Friction follows in the substep's own solve, bounded by these impulses too. */
#include "solver/direct/direct.h"
#include "solver/passes.h"

/* Further rounds in a substep are taken from the cluster's budget. What is left then is stopped without a bounce. */
enum { FREE_ROUNDS = 1, MAX_ROUNDS = 256 };

/* The share of a body's weight from which a row counts as loaded. */
#define LOADED_SHARE 0.1

/* What rounding may leave of a bound that is spent. */
#define SPENT_SHARE 1e-9

/* In radians. */
#define MAX_REWOUND_TURN 0.05

typedef struct Round {
  const Workspace *workspace;
  Cluster *cluster;
  double time;     /* from the start of the substep; negative where an overlap has begun already */
  double min_load; /* as a speed */
  bool takes_blows;
  bool keeps_time; /* every round so far has been rewound in full, so speeds may be those of `time` */
} Round;

static bool is_loaded(const Round *round, const DirectRow *row) {
  return fabs(row->load) * row->unit > round->min_load * row->mass * row->unit * row->unit;
}

static void mark_held_nodes(const Round *round) {
  Cluster *cluster = round->cluster;
  for (int i = 0; i < cluster->node_count; i++) cluster->nodes[i].is_held = false;
  for (const DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++)
    if (row->kind <= ROW_STOP && is_loaded(round, row))
      cluster->nodes[row->nodes[0]].is_held = cluster->nodes[row->nodes[1]].is_held = true;
  cluster->nodes[cluster->node_count].is_held = true;
}

/* The speed that gravity and forces add to the row in a substep, through bodies that nothing holds up. */
static double speed_gain(const Round *round, const DirectRow *row) {
  double sum = 0;
  for (int side = 0; side < 2; side++) {
    const Node *node = &round->cluster->nodes[row->nodes[side]];
    if (node->is_held) continue;
    Quad delta = round->workspace->velocity_deltas[node->slot];
    sum += twist_dot(row->jacobian[side], (Twist){delta.x, delta.y, delta.angular});
  }
  return sum;
}

/* In the first round of a step, a kinematic body that has slowed strikes at its last velocity. */
static void take_blows(const Round *round) {
  const r2_world *world = round->workspace->world;
  const Cluster *cluster = round->cluster;
  for (const Member *contact = cluster->contacts; contact < cluster->contacts + cluster->contact_count; contact++) {
    int side = contact->nodes[1] == cluster->node_count;
    if (contact->nodes[side] != cluster->node_count) continue;
    Velocity velocity = striking_velocity(world, contact->index, side);
    for (DirectRow *row = cluster->rows + contact->first_row; row->kind == ROW_STOP; row++)
      row->speed += twist_dot(row->jacobian[side], (Twist){velocity.x, velocity.y, velocity.angular}) - row->offset;
  }
}

/* Whether a contact closes fast enough in this substep. A blow counts however slow it is. */
static bool find_time(Round *round) {
  const Cluster *cluster = round->cluster;
  const Workspace *workspace = round->workspace;
  double horizon = round->time = IMPACT_HORIZON * workspace->substep;
  double threshold = workspace->solver->strain_scale.bounce_threshold;
  for (const Member *contact = cluster->contacts; contact < cluster->contacts + cluster->contact_count; contact++) {
    for (const DirectRow *row = cluster->rows + contact->first_row; row->kind == ROW_STOP; row++) {
      if (row->impacts > 0 && stop_bound(cluster, row) <= SPENT_SHARE * row->impacts) continue; /* a jam */
      bool is_blow =
          round->takes_blows && row->speed < 0 && row->speed < row_along(row, cluster->velocities) + row->offset;
      if (is_blow) round->time = min_d(round->time, 0);
      if (is_blow || -row->speed <= threshold) continue;
      double approach = -(row->speed + speed_gain(round, row));
      /* Overlap under a load is not the trace of an impact that has been missed. */
      double earliest = row->load > 0 ? 0 : -workspace->solver->dt;
      if (approach > 0) round->time = min_d(round->time, max_d(row->position / approach, earliest));
    }
  }
  return round->time < horizon;
}

/* `contact` is NONE for a joint's limit. */
static void pose_stop(const Round *round, DirectRow *row, int contact) {
  const Workspace *workspace = round->workspace;
  double gain = speed_gain(round, row), tolerance = 100 * round->cluster->speed_tolerance / row->unit;
  double position = row->position + (row->speed + gain) * round->time;
  bool touches = min_d(position, row->position) * row->unit < workspace->world->settings.tolerances.slop;
  bool supports = row->restitution == 0 || is_loaded(round, row);
  if (!touches || row->speed > (supports ? tolerance : -tolerance)) {
    row->low = row->high = 0;
    return;
  }
  if (-row->speed * row->unit <= workspace->solver->strain_scale.bounce_threshold) return;
  /* The integrator's velocities lag half a substep behind its positions. */
  double lag = round->keeps_time ? gain * (0.5 + round->time * workspace->inverse_substep) : 0;
  if (round->keeps_time && row->restitution > 0) lag += r2i_flight_lag(workspace, contact);
  row->target = min_d(-row->restitution * (row->speed + lag) - lag, 2 * workspace->world->settings.max_speed);
}

static void pose_round(const Round *round) {
  Cluster *cluster = round->cluster;
  const Member *contact = cluster->contacts, *end = contact + cluster->contact_count;
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    if (contact < end && row == cluster->rows + contact->first_row + contact->row_count) contact++;
    r2i_bound_row(cluster, row);
    row->state = ROW_ACTIVE;
    row->target = row->kind == ROW_MOTOR ? row->wanted_speed : 0;
    row->preload = 0;
    if (row->kind == ROW_STOP) {
      row->weight = cluster->rigid_weight * row->unit * row->unit;
      pose_stop(round, row, contact < end ? contact->index : NONE);
    }
    if (row->kind == ROW_FRICTION || row->kind == ROW_SPRING || row->stiffness > 0) row->low = row->high = 0;
  }
}

/* An impact counts from its own moment, so its bodies are moved along straight lines by the time between. They stop
   short of opening a joint by turning, and of passing its limits. */
static double time_to_rewind(const Round *round) {
  const Cluster *cluster = round->cluster;
  double sign = round->time < 0 ? -1 : 1, time = fabs(round->time);
  double slop = round->workspace->world->settings.tolerances.slop;
  for (int i = 0; cluster->joint_count > 0 && i < cluster->node_count; i++) {
    double spin = fabs(cluster->changes[i].angular);
    if (time * spin > MAX_REWOUND_TURN) time = MAX_REWOUND_TURN / spin;
  }
  for (int i = first_joint_row(cluster); i < cluster->row_count; i++) {
    const DirectRow *row = &cluster->rows[i];
    if (row->kind != ROW_STOP) continue;
    double closing = sign * row_along(row, cluster->changes), room = max_d(row->position, 0) + slop / row->unit;
    if (time * closing > room) time = room / closing;
  }
  return sign * time;
}

static void apply_round(Round *round, Twist *rewinds) {
  Cluster *cluster = round->cluster;
  double time = time_to_rewind(round);
  round->keeps_time &= time == round->time;
  for (int i = 0; i < cluster->node_count; i++) {
    cluster->velocities[i] = twist_add_scaled(cluster->velocities[i], cluster->changes[i], 1);
    rewinds[i] = twist_add_scaled(rewinds[i], cluster->changes[i], -time);
  }
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    row->position -= time * row_along(row, cluster->changes);
    row->impacts += row->impulse;
    if (row->kind == ROW_STOP && row->impulse > 0)
      row->load_state = row->restitution > 0 && row->target > 0 ? ROW_AT_LOW : ROW_ACTIVE;
  }
}

bool r2i_resolve_impacts(const Workspace *workspace, Cluster *cluster, Twist *rewinds) {
  if (cluster->contact_count == 0) return false;
  double falling = vec_length(workspace->world->settings.gravity) * workspace->substep;
  Round round = {
      workspace, cluster, 0, LOADED_SHARE * falling + 100 * cluster->speed_tolerance, workspace->substep_index == 0,
      true};
  mark_held_nodes(&round);
  int rounds = 0;
  for (; rounds < MAX_ROUNDS; rounds++, round.takes_blows = false) {
    r2i_measure_rows(cluster);
    if (round.takes_blows) take_blows(&round);
    if (!find_time(&round) || (rounds >= FREE_ROUNDS && !may_solve_again(cluster))) break;
    if (rounds == 0) {
      r2i_bound_cluster(cluster);
      cluster->has_factor = cluster->has_given_up = false;
    }
    pose_round(&round);
    r2i_solve_rows(cluster, false);
    if (r2i_stiffen_joints_further(workspace, cluster)) r2i_solve_rows(cluster, false);
    apply_round(&round, rewinds);
  }
  return rounds > 0;
}
