/* Proxies are how pairs, sweeps and queries find colliders. They are all derived.

   An enabled collider has a proxy for each convex piece, or one for its whole shape if it is a sensor or is static and
   has several pieces. Each proxy belongs to one of five trees. A tree is brought up to date only when it is searched,
   so that of the awake dynamic bodies costs nothing in a world that makes no queries. */
#pragma once

#include "model/records.h"
#include "simd/tree_search.h"

typedef enum TreeKind { TREE_STATIC, TREE_ASLEEP, TREE_KINEMATIC, TREE_DYNAMIC, TREE_SENSORS, TREE_KINDS } TreeKind;

enum {
  RESTING_TREES = 1 << TREE_STATIC | 1 << TREE_ASLEEP,
  SOLID_TREES = (1 << TREE_SENSORS) - 1,
  ALL_TREES = (1 << TREE_KINDS) - 1
};

enum ProxyFlag {
  PROXY_WHOLE = 1 << 0,
  PROXY_IN_TREE = 1 << 1,
  PROXY_PENDING = 1 << 2,  /* its box is new or has changed, and its tree has yet to be told */
  PROXY_REFITTED = 1 << 3, /* `box` has changed since the last broad phase */
  PROXY_DIRTY = 1 << 4,    /* made, destroyed, edited, woken or put to sleep: its pairs must be found again */
  PROXY_MOVED = 1 << 5,    /* listed in `moved` */
  /* Its contacts may need more than the manifold: it is static, one-way, a segment or one of several. */
  PROXY_NEEDS_FILTER = 1 << 6,
  /* Its body has had a joint, or is static: a joint must not edit the level. */
  PROXY_MAY_BE_JOINTED = 1 << 7
};

typedef struct Proxy {
  Box box; /* around the piece, with the contact margin and room to move */
  float delta_x, delta_y,
      turn; /* in the last step: its body's translation, and the most that turning moved its surface */
  uint8_t flags, tree;
  bool is_edited;     /* listed in overlaps.edited */
  const Piece *piece; /* the first, if it is whole */
  int body, collider; /* the body of a free proxy is NONE */
  int next;           /* in the body, or among the free */
  float room;         /* how far the piece may yet move before it could leave its box */
  Box known_box;      /* its box when broad-phase pairs were last found */
  int next_pending, previous_pending;
} Proxy;

typedef struct ProxyTree {
  Tree tree;
  int population; /* pending or not */
  int first_pending, pending_count;
} ProxyTree;

typedef struct Proxies {
  ARRAY(Proxy) all;
  int live, first_free;
  ProxyTree trees[TREE_KINDS];
  IntArray moved;          /* dirty proxies that are static or asleep; there is always room for all */
  bool any_changed;        /* some proxy is dirty or refitted */
  ARRAY(TreeItem) members; /* scratch, for building a tree */
} Proxies;

#define FOR_EACH_PROXY(world, body, proxy) \
  for (int proxy = (body)->first_proxy; (proxy) != NONE; (proxy) = (world)->proxies.all.items[proxy].next)

static inline bool proxy_is_awake(const Proxy *proxy) {
  return proxy->tree == TREE_KINEMATIC || proxy->tree == TREE_DYNAMIC;
}

/* A loop over pairs reads proxies in an order that the processor cannot predict. Where they outgrow the cache, it
   prefetches the proxies of the pair 2 * PAIRS_AHEAD ahead, and the colliders of the pair PAIRS_AHEAD ahead. */
enum { PAIRS_AHEAD = 8, MAX_PROXIES_IN_CACHE = 512 };

static inline bool is_worth_prefetching(const Proxies *proxies) { return proxies->live > MAX_PROXIES_IN_CACHE; }

static inline void prefetch_proxy(const Proxies *proxies, int index) {
  PREFETCH(&proxies->all.items[index].box);
  PREFETCH(&proxies->all.items[index].collider);
}

/* ---- proxy.c: their life ---- */

/* How many a collider with this shape takes. */
int r2i_proxies_needed(const r2_shape *shape, r2_body_type type, bool sensor);
r2_status r2i_reserve_proxies(r2_world *world, int64_t more);
/* Takes reserved ones. Does nothing for a disabled body. */
void r2i_add_proxies(r2_world *world, int collider);
/* Removes the proxies of one collider, or with NONE all of the body's. Their contacts must be gone. */
void r2i_remove_proxies(r2_world *world, int body, int collider);
/* For the one proxy of a static collider, whose shape has been replaced by another that has pieces. Its contacts stay,
   and must have the new numbers. */
void r2i_reshape_proxy(r2_world *world, int proxy);
/* After the body has woken or fallen asleep, or a filter has changed: finds its tree and broad-phase pairs anew. */
void r2i_renew_proxies(r2_world *world, int body);
/* After the body has been moved other than by the solver. */
void r2i_move_proxies(r2_world *world, int body);
/* Makes the box hold the piece again, with room ahead for more moves like the last. Returns whether it changed. It
   touches only the proxy; the caller then sets any_changed and calls r2i_mark_pending. */
bool r2i_refit_proxy(const r2_world *world, Proxy *proxy);

/* ---- proxy_trees.c: finding them ---- */

void r2i_mark_pending(r2_world *world, int proxy);
void r2i_enter_tree(r2_world *world, int proxy, TreeKind tree);
void r2i_leave_tree(r2_world *world, int proxy);

/* `trees` has bit n for tree n, and the items are proxies. These cannot fail: what a tree has no memory for is scanned.
   They are quicker after r2i_update_trees. They only read, so threads may search together; a visitor must not change
   the world. */
void r2i_update_trees(r2_world *world, unsigned trees);
bool r2i_proxies_in_box(const r2_world *world, unsigned trees, Box box, TreeVisitor *visit, void *context);
double r2i_proxies_along(const r2_world *world, unsigned trees, const TreeCast *cast, double limit,
                         TreeCastVisitor *visit, void *context);
double r2i_proxies_near(const r2_world *world, unsigned trees, Vec point, double limit, TreeNearVisitor *visit,
                        void *context);
