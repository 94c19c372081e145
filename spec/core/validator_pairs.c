/* Proxies, their trees, and the pairs that they nominate. */
#include "base/tree_node.h"
#include "collision/distance.h"
#include "core/validator.h"

#include <stdlib.h>

/* ---- Proxies and trees ---- */

static bool box_holds(Box outer, Box inner) {
  return outer.min_x <= inner.min_x && outer.min_y <= inner.min_y && outer.max_x >= inner.max_x &&
         outer.max_y >= inner.max_y;
}

static TreeKind proper_tree(const Body *body, const Collider *collider) {
  if (collider->flags & COLLIDER_SENSOR) return TREE_SENSORS;
  if (body->type == R2_STATIC) return TREE_STATIC;
  if (!is_awake(body)) return TREE_ASLEEP;
  return is_dynamic(body) ? TREE_DYNAMIC : TREE_KINEMATIC;
}

/* The boxes from its leaf to the root hold it. */
static const char *branch_fault(const Tree *tree, int item, Box box) {
  EXPECT(item < tree->leaves.count);
  for (int index = tree->leaves.items[item], level = 0; index != NONE; level++) {
    const TreeNode *node = &tree->nodes.items[index];
    int lane = 0;
    while (lane < node->count && node->children[lane] != item) lane++;
    EXPECT(node->level == level && lane < node->count && box_holds(lane_box(node, lane), box));
    EXPECT((node->parent == NONE) == (index == tree->root));
    item = index;
    index = node->parent;
  }
  return NULL;
}

static const char *proxy_fault(const r2_world *world, const Body *body, int index) {
  const Proxy *proxy = proxy_at(world, index);
  EXPECT(proxy->body == body_slot(body) && collider_at(world, proxy->collider)->identity.key);
  const Collider *collider = collider_at(world, proxy->collider);
  const r2_shape *shape = collider->shape;
  EXPECT(collider->body == proxy->body && proxy->tree == proper_tree(body, collider));
  EXPECT(shape_piece(shape, r2i_piece_number(shape, proxy->piece)) == proxy->piece);
  r2_aabb box = aabb_of_box(proxy->box), bounds = proxy->flags & PROXY_WHOLE
                                                      ? r2i_shape_bounds(shape, body_frame(body))
                                                      : piece_bounds(proxy->piece, body_frame(body));
  EXPECT(vec_is_finite(box.min) && vec_is_finite(box.max));
  EXPECT(box.min.x <= bounds.min.x && box.min.y <= bounds.min.y && box.max.x >= bounds.max.x &&
         box.max.y >= bounds.max.y);
  if (proxy->flags & PROXY_PENDING) return NULL;
  EXPECT(proxy->flags & PROXY_IN_TREE);
  return branch_fault(&world->proxies.trees[proxy->tree].tree, index, proxy->box);
}

static const char *own_proxies_fault(const r2_world *world, const Body *body) {
  int needed = 0;
  FOR_EACH_COLLIDER(world, body, slot) {
    const Collider *collider = collider_at(world, slot);
    if ((body->flags & BODY_ENABLED) && !(collider->flags & COLLIDER_DISABLED))
      needed += r2i_proxies_needed(collider->shape, body->type, collider->flags & COLLIDER_SENSOR);
  }
  FOR_EACH_PROXY(world, body, index) {
    EXPECT(index >= 0 && index < world->proxies.all.count && needed-- > 0);
    CHECK(proxy_fault(world, body, index));
  }
  EXPECT(needed == 0);
  return NULL;
}

static const char *tree_fault(const r2_world *world, TreeKind kind) {
  const ProxyTree *tree = &world->proxies.trees[kind];
  int members = 0, entered = 0, pending = 0;
  for (int index = 0; index < world->proxies.all.count; index++) {
    const Proxy *proxy = proxy_at(world, index);
    if (proxy->body == NONE || proxy->tree != kind) continue;
    members++;
    entered += (proxy->flags & PROXY_IN_TREE) != 0;
    pending += (proxy->flags & PROXY_PENDING) != 0;
  }
  EXPECT(members == tree->population && entered == tree->tree.count && pending == tree->pending_count);
  for (int index = tree->first_pending, previous = NONE; index != NONE; index = proxy_at(world, index)->next_pending) {
    EXPECT(pending-- > 0 && proxy_at(world, index)->previous_pending == previous &&
           proxy_at(world, index)->tree == kind);
    previous = index;
  }
  EXPECT(pending == 0);
  return NULL;
}

