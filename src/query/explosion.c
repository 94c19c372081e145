/* A blast. Each collider is struck along the way from the blast to its convex hull. The width of each of its pieces
   across that way is divided into strips, and each strip that the blast can see gets its share of the impulse where it
   meets the piece. So nothing is too small to be struck, a blast on a surface is at its strongest, and it hardly
   matters how a shape is divided. A piece that lies beside or behind the blast, as a cave's walls do, has a way of its
   own. */
#include "collision/distance.h"
#include "collision/ray.h"
#include "collision/touch.h"
#include "model/body.h"
#include "objects/handles.h"
#include "query/filter.h"

enum { STRIPS = 16, HULL_ROUNDS = 16 };

/* In slops: how far a blast on a surface is moved off it, and how much must be in the way to shield. */
#define CLEARANCE 0.01

typedef struct Target {
  uint64_t ids[2]; /* of its body and its collider */
  int collider, piece;
  double distance; /* these two: from the blast, once it has left surfaces */
  Vec direction;
} Target;

typedef struct Blast {
  r2_world *world;
  r2_explosion def;
  Filter filter;
  const Collider *collider; /* whose pieces are being listed */
  const Target *target;     /* these three: of the present line of sight */
  Ray sight;
  bool is_within_body; /* only the target's body can block it; otherwise only the others can */
  bool is_blocked;
} Blast;

/* ---- What is in range ---- */

static r2_aabb range_of(const Blast *blast) {
  return aabb_grown((r2_aabb){blast->def.position, blast->def.position}, blast->def.radius);
}

static bool list_piece(void *context, int piece) {
  const Blast *blast = context;
  const Collider *collider = blast->collider;
  Target target = {.ids = {body_at(blast->world, collider->body)->identity.id, collider->identity.id},
                   .collider = collider_slot(collider),
                   .piece = piece};
  return r2i_append_result(blast->world, &target, sizeof target);
}

static bool is_ignored(const Blast *blast, const Collider *collider) {
  return blast->filter.ignores_any &&
         body_at(blast->world, collider->body)->visit_stamp == blast->world->last_visit_stamp;
}

static bool list_proxy(void *context, int index) {
  Blast *blast = context;
  const Proxy *proxy = proxy_at(blast->world, index);
  const Collider *collider = blast->collider = collider_at(blast->world, proxy->collider);
  if (is_ignored(blast, collider)) return true;
  if (!(proxy->flags & PROXY_WHOLE)) return list_piece(blast, r2i_piece_number(collider->shape, proxy->piece));
  return r2i_shape_visit_pieces(collider->shape, collider_frame(blast->world, collider), range_of(blast), list_piece,
                                blast);
}

static int target_precedes(const void *context, const void *a, const void *b) {
  const Target *first = a, *second = b;
  return first->collider == second->collider ? first->piece < second->piece : r2i_ids_precede(context, a, b);
}

static const Piece *piece_of(const Blast *blast, const Target *target) {
  return shape_piece(collider_at(blast->world, target->collider)->shape, target->piece);
}

/* From the blast to the piece. */
static Separation separation_of(const Blast *blast, const Target *target) {
  const Collider *collider = collider_at(blast->world, target->collider);
  const Vec origin = {0, 0};
  return piece_separation(&(Piece){.count = 1, .corners = &origin}, (Frame){blast->def.position, {1, 0}},
                          piece_of(blast, target), collider_frame(blast->world, collider));
}

/* A blast at a ray's hit, or at a contact point, belongs outside that surface: the wall must shield what is behind.
   Nothing tells which side of a segment it came from, so it stays on one, and goes both ways. */
static void leave_surfaces(Blast *blast, const Target *targets, int count) {
  double slop = blast->world->settings.tolerances.slop, clearance = CLEARANCE * slop;
  for (int i = 0; i < count; i++) {
    Separation separation = separation_of(blast, &targets[i]);
    if (piece_of(blast, &targets[i])->thickness > 0 && separation.distance >= -slop && separation.distance < clearance)
      blast->def.position = vec_add_scaled(blast->def.position, separation.normal, separation.distance - clearance);
  }
}

