/* Which bodies need the direct solver. The search starts from the constraints that are marked as strained: by the
   narrow phase, for a load that is about to come, or by the last step, for one that is there. It follows each load
   through the bodies behind it, for as long as the load matters to them. A load divides where its way does, so it soon
   fades in a pile, and goes to the end of a chain or a stack.

   A body is chosen if a load that matters passes through it, or two arrive at it. One constraint alone is no trouble to
   the wide passes. Loads combine only by taking the greater, so the order of the search has no effect. */
#include "model/joint_geometry.h"
#include "solver/direct/direct.h"

#include <string.h>

/* A load is followed down to this share of the tolerated strain. */
#define FOLLOWED_SHARE 0.125F
/* For a constraint that is direct already, both that and the strain that starts a search are this much lower, so that
   it does not go to and fro. */
#define KEEPING_SHARE 0.4F
/* The cosine within which one contact is behind another. */
#define BEHIND 0.3F
/* In strains: the most that a motor's strength counts for. */
#define MAX_MOTOR_STRAIN 64.0F

/* In tolerances: the most that a contact takes back to the wide passes as its warm start. They could not take back the
   force of a jam. */
#define MAX_RELEASED_STRAIN 4.0F

/* A load that reaches a body with more contacts is spread too thin to follow. */
enum { MAX_FOLLOWED_CONTACTS = 32 };

/* How a constraint takes a load. */
typedef struct Bearing {
  float strain_per_force;
  float strain;    /* as the last step left it */
  float tolerated; /* in its island */
  bool was_direct;
} Bearing;

/* Constraints are numbered as one list: the awake contacts, then the awake joints. An entry is 2 * constraint + side,
   for the way from the constraint into the body on that side. */
typedef struct LoadSearch {
  r2_world *world;
  Clusters *clusters;
  StrainScale scale;
  float *loads;       /* by entry: the greatest force so far */
  Bearing *bearings;  /* by constraint, once the search has come to it; `tolerated` is 0 until then */
  float *needs;       /* by awake index */
  int *first_sources; /* by awake index: a marked constraint whose load has reached the body, plus one */
  bool *is_chosen;    /* by constraint */
  bool *is_queued;    /* by entry */
  float demand;       /* multiplies the tolerance, for a constraint that was not direct in the last step */
  bool lacks_memory;
} LoadSearch;

static const Joint *joint_of(const r2_world *world, int constraint) {
  int index = constraint - world->contacts.awake;
  return index < 0 ? NULL : joint_at(world, world->awake_joints.items[index]);
}

static const Body *end_of(const r2_world *world, int constraint, int side) {
  const Joint *joint = joint_of(world, constraint);
  if (!joint) return body_at(world, link_at(world, constraint)->bodies[side]);
  return joint->type == R2_MOUSE && side == 0 ? &r2i_world_frame : joint_end(world, joint, side);
}

/* The greatest that one of its points' forces gives the two bodies along the normal. */
static float contact_acceleration(const r2_world *world, int contact, const Body *a, const Body *b) {
  const ContactRows *rows = rows_at(world, contact);
  float acceleration = 0;
  for (int point = 0; point < point_count(*tag_at(world, contact)); point++) {
    const float *levers = rows->normal_levers[point];
    float inverse_mass = a->inverse_mass + b->inverse_mass + a->inverse_inertia * levers[0] * levers[0] +
                         b->inverse_inertia * levers[1] * levers[1];
    acceleration = max_f(acceleration, rows->normal_forces[point] * inverse_mass);
  }
  return acceleration;
}

/* The greater of what its forces explain, and how deep it is. */
static float contact_strain(const LoadSearch *search, int contact, const Body *a, const Body *b) {
  float per_acceleration = search->scale.per_acceleration * (is_dynamic(a) && is_dynamic(b) ? 1 : 0.25F);
  return max_f(contact_acceleration(search->world, contact, a, b) * per_acceleration,
               depth_strain(search->world, contact));
}

