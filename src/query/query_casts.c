/* Rays and shape casts. A collider is hit once, where the cast first enters it from a side that is solid.

   Scripts cast from where bodies are, and a resting body lies slightly inside its ground. So a start within the slop of
   a surface only touches it: a cast into that surface hits at 0, and one along it or away goes on. */
#include "base/sort.h"
#include "collision/ray.h"
#include "collision/seam.h"
#include "contact/one_way.h"
#include "objects/handles.h"
#include "query/filter.h"
#include "query/ray_start.h"

/* The sine of the shallowest angle at which a cast goes into a surface that it starts on, and not along it. */
#define MIN_ENTRY_SINE 0.05

typedef struct Cast {
  r2_world *world;
  Filter filter;
  Ray ray;
  Solid solid; /* what is cast, where that is more than a point */
  const Collider *best;
  r2_hit hit;
  bool lists_all, lacks_memory;
  /* Most casts start in the open. One that turns out not to is made again, and each hit is then checked for a seam. */
  bool starts_in_overlap, checks_seams;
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

static bool goes_into(const r2_world *world, Vec motion, Vec normal) {
  return -vec_dot(motion, normal) > min_d(world->settings.tolerances.slop, MIN_ENTRY_SINE * vec_length(motion));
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

static bool stops_ray(const r2_world *world, const Collider *collider, PlacedPiece piece, Ray ray, RayHit hit) {
  Arrival arrival = {collider, piece, .point = ray_point(ray, hit.fraction), .normal = hit.normal,
                     .motion = ray.motion};
  return !is_one_way(collider) || r2i_one_way_rule(world, &arrival) == ONE_WAY_SOLID;
}

typedef struct OneWayRay {
  const r2_world *world;
  const Collider *collider;
  Solid solid;
  Ray ray, local;
  RayHit hit;
  int piece;
} OneWayRay;

static double try_one_way_piece(void *context, int piece, double limit) {
  OneWayRay *search = context;
  PlacedPiece placed = {shape_piece(search->solid.shape, piece), search->solid.frame};
  RayHit hit;
  if (!ray_hits_piece(placed.piece, search->local, limit, &hit)) return limit;
  hit.normal = rotate(placed.frame.rotation, hit.normal);
  if (!stops_ray(search->world, search->collider, placed, search->ray, hit)) return limit;
  if (search->piece == NONE || hit.fraction < search->hit.fraction || piece < search->piece) {
    search->hit = hit;
    search->piece = piece;
  }
  return hit.fraction;
}

/* The ray may go in by the back of one piece, and still meet the front of another. */
static bool ray_hits_one_way(const r2_world *world, const Collider *collider, Solid solid, Ray ray, double limit,
                             RayHit *hit) {
  Ray local = {to_local(solid.frame, ray.origin), unrotate(solid.frame.rotation, ray.motion)};
  OneWayRay search = {world, collider, solid, ray, local, .piece = NONE};
  const r2_shape *shape = solid.shape;
  TreeCast line = {local.origin, local.motion, {0, 0}};
  r2i_shape_pieces_along(shape, &line, limit, try_one_way_piece, &search);
  *hit = search.hit;
  return search.piece != NONE && !(has_seams(shape) && r2i_shape_encloses(shape, local.origin));
}

static NEVER_INLINE double try_ray_on_collider(Cast *cast, const Collider *collider, double limit) {
  const r2_world *world = cast->world;
  if (collider == cast->best || !filter_admits(world, &cast->filter, collider)) return limit;
  Solid solid = collider_solid(world, collider);
  Ray ray = cast->ray;
  SurfaceAbove above;
  if (r2i_find_surface_above(world, collider, ray, &above)) {
    cast->starts_in_overlap = true;
    RayHit at_once = {0, above.normal};
    if (vec_dot(ray.motion, above.normal) < -MIN_ENTRY_SINE * vec_length(ray.motion) &&
        stops_ray(world, collider, above.piece, ray, at_once))
      return offer(cast, collider, ray.origin, at_once, limit);
    /* Otherwise it would count as inside, and pass over all the other pieces. */
    if (solid.shape->piece_count > 1 && above.depth > 0)
      ray.origin = vec_add_scaled(ray.origin, above.normal, above.depth + hair(solid, ray.origin));
  }
  RayHit hit;
  bool hits = is_one_way(collider) ? ray_hits_one_way(world, collider, solid, ray, limit, &hit)
                                   : ray_hits_shape(solid.shape, solid.frame, ray, limit, &hit);
  if (!hits) return limit;
  Vec point = ray_point(ray, hit.fraction);
  return cast->checks_seams && r2i_is_seam_in_terrain(world, collider, point, hit.normal)
             ? limit
             : offer(cast, collider, point, hit, limit);
}

static bool box_holds(Box box, Vec point) {
  return (int)(box.min_x <= point.x) & (point.x <= box.max_x) & (box.min_y <= point.y) & (point.y <= box.max_y);
}

/* Most proxies are missed, and that shows without a look at the collider. */
static double try_ray(void *context, int index, double limit) {
  Cast *cast = context;
  const Proxy *proxy = proxy_at(cast->world, index);
  const Collider *collider = collider_at(cast->world, proxy->collider);
  if ((proxy->flags & PROXY_WHOLE) || cast->checks_seams || box_holds(proxy->box, cast->ray.origin))
    return try_ray_on_collider(cast, collider, limit);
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
      !r2i_shape_encloses(solid.shape, to_local(solid.frame, origin)) ||
      r2i_find_surface_above(cast->world, collider, cast->ray, &(SurfaceAbove){0}))
    return true;
  Probe probe;
  Vec normal = inside_normal(r2i_probe(&probe, (r2_aabb){origin, origin}), cast->ray.motion, solid);
  offer(cast, collider, origin, (RayHit){0, normal}, 0);
  return true;
}

ALWAYS_INLINE void search_along_ray(Cast *cast) {
  r2_world *world = cast->world;
  Vec from = cast->ray.origin;
  cast->best = NULL;
  cast->hit = (r2_hit){.collider = {world, 0}, .fraction = 1};
  if (cast->lists_all) world->results.count = 0;
  if (cast->filter.inside)
    r2i_proxies_in_box(world, cast->filter.trees, box_around((r2_aabb){from, from}), try_around_origin, cast);
  TreeCast line = {from, cast->ray.motion, {0, 0}};
  r2i_proxies_along(world, cast->filter.trees, &line, cast->hit.fraction, try_ray, cast);
}

ALWAYS_INLINE r2_status cast_ray(Cast *cast, r2_world *world, Vec from, Vec to, const r2_filter *filter) {
  TRY(check_point(&world->error, "from", from));
  TRY(check_point(&world->error, "to", to));
  TRY(start_query(world, filter, &cast->filter));
  cast->world = world;
  cast->ray = (Ray){from, vec_sub(to, from)};
  cast->starts_in_overlap = cast->checks_seams = false;
  search_along_ray(cast);
  cast->checks_seams = cast->starts_in_overlap;
  if (cast->checks_seams) search_along_ray(cast);
  return R2_OK;
}

r2_status r2_world_raycast(r2_world *world, r2_vec from, r2_vec to, const r2_filter *filter, r2_hit *hit) {
  IN_STANDARD_MODE(r2_world_raycast(world, from, to, filter, hit));
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, hit);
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
  IN_STANDARD_MODE(r2_world_raycast_all(world, from, to, filter, hits, count));
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, hits);
  REQUIRE(&world->error, count);
  Cast cast = {.lists_all = true};
  TRY(cast_ray(&cast, world, from, to, filter));
  if (cast.lacks_memory) return out_of_memory(&world->error);
  r2_hit *list = (r2_hit *)(void *)world->results.items;
  int listed = world->results.count / (int)sizeof *list, kept = 0;
  r2i_sort(list, listed, sizeof *list, hit_precedes, world);
  /* Every proxy of a collider gives the same hit. */
  for (int i = 0; i < listed; i++)
    if (kept == 0 || list[i].collider.key != list[kept - 1].collider.key) list[kept++] = list[i];
  const r2_hit *result = r2i_list_results(world, LIST_RAY_HITS, kept, sizeof *list);
  if (!result) return R2_NO_MEMORY;
  *hits = result;
  *count = kept;
  return R2_OK;
}

