/* Hard islands: where a load sinks a contact or stretches a joint past the strain limit, the island gets more substeps,
   and with them stiffer springs. Each of its bodies keeps the count, and the history that steers it.

   Stiffening a stretched spring adds energy, and would throw a heavy load. So a constraint between a heavy body and a
   light one asks for substeps early, while it has hardly yielded, and gets many at once. Otherwise they come quickly
   only while contacts are sinking, which are overdamped; one at a time for a stretched chain; and never while the
   strain shrinks. They are given back slowly.

   An island's constraints times its extra substeps may not pass BUDGET. One with more than MAX_CONSTRAINTS is marked,
   and not looked at again until the marks are next cleared. */
#include "solver/plan.h"

enum {
  BUDGET = 2048,
  MAX_EXTRA_SUBSTEPS = 44,
  MAX_CONSTRAINTS = 96,
  STEPS_BETWEEN_CLEARINGS = 64,
  STEPS_PER_RISE = 6,
  STEPS_TO_EASE = 90, /* at ease in a row, before the first substep is given back */
  STEPS_PER_EASING = 15
};

/* Giving back the last extra substep of five raises the strain by (5/4)^2, which must leave it below 1. */
#define EASY_STRAIN 0.4F
/* In a step, as factors. */
#define GROWING 1.03F
#define SHRINKING 0.99F

typedef struct IslandStrain {
  int constraints, extra_substeps;
  int trend;    /* steps in a row: strained if positive, at ease if negative */
  float strain; /* in the step before, in slops */
} IslandStrain;

static bool is_in_small_island(const Body *body) {
  return !body->in_large_island && body->contact_count <= MAX_CONSTRAINTS;
}

/* Whether this end of a constraint is the one that counts it. */
static bool speaks_for(const r2_world *world, int edge, int other) {
  return edge_side(edge) == 0 || other == NONE || !is_dynamic(body_at(world, other));
}

static IslandStrain measure_island(const r2_world *world) {
  IslandStrain island = {.trend = -STEPS_TO_EASE};
  for (int i = 0; i < world->traversal.count; i++) {
    const Body *body = body_at(world, world->traversal.items[i]);
    island.extra_substeps = max_i(island.extra_substeps, body->extra_substeps);
    island.trend = max_i(island.trend, body->strain_trend);
    island.strain = max_f(island.strain, body->last_strain);
    FOR_EACH_CONTACT(world, body, edge) { island.constraints += speaks_for(world, edge, across_contact(world, edge)); }
    FOR_EACH_JOINT(world, body, edge) { island.constraints += speaks_for(world, edge, across_joint(world, edge)); }
  }
  return island;
}

static int affordable(const r2_world *world, IslandStrain island) {
  if (island.constraints == 0 || island.constraints > MAX_CONSTRAINTS) return 0;
  return min_i(min_i(BUDGET / island.constraints, MAX_EXTRA_SUBSTEPS), R2_MAX_SUBSTEPS - world->settings.substeps);
}

static void set_island(r2_world *world, IslandStrain island) {
  for (int i = 0; i < world->traversal.count; i++) {
    Body *body = body_at(world, world->traversal.items[i]);
    if (body->extra_substeps != island.extra_substeps) world->graph_changed = true;
    /* It has yet to settle on the stiffer springs. */
    if (body->extra_substeps < island.extra_substeps) body->sleep_time = 0;
    body->extra_substeps = (uint8_t)island.extra_substeps;
    body->strain_trend = (int8_t)island.trend;
    body->last_strain = island.extra_substeps > 0 || island.trend > 0 ? island.strain : 0;
    body->in_large_island = island.constraints > MAX_CONSTRAINTS;
  }
}

void r2i_level_hard_islands(r2_world *world) {
  r2i_start_traversals(world);
  for (int i = 0; i < world->awake.count; i++) {
    int slot = world->awake.items[i];
    if (body_at(world, slot)->extra_substeps == 0 || !r2i_traverse_island(world, slot, NULL)) continue;
    IslandStrain island = measure_island(world);
    island.extra_substeps = min_i(island.extra_substeps, affordable(world, island));
    if (island.extra_substeps == 0) island.trend = 0;
    set_island(world, island);
  }
}

/* How far the load sinks it, but no more than it has sunk. */
static float contact_sinking(const r2_world *world, int contact, float omega_squared) {
  const ContactRows *rows = rows_at(world, contact);
  const Body *a = body_at(world, link_at(world, contact)->bodies[0]),
             *b = body_at(world, link_at(world, contact)->bodies[1]);
  float worst = 0;
  for (int i = 0; i < point_count(*tag_at(world, contact)); i++) {
    const float *levers = rows->normal_levers[i];
    float inverse_mass = a->inverse_mass + b->inverse_mass + a->inverse_inertia * levers[0] * levers[0] +
                         b->inverse_inertia * levers[1] * levers[1];
    worst = max_f(worst, min_f(-rows->separations[i], rows->normal_forces[i] * inverse_mass / omega_squared));
  }
  return worst;
}

/* In slops. */
typedef struct Strain {
  float sinking, stretch;
  float lopsided; /* the worst of either where the masses are so, times LOPSIDED_WEIGHT */
} Strain;