const char *proxies_fault(const r2_world *world) {
  const Proxies *proxies = &world->proxies;
  for (int slot = 0; slot < world->bodies.count; slot++)
    if (body_at(world, slot)->identity.key) CHECK(own_proxies_fault(world, body_at(world, slot)));
  int live = 0, moved = 0, edited = 0;
  for (TreeKind kind = 0; kind < TREE_KINDS; kind++) {
    CHECK(tree_fault(world, kind));
    live += proxies->trees[kind].population;
  }
  for (int index = 0; index < proxies->all.count; index++) {
    moved += (proxy_at(world, index)->flags & PROXY_MOVED) != 0;
    edited += proxy_at(world, index)->is_edited;
  }
  EXPECT(live == proxies->live && moved == proxies->moved.count && edited == world->overlaps.edited.count);
  EXPECT(proxies->moved.capacity >= proxies->all.count && world->overlaps.edited.capacity >= proxies->all.count);
  return NULL;
}

/* ---- Pairs ---- */

static PairKey by_index(PairKey key) {
  return (PairKey){{min_i(key.proxies[0], key.proxies[1]), max_i(key.proxies[0], key.proxies[1])}, key.piece};
}

static int key_precedes(const void *context, const void *first, const void *second) {
  (void)context;
  const PairKey *a = first, *b = second;
  for (int side = 0; side < 2; side++)
    if (a->proxies[side] != b->proxies[side]) return a->proxies[side] < b->proxies[side];
  return a->piece < b->piece;
}

static bool is_void(const r2_world *world, PairKey key) {
  return world->are_broad_pairs_incomplete ||
         ((proxy_at(world, key.proxies[0])->flags | proxy_at(world, key.proxies[1])->flags) & PROXY_DIRTY);
}

static const char *key_fault(const r2_world *world, PairKey key) {
  for (int side = 0; side < 2; side++) {
    const Proxy *proxy = proxy_at(world, key.proxies[side]);
    EXPECT(proxy->body != NONE && proxy->tree != TREE_SENSORS);
    EXPECT(!(proxy->flags & PROXY_WHOLE) || key.piece < pair_collider(world, key, side)->shape->piece_count);
  }
  EXPECT(pair_piece(world, key, 0)->count >= pair_piece(world, key, 1)->count);
  EXPECT(may_collide(world, pair_collider(world, key, 0), pair_collider(world, key, 1)));
  return NULL;
}

/* Lists the keys of the contacts, and of the broad-phase pairs that are not void. */
static const char *keys_fault(const r2_world *world, PairKey *keys) {
  int count = 0;
  for (int contact = 0; contact < world->contacts.live; contact++) {
    const ContactLink *link = link_at(world, contact);
    CHECK(key_fault(world, link->key));
    for (int side = 0; side < 2; side++) EXPECT(proxy_at(world, link->key.proxies[side])->body == link->bodies[side]);
    keys[count++] = by_index(link->key);
  }
  for (int i = 0; i < world->broad_pairs.count; i++) {
    PairKey key = world->broad_pairs.items[i].key;
    if (is_void(world, key)) continue;
    CHECK(key_fault(world, key));
    keys[count++] = by_index(key);
  }
  r2i_sort(keys, count, sizeof *keys, key_precedes, NULL);
  for (int i = 1; i < count; i++) EXPECT(key_precedes(NULL, &keys[i - 1], &keys[i]));
  return NULL;
}

const char *pairs_fault(const r2_world *world) {
  PairKey *keys = malloc((size_t)(world->contacts.live + world->broad_pairs.count + 1) * sizeof *keys);
  const char *fault = keys ? keys_fault(world, keys) : "not enough memory";
  free(keys);
  return fault;
}

