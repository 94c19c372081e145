/* Keeping the list of near pairs. A pair is new if its boxes overlap now and did not at the last search, so no pair is
   ever looked up. Awake proxies meet each other in the pair finder, and meet the rest through the trees. */
#include "contact/near_pairs.h"

#include "contact/manifolds.h"

enum { CHANGED = PROXY_FRESH | PROXY_REFITTED };

typedef struct Search {
  r2_world *world;
  BoxPairArray *box_pairs;
  r2_status status;
  int count, changed_count; /* the changed come first */
  int *proxies;
  Box *boxes, *known_boxes;
  void *scratch;
  int mover, terrain; /* the proxies that a visitor is pairing */
} Search;

static r2_status too_many_pairs(r2_world *world) {
  return FAIL(&world->error, R2_LIMIT,
              "more than %d pairs of shapes overlap or nearly do, which is the most allowed: spread the bodies out",
              R2_MAX_CONTACTS);
}

/* In the terrain's frame, as its tree has it: in the world's, a turned piece has a box that the tree would not find. */
static bool piece_meets(const r2_world *world, const Proxy *terrain, int piece, Box box) {
  return boxes_overlap(
      box_around(piece_bounds(terrain->piece + piece, IDENTITY_FRAME)),
      r2i_local_box(body_frame(body_at(world, terrain->body)), aabb_grown(aabb_of_box(box), box_margin(world))));
}

static bool still_overlaps(const r2_world *world, PairKey key) {
  const Proxy *a = proxy_at(world, key.proxies[0]), *b = proxy_at(world, key.proxies[1]);
  bool overlaps = boxes_overlap(a->box, b->box);
  if (!((a->flags | b->flags) & PROXY_WHOLE) || !overlaps) return overlaps;
  return a->flags & PROXY_WHOLE ? piece_meets(world, a, key.piece, b->box) : piece_meets(world, b, key.piece, a->box);
}

void r2i_keep_near(r2_world *world, PairKey key) {
  if (still_overlaps(world, key)) array_push(world->near_pairs, (NearPair){key, 0});
}

/* Charges each pair for the last step's motion, and drops those that are void or have parted. */
static void age_pairs(r2_world *world) {
  NearPair *pairs = world->near_pairs.items;
  int kept = 0, count = world->near_pairs.count;
  int prefetching = is_worth_prefetching(&world->proxies) ? count - 2 * PAIRS_AHEAD : 0;
  for (int i = 0; i < count; i++) {
    for (int side = 0; side < 2 && i < prefetching; side++)
      prefetch_proxy(&world->proxies, pairs[i + 2 * PAIRS_AHEAD].key.proxies[side]);
    NearPair pair = pairs[i];
    const Proxy *a = proxy_at(world, pair.key.proxies[0]), *b = proxy_at(world, pair.key.proxies[1]);
    if ((a->flags | b->flags) & PROXY_FRESH) continue;
    pair.slack -= (fabsf(a->shift_x - b->shift_x) + fabsf(a->shift_y - b->shift_y)) + (a->turn + b->turn);
    pairs[kept] = pair;
    kept += still_overlaps(world, pair.key);
  }
  world->near_pairs.count = kept;
}

static bool are_opponents(const r2_world *world, const Proxy *a, const Proxy *b) {
  bool has_dynamic = a->tree == TREE_DYNAMIC || b->tree == TREE_DYNAMIC || is_dynamic(body_at(world, a->body)) ||
                     is_dynamic(body_at(world, b->body));
  return has_dynamic && may_collide(world, collider_at(world, a->collider), collider_at(world, b->collider));
}

/* A contact ends before its boxes part, unless a piece is so large that a float cannot resolve the margin beside it. */
static bool may_have_contact(const r2_world *world, PairKey key) {
  return ((proxy_at(world, key.proxies[0])->flags | proxy_at(world, key.proxies[1])->flags) & PROXY_FRESH) ||
         is_coarse(world, manifold_noise(world, key));
}

