/* Makes pieces that lie against each other act as one surface.

   A manifold knows only two pieces, so it may push a body away from a face that a neighbour covers, or from a corner
   that is no corner of the whole. Such a touch is hidden: it is moved to a face that is exposed, or dropped and left to
   the neighbour. */
#pragma once

#include "collision/touch.h"

/* Returns true to end the search. */
typedef bool NeighbourTest(void *context, PlacedPiece neighbour);

typedef struct Seam {
  PlacedPiece ground, visitor;
  double tolerance; /* a crack or a ledge this small is none */
  double margin;    /* the greatest separation of a contact */
  /* Tries at least the ground's neighbours that reach into `bounds`, in any order. Returns whether a test ended it. */
  bool (*find_neighbour)(const struct Seam *seam, r2_aabb bounds, NeighbourTest *test, void *context);
  const void *terrain; /* for find_neighbour */
} Seam;

typedef enum SeamResult {
  SEAM_EXPOSED,   /* the touch stands */
  SEAM_MOVED,     /* it is now on an exposed face */
  SEAM_OVERRULED, /* it now pushes the whole visitor out, whatever the surfaces */
  SEAM_HIDDEN
} SeamResult;

SeamResult r2i_smooth_seam(const Seam *seam, Touch *touch);

/* Whether the neighbour joins a piece at this corner and goes on along `normal`, so that the whole has no
   such corner. */
bool r2i_rises_past(PlacedPiece neighbour, Vec corner, Vec normal, double tolerance);
/* Whether more of `shape` lies `tolerance` in front of a touch on one of its pieces. On a face, that must hold for all
   that the face shares with the visitor. A visitor without a piece is a ray. */
bool r2i_is_covered(const r2_shape *shape, PlacedPiece piece, PlacedPiece visitor, Vec point, Vec normal,
                    double tolerance);

/* ---- deep_penetration.c ---- */

/* For a visitor whose centre is inside the ground: a push along the shortest way out of it and its neighbours. */
Touch r2i_recover_deep_penetration(const Seam *seam);
