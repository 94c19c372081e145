/* Characters in a step. The solver moves a character like any other body of its type, but that is only a forecast, for
   the sake of the dynamic bodies around it. Afterwards the character goes back, and makes its way by casts.

   Characters carry and shove each other, so each half of the step repeats until they agree: when the motion of one
   changes, its neighbours are evaluated again. Only those that are awake take part. */
#include "base/sort.h"
#include "character/mover.h"
#include "events/events.h"
#include "events/sensors.h"
#include "model/body.h"

/* Of one character in one half of a step. Only a ring of characters that shove each other needs more than a few. */
enum { MAX_EVALUATIONS = 8 };

/* In skins: a smaller change of motion is not worth telling the neighbours. */
#define NEGLIGIBLE_CHANGE 0.01

/* ---- The list of those that are awake ---- */

static Character *listed(const r2_world *world, int index) {
  return &world->characters.items[world->awake_characters.items[index]];
}

static Character *list_once(r2_world *world, const Body *body) {
  Character *record = r2i_character_of(world, body);
  if (!record->ride.is_listed) array_push(world->awake_characters, (int)(record - world->characters.items));
  record->ride.is_listed = true;
  return record;
}

static int place_precedes(const void *context, const void *a, const void *b) {
  (void)context;
  return *(const int *)a < *(const int *)b;
}

/* Into id order. */
static void sort_list(r2_world *world) {
  IntArray *list = &world->awake_characters;
  r2i_sort(list->items, list->count, sizeof(int), place_precedes, NULL);
}

void r2i_forget_rides(r2_world *world) {
  for (int i = 0; i < world->awake_characters.count; i++) {
    r2i_unmark_retracing_joints(world, listed(world, i));
    listed(world, i)->ride = (Ride){0};
  }
  world->awake_characters.count = 0;
}

void r2i_show_moves(r2_world *world) {
  for (int i = 0; i < world->awake.count && world->characters.count > 0; i++) {
    const Body *body = body_at(world, world->awake.items[i]);
    if (body->flags & BODY_CHARACTER) r2i_character_of(world, body)->walked = vec(0, 0);
  }
}

/* ---- Waking ---- */

typedef struct NeighbourSearch {
  r2_world *world;
  const Collider *collider; /* whose neighbours */
  r2_aabb bounds;
} NeighbourSearch;

/* Marks a character as due. A sleeping one is only listed, since waking it would change the tree that is being
   searched. A proxy's box is no part of the state, so exact bounds decide. */
static bool note_neighbour(void *context, int index) {
  const NeighbourSearch *search = context;
  r2_world *world = search->world;
  const Proxy *proxy = proxy_at(world, index);
  const Body *body = body_at(world, proxy->body);
  if (!(body->flags & BODY_CHARACTER) || !aabbs_overlap(search->bounds, piece_bounds(proxy->piece, body_frame(body))) ||
      !may_collide(world, search->collider, collider_at(world, proxy->collider)))
    return true;
  list_once(world, body)->ride.is_due = true;
  return true;
}

static void note_neighbours(r2_world *world, unsigned trees, const Collider *collider, r2_aabb bounds) {
  NeighbourSearch search = {world, collider, aabb_grown(bounds, world->settings.tolerances.margin)};
  r2i_proxies_in_box(world, trees, box_around(search.bounds), note_neighbour, &search);
}

/* The farthest that any point of the body goes. */
static double greatest_motion(const Body *body, Vec delta_position, double turn) {
  return vec_length(delta_position) + min_d(fabs(turn), 2) * body->extent;
}

/* Lists the sleeping characters that it may reach. One whose sleep timer is at 0 may just have been moved by hand. */
static double list_sleepers_in_reach(r2_world *world, const Body *body, double dt) {
  double motion = greatest_motion(body, vec_scale(linear_velocity(body), dt), body->velocity.angular * dt);
  if ((motion == 0 && body->sleep_time > 0) || world->proxies.trees[TREE_ASLEEP].population == 0) return motion;
  FOR_EACH_PROXY(world, body, index) {
    const Proxy *proxy = proxy_at(world, index);
    if (proxy->tree == TREE_KINEMATIC)
      note_neighbours(world, 1U << TREE_ASLEEP, collider_at(world, proxy->collider),
                      aabb_grown(piece_bounds(proxy->piece, body_frame(body)), motion));
  }
  return motion;
}

