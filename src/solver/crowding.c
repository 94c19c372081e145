/* How each island is helped with a load that the wide passes cannot bear. Its crowding and its extra substeps both
   steer results, so they are state.

   Its crowding is how costly it would be to solve directly, as the strain that it must bear by itself. A chain or a
   tree is factored in linear time, and needs one solve. Each loop in the graph of contacts and joints makes the factor
   denser, and where the bodies tumble, it also makes more solves necessary, as does a loop through the ground. An
   island between a moving kinematic body and a static one may be jammed, which no solve can mend. That is a forecast:
   where a cluster has just proved cheap, its bodies do not take a higher one.

   An island that settles keeps as much of its crowding as its strain needs. Otherwise a cluster would lift it out of
   its overlaps, that motion would end the cluster, and it would sink again, for ever.

   A pile has too many loops to factor. Under a heavy body it takes extra substeps instead, in which its contacts are
   stiffer. They follow from the body's mass and speed, and not from how far it has sunk, which would oscillate. */
#include "base/disjoint_sets.h"
#include "solver/plan.h"

enum { STEPS_BETWEEN_MEASURES = 4, MEASURES_BETWEEN_MARKINGS = 4, BODIES_AHEAD = 24 };

/* What each adds to the crowding. */
#define STILL_LOOP (1 / 64.0F)
#define MOVING_LOOP 1.0F
#define POSSIBLE_JAM 32.0F
/* A jam also adds this many times the strain under the kinematic body, so its own strain never calls for help. */
#define JAM_MARGIN 8.0F
/* A contact that pushes, and has just outlived its manifold, stands for this many moving loops. */
enum { LOOPS_PER_STALE_CONTACT = 8 };
/* The share that lasts from one measure to the next. What has just left a tumbling pile is about to fall back in, but
   what lies still on the ground is not. */
#define LASTING_SHARE 0.75F
#define LASTING_SHARE_AT_REST 0.25F
/* A settling island keeps this many times the strain that it bears, so that trembling starts no cluster. */
#define BORNE_MARGIN 2.0F
/* A ratio of masses below which weight alone strains nothing. */
#define HARMLESS_RATIO 4

/* An island with at most SPARSE_LOOPS loops of contacts is left to the direct solver. With HALF_DENSE_LOOPS more, it
   gets half of the extra substeps that its load asks for. */
enum { SPARSE_LOOPS = 8, HALF_DENSE_LOOPS = 12 };
/* The strain that a load may put on a typical body of a pile. It is small, since each layer sinks by it. */
#define BORNE_STRAIN 0.12F
/* A body's weight counts for half at the speed of a fall through this share of its extent. */
#define HALVING_FALL 0.125F
#define CROWDING_PER_STIFFNESS 32

enum { TOUCHES_STATIC = 1, TOUCHES_KINEMATIC = 2 };

/* One for each body. The members from `loops` on start as its own, and are then gathered into its island's root. */
typedef struct IslandNode {
  float mass, steady_mass;
  bool has_proved_cheap;
  int loops, contact_loops, stale_contacts;
  int ground_contacts;    /* with bodies that are not dynamic */
  float strain;           /* the greatest of its constraints'; FLT_MAX if one is direct */
  float kinematic_strain; /* of its deepest contact with a moving kinematic body */
  unsigned touches;
  int bodies;
  int64_t log_inverse_masses; /* their sum, in whole numbers so that its order has no effect */
  float load;                 /* the greatest weight that one of its bodies puts on another */
  bool is_judged;             /* it has the next two */
  float forecast;
  int wanted_extra_substeps;
} IslandNode;

static void gather(IslandNode *root, const IslandNode *other) {
  root->loops += other->loops;
  root->contact_loops += other->contact_loops;
  root->stale_contacts += other->stale_contacts;
  root->kinematic_strain = max_f(root->kinematic_strain, other->kinematic_strain);
  root->ground_contacts += other->ground_contacts;
  root->strain = max_f(root->strain, other->strain);
  root->touches |= other->touches;
  root->bodies += other->bodies;
  root->log_inverse_masses += other->log_inverse_masses;
  root->load = max_f(root->load, other->load);
}

/* Enters a constraint between two dynamic bodies. */
ALWAYS_INLINE void add_link(IslandNode *nodes, int *parents, const int bodies[2], int is_contact, float strain) {
  IslandNode *own = &nodes[bodies[0]];
  int closes_loop = !unite_sets(parents, bodies[0], bodies[1]);
  own->loops += closes_loop;
  own->contact_loops += closes_loop & is_contact;
  own->strain = max_f(own->strain, strain);
}

