/* Polygons meet in a's frame. The face of greatest separation is the reference, and the other piece's most opposed face
   is clipped to it (Dirk Gregorius, "Robust Contact Creation for Physics Simulations"). */
#include "collision/manifold.h"
#include "simd/wide.h"

enum { KEPT_FACES = 8 };

/* A point counts as past the end of a face, rather than under it, down to this slope below the face's line. */
#define CORNER_SLOPE 0.01F

typedef struct WideFace {
  WideVec corner, normal;
} WideFace;

/* One side of eight pairs. A piece with fewer faces than `count` repeats its first. */
typedef struct Side {
  const PiecePair *pairs;
  int index, count;
  WideVec rotation, offset; /* into a's frame; only side 1 uses them */
  WideFace kept[KEPT_FACES + 1];
} Side;

typedef struct Edge {
  WideVec start, end, normal;
} Edge;

typedef struct Setting {
  WideVec rotation_a, rotation_b, offset;
  Wide radius_a, radius_b;
} Setting;

typedef struct WidePoint {
  WideVec position;
  Wide separation;
} WidePoint;

ALWAYS_INLINE Setting read_setting(const PiecePair *pairs) {
  Wide4 rotations = w_gather_run(&pairs->cos_a, sizeof *pairs), rest = w_gather_run(&pairs->offset_x, sizeof *pairs);
  return (Setting){{rotations.x, rotations.y}, {rotations.z, rotations.w}, {rest.x, rest.y}, rest.z, rest.w};
}

ALWAYS_INLINE void write_point(ManifoldPoint *first, WideVec position, Wide separation) {
  w_scatter_run(first, sizeof(Manifold), (Wide4){position.x, position.y, separation, w_zero()});
}

ALWAYS_INLINE void write_normal(Manifold *manifolds, WideVec normal, Wide clearance) {
  w_scatter_run(manifolds, sizeof *manifolds, (Wide4){normal.x, normal.y, clearance, w_zero()});
}

KERNEL_PART WideFace read_face(const Side *side, int face) {
  const float *addresses[LANES];
  UNROLL for (int lane = 0; lane < LANES; lane++) {
    const PiecePair *pair = &side->pairs[lane];
    addresses[lane] = &pair->faces[side->index][min_i(face, pair->counts[side->index])].x;
  }
  Wide4 read = w_read_records(addresses);
  WideFace local = {{read.x, read.y}, {read.z, read.w}};
  if (side->index == 0) return local;
  return (WideFace){wv_add(side->offset, wv_rotate(side->rotation, local.corner)),
                    wv_rotate(side->rotation, local.normal)};
}

ALWAYS_INLINE void open_side(Side *side, const PiecePair *pairs, int index) {
  side->pairs = pairs;
  side->index = index;
  side->count = 0;
  UNROLL for (int lane = 0; lane < LANES; lane++) side->count = max_i(side->count, pairs[lane].counts[index]);
  int kept = min_i(side->count, KEPT_FACES + 1);
  for (int face = 0; face < kept; face++) side->kept[face] = read_face(side, face);
  if (kept <= KEPT_FACES) side->kept[kept] = side->kept[0];
}

ALWAYS_INLINE WideFace face_of(const Side *side, int face, bool large) {
  return large && face > KEPT_FACES ? read_face(side, face) : side->kept[face];
}

ALWAYS_INLINE Edge select_edge(Mask mask, Edge yes, Edge no) {
  return (Edge){wv_select(mask, yes.start, no.start), wv_select(mask, yes.end, no.end),
                wv_select(mask, yes.normal, no.normal)};
}

ALWAYS_INLINE Edge edge_of(const Side *side, int face, bool large) {
  WideFace start = face_of(side, face, large);
  return (Edge){start.corner, face_of(side, face + 1, large).corner, start.normal};
}

/* The edge of `side` that the other's corners (or, without another, `point`) are farthest outside. */
ALWAYS_INLINE Edge most_separating(const Side *side, const Side *other, WideVec point, bool large,
                                   Wide *face_separation) {
  Edge best = edge_of(side, 0, large);
  *face_separation = w_all(-FLT_MAX);
  for (int face = 0; face < side->count; face++) {
    Edge edge = edge_of(side, face, large);
    Wide lowest = wv_dot(edge.normal, other ? other->kept[0].corner : point);
    for (int i = 1; other && i < other->count; i++)
      lowest = w_min(lowest, wv_dot(edge.normal, face_of(other, i, large).corner));
    Wide height = w_sub(lowest, wv_dot(edge.normal, edge.start));
    best = select_edge(w_greater(height, *face_separation), edge, best);
    *face_separation = w_max(height, *face_separation);
  }
  return best;
}

