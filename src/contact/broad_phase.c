/* The broad phase keeps world->broad_pairs up to date. Box2D finds out whether a pair is new from a hash set. Here each
   proxy remembers its box from the last search (`known_box`), and a pair is new if its boxes overlap now and those did
   not. Only for a dirty proxy or a huge piece must it also look through a body's contacts.

   Awake proxies are paired with each other by sweep-and-prune (collision/pair_finder.c), and with static and sleeping
   ("resting") ones through the trees. */
#include "contact/broad_phase.h"

#include "contact/manifolds.h"

enum { CHANGED = PROXY_DIRTY | PROXY_REFITTED };
enum { AGING_GRAIN = 1024, MEETING_GRAIN = 256 };

typedef struct BroadPhaseSearch {
  r2_world *world;
  BoxPairArray *box_pairs;
  r2_status status;
  int count, changed_count; /* the changed come first */
  int *proxies;
  Box *boxes, *known_boxes;
  void *scratch;
  int first_box_pair;       /* of those being sifted */
  int awake_proxy, terrain; /* the proxies that a visitor is pairing */
} BroadPhaseSearch;

static r2_status too_many_pairs(r2_world *world) {
  return FAIL(&world->error, R2_LIMIT,
              "more than %d pairs of shapes overlap or nearly do, which is the most allowed: spread the bodies out",
              R2_MAX_CONTACTS);
}

/* Whether one piece of a whole-shape proxy overlaps the box. The test is made in the shape's own frame, so that it
   agrees with the shape's tree: in the world's frame a turned piece has a larger box. */
static bool piece_meets(const r2_world *world, const Proxy *terrain, int piece, Box box) {
  return boxes_overlap(
      box_around(piece_bounds(proxy_piece(world, terrain, piece), IDENTITY_FRAME)),
      r2i_local_box(body_frame(body_at(world, terrain->body)), aabb_grown(aabb_of_box(box), box_margin(world))));
}

static bool still_overlaps(const r2_world *world, PairKey key) {
  const Proxy *a = proxy_at(world, key.proxies[0]), *b = proxy_at(world, key.proxies[1]);
  bool overlaps = boxes_overlap(a->box, b->box);
  if (!((a->flags | b->flags) & PROXY_WHOLE) || !overlaps) return overlaps;
  return a->flags & PROXY_WHOLE ? piece_meets(world, a, key.piece, b->box) : piece_meets(world, b, key.piece, a->box);
}

void r2i_keep_broad_pair(r2_world *world, PairKey key) {
  if (still_overlaps(world, key)) array_push(world->broad_pairs, (BroadPair){key, 0});
}

/* The last pairs of the list, while threads decide which of them stay. */
typedef struct Sifting {
  const r2_world *world;
  const struct BroadPhaseSearch *search;
  BroadPair *pairs;
  bool *is_kept;
} Sifting;

static void drop_sifted(r2_world *world, const Sifting *sifting, int count) {
  BroadPair *pairs = sifting->pairs, *kept = pairs;
  const bool *is_kept = sifting->is_kept;
  for (int i = 0; i < count; i++) {
    *kept = pairs[i];
    kept += is_kept[i];
  }
  world->broad_pairs.count = (int)(kept - world->broad_pairs.items);
}

/* Takes the last step's relative motion off each pair's slack, and drops pairs with a dirty proxy or whose boxes have
   parted. */
static void age_range(void *context, int begin, int end, int worker) {
  (void)worker;
  const Sifting sifting = *(const Sifting *)context;
  const r2_world *world = sifting.world;
  const Proxy *proxies = world->proxies.all.items;
  int prefetching = is_worth_prefetching(&world->proxies) ? end - 2 * PAIRS_AHEAD : 0;
  for (int i = begin; i < end; i++) {
    for (int side = 0; side < 2 && i < prefetching; side++)
      PREFETCH(&proxies[sifting.pairs[i + 2 * PAIRS_AHEAD].key.proxies[side]].delta_x);
    BroadPair *pair = &sifting.pairs[i];
    const Proxy *a = &proxies[pair->key.proxies[0]], *b = &proxies[pair->key.proxies[1]];
    unsigned flags = a->flags | b->flags;
    pair->slack -= (fabsf(a->delta_x - b->delta_x) + fabsf(a->delta_y - b->delta_y)) + (a->turn + b->turn);
    sifting.is_kept[i] = flags & (PROXY_DIRTY | PROXY_WHOLE)
                             ? !(flags & PROXY_DIRTY) && still_overlaps(world, pair->key)
                             : boxes_overlap(a->box, b->box);
  }
}

