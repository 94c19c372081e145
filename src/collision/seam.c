#include "collision/seam.h"

#include "collision/ray.h"

/* A share of the tolerance, by which a neighbour must protrude from a surface to hide it. Flush ones do not. */
#define MIN_PROTRUSION 1e-3
/* In radians: how steeply a neighbour must rise past a corner to make it none. */
#define MIN_RISE 1e-4

/* In margins: how far a test line runs along a face. It covers the depth of a hard landing. */
#define TEST_LINE_LENGTH 5

enum { MAX_SPOTS = 5 };

/* Lines from spots on the ground's surface, straight out across any crack, and on to the visitor's centre. They run
   inside the visitor nearly all the way, so only a neighbour between the two can cut them, be it thick or a chain. */
typedef struct InternalEdgeTest {
  Vec lines[MAX_SPOTS][3];
  unsigned open; /* a bit for each line that is not yet cut */
  r2_aabb bounds;
} InternalEdgeTest;

static void add_line(InternalEdgeTest *edge_test, int index, const Seam *seam, Vec spot, Vec normal) {
  Vec way = vec_sub(placed_center(seam->visitor), spot), *line = edge_test->lines[index];
  double most = TEST_LINE_LENGTH * seam->margin;
  if (vec_dot(way, normal) <= 0) way = vec_scale(vec_left(normal), clamp_d(vec_cross(normal, way), -most, most));
  line[0] = vec_add_scaled(spot, normal, MIN_PROTRUSION * seam->tolerance);
  line[1] = vec_add_scaled(spot, normal, seam->tolerance);
  line[2] = vec_add(line[1], way);
  r2_aabb bounds = {vec_min(vec_min(line[0], line[1]), line[2]), vec_max(vec_max(line[0], line[1]), line[2])};
  edge_test->bounds = edge_test->open ? aabb_union(edge_test->bounds, bounds) : bounds;
  edge_test->open |= 1U << index;
}

static bool cuts(PlacedPiece neighbour, const Vec line[3]) {
  Vec start = to_local(neighbour.frame, line[0]);
  for (int i = 1; i < 3; i++) {
    Vec end = to_local(neighbour.frame, line[i]);
    RayHit hit;
    if (ray_hits_piece(neighbour.piece, (Ray){start, vec_sub(end, start)}, 1, &hit)) return true;
    if (r2i_piece_contains(neighbour.piece, start)) return true;
    start = end;
  }
  return false;
}

static bool cuts_last_line(void *context, PlacedPiece neighbour) {
  InternalEdgeTest *edge_test = context;
  for (unsigned open = edge_test->open; open; open &= open - 1)
    if (cuts(neighbour, edge_test->lines[lowest_bit(open)])) edge_test->open &= ~(1U << lowest_bit(open));
  return edge_test->open == 0;
}

/* It is exposed if any of it is, under the visitor or within the margin of it. */
static bool face_is_hidden(const Seam *seam, const PlacedFace *face, const Touch *touch) {
  double low = along_face(face, touch->points[0]), high = along_face(face, touch->points[touch->count - 1]);
  double spots[MAX_SPOTS] = {low - seam->margin, low, (low + high) / 2, high, high + seam->margin};
  double inset = min_d(seam->tolerance, face->length / 2), previous = -1;
  InternalEdgeTest edge_test = {0};
  for (int i = 0; i < MAX_SPOTS; i++) {
    double along = clamp_d(spots[i], inset, face->length - inset);
    if (along != previous)
      add_line(&edge_test, i, seam, vec_add_scaled(face->start, face->tangent, along), face->normal);
    previous = along;
  }
  return seam->find_neighbour(seam, edge_test.bounds, cuts_last_line, &edge_test);
}

typedef struct Corner {
  Vec point, normal;
  double tolerance;
  InternalEdgeTest edge_test;
} Corner;

bool r2i_rises_past(PlacedPiece neighbour, Vec corner, Vec normal, double tolerance) {
  Vec nearest = r2i_nearest_point(neighbour, corner);
  Vec onward = vec_sub(r2i_farthest_point(neighbour, normal), nearest);
  return vec_length(vec_sub(nearest, corner)) <= tolerance &&
         vec_dot(onward, normal) > MIN_RISE * vec_length(onward) + MIN_PROTRUSION * tolerance;
}

static bool hides_corner(void *context, PlacedPiece neighbour) {
  Corner *corner = context;
  return r2i_rises_past(neighbour, corner->point, corner->normal, corner->tolerance) ||
         cuts_last_line(&corner->edge_test, neighbour);
}

/* Clipping to the visitor's face slides the point away from the corner, by no more than the clearance. */
static bool corner_is_hidden(const Seam *seam, const Touch *touch) {
  Vec point = deepest_point(touch);
  Vec exact = r2i_farthest_point(seam->ground, touch->normal);
  if (vec_length(vec_sub(exact, point)) <= seam->tolerance + max_d(touch->clearance, 0)) point = exact;
  Corner corner = {.point = point, .normal = touch->normal, .tolerance = seam->tolerance};
  add_line(&corner.edge_test, 0, seam, point, touch->normal);
  return seam->find_neighbour(seam, aabb_grown(corner.edge_test.bounds, seam->tolerance), hides_corner, &corner);
}

