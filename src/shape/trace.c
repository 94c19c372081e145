/* From edges that meet only at their ends to the rings of a result. A scan line gives each edge the winding numbers
   above it. An edge is on the boundary if the rule fills just one of its sides, and is then followed with that side on
   its left. */
#include "base/sort.h"
#include "shape/overlay.h"
#include "shape/scan_line.h"

/* What the scan knows of an edge, beside its ScanEdge. Edges that coincide have become one. */
typedef struct Edge {
  int windings[2]; /* above it; until the scan reaches it, only by how much they exceed those below it */
  bool is_solid_above, is_boundary;
  int next;  /* on the boundary, the edge that follows */
  int floor; /* a boundary edge of the region below its left end, which the scan met earlier; or NONE */
  int outer; /* the outer ring of its part; NONE until it has been followed */
} Edge;

typedef struct Tracer {
  const Overlay *overlay;
  FillRule *is_solid;
  Traced *traced;
  Vertices vertices;
  ScanLine line;
  Edge *edges; /* by left end, then from bottom to top */
  int edge_count;
  SortEntry *order; /* scratch, with room for the edges twice */
  int *list;        /* scratch, with room for the edges: those around a vertex, or the vertices of a path */
  int *places;      /* for each vertex, its place in the path, or NONE */
} Tracer;

static int ends_lower(const void *context, const void *a, const void *b) {
  const Vec *points = context;
  uint64_t first = ((const SortEntry *)a)->key, second = ((const SortEntry *)b)->key;
  return orientation(points[first >> 32], points[(uint32_t)first], points[(uint32_t)second]) > 0;
}

static void merge_edges(Tracer *tracer) {
  const OverlayEdges *given = &tracer->overlay->edges;
  const int *ends = tracer->vertices.of_ends.items;
  SortEntry *order = tracer->order;
  for (int i = 0; i < given->count; i++) {
    int from = ends[2 * i], to = ends[2 * i + 1];
    order[i] = (SortEntry){(uint64_t)min_i(from, to) << 32 | (uint64_t)max_i(from, to), i};
  }
  r2i_sort_entries(order, order + given->count, given->count);
  for (int first = 0, end = 0; first < given->count; first = end) {
    while (end < given->count && order[end].key >> 32 == order[first].key >> 32) end++;
    r2i_sort(order + first, end - first, sizeof *order, ends_lower, tracer->vertices.points.items);
  }
  for (int i = 0; i < given->count; i++) {
    if (i == 0 || order[i].key != order[i - 1].key) {
      tracer->line.edges[tracer->edge_count] =
          (ScanEdge){.left = (int)(order[i].key >> 32), .right = (int)(uint32_t)order[i].key};
      tracer->edges[tracer->edge_count++] = (Edge){.outer = NONE};
    }
    int edge = order[i].index;
    tracer->edges[tracer->edge_count - 1].windings[given->items[edge].operand] +=
        ends[2 * edge] < ends[2 * edge + 1] ? 1 : -1;
  }
}

static void wind(Tracer *tracer, int index, int index_below) {
  Edge *edge = &tracer->edges[index];
  Edge below = index_below == NONE ? (Edge){.floor = NONE} : tracer->edges[index_below];
  for (int i = 0; i < 2; i++) edge->windings[i] += below.windings[i];
  edge->is_solid_above = tracer->is_solid(edge->windings[0], edge->windings[1]);
  edge->is_boundary = edge->is_solid_above != below.is_solid_above;
  edge->floor = below.is_boundary ? index_below : below.floor;
}

static int start_of(const Tracer *tracer, int edge) {
  return tracer->edges[edge].is_solid_above ? tracer->line.edges[edge].left : tracer->line.edges[edge].right;
}

/* Clockwise round a vertex, each solid wedge opens at an edge that comes in and closes at one that goes out. Linking
   those two keeps parts that only touch apart. */
static void link_wedges(Tracer *tracer, int vertex, int count) {
  for (int i = 0, before = count - 1; i < count; before = i++)
    if (start_of(tracer, tracer->list[i]) == vertex) tracer->edges[tracer->list[before]].next = tracer->list[i];
}