/* ---- Brute force ---- */

static bool are_opponents(const r2_world *world, const Proxy *a, const Proxy *b) {
  if (a->body == NONE || b->body == NONE || a->tree == TREE_SENSORS || b->tree == TREE_SENSORS) return false;
  return (proxy_is_awake(a) || proxy_is_awake(b)) &&
         (is_dynamic(body_at(world, a->body)) || is_dynamic(body_at(world, b->body))) &&
         may_collide(world, collider_at(world, a->collider), collider_at(world, b->collider));
}

static void list_if_due(const r2_world *world, PairKey key, DuePairs *due) {
  const Proxy *a = proxy_at(world, key.proxies[0]), *b = proxy_at(world, key.proxies[1]);
  const Piece *first = pair_piece(world, key, 0), *second = pair_piece(world, key, 1);
  Frame frame_a = body_frame(body_at(world, a->body)), frame_b = body_frame(body_at(world, b->body));
  /* Manifolds are found in floats. */
  double noise = piece_noise(first, frame_a) + piece_noise(second, frame_b) +
                 32 * FLT_EPSILON * (piece_extent(first) + piece_extent(second));
  double separation = piece_separation(first, frame_a, second, frame_b).distance + noise,
         margin = world->settings.tolerances.margin;
  if (separation >= margin) return;
  if (!array_reserve_more(&due->memory, due->pairs, 1)) abort();
  /* Between two sharp corners a manifold measures along a face's normal, which gives more than the distance. */
  bool is_met = noise < margin && (first->radius + second->radius > 0 || separation < margin / 4);
  array_push(due->pairs,
             (DuePair){.key = key, .needs_contact = is_met && !((a->flags | b->flags) & PROXY_NEEDS_FILTER)});
}

void list_due_pairs(const r2_world *world, DuePairs *due) {
  due->pairs.count = 0;
  for (int i = 0; i < world->proxies.all.count; i++) {
    const Proxy *a = proxy_at(world, i);
    Box reach = box_around(aabb_grown(aabb_of_box(a->box), world->settings.tolerances.margin));
    for (int j = i + 1; j < world->proxies.all.count; j++) {
      const Proxy *b = proxy_at(world, j), *whole = a->flags & PROXY_WHOLE ? a : b;
      if (!boxes_overlap(reach, b->box) || !are_opponents(world, a, b)) continue;
      int pieces = whole->flags & PROXY_WHOLE ? collider_at(world, whole->collider)->shape->piece_count : 1;
      for (int piece = 0; piece < pieces; piece++) list_if_due(world, (PairKey){{i, j}, piece}, due);
    }
  }
}

static bool has_contact(const r2_world *world, PairKey key) {
  return r2i_find_contact(world, key) != NONE ||
         r2i_find_contact(world, (PairKey){{key.proxies[1], key.proxies[0]}, key.piece}) != NONE;
}

/* The due pairs are listed in the order of their keys. */
static void mark_near(const r2_world *world, PairKey key, DuePairs *due) {
  int low = 0, high = due->pairs.count;
  while (low < high) {
    int middle = (low + high) / 2;
    DuePair *pair = &due->pairs.items[middle];
    if (key_precedes(world, &key, &pair->key)) {
      high = middle;
    } else if (key_precedes(world, &pair->key, &key)) {
      low = middle + 1;
    } else {
      pair->is_near = true;
      return;
    }
  }
}

const char *due_pairs_fault(const r2_world *world, DuePairs *due) {
  for (int i = 0; i < world->broad_pairs.count; i++) mark_near(world, by_index(world->broad_pairs.items[i].key), due);
  for (int i = 0; i < due->pairs.count; i++) {
    DuePair pair = due->pairs.items[i];
    if (has_contact(world, pair.key)) continue;
    EXPECT(pair.is_near);
    EXPECT(!pair.needs_contact);
  }
  return NULL;
}

void free_due_pairs(DuePairs *due) { array_free(&due->memory, due->pairs); }
