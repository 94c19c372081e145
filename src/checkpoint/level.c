#include "checkpoint/level.h"

#include <string.h>

typedef bool SlotTest(const r2_world *world, int slot);

static bool is_static_body(const r2_world *world, int slot) {
  return body_at(world, slot)->identity.key && body_at(world, slot)->type == R2_STATIC;
}

static bool is_static_collider(const r2_world *world, int slot) {
  return collider_at(world, slot)->identity.key && is_static_body(world, collider_at(world, slot)->body);
}

static bool is_static_proxy(const r2_world *world, int index) {
  return proxy_at(world, index)->body != NONE && is_static_body(world, proxy_at(world, index)->body);
}

static bool extend_runs(Memory *memory, Runs *runs, int start, int count) {
  int last = runs->count - 1;
  if (last >= 0 && runs->items[last].start + runs->items[last].count == start) {
    runs->items[last].count += count;
    return true;
  }
  if (!array_reserve_more(memory, *runs, 1)) return false;
  array_push(*runs, (Run){start, count});
  return true;
}

/* Divides the slots into runs of the level's own and runs of others. The last run of others is endless, for slots that
   are added later. */
static bool split(Memory *memory, const r2_world *world, int count, SlotTest *is_own, Runs *own, Runs *others) {
  for (int slot = 0; slot < count; slot++)
    if (!extend_runs(memory, is_own(world, slot) ? own : others, slot, 1)) return false;
  return extend_runs(memory, others, count, INT32_MAX - count);
}

static bool reserve_level(Level *level, const r2_world *world) {
  Memory *memory = &level->memory;
  Selection *own = &level->own, *others = &level->others;
  return split(memory, world, world->bodies.count, is_static_body, &own->bodies, &others->bodies) &&
         split(memory, world, world->colliders.count, is_static_collider, &own->colliders, &others->colliders) &&
         split(memory, world, world->proxies.all.count, is_static_proxy, &own->proxies, &others->proxies) &&
         r2i_reserve_packed(memory, &level->records, world, own) &&
         r2i_tree_reserve_copy(memory, &level->tree, &world->proxies.trees[TREE_STATIC].tree);
}

/* What comes and goes on a static body without an edit is no part of the level. */
static void strip_body(Body *body) {
  body->first_contact = body->first_joint = NONE;
  body->contact_count = 0;
  body->visit_stamp = 0;
}

static void strip_records(Packed *records) {
  for (int i = 0; i < records->bodies.count; i++) strip_body(&records->bodies.items[i]);
  for (int i = 0; i < records->colliders.count; i++) records->colliders.items[i].first_overlap = NONE;
}

static bool are_settled(const Packed *records) {
  for (int i = 0; i < records->proxies.count; i++) {
    const Proxy *proxy = &records->proxies.items[i];
    if (proxy->is_edited || (proxy->flags & (PROXY_PENDING | PROXY_MOVED))) return false;
  }
  return true;
}

Level *r2i_copy_level(const r2_world *world) {
  Memory memory = {world->memory.allocator, 0};
  Level *level = r2i_allocate(&memory, sizeof *level);
  if (!level) return NULL;
  *level = (Level){.references = 1, .memory = memory};
  if (!reserve_level(level, world)) {
    r2i_release_level(level);
    return NULL;
  }
  r2i_pack(&level->records, world, &level->own);
  r2i_tree_copy(&level->tree, &world->proxies.trees[TREE_STATIC].tree);
  strip_records(&level->records);
  level->is_settled = are_settled(&level->records);
  return level;
}

Level *r2i_retain_level(Level *level) {
  atomic_fetch_add_explicit(&level->references, 1, memory_order_relaxed);
  return level;
}

static void free_selection(Memory *memory, Selection *selection) {
  array_free(memory, selection->bodies);
  array_free(memory, selection->colliders);
  array_free(memory, selection->proxies);
}

void r2i_release_level(Level *level) {
  if (!level || atomic_fetch_sub_explicit(&level->references, 1, memory_order_acq_rel) > 1) return;
  free_selection(&level->memory, &level->own);
  free_selection(&level->memory, &level->others);
  r2i_free_packed(&level->memory, &level->records);
  r2i_tree_free(&level->memory, &level->tree);
  r2i_free(&level->memory, level);
}

