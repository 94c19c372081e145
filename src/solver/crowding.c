/* An island's crowding: how costly it would be to solve directly, as the strain that it must bear by itself.

   A chain or a tree is factored in linear time, and needs one solve. Each loop in the graph of contacts and joints
   makes the factor denser, and where the bodies tumble, it also makes more solves necessary. An island between a moving
   kinematic body and a static one may be jammed, which no solve can mend. Crowding steers results, so it is state. */
#include "solver/plan.h"

enum { STEPS_BETWEEN_MEASURES = 4, MEASURES_BETWEEN_MARKINGS = 4 };

/* What each adds to the crowding. */
#define STILL_LOOP (1 / 64.0F)
#define MOVING_LOOP 1.0F
#define POSSIBLE_JAM 32.0F
/* A contact that has just outlived its manifold stands for this many moving loops. */
enum { LOOPS_PER_STALE_CONTACT = 4 };
/* The share that lasts from one measure to the next. What has just left a tumbling pile is about to fall back in. */
#define LASTING_SHARE 0.75F
/* A ratio of masses below which weight alone strains nothing. */
#define HARMLESS_RATIO 4

enum { TOUCHES_STATIC = 1, TOUCHES_MOVER = 2 };

/* A tree of a union-find. All but the first two members count at its root. */
typedef struct IslandNode {
  int parent;
  float inverse_mass;
  int loops, stale_contacts;
  unsigned touches;
} IslandNode;

static int root_of(IslandNode *nodes, int body) {
  while (nodes[body].parent != body) body = nodes[body].parent = nodes[nodes[body].parent].parent;
  return body;
}

static void unite(IslandNode *nodes, const int bodies[2], int is_stale) {
  int a = root_of(nodes, bodies[0]), b = root_of(nodes, bodies[1]);
  IslandNode *root = &nodes[min_i(a, b)], *other = &nodes[max_i(a, b)];
  root->loops += a == b ? 1 : other->loops;
  root->stale_contacts += is_stale + (a == b ? 0 : other->stale_contacts);
  root->touches |= other->touches;
  other->parent = min_i(a, b);
}

/* A heavy body may have come to rest while its island was too crowded for help, and nothing else would ask again. */
static void mark_if_lopsided(const r2_world *world, const IslandNode *nodes, int contact) {
  const int *bodies = link_at(world, contact)->bodies;
  float a = nodes[bodies[0]].inverse_mass, b = nodes[bodies[1]].inverse_mass;
  if (max_f(a, b) > HARMLESS_RATIO * min_f(a, b)) tag_at(world, contact)->flags |= CONTACT_STRAINED;
}

static void add_contacts(const r2_world *world, const int *slots, IslandNode *nodes) {
  bool marks = world->step_count / STEPS_BETWEEN_MEASURES % MEASURES_BETWEEN_MARKINGS == 0;
  for (int contact = 0; contact < world->contacts.awake; contact++) {
    const int *bodies = link_at(world, contact)->bodies;
    int is_stale = tag_at(world, contact)->flags & CONTACT_STALE;
    if ((slots[bodies[0]] | slots[bodies[1]]) >= 0) {
      unite(nodes, bodies, is_stale);
      if (marks) mark_if_lopsided(world, nodes, contact);
      continue;
    }
    int own = slots[bodies[0]] < 0, other = bodies[!own];
    IslandNode *island = &nodes[root_of(nodes, bodies[own])];
    bool moves = slots[other] == KINEMATIC_SLOT &&
                 !vec_equal(body_at(world, other)->center, body_at(world, other)->previous_center);
    moves |= slots[other] == KINEMATIC_SLOT && body_at(world, other)->angle != body_at(world, other)->previous_angle;
    island->stale_contacts += is_stale;
    island->touches |= moves ? TOUCHES_MOVER : TOUCHES_STATIC;
  }
}

size_t r2i_crowding_size(const r2_world *world) { return (size_t)world->bodies.count * sizeof(IslandNode); }

void r2i_measure_crowding(r2_world *world, Solver *solver) {
  if (world->step_count % STEPS_BETWEEN_MEASURES != 0) return;
  const int *slots = solver->plan.slots.items;
  IslandNode *nodes = (IslandNode *)solver->arena.items; /* by body */
  for (int i = 0; i < world->awake.count; i++) {
    int body = world->awake.items[i];
    nodes[body] = (IslandNode){.parent = body, .inverse_mass = body_at(world, body)->inverse_mass};
  }
  add_contacts(world, slots, nodes);
  for (int i = 0; i < world->awake_joints.count; i++) {
    const int *bodies = joint_at(world, world->awake_joints.items[i])->bodies;
    if (bodies[0] != NONE && (slots[bodies[0]] | slots[bodies[1]]) >= 0) unite(nodes, bodies, 0);
  }
  for (int i = 0; i < world->awake.count; i++) {
    Body *body = body_at(world, world->awake.items[i]);
    const IslandNode *island = &nodes[root_of(nodes, world->awake.items[i])];
    float crowding = STILL_LOOP * (float)island->loops +
                     MOVING_LOOP * (float)min_i(island->loops, LOOPS_PER_STALE_CONTACT * island->stale_contacts) +
                     (island->touches == (TOUCHES_STATIC | TOUCHES_MOVER) ? POSSIBLE_JAM : 0);
    float lasting = body->crowding > STILL_LOOP ? LASTING_SHARE * body->crowding : 0;
    body->crowding = max_f(crowding, lasting);
  }
}
