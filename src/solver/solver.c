/* Running the plan: workspaces, and the order of the passes. */
#include "base/trig.h"
#include "solver/direct/direct.h"
#include "solver/joints/joints.h"
#include "solver/plan.h"
#include "solver/springs.h"

#define CONTACT_DAMPING_RATIO 10

/* The least that is worth handing to another thread. */
enum { SLOT_GRAIN = 256, BUNDLE_GRAIN = 16, CLUSTER_GRAIN = 4 };

int r2i_bundle_size(int kind, bool has_drive) {
  if (kind >= BUNDLE_JOINTS) {
    JointKernel kernel = r2i_joint_kernel(BACKEND_SCALAR, (r2_joint_type)(kind - BUNDLE_JOINTS));
    return has_drive ? kernel.row_count : kernel.undriven_row_count;
  }
  size_t bytes = kind == BUNDLE_RICH         ? sizeof(ContactLanes)
                 : kind == BUNDLE_TWO_POINTS ? offsetof(ContactLanes, surface_speed)
                                             : offsetof(ContactLanes, points[1]);
  return (int)(bytes / sizeof(Lanes));
}

void *r2i_arena(r2_world *world, Solver *solver, size_t size) {
  if (size > solver->arena_peak) solver->arena_peak = size;
  if (size < (size_t)solver->arena.capacity) return solver->arena.items;
  /* Nothing in it is kept, so the old block need not outlast the new one's allocation. */
  int64_t roomy = (int64_t)size + (solver->arena.items ? (int64_t)size / 16 : 0) + 1;
  array_free(&world->memory, solver->arena);
  return array_reserve(&world->memory, solver->arena, roomy) ? solver->arena.items : NULL;
}

static int padded_slots(const Group *group) { return (group->slot_count + LANES - 1) / LANES * LANES; }

static void lay_out_workspace(const Solver *solver, const Group *group, Workspace *workspace, Bounces *bounces,
                              BumpAllocator *bump) {
  Quad **arrays[] = {&workspace->velocities, &workspace->snapshots,      &workspace->velocity_deltas,
                     &workspace->dampings,   &workspace->substep_deltas, &workspace->delta_positions,
                     &workspace->traits};
  for (int i = 0; i < COUNT_OF(arrays); i++) *arrays[i] = BUMP_ALLOCATE(bump, Quad, padded_slots(group));
  workspace->rows = BUMP_ALLOCATE(bump, Lanes, group->row_count);
  if (solver->zones.visits.count > 0) workspace->zone_slots = BUMP_ALLOCATE(bump, ZoneSlot, group->body_count);
  if (group->has_joints) workspace->initial_poses = BUMP_ALLOCATE(bump, InitialPose, padded_slots(group));
  if (group->has_joints) workspace->poses = BUMP_ALLOCATE(bump, Quad, padded_slots(group));
  if (group->has_bouncy || group->cluster_count > 0)
    workspace->rewinds = BUMP_ALLOCATE(bump, Quad, padded_slots(group));
  if (group->has_bouncy) bounces->contacts = BUMP_ALLOCATE(bump, int, group->contact_count);
}

void r2i_aim_kinematic_bodies(r2_world *world, double dt) {
  for (int i = 0; i < world->accumulators.count; i++) {
    const ForceAccumulator *accumulator = &world->accumulators.items[i];
    if (!accumulator->has_target) continue;
    Body *body = body_at(world, accumulator->body);
    Vec center =
        to_world((Frame){accumulator->target.position, rotation_of(accumulator->target.angle)}, body->local_center);
    body->velocity = limited_velocity(world, vec_scale(vec_sub(center, body->center), 1 / dt),
                                      (accumulator->target.angle - body->angle) / dt);
  }
}

