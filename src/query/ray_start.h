/* A ray that starts just under a surface, as one from a resting body's foot does. */
#pragma once

#include "collision/ray.h"
#include "collision/touch.h"
#include "query/filter.h"

typedef struct SurfaceAbove {
  PlacedPiece piece;
  Vec normal;   /* out of the surface */
  double depth; /* of the ray's origin */
} SurfaceAbove;

/* Finds an exposed surface that the origin lies under by no more than the slop. Near a corner it is the one that the
   ray crosses most squarely. The solid trees must be up to date. */
bool r2i_find_surface_above(const r2_world *world, const Collider *collider, Ray ray, SurfaceAbove *above);
/* Whether the collider is static, and another static one of its layer lies against it at this point of its surface. */
bool r2i_is_seam_in_terrain(const r2_world *world, const Collider *collider, Vec point, Vec normal);
