/* Characters push dynamic bodies. A move stops at them; the next step then gives them the force, up to push_force, that
   brings them to the speed at which the character asked to go.

   A force cannot clear a way through a crowd: how much each body needs depends on all those behind it. So once a
   character pushes, it ploughs through whatever is far too light to test its push_force. Its move walks into those
   bodies, and the solver retraces that move as a velocity, which drives them ahead as a kinematic body would. */
#include "character/backing.h"
#include "character/mover.h"
#include "character/tethers.h"
#include "model/body.h"

/* The most bodies that one character pushes by force at once. */
enum { MAX_PUSHED = 8 };

/* In m/s². Contacts are as stiff as their bodies are heavy, so more would press a pebble into its neighbour.
   Against a wall, all that force can do is to tip a body over a kerb, which takes far less. */
#define MAX_SQUEEZE 300
#define MAX_SQUEEZE_AT_WALL 50
/* The share of push_force that one ploughed row may need. It leaves room for the others, and for their friction. */
#define PLOUGHED_SHARE (1.0 / 16)
/* The cosine within which a contact's normal is the ground's. */
#define SAME_FLOOR 0.9

void r2i_add_force(r2_world *world, const Body *body, Vec force, Vec arm) {
  R2_ASSERT(body->accumulator != NONE);
  ForceAccumulator *accumulator = &world->accumulators.items[body->accumulator];
  accumulator->force = vec_add(accumulator->force, force);
  accumulator->torque += vec_cross(arm, force);
}

/* ---- What it pushes ---- */

/* For each body its nearest touch, and of those the ones with the lowest ids, in order. */
typedef struct Pressed {
  const Mover *mover;
  double reach;
  MoverHit hits[MAX_PUSHED + 1];
  int count;
} Pressed;

static uint64_t body_id(const Mover *mover, const MoverHit *hit) {
  return obstacle_body(mover, &hit->obstacle)->identity.id;
}

static void try_pressing(void *context, const Obstacle *obstacle) {
  Pressed *pressed = context;
  const Mover *mover = pressed->mover;
  if (!is_dynamic(obstacle_body(mover, obstacle))) return;
  Separation separation = obstacle_separation(mover, obstacle);
  MoverHit hit = {*obstacle, separation.distance, separation.point_a, separation.normal, SURFACE_WALL};
  if (separation.distance > pressed->reach || vec_dot(mover->character->intent, separation.normal) >= 0 ||
      !r2i_is_solid_across(mover, obstacle, separation, mover->character->intent) ||
      r2i_surface_kind(mover, mover_position(mover), &hit) == SURFACE_GROUND)
    return;
  if (mover->character->ride.is_ploughing &&
      r2i_ploughs_through(mover, obstacle_body(mover, obstacle), separation.normal))
    return;
  int place = 0;
  while (place < pressed->count && body_id(mover, &pressed->hits[place]) < body_id(mover, &hit)) place++;
  if (place < pressed->count && body_id(mover, &pressed->hits[place]) == body_id(mover, &hit)) {
    r2i_keep_first(&pressed->hits[place], hit);
    return;
  }
  for (int i = pressed->count; i > place; i--) pressed->hits[i] = pressed->hits[i - 1];
  pressed->hits[place] = hit;
  pressed->count = min_i(pressed->count + 1, MAX_PUSHED);
}

/* It starts only once it is blocked, so it does not kick away what it is about to step on. */
static bool may_push(const r2_world *world, const Character *record) {
  bool is_blocked = record->surfaces[SURFACE_WALL].key || record->surfaces[SURFACE_CEILING].key;
  const Body *body = body_at(world, record->body);
  return (is_blocked || record->push > 0 || (is_dynamic(body) && has_enabled_joint(world, body))) &&
         record->push_force > 0 && !vec_equal(record->intent, vec(0, 0));
}

/* Once it pushes, it keeps on though the body gets a little ahead. */
static double reach_of(const Mover *mover) {
  return mover->character->push > 0 ? mover->world->settings.tolerances.margin : mover->lip;
}