/* ---- Shapes ---- */

typedef struct Target {
  const Cast *cast;
  const Collider *collider;
  Solid solid;
  bool starts_deep; /* the cast shape starts more than the slop inside it */
} Target;

/* A search among the pieces that the cast shape starts in, for one whose surface goes on into the piece that
   was hit. */
typedef struct StartSurfaces {
  const Target *target;
  PlacedPiece struck;
  Vec point; /* of the hit */
  const Collider *around;
} StartSurfaces;

/* Returns false at such a piece. */
static bool is_other_surface(void *context, int own, int piece) {
  const StartSurfaces *search = context;
  const Cast *cast = search->target->cast;
  const r2_world *world = cast->world;
  double slop = world->settings.tolerances.slop;
  ColliderPiece around = collider_piece_of(world, search->around, shape_piece(search->around->shape, piece));
  Separation start =
      placed_separation(around.placed, (PlacedPiece){shape_piece(cast->solid.shape, own), cast->solid.frame});
  if (start.distance < -slop && search->around == search->target->collider &&
      around.placed.piece == search->struck.piece)
    return false;
  /* A segment has two sides, and the shape as a whole is on one of them. */
  Vec to_center = vec_sub(to_world(cast->solid.frame, cast->solid.shape->centroid), start.point_a);
  Vec normal = around.placed.piece->thickness == 0 && vec_dot(to_center, start.normal) < 0 ? vec_neg(start.normal)
                                                                                           : start.normal;
  double rise = -height_above_piece(search->struck, start.point_a, normal);
  if (start.distance >= 0 || rise > slop) return true;
  if (start.distance >= -slop) return goes_into(world, cast->ray.motion, normal);
  /* A deep start passes over its surface in any direction, but not over what lies further down. Only terrain goes on
     into another collider: the shape may well start in its own body. */
  const Collider *struck = search->target->collider;
  bool is_terrain = around.body->type == R2_STATIC && body_at(world, struck->body)->type == R2_STATIC && rise >= -slop;
  return (struck != search->around && !is_terrain) ||
         (goes_into(world, cast->ray.motion, normal) && vec_dot(vec_sub(search->point, start.point_b), normal) < -slop);
}

