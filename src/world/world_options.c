#include "model/body.h"

/* Its square must fit a float. */
#define HIGHEST_MAX_SPEED 1e12
#define MIN_FIXED_DT 1e-6

r2_vec r2_world_gravity(const r2_world *world) {
  if (!world) return (r2_vec){0};
  return world->settings.gravity;
}

double r2_world_units_per_meter(const r2_world *world) { return world ? world->settings.units_per_meter : 0; }
int r2_world_substeps(const r2_world *world) { return world ? world->settings.substeps : 0; }
bool r2_world_can_sleep(const r2_world *world) { return world && world->settings.can_sleep; }
double r2_world_bounce_threshold(const r2_world *world) { return world ? world->settings.bounce_threshold : 0; }
double r2_world_max_speed(const r2_world *world) { return world ? world->settings.max_speed : 0; }
double r2_world_sleep_speed(const r2_world *world) { return world ? world->settings.sleep_speed : 0; }
double r2_world_push_speed(const r2_world *world) { return world ? world->settings.push_speed : 0; }
double r2_world_fixed_dt(const r2_world *world) { return world ? world->settings.fixed_dt : 0; }
int r2_world_threads(const r2_world *world) { return world ? world->threads : 0; }
double r2_world_max_angular_speed(const r2_world *world) { return world ? world->settings.max_angular_speed : 0; }
double r2_world_sweep_depth(const r2_world *world) { return world ? world->settings.sweep_depth : 0; }
bool r2_world_whole_step_flight(const r2_world *world) { return world && world->settings.whole_step_flight; }

r2_status r2_world_set_gravity(r2_world *world, r2_vec gravity) {
  IN_STANDARD_MODE(r2_world_set_gravity(world, gravity));
  REQUIRE_WORLD(world);
  TRY(check_vec(&world->error, "gravity", gravity));
  if (!vec_equal(gravity, world->settings.gravity)) r2i_wake_all(world);
  world->settings.gravity = gravity;
  return R2_OK;
}

r2_status r2_world_set_substeps(r2_world *world, int substeps) {
  REQUIRE_WORLD(world);
  TRY(check_range(&world->error, "substeps", substeps, 1, R2_MAX_SUBSTEPS));
  world->settings.substeps = substeps;
  note_bodies_changed(world);
  return R2_OK;
}

r2_status r2_world_set_can_sleep(r2_world *world, bool can_sleep) {
  IN_STANDARD_MODE(r2_world_set_can_sleep(world, can_sleep));
  REQUIRE_WORLD(world);
  if (!can_sleep && world->settings.can_sleep) r2i_wake_all(world);
  world->settings.can_sleep = can_sleep;
  return R2_OK;
}

r2_status r2_world_set_bounce_threshold(r2_world *world, double speed) {
  IN_STANDARD_MODE(r2_world_set_bounce_threshold(world, speed));
  REQUIRE_WORLD(world);
  TRY(check_not_negative(&world->error, "bounce_threshold", speed));
  world->settings.bounce_threshold = speed;
  return R2_OK;
}

static void set_speed_limit(r2_world *world, double *limit, double speed) {
  bool is_lower = speed < *limit;
  *limit = speed;
  /* A disabled body is not awake, yet keeps its velocity. */
  for (int slot = 0; is_lower && slot < world->bodies.count; slot++) {
    Body *body = body_at(world, slot);
    if (!body->identity.key || !is_moving(body)) continue;
    body->velocity = limited_velocity(world, linear_velocity(body), body->velocity.angular);
  }
}

r2_status r2_world_set_max_speed(r2_world *world, double speed) {
  IN_STANDARD_MODE(r2_world_set_max_speed(world, speed));
  REQUIRE_WORLD(world);
  TRY(check_range(&world->error, "max_speed", speed, R2_MIN_SIZE, HIGHEST_MAX_SPEED));
  set_speed_limit(world, &world->settings.max_speed, speed);
  return R2_OK;
}

r2_status r2_world_set_max_angular_speed(r2_world *world, double speed) {
  IN_STANDARD_MODE(r2_world_set_max_angular_speed(world, speed));
  REQUIRE_WORLD(world);
  TRY(check_range(&world->error, "max_angular_speed", speed, 0, MAX_ANGULAR_SPEED));
  set_speed_limit(world, &world->settings.max_angular_speed, speed);
  return R2_OK;
}

r2_status r2_world_set_sweep_depth(r2_world *world, double depth) {
  IN_STANDARD_MODE(r2_world_set_sweep_depth(world, depth));
  REQUIRE_WORLD(world);
  TRY(check_range(&world->error, "sweep_depth", depth, 0, R2_MAX_SIZE));
  world->settings.sweep_depth = depth;
  return R2_OK;
}

r2_status r2_world_set_whole_step_flight(r2_world *world, bool whole_step) {
  IN_STANDARD_MODE(r2_world_set_whole_step_flight(world, whole_step));
  REQUIRE_WORLD(world);
  world->settings.whole_step_flight = whole_step;
  return R2_OK;
}

r2_status r2_world_set_sleep_speed(r2_world *world, double speed) {
  IN_STANDARD_MODE(r2_world_set_sleep_speed(world, speed));
  REQUIRE_WORLD(world);
  TRY(check_range(&world->error, "sleep_speed", speed, 0, HIGHEST_MAX_SPEED));
  world->settings.sleep_speed = speed;
  world->settings.tolerances.sleep_speed = (float)speed;
  return R2_OK;
}

r2_status r2_world_set_push_speed(r2_world *world, double speed) {
  IN_STANDARD_MODE(r2_world_set_push_speed(world, speed));
  REQUIRE_WORLD(world);
  TRY(check_range(&world->error, "push_speed", speed, 0, HIGHEST_MAX_SPEED));
  world->settings.push_speed = speed;
  world->settings.tolerances.push_speed = (float)speed;
  return R2_OK;
}

r2_status r2_world_set_fixed_dt(r2_world *world, double dt) {
  IN_STANDARD_MODE(r2_world_set_fixed_dt(world, dt));
  REQUIRE_WORLD(world);
  TRY(check_range(&world->error, "fixed_dt", dt, MIN_FIXED_DT, R2_MAX_DT));
  world->settings.fixed_dt = dt;
  return R2_OK;
}

r2_status r2_world_set_threads(r2_world *world, int threads) {
  REQUIRE_WORLD(world);
  TRY(check_range(&world->error, "threads", threads, 1, R2_MAX_THREADS));
  if (threads == world->threads) return R2_OK;
  ThreadPool *thread_pool = NULL;
  if (threads > 1 && !r2i_thread_pool_create(&world->memory, threads, world->scheduler, &thread_pool))
    return out_of_memory(&world->error);
  r2i_thread_pool_destroy(&world->memory, world->thread_pool);
  world->thread_pool = thread_pool;
  world->threads = threads;
  return R2_OK;
}