/* Lists the characters that touch an awake dynamic body, from whichever side is quicker. */
static void list_touched(r2_world *world) {
  bool by_contact = world->contacts.awake < world->characters.count;
  for (int contact = 0; by_contact && contact < world->contacts.awake; contact++) {
    for (int side = 0; side < 2; side++) {
      const Body *body = body_at(world, link_at(world, contact)->bodies[side]);
      if (body->flags & BODY_CHARACTER) list_once(world, body);
    }
  }
  for (int i = 0; !by_contact && i < world->characters.count; i++) {
    const Body *body = body_at(world, world->characters.items[i].body);
    FOR_EACH_CONTACT(world, body, edge) {
      if (edge_owner(edge) < world->contacts.awake) list_once(world, body);
    }
  }
}

/* Lists the characters that this step may move. Returns the greatest motion of a kinematic body. */
static double list_characters(r2_world *world, double dt) {
  double farthest = 0;
  r2i_update_trees(world, 1U << TREE_ASLEEP);
  for (int i = 0; i < world->awake.count; i++) {
    const Body *body = body_at(world, world->awake.items[i]);
    if (body->flags & BODY_CHARACTER)
      list_once(world, body);
    else if (!is_dynamic(body))
      farthest = max_d(farthest, list_sleepers_in_reach(world, body, dt));
  }
  list_touched(world);
  return farthest;
}

/* ---- Carrying them until they agree ---- */

typedef struct Carrying {
  r2_world *world;
  double dt;
  double reach; /* from how far away something may shove a character in this step */
  bool is_forecast;
} Carrying;

static void start_ride(r2_world *world, Character *record, double dt) {
  Body *body = body_at(world, record->body);
  if (!is_awake(body)) r2i_wake(world, record->body);
  Mover mover = r2i_mover_of(world, record);
  Ride *ride = &record->ride;
  *ride = (Ride){.start = body->origin, .ground = NONE, .is_listed = true, .is_due = true};
  if (is_dynamic(body)) ride->own_velocity = vec_sub(linear_velocity(body), record->carry);
  MoverHit ground;
  if (!r2i_find_ground(&mover, &ground)) return;
  ride->ground = collider_slot(ground.obstacle.collider);
  ride->point = ground.point;
  ride->normal = ground.normal;
  const Body *ground_body = obstacle_body(&mover, &ground.obstacle);
  if (is_dynamic(body) || !is_dynamic(ground_body) || !is_awake(ground_body) || crusher_of(world, record)) return;
  mover.passes = PASSES_MOVABLE;
  double lift = max_d(vec_dot(linear_velocity(ground_body), mover.up), 0) * dt;
  double room = min_d(2 * mover.lip + lift, world->settings.tolerances.margin);
  ride->is_weightless = !r2i_cast_mover(&mover, vec_scale(mover.up, room), 0, &ground);
}

/* Gives the body the velocity or the position that was found. Returns how much that changes its motion. */
static Vec commit(const Carrying *carrying, Character *record, Vec position) {
  r2_world *world = carrying->world;
  Body *body = body_at(world, record->body);
  if (!carrying->is_forecast) {
    Vec change = vec_sub(position, body->origin);
    if (!vec_equal(position, body->origin)) r2i_place_body(world, record->body, (r2_pose){position, body->angle});
    return change;
  }
  Vec before = linear_velocity(body), motion = vec_sub(position, record->ride.start);
  Velocity carry = limited_velocity(world, vec_scale(motion, 1 / carrying->dt), 0);
  record->carry = vec(carry.x, carry.y);
  body->velocity = limited_velocity(world, vec_add(record->ride.own_velocity, record->carry), 0);
  return vec_scale(vec_sub(linear_velocity(body), before), carrying->dt);
}

static void evaluate(const Carrying *carrying, Character *record) {
  r2_world *world = carrying->world;
  Ride *ride = &record->ride;
  Mover mover = r2i_mover_of(world, record);
  mover.look_ahead = carrying->is_forecast ? carrying->dt : 0;
  Vec old_thrust = ride->thrust;
  r2i_carry(&mover, ride, carrying->reach, carrying->dt);
  double change = taxicab_length(commit(carrying, record, mover_position(&mover)));
  if (change + taxicab_length(vec_sub(ride->thrust, old_thrust)) <= NEGLIGIBLE_CHANGE * mover.skin) return;
  double motion = taxicab_length(vec_sub(mover_position(&mover), ride->start));
  r2i_update_trees(world, MOVABLE_TREES);
  note_neighbours(world, MOVABLE_TREES, mover.collider,
                  aabb_grown(r2i_shape_bounds(mover.solid.shape, mover.solid.frame), motion + change));
}