ALWAYS_INLINE Edge most_opposed(const Side *side, WideVec normal, bool large) {
  Edge best = edge_of(side, 0, large);
  Wide least = wv_dot(best.normal, normal);
  for (int face = 1; face < side->count; face++) {
    Edge edge = edge_of(side, face, large);
    Wide alignment = wv_dot(edge.normal, normal);
    best = select_edge(w_less(alignment, least), edge, best);
    least = w_min(alignment, least);
  }
  return best;
}

/* An edge's own coordinates: x runs along it from its start, and y is the height above it. */
ALWAYS_INLINE WideVec along_edge(Edge edge, WideVec point) {
  WideVec way = wv_sub(point, edge.start);
  return (WideVec){wv_cross(edge.normal, way), wv_dot(edge.normal, way)};
}

ALWAYS_INLINE WideVec edge_direction(Edge edge, WideVec local) {
  return wv_add_scaled(wv_scale(wv_left(edge.normal), local.x), edge.normal, local.y);
}

/* From the nearer end of an edge to a point, in the edge's coordinates. */
typedef struct Corner {
  Mask applies; /* the point is past that end */
  WideVec way, direction;
  Wide position, distance;
} Corner;

ALWAYS_INLINE Corner nearer_corner(WideVec point, Wide length) {
  Wide position = w_clamp(point.x, w_zero(), length);
  WideVec way = {w_sub(point.x, position), point.y};
  Wide past = w_abs(way.x), distance = wv_length(way);
  Mask applies = m_and(w_greater(past, w_mul(length, w_all(4 * FLT_EPSILON))),
                       w_greater(way.y, w_mul(past, w_all(-CORNER_SLOPE))));
  return (Corner){applies, way, wv_scale(way, w_inverse_or_zero(distance)), position, distance};
}

/* The point midway between the surfaces, where the cores are `distance` apart along `direction` from `foot`. */
ALWAYS_INLINE WidePoint between_surfaces(WideVec foot, WideVec direction, Wide distance, Wide own_radius,
                                         Wide other_radius) {
  Wide separation = w_sub(distance, w_add(own_radius, other_radius));
  return (WidePoint){wv_add_scaled(foot, direction, w_add_mul(own_radius, separation, w_all(0.5F))), separation};
}

ALWAYS_INLINE void write_single(Manifold *manifolds, WideVec normal, WidePoint point) {
  write_normal(manifolds, normal, point.separation);
  write_point(&manifolds->points[0], point.position, point.separation);
  for (int lane = 0; lane < LANES; lane++) manifolds[lane].points[1] = (ManifoldPoint){.separation = NO_SEPARATION};
}

static void collide_circles(const PiecePair *pairs, Manifold *manifolds) {
  Setting setting = read_setting(pairs);
  Wide distance = wv_length(setting.offset), inverse = w_inverse_or_zero(distance);
  WideVec normal = wv_select(w_positive(inverse), wv_scale(setting.offset, inverse), (WideVec){w_all(1), w_zero()});
  write_single(manifolds, normal,
               between_surfaces((WideVec){w_zero(), w_zero()}, normal, distance, setting.radius_a, setting.radius_b));
}

static void collide_polygon_circle(const PiecePair *pairs, Manifold *manifolds) {
  Setting setting = read_setting(pairs);
  Side polygon;
  open_side(&polygon, pairs, 0);
  WideVec center = wv_unrotate(setting.rotation_a, setting.offset);
  Wide face_separation;
  Edge edge = most_separating(&polygon, NULL, center, true, &face_separation);
  WideVec local = along_edge(edge, center);
  Corner corner = nearer_corner(local, along_edge(edge, edge.end).x);
  WideVec normal =
      wv_rotate(setting.rotation_a, wv_select(corner.applies, edge_direction(edge, corner.direction), edge.normal));
  Wide distance = w_select(corner.applies, corner.distance, local.y);
  write_single(manifolds, normal,
               between_surfaces(setting.offset, wv_neg(normal), distance, setting.radius_b, setting.radius_a));
}

