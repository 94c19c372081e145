/* The public cutting calls: each makes two sets of rings, overlays them, and turns the traced parts into shapes. */
#include "shape/draft.h"
#include "shape/list.h"
#include "shape/overlay.h"
#include "shape/points.h"

#include <stdio.h>

typedef struct Cut {
  Memory memory;
  r2_error *error;
  RingList operands[2];
  Overlay overlay;
} Cut;

/* The pieces of a tile map may overlap, so a winding number may pass 1. */
static bool in_first_only(int first, int second) { return first > 0 && second <= 0; }
static bool in_either(int first, int second) { return first > 0 || second > 0; }
static bool in_both(int first, int second) { return first > 0 && second > 0; }
static bool is_odd(int first, int second) { return (first + second) % 2 != 0; }

/* ---- From rings to shapes ---- */

typedef struct RingSize {
  double area, perimeter;
} RingSize;

static RingSize size_of(r2_ring ring) {
  RingSize size = {r2i_twice_area(ring.points, ring.count) / 2, 0};
  for (int end = 0, start = ring.count - 1; end < ring.count; start = end++)
    size.perimeter += vec_length(vec_sub(ring.points[end], ring.points[start]));
  return size;
}

static bool is_sliver(RingSize size, double min_width) { return fabs(size.area) <= size.perimeter * min_width; }

/* Whether no corner is dented in by more than `tolerance`. */
static bool is_convex(r2_ring ring, double tolerance) {
  for (int i = 0, before = ring.count - 1; i < ring.count; before = i++) {
    Vec in = vec_sub(ring.points[i], ring.points[before]),
        out = vec_sub(ring.points[(i + 1) % ring.count], ring.points[i]);
    if (vec_cross(in, out) < -tolerance * (taxicab_length(in) + taxicab_length(out))) return false;
  }
  return true;
}

/* A convex part becomes a polygon, which is a single piece, unless that would change its area: a hull leaves out nearly
   flat corners. */
static r2_status add_as_polygon(const Cut *cut, r2_shape_list *list, r2_shape_def def, RingSize size, bool *added) {
  double tolerance = 2 * cut->overlay.step;
  if (def.hole_count > 0 || def.point_count > R2_MAX_CORNERS || !is_convex(points_of(&def), tolerance)) return R2_OK;
  def.type = R2_HULL;
  TRY(r2i_add_to_list(list, def, cut->error));
  *added = fabs(list->shapes.items[list->shapes.count - 1]->area - size.area) <= tolerance * size.perimeter;
  if (!*added) r2_shape_release(list->shapes.items[--list->shapes.count]);
  return R2_OK;
}

/* `members` lists the part's rings under the key of its outer one. `holes` is scratch for as many. */
static r2_status add_part(const Cut *cut, r2_shape_list *list, const RingList *rings, const SortEntry *members,
                          int count, r2_ring *holes) {
  r2_ring outer = ring_at(rings, (int)members->key);
  RingSize size = size_of(outer);
  double extent = longer_side(r2i_bounds_of_points(outer.points, outer.count));
  double min_width = max_d(WELD_DISTANCE * cut->overlay.step, NEGLIGIBLE * extent);
  r2_shape_def def = r2_default_shape_def(R2_OUTLINE);
  def.points = outer.points;
  def.point_count = outer.count;
  def.holes = holes;
  for (int i = 0; i < count; i++) {
    r2_ring hole = ring_at(rings, members[i].index);
    if (hole.points == outer.points) continue;
    RingSize hole_size = size_of(hole);
    if (is_sliver(hole_size, min_width)) continue;
    holes[def.hole_count++] = hole;
    size = (RingSize){size.area + hole_size.area, size.perimeter + hole_size.perimeter};
  }
  if (extent < R2_MIN_SIZE || is_sliver(size, min_width)) return R2_OK;
  bool added = false;
  TRY(add_as_polygon(cut, list, def, size, &added));
  return added ? R2_OK : r2i_add_to_list(list, def, cut->error);
}

