/* Rays and shape casts. A collider is hit once, where the cast first enters it from a side that is solid. */
#include "base/sort.h"
#include "collision/ray.h"
#include "query/filter.h"

/* The cosine below which a face counts as parallel to a one-way's direction. */
#define PARALLEL_COSINE 1e-9

typedef struct Cast {
  r2_world *world;
  Filter filter;
  Ray ray;
  Solid solid; /* what is cast, where that is more than a point */
  const Collider *best;
  r2_hit hit;
  bool lists_all, lacks_memory;
} Cast;

/* Returns the largest fraction that still matters. */
ALWAYS_INLINE double offer(Cast *cast, const Collider *collider, Vec point, RayHit found, double limit) {
  r2_hit hit = {{cast->world, collider->identity.key}, point, found.normal, found.fraction};
  if (cast->lists_all) {
    cast->lacks_memory |= !r2i_append_result(cast->world, &hit, sizeof hit);
    return limit;
  }
  if (ranks_before(collider, hit.fraction, cast->best, cast->hit.fraction)) {
    cast->best = collider;
    cast->hit = hit;
  }
  return cast->hit.fraction;
}

static bool faces_solid_side(const Collider *one_way, Solid solid, Vec point, Vec normal) {
  return vec_dot(normal, rotate(solid.frame.rotation, vec_unit(one_way->one_way))) > PARALLEL_COSINE &&
         !is_internal_surface(solid, point, normal);
}

/* The way out of a convex shape. Within several pieces that might be a seam, so there it is the way back. */
static Vec inside_normal(Solid start, Vec motion, Solid around) {
  if (around.shape->piece_count > 1 && vec_length(motion) > 0) return vec_neg(vec_unit(motion));
  Separation separation = {.normal = {0, 1}};
  r2i_shapes_separation(around, start, DBL_MAX, &separation);
  return separation.normal;
}

/* ---- Rays ---- */

static Vec ray_point(Ray ray, double fraction) { return vec_add_scaled(ray.origin, ray.motion, fraction); }

typedef struct OneWayRay {
  const Collider *collider;
  Solid solid;
  Ray ray, local;
  RayHit hit;
  int piece;
} OneWayRay;

static double try_one_way_piece(void *context, int piece, double limit) {
  OneWayRay *search = context;
  RayHit hit;
  if (!ray_hits_piece(shape_piece(search->solid.shape, piece), search->local, limit, &hit)) return limit;
  hit.normal = rotate(search->solid.frame.rotation, hit.normal);
  if (!faces_solid_side(search->collider, search->solid, ray_point(search->ray, hit.fraction), hit.normal))
    return limit;
  if (search->piece == NONE || hit.fraction < search->hit.fraction || piece < search->piece) {
    search->hit = hit;
    search->piece = piece;
  }
  return hit.fraction;
}

/* The ray may go in by the back of one piece, and still meet the front of another. */
static bool ray_hits_one_way(const Collider *collider, Solid solid, Ray ray, double limit, RayHit *hit) {
  Ray local = {to_local(solid.frame, ray.origin), unrotate(solid.frame.rotation, ray.motion)};
  OneWayRay search = {collider, solid, ray, local, .piece = NONE};
  const r2_shape *shape = solid.shape;
  TreeCast line = {local.origin, local.motion, {0, 0}};
  r2i_shape_pieces_along(shape, &line, limit, try_one_way_piece, &search);
  *hit = search.hit;
  return search.piece != NONE && !(has_seams(shape) && r2i_shape_encloses(shape, local.origin));
}

static NEVER_INLINE double try_ray_on_collider(Cast *cast, const Collider *collider, double limit) {
  if (collider == cast->best || !filter_admits(cast->world, &cast->filter, collider)) return limit;
  Solid solid = collider_solid(cast->world, collider);
  RayHit hit;
  bool hits = collider->flags & COLLIDER_ONE_WAY ? ray_hits_one_way(collider, solid, cast->ray, limit, &hit)
                                                 : ray_hits_shape(solid.shape, solid.frame, cast->ray, limit, &hit);
  return hits ? offer(cast, collider, ray_point(cast->ray, hit.fraction), hit, limit) : limit;
}

