/* Getting out of overlap. The mover takes the shortest way if nothing bars it. Where the pieces of terrain disagree, it
   searches along a few directions. If there is no way out, it is crushed. */
#include "character/backing.h"
#include "character/mover.h"

enum { MAX_ROUNDS = 6, MAX_DETOURS = 4, MAX_HOPS = 64 };

/* The least depth that a detour must gain for each unit of its length. Out of terrain nearly any way will do; out of a
   body that moves, a long way would shoot the mover sideways. */
#define MIN_GAIN_FROM_TERRAIN 0.2
#define MIN_GAIN 0.7

typedef struct DepthSearch {
  const Mover *mover;
  MoverHit deepest, deepest_yielding; /* the measures are distances */
} DepthSearch;

static bool is_overlap(const Mover *mover, const Obstacle *obstacle, Separation separation) {
  double noise = piece_noise(obstacle->own, mover->solid.frame) + piece_noise(obstacle->piece, obstacle->frame);
  return separation.distance < -noise / 2;
}

/* Past the mover's middle. */
static bool is_far_in(const Obstacle *obstacle, double separation) { return separation < -obstacle->own->thickness; }

static void try_depth(void *context, const Obstacle *obstacle) {
  DepthSearch *search = context;
  const Mover *mover = search->mover;
  const Body *body = obstacle_body(mover, obstacle);
  Separation separation = obstacle_separation(mover, obstacle);
  /* What merely rests on the mover is the solver's to push out, and a one-way never pushes. */
  if (!is_overlap(mover, obstacle, separation) || (obstacle->collider->flags & COLLIDER_ONE_WAY) ||
      (is_dynamic(body) && separation.distance > -mover->world->settings.tolerances.margin) ||
      (!is_far_in(obstacle, separation.distance) && r2i_ploughs_through(mover, body, separation.normal)))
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

double r2i_give_way(Mover *mover, Vec normal, double depth, double min_gain) {
  Vec direction = normal;
  for (int detour = 0; detour < MAX_DETOURS; detour++) {
    Vec way = vec_scale(direction, depth / vec_dot(direction, normal));
    MoverHit hit = {.measure = 1};
    bool is_stopped = r2i_cast_mover(mover, way, 0, &hit);
    r2i_mover_go_to(mover, vec_add_scaled(mover_position(mover), way, hit.measure));
    depth *= 1 - hit.measure;
    /* It need not go out of its way for the sake of the skin. */
    if (!is_stopped || depth <= mover->skin) break;
    Vec before = mover_position(mover), across = vec_scale(level_part(mover, way), 1 - hit.measure);
    bool is_steep = rise_of(mover, hit.normal) < mover->slope.cos && hit.kind != SURFACE_CEILING;
    if (mover->passes == PASSES_MOVABLE && is_steep && vec_dot(across, normal) > 0 &&
        r2i_step_up(mover, across, hit.normal)) {
      depth -= vec_dot(vec_sub(mover_position(mover), before), normal);
      if (depth <= mover->skin) break;
      continue;
    }
    direction = vec_scale(vec_right(hit.normal), copysign(1, vec_dot(vec_right(hit.normal), normal)));
    /* As in a move, a floor costs only the way across. */
    double cost = hit.kind == SURFACE_GROUND ? max_d(vec_length(level_part(mover, direction)), 1.0 / MAX_CLIMB) : 1;
    if (vec_dot(direction, normal) < min_gain * cost) break;
  }
  return depth;
}

static bool is_terrain(const Mover *mover, const MoverHit *hit) {
  return obstacle_body(mover, &hit->obstacle)->type == R2_STATIC;
}

static double back_out(Mover *mover, const MoverHit *overlap) {
  return r2i_give_way(mover, overlap->normal, mover->skin - overlap->measure,
                      is_terrain(mover, overlap) ? MIN_GAIN_FROM_TERRAIN : MIN_GAIN);
}

/* Returns whether it moved. */
static bool backs_out(Mover *mover, const MoverHit *overlap) {
  Vec start = mover_position(mover);
  back_out(mover, overlap);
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

/* ---- Being crushed ---- */

typedef struct PinSearch {
  const Mover *mover;
  const Collider *crusher;
  bool is_pinned;
} PinSearch;

static void try_pin(void *context, const Obstacle *obstacle) {
  PinSearch *search = context;
  search->is_pinned |= obstacle->collider == search->crusher && !(obstacle->collider->flags & COLLIDER_ONE_WAY) &&
                       obstacle_separation(search->mover, obstacle).distance < -search->mover->lip;
}

/* Once a thin body has gone half way through the mover, the shortest way out is on its far side. Taking that would
   throw the character, so it waits for the crusher to leave. */
static bool is_pinned(const Mover *mover) {
  PinSearch search = {mover, crusher_of(mover->world, mover->character), false};
  if (!search.crusher) return false;
  const Body *body = body_at(mover->world, search.crusher->body);
  if (body->type == R2_STATIC || (is_dynamic(body) && !(body->flags & BODY_CHARACTER))) return false;
  r2i_visit_obstacles(mover, MOVABLE_TREES, vec(0, 0), 0, try_pin, &search);
  return search.is_pinned;
}

static Surface surface_of(const MoverHit *hit) { return (Surface){collider_key(hit->obstacle.collider), hit->normal}; }

/* For the same reason, whatever else has come in meanwhile takes over when the crusher leaves. */
Surface r2i_pinning(const Mover *mover) {
  if (!mover->character->crusher.key || is_pinned(mover)) return mover->character->crusher;
  MoverHit deepest = find_overlaps(mover).deepest;
  return deepest.measure < -crush_depth(mover) && !is_terrain(mover, &deepest) ? surface_of(&deepest) : (Surface){0};
}

void r2i_ease_out(Mover *mover, double distance) {
  if (!is_pinned(mover)) return;
  ExitSearch search = {mover, mover->character->crusher.normal, 0, false};
  r2i_visit_obstacles(mover, MOVABLE_TREES, vec(0, 0), 0, try_exit, &search);
  Mover trial = trial_of(mover);
  trial.passed_body = crusher_of(mover->world, mover->character)->body;
  MoverHit hit;
  if (!r2i_cast_mover(&trial, vec_scale(search.direction, search.distance), 0, &hit))
    r2i_mover_go_to(mover, vec_add_scaled(mover_position(mover), search.direction, min_d(search.distance, distance)));
}

/* A dynamic body sinks in for a moment whenever it lands hard. It crushes only if it cannot go back either, or if
   something has forced it far in. */
static bool is_crushed_by_yielding(const Mover *mover, const MoverHit *overlap, bool is_shoved) {
  if (overlap->measure >= -crush_depth(mover)) return false;
  const Body *body = obstacle_body(mover, &overlap->obstacle);
  bool is_forced_in = is_far_in(&overlap->obstacle, overlap->measure);
  if (body->flags & BODY_CHARACTER)
    return is_shoved || crusher_of(mover->world, mover->character) ||
           (is_forced_in && crusher_of(mover->world, r2i_character_of(mover->world, body)));
  if (is_forced_in && mover->character->crusher.key) return true;
  if (!is_forced_in && !r2i_backing_of(mover->world, body, vec_neg(overlap->normal)).is_walled) return false;
  Mover trial = trial_of(mover);
  /* If what is behind it could give way, it would have by now. */
  trial.passes = is_forced_in ? PASSES_NOTHING : PASSES_YIELDING;
  return back_out(&trial, overlap) > crush_depth(mover);
}

/* The solver parts two dynamic bodies by itself, as their masses say. */
static bool must_back_out(const Mover *mover, const MoverHit *overlap) {
  return overlap->obstacle.collider &&
         !(is_dynamic(mover_body(mover)) && is_dynamic(obstacle_body(mover, &overlap->obstacle)));
}

/* A crate may have been forced into it while it had no room. So it leaves no faster than the solver would part them. */
static bool eases_back(Mover *mover, MoverHit overlap) {
  const Settings *settings = &mover->world->settings;
  const Body *body = obstacle_body(mover, &overlap.obstacle);
  double speed = vec_length(velocity_at_arm(body->velocity, vec_sub(overlap.point, body->center)));
  if (is_dynamic(body))
    overlap.measure = max_d(overlap.measure, -max_d(speed, settings->tolerances.push_speed) * settings->fixed_dt);
  return backs_out(mover, &overlap);
}

Surface r2i_leave_overlap(Mover *mover, bool is_shoved) {
  Surface pinning = r2i_pinning(mover);
  if (pinning.key) return pinning;
  Mover trial = trial_of(mover);
  DepthSearch found = find_overlaps(&trial);
  if (must_back_out(mover, &found.deepest_yielding) && eases_back(&trial, found.deepest_yielding))
    found = find_overlaps(&trial);
  Surface crusher = {0};
  if (is_crushed_by_yielding(&trial, &found.deepest_yielding, is_shoved)) crusher = surface_of(&found.deepest_yielding);
  trial.passes = PASSES_YIELDING;
  Mover before = trial;
  MoverHit first = found.deepest, overlap = first;
  for (int round = 0; round < MAX_ROUNDS && overlap.obstacle.collider && backs_out(&trial, &overlap); round++)
    overlap = find_overlaps(&trial).deepest;
  if (overlap.measure < -crush_depth(mover)) {
    if (is_terrain(mover, &first) && escape(&before, first.normal))
      trial = before;
    else
      crusher = surface_of(&overlap);
  }
  r2i_mover_go_to(mover, mover_position(&trial));
  return crusher;
}
