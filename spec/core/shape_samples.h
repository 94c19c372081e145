/* Seeded shapes, and slow but plain geometry to hold the real thing against. */
#pragma once

#include "base/trig.h"
#include "box_layouts.h"
#include "shape/shape.h"

#include <string.h>

#define assert_near(actual, expected, tolerance) check_near(actual, expected, tolerance, #actual, __LINE__)

static inline void check_near(double actual, double expected, double tolerance, const char *name, int line) {
  if (!(fabs(actual - expected) <= tolerance))
    fail_msg("line %d: %s is %.17g, not %.17g within %g", line, name, actual, expected, tolerance);
}

static inline double distance_between(Vec a, Vec b) { return vec_length(vec_sub(a, b)); }

static inline r2_shape *made(r2_shape_def def) {
  r2_shape *shape = NULL;
  r2_error error;
  if (r2_shape_create(&def, &shape, &error) != R2_OK) fail_msg("%s", error.message);
  return shape;
}

static inline void assert_refused(r2_shape_def def, r2_status status, const char *words) {
  r2_shape *shape = NULL;
  r2_error error;
  assert_int_equal(r2_shape_create(&def, &shape, &error), status);
  assert_null(shape);
  if (!strstr(error.message, words)) fail_msg("\"%s\" lacks \"%s\"", error.message, words);
}

static inline r2_shape_def points_def(r2_shape_type type, const Vec *points, int count) {
  r2_shape_def def = r2_default_shape_def(type);
  def.points = points;
  def.point_count = count;
  return def;
}

#define POINTS_DEF(type, ...) points_def(type, (Vec[]){__VA_ARGS__}, COUNT_OF(((Vec[]){__VA_ARGS__})))

static inline r2_shape_def sized_def(r2_shape_type type, double width, double height, double radius) {
  r2_shape_def def = r2_default_shape_def(type);
  def.width = width;
  def.height = height;
  def.radius = radius;
  return def;
}

static inline r2_shape_def tiles_def(const uint8_t *cells, int rows, int columns, double height) {
  r2_shape_def def = sized_def(R2_TILES, 1, height, 0);
  def.cells = cells;
  def.rows = rows;
  def.columns = columns;
  return def;
}

static inline Vec next_vec(uint64_t *seed, double limit) {
  double x = next_between(seed, -limit, limit);
  return vec(x, next_between(seed, -limit, limit));
}

static inline Vec polar(double radius, double angle) { return rotate(rotation_of(angle), vec(radius, 0)); }
static inline Frame frame_at(Vec origin, double angle) { return (Frame){origin, rotation_of(angle)}; }

/* Half of the poses are square to the axes and on a coarse grid, where ties and exact touches are the rule. */
static inline r2_transform next_pose(uint64_t *seed, double limit) {
  Vec position = next_vec(seed, limit);
  if (next_below(seed, 2)) return (r2_transform){position, next_between(seed, -4, 4), 1};
  return (r2_transform){{floor(2 * position.x) / 2, floor(2 * position.y) / 2}, next_below(seed, 4) * (PI / 2), 1};
}

static inline Frame next_frame(uint64_t *seed, double limit) {
  r2_transform pose = next_pose(seed, limit);
  return frame_at(pose.position, pose.angle);
}

/* About 2 across. */
static inline r2_shape *next_convex_shape(uint64_t *seed) {
  Vec points[24];
  r2_shape_def def = points_def(R2_HULL, points, 3 + next_below(seed, 22));
  bool is_oval = next_below(seed, 2);
  for (int i = 0; i < def.point_count; i++) {
    Vec on_circle = polar(1, next_between(seed, 0, 7));
    points[i] = is_oval ? vec(on_circle.x, on_circle.y / 2) : next_vec(seed, 1);
  }
  def.type =
      (r2_shape_type[]){R2_CIRCLE, R2_BOX, R2_BOX, R2_HULL, R2_HULL, R2_CAPSULE, R2_SEGMENT}[next_below(seed, 7)];
  def.width = 1 + next_below(seed, 2);
  def.height = 1;
  def.start = is_oval ? vec(-1, 0) : points[0];
  def.end = is_oval ? vec(1, 0) : points[1];
  if (def.type == R2_CIRCLE || def.type == R2_CAPSULE || next_below(seed, 3) == 0)
    def.radius = (1 + next_below(seed, 4)) / 8.0;
  if (next_below(seed, 4) == 0) def.transform = next_pose(seed, 1);
  return made(def);
}

static inline void fill_star(Vec *points, int count, double inner, double outer, uint64_t *seed) {
  for (int i = 0; i < count; i++) points[i] = polar(next_between(seed, inner, outer), 2 * PI * i / count);
}

/* An outline, a chain or tiles, about 8 across. */
static inline r2_shape *next_terrain(uint64_t *seed) {
  Vec points[40];
  uint8_t cells[64] = {1};
  r2_shape_def def = tiles_def(cells, 8, 8, 1);
  def.type = (r2_shape_type[]){R2_OUTLINE, R2_CHAIN, R2_TILES}[next_below(seed, 3)];
  def.points = points;
  def.point_count = 5 + next_below(seed, 36);
  fill_star(points, def.point_count, 1, 4, seed);
  for (int i = 1; i < COUNT_OF(cells); i++) cells[i] = next_below(seed, 3) == 0;
  if (def.type == R2_TILES) def.transform.position = vec(-4, -4);
  return made(def);
}

static inline r2_shape *next_shape(uint64_t *seed) {
  return next_below(seed, 3) ? next_convex_shape(seed) : next_terrain(seed);
}

static inline double distance_to_segment(Vec point, Vec start, Vec end) {
  Vec edge = vec_sub(end, start);
  double along = vec_equal(start, end) ? 0 : vec_dot(vec_sub(point, start), edge) / vec_dot(edge, edge);
  return distance_between(point, vec_lerp(start, end, clamp_d(along, 0, 1)));
}

/* By the parity of the edges that a ray toward +x crosses. */
static inline bool ring_surrounds(const Vec *ring, int count, Vec point) {
  bool inside = false;
  for (int i = 0; i < count; i++) {
    Vec a = ring[i], b = ring[(i + 1) % count];
    if ((a.y > point.y) != (b.y > point.y) && point.x < a.x + (b.x - a.x) * (point.y - a.y) / (b.y - a.y))
      inside = !inside;
  }
  return inside;
}

/* From a piece's surface, and negative inside. */
static inline double height_above(const Piece *piece, Vec point) {
  double least = DBL_MAX;
  for (int i = 0; i < piece->count; i++)
    least = min_d(least, distance_to_segment(point, piece->corners[i], piece->corners[(i + 1) % piece->count]));
  bool inside = piece->count > 2 && ring_surrounds(piece->corners, piece->count, point);
  return (inside ? -least : least) - piece->exact_radius;
}

static inline double height_above_shape(const r2_shape *shape, Frame frame, Vec point) {
  double least = DBL_MAX;
  for (int i = 0; i < shape->piece_count; i++)
    least = min_d(least, height_above(shape_piece(shape, i), to_local(frame, point)));
  return least;
}