/* Clips `incident` to `reference`, which is b's where `flipped`. */
KERNEL_PART void clip(const Setting *setting, Edge reference, Edge incident, Mask flipped, Wide face_separation,
                      Manifold *manifolds) {
  Wide length = along_edge(reference, reference.end).x;
  WideVec start = along_edge(reference, incident.start), end = along_edge(reference, incident.end);
  Mask in_order = w_less(start.x, end.x);
  WideVec low = wv_select(in_order, start, end), high = wv_select(in_order, end, start);

  /* Two corners meet if the incident edge misses the reference. Rounded ones also do if it leads away from the corner;
     sharp ones that close will meet on a face. */
  Mask before = w_less(high.x, w_zero()), misses = m_or(before, w_greater(low.x, length));
  /* On a miss, the end that is nearer to the reference's corner: the one on that side of the edge's middle. */
  WideVec middle_from_corner = {w_sub(w_add(low.x, high.x), w_select(before, w_zero(), w_add(length, length))),
                                w_add(low.y, high.y)};
  Mask low_is_nearest =
      w_positive(w_select(misses, wv_dot(middle_from_corner, wv_sub(high, low)), w_sub(high.y, low.y)));
  WideVec nearest = wv_select(low_is_nearest, low, high), other = wv_select(low_is_nearest, high, low);
  Corner corner = nearer_corner(nearest, length);
  Mask leads_away = w_greater_equal(wv_dot(corner.way, wv_sub(other, nearest)), w_zero());
  Mask rounded = w_positive(w_add(setting->radius_a, setting->radius_b));
  Mask cornered = m_and(corner.applies, m_or(m_and(leads_away, rounded), misses));

  Wide slope = w_mul(w_sub(high.y, low.y), w_inverse_or_zero(w_sub(high.x, low.x)));
  Wide lowest = w_min(low.y, high.y), highest = w_max(low.y, high.y);
  WideVec clipped[2] = {low, high};
  UNROLL for (int i = 0; i < 2; i++) {
    Wide x = w_clamp(clipped[i].x, w_zero(), length);
    clipped[i] = (WideVec){x, w_clamp(w_add_mul(clipped[i].y, slope, w_sub(x, clipped[i].x)), lowest, highest)};
  }
  WideVec first =
      wv_select(cornered, (WideVec){corner.position, corner.distance}, wv_select(flipped, clipped[1], clipped[0]));
  WideVec second = wv_select(flipped, clipped[0], clipped[1]);

  Edge turned = {.start = wv_rotate(setting->rotation_a, reference.start),
                 .normal = wv_rotate(setting->rotation_a, reference.normal)};
  WideVec direction = wv_select(cornered, edge_direction(turned, corner.direction), turned.normal),
          tangent = wv_left(turned.normal);
  Wide own_radius = w_select(flipped, setting->radius_b, setting->radius_a);
  Wide other_radius = w_select(flipped, setting->radius_a, setting->radius_b);
  WidePoint point =
      between_surfaces(wv_add_scaled(turned.start, tangent, first.x), direction, first.y, own_radius, other_radius);
  write_normal(
      manifolds, wv_select(flipped, wv_neg(direction), direction),
      w_select(m_and(cornered, leads_away), point.separation, w_sub(face_separation, w_add(own_radius, other_radius))));
  write_point(&manifolds->points[0], point.position, point.separation);
  point =
      between_surfaces(wv_add_scaled(turned.start, tangent, second.x), direction, second.y, own_radius, other_radius);
  write_point(&manifolds->points[1], point.position, w_select(cornered, w_all(NO_SEPARATION), point.separation));
}

ALWAYS_INLINE void collide_any_polygons(const PiecePair *pairs, Manifold *manifolds, bool large) {
  Setting setting = read_setting(pairs);
  Side a, b;
  b.rotation = wv_unrotate(setting.rotation_a, setting.rotation_b);
  b.offset = wv_unrotate(setting.rotation_a, setting.offset);
  open_side(&a, pairs, 0);
  open_side(&b, pairs, 1);
  Wide separation_a, separation_b;
  Edge best_a = most_separating(&a, &b, b.offset, large, &separation_a);
  Edge best_b = most_separating(&b, &a, b.offset, large, &separation_b);
  Mask flipped = w_greater(separation_b, separation_a);
  Edge incident = select_edge(flipped, most_opposed(&a, best_b.normal, large), most_opposed(&b, best_a.normal, large));
  clip(&setting, select_edge(flipped, best_b, best_a), incident, flipped, w_max(separation_a, separation_b), manifolds);
}

static void collide_polygons(const PiecePair *pairs, Manifold *manifolds) {
  collide_any_polygons(pairs, manifolds, false);
}
static void collide_large_polygons(const PiecePair *pairs, Manifold *manifolds) {
  collide_any_polygons(pairs, manifolds, true);
}

static void (*const collide_by_kind[PAIR_KINDS])(const PiecePair *pairs, Manifold *manifolds) = {
    [PAIR_CIRCLES] = collide_circles,   [PAIR_POLYGON_CIRCLE] = collide_polygon_circle,
    [PAIR_SEGMENTS] = collide_polygons, [PAIR_QUADS] = collide_polygons,
    [PAIR_POLYGONS] = collide_polygons, [PAIR_LARGE_POLYGONS] = collide_large_polygons,
};

void KERNEL(r2i_collide_pairs)(PairKind kind, PiecePair *pairs, Manifold *manifolds, int count) {
  for (int spare = count; spare % LANES != 0; spare++) pairs[spare] = pairs[count - 1];
  for (int first = 0; first < count; first += LANES) collide_by_kind[kind](pairs + first, manifolds + first);
}
