/* Between the world's pairs and the manifold kernel: pairs are queued by kind, and collided a batch at a time. */
#pragma once

#include "collision/manifold.h"
#include "model/world.h"

enum { MANIFOLD_BATCH = 32 };

/* What is kept of a queued pair, to turn its manifold into rows. */
typedef struct QueuedPair {
  float arms[2][2]; /* from each side's centre of mass to the first piece's origin */
  float size;       /* of the smaller piece */
  int item;         /* the caller's */
  bool needs_filter;
} QueuedPair;

typedef struct ManifoldQueue {
  int counts[PAIR_KINDS];
  PiecePair pairs[PAIR_KINDS][MANIFOLD_BATCH];
  QueuedPair queued[PAIR_KINDS][MANIFOLD_BATCH];
} ManifoldQueue;

/* A bound on the rounding error in a manifold's separations. */
static inline float manifold_noise(const r2_world *world, PairKey key) {
  const Piece *a = pair_piece(world, key, 0), *b = pair_piece(world, key, 1);
  return 16 * FLT_EPSILON * ((a->reach + a->radius) + (b->reach + b->radius));
}

/* Whether that error is more than the room that boxes and slack leave for it. */
static inline bool is_coarse(const r2_world *world, float noise) {
  return noise > 0.05F * world->settings.tolerances.margin;
}

typedef void ManifoldTaker(r2_world *world, void *context, const QueuedPair *pair, Manifold *manifold);

ALWAYS_INLINE void collide_queued(r2_world *world, ManifoldQueue *queue, PairKind kind, ManifoldTaker *take,
                                  void *context) {
  Manifold manifolds[MANIFOLD_BATCH];
  int count = queue->counts[kind];
  CALL_KERNEL(world->backend, r2i_collide_pairs)(kind, queue->pairs[kind], manifolds, count);
  for (int i = 0; i < count; i++) take(world, context, &queue->queued[kind][i], &manifolds[i]);
  queue->counts[kind] = 0;
}

/* Returns the pair's kind, whose batch may now be full. */
ALWAYS_INLINE PairKind queue_pair(const r2_world *world, ManifoldQueue *queue, PairKey key, int item) {
  const Proxy *proxy_a = proxy_at(world, key.proxies[0]), *proxy_b = proxy_at(world, key.proxies[1]);
  const Piece *a = pair_piece(world, key, 0), *b = pair_piece(world, key, 1);
  const Body *body_a = body_at(world, proxy_a->body), *body_b = body_at(world, proxy_b->body);
  Vec origin = to_world(body_frame(body_a), a->origin);
  Vec arm_a = vec_sub(origin, body_a->center), arm_b = vec_sub(origin, body_b->center);
  PiecePair pair = piece_pair(a, body_frame(body_a), b, body_frame(body_b));
  PairKind kind = pair_kind(a->count, b->count);
  int place = queue->counts[kind]++;
  queue->pairs[kind][place] = pair;
  queue->queued[kind][place] = (QueuedPair){{{(float)arm_a.x, (float)arm_a.y}, {(float)arm_b.x, (float)arm_b.y}},
                                            min_f(a->reach + a->radius, b->reach + b->radius),
                                            item,
                                            (proxy_a->flags | proxy_b->flags) & PROXY_NEEDS_FILTER};
  return kind;
}

ALWAYS_INLINE PairKey key_at(const PairKey *keys, size_t stride, int item) {
  return *(const PairKey *)((const char *)keys + stride * (size_t)item);
}

ALWAYS_INLINE void prefetch_pairs(const r2_world *world, PairKey soon, PairKey later, bool reads_motion) {
  for (int side = 0; side < 2; side++) {
    const Body *body = body_at(world, proxy_at(world, soon.proxies[side])->body);
    PREFETCH(proxy_at(world, soon.proxies[side])->piece);
    PREFETCH(&body->origin);
    PREFETCH(&body->rotation.sin);
    if (reads_motion) PREFETCH(&body->velocity);
    if (reads_motion) PREFETCH(&body->crowding);
    prefetch_proxy(&world->proxies, later.proxies[side]);
  }
}

/* Gives `take` the manifold of each item, in no particular order. `keys` is the key of item 0, in records of `stride`
   bytes. `rows` is NULL unless the items are contacts. */
ALWAYS_INLINE void make_manifolds(r2_world *world, const int *items, int count, const PairKey *keys, size_t stride,
                                  const ContactData *rows, ManifoldTaker *take, void *context) {
  ManifoldQueue queue;
  for (PairKind kind = 0; kind < PAIR_KINDS; kind++) queue.counts[kind] = 0;
  int prefetching = is_worth_prefetching(&world->proxies) ? count - 2 * PAIRS_AHEAD : 0;
  for (int i = 0; i < count; i++) {
    if (i + 2 * PAIRS_AHEAD < prefetching) PREFETCH((const char *)keys + stride * (size_t)items[i + 4 * PAIRS_AHEAD]);
    if (rows && i < prefetching) PREFETCH(&rows[items[i]]);
    if (i < prefetching)
      prefetch_pairs(world, key_at(keys, stride, items[i + PAIRS_AHEAD]),
                     key_at(keys, stride, items[i + 2 * PAIRS_AHEAD]), rows != NULL);
    PairKind kind = queue_pair(world, &queue, key_at(keys, stride, items[i]), items[i]);
    if (queue.counts[kind] == MANIFOLD_BATCH) collide_queued(world, &queue, kind, take, context);
  }
  for (PairKind kind = 0; kind < PAIR_KINDS; kind++)
    if (queue.counts[kind] > 0) collide_queued(world, &queue, kind, take, context);
}
