/* A concave outline with holes: its rings are tidied, cut into triangles, and merged into convex pieces. */
#include "shape/partition.h"
#include "shape/points.h"
#include "shape/triangulate.h"

#include <stdio.h>

/* A point that is off a line by less than this share of its coordinates' size is on it, but for rounding. */
#define ROUNDING (8 * DBL_EPSILON)

/* Each repair by bend_to_touch costs a new triangulation, so both their number and their total work are limited. */
enum { MAX_POINTS_RESCANNED = 2000000, MAX_REPAIRS = 256 };

typedef struct Outline {
  Memory memory;
  const r2_shape_def *def;
  double size, tolerance;
  bool is_verbatim;    /* points are not dropped for being near their neighbours, or nearly in line with them */
  ARRAY(Vec) vertices; /* the outer ring, with the points that lie along its edges */
  ARRAY(Vec) points;
  IntArray next, rings; /* for each point; ring 0 is the outer one, and the holes count from 1 */
  IntArray triangles;
  Partition partition;
} Outline;

typedef struct RingName {
  char text[24];
} RingName;

static RingName ring_name(int ring) {
  RingName name = {"the outline"};
  if (ring > 0) (void)snprintf(name.text, sizeof name.text, "hole %d", ring);
  return name;
}

static r2_status check_rings(const r2_shape_def *def, int *total, r2_error *error) {
  TRY(check_not_negative(error, "hole_count", def->hole_count));
  if (def->hole_count > 0) TRY(check_given(error, "holes", def->holes));
  *total = 0;
  for (int ring = 0; ring <= def->hole_count; ring++) {
    TRY(r2i_check_points(error, ring == 0 ? "points" : ring_name(ring).text, outline_ring(def, ring), 3,
                         R2_MAX_POINTS));
    *total += outline_ring(def, ring).count;
    if (*total > R2_MAX_POINTS)
      return FAIL(error, R2_LIMIT, "the outline and its holes have over %d points, which is the limit", R2_MAX_POINTS);
  }
  return R2_OK;
}

static bool lies_on(Vec point, Vec start, Vec end, double tolerance) {
  Vec way = way_to_segment(point, start, end);
  return vec_dot(way, way) <= tolerance * tolerance;
}

/* Points along a straight edge would only make slivers. Returns the number kept. */
static int without_straight_points(Vec *points, int count) {
  int kept = 0;
  for (int i = 0; i < count; i++) {
    Vec before = points[kept > 0 ? kept - 1 : count - 1], after = points[i + 1 < count ? i + 1 : 0];
    double tolerance = ROUNDING * (taxicab_length(before) + taxicab_length(after));
    if (vec_equal(before, after) || !lies_on(points[i], before, after, tolerance)) points[kept++] = points[i];
  }
  return kept;
}

static r2_status add_ring(Outline *outline, int ring, r2_error *error) {
  int first = outline->points.count;
  Vec *points = outline->points.items + first;
  int count = r2i_copy_distinct_points(points, outline_ring(outline->def, ring),
                                       outline->is_verbatim ? 0 : outline->tolerance, true);
  if ((r2i_twice_area(points, count) < 0) == (ring == 0)) r2i_reverse_points(points, count);
  for (int i = 0; ring == 0 && i < count; i++) array_push(outline->vertices, points[i]);
  if (count >= 3 && !outline->is_verbatim) count = without_straight_points(points, count);
  if (count < 3)
    return FAIL(error, R2_INVALID, "the points of %s are collinear or all the same, but must enclose an area",
                ring_name(ring).text);
  outline->points.count += count;
  for (int i = 0; i < count; i++) {
    array_push(outline->next, first + (i + 1) % count);
    array_push(outline->rings, ring);
  }
  return R2_OK;
}

static Vec edge_start(const Outline *outline, int edge) { return outline->points.items[edge]; }
static Vec edge_end(const Outline *outline, int edge) { return outline->points.items[outline->next.items[edge]]; }

