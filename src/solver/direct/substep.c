/* A cluster's step. Each substep has up to four parts:

   1. Impacts, on the velocities that the last substep left: see impacts.c.
   2. Loads. Once gravity and forces have acted, the velocities are projected onto the rows. That corrects no error of
      position, so it can only take energy away.
   3. Curl. Bodies that turn carry their anchors along arcs. Cancelling that is the other half of the centripetal
      impulse; without it, a spinning assembly would slow. It may give back no more energy than the projection took.
   4. Errors of position: see corrections.c.

   The wide passes then go on from the cluster's velocities, for the lighter loads around it. */
#include "base/trig.h"
#include "solver/direct/direct.h"

#include <string.h>

/* A rigid row's weight, in masses of the whole cluster. Under the cluster's weight it creeps by a millionth of the
   speed that a substep of free fall gives. */
#define RIGID_WEIGHT 1e6
/* Contacts are many, and often more than the bodies need. Rigid rows would share their load by rounding errors, and
   pivoting would not settle. So they have these weights, in the same unit, and start from their last load: a stiff,
   damped spring, which does not creep (an augmented Lagrangian). */
#define CONTACT_WEIGHT 100
#define FRICTION_WEIGHT 2
/* The share of a contact's load that it starts from. A squeeze that nothing keeps up then fades. */
#define KEPT_LOAD 0.95
/* In slops a second: the speed at which a rigid row yields to a motor, however strong. */
#define MAX_CREEP 0.2
/* In slops a second. */
#define SPEED_TOLERANCE 2e-4

/* The budget of a step for rounds of impacts and for slow pivoting, in rows and blocks solved: about half a
   millisecond. */
#define SPARE_WORK 16384.0
/* A crowded island keeps asking, so its budget is less: half at this crowding. */
#define HALVING_CROWDING 16

static Twist twist_of(Quad quad) { return (Twist){quad.x, quad.y, quad.angular}; }

/* ---- Preparing and storing ---- */

static void prepare_nodes(const Workspace *workspace, Cluster *cluster) {
  double mass = 0;
  for (Node *node = cluster->nodes; node < cluster->nodes + cluster->node_count; node++) {
    const Body *body = body_at(workspace->world, node->body);
    *node = (Node){.body = node->body,
                   .slot = workspace->solver->plan.slots.items[node->body],
                   .mass = body->mass,
                   .inertia = body->inverse_inertia > 0 ? 1.0 / body->inverse_inertia : UNYIELDING,
                   .turned = {1, 0}};
    node->inverse_mass = 1 / node->mass;
    node->inverse_inertia = body->inverse_inertia > 0 ? body->inverse_inertia : 1 / UNYIELDING;
    mass += node->mass;
  }
  int spare = cluster->node_count;
  cluster->nodes[spare] = (Node){
      .mass = UNYIELDING, .inertia = UNYIELDING, .inverse_mass = 1 / UNYIELDING, .inverse_inertia = 1 / UNYIELDING};
  cluster->velocities[spare] = cluster->changes[spare] = cluster->curls[spare] = (Twist){0};
  double slop = workspace->world->settings.tolerances.slop;
  cluster->mass = mass;
  cluster->rigid_weight = RIGID_WEIGHT * mass;
  cluster->max_motor_impulse = cluster->rigid_weight * MAX_CREEP * slop;
  cluster->speed_tolerance = SPEED_TOLERANCE * slop;
}

static void prepare(const Workspace *workspace, Cluster *cluster) {
  prepare_nodes(workspace, cluster);
  cluster->row_count = 0;
  cluster->frame_count = cluster->joint_count;
  for (Member *contact = cluster->contacts; contact < cluster->contacts + cluster->contact_count; contact++) {
    contact->first_row = cluster->row_count;
    r2i_prepare_contact_rows(workspace, cluster, contact);
  }
  for (int joint = 0; joint < cluster->joint_count; joint++) {
    cluster->joints[joint].first_row = cluster->row_count;
    r2i_prepare_joint_rows(workspace, cluster, joint);
  }
  double budget = SPARE_WORK / (1 + cluster->crowding / HALVING_CROWDING);
  /* A gear that is out of mesh has no row. */
  cluster->max_extra_solves = (int)budget / max_i(cluster->row_count + cluster->block_count, 1);
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    row->load *= workspace->warm_start_share;
    if (row->kind != ROW_SPRING && row->weight == 0) row->weight = cluster->rigid_weight * row->unit * row->unit;
  }
}

