/* Getting out of overlap: by the shortest way where nothing bars it, and otherwise by a search along a few directions.
 */
#include "character/walker.h"

enum { MOST_ROUNDS = 6, MOST_DETOURS = 3, MOST_HOPS = 64 };

/* A detour that gains less than this for each unit of its length is too long: the walker is wedged. */
#define LEAST_GAIN 0.2

typedef struct DepthSearch {
  const Walker *walker;
  Bump deepest, deepest_yielding; /* the measures are distances */
} DepthSearch;

static bool is_overlap(const Walker *walker, const Obstacle *obstacle, Gap gap) {
  double noise = piece_noise(obstacle->own, walker->solid.frame) + piece_noise(obstacle->piece, obstacle->frame);
  return gap.distance < -noise / 2;
}

static void try_depth(void *context, const Obstacle *obstacle) {
  DepthSearch *search = context;
  const Walker *walker = search->walker;
  const Body *body = obstacle_body(walker, obstacle);
  Gap gap = obstacle_gap(walker, obstacle);
  /* What merely rests on the walker is the solver's to push out, and a one-way never pushes. */
  if (!is_overlap(walker, obstacle, gap) || (obstacle->collider->flags & COLLIDER_ONE_WAY) ||
      (is_dynamic(body) && gap.distance > -walker->world->settings.tolerances.margin))
    return;
  Bump bump = {*obstacle, gap.distance, gap.point_a, gap.normal, SURFACE_WALL};
  r2i_keep_first(is_yielding(body) ? &search->deepest_yielding : &search->deepest, bump);
}

static DepthSearch find_overlaps(const Walker *walker) {
  DepthSearch search = {.walker = walker};
  r2i_visit_obstacles(walker, SOLID_TREES, vec(0, 0), 0, try_depth, &search);
  return search;
}

bool r2i_has_room(const Walker *walker) {
  DepthSearch found = find_overlaps(walker);
  return min_d(found.deepest.measure, found.deepest_yielding.measure) >= -walker->lip;
}

double r2i_give_way(Walker *walker, Vec normal, double depth) {
  Vec direction = normal;
  for (int detour = 0; detour < MOST_DETOURS && vec_dot(direction, normal) >= LEAST_GAIN; detour++) {
    Vec way = vec_scale(direction, depth / vec_dot(direction, normal));
    Bump bump = {.measure = 1};
    bool is_stopped = r2i_cast_walker(walker, way, 0, &bump);
    r2i_walk_to(walker, vec_add_scaled(walker_position(walker), way, bump.measure));
    depth *= 1 - bump.measure;
    /* It need not go out of its way for the sake of the skin. */
    if (!is_stopped || depth <= walker->skin) break;
    direction = vec_scale(vec_right(bump.normal), copysign(1, vec_dot(vec_right(bump.normal), normal)));
  }
  return depth;
}

static bool backs_out(Walker *walker, const Bump *overlap) {
  Vec start = walker_position(walker);
  r2i_give_way(walker, overlap->normal, walker->skin - overlap->measure);
  return !vec_equal(start, walker_position(walker));
}

/* ---- Where the pieces around it disagree ---- */

typedef struct ExitSearch {
  const Walker *walker;
  Vec direction;
  double distance;
  bool holds_middle;
} ExitSearch;

/* The way out is found by coming back to it from beyond. */
static void try_exit(void *context, const Obstacle *obstacle) {
  ExitSearch *search = context;
  const Walker *walker = search->walker;
  if ((obstacle->collider->flags & COLLIDER_ONE_WAY) || !is_overlap(walker, obstacle, obstacle_gap(walker, obstacle)))
    return;
  Frame frame = walker->solid.frame;
  Vec middle = to_world(frame, walker->solid.shape->centroid);
  search->holds_middle |= r2i_piece_contains(obstacle->piece, to_local(obstacle->frame, middle));
  double beyond = 3 * (piece_extent(obstacle->own) + piece_extent(obstacle->piece));
  frame.origin = vec_add_scaled(frame.origin, search->direction, beyond);
  Impact impact = {.fraction = 1};
  r2i_cast_piece(obstacle->own, frame, vec_scale(search->direction, -beyond), obstacle->piece, obstacle->frame, 0, 1,
                 &impact);
  search->distance = max_d(search->distance, beyond * (1 - impact.fraction) + walker->skin);
}

/* How far it is to open space; DBL_MAX if that is too far. Unless it is buried, it may not go so far that it could pass
   through a wall. */
static double distance_out(Walker scout, Vec direction) {
  Frame turned = {{0, 0}, {direction.x, direction.y}};
  r2_aabb extent =
      r2i_shape_bounds(scout.solid.shape, relative_frame(turned, (Frame){{0, 0}, scout.solid.frame.rotation}));
  double total = 0, limit = (extent.max.x - extent.min.x) / 2 + scout.lip;
  for (int hop = 0; hop < MOST_HOPS; hop++) {
    ExitSearch search = {&scout, direction, 0, false};
    r2i_visit_obstacles(&scout, SOLID_TREES, vec(0, 0), 0, try_exit, &search);
    if (search.distance == 0) return total;
    if (hop == 0 && search.holds_middle) limit = DBL_MAX;
    total += search.distance;
    if (total > limit) break;
    r2i_walk_to(&scout, vec_add_scaled(walker_position(&scout), direction, search.distance));
  }
  return DBL_MAX;
}

static bool escape(Walker *scout, Vec normal) {
  Vec up = is_top_down(scout) ? vec(0, 1) : scout->up, best = up;
  const Vec directions[] = {up, vec_left(up), vec_right(up), vec_neg(up), normal};
  double shortest = DBL_MAX;
  for (int i = 0; i < COUNT_OF(directions); i++) {
    double distance = distance_out(*scout, directions[i]);
    if (distance < shortest - scout->skin) best = directions[i], shortest = distance;
  }
  if (shortest < DBL_MAX) r2i_walk_to(scout, vec_add_scaled(walker_position(scout), best, shortest));
  return shortest < DBL_MAX;
}

const Collider *r2i_leave_overlap(Walker *walker) {
  Walker scout = scout_of(walker);
  DepthSearch found = find_overlaps(&scout);
  if (found.deepest_yielding.obstacle.collider && backs_out(&scout, &found.deepest_yielding))
    found = find_overlaps(&scout);
  scout.shoves = true;
  Walker before = scout;
  Bump first = found.deepest, overlap = first;
  for (int round = 0; round < MOST_ROUNDS && overlap.obstacle.collider && backs_out(&scout, &overlap); round++)
    overlap = find_overlaps(&scout).deepest;
  const Collider *crusher = overlap.measure < -2 * walker->lip ? overlap.obstacle.collider : NULL;
  if (crusher && obstacle_body(walker, &first.obstacle)->type == R2_STATIC && escape(&before, first.normal)) {
    scout = before;
    crusher = NULL;
  }
  r2i_walk_to(walker, walker_position(&scout));
  return crusher;
}