r2_status r2i_prepare_solver(r2_world *world, Solver *solver) {
  TRY(r2i_prepare_zones(world, solver));
  TRY(r2i_build_clusters(world, solver));
  if (world->graph_changed) TRY(r2i_make_plan(world, solver));
  r2i_group_clusters(solver);
  size_t shared_size = 0;
  solver->workspace_size = 0;
  for (int i = 0; i < solver->plan.groups.count; i++) {
    const Group *group = &solver->plan.groups.items[i];
    BumpAllocator bump = {0};
    lay_out_workspace(solver, group, &(Workspace){0}, &(Bounces){0}, &bump);
    size_t *largest = group->is_shared ? &shared_size : &solver->workspace_size;
    if (bump.size > *largest) *largest = bump.size;
  }
  size_t size = solver->workspace_size * (size_t)r2i_thread_pool_size(world->thread_pool);
  if (shared_size > size) size = shared_size;
  /* Crowding is measured after the solve. Its room also serves later phases, to list bodies. */
  if (r2i_crowding_size(world) > size) size = r2i_crowding_size(world);
  if (!array_reserve(&world->memory, solver->notes, world->awake.count) || !r2i_arena(world, solver, size))
    return out_of_memory(&world->error);
  solver->notes.count = world->awake.count;
  world->graph_changed = world->bodies_changed = false;
  return R2_OK;
}

static void run_pass(const Workspace *workspace, Pass pass) {
  RangeTask *task = CALL_KERNEL(workspace->world->backend, r2i_pass_over_bundles);
  const Group *group = workspace->group;
  /* One thread does the stages in order anyway, and these two passes write nothing that bundles share. */
  if (!workspace->thread_pool || pass == PASS_PREPARE || pass == PASS_STORE) {
    r2i_thread_pool_share(workspace->thread_pool, group->bundle_count, BUNDLE_GRAIN, task,
                          &(PassContext){workspace, workspace->bundles, pass});
    return;
  }
  const int *ends = workspace->solver->plan.stage_ends.items + group->first_stage;
  for (int stage = 0, first = 0; stage < group->stage_count; first = ends[stage++])
    r2i_thread_pool_share(workspace->thread_pool, ends[stage] - first, BUNDLE_GRAIN, task,
                          &(PassContext){workspace, workspace->bundles + first, pass});
}

static void run_clusters(Workspace *workspace, RangeTask *task) {
  if (workspace->group->cluster_count > 0)
    r2i_thread_pool_share(workspace->thread_pool, workspace->group->cluster_count, CLUSTER_GRAIN, task, workspace);
}

static void take_substeps(Workspace *workspace, Bounces *bounces) {
  const Group *group = workspace->group;
  Backend backend = workspace->world->backend;
  ThreadPool *thread_pool = workspace->thread_pool;
  int slots = padded_slots(group);
  r2i_thread_pool_share(thread_pool, slots, SLOT_GRAIN, CALL_KERNEL(backend, r2i_prepare_bodies), workspace);
  run_pass(workspace, PASS_PREPARE);
  if (group->has_bouncy) r2i_find_bounces(workspace, bounces);
  run_clusters(workspace, r2i_prepare_clusters);
  for (int substep = 0; substep < group->substeps; substep++) {
    workspace->substep_index = substep;
    if (workspace->zone_slots)
      r2i_thread_pool_share(thread_pool, group->body_count, SLOT_GRAIN, r2i_apply_zones, workspace);
    workspace->has_rewound = r2i_resolve_bounces(workspace, bounces) || group->cluster_count > 0;
    run_clusters(workspace, r2i_begin_cluster_substeps);
    r2i_thread_pool_share(thread_pool, slots, SLOT_GRAIN, CALL_KERNEL(backend, r2i_integrate_velocities), workspace);
    if (substep == 0 || group->has_joints) run_pass(workspace, PASS_WARM);
    run_clusters(workspace, r2i_solve_clusters);
    run_pass(workspace, PASS_BIASED);
    r2i_thread_pool_share(thread_pool, slots, SLOT_GRAIN, CALL_KERNEL(backend, r2i_integrate_positions), workspace);
    if (group->has_joints)
      r2i_thread_pool_share(thread_pool, slots, SLOT_GRAIN, CALL_KERNEL(backend, r2i_pose_bodies), workspace);
    run_pass(workspace, PASS_RELAX);
  }
  run_pass(workspace, PASS_STORE);
  run_clusters(workspace, r2i_store_clusters);
  r2i_thread_pool_share(thread_pool, group->body_count, SLOT_GRAIN, CALL_KERNEL(backend, r2i_store_bodies), workspace);
}

/* Warm starts are kept as forces, which suits a steady load. But a short step stops whatever speed it finds in less
   time, and a long one after it must not take that force for steady. */
static float warm_start_share(const r2_world *world, double dt) {
  return world->previous_dt > 0 ? (float)min_d(world->previous_dt / dt, 1) : 1;
}

