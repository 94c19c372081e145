/* Hertel and Mehlhorn's convex decomposition: after the triangles are made compact, each diagonal is removed if the two
   polygons beside it make one convex polygon. */
#include "shape/partition.h"

#include "shape/mesh.h"
#include "shape/orientation.h"

#include <string.h>

static void build_sides(Mesh *mesh, const int *triangles) {
  HalfEdge *sides = mesh->sides;
  SortEntry *order = mesh->order;
  for (int i = 0; i < mesh->count; i++) sides[i] = (HalfEdge){.point = triangles[i], .twin = NONE};
  for (int i = 0; i < mesh->count; i += 3) link_triangle(sides, i, i + 1, i + 2);
  for (int i = 0; i < mesh->count; i++) {
    int start = sides[i].point, end = sides[sides[i].next].point;
    order[i] = (SortEntry){(uint64_t)min_i(start, end) << 32 | (uint64_t)max_i(start, end), i};
  }
  r2i_sort_entries(order, order + mesh->count, mesh->count);
  for (int i = 1; i < mesh->count; i++) {
    if (order[i].key != order[i - 1].key) continue;
    sides[order[i].index].twin = order[i - 1].index;
    sides[order[i - 1].index].twin = order[i].index;
  }
}

typedef enum Bend { BEND_REFLEX = -1, BEND_STRAIGHT, BEND_CONVEX } Bend;

/* Where one side ends and another starts. */
static Bend bend_between(const Mesh *mesh, int before, int after) {
  Vec from = start_of(mesh, before), corner = start_of(mesh, after), to = end_of(mesh, after);
  int turn = orientation(from, corner, to);
  return turn == 0 && vec_dot(vec_sub(corner, from), vec_sub(to, corner)) < 0 ? BEND_REFLEX : (Bend)turn;
}

static bool starts_at_corner(const Mesh *mesh, int side) {
  return bend_between(mesh, mesh->sides[side].previous, side) == BEND_CONVEX;
}

/* Counts the corners of a half-edge's polygon, apart from its own two ends. It gives up on a polygon with very many
   collinear edges, and returns a count that forbids merging. */
static int far_corners(const Mesh *mesh, int side) {
  enum { MAX_SIDES = 4 * MAX_PIECE_CORNERS };
  int corners = 0, walked = 0;
  for (int at = mesh->sides[mesh->sides[side].next].next; at != side; at = mesh->sides[at].next) {
    if (++walked > MAX_SIDES) return MAX_SIDES;
    corners += starts_at_corner(mesh, at);
  }
  return corners;
}

/* Two collinear diagonals must not become one face. The outline touches the point between them, and a ray could hit
   the face there, since only a face's ends can be marked as internal. */
static bool may_merge(const Mesh *mesh, int before, int after, Bend bend) {
  if (bend != BEND_STRAIGHT) return bend == BEND_CONVEX;
  return mesh->sides[before].twin == NONE || mesh->sides[after].twin == NONE;
}

static void remove_if_inessential(Mesh *mesh, int side) {
  HalfEdge *sides = mesh->sides;
  HalfEdge near = sides[side], far = sides[near.twin];
  Bend at_start = bend_between(mesh, near.previous, far.next), at_end = bend_between(mesh, far.previous, near.next);
  if (!may_merge(mesh, near.previous, far.next, at_start) || !may_merge(mesh, far.previous, near.next, at_end)) return;
  if (at_start + at_end + far_corners(mesh, side) + far_corners(mesh, near.twin) > MAX_PIECE_CORNERS) return;
  link_sides(sides, near.previous, far.next);
  link_sides(sides, far.previous, near.next);
  sides[side].point = sides[near.twin].point = NONE;
}

/* The longest go first. */
static void remove_diagonals(Mesh *mesh) {
  int count = 0;
  for (int i = 0; i < mesh->count; i++) {
    if (mesh->sides[i].twin < i) continue;
    float length = (float)distance_squared(start_of(mesh, i), end_of(mesh, i));
    uint32_t bits;
    memcpy(&bits, &length, sizeof bits);
    mesh->order[count++] = (SortEntry){~bits, i};
  }
  r2i_sort_entries(mesh->order, mesh->order + count, count);
  for (int i = 0; i < count; i++) remove_if_inessential(mesh, mesh->order[i].index);
}

/* Moves one polygon from the mesh to the partition. Collinear half-edges become one face. */
static void take_piece(Mesh *mesh, int first, Partition *partition) {
  HalfEdge *sides = mesh->sides;
  while (!starts_at_corner(mesh, first)) first = sides[first].next;
  unsigned starts = 0, ends = 0, face = 0;
  int side = first;
  do {
    array_push(partition->corners, start_of(mesh, side));
    starts |= (unsigned)(sides[side].twin != NONE) << face;
    while (!starts_at_corner(mesh, sides[side].next)) side = sides[side].next;
    ends |= (unsigned)(sides[side].twin != NONE) << face++;
    side = sides[side].next;
  } while (side != first);
  array_push(partition->starts, partition->corners.count);
  array_push(partition->covers, (Cover){(uint8_t)starts, (uint8_t)ends});
  for (; sides[side].point != NONE; side = sides[side].next) sides[side].point = NONE;
}

static bool take_pieces(Memory *memory, Mesh *mesh, Partition *partition) {
  if (!array_reserve(memory, partition->corners, mesh->count) ||
      !array_reserve(memory, partition->starts, mesh->count / 3 + 1) ||
      !array_reserve(memory, partition->covers, mesh->count / 3))
    return false;
  array_push(partition->starts, 0);
  for (int i = 0; i < mesh->count; i++)
    if (mesh->sides[i].point != NONE) take_piece(mesh, i, partition);
  return true;
}

bool r2i_partition(Memory *memory, const Vec *points, IntArray triangles, Partition *partition) {
  size_t count = (size_t)triangles.count;
  SortEntry *order = r2i_allocate(memory, count * (2 * sizeof(SortEntry) + sizeof(HalfEdge)));
  if (!order) return false;
  Mesh mesh = {points, (HalfEdge *)(order + 2 * count), triangles.count, order};
  build_sides(&mesh, triangles.items);
  r2i_make_delaunay(&mesh);
  remove_diagonals(&mesh);
  bool taken = take_pieces(memory, &mesh, partition);
  r2i_free(memory, order);
  return taken;
}

void r2i_free_partition(Memory *memory, Partition *partition) {
  array_free(memory, partition->corners);
  array_free(memory, partition->starts);
  array_free(memory, partition->covers);
}
