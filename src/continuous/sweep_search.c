#include "continuous/sweep_search.h"

/* Building a tree costs about as much as this many scans. */
enum { FEWEST_SEARCHES_FOR_A_TREE = 24 };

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

typedef struct Listing {
  r2_world *world;
  Movers *movers;
} Listing;

static bool list_mover(void *context, int proxy) {
  const Listing *listing = context;
  if (!array_reserve_more(&listing->world->memory, listing->movers->items, 1)) return false;
  array_push(listing->movers->items, (TreeItem){r2i_swept_box(listing->world, proxy_at(listing->world, proxy)), proxy});
  return true;
}

void r2i_list_movers(r2_world *world, Movers *movers, r2_body_type type, int searches) {
  movers->type = type;
  movers->items.count = 0;
  bool has_none = type == R2_KINEMATIC && world->proxies.trees[TREE_KINEMATIC].tree.count == 0 &&
                  world->proxies.trees[TREE_KINEMATIC].pending_count == 0;
  movers->is_listed = has_none || visit_awake_pieces(world, type, list_mover, &(Listing){world, movers});
  movers->has_tree = movers->is_listed && searches >= FEWEST_SEARCHES_FOR_A_TREE && movers->items.count > TREE_WIDTH &&
                     r2i_tree_build(&world->memory, &movers->tree, movers->items.items, movers->items.count);
}

static void movers_in_box(const r2_world *world, const Movers *movers, Box box, TreeVisitor *visit, void *context) {
  if (movers->has_tree) {
    CALL_KERNEL(world->backend, r2i_tree_overlap)(&movers->tree, box, visit, context);
  } else if (movers->is_listed) {
    for (int i = 0; i < movers->items.count; i++)
      if (boxes_overlap(box, movers->items.items[i].box)) visit(context, movers->items.items[i].item);
  } else {
    visit_awake_pieces(world, movers->type, visit, context);
  }
}

typedef struct Search {
  const Sweep *sweep;
  const Leg *leg;
  Hit *hit;
  bool found;
  /* The piece being swept stays within `extent` of a point that ends at `middle`, and travels as the body does. */
  const Proxy *own;
  Vec middle;
  double extent;
  r2_aabb bounds;
  const Proxy *other;
  Path other_path;
} Search;

static bool are_beyond_a_face(const Piece *piece, Vec from, Vec to, double clearance) {
  for (int i = 0; i < piece->count && piece->count > 1 && piece->count <= MOST_CORNERS_OF_A_PART; i++) {
    Face face = piece->faces[i];
    Vec normal = vec(face.normal_x, face.normal_y);
    if (min_d(vec_dot(from, normal), vec_dot(to, normal)) - vec_dot(vec(face.x, face.y), normal) > clearance)
      return true;
  }
  return false;
}

/* Settles most pairs, without trigonometry: the other stands where it ends, and what it turned counts as size. */
static bool stays_clear(const Search *search, const Piece *piece) {
  const Body *other = body_at(search->sweep->world, search->other->body);
  Vec travel = vec_sub(search->leg->path.travel, search->other_path.travel);
  double swing =
      fabs(search->other_path.turn) * (taxicab_length(vec_sub(search->middle, other->center)) + taxicab_length(travel));
  Vec to = vec_sub(to_local(body_frame(other), search->middle), piece->origin);
  Vec from = vec_sub(to, unrotate(other->rotation, travel)), nearest = way_to_segment(vec(0, 0), from, to);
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
  return a->pair.pieces[side] < b->pair.pieces[side];
}

static bool try_piece(void *context, int index) {
  Search *search = context;
  const r2_world *world = search->sweep->world;
  const Piece *piece = search->other->piece + index;
  if (stays_clear(search, piece)) return true;
  Hit hit = {.pair = {{collider_at(world, search->own->collider), collider_at(world, search->other->collider)},
                      {search->own->piece, piece},
                      search->other_path}};
  double limit = search->found ? search->hit->sinking.fraction : 1;
  if (may_collide(world, hit.pair.colliders[0], hit.pair.colliders[1]) &&
      r2i_pair_sinks(world, search->leg, &hit.pair, limit, &hit.sinking) &&
      (!search->found || comes_first(&hit, search->hit))) {
    *search->hit = hit;
    search->found = true;
  }
  return true;
}

static bool is_obstacle(const Sweep *sweep, const Leg *leg, const Body *other) {
  if (other == leg->body || other == leg->carrier || !(leg->is_fast || is_fast(sweep, other))) return false;
  return !is_dynamic(other) || leg->meets_dynamic || ((other->flags & BODY_BULLET) && !is_awake(other));
}

static bool try_proxy(void *context, int index) {
  Search *search = context;
  const r2_world *world = search->sweep->world;
  const Proxy *proxy = search->other = proxy_at(world, index);
  const Body *other = body_at(world, proxy->body);
  if (!is_obstacle(search->sweep, search->leg, other)) return true;
  Path whole = step_path(other);
  search->other_path = path_between(&whole, search->leg->start, 1);
  if (!(proxy->flags & PROXY_WHOLE)) return try_piece(search, 0);
  return r2i_shape_visit_pieces(collider_at(world, proxy->collider)->shape, body_frame(other), search->bounds,
                                try_piece, search);
}

static void search_from(Search *search, const Proxy *own) {
  const r2_world *world = search->sweep->world;
  const Sweeper *sweeper = search->sweep->sweeper;
  const Leg *leg = search->leg;
  double arm = taxicab_length(vec_sub(own->piece->origin, leg->body->local_center));
  search->own = own;
  search->middle = to_world(leg->end, own->piece->origin);
  search->extent = piece_extent(own->piece) + min_d(fabs(leg->path.turn), 2) * arm + world->settings.tolerances.slop;
  search->bounds = aabb_grown(swept_bounds((r2_aabb){search->middle, search->middle}, &leg->path, 0), search->extent);
  Box box = box_around(search->bounds);
  if (leg->is_fast && path_moves(&leg->path)) r2i_proxies_in_box(world, RESTING_TREES, box, try_proxy, search);
  movers_in_box(world, &sweeper->kinematic, box, try_proxy, search);
  if (leg->meets_dynamic) movers_in_box(world, &sweeper->dynamic, box, try_proxy, search);
}

static bool search_pieces(const Sweep *sweep, const Leg *leg, Hit *hit) {
  Search search;
  search.sweep = sweep;
  search.leg = leg;
  search.hit = hit;
  search.found = false;
  FOR_EACH_PROXY(sweep->world, leg->body, index) {
    const Proxy *proxy = proxy_at(sweep->world, index);
    if (proxy->tree != TREE_SENSORS) search_from(&search, proxy);
  }
  return search.found;
}

bool r2i_first_hit(const Sweep *sweep, Leg *leg, Hit *hit) {
  leg->sunk = 0;
  if (!search_pieces(sweep, leg, hit)) return false;
  /* A body that has sunk into one tile meets the side of the next. That is rare, so its depth is measured only now. */
  leg->sunk = r2i_depth_at_start(sweep->world, leg);
  bool is_deeper_than_it_was = -hit->sinking.gap.distance > leg->sunk + sweep->world->settings.tolerances.slop;
  return leg->sunk == 0 || is_deeper_than_it_was || search_pieces(sweep, leg, hit);
}
