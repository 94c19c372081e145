/* The distance between convex pieces is a convex function of a translation, so Newton's method closes in on the target
   from outside and never passes it. On a flat face it lands in one step. */
#include "collision/cast.h"

/* Toward a graze, each step only quarters the distance left. */
enum { MAX_STEPS = 64 };

typedef struct Slide {
  const Piece *a, *b;
  Frame a_in_b; /* at the start */
  Vec motion;   /* in b's frame */
} Slide;

/* In b's frame, from b to a. */
static Separation separation_at(const Slide *slide, double fraction) {
  Frame frame = {vec_add_scaled(slide->a_in_b.origin, slide->motion, fraction), slide->a_in_b.rotation};
  return r2i_local_separation(slide->b, slide->a, frame);
}

/* Parallel segments have no depth to sink to: they are through each other at once. */
static bool has_passed_through(Separation before, Separation after) {
  return vec_dot(before.normal, after.normal) < -1 + 1e-12;
}

/* Follows the slide until it is `noise` deeper than `level`, then steps back to that level along the last tangent. */
static bool descend(const Slide *slide, Separation separation, double level, double noise, Impact *impact) {
  double fraction = 0, closing = -vec_dot(slide->motion, separation.normal);
  for (int step = 0; step < MAX_STEPS && separation.distance > level - noise; step++) {
    double drop = separation.distance - (level - 2 * noise);
    if (closing * (1 - fraction) < drop) return false;
    fraction += drop / closing;
    Separation next = separation_at(slide, fraction);
    if (has_passed_through(separation, next) && next.distance < level + 4 * noise) {
      separation = (Separation){level - 2 * noise, separation.normal, next.point_a, next.point_b};
      break;
    }
    separation = next;
    closing = -vec_dot(slide->motion, separation.normal);
  }
  if (closing <= 0) return false;
  double stop = clamp_d(fraction - (level - separation.distance) / closing, 0, fraction);
  if (closing * stop <= noise) stop = 0;
  /* The normal is the deeper one: at a corner it belongs to the face that is in the way. */
  Separation there = separation_at(slide, stop);
  *impact = (Impact){.fraction = stop, .separation = {there.distance, separation.normal, there.point_a, there.point_b}};
  return true;
}

bool r2i_cast_piece(const Piece *a, Frame frame_a, Vec motion, const Piece *b, Frame frame_b, double target,
                    double limit, Impact *impact) {
  Slide slide = {a, b, relative_frame(frame_b, frame_a), unrotate(frame_b.rotation, motion)};
  double noise = piece_noise(a, frame_a) + piece_noise(b, frame_b) + 8 * DBL_EPSILON * taxicab_length(motion);
  Separation start = separation_at(&slide, 0);
  Impact found;
  if (!descend(&slide, start, min_d(target, start.distance), noise, &found) || found.fraction > limit) return false;
  *impact = (Impact){.fraction = found.fraction,
                     .separation = separation_reversed(separation_to_world(frame_b, found.separation))};
  return true;
}
