/* Shapes, and tests between them that need no world. Programs include rigid2d.h. */
#ifndef RIGID2D_SHAPE_H
#define RIGID2D_SHAPE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

#define R2_MAX_TILE_KINDS 65536 /* of one tile map */
#define R2_MAX_CELL_PIECES 256  /* convex pieces of one cell's shapes */
#define R2_MAX_CUT_EDGES \
  2000000 /* of the shapes or rings of one cut, before and after they are split where they meet */
#define R2_MAX_CUT_PAIRS 50000000 /* pairs of those edges whose bounds overlap */

typedef enum r2_shape_type {
  R2_CIRCLE,
  R2_BOX,
  R2_POLYGON,
  R2_HULL, /* only in a definition: the result is an R2_POLYGON */
  R2_CAPSULE,
  R2_SEGMENT,
  R2_OUTLINE,
  R2_CHAIN,
  R2_TILES
} r2_shape_type;

/* A closed list of points, in either winding. */
typedef struct r2_ring {
  const r2_vec *points;
  int count;
} r2_ring;

/* What the cells of a tile map that have a certain value are like. Kinds may share a value: such a cell has all their
   shapes. */
typedef struct r2_tile_kind {
  double value; /* finite, and not 0 */
  /* Replaces the cell's square, or is NULL. It is in the map's units, with its origin at the cell's corner of least x
     and y, and may be of any type but tiles. Round parts become edges. */
  const r2_shape *shape;
  const char *name; /* or NULL; it is only kept and saved, for a host whose maps are text */
} r2_tile_kind;

/* Each type reads only its own fields. Everything is copied. */
typedef struct r2_shape_def {
  r2_shape_type type;
  double radius;        /* circle, capsule; the rounding of a box or polygon */
  double width, height; /* box; one cell of tiles, where a negative height runs the rows toward -y */
  r2_vec start, end;    /* capsule, segment */
  const r2_vec *points; /* polygon, hull, outline, chain */
  int point_count;
  const r2_ring *holes; /* outline */
  int hole_count;
  bool loop;            /* chain */
  const uint8_t *cells; /* tiles: rows * columns bytes, row by row, 0 for empty */
  int rows, columns;
  r2_transform transform;
  r2_allocator allocator;
  const double *values;      /* tiles: in place of `cells`, where a byte is too small; any finite numbers */
  const r2_tile_kind *kinds; /* tiles: in any order */
  int kind_count;
  bool only_kinds; /* tiles: a cell whose value is of no kind is empty, rather than a plain square */
} r2_shape_def;

typedef struct r2_tile_map {
  int rows, columns;
  const r2_tile_kind *kinds; /* by value; they last as long as the shape */
  int kind_count;
  bool only_kinds;
} r2_tile_map;

typedef struct r2_mass_properties {
  double mass, inertia; /* inertia is about the centroid */
  r2_vec centroid;
} r2_mass_properties;

/* All zero but for the type and a scale of 1. */
R2_API r2_shape_def r2_default_shape_def(r2_shape_type type);

/* ---- Making shapes. A new shape has one reference, the caller's; a collider takes its own. A shape that is made from
   another uses that one's allocator. Where a call takes an allocator, NULL means malloc and free. ---- */

/* Any type of shape. */
R2_API r2_status r2_shape_create(const r2_shape_def *def, r2_shape **shape, r2_error *error);
/* A circle around the origin. */
R2_API r2_status r2_shape_circle(double radius, r2_shape **shape, r2_error *error);
/* A box around the origin, from its full sizes. */
R2_API r2_status r2_shape_box(double width, double height, r2_shape **shape, r2_error *error);
/* A polygon around the origin, whose 64 corners lie on the ellipse of these full sizes. */
R2_API r2_status r2_shape_ellipse(double width, double height, const r2_allocator *allocator, r2_shape **shape,
                                  r2_error *error);
/* A scaled, turned and moved copy. */
R2_API r2_status r2_shape_transformed(const r2_shape *shape, const r2_transform *transform, r2_shape **copy,
                                      r2_error *error);
/* A copy whose x and y are multiplied by two factors, and which is then transformed. A negative factor mirrors it.
   Factors of unequal size make a polygon of a round shape, or of a box that stands at a slant, and refuse tiles that
   do. */
R2_API r2_status r2_shape_stretched(const r2_shape *shape, r2_vec scale, const r2_transform *transform, r2_shape **copy,
                                    r2_error *error);
/* A copy whose centroid is at the origin. */
R2_API r2_status r2_shape_centered(const r2_shape *shape, r2_shape **copy, r2_error *error);
/* Adds a reference, and returns the shape. Any thread may retain and release. */
R2_API r2_shape *r2_shape_retain(const r2_shape *shape);
/* Gives up a reference; the last one frees the shape. NULL is harmless. */
R2_API void r2_shape_release(r2_shape *shape);

/* ---- Reading shapes ---- */

