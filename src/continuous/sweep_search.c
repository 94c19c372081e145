#include "continuous/sweep_search.h"

/* Building a tree costs about as much as this many scans. */
enum { MIN_SEARCHES_FOR_A_TREE = 24 };

Box r2i_swept_box(const r2_world *world, const Proxy *proxy) {
  const Body *body = body_at(world, proxy->body);
  Path path = step_path(body);
  r2_aabb bounds = swept_bounds(piece_bounds(proxy->piece, body_frame(body)), &path, body->reach);
  return box_around(aabb_grown(bounds, world->settings.tolerances.slop));
}

static bool visit_awake_pieces(const r2_world *world, r2_body_type type, TreeVisitor *visit, void *context) {
  for (int i = 0; i < world->awake.count; i++) {
    const Body *body = body_at(world, world->awake.items[i]);
    if (body->type != type) continue;
    FOR_EACH_PROXY(world, body, index) {
      if (proxy_is_awake(proxy_at(world, index)) && !visit(context, index)) return false;
    }
  }
  return true;
}

typedef struct ProxyListing {
  r2_world *world;
  SweptProxies *swept;
} ProxyListing;

static bool list_swept_proxy(void *context, int proxy) {
  const ProxyListing *listing = context;
  if (!array_reserve_more(&listing->world->memory, listing->swept->items, 1)) return false;
  array_push(listing->swept->items, (TreeItem){r2i_swept_box(listing->world, proxy_at(listing->world, proxy)), proxy});
  return true;
}

void r2i_list_swept_proxies(r2_world *world, SweptProxies *swept, r2_body_type type, int searches) {
  swept->type = type;
  swept->items.count = 0;
  bool has_none = type == R2_KINEMATIC && world->proxies.trees[TREE_KINEMATIC].tree.count == 0 &&
                  world->proxies.trees[TREE_KINEMATIC].pending_count == 0;
  swept->is_listed = has_none || visit_awake_pieces(world, type, list_swept_proxy, &(ProxyListing){world, swept});
  swept->has_tree = swept->is_listed && searches >= MIN_SEARCHES_FOR_A_TREE && swept->items.count > TREE_WIDTH &&
                    r2i_tree_build(&world->memory, &swept->tree, swept->items.items, swept->items.count);
}

static void swept_proxies_in_box(const r2_world *world, const SweptProxies *swept, Box box, TreeVisitor *visit,
                                 void *context) {
  if (swept->has_tree) {
    CALL_KERNEL(world->backend, r2i_tree_overlap)(&swept->tree, box, visit, context);
  } else if (swept->is_listed) {
    for (int i = 0; i < swept->items.count; i++)
      if (boxes_overlap(box, swept->items.items[i].box)) visit(context, swept->items.items[i].item);
  } else {
    visit_awake_pieces(world, swept->type, visit, context);
  }
}

typedef struct SweepHitSearch {
  const Sweep *sweep;
  const PathSegment *segment;
  Hit *hit;
  bool found;
  /* The piece being swept stays within `extent` of a point that ends at `middle`, and travels as the body does. */
  const Proxy *own;
  Vec middle;
  double extent;
  r2_aabb bounds;
  const Proxy *other;
  Path other_path;
} SweepHitSearch;

static bool are_beyond_a_face(const Piece *piece, Vec from, Vec to, double clearance) {
  for (int i = 0; i < piece->count && piece->count > 1 && piece->count <= MAX_PIECE_CORNERS; i++) {
    Face face = piece->faces[i];
    Vec normal = vec(face.normal_x, face.normal_y);
    if (min_d(vec_dot(from, normal), vec_dot(to, normal)) - vec_dot(vec(face.x, face.y), normal) > clearance)
      return true;
  }
  return false;
}

/* Settles most pairs, without trigonometry: the other stands where it ends, and what it turned counts as size. */
static bool stays_clear(const SweepHitSearch *search, const Piece *piece) {
  const Body *other = body_at(search->sweep->world, search->other->body);
  Vec delta_position = vec_sub(search->segment->path.delta_position, search->other_path.delta_position);
  double swing = fabs(search->other_path.turn) *
                 (taxicab_length(vec_sub(search->middle, other->center)) + taxicab_length(delta_position));
  Vec to = vec_sub(to_local(body_frame(other), search->middle), piece->origin);
  Vec from = vec_sub(to, unrotate(other->rotation, delta_position)), nearest = way_to_segment(vec(0, 0), from, to);
  double clearance = search->extent + swing + piece->exact_radius + 4 * FLT_EPSILON * piece->reach;
  return vec_dot(nearest, nearest) > (clearance + piece->reach) * (clearance + piece->reach) ||
         are_beyond_a_face(piece, from, to, clearance);
}