static bool add_pair(Search *search, int first, int second, int piece) {
  r2_world *world = search->world;
  PairKey key = {{first, second}, piece};
  int more_corners = pair_piece(world, key, 0)->count - pair_piece(world, key, 1)->count;
  if (more_corners < 0 ||
      (more_corners == 0 && pair_collider(world, key, 0)->identity.id > pair_collider(world, key, 1)->identity.id))
    key = (PairKey){{second, first}, piece};
  if (may_have_contact(world, key) && r2i_find_contact(world, key) != NONE) return true;
  if (world->near_pairs.count >= R2_MAX_CONTACTS)
    search->status = too_many_pairs(world);
  else if (!array_reserve_more(&world->memory, world->near_pairs, 1))
    search->status = out_of_memory(&world->error);
  else
    array_push(world->near_pairs, (NearPair){key, 0});
  return search->status == R2_OK;
}

static bool visit_piece(void *context, int piece) {
  Search *search = context;
  const Proxy *mover = proxy_at(search->world, search->mover), *terrain = proxy_at(search->world, search->terrain);
  bool known = boxes_overlap(mover->known_box, terrain->known_box) &&
               piece_meets(search->world, terrain, piece, mover->known_box);
  return known || add_pair(search, search->mover, search->terrain, piece);
}

/* The mover is awake, and the boxes overlap. */
static bool meet(Search *search, int mover, int other) {
  const r2_world *world = search->world;
  const Proxy *a = proxy_at(world, mover), *b = proxy_at(world, other);
  if (!are_opponents(world, a, b)) return true;
  if (!(b->flags & PROXY_WHOLE)) return add_pair(search, mover, other, 0);
  search->mover = mover;
  search->terrain = other;
  return r2i_shape_visit_pieces(collider_at(world, b->collider)->shape, body_frame(body_at(world, b->body)),
                                aabb_grown(aabb_of_box(a->box), box_margin(world)), visit_piece, search);
}

static bool visit_resting(void *context, int other) {
  Search *search = context;
  const Proxy *proxy = proxy_at(search->world, other);
  /* A fresh one is a guest among the awake, and is met there. */
  if (proxy->flags & PROXY_FRESH) return true;
  if (!(proxy->flags & PROXY_WHOLE) && boxes_overlap(proxy_at(search->world, search->mover)->known_box, proxy->box))
    return true;
  return meet(search, search->mover, other);
}

static bool meet_listed(Search *search, int first, int second) {
  int a = search->proxies[first], b = search->proxies[second];
  if (proxy_is_awake(proxy_at(search->world, a))) return meet(search, a, b);
  return !proxy_is_awake(proxy_at(search->world, b)) || meet(search, b, a);
}

static void prefetch_meetings(const Search *search, BoxPair soon, BoxPair later) {
  const r2_world *world = search->world;
  for (int side = 0; side < 2; side++) {
    const Collider *collider = collider_at(world, proxy_at(world, search->proxies[side ? soon.b : soon.a])->collider);
    PREFETCH(&collider->identity);
    PREFETCH(&collider->layer);
    prefetch_proxy(&world->proxies, search->proxies[side ? later.b : later.a]);
  }
}

static void meet_all(Search *search) {
  r2_world *world = search->world;
  BoxPairArray *pairs = search->box_pairs;
  PairSearch boxes = {search->boxes,   search->known_boxes, search->count, R2_MAX_CONTACTS,
                      search->scratch, world->backend,      world->team,   search->count - search->changed_count};
  r2_status status = r2i_find_pairs(&world->memory, &boxes, pairs);
  if (status != R2_OK)
    search->status = status == R2_LIMIT ? too_many_pairs(world) : out_of_memory(&world->error);
  else if (!array_reserve_more(&world->memory, world->near_pairs, pairs->count))
    search->status = out_of_memory(&world->error);
  int prefetching = is_worth_prefetching(&world->proxies) ? pairs->count - 2 * PAIRS_AHEAD : 0;
  for (int i = 0; i < pairs->count && search->status == R2_OK; i++) {
    if (i < prefetching) prefetch_meetings(search, pairs->items[i + PAIRS_AHEAD], pairs->items[i + 2 * PAIRS_AHEAD]);
    meet_listed(search, pairs->items[i].a, pairs->items[i].b);
  }
}

static void carve_search(Search *search, int room, Carver *carver) {
  search->proxies = CARVE(carver, int, room);
  search->boxes = CARVE(carver, Box, room);
  search->known_boxes = CARVE(carver, Box, room);
  search->scratch = carve_bytes(carver, r2i_pair_scratch_size(room));
}

