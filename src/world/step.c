#include "world/step.h"

#include "base/platform.h"
#include "character/characters.h"
#include "contact/narrow_phase.h"
#include "contact/reviews.h"
#include "events/events.h"
#include "events/sensors.h"
#include "objects/joints.h"
#include "world/flight.h"
#include "world/graph_digest.h"
#include "world/sleep.h"

/* A smaller world is done before a thread could wake. */
enum { MIN_BODIES_FOR_THREADS = 300, STEPS_BETWEEN_TRIMS = 32 };

static void end_phase(r2_world *world, Phase phase, double *clock) {
  double now = r2i_milliseconds();
  world->work->phase_ms[phase] = now - *clock;
  *clock = now;
}

/* After a step: clears forces and targets, and keeps the part of each banked impulse (see update.c) that later steps
   are to spend. */
static void spend_accumulators(r2_world *world, double banked_share) {
  double left = 1 - banked_share;
  for (int i = world->accumulators.count - 1; i >= 0; i--) {
    ForceAccumulator *accumulator = &world->accumulators.items[i];
    *accumulator = (ForceAccumulator){.body = accumulator->body,
                                      .banked_impulse = vec_scale(accumulator->banked_impulse, left),
                                      .banked_angular_impulse = accumulator->banked_angular_impulse * left};
    if (vec_equal(accumulator->banked_impulse, vec(0, 0)) && accumulator->banked_angular_impulse == 0)
      r2i_drop_accumulator(world, accumulator->body);
  }
}

/* Now and then, shrinks scratch arrays that a burst of work, such as a world's first step, left far larger than recent
   steps need. */
static void trim_scratch(r2_world *world) {
  StepWork *work = world->work;
  work->max_box_pairs = max_i(work->max_box_pairs, work->box_pairs.count);
  work->max_candidates = max_i(work->max_candidates, work->contact_events.candidates.count);
  work->max_events = max_i(work->max_events, world->events.reserved);
  work->box_pairs.count = work->contact_events.candidates.count = 0;
  if (world->step_count % STEPS_BETWEEN_TRIMS != 0) return;
  array_shrink(&world->memory, work->box_pairs, work->max_box_pairs);
  array_shrink(&world->memory, work->contact_events.candidates, work->max_candidates);
  array_shrink(&world->memory, world->events.all, work->max_events);
  array_shrink(&world->memory, world->broad_pairs, world->broad_pairs.count + work->max_box_pairs);
  r2i_trim_solver(&world->memory, &work->solver);
  work->max_box_pairs = work->max_candidates = work->max_events = 0;
}

/* Gives back the room that reserve_records added, if over an eighth of the objects are new. */
static void trim_records(r2_world *world) {
  int objects = world->bodies.count + world->colliders.count + world->joints.count;
  if (new_among(world, objects) > objects / 8) {
    array_fit(&world->memory, world->bodies);
    array_fit(&world->memory, world->colliders);
    array_fit(&world->memory, world->joints);
    array_fit(&world->memory, world->proxies.all);
  }
  world->stepped_stamp = world->last_stamp;
}

/* The solver keeps its plan until world->graph_changed, so a change that forgot to set it would go unsolved. */
static void assert_graph_changes_noted(const r2_world *world) {
#ifdef R2_ASSERTS
  uint64_t digest = r2i_graph_digest(world);
  R2_ASSERT(world->graph_changed || digest == world->work->graph_digest);
  world->work->graph_digest = digest;
  digest = r2i_bodies_digest(world);
  R2_ASSERT(world->bodies_changed || digest == world->work->bodies_digest);
  world->work->bodies_digest = digest;
#endif
  (void)world;
}

/* All that can fail comes before the solver, so a step that fails has moved nothing. */
static r2_status run_phases(r2_world *world, Solver *solver) {
  ContactEvents *contact_events = &world->work->contact_events;
  double clock = r2i_milliseconds();
  r2i_aim_kinematic_bodies(world, solver->dt);
  TRY(r2i_prepare_characters(world, solver->dt));
  TRY(r2i_find_broad_pairs(world, solver, &world->work->box_pairs));
  end_phase(world, PHASE_PAIRS, &clock);
  int first_woken = world->awake.count;
  TRY(r2i_update_contacts(world, solver));
  TRY(r2i_prepare_woken_characters(world, first_woken, solver->dt));
  end_phase(world, PHASE_MANIFOLDS, &clock);
  TRY(r2i_prepare_contact_events(world, contact_events, solver->dt));
  TRY(r2i_prepare_sensors(world));
  TRY(r2i_prepare_sweeps(world, solver, &world->work->sweeper));
  TRY(r2i_reserve_break_events(world));
  TRY(r2i_reserve_reviews(world));
  assert_graph_changes_noted(world);
  TRY(r2i_prepare_solver(world, solver));
  end_phase(world, PHASE_PLAN, &clock);

  r2i_open_reviews(world);
  r2i_push_with_characters(world, solver->dt);
  r2i_solve(world, solver);
  r2i_report_contacts(world, contact_events);
  r2i_measure_crowding(world, solver);
  r2i_finish_jointed_flights(world, solver->dt);
  end_phase(world, PHASE_SOLVER, &clock);
  r2i_sweep(world, solver, &world->work->sweeper);
  r2i_carry_characters(world, solver->dt);
  r2i_sense_step(world);
  r2i_close_reviews(world);
  end_phase(world, PHASE_SWEEPS, &clock);
  spend_accumulators(world, solver->dt * solver->bank_rate);
  r2i_wind_winches(world, solver->dt);
  r2i_break_joints(world);
  r2i_sleep_islands(world, solver);
  r2i_publish_events(world);
  world->step_count++;
  trim_scratch(world);
  end_phase(world, PHASE_REST, &clock);
  return R2_OK;
}

r2_status r2i_step(r2_world *world, double dt, double bank_rate) {
  trim_records(world);
  Solver *solver = &world->work->solver;
  solver->dt = dt;
  solver->bank_rate = bank_rate;
  solver->strain_scale = strain_scale(world, dt);
  world->events.reserved = world->events.all.count;
  ThreadPool *thread_pool = world->awake.count >= MIN_BODIES_FOR_THREADS ? world->thread_pool : NULL;
  r2i_thread_pool_begin(thread_pool);
  r2_status status = run_phases(world, solver);
  world->work->shared_ms = r2i_thread_pool_shared_ms(thread_pool);
  r2i_thread_pool_end(thread_pool);
  r2i_forget_rides(world);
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