static r2_status add_parts(Cut *cut, r2_shape_list *list, const Traced *traced) {
  int count = traced->outers.count;
  SortEntry *order = r2i_allocate(&cut->memory, (size_t)count * (2 * sizeof(SortEntry) + sizeof(r2_ring)));
  if (!order) return out_of_memory(cut->error);
  for (int i = 0; i < count; i++) order[i] = (SortEntry){(uint64_t)traced->outers.items[i], i};
  r2i_sort_entries(order, order + count, count);
  r2_status status = R2_OK;
  for (int first = 0, end = 0; first < count && status == R2_OK; first = end) {
    while (end < count && order[end].key == order[first].key) end++;
    status = add_part(cut, list, &traced->rings, order + first, end - first, (r2_ring *)(order + 2 * count));
  }
  r2i_free(&cut->memory, order);
  return status;
}

static r2_status take_parts(Cut *cut, FillRule *rule, r2_shape_list **parts) {
  r2_shape_list *list;
  TRY(r2i_new_shape_list(cut->memory.allocator, &list, cut->error));
  Traced traced = {0};
  r2_status status =
      r2i_trace(&cut->overlay, rule, &traced) ? add_parts(cut, list, &traced) : out_of_memory(cut->error);
  free_rings(&cut->memory, &traced.rings);
  array_free(&cut->memory, traced.outers);
  return finish_list(status, list, parts);
}

/* ---- The calls ---- */

static r2_status overlay_operands(Cut *cut) {
  cut->overlay = (Overlay){.memory = &cut->memory, .error = cut->error};
  return r2i_overlay(&cut->overlay, cut->operands);
}

static r2_status end_cut(Cut *cut, r2_status status) {
  for (int i = 0; i < 2; i++) free_rings(&cut->memory, &cut->operands[i]);
  array_free(&cut->memory, cut->overlay.edges);
  return status;
}

static r2_status check_operand(r2_error *error, const char *name, const r2_shape *shape) {
  TRY(check_given(error, name, shape));
  if (shape->def.type != R2_SEGMENT && shape->def.type != R2_CHAIN)
    return r2i_check_edge_count(error, shape->vertex_count);
  return FAIL(error, R2_INVALID, "%s is a %s, but must be a shape with an area", name,
              shape->def.type == R2_CHAIN ? "chain" : "segment");
}

/* A box well clear of the shape, counter-clockwise. */
static void box_around_shape(const r2_shape *shape, Vec corners[4]) {
  r2_aabb box = aabb_grown(shape->bounds, longer_side(shape->bounds) + R2_MIN_SIZE);
  corners[0] = box.min;
  corners[1] = vec(box.max.x, box.min.y);
  corners[2] = box.max;
  corners[3] = vec(box.min.x, box.max.y);
}

/* The grid is as fine as the largest coordinate allows, so a huge or distant cutter is first trimmed to where it can
   matter. */
static bool trim_cutter(Cut *cut, const r2_shape *shape) {
  Vec corners[4], direction = vec(1, 0);
  box_around_shape(shape, corners);
  for (int i = 0; i < 4; i++, direction = vec_left(direction))
    if (!r2i_clip_rings(&cut->memory, &cut->operands[1], corners[i], direction)) return false;
  return true;
}

static r2_status combine_in(Cut *cut, const r2_shape *shape, const r2_shape *other, Placement placement, FillRule *rule,
                            r2_shape_list **parts) {
  RingList *cutter = &cut->operands[1];
  if (!r2i_add_boundary(&cut->memory, &cut->operands[0], shape) || !r2i_add_boundary(&cut->memory, cutter, other))
    return out_of_memory(cut->error);
  for (int i = 0; i < cutter->points.count; i++) {
    cutter->points.items[i] = placed(placement, cutter->points.items[i]);
    if (rule == in_either) TRY(check_vec_within(cut->error, "a corner of other", cutter->points.items[i], R2_MAX_SIZE));
  }
  if (rule != in_either && !trim_cutter(cut, shape)) return out_of_memory(cut->error);
  TRY(overlay_operands(cut));
  return take_parts(cut, rule, parts);
}

static r2_status combine(const r2_shape *shape, const r2_shape *other, const r2_transform *transform, FillRule *rule,
                         r2_shape_list **parts, r2_error *error) {
  Placement placement;
  TRY(check_operand(error, "shape", shape));
  TRY(check_operand(error, "other", other));
  TRY(r2i_placement(error, transform, &placement));
  TRY(check_given(error, "parts", parts));
  Cut cut = {.memory = {shape->memory.allocator, 0}, .error = error};
  return end_cut(&cut, combine_in(&cut, shape, other, placement, rule, parts));
}

