/* Getting out of overlap: by the shortest way where nothing bars it, and otherwise by a search along a few directions.
 */
#include "character/mover.h"

enum { MAX_ROUNDS = 6, MAX_DETOURS = 3, MAX_HOPS = 64 };

/* A detour that gains less than this for each unit of its length is too long: the mover is wedged. */
#define MIN_GAIN 0.2

typedef struct DepthSearch {
  const Mover *mover;
  MoverHit deepest, deepest_yielding; /* the measures are distances */
} DepthSearch;

static bool is_overlap(const Mover *mover, const Obstacle *obstacle, Separation separation) {
  double noise = piece_noise(obstacle->own, mover->solid.frame) + piece_noise(obstacle->piece, obstacle->frame);
  return separation.distance < -noise / 2;
}

static void try_depth(void *context, const Obstacle *obstacle) {
  DepthSearch *search = context;
  const Mover *mover = search->mover;
  const Body *body = obstacle_body(mover, obstacle);
  Separation separation = obstacle_separation(mover, obstacle);
  /* What merely rests on the mover is the solver's to push out, and a one-way never pushes. */
  if (!is_overlap(mover, obstacle, separation) || (obstacle->collider->flags & COLLIDER_ONE_WAY) ||
      (is_dynamic(body) && separation.distance > -mover->world->settings.tolerances.margin))
    return;
  MoverHit hit = {*obstacle, separation.distance, separation.point_a, separation.normal, SURFACE_WALL};
  r2i_keep_first(is_yielding(body) ? &search->deepest_yielding : &search->deepest, hit);
}

static DepthSearch find_overlaps(const Mover *mover) {
  DepthSearch search = {.mover = mover};
  r2i_visit_obstacles(mover, SOLID_TREES, vec(0, 0), 0, try_depth, &search);
  return search;
}

bool r2i_has_room(const Mover *mover) {
  DepthSearch found = find_overlaps(mover);
  return min_d(found.deepest.measure, found.deepest_yielding.measure) >= -mover->lip;
}

double r2i_give_way(Mover *mover, Vec normal, double depth) {
  Vec direction = normal;
  for (int detour = 0; detour < MAX_DETOURS && vec_dot(direction, normal) >= MIN_GAIN; detour++) {
    Vec way = vec_scale(direction, depth / vec_dot(direction, normal));
    MoverHit hit = {.measure = 1};
    bool is_stopped = r2i_cast_mover(mover, way, 0, &hit);
    r2i_mover_go_to(mover, vec_add_scaled(mover_position(mover), way, hit.measure));
    depth *= 1 - hit.measure;
    /* It need not go out of its way for the sake of the skin. */
    if (!is_stopped || depth <= mover->skin) break;
    direction = vec_scale(vec_right(hit.normal), copysign(1, vec_dot(vec_right(hit.normal), normal)));
  }
  return depth;
}

static bool backs_out(Mover *mover, const MoverHit *overlap) {
  Vec start = mover_position(mover);
  r2i_give_way(mover, overlap->normal, mover->skin - overlap->measure);
  return !vec_equal(start, mover_position(mover));
}

/* ---- Where the pieces around it disagree ---- */

typedef struct ExitSearch {
  const Mover *mover;
  Vec direction;
  double distance;
  bool holds_middle;
} ExitSearch;

/* The way out is found by coming back to it from beyond. */
static void try_exit(void *context, const Obstacle *obstacle) {
  ExitSearch *search = context;
  const Mover *mover = search->mover;
  if ((obstacle->collider->flags & COLLIDER_ONE_WAY) ||
      !is_overlap(mover, obstacle, obstacle_separation(mover, obstacle)))
    return;
  Frame frame = mover->solid.frame;
  Vec middle = to_world(frame, mover->solid.shape->centroid);
  search->holds_middle |= r2i_piece_contains(obstacle->piece, to_local(obstacle->frame, middle));
  double beyond = 3 * (piece_extent(obstacle->own) + piece_extent(obstacle->piece));
  frame.origin = vec_add_scaled(frame.origin, search->direction, beyond);
  Impact impact = {.fraction = 1};
  r2i_cast_piece(obstacle->own, frame, vec_scale(search->direction, -beyond), obstacle->piece, obstacle->frame, 0, 1,
                 &impact);
  search->distance = max_d(search->distance, beyond * (1 - impact.fraction) + mover->skin);
}

/* How far it is to open space; DBL_MAX if that is too far. Unless its centre is inside, it may not go so far that it
   could pass through a wall. */
static double distance_out(Mover trial, Vec direction) {
  Frame turned = {{0, 0}, {direction.x, direction.y}};
  r2_aabb extent =
      r2i_shape_bounds(trial.solid.shape, relative_frame(turned, (Frame){{0, 0}, trial.solid.frame.rotation}));
  double total = 0, limit = (extent.max.x - extent.min.x) / 2 + trial.lip;
  for (int hop = 0; hop < MAX_HOPS; hop++) {
    ExitSearch search = {&trial, direction, 0, false};
    r2i_visit_obstacles(&trial, SOLID_TREES, vec(0, 0), 0, try_exit, &search);
    if (search.distance == 0) return total;
    if (hop == 0 && search.holds_middle) limit = DBL_MAX;
    total += search.distance;
    if (total > limit) break;
    r2i_mover_go_to(&trial, vec_add_scaled(mover_position(&trial), direction, search.distance));
  }
  return DBL_MAX;
}

static bool escape(Mover *trial, Vec normal) {
  Vec up = is_top_down(trial) ? vec(0, 1) : trial->up, best = up;
  const Vec directions[] = {up, vec_left(up), vec_right(up), vec_neg(up), normal};
  double shortest = DBL_MAX;
  for (int i = 0; i < COUNT_OF(directions); i++) {
    double distance = distance_out(*trial, directions[i]);
    if (distance < shortest - trial->skin) best = directions[i], shortest = distance;
  }
  if (shortest < DBL_MAX) r2i_mover_go_to(trial, vec_add_scaled(mover_position(trial), best, shortest));
  return shortest < DBL_MAX;
}

const Collider *r2i_leave_overlap(Mover *mover) {
  Mover trial = trial_of(mover);
  DepthSearch found = find_overlaps(&trial);
  if (found.deepest_yielding.obstacle.collider && backs_out(&trial, &found.deepest_yielding))
    found = find_overlaps(&trial);
  trial.shoves = true;
  Mover before = trial;
  MoverHit first = found.deepest, overlap = first;
  for (int round = 0; round < MAX_ROUNDS && overlap.obstacle.collider && backs_out(&trial, &overlap); round++)
    overlap = find_overlaps(&trial).deepest;
  const Collider *crusher = overlap.measure < -2 * mover->lip ? overlap.obstacle.collider : NULL;
  if (crusher && obstacle_body(mover, &first.obstacle)->type == R2_STATIC && escape(&before, first.normal)) {
    trial = before;
    crusher = NULL;
  }
  r2i_mover_go_to(mover, mover_position(&trial));
  return crusher;
}
