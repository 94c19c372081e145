/* Characters push dynamic bodies. A move stops at them; the next step then gives them the force, up to push_force, that
   brings them to the speed at which the character asked to go. */
#include "character/characters.h"
#include "character/mover.h"
#include "model/body.h"

/* The most bodies that one character pushes at once. */
enum { MAX_PUSHED = 4 };

/* In m/s². Contacts are as stiff as their bodies are heavy, so more would press a pebble into a wall. */
#define MAX_SQUEEZE 300
/* A cosine. */
#define SAME_FLOOR 0.9

/* For each body its nearest bump, and of those the ones with the lowest ids, in order. */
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
  return (is_blocked || record->push > 0) && record->push_force > 0 && !vec_equal(record->intent, vec(0, 0)) &&
         is_in_play(world, record);
}

/* Once it pushes, it keeps on though the body gets a little ahead. */
static Pressed find_pressed(const Mover *mover) {
  Pressed pressed = {mover,
                     .reach = mover->character->push > 0 ? mover->world->settings.tolerances.margin : mover->lip};
  r2i_visit_obstacles(mover, SOLID_TREES, vec(0, 0), pressed.reach, try_pressing, &pressed);
  return pressed;
}

r2_status r2i_wake_pressed(const Mover *mover) {
  r2_world *world = mover->world;
  if (!may_push(world, mover->character)) return R2_OK;
  Pressed pressed = find_pressed(mover);
  for (int i = 0; i < pressed.count; i++) {
    int body = pressed.hits[i].obstacle.collider->body;
    if (!r2i_accumulator_of(world, body)) return out_of_memory(&world->error);
    r2i_wake(world, body);
  }
  return R2_OK;
}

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
  Vec arm, direction;
  double mass;
  double shortfall, gain; /* the speed that it lacks, and what the last step added */
} Push;

static Push push_for(const Mover *mover, const MoverHit *hit, double dt) {
  const Body *body = obstacle_body(mover, &hit->obstacle), *own = body_at(mover->world, mover->character->body);
  Push push = {arm_of(mover, hit), vec_neg(hit->normal), 0, 0, 0};
  double lever = vec_cross(push.arm, push.direction);
  double speed = vec_dot(velocity_at_arm(body->velocity, push.arm), push.direction);
  Vec wanted = vec_add_scaled(vec(own->velocity.x, own->velocity.y), mover->character->intent, 1 / dt);
  push.mass = 1 / (body->inverse_mass + body->inverse_inertia * lever * lever);
  push.shortfall = min_d(vec_dot(wanted, push.direction), mover->world->settings.max_speed) - speed;
  push.gain = speed - vec_dot(velocity_at_arm(body->previous_velocity, push.arm), push.direction);
  return push;
}

/* What the last step's force did not turn into speed was resisted, by friction or by whatever stands behind, and will
   be again. This returns that resistance as an acceleration. */
static double resistance(const Mover *mover, const Push *pushes, int count, double dt) {
  double force = mover->character->push, mass = 0;
  if (force == 0 || count == 0) return 0;
  for (int i = 0; i < count; i++) {
    force -= pushes[i].mass * pushes[i].gain / dt;
    mass += pushes[i].mass;
  }
  return clamp_d(force / mass, 0, MAX_SQUEEZE * mover->world->settings.units_per_meter);
}

/* Returns the whole force. */
static double push_pressed(const Mover *mover, double dt) {
  Pressed pressed = find_pressed(mover);
  Push pushes[MAX_PUSHED];
  for (int i = 0; i < pressed.count; i++) pushes[i] = push_for(mover, &pressed.hits[i], dt);
  double resisted = resistance(mover, pushes, pressed.count, dt), forces[MAX_PUSHED], total = 0;
  for (int i = 0; i < pressed.count; i++) {
    forces[i] = pushes[i].mass * max_d(0, resisted + pushes[i].shortfall / dt);
    total += forces[i];
  }
  double allowed = min_d(total, mover->character->push_force);
  for (int i = 0; i < pressed.count && total > 0; i++) {
    const Body *body = obstacle_body(mover, &pressed.hits[i].obstacle);
    ForceAccumulator *accumulator = &mover->world->accumulators.items[body->accumulator];
    Vec force = vec_scale(pushes[i].direction, forces[i] / total * allowed);
    accumulator->force = vec_add(accumulator->force, force);
    accumulator->torque += vec_cross(pushes[i].arm, force);
  }
  return allowed;
}

/* The solver cannot push a character, so their contact would hold down a dynamic lift. It is opened for this step. */
static void free_ground_body(r2_world *world, const Character *record) {
  int ground_body = collider_at(world, record->ride.collider)->body;
  FOR_EACH_CONTACT(world, body_at(world, record->body), edge) {
    int contact = edge_owner(edge);
    ContactRows *rows = rows_at(world, contact);
    Vec normal = edge_side(edge) ? contact_normal(rows) : vec_neg(contact_normal(rows));
    if (across_contact(world, edge) != ground_body || contact >= world->contacts.awake ||
        !(tag_at(world, contact)->flags & CONTACT_BEGUN) || vec_dot(normal, record->ride.normal) < SAME_FLOOR)
      continue;
    for (int point = 0; point < 2; point++) {
      rows->separations[point] = max_f(rows->separations[point], body_at(world, record->body)->extent);
      rows->normal_forces[point] = 0;
    }
    rows->friction_force = 0;
    tag_at(world, contact)->flags |= CONTACT_STALE;
  }
}

void r2i_push_with_characters(r2_world *world, double dt) {
  for (int i = 0; i < world->characters.count; i++) {
    Character *record = &world->characters.items[i];
    double push = 0;
    if (is_in_play(world, record) && record->ride.is_weightless) free_ground_body(world, record);
    if (may_push(world, record)) {
      Mover mover = r2i_mover_of(world, record);
      push = push_pressed(&mover, dt);
    }
    record->push = push;
    record->intent = vec(0, 0);
  }
}