static bool comes_first(const Hit *a, const Hit *b) {
  if (a->sinking.fraction != b->sinking.fraction) return a->sinking.fraction < b->sinking.fraction;
  for (int side = 0; side < 2; side++)
    if (a->pair.colliders[side] != b->pair.colliders[side])
      return a->pair.colliders[side]->identity.id < b->pair.colliders[side]->identity.id;
  int side = a->pair.pieces[0] == b->pair.pieces[0];
  return piece_precedes(a->pair.pieces[side], b->pair.pieces[side]);
}

static bool try_piece(void *context, int index) {
  SweepHitSearch *search = context;
  const r2_world *world = search->sweep->world;
  const Piece *piece = proxy_piece(world, search->other, index);
  if (stays_clear(search, piece)) return true;
  Hit hit = {.pair = {{collider_at(world, search->own->collider), collider_at(world, search->other->collider)},
                      {search->own->piece, piece},
                      search->other_path}};
  double limit = search->found ? search->hit->sinking.fraction : 1;
  if (may_stop(world, hit.pair.colliders[0], hit.pair.colliders[1]) &&
      r2i_pair_sinks(world, search->segment, &hit.pair, limit, &hit.sinking) &&
      (!search->found || comes_first(&hit, search->hit))) {
    *search->hit = hit;
    search->found = true;
  }
  return true;
}

static bool is_obstacle(const Sweep *sweep, const PathSegment *segment, const Body *other) {
  if (other == segment->body || other == segment->carrier || !(segment->is_fast || is_fast(sweep, other))) return false;
  return !is_dynamic(other) || segment->meets_dynamic || ((other->flags & BODY_BULLET) && !is_awake(other));
}

static bool try_proxy(void *context, int index) {
  SweepHitSearch *search = context;
  const r2_world *world = search->sweep->world;
  const Proxy *proxy = search->other = proxy_at(world, index);
  const Body *other = body_at(world, proxy->body);
  if (!is_obstacle(search->sweep, search->segment, other)) return true;
  Path whole = step_path(other);
  search->other_path = path_between(&whole, search->segment->start, 1);
  if (!(proxy->flags & PROXY_WHOLE)) return try_piece(search, 0);
  return r2i_shape_visit_pieces(collider_at(world, proxy->collider)->shape, body_frame(other), search->bounds,
                                try_piece, search);
}

static void search_from(SweepHitSearch *search, const Proxy *own) {
  const r2_world *world = search->sweep->world;
  const Sweeper *sweeper = search->sweep->sweeper;
  const PathSegment *segment = search->segment;
  double arm = taxicab_length(vec_sub(own->piece->origin, segment->body->local_center));
  search->own = own;
  search->middle = to_world(segment->end, own->piece->origin);
  search->extent =
      piece_extent(own->piece) + min_d(fabs(segment->path.turn), 2) * arm + world->settings.tolerances.slop;
  search->bounds =
      aabb_grown(swept_bounds((r2_aabb){search->middle, search->middle}, &segment->path, 0), search->extent);
  Box box = box_around(search->bounds);
  if (segment->is_fast && path_moves(&segment->path)) r2i_proxies_in_box(world, RESTING_TREES, box, try_proxy, search);
  swept_proxies_in_box(world, &sweeper->kinematic, box, try_proxy, search);
  if (segment->meets_dynamic) swept_proxies_in_box(world, &sweeper->dynamic, box, try_proxy, search);
}

static bool search_pieces(const Sweep *sweep, const PathSegment *segment, Hit *hit) {
  SweepHitSearch search;
  search.sweep = sweep;
  search.segment = segment;
  search.hit = hit;
  search.found = false;
  FOR_EACH_PROXY(sweep->world, segment->body, index) {
    const Proxy *proxy = proxy_at(sweep->world, index);
    if (proxy->tree != TREE_SENSORS) search_from(&search, proxy);
  }
  return search.found;
}

bool r2i_first_hit(const Sweep *sweep, PathSegment *segment, Hit *hit) {
  segment->sunk = 0;
  if (!search_pieces(sweep, segment, hit)) return false;
  /* A body that has sunk into one tile meets the side of the next. That is rare, so its depth is measured only now. */
  segment->sunk = r2i_depth_at_start(sweep->world, segment);
  bool is_deeper_than_it_was =
      -hit->sinking.separation.distance > segment->sunk + sweep->world->settings.tolerances.slop;
  return segment->sunk == 0 || is_deeper_than_it_was || search_pieces(sweep, segment, hit);
}
