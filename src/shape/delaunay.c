/* The scan line leaves fans of thin triangles, whose bounding boxes would all overlap. Lawson's edge flips turn them
   into the Delaunay triangulation, whose triangles are compact.

   On a long fan the flips take quadratic time. So if a first round of them does not finish, short ears (triangles of
   two consecutive border edges) are cut off all round the border, then longer ones from what is left, and so on, as in
   Kirkpatrick's hierarchy. That takes linear time, and leaves few long diagonals to flip. */
#include "shape/mesh.h"
#include "shape/orientation.h"

/* The budgets of the two rounds, in flips per half-edge. An unfinished mesh is still valid, only less compact. */
enum { FIRST_FLIPS = 1, LAST_FLIPS = 16 };
enum { MAX_DIAGONALS_AT_AN_EAR = 12, MIN_EARS_AROUND = 32 };

/* Each round of cut_ears allows ears this much longer than the last. */
#define EAR_GROWTH 1.5
/* A diagonal is flipped if the two angles opposite it add up to more than pi. Within this relative error of pi, the
   four points count as on one circle, and the shorter diagonal wins. */
#define COCIRCULAR 1e-7

static bool can_flip(const Mesh *mesh, int side) {
  int twin = mesh->sides[side].twin;
  Vec left = start_of(mesh, mesh->sides[side].previous), right = start_of(mesh, mesh->sides[twin].previous);
  return orientation(left, start_of(mesh, side), right) > 0 && orientation(right, start_of(mesh, twin), left) > 0;
}

/* The angle at `apex` from one point to another, as a vector that is not of unit length. */
static Vec angle_at(Vec apex, Vec from, Vec to) {
  return vec(vec_dot(vec_sub(from, apex), vec_sub(to, apex)), vec_cross(vec_sub(from, apex), vec_sub(to, apex)));
}

static bool is_better_flipped(const Mesh *mesh, int side) {
  int twin = mesh->sides[side].twin;
  Vec start = start_of(mesh, side), end = start_of(mesh, twin);
  Vec left = start_of(mesh, mesh->sides[side].previous), right = start_of(mesh, mesh->sides[twin].previous);
  Vec a = angle_at(left, start, end), b = angle_at(right, end, start);
  double sine_of_sum = a.y * b.x + a.x * b.y, doubt = COCIRCULAR * (fabs(a.y * b.x) + fabs(a.x * b.y));
  if (sine_of_sum > doubt) return false;
  if (sine_of_sum >= -doubt && distance_squared(left, right) >= distance_squared(start, end)) return false;
  return can_flip(mesh, side);
}

static void flip(HalfEdge *sides, int side) {
  int twin = sides[side].twin;
  HalfEdge near = sides[side], far = sides[twin];
  sides[side].point = sides[far.previous].point;
  sides[twin].point = sides[near.previous].point;
  link_triangle(sides, side, near.previous, far.next);
  link_triangle(sides, twin, far.previous, near.next);
}

/* A ring buffer of the diagonals to test, each named by the lower of its two half-edges. */
typedef struct Queue {
  SortEntry *places;
  int first, count;
} Queue;

static void enqueue(Mesh *mesh, Queue *queue, int side) {
  side = min_i(side, mesh->sides[side].twin);
  if (side == NONE || mesh->sides[side].is_queued) return;
  mesh->sides[side].is_queued = true;
  int place = queue->first + queue->count++;
  queue->places[place < mesh->count ? place : place - mesh->count].index = side;
}

static int dequeue(Mesh *mesh, Queue *queue) {
  int side = queue->places[queue->first].index;
  queue->first = queue->first + 1 < mesh->count ? queue->first + 1 : 0;
  queue->count--;
  mesh->sides[side].is_queued = false;
  return side;
}

/* Returns whether it finished. */
static bool flip_diagonals(Mesh *mesh, int flips_per_side) {
  HalfEdge *sides = mesh->sides;
  Queue queue = {mesh->order, 0, 0};
  for (int i = 0; i < mesh->count; i++) enqueue(mesh, &queue, i);
  int64_t left = (int64_t)flips_per_side * mesh->count;
  while (queue.count > 0) {
    int side = dequeue(mesh, &queue), twin = sides[side].twin;
    if (left == 0 || !is_better_flipped(mesh, side)) continue;
    flip(sides, side);
    left--;
    int around[] = {sides[side].next, sides[side].previous, sides[twin].next, sides[twin].previous};
    for (int i = 0; i < COUNT_OF(around); i++) enqueue(mesh, &queue, around[i]);
  }
  return left > 0;
}

/* The border's next side, or NONE if many diagonals lie between. */
static int next_on_border(const HalfEdge *sides, int side) {
  side = sides[side].next;
  for (int diagonals = 0; !sides[side].is_border; side = sides[sides[side].twin].next)
    if (++diagonals > MAX_DIAGONALS_AT_AN_EAR) return NONE;
  return side;
}

/* Flips away the diagonals at the end of a border side. Returns whether they all went. */
static bool clear_corner(Mesh *mesh, int side) {
  HalfEdge *sides = mesh->sides;
  for (int spoke = sides[side].next; !sides[spoke].is_border;) {
    if (can_flip(mesh, spoke)) {
      flip(sides, spoke);
      spoke = sides[side].next;
    } else {
      spoke = sides[sides[spoke].twin].next;
    }
  }
  return sides[sides[side].next].is_border;
}

/* Returns the side that takes the place of this one and the next on the border, or this one if there is no
   short ear. */
static int cut_ear(Mesh *mesh, int side, double longest_squared) {
  HalfEdge *sides = mesh->sides;
  int next = next_on_border(sides, side);
  if (next == NONE) return side;
  Vec from = start_of(mesh, side), to = end_of(mesh, next);
  if (distance_squared(from, to) > longest_squared || orientation(from, start_of(mesh, next), to) <= 0) return side;
  if (!clear_corner(mesh, side) || sides[sides[next].next].is_border) return side;
  int base = sides[sides[next].next].twin;
  sides[side].is_border = sides[next].is_border = false;
  sides[base].is_border = true;
  return base;
}

static void cut_ears(Mesh *mesh) {
  SortEntry *border = mesh->order;
  int count = 0;
  double length = 0;
  for (int i = 0; i < mesh->count; i++) {
    if (mesh->sides[i].twin != NONE) continue;
    mesh->sides[i].is_border = true;
    border[count++].index = i;
    length += sqrt(distance_squared(start_of(mesh, i), end_of(mesh, i)));
  }
  double longest = 2 * length / count;
  while (longest < length / MIN_EARS_AROUND) {
    int kept = 0;
    for (int i = 0; i < count; i++)
      if (mesh->sides[border[i].index].is_border)
        border[kept++].index = cut_ear(mesh, border[i].index, longest * longest);
    count = kept;
    longest *= EAR_GROWTH;
  }
}

void r2i_make_delaunay(Mesh *mesh) {
  if (flip_diagonals(mesh, FIRST_FLIPS)) return;
  cut_ears(mesh);
  flip_diagonals(mesh, LAST_FLIPS);
}
