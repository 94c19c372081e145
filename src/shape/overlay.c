#include "shape/overlay.h"

#include "base/trig.h"
#include "shape/points.h"

/* Leaves 8 of a double's bits spare, for half steps and for the rounding error of a crossing. */
enum { GRID_BITS = 44 };

r2_status r2i_check_edge_count(r2_error *error, int64_t count) {
  if (count <= R2_MAX_CUT_EDGES) return R2_OK;
  return FAIL(error, R2_LIMIT, "there are over %d edges, counting the parts of those that cross, but that is the limit",
              R2_MAX_CUT_EDGES);
}

static Vec in_whole_steps(Vec point, double step) {
  return vec(nearest_integer(point.x / step), nearest_integer(point.y / step));
}

static void choose_grid(Overlay *overlay, const RingList operands[2]) {
  r2_aabb bounds = {{DBL_MAX, DBL_MAX}, {-DBL_MAX, -DBL_MAX}};
  for (int i = 0; i < 2; i++)
    if (operands[i].points.count > 0)
      bounds = aabb_union(bounds, r2i_bounds_of_points(operands[i].points.items, operands[i].points.count));
  Vec farthest = vec_max(vec_neg(bounds.min), bounds.max);
  int exponent;
  (void)frexp(max_d(R2_MIN_SIZE, max_d(farthest.x, farthest.y)), &exponent);
  overlay->step = ldexp(1, exponent - GRID_BITS);
  overlay->center = in_whole_steps(vec_scale(vec_add(bounds.min, bounds.max), 0.5), overlay->step);
}

static void add_ring(Overlay *overlay, r2_ring ring, int operand) {
  for (int end = 0, start = ring.count - 1; end < ring.count; start = end++) {
    Vec from = vec_sub(in_whole_steps(ring.points[start], overlay->step), overlay->center);
    Vec to = vec_sub(in_whole_steps(ring.points[end], overlay->step), overlay->center);
    if (!vec_equal(from, to)) array_push(overlay->edges, (OverlayEdge){from, to, operand});
  }
}

r2_status r2i_overlay(Overlay *overlay, const RingList operands[2]) {
  int count = operands[0].points.count + operands[1].points.count;
  TRY(r2i_check_edge_count(overlay->error, count));
  if (!array_reserve(overlay->memory, overlay->edges, count)) return out_of_memory(overlay->error);
  choose_grid(overlay, operands);
  for (int operand = 0; operand < 2; operand++)
    for (int i = 0; i < operands[operand].ends.count; i++) add_ring(overlay, ring_at(&operands[operand], i), operand);
  return r2i_node_edges(overlay);
}

bool r2i_find_vertices(Memory *memory, const OverlayEdges *edges, Vertices *vertices) {
  int count = 2 * edges->count;
  if (!array_reserve(memory, vertices->points, count) || !array_reserve(memory, vertices->of_ends, count)) return false;
  SortEntry *order = r2i_allocate(memory, (size_t)count * (2 * sizeof *order + sizeof(Vec)));
  if (!order) return false;
  Vec *ends = (Vec *)(order + 2 * count);
  for (int i = 0; i < count; i++) ends[i] = i % 2 ? edges->items[i / 2].to : edges->items[i / 2].from;
  r2i_sort_points(ends, count, order);
  vertices->points.count = 0;
  vertices->of_ends.count = count;
  for (int i = 0; i < count; i++) {
    Vec point = ends[order[i].index];
    if (i == 0 || !vec_equal(point, ends[order[i - 1].index])) array_push(vertices->points, point);
    vertices->of_ends.items[order[i].index] = vertices->points.count - 1;
  }
  r2i_free(memory, order);
  return true;
}
