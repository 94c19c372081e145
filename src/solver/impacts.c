/* Restitution, and the slams of slams.c. Bouncy contacts are taken one at a time, at the moment within the substep when
   they close, so an impact passes along a row of touching bodies, and neither time nor height is lost to it.

   One impact finds the impulses that would just stop the approach, with the dead contacts of its two bodies as
   supports, and scales them by 1 + restitution. Friction follows by itself. Neither part can add energy. */
#include "collision/manifold.h"
#include "solver/passes.h"

enum { MAX_ROWS = 2 * (MAX_SUPPORTS + 1), ITERATIONS = 12, LEAPS_IN_A_SLAM = 8, MAX_ROUNDS = 128 };
enum { MARK_SUSPECT = 1, MARK_QUEUED = 2 };

/* As a share of the sleep speed: without it, a threshold of 0 would bounce what is at rest. */
#define MIN_BOUNCE 0.02F
/* In substeps. An impact just at the end of one must not slip past by rounding, to be stopped dead by the solver. */
#define HORIZON 1.01F

/* In passes. */
#define MAX_LEAP 1e4F

/* A point's row. A side that is not dynamic has no slot, and its steady speed is in `offset`. */
typedef struct ImpactRow {
  int contact, slots[2];
  float x, y, levers[2];
  float offset, separation, mass, impulse;
} ImpactRow;

typedef struct Impact {
  ImpactRow rows[MAX_ROWS];
  int own_count, count; /* its own rows come first, then the supports' */
  float time;           /* from the start of the substep; negative where the overlap has begun already */
} Impact;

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

static void apply(const Workspace *workspace, const ImpactRow *row, Quad *quads, float impulse) {
  for (int side = 0; side < 2; side++) {
    int slot = row->slots[side];
    if (slot < 0) continue;
    float own = side ? impulse : -impulse, linear = own * workspace->velocities[slot].extra;
    quads[slot].x += linear * row->x;
    quads[slot].y += linear * row->y;
    quads[slot].angular += own * workspace->traits[slot].x * row->levers[side];
  }
}

static ImpactRow make_row(const Workspace *workspace, int contact, float x, float y, const float levers[2]) {
  const r2_world *world = workspace->world;
  ImpactRow row = {.contact = contact, .x = x, .y = y, .levers = {levers[0], levers[1]}};
  float inverse_mass = 0;
  for (int side = 0; side < 2; side++) {
    int body = link_at(world, contact)->bodies[side],
        slot = row.slots[side] = workspace->solver->plan.slots.items[body];
    if (slot >= 0) {
      inverse_mass += workspace->velocities[slot].extra + workspace->traits[slot].x * levers[side] * levers[side];
    } else if (slot == KINEMATIC_SLOT) {
      Velocity velocity = body_at(world, body)->velocity;
      row.offset = (side ? 1.0F : -1.0F) * (velocity.x * x + velocity.y * y + velocity.angular * levers[side]);
    }
  }
  row.mass = 1 / inverse_mass;
  return row;
}

static ImpactRow normal_row(const Workspace *workspace, int contact, int point) {
  const ContactRows *rows = rows_at(workspace->world, contact);
  ImpactRow row = make_row(workspace, contact, rows->normal_x, rows->normal_y, rows->normal_levers[point]);
  float elapsed = workspace->substep * (float)workspace->substep_index;
  row.separation = rows->separations[point] + along(&row, workspace->delta_positions) +
                   along(&row, workspace->rewinds) + row.offset * elapsed;
  return row;
}

/* Takes the contact's points that meet in this substep. Returns whether one does so fast enough to bounce. */
static bool open_impact(const Workspace *workspace, int contact, Impact *impact) {
  const r2_world *world = workspace->world;
  const Tolerances *tolerances = &world->settings.tolerances;
  float threshold = max_f((float)world->settings.bounce_threshold, MIN_BOUNCE * tolerances->sleep_speed);
  int count = point_count(*tag_at(world, contact));
  float approach[2];
  float horizon = impact->time = HORIZON * workspace->substep;
  for (int point = 0; point < count; point++) {
    const ImpactRow *row = &impact->rows[point];
    impact->rows[point] = normal_row(workspace, contact, point);
    float speed = -speed_of(workspace, row);
    approach[point] = speed - along(row, workspace->velocity_deltas);
    if (speed > threshold && approach[point] > 0) impact->time = min_f(impact->time, row->separation / approach[point]);
  }
  if (!(impact->time < horizon)) return false;
  /* Overlap under a load is not the trace of an impact that has been missed. */
  const float *forces = rows_at(world, contact)->normal_forces;
  impact->time = max_f(impact->time, forces[0] + forces[1] > 0 ? 0 : -(float)workspace->solver->dt);
  impact->count = 0;
  for (int point = 0; point < count; point++)
    if (impact->rows[point].separation - approach[point] * impact->time < tolerances->slop)
      impact->rows[impact->count++] = impact->rows[point];
  impact->own_count = impact->count;
  return impact->count > 0;
}