/* Those that a pass adds to the list take part from the next, so the order of a search has no effect. After the solver
   it is too late for them, and they only wake. */
static void carry_all(const Carrying *carrying, int started) {
  r2_world *world = carrying->world;
  for (bool is_settled = false; !is_settled;) {
    if (carrying->is_forecast && started < world->awake_characters.count) {
      for (; started < world->awake_characters.count; started++)
        start_ride(world, listed(world, started), carrying->dt);
      sort_list(world);
    }
    is_settled = true;
    for (int i = 0; i < started; i++) {
      Ride *ride = &listed(world, i)->ride;
      if (!ride->is_due || ride->evaluations == MAX_EVALUATIONS) continue;
      ride->is_due = is_settled = false;
      ride->evaluations++;
      evaluate(carrying, listed(world, i));
    }
  }
}

/* ---- Before the solver ---- */

/* A shove can be passed on along a row, a little faster than it arrives. */
static double reach_of(double farthest_motion) { return 2 * farthest_motion; }

r2_status r2i_prepare_characters(r2_world *world, double dt) {
  if (world->characters.count == 0) return R2_OK;
  if (!array_reserve(&world->memory, world->awake_characters, world->characters.count))
    return out_of_memory(&world->error);
  carry_all(&(Carrying){world, dt, reach_of(list_characters(world, dt)), true}, 0);
  for (int i = 0; i < world->awake_characters.count; i++) {
    Mover mover = r2i_mover_of(world, listed(world, i));
    r2i_mark_retracing_joints(world, mover.character);
    TRY(r2i_prepare_push(&mover));
    if (is_dynamic(mover_body(&mover))) TRY(r2i_prepare_weight(&mover));
  }
  return R2_OK;
}

r2_status r2i_prepare_woken_characters(r2_world *world, int first_woken, double dt) {
  int count = world->awake_characters.count;
  for (int i = first_woken; i < world->awake.count; i++) {
    const Body *body = body_at(world, world->awake.items[i]);
    if (!(body->flags & BODY_CHARACTER) || r2i_character_of(world, body)->ride.is_listed) continue;
    Character *record = list_once(world, body);
    start_ride(world, record, dt);
    Mover mover = r2i_mover_of(world, record);
    if (is_dynamic(body)) TRY(r2i_prepare_weight(&mover));
  }
  if (world->awake_characters.count > count) sort_list(world);
  return R2_OK;
}

void r2i_push_with_characters(r2_world *world, double dt) {
  for (int i = 0; i < world->awake_characters.count; i++) {
    Character *record = listed(world, i);
    if (is_dynamic(body_at(world, record->body)))
      r2i_apply_weight(world, record, dt);
    else
      record->pace = record->held = record->recoil = vec(0, 0);
    r2i_apply_push(world, record, dt);
    r2i_start_retrace(world, record, dt);
    record->intent = record->moved = vec(0, 0);
  }
}

/* ---- After it ---- */

static double farthest_kinematic_motion(const r2_world *world) {
  double farthest = 0;
  for (int i = 0; i < world->awake.count; i++) {
    const Body *body = body_at(world, world->awake.items[i]);
    if (is_yielding(body)) continue;
    Path path = step_path(body);
    farthest = max_d(farthest, greatest_motion(body, path.delta_position, path.turn));
  }
  return farthest;
}

static void read_solver(r2_world *world, Character *record, double dt) {
  Body *body = body_at(world, record->body);
  Ride *ride = &record->ride;
  Vec expected = vec_add(vec_scale(record->carry, dt), ride->is_ploughing ? record->ploughed : vec(0, 0));
  Vec moved = vec_sub(body->center, body->previous_center);
  if (is_dynamic(body)) {
    ride->drift = vec_sub(explained_motion(world, body, vec(0, 0), moved, dt), expected);
    r2i_absorb_rebound(world, record, dt);
    r2i_note_recoil(world, record, dt);
  }
  r2i_finish_push(world, record, dt);
  /* The solver cannot step up or be crushed, so all that counts of it in a shove is what speeds the character on. */
  if (is_dynamic(body) && ride->is_shoved) {
    Vec way = vec_unit(ride->thrust);
    double speed = max_d(vec_dot(vec_sub(linear_velocity(body), record->carry), way), 0);
    ride->drift = vec_scale(way, ride->jam.key ? 0 : clamp_d(vec_dot(ride->drift, way), 0, speed * dt));
    body->velocity = limited_velocity(world, vec_add_scaled(record->carry, way, ride->jam.key ? 0 : speed), 0);
  }
  ride->evaluations = 0;
  ride->is_due = true;
}

