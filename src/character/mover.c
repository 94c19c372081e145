/* What a mover finds around it. Casts go to the true surface and then step back by the skin: a cast to the skin itself
   would round off every corner, and meet the seams of a flat floor as bumps. */
#include "character/mover.h"

#include "character/backing.h"
#include "contact/one_way.h"

/* Of a cosine: a slope of exactly max_slope is a floor, though its corners were rounded to a few digits. */
#define SLOPE_TOLERANCE 1e-6
/* Cosines. A ceiling faces down to within 45 degrees. */
#define CEILING 0.7071
#define HEAD_ON 0.5

/* The farthest that the piece goes along `direction`, from its frame's origin. */
static double reach_along(const Piece *piece, Rotation rotation, Vec direction) {
  Vec local = unrotate(rotation, direction);
  return vec_dot(piece->corners[farthest_corner(piece, local)], local) + piece->exact_radius;
}

Mover r2i_mover_of(r2_world *world, const Character *character) {
  r2i_update_trees(world, SOLID_TREES);
  const Collider *collider = collider_at(world, body_at(world, character->body)->first_collider);
  Mover mover = {world, character, collider, collider_solid(world, collider), .passed_body = NONE};
  const r2_shape *shape = collider->shape;

  mover.up = vec_unit(character_up(world, character));
  mover.slope = rotation_of(character->max_slope);
  mover.foot = -DBL_MAX;
  for (int i = 0; i < shape->piece_count; i++)
    mover.foot = max_d(mover.foot, reach_along(shape_piece(shape, i), mover.solid.frame.rotation, vec_neg(mover.up)));
  mover.skin = r2i_character_skin(world, body_at(world, character->body));
  mover.lip = LIP_IN_SKINS * mover.skin;
  return mover;
}

void r2i_mover_go_to(Mover *mover, Vec position) {
  position = within_world(position);
  if (mover->trail && !vec_equal(position, mover_position(mover)))
    mover->trail->points[mover->trail->count++] = position;
  mover->solid.frame.origin = position;
}

void r2i_note_encounter(Mover *mover, const MoverHit *hit) {
  if (!mover->trail || !reports_touches(mover) || is_dynamic(obstacle_body(mover, &hit->obstacle))) return;
  Encounter encounter = {collider_slot(hit->obstacle.collider), hit->point, hit->normal};
  mover->trail->lacks_memory |= !r2i_append_result(mover->world, &encounter, sizeof encounter);
}

/* ---- Obstacles ---- */

typedef struct ObstacleSearch {
  const Mover *mover;
  r2_aabb bounds;
  Obstacle obstacle;
  ObstacleVisitor *visit;
  void *context;
} ObstacleSearch;

static void visit_with_own_pieces(ObstacleSearch *search, const Piece *piece) {
  const r2_shape *shape = search->mover->solid.shape;
  search->obstacle.piece = piece;
  for (int i = 0; i < shape->piece_count; i++) {
    search->obstacle.own = shape_piece(shape, i);
    search->visit(search->context, &search->obstacle);
  }
}

static bool visit_piece(void *context, int piece) {
  ObstacleSearch *search = context;
  visit_with_own_pieces(search, shape_piece(search->obstacle.collider->shape, piece));
  return true;
}

static bool visit_proxy(void *context, int index) {
  ObstacleSearch *search = context;
  const Mover *mover = search->mover;
  const Proxy *proxy = proxy_at(mover->world, index);
  const Collider *collider = collider_at(mover->world, proxy->collider);
  const Body *body = body_at(mover->world, proxy->body);
  bool is_passed =
      mover->passes == PASSES_YIELDING ? is_yielding(body) : mover->passes == PASSES_DYNAMIC && is_dynamic(body);
  if (is_passed || proxy->body == mover->passed_body || !may_stop(mover->world, mover->collider, collider)) return true;
  Frame frame = body_frame(body);
  search->obstacle = (Obstacle){.collider = collider, .frame = frame};
  if (proxy->flags & PROXY_WHOLE)
    return r2i_shape_visit_pieces(collider->shape, frame, search->bounds, visit_piece, search);
  /* What is visited must not depend on how much room its proxy happens to have. */
  if (!aabbs_overlap(piece_bounds(proxy->piece, frame), search->bounds)) return true;
  /* A dynamic body stops a shove only against a wall, where its velocity will take it nowhere. */
  if (is_forecast(mover) && is_moving(body) && !(is_dynamic(body) && mover->passes == PASSES_MOVABLE)) {
    Path path = path_in_step(mover, body);
    search->obstacle.frame = path_frame(&path, 1);
  }
  visit_with_own_pieces(search, proxy->piece);
  return true;
}

