/* r2_collide and r2_distance: two shapes, without a world. */
#include "base/error.h"
#include "collision/manifold.h"
#include "collision/shapes.h"
#include "simd/lanes.h"

/* Normals whose dot product is above this are one normal, in floats and in doubles. */
#define EQUAL_NORMALS_COSINE (1 - 1e-9)
/* How far past a surface to look for a neighbouring piece, as a share of the piece's size. */
#define SEAM_PROBE 1e-6

/* The shapes at their transforms' scales. */
typedef struct SolidPair {
  Solid a, b;
  r2_shape *copies[2];
} SolidPair;

static r2_status place_solid(const char *name, const r2_shape *shape, const r2_transform *transform, Solid *solid,
                             r2_shape **copy, r2_error *error) {
  Placement placement;
  TRY(check_given(error, name, shape));
  TRY(r2i_placement(error, transform, &placement));
  if (placement.scale != 1) TRY(r2i_shape_scaled(shape, placement.scale, shape->memory.allocator, copy, error));
  *solid = (Solid){*copy ? *copy : shape, placement.frame};
  return R2_OK;
}

static void release_solid_pair(SolidPair *solids) {
  r2_shape_release(solids->copies[0]);
  r2_shape_release(solids->copies[1]);
}

static r2_status make_solid_pair(const r2_shape *a, const r2_transform *transform_a, const r2_shape *b,
                                 const r2_transform *transform_b, SolidPair *solids, r2_error *error) {
  *solids = (SolidPair){0};
  TRY(place_solid("a", a, transform_a, &solids->a, &solids->copies[0], error));
  r2_status status = place_solid("b", b, transform_b, &solids->b, &solids->copies[1], error);
  if (status != R2_OK) release_solid_pair(solids);
  return status;
}

/* A point that overlapping pieces share: halfway between the surfaces, unless one is so deep that this is past it. */
static Vec shared_point(const SolidPair *solids, Separation separation) {
  Vec candidates[] = {vec_lerp(separation.point_a, separation.point_b, 0.5), separation.point_a, separation.point_b};
  for (int i = 0; i < COUNT_OF(candidates); i++) {
    if (r2i_shape_contains(solids->a.shape, to_local(solids->a.frame, candidates[i])) &&
        r2i_shape_contains(solids->b.shape, to_local(solids->b.frame, candidates[i])))
      return candidates[i];
  }
  return candidates[0];
}

static r2_status measure(const SolidPair *solids, r2_separation *result, r2_error *error) {
  Separation separation;
  if (!r2i_shapes_separation(solids->a, solids->b, DBL_MAX, &separation))
    return FAIL(error, R2_INVALID, "%s is tiles with no solid cell, but a distance needs one",
                solids->a.shape->piece_count == 0 ? "a" : "b");
  if (separation.distance <= 0) separation.point_a = separation.point_b = shared_point(solids, separation);
  *result = (r2_separation){max_d(separation.distance, 0), separation.point_a, separation.point_b};
  return R2_OK;
}

r2_status r2_distance(const r2_shape *a, const r2_transform *transform_a, const r2_shape *b,
                      const r2_transform *transform_b, r2_separation *result, r2_error *error) {
  IN_STANDARD_MODE(r2_distance(a, transform_a, b, transform_b, result, error));
  SolidPair solids;
  TRY(check_given(error, "result", result));
  TRY(make_solid_pair(a, transform_a, b, transform_b, &solids, error));
  r2_status status = measure(&solids, result, error);
  release_solid_pair(&solids);
  return status;
}

typedef struct PieceOverlap {
  bool is_real; /* it is on the shapes' surfaces, and not on a seam within one */
  Separation separation;
  int piece_a, piece_b;
} PieceOverlap;

typedef struct OverlapSearch {
  Solid a, b;
  bool found;
  PieceOverlap deepest;
} OverlapSearch;

static bool is_seam(Solid solid, const Piece *piece, Vec point, Vec outward) {
  if (solid.shape->piece_count == 1) return false;
  double step = SEAM_PROBE * piece_extent(piece) + piece_noise(piece, solid.frame);
  return r2i_shape_encloses(solid.shape, to_local(solid.frame, vec_add_scaled(point, outward, step)));
}

