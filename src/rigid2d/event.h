/* Events: begins, ends, hits and breaks. Programs include rigid2d.h. */
#ifndef RIGID2D_EVENT_H
#define RIGID2D_EVENT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum r2_event_kind { R2_BEGIN, R2_END, R2_HIT, R2_BREAK } r2_event_kind;

/* One collider of an event, which may have been destroyed since. */
typedef struct r2_event_side {
  r2_collider collider;
  uint64_t id;
  int layer; /* for an end, the layer that it had at the begin */
} r2_event_side;

typedef struct r2_event {
  r2_event_kind kind;
  r2_event_side a, b;   /* begin, end, hit */
  r2_vec point, normal; /* begin, hit; the normal points from a to b */
  double value;         /* begin: the approach speed; hit: the impulse */
  r2_joint joint;       /* break: already destroyed */
  uint64_t joint_id;
  double speed; /* hit: that of the fastest point that landed, or 0 */
} r2_event;

/* The events of the last step or update, ordered by step, time of impact, then id. Edits do not disturb them. */
R2_API int r2_world_event_count(const r2_world *world);
/* One of them, counted from 0. */
R2_API r2_status r2_world_event(r2_world *world, int index, r2_event *event);

#ifdef __cplusplus
}
#endif

#endif
