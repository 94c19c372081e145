#include "world/step.h"

#include "base/platform.h"
#include "character/characters.h"
#include "contact/narrow_phase.h"
#include "events/blows.h"
#include "events/events.h"
#include "events/sensors.h"
#include "objects/joints.h"
#include "world/sleep.h"

/* A smaller world is done before a thread could wake. */
enum { FEWEST_BODIES_FOR_THREADS = 300, STEPS_BETWEEN_TRIMS = 32 };

static void end_phase(r2_world *world, Phase phase, double *clock) {
  double now = r2i_milliseconds();
  world->work->phase_ms[phase] = now - *clock;
  *clock = now;
}

/* Keeps only what is banked for later steps. */
static void spend_loads(r2_world *world, double banked_share) {
  double left = 1 - banked_share;
  for (int i = world->loads.count - 1; i >= 0; i--) {
    Load *load = &world->loads.items[i];
    *load = (Load){.body = load->body,
                   .banked_impulse = vec_scale(load->banked_impulse, left),
                   .banked_angular_impulse = load->banked_angular_impulse * left};
    if (vec_equal(load->banked_impulse, vec(0, 0)) && load->banked_angular_impulse == 0)
      r2i_drop_load(world, load->body);
  }
}

/* Gives back what a burst, such as a world's first step, left far too large. */
static void trim_scratch(r2_world *world) {
  StepWork *work = world->work;
  work->most_box_pairs = max_i(work->most_box_pairs, work->box_pairs.count);
  work->most_watches = max_i(work->most_watches, work->contact_events.watches.count);
  work->most_events = max_i(work->most_events, world->events.reserved);
  work->box_pairs.count = work->contact_events.watches.count = 0;
  if (world->step_count % STEPS_BETWEEN_TRIMS != 0) return;
  array_shrink(&world->memory, work->box_pairs, work->most_box_pairs);
  array_shrink(&world->memory, work->contact_events.watches, work->most_watches);
  array_shrink(&world->memory, world->events.all, work->most_events);
  array_shrink(&world->memory, world->near_pairs, world->near_pairs.count + work->most_box_pairs);
  array_shrink(&world->memory, work->solver.arena, (int)work->solver.arena_peak);
  work->most_box_pairs = work->most_watches = work->most_events = 0;
  work->solver.arena_peak = 0;
}

/* All that can fail comes before the solver, so a step that fails has moved nothing. */
static r2_status run_phases(r2_world *world, Solver *solver) {
  ContactEvents *contact_events = &world->work->contact_events;
  double clock = r2i_milliseconds();
  r2i_aim_kinematic_bodies(world, solver->dt);
  TRY(r2i_prepare_characters(world, solver->dt));
  TRY(r2i_find_near_pairs(world, solver, &world->work->box_pairs));
  end_phase(world, PHASE_PAIRS, &clock);
  TRY(r2i_update_contacts(world, solver));
  end_phase(world, PHASE_MANIFOLDS, &clock);
  TRY(r2i_watch_contacts(world, contact_events, solver->dt));
  TRY(r2i_note_blows(world, contact_events));
  TRY(r2i_prepare_sensors(world));
  TRY(r2i_prepare_sweeps(world, solver));
  TRY(r2i_watch_joints(world));
  TRY(r2i_prepare_solver(world, solver));
  end_phase(world, PHASE_PLAN, &clock);

  r2i_push_with_characters(world, solver->dt);
  r2i_solve(world, solver);
  r2i_make_up_blows(world, contact_events);
  r2i_report_contacts(world, contact_events);
  r2i_adjust_hard_islands(world, solver);
  end_phase(world, PHASE_SOLVER, &clock);
  r2i_sweep(world, solver, &world->work->sweeper);
  r2i_carry_characters(world, solver->dt);
  r2i_sense_step(world);
  end_phase(world, PHASE_SWEEPS, &clock);
  spend_loads(world, solver->dt * solver->bank_rate);
  r2i_break_joints(world);
  r2i_sleep_islands(world, solver);
  r2i_publish_events(world);
  world->step_count++;
  trim_scratch(world);
  end_phase(world, PHASE_REST, &clock);
  return R2_OK;
}

r2_status r2i_step(r2_world *world, double dt, double bank_rate) {
  Solver *solver = &world->work->solver;
  solver->dt = dt;
  solver->bank_rate = bank_rate;
  world->events.reserved = world->events.all.count;
  Team *team = world->awake.count >= FEWEST_BODIES_FOR_THREADS ? world->team : NULL;
  r2i_team_begin(team);
  r2_status status = run_phases(world, solver);
  r2i_team_end(team);
  if (status != R2_OK) r2i_unmark_slams(world, solver);
  return status;
}

void r2i_free_step_work(r2_world *world) {
  if (!world->work) return;
  r2i_free_solver(&world->memory, &world->work->solver);
  r2i_free_sweeper(&world->memory, &world->work->sweeper);
  array_free(&world->memory, world->work->box_pairs);
  r2i_free_contact_events(&world->memory, &world->work->contact_events);
  r2i_free(&world->memory, world->work);
}
