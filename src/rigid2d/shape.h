/* Shapes, and tests between them that need no world. Programs include rigid2d.h. */
#ifndef RIGID2D_SHAPE_H
#define RIGID2D_SHAPE_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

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

typedef struct r2_ring {
  const r2_vec *points;
  int count;
} r2_ring;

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
} r2_shape_def;

typedef struct r2_mass_properties {
  double mass, inertia; /* inertia is about the centroid */
  r2_vec centroid;
} r2_mass_properties;

r2_shape_def r2_default_shape_def(r2_shape_type type);

/* A new shape has one reference, the caller's. A collider takes its own. */
r2_status r2_shape_create(const r2_shape_def *def, r2_shape **shape, r2_error *error);
r2_status r2_shape_circle(double radius, r2_shape **shape, r2_error *error);
r2_status r2_shape_box(double width, double height, r2_shape **shape, r2_error *error);
r2_status r2_shape_transformed(const r2_shape *shape, const r2_transform *transform, r2_shape **copy, r2_error *error);
r2_status r2_shape_centered(const r2_shape *shape, r2_shape **copy, r2_error *error);
r2_shape *r2_shape_retain(const r2_shape *shape);
void r2_shape_release(r2_shape *shape); /* NULL is harmless */

r2_shape_type r2_shape_get_type(const r2_shape *shape);
double r2_shape_area(const r2_shape *shape);
r2_vec r2_shape_centroid(const r2_shape *shape);
double r2_shape_radius(const r2_shape *shape); /* or rounding */
r2_vec r2_shape_size(const r2_shape *shape);   /* a box's own width and height; for others, those of the bounds */
size_t r2_shape_bytes(const r2_shape *shape);
r2_status r2_shape_inertia(const r2_shape *shape, double mass, double *inertia, r2_error *error);
r2_status r2_shape_mass_properties(const r2_shape *shape, double density, r2_mass_properties *result, r2_error *error);
int r2_shape_vertex_count(const r2_shape *shape);
/* Fills r2_shape_vertex_count() places: a circle's centre; the points of a capsule, segment or chain; the corners of a
   box or polygon, without its rounding; an outline's outer ring; for tiles, four corners for each of the rectangles
   that the solid cells merge into. Corners run counter-clockwise. */
r2_status r2_shape_vertices(const r2_shape *shape, const r2_transform *transform, r2_vec *vertices, r2_error *error);
r2_status r2_shape_aabb(const r2_shape *shape, const r2_transform *transform, r2_aabb *bounds, r2_error *error);
/* The boundary counts as inside. */
r2_status r2_shape_contains(const r2_shape *shape, r2_vec point, const r2_transform *transform, bool *inside,
                            r2_error *error);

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
r2_status r2_collide(const r2_shape *a, const r2_transform *transform_a, const r2_shape *b,
                     const r2_transform *transform_b, r2_collision *result, r2_error *error);
r2_status r2_distance(const r2_shape *a, const r2_transform *transform_a, const r2_shape *b,
                      const r2_transform *transform_b, r2_separation *result, r2_error *error);

#ifdef __cplusplus
}
#endif

#endif
