#include "collision/ray.h"

#include "simd/tree_search.h"

/* The surface is flat faces and arcs in turn, and the ray's line crosses just one of them inward. */
bool r2i_ray_hits_rounded(const Piece *piece, Ray ray, double limit, RayHit *hit) {
  const Vec *corners = piece->corners;
  double radius = piece->exact_radius;
  for (int end = 0, start = piece->count - 1; end < piece->count; start = end++) {
    Vec edge = vec_sub(corners[end], corners[start]);
    if (vec_cross(ray.motion, edge) >= 0) continue;
    Vec lift = vec_scale(vec_unit(vec_right(edge)), radius);
    Vec from = vec_add(corners[start], lift), to = vec_add(corners[end], lift);
    if (crosses_inward(vec_cross(ray.motion, vec_sub(from, ray.origin)),
                       vec_cross(ray.motion, vec_sub(to, ray.origin))))
      return ray_reaches_face(from, to, ray, limit, hit);
  }
  /* It is an arc, or nothing: the circle that the line enters first. */
  int first = NONE;
  double earliest = DBL_MAX, reach_squared = radius * radius * vec_dot(ray.motion, ray.motion);
  for (int i = 0; i < piece->count; i++) {
    Vec to_center = vec_sub(corners[i], ray.origin);
    double across = vec_cross(ray.motion, to_center);
    if (across * across > reach_squared) continue;
    double entry = vec_dot(to_center, ray.motion) - sqrt(reach_squared - across * across);
    if (entry < earliest) first = i;
    earliest = min_d(entry, earliest);
  }
  return first != NONE && ray_hits_circle(corners[first], radius, ray, limit, hit);
}

typedef struct RaySearch {
  const r2_shape *shape;
  Ray ray;
  RayHit hit;
  int piece;
} RaySearch;

static double try_piece(void *context, int piece, double limit) {
  RaySearch *search = context;
  RayHit hit;
  if (!ray_hits_core(shape_piece(search->shape, piece), search->ray, limit, &hit)) return limit;
  if (search->piece == NONE || hit.fraction < search->hit.fraction || piece < search->piece) {
    search->hit = hit;
    search->piece = piece;
  }
  return hit.fraction;
}

bool r2i_ray_hits_pieces(const r2_shape *shape, Ray ray, double limit, RayHit *hit) {
  if (shape->piece_count == 0) return false;
  RaySearch search = {.shape = shape, .ray = ray, .piece = NONE};
  TreeCast cast = {ray.origin, ray.motion, {0, 0}};
  r2i_shape_pieces_along(shape, &cast, limit, try_piece, &search);
  if (search.piece == NONE || (shape->area > 0 && r2i_shape_encloses(shape, ray.origin))) return false;
  *hit = search.hit;
  return true;
}