static void solve_group(r2_world *world, Solver *solver, const Group *group, ThreadPool *thread_pool, int worker) {
  double substep = solver->dt / group->substeps, hertz = contact_hertz_for(group->substeps, solver->dt);
  /* Extra substeps never stiffen a joint: it is barely damped, so a loaded one would throw its load. */
  double joint_hertz = 2 * contact_hertz_for(world->settings.substeps, solver->dt);
  /* They stiffen contacts between dynamic bodies, and damp them as much more, so overlap is undone no faster. In a pile
     the relax pass cannot take back all of that speed, and a quicker push would lift the pile. */
  double damping_ratio = CONTACT_DAMPING_RATIO * (double)group->substeps / world->settings.substeps;
  Workspace workspace = {.world = world,
                         .solver = solver,
                         .group = group,
                         .bundles = group->bundle_count ? solver->plan.bundles.items + group->first_bundle
                                                        : &(Bundle){.count = 0},
                         .slot_bodies = solver->plan.slot_bodies.items + group->first_slot,
                         .thread_pool = thread_pool,
                         .substep = (float)substep,
                         .inverse_substep = (float)(1 / substep),
                         .warm_start_share = warm_start_share(world, solver->dt),
                         .contact_hertz = hertz,
                         .contact_softness = softness_of(hertz, damping_ratio, substep),
                         .joint_softness = softness_of(joint_hertz, JOINT_DAMPING_RATIO, substep),
                         .fixed_softness = softness_of(2 * hertz, CONTACT_DAMPING_RATIO, substep)};
  Bounces bounces = {0};
  lay_out_workspace(solver, group, &workspace, &bounces,
                    &(BumpAllocator){solver->arena.items + solver->workspace_size * (size_t)worker, 0});
  take_substeps(&workspace, &bounces);
}

typedef struct Solving {
  r2_world *world;
  Solver *solver;
} Solving;

static void solve_unshared_groups(void *context, int begin, int end, int worker) {
  const Solving *solving = context;
  for (int i = begin; i < end; i++) {
    const Group *group = &solving->solver->plan.groups.items[i];
    if (!group->is_shared) solve_group(solving->world, solving->solver, group, NULL, worker);
  }
}

void r2i_solve(r2_world *world, Solver *solver) {
  const Plan *plan = &solver->plan;
  r2i_clear_strain_marks(world, solver);
  for (int i = 0; i < plan->groups.count; i++)
    if (plan->groups.items[i].is_shared) solve_group(world, solver, &plan->groups.items[i], world->thread_pool, 0);
  r2i_thread_pool_share(world->thread_pool, plan->groups.count, 1, solve_unshared_groups, &(Solving){world, solver});
  world->previous_dt = solver->dt;
  CALL_KERNEL(world->backend, r2i_move_kinematic_bodies)(world, solver);
  unsigned all_notes = 0;
  for (int i = 0; i < solver->notes.count; i++) all_notes |= solver->notes.items[i];
  solver->all_notes = all_notes;
  if (all_notes & NOTE_REFITTED) world->proxies.any_changed = true;
  for (int i = 0; (all_notes & NOTE_PENDING) && i < solver->notes.count; i++) {
    if (!(solver->notes.items[i] & NOTE_PENDING)) continue;
    FOR_EACH_PROXY(world, body_at(world, world->awake.items[i]), proxy) {
      if (proxy_at(world, proxy)->flags & PROXY_REFITTED) r2i_mark_pending(world, proxy);
    }
  }
}

void r2i_trim_solver(Memory *memory, Solver *solver) {
  array_shrink(memory, solver->arena, (int)solver->arena_peak);
  solver->arena_peak = 0;
  r2i_trim_clusters(memory, &solver->clusters);
}

void r2i_free_solver(Memory *memory, Solver *solver) {
  r2i_free_clusters(memory, &solver->clusters);
  array_free(memory, solver->plan.groups);
  array_free(memory, solver->plan.bundles);
  array_free(memory, solver->plan.stage_ends);
  array_free(memory, solver->plan.slot_bodies);
  array_free(memory, solver->plan.slots);
  array_free(memory, solver->plan.body_groups);
  array_free(memory, solver->plan.kinematic);
  array_free(memory, solver->zones.placed);
  array_free(memory, solver->zones.visits);
  array_free(memory, solver->zones.visit_ends);
  array_free(memory, solver->arena);
  array_free(memory, solver->notes);
}
