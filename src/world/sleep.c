#include "world/sleep.h"

#include "objects/joints.h"

static bool is_sleep_candidate(const Body *body) { return body->sleep_time >= SLEEP_SECONDS; }

/* Whether a conveyor moves it, however slowly. One that is held back by something does not count. */
static bool is_conveyed(const r2_world *world, const Body *body) {
  double speed = vec_length(linear_velocity(body)) + fabsf(body->velocity.angular) * body->extent;
  FOR_EACH_CONTACT(world, body, edge) {
    int contact = edge_owner(edge);
    if (!(tag_at(world, contact)->flags & CONTACT_RICH) || rows_at(world, contact)->impulse == 0) continue;
    double belt = fabs(contact_mix(world, contact).surface_speed);
    if (belt > 0 && 2 * speed > belt) return true;
  }
  return false;
}

/* As a share of the sleep speed, each second: an acceleration that counts as none. */
#define BALANCED 0.1

/* Whether the island is slow only for now, as at the top of a throw or the start of a gentle slope. A steady
   acceleration a can keep a body within the sleep speed v for no longer than 2 v / a. So an island that has been slow
   for twice that long only trembles. */
static bool is_out_of_balance(const r2_world *world, double dt) {
  double change = 0, slow_time = DBL_MAX, sleep_speed = world->settings.tolerances.sleep_speed;
  for (int i = 0; i < world->traversal.count; i++) {
    const Body *body = body_at(world, world->traversal.items[i]);
    Velocity now = body->velocity, before = body->previous_velocity;
    Vec linear = vec(now.x - before.x, now.y - before.y);
    change = max_d(change, vec_length(linear) + fabsf(now.angular - before.angular) * body->extent);
    slow_time = min_d(slow_time, body->sleep_time);
  }
  double acceleration = change / dt, gravity = vec_length(world->settings.gravity);
  double balanced = gravity > 0 ? min_d(BALANCED * sleep_speed, gravity / 2) : BALANCED * sleep_speed;
  return acceleration > balanced && acceleration * slow_time <= 4 * sleep_speed;
}

static bool is_island_driven(const r2_world *world) {
  for (int i = 0; i < world->traversal.count; i++) {
    const Body *body = body_at(world, world->traversal.items[i]);
    if (is_dynamic(body) && is_conveyed(world, body)) return true;
  }
  return r2i_island_has_running_motor(world);
}

static void wake_visitors_of_moving_zones(r2_world *world) {
  for (int i = 0; i < world->rules.zones.count; i++) {
    int collider = world->rules.zones.items[i].collider, slot = collider_at(world, collider)->body;
    const Body *body = body_at(world, slot);
    if (is_awake(body) && body->sleep_time == 0 && has_moved(body)) r2i_wake_zone_visitors(world, slot, collider);
  }
}

void r2i_sleep_islands(r2_world *world, Solver *solver) {
  wake_visitors_of_moving_zones(world);
  for (int i = 0; i < solver->plan.kinematic.count; i++) {
    int slot = solver->plan.kinematic.items[i];
    if (has_moved(body_at(world, slot))) r2i_wake_with_neighbours(world, slot);
  }
  if (!(solver->all_notes & NOTE_SLEEP_CANDIDATE)) return;
  r2i_start_traversals(world);
  /* Sleeping reorders the awake list, so the seeds are listed first. Planning left the arena room for them. */
  int seeds = 0;
  int *candidates = (int *)solver->arena.items;
  for (int i = 0; i < solver->notes.count; i++)
    if (solver->notes.items[i] & NOTE_SLEEP_CANDIDATE) candidates[seeds++] = world->awake.items[i];
  for (int i = 0; i < seeds; i++)
    if (r2i_traverse_island(world, candidates[i], is_sleep_candidate) && !is_island_driven(world) &&
        !is_out_of_balance(world, solver->dt))
      r2i_sleep_traversed(world);
}