/* A heavy body may have come to rest while its island was too crowded for help, and nothing else would ask again. */
static void mark_if_lopsided(const r2_world *world, const IslandNode *nodes, int contact) {
  const int *bodies = link_at(world, contact)->bodies;
  float a = nodes[bodies[0]].mass, b = nodes[bodies[1]].mass;
  if (max_f(a, b) > HARMLESS_RATIO * min_f(a, b)) tag_at(world, contact)->flags |= CONTACT_STRAINED;
}

/* The bits of a positive float grow as its logarithm does, within 6%. */
typedef union FloatBits {
  float value;
  int32_t log;
} FloatBits;

/* The mass that counts as a load on a pile: less of it, the faster the body. One that ploughs in has squeezed the
   pile's springs, and stiffening them then would add energy. */
static float steady_mass(const Body *body, float mass, float gravity) {
  float halving_square = 2 * gravity * HALVING_FALL * body->extent;
  float square = body->velocity.x * body->velocity.x + body->velocity.y * body->velocity.y;
  return square > 0 ? mass * (halving_square / (halving_square + square)) : mass;
}

/* The upper body's weight along the normal, if the contact pushes. */
static float load_of(const r2_world *world, const IslandNode *nodes, int contact) {
  const int *bodies = link_at(world, contact)->bodies;
  float gravity = (float)vec_dot(world->settings.gravity, contact_normal(rows_at(world, contact)));
  return fabsf(gravity) * (float)(rows_at(world, contact)->impulse > 0) * nodes[bodies[gravity < 0]].steady_mass;
}

/* From 0 to 1: how much of a load is left to extra substeps. */
static float density_of(const IslandNode *island) {
  int loops = max_i(island->contact_loops - SPARSE_LOOPS, 0);
  return (float)loops / (float)(loops + HALF_DENSE_LOOPS);
}

/* A contact's stiffness grows with the square of the substeps. */
static int wanted_extra_substeps(const r2_world *world, const Solver *solver, const IslandNode *island) {
  if (island->contact_loops <= SPARSE_LOOPS) return 0;
  float typical_inverse_mass = (FloatBits){.log = (int32_t)(island->log_inverse_masses / island->bodies)}.value;
  float strain = island->load * typical_inverse_mass * solver->strain_scale.per_acceleration;
  float wanted = min_f((float)world->settings.substeps * (sqrtf(strain / BORNE_STRAIN) - 1), R2_MAX_SUBSTEPS);
  return affordable_extra_substeps(world, (int)(density_of(island) * wanted), 2 * island->bodies + island->loops);
}

/* They change by an eighth at a time: a pile that has sunk must rise gently, and a load that bounces is soon back. */
static void set_extra_substeps(r2_world *world, Body *body, int wanted) {
  int old = body->extra_substeps, change = 1 + (world->settings.substeps + old) / 8;
  if (wanted == old || (wanted < old && 4 * wanted > 3 * old)) return;
  body->extra_substeps = (uint8_t)(old + max_i(-change, min_i(wanted - old, change)));
  note_bodies_changed(world);
}

/* A rigid cluster amid yielding neighbours would never come to rest. So it is kept for loads far beyond what the extra
   substeps bear, and for joints, which those do not stiffen. */
static float crowding_of_substeps(const r2_world *world, const IslandNode *island, const Body *body) {
  if (body->extra_substeps == 0 || has_enabled_joint(world, body)) return 0;
  float factor = 1 + (float)body->extra_substeps / (float)world->settings.substeps;
  return CROWDING_PER_STIFFNESS * density_of(island) * (factor * factor - 1);
}

static void add_contacts(const r2_world *world, const int *slots, IslandNode *nodes, int *parents) {
  bool marks = world->step_count / STEPS_BETWEEN_MEASURES % MEASURES_BETWEEN_MARKINGS == 0;
  for (int contact = 0; contact < world->contacts.awake; contact++) {
    const int *bodies = link_at(world, contact)->bodies;
    unsigned flags = tag_at(world, contact)->flags;
    int side = slots[bodies[0]] < 0, other = bodies[!side];
    IslandNode *own = &nodes[bodies[side]];
    own->stale_contacts += ((flags & CONTACT_STALE) != 0) & (rows_at(world, contact)->impulse > 0);
    if (slots[other] >= 0) {
      add_link(nodes, parents, bodies, 1, flags & CONTACT_DIRECT ? FLT_MAX : depth_strain(world, contact));
      own->load = max_f(own->load, load_of(world, nodes, contact));
      if (marks) mark_if_lopsided(world, nodes, contact);
      continue;
    }
    bool is_moving_kinematic = slots[other] == KINEMATIC_SLOT && has_moved(body_at(world, other));
    own->ground_contacts++;
    own->touches |= is_moving_kinematic ? TOUCHES_KINEMATIC : TOUCHES_STATIC;
    if (is_moving_kinematic) own->kinematic_strain = max_f(own->kinematic_strain, depth_strain(world, contact));
  }
}

