/* The triangles are made compact, and then each diagonal goes whose two sides are convex together (Hertel and
   Mehlhorn). */
#include "shape/partition.h"

#include "shape/mesh.h"
#include "shape/orientation.h"

#include <string.h>

static void build_sides(Mesh *mesh, const int *triangles) {
  Side *sides = mesh->sides;
  SortEntry *order = mesh->order;
  for (int i = 0; i < mesh->count; i++) sides[i] = (Side){.point = triangles[i], .twin = NONE};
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

/* The corners of a side's cell, apart from the side's own ends. Too many, where the cell has too many sides to count.
 */
static int far_corners(const Mesh *mesh, int side) {
  enum { MOST_SIDES = 4 * MOST_CORNERS_OF_A_PART };
  int corners = 0, walked = 0;
  for (int at = mesh->sides[mesh->sides[side].next].next; at != side; at = mesh->sides[at].next) {
    if (++walked > MOST_SIDES) return MOST_SIDES;
    corners += starts_at_corner(mesh, at);
  }
  return corners;
}

/* Two diagonals in one face would hide the point between them, where the boundary touches: a ray could hit it there. */
static bool may_join(const Mesh *mesh, int before, int after, Bend bend) {
  if (bend != BEND_STRAIGHT) return bend == BEND_CONVEX;
  return mesh->sides[before].twin == NONE || mesh->sides[after].twin == NONE;
}

static void remove_if_inessential(Mesh *mesh, int side) {
  Side *sides = mesh->sides;
  Side near = sides[side], far = sides[near.twin];
  Bend at_start = bend_between(mesh, near.previous, far.next), at_end = bend_between(mesh, far.previous, near.next);
  if (!may_join(mesh, near.previous, far.next, at_start) || !may_join(mesh, far.previous, near.next, at_end)) return;
  if (at_start + at_end + far_corners(mesh, side) + far_corners(mesh, near.twin) > MOST_CORNERS_OF_A_PART) return;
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

/* Sides in a straight line make one face. */
static void take_cell(Mesh *mesh, int first, Partition *partition) {
  Side *sides = mesh->sides;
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

static bool take_cells(Memory *memory, Mesh *mesh, Partition *partition) {
  if (!array_reserve(memory, partition->corners, mesh->count) ||
      !array_reserve(memory, partition->starts, mesh->count / 3 + 1) ||
      !array_reserve(memory, partition->covers, mesh->count / 3))
    return false;
  array_push(partition->starts, 0);
  for (int i = 0; i < mesh->count; i++)
    if (mesh->sides[i].point != NONE) take_cell(mesh, i, partition);
  return true;
}

bool r2i_partition(Memory *memory, const Vec *points, IntArray triangles, Partition *partition) {
  size_t count = (size_t)triangles.count;
  SortEntry *order = r2i_allocate(memory, count * (2 * sizeof(SortEntry) + sizeof(Side)));
  if (!order) return false;
  Mesh mesh = {points, (Side *)(order + 2 * count), triangles.count, order};
  build_sides(&mesh, triangles.items);
  r2i_make_delaunay(&mesh);
  remove_diagonals(&mesh);
  bool taken = take_cells(memory, &mesh, partition);
  r2i_free(memory, order);
  return taken;
}

void r2i_free_partition(Memory *memory, Partition *partition) {
  array_free(memory, partition->corners);
  array_free(memory, partition->starts);
  array_free(memory, partition->covers);
}
