/* Splits edges until they meet only at their ends, in two rounds.

   Welding recovers what was meant: corners that are within rounding error of each other become one, and an edge bends
   through each corner that is that near it. So shapes that were turned or cut before still share their edges.

   Snap rounding (Greene and Yao; Hobby, "Practical segment intersection with finite precision output", 1999) gives the
   guarantee. The unit square around a grid point is a pixel, and it is hot if it holds a corner or a crossing. Each
   edge is rerouted through the centres of the hot pixels that it passes. The results may overlap exactly, but never
   cross, and none passes through another's end. */
#include "shape/orientation.h"
#include "shape/overlay.h"
#include "shape/points.h"

/* In grid steps: more than both rounds can bring two edges together by. Edges farther apart are left alone. */
#define REACH (8 * WELD_DISTANCE)
/* In grid steps: twice the greatest error of a computed crossing, which is a few roundings of a number below 2^45. */
#define CROSSING_ERROR 0.0625

/* A point that an edge is to pass through. */
typedef struct Waypoint {
  double rank, tie_rank; /* its order along the edge */
  Vec point;
} Waypoint;

typedef struct Noding {
  Overlay *overlay;
  Backend backend;
  r2_status status; /* of a visitor that stopped its search */
  int tests_left;
  Tree tree; /* over `edges` or over `vertices` */
  ARRAY(TreeItem) items;
  OverlayEdges edges;    /* those that come within REACH of another */
  OverlayEdges rerouted; /* what they become in this round */
  Vertices vertices;
  IntArray marks; /* for an edge, whether it is within REACH of another; for a vertex, the one that it is welded to */
  ARRAY(Waypoint) waypoints;
  int subject; /* the edge or vertex whose neighbours are being visited */
} Noding;

static bool reserve_failed(Noding *noding) {
  noding->status = out_of_memory(noding->overlay->error);
  return false;
}

/* Long edges side by side all have overlapping boxes, and then the work is quadratic. */
static bool may_test(Noding *noding) {
  if (noding->tests_left-- > 0) return true;
  noding->status = FAIL(noding->overlay->error, R2_LIMIT,
                        "over %d pairs of edges have overlapping bounds, but that is the limit; use fewer long edges",
                        R2_MAX_CUT_PAIRS);
  return false;
}

static Box box_of(Vec a, Vec b, double margin) {
  return box_around(aabb_grown((r2_aabb){vec_min(a, b), vec_max(a, b)}, margin));
}

static r2_status build_tree(Noding *noding) {
  bool built = r2i_tree_build(noding->overlay->memory, &noding->tree, noding->items.items, noding->items.count);
  return built ? R2_OK : out_of_memory(noding->overlay->error);
}

static r2_status start_items(Noding *noding, int count) {
  noding->items.count = 0;
  return array_reserve(noding->overlay->memory, noding->items, count) ? R2_OK : out_of_memory(noding->overlay->error);
}

static r2_status search(Noding *noding, int subject, Box box, TreeVisitor *visit) {
  noding->subject = subject;
  return CALL_KERNEL(noding->backend, r2i_tree_overlap)(&noding->tree, box, visit, noding) ? R2_OK : noding->status;
}

/* Visits the neighbours of each edge in turn, so each pair comes twice. */
static r2_status visit_edge_pairs(Noding *noding, const OverlayEdges *edges, double margin, TreeVisitor *visit) {
  TRY(start_items(noding, edges->count));
  for (int i = 0; i < edges->count; i++)
    array_push(noding->items, (TreeItem){box_of(edges->items[i].from, edges->items[i].to, margin), i});
  TRY(build_tree(noding));
  for (int i = 0; i < edges->count; i++)
    TRY(search(noding, i, box_of(edges->items[i].from, edges->items[i].to, margin), visit));
  return R2_OK;
}

static r2_status start_marks(Noding *noding, int count, int mark) {
  if (!array_reserve(noding->overlay->memory, noding->marks, count)) return out_of_memory(noding->overlay->error);
  for (noding->marks.count = 0; noding->marks.count < count;) array_push(noding->marks, mark);
  return R2_OK;
}

/* ---- Setting aside the edges that meet nothing, which are nearly all when a crater is cut from a landscape ---- */

static bool straddles(const OverlayEdge *edge, const OverlayEdge *line) {
  return orientation(line->from, line->to, edge->from) * orientation(line->from, line->to, edge->to) < 0;
}

static bool is_end_of(Vec point, const OverlayEdge *edge) {
  return vec_equal(point, edge->from) || vec_equal(point, edge->to);
}

static bool edges_cross(const OverlayEdge *a, const OverlayEdge *b) {
  return !is_end_of(a->from, b) && !is_end_of(a->to, b) && straddles(a, b) && straddles(b, a);
}

