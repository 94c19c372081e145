/* Every search takes the pieces of the shape that has fewer in turn, and looks each up in the other's tree. */
#include "collision/shapes.h"

#include "simd/tree_search.h"

Solid r2i_probe(Probe *probe, r2_aabb bounds) {
  Vec half = vec_scale(vec_sub(bounds.max, bounds.min), 0.5), center = vec_add(bounds.min, half);
  int count = half.x > 0 && half.y > 0 ? 4 : half.x > 0 || half.y > 0 ? 2 : 1;
  *probe = (Probe){
      .shape = {.pieces = &probe->piece, .piece_count = 1, .bounds = {vec_neg(half), half}},
      .piece = {.count = count, .corners = probe->corners, .reach = float_above(vec_length(half))},
      .corners = {vec_neg(half), count == 4 ? vec(half.x, -half.y) : half, half, vec(-half.x, half.y)},
  };
  return (Solid){&probe->shape, {center, {1, 0}}};
}

/* One piece of the lesser shape, on its way through the greater one's tree. */
typedef struct Lookup {
  const r2_shape *lesser, *greater;
  bool a_is_lesser;
  int piece;
  PairVisitor *visit;
  SweptPairVisitor *visit_within;
  void *context;
} Lookup;

static Lookup lookup_for(const r2_shape *a, const r2_shape *b, void *context) {
  bool a_is_lesser = a->piece_count <= b->piece_count;
  return (Lookup){a_is_lesser ? a : b, a_is_lesser ? b : a, a_is_lesser, .context = context};
}

static bool pass_pair(void *context, int found) {
  const Lookup *lookup = context;
  return lookup->a_is_lesser ? lookup->visit(lookup->context, lookup->piece, found)
                             : lookup->visit(lookup->context, found, lookup->piece);
}

static double pass_pair_within(void *context, int found, double limit) {
  const Lookup *lookup = context;
  return lookup->a_is_lesser ? lookup->visit_within(lookup->context, lookup->piece, found, limit)
                             : lookup->visit_within(lookup->context, found, lookup->piece, limit);
}

static Frame lesser_in_greater(const Lookup *lookup, Frame frame_a, Frame frame_b) {
  return lookup->a_is_lesser ? relative_frame(frame_b, frame_a) : relative_frame(frame_a, frame_b);
}

/* Room for rounding errors, so that no tie depends on a tree's form. */
static double slack(const Piece *piece, Frame frame_a, Frame frame_b) {
  return 4 * (piece_noise(piece, frame_a) + piece_noise(piece, frame_b));
}

bool r2i_visit_piece_pairs(Solid a, Solid b, double margin, PairVisitor *visit, void *context) {
  if (a.shape->piece_count == 1 && b.shape->piece_count == 1) return visit(context, 0, 0);
  Lookup lookup = lookup_for(a.shape, b.shape, context);
  lookup.visit = visit;
  Frame frame = lesser_in_greater(&lookup, a.frame, b.frame);
  for (; lookup.piece < lookup.lesser->piece_count; lookup.piece++) {
    const Piece *piece = shape_piece(lookup.lesser, lookup.piece);
    r2_aabb bounds = aabb_grown(piece_bounds(piece, frame), margin + slack(piece, a.frame, b.frame));
    if (!r2i_shape_visit_pieces(lookup.greater, IDENTITY_FRAME, bounds, pass_pair, &lookup)) return false;
  }
  return true;
}

static bool keeps_clear(void *context, int piece_a, int piece_b) {
  const Solid *solids = context;
  return !r2i_pieces_overlap(shape_piece(solids[0].shape, piece_a), solids[0].frame,
                             shape_piece(solids[1].shape, piece_b), solids[1].frame);
}

/* A segment or point that lies along a seam only touches the pieces on either side. */
static bool lies_in_seam(Solid thin, Solid thick) {
  if (thin.shape->piece_count != 1 || thick.shape->piece_count < 2 || thick.shape->area == 0) return false;
  const Piece *piece = shape_piece(thin.shape, 0);
  if (piece->count > 2 || piece->exact_radius > 0) return false;
  return r2i_shape_encloses(thick.shape, to_world(relative_frame(thick.frame, thin.frame), piece->origin));
}