void r2i_visit_obstacles(const Mover *mover, unsigned trees, Vec motion, double margin, ObstacleVisitor *visit,
                         void *context) {
  r2_aabb start = r2i_shape_bounds(mover->solid.shape, mover->solid.frame);
  r2_aabb swept = aabb_union(start, (r2_aabb){vec_add(start.min, motion), vec_add(start.max, motion)});
  ObstacleSearch search = {mover, aabb_grown(swept, margin + mover->skin), .visit = visit, .context = context};
  r2i_proxies_in_box(mover->world, trees, box_around(search.bounds), visit_proxy, &search);
}

void r2i_keep_first(MoverHit *best, MoverHit hit) {
  const Obstacle *a = &hit.obstacle, *b = &best->obstacle;
  bool is_first = a->collider == b->collider && hit.measure == best->measure
                      ? (a->piece != b->piece ? piece_precedes(a->piece, b->piece) : piece_precedes(a->own, b->own))
                      : ranks_before(a->collider, hit.measure, b->collider, best->measure);
  if (is_first) *best = hit;
}

/* ---- Casts ---- */

/* `own_frame` is where the mover has that separation. */
static bool is_solid_at(const Mover *mover, Frame own_frame, const Obstacle *obstacle, Separation separation,
                        Vec motion) {
  if (!is_one_way(obstacle->collider)) return true;
  if (mover->passes_one_ways) return false;
  Arrival arrival = {.one_way = obstacle->collider,
                     .platform = {obstacle->piece, obstacle->frame},
                     .visitor = {obstacle->own, own_frame},
                     .point = separation.point_a,
                     .normal = separation.normal,
                     .motion = motion,
                     .depth = r2i_character_sink(mover->world, mover_body(mover), obstacle_body(mover, obstacle))};
  return r2i_one_way_stops_character(mover->world, mover->character, &arrival, separation.distance);
}

bool r2i_is_solid_across(const Mover *mover, const Obstacle *obstacle, Separation separation, Vec motion) {
  return is_solid_at(mover, mover->solid.frame, obstacle, separation, motion);
}

/* What is upright is a wall, whatever max_slope is. */
static bool is_walkable(const Mover *mover, Vec normal) {
  return vec_dot(normal, mover->up) >= max_d(mover->slope.cos - SLOPE_TOLERANCE, SLOPE_TOLERANCE);
}

bool r2i_ploughs_through(const Mover *mover, const Body *body, Vec normal) {
  if (!is_dynamic(body) || body->mass >= mover->ploughed_mass || is_walkable(mover, normal)) return false;
  Backing backing = r2i_backing_of(mover->world, body, vec_neg(normal));
  return backing.mass < mover->ploughed_mass && !backing.is_walled && !backing.is_jointed;
}

/* Whether the obstacle will be pushed out of the mover's way, by the solver or as a character that it shoves. */
static bool gives_way(const Mover *mover, const Obstacle *obstacle, Vec normal) {
  const Body *body = obstacle_body(mover, obstacle);
  if (mover->passes != PASSES_MOVABLE) return r2i_ploughs_through(mover, body, normal);
  if (body->flags & BODY_CHARACTER) return !crusher_of(mover->world, r2i_character_of(mover->world, body));
  return is_dynamic(body) && !r2i_backing_of(mover->world, body, vec_neg(normal)).is_walled;
}

/* How far to one side the mover would have to be to pass the obstacle. */
static double jut(const Mover *mover, const Obstacle *obstacle, Vec direction) {
  Vec left = vec_left(direction), right = vec_right(direction);
  Frame own = mover->solid.frame, other = obstacle->frame;
  double apart = vec_dot(vec_sub(other.origin, own.origin), left);
  return min_d(
      reach_along(obstacle->own, own.rotation, left) + reach_along(obstacle->piece, other.rotation, right) - apart,
      reach_along(obstacle->own, own.rotation, right) + reach_along(obstacle->piece, other.rotation, left) + apart);
}

bool r2i_cast_at_obstacle(const Mover *mover, const Obstacle *obstacle, Vec motion, MoverHit *hit) {
  Impact impact;
  if (!r2i_cast_piece(obstacle->own, mover->solid.frame, motion, obstacle->piece, obstacle->frame, 0, 1, &impact))
    return false;
  Separation separation = separation_reversed(impact.separation);
  Vec direction = vec_unit(motion);
  Frame there = {vec_add_scaled(mover_position(mover), motion, impact.fraction), mover->solid.frame.rotation};
  if (gives_way(mover, obstacle, separation.normal) || !is_solid_at(mover, there, obstacle, separation, motion))
    return false;
  if ((mover->squeezes || vec_dot(separation.normal, direction) < -HEAD_ON) &&
      jut(mover, obstacle, direction) < mover->lip)
    return false;
  *hit = (MoverHit){*obstacle, impact.fraction, separation.point_a, separation.normal, SURFACE_WALL};
  return true;
}

static void try_cast(void *context, const Obstacle *obstacle) {
  MoverHitSearch *search = context;
  MoverHit hit;
  if (r2i_cast_at_obstacle(search->mover, obstacle, search->motion, &hit)) r2i_keep_first(&search->best, hit);
}