static bool is_solved_with(const r2_world *world, int contact, unsigned bouncy) {
  return (tag_at(world, contact)->flags & (CONTACT_BOUNCY | CONTACT_PASSING)) == bouncy;
}

/* Keeps the first few in id order, since the bodies' lists have no order. */
static void insert_support(const r2_world *world, int *supports, int *count, int contact) {
  for (int i = 0; i < *count; i++)
    if (supports[i] == contact) return;
  int place = *count;
  for (; place > 0 && r2i_contact_precedes(world, &contact, &supports[place - 1]); place--)
    supports[place] = supports[place - 1];
  supports[place] = contact;
  if (*count < MAX_SUPPORTS) ++*count;
}

static int list_supports(const r2_world *world, int contact, const Impact *impact, int *supports) {
  int count = 0;
  for (int side = 0; side < 2; side++) {
    if (impact->rows[0].slots[side] < 0) continue;
    FOR_EACH_CONTACT(world, body_at(world, link_at(world, contact)->bodies[side]), edge) {
      if (is_solved_with(world, edge_owner(edge), 0)) insert_support(world, supports, &count, edge_owner(edge));
    }
  }
  return count;
}

static void add_supports(const Workspace *workspace, int contact, bool is_slam, Impact *impact) {
  const r2_world *world = workspace->world;
  int supports[MAX_SUPPORTS + 1];
  int count = is_slam ? r2i_find_backing(world, contact, supports) : list_supports(world, contact, impact, supports);
  if (is_slam) r2i_sort(supports, count, sizeof *supports, r2i_contact_precedes, world);
  for (int i = 0; i < count; i++) {
    for (int point = 0; point < point_count(*tag_at(world, supports[i])); point++) {
      ImpactRow row = normal_row(workspace, supports[i], point);
      if (row.separation < world->settings.tolerances.slop) impact->rows[impact->count++] = row;
    }
  }
}

/* For an impulse that the velocities have had: keeps it out of the warm start, and out of the time before it. */
static void record(const Workspace *workspace, const Impact *impact, const ImpactRow *row, float impulse) {
  apply(workspace, row, workspace->snapshots, impulse);
  apply(workspace, row, workspace->rewinds, -impulse * impact->time);
}

static void add_impulse(const Workspace *workspace, ImpactRow *row, float impulse) {
  apply(workspace, row, workspace->velocities, impulse);
  row->impulse += impulse;
}

/* Gauss-Seidel. `changes` gets those of the last pass. */
static void relax_rows(const Workspace *workspace, Impact *impact, float *changes) {
  for (int iteration = impact->count > 1 ? ITERATIONS : 1; iteration > 0; iteration--) {
    for (int i = 0; i < impact->count; i++) {
      ImpactRow *row = &impact->rows[i];
      changes[i] = max_f(-row->mass * speed_of(workspace, row), -row->impulse);
      add_impulse(workspace, row, changes[i]);
    }
  }
}

/* Under a heavy body each pass changes the impulses a little, and in the same way. This goes on that way for as long as
   it takes energy away, and no row pulls. */
static void leap_ahead(const Workspace *workspace, Impact *impact, const float *changes) {
  float before[MAX_ROWS], work = 0, change = 0, most = MAX_LEAP;
  for (int i = 0; i < impact->count; i++) {
    before[i] = speed_of(workspace, &impact->rows[i]);
    if (changes[i] < 0) most = min_f(most, impact->rows[i].impulse / -changes[i]);
  }
  for (int i = 0; i < impact->count; i++) add_impulse(workspace, &impact->rows[i], changes[i]);
  for (int i = 0; i < impact->count; i++) {
    work -= changes[i] * before[i];
    change += changes[i] * (speed_of(workspace, &impact->rows[i]) - before[i]);
  }
  float passes = change > 0 && work > 0 ? min_f(work / change, most) : 0;
  for (int i = 0; i < impact->count; i++) add_impulse(workspace, &impact->rows[i], (passes - 1) * changes[i]);
}

/* Leaves the impulses in the rows, and applied. Returns the multiple of them that takes the most energy away: 1, if
   they have converged. */
static float stop_approach(const Workspace *workspace, Impact *impact, int leaps) {
  float before[MAX_ROWS], changes[MAX_ROWS], work = 0, change = 0;
  for (int i = 0; i < impact->count; i++) {
    ImpactRow *row = &impact->rows[i];
    /* The integrator's velocities lag half a substep behind its positions. */
    row->offset += along(row, workspace->velocity_deltas) * (0.5F + impact->time * workspace->inverse_substep);
    before[i] = speed_of(workspace, row);
  }
  relax_rows(workspace, impact, changes);
  for (; leaps > 0; leaps--) {
    leap_ahead(workspace, impact, changes);
    relax_rows(workspace, impact, changes);
  }
  for (int i = 0; i < impact->count; i++) {
    work -= impact->rows[i].impulse * before[i];
    change += impact->rows[i].impulse * (speed_of(workspace, &impact->rows[i]) - before[i]);
  }
  return change > 0 && work > 0 ? work / change : 0;
}

