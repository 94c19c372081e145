/* How far apart two convex pieces are, or how deep one is in the other, in doubles. Like the casts, it reads only a
   piece's corners, count, exact_radius, origin and reach. */
#pragma once

#include "shape/shape.h"

typedef struct Separation {
  double distance;      /* between the surfaces; in overlap, minus the depth */
  Vec normal;           /* from a to b, and always of unit length */
  Vec point_a, point_b; /* on the surfaces, `distance` apart along the normal */
} Separation;

/* Where `frame` stands, as seen from `base`. */
static inline Frame relative_frame(Frame base, Frame frame) {
  Vec turn = unrotate(base.rotation, vec(frame.rotation.cos, frame.rotation.sin));
  return (Frame){to_local(base, frame.origin), {turn.x, turn.y}};
}

static inline Separation separation_to_world(Frame frame, Separation separation) {
  return (Separation){separation.distance, rotate(frame.rotation, separation.normal),
                      to_world(frame, separation.point_a), to_world(frame, separation.point_b)};
}

static inline Separation separation_reversed(Separation separation) {
  return (Separation){separation.distance, vec_neg(separation.normal), separation.point_b, separation.point_a};
}

/* `direction` is in the shape's frame. Ties go to the first. */
static inline int farthest_corner(const Piece *piece, Vec direction) {
  int best = 0;
  double most = 0;
  for (int i = 1; i < piece->count; i++) {
    double along = vec_dot(vec_sub(piece->corners[i], piece->corners[0]), direction);
    best = along > most ? i : best;
    most = max_d(along, most);
  }
  return best;
}

/* A bound on the rounding error in where a piece's surface lies, its position's own included. */
static inline double piece_noise(const Piece *piece, Frame frame) {
  return 8 * DBL_EPSILON * (taxicab_length(frame.origin) + taxicab_length(piece->origin) + piece_extent(piece));
}

/* In a's frame, where b's shape stands at `b_in_a`. */
Separation r2i_local_separation(const Piece *a, const Piece *b, Frame b_in_a);

static inline Separation piece_separation(const Piece *a, Frame frame_a, const Piece *b, Frame frame_b) {
  return separation_to_world(frame_a, r2i_local_separation(a, b, relative_frame(frame_a, frame_b)));
}

/* Merely touching, to within rounding error, is not overlapping. */
bool r2i_pieces_overlap(const Piece *a, Frame frame_a, const Piece *b, Frame frame_b);