static r2_status age_pairs(r2_world *world, Solver *solver) {
  int count = world->broad_pairs.count;
  if (count == 0) return R2_OK;
  Sifting sifting = {world, NULL, world->broad_pairs.items, r2i_arena(world, solver, (size_t)count)};
  if (!sifting.is_kept) return out_of_memory(&world->error);
  r2i_thread_pool_share(world->thread_pool, count, AGING_GRAIN, age_range, &sifting);
  drop_sifted(world, &sifting, count);
  return R2_OK;
}

static bool are_opponents(const r2_world *world, const Proxy *a, const Proxy *b) {
  bool has_dynamic = a->tree == TREE_DYNAMIC || b->tree == TREE_DYNAMIC || is_dynamic(body_at(world, a->body)) ||
                     is_dynamic(body_at(world, b->body));
  return has_dynamic && filters_allow(world, collider_at(world, a->collider), collider_at(world, b->collider)) &&
         !(a->flags & b->flags & PROXY_MAY_BE_JOINTED && r2i_joint_forbids_contact(world, a->body, b->body));
}

/* Whether a pair that looks new has a contact already. It may if a proxy is dirty, which forgets its known box.
   Otherwise a contact ends before its boxes part, unless a piece is so large that floats cannot resolve the margin
   beside it. */
static bool has_contact(const r2_world *world, PairKey key) {
  bool is_dirty = (proxy_at(world, key.proxies[0])->flags | proxy_at(world, key.proxies[1])->flags) & PROXY_DIRTY;
  return (is_dirty || is_coarse(world, manifold_noise(world, key))) && r2i_find_contact(world, key) != NONE;
}

static bool add_pair(BroadPhaseSearch *search, int first, int second, int piece) {
  r2_world *world = search->world;
  PairKey key = ordered_key(world, first, second, piece);
  if (has_contact(world, key)) return true;
  if (world->broad_pairs.count >= R2_MAX_CONTACTS)
    search->status = too_many_pairs(world);
  else if (!array_reserve_more(&world->memory, world->broad_pairs, 1))
    search->status = out_of_memory(&world->error);
  else
    array_push(world->broad_pairs, (BroadPair){key, 0});
  return search->status == R2_OK;
}

static bool visit_piece(void *context, int piece) {
  BroadPhaseSearch *search = context;
  const Proxy *awake_proxy = proxy_at(search->world, search->awake_proxy),
              *terrain = proxy_at(search->world, search->terrain);
  bool known = boxes_overlap(awake_proxy->known_box, terrain->known_box) &&
               piece_meets(search->world, terrain, piece, awake_proxy->known_box);
  return known || add_pair(search, search->awake_proxy, search->terrain, piece);
}

/* Adds the pair, or a pair for each nearby piece of a whole shape, if filters allow. The two boxes overlap. */
static bool meet(BroadPhaseSearch *search, int awake_proxy, int other) {
  const r2_world *world = search->world;
  const Proxy *a = proxy_at(world, awake_proxy), *b = proxy_at(world, other);
  if (!are_opponents(world, a, b)) return true;
  if (!(b->flags & PROXY_WHOLE)) return add_pair(search, awake_proxy, other, 0);
  search->awake_proxy = awake_proxy;
  search->terrain = other;
  return r2i_shape_visit_pieces(collider_at(world, b->collider)->shape, body_frame(body_at(world, b->body)),
                                aabb_grown(aabb_of_box(a->box), box_margin(world)), visit_piece, search);
}