static void read_poses(const Workspace *workspace, Cluster *cluster) {
  for (Node *node = cluster->nodes; node < cluster->nodes + cluster->node_count; node++) {
    node->moved =
        twist_add_scaled(twist_of(workspace->delta_positions[node->slot]), twist_of(workspace->rewinds[node->slot]), 1);
    if (cluster->joint_count > 0) node->turned = slight_rotation_of(node->moved.angular);
  }
}

static void read_velocities(const Workspace *workspace, Cluster *cluster) {
  for (int i = 0; i < cluster->node_count; i++)
    cluster->velocities[i] = twist_of(workspace->velocities[cluster->nodes[i].slot]);
}

/* The snapshots get the change too, which keeps it out of the wide passes' warm start. */
static void write_velocity(const Workspace *workspace, int slot, Twist velocity) {
  Quad *own = &workspace->velocities[slot], *snapshot = &workspace->snapshots[slot];
  Quad new = {storable(velocity.x), storable(velocity.y), storable(velocity.angular), own->extra};
  *snapshot = (Quad){new.x - (own->x - snapshot->x), new.y - (own->y - snapshot->y),
                     new.angular - (own->angular - snapshot->angular), snapshot->extra};
  *own = new;
}

static void store(const Workspace *workspace, Cluster *cluster) {
  if (cluster->contact_count > 0) read_poses(workspace, cluster);
  for (int i = 0; i < cluster->contact_count; i++) r2i_store_contact_rows(workspace, cluster, &cluster->contacts[i]);
  for (int i = 0; i < cluster->joint_count; i++) r2i_store_joint_rows(workspace, cluster, i);
}

/* ---- The substeps ---- */

static void begin_substep(const Workspace *workspace, Cluster *cluster) {
  read_poses(workspace, cluster);
  read_velocities(workspace, cluster);
  r2i_update_contact_rows(workspace, cluster);
  if (cluster->joint_count > 0) {
    r2i_update_joint_rows(workspace, cluster);
    for (int i = 0; i < cluster->node_count; i++) cluster->nodes[i].stiffening = 0;
    cluster->has_factor = false;
  }
  Twist *rewinds = memset(cluster->curls, 0, (size_t)cluster->node_count * sizeof *rewinds);
  cluster->has_rewound = r2i_resolve_impacts(workspace, cluster, rewinds);
  for (int i = 0; cluster->has_rewound && i < cluster->node_count; i++) {
    write_velocity(workspace, cluster->nodes[i].slot, cluster->velocities[i]);
    add_to_quad(&workspace->rewinds[cluster->nodes[i].slot], rewinds[i]);
  }
}

/* At a positive separation, a stop allows just the speed that closes it. */
static double closing_target(const Workspace *workspace, const DirectRow *row) {
  return row->kind == ROW_STOP && row->position > 0 ? -row->position * workspace->inverse_substep : 0;
}

/* A motor counts as the mass that it could stop in a substep, from this many slops a second. */
#define MOTOR_MASS_SPEED 200

static void weigh_contacts(const Workspace *workspace, Cluster *cluster) {
  DirectRow *end = cluster->rows + first_joint_row(cluster);
  double mass = cluster->mass;
  for (const DirectRow *row = end; row < cluster->rows + cluster->row_count; row++)
    if (row->kind == ROW_MOTOR && row->stiffness == 0)
      mass += min_d(row->max_impulse / row->unit, cluster->max_motor_impulse) /
              (MOTOR_MASS_SPEED * workspace->world->settings.tolerances.slop);
  for (DirectRow *row = cluster->rows; row < end; row++) {
    row->weight = row->kind == ROW_STOP ? CONTACT_WEIGHT * mass : FRICTION_WEIGHT * mass * row->unit * row->unit;
  }
  cluster->has_factor = false;
}

