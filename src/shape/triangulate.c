/* A scan line stops at each point, by x and then by y. Crossings are found between neighbours (Shamos and Hoey), and
   the winding number above each edge tells solid from empty. */
#include "shape/triangulate.h"

#include "base/compiler.h"
#include "base/sort.h"
#include "shape/front.h"
#include "shape/points.h"
#include "shape/scan_line.h"

/* Overlapping collinear edges are each handled at every other's end, so without a limit the work would be quadratic. */
enum { MAX_EDGES_ON_ONE_LINE = 8 };

/* What the scan knows of an edge, beside its ScanEdge. */
typedef struct Edge {
  int step;    /* in the winding number, going up through it */
  int winding; /* above it */
  Front front; /* of the interval above it, where the winding is 1 */
} Edge;

typedef struct Scan {
  Memory *memory;
  Rings rings;
  Edge *edges;
  int *previous;
  ScanLine line;
  IntArray arriving, leaving; /* the edges at the present point, from bottom to top */
  int point;
  Fronts fronts;
  Flaw winding_flaw; /* reported only if no crossing is found, which would make the clearer message */
} Scan;

static Vec here(const Scan *scan) { return scan->rings.points[scan->point]; }

static bool push_edge(Scan *scan, IntArray *list, int edge) {
  if (!array_reserve_more(scan->memory, *list, 1)) return false;
  array_push(*list, edge);
  return true;
}

static bool leave_if_it_goes_on(Scan *scan, int edge) {
  return vec_equal(scan->rings.points[scan->line.edges[edge].right], here(scan)) ||
         push_edge(scan, &scan->leaving, edge);
}

/* 1 where the second leaves above the first. */
static int turn_between(const Scan *scan, int first, int second) {
  return side_of_edge(&scan->line, first, scan->line.edges[second].right);
}

/* Edges on one line step down before they step up, so that the interval between them is never solid. */
static int leaves_below(const void *context, const void *a, const void *b) {
  const Scan *scan = context;
  int first = *(const int *)a, second = *(const int *)b, turn = turn_between(scan, first, second);
  if (turn != 0) return turn > 0;
  int step_first = scan->edges[first].step, step_second = scan->edges[second].step;
  return step_first != step_second ? step_first < step_second : first < second;
}

/* An edge that passes through the point is listed both as arriving and as leaving. */
static bool gather_edges(Scan *scan, const SortEntry *points, int count) {
  scan->arriving.count = scan->leaving.count = 0;
  for (int edge = r2i_scan_take(&scan->line); edge != NONE; edge = r2i_scan_take(&scan->line)) {
    if (!push_edge(scan, &scan->arriving, edge) || !leave_if_it_goes_on(scan, edge)) return false;
  }
  for (int i = 0; i < count; i++) {
    int point = points[i].index;
    if (!leave_if_it_goes_on(scan, point) || !leave_if_it_goes_on(scan, scan->previous[point])) return false;
  }
  r2i_sort(scan->leaving.items, scan->leaving.count, sizeof(int), leaves_below, scan);
  return r2i_reserve_fronts(scan->memory, &scan->fronts, scan->arriving.count + scan->leaving.count + 3);
}

static bool is_solid_above(const Scan *scan, int edge) {
  return edge != NONE && scan->edges[edge].winding == 1 && scan->winding_flaw.kind == FLAW_NONE;
}

/* Brings the fronts around the arriving edges up to the point. Returns the one above the point, if that is solid. */
static Front close_intervals(Scan *scan, int below) {
  Edge *edges = scan->edges;
  Front above = {NONE, NONE, NONE};
  if (scan->arriving.count == 0)
    return is_solid_above(scan, below) ? r2i_split_front(&scan->fronts, &edges[below].front, scan->point) : above;
  for (int i = 0; i < scan->arriving.count; below = scan->arriving.items[i++])
    if (is_solid_above(scan, below)) r2i_extend_front_up(&scan->fronts, &edges[below].front, scan->point);
  if (!is_solid_above(scan, below)) return above;
  above = edges[below].front;
  r2i_extend_front_down(&scan->fronts, &above, scan->point);
  return above;
}

static Flaw wind_leaving_edges(Scan *scan, int below) {
  const int *leaving = scan->leaving.items;
  int winding = below == NONE ? 0 : scan->edges[below].winding;
  for (int i = 0, bundle = 1; i < scan->leaving.count; i++) {
    winding += scan->edges[leaving[i]].step;
    scan->edges[leaving[i]].winding = winding;
    bool has_width = i + 1 == scan->leaving.count || turn_between(scan, leaving[i], leaving[i + 1]) != 0;
    if (bundle > MAX_EDGES_ON_ONE_LINE) return (Flaw){FLAW_RETRACED, leaving[i], NONE, here(scan)};
    if (has_width && winding != 0 && winding != 1 && scan->winding_flaw.kind == FLAW_NONE)
      scan->winding_flaw = (Flaw){FLAW_WINDING, leaving[i], NONE, here(scan)};
    bundle = has_width ? 1 : bundle + 1;
  }
  return (Flaw){0};
}