static bool visit_resting(void *context, int other) {
  BroadPhaseSearch *search = context;
  const Proxy *proxy = proxy_at(search->world, other);
  /* Dirty resting proxies go through sweep-and-prune with the awake ones; skip them here, or pairs repeat. */
  if (proxy->flags & PROXY_DIRTY) return true;
  if (!(proxy->flags & PROXY_WHOLE) &&
      boxes_overlap(proxy_at(search->world, search->awake_proxy)->known_box, proxy->box))
    return true;
  return meet(search, search->awake_proxy, other);
}

static void prefetch_meetings(const BroadPhaseSearch *search, BoxPair soon, BoxPair later) {
  const r2_world *world = search->world;
  for (int side = 0; side < 2; side++) {
    const Proxy *proxy = proxy_at(world, search->proxies[side ? soon.b : soon.a]);
    const Collider *collider = collider_at(world, proxy->collider);
    if (proxy->flags & PROXY_MAY_BE_JOINTED) PREFETCH(&body_at(world, proxy->body)->first_joint);
    PREFETCH(&collider->identity);
    PREFETCH(&collider->layer);
    prefetch_proxy(&world->proxies, search->proxies[side ? later.b : later.a]);
  }
}

/* Turns pairs of boxes into broad-phase pairs. One with a whole shape may give any number, so it is left to
   meet_whole_shapes. */
static void meet_range(void *context, int begin, int end, int worker) {
  (void)worker;
  const Sifting *sifting = context;
  const BroadPhaseSearch *search = sifting->search;
  const r2_world *world = sifting->world;
  const BoxPair *pairs = search->box_pairs->items + search->first_box_pair;
  int prefetching = is_worth_prefetching(&world->proxies) ? end - 2 * PAIRS_AHEAD : 0;
  for (int i = begin; i < end; i++) {
    if (i < prefetching) prefetch_meetings(search, pairs[i + PAIRS_AHEAD], pairs[i + 2 * PAIRS_AHEAD]);
    int first = search->proxies[pairs[i].a], second = search->proxies[pairs[i].b];
    const Proxy *a = proxy_at(world, first), *b = proxy_at(world, second);
    sifting->is_kept[i] = !((a->flags | b->flags) & PROXY_WHOLE) && (proxy_is_awake(a) || proxy_is_awake(b)) &&
                          are_opponents(world, a, b);
    if (!sifting->is_kept[i]) continue;
    PairKey key = ordered_key(world, first, second, 0);
    sifting->pairs[i] = (BroadPair){key, 0};
    sifting->is_kept[i] = !has_contact(world, key);
  }
}

/* Only a static proxy is whole, and only one that has changed is among the boxes. */
static void meet_whole_shapes(BroadPhaseSearch *search) {
  for (int i = 0; i < search->box_pairs->count && search->status == R2_OK; i++) {
    int ends[2] = {search->proxies[search->box_pairs->items[i].a], search->proxies[search->box_pairs->items[i].b]};
    for (int side = 0; side < 2; side++)
      if ((proxy_at(search->world, ends[side])->flags & PROXY_WHOLE) &&
          proxy_is_awake(proxy_at(search->world, ends[!side])))
        meet(search, ends[!side], ends[side]);
  }
}

static r2_status meet_all(BroadPhaseSearch *search) {
  r2_world *world = search->world;
  BoxPairArray *pairs = search->box_pairs;
  PairSearch boxes = {search->boxes,   search->known_boxes, search->count,      R2_MAX_CONTACTS,
                      search->scratch, world->backend,      world->thread_pool, search->count - search->changed_count};
  r2_status status = r2i_find_pairs(&world->memory, &boxes, pairs);
  if (status != R2_OK) return status == R2_LIMIT ? too_many_pairs(world) : out_of_memory(&world->error);
  if (!array_reserve_more(&world->memory, world->broad_pairs, pairs->count)) return out_of_memory(&world->error);
  /* The pair finder's scratch is free now, and holds the flags of so many pairs at a time. */
  int room = (int)min_d((double)r2i_pair_scratch_size(search->count), R2_MAX_CONTACTS);
  for (; search->first_box_pair < pairs->count; search->first_box_pair += room) {
    int count = min_i(pairs->count - search->first_box_pair, room);
    Sifting sifting = {world, search, world->broad_pairs.items + world->broad_pairs.count, search->scratch};
    r2i_thread_pool_share(world->thread_pool, count, MEETING_GRAIN, meet_range, &sifting);
    drop_sifted(world, &sifting, count);
  }
  if (world->broad_pairs.count > R2_MAX_CONTACTS) return too_many_pairs(world);
  if (world->proxies.moved.count > 0) meet_whole_shapes(search);
  return search->status;
}