static Bearing bearing_of(const LoadSearch *search, int constraint) {
  const Body *a = end_of(search->world, constraint, 0), *b = end_of(search->world, constraint, 1);
  const Joint *joint = joint_of(search->world, constraint);
  float per_force =
      (a->inverse_mass + b->inverse_mass) * search->scale.per_acceleration * (joint ? JOINT_STRAIN_SHARE : 1);
  return (Bearing){per_force, joint ? joint->strain : contact_strain(search, constraint, a, b), tolerated_between(a, b),
                   joint ? joint->was_direct : tag_at(search->world, constraint)->flags & CONTACT_WAS_DIRECT};
}

static void choose_ends(LoadSearch *search, int constraint, float need) {
  search->is_chosen[constraint] = true;
  for (int side = 0; side < 2; side++) {
    const Body *body = end_of(search->world, constraint, side);
    if (!is_dynamic(body)) continue;
    float *own = &search->needs[body->awake_index];
    if (*own == 0) array_push(search->clusters->chosen, body_slot(body));
    *own = max_f(*own, need);
  }
}

/* `force` is what is expected to come. With `is_loaded`, the constraint bears something already, and the search goes
   on to those that do too. Returns whether either matters to the body. */
static bool enter(LoadSearch *search, int entry, float force, bool is_loaded) {
  const Body *body = end_of(search->world, edge_owner(entry), edge_side(entry));
  if (!(force * body->inverse_mass * search->scale.per_acceleration > FOLLOWED_SHARE * tolerated_strain(body)))
    force = 0;
  if (is_loaded && is_dynamic(body)) force = max_f(force, FLT_MIN);
  if (force == 0) return false;
  if (force <= search->loads[entry]) return true;
  search->loads[entry] = force;
  if (search->is_queued[entry]) return true;
  search->is_queued[entry] = true;
  if (array_reserve_more(&search->world->memory, search->clusters->queue, 1))
    array_push(search->clusters->queue, entry);
  else
    search->lacks_memory = true;
  return true;
}

/* `exit` leads from the body into a constraint, which is expected to take `force` if not more. */
static void pass_on(LoadSearch *search, int entry, int exit, float force) {
  Bearing *known = &search->bearings[edge_owner(exit)];
  if (known->tolerated == 0) *known = bearing_of(search, edge_owner(exit));
  Bearing bearing = *known;
  float strain = max_f(force * bearing.strain_per_force, bearing.strain);
  float followed = FOLLOWED_SHARE * bearing.tolerated * (bearing.was_direct ? KEEPING_SHARE : 1);
  float need = strain / followed;
  if (!(need > 1)) return;
  choose_ends(search, edge_owner(entry), need);
  choose_ends(search, edge_owner(exit), need);
  enter(search, exit ^ 1, force, bearing.strain > followed);
}

/* From a contact into the body on one side; nothing for a joint. */
static Vec direction_of(const r2_world *world, int entry) {
  if (joint_of(world, edge_owner(entry))) return vec(0, 0);
  return vec_scale(contact_normal(rows_at(world, edge_owner(entry))), edge_side(entry) ? 1 : -1);
}

static bool is_solved(const r2_world *world, int edge) {
  return !(tag_at(world, edge_owner(edge))->flags & CONTACT_UNSOLVED);
}

static bool is_behind(const r2_world *world, int edge, Vec direction) {
  return vec_equal(direction, vec(0, 0)) || vec_dot(direction_of(world, edge ^ 1), direction) > BEHIND;
}

/* The same side of a joint as an entry, or NONE if the joint is not solved. */
static int joint_entry(const r2_world *world, int edge) {
  int index = joint_at(world, edge_owner(edge))->awake_index;
  return index == NONE ? NONE : 2 * (world->contacts.awake + index) + edge_side(edge);
}

