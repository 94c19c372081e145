/* Conservative advancement (Mirtich), with a bound of the second order. The axis between the pieces is held fixed in
   the frame of one, and each corner of the other is followed along it by its exact speed and a bound on its
   acceleration. So sliding and rolling cost a step or two, where a bound on the speed alone would creep. */
#include "collision/cast.h"

enum { MAX_STEPS = 256 };

/* Longer than any path. */
#define NEVER 2.0

/* A piece at one moment of its path. */
typedef struct MovingPiece {
  const Piece *piece;
  const Path *path;
  Frame frame;
  Vec center;
} MovingPiece;

static MovingPiece moving_piece_at(const Piece *piece, const Path *path, double fraction) {
  return (MovingPiece){piece, path, path_frame(path, fraction),
                       vec_add_scaled(path->center, path->delta_position, fraction)};
}

/* How long a height stays positive, when it changes at `rate` and is pulled down by at most `pull`. */
static double time_to_fall(double height, double rate, double pull) {
  if (height <= 0) return 0;
  if (height + rate - pull / 2 > 0) return NEVER;
  double root = sqrt(rate * rate + 2 * pull * height);
  return rate <= 0 ? 2 * height / (root - rate) : (root + rate) / pull;
}

/* How far a core reaches from its body's centre, along a direction in world space. */
static double reach_along(const MovingPiece *moving, Vec direction) {
  Vec local = unrotate(moving->frame.rotation, direction);
  double most = -DBL_MAX;
  for (int i = 0; i < moving->piece->count; i++)
    most = max_d(most, vec_dot(vec_sub(moving->piece->corners[i], moving->path->local_center), local));
  return most;
}

/* How long the other's core stays `clearance` beyond the base's, along a normal that turns with the base. */
static double safe_time(const MovingPiece *base, const MovingPiece *other, Vec normal, double clearance) {
  Vec apart = vec_sub(other->center, base->center),
      delta_position = vec_sub(other->path->delta_position, base->path->delta_position);
  double height = vec_dot(apart, normal) - reach_along(base, normal) - clearance;
  double rate = vec_dot(delta_position, normal) - base->path->turn * vec_cross(apart, normal);
  double pull = relative_acceleration(base->path, other->path, 0), spin = other->path->turn - base->path->turn;
  Vec axis = unrotate(other->frame.rotation, normal);
  double least = NEVER;
  for (int i = 0; i < other->piece->count; i++) {
    Vec arm = vec_sub(other->piece->corners[i], other->path->local_center);
    double length = vec_length(arm);
    double followed =
        time_to_fall(height + vec_dot(arm, axis), rate + spin * vec_cross(arm, axis), pull + spin * spin * length);
    /* However fast a corner spins, it stays on its circle. */
    if (followed < least) least = min_d(least, max_d(followed, time_to_fall(height - length, rate, pull)));
  }
  return least;
}

static double swing(const MovingPiece *moving) {
  return vec_length(vec_sub(moving->piece->origin, moving->path->local_center)) + moving->piece->reach;
}

/* How long the circles that the two cores turn within stay `clearance` apart. */
static double safe_time_of_circles(const MovingPiece *a, const MovingPiece *b, double clearance) {
  Vec apart = vec_sub(b->center, a->center), delta_position = vec_sub(b->path->delta_position, a->path->delta_position);
  return time_to_fall(vec_length(apart) - swing(a) - swing(b) - clearance, vec_dot(delta_position, vec_unit(apart)), 0);
}

static double safe_step(const MovingPiece *a, const MovingPiece *b, Vec normal, double target) {
  double clearance = target + a->piece->exact_radius + b->piece->exact_radius;
  double step = safe_time(b, a, vec_neg(normal), clearance);
  if (step < NEVER) step = max_d(step, safe_time(a, b, normal, clearance));
  if (step < NEVER && clearance >= 0) step = max_d(step, safe_time_of_circles(a, b, clearance));
  return step;
}

bool r2i_sweep_pieces(const Piece *a, const Path *path_a, const Piece *b, const Path *path_b, Approach approach,
                      double limit, Impact *impact) {
  /* Measured from a's start, so that the distance from the world's origin costs no digits. */
  Path near_a = *path_a, near_b = *path_b;
  near_a.center = vec(0, 0);
  near_b.center = vec_sub(path_b->center, path_a->center);
  double fraction = 0;
  for (int step = 0; fraction <= limit; step++) {
    MovingPiece moving_a = moving_piece_at(a, &near_a, fraction), moving_b = moving_piece_at(b, &near_b, fraction);
    Separation separation = piece_separation(a, moving_a.frame, b, moving_b.frame);
    double noise = piece_noise(a, moving_a.frame) + piece_noise(b, moving_b.frame);
    if (separation.distance <= approach.target + max_d(approach.tolerance, 2 * noise) || step == MAX_STEPS) {
      *impact = (Impact){.fraction = fraction,
                         .separation = separation_to_world((Frame){path_a->center, {1, 0}}, separation)};
      return true;
    }
    /* Aims inside the band: pieces without depth must not end up a rounding error past each other. */
    fraction += safe_step(&moving_a, &moving_b, separation.normal, approach.target + approach.tolerance / 4);
  }
  return false;
}
