/* Bounces that concern only their own two bodies, or that happen in a crowd. Each is resolved at the moment within the
   substep when it closes, so neither time nor height is lost to it. Those that share a body with another impact, or
   have something behind them, are solved together instead: see direct/impacts.c.

   One impact finds the normal impulses that would just stop the approach, and scales them by 1 + restitution. Friction
   follows by itself. Neither part can add energy. */
#include "solver/passes.h"

/* A point's row. A side that is not dynamic has no slot, and its steady speed is in `offset`. */
typedef struct ImpactRow {
  int slots[2];
  float x, y, levers[2];
  float offset, separation;
} ImpactRow;

static float along(const ImpactRow *row, const Quad *quads) {
  float sum = 0;
  for (int side = 0; side < 2; side++) {
    if (row->slots[side] < 0) continue;
    Quad quad = quads[row->slots[side]];
    float part = quad.x * row->x + quad.y * row->y + quad.angular * row->levers[side];
    sum += side ? part : -part;
  }
  return sum;
}

static float speed_of(const Workspace *workspace, const ImpactRow *row) {
  return along(row, workspace->velocities) + row->offset;
}

/* The speed that a unit impulse along one row gives another of the same direction. */
static double coupling(const Workspace *workspace, const ImpactRow *p, const ImpactRow *q) {
  double sum = 0;
  for (int side = 0; side < 2; side++) {
    if (p->slots[side] < 0) continue;
    Quad traits = workspace->traits[p->slots[side]];
    sum += traits.extra + (double)traits.x * p->levers[side] * q->levers[side];
  }
  return sum;
}

static void add_to(const Workspace *workspace, const ImpactRow *row, Quad *quads, float impulse) {
  for (int side = 0; side < 2; side++) {
    int slot = row->slots[side];
    if (slot < 0) continue;
    float own = side ? impulse : -impulse, linear = own * workspace->traits[slot].extra;
    quads[slot].x += linear * row->x;
    quads[slot].y += linear * row->y;
    quads[slot].angular += own * workspace->traits[slot].x * row->levers[side];
  }
}

/* The snapshots get it too, which keeps it out of the warm start. The rewinds keep it out of the time before it. */
static void apply(const Workspace *workspace, const ImpactRow *row, float impulse, float time) {
  add_to(workspace, row, workspace->velocities, impulse);
  add_to(workspace, row, workspace->snapshots, impulse);
  add_to(workspace, row, workspace->rewinds, -impulse * time);
}

ALWAYS_INLINE ImpactRow make_row(const Workspace *workspace, int contact, float x, float y, const float levers[2]) {
  const r2_world *world = workspace->world;
  ImpactRow row = {.x = x, .y = y, .levers = {levers[0], levers[1]}};
  for (int side = 0; side < 2; side++) {
    int body = link_at(world, contact)->bodies[side];
    row.slots[side] = workspace->solver->plan.slots.items[body];
    if (row.slots[side] != KINEMATIC_SLOT) continue;
    Velocity velocity = body_at(world, body)->velocity;
    row.offset = (side ? 1.0F : -1.0F) * (velocity.x * x + velocity.y * y + velocity.angular * levers[side]);
  }
  return row;
}

ALWAYS_INLINE ImpactRow normal_row(const Workspace *workspace, int contact, int point) {
  const ContactRows *rows = rows_at(workspace->world, contact);
  ImpactRow row = make_row(workspace, contact, rows->normal_x, rows->normal_y, rows->normal_levers[point]);
  float elapsed = workspace->substep * (float)workspace->substep_index;
  row.separation = rows->separations[point] + along(&row, workspace->delta_positions) +
                   along(&row, workspace->rewinds) + row.offset * elapsed;
  return row;
}

typedef struct PairImpact {
  ImpactRow rows[2];
  int contact, count;
  float time; /* from the start of the substep; negative where the overlap has begun already */
} PairImpact;

/* Overlap under a load is not the trace of an impact that has been missed. And a jointed body, moved by itself to where
   an earlier bounce would have taken it, would be torn from its joints. */
static bool may_backdate(const r2_world *world, int contact) {
  const float *forces = rows_at(world, contact)->normal_forces;
  for (int side = 0; side < 2; side++) {
    const Body *body = body_at(world, link_at(world, contact)->bodies[side]);
    if (is_dynamic(body) && has_enabled_joint(world, body)) return false;
  }
  return forces[0] + forces[1] <= 0;
}