static void lay_out_search(BroadPhaseSearch *search, int room, BumpAllocator *bump) {
  search->proxies = BUMP_ALLOCATE(bump, int, room);
  search->boxes = BUMP_ALLOCATE(bump, Box, room);
  search->known_boxes = BUMP_ALLOCATE(bump, Box, room);
  search->scratch = bump_allocate(bump, r2i_pair_scratch_size(room));
}

/* Changed proxies fill the lists from the front, and the others from the back: the pair finder skips pairs of two
   unchanged ones. */
static void list_proxy(BroadPhaseSearch *search, int index, int *first_unchanged) {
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

static r2_status list_proxies(BroadPhaseSearch *search, Solver *solver) {
  r2_world *world = search->world;
  const IntArray *moved = &world->proxies.moved;
  search->count =
      moved->count + world->proxies.trees[TREE_DYNAMIC].population + world->proxies.trees[TREE_KINEMATIC].population;
  BumpAllocator bump = {0};
  lay_out_search(search, search->count, &bump);
  bump = (BumpAllocator){r2i_arena(world, solver, bump.size), 0};
  if (!bump.block) return out_of_memory(&world->error);
  lay_out_search(search, search->count, &bump);
  int first_unchanged = search->count;
  for (int i = 0; i < moved->count; i++) list_proxy(search, moved->items[i], &first_unchanged);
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
  proxy->flags &= ~(CHANGED | PROXY_MOVED);
}

/* Drops from `moved` the proxies that are no longer resting. With `none` it drops all, and they are then found through
   their trees. */
static void prune_moved_proxies(r2_world *world, bool none) {
  IntArray *moved = &world->proxies.moved;
  int kept = 0;
  for (int i = 0; i < moved->count; i++) {
    Proxy *proxy = proxy_at(world, moved->items[i]);
    if (!is_resting(proxy))
      proxy->flags &= ~PROXY_MOVED;
    else if (none)
      mark_known(proxy);
    else
      moved->items[kept++] = moved->items[i];
  }
  moved->count = kept;
}

static void restart_search(r2_world *world) {
  prune_moved_proxies(world, true);
  for (int i = 0; i < world->awake.count; i++) r2i_renew_proxies(world, world->awake.items[i]);
  world->broad_pairs.count = 0;
}

static r2_status search_changes(r2_world *world, Solver *solver, BoxPairArray *box_pairs) {
  prune_moved_proxies(world, false);
  BroadPhaseSearch search = {.world = world, .box_pairs = box_pairs};
  TRY(list_proxies(&search, solver));
  for (int i = world->proxies.moved.count; i < search.changed_count; i++) {
    search.awake_proxy = search.proxies[i];
    if (!r2i_proxies_in_box(world, RESTING_TREES, search.boxes[i], visit_resting, &search)) return search.status;
  }
  if (search.changed_count > 0) TRY(meet_all(&search));
  for (int i = 0; i < search.changed_count; i++) mark_known(proxy_at(world, search.proxies[i]));
  world->proxies.moved.count = 0;
  world->proxies.any_changed = false;
  return R2_OK;
}

r2_status r2i_find_broad_pairs(r2_world *world, Solver *solver, BoxPairArray *box_pairs) {
  /* Start afresh after a failure, or when more resting proxies have changed than bodies are awake, as with a new level:
     then it is quicker to search the trees for each awake proxy. */
  if (world->are_broad_pairs_incomplete || world->proxies.moved.count > world->awake.count) restart_search(world);
  r2i_update_trees(world, RESTING_TREES);
  r2_status status = age_pairs(world, solver);
  if (status == R2_OK && world->proxies.any_changed) status = search_changes(world, solver, box_pairs);
  world->are_broad_pairs_incomplete = status != R2_OK;
  return status;
}
