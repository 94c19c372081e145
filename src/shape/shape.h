/* A shape is a set of convex pieces. It is immutable, and a pure function of its definition, so that a save can hold
   the definition and get the same bits back. */
#pragma once

#include "base/compiler.h"
#include "base/cpu.h"
#include "base/tree.h"
#include "base/vec.h"
#include "simd/tree_search.h"

#include <stdatomic.h>

/* A corner of a piece, and the outward unit normal of the face that runs from it to the next corner. */
typedef struct Face {
  float x, y, normal_x, normal_y;
} Face;

/* A convex polygon (the core), grown by a radius: what Box2D calls a shape. One corner is a circle, two are a capsule
   or a segment, and more run counter-clockwise. SIMD kernels read `faces`, in floats; exact tests read `corners`. */
typedef struct Piece {
  Vec origin;        /* in the shape's frame, inside the core: the centroid, where the shape has one piece */
  const Face *faces; /* relative to `origin`, so that floats serve far out in a large shape; faces[count] repeats
                        faces[0]; a circle's one face is (0, 0, 1, 0) */
  int count;
  float radius;
  const Vec *corners;  /* in the shape's frame */
  double exact_radius; /* `radius`, before it was rounded to a float */
  float thickness;     /* the least distance from `origin` to the surface; 0 for a segment */
  float reach;         /* the greatest distance from `origin` to a corner */
  /* In an outline or tiles: bit n is set where face n is an internal edge, shared with another piece, at its start or
     at its end. A ray that hits that very corner takes its normal from the other piece. */
  uint8_t covered_starts, covered_ends;
  int block; /* in a tile map, the key of the block that holds it; otherwise 0 */
} Piece;

/* A tile map does not hold its pieces itself. It is a tree of shapes whose leaves are blocks of cells, so that an
   edited copy shares all but one path with the original. Pieces are numbered through the children in turn. */
typedef struct Child {
  r2_shape *shape; /* a reference; it has pieces */
  int first_piece; /* the number that its first piece has in the parent */
  int first_block; /* the lowest key that a block within it can have */
} Child;

enum { MAX_CHILDREN = 64 };

struct r2_shape {
  union {
    const Piece *own_pieces, *pieces;
  };               /* NULL where it has children: use shape_piece */
  int piece_count; /* 0 for tiles with no solid cell */
  int child_count;
  const Child *children;
  Tree own_tree; /* of the children or else the pieces, in the shape's frame; empty where there is only one */
  r2_aabb bounds;
  double area;
  double weight; /* the area, or without one the length */
  Vec centroid;
  double unit_inertia; /* about the centroid, for a mass of 1 */
  const Vec *vertices; /* what r2_shape_vertices gives; NULL where it has children */
  int vertex_count;
  r2_shape_def def; /* points into the shape's own memory; a tile map's lacks the cells, which its blocks have */
  struct TileLegend *legend;     /* of a tile map that has kinds; a reference */
  const struct TileBlock *block; /* of a block of a tile map */
  size_t shared_bytes;           /* of its children and its legend */
  Backend backend;
  Memory memory;
  atomic_int references;
  _Atomic uint64_t digest; /* of the definition; 0 until a world's hash has needed it */
};

/* The last child whose first piece, or first block, is at most `wanted`; or else the first child. */
static inline const Child *child_with(const r2_shape *shape, int wanted, bool is_block) {
  const Child *child = shape->children;
  for (int count = shape->child_count; count > 1; count -= count / 2) {
    const Child *middle = child + count / 2;
    child = (is_block ? middle->first_block : middle->first_piece) <= wanted ? middle : child;
  }
  return child;
}

const Piece *r2i_piece_in_children(const r2_shape *shape, int number);

static inline const Piece *shape_piece(const r2_shape *shape, int number) {
  return shape->own_pieces ? &shape->own_pieces[number] : r2i_piece_in_children(shape, number);
}

/* The inverse of shape_piece. */
int r2i_piece_number(const r2_shape *shape, const Piece *piece);

/* Whether `a` has the lower number, of two pieces of one shape. Their addresses alone do not tell. */
static inline bool piece_precedes(const Piece *a, const Piece *b) {
  return a->block != b->block ? a->block < b->block : a < b;
}

/* A small shape's faces and corners follow its piece. The last address may be past a circle's memory, so it is worked
   out as a number. */
static inline void prefetch_piece(const Piece *piece) {
  PREFETCH(piece);
  PREFETCH(piece + 1);
  PREFETCH((const void *)((uintptr_t)piece + 2 * sizeof *piece)); /* NOLINT(performance-no-int-to-ptr) */
}

