/* The sweep stops at each point, by x and then by y. Crossings are found between neighbours (Shamos and Hoey), and
   the winding number above each edge tells solid from empty. */
#include "shape/triangulate.h"

#include "base/compiler.h"
#include "base/sort.h"
#include "shape/front.h"
#include "shape/orientation.h"
#include "shape/points.h"

#include <string.h>

/* Each edge of such a bundle is cut at every other's end, so without a limit the work would be quadratic. */
enum { MOST_EDGES_ON_ONE_LINE = 8 };

/* The edges that the sweep line crosses form a treap, from bottom to top. */
typedef struct Edge {
  int left, right; /* points */
  int children[2];
  int step;    /* in the winding number, going up through it */
  int winding; /* above it */
  Front front; /* of the gap above it, where the winding is 1 */
} Edge;

typedef struct Sweep {
  Memory *memory;
  Rings rings;
  Edge *edges;
  int *previous;
  int root;
  IntArray arriving, leaving; /* the edges at the present point, from bottom to top */
  int point;
  Fronts fronts;
  Flaw winding_flaw; /* held back, since a crossing that causes it makes the better message */
} Sweep;

/* The finaliser of MurmurHash3. */
static uint32_t priority(int edge) {
  uint32_t bits = (uint32_t)edge;
  bits = (bits ^ bits >> 16) * 0x85EBCA6BU;
  bits = (bits ^ bits >> 13) * 0xC2B2AE35U;
  return bits ^ bits >> 16;
}

/* 1 where the point is above the edge. */
static int side_of(const Sweep *sweep, int edge, int point) {
  const Vec *points = sweep->rings.points;
  Vec right = points[sweep->edges[edge].right];
  if (vec_equal(right, points[point])) return 0;
  return orientation(points[sweep->edges[edge].left], right, points[point]);
}

/* Takes out of `tree`, and returns, the edges for which the present point's side is at least `least_side`. */
static int split_off_lower(Sweep *sweep, int *tree, int least_side) {
  int lower = NONE, edge = *tree, *ends[2] = {tree, &lower};
  while (edge != NONE) {
    int is_lower = side_of(sweep, edge, sweep->point) >= least_side;
    *ends[is_lower] = edge;
    ends[is_lower] = &sweep->edges[edge].children[is_lower];
    edge = *ends[is_lower];
  }
  *ends[0] = *ends[1] = NONE;
  return lower;
}

static int join(Edge *edges, int lower, int upper) {
  int root = NONE, *end = &root, trees[2] = {upper, lower};
  while (trees[0] != NONE && trees[1] != NONE) {
    int is_lower = priority(trees[1]) > priority(trees[0]);
    *end = trees[is_lower];
    end = &edges[*end].children[is_lower];
    trees[is_lower] = *end;
  }
  *end = trees[trees[0] == NONE];
  return root;
}

static int outermost(const Edge *edges, int tree, int upward) {
  while (tree != NONE && edges[tree].children[upward] != NONE) tree = edges[tree].children[upward];
  return tree;
}

static int take_lowest(Edge *edges, int *tree) {
  while (edges[*tree].children[0] != NONE) tree = &edges[*tree].children[0];
  int lowest = *tree;
  *tree = edges[lowest].children[1];
  return lowest;
}

static Vec here(const Sweep *sweep) { return sweep->rings.points[sweep->point]; }

static bool push_edge(Sweep *sweep, IntArray *list, int edge) {
  if (!array_reserve_more(sweep->memory, *list, 1)) return false;
  array_push(*list, edge);
  return true;
}

static bool leave_if_it_goes_on(Sweep *sweep, int edge) {
  return vec_equal(sweep->rings.points[sweep->edges[edge].right], here(sweep)) ||
         push_edge(sweep, &sweep->leaving, edge);
}

/* 1 where the second leaves above the first. */
static int turn_between(const Sweep *sweep, int first, int second) {
  return side_of(sweep, first, sweep->edges[second].right);
}

/* Edges on one line step down before they step up, so that the gap between them is never solid. */
static int leaves_below(const void *context, const void *a, const void *b) {
  const Sweep *sweep = context;
  int first = *(const int *)a, second = *(const int *)b, turn = turn_between(sweep, first, second);
  if (turn != 0) return turn > 0;
  int step_first = sweep->edges[first].step, step_second = sweep->edges[second].step;
  return step_first != step_second ? step_first < step_second : first < second;
}