/* Repairs a crossing that is only rounding error: if an end of `other` lies on `edge`, it becomes a corner
   of `edge`. */
static bool bend_to_touch(Outline *outline, int edge, int other) {
  Vec ends[] = {edge_start(outline, other), edge_end(outline, other)};
  for (int i = 0; i < COUNT_OF(ends); i++) {
    if (!lies_on(ends[i], edge_start(outline, edge), edge_end(outline, edge), outline->tolerance)) continue;
    int next = outline->next.items[edge], ring = outline->rings.items[edge];
    outline->next.items[edge] = outline->points.count;
    array_push(outline->points, ends[i]);
    array_push(outline->next, next);
    array_push(outline->rings, ring);
    return true;
  }
  return false;
}

static Flaw triangulate(Outline *outline) {
  int affordable = min_i(MAX_REPAIRS, MAX_POINTS_RESCANNED / max_i(outline->points.count, 1));
  for (int repairs_left = outline->is_verbatim ? 0 : affordable;; repairs_left--) {
    Rings rings = {outline->points.items, outline->next.items, outline->points.count};
    Flaw flaw = r2i_triangulate(&outline->memory, rings, &outline->triangles);
    if (flaw.kind != FLAW_CROSSING || repairs_left == 0) return flaw;
    if (!bend_to_touch(outline, flaw.edge, flaw.other_edge) && !bend_to_touch(outline, flaw.other_edge, flaw.edge))
      return flaw;
  }
}

typedef struct EdgeText {
  char text[192];
} EdgeText;

static EdgeText edge_text(const Outline *outline, int edge) {
  EdgeText result;
  (void)snprintf(result.text, sizeof result.text, "the edge of %s between %s and %s",
                 ring_name(outline->rings.items[edge]).text, r2i_point_text(edge_start(outline, edge)).text,
                 r2i_point_text(edge_end(outline, edge)).text);
  return result;
}

static r2_status refuse(const Outline *outline, Flaw flaw, r2_error *error) {
  if (flaw.kind == FLAW_NO_MEMORY) return out_of_memory(error);
  if (flaw.kind == FLAW_CROSSING)
    return FAIL(error, R2_INVALID, "%s crosses %s, but edges may only touch; r2.outlines takes any rings",
                edge_text(outline, flaw.edge).text, edge_text(outline, flaw.other_edge).text);
  if (flaw.kind == FLAW_RETRACED)
    return FAIL(error, R2_INVALID, "%s is retraced again and again, but edges must not pile up on one line",
                edge_text(outline, flaw.edge).text);
  int ring = outline->rings.items[flaw.edge];
  PointText where = r2i_point_text(flaw.where);
  if (ring > 0)
    return FAIL(error, R2_INVALID,
                "hole %d is outside the outline, within another hole or crossed at %s, but holes must lie in the solid",
                ring, where.text);
  return FAIL(error, R2_INVALID,
              "the outline crosses %s near %s, but edges may only touch; r2.outlines takes any rings",
              outline->def->hole_count > 0 ? "itself or a hole" : "itself", where.text);
}

static r2_status check_area(const Outline *outline, r2_error *error) {
  const int *triangles = outline->triangles.items;
  const Vec *points = outline->points.items;
  double doubled = 0;
  for (int i = 0; i < outline->triangles.count; i += 3)
    doubled += r2i_twice_area((Vec[]){points[triangles[i]], points[triangles[i + 1]], points[triangles[i + 2]]}, 3);
  if (doubled > outline->tolerance * outline->size) return R2_OK;
  return FAIL(error, R2_INVALID, "the outline has no area%s, but must have some; use chain for a line",
              outline->def->hole_count > 0 ? " outside its holes" : ": its points are collinear or retraced");
}