static bool try_start_proxy(void *context, int proxy) {
  StartSurfaces *search = context;
  const Cast *cast = search->target->cast;
  search->around = collider_at(cast->world, proxy_at(cast->world, proxy)->collider);
  return !filter_admits(cast->world, &cast->filter, search->around) ||
         r2i_visit_piece_pairs(cast->solid, collider_solid(cast->world, search->around), 0, is_other_surface, search);
}

/* A shape that has sunk into a floor runs into the side of the floor's next piece, which is no hit. */
static bool is_on_start_surface(const Target *target, PlacedPiece struck, Vec point) {
  const Cast *cast = target->cast;
  StartSurfaces search = {target, struck, point, NULL};
  Box box = box_around(r2i_shape_bounds(cast->solid.shape, cast->solid.frame));
  return !r2i_proxies_in_box(cast->world, cast->filter.trees, box, try_start_proxy, &search);
}

static bool is_solid_to(void *context, const Impact *impact) {
  const Target *target = context;
  const Cast *cast = target->cast;
  double slop = cast->world->settings.tolerances.slop;
  PlacedPiece struck = {shape_piece(target->solid.shape, impact->piece_b), target->solid.frame};
  PlacedPiece own = {shape_piece(cast->solid.shape, impact->piece_a), cast->solid.frame};
  own.frame.origin = vec_add_scaled(own.frame.origin, cast->ray.motion, impact->fraction);
  Vec point = impact->separation.point_b, normal = vec_neg(impact->separation.normal);
  if (target->starts_deep && r2i_is_covered(target->solid.shape, struck, own, point, normal, slop)) return false;
  if (cast->checks_seams && is_on_start_surface(target, struck, point)) return false;
  Arrival arrival = {target->collider, struck, own, point, normal, cast->ray.motion, NULL, slop};
  return !is_one_way(target->collider) || r2i_one_way_rule(cast->world, &arrival) == ONE_WAY_SOLID;
}