/* Most proxies are missed, and that shows without a look at the collider. */
static double try_ray(void *context, int index, double limit) {
  Cast *cast = context;
  const Proxy *proxy = proxy_at(cast->world, index);
  const Collider *collider = collider_at(cast->world, proxy->collider);
  if (proxy->flags & PROXY_WHOLE) return try_ray_on_collider(cast, collider, limit);
  PREFETCH(collider);
  Frame frame = body_frame(body_at(cast->world, proxy->body));
  Ray local = {to_local(frame, cast->ray.origin), unrotate(frame.rotation, cast->ray.motion)};
  RayHit hit;
  if (!ray_hits_piece(proxy->piece, local, limit, &hit)) return limit;
  if (collider->shape->piece_count > 1 || (collider->flags & COLLIDER_ONE_WAY))
    return try_ray_on_collider(cast, collider, limit);
  if (!filter_admits(cast->world, &cast->filter, collider)) return limit;
  hit.normal = rotate(frame.rotation, hit.normal);
  return offer(cast, collider, ray_point(cast->ray, hit.fraction), hit, limit);
}

static bool try_around_origin(void *context, int proxy) {
  Cast *cast = context;
  const Collider *collider = collider_at(cast->world, proxy_at(cast->world, proxy)->collider);
  Solid solid = collider_solid(cast->world, collider);
  Vec origin = cast->ray.origin;
  if ((collider->flags & COLLIDER_ONE_WAY) || !filter_admits(cast->world, &cast->filter, collider) ||
      !r2i_shape_encloses(solid.shape, to_local(solid.frame, origin)))
    return true;
  Probe probe;
  Vec normal = inside_normal(r2i_probe(&probe, (r2_aabb){origin, origin}), cast->ray.motion, solid);
  offer(cast, collider, origin, (RayHit){0, normal}, 0);
  return true;
}

ALWAYS_INLINE r2_status cast_ray(Cast *cast, r2_world *world, Vec from, Vec to, const r2_filter *filter) {
  TRY(check_point(&world->error, "from", from));
  TRY(check_point(&world->error, "to", to));
  TRY(start_query(world, filter, &cast->filter));
  cast->world = world;
  cast->ray = (Ray){from, vec_sub(to, from)};
  cast->best = NULL;
  cast->hit = (r2_hit){.collider = {world, 0}, .fraction = 1};
  if (cast->filter.inside)
    r2i_proxies_in_box(world, cast->filter.trees, box_around((r2_aabb){from, from}), try_around_origin, cast);
  TreeCast line = {from, cast->ray.motion, {0, 0}};
  r2i_proxies_along(world, cast->filter.trees, &line, cast->hit.fraction, try_ray, cast);
  return R2_OK;
}

r2_status r2_world_raycast(r2_world *world, r2_vec from, r2_vec to, const r2_filter *filter, r2_hit *hit) {
  Cast cast;
  cast.lists_all = false;
  TRY(cast_ray(&cast, world, from, to, filter));
  *hit = cast.hit;
  return R2_OK;
}

static int hit_precedes(const void *world, const void *a, const void *b) {
  const r2_hit *first = a, *second = b;
  return ranks_before(collider_at(world, slot_of_key(first->collider.key)), first->fraction,
                      collider_at(world, slot_of_key(second->collider.key)), second->fraction);
}

r2_status r2_world_raycast_all(r2_world *world, r2_vec from, r2_vec to, const r2_filter *filter, const r2_hit **hits,
                               int *count) {
  Cast cast = {.lists_all = true};
  world->results.count = 0;
  TRY(cast_ray(&cast, world, from, to, filter));
  if (cast.lacks_memory) return out_of_memory(&world->error);
  r2_hit *list = (r2_hit *)(void *)world->results.items;
  int listed = world->results.count / (int)sizeof *list, kept = 0;
  r2i_sort(list, listed, sizeof *list, hit_precedes, world);
  /* Every proxy of a collider gives the same hit. */
  for (int i = 0; i < listed; i++)
    if (kept == 0 || list[i].collider.key != list[kept - 1].collider.key) list[kept++] = list[i];
  *hits = list;
  *count = kept;
  return R2_OK;
}

