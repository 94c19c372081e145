/* What a step does to characters: the ground carries them, and kinematic bodies push them aside. The solver moves a
   character as it does any kinematic body, but that is only a forecast, for the sake of the dynamic bodies around it.
   Afterwards the character goes back, and makes its way by casts. */
#include "character/characters.h"
#include "character/walker.h"
#include "events/events.h"
#include "events/sensors.h"
#include "model/body.h"

/* As a share of the speed below which bodies sleep. */
#define TREMOR 0.1

/* Of a conveyor's surface, which runs clockwise where y is up. */
static Vec belt_velocity(const Collider *collider, Vec normal) {
  return vec_scale(vec_right(normal), collider->surface_speed);
}

/* Following a dynamic body's every tremor would keep it awake. */
static bool is_tremor(const r2_world *world, const Body *bearer, double speed) {
  return is_dynamic(bearer) && speed < TREMOR * world->settings.tolerances.sleep_speed;
}

static Vec forecast_velocity(Walker scout, const Bump *ground, double dt) {
  const Body *bearer = obstacle_body(&scout, &ground->obstacle);
  Vec start = walker_position(&scout);
  Vec velocity = vec_add(velocity_at_arm(bearer->velocity, vec_sub(ground->point, bearer->center)),
                         belt_velocity(ground->obstacle.collider, ground->normal));
  /* Nothing can stop a character in the solver, so it would drive a falling crate into the floor. */
  if (is_dynamic(bearer)) velocity = vec_add_scaled(velocity, scout.up, -min_d(vec_dot(velocity, scout.up), 0));
  if (vec_equal(velocity, vec(0, 0)) || is_tremor(scout.world, bearer, vec_length(velocity))) return vec(0, 0);
  scout.passed_body = body_slot(bearer);
  scout.look_ahead = dt;
  r2i_slide(&scout, vec_scale(velocity, dt), &(Surroundings){0});
  return vec_scale(vec_sub(walker_position(&scout), start), 1 / dt);
}

static Ride ride_on(const Walker *walker, const Bump *ground, double dt) {
  const Body *bearer = obstacle_body(walker, &ground->obstacle);
  Vec headroom = vec_scale(walker->up, walker->world->settings.tolerances.margin);
  Bump above;
  return (Ride){walker_position(walker),
                collider_slot(ground->obstacle.collider),
                ground->point,
                ground->normal,
                forecast_velocity(*walker, ground, dt),
                is_dynamic(bearer) && is_awake(bearer) && !r2i_cast_walker(walker, headroom, 0, &above)};
}

static r2_status prepare(r2_world *world, Character *record, double dt) {
  Body *body = body_at(world, record->body);
  Walker walker = r2i_walker(world, record);
  Bump ground;
  record->ride = (Ride){.start = body->origin, .collider = NONE};
  if (r2i_find_ground(&walker, &ground)) record->ride = ride_on(&walker, &ground, dt);
  return r2i_wake_pressed(&walker);
}

r2_status r2i_prepare_characters(r2_world *world, double dt) {
  for (int i = 0; i < world->characters.count; i++)
    if (is_in_play(world, &world->characters.items[i])) TRY(prepare(world, &world->characters.items[i], dt));
  for (int i = 0; i < world->characters.count; i++) {
    const Character *record = &world->characters.items[i];
    if (!is_in_play(world, record)) continue;
    Body *body = body_at(world, record->body);
    body->velocity = limited_velocity(world, record->ride.velocity, 0);
    if (is_moving(body)) r2i_wake(world, record->body);
  }
  return R2_OK;
}

/* Where a point that is fixed to the body went in this step. */
static Vec carried(const Body *body, Vec point) {
  if (!is_awake(body)) return vec(0, 0);
  Vec arm = vec_sub(point, body->previous_center),
      turned = rotate(rotation_of(body->angle - body->previous_angle), arm);
  return vec_add(vec_sub(body->center, body->previous_center), vec_sub(turned, arm));
}

static void ride(Walker *walker, const Ride *ride, double dt) {
  const Collider *ground = collider_at(walker->world, ride->collider);
  const Body *bearer = body_at(walker->world, ground->body);
  Vec belt = vec_scale(belt_velocity(ground, ride->normal), dt), motion = vec_add(carried(bearer, ride->point), belt);
  double turn = is_awake(bearer) ? min_d(fabs(bearer->angle - bearer->previous_angle), 1) : 0;
  /* The character does not turn with the ground, so it is lifted clear and set down again. */
  double lift = 2 * turn * body_at(walker->world, walker->character->body)->extent;
  double travel = vec_length(motion) + lift;
  if (travel == 0 || is_tremor(walker->world, bearer, travel / dt)) return;
  walker->passed_body = ground->body;
  r2i_slide(walker, vec_sub(vec_add_scaled(motion, walker->up, lift), belt), &(Surroundings){0});
  walker->passed_body = NONE;
  if (lift > 0) r2i_settle(walker, 2 * lift);
  if (ground->surface_speed != 0) r2i_walk(walker, vec_add_scaled(belt, walker->up, -vec_dot(belt, walker->up)));
}

typedef struct ShoveSearch {
  const Walker *walker;
  Vec start;
  Bump deepest; /* its measure is minus the depth */
} ShoveSearch;

