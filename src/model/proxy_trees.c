#include "model/world.h"

/* When to rebuild a tree instead of updating its pending proxies one by one. For each item, a rebuild costs about a
   quarter of an update. Any tree but the dynamic one also needs a scan of all proxies to list its members, at about a
   thirty-second of an update each. */
enum { BUILD_SHARE = 4, SCAN_SHARE = 32, MIN_WORTH_BUILDING = 8 };

void r2i_mark_pending(r2_world *world, int proxy) {
  Proxy *record = proxy_at(world, proxy);
  if (record->flags & PROXY_PENDING) return;
  ProxyTree *tree = &world->proxies.trees[record->tree];
  record->flags |= PROXY_PENDING;
  record->previous_pending = NONE;
  record->next_pending = tree->first_pending;
  if (tree->first_pending != NONE) proxy_at(world, tree->first_pending)->previous_pending = proxy;
  tree->first_pending = proxy;
  tree->pending_count++;
}

static void clear_pending(r2_world *world, Proxy *proxy) {
  ProxyTree *tree = &world->proxies.trees[proxy->tree];
  int next = proxy->next_pending, previous = proxy->previous_pending;
  *(previous == NONE ? &tree->first_pending : &proxy_at(world, previous)->next_pending) = next;
  if (next != NONE) proxy_at(world, next)->previous_pending = previous;
  tree->pending_count--;
  proxy->flags &= ~PROXY_PENDING;
}

static void take_out(r2_world *world, int index) {
  Proxy *proxy = proxy_at(world, index);
  if (proxy->flags & PROXY_IN_TREE) r2i_tree_remove(&world->proxies.trees[proxy->tree].tree, index);
  proxy->flags &= ~PROXY_IN_TREE;
}

void r2i_enter_tree(r2_world *world, int proxy, TreeKind tree) {
  proxy_at(world, proxy)->tree = (uint8_t)tree;
  world->proxies.trees[tree].population++;
  r2i_mark_pending(world, proxy);
}

void r2i_leave_tree(r2_world *world, int proxy) {
  world->proxies.trees[proxy_at(world, proxy)->tree].population--;
  take_out(world, proxy);
  if (proxy_at(world, proxy)->flags & PROXY_PENDING) clear_pending(world, proxy_at(world, proxy));
}

static void settle(r2_world *world, Proxy *proxy) {
  clear_pending(world, proxy);
  proxy->flags |= PROXY_IN_TREE;
}

static void list_if_member(r2_world *world, TreeKind kind, int index) {
  const Proxy *proxy = proxy_at(world, index);
  if (proxy->body != NONE && proxy->tree == kind) array_push(world->proxies.members, (TreeItem){proxy->box, index});
}

static bool rebuild(r2_world *world, TreeKind kind) {
  Proxies *proxies = &world->proxies;
  ProxyTree *tree = &proxies->trees[kind];
  proxies->members.count = 0;
  if (!array_reserve(&world->memory, proxies->members, tree->population)) return false;
  if (kind == TREE_DYNAMIC) {
    for (int i = 0; i < world->awake.count; i++)
      FOR_EACH_PROXY(world, body_at(world, world->awake.items[i]), index) list_if_member(world, kind, index);
  } else {
    for (int index = 0; index < proxies->all.count; index++) list_if_member(world, kind, index);
  }
  if (!r2i_tree_build(&world->memory, &tree->tree, proxies->members.items, proxies->members.count)) return false;
  while (tree->first_pending != NONE) settle(world, proxy_at(world, tree->first_pending));
  return true;
}

static void update_tree(r2_world *world, TreeKind kind) {
  ProxyTree *tree = &world->proxies.trees[kind];
  int pending = tree->pending_count;
  bool worth_building = pending >= MIN_WORTH_BUILDING && pending > tree->tree.count / BUILD_SHARE &&
                        (kind == TREE_DYNAMIC || pending > world->proxies.all.count / SCAN_SHARE);
  if (worth_building && rebuild(world, kind)) return;
  for (int index = tree->first_pending, next; index != NONE; index = next) {
    Proxy *proxy = proxy_at(world, index);
    next = proxy->next_pending;
    TreeItem item = {proxy->box, index};
    bool nudged = (proxy->flags & PROXY_IN_TREE) && r2i_tree_nudge(&tree->tree, item);
    if (!nudged) take_out(world, index);
    if (nudged || r2i_tree_insert(&world->memory, &tree->tree, item)) settle(world, proxy);
  }
}

void r2i_update_trees(r2_world *world, unsigned trees) {
  for (TreeKind kind = 0; kind < TREE_KINDS; kind++)
    if ((trees >> kind & 1) && world->proxies.trees[kind].pending_count > 0) update_tree(world, kind);
}

#define FOR_EACH_PENDING(world, tree, index) \
  for (int index = (tree)->first_pending; (index) != NONE; (index) = proxy_at(world, index)->next_pending)

bool r2i_proxies_in_box(const r2_world *world, unsigned trees, Box box, TreeVisitor *visit, void *context) {
  for (; trees; trees &= trees - 1) {
    const ProxyTree *tree = &world->proxies.trees[lowest_bit(trees)];
    if (tree->tree.count > 0 && !CALL_KERNEL(world->backend, r2i_tree_overlap)(&tree->tree, box, visit, context))
      return false;
    FOR_EACH_PENDING(world, tree, index) {
      if (boxes_overlap(box, proxy_at(world, index)->box) && !visit(context, index)) return false;
    }
  }
  return true;
}

static double visit_pending(const r2_world *world, const ProxyTree *tree, double limit, TreeCastVisitor *visit,
                            void *context) {
  FOR_EACH_PENDING(world, tree, index) {
    if (limit >= 0) limit = visit(context, index, limit);
  }
  return limit;
}

double r2i_proxies_along(const r2_world *world, unsigned trees, const TreeCast *cast, double limit,
                         TreeCastVisitor *visit, void *context) {
  for (; trees && limit >= 0; trees &= trees - 1) {
    const ProxyTree *tree = &world->proxies.trees[lowest_bit(trees)];
    if (tree->tree.count > 0)
      limit = CALL_KERNEL(world->backend, r2i_tree_cast)(&tree->tree, cast, limit, visit, context);
    limit = visit_pending(world, tree, limit, visit, context);
  }
  return limit;
}

double r2i_proxies_near(const r2_world *world, unsigned trees, Vec point, double limit, TreeNearVisitor *visit,
                        void *context) {
  for (; trees && limit >= 0; trees &= trees - 1) {
    const ProxyTree *tree = &world->proxies.trees[lowest_bit(trees)];
    if (tree->tree.count > 0)
      limit = CALL_KERNEL(world->backend, r2i_tree_near)(&tree->tree, point, limit, visit, context);
    limit = visit_pending(world, tree, limit, visit, context);
  }
  return limit;
}