/* `through` holds the edges that reach the point; one that goes on both arrives and leaves. */
static bool gather_edges(Sweep *sweep, int through, const SortEntry *points, int count) {
  sweep->arriving.count = sweep->leaving.count = 0;
  while (through != NONE) {
    int edge = take_lowest(sweep->edges, &through);
    if (!push_edge(sweep, &sweep->arriving, edge) || !leave_if_it_goes_on(sweep, edge)) return false;
  }
  for (int i = 0; i < count; i++) {
    int point = points[i].index;
    if (!leave_if_it_goes_on(sweep, point) || !leave_if_it_goes_on(sweep, sweep->previous[point])) return false;
  }
  r2i_sort(sweep->leaving.items, sweep->leaving.count, sizeof(int), leaves_below, sweep);
  return r2i_reserve_fronts(sweep->memory, &sweep->fronts, sweep->arriving.count + sweep->leaving.count + 3);
}

static bool is_solid_above(const Sweep *sweep, int edge) {
  return edge != NONE && sweep->edges[edge].winding == 1 && sweep->winding_flaw.kind == FLAW_NONE;
}

/* Brings the fronts around the arriving edges up to the point. Returns the one above the point, if that is solid. */
static Front close_gaps(Sweep *sweep, int below) {
  Edge *edges = sweep->edges;
  Front above = {NONE, NONE, NONE};
  if (sweep->arriving.count == 0)
    return is_solid_above(sweep, below) ? r2i_split_front(&sweep->fronts, &edges[below].front, sweep->point) : above;
  for (int i = 0; i < sweep->arriving.count; below = sweep->arriving.items[i++])
    if (is_solid_above(sweep, below)) r2i_extend_front_up(&sweep->fronts, &edges[below].front, sweep->point);
  if (!is_solid_above(sweep, below)) return above;
  above = edges[below].front;
  r2i_extend_front_down(&sweep->fronts, &above, sweep->point);
  return above;
}

static Flaw wind_leaving_edges(Sweep *sweep, int below) {
  const int *leaving = sweep->leaving.items;
  int winding = below == NONE ? 0 : sweep->edges[below].winding;
  for (int i = 0, bundle = 1; i < sweep->leaving.count; i++) {
    winding += sweep->edges[leaving[i]].step;
    sweep->edges[leaving[i]].winding = winding;
    bool has_width = i + 1 == sweep->leaving.count || turn_between(sweep, leaving[i], leaving[i + 1]) != 0;
    if (bundle > MOST_EDGES_ON_ONE_LINE) return (Flaw){FLAW_RETRACED, leaving[i], NONE, here(sweep)};
    if (has_width && winding != 0 && winding != 1 && sweep->winding_flaw.kind == FLAW_NONE)
      sweep->winding_flaw = (Flaw){FLAW_WINDING, leaving[i], NONE, here(sweep)};
    bundle = has_width ? 1 : bundle + 1;
  }
  return (Flaw){0};
}

static void open_gaps(Sweep *sweep, int below, Front above) {
  Edge *edges = sweep->edges;
  if (sweep->leaving.count == 0 && is_solid_above(sweep, below))
    edges[below].front = r2i_join_fronts(&sweep->fronts, edges[below].front, above);
  for (int i = 0; i < sweep->leaving.count; i++) {
    int edge = sweep->leaving.items[i];
    if (is_solid_above(sweep, edge))
      edges[edge].front = i + 1 < sweep->leaving.count ? r2i_start_front(&sweep->fronts, sweep->point) : above;
  }
}

static bool straddles(const Sweep *sweep, int edge, int other) {
  return side_of(sweep, other, sweep->edges[edge].left) * side_of(sweep, other, sweep->edges[edge].right) < 0;
}

static Flaw find_crossing(const Sweep *sweep, int lower, int upper) {
  if (lower == NONE || upper == NONE || !straddles(sweep, lower, upper) || !straddles(sweep, upper, lower))
    return (Flaw){0};
  return (Flaw){FLAW_CROSSING, min_i(lower, upper), max_i(lower, upper), here(sweep)};
}

