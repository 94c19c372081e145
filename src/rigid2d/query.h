/* Queries: rays, casts, regions and contacts. Programs include rigid2d.h. */
#ifndef RIGID2D_QUERY_H
#define RIGID2D_QUERY_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

/* A NULL filter is the default one: every layer, no sensors. */
typedef struct r2_filter {
  uint64_t layers; /* bit n admits layer n */
  const r2_body *ignore;
  int ignore_count;
  bool sensors;
  bool inside; /* a cast that starts in a shape hits it at fraction 0 */
} r2_filter;

typedef struct r2_hit {
  r2_collider collider; /* a key of 0 for a miss */
  r2_vec point, normal; /* the normal points out of the surface */
  double fraction;
} r2_hit;

typedef struct r2_nearest {
  r2_collider collider; /* a key of 0 where nothing is in range */
  r2_vec point;
  double distance;
} r2_nearest;

typedef struct r2_contact {
  r2_collider other;
  r2_vec point, normal; /* the normal points toward `other` */
  double impulse;       /* the last step's total */
} r2_contact;

/* Every layer, no sensors, and nothing ignored. */
R2_API r2_filter r2_default_filter(void);

/* The first hit between two points. */
R2_API r2_status r2_world_raycast(r2_world *world, r2_vec from, r2_vec to, const r2_filter *filter, r2_hit *hit);
/* Every hit, nearest first, as a list result. */
R2_API r2_status r2_world_raycast_all(r2_world *world, r2_vec from, r2_vec to, const r2_filter *filter,
                                      const r2_hit **hits, int *count);
/* The first hit of a shape that moves without turning. */
R2_API r2_status r2_world_shapecast(r2_world *world, const r2_shape *shape, const r2_transform *transform,
                                    r2_vec motion, const r2_filter *filter, r2_hit *hit);
/* The colliders that hold a point. This and the next two give list results, in id order. */
R2_API r2_status r2_world_query_point(r2_world *world, r2_vec point, const r2_filter *filter,
                                      const r2_collider **colliders, int *count);
/* Those that overlap a box. Its corners may come in either order. */
R2_API r2_status r2_world_query_box(r2_world *world, r2_aabb box, const r2_filter *filter,
                                    const r2_collider **colliders, int *count);
/* Those that overlap a placed shape. */
R2_API r2_status r2_world_query_shape(r2_world *world, const r2_shape *shape, const r2_transform *transform,
                                      const r2_filter *filter, const r2_collider **colliders, int *count);
/* Those with a convex piece whose bounding box overlaps or touches the box; likewise a list result. */
R2_API r2_status r2_world_query_bounds(r2_world *world, r2_aabb box, const r2_filter *filter,
                                       const r2_collider **colliders, int *count);
/* The collider that is nearest to a point, and the nearest point of it. */
R2_API r2_status r2_world_nearest(r2_world *world, r2_vec point, double max_distance, const r2_filter *filter,
                                  r2_nearest *nearest);

/* A list result, with a row per touching surface, in the order of the other colliders' ids. */
R2_API r2_status r2_body_contacts(r2_body body, const r2_filter *filter, const r2_contact **contacts, int *count);
R2_API r2_status r2_collider_contacts(r2_collider collider, const r2_filter *filter, const r2_contact **contacts,
                                      int *count);

#ifdef __cplusplus
}
#endif

#endif
