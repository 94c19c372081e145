/* The passes that solve a group. Each is a RangeTask, so that a thread pool can share it. */
#pragma once

#include "solver/solver.h"

/* ---- bundle_kernel.c: the context is a PassContext, and the items are bundles ---- */

typedef struct PassContext {
  const Workspace *workspace;
  Bundle *bundles; /* those of one stage, or of the whole group */
  Pass pass;
} PassContext;

DECLARE_KERNEL(void, r2i_pass_over_bundles, (void *context, int begin, int end, int worker));

/* ---- contact_kernel.c ---- */

/* Levers are as in ContactRows. */
typedef struct PointLanes {
  Lanes lever_a, lever_b, mass, separation, impulse;
} PointLanes;

/* A bundle has only as much of this as its kind needs. */
typedef struct ContactLanes {
  Lanes normal_x, normal_y, inverse_inertia_a, inverse_inertia_b;
  Lanes tangent_lever_a, tangent_lever_b, tangent_mass, friction, friction_impulse;
  Lanes total_impulse;
  PointLanes points[2];
  Lanes surface_speed, rolling_mass, rolling_lever, rolling_impulse;
} ContactLanes;

/* Does bundles from `first` for as long as they are contacts, and returns the next. */
DECLARE_KERNEL(Bundle *, r2i_pass_over_contacts,
               (const Workspace *workspace, Pass pass, Bundle *first, const Bundle *end));

/* In Lanes. `has_drive`: one of its joints has limits, a motor or a spring. */
int r2i_bundle_size(int kind, bool has_drive);

/* ---- body_kernel.c: the context is the Workspace, and the items are slots ---- */

DECLARE_KERNEL(void, r2i_prepare_bodies, (void *context, int begin, int end, int worker));
/* Starts a substep: damping, gravity and forces, then the warm start. */
DECLARE_KERNEL(void, r2i_integrate_velocities, (void *context, int begin, int end, int worker));
DECLARE_KERNEL(void, r2i_integrate_positions, (void *context, int begin, int end, int worker));
DECLARE_KERNEL(void, r2i_store_bodies, (void *context, int begin, int end, int worker));
/* Kinematic bodies take no substeps. Groups read their starting poses, so they move last. */
DECLARE_KERNEL(void, r2i_move_kinematic_bodies, (r2_world * world, Solver *solver));

/* ---- zones.c ---- */

/* Finds the zones that each awake body may be in. */
r2_status r2i_prepare_zones(r2_world *world, Solver *solver);
/* Before each substep: adds fields, buoyancy and drag to the velocity deltas and dampings. The items are slots. */
RangeTask r2i_apply_zones;

/* ---- impacts.c ---- */

/* The bouncy contacts of a group that may close in this step, in the order of their stages. There is room for all. */
typedef struct Bounces {
  int *contacts;
  int count;
} Bounces;

/* Under `whole_step_flight`, the velocity of a body that flies to this contact lags half a step behind its position,
   and not half a substep. This is the difference, as a speed along the normal. A bounce without it would lose
   height. */
float r2i_flight_lag(const Workspace *workspace, int contact);
/* After PASS_PREPARE. */
void r2i_find_bounces(const Workspace *workspace, Bounces *bounces);
/* Before a substep: bounces what would meet during it. Returns whether anything did. */
bool r2i_resolve_bounces(const Workspace *workspace, const Bounces *bounces);
