/* Any list of points must give a polygon, hull, chain or outline that is sound, or a message. And any rings
   must be cut into sound parts, with no message at all. */
#include "base/compiler.h"
#include "base/trig.h"
#include "shape/orientation.h"
#include "shape/overlay.h"
#include "shape/points.h"
#include "shape/shape.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { MAX_POINTS = 256, MAX_CUT_POINTS = 40, MAX_RINGS = 16, RING_BREAK = 0xFF };

#define DEMAND(condition) require(condition, #condition)

static void require(bool holds, const char *text) {
  if (holds) return;
  (void)fprintf(stderr, "does not hold: %s\n", text);
  abort();
}

/* A grid makes touches, ties and retraced edges common; turning it makes them all slightly untrue. */
typedef enum Spelling {
  ON_GRID,
  ON_TURNED_GRID,
  ON_FINE_GRID,
  RAW,
  NEAR_CUTTING_STEPS,
  NEAR_WELDING,
  HAIRS,
  TURNED_HAIRS,
  SPELLINGS
} Spelling;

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
  if (spelling <= RAW) return point;
  /* Cutting rounds such points to steps of 2^-40, welds them within 64 steps, and tidies them within about 1e-8. */
  double unit = spelling == NEAR_CUTTING_STEPS ? 0x1p-37 : spelling == NEAR_WELDING ? 0x1p-35 : 2e-9;
  point = vec_add_scaled(point, vec(bytes[1] & 15, bytes[1] >> 4), unit);
  return spelling == TURNED_HAIRS ? rotate(rotation_of(0.7), point) : point;
}

static void read_input(Input *input, Spelling spelling, const uint8_t *data, size_t size) {
  size_t stride = spelling == RAW ? sizeof(Vec) : spelling >= ON_FINE_GRID ? 2 : 1;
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
    DEMAND(isfinite(face.x + face.y) && fabs(vec_length(vec(face.normal_x, face.normal_y)) - 1) < 1e-6);
    if (count > 2)
      DEMAND(orientation(piece->corners[i], piece->corners[(i + 1) % count], piece->corners[(i + 2) % count]) > 0);
  }
  r2_aabb bounds = piece_bounds(piece, IDENTITY_FRAME);
  DEMAND(piece->thickness >= 0 && piece->reach <= 1.01 * vec_length(vec_sub(bounds.max, bounds.min)) + 1e-6);
}

static void check_outline(const r2_shape *shape, const Input *input) {
  double area = 0, size = taxicab_length(r2_shape_size(shape));
  for (int i = 0; i < input->ring_count; i++) {
    r2_ring ring = input->rings[i];
    area += fabs(r2i_twice_area(ring.points, ring.count)) * (i == 0 ? 0.5 : -0.5);
    size = max_d(size, taxicab_length(r2i_bounds_of_points(ring.points, ring.count).max));
    size = max_d(size, taxicab_length(r2i_bounds_of_points(ring.points, ring.count).min));
  }
  DEMAND(fabs(shape->area - area) <= 1e-6 * size * size);
  for (int i = 0; i < shape->piece_count; i++) DEMAND(shape_piece(shape, i)->count <= MAX_PIECE_CORNERS);
}

static void check_hull(const r2_shape *shape, r2_ring cloud) {
  const Piece *piece = shape_piece(shape, 0);
  for (int i = 0; i < cloud.count; i++) {
    double least = r2i_piece_contains(piece, cloud.points[i]) ? 0 : DBL_MAX;
    for (int j = 0; j < piece->count; j++)
      least = min_d(
          least, vec_length(way_to_segment(cloud.points[i], piece->corners[j], piece->corners[next_corner(piece, j)])));
    DEMAND(least <= 1e-4 * piece->reach);
  }
}

/* ---- Cutting ---- */

typedef struct Extent {
  double size, perimeter; /* the largest coordinate, and the length of all edges */
} Extent;