bool r2i_shapes_overlap(Solid a, Solid b) {
  return !r2i_visit_piece_pairs(a, b, 0, keeps_clear, (Solid[]){a, b}) || lies_in_seam(a, b) || lies_in_seam(b, a);
}

/* The pair with the least measure so far: a distance, or a fraction. */
typedef struct Best {
  double measure;
  bool found;
  Impact impact;
} Best;

static bool would_win(const Best *best, double measure, int piece_a, int piece_b) {
  if (measure != best->measure) return measure < best->measure;
  return !best->found || piece_a < best->impact.piece_a ||
         (piece_a == best->impact.piece_a && piece_b < best->impact.piece_b);
}

typedef struct SeparationSearch {
  Solid a, b;
  double extent; /* of the piece being looked up */
  Best best;
} SeparationSearch;

static double search_radius(const SeparationSearch *search) { return max_d(search->best.measure, 0) + search->extent; }

static double try_separation(void *context, int piece_a, int piece_b, double limit) {
  (void)limit;
  SeparationSearch *search = context;
  Separation separation = piece_separation(shape_piece(search->a.shape, piece_a), search->a.frame,
                                           shape_piece(search->b.shape, piece_b), search->b.frame);
  if (would_win(&search->best, separation.distance, piece_a, piece_b))
    search->best = (Best){separation.distance, true, {0, separation, piece_a, piece_b}};
  return search_radius(search);
}

static double near_lookup(Lookup *lookup, Vec point, double limit) {
  return r2i_shape_pieces_near(lookup->greater, point, limit, pass_pair_within, lookup);
}

bool r2i_shapes_separation(Solid a, Solid b, double limit, Separation *separation) {
  SeparationSearch search = {a, b, 0, {.measure = limit}};
  Lookup lookup = lookup_for(a.shape, b.shape, &search);
  lookup.visit_within = try_separation;
  Frame frame = lesser_in_greater(&lookup, a.frame, b.frame);
  for (; lookup.piece < lookup.lesser->piece_count; lookup.piece++) {
    const Piece *piece = shape_piece(lookup.lesser, lookup.piece);
    search.extent = piece_extent(piece) + slack(piece, a.frame, b.frame);
    near_lookup(&lookup, to_world(frame, piece->origin), search_radius(&search));
  }
  if (search.best.found) *separation = search.best.impact.separation;
  return search.best.found;
}

static double cast_lookup(Lookup *lookup, TreeCast cast, double limit) {
  return r2i_shape_pieces_along(lookup->greater, &cast, limit, pass_pair_within, lookup);
}

static double offer(Best *best, ImpactFilter filter, Impact impact, int piece_a, int piece_b) {
  impact.piece_a = piece_a;
  impact.piece_b = piece_b;
  if (would_win(best, impact.fraction, piece_a, piece_b) &&
      (!filter.accepts || filter.accepts(filter.context, &impact)))
    *best = (Best){impact.fraction, true, impact};
  return best->measure;
}

typedef struct CastSearch {
  Solid a, b;
  Vec motion;
  double target;
  ImpactFilter filter;
  Best best;
} CastSearch;

static double try_cast(void *context, int piece_a, int piece_b, double limit) {
  CastSearch *search = context;
  Impact impact;
  if (!r2i_cast_piece(shape_piece(search->a.shape, piece_a), search->a.frame, search->motion,
                      shape_piece(search->b.shape, piece_b), search->b.frame, search->target, limit, &impact))
    return limit;
  return offer(&search->best, search->filter, impact, piece_a, piece_b);
}