/* Its ends do not count. */
static bool is_near(Vec point, const OverlayEdge *edge, double distance) {
  if (is_end_of(point, edge)) return false;
  Vec way = way_to_segment(point, edge->from, edge->to);
  return vec_dot(way, way) <= distance * distance;
}

static bool mark_if_close(void *context, int other) {
  Noding *noding = context;
  if (other <= noding->subject) return true;
  const OverlayEdge *a = &noding->overlay->edges.items[noding->subject], *b = &noding->overlay->edges.items[other];
  int *marks = noding->marks.items;
  if (!(marks[noding->subject] && marks[other]) &&
      (is_near(a->from, b, REACH) || is_near(a->to, b, REACH) || is_near(b->from, a, REACH) ||
       is_near(b->to, a, REACH) || edges_cross(a, b)))
    marks[noding->subject] = marks[other] = true;
  return may_test(noding);
}

static r2_status take_close_edges(Noding *noding) {
  OverlayEdges *all = &noding->overlay->edges;
  TRY(start_marks(noding, all->count, false));
  TRY(visit_edge_pairs(noding, all, REACH, mark_if_close));
  int kept = 0;
  for (int i = 0; i < all->count; i++) {
    if (!array_reserve_doubling(noding->overlay->memory, noding->edges, 1))
      return out_of_memory(noding->overlay->error);
    if (noding->marks.items[i])
      array_push(noding->edges, all->items[i]);
    else
      all->items[kept++] = all->items[i];
  }
  all->count = kept;
  return R2_OK;
}

/* ---- Rerouting ---- */

static bool add_waypoint(Noding *noding, Waypoint waypoint) {
  if (!array_reserve_doubling(noding->overlay->memory, noding->waypoints, 1)) return reserve_failed(noding);
  array_push(noding->waypoints, waypoint);
  return true;
}

static int waypoint_precedes(const void *context, const void *first, const void *second) {
  (void)context;
  const Waypoint *a = first, *b = second;
  return a->rank != b->rank ? a->rank < b->rank : a->tie_rank < b->tie_rank;
}

/* Replaces each edge by a path through the vertices that `visit` makes its waypoints. */
static r2_status reroute(Noding *noding, double margin, TreeVisitor *visit) {
  Overlay *overlay = noding->overlay;
  for (int i = 0; i < noding->edges.count; i++) {
    OverlayEdge edge = noding->edges.items[i];
    noding->waypoints.count = 0;
    if (vec_equal(edge.from, edge.to)) continue;
    TRY(search(noding, i, box_of(edge.from, edge.to, margin), visit));
    int count = noding->waypoints.count;
    r2i_sort(noding->waypoints.items, count, sizeof(Waypoint), waypoint_precedes, NULL);
    TRY(r2i_check_edge_count(overlay->error, (int64_t)overlay->edges.count + noding->rerouted.count + count + 1));
    if (!array_reserve_doubling(overlay->memory, noding->rerouted, count + 1)) return out_of_memory(overlay->error);
    for (int j = 0; j < count; edge.from = noding->waypoints.items[j++].point)
      array_push(noding->rerouted, (OverlayEdge){edge.from, noding->waypoints.items[j].point, edge.operand});
    array_push(noding->rerouted, edge);
  }
  OverlayEdges old = noding->edges;
  noding->edges = noding->rerouted;
  noding->rerouted = old;
  noding->rerouted.count = 0;
  return R2_OK;
}

static r2_status index_vertices(Noding *noding) {
  Vertices *vertices = &noding->vertices;
  if (!r2i_find_vertices(noding->overlay->memory, &noding->edges, vertices))
    return out_of_memory(noding->overlay->error);
  TRY(start_items(noding, vertices->points.count));
  for (int i = 0; i < vertices->points.count; i++)
    array_push(noding->items, (TreeItem){box_of(vertices->points.items[i], vertices->points.items[i], 0), i});
  return build_tree(noding);
}

/* ---- Welding ---- */

static bool weld_if_near(void *context, int other) {
  Noding *noding = context;
  const Vec *points = noding->vertices.points.items;
  if (noding->marks.items[other] == NONE && points_within(points[other], points[noding->subject], WELD_DISTANCE))
    noding->marks.items[other] = noding->subject;
  return may_test(noding);
}

static bool pass_if_near(void *context, int vertex) {
  Noding *noding = context;
  const OverlayEdge *edge = &noding->edges.items[noding->subject];
  Vec point = noding->vertices.points.items[vertex];
  if (noding->marks.items[vertex] != vertex || !is_near(point, edge, WELD_DISTANCE)) return may_test(noding);
  return add_waypoint(noding,
                      (Waypoint){vec_dot(vec_sub(point, edge->from), vec_sub(edge->to, edge->from)), vertex, point});
}