static bool is_hidden(const Seam *seam, const Touch *touch) {
  int index = r2i_face_with_normal(seam->ground, touch->normal);
  if (index == NONE) return corner_is_hidden(seam, touch);
  PlacedFace face = r2i_placed_face(seam->ground, index);
  return face_is_hidden(seam, &face, touch);
}

/* Of those with a clearance above `least`, the one that the visitor is least deep behind. */
static bool find_exposed_face(const Seam *seam, double least, Touch *best) {
  const Piece *piece = seam->ground.piece;
  Vec center = to_local(seam->ground.frame, placed_center(seam->visitor));
  double reach = piece_extent(seam->visitor.piece) + seam->tolerance;
  bool found = false;
  for (int index = 0; index < face_count(piece); index++) {
    Vec normal = vec(piece->faces[index].normal_x, piece->faces[index].normal_y);
    if (vec_dot(vec_sub(center, piece->corners[index]), normal) + reach < least) continue; /* it is all deeper */
    PlacedFace face = r2i_placed_face(seam->ground, index);
    Touch touch;
    if (!r2i_clip_to_face(&face, seam->tolerance / 2, seam->visitor, &touch)) continue;
    if (touch.clearance <= least || touch.clearance > seam->margin || face_is_hidden(seam, &face, &touch)) continue;
    *best = touch;
    least = touch.clearance;
    found = true;
  }
  return found;
}

static bool holds_center(PlacedPiece solid, PlacedPiece visitor) {
  return r2i_piece_contains(solid.piece, to_local(solid.frame, placed_center(visitor)));
}

static bool find_deep_face(const Seam *seam, Touch *touch) {
  return find_exposed_face(seam, -min_d(piece_extent(seam->visitor.piece), piece_extent(seam->ground.piece)), touch);
}

/* Pieces could each leave the visitor to another, so they are ranked: first one that holds its centre, then those with
   an exposed face to push along, and among equals the nearest or deepest. */
typedef struct PieceRank {
  const Seam *seam;
  double distance; /* of the visitor from the ground */
  bool has_face;
} PieceRank;

static bool ranks_higher(void *context, PlacedPiece neighbour) {
  const PieceRank *rank = context;
  Seam its = *rank->seam;
  if (holds_center(neighbour, its.visitor)) return true;
  double distance = placed_separation(neighbour, its.visitor).distance;
  bool is_nearer = distance < rank->distance;
  if ((!is_nearer && (rank->has_face || distance >= 0)) ||
      placed_separation(neighbour, its.ground).distance > its.tolerance)
    return false;
  its.ground = neighbour;
  Touch touch;
  return (is_nearer && (!rank->has_face || distance >= 0)) || find_deep_face(&its, &touch);
}

static bool can_leave_to_neighbour(const Seam *seam, bool has_face) {
  PieceRank rank = {seam, placed_separation(seam->ground, seam->visitor).distance, has_face};
  r2_aabb bounds = aabb_grown(piece_bounds(seam->visitor.piece, seam->visitor.frame), max_d(rank.distance, 0));
  return seam->find_neighbour(seam, bounds, ranks_higher, &rank);
}

SeamResult r2i_smooth_seam(const Seam *seam, Touch *touch) {
  if (!is_hidden(seam, touch)) return SEAM_EXPOSED;
  if (touch->clearance < 0 && holds_center(seam->ground, seam->visitor)) {
    *touch = r2i_recover_deep_penetration(seam);
    return SEAM_OVERRULED;
  }
  if (find_exposed_face(seam, min_d(touch->clearance, 0) - seam->tolerance, touch)) return SEAM_MOVED;
  if (touch->clearance > 0 && seam->ground.piece->radius == 0) return SEAM_HIDDEN;
  bool has_face = find_deep_face(seam, touch);
  if (can_leave_to_neighbour(seam, has_face)) return SEAM_HIDDEN;
  return has_face ? SEAM_MOVED : SEAM_EXPOSED;
}

bool r2i_is_covered(const r2_shape *shape, PlacedPiece piece, PlacedPiece visitor, Vec point, Vec normal,
                    double tolerance) {
  if (shape->piece_count == 1 || shape->area == 0) return false;
  Touch touch = {.count = 1, .points = {point}};
  int index = visitor.piece ? r2i_face_with_normal(piece, normal) : NONE;
  if (index != NONE) {
    PlacedFace face = r2i_placed_face(piece, index);
    r2i_clip_to_face(&face, 0, visitor, &touch);
  }
  for (int i = 0; i < touch.count; i++)
    if (!r2i_shape_contains(shape, to_local(piece.frame, vec_add_scaled(touch.points[i], normal, tolerance))))
      return false;
  return true;
}