static void scan(Tracer *tracer) {
  ScanLine *line = &tracer->line;
  for (int vertex = 0, end = 0; vertex < tracer->vertices.points.count; vertex++) {
    int count = 0, first = end;
    r2i_scan_move_to(line, vertex);
    for (int edge = r2i_scan_take(line); edge != NONE; edge = r2i_scan_take(line))
      if (tracer->edges[edge].is_boundary) tracer->list[count++] = edge;
    for (; end < tracer->edge_count && line->edges[end].left == vertex; end++) {
      wind(tracer, end, end == first ? line->below : end - 1);
      r2i_scan_put(line, end);
    }
    for (int edge = end - 1; edge >= first; edge--)
      if (tracer->edges[edge].is_boundary) tracer->list[count++] = edge;
    link_wedges(tracer, vertex, count);
    tracer->places[vertex] = NONE;
  }
}

/* Takes the path's vertices from `first` on as a ring, less those along a straight edge. */
static bool add_ring(Tracer *tracer, int first, int end) {
  Memory *memory = tracer->overlay->memory;
  Traced *traced = tracer->traced;
  const Vec *points = tracer->vertices.points.items;
  const int *path = tracer->list;
  if (!reserve_ring(memory, &traced->rings, end - first) || !array_reserve_doubling(memory, traced->outers, 1))
    return false;
  for (int i = first, before = end - 1; i < end; before = i++) {
    tracer->places[path[i]] = NONE;
    if (orientation(points[path[before]], points[path[i]], points[path[i + 1 < end ? i + 1 : first]]) != 0)
      array_push(traced->rings.points, from_grid(tracer->overlay, points[path[i]]));
  }
  end_ring(&traced->rings);
  array_push(traced->outers, NONE);
  return true;
}

/* Follows the boundary from its lowest leftmost edge, which is an outer ring's if the solid is above it. Wherever the
   path meets itself, a hole touches: the loop between is a ring of its own. */
static bool follow(Tracer *tracer, int first_edge) {
  Edge *edges = tracer->edges;
  IntArray *outers = &tracer->traced->outers;
  int first_ring = outers->count, outer = NONE, length = 0, edge = first_edge;
  if (!edges[first_edge].is_solid_above) outer = edges[edges[first_edge].floor].outer;
  do {
    int vertex = start_of(tracer, edge);
    tracer->places[vertex] = length;
    tracer->list[length++] = vertex;
    edge = edges[edge].next;
    int place = tracer->places[start_of(tracer, edge)];
    if (place == NONE) continue;
    if (outer == NONE && place == 0) outer = outers->count;
    if (!add_ring(tracer, place, length)) return false;
    length = place;
  } while (edge != first_edge);
  for (int ring = first_ring; ring < outers->count; ring++) outers->items[ring] = outer;
  for (; edges[edge].outer == NONE; edge = edges[edge].next) edges[edge].outer = outer;
  return true;
}

static bool trace(Tracer *tracer) {
  merge_edges(tracer);
  scan(tracer);
  for (int i = 0; i < tracer->edge_count; i++)
    if (tracer->edges[i].is_boundary && tracer->edges[i].outer == NONE && !follow(tracer, i)) return false;
  return true;
}

bool r2i_trace(const Overlay *overlay, FillRule *is_solid, Traced *traced) {
  size_t count = (size_t)overlay->edges.count;
  Tracer tracer = {.overlay = overlay, .is_solid = is_solid, .traced = traced};
  /* In closed rings there are no more vertices than edges. */
  tracer.order = r2i_allocate(overlay->memory,
                              count * (2 * sizeof(SortEntry) + sizeof(ScanEdge) + sizeof(Edge) + 2 * sizeof(int)));
  bool done = tracer.order && r2i_find_vertices(overlay->memory, &overlay->edges, &tracer.vertices);
  if (done) {
    tracer.line = empty_scan_line(tracer.vertices.points.items, (ScanEdge *)(tracer.order + 2 * count));
    tracer.edges = (Edge *)(tracer.line.edges + count);
    tracer.list = (int *)(tracer.edges + count);
    tracer.places = tracer.list + count;
    done = trace(&tracer);
  }
  free_vertices(overlay->memory, &tracer.vertices);
  r2i_free(overlay->memory, tracer.order);
  return done;
}