static bool outranks(const PieceOverlap *overlap, const PieceOverlap *other) {
  if (overlap->is_real != other->is_real) return overlap->is_real;
  if (overlap->separation.distance != other->separation.distance)
    return overlap->separation.distance < other->separation.distance;
  return overlap->piece_a != other->piece_a ? overlap->piece_a < other->piece_a : overlap->piece_b < other->piece_b;
}

static bool try_overlap(void *context, int piece_a, int piece_b) {
  OverlapSearch *search = context;
  const Piece *a = shape_piece(search->a.shape, piece_a), *b = shape_piece(search->b.shape, piece_b);
  if (!r2i_pieces_overlap(a, search->a.frame, b, search->b.frame)) return true;
  Separation separation = piece_separation(a, search->a.frame, b, search->b.frame);
  bool on_seam = is_seam(search->a, a, separation.point_a, separation.normal) ||
                 is_seam(search->b, b, separation.point_b, vec_neg(separation.normal));
  PieceOverlap overlap = {!on_seam, separation, piece_a, piece_b};
  if (!search->found || outranks(&overlap, &search->deepest)) search->deepest = overlap;
  search->found = true;
  return true;
}

/* By the kernel that a step uses. `a` has at least as many corners as `b`. */
static r2_collision clip(Backend backend, const Piece *a, Frame frame_a, const Piece *b, Frame frame_b) {
  PiecePair pairs[LANES] = {piece_pair(a, frame_a, b, frame_b)};
  Manifold manifolds[LANES];
  CALL_KERNEL(backend, r2i_collide_pairs)(pair_kind(a->count, b->count), pairs, manifolds, 1);
  r2_collision collision = {.normal = vec_unit(vec(manifolds[0].normal_x, manifolds[0].normal_y))};
  for (int i = 0; i < 2; i++) {
    ManifoldPoint point = manifolds[0].points[i];
    if (point.separation < 0)
      collision.points[collision.point_count++] = vec_add(to_world(frame_a, a->origin), vec(point.x, point.y));
  }
  return collision;
}

/* The depth and the normal are exact. Where two faces meet, clipping finds both ends of the contact. */
static r2_collision describe(const OverlapSearch *search) {
  const Piece *a = shape_piece(search->a.shape, search->deepest.piece_a);
  const Piece *b = shape_piece(search->b.shape, search->deepest.piece_b);
  Separation separation = search->deepest.separation;
  r2_collision exact = {
      1, separation.normal, -separation.distance, {vec_lerp(separation.point_a, separation.point_b, 0.5)}};
  if (a->count == 1 || b->count == 1) return exact;
  Backend backend = search->a.shape->backend;
  bool swapped = a->count < b->count;
  r2_collision clipped = swapped ? clip(backend, b, search->b.frame, a, search->a.frame)
                                 : clip(backend, a, search->a.frame, b, search->b.frame);
  if (swapped) clipped.normal = vec_neg(clipped.normal);
  if (clipped.point_count < 2) return exact;
  /* Faces that are parallel to within the kernel's bias, or a tie between two axes, may give another normal. */
  if (vec_dot(clipped.normal, separation.normal) > EQUAL_NORMALS_COSINE) clipped.normal = separation.normal;
  clipped.depth = exact.depth;
  return clipped;
}

r2_status r2_collide(const r2_shape *a, const r2_transform *transform_a, const r2_shape *b,
                     const r2_transform *transform_b, r2_collision *result, r2_error *error) {
  IN_STANDARD_MODE(r2_collide(a, transform_a, b, transform_b, result, error));
  SolidPair solids;
  TRY(check_given(error, "result", result));
  TRY(make_solid_pair(a, transform_a, b, transform_b, &solids, error));
  OverlapSearch search = {.a = solids.a, .b = solids.b};
  r2i_visit_piece_pairs(solids.a, solids.b, 0, try_overlap, &search);
  *result = search.found ? describe(&search) : (r2_collision){0};
  release_solid_pair(&solids);
  return R2_OK;
}
