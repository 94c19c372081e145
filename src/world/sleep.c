/* Putting still islands to sleep. */
#include "world/joints.h"
#include "world/step.h"

static bool is_drowsy(const Body *body) { return body->sleep_time >= SLEEP_SECONDS; }

void r2i_sleep_islands(r2_world *world) {
  Solver *solver = &world->work->solver;
  for (int i = 0; i < solver->plan.kinematic.count; i++) {
    int slot = solver->plan.kinematic.items[i];
    const Body *body = body_at(world, slot);
    if (!vec_equal(body->center, body->previous_center) || body->angle != body->previous_angle)
      r2i_wake_with_neighbours(world, slot);
  }
  if (!(solver->all_notes & NOTE_DROWSY)) return;
  r2i_start_floods(world);
  /* Sleeping reorders the awake list, so the seeds are listed first. Planning left the arena room for them. */
  int seeds = 0;
  int *drowsy = (int *)solver->arena.items;
  for (int i = 0; i < solver->notes.count; i++)
    if (solver->notes.items[i] & NOTE_DROWSY) drowsy[seeds++] = world->awake.items[i];
  for (int i = 0; i < seeds; i++)
    if (r2i_flood_island(world, drowsy[i], is_drowsy) && !r2i_flood_has_running_motor(world)) r2i_rest_flooded(world);
}
