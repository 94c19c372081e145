/* The rule of one-ways. A piece stops a visitor if all of these hold:

   1. The touch faces the solid side.
   2. It is on the surface of the whole, and not on a seam between pieces.
   3. The visitor is not crossing that surface already, here or on a piece that continues it. */
#include "contact/one_way.h"

#include "collision/seam.h"

/* Cosines of the angle to the solid side. A face within the first of edge-on is an end; the second is 45 degrees. */
#define END_FACE_COSINE 1e-3
#define SQUARE_ON_COSINE 0.7

static Vec solid_side(const Collider *one_way, Rotation rotation) {
  return rotate(rotation, vec_unit(one_way->one_way));
}

bool r2i_faces_solid_side(const Collider *one_way, Rotation rotation, Vec normal) {
  return vec_dot(normal, solid_side(one_way, rotation)) > END_FACE_COSINE;
}

/* The flank of a corner or a curve stops what falls on it, and not what comes at it sideways. */
static bool meets_solid_side(const Arrival *arrival, bool is_on_face) {
  Vec side = solid_side(arrival->one_way, arrival->platform.frame.rotation);
  double facing = vec_dot(arrival->normal, side);
  return facing > END_FACE_COSINE &&
         (is_on_face || facing > SQUARE_ON_COSINE || vec_dot(vec_unit(arrival->motion), side) < -SQUARE_ON_COSINE);
}

/* ---- The pieces that continue a surface ---- */

typedef struct SurfaceSearch {
  const r2_world *world;
  const Arrival *arrival;
  double slop;
  bool is_on_corner;
  r2_aabb bounds;
  const Collider *collider; /* whose pieces are being tried */
  Frame frame;              /* of that collider */
  OneWayAnswer answer;
} SurfaceSearch;

/* The ends of a face of the core, if that face is on the solid side. */
static bool find_solid_face(const Collider *one_way, PlacedPiece placed, int face, Vec ends[2]) {
  const Piece *piece = placed.piece;
  Vec normal = rotate(placed.frame.rotation, vec(piece->faces[face].normal_x, piece->faces[face].normal_y));
  ends[0] = to_world(placed.frame, piece->corners[face]);
  ends[1] = to_world(placed.frame, piece->corners[next_corner(piece, face)]);
  return r2i_faces_solid_side(one_way, placed.frame.rotation, normal);
}

/* Whether a solid face of one starts where a solid face of the other ends. Pieces that merely overlap or lie on each
   other are separate platforms. */
static bool continues_platform(const SurfaceSearch *search, PlacedPiece neighbour) {
  const Arrival *arrival = search->arrival;
  Vec own[2], its[2];
  for (int i = 0; i < face_count(neighbour.piece); i++) {
    if (!find_solid_face(search->collider, neighbour, i, its)) continue;
    for (int j = 0; j < face_count(arrival->platform.piece); j++)
      if (find_solid_face(arrival->one_way, arrival->platform, j, own) &&
          min_d(vec_length(vec_sub(own[0], its[1])), vec_length(vec_sub(own[1], its[0]))) <= search->slop)
        return true;
  }
  return false;
}

static bool is_crossing(const SurfaceSearch *search, PlacedPiece neighbour) {
  const r2_world *world = search->world;
  const Arrival *arrival = search->arrival;
  if (!arrival->body) return placed_separation(neighbour, arrival->visitor).distance < -arrival->depth;
  FOR_EACH_CONTACT(world, arrival->body, edge) {
    PairKey key = link_at(world, edge_owner(edge))->key;
    if (tag_at(world, edge_owner(edge))->color == NO_COLOR &&
        pair_collider(world, key, !edge_side(edge)) == search->collider &&
        pair_piece(world, key, !edge_side(edge)) == neighbour.piece)
      return true;
  }
  return false;
}

/* A seam outranks a crossing, so the answer does not depend on the order of the search. */
static bool try_piece(void *context, int piece) {
  SurfaceSearch *search = context;
  const Arrival *arrival = search->arrival;
  PlacedPiece neighbour = {shape_piece(search->collider->shape, piece), search->frame};
  if (search->collider == arrival->one_way && neighbour.piece == arrival->platform.piece) return true;
  bool hides = search->is_on_corner && r2i_rises_past(neighbour, r2i_farthest_point(arrival->platform, arrival->normal),
                                                      arrival->normal, search->slop);
  if ((hides || is_crossing(search, neighbour)) && continues_platform(search, neighbour))
    search->answer = hides ? ONE_WAY_OPEN : ONE_WAY_CROSSING;
  return search->answer != ONE_WAY_OPEN;
}

