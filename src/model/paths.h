/* The path of a body during a step (Box2D's b2Sweep), for continuous collision and sensors. */
#pragma once

#include "collision/cast.h"
#include "model/records.h"

static inline Path path_at_rest(const Body *body) { return (Path){.center = body->origin, .angle = body->angle}; }

/* From the previous pose to the present one. */
ALWAYS_INLINE Path step_path(const Body *body) {
  Path path = {body->previous_center, body->local_center, body->previous_angle,
               vec_sub(body->center, body->previous_center), body->angle - body->previous_angle};
  if (!is_awake(body)) path = path_at_rest(body);
  return path;
}

static inline bool path_moves(const Path *path) {
  return path->delta_position.x != 0 || path->delta_position.y != 0 || path->turn != 0;
}
static inline Vec path_center(const Path *path, double fraction) {
  return vec_add_scaled(path->center, path->delta_position, fraction);
}

/* The part between two fractions. If `to` is less than `from`, it runs backward. */
static inline Path path_between(const Path *path, double from, double to) {
  return (Path){path_center(path, from), path->local_center, path->angle + path->turn * from,
                vec_scale(path->delta_position, to - from), path->turn * (to - from)};
}

/* The velocity of the body's point that is at `point` at that fraction, with the whole path as the unit of time. */
static inline Vec path_rate_at(const Path *path, double fraction, Vec point) {
  return vec_add_scaled(path->delta_position, vec_left(vec_sub(point, path_center(path, fraction))), path->turn);
}

/* Bounds around a piece's whole path. `end` bounds it at the end, and its corners are within `reach` of the centre of
   mass. */
static inline r2_aabb swept_bounds(r2_aabb end, const Path *path, double reach) {
  r2_aabb start = {vec_sub(end.min, path->delta_position), vec_sub(end.max, path->delta_position)};
  return aabb_grown(aabb_union(start, end), min_d(fabs(path->turn), 2) * reach);
}