/* Whether the face that was hit goes on, in the way that the cast slides along it, into a neighbouring piece. */
static bool meets_seam(const Target *target, const Impact *impact) {
  Vec normal = vec_neg(impact->separation.normal), tangent = vec_left(normal);
  Vec onward = vec_add_scaled(normal, tangent, copysign(1, vec_dot(target->cast->ray.motion, tangent)));
  return is_internal_surface(target->solid, impact->separation.point_b, onward);
}

static bool is_outer_face(void *context, const Impact *impact) {
  return is_solid_to(context, impact) && !meets_seam(context, impact);
}

static bool shape_hits(Solid solid, Target *target, Impact *impact) {
  Vec motion = target->cast->ray.motion;
  if (!r2i_cast_shape(solid, motion, target->solid, 0, 1, (ImpactFilter){is_solid_to, target}, impact)) return false;
  /* A corner that lands on a seam meets two pieces at once, and the normal should be the outer face's. */
  if (meets_seam(target, impact)) {
    double at_once = impact->fraction + hair(target->solid, impact->separation.point_b) / vec_length(motion);
    r2i_cast_shape(solid, motion, target->solid, 0, min_d(at_once, 1), (ImpactFilter){is_outer_face, target}, impact);
  }
  return true;
}

static double try_shape(void *context, int proxy, double limit) {
  Cast *cast = context;
  const Collider *collider = collider_at(cast->world, proxy_at(cast->world, proxy)->collider);
  if (collider == cast->best || !filter_admits(cast->world, &cast->filter, collider)) return limit;
  Target target = {cast, collider, collider_solid(cast->world, collider), false};
  if (r2i_shapes_overlap(cast->solid, target.solid)) {
    cast->starts_in_overlap = true;
    if (!cast->checks_seams) return 0;
    Separation start = {0};
    r2i_shapes_separation(cast->solid, target.solid, DBL_MAX, &start);
    /* A segment that lies along a seam is inside the shape, though it is in none of the pieces. */
    target.starts_deep = start.distance < -cast->world->settings.tolerances.slop ||
                         (start.distance > -hair(target.solid, start.point_b) &&
                          is_internal_surface(target.solid, start.point_b, vec_neg(start.normal)));
    if (target.starts_deep && cast->filter.inside && !is_one_way(collider))
      return offer(cast, collider, start.point_b,
                   (RayHit){0, inside_normal(cast->solid, cast->ray.motion, target.solid)}, limit);
  }
  Impact impact;
  if (!shape_hits(cast->solid, &target, &impact)) return limit;
  return offer(cast, collider, impact.separation.point_b, (RayHit){impact.fraction, vec_neg(impact.separation.normal)},
               limit);
}

r2_status r2_world_shapecast(r2_world *world, const r2_shape *shape, const r2_transform *transform, r2_vec motion,
                             const r2_filter *filter, r2_hit *hit) {
  IN_STANDARD_MODE(r2_world_shapecast(world, shape, transform, motion, filter, hit));
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, hit);
  Cast cast = {.world = world, .ray.motion = motion, .hit = {.collider = {world, 0}, .fraction = 1}};
  PlacedShape placed;
  TRY(check_point(&world->error, "motion", motion));
  TRY(start_query(world, filter, &cast.filter));
  TRY(r2i_place_query_shape(world, shape, transform, &placed));
  cast.solid = placed.solid;
  TreeCast line = tree_cast_of(r2i_shape_bounds(cast.solid.shape, cast.solid.frame), motion);
  r2_hit miss = cast.hit;
  r2i_proxies_along(world, cast.filter.trees, &line, 1, try_shape, &cast);

  cast.checks_seams = cast.starts_in_overlap;
  if (cast.checks_seams) {
    cast.best = NULL;
    cast.hit = miss;
    r2i_proxies_along(world, cast.filter.trees, &line, 1, try_shape, &cast);
  }
  r2_shape_release(placed.scaled);
  *hit = cast.hit;
  return R2_OK;
}