/* ---- Checking a copy ---- */

/* Whether a record of the world has the bytes of its copy. Copies are made by memcpy, so even the padding agrees. */
typedef bool CopyTest(const r2_world *world, int slot, const void *copy);

static bool body_matches(const r2_world *world, int slot, const void *copy) {
  Body body;
  strip_body(memcpy(&body, body_at(world, slot), sizeof body));
  return memcmp((const void *)&body, copy, sizeof body) == 0;
}

static bool collider_matches(const r2_world *world, int slot, const void *copy) {
  Collider collider;
  memcpy(&collider, collider_at(world, slot), sizeof collider);
  collider.first_overlap = NONE;
  return memcmp((const void *)&collider, copy, sizeof collider) == 0;
}

static bool proxy_matches(const r2_world *world, int index, const void *copy) {
  return memcmp((const void *)proxy_at(world, index), copy, sizeof(Proxy)) == 0;
}

static bool all_match(const r2_world *world, int slots, SlotTest *is_own, CopyTest *matches, const void *copies,
                      int count, size_t size) {
  int found = 0;
  for (int slot = 0; slot < slots; slot++) {
    if (!is_own(world, slot)) continue;
    if (found == count || !matches(world, slot, (const char *)copies + (size_t)found * size)) return false;
    found++;
  }
  return found == count;
}

bool r2i_level_matches(const Level *level, const r2_world *world) {
  const Packed *copy = &level->records;
  return all_match(world, world->bodies.count, is_static_body, body_matches, copy->bodies.items, copy->bodies.count,
                   sizeof(Body)) &&
         all_match(world, world->colliders.count, is_static_collider, collider_matches, copy->colliders.items,
                   copy->colliders.count, sizeof(Collider)) &&
         all_match(world, world->proxies.all.count, is_static_proxy, proxy_matches, copy->proxies.items,
                   copy->proxies.count, sizeof(Proxy));
}

/* ---- The heads of lists ---- */

static void set_contact_head(const r2_world *world, Body *body, int head) {
  if (body->type != R2_STATIC) return;
  body->first_contact = head;
  body->contact_count = 0;
  FOR_EACH_CONTACT(world, body, edge) { body->contact_count++; }
}

static void set_contact_heads(const r2_world *world, bool attached) {
  for (int edge = 0, end = 2 * world->contacts.live; edge < end; edge++) {
    const ContactLink *link = link_at(world, edge_owner(edge));
    if (link->previous[edge_side(edge)] == NONE)
      set_contact_head(world, body_at(world, link->bodies[edge_side(edge)]), attached ? edge : NONE);
  }
}

/* This and set_overlap_heads also set the heads of bodies that are not static, which the restore overwrites or sets to
   the same value. */
static void set_joint_heads(const r2_world *world, bool attached) {
  for (int edge = 0; edge < 2 * world->joints.count; edge++) {
    const Joint *joint = joint_at(world, edge_owner(edge));
    int body = joint->bodies[edge_side(edge)];
    if (joint->identity.key && body != NONE && joint->previous[edge_side(edge)] == NONE)
      body_at(world, body)->first_joint = attached ? edge : NONE;
  }
}

static void set_overlap_heads(const r2_world *world, bool attached) {
  for (int edge = 0; edge < 2 * world->overlaps.all.count; edge++) {
    const Overlap *overlap = overlap_at(world, edge_owner(edge));
    if (overlap->colliders[0] != NONE && overlap->previous[edge_side(edge)] == NONE)
      collider_at(world, overlap->colliders[edge_side(edge)])->first_overlap = attached ? edge : NONE;
  }
}

static void set_heads(const r2_world *world, bool attached) {
  set_contact_heads(world, attached);
  set_joint_heads(world, attached);
  set_overlap_heads(world, attached);
}

void r2i_detach_level(r2_world *world) { set_heads(world, false); }
void r2i_attach_level(r2_world *world) { set_heads(world, true); }
