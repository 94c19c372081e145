#include "query/filter.h"

#include "model/body.h"
#include "objects/handles.h"

#include <string.h>

r2_filter r2_default_filter(void) { return (r2_filter){.layers = UINT64_MAX}; }

/* Marks the ignored bodies with a new visit stamp, so that the test for one is O(1). The list is not read again, so it
   may be an earlier list result, which the query is about to overwrite. */
r2_status r2i_stamp_ignored(r2_world *world, const r2_body *bodies, int count) {
  TRY(check_range(&world->error, "filter.ignore_count", count, 0, INT32_MAX));
  TRY(check_given(&world->error, "filter.ignore", bodies));
  r2i_start_traversals(world);
  world->last_visit_stamp++;
  for (int i = 0; i < count; i++) {
    TRY(r2i_check_body(world, "filter.ignore", bodies[i]));
    body_at(world, slot_of_key(bodies[i].key))->visit_stamp = world->last_visit_stamp;
  }
  return R2_OK;
}

r2_status r2i_place_query_shape(r2_world *world, const r2_shape *shape, const r2_transform *transform,
                                PlacedShape *placed) {
  Placement placement;
  TRY(check_given(&world->error, "shape", shape));
  TRY(r2i_placement(&world->error, transform, &placement));
  *placed = (PlacedShape){{shape, placement.frame}, NULL};
  if (placement.scale == 1) return R2_OK;
  TRY(r2i_shape_scaled(shape, placement.scale, world->memory.allocator, &placed->scaled, &world->error));
  placed->solid.shape = placed->scaled;
  return R2_OK;
}

bool r2i_append_result(r2_world *world, const void *item, size_t size) {
  if (!array_reserve_more(&world->memory, world->results, (int64_t)size)) return false;
  memcpy(world->results.items + world->results.count, item, size);
  world->results.count += (int)size;
  return true;
}