/* A collider with another layer or group may not collide with this visitor, and is left out. */
static bool try_collider(SurfaceSearch *search, const Collider *collider, Frame frame) {
  const Collider *own = search->arrival->one_way;
  if (!is_one_way(collider) || (collider->flags & COLLIDER_SENSOR) || collider->layer != own->layer ||
      collider->group != own->group)
    return true;
  search->collider = collider;
  search->frame = frame;
  return r2i_shape_visit_pieces(collider->shape, frame, search->bounds, try_piece, search);
}

static bool try_static_proxy(void *context, int index) {
  SurfaceSearch *search = context;
  const Proxy *proxy = proxy_at(search->world, index);
  return try_collider(search, collider_at(search->world, proxy->collider),
                      body_frame(body_at(search->world, proxy->body)));
}

/* A static surface goes on across bodies; a moving one only within its body. */
static OneWayAnswer ask_neighbours(const r2_world *world, const Arrival *arrival, bool is_on_corner) {
  const Tolerances *tolerances = &world->settings.tolerances;
  r2_aabb bounds = aabb_grown(piece_bounds(arrival->visitor.piece, arrival->visitor.frame), 2 * tolerances->margin);
  SurfaceSearch search = {world, arrival, tolerances->slop, is_on_corner, bounds, .answer = ONE_WAY_SOLID};
  const Body *body = body_at(world, arrival->one_way->body);
  if (body->type == R2_STATIC) {
    r2i_proxies_in_box(world, 1U << TREE_STATIC, box_around(bounds), try_static_proxy, &search);
    return search.answer;
  }
  FOR_EACH_COLLIDER(world, body, slot) {
    const Collider *collider = collider_at(world, slot);
    if (!(collider->flags & COLLIDER_DISABLED) && !try_collider(&search, collider, arrival->platform.frame)) break;
  }
  return search.answer;
}

/* ---- The rule ---- */

/* A body of several pieces passes as a whole: while one of them crosses a one-way, nothing at that level
   stops another. */
static bool is_crossing_at_this_level(const r2_world *world, const Arrival *arrival) {
  Vec side = solid_side(arrival->one_way, arrival->platform.frame.rotation);
  double slop = world->settings.tolerances.slop;
  FOR_EACH_CONTACT(world, arrival->body, edge) {
    if (tag_at(world, edge_owner(edge))->color != NO_COLOR) continue;
    ColliderPiece other = pair_collider_piece(world, link_at(world, edge_owner(edge))->key, !edge_side(edge));
    if (is_one_way(other.collider) && (are_level(arrival->platform, other.placed, arrival->normal, slop) ||
                                       are_level(arrival->platform, other.placed, side, slop)))
      return true;
  }
  return false;
}

OneWayAnswer r2i_one_way_rule(const r2_world *world, const Arrival *arrival) {
  bool is_on_face = r2i_face_with_normal(arrival->platform, arrival->normal) != NONE;
  if (!meets_solid_side(arrival, is_on_face) ||
      r2i_is_covered(arrival->one_way->shape, arrival->platform, arrival->visitor, arrival->point, arrival->normal,
                     world->settings.tolerances.slop))
    return ONE_WAY_OPEN;
  if (!arrival->visitor.piece) return ONE_WAY_SOLID;
  OneWayAnswer answer = ask_neighbours(world, arrival, !is_on_face);
  return answer == ONE_WAY_SOLID && arrival->body && is_crossing_at_this_level(world, arrival) ? ONE_WAY_CROSSING
                                                                                               : answer;
}

bool r2i_one_way_stops_character(const r2_world *world, const Character *character, const Arrival *arrival,
                                 double distance) {
  const Collider *one_way = arrival->one_way;
  bool is_dropping = one_way->identity.key == character->dropped &&
                     r2i_piece_number(one_way->shape, arrival->platform.piece) == character->dropped_piece;
  return !is_dropping && distance > -arrival->depth && r2i_one_way_rule(world, arrival) == ONE_WAY_SOLID;
}