static void follow(LoadSearch *search, int entry) {
  const r2_world *world = search->world;
  const Body *body = end_of(world, edge_owner(entry), edge_side(entry));
  Vec direction = direction_of(world, entry);
  search->is_queued[entry] = false;
  int first_contact = body->contact_count <= MAX_FOLLOWED_CONTACTS ? body->first_contact : NONE, ways = 0;
  for (int edge = first_contact; edge != NONE; edge = link_at(world, edge_owner(edge))->next[edge_side(edge)])
    ways += edge != entry && is_solved(world, edge) && is_behind(world, edge, direction);
  int joints = 0;
  FOR_EACH_JOINT(world, body, edge) {
    if (++joints > MAX_FOLLOWED_CONTACTS) return;
    ways += joint_entry(world, edge) != entry && joint_entry(world, edge) != NONE;
  }
  float share = search->loads[entry] / (float)max_i(ways, 1);
  for (int edge = first_contact; edge != NONE; edge = link_at(world, edge_owner(edge))->next[edge_side(edge)])
    if (edge != entry && is_solved(world, edge))
      pass_on(search, entry, edge, is_behind(world, edge, direction) ? share : 0);
  FOR_EACH_JOINT(world, body, edge) {
    int exit = joint_entry(world, edge);
    if (exit != entry && exit != NONE) pass_on(search, entry, exit, share);
  }
}

/* ---- Where loads start ---- */

static void start_load(LoadSearch *search, int entry, float force, bool is_loaded) {
  if (!enter(search, entry, force, is_loaded)) return;
  int *first = &search->first_sources[end_of(search->world, edge_owner(entry), edge_side(entry))->awake_index];
  if (*first != 0) {
    choose_ends(search, *first - 1, 1);
    choose_ends(search, edge_owner(entry), 1);
  }
  *first = edge_owner(entry) + 1;
}

static void lay_out_search(LoadSearch *search, BumpAllocator *bump) {
  int constraints = search->world->contacts.awake + search->world->awake_joints.count,
      bodies = search->world->awake.count;
  search->loads = BUMP_ALLOCATE(bump, float, 2 * (size_t)constraints);
  search->bearings = BUMP_ALLOCATE(bump, Bearing, constraints);
  search->needs = BUMP_ALLOCATE(bump, float, bodies);
  search->first_sources = BUMP_ALLOCATE(bump, int, bodies);
  search->is_chosen = BUMP_ALLOCATE(bump, bool, constraints);
  search->is_queued = BUMP_ALLOCATE(bump, bool, 2 * (size_t)constraints);
}

/* The arrays are made only when there is a load to follow. */
static bool open_search(LoadSearch *search, Solver *solver) {
  if (search->loads) return true;
  r2_world *world = search->world;
  BumpAllocator bump = {0};
  lay_out_search(search, &bump);
  bool has_room = array_reserve(&world->memory, search->clusters->chosen, world->awake.count);
  char *block = has_room ? r2i_arena(world, solver, bump.size) : NULL;
  search->lacks_memory |= !block;
  if (!block) return false;
  memset(block, 0, bump.size);
  lay_out_search(search, &(BumpAllocator){block, 0});
  return true;
}

/* Returns whether the expected forces alone are more than is tolerated. `must_choose` takes both bodies, whatever the
   strain. */
static bool start_from(LoadSearch *search, Solver *solver, int constraint, const float expected[2], bool must_choose) {
  Bearing bearing = bearing_of(search, constraint);
  const Joint *joint = joint_of(search->world, constraint);
  float threshold = bearing.tolerated * (bearing.was_direct ? KEEPING_SHARE : search->demand);
  float expected_strain = max_f(expected[0], expected[1]) * bearing.strain_per_force;
  bool is_expected = expected_strain > bearing.tolerated, is_loaded = bearing.strain > threshold;
  if (!(expected_strain > threshold || is_loaded || must_choose) || !open_search(search, solver)) return is_expected;
  if (must_choose || (is_loaded && joint)) choose_ends(search, constraint, 1);
  for (int side = 0; side < 2; side++) start_load(search, 2 * constraint + side, expected[side], is_loaded);
  return is_expected;
}