r2_status r2_shape_subtract(const r2_shape *shape, const r2_shape *other, const r2_transform *transform,
                            r2_shape_list **parts, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_subtract(shape, other, transform, parts, error));
  return combine(shape, other, transform, in_first_only, parts, error);
}

r2_status r2_shape_union(const r2_shape *shape, const r2_shape *other, const r2_transform *transform,
                         r2_shape_list **parts, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_union(shape, other, transform, parts, error));
  return combine(shape, other, transform, in_either, parts, error);
}

r2_status r2_shape_intersect(const r2_shape *shape, const r2_shape *other, const r2_transform *transform,
                             r2_shape_list **parts, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_intersect(shape, other, transform, parts, error));
  return combine(shape, other, transform, in_both, parts, error);
}

/* The cutter is what lies left of the line, of a box around the shape. */
static r2_status split_in(Cut *cut, const r2_shape *shape, Vec start, Vec end, r2_shape_list **left,
                          r2_shape_list **right) {
  RingList *cutter = &cut->operands[1];
  if (!r2i_add_boundary(&cut->memory, &cut->operands[0], shape) || !reserve_ring(&cut->memory, cutter, 4))
    return out_of_memory(cut->error);
  box_around_shape(shape, cutter->points.items);
  cutter->points.count = 4;
  end_ring(cutter);
  if (!r2i_clip_rings(&cut->memory, cutter, start, vec_sub(end, start))) return out_of_memory(cut->error);
  TRY(overlay_operands(cut));
  r2_shape_list *left_parts;
  TRY(take_parts(cut, in_both, &left_parts));
  return finish_list(take_parts(cut, in_first_only, right), left_parts, left);
}

r2_status r2_shape_split(const r2_shape *shape, r2_vec start, r2_vec end, r2_shape_list **left, r2_shape_list **right,
                         r2_error *error) {
  IN_STANDARD_MODE(r2_shape_split(shape, start, end, left, right, error));
  TRY(check_operand(error, "shape", shape));
  TRY(check_point(error, "the start (x1, y1)", start));
  TRY(check_point(error, "the end (x2, y2)", end));
  if (points_within(start, end, R2_MIN_SIZE * NEGLIGIBLE))
    return FAIL(error, R2_INVALID, "the line's points are both %s, but must differ", r2i_point_text(start).text);
  TRY(check_given(error, "left", left));
  TRY(check_given(error, "right", right));
  Cut cut = {.memory = {shape->memory.allocator, 0}, .error = error};
  return end_cut(&cut, split_in(&cut, shape, start, end, left, right));
}

static r2_status fill_in(Cut *cut, const r2_ring *rings, int count, r2_shape_list **parts) {
  RingList *copy = &cut->operands[0];
  for (int i = 0; i < count; i++) {
    if (rings[i].count == 0) continue;
    char name[24];
    (void)snprintf(name, sizeof name, "ring %d", i + 1);
    TRY(r2i_check_points(cut->error, name, rings[i], 0, R2_MAX_CUT_EDGES));
    TRY(r2i_check_edge_count(cut->error, copy->points.count + rings[i].count));
    if (!reserve_ring(&cut->memory, copy, rings[i].count)) return out_of_memory(cut->error);
    for (int j = 0; j < rings[i].count; j++) array_push(copy->points, rings[i].points[j]);
    end_ring(copy);
  }
  TRY(overlay_operands(cut));
  return take_parts(cut, is_odd, parts);
}

r2_status r2_shape_outlines(const r2_ring *rings, int count, const r2_allocator *allocator, r2_shape_list **parts,
                            r2_error *error) {
  IN_STANDARD_MODE(r2_shape_outlines(rings, count, allocator, parts, error));
  TRY(check_not_negative(error, "count", count));
  if (count > 0) TRY(check_given(error, "rings", rings));
  if (allocator) TRY(r2i_check_allocator(error, allocator));
  TRY(check_given(error, "parts", parts));
  Cut cut = {.memory = {allocator ? *allocator : (r2_allocator){0}, 0}, .error = error};
  return end_cut(&cut, fill_in(&cut, rings, count, parts));
}