/* The tight bounds of a piece whose shape is placed at `frame`. */
static inline r2_aabb piece_bounds(const Piece *piece, Frame frame) {
  Vec first = rotate(frame.rotation, piece->corners[0]), low = first, high = first;
  for (int i = 1; i < piece->count; i++) {
    Vec corner = rotate(frame.rotation, piece->corners[i]);
    low = vec_min(low, corner);
    high = vec_max(high, corner);
  }
  return aabb_grown((r2_aabb){vec_add(frame.origin, low), vec_add(frame.origin, high)}, piece->exact_radius);
}

/* The radius of a circle around `origin` that holds the piece. */
static inline double piece_extent(const Piece *piece) { return piece->reach + piece->exact_radius; }

static inline int next_corner(const Piece *piece, int corner) { return corner + 1 < piece->count ? corner + 1 : 0; }

/* A cheap upper bound on a vector's length. */
static inline double taxicab_length(Vec a) { return fabs(a.x) + fabs(a.y); }

/* The vector from `point` to the closest point of a segment. Between the ends it is built from the segment's normal, so
   it stays perpendicular however long the segment is. */
static inline Vec way_to_segment(Vec point, Vec start, Vec end) {
  Vec edge = vec_sub(end, start), to_start = vec_sub(start, point), to_end = vec_sub(end, point);
  if (vec_dot(to_start, edge) >= 0) return to_start;
  if (vec_dot(to_end, edge) <= 0) return to_end;
  return vec_scale(vec_left(edge), vec_cross(edge, to_start) / vec_dot(edge, edge));
}

#define IDENTITY_FRAME ((Frame){{0, 0}, {1, 0}})

/* An r2_transform, ready to apply. */
typedef struct Placement {
  Frame frame;
  double scale;
} Placement;

static inline Vec placed(Placement placement, Vec local) {
  return to_world(placement.frame, vec_scale(local, placement.scale));
}

/* Checks a transform, which may be NULL. */
r2_status r2i_placement(r2_error *error, const r2_transform *transform, Placement *placement);

/* Returns whether to go on. */
typedef bool PieceVisitor(void *context, int piece);

/* A box in the frame's own coordinates around the world-space `bounds`, padded for rounding error. */
Box r2i_local_box(Frame frame, r2_aabb bounds);
/* Visits at least the pieces that reach into `bounds`, in no particular order: of several, exactly those whose boxes in
   the shape's frame overlap r2i_local_box. Returns false if stopped. */
bool r2i_shape_visit_pieces(const r2_shape *shape, Frame frame, r2_aabb bounds, PieceVisitor *visit, void *context);
/* As r2i_tree_cast and r2i_tree_near, over the numbers of the pieces, in the shape's frame. */
double r2i_shape_pieces_along(const r2_shape *shape, const TreeCast *cast, double limit, TreeCastVisitor *visit,
                              void *context);
double r2i_shape_pieces_near(const r2_shape *shape, Vec point, double limit, TreeNearVisitor *visit, void *context);
/* Whether their definitions are the same, bit for bit. */
bool r2i_same_shape(const r2_shape *a, const r2_shape *b);
/* Tight, in world space. */
r2_aabb r2i_shape_bounds(const r2_shape *shape, Frame frame);
/* The shape's copy at another size, made with `allocator`: what a scaled body collides with. */
r2_status r2i_shape_scaled(const r2_shape *shape, double scale, r2_allocator allocator, r2_shape **copy,
                           r2_error *error);

/* These take a point in the shape's frame. The boundary counts. */
bool r2i_piece_contains(const Piece *piece, Vec point);
bool r2i_shape_contains(const r2_shape *shape, Vec point);
/* Strictly inside: the outer boundary does not count, but a seam between two pieces does. */
bool r2i_shape_encloses(const r2_shape *shape, Vec point);

/* How a piece is to be drawn. */
typedef struct Pen {
  const r2_drawer *drawer;
  r2_style style;
  r2_collider collider;
  Vec *points; /* scratch, with room for shape_most_corners() */
} Pen;

/* No piece of a shape that has several has more corners. */
enum { MAX_PIECE_CORNERS = 8 };

static inline int shape_most_corners(const r2_shape *shape) {
  return shape->piece_count == 1 ? shape_piece(shape, 0)->count : MAX_PIECE_CORNERS;
}

/* `angle` is the one that the placement's rotation stands for. */
void r2i_draw_piece(const r2_shape *shape, int piece, Placement placement, double angle, const Pen *pen);