/* Takes the contact's points that meet in this substep. Returns whether one does so fast enough to bounce. */
static bool open_impact(const Workspace *workspace, int contact, PairImpact *impact) {
  const r2_world *world = workspace->world;
  int count = point_count(*tag_at(world, contact));
  float approach[2];
  float horizon = impact->time = IMPACT_HORIZON * workspace->substep;
  for (int point = 0; point < count; point++) {
    const ImpactRow *row = &impact->rows[point];
    impact->rows[point] = normal_row(workspace, contact, point);
    float speed = -speed_of(workspace, row);
    approach[point] = speed - along(row, workspace->velocity_deltas);
    if (speed > workspace->solver->strain_scale.bounce_threshold && approach[point] > 0)
      impact->time = min_f(impact->time, row->separation / approach[point]);
  }
  if (!(impact->time < horizon)) return false;
  if (impact->time < 0)
    impact->time = may_backdate(world, contact) ? max_f(impact->time, -(float)workspace->solver->dt) : 0;
  impact->contact = contact;
  impact->count = 0;
  for (int point = 0; point < count; point++)
    if (impact->rows[point].separation - approach[point] * impact->time < world->settings.tolerances.slop)
      impact->rows[impact->count++] = impact->rows[point];
  return impact->count > 0;
}

float r2i_flight_lag(const Workspace *workspace, int contact) {
  const r2_world *world = workspace->world;
  const ContactRows *rows = rows_at(world, contact);
  float gain = 0;
  for (int side = 0; side < 2 && world->settings.whole_step_flight; side++) {
    int body = link_at(world, contact)->bodies[side], slot = workspace->solver->plan.slots.items[body];
    if (slot < 0 || !is_in_flight(world, body_at(world, body))) continue;
    Quad delta = workspace->velocity_deltas[slot];
    gain += (side ? 1.0F : -1.0F) * (delta.x * rows->normal_x + delta.y * rows->normal_y);
  }
  return 0.5F * (float)(workspace->group->substeps - 1) * gain;
}

/* The impulses that just stop the approach: both points push, or else the one that does more by itself. */
static void stop_approach(const Workspace *workspace, const PairImpact *impact, double impulses[2]) {
  double approach[2] = {0, 0}, own[2] = {1, 1};
  for (int i = 0; i < impact->count; i++) {
    const ImpactRow *row = &impact->rows[i];
    /* The integrator's velocities lag half a substep behind its positions. */
    float lag = along(row, workspace->velocity_deltas) * (0.5F + impact->time * workspace->inverse_substep) +
                r2i_flight_lag(workspace, impact->contact);
    approach[i] = -(speed_of(workspace, row) + lag);
    own[i] = coupling(workspace, row, row);
  }
  if (impact->count == 2) {
    double mutual = coupling(workspace, &impact->rows[0], &impact->rows[1]);
    double determinant = own[0] * own[1] - mutual * mutual;
    for (int i = 0; i < 2; i++) impulses[i] = approach[i] * own[!i] - approach[!i] * mutual;
    if (impulses[0] > 0 && impulses[1] > 0 && determinant > 1e-12 * own[0] * own[1]) {
      for (int i = 0; i < 2; i++) impulses[i] /= determinant;
      return;
    }
  }
  for (int i = 0; i < 2; i++) impulses[i] = max_d(approach[i], 0) / own[i];
  impulses[impulses[0] * approach[0] >= impulses[1] * approach[1]] = 0;
}

static void bounce(const Workspace *workspace, int contact, const PairImpact *impact) {
  const r2_world *world = workspace->world;
  ContactRows *rows = rows_at(world, contact);
  double impulses[2], scale = 1 + contact_restitution(world, contact);
  stop_approach(workspace, impact, impulses);
  for (int i = 0; i < impact->count; i++)
    apply(workspace, &impact->rows[i], (float)(scale * impulses[i]), impact->time);
  float load = (float)(scale * (impulses[0] + impulses[1])), max_friction = rows->friction * load;
  rows->impulse += load;
  ImpactRow tangent = make_row(workspace, contact, rows->normal_y, -rows->normal_x, rows->tangent_levers);
  float slip = speed_of(workspace, &tangent) - (float)contact_surface_speed(world, contact);
  float friction = (float)(-slip / coupling(workspace, &tangent, &tangent));
  apply(workspace, &tangent, clamp_f(friction, -max_friction, max_friction), impact->time);
}

void r2i_find_bounces(const Workspace *workspace, Bounces *bounces) {
  for (const Bundle *bundle = workspace->bundles; bundle < workspace->bundles + workspace->group->bundle_count;
       bundle++) {
    for (unsigned lanes = bundle->kind < BUNDLE_JOINTS ? bundle->approaching : 0; lanes; lanes &= lanes - 1) {
      int contact = bundle->members[lowest_bit(lanes)];
      R2_ASSERT(bounces->count < workspace->group->contact_count);
      if (tag_at(workspace->world, contact)->flags & CONTACT_BOUNCY) bounces->contacts[bounces->count++] = contact;
    }
  }
}

bool r2i_resolve_bounces(const Workspace *workspace, const Bounces *bounces) {
  bool any = false;
  for (int i = 0; i < bounces->count; i++) {
    PairImpact impact;
    if (!open_impact(workspace, bounces->contacts[i], &impact)) continue;
    bounce(workspace, bounces->contacts[i], &impact);
    any = true;
  }
  return any;
}
