/* What lies in a region, and what is nearest to a point. */
#include "base/sort.h"
#include "objects/handles.h"
#include "query/filter.h"

typedef struct Candidates {
  r2_world *world;
  Filter filter;
} Candidates;

static bool list_candidate(void *context, int proxy) {
  Candidates *candidates = context;
  r2_world *world = candidates->world;
  int slot = proxy_at(world, proxy)->collider;
  r2_collider handle = collider_handle(world, slot);
  return !filter_admits(world, &candidates->filter, collider_at(world, slot)) ||
         r2i_append_result(world, &handle, sizeof handle);
}

static const Collider *record_of(const r2_collider *handle) {
  return collider_at(handle->world, slot_of_key(handle->key));
}

static int handle_precedes(const void *context, const void *a, const void *b) {
  (void)context;
  return record_of(a)->identity.id < record_of(b)->identity.id;
}

typedef bool RegionTest(Solid region, Solid solid);

static bool encloses_point(Solid point, Solid solid) {
  return r2i_shape_encloses(solid.shape, to_local(solid.frame, point.frame.origin));
}

static r2_status find_in_region(r2_world *world, ListKind kind, Solid region, RegionTest *meets,
                                const r2_filter *filter, const r2_collider **colliders, int *count) {
  Candidates candidates = {.world = world};
  TRY(start_query(world, filter, &candidates.filter));
  world->results.count = 0;
  Box box = box_around(r2i_shape_bounds(region.shape, region.frame));
  if (!r2i_proxies_in_box(world, candidates.filter.trees, box, list_candidate, &candidates))
    return out_of_memory(&world->error);
  r2_collider *list = (r2_collider *)(void *)world->results.items;
  int listed = world->results.count / (int)sizeof *list, kept = 0;
  r2i_sort(list, listed, sizeof *list, handle_precedes, NULL);
  uint64_t previous = 0; /* a collider is listed once for each of its proxies */
  for (int i = 0; i < listed; i++) {
    if (list[i].key != previous && meets(region, collider_solid(world, record_of(&list[i])))) list[kept++] = list[i];
    previous = list[i].key;
  }
  const r2_collider *result = r2i_list_results(world, kind, kept, sizeof *list);
  if (!result) return R2_NO_MEMORY;
  *colliders = result;
  *count = kept;
  return R2_OK;
}

r2_status r2_world_query_point(r2_world *world, r2_vec point, const r2_filter *filter, const r2_collider **colliders,
                               int *count) {
  IN_STANDARD_MODE(r2_world_query_point(world, point, filter, colliders, count));
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, colliders);
  REQUIRE(&world->error, count);
  TRY(check_point(&world->error, "point", point));
  Probe probe;
  return find_in_region(world, LIST_AT_POINT, r2i_probe(&probe, (r2_aabb){point, point}), encloses_point, filter,
                        colliders, count);
}

static r2_status find_in_box(r2_world *world, ListKind kind, r2_aabb box, RegionTest *meets, const r2_filter *filter,
                             const r2_collider **colliders, int *count) {
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, colliders);
  REQUIRE(&world->error, count);
  TRY(check_point(&world->error, "corner", box.min));
  TRY(check_point(&world->error, "opposite_corner", box.max));
  Probe probe;
  Solid region = r2i_probe(&probe, (r2_aabb){vec_min(box.min, box.max), vec_max(box.min, box.max)});
  return find_in_region(world, kind, region, meets, filter, colliders, count);
}

r2_status r2_world_query_box(r2_world *world, r2_aabb box, const r2_filter *filter, const r2_collider **colliders,
                             int *count) {
  IN_STANDARD_MODE(r2_world_query_box(world, box, filter, colliders, count));
  return find_in_box(world, LIST_IN_BOX, box, r2i_shapes_overlap, filter, colliders, count);
}

typedef struct BoundsTest {
  r2_aabb region;
  Solid solid;
} BoundsTest;

static bool piece_bounds_miss(void *context, int piece) {
  const BoundsTest *test = context;
  return !aabbs_overlap(test->region, piece_bounds(shape_piece(test->solid.shape, piece), test->solid.frame));
}

/* A turned piece has a larger box in the world than in its shape's tree, so then the tree cannot choose the pieces. */
static bool bounds_meet(Solid region, Solid solid) {
  BoundsTest test = {r2i_shape_bounds(region.shape, region.frame), solid};
  if (solid.frame.rotation.sin == 0)
    return !r2i_shape_visit_pieces(solid.shape, solid.frame, test.region, piece_bounds_miss, &test);
  for (int i = 0; i < solid.shape->piece_count; i++)
    if (!piece_bounds_miss(&test, i)) return true;
  return false;
}

r2_status r2_world_query_bounds(r2_world *world, r2_aabb box, const r2_filter *filter, const r2_collider **colliders,
                                int *count) {
  IN_STANDARD_MODE(r2_world_query_bounds(world, box, filter, colliders, count));
  return find_in_box(world, LIST_IN_BOUNDS, box, bounds_meet, filter, colliders, count);
}

r2_status r2_world_query_shape(r2_world *world, const r2_shape *shape, const r2_transform *transform,
                               const r2_filter *filter, const r2_collider **colliders, int *count) {
  IN_STANDARD_MODE(r2_world_query_shape(world, shape, transform, filter, colliders, count));
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, colliders);
  REQUIRE(&world->error, count);
  PlacedShape region;
  TRY(r2i_place_query_shape(world, shape, transform, &region));
  r2_status status = find_in_region(world, LIST_IN_SHAPE, region.solid, r2i_shapes_overlap, filter, colliders, count);
  r2_shape_release(region.scaled);
  return status;
}

typedef struct NearestSearch {
  const r2_world *world;
  Filter filter;
  Solid point;
  const Collider *best;
  Separation separation;
} NearestSearch;

static double try_nearest(void *context, int proxy, double limit) {
  NearestSearch *search = context;
  const Collider *collider = collider_at(search->world, proxy_at(search->world, proxy)->collider);
  Separation separation;
  if (collider == search->best || !filter_admits(search->world, &search->filter, collider) ||
      !r2i_shapes_separation(search->point, collider_solid(search->world, collider), limit, &separation))
    return limit;
  if (separation.distance <= 0) separation = (Separation){.point_b = search->point.frame.origin};
  if (!ranks_before(collider, separation.distance, search->best, limit)) return limit;
  search->best = collider;
  search->separation = separation;
  return separation.distance;
}

r2_status r2_world_nearest(r2_world *world, r2_vec point, double max_distance, const r2_filter *filter,
                           r2_nearest *nearest) {
  IN_STANDARD_MODE(r2_world_nearest(world, point, max_distance, filter, nearest));
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, nearest);
  TRY(check_point(&world->error, "point", point));
  TRY(check_not_negative(&world->error, "max_distance", max_distance));
  Probe probe;
  NearestSearch search = {.world = world, .point = r2i_probe(&probe, (r2_aabb){point, point})};
  TRY(start_query(world, filter, &search.filter));
  r2i_proxies_near(world, search.filter.trees, point, max_distance, try_nearest, &search);
  *nearest = (r2_nearest){{world, collider_key(search.best)}, search.separation.point_b, search.separation.distance};
  return R2_OK;
}
