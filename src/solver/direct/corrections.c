/* A cluster's errors of position are undone by a solve whose result moves the bodies and is then forgotten. So it can
   take over a stretched chain or a squeezed stack, and none of the strain turns into speed. */
#include "solver/direct/direct.h"

/* In slops: an error of position that is left alone. */
#define DEAD_BAND 0.02
/* As a share of the contacts' frequency, in radians: the rate at which other errors are undone. */
#define CORRECTION_RATE 0.25
/* Pushes that gain no more than this share of what the corrections ask for are dropped. From twice that, they are made
   in full. */
#define JAMMED_GAIN 0.15
/* Passes gain little in one substep even where there is room, so their gain counts this many times. */
#define CREDIT_FOR_PASSES 4

/* The speed at which the row's error is undone. */
static double correction(const Workspace *workspace, const DirectRow *row) {
  const Tolerances *tolerances = &workspace->world->settings.tolerances;
  double excess = row_error(row) * row->unit - DEAD_BAND * tolerances->slop;
  if (row->kind > ROW_STOP || excess <= 0) return 0;
  double rate = CORRECTION_RATE * 2 * PI * workspace->contact_hertz;
  return copysign(min_d(rate * excess, tolerances->push_speed) / row->unit, -row->position);
}

/* Poses the same problem with the errors undone. Returns whether that differs from what has been solved. Its impulses
   are no loads, so friction takes no bounds from them: what sticks now goes on sticking. */
static bool pose_corrections(const Workspace *workspace, Cluster *cluster) {
  double largest = 0;
  for (DirectRow *row = cluster->rows; row < cluster->rows + cluster->row_count; row++) {
    if (row->kind == ROW_FRICTION && row->state == ROW_ACTIVE) {
      row->low = -UNYIELDING;
      row->high = UNYIELDING;
    }
    if (row->kind > ROW_STOP) continue;
    double speed = correction(workspace, row);
    row->target += speed - row->curl;
    largest = max_d(largest, fabs(speed) * row->unit);
  }
  return largest > 100 * cluster->speed_tolerance;
}

/* From 0, for a jam, to 1. */
static double freedom(double gained, double asked) { return clamp_d(gained / (JAMMED_GAIN * asked) - 1, 0, 1); }

/* From 0 to 1: how much of the pushes to make. Overlap that has no way out is a jam. Its solve gains little, and that
   by sliding or lifting bodies a long way, which would buckle a row or squirt a stack from under a press. Joints must
   close regardless, so their corrections count as gained. */
static double useful_share(const Workspace *workspace, const Cluster *cluster, const Twist *pushes) {
  double asked = 0, gained = 0, credit = cluster->has_given_up ? CREDIT_FOR_PASSES : 1;
  for (int i = 0; i < cluster->row_count; i++) {
    const DirectRow *row = &cluster->rows[i];
    double speed = correction(workspace, row) * row->unit;
    if (speed == 0) continue;
    asked += speed * speed;
    gained += speed * (i < first_joint_row(cluster) ? credit * min_d(pair_along(row, pushes), speed) : speed);
  }
  return freedom(gained, asked);
}

/* Rigid rows carry no force for their overlap, so a body that is wedged would have no friction, and drop. So a contact
   that the pushes fail to open keeps the force that a soft contact would have at its overlap, counting at most
   CONTACT_TOLERANCE slops. One that they do open, as under a box that only lies on the jam, bears its true load. */
static void keep_squeeze(const Workspace *workspace, Cluster *cluster, const Twist *pushes, double jammed_share) {
  double omega = 2 * PI * workspace->contact_hertz;
  double deepest = CONTACT_TOLERANCE * workspace->world->settings.tolerances.slop;
  for (DirectRow *row = cluster->rows; row < cluster->rows + first_joint_row(cluster); row++) {
    double speed = correction(workspace, row);
    if (speed == 0 || row->impulse == 0) continue; /* a row without an impulse is parting by itself */
    double impulse = row->mass * omega * omega * min_d(-row->position, deepest) * workspace->substep;
    row->load = max_d(row->load, min_d(jammed_share, 1 - freedom(pair_along(row, pushes), speed)) * impulse);
  }
}

/* The pushes are what the corrections add to the solve. But between two solves that have not settled, the difference is
   mostly their errors, which would slide a loaded pile apart. */
static void solve_corrections(const Workspace *workspace, Cluster *cluster, Twist *pushes) {
  if (!cluster->has_given_up) r2i_pivot_rows(cluster, false);
  if (!cluster->has_given_up && r2i_stiffen_joints_further(workspace, cluster)) r2i_pivot_rows(cluster, false);
  if (cluster->has_given_up) r2i_correct_by_passes(cluster);
  for (int i = 0; i < cluster->node_count; i++)
    pushes[i] = twist_add_scaled(cluster->changes[i], cluster->kept_changes[i], cluster->has_given_up ? 0 : -1);
  double share = useful_share(workspace, cluster, pushes);
  /* The fallback passes gain so little that a loaded pile looks jammed, and a squeeze would burst it. */
  if (share < 1 && !cluster->has_given_up) keep_squeeze(workspace, cluster, pushes, 1 - share);
  for (int i = 0; i < cluster->node_count; i++) pushes[i] = twist_scale(pushes[i], share);
}

/* Moves the bodies by these velocities, which they do not keep: all slower alike, if one would be too fast. */
static void push_bodies(const Workspace *workspace, const Cluster *cluster, const Twist *pushes) {
  double fastest = 0, limit = workspace->world->settings.tolerances.push_speed;
  for (int i = 0; i < cluster->node_count; i++) {
    double turning = fabs(pushes[i].angular) * workspace->traits[cluster->nodes[i].slot].y;
    fastest = max_d(fastest, max_d(pushes[i].x * pushes[i].x + pushes[i].y * pushes[i].y, turning * turning));
  }
  double time = workspace->substep * (fastest > limit * limit ? limit / sqrt(fastest) : 1);
  for (int i = 0; i < cluster->node_count; i++)
    add_to_quad(&workspace->rewinds[cluster->nodes[i].slot], twist_scale(pushes[i], time));
}

void r2i_correct_positions(const Workspace *workspace, Cluster *cluster, Twist *pushes) {
  if (pose_corrections(workspace, cluster)) solve_corrections(workspace, cluster, pushes);
  push_bodies(workspace, cluster, pushes);
}