static Flaw check_new_neighbours(const Sweep *sweep, int below, int above) {
  if (sweep->leaving.count == 0) return find_crossing(sweep, below, above);
  Flaw flaw = find_crossing(sweep, below, sweep->leaving.items[0]);
  return flaw.kind != FLAW_NONE ? flaw : find_crossing(sweep, sweep->leaving.items[sweep->leaving.count - 1], above);
}

/* For the rings' points that are at one place. */
static Flaw stop_at(Sweep *sweep, const SortEntry *points, int count) {
  Edge *edges = sweep->edges;
  sweep->point = points[0].index;
  int upper = sweep->root, lower = split_off_lower(sweep, &upper, 1), through = split_off_lower(sweep, &upper, 0);
  int below = outermost(edges, lower, 1), above = outermost(edges, upper, 0);
  if (!gather_edges(sweep, through, points, count)) return (Flaw){.kind = FLAW_NO_MEMORY};
  Front front_above = close_gaps(sweep, below);
  Flaw flaw = wind_leaving_edges(sweep, below);
  if (flaw.kind != FLAW_NONE) return flaw;
  open_gaps(sweep, below, front_above);
  for (int i = 0; i < sweep->leaving.count; i++) {
    int edge = sweep->leaving.items[i];
    edges[edge].children[0] = edges[edge].children[1] = NONE;
    lower = join(edges, lower, edge);
  }
  sweep->root = join(edges, lower, upper);
  return check_new_neighbours(sweep, below, above);
}

/* Bits that sort as the numbers do. */
static uint64_t sort_key(double value) {
  uint64_t bits;
  memcpy(&bits, &value, sizeof bits);
  return bits >> 63 ? ~bits : bits | UINT64_C(1) << 63;
}

/* `order` has room for the points twice. */
static void sort_points(Rings rings, SortEntry *order) {
  for (int i = 0; i < rings.count; i++) order[i] = (SortEntry){sort_key(rings.points[i].y), i};
  r2i_sort_entries(order, order + rings.count, rings.count);
  for (int i = 0; i < rings.count; i++) order[i].key = sort_key(rings.points[order[i].index].x);
  r2i_sort_entries(order, order + rings.count, rings.count);
}

static void make_edges(Sweep *sweep) {
  Rings rings = sweep->rings;
  for (int i = 0; i < rings.count; i++) {
    int next = rings.next[i];
    bool rightward = point_precedes(rings.points[i], rings.points[next]);
    sweep->edges[i] = (Edge){.left = rightward ? i : next, .right = rightward ? next : i, .step = rightward ? 1 : -1};
    sweep->previous[next] = i;
  }
}

static Flaw run(Sweep *sweep, SortEntry *order) {
  const Vec *points = sweep->rings.points;
  int count = sweep->rings.count;
  sort_points(sweep->rings, order);
  make_edges(sweep);
  for (int first = 0, end = 0; first < count; first = end) {
    while (end < count && vec_equal(points[order[end].index], points[order[first].index])) end++;
    Flaw flaw = stop_at(sweep, order + first, end - first);
    if (flaw.kind != FLAW_NONE) return flaw;
  }
  return sweep->winding_flaw;
}

Flaw r2i_triangulate(Memory *memory, Rings rings, IntArray *triangles) {
  size_t count = (size_t)rings.count;
  SortEntry *order = r2i_allocate(memory, count * (2 * sizeof(SortEntry) + sizeof(Edge) + sizeof(int)));
  if (!order) return (Flaw){.kind = FLAW_NO_MEMORY};
  Sweep sweep = {memory, rings, (Edge *)(order + 2 * count), .root = NONE, .fronts.points = rings.points};
  sweep.previous = (int *)(sweep.edges + count);
  bool has_room = r2i_reserve_fronts(memory, &sweep.fronts, 2 * rings.count);
  Flaw flaw = has_room ? run(&sweep, order) : (Flaw){.kind = FLAW_NO_MEMORY};
  if (flaw.kind == FLAW_NONE)
    *triangles = sweep.fronts.triangles;
  else
    array_free(memory, sweep.fronts.triangles);
  array_free(memory, sweep.fronts.nodes);
  array_free(memory, sweep.arriving);
  array_free(memory, sweep.leaving);
  r2i_free(memory, order);
  return flaw;
}
