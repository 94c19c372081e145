/* What a step does to characters: the ground carries them, and kinematic bodies push them aside. The solver moves a
   character as it does any kinematic body, but that is only a forecast, for the sake of the dynamic bodies around it.
   Afterwards the character goes back, and makes its way by casts. */
#include "character/characters.h"
#include "character/mover.h"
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
static bool is_tremor(const r2_world *world, const Body *ground_body, double speed) {
  return is_dynamic(ground_body) && speed < TREMOR * world->settings.tolerances.sleep_speed;
}

static Vec forecast_velocity(Mover trial, const MoverHit *ground, double dt) {
  const Body *ground_body = obstacle_body(&trial, &ground->obstacle);
  Vec start = mover_position(&trial);
  Vec velocity = vec_add(velocity_at_arm(ground_body->velocity, vec_sub(ground->point, ground_body->center)),
                         belt_velocity(ground->obstacle.collider, ground->normal));
  /* Nothing can stop a character in the solver, so it would drive a falling crate into the floor. */
  if (is_dynamic(ground_body)) velocity = vec_add_scaled(velocity, trial.up, -min_d(vec_dot(velocity, trial.up), 0));
  if (vec_equal(velocity, vec(0, 0)) || is_tremor(trial.world, ground_body, vec_length(velocity))) return vec(0, 0);
  trial.passed_body = body_slot(ground_body);
  trial.look_ahead = dt;
  r2i_slide(&trial, vec_scale(velocity, dt), &(MoveResult){0});
  return vec_scale(vec_sub(mover_position(&trial), start), 1 / dt);
}

static Ride ride_on(const Mover *mover, const MoverHit *ground, double dt) {
  const Body *ground_body = obstacle_body(mover, &ground->obstacle);
  Vec headroom = vec_scale(mover->up, mover->world->settings.tolerances.margin);
  MoverHit above;
  return (Ride){mover_position(mover),
                collider_slot(ground->obstacle.collider),
                ground->point,
                ground->normal,
                forecast_velocity(*mover, ground, dt),
                is_dynamic(ground_body) && is_awake(ground_body) && !r2i_cast_mover(mover, headroom, 0, &above)};
}