/* Only the direct solver has rows of four bodies. */
static void insist_on_gear(LoadSearch *search, Solver *solver, int constraint) {
  const r2_world *world = search->world;
  const Joint *gear = joint_of(world, constraint);
  if (!open_search(search, solver)) return;
  choose_ends(search, constraint, ESSENTIAL);
  for (int side = 0; side < 2 && gear_is_meshed(world, gear); side++) {
    int index = joint_at(world, gear->geared[side])->awake_index;
    if (index != NONE) choose_ends(search, world->contacts.awake + index, ESSENTIAL);
  }
}

/* Only the direct solver has anchors that move. And what is jointed to a character with a mass may be caught, and then
   has to stop the moves that it asked for. */
static void start_from_characters(LoadSearch *search, Solver *solver) {
  const r2_world *world = search->world;
  for (int i = 0; i < world->awake_characters.count; i++) {
    const Character *record = &world->characters.items[world->awake_characters.items[i]];
    const Body *body = body_at(world, record->body);
    double momentum = is_dynamic(body) ? body->mass * vec_length(record->intent) / solver->dt : 0;
    FOR_EACH_JOINT(world, body, edge) {
      int entry = joint_entry(world, edge);
      if (entry == NONE || !(momentum > 0 || edge_retraces(world, edge)) || !open_search(search, solver)) continue;
      if (edge_retraces(world, edge)) choose_ends(search, edge_owner(entry), ESSENTIAL);
      start_load(search, entry ^ 1, (float)min_d(momentum / solver->dt, R2_MAX_MAGNITUDE), false);
    }
  }
}

/* Masses and a motor's strength are known before anything has yielded to them. */
static bool start_from_joint(LoadSearch *search, Solver *solver, int constraint) {
  const r2_world *world = search->world;
  const Joint *joint = joint_of(world, constraint);
  const Body *ends[2] = {end_of(world, constraint, 0), end_of(world, constraint, 1)};
  double gravity = nominal_gravity(world);
  double unit_force = 1 / ((ends[0]->inverse_mass + ends[1]->inverse_mass) * search->scale.per_acceleration);
  double drive = joint->type == R2_GEAR ? DBL_MAX : joint->motor.max_effort;
  if (drive > 0 && joint->type != R2_GEAR && joint_has(joint->type, JOINT_ANGLE)) drive /= joint_extent(world, joint);
  if (is_over_joints(joint)) insist_on_gear(search, solver, constraint);
  if (joint->type == R2_MOTOR) drive = max_d(drive, joint->max_force);
  drive = min_d(drive, MAX_MOTOR_STRAIN * unit_force);
  float expected[2];
  for (int side = 0; side < 2; side++)
    expected[side] = (float)max_d(drive, is_dynamic(ends[!side]) ? ends[!side]->mass * gravity : 0);
  bool stalls = (joint->parts & R2_JOINT_LIMITS) && drive > unit_force * tolerated_between(ends[0], ends[1]);
  return start_from(search, solver, constraint, expected, stalls) || stalls || is_over_joints(joint);
}

static void spend_mark(LoadSearch *search, int mark) {
  if (array_reserve_more(&search->world->memory, search->clusters->spent_marks, 1))
    array_push(search->clusters->spent_marks, mark);
  else
    search->lacks_memory = true;
}

/* A joint whose load is expected stays marked. */
static void start_from_joints(LoadSearch *search, Solver *solver) {
  const r2_world *world = search->world;
  for (int i = 0; i < world->awake_joints.count; i++) {
    const Joint *joint = joint_at(world, world->awake_joints.items[i]);
    if (!joint->is_strained) continue;
    search->clusters->had_direct_joints |= joint->was_direct;
    if (start_from_joint(search, solver, world->contacts.awake + i))
      search->clusters->has_marked_joints = true;
    else
      spend_mark(search, ~world->awake_joints.items[i]);
  }
}

static bool is_closing_fast(const LoadSearch *search, int contact) {
  const r2_world *world = search->world;
  Closing closing = contact_closing(rows_at(world, contact), end_of(world, contact, 0)->velocity,
                                    end_of(world, contact, 1)->velocity, search->scale.dt);
  return closing.speed > search->scale.bounce_threshold;
}