static r2_status weld(Noding *noding) {
  TRY(index_vertices(noding));
  const Vec *points = noding->vertices.points.items;
  TRY(start_marks(noding, noding->vertices.points.count, NONE));
  const int *targets = noding->marks.items, *ends = noding->vertices.of_ends.items;
  for (int i = 0; i < noding->vertices.points.count; i++)
    if (targets[i] == NONE) TRY(search(noding, i, box_of(points[i], points[i], WELD_DISTANCE), weld_if_near));
  for (int i = 0; i < noding->edges.count; i++) {
    noding->edges.items[i].from = points[targets[ends[2 * i]]];
    noding->edges.items[i].to = points[targets[ends[2 * i + 1]]];
  }
  return reroute(noding, WELD_DISTANCE, pass_if_near);
}

/* ---- Snap rounding ---- */

/* A crossing is noted as an edge of no length, which makes it a vertex. Where its error leaves its pixel in doubt, all
   the candidates are noted: more hot pixels do no harm. */
static bool note_crossing(void *context, int other) {
  Noding *noding = context;
  if (other <= noding->subject) return true;
  const OverlayEdge *a = &noding->edges.items[noding->subject], *b = &noding->edges.items[other];
  if (!edges_cross(a, b)) return may_test(noding);
  double start = r2i_accurate_cross(b->from, b->to, a->from), end = r2i_accurate_cross(b->from, b->to, a->to);
  Vec point = vec_lerp(a->from, a->to, start / (start - end));
  noding->status = r2i_check_edge_count(noding->overlay->error, 2 * (int64_t)noding->rerouted.count);
  if (noding->status != R2_OK) return false;
  if (!array_reserve_doubling(noding->overlay->memory, noding->rerouted, 4)) return reserve_failed(noding);
  Vec low = vec(floor(point.x + 0.5 - CROSSING_ERROR), floor(point.y + 0.5 - CROSSING_ERROR));
  for (int i = 0; i < 4; i++) {
    Vec pixel = vec_add(low, vec(i & 1, i >> 1));
    if (pixel.x <= point.x + 0.5 + CROSSING_ERROR && pixel.y <= point.y + 0.5 + CROSSING_ERROR)
      array_push(noding->rerouted, (OverlayEdge){pixel, pixel, 0});
  }
  return true;
}

/* A pixel includes its lower and left sides, so of its corners only the lower left one. */
static bool passes_pixel(const OverlayEdge *edge, Vec center) {
  if (!aabbs_overlap((r2_aabb){center, center},
                     (r2_aabb){vec_min(edge->from, edge->to), vec_max(edge->from, edge->to)}))
    return false;
  bool is_rising = (edge->to.x > edge->from.x) == (edge->to.y > edge->from.y);
  Vec across = vec(is_rising ? -0.5 : 0.5, 0.5);
  int lower = orientation(edge->from, edge->to, vec_sub(center, across));
  return lower * orientation(edge->from, edge->to, vec_add(center, across)) < 0 || (lower == 0 && !is_rising);
}

static bool pass_if_hot(void *context, int vertex) {
  Noding *noding = context;
  const OverlayEdge *edge = &noding->edges.items[noding->subject];
  Vec center = noding->vertices.points.items[vertex];
  if (is_end_of(center, edge) || !passes_pixel(edge, center)) return may_test(noding);
  return add_waypoint(noding, (Waypoint){fabs(center.x - edge->from.x), fabs(center.y - edge->from.y), center});
}

static bool move_edges(Memory *memory, OverlayEdges *to, OverlayEdges *from) {
  if (!array_reserve_more(memory, *to, from->count)) return false;
  for (int i = 0; i < from->count; i++) array_push(*to, from->items[i]);
  from->count = 0;
  return true;
}

static r2_status snap_round(Noding *noding) {
  TRY(visit_edge_pairs(noding, &noding->edges, 0, note_crossing));
  if (!move_edges(noding->overlay->memory, &noding->edges, &noding->rerouted))
    return out_of_memory(noding->overlay->error);
  TRY(index_vertices(noding));
  return reroute(noding, 0, pass_if_hot);
}

static r2_status run(Noding *noding) {
  Overlay *overlay = noding->overlay;
  TRY(take_close_edges(noding));
  if (noding->edges.count == 0) return R2_OK;
  TRY(weld(noding));
  TRY(snap_round(noding));
  return move_edges(overlay->memory, &overlay->edges, &noding->edges) ? R2_OK : out_of_memory(overlay->error);
}

r2_status r2i_node_edges(Overlay *overlay) {
  Memory *memory = overlay->memory;
  Noding noding = {.overlay = overlay, .backend = r2i_backend(), .tests_left = R2_MAX_CUT_PAIRS};
  r2_status status = run(&noding);
  r2i_tree_free(memory, &noding.tree);
  array_free(memory, noding.items);
  array_free(memory, noding.edges);
  array_free(memory, noding.rerouted);
  free_vertices(memory, &noding.vertices);
  array_free(memory, noding.marks);
  array_free(memory, noding.waypoints);
  return status;
}