/* Measures the targets, and drops those that only their boxes put in range. Returns how many are left. */
static int keep_in_range(const Blast *blast, Target *targets, int count) {
  int kept = 0;
  for (int i = 0; i < count; i++) {
    Separation separation = separation_of(blast, &targets[i]);
    targets[i].distance = separation.distance;
    targets[i].direction = separation.normal;
    if (separation.distance < blast->def.radius) targets[kept++] = targets[i];
  }
  return kept;
}

/* ---- What it can see ---- */

static double try_shield(void *context, int number, double limit) {
  Blast *blast = context;
  Frame frame = collider_frame(blast->world, blast->collider);
  Ray local = {to_local(frame, blast->sight.origin), unrotate(frame.rotation, blast->sight.motion)};
  bool is_target = collider_slot(blast->collider) == blast->target->collider && number == blast->target->piece;
  blast->is_blocked |=
      !is_target && ray_hits_piece(shape_piece(blast->collider->shape, number), local, 1, &(RayHit){0});
  return blast->is_blocked ? -1 : limit;
}

static double try_shielding_proxy(void *context, int index, double limit) {
  Blast *blast = context;
  const Proxy *proxy = proxy_at(blast->world, index);
  const Collider *collider = blast->collider = collider_at(blast->world, proxy->collider);
  bool is_own = collider->body == collider_at(blast->world, blast->target->collider)->body;
  if (is_ignored(blast, collider) || is_own != blast->is_within_body) return limit;
  if (!(proxy->flags & PROXY_WHOLE)) return try_shield(blast, r2i_piece_number(collider->shape, proxy->piece), limit);
  Frame frame = collider_frame(blast->world, collider);
  TreeCast cast = {.origin = to_local(frame, blast->sight.origin),
                   .motion = unrotate(frame.rotation, blast->sight.motion)};
  return r2i_shape_pieces_along(collider->shape, &cast, limit, try_shield, blast);
}

/* Both ends are measured from the blast. */
static bool is_clear(Blast *blast, Vec start, Vec end, bool is_within_body) {
  Vec way = vec_sub(end, start);
  double short_by = CLEARANCE * blast->world->settings.tolerances.slop / 2, distance = vec_length(way);
  if (distance <= 2 * short_by) return true;
  Vec trimmed = vec_scale(way, short_by / distance); /* from each end, which may lie on a surface */
  blast->sight = (Ray){vec_add(vec_add(blast->def.position, start), trimmed), vec_add_scaled(way, trimmed, -2)};
  blast->is_within_body = is_within_body;
  blast->is_blocked = false;
  r2i_proxies_along(blast->world, SOLID_TREES,
                    &(TreeCast){.origin = blast->sight.origin, .motion = blast->sight.motion}, 1, try_shielding_proxy,
                    blast);
  return !blast->is_blocked;
}

/* Even without shielding, a body shows each strip of its width only once. */
static bool sees(Blast *blast, Vec strip_start, Vec point) {
  return is_clear(blast, strip_start, point, true) &&
         (!blast->def.shielding || is_clear(blast, vec(0, 0), point, false));
}

/* ---- Striking ---- */

/* What one body gets, for a blast whose impulse is 1. Points are measured from the blast. */
typedef struct Share {
  double size, moment;
  Vec impulse, weighted_point;
} Share;

static void add_strip(Share *share, Vec point, Vec direction, double size) {
  share->size += size;
  share->moment += size * vec_cross(point, direction);
  share->impulse = vec_add_scaled(share->impulse, direction, size);
  share->weighted_point = vec_add_scaled(share->weighted_point, point, size);
}

/* How far the piece reaches from the origin in a direction. */
static double reach_along(const Piece *piece, Frame frame, Vec direction) {
  return vec_dot(r2i_farthest_point((PlacedPiece){piece, frame}, direction), direction);
}

static Frame frame_from_blast(const Blast *blast, const Collider *collider) {
  Frame frame = collider_frame(blast->world, collider);
  return (Frame){vec_sub(frame.origin, blast->def.position), frame.rotation};
}

