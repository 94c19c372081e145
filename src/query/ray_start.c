#include "query/ray_start.h"

typedef struct SeamSearch {
  const r2_world *world;
  const Collider *collider;
  Vec outside;
} SeamSearch;

static bool leaves_exposed(void *context, int proxy) {
  const SeamSearch *search = context;
  const Collider *other = collider_at(search->world, proxy_at(search->world, proxy)->collider);
  return other == search->collider || other->layer != search->collider->layer || (other->flags & COLLIDER_ONE_WAY) ||
         !r2i_shape_contains(other->shape, to_local(collider_solid(search->world, other).frame, search->outside));
}

bool r2i_is_seam_in_terrain(const r2_world *world, const Collider *collider, Vec point, Vec normal) {
  SeamSearch search = {world, collider, vec_add_scaled(point, normal, hair(collider_solid(world, collider), point))};
  return body_at(world, collider->body)->type == R2_STATIC &&
         !r2i_proxies_in_box(world, 1U << TREE_STATIC, box_around((r2_aabb){search.outside, search.outside}),
                             leaves_exposed, &search);
}

typedef struct SurfaceAboveSearch {
  const r2_world *world;
  const Collider *collider;
  Solid solid;
  Ray ray;
  double slop;
  SurfaceAbove best, candidate; /* the best has no piece until one is found */
} SurfaceAboveSearch;

static Separation separation_of_point(PlacedPiece placed, Vec point) {
  Probe probe;
  Solid dot = r2i_probe(&probe, (r2_aabb){point, point});
  return placed_separation(placed, (PlacedPiece){shape_piece(dot.shape, 0), dot.frame});
}

/* Returns false at a piece that reaches the ray's origin from the candidate's side. */
static bool is_no_foot(void *context, int index) {
  const SurfaceAboveSearch *search = context;
  const Proxy *proxy = proxy_at(search->world, index);
  PlacedPiece piece = {proxy->piece, body_frame(body_at(search->world, proxy->body))};
  Vec origin = search->ray.origin;
  return vec_dot(vec_sub(placed_center(piece), origin), search->candidate.normal) <= search->candidate.depth ||
         separation_of_point(piece, origin).distance > search->slop;
}

/* A segment has no inside, so a point just past it is under it only if a body pokes through there. Otherwise a ray that
   is reflected from a segment would hit it again. */
static bool has_foot_through(SurfaceAboveSearch *search) {
  Box box = box_around((r2_aabb){search->ray.origin, search->ray.origin});
  return !r2i_proxies_in_box(search->world, SOLID_TREES & ~(1U << TREE_STATIC), box, is_no_foot, search);
}

static bool is_better(const SurfaceAboveSearch *search) {
  const SurfaceAbove *own = &search->candidate, *best = &search->best;
  if (!best->piece.piece) return true;
  double own_rate = fabs(vec_dot(own->normal, search->ray.motion));
  double best_rate = fabs(vec_dot(best->normal, search->ray.motion));
  return own_rate != best_rate ? own_rate > best_rate : piece_precedes(own->piece.piece, best->piece.piece);
}

static void try_surface(SurfaceAboveSearch *search, SurfaceAbove candidate) {
  search->candidate = candidate;
  if (candidate.depth < 0 || candidate.depth > search->slop || !is_better(search)) return;
  Vec point = vec_add_scaled(search->ray.origin, candidate.normal, candidate.depth);
  if (search->solid.shape->area > 0
          ? !is_internal_surface(search->solid, point, candidate.normal) &&
                !r2i_is_seam_in_terrain(search->world, search->collider, point, candidate.normal)
          : candidate.depth > 0 && has_foot_through(search))
    search->best = candidate;
}

static bool try_piece(void *context, int number) {
  SurfaceAboveSearch *search = context;
  PlacedPiece placed = {shape_piece(search->solid.shape, number), search->solid.frame};
  Vec origin = search->ray.origin;
  Separation separation = separation_of_point(placed, origin);
  if (fabs(separation.distance) > search->slop) return true;
  if (placed.piece->exact_radius > 0) {
    try_surface(search, (SurfaceAbove){placed, separation.normal, -separation.distance});
    return true;
  }
  for (int index = 0; index < face_count(placed.piece); index++) {
    PlacedFace face = r2i_placed_face(placed, index);
    double along = along_face(&face, origin), overhang = hair(search->solid, origin);
    if (along >= -overhang && along <= face.length + overhang)
      try_surface(search, (SurfaceAbove){placed, face.normal, -above_face(&face, origin)});
  }
  return true;
}

bool r2i_find_surface_above(const r2_world *world, const Collider *collider, Ray ray, SurfaceAbove *above) {
  Solid solid = collider_solid(world, collider);
  if (solid.shape->area > 0 && !r2i_shape_contains(solid.shape, to_local(solid.frame, ray.origin))) return false;
  SurfaceAboveSearch search = {world, collider, solid, ray, .slop = world->settings.tolerances.slop};
  r2i_shape_visit_pieces(solid.shape, solid.frame, aabb_grown((r2_aabb){ray.origin, ray.origin}, search.slop),
                         try_piece, &search);
  *above = search.best;
  return search.best.piece.piece != NULL;
}