static float joint_stretch(const Joint *joint) { return joint->strain * SLOPS_TO_HARDEN; }

static bool is_lopsided(const r2_world *world, const int bodies[2]) {
  return bodies[0] != NONE && masses_differ_by(body_at(world, bodies[0]), body_at(world, bodies[1]), LOPSIDED);
}

static void note_strain(const r2_world *world, const int bodies[2], float own, float *worst, Strain *strain) {
  *worst = max_f(*worst, own);
  if (is_lopsided(world, bodies)) strain->lopsided = max_f(strain->lopsided, LOPSIDED_WEIGHT * own);
}

static Strain island_strain(const r2_world *world, int substeps, double dt) {
  double omega = 2 * PI * contact_hertz_for(substeps, dt);
  Strain strain = {0};
  for (int i = 0; i < world->traversal.count; i++) {
    const Body *body = body_at(world, world->traversal.items[i]);
    FOR_EACH_CONTACT(world, body, edge) {
      float sinking =
          contact_sinking(world, edge_owner(edge), (float)(omega * omega)) / world->settings.tolerances.slop;
      note_strain(world, link_at(world, edge_owner(edge))->bodies, sinking, &strain.sinking, &strain);
    }
    FOR_EACH_JOINT(world, body, edge) {
      const Joint *joint = joint_at(world, edge_owner(edge));
      if (joint->awake_index != NONE) note_strain(world, joint->bodies, joint_stretch(joint), &strain.stretch, &strain);
    }
  }
  return strain;
}

static float worst_of(Strain strain) {
  return min_f(max_f(max_f(strain.sinking, strain.stretch), strain.lopsided), MAX_STRAIN);
}

static int substeps_to_add(IslandStrain *island, Strain parts, int substeps) {
  float strain = worst_of(parts);
  bool is_first_knock = island->extra_substeps == 0 && island->trend <= 0;
  bool is_growing = strain > GROWING * island->strain && parts.stretch < 1;
  island->trend = min_i(max_i(island->trend, 0) + 1, STEPS_PER_RISE);
  if (is_growing && parts.lopsided > SLOPS_TO_HARDEN) return (int)((float)substeps * sqrtf(strain));
  if (is_first_knock || strain < SHRINKING * island->strain) return 0;
  if (is_growing) return max_i(1, substeps / 3);
  if (island->trend < STEPS_PER_RISE) return 0;
  island->trend = 0;
  return max_i(1, substeps / 8);
}

static void adjust_island(r2_world *world, int seed, double dt) {
  if (!r2i_traverse_island(world, seed, is_in_small_island)) return;
  IslandStrain island = measure_island(world);
  int most = affordable(world, island), substeps = world->settings.substeps + island.extra_substeps;
  Strain parts = most > 0 ? island_strain(world, substeps, dt) : (Strain){0};
  float strain = worst_of(parts);
  bool sinks = max_f(parts.sinking, parts.lopsided) > (island.extra_substeps > 0 ? 1 : SLOPS_TO_HARDEN);
  if (sinks || parts.stretch > 1) {
    island.extra_substeps += substeps_to_add(&island, parts, substeps);
  } else if (strain > EASY_STRAIN) {
    island.trend = 0;
  } else if ((island.trend = min_i(island.trend, 0) - 1) <= -STEPS_TO_EASE) {
    island.extra_substeps = max_i(0, island.extra_substeps - max_i(1, substeps / 8));
    island.trend += STEPS_PER_EASING;
  }
  island.extra_substeps = min_i(island.extra_substeps, most);
  island.strain = strain;
  if (island.extra_substeps == 0) island.trend = max_i(island.trend, 0);
  set_island(world, island);
}

static int dynamic_one(const r2_world *world, const int bodies[2]) {
  return bodies[!is_dynamic(body_at(world, bodies[1])) ? 0 : 1];
}

void r2i_adjust_hard_islands(r2_world *world, const Solver *solver) {
  r2i_start_traversals(world);
  for (int i = 0; (solver->all_notes & NOTE_HARD) && i < solver->notes.count; i++)
    if (solver->notes.items[i] & NOTE_HARD) adjust_island(world, world->awake.items[i], solver->dt);
  for (int contact = 0; contact < world->contacts.awake; contact++) {
    if (!(tag_at(world, contact)->flags & CONTACT_STRAINED)) continue;
    tag_at(world, contact)->flags &= ~CONTACT_STRAINED;
    adjust_island(world, dynamic_one(world, link_at(world, contact)->bodies), solver->dt);
  }
  int joints =
      atomic_load_explicit(&solver->may_have_strained_joints, memory_order_relaxed) ? world->awake_joints.count : 0;
  for (int i = 0; i < joints; i++) {
    const Joint *joint = joint_at(world, world->awake_joints.items[i]);
    if (joint_stretch(joint) > 1 || (LOPSIDED_WEIGHT * joint->strain > 1 && is_lopsided(world, joint->bodies)))
      adjust_island(world, dynamic_one(world, joint->bodies), solver->dt);
  }
  if (world->step_count % STEPS_BETWEEN_CLEARINGS != STEPS_BETWEEN_CLEARINGS - 1) return;
  for (int i = 0; i < world->awake.count; i++) body_at(world, world->awake.items[i])->in_large_island = false;
}