static r2_status add_rings(Outline *outline, r2_error *error) {
  outline->vertices.count = outline->points.count = outline->next.count = outline->rings.count = 0;
  for (int ring = 0; ring <= outline->def->hole_count; ring++) TRY(add_ring(outline, ring, error));
  return R2_OK;
}

/* Tidying moves edges by a hair, which can make sound rings cross where they come that close. So rings that fail get a
   second try just as they were given. Cutting relies on this. */
static r2_status make_triangles(Outline *outline, r2_error *error) {
  TRY(add_rings(outline, error));
  Flaw flaw = triangulate(outline);
  if (flaw.kind == FLAW_NONE) return R2_OK;
  r2_status status = refuse(outline, flaw, error);
  if (flaw.kind == FLAW_NO_MEMORY) return status;
  outline->is_verbatim = true;
  TRY(add_rings(outline, error));
  flaw = triangulate(outline);
  return flaw.kind == FLAW_NONE ? R2_OK : flaw.kind == FLAW_NO_MEMORY ? out_of_memory(error) : status;
}

static r2_status build(Outline *outline, int point_count, r2_shape **shape, r2_error *error) {
  Memory *memory = &outline->memory;
  Partition *partition = &outline->partition;
  int room = point_count + MAX_REPAIRS;
  if (!array_reserve(memory, outline->vertices, outline->def->point_count) ||
      !array_reserve(memory, outline->points, room) || !array_reserve(memory, outline->next, room) ||
      !array_reserve(memory, outline->rings, room))
    return out_of_memory(error);
  TRY(make_triangles(outline, error));
  TRY(check_area(outline, error));
  if (!r2i_partition(memory, outline->points.items, outline->triangles, partition)) return out_of_memory(error);
  TRY(check_piece_count(error, partition->covers.count));
  Draft draft = {.corners = partition->corners.items,
                 .starts = partition->starts.items,
                 .piece_count = partition->covers.count,
                 .covers = partition->covers.items,
                 .vertices = outline->vertices.items,
                 .vertex_count = outline->vertices.count};
  return r2i_assemble(outline->def, &draft, shape, error);
}

r2_status r2i_make_outline(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  int point_count;
  TRY(check_rings(def, &point_count, error));
  double size = longer_side(r2i_bounds_of_points(def->points, def->point_count));
  Outline outline = {.memory = {def->allocator, 0}, .def = def, .size = size, .tolerance = size * NEGLIGIBLE};
  r2_status status = build(&outline, point_count, shape, error);
  array_free(&outline.memory, outline.vertices);
  array_free(&outline.memory, outline.points);
  array_free(&outline.memory, outline.next);
  array_free(&outline.memory, outline.rings);
  array_free(&outline.memory, outline.triangles);
  r2i_free_partition(&outline.memory, &outline.partition);
  return status;
}

int r2i_copy_outline_ring(const r2_shape *shape, int ring, Vec *points) {
  Placement placement;
  (void)r2i_placement(NULL, &shape->def.transform, &placement);
  double size = longer_side(shape->bounds) / placement.scale;
  int count = r2i_copy_distinct_points(points, outline_ring(&shape->def, ring), ROUNDING * size, true);
  if (r2i_twice_area(points, count) < 0) r2i_reverse_points(points, count);
  for (int i = 0; i < count; i++) points[i] = placed(placement, points[i]);
  return count;
}

int r2_shape_hole_count(const r2_shape *shape) { return shape ? shape->def.hole_count : 0; }

r2_status r2_shape_hole(const r2_shape *shape, int hole, r2_vec *points, int *count, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_hole(shape, hole, points, count, error));
  TRY(check_given(error, "shape", shape));
  if (hole < 0 || hole >= shape->def.hole_count)
    return FAIL(error, R2_INVALID, "hole is %d, but the shape has %d, counted from 0", hole, shape->def.hole_count);
  TRY(check_given(error, "count", count));
  *count = points ? r2i_copy_outline_ring(shape, hole + 1, points) : shape->def.holes[hole].count;
  return R2_OK;
}
