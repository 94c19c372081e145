/* Copying a selection of records out of a world, and back. */
#include "checkpoint/level.h"

#include <string.h>

static int count_within(Run run, int end) { return max_i(min_i(run.count, end - run.start), 0); }

static int count_selected(const Runs *runs, int end) {
  int count = 0;
  for (int i = 0; i < runs->count; i++) count += count_within(runs->items[i], end);
  return count;
}

bool r2i_reserve_packed(Memory *memory, Packed *packed, const r2_world *world, const Selection *selection) {
  return array_reserve(memory, packed->bodies, count_selected(&selection->bodies, world->bodies.count)) &&
         array_reserve(memory, packed->colliders, count_selected(&selection->colliders, world->colliders.count)) &&
         array_reserve(memory, packed->proxies, count_selected(&selection->proxies, world->proxies.all.count));
}

/* Returns how many. */
static int gather(void *packed, const void *items, int end, const Runs *runs, size_t item_size) {
  int done = 0;
  for (int i = 0; i < runs->count && runs->items[i].start < end; i++) {
    int count = count_within(runs->items[i], end);
    memcpy((char *)packed + (size_t)done * item_size, (const char *)items + (size_t)runs->items[i].start * item_size,
           (size_t)count * item_size);
    done += count;
  }
  return done;
}

static void scatter(void *items, const void *packed, int total, const Runs *runs, size_t item_size) {
  for (int i = 0, done = 0; done < total; i++) {
    int count = min_i(runs->items[i].count, total - done);
    memcpy((char *)items + (size_t)runs->items[i].start * item_size, (const char *)packed + (size_t)done * item_size,
           (size_t)count * item_size);
    done += count;
  }
}

void r2i_release_shapes(const Collider *colliders, int first, int end) {
  for (int i = first; i < end; i++) {
    if (!colliders[i].identity.key) continue;
    r2_shape_release(colliders[i].shape);
    r2_shape_release(colliders[i].given_shape);
  }
}

static bool holds_same_shapes(const Collider *a, const Collider *b) {
  return a->identity.key == b->identity.key && a->shape == b->shape && a->given_shape == b->given_shape;
}

/* Copies colliders over others, the first `held` of which hold references to shapes. Where the shapes are the same, as
   most are, it skips the atomic retain and release. */
static void overwrite_colliders(Collider *to, int held, const Collider *from, int count) {
  for (int i = 0; i < count; i++) {
    if (i < held && holds_same_shapes(&to[i], &from[i])) continue;
    if (from[i].identity.key) {
      r2_shape_retain(from[i].shape);
      r2_shape_retain(from[i].given_shape);
    }
    if (i < held) r2i_release_shapes(to, i, i + 1);
  }
  memcpy(to, from, (size_t)count * sizeof *to);
}

static void pack_colliders(Packed *packed, const r2_world *world, const Runs *runs) {
  int done = 0, held = packed->colliders.count;
  for (int i = 0; i < runs->count && runs->items[i].start < world->colliders.count; i++) {
    int count = count_within(runs->items[i], world->colliders.count);
    overwrite_colliders(packed->colliders.items + done, held - done, collider_at(world, runs->items[i].start), count);
    done += count;
  }
  r2i_release_shapes(packed->colliders.items, done, held);
  packed->colliders.count = done;
}

void r2i_pack(Packed *packed, const r2_world *world, const Selection *selection) {
  packed->bodies.count =
      gather(packed->bodies.items, world->bodies.items, world->bodies.count, &selection->bodies, sizeof(Body));
  packed->proxies.count = gather(packed->proxies.items, world->proxies.all.items, world->proxies.all.count,
                                 &selection->proxies, sizeof(Proxy));
  pack_colliders(packed, world, &selection->colliders);
}

void r2i_unpack(r2_world *world, const Packed *packed, const Selection *selection) {
  scatter(world->bodies.items, packed->bodies.items, packed->bodies.count, &selection->bodies, sizeof(Body));
  scatter(world->proxies.all.items, packed->proxies.items, packed->proxies.count, &selection->proxies, sizeof(Proxy));
  for (int i = 0, done = 0; done < packed->colliders.count; i++) {
    Run run = selection->colliders.items[i];
    int count = min_i(run.count, packed->colliders.count - done);
    overwrite_colliders(collider_at(world, run.start), world->colliders.count - run.start,
                        packed->colliders.items + done, count);
    done += count;
  }
}

void r2i_free_packed(Memory *memory, Packed *packed) {
  r2i_release_shapes(packed->colliders.items, 0, packed->colliders.count);
  array_free(memory, packed->bodies);
  array_free(memory, packed->colliders);
  array_free(memory, packed->proxies);
}