/* ---- Shapes ---- */

typedef struct Target {
  const Collider *collider;
  Solid solid;
  Vec motion;
} Target;

static bool is_solid_to(void *context, const Impact *impact) {
  const Target *target = context;
  return !(target->collider->flags & COLLIDER_ONE_WAY) ||
         faces_solid_side(target->collider, target->solid, impact->separation.point_b,
                          vec_neg(impact->separation.normal));
}

/* Whether the face that was hit goes on, in the way that the cast slides along it, into a neighbouring piece. */
static bool meets_seam(const Target *target, const Impact *impact) {
  Vec normal = vec_neg(impact->separation.normal), tangent = vec_left(normal);
  Vec onward = vec_add_scaled(normal, tangent, copysign(1, vec_dot(target->motion, tangent)));
  return is_internal_surface(target->solid, impact->separation.point_b, onward);
}

static bool is_outer_face(void *context, const Impact *impact) {
  return is_solid_to(context, impact) && !meets_seam(context, impact);
}

static bool shape_hits(Solid solid, Target *target, Impact *impact) {
  if (!r2i_cast_shape(solid, target->motion, target->solid, 0, 1, (ImpactFilter){is_solid_to, target}, impact))
    return false;
  /* A corner that lands on a seam meets two pieces at once, and the normal should be the outer face's. */
  if (meets_seam(target, impact)) {
    double at_once = impact->fraction + hair(target->solid, impact->separation.point_b) / vec_length(target->motion);
    r2i_cast_shape(solid, target->motion, target->solid, 0, min_d(at_once, 1), (ImpactFilter){is_outer_face, target},
                   impact);
  }
  return true;
}

static double start_inside(Cast *cast, const Target *target, double limit) {
  if (!cast->filter.inside || (target->collider->flags & COLLIDER_ONE_WAY)) return limit;
  Separation separation = {0};
  r2i_shapes_separation(cast->solid, target->solid, DBL_MAX, &separation);
  RayHit hit = {0, inside_normal(cast->solid, target->motion, target->solid)};
  return offer(cast, target->collider, separation.point_b, hit, limit);
}

static double try_shape(void *context, int proxy, double limit) {
  Cast *cast = context;
  const Collider *collider = collider_at(cast->world, proxy_at(cast->world, proxy)->collider);
  if (collider == cast->best || !filter_admits(cast->world, &cast->filter, collider)) return limit;
  Target target = {collider, collider_solid(cast->world, collider), cast->ray.motion};
  if (r2i_shapes_overlap(cast->solid, target.solid)) return start_inside(cast, &target, limit);
  Impact impact;
  if (!shape_hits(cast->solid, &target, &impact)) return limit;
  return offer(cast, collider, impact.separation.point_b, (RayHit){impact.fraction, vec_neg(impact.separation.normal)},
               limit);
}

r2_status r2_world_shapecast(r2_world *world, const r2_shape *shape, const r2_transform *transform, r2_vec motion,
                             const r2_filter *filter, r2_hit *hit) {
  Cast cast = {.world = world, .ray.motion = motion, .hit = {.collider = {world, 0}, .fraction = 1}};
  PlacedShape placed;
  TRY(check_point(&world->error, "motion", motion));
  TRY(start_query(world, filter, &cast.filter));
  TRY(r2i_place_query_shape(world, shape, transform, &placed));
  cast.solid = placed.solid;
  TreeCast sweep = tree_cast_of(r2i_shape_bounds(cast.solid.shape, cast.solid.frame), motion);
  r2i_proxies_along(world, cast.filter.trees, &sweep, 1, try_shape, &cast);
  r2_shape_release(placed.scaled);
  *hit = cast.hit;
  return R2_OK;
}