/* That of its definition, but R2_POLYGON for a hull. */
R2_API r2_shape_type r2_shape_get_type(const r2_shape *shape);
/* 0 for a segment or a chain. */
R2_API double r2_shape_area(const r2_shape *shape);
/* The centre of its area, or of a segment's or chain's length. */
R2_API r2_vec r2_shape_centroid(const r2_shape *shape);
/* A circle's or capsule's radius, or a box's or polygon's rounding. */
R2_API double r2_shape_radius(const r2_shape *shape);
/* A box's own width and height; for others, those of the bounds. */
R2_API r2_vec r2_shape_size(const r2_shape *shape);
/* The memory that it holds, including any that it shares with other shapes. */
R2_API size_t r2_shape_bytes(const r2_shape *shape);
/* The moment of that mass about the centroid. Segments and chains count as thin rods. */
R2_API r2_status r2_shape_inertia(const r2_shape *shape, double mass, double *inertia, r2_error *error);
/* For a density in mass per square unit. */
R2_API r2_status r2_shape_mass_properties(const r2_shape *shape, double density, r2_mass_properties *result,
                                          r2_error *error);
/* How many points r2_shape_vertices gives. */
R2_API int r2_shape_vertex_count(const r2_shape *shape);
/* Fills r2_shape_vertex_count() places: a circle's centre; the points of a capsule, segment or chain; the corners of a
   box or polygon, without its rounding; an outline's outer ring; for tiles, four corners for each of the rectangles
   that the plain cells merge into, and those of the other cells' pieces. Corners run counter-clockwise. */
R2_API r2_status r2_shape_vertices(const r2_shape *shape, const r2_transform *transform, r2_vec *vertices,
                                   r2_error *error);
/* Describes a shape that is tiles, and refuses any other. */
R2_API r2_status r2_shape_tile_map(const r2_shape *shape, r2_tile_map *map, r2_error *error);
/* An outline's holes; 0 for other types. */
R2_API int r2_shape_hole_count(const r2_shape *shape);
/* Fills `points` with the corners of a hole, counted from 0, counter-clockwise, and gives their number. Where `points`
   is NULL, it gives the room that they need. */
R2_API r2_status r2_shape_hole(const r2_shape *shape, int hole, r2_vec *points, int *count, r2_error *error);
/* The tight bounds of the transformed shape. */
R2_API r2_status r2_shape_aabb(const r2_shape *shape, const r2_transform *transform, r2_aabb *bounds, r2_error *error);
/* The boundary counts as inside. */
R2_API r2_status r2_shape_contains(const r2_shape *shape, r2_vec point, const r2_transform *transform, bool *inside,
                                   r2_error *error);

/* ---- Cutting ----

   Each call gives a list of the connected parts, with their holes, in the first shape's coordinates. Parts that touch
   only at points are separate. A convex part is usually a polygon, and any other an outline. Round parts become 64
   edges to a circle, and slivers are dropped. Segments and chains are refused, since they have no area. */

/* It holds a reference to each of its shapes. */
typedef struct r2_shape_list r2_shape_list;

/* It may be 0. */
R2_API int r2_shape_list_count(const r2_shape_list *list);
/* Counts from 0, and gives NULL outside the list. Retain the shape to keep it longer than the list. */
R2_API const r2_shape *r2_shape_list_at(const r2_shape_list *list, int index);
/* Releases its shapes. NULL is harmless. */
R2_API void r2_shape_list_destroy(r2_shape_list *list);

/* The parts on each side of the endless line through two points. Seen along +x, +y is on the left. */
R2_API r2_status r2_shape_split(const r2_shape *shape, r2_vec start, r2_vec end, r2_shape_list **left,
                                r2_shape_list **right, r2_error *error);
/* What is in `shape` but not in `other`, which `transform` places. */
R2_API r2_status r2_shape_subtract(const r2_shape *shape, const r2_shape *other, const r2_transform *transform,
                                   r2_shape_list **parts, r2_error *error);
/* What is in either. */
R2_API r2_status r2_shape_union(const r2_shape *shape, const r2_shape *other, const r2_transform *transform,
                                r2_shape_list **parts, r2_error *error);
/* What is in both. */
R2_API r2_status r2_shape_intersect(const r2_shape *shape, const r2_shape *other, const r2_transform *transform,
                                    r2_shape_list **parts, r2_error *error);
/* What an odd number of the rings enclose. They may cross, touch, or have no area. */
R2_API r2_status r2_shape_outlines(const r2_ring *rings, int count, const r2_allocator *allocator,
                                   r2_shape_list **parts, r2_error *error);
/* The convex pieces that the engine collides, but for any that is too thin to be a shape. A chain's are segments. */
R2_API r2_status r2_shape_pieces(const r2_shape *shape, r2_shape_list **pieces, r2_error *error);

/* ---- Two shapes, without a world ---- */

typedef struct r2_collision {
  int point_count; /* 0 where the shapes do not overlap */
  r2_vec normal;   /* from a to b */
  double depth;
  r2_vec points[2];
} r2_collision;

typedef struct r2_separation {
  double distance; /* 0 where the shapes overlap */
  r2_vec point_a, point_b;
} r2_separation;

/* Merely touching is not overlapping. Of shapes with several convex pieces, it gives the deepest contact that is not on
   a seam. For this and r2_distance, a scale other than 1 costs a temporary copy of the shape. */
R2_API r2_status r2_collide(const r2_shape *a, const r2_transform *transform_a, const r2_shape *b,
                            const r2_transform *transform_b, r2_collision *result, r2_error *error);
/* The closest points of two shapes. */
R2_API r2_status r2_distance(const r2_shape *a, const r2_transform *transform_a, const r2_shape *b,
                             const r2_transform *transform_b, r2_separation *result, r2_error *error);

#ifdef __cplusplus
}
#endif

#endif