/* `direction` is the way to its collider. */
static void strike_piece(Blast *blast, const Target *target, Vec direction, Share *share) {
  const Collider *collider = collider_at(blast->world, target->collider);
  const Piece *piece = piece_of(blast, target);
  double radius = blast->def.radius;
  blast->target = target;
  Frame frame = frame_from_blast(blast, collider);
  if (reach_along(piece, frame, vec_neg(direction)) > 0) direction = target->direction;
  Vec across = vec_left(direction);
  double low = -min_d(reach_along(piece, frame, vec_neg(across)), radius),
         high = min_d(reach_along(piece, frame, across), radius);
  for (int strip = 0; strip < STRIPS && low < high; strip++) {
    Vec start = vec_scale(across, low + (high - low) * (strip + 0.5) / STRIPS), motion = vec_scale(direction, radius);
    RayHit hit;
    if (!ray_hits_piece(piece, (Ray){to_local(frame, start), unrotate(frame.rotation, motion)}, 1, &hit)) continue;
    Vec point = vec_add_scaled(start, motion, hit.fraction);
    double strength = 1 - vec_length(point) / radius;
    if (strength > 0 && sees(blast, start, point)) add_strip(share, point, direction, strength * (high - low) / STRIPS);
  }
}

/* A collider that holds the blast is thrown away from it, at full strength. At the very middle there is no
   way to go. */
static void strike_from_inside(const Blast *blast, const Target *targets, int count, Share *share) {
  const Collider *collider = collider_at(blast->world, targets->collider);
  Frame frame = frame_from_blast(blast, collider);
  Vec direction = vec_unit(to_world(frame, collider->shape->centroid));
  Vec across = vec_equal(direction, vec(0, 0)) ? vec(1, 0) : vec_left(direction);
  double left = 0, right = 0;
  for (int i = 0; i < count; i++) {
    const Piece *piece = piece_of(blast, &targets[i]);
    left = max_d(left, reach_along(piece, frame, across));
    right = max_d(right, reach_along(piece, frame, vec_neg(across)));
  }
  add_strip(share, vec(0, 0), direction, min_d(left, blast->def.radius) + min_d(right, blast->def.radius));
}

/* The point of the targets' hull that is least far along a direction. */
static Vec hindmost_point(const Blast *blast, const Target *targets, int count, Vec direction) {
  Frame frame = frame_from_blast(blast, collider_at(blast->world, targets->collider));
  Vec hindmost = {0, 0};
  for (int i = 0; i < count; i++) {
    Vec point = r2i_farthest_point((PlacedPiece){piece_of(blast, &targets[i]), frame}, vec_neg(direction));
    if (i == 0 || vec_dot(vec_sub(point, hindmost), direction) < 0) hindmost = point;
  }
  return hindmost;
}

/* GJK (Gilbert, Johnson and Keerthi, 1988). `chord` stays within the hull, and in each round one of its ends moves to
   the hindmost point, so that it comes nearer. For a blast inside the hull, it returns the way to the nearest piece. */
static Vec way_to_hull(const Blast *blast, const Target *targets, int count, const Target *nearest) {
  const Vec origin = {0, 0};
  Vec to_chord = vec_scale(nearest->direction, nearest->distance), chord[2] = {to_chord, to_chord};
  Vec way = nearest->direction;
  for (int round = 0; round < HULL_ROUNDS && count > 1; round++) {
    Vec direction = vec_unit(to_chord), hindmost = hindmost_point(blast, targets, count, direction);
    if (vec_dot(hindmost, direction) > 0) way = direction; /* all of the hull lies that way */
    Vec ways[2] = {way_to_segment(origin, chord[0], hindmost), way_to_segment(origin, chord[1], hindmost)};
    int kept = vec_length(ways[1]) < vec_length(ways[0]);
    if (!(vec_length(ways[kept]) < vec_length(to_chord))) break;
    to_chord = ways[kept];
    chord[!kept] = hindmost;
  }
  return way;
}