static bool copy_rings(Memory *memory, const Input *input, RingList *rings, Extent *extent) {
  *extent = (Extent){R2_MIN_SIZE, 0};
  for (int i = 0; i < input->ring_count; i++) {
    r2_ring ring = input->rings[i];
    if (r2i_check_points(NULL, "", ring, 0, MAX_POINTS) != R2_OK) return false;
    DEMAND(reserve_ring(memory, rings, ring.count + 1));
    for (int j = 0; j < ring.count; j++) {
      array_push(rings->points, ring.points[j]);
      extent->size = max_d(extent->size, taxicab_length(ring.points[j]));
      extent->perimeter += taxicab_length(vec_sub(ring.points[j], ring.points[(j + 1) % ring.count]));
    }
    end_ring(rings);
  }
  return true;
}

static bool passes_through(OverlayEdge edge, Vec point) {
  return orientation(edge.from, edge.to, point) == 0 && vec_dot(vec_sub(edge.from, point), vec_sub(edge.to, point)) < 0;
}

static bool straddles(OverlayEdge edge, OverlayEdge line) {
  return orientation(line.from, line.to, edge.from) * orientation(line.from, line.to, edge.to) < 0;
}

/* By brute force, the edges meet only at their ends. */
static void check_noding(Memory *memory, const RingList *rings) {
  Overlay overlay = {.memory = memory};
  DEMAND(r2i_overlay(&overlay, (RingList[2]){*rings}) == R2_OK);
  const OverlayEdge *edges = overlay.edges.items;
  for (int i = 0; i < overlay.edges.count && overlay.edges.count < 400; i++)
    for (int j = 0; j < overlay.edges.count; j++)
      DEMAND(!passes_through(edges[i], edges[j].from) &&
             !(straddles(edges[i], edges[j]) && straddles(edges[j], edges[i])));
  array_free(memory, overlay.edges);
}

/* Checks and destroys a list, and gives its area. `around` counts the parts that hold the point. */
static double take_area(r2_shape_list *parts, Vec point, int *around) {
  double area = 0;
  *around = 0;
  for (int i = 0; i < r2_shape_list_count(parts); i++) {
    const r2_shape *part = r2_shape_list_at(parts, i);
    DEMAND(part->area > 0 && part->unit_inertia > 0);
    for (int j = 0; j < part->piece_count; j++) check_piece(shape_piece(part, j));
    area += part->area;
    *around += r2i_shape_contains(part, point);
  }
  r2_shape_list_destroy(parts);
  return area;
}

/* 1 inside by the even-odd rule, 0 outside, and NONE too near an edge to say. */
static int parity_at(const RingList *rings, Vec point, double clearance) {
  int parity = 0;
  for (int i = 0; i < rings->ends.count; i++) {
    r2_ring ring = ring_at(rings, i);
    for (int end = 0, start = ring.count - 1; end < ring.count; start = end++) {
      Vec a = ring.points[start], b = ring.points[end];
      if (!(vec_length(way_to_segment(point, a, b)) > clearance)) return NONE;
      parity ^= (a.y > point.y) != (b.y > point.y) && (orientation(a, b, point) > 0) == (b.y > a.y);
    }
  }
  return parity;
}

static void check_pair(const r2_shape *a, const r2_shape *b, Vec point, bool is_clear, double tolerance) {
  r2_shape_list *rest, *both = NULL, *either, *left, *right;
  DEMAND(r2_shape_subtract(a, b, NULL, &rest, NULL) == R2_OK && r2_shape_intersect(a, b, NULL, &both, NULL) == R2_OK);
  DEMAND(r2_shape_union(a, b, NULL, &either, NULL) == R2_OK);
  bool in_a = r2i_shape_contains(a, point), in_b = r2i_shape_contains(b, point);
  int in_rest, in_both, in_either;
  double shared = take_area(both, point, &in_both);
  DEMAND(fabs(take_area(rest, point, &in_rest) + shared - a->area) <= tolerance);
  DEMAND(fabs(take_area(either, point, &in_either) + shared - a->area - b->area) <= tolerance);
  DEMAND(!is_clear || (in_rest == (in_a && !in_b) && in_both == (in_a && in_b) && in_either == (in_a || in_b)));
  if (points_within(b->vertices[0], b->vertices[1], R2_MIN_SIZE)) return;
  DEMAND(r2_shape_split(a, b->vertices[0], b->vertices[1], &left, &right, NULL) == R2_OK);
  DEMAND(fabs(take_area(left, point, &in_rest) + take_area(right, point, &in_both) - a->area) <= tolerance);
}