static void cast_through_tree(CastSearch *search) {
  Solid a = search->a, b = search->b;
  Lookup lookup = lookup_for(a.shape, b.shape, search);
  lookup.visit_within = try_cast;
  Frame frame = lesser_in_greater(&lookup, a.frame, b.frame);
  Vec motion = lookup.a_is_lesser ? unrotate(b.frame.rotation, search->motion)
                                  : unrotate(a.frame.rotation, vec_neg(search->motion));
  for (; lookup.piece < lookup.lesser->piece_count; lookup.piece++) {
    const Piece *piece = shape_piece(lookup.lesser, lookup.piece);
    r2_aabb bounds = aabb_grown(piece_bounds(piece, frame), max_d(search->target, 0) + slack(piece, a.frame, b.frame));
    cast_lookup(&lookup, tree_cast_of(bounds, motion), search->best.measure);
  }
}

bool r2i_cast_shape(Solid a, Vec motion, Solid b, double target, double limit, ImpactFilter filter, Impact *impact) {
  CastSearch search = {a, b, motion, target, filter, {.measure = limit}};
  if (a.shape->piece_count == 1 && b.shape->piece_count == 1)
    try_cast(&search, 0, 0, limit);
  else
    cast_through_tree(&search);
  if (search.best.found) *impact = search.best.impact;
  return search.best.found;
}

/* How far a point of `other` strays from the straight way between its two ends, as seen from `base`. */
static double greatest_stray(const Path *base, const Path *other, Vec point) {
  double arm = vec_length(vec_sub(point, other->local_center)), orbit = arm;
  if (base->turn != 0)
    orbit += vec_length(vec_sub(other->center, base->center)) +
             vec_length(vec_sub(other->delta_position, base->delta_position));
  return min_d(relative_acceleration(base, other, arm) / 8, 2 * orbit);
}

void r2i_visit_swept_pairs(const r2_shape *a, const Path *path_a, const r2_shape *b, const Path *path_b, double margin,
                           double limit, SweptPairVisitor *visit, void *context) {
  if (a->piece_count == 1 && b->piece_count == 1) {
    visit(context, 0, 0, limit);
    return;
  }
  Lookup lookup = lookup_for(a, b, context);
  lookup.visit_within = visit;
  const Path *base = lookup.a_is_lesser ? path_b : path_a, *other = lookup.a_is_lesser ? path_a : path_b;
  Frame start_a = path_frame(path_a, 0), start_b = path_frame(path_b, 0);
  Frame start = lesser_in_greater(&lookup, start_a, start_b);
  Frame end = lesser_in_greater(&lookup, path_frame(path_a, 1), path_frame(path_b, 1));
  for (; lookup.piece < lookup.lesser->piece_count && limit >= 0; lookup.piece++) {
    const Piece *piece = shape_piece(lookup.lesser, lookup.piece);
    Vec from = to_world(start, piece->origin), motion = vec_sub(to_world(end, piece->origin), from);
    double extent = piece_extent(piece) + greatest_stray(base, other, piece->origin) + max_d(margin, 0) +
                    slack(piece, start_a, start_b);
    limit = cast_lookup(&lookup, (TreeCast){from, motion, {extent, extent}}, limit);
  }
}

typedef struct SweepSearch {
  const r2_shape *a, *b;
  const Path *path_a, *path_b;
  Approach approach;
  ImpactFilter filter;
  Best best;
} SweepSearch;

static double try_sweep(void *context, int piece_a, int piece_b, double limit) {
  SweepSearch *search = context;
  Impact impact;
  if (!r2i_sweep_pieces(shape_piece(search->a, piece_a), search->path_a, shape_piece(search->b, piece_b),
                        search->path_b, search->approach, limit, &impact))
    return limit;
  return offer(&search->best, search->filter, impact, piece_a, piece_b);
}

bool r2i_sweep_shapes(const r2_shape *a, const Path *path_a, const r2_shape *b, const Path *path_b, Approach approach,
                      double limit, ImpactFilter filter, Impact *impact) {
  SweepSearch search = {a, b, path_a, path_b, approach, filter, {.measure = limit}};
  r2i_visit_swept_pairs(a, path_a, b, path_b, approach.target + approach.tolerance, limit, try_sweep, &search);
  if (search.best.found) *impact = search.best.impact;
  return search.best.found;
}
