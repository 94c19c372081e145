/* What two convex pieces share, round parts included. */
#pragma once

#include "shape/shape.h"

typedef struct Region {
  double area;
  Vec moment; /* the area times its centroid */
} Region;

static inline Region region_sum(Region a, Region b) { return (Region){a.area + b.area, vec_add(a.moment, b.moment)}; }

/* A quick test, which may miss a disc near a rounded corner. `center` is in the shape's frame. */
static inline bool piece_holds_disc(const Piece *piece, Vec center, double radius) {
  if (piece->count <= 2)
    return vec_length(way_to_segment(center, piece->corners[0], piece->corners[piece->count - 1])) + radius <=
           piece->exact_radius;
  Vec point = vec_sub(center, piece->origin);
  double limit = min_d(piece->exact_radius - radius, 0);
  for (const Face *face = piece->faces; face < piece->faces + piece->count; face++)
    if ((point.x - face->x) * face->normal_x + (point.y - face->y) * face->normal_y > limit) return false;
  return true;
}

/* The shared area. It is most exact where the frames put the region near the origin. */
Region r2i_common_area(const Piece *a, Frame frame_a, const Piece *b, Frame frame_b);