static Pressed find_pressed(const Mover *mover) {
  Pressed pressed = {mover, .reach = reach_of(mover)};
  r2i_visit_obstacles(mover, SOLID_TREES, vec(0, 0), pressed.reach, try_pressing, &pressed);
  return pressed;
}

/* The direction in which it drags the dynamic body at the far end, or zero. It needs ground to pull against. */
static Vec pull_on(const Mover *mover, const Tether *tether) {
  const Character *record = mover->character;
  bool has_footing = is_top_down(mover) || record->ride.ground != NONE;
  if (!has_footing || tether->other == NONE || !is_dynamic(body_at(mover->world, tether->other))) return vec(0, 0);
  return tether_blocks(tether, level_part(mover, record->intent), reach_of(mover));
}

static Vec footing_velocity(const r2_world *world, const Character *record) {
  int slot = dynamic_ground_of(world, &record->ride);
  if (slot == NONE) return record->carry;
  const Body *ground = body_at(world, slot);
  return velocity_at_arm(ground->velocity, vec_sub(record->ride.point, ground->center));
}

static r2_status prepare_body(r2_world *world, int body) {
  if (!r2i_accumulator_of(world, body)) return out_of_memory(&world->error);
  r2i_wake(world, body);
  return R2_OK;
}

r2_status r2i_prepare_push(const Mover *mover) {
  r2_world *world = mover->world;
  if (!may_push(world, mover->character)) return R2_OK;
  Pressed pressed = find_pressed(mover);
  for (int i = 0; i < pressed.count; i++) TRY(prepare_body(world, pressed.hits[i].obstacle.collider->body));
  FOR_EACH_LIMITING_TETHER(world, mover_body(mover), mover_position(mover), tether) {
    if (!vec_equal(pull_on(mover, &tether), vec(0, 0))) TRY(prepare_body(world, tether.other));
  }
  return R2_OK;
}

/* ---- By force ---- */

typedef struct Span {
  double low, high;
} Span;

/* What the piece's side toward `direction` covers along `tangent`, measured from `origin`. */
static Span side_of(const Piece *piece, Frame frame, Vec direction, Vec tangent, Vec origin, double tolerance) {
  Vec local = unrotate(frame.rotation, direction), farthest = piece->corners[farthest_corner(piece, local)];
  Span span = {DBL_MAX, -DBL_MAX};
  for (int i = 0; i < piece->count; i++) {
    if (vec_dot(vec_sub(farthest, piece->corners[i]), local) > tolerance) continue;
    double along = vec_dot(vec_sub(to_world(frame, piece->corners[i]), origin), tangent);
    span = (Span){min_d(span.low, along), max_d(span.high, along)};
  }
  return span;
}

/* Where two faces meet, it pushes as nearly through the centre of mass as they allow, and tips nothing over. */
static Vec arm_of(const Mover *mover, const MoverHit *hit) {
  const Obstacle *obstacle = &hit->obstacle;
  Vec center = obstacle_body(mover, obstacle)->center, tangent = vec_left(hit->normal);
  Span own = side_of(obstacle->own, mover->solid.frame, vec_neg(hit->normal), tangent, center, mover->lip);
  Span other = side_of(obstacle->piece, obstacle->frame, hit->normal, tangent, center, mover->lip);
  double along = clamp_d(0, max_d(own.low, other.low), min_d(own.high, other.high));
  return vec_add_scaled(vec_scale(tangent, along), hit->normal, vec_dot(vec_sub(hit->point, center), hit->normal));
}

/* Along one direction, at one point of a body. */
typedef struct Push {
  const Body *body;
  Vec arm, direction;
  double mass;            /* that the body has at that point, in that direction */
  double shortfall, gain; /* the speed that it lacks, and what the last step added */
} Push;

static Push push_at(const Mover *mover, const Body *body, Vec arm, Vec direction, Vec wanted) {
  double lever = vec_cross(arm, direction), speed = vec_dot(velocity_at_arm(body->velocity, arm), direction);
  return (Push){.body = body,
                .arm = arm,
                .direction = direction,
                .mass = 1 / (body->inverse_mass + body->inverse_inertia * lever * lever),
                .shortfall = min_d(vec_dot(wanted, direction), mover->world->settings.max_speed) - speed,
                .gain = speed - vec_dot(velocity_at_arm(body->previous_velocity, arm), direction)};
}