/* Takes it out of what overlap is left, and says whether it is crushed. */
static void finish_ride(r2_world *world, Character *record, double dt) {
  Body *body = body_at(world, record->body);
  const Ride *ride = &record->ride;
  Mover mover = r2i_mover_of(world, record);
  mover.ploughed_mass = r2i_ploughed_mass(world, record, vec(0, 0));
  if (!ride->jam.key) r2i_ease_out(&mover, world->settings.tolerances.push_speed * dt);
  record->crusher = ride->jam.key ? ride->jam : r2i_leave_overlap(&mover, !vec_equal(ride->thrust, vec(0, 0)));
  if (!vec_equal(mover_position(&mover), body->origin))
    r2i_place_body(world, record->body, (r2_pose){mover_position(&mover), body->angle});
  if (record->crusher.key) body->velocity = limited_velocity(world, record->carry, 0);
  bool is_on_belt = ride->ground != NONE && collider_at(world, ride->ground)->surface_speed != 0;
  if (!is_dynamic(body) && (is_moving(body) || !vec_equal(body->origin, ride->start)))
    r2i_wake_with_neighbours(world, record->body);
  else if (record->crusher.key || is_on_belt || !vec_equal(record->carry, vec(0, 0)))
    r2i_wake(world, record->body);
  record->lag = record->walked;
  record->walked = vec(0, 0);
}

static void try_new_touch(void *context, const Obstacle *obstacle) {
  MoverHitSearch *search = context;
  const Mover *mover = search->mover;
  if (is_dynamic(obstacle_body(mover, obstacle)) ||
      r2i_find_overlap(mover->world, collider_slot(mover->collider), collider_slot(obstacle->collider)) != NONE)
    return;
  Separation separation = obstacle_separation(mover, obstacle);
  if (separation.distance <= mover->lip && r2i_is_solid_across(mover, obstacle, separation, vec(0, 0)))
    r2i_keep_first(&search->best,
                   (MoverHit){*obstacle, separation.distance, separation.point_a, separation.normal, SURFACE_WALL});
}

/* Two bodies that are not dynamic have no contact to report their touch, so it is found here: one at a time, nearest
   first. What there is no memory for, the next step finds again. */
static void begin_new_touches(const Mover *mover, int *begun) {
  r2_world *world = mover->world;
  for (;; ++*begun) {
    MoverHitSearch search = {.mover = mover};
    r2i_visit_obstacles(mover, SOLID_TREES, vec(0, 0), mover->lip, try_new_touch, &search);
    const MoverHit *hit = &search.best;
    if (!hit->obstacle.collider) return;
    if (r2i_reserve_overlaps(world, 1) != R2_OK || (*begun >= SPARE_TOUCHES && r2i_reserve_events(world, 1) != R2_OK)) {
      r2i_wake(world, mover->character->body);
      return;
    }
    const Body *other = obstacle_body(mover, &hit->obstacle);
    Vec velocity = vec_sub(velocity_at_arm(other->velocity, vec_sub(hit->point, other->center)),
                           linear_velocity(mover_body(mover)));
    r2i_begin_touch(world, collider_slot(hit->obstacle.collider), collider_slot(mover->collider), hit->point,
                    hit->normal, max_d(vec_dot(velocity, hit->normal), 0));
  }
}

void r2i_carry_characters(r2_world *world, double dt) {
  int count = world->awake_characters.count, begun = 0;
  if (count == 0) return;
  for (int i = 0; i < count; i++) read_solver(world, listed(world, i), dt);
  carry_all(&(Carrying){world, dt, reach_of(farthest_kinematic_motion(world)), false}, count);
  for (int i = 0; i < count; i++) finish_ride(world, listed(world, i), dt);
  for (int i = 0; i < count; i++) {
    Mover mover = r2i_mover_of(world, listed(world, i));
    if (reports_touches(&mover)) begin_new_touches(&mover, &begun);
  }
  for (int i = count; i < world->awake_characters.count; i++) r2i_wake(world, listed(world, i)->body);
}
