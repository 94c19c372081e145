/* What a walker finds around it. Casts go to the true surface and then step back by the skin: a cast to the skin itself
   would round off every corner, and meet the joins of a flat floor as bumps. */
#include "character/walker.h"

#include "contact/one_way.h"

/* In slops, and at most this share of the shape's size. */
#define SKIN 0.2
#define MOST_SKIN 0.01
/* In skins. */
#define LIP 2.5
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

Walker r2i_walker(r2_world *world, const Character *character) {
  r2i_update_trees(world, SOLID_TREES);
  const Collider *collider = collider_at(world, body_at(world, character->body)->first_collider);
  Walker walker = {world, character, collider, collider_solid(world, collider), .passed_body = NONE};
  const r2_shape *shape = collider->shape;
  Vec size = vec_sub(shape->bounds.max, shape->bounds.min);
  walker.up = vec_unit(character_up(world, character));
  walker.slope = rotation_of(character->max_slope);
  walker.foot = -DBL_MAX;
  for (int i = 0; i < shape->piece_count; i++)
    walker.foot = max_d(walker.foot, reach_along(&shape->pieces[i], walker.solid.frame.rotation, vec_neg(walker.up)));
  walker.skin = min_d(SKIN * world->settings.tolerances.slop, MOST_SKIN * min_d(size.x, size.y));
  walker.lip = LIP * walker.skin;
  return walker;
}

void r2i_walk_to(Walker *walker, Vec position) {
  Vec limit = vec(R2_MAX_COORDINATE, R2_MAX_COORDINATE);
  position = vec_max(vec_neg(limit), vec_min(position, limit));
  if (walker->trail && !vec_equal(position, walker_position(walker)))
    walker->trail->stops[walker->trail->count++] = position;
  walker->solid.frame.origin = position;
}

void r2i_note_encounter(Walker *walker, const Bump *bump) {
  if (!walker->trail || is_dynamic(obstacle_body(walker, &bump->obstacle))) return;
  Encounter encounter = {collider_slot(bump->obstacle.collider), bump->point, bump->normal};
  walker->trail->lacks_memory |= !r2i_append_result(walker->world, &encounter, sizeof encounter);
}

/* ---- Obstacles ---- */

typedef struct ObstacleSearch {
  const Walker *walker;
  r2_aabb bounds;
  Obstacle obstacle;
  ObstacleVisitor *visit;
  void *context;
} ObstacleSearch;

static void visit_with_own_pieces(ObstacleSearch *search, const Piece *piece) {
  const r2_shape *shape = search->walker->solid.shape;
  search->obstacle.piece = piece;
  for (int i = 0; i < shape->piece_count; i++) {
    search->obstacle.own = &shape->pieces[i];
    search->visit(search->context, &search->obstacle);
  }
}

static bool visit_piece(void *context, int piece) {
  ObstacleSearch *search = context;
  visit_with_own_pieces(search, &search->obstacle.collider->shape->pieces[piece]);
  return true;
}

static bool visit_proxy(void *context, int index) {
  ObstacleSearch *search = context;
  const Walker *walker = search->walker;
  const Proxy *proxy = proxy_at(walker->world, index);
  const Collider *collider = collider_at(walker->world, proxy->collider);
  const Body *body = body_at(walker->world, proxy->body);
  if (proxy->body == walker->passed_body || (walker->shoves && is_yielding(body)) ||
      !may_collide(walker->world, walker->collider, collider))
    return true;
  Frame frame = body_frame(body);
  frame.origin = vec_add_scaled(frame.origin, vec(body->velocity.x, body->velocity.y), walker->look_ahead);
  search->obstacle = (Obstacle){.collider = collider, .frame = frame};
  if (proxy->flags & PROXY_WHOLE)
    return r2i_shape_visit_pieces(collider->shape, frame, search->bounds, visit_piece, search);
  /* With a look ahead, what is nominated now must not depend on how much room its proxy happens to have. */
  if (walker->look_ahead == 0 || aabbs_overlap(piece_bounds(proxy->piece, body_frame(body)), search->bounds))
    visit_with_own_pieces(search, proxy->piece);
  return true;
}