/* The changed fill the lists from the front, and the others from the back. */
static void list_proxy(Search *search, int index, int *first_unchanged) {
  const Proxy *proxy = proxy_at(search->world, index);
  bool changed = proxy->flags & CHANGED;
  int place = changed ? search->changed_count : *first_unchanged - 1;
  search->changed_count += changed;
  *first_unchanged -= !changed;
  search->proxies[place] = index;
  search->boxes[place] = proxy->box;
  search->known_boxes[place] = proxy->known_box;
}

static bool is_resting(const Proxy *proxy) { return proxy->body != NONE && (RESTING_TREES >> proxy->tree & 1); }

static r2_status list_proxies(Search *search, Solver *solver) {
  r2_world *world = search->world;
  const IntArray *guests = &world->proxies.guests;
  search->count =
      guests->count + world->proxies.trees[TREE_DYNAMIC].population + world->proxies.trees[TREE_KINEMATIC].population;
  Carver carver = {0};
  carve_search(search, search->count, &carver);
  carver = (Carver){r2i_arena(world, solver, carver.size), 0};
  if (!carver.block) return out_of_memory(&world->error);
  carve_search(search, search->count, &carver);
  int first_unchanged = search->count;
  for (int i = 0; i < guests->count; i++) list_proxy(search, guests->items[i], &first_unchanged);
  /* Where most are awake, a scan of all reads less memory than going through the bodies. */
  bool scan = world->proxies.all.count < 2 * search->count;
  for (int index = 0; scan && index < world->proxies.all.count; index++) {
    prefetch_proxy(&world->proxies, min_i(index + 4 * PAIRS_AHEAD, world->proxies.all.count - 1));
    const Proxy *proxy = proxy_at(world, index);
    if (proxy->body != NONE && proxy_is_awake(proxy)) list_proxy(search, index, &first_unchanged);
  }
  for (int i = 0; !scan && i < world->awake.count; i++) {
    FOR_EACH_PROXY(world, body_at(world, world->awake.items[i]), index) {
      if (proxy_is_awake(proxy_at(world, index))) list_proxy(search, index, &first_unchanged);
    }
  }
  return R2_OK;
}

static void mark_known(Proxy *proxy) {
  proxy->known_box = proxy->box;
  proxy->flags &= ~(CHANGED | PROXY_GUEST);
}

/* Leaves only guests that are still resting, or with `none` sends them all back to their trees. */
static void dismiss_guests(r2_world *world, bool none) {
  IntArray *guests = &world->proxies.guests;
  int kept = 0;
  for (int i = 0; i < guests->count; i++) {
    Proxy *proxy = proxy_at(world, guests->items[i]);
    if (!is_resting(proxy))
      proxy->flags &= ~PROXY_GUEST;
    else if (none)
      mark_known(proxy);
    else
      guests->items[kept++] = guests->items[i];
  }
  guests->count = kept;
}

static void start_afresh(r2_world *world) {
  dismiss_guests(world, true);
  for (int i = 0; i < world->awake.count; i++) r2i_renew_proxies(world, world->awake.items[i]);
  world->near_pairs.count = 0;
}

static r2_status search_changes(r2_world *world, Solver *solver, BoxPairArray *box_pairs) {
  dismiss_guests(world, false);
  Search search = {.world = world, .box_pairs = box_pairs};
  TRY(list_proxies(&search, solver));
  for (int i = world->proxies.guests.count; i < search.changed_count; i++) {
    search.mover = search.proxies[i];
    if (!r2i_proxies_in_box(world, RESTING_TREES, search.boxes[i], visit_resting, &search)) return search.status;
  }
  if (search.changed_count > 0) meet_all(&search);
  TRY(search.status);
  for (int i = 0; i < search.changed_count; i++) mark_known(proxy_at(world, search.proxies[i]));
  world->proxies.guests.count = 0;
  world->proxies.any_changed = false;
  return R2_OK;
}

r2_status r2i_find_near_pairs(r2_world *world, Solver *solver, BoxPairArray *box_pairs) {
  /* A crowd of guests, such as a new level, is quicker to find through its tree. */
  if (world->near_pairs_void || world->proxies.guests.count > world->awake.count) start_afresh(world);
  r2i_update_trees(world, RESTING_TREES);
  age_pairs(world);
  r2_status status = world->proxies.any_changed ? search_changes(world, solver, box_pairs) : R2_OK;
  world->near_pairs_void = status != R2_OK;
  return status;
}