/* As the body sees it, the character came from where it would be had it moved with the body. */
static void try_shove(void *context, const Obstacle *obstacle) {
  ShoveSearch *search = context;
  Walker seen = *search->walker;
  seen.solid.frame.origin = vec_add(search->start, carried(obstacle_body(&seen, obstacle), search->start));
  Vec motion = vec_sub(walker_position(search->walker), walker_position(&seen));
  Bump bump;
  if (!r2i_cast_at_obstacle(&seen, obstacle, motion, &bump)) return;
  bump.measure = vec_dot(motion, bump.normal) * (1 - bump.measure);
  r2i_keep_first(&search->deepest, bump);
}

/* Returns what had no room to push it, or NULL. A body may be so fast that it is past the character already. */
static const Collider *yield_to_kinematic(Walker *walker, const Ride *ride, double farthest_travel) {
  ShoveSearch search = {.walker = walker, .start = ride->start};
  walker->shoves = true;
  walker->passed_body = ride->collider == NONE ? NONE : collider_at(walker->world, ride->collider)->body;
  r2i_visit_obstacles(walker, 1U << TREE_KINEMATIC, vec_sub(ride->start, walker_position(walker)), farthest_travel,
                      try_shove, &search);
  const Collider *pusher = search.deepest.obstacle.collider;
  double left = 0;
  if (pusher) {
    walker->passed_body = pusher->body;
    left = r2i_give_way(walker, search.deepest.normal, walker->skin - search.deepest.measure);
  }
  walker->shoves = false;
  walker->passed_body = NONE;
  return left > 2 * walker->lip ? pusher : NULL;
}

/* Of any point of a kinematic body, in this step. */
static double farthest_kinematic_travel(const r2_world *world) {
  double farthest = 0;
  for (int i = 0; i < world->awake.count; i++) {
    const Body *body = body_at(world, world->awake.items[i]);
    if (is_yielding(body)) continue;
    double turn = min_d(fabs(body->angle - body->previous_angle), 2);
    farthest = max_d(farthest, vec_length(vec_sub(body->center, body->previous_center)) + turn * body->extent);
  }
  return farthest;
}

static void try_new_touch(void *context, const Obstacle *obstacle) {
  BumpSearch *search = context;
  const Walker *walker = search->walker;
  if (is_dynamic(obstacle_body(walker, obstacle)) ||
      r2i_find_overlap(walker->world, collider_slot(walker->collider), collider_slot(obstacle->collider)) != NONE)
    return;
  Gap gap = obstacle_gap(walker, obstacle);
  if (gap.distance <= walker->lip && r2i_is_solid_across(walker, obstacle, gap, vec(0, 0)))
    r2i_keep_first(&search->best, (Bump){*obstacle, gap.distance, gap.point_a, gap.normal, SURFACE_WALL});
}

/* One at a time, nearest first. What there is no memory for, the next step finds again. */
static void begin_new_touches(const Walker *walker, int *begun) {
  r2_world *world = walker->world;
  for (;; ++*begun) {
    BumpSearch search = {.walker = walker};
    r2i_visit_obstacles(walker, SOLID_TREES, vec(0, 0), walker->lip, try_new_touch, &search);
    const Bump *bump = &search.best;
    if (!bump->obstacle.collider || r2i_reserve_overlaps(world, 1) != R2_OK) return;
    if (*begun >= SPARE_TOUCHES && r2i_reserve_events(world, 1) != R2_OK) return;
    const Body *other = obstacle_body(walker, &bump->obstacle), *own = body_at(world, walker->character->body);
    Vec velocity = vec_sub(velocity_at_arm(other->velocity, vec_sub(bump->point, other->center)),
                           vec(own->velocity.x, own->velocity.y));
    r2i_begin_touch(world, collider_slot(bump->obstacle.collider), collider_slot(walker->collider), bump->point,
                    bump->normal, max_d(vec_dot(velocity, bump->normal), 0));
  }
}

static void carry(r2_world *world, Character *record, double farthest_travel, double dt) {
  Walker walker = r2i_walker(world, record);
  walker.solid.frame.origin = record->ride.start;
  if (record->ride.collider != NONE) ride(&walker, &record->ride, dt);
  const Collider *pusher = farthest_travel > 0 ? yield_to_kinematic(&walker, &record->ride, farthest_travel) : NULL;
  const Collider *crusher = r2i_leave_overlap(&walker);
  record->crusher = collider_key(pusher ? pusher : crusher);
  const Body *body = body_at(world, record->body);
  if (!is_moving(body) && vec_equal(walker_position(&walker), record->ride.start)) return;
  r2i_wake_with_neighbours(world, record->body);
  r2i_place_body(world, record->body, (r2_pose){walker_position(&walker), body->angle});
}

void r2i_carry_characters(r2_world *world, double dt) {
  if (world->characters.count == 0) return;
  double farthest_travel = farthest_kinematic_travel(world);
  Character *first = world->characters.items, *end = first + world->characters.count;
  for (Character *record = first; record < end; record++) {
    if (is_in_play(world, record)) carry(world, record, farthest_travel, dt);
    record->lag = record->walked;
    record->walked = vec(0, 0);
  }
  int begun = 0;
  for (const Character *record = first; record < end; record++) {
    if (!is_in_play(world, record)) continue;
    Walker walker = r2i_walker(world, record);
    begin_new_touches(&walker, &begun);
  }
}
