/* Rays against pieces and shapes. A ray that starts inside misses; one that starts on the surface, going in, hits at 0;
   one that grazes a corner hits it. */
#pragma once

#include "base/compiler.h"
#include "shape/shape.h"

/* From `origin` to origin + motion. */
typedef struct Ray {
  Vec origin, motion;
} Ray;

typedef struct RayHit {
  double fraction;
  Vec normal; /* out of the surface */
} RayHit;

/* Each test takes a ray in the shape's frame, and writes `hit` only for a fraction from 0 up to and
   including `limit`. */

ALWAYS_INLINE bool ray_hits_circle(Vec center, double radius, Ray ray, double limit, RayHit *hit) {
  const double min_chord_squared = 1e-200; /* keeps out a ray so short that its square underflows */
  Vec to_center = vec_sub(center, ray.origin);
  double along = vec_dot(to_center, ray.motion), across = vec_cross(ray.motion, to_center);
  double length_squared = vec_dot(ray.motion, ray.motion);
  /* From the closest approach, which keeps its digits when the circle is small and far. */
  double chord_squared = radius * radius * length_squared - across * across;
  double outside = vec_dot(to_center, to_center) - radius * radius;
  if ((int)(chord_squared < min_chord_squared) | (along <= 0) | (outside < 0)) return false;
  double chord = sqrt(chord_squared), fraction = outside / (along + chord);
  if (fraction > limit) return false;
  Vec outward = vec_add_scaled(vec_scale(ray.motion, -chord), vec_right(ray.motion), across);
  *hit = (RayHit){fraction, vec_scale(outward, 1 / (radius * length_squared))};
  return true;
}

/* Whether the ray's line crosses a face inward, given how far to its left the face's ends are. Faces that share a
   corner see the same number for it, so no ray slips between them. */
ALWAYS_INLINE bool crosses_inward(double start_side, double end_side) {
  return (int)(start_side >= 0) & (end_side <= 0) & (start_side > end_side);
}

/* For a face that the ray's line crosses inward. */
ALWAYS_INLINE bool ray_reaches_face(Vec start, Vec end, Ray ray, double limit, RayHit *hit) {
  Vec outward = vec_right(vec_sub(end, start));
  double height = vec_dot(vec_sub(ray.origin, start), outward), descent = -vec_dot(ray.motion, outward);
  if (height < 0 || descent <= 0 || height / descent > limit) return false;
  *hit = (RayHit){height / descent, vec_unit(outward)};
  return true;
}

/* Where a ray meets a corner that pieces share, the hit belongs to a face that no neighbour covers. */
ALWAYS_INLINE bool is_covered_there(const Piece *piece, int face, double start_side, double end_side) {
  const double at_corner = 1e-9;
  if (!(piece->covered_starts | piece->covered_ends)) return false;
  return (piece->covered_starts >> face & 1 && start_side <= -at_corner * end_side) ||
         (piece->covered_ends >> face & 1 && -end_side <= at_corner * start_side);
}

ALWAYS_INLINE bool ray_hits_core(const Piece *piece, Ray ray, double limit, RayHit *hit) {
  const Vec *corners = piece->corners;
  double start_side = vec_cross(ray.motion, vec_sub(corners[piece->count - 1], ray.origin));
  for (int end = 0, start = piece->count - 1; end < piece->count; start = end++) {
    double end_side = vec_cross(ray.motion, vec_sub(corners[end], ray.origin));
    if (crosses_inward(start_side, end_side) && !is_covered_there(piece, start, start_side, end_side))
      return ray_reaches_face(corners[start], corners[end], ray, limit, hit);
    start_side = end_side;
  }
  return false;
}

bool r2i_ray_hits_rounded(const Piece *piece, Ray ray, double limit, RayHit *hit);

ALWAYS_INLINE bool ray_hits_piece(const Piece *piece, Ray ray, double limit, RayHit *hit) {
  if (piece->count == 1) return ray_hits_circle(piece->corners[0], piece->exact_radius, ray, limit, hit);
  return piece->exact_radius == 0 ? ray_hits_core(piece, ray, limit, hit)
                                  : r2i_ray_hits_rounded(piece, ray, limit, hit);
}

bool r2i_ray_hits_pieces(const r2_shape *shape, Ray ray, double limit, RayHit *hit);

/* The ray and the hit are in world space. r2i_shape_encloses tells whether a miss started inside. */
ALWAYS_INLINE bool ray_hits_shape(const r2_shape *shape, Frame frame, Ray ray, double limit, RayHit *hit) {
  Ray local = {to_local(frame, ray.origin), unrotate(frame.rotation, ray.motion)};
  bool hits = shape->piece_count == 1 ? ray_hits_piece(shape_piece(shape, 0), local, limit, hit)
                                      : r2i_ray_hits_pieces(shape, local, limit, hit);
  if (hits) hit->normal = rotate(frame.rotation, hit->normal);
  return hits;
}
