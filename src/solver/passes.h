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

/* In Lanes. For joints, `parts` has the r2_joint_part bits of all the members. */
int r2i_bundle_size(int kind, unsigned parts);

/* ---- body_kernel.c: the context is the Workspace, and the items are slots ---- */

DECLARE_KERNEL(void, r2i_prepare_bodies, (void *context, int begin, int end, int worker));
/* Starts a substep: damping, gravity and forces, then the warm start. */
DECLARE_KERNEL(void, r2i_integrate_velocities, (void *context, int begin, int end, int worker));
DECLARE_KERNEL(void, r2i_integrate_positions, (void *context, int begin, int end, int worker));
DECLARE_KERNEL(void, r2i_store_bodies, (void *context, int begin, int end, int worker));
/* Kinematic bodies take no substeps. Groups read their starting poses, so they move last. */
DECLARE_KERNEL(void, r2i_move_kinematic_bodies, (r2_world * world, Solver *solver));

/* ---- impacts.c ---- */

/* The bouncy contacts of a group that are in play. Each list has room for all its contacts. */
typedef struct Impacts {
  int *suspects, *round, *next_round;
  int suspect_count, next_count;
} Impacts;

/* After PASS_PREPARE. */
void r2i_find_impacts(const Workspace *workspace, Impacts *impacts);
/* Before a substep: bounces what would meet during it. Returns whether anything did. */
bool r2i_resolve_impacts(const Workspace *workspace, Impacts *impacts);

/* ---- slams.c ---- */

/* The most contacts that an impact takes into account, besides its own. */
enum { MAX_SUPPORTS = 8 };

/* Lists the contacts that lie between this one's lighter body and a static or kinematic one, in no particular order.
   Returns their number, or 0 if there are too many or they reach no such body. */
int r2i_find_backing(const r2_world *world, int contact, int backing[MAX_SUPPORTS]);

/* ---- hard_islands.c ---- */

/* A contact must be visibly sunk for its island to get extra substeps, and is then held to one slop. */
#define SLOPS_TO_HARDEN 2.0F

/* A contact or joint of this body is strained when its load moves it by more. */
static inline float strain_limit(const r2_world *world, const Body *body) {
  return body->in_large_island ? FLT_MAX : SLOPS_TO_HARDEN * world->settings.tolerances.slop;
}

/* A spring may take an eighth of a cycle in a substep. It is no stiffer than that allows at 60 steps a second, so that
   shorter steps make a scene more accurate, not different. */
static inline double contact_hertz_for(int substeps, double dt) { return substeps / (8 * max_d(dt, 1 / 60.0)); }