/* A rope's load is pulled ahead, which gives the next move room. A rod can give none, so the character's own body is
   driven instead, at the speed over its ground that the moves have lacked. */
static Push tow(const Mover *mover, const Tether *tether, Vec direction, double dt) {
  const Character *record = mover->character;
  const Body *own = mover_body(mover), *load = body_at(mover->world, tether->other);
  Vec base = footing_velocity(mover->world, record);
  if (is_rod(own, tether)) {
    Vec lacked = level_part(mover, vec_sub(record->intent, record->moved));
    return push_at(mover, own, vec(0, 0), vec_unit(lacked), vec_add_scaled(base, lacked, 1 / dt));
  }
  Vec wanted = vec_add_scaled(base, record->intent, 1 / dt);
  return push_at(mover, load, vec_sub(tether->anchor, load->center), direction, wanted);
}

/* Returns their number. New contacts may have changed what is to be pushed since r2i_prepare_push, so a body without an
   accumulator waits for the next step. */
static int list_pushes(const Mover *mover, Push pushes[MAX_PUSHED], double dt) {
  Pressed pressed = find_pressed(mover);
  Vec wanted = vec_add_scaled(linear_velocity(mover_body(mover)), mover->character->intent, 1 / dt);
  int count = 0;
  for (const MoverHit *hit = pressed.hits; hit < pressed.hits + pressed.count; hit++) {
    const Body *body = obstacle_body(mover, &hit->obstacle);
    if (body->accumulator != NONE)
      pushes[count++] = push_at(mover, body, arm_of(mover, hit), vec_neg(hit->normal), wanted);
  }
  FOR_EACH_LIMITING_TETHER(mover->world, mover_body(mover), mover_position(mover), tether) {
    Vec direction = pull_on(mover, &tether);
    if (count == MAX_PUSHED || vec_equal(direction, vec(0, 0))) continue;
    Push push = tow(mover, &tether, direction, dt);
    bool is_repeated = count > 0 && push.body == mover_body(mover) && pushes[count - 1].body == push.body;
    if (push.body->accumulator != NONE && !is_repeated) pushes[count++] = push;
  }
  return count;
}

/* What the last step's force did not turn into speed was resisted, by friction or by whatever stands behind, and will
   be again. This returns that resistance as an acceleration. */
static double resistance(const Mover *mover, const Push *pushes, int count, double dt) {
  double force = mover->character->push, mass = 0;
  if (force == 0 || count == 0) return 0;
  bool is_walled = true;
  for (int i = 0; i < count; i++) {
    force -= pushes[i].mass * pushes[i].gain / dt;
    mass += pushes[i].mass;
    is_walled &= r2i_backing_of(mover->world, pushes[i].body, pushes[i].direction).is_walled;
  }
  double most = is_walled ? MAX_SQUEEZE_AT_WALL : MAX_SQUEEZE;
  return clamp_d(force / mass, 0, most * mover->world->settings.units_per_meter);
}

/* Each body gets mass * (resistance + shortfall / dt), scaled down so that the sum is within push_force. Returns it. */
static double push_by_force(const Mover *mover, double dt) {
  Push pushes[MAX_PUSHED];
  int count = list_pushes(mover, pushes, dt);
  double resisted = resistance(mover, pushes, count, dt), forces[MAX_PUSHED], total = 0;
  for (int i = 0; i < count; i++) {
    forces[i] = pushes[i].mass * max_d(0, resisted + pushes[i].shortfall / dt);
    total += forces[i];
  }
  double allowed = min_d(total, mover->character->push_force);
  for (int i = 0; i < count && total > 0; i++)
    r2i_add_force(mover->world, pushes[i].body, vec_scale(pushes[i].direction, forces[i] / total * allowed),
                  pushes[i].arm);
  return allowed;
}

/* ---- By ploughing ---- */

/* A mass m takes m * (speed / dt + g) to bring to speed in one step, against a friction of up to its weight. A longer
   motion than the character is thick might pass a body by. */