static void open_intervals(Scan *scan, int below, Front above) {
  Edge *edges = scan->edges;
  if (scan->leaving.count == 0 && is_solid_above(scan, below))
    edges[below].front = r2i_join_fronts(&scan->fronts, edges[below].front, above);
  for (int i = 0; i < scan->leaving.count; i++) {
    int edge = scan->leaving.items[i];
    if (is_solid_above(scan, edge))
      edges[edge].front = i + 1 < scan->leaving.count ? r2i_start_front(&scan->fronts, scan->point) : above;
  }
}

static bool straddles(const Scan *scan, int edge, int other) {
  return side_of_edge(&scan->line, other, scan->line.edges[edge].left) *
             side_of_edge(&scan->line, other, scan->line.edges[edge].right) <
         0;
}

static Flaw find_crossing(const Scan *scan, int lower, int upper) {
  if (lower == NONE || upper == NONE || !straddles(scan, lower, upper) || !straddles(scan, upper, lower))
    return (Flaw){0};
  return (Flaw){FLAW_CROSSING, min_i(lower, upper), max_i(lower, upper), here(scan)};
}

static Flaw check_new_neighbours(const Scan *scan, int below, int above) {
  if (scan->leaving.count == 0) return find_crossing(scan, below, above);
  Flaw flaw = find_crossing(scan, below, scan->leaving.items[0]);
  return flaw.kind != FLAW_NONE ? flaw : find_crossing(scan, scan->leaving.items[scan->leaving.count - 1], above);
}

/* Handles the next position: `points` are all the rings' points that are there. */
static Flaw stop_at(Scan *scan, const SortEntry *points, int count) {
  scan->point = points[0].index;
  r2i_scan_move_to(&scan->line, scan->point);
  int below = scan->line.below, above = scan->line.above;
  if (!gather_edges(scan, points, count)) return (Flaw){.kind = FLAW_NO_MEMORY};
  Front front_above = close_intervals(scan, below);
  Flaw flaw = wind_leaving_edges(scan, below);
  if (flaw.kind != FLAW_NONE) return flaw;
  open_intervals(scan, below, front_above);
  for (int i = 0; i < scan->leaving.count; i++) r2i_scan_put(&scan->line, scan->leaving.items[i]);
  return check_new_neighbours(scan, below, above);
}

static void make_edges(Scan *scan) {
  Rings rings = scan->rings;
  for (int i = 0; i < rings.count; i++) {
    int next = rings.next[i];
    bool rightward = point_precedes(rings.points[i], rings.points[next]);
    scan->line.edges[i] = (ScanEdge){.left = rightward ? i : next, .right = rightward ? next : i};
    scan->edges[i] = (Edge){.step = rightward ? 1 : -1};
    scan->previous[next] = i;
  }
}

static Flaw run(Scan *scan, SortEntry *order) {
  const Vec *points = scan->rings.points;
  int count = scan->rings.count;
  r2i_sort_points(points, count, order);
  make_edges(scan);
  for (int first = 0, end = 0; first < count; first = end) {
    while (end < count && vec_equal(points[order[end].index], points[order[first].index])) end++;
    Flaw flaw = stop_at(scan, order + first, end - first);
    if (flaw.kind != FLAW_NONE) return flaw;
  }
  return scan->winding_flaw;
}

Flaw r2i_triangulate(Memory *memory, Rings rings, IntArray *triangles) {
  size_t count = (size_t)rings.count;
  SortEntry *order =
      r2i_allocate(memory, count * (2 * sizeof(SortEntry) + sizeof(Edge) + sizeof(ScanEdge) + sizeof(int)));
  if (!order) return (Flaw){.kind = FLAW_NO_MEMORY};
  Scan scan = {memory, rings, (Edge *)(order + 2 * count), .fronts.points = rings.points};
  scan.line = empty_scan_line(rings.points, (ScanEdge *)(scan.edges + count));
  scan.previous = (int *)(scan.line.edges + count);
  bool has_room = r2i_reserve_fronts(memory, &scan.fronts, 2 * rings.count);
  Flaw flaw = has_room ? run(&scan, order) : (Flaw){.kind = FLAW_NO_MEMORY};
  if (flaw.kind == FLAW_NONE)
    *triangles = scan.fronts.triangles;
  else
    array_free(memory, scan.fronts.triangles);
  array_free(memory, scan.fronts.nodes);
  array_free(memory, scan.arriving);
  array_free(memory, scan.leaving);
  r2i_free(memory, order);
  return flaw;
}
