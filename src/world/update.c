/* Driving the steps: one by one, or as a game's frames make them due. */
#include "character/characters.h"
#include "events/events.h"
#include "world/step.h"

enum { MAX_DUE_STEPS = 8 };

/* In seconds. A shorter step counts as none: dividing by it would overflow the solver's floats. */
#define MIN_DT 1e-9
/* As a share of a step. Frames that add up to a step, but for rounding, make it due. */
#define TIME_ROUNDING 1e-9

r2_status r2_world_step(r2_world *world, double dt) {
  IN_STANDARD_MODE(r2_world_step(world, dt));
  REQUIRE_WORLD(world);
  TRY(check_range(&world->error, "dt", dt, 0, R2_MAX_DT));
  r2i_clear_events(world);
  if (dt < MIN_DT) return R2_OK;
  TRY(r2i_step(world, dt, 0));
  world->blend = 1;
  return R2_OK;
}

/* A force given before an update must have the same effect at any frame rate, whether the update takes no step or
   eight. So it is "banked": turned into an impulse over the frame's time, which the steps that cover that time then
   spend. */
static void bank_forces(r2_world *world, double seconds) {
  for (int i = 0; i < world->accumulators.count; i++) {
    ForceAccumulator *accumulator = &world->accumulators.items[i];
    accumulator->banked_impulse = vec_add_scaled(accumulator->banked_impulse, accumulator->force, seconds);
    accumulator->banked_angular_impulse += accumulator->torque * seconds;
    accumulator->force = vec(0, 0);
    accumulator->torque = 0;
  }
}

r2_status r2_world_begin_update(r2_world *world, double elapsed, int *due) {
  IN_STANDARD_MODE(r2_world_begin_update(world, elapsed, due));
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, due);
  TRY(check_not_negative(&world->error, "elapsed", elapsed));
  double dt = world->settings.fixed_dt, waiting = world->leftover_time + elapsed;
  if (waiting / dt + TIME_ROUNDING >= MAX_DUE_STEPS + 1) waiting = MAX_DUE_STEPS * dt;
  bank_forces(world, max_d(waiting - world->leftover_time, 0));
  world->leftover_time = waiting;
  r2i_show_moves(world);
  r2i_clear_events(world);
  *due = (int)(waiting / dt + TIME_ROUNDING);
  return R2_OK;
}

r2_status r2_world_take_due_step(r2_world *world) {
  IN_STANDARD_MODE(r2_world_take_due_step(world));
  REQUIRE_WORLD(world);
  double dt = world->settings.fixed_dt;
  /* The banked impulse is spread evenly over the time that has yet to be stepped. */
  TRY(r2i_step(world, dt, 1 / max_d(world->leftover_time, dt)));
  world->leftover_time = max_d(world->leftover_time - dt, 0);
  return R2_OK;
}

void r2_world_end_update(r2_world *world) {
  IN_STANDARD_MODE_GIVING_NOTHING(r2_world_end_update(world));
  if (!world) return;
  world->events.first_shown = 0;
  world->blend = min_d(world->leftover_time / world->settings.fixed_dt, 1);
}

r2_status r2_world_update(r2_world *world, double elapsed, r2_step_callback *before_step, r2_step_callback *after_step,
                          void *context, int *steps) {
  REQUIRE_WORLD(world);
  int due, taken = 0;
  TRY(r2_world_begin_update(world, elapsed, &due));
  r2_status status = R2_OK;
  for (; taken < due; taken++) {
    if (before_step) before_step(context, world, world->settings.fixed_dt);
    status = r2_world_take_due_step(world);
    if (status != R2_OK) break;
    if (after_step) after_step(context, world, world->settings.fixed_dt);
  }
  r2_world_end_update(world);
  if (steps) *steps = taken;
  return status;
}