double r2i_ploughed_mass(const r2_world *world, const Character *character, Vec motion) {
  double dt = world->settings.fixed_dt, length = vec_length(motion);
  if (character->push == 0 || character->push >= character->push_force ||
      length > body_at(world, character->body)->thickness)
    return 0;
  return PLOUGHED_SHARE * character->push_force / (length / (dt * dt) + nominal_gravity(world));
}

static bool is_ploughing(const Mover *mover) {
  const r2_world *world = mover->world;
  FOR_EACH_CONTACT(world, mover_body(mover), edge) {
    Vec normal = normal_from(world, edge);
    if (!(tag_at(world, edge_owner(edge))->flags & CONTACT_UNSOLVED) &&
        contact_separation(rows_at(world, edge_owner(edge))) < 0 && vec_dot(normal, mover->character->ploughed) > 0 &&
        r2i_ploughs_through(mover, body_at(world, across_contact(world, edge)), vec_neg(normal)))
      return true;
  }
  return false;
}

/* To the solver, the character starts where it was before its moves, and gets to where it is within the step. */
static void retrace_moves(r2_world *world, const Character *record, double dt) {
  Body *body = body_at(world, record->body);
  FOR_EACH_CONTACT(world, body, edge) {
    int contact = edge_owner(edge);
    for (int point = 0; point < point_count(*tag_at(world, contact)); point++)
      rows_at(world, contact)->separations[point] += (float)vec_dot(normal_from(world, edge), record->ploughed);
  }
  body->velocity = limited_velocity(world, vec_add_scaled(linear_velocity(body), record->ploughed, 1 / dt), 0);
}

/* The force that the retrace took, on the contact that resisted most. */
static double ploughing_force(const r2_world *world, const Character *record, double dt) {
  double force = 0;
  FOR_EACH_CONTACT(world, body_at(world, record->body), edge) {
    if (vec_dot(normal_from(world, edge), record->ploughed) > 0)
      force = max_d(force, rows_at(world, edge_owner(edge))->impulse / dt);
  }
  return force;
}

/* ---- In the step ---- */

void r2i_open_contact(r2_world *world, int contact, float separation) {
  ContactRows *rows = rows_at(world, contact);
  for (int point = 0; point < 2; point++) {
    rows->separations[point] = max_f(rows->separations[point], separation);
    rows->normal_forces[point] = 0;
  }
  rows->friction_force = 0;
  tag_at(world, contact)->flags |= CONTACT_STALE;
}

/* The solver cannot push a kinematic character, so their contact would hold down a dynamic lift. */
static void free_ground_body(r2_world *world, const Character *record) {
  int ground_body = collider_at(world, record->ride.ground)->body;
  FOR_EACH_CONTACT(world, body_at(world, record->body), edge) {
    int contact = edge_owner(edge);
    Vec normal = vec_neg(normal_from(world, edge));
    if (across_contact(world, edge) == ground_body && contact < world->contacts.awake &&
        (tag_at(world, contact)->flags & CONTACT_BEGUN) && vec_dot(normal, record->ride.normal) >= SAME_FLOOR)
      r2i_open_contact(world, contact, body_at(world, record->body)->extent);
  }
}

void r2i_apply_push(r2_world *world, Character *record, double dt) {
  double push = 0;
  if (may_push(world, record)) {
    Mover mover = r2i_mover_of(world, record);
    mover.ploughed_mass = r2i_ploughed_mass(world, record, record->intent);
    record->ride.is_ploughing = is_ploughing(&mover);
    push = push_by_force(&mover, dt);
  }
  if (record->ride.is_ploughing) retrace_moves(world, record, dt);
  if (record->ride.is_weightless) free_ground_body(world, record);
  record->push = push;
}

void r2i_finish_push(r2_world *world, Character *record, double dt) {
  if (record->ride.is_ploughing) {
    /* A push above 0 lets the next move plough on, and one of push_force ends that. */
    record->push = min_d(max_d(record->push + ploughing_force(world, record, dt), DBL_MIN), record->push_force);
    /* Its legs make up for whatever the crowd has taken from its velocity. */
    body_at(world, record->body)->velocity = limited_velocity(world, record->carry, 0);
    r2i_mark_contacts_stale(world, record->body);
  }
  record->ploughed = vec(0, 0);
}
