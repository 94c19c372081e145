/* The way out for a body whose centre is inside solid terrain. */
#include "collision/seam.h"

#include "base/compiler.h"

/* The most pieces that one way is followed through. */
enum { MAX_CROSSINGS = 256 };

/* How far a point inside can go before it leaves. A rounded corner counts as sharp. */
static double distance_to_exit(PlacedPiece solid, Vec point, Vec direction) {
  double distance = vec_dot(vec_sub(r2i_farthest_point(solid, direction), point), direction);
  for (int index = 0; index < face_count(solid.piece); index++) {
    PlacedFace face = r2i_placed_face(solid, index);
    double rate = vec_dot(face.normal, direction);
    /* A way along a seam stays in the solid. */
    if (rate > 1e-6) distance = min_d(distance, -above_face(&face, point) / rate);
  }
  return distance;
}

typedef struct Crossing {
  Vec point, direction;
  double reach;    /* a piece this near holds the point */
  double distance; /* the farthest that such a piece goes on */
} Crossing;

static bool cross_neighbour(void *context, PlacedPiece neighbour) {
  Crossing *crossing = context;
  if (vec_length(vec_sub(r2i_nearest_point(neighbour, crossing->point), crossing->point)) <= crossing->reach)
    crossing->distance = max_d(crossing->distance, distance_to_exit(neighbour, crossing->point, crossing->direction));
  return false;
}

/* From the visitor's centre to the open. It gives up past `limit`. */
static double distance_to_open(const Seam *seam, Vec direction, double limit) {
  Vec center = placed_center(seam->visitor);
  double distance = distance_to_exit(seam->ground, center, direction);
  for (int i = 0; i < MAX_CROSSINGS && distance < limit; i++) {
    Vec point = vec_add_scaled(center, direction, distance + seam->tolerance);
    Crossing crossing = {point, direction, seam->tolerance / 2, 0};
    seam->find_neighbour(seam, aabb_grown((r2_aabb){point, point}, crossing.reach), cross_neighbour, &crossing);
    if (crossing.distance == 0) break;
    distance += seam->tolerance + crossing.distance;
  }
  return distance;
}

static void try_direction(const Seam *seam, Vec direction, Touch *best) {
  Vec center = placed_center(seam->visitor);
  double behind = vec_dot(vec_sub(center, r2i_farthest_point(seam->visitor, vec_neg(direction))), direction);
  double ahead = distance_to_open(seam, direction, -best->clearance - behind), separation = -(ahead + behind);
  if (separation > best->clearance)
    *best = (Touch){direction, 1, {vec_add_scaled(center, direction, ahead)}, {separation}, separation};
}

/* Every piece tries the world's axes besides its own normals, so the next one knows a way as short as this one's. */
Touch r2i_recover_deep_penetration(const Seam *seam) {
  static const Vec axes[] = {{0, 1}, {0, -1}, {1, 0}, {-1, 0}};
  Touch best = {.clearance = -DBL_MAX};
  for (int i = 0; i < COUNT_OF(axes); i++) try_direction(seam, axes[i], &best);
  int faces = face_count(seam->ground.piece), stride = 1 + (faces - 1) / MAX_PIECE_CORNERS;
  for (int index = 0; index < faces; index += stride) {
    PlacedFace face = r2i_placed_face(seam->ground, index);
    if (face.length > 0) try_direction(seam, face.normal, &best);
  }
  return best;
}