/* The targets are the pieces of one collider. */
static void strike(Blast *blast, const Target *targets, int count, Share *share) {
  const Target *nearest = targets;
  for (int i = 1; i < count; i++)
    if (targets[i].distance < nearest->distance) nearest = &targets[i];
  if (nearest->distance <= 0) {
    strike_from_inside(blast, targets, count, share);
    return;
  }
  Vec direction = way_to_hull(blast, targets, count, nearest);
  for (int i = 0; i < count; i++) strike_piece(blast, &targets[i], direction, share);
}

/* Only once all are found, since waking a body changes the trees. */
static void push(const Blast *blast, Body *body, const Share *share) {
  if (!is_dynamic(body)) return;
  Vec impulse = vec_scale(share->impulse, blast->def.impulse), arm = vec_sub(body->center, blast->def.position);
  double turning = share->moment * blast->def.impulse - vec_cross(arm, impulse);
  r2i_set_velocity(blast->world, body, vec_add_scaled(linear_velocity(body), impulse, body->inverse_mass),
                   body->velocity.angular + turning * body->inverse_inertia);
}

r2_explosion r2_default_explosion(void) { return (r2_explosion){.shielding = true}; }

static r2_status check_explosion(r2_error *error, const r2_explosion *explosion) {
  TRY(check_point(error, "position", explosion->position));
  TRY(check_range(error, "radius", explosion->radius, R2_MIN_SIZE, R2_MAX_SIZE));
  return check_number(error, "impulse", explosion->impulse);
}

static int strike_all(Blast *blast, const Target *targets, int count, r2_blast_hit *hits, Share *shares) {
  r2_world *world = blast->world;
  int hit_count = 0;
  for (int first = 0, end = 0; first < count; first = end) {
    Share share = {0};
    while (end < count && targets[end].ids[0] == targets[first].ids[0]) {
      const Target *pieces = &targets[end];
      while (end < count && targets[end].collider == pieces->collider) end++;
      if (filter_admits(world, &blast->filter, collider_at(world, pieces->collider)))
        strike(blast, pieces, (int)(targets + end - pieces), &share);
    }
    if (!(share.size > 0)) continue;
    shares[hit_count] = share;
    hits[hit_count++] = (r2_blast_hit){body_handle(world, collider_at(world, targets[first].collider)->body),
                                       vec_add_scaled(blast->def.position, share.weighted_point, 1 / share.size),
                                       share.size * fabs(blast->def.impulse)};
  }
  return hit_count;
}

r2_status r2_world_explode(r2_world *world, const r2_explosion *explosion, const r2_blast_hit **hits, int *count) {
  IN_STANDARD_MODE(r2_world_explode(world, explosion, hits, count));
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, explosion);
  REQUIRE(&world->error, hits);
  REQUIRE(&world->error, count);
  TRY(check_explosion(&world->error, explosion));
  Blast blast = {.world = world, .def = *explosion};
  TRY(start_query(world, explosion->filter, &blast.filter));
  world->results.count = 0;
  if (!r2i_proxies_in_box(world, SOLID_TREES, box_around(aabb_grown(range_of(&blast), world->settings.tolerances.slop)),
                          list_proxy, &blast))
    return out_of_memory(&world->error);
  Target *targets = (Target *)(void *)world->results.items;
  int target_count = world->results.count / (int)sizeof *targets;
  /* The list's room holds the shares too, behind the hits. */
  r2_blast_hit *list = r2i_list_room(world, LIST_BLAST_HITS, target_count, sizeof *list + sizeof(Share));
  if (!list) return R2_NO_MEMORY;
  Share *shares = (Share *)(void *)(list + target_count);
  r2i_sort(targets, target_count, sizeof *targets, target_precedes, NULL);
  leave_surfaces(&blast, targets, target_count);
  *count = strike_all(&blast, targets, keep_in_range(&blast, targets, target_count), list, shares);
  for (int i = 0; i < *count && !explosion->only_lists; i++)
    push(&blast, body_at(world, slot_of_key(list[i].body.key)), &shares[i]);
  *hits = list;
  return R2_OK;
}
