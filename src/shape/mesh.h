/* A half-edge mesh of polygons, which start as triangles. A diagonal is an edge that two of them share. */
#pragma once

#include "base/compiler.h"
#include "base/sort.h"
#include "base/vec.h"

/* One side of a polygon, counter-clockwise from `point`. */
typedef struct HalfEdge {
  int point; /* NONE once the side is gone */
  int next, previous;
  int twin; /* the same diagonal, in the polygon beyond; NONE on the boundary */
  bool is_queued;
  bool is_border; /* during cut_ears: it is on the border of the region that has not been cut off */
} HalfEdge;

typedef struct Mesh {
  const Vec *points;
  HalfEdge *sides;
  int count;
  SortEntry *order; /* scratch, with room for the sides twice */
} Mesh;

static inline Vec start_of(const Mesh *mesh, int side) { return mesh->points[mesh->sides[side].point]; }
static inline Vec end_of(const Mesh *mesh, int side) { return start_of(mesh, mesh->sides[side].next); }

static inline void link_sides(HalfEdge *sides, int first, int second) {
  sides[first].next = second;
  sides[second].previous = first;
}

static inline void link_triangle(HalfEdge *sides, int a, int b, int c) {
  link_sides(sides, a, b);
  link_sides(sides, b, c);
  link_sides(sides, c, a);
}

static inline double distance_squared(Vec a, Vec b) { return vec_dot(vec_sub(b, a), vec_sub(b, a)); }

/* Flips the diagonals of a mesh of triangles toward the Delaunay triangulation. */
void r2i_make_delaunay(Mesh *mesh);