void r2i_visit_obstacles(const Walker *walker, unsigned trees, Vec motion, double margin, ObstacleVisitor *visit,
                         void *context) {
  r2_aabb start = r2i_shape_bounds(walker->solid.shape, walker->solid.frame);
  r2_aabb swept = aabb_union(start, (r2_aabb){vec_add(start.min, motion), vec_add(start.max, motion)});
  ObstacleSearch search = {walker, aabb_grown(swept, margin + walker->skin), .visit = visit, .context = context};
  r2i_proxies_in_box(walker->world, trees, box_around(search.bounds), visit_proxy, &search);
}

void r2i_keep_first(Bump *best, Bump bump) {
  const Obstacle *a = &bump.obstacle, *b = &best->obstacle;
  bool is_first = a->collider == b->collider && bump.measure == best->measure
                      ? a->piece < b->piece || (a->piece == b->piece && a->own < b->own)
                      : ranks_before(a->collider, bump.measure, b->collider, best->measure);
  if (is_first) *best = bump;
}

/* ---- Casts ---- */

bool r2i_is_solid_across(const Walker *walker, const Obstacle *obstacle, Gap gap, Vec motion) {
  const Collider *collider = obstacle->collider;
  if (!(collider->flags & COLLIDER_ONE_WAY)) return true;
  if (walker->passes_one_ways) return false;
  if (collider->identity.key == walker->character->dropped &&
      obstacle->piece - collider->shape->pieces == walker->character->dropped_piece)
    return false;
  return gap.distance > -walker->lip &&
         r2i_one_way_stops(collider, obstacle->frame.rotation, obstacle->piece, gap.normal, motion) &&
         !is_buried((Solid){collider->shape, obstacle->frame}, gap.point_a, gap.normal);
}

/* How far to one side the walker would have to be to pass the obstacle. */
static double jut(const Walker *walker, const Obstacle *obstacle, Vec direction) {
  Vec left = vec_left(direction), right = vec_right(direction);
  Frame own = walker->solid.frame, other = obstacle->frame;
  double apart = vec_dot(vec_sub(other.origin, own.origin), left);
  return min_d(
      reach_along(obstacle->own, own.rotation, left) + reach_along(obstacle->piece, other.rotation, right) - apart,
      reach_along(obstacle->own, own.rotation, right) + reach_along(obstacle->piece, other.rotation, left) + apart);
}

bool r2i_cast_at_obstacle(const Walker *walker, const Obstacle *obstacle, Vec motion, Bump *bump) {
  Impact impact;
  if (!r2i_cast_piece(obstacle->own, walker->solid.frame, motion, obstacle->piece, obstacle->frame, 0, 1, &impact))
    return false;
  Gap gap = gap_reversed(impact.gap);
  Vec direction = vec_unit(motion);
  if (!r2i_is_solid_across(walker, obstacle, gap, motion)) return false;
  if ((walker->squeezes || vec_dot(gap.normal, direction) < -HEAD_ON) && jut(walker, obstacle, direction) < walker->lip)
    return false;
  *bump = (Bump){*obstacle, impact.fraction, gap.point_a, gap.normal, SURFACE_WALL};
  return true;
}

static void try_cast(void *context, const Obstacle *obstacle) {
  BumpSearch *search = context;
  Bump bump;
  if (r2i_cast_at_obstacle(search->walker, obstacle, search->motion, &bump)) r2i_keep_first(&search->best, bump);
}

