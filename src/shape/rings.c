#include "shape/rings.h"

#include "base/trig.h"
#include "shape/draft.h"
#include "shape/points.h"

/* Pushes the arc from one unit normal counter-clockwise to another, both ends included. */
static void push_arc(RingList *rings, Vec center, double radius, Vec from, Vec to) {
  double angle = r2_atan2(fabs(vec_cross(from, to)), vec_dot(from, to));
  int edges = max_i(1, (int)ceil(angle * (EDGES_PER_CIRCLE / (2 * PI)) - NEGLIGIBLE));
  for (int i = 0; i < edges; i++)
    array_push(rings->points, vec_add_scaled(center, rotate(rotation_of(angle * i / edges), from), radius));
  array_push(rings->points, vec_add_scaled(center, to, radius));
}

static Vec normal_of(const Piece *piece, int face) {
  return vec_unit(vec_right(vec_sub(piece->corners[next_corner(piece, face)], piece->corners[face])));
}

bool r2i_add_piece_ring(Memory *memory, RingList *rings, const Piece *piece) {
  double radius = piece->exact_radius;
  if (!reserve_ring(memory, rings, radius > 0 ? 3 * piece->count + EDGES_PER_CIRCLE : piece->count)) return false;
  if (radius == 0) {
    for (int i = 0; i < piece->count; i++) array_push(rings->points, piece->corners[i]);
  } else if (piece->count == 1) {
    /* Quarter by quarter, so that the ring reaches the circle's bounds exactly. */
    Vec axis = vec(1, 0);
    for (int quarter = 0; quarter < 4; quarter++, axis = vec_left(axis)) {
      push_arc(rings, piece->corners[0], radius, axis, vec_left(axis));
      rings->points.count--;
    }
  } else {
    for (int i = 0, before = piece->count - 1; i < piece->count; before = i++)
      push_arc(rings, piece->corners[i], radius, normal_of(piece, before), normal_of(piece, i));
  }
  end_ring(rings);
  return true;
}

static bool add_outline(Memory *memory, RingList *rings, const r2_shape *shape) {
  for (int ring = 0; ring <= shape->def.hole_count; ring++) {
    if (!reserve_ring(memory, rings, outline_ring(&shape->def, ring).count)) return false;
    Vec *points = rings->points.items + rings->points.count;
    int count = r2i_copy_outline_ring(shape, ring, points);
    if (ring > 0) r2i_reverse_points(points, count);
    rings->points.count += count;
    end_ring(rings);
  }
  return true;
}

bool r2i_add_boundary(Memory *memory, RingList *rings, const r2_shape *shape) {
  if (shape->def.type == R2_OUTLINE) return add_outline(memory, rings, shape);
  for (int i = 0; i < shape->piece_count; i++) {
    const Piece *piece = shape_piece(shape, i);
    if ((piece->count > 2 || piece->exact_radius > 0) && !r2i_add_piece_ring(memory, rings, piece)) return false;
  }
  return true;
}

/* Where an edge whose ends are at these heights over a line crosses it. It starts from the nearer end, which keeps its
   digits when the other is very far. */
static Vec crossing_of(Vec a, double height_a, Vec b, double height_b) {
  if (fabs(height_a) > fabs(height_b)) return crossing_of(b, height_b, a, height_a);
  return vec_lerp(a, b, height_a / (height_a - height_b));
}

bool r2i_clip_rings(Memory *memory, RingList *rings, Vec origin, Vec direction) {
  RingList clipped = {0};
  for (int i = 0; i < rings->ends.count; i++) {
    r2_ring ring = ring_at(rings, i);
    if (!reserve_ring(memory, &clipped, 2 * ring.count)) {
      free_rings(memory, &clipped);
      return false;
    }
    for (int end = 0, start = ring.count - 1; end < ring.count; start = end++) {
      Vec a = ring.points[start], b = ring.points[end];
      double height_a = vec_cross(direction, vec_sub(a, origin)), height_b = vec_cross(direction, vec_sub(b, origin));
      if ((height_a < 0) != (height_b < 0)) array_push(clipped.points, crossing_of(a, height_a, b, height_b));
      if (height_b >= 0) array_push(clipped.points, b);
    }
    if (clipped.points.count > ring_start(&clipped, clipped.ends.count)) end_ring(&clipped);
  }
  free_rings(memory, rings);
  *rings = clipped;
  return true;
}