static r2_status prepare(r2_world *world, Character *record, double dt) {
  Body *body = body_at(world, record->body);
  Mover mover = r2i_mover_of(world, record);
  MoverHit ground;
  record->ride = (Ride){.start = body->origin, .collider = NONE};
  if (r2i_find_ground(&mover, &ground)) record->ride = ride_on(&mover, &ground, dt);
  return r2i_wake_pressed(&mover);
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

static void ride(Mover *mover, const Ride *ride, double dt) {
  const Collider *ground = collider_at(mover->world, ride->collider);
  const Body *ground_body = body_at(mover->world, ground->body);
  Vec belt = vec_scale(belt_velocity(ground, ride->normal), dt),
      motion = vec_add(carried(ground_body, ride->point), belt);
  double turn = is_awake(ground_body) ? min_d(fabs(ground_body->angle - ground_body->previous_angle), 1) : 0;
  /* The character does not turn with the ground, so it is lifted clear and set down again. */
  double lift = 2 * turn * body_at(mover->world, mover->character->body)->extent;
  double delta_position = vec_length(motion) + lift;
  if (delta_position == 0 || is_tremor(mover->world, ground_body, delta_position / dt)) return;
  mover->passed_body = ground->body;
  r2i_slide(mover, vec_sub(vec_add_scaled(motion, mover->up, lift), belt), &(MoveResult){0});
  mover->passed_body = NONE;
  if (lift > 0) r2i_settle(mover, 2 * lift);
  if (ground->surface_speed != 0) r2i_mover_move(mover, vec_add_scaled(belt, mover->up, -vec_dot(belt, mover->up)));
}

typedef struct ShoveSearch {
  const Mover *mover;
  Vec start;
  MoverHit deepest; /* its measure is minus the depth */
} ShoveSearch;

/* As the body sees it, the character came from where it would be had it moved with the body. */
static void try_shove(void *context, const Obstacle *obstacle) {
  ShoveSearch *search = context;
  Mover seen = *search->mover;
  seen.solid.frame.origin = vec_add(search->start, carried(obstacle_body(&seen, obstacle), search->start));
  Vec motion = vec_sub(mover_position(search->mover), mover_position(&seen));
  MoverHit hit;
  if (!r2i_cast_at_obstacle(&seen, obstacle, motion, &hit)) return;
  hit.measure = vec_dot(motion, hit.normal) * (1 - hit.measure);
  r2i_keep_first(&search->deepest, hit);
}

/* Returns what had no room to push it, or NULL. A body may be so fast that it is past the character already. */
static const Collider *yield_to_kinematic(Mover *mover, const Ride *ride, double farthest_motion) {
  ShoveSearch search = {.mover = mover, .start = ride->start};
  mover->shoves = true;
  mover->passed_body = ride->collider == NONE ? NONE : collider_at(mover->world, ride->collider)->body;
  r2i_visit_obstacles(mover, 1U << TREE_KINEMATIC, vec_sub(ride->start, mover_position(mover)), farthest_motion,
                      try_shove, &search);
  const Collider *pusher = search.deepest.obstacle.collider;
  double left = 0;
  if (pusher) {
    mover->passed_body = pusher->body;
    left = r2i_give_way(mover, search.deepest.normal, mover->skin - search.deepest.measure);
  }
  mover->shoves = false;
  mover->passed_body = NONE;
  return left > 2 * mover->lip ? pusher : NULL;
}

/* Of any point of a kinematic body, in this step. */
static double farthest_kinematic_motion(const r2_world *world) {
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

/* One at a time, nearest first. What there is no memory for, the next step finds again. */
static void begin_new_touches(const Mover *mover, int *begun) {
  r2_world *world = mover->world;
  for (;; ++*begun) {
    MoverHitSearch search = {.mover = mover};
    r2i_visit_obstacles(mover, SOLID_TREES, vec(0, 0), mover->lip, try_new_touch, &search);
    const MoverHit *hit = &search.best;
    if (!hit->obstacle.collider || r2i_reserve_overlaps(world, 1) != R2_OK) return;
    if (*begun >= SPARE_TOUCHES && r2i_reserve_events(world, 1) != R2_OK) return;
    const Body *other = obstacle_body(mover, &hit->obstacle), *own = body_at(world, mover->character->body);
    Vec velocity = vec_sub(velocity_at_arm(other->velocity, vec_sub(hit->point, other->center)),
                           vec(own->velocity.x, own->velocity.y));
    r2i_begin_touch(world, collider_slot(hit->obstacle.collider), collider_slot(mover->collider), hit->point,
                    hit->normal, max_d(vec_dot(velocity, hit->normal), 0));
  }
}

static void carry(r2_world *world, Character *record, double farthest_motion, double dt) {
  Mover mover = r2i_mover_of(world, record);
  mover.solid.frame.origin = record->ride.start;
  if (record->ride.collider != NONE) ride(&mover, &record->ride, dt);
  const Collider *pusher = farthest_motion > 0 ? yield_to_kinematic(&mover, &record->ride, farthest_motion) : NULL;
  const Collider *crusher = r2i_leave_overlap(&mover);
  record->crusher = collider_key(pusher ? pusher : crusher);
  const Body *body = body_at(world, record->body);
  if (!is_moving(body) && vec_equal(mover_position(&mover), record->ride.start)) return;
  r2i_wake_with_neighbours(world, record->body);
  r2i_place_body(world, record->body, (r2_pose){mover_position(&mover), body->angle});
}

void r2i_carry_characters(r2_world *world, double dt) {
  if (world->characters.count == 0) return;
  double farthest_motion = farthest_kinematic_motion(world);
  Character *first = world->characters.items, *end = first + world->characters.count;
  for (Character *record = first; record < end; record++) {
    if (is_in_play(world, record)) carry(world, record, farthest_motion, dt);
    record->lag = record->walked;
    record->walked = vec(0, 0);
  }
  int begun = 0;
  for (const Character *record = first; record < end; record++) {
    if (!is_in_play(world, record)) continue;
    Mover mover = r2i_mover_of(world, record);
    begin_new_touches(&mover, &begun);
  }
}