static void solve_loads(const Workspace *workspace, Cluster *cluster) {
  const DirectRow *joint_rows = cluster->rows + first_joint_row(cluster);
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    r2i_bound_row(cluster, row);
    row->state = row->load_state;
    row->impulse = row->load;
    row->target = row->kind <= ROW_STOP ? closing_target(workspace, row) : row->wanted_speed;
    row->preload =
        row >= joint_rows ? -row->stiffness * row->position : row->load * (row->kind == ROW_STOP ? KEPT_LOAD : 1);
  }
  r2i_solve_rows(cluster, true);
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    row->load = row->impulse;
    row->load_state = row->state;
  }
}

static double twice_energy(const Cluster *cluster, const Twist *by_node) {
  double sum = 0;
  for (int i = 0; i < cluster->node_count; i++) {
    Twist twist = by_node[i];
    sum += cluster->nodes[i].mass * (twist.x * twist.x + twist.y * twist.y) +
           cluster->nodes[i].inertia * twist.angular * twist.angular;
  }
  return sum;
}

/* Leaves the changes that cancel the curl in `curls`, and returns the share of them that may stay as velocity. */
static double solve_curl(const Workspace *workspace, Cluster *cluster) {
  r2i_find_joint_curls(workspace, cluster);
  r2i_solve_curl(cluster);
  double lost = twice_energy(cluster, cluster->changes), gained = twice_energy(cluster, cluster->curls);
  double share = gained > lost ? sqrt(lost / gained) : 1;
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    if (!row->is_factored) continue;
    double impulse = -row->weight * (row_along(row, cluster->curls) + row->curl);
    row->load = clamp_d(row->load + share * impulse, row->low, row->high);
  }
  return share;
}

static void solve_substep(const Workspace *workspace, Cluster *cluster) {
  int count = cluster->node_count;
  bool has_joints = cluster->joint_count > 0;
  cluster->has_given_up = false;
  if (workspace->substep_index == 0 || cluster->has_rewound) weigh_contacts(workspace, cluster);
  read_velocities(workspace, cluster);
  r2i_measure_rows(cluster);
  r2i_bound_cluster(cluster);
  if (has_joints) r2i_stiffen_joints(workspace, cluster);
  solve_loads(workspace, cluster);
  if (r2i_stiffen_joints_further(workspace, cluster)) solve_loads(workspace, cluster);
  bool has_curl = has_joints && !cluster->has_given_up;
  double share = has_curl ? solve_curl(workspace, cluster) : 0;
  if (!has_curl) memset(cluster->curls, 0, (size_t)count * sizeof *cluster->curls);
  Twist *kept = cluster->kept_changes, *pushes = cluster->curls;
  for (int i = 0; i < count; i++) {
    kept[i] = twist_add_scaled(cluster->changes[i], cluster->curls[i], share);
    pushes[i] = twist_scale(cluster->curls[i], 1 - share);
    write_velocity(workspace, cluster->nodes[i].slot, twist_add_scaled(cluster->velocities[i], kept[i], 1));
  }
  r2i_correct_positions(workspace, cluster, pushes);
  r2i_sum_joint_impulses(cluster);
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    row->total += row->load + row->impacts;
    row->impacts = 0;
  }
}

typedef void ClusterJob(const Workspace *workspace, Cluster *cluster);

ALWAYS_INLINE void for_clusters(const Workspace *workspace, int begin, int end, ClusterJob *job) {
  for (int i = begin; i < end; i++) job(workspace, cluster_of(workspace, i));
}

void r2i_prepare_clusters(void *context, int begin, int end, int worker) {
  (void)worker;
  for_clusters(context, begin, end, prepare);
}

void r2i_begin_cluster_substeps(void *context, int begin, int end, int worker) {
  (void)worker;
  for_clusters(context, begin, end, begin_substep);
}

void r2i_solve_clusters(void *context, int begin, int end, int worker) {
  (void)worker;
  for_clusters(context, begin, end, solve_substep);
}

void r2i_store_clusters(void *context, int begin, int end, int worker) {
  (void)worker;
  for_clusters(context, begin, end, store);
}
