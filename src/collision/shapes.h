/* The tests of distance.h and cast.h over whole shapes. Ties go to the lower piece of a, then of b. */
#pragma once

#include "collision/cast.h"

/* A shape, and where it stands. */
typedef struct Solid {
  const r2_shape *shape;
  Frame frame;
} Solid;

/* A box, segment or point to test with, which allocates nothing. It points into itself, and serves only here. */
typedef struct Probe {
  r2_shape shape;
  Piece piece;
  Vec corners[4];
} Probe;

Solid r2i_probe(Probe *probe, r2_aabb bounds);

/* Returns whether to go on. */
typedef bool PairVisitor(void *context, int piece_a, int piece_b);

/* Visits at least the pairs of pieces within `margin` of each other, in no particular order. False if stopped. */
bool r2i_visit_piece_pairs(Solid a, Solid b, double margin, PairVisitor *visit, void *context);

bool r2i_shapes_overlap(Solid a, Solid b);
/* The separation of the nearest pair of pieces, or the deepest. Writes it only if its distance is at most `limit`,
   which may be DBL_MAX. */
bool r2i_shapes_separation(Solid a, Solid b, double limit, Separation *separation);

/* Which impacts count, as for a one-way platform. All zero takes every one. Calls come in no particular order. */
typedef struct ImpactFilter {
  bool (*accepts)(void *context, const Impact *impact);
  void *context;
} ImpactFilter;

/* Each gives the first impact of any pair of pieces that the filter accepts. */
bool r2i_cast_shape(Solid a, Vec motion, Solid b, double target, double limit, ImpactFilter filter, Impact *impact);
bool r2i_sweep_shapes(const r2_shape *a, const Path *path_a, const r2_shape *b, const Path *path_b, Approach approach,
                      double limit, ImpactFilter filter, Impact *impact);

/* Returns the largest fraction that still matters. */
typedef double SweptPairVisitor(void *context, int piece_a, int piece_b, double limit);

/* Visits at least the pairs of pieces that come within `margin` of each other by the fraction `limit`: for a caller
   that gives each pair a target of its own. */
void r2i_visit_swept_pairs(const r2_shape *a, const Path *path_a, const r2_shape *b, const Path *path_b, double margin,
                           double limit, SweptPairVisitor *visit, void *context);