/* Those through the ground count for no more than the rest: a chain that lies on it is still cheap to solve. */
static int loops_with_ground(const IslandNode *island) {
  return island->loops + min_i(max_i(island->ground_contacts - 1, 0), island->loops);
}

static float forecast(const IslandNode *island) {
  float crowding =
      STILL_LOOP * (float)island->loops +
      MOVING_LOOP * (float)min_i(loops_with_ground(island), LOOPS_PER_STALE_CONTACT * island->stale_contacts);
  if (island->touches != (TOUCHES_STATIC | TOUCHES_KINEMATIC)) return crowding;
  return crowding + POSSIBLE_JAM + JAM_MARGIN * min_f(island->kinematic_strain, R2_MAX_SIZE);
}

static const IslandNode *judged(const r2_world *world, const Solver *solver, IslandNode *island) {
  if (island->is_judged) return island;
  island->is_judged = true;
  island->forecast = forecast(island);
  island->wanted_extra_substeps = wanted_extra_substeps(world, solver, island);
  return island;
}

/* `own` is the body's node. Its strain keeps no more than one for each loop: a load beyond that is helped anyway. */
static float next_crowding(const IslandNode *island, const IslandNode *own, float old) {
  bool rests = island->stale_contacts == 0 && island->touches == TOUCHES_STATIC;
  float lasting = old > STILL_LOOP ? (rests ? LASTING_SHARE_AT_REST : LASTING_SHARE) * old : 0;
  float crowding = max_f(island->forecast, lasting);
  if (own->has_proved_cheap) crowding = min_f(crowding, old);
  float needed = min_f(old, BORNE_MARGIN * min_f(island->strain, R2_MAX_SIZE) - 1);
  return max_f(crowding, min_f(needed, MOVING_LOOP * (float)loops_with_ground(island)));
}

size_t r2i_crowding_size(const r2_world *world) {
  return (size_t)world->bodies.count * (sizeof(IslandNode) + sizeof(int));
}

void r2i_measure_crowding(r2_world *world, Solver *solver) {
  if (world->step_count % STEPS_BETWEEN_MEASURES != 0) return;
  const int *slots = solver->plan.slots.items;
  IslandNode *nodes = (IslandNode *)solver->arena.items; /* by body */
  int *parents = (int *)(nodes + world->bodies.count);
  for (int i = 0; i < world->awake.count; i++) {
    int body = world->awake.items[i];
    if (i + BODIES_AHEAD < world->awake.count) {
      PREFETCH(&body_at(world, world->awake.items[i + BODIES_AHEAD])->velocity);
      PREFETCH(&body_at(world, world->awake.items[i + BODIES_AHEAD])->extent);
    }
    FloatBits inverse_mass = {body_at(world, body)->inverse_mass};
    parents[body] = body;
    nodes[body] = (IslandNode){.mass = 1 / inverse_mass.value, .bodies = 1, .log_inverse_masses = inverse_mass.log};
    nodes[body].steady_mass = steady_mass(body_at(world, body), nodes[body].mass, solver->strain_scale.gravity);
  }
  for (int i = 0; i < solver->clusters.all.count; i++) {
    const Cluster *cluster = &solver->clusters.all.items[i];
    for (const Node *member = cluster->nodes; member < cluster->nodes + cluster->node_count; member++)
      nodes[member->body].has_proved_cheap = cluster->extra_solves <= world->settings.substeps;
  }
  add_contacts(world, slots, nodes, parents); /* before the joints, so that its loops are of contacts alone */
  for (int i = 0; i < world->awake_joints.count; i++) {
    if (i + BODIES_AHEAD < world->awake_joints.count)
      PREFETCH(joint_at(world, world->awake_joints.items[i + BODIES_AHEAD])->bodies);
    const Joint *joint = joint_at(world, world->awake_joints.items[i]);
    if (joint->bodies[0] != NONE && (slots[joint->bodies[0]] | slots[joint->bodies[1]]) >= 0)
      add_link(nodes, parents, joint->bodies, 0, joint->is_direct ? FLT_MAX : joint->strain);
  }
  for (int i = 0; i < world->awake.count; i++) {
    int body = world->awake.items[i], root = parents[body] = root_of(parents, body);
    if (root != body) gather(&nodes[root], &nodes[body]);
  }
  for (int i = 0; i < world->awake.count; i++) {
    int slot = world->awake.items[i];
    Body *body = body_at(world, slot);
    if (i + BODIES_AHEAD < world->awake.count)
      PREFETCH(&body_at(world, world->awake.items[i + BODIES_AHEAD])->crowding);
    const IslandNode *island = judged(world, solver, &nodes[parents[slot]]);
    body->crowding = next_crowding(island, &nodes[slot], body->crowding);
    set_extra_substeps(world, body, island->wanted_extra_substeps);
    body->crowding = max_f(body->crowding, crowding_of_substeps(world, island, body));
  }
}