bool r2i_cast_mover(const Mover *mover, Vec motion, double skin, MoverHit *hit) {
  MoverHitSearch search = {mover, motion, .best.measure = 1};
  r2i_visit_obstacles(mover, SOLID_TREES, motion, 0, try_cast, &search);
  if (!search.best.obstacle.collider) return false;
  *hit = search.best;
  hit->kind = r2i_surface_kind(mover, vec_add_scaled(mover_position(mover), motion, hit->measure), hit);
  double closing = -vec_dot(motion, hit->normal), room = closing * hit->measure - skin;
  /* Nor does it close up on a body that has only trembled: that would keep the body awake. */
  hit->measure = room > skin / 16 ? room / closing : 0;
  return true;
}

/* ---- Floors ---- */

typedef struct PointSearch {
  Vec point;
  bool is_covered;
} PointSearch;

static void try_point(void *context, const Obstacle *obstacle) {
  PointSearch *search = context;
  search->is_covered |= r2i_piece_contains(obstacle->piece, to_local(obstacle->frame, search->point));
}

/* The upper of the two faces at a corner, as the way along it from that corner. */
static Vec top_face(const Piece *piece, int corner, Vec up, Vec *normal) {
  Vec ahead = vec_unit(vec_sub(piece->corners[next_corner(piece, corner)], piece->corners[corner]));
  Vec behind = vec_unit(vec_sub(piece->corners[(corner + piece->count - 1) % piece->count], piece->corners[corner]));
  bool is_ahead = vec_dot(vec_right(ahead), up) > vec_dot(vec_left(behind), up);
  *normal = piece->count == 1 ? up : is_ahead ? vec_right(ahead) : vec_left(behind);
  return is_ahead ? ahead : behind;
}

/* Whether a steep touch is on the edge of a step: an open floor begins at its upper end, within step_height of the
   foot. A round foot meets every step so. */
static bool is_edge_of_step(const Mover *mover, Vec position, const MoverHit *hit) {
  const Piece *piece = hit->obstacle.piece;
  Frame frame = hit->obstacle.frame;
  Vec up = unrotate(frame.rotation, mover->up), normal;
  int corner = farthest_corner(piece, vec_add_scaled(unrotate(frame.rotation, hit->normal), up, SLOPE_TOLERANCE));
  Vec along = top_face(piece, corner, up, &normal);
  Vec edge = vec_add_scaled(piece->corners[corner], normal, piece->exact_radius);
  double height = vec_dot(vec_sub(to_world(frame, edge), position), mover->up) + mover->foot;
  if (!is_walkable(mover, rotate(frame.rotation, normal)) || height > mover->character->step_height + mover->skin)
    return false;
  PointSearch search = {to_world(frame, vec_add_scaled(edge, vec_add(normal, along), mover->lip)), false};
  r2i_visit_obstacles(mover, SOLID_TREES, vec_sub(search.point, mover_position(mover)), 0, try_point, &search);
  return !search.is_covered;
}

SurfaceKind r2i_surface_kind(const Mover *mover, Vec position, const MoverHit *hit) {
  double rise = vec_dot(hit->normal, mover->up);
  if (is_walkable(mover, hit->normal)) return SURFACE_GROUND;
  if (rise > 1.0 / MAX_CLIMB && mover->character->step_height > 0 && is_edge_of_step(mover, position, hit))
    return SURFACE_GROUND;
  return rise < -CEILING ? SURFACE_CEILING : SURFACE_WALL;
}

/* Of the floors that it touches, the one nearest to its middle bears it. */
static void try_floor(void *context, const Obstacle *obstacle) {
  MoverHitSearch *search = context;
  const Mover *mover = search->mover;
  MoverHit hit;
  if (!r2i_cast_at_obstacle(mover, obstacle, search->motion, &hit) || !is_walkable(mover, hit.normal) ||
      -vec_dot(search->motion, hit.normal) * hit.measure > 1.25 * mover->skin)
    return;
  Probe probe;
  Vec middle = to_world(mover->solid.frame, mover->solid.shape->centroid);
  Solid point = r2i_probe(&probe, (r2_aabb){middle, middle});
  hit.measure = piece_separation(shape_piece(point.shape, 0), point.frame, obstacle->piece, obstacle->frame).distance;
  hit.kind = SURFACE_GROUND;
  r2i_keep_first(&search->best, hit);
}

bool r2i_find_ground(const Mover *mover, MoverHit *ground) {
  MoverHitSearch search = {mover, vec_scale(mover->up, -4 * mover->lip), .best.measure = 0};
  if (!is_top_down(mover)) r2i_visit_obstacles(mover, SOLID_TREES, search.motion, 0, try_floor, &search);
  *ground = search.best;
  if (ground->obstacle.collider || is_top_down(mover)) return ground->obstacle.collider != NULL;
  MoverHit below;
  if (!r2i_cast_mover(mover, search.motion, mover->lip, &below) || below.kind != SURFACE_GROUND || below.measure > 0)
    return false;
  *ground = below;
  return true;
}