static void bounce(const Workspace *workspace, int contact, Impact *impact) {
  const r2_world *world = workspace->world;
  const Collider *a = pair_collider(world, link_at(world, contact)->key, 0),
                 *b = pair_collider(world, link_at(world, contact)->key, 1);
  double restitution = max_d(a->restitution, b->restitution);
  add_supports(workspace, contact, restitution == 0, impact);
  float scale = stop_approach(workspace, impact, restitution == 0 ? LEAPS_IN_A_SLAM : 0) * (float)(1 + restitution),
        accumulator = 0;
  for (int i = 0; i < impact->count; i++) {
    const ImpactRow *row = &impact->rows[i];
    float impulse = row->impulse * scale;
    apply(workspace, row, workspace->velocities, impulse - row->impulse);
    record(workspace, impact, row, impulse);
    rows_at(world, row->contact)->impulse += impulse;
    if (i < impact->own_count) accumulator += impulse;
  }
  const ContactRows *rows = rows_at(world, contact);
  ImpactRow tangent = make_row(workspace, contact, rows->normal_y, -rows->normal_x, rows->tangent_levers);
  float slip = speed_of(workspace, &tangent) - (float)(a->surface_speed + b->surface_speed),
        most = rows->friction * accumulator;
  float friction = clamp_f(-tangent.mass * slip, -most, most);
  apply(workspace, &tangent, workspace->velocities, friction);
  record(workspace, impact, &tangent, friction);
}

static void suspect(const Workspace *workspace, Impacts *impacts, int contact) {
  uint8_t *mark = &workspace->solver->impact_marks[contact];
  if (!(*mark & MARK_SUSPECT)) impacts->suspects[impacts->suspect_count++] = contact;
  *mark |= MARK_SUSPECT;
}

static void queue(const Workspace *workspace, Impacts *impacts, int contact) {
  uint8_t *mark = &workspace->solver->impact_marks[contact];
  if (!(*mark & MARK_QUEUED)) impacts->next_round[impacts->next_count++] = contact;
  *mark |= MARK_QUEUED;
  suspect(workspace, impacts, contact);
}

/* The bouncy contacts of every body that the impact pushed, itself included. */
static void queue_neighbours(const Workspace *workspace, Impacts *impacts, const Impact *impact) {
  const r2_world *world = workspace->world;
  for (const ImpactRow *row = impact->rows; row < impact->rows + impact->count; row++) {
    for (int side = 0; side < 2 && row->impulse > 0; side++) {
      if (row->slots[side] < 0) continue;
      FOR_EACH_CONTACT(world, body_at(world, workspace->slot_bodies[row->slots[side]]), edge) {
        if (is_solved_with(world, edge_owner(edge), CONTACT_BOUNCY)) queue(workspace, impacts, edge_owner(edge));
      }
    }
  }
}

void r2i_find_impacts(const Workspace *workspace, Impacts *impacts) {
  for (const Bundle *bundle = workspace->bundles; bundle < workspace->bundles + workspace->group->bundle_count;
       bundle++) {
    for (unsigned lanes = bundle->kind < BUNDLE_JOINTS ? bundle->approaching : 0; lanes; lanes &= lanes - 1) {
      int contact = bundle->members[lowest_bit(lanes)];
      if (is_solved_with(workspace->world, contact, CONTACT_BOUNCY)) suspect(workspace, impacts, contact);
    }
  }
}

/* Moves the queued contacts that do meet into the round, in id order. Returns their number. */
static int start_round(const Workspace *workspace, Impacts *impacts) {
  int count = 0;
  for (int i = 0; i < impacts->next_count; i++) {
    int contact = impacts->next_round[i];
    Impact impact;
    workspace->solver->impact_marks[contact] &= ~MARK_QUEUED;
    if (open_impact(workspace, contact, &impact)) impacts->round[count++] = contact;
  }
  impacts->next_count = 0;
  r2i_sort(impacts->round, count, sizeof *impacts->round, r2i_contact_precedes, workspace->world);
  return count;
}

bool r2i_resolve_impacts(const Workspace *workspace, Impacts *impacts) {
  for (int i = 0; i < impacts->suspect_count; i++) queue(workspace, impacts, impacts->suspects[i]);
  /* What is left after the last round is stopped by the solver, without a bounce. */
  int round = 0;
  for (int count; (count = start_round(workspace, impacts)) > 0 && round < MAX_ROUNDS; round++) {
    for (int i = 0; i < count; i++) {
      Impact impact;
      if (!open_impact(workspace, impacts->round[i], &impact)) continue;
      bounce(workspace, impacts->round[i], &impact);
      queue_neighbours(workspace, impacts, &impact);
    }
  }
  return round > 0;
}