r2_status r2i_choose_bodies(r2_world *world, Solver *solver, Choice *choice) {
  Clusters *clusters = &solver->clusters;
  LoadSearch search = {.world = world, .clusters = clusters, .scale = solver->strain_scale, .demand = 1};
  clusters->chosen.count = clusters->queue.count = clusters->spent_marks.count = 0;
  FOR_EACH_UNUSUAL_CONTACT(world, contact, CONTACT_STRAINED, 0) {
    spend_mark(&search, contact);
    /* Each new impact raises the threshold by one tolerance, so among many only the hardest are helped. */
    if (!(tag_at(world, contact)->flags & CONTACT_WAS_DIRECT) && is_closing_fast(&search, contact)) search.demand += 1;
  }
  for (int i = 0, count = clusters->spent_marks.count; i < count; i++) {
    int contact = clusters->spent_marks.items[i];
    if (!is_solved(world, 2 * contact)) continue;
    ExpectedLoad load = r2i_expected_load(world, &search.scale, contact);
    start_from(&search, solver, contact, load.forces, load.is_blow);
  }
  clusters->has_marked_joints = clusters->had_direct_joints = false;
  if (world->graph_changed || atomic_load_explicit(&world->may_have_strained_joints, memory_order_relaxed))
    start_from_joints(&search, solver);
  start_from_characters(&search, solver);
  for (int i = 0; i < clusters->queue.count && !search.lacks_memory; i++) follow(&search, clusters->queue.items[i]);
  *choice = (Choice){search.needs, search.is_chosen, search.first_sources};
  return search.lacks_memory ? out_of_memory(&world->error) : R2_OK;
}

/* A joint that goes back to the wide passes is a spring that is not stretched yet. The force that held it rigid would
   be energy from nowhere, and in a redundant linkage that force is arbitrary. */
static void unload_released_joints(const r2_world *world) {
  for (int i = 0; i < world->awake_joints.count; i++) {
    Joint *joint = joint_at(world, world->awake_joints.items[i]);
    if (!joint->was_direct || joint->is_direct) continue;
    memset(joint->lock_forces, 0, sizeof joint->lock_forces);
    joint->limit_force = 0;
    joint->was_direct = false;
  }
}

static void limit_released_force(const r2_world *world, const StrainScale *scale, int contact) {
  const Body *a = end_of(world, contact, 0), *b = end_of(world, contact, 1);
  float strain = contact_acceleration(world, contact, a, b) * scale->per_acceleration;
  float most = MAX_RELEASED_STRAIN * tolerated_between(a, b);
  if (!(strain > most)) return;
  ContactRows *rows = rows_at(world, contact);
  float *forces[] = {&rows->normal_forces[0], &rows->normal_forces[1], &rows->friction_force,
                     &link_at(world, contact)->rolling_torque};
  for (int i = 0; i < COUNT_OF(forces); i++) *forces[i] = storable((double)*forces[i] * most / strain);
}

void r2i_clear_strain_marks(r2_world *world, Solver *solver) {
  const Clusters *clusters = &solver->clusters;
  if (clusters->had_direct_joints) unload_released_joints(world);
  for (int i = 0; i < clusters->spent_marks.count; i++) {
    int mark = clusters->spent_marks.items[i];
    if (mark >= 0 && (tag_at(world, mark)->flags & (CONTACT_WAS_DIRECT | CONTACT_DIRECT)) == CONTACT_WAS_DIRECT)
      limit_released_force(world, &solver->strain_scale, mark);
    if (mark >= 0)
      tag_at(world, mark)->flags &= ~(CONTACT_STRAINED | CONTACT_WAS_DIRECT);
    else
      joint_at(world, ~mark)->is_strained = joint_at(world, ~mark)->was_direct = false;
  }
  atomic_store_explicit(&world->may_have_strained_joints, clusters->has_marked_joints || clusters->joints.count > 0,
                        memory_order_relaxed);
}
