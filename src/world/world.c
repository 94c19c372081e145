/* Creating and destroying a world, and its statistics. */
#include "checkpoint/checkpoint.h"
#include "checkpoint/level.h"
#include "model/body.h"
#include "world/settings.h"
#include "world/step.h"

#define MIN_UNITS_PER_METER 1e-3
#define MAX_UNITS_PER_METER 1e6

r2_world_def r2_default_world_def(void) {
  return (r2_world_def){.units_per_meter = 1, .substeps = 4, .can_sleep = true, .fixed_dt = 1 / 60.0, .threads = 1};
}

r2_status r2i_set_units_per_meter(r2_world *world, double meter) {
  TRY(check_range(&world->error, "units_per_meter", meter, MIN_UNITS_PER_METER, MAX_UNITS_PER_METER));
  world->settings.units_per_meter = meter;
  world->settings.tolerances.slop = (float)(0.005 * meter);
  world->settings.tolerances.margin = (float)(0.02 * meter);
  return R2_OK;
}

static r2_status set_up(r2_world *world, const r2_world_def *def) {
  double meter = def->units_per_meter;
  TRY(r2i_set_units_per_meter(world, meter));
  world->settings.can_sleep = def->can_sleep;
  TRY(r2_world_set_gravity(world, def->gravity));
  TRY(r2_world_set_substeps(world, def->substeps));
  TRY(r2_world_set_bounce_threshold(world, def->has_bounce_threshold ? def->bounce_threshold : meter));
  TRY(r2_world_set_max_speed(world, def->has_max_speed ? def->max_speed : 1000 * meter));
  TRY(r2_world_set_sleep_speed(world, def->has_sleep_speed ? def->sleep_speed : DEFAULT_SLEEP_SPEED * meter));
  TRY(r2_world_set_push_speed(world, def->has_push_speed ? def->push_speed : DEFAULT_PUSH_SPEED * meter));
  TRY(r2_world_set_max_angular_speed(world, def->has_max_angular_speed ? def->max_angular_speed : MAX_ANGULAR_SPEED));
  TRY(r2_world_set_sweep_depth(world, def->sweep_depth));
  TRY(r2_world_set_whole_step_flight(world, def->whole_step_flight));
  TRY(r2_world_set_fixed_dt(world, def->fixed_dt));
  if (!def->scheduler.start != !def->scheduler.finish)
    return FAIL(&world->error, R2_INVALID,
                "scheduler has one function, but must have both start and finish, or neither");
  TRY(r2_world_set_threads(world, def->threads));
  TRY(check_not_negative(&world->error, "layer_count", def->layer_count));
  if (def->layer_count > 0) TRY(check_given(&world->error, "layers", def->layers));
  TRY(r2_world_add_layer(world, "default", NULL));
  for (int i = 0; i < def->layer_count; i++) TRY(r2_world_add_layer(world, def->layers[i], NULL));
  world->work = r2i_allocate(&world->memory, sizeof *world->work);
  if (!world->work) return out_of_memory(&world->error);
  *world->work = (StepWork){0};
  return R2_OK;
}

r2_status r2_world_create(const r2_world_def *def, r2_world **world, r2_error *error) {
  IN_STANDARD_MODE(r2_world_create(def, world, error));
  r2_world_def given = def ? *def : r2_default_world_def();
  TRY(check_given(error, "world", world));
  TRY(r2i_check_allocator(error, &given.allocator));
  Memory memory = {given.allocator, 0};
  r2_world *made = r2i_allocate(&memory, sizeof *made);
  if (!made) return out_of_memory(error);
  *made = (r2_world){.proxies.first_free = NONE,
                     .blend = 1,
                     .backend = r2i_backend(),
                     .scheduler = given.scheduler,
                     .memory = memory,
                     .data = given.data};
  for (int i = 0; i < TREE_KINDS; i++) made->proxies.trees[i].first_pending = NONE;
  r2_status status = set_up(made, &given);
  if (status == R2_OK) {
    *world = made;
    return R2_OK;
  }
  if (error) *error = made->error;
  r2_world_destroy(made);
  return status;
}

void r2_world_destroy(r2_world *world) {
  if (!world) return;
  Memory *memory = &world->memory;
  r2i_thread_pool_destroy(memory, world->thread_pool);
  r2i_leave_checkpoints(world);
  r2i_free_step_work(world);
  r2i_free_overlaps(world);
  r2i_free_rules(world);
  array_free(memory, world->characters);
  array_free(memory, world->awake_characters);
  r2i_release_shapes(world->colliders.items, 0, world->colliders.count);
  for (int i = 0; i < TREE_KINDS; i++) r2i_tree_free(memory, &world->proxies.trees[i].tree);
  for (int i = 0; i < OBJECT_KINDS; i++) array_free(memory, world->directories[i].entries);
  array_free(memory, world->bodies);
  array_free(memory, world->colliders);
  array_free(memory, world->joints);
  array_free(memory, world->proxies.all);
  array_free(memory, world->proxies.moved);
  array_free(memory, world->proxies.members);
  array_free(memory, world->contacts.data);
  array_free(memory, world->contacts.links);
  array_free(memory, world->contacts.tags);
  array_free(memory, world->broad_pairs);
  array_free(memory, world->accumulators);
  array_free(memory, world->awake);
  array_free(memory, world->awake_joints);
  array_free(memory, world->events.all);
  array_free(memory, world->layer_names);
  array_free(memory, world->traversal);
  array_free(memory, world->results);
  for (int i = 0; i < LIST_KINDS; i++) array_free(memory, world->lists[i]);
  r2i_free(memory, world);
}

const char *r2_world_error(const r2_world *world) {
  return world ? world->error.message : "world is missing, but is required";
}

void *r2_world_data(const r2_world *world) { return world ? world->data : NULL; }

void r2_world_set_data(r2_world *world, void *data) {
  if (!world) return;
  world->data = data;
}

uint64_t r2_world_step_count(const r2_world *world) { return world ? world->step_count : 0; }
size_t r2_world_bytes(const r2_world *world) { return world ? world->memory.bytes : 0; }

r2_stats r2_world_stats(const r2_world *world) {
  if (!world) return (r2_stats){0};
  r2_stats stats = {.bodies = world->bodies.live,
                    .awake = world->awake.count,
                    .colliders = world->colliders.live,
                    .contacts = world->contacts.live,
                    .joints = world->joints.live,
                    .bytes = world->memory.bytes,
                    .shared_ms = world->work->shared_ms,
                    .phase_count = PHASE_COUNT,
                    .phase_names = {"pairs", "manifolds", "plan", "solver", "sweeps", "rest"}};
  for (int phase = 0; phase < PHASE_COUNT; phase++) stats.phase_ms[phase] = world->work->phase_ms[phase];
  return stats;
}