bool r2i_cast_walker(const Walker *walker, Vec motion, double skin, Bump *bump) {
  BumpSearch search = {walker, motion, .best.measure = 1};
  r2i_visit_obstacles(walker, SOLID_TREES, motion, 0, try_cast, &search);
  if (!search.best.obstacle.collider) return false;
  *bump = search.best;
  bump->kind = r2i_surface_kind(walker, vec_add_scaled(walker_position(walker), motion, bump->measure), bump);
  double closing = -vec_dot(motion, bump->normal), room = closing * bump->measure - skin;
  /* Nor does it close up on a body that has only trembled: that would keep the body awake. */
  bump->measure = room > skin / 16 ? room / closing : 0;
  return true;
}

/* ---- Floors ---- */

/* What is upright is a wall, whatever max_slope is. */
static bool is_walkable(const Walker *walker, Vec normal) {
  return vec_dot(normal, walker->up) >= max_d(walker->slope.cos - SLOPE_TOLERANCE, SLOPE_TOLERANCE);
}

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
static bool is_edge_of_step(const Walker *walker, Vec position, const Bump *bump) {
  const Piece *piece = bump->obstacle.piece;
  Frame frame = bump->obstacle.frame;
  Vec up = unrotate(frame.rotation, walker->up), normal;
  int corner = farthest_corner(piece, vec_add_scaled(unrotate(frame.rotation, bump->normal), up, SLOPE_TOLERANCE));
  Vec along = top_face(piece, corner, up, &normal);
  Vec edge = vec_add_scaled(piece->corners[corner], normal, piece->exact_radius);
  double height = vec_dot(vec_sub(to_world(frame, edge), position), walker->up) + walker->foot;
  if (!is_walkable(walker, rotate(frame.rotation, normal)) || height > walker->character->step_height + walker->skin)
    return false;
  PointSearch search = {to_world(frame, vec_add_scaled(edge, vec_add(normal, along), walker->lip)), false};
  r2i_visit_obstacles(walker, SOLID_TREES, vec_sub(search.point, walker_position(walker)), 0, try_point, &search);
  return !search.is_covered;
}

SurfaceKind r2i_surface_kind(const Walker *walker, Vec position, const Bump *bump) {
  double rise = vec_dot(bump->normal, walker->up);
  if (is_walkable(walker, bump->normal)) return SURFACE_GROUND;
  if (rise > SLOPE_TOLERANCE && walker->character->step_height > 0 && is_edge_of_step(walker, position, bump))
    return SURFACE_GROUND;
  return rise < -CEILING ? SURFACE_CEILING : SURFACE_WALL;
}

/* Of the floors that it touches, the one nearest to its middle bears it. */
static void try_floor(void *context, const Obstacle *obstacle) {
  BumpSearch *search = context;
  const Walker *walker = search->walker;
  Bump bump;
  if (!r2i_cast_at_obstacle(walker, obstacle, search->motion, &bump) || !is_walkable(walker, bump.normal) ||
      -vec_dot(search->motion, bump.normal) * bump.measure > 1.25 * walker->skin)
    return;
  Probe probe;
  Vec middle = to_world(walker->solid.frame, walker->solid.shape->centroid);
  Solid point = r2i_probe(&probe, (r2_aabb){middle, middle});
  bump.measure = piece_gap(point.shape->pieces, point.frame, obstacle->piece, obstacle->frame).distance;
  bump.kind = SURFACE_GROUND;
  r2i_keep_first(&search->best, bump);
}

bool r2i_find_ground(const Walker *walker, Bump *ground) {
  BumpSearch search = {walker, vec_scale(walker->up, -4 * walker->lip), .best.measure = 0};
  if (!is_top_down(walker)) r2i_visit_obstacles(walker, SOLID_TREES, search.motion, 0, try_floor, &search);
  *ground = search.best;
  if (ground->obstacle.collider || is_top_down(walker)) return ground->obstacle.collider != NULL;
  Bump below;
  if (!r2i_cast_walker(walker, search.motion, walker->lip, &below) || below.kind != SURFACE_GROUND || below.measure > 0)
    return false;
  *ground = below;
  return true;
}
