/* Reviewing contacts between steps, before they push. Programs include rigid2d.h. */
#ifndef RIGID2D_REVIEW_H
#define RIGID2D_REVIEW_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A contact between two colliders, for as long as they stay in contact. The two may be swapped. */
typedef struct r2_pending {
  r2_collider a, b;
  uint64_t since; /* tells it from their earlier and later contacts */
} r2_pending;

/* As the bodies stand now. Of several pieces that touch, it describes the deepest pair. */
typedef struct r2_pending_state {
  bool is_new;       /* no step has solved it yet */
  r2_vec normal;     /* from a to b */
  double separation; /* below 0 is overlap */
  double speed;      /* of the approach */
  int point_count;   /* 1 or 2 */
  r2_vec points[2];
  double normal_impulses[2], tangent_impulses[2]; /* of the last step; the tangent is to the right of the normal */
} r2_pending_state;

/* A list result, in id order: the contacts that may push in the next step, and have a collider with `review`. Those
   that are asleep are left out. Looking changes no result. */
R2_API r2_status r2_world_pending(r2_world *world, const r2_pending **contacts, int *count);
/* Whether the two are still in that contact. The functions below give R2_DESTROYED if not. */
R2_API bool r2_pending_valid(r2_pending contact);
/* Where the two touch, how fast, and how hard. */
R2_API r2_status r2_pending_describe(r2_pending contact, r2_pending_state *state);

/* ---- Edits. Each lasts until the two part, and sweeps obey it. ---- */

/* A disabled contact does not push, but still begins and ends. */
R2_API r2_status r2_pending_enabled(r2_pending contact, bool *enabled);
R2_API r2_status r2_pending_set_enabled(r2_pending contact, bool enabled);
/* At first, what the colliders or their layers' material give. */
R2_API r2_status r2_pending_friction(r2_pending contact, double *friction);
R2_API r2_status r2_pending_set_friction(r2_pending contact, double friction);
/* Likewise. */
R2_API r2_status r2_pending_restitution(r2_pending contact, double *restitution);
R2_API r2_status r2_pending_set_restitution(r2_pending contact, double restitution);
/* At first, the sum of the colliders'. */
R2_API r2_status r2_pending_surface_speed(r2_pending contact, double *speed);
R2_API r2_status r2_pending_set_surface_speed(r2_pending contact, double speed);

#ifdef __cplusplus
}
#endif

#endif