static r2_shape_list *filled(const r2_ring *rings, int count) {
  r2_shape_list *parts = NULL;
  r2_error error;
  require(r2_shape_outlines(rings, count, NULL, &parts, &error) == R2_OK, error.message);
  return parts;
}

static void check_cutting(const Input *input, const RingList *rings, Extent extent) {
  r2_aabb bounds = r2i_bounds_of_points(rings->points.items, rings->points.count);
  Vec span = vec_sub(bounds.max, bounds.min), point = vec_add(bounds.min, vec(0.437 * span.x, 0.561 * span.y));
  double width = 1e-8 * extent.size + R2_MIN_SIZE;
  int parity = parity_at(rings, point, 1e-3 * extent.size + 10 * R2_MIN_SIZE), around, half = input->ring_count / 2;
  take_area(filled(input->rings, input->ring_count), point, &around);
  DEMAND(parity == NONE || around == parity);
  r2_shape_list *firsts = filled(input->rings, half), *seconds = filled(input->rings + half, input->ring_count - half);
  for (int i = 0; i < min_i(2, min_i(r2_shape_list_count(firsts), r2_shape_list_count(seconds))); i++)
    check_pair(r2_shape_list_at(firsts, i), r2_shape_list_at(seconds, i), point, parity != NONE,
               width * extent.perimeter);
  r2_shape_list_destroy(firsts);
  r2_shape_list_destroy(seconds);
}

static void fuzz_cutting(const Input *input) {
  Memory memory = {0};
  RingList rings = {0};
  Extent extent;
  if (copy_rings(&memory, input, &rings, &extent) && rings.points.count > 0 && rings.points.count <= MAX_CUT_POINTS) {
    check_noding(&memory, &rings);
    check_cutting(input, &rings, extent);
  }
  free_rings(&memory, &rings);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
  static const r2_shape_type types[] = {R2_OUTLINE, R2_POLYGON, R2_HULL, R2_CHAIN};
  if (size < 1) return 0;
  Input input;
  read_input(&input, (Spelling)(data[0] % SPELLINGS), data + 1, size - 1);
  if (data[0] & 32) return fuzz_cutting(&input), 0;
  r2_shape_def def = r2_default_shape_def(data[0] & 64 ? R2_OUTLINE : types[data[0] / SPELLINGS % COUNT_OF(types)]);
  def.points = input.rings[0].points;
  def.point_count = input.rings[0].count;
  def.holes = input.rings + 1;
  def.hole_count = input.ring_count - 1;
  def.loop = data[0] & 128;
  r2_shape *shape = NULL;
  r2_error error = {""};
  if (r2_shape_create(&def, &shape, &error) != R2_OK) {
    DEMAND(!shape && strstr(error.message, ", but "));
    return 0;
  }
  DEMAND(shape->piece_count > 0 && shape->unit_inertia > 0 && isfinite(shape->unit_inertia + shape->area));
  for (int i = 0; i < shape->piece_count; i++) check_piece(shape_piece(shape, i));
  if (def.type == R2_OUTLINE) check_outline(shape, &input);
  if (r2_shape_get_type(shape) == R2_POLYGON) check_hull(shape, input.rings[0]);
  r2_shape_release(shape);
  return 0;
}
