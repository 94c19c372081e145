/* Any list of points must give a polygon, hull, chain or outline that is sound, or a message. */
#include "base/compiler.h"
#include "base/trig.h"
#include "shape/orientation.h"
#include "shape/points.h"
#include "shape/shape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_POINTS = 256, MAX_RINGS = 16, RING_BREAK = 0xFF };

#define REQUIRE(condition) require(condition, #condition)

static void require(bool holds, const char *text) {
  if (holds) return;
  (void)fprintf(stderr, "does not hold: %s\n", text);
  abort();
}

/* A grid makes touches, ties and retraced edges common; turning it makes them all slightly untrue. */
typedef enum Spelling { ON_GRID, ON_TURNED_GRID, ON_FINE_GRID, RAW, SPELLINGS } Spelling;

typedef struct Input {
  Vec points[MAX_POINTS];
  r2_ring rings[MAX_RINGS];
  int ring_count;
} Input;

static Vec spelled(Spelling spelling, const uint8_t *bytes) {
  Vec point = vec(bytes[0] & 15, bytes[0] >> 4);
  if (spelling == ON_TURNED_GRID) return rotate(rotation_of(0.7), point);
  if (spelling == ON_FINE_GRID) return vec(point.x + (bytes[1] & 15) * 1e-9, point.y + (bytes[1] >> 4) * 1e-15);
  if (spelling == RAW) memcpy(&point, bytes, sizeof point);
  return point;
}

static void read_input(Input *input, Spelling spelling, const uint8_t *data, size_t size) {
  size_t stride = spelling == RAW ? sizeof(Vec) : spelling == ON_FINE_GRID ? 2 : 1;
  input->rings[0] = (r2_ring){input->points, 0};
  input->ring_count = 1;
  for (size_t at = 0, count = 0; at + stride <= size && count < MAX_POINTS; at += stride) {
    if (data[at] == RING_BREAK && input->ring_count < MAX_RINGS) {
      input->rings[input->ring_count++] = (r2_ring){input->points + count, 0};
    } else {
      input->points[count++] = spelled(spelling, data + at);
      input->rings[input->ring_count - 1].count++;
    }
  }
}

static void check_piece(const Piece *piece) {
  int count = piece->count;
  for (int i = 0; i < count; i++) {
    Face face = piece->faces[i];
    REQUIRE(isfinite(face.x + face.y) && fabs(vec_length(vec(face.normal_x, face.normal_y)) - 1) < 1e-6);
    if (count > 2)
      REQUIRE(orientation(piece->corners[i], piece->corners[(i + 1) % count], piece->corners[(i + 2) % count]) > 0);
  }
  r2_aabb bounds = piece_bounds(piece, IDENTITY_FRAME);
  REQUIRE(piece->thickness >= 0 && piece->reach <= 1.01 * vec_length(vec_sub(bounds.max, bounds.min)) + 1e-6);
}

static void check_outline(const r2_shape *shape, const Input *input) {
  double area = 0, size = taxicab_length(r2_shape_size(shape));
  for (int i = 0; i < input->ring_count; i++) {
    r2_ring ring = input->rings[i];
    area += fabs(r2i_twice_area(ring.points, ring.count)) * (i == 0 ? 0.5 : -0.5);
    size = max_d(size, taxicab_length(r2i_bounds_of_points(ring.points, ring.count).max));
    size = max_d(size, taxicab_length(r2i_bounds_of_points(ring.points, ring.count).min));
  }
  REQUIRE(fabs(shape->area - area) <= 1e-6 * size * size);
  for (int i = 0; i < shape->piece_count; i++) REQUIRE(shape_piece(shape, i)->count <= MAX_CORNERS_OF_A_PART);
}

static void check_hull(const r2_shape *shape, r2_ring cloud) {
  const Piece *piece = shape_piece(shape, 0);
  for (int i = 0; i < cloud.count; i++) {
    double least = r2i_piece_contains(piece, cloud.points[i]) ? 0 : DBL_MAX;
    for (int j = 0; j < piece->count; j++)
      least = min_d(
          least, vec_length(way_to_segment(cloud.points[i], piece->corners[j], piece->corners[next_corner(piece, j)])));
    REQUIRE(least <= 1e-4 * piece->reach);
  }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const r2_shape_type types[] = {R2_OUTLINE, R2_POLYGON, R2_HULL, R2_CHAIN};
  if (size < 1) return 0;
  Input input;
  read_input(&input, (Spelling)(data[0] % SPELLINGS), data + 1, size - 1);
  r2_shape_def def = r2_default_shape_def(data[0] & 64 ? R2_OUTLINE : types[data[0] / SPELLINGS % COUNT_OF(types)]);
  def.points = input.rings[0].points;
  def.point_count = input.rings[0].count;
  def.holes = input.rings + 1;
  def.hole_count = input.ring_count - 1;
  def.loop = data[0] & 128;
  r2_shape *shape = NULL;
  r2_error error = {""};
  if (r2_shape_create(&def, &shape, &error) != R2_OK) {
    REQUIRE(!shape && strstr(error.message, ", but "));
    return 0;
  }
  REQUIRE(shape->piece_count > 0 && shape->unit_inertia > 0 && isfinite(shape->unit_inertia + shape->area));
  for (int i = 0; i < shape->piece_count; i++) check_piece(shape_piece(shape, i));
  if (def.type == R2_OUTLINE) check_outline(shape, &input);
  if (r2_shape_get_type(shape) == R2_POLYGON) check_hull(shape, input.rings[0]);
  r2_shape_release(shape);
  return 0;
}
