#include "collision/touch.h"

#include "base/compiler.h"

/* In radians: far above a float's rounding, and too little to deflect anything. */
#define SAME_DIRECTION 1e-4

Touch r2i_touch_of(const Manifold *manifold, Vec origin, int ground) {
  Touch touch = {.normal = vec_scale(vec(manifold->normal_x, manifold->normal_y), ground ? -1 : 1),
                 .count = manifold->points[1].separation < NO_SEPARATION ? 2 : 1,
                 .clearance = min_f(manifold->points[0].separation, manifold->points[1].separation)};
  for (int i = 0; i < touch.count; i++) {
    ManifoldPoint point = manifold->points[ground ? touch.count - 1 - i : i];
    touch.points[i] = vec_add_scaled(vec_add(origin, vec(point.x, point.y)), touch.normal, -0.5 * point.separation);
    touch.separations[i] = point.separation;
  }
  return touch;
}

Manifold r2i_manifold_of(const Touch *touch, Vec origin, int ground) {
  Vec normal = vec_scale(touch->normal, ground ? -1 : 1);
  Manifold manifold = {.normal_x = (float)normal.x, .normal_y = (float)normal.y, .clearance = (float)touch->clearance};
  for (int i = 0; i < 2; i++) {
    int from = touch->count == 1 ? 0 : i ^ ground;
    Vec point = vec_add_scaled(vec_sub(touch->points[from], origin), touch->normal, 0.5 * touch->separations[from]);
    manifold.points[i] = (ManifoldPoint){(float)point.x, (float)point.y,
                                         i < touch->count ? (float)touch->separations[from] : NO_SEPARATION, 0};
  }
  return manifold;
}

PlacedFace r2i_placed_face(PlacedPiece placed, int face) {
  const Piece *piece = placed.piece;
  Vec edge = vec_sub(piece->corners[next_corner(piece, face)], piece->corners[face]);
  Vec tangent = rotate(placed.frame.rotation, vec_unit(edge)), normal = vec_right(tangent);
  Vec start = vec_add_scaled(to_world(placed.frame, piece->corners[face]), normal, piece->exact_radius);
  return (PlacedFace){start, tangent, normal, vec_length(edge)};
}

int r2i_face_with_normal(PlacedPiece placed, Vec normal) {
  Vec local = unrotate(placed.frame.rotation, normal);
  for (int face = 0; face < face_count(placed.piece); face++) {
    Vec own = vec(placed.piece->faces[face].normal_x, placed.piece->faces[face].normal_y);
    if (fabs(vec_cross(own, local)) < SAME_DIRECTION && vec_dot(own, local) > 0) return face;
  }
  return NONE;
}

bool r2i_is_squarely_before(PlacedPiece placed, Vec normal, Vec point) {
  int face = r2i_face_with_normal(placed, normal);
  if (face == NONE) return false;
  const Piece *piece = placed.piece;
  Vec start = piece->corners[face], edge = vec_sub(piece->corners[next_corner(piece, face)], start);
  Vec way = vec_sub(to_local(placed.frame, point), start);
  return vec_cross(way, edge) > 0 && vec_dot(way, edge) > 0 && vec_dot(way, edge) < vec_dot(edge, edge);
}

Vec r2i_farthest_point(PlacedPiece placed, Vec direction) {
  const Piece *piece = placed.piece;
  Vec corner = piece->corners[farthest_corner(piece, unrotate(placed.frame.rotation, direction))];
  return vec_add_scaled(to_world(placed.frame, corner), direction, piece->exact_radius);
}

Vec r2i_nearest_point(PlacedPiece placed, Vec point) {
  const Piece *piece = placed.piece;
  Vec local = to_local(placed.frame, point), shortest = vec_sub(piece->corners[0], local);
  if (r2i_piece_contains(piece, local)) return point;
  for (int face = 0; face < face_count(piece); face++) {
    Vec way = way_to_segment(local, piece->corners[face], piece->corners[next_corner(piece, face)]);
    if (vec_dot(way, way) < vec_dot(shortest, shortest)) shortest = way;
  }
  shortest = vec_add_scaled(shortest, vec_unit(shortest), -piece->exact_radius);
  return vec_add(point, rotate(placed.frame.rotation, shortest));
}

/* The ends of the visitor's edge that is most nearly opposite the face, as distances along the face and above it. */
static void find_incident_edge(const PlacedFace *face, PlacedPiece visitor, Vec ends[2]) {
  const Piece *piece = visitor.piece;
  Vec inward = unrotate(visitor.frame.rotation, vec_neg(face->normal));
  int deepest = farthest_corner(piece, inward), before = (deepest > 0 ? deepest : piece->count) - 1;
  Vec turn = vec(piece->faces[before].normal_x - piece->faces[deepest].normal_x,
                 piece->faces[before].normal_y - piece->faces[deepest].normal_y);
  int edge = vec_dot(turn, inward) > 0 ? before : deepest;
  for (int i = 0; i < 2; i++) {
    Vec corner = to_world(visitor.frame, piece->corners[i ? next_corner(piece, edge) : edge]);
    ends[i] = vec(along_face(face, corner), above_face(face, corner) - piece->exact_radius);
  }
}

bool r2i_clip_to_face(const PlacedFace *face, double overhang, PlacedPiece visitor, Touch *touch) {
  Vec ends[2];
  find_incident_edge(face, visitor, ends);
  int first = ends[1].x < ends[0].x;
  Vec low = ends[first], high = ends[!first];
  double kept[2] = {max_d(low.x, -overhang), min_d(high.x, face->length + overhang)};
  if (kept[0] > kept[1] || face->length == 0) return false;
  int count = kept[1] > kept[0] ? 2 : 1;
  *touch = (Touch){.normal = face->normal, .count = count, .clearance = DBL_MAX};
  for (int i = 0; i < count; i++) {
    touch->points[i] = vec_add_scaled(face->start, face->tangent, kept[i]);
    touch->separations[i] =
        high.x > low.x ? low.y + (high.y - low.y) * ((kept[i] - low.x) / (high.x - low.x)) : min_d(low.y, high.y);
    touch->clearance = min_d(touch->clearance, touch->separations[i]);
  }
  return true;
}
