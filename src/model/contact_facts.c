/* Finding and ordering contacts, and what follows from their colliders. */
#include "model/world.h"

/* Of the pair's two bodies, the one with the shorter list of contacts. */
static const Body *less_touched(const r2_world *world, PairKey key) {
  return less_touched_of(world, proxy_at(world, key.proxies[0])->body, proxy_at(world, key.proxies[1])->body);
}

int r2i_find_contact(const r2_world *world, PairKey key) {
  FOR_EACH_CONTACT(world, less_touched(world, key), edge) {
    PairKey other = link_at(world, edge_owner(edge))->key;
    if (other.proxies[0] == key.proxies[0] && other.proxies[1] == key.proxies[1] && other.piece == key.piece)
      return edge_owner(edge);
  }
  return NONE;
}

int r2i_begun_sibling(const r2_world *world, int contact) {
  PairKey key = link_at(world, contact)->key;
  if (!may_have_siblings(world, key)) return NONE;
  const Collider *a = pair_collider(world, key, 0), *b = pair_collider(world, key, 1);
  FOR_EACH_CONTACT(world, less_touched(world, key), edge) {
    int other = edge_owner(edge);
    if (other == contact || !(tag_at(world, other)->flags & CONTACT_BEGUN)) continue;
    if (is_between(world, other, a, b)) return other;
  }
  return NONE;
}

int r2i_pair_precedes(const void *world, const void *a, const void *b) {
  PairKey first = *(const PairKey *)a, second = *(const PairKey *)b;
  for (int side = 0; side < 2; side++) {
    uint64_t first_id = pair_collider(world, first, side)->identity.id;
    uint64_t second_id = pair_collider(world, second, side)->identity.id;
    if (first_id != second_id) return first_id < second_id;
  }
  /* The colliders are the same, so the pieces belong to the same shapes. */
  int side = pair_piece(world, first, 0) == pair_piece(world, second, 0);
  return piece_precedes(pair_piece(world, first, side), pair_piece(world, second, side));
}

int r2i_contact_precedes(const void *world, const void *a, const void *b) {
  return r2i_pair_precedes(world, &link_at(world, *(const int *)a)->key, &link_at(world, *(const int *)b)->key);
}

typedef struct KeyedRecords {
  const r2_world *world;
  const char *first;
  size_t stride;
} KeyedRecords;

static const PairKey *key_of(const KeyedRecords *records, const SortEntry *entry) {
  return (const PairKey *)(records->first + records->stride * (size_t)entry->index);
}

static int entry_precedes(const void *context, const void *a, const void *b) {
  const KeyedRecords *records = context;
  return r2i_pair_precedes(records->world, key_of(records, a), key_of(records, b));
}

/* 24 bits, by Fibonacci hashing. */
static uint64_t scrambled(uint64_t first_id, uint64_t second_id) {
  const uint64_t golden = 0x9E3779B97F4A7C15;
  uint64_t mixed = (first_id * golden + second_id) * golden;
  return (mixed ^ mixed >> 32) * golden >> 40;
}

void r2i_sort_pairs(const r2_world *world, const PairKey *first, size_t stride, SortEntry *entries, SortEntry *spare,
                    int count) {
  KeyedRecords records = {world, (const char *)first, stride};
  for (int i = 0; i < count; i++) {
    PairKey key = *key_of(&records, &entries[i]);
    entries[i].key = scrambled(pair_collider(world, key, 0)->identity.id, pair_collider(world, key, 1)->identity.id);
  }
  r2i_sort_entries(entries, spare, count);
  for (int start = 0, end = 1; start < count; start = end++) {
    while (end < count && entries[end].key == entries[start].key) end++;
    if (end - start > 1) r2i_sort(entries + start, end - start, sizeof *entries, entry_precedes, &records);
  }
}

void r2i_mix_materials(r2_world *world, int contact) {
  ContactLink *link = link_at(world, contact);
  const Collider *a = pair_collider(world, link->key, 0), *b = pair_collider(world, link->key, 1);
  ContactRows *rows = rows_at(world, contact);
  Mix mix = mix_of(world, a, b);
  rows->friction = (float)mix.friction;
  unsigned flags = tag_at(world, contact)->flags & ~(unsigned)(CONTACT_RICH | CONTACT_BOUNCY | CONTACT_REPORTS_HITS |
                                                               CONTACT_REVIEWED | CONTACT_DISABLED);
  if (a->rolling_resistance > 0 || b->rolling_resistance > 0)
    flags |= CONTACT_RICH;
  else
    link->rolling_torque = 0;
  if (mix.surface_speed != 0) flags |= CONTACT_RICH;
  if (mix.restitution > 0) flags |= CONTACT_BOUNCY;
  if ((a->flags | b->flags) & COLLIDER_REPORTS_HITS) flags |= CONTACT_REPORTS_HITS;
  if ((a->flags | b->flags) & COLLIDER_REVIEW) flags |= CONTACT_REVIEWED;
  if (mix.is_disabled) {
    flags |= CONTACT_DISABLED | CONTACT_STALE;
    rows->normal_forces[0] = rows->normal_forces[1] = rows->friction_force = rows->impulse = link->rolling_torque = 0;
  }
  tag_at(world, contact)->flags = (uint16_t)flags;
  world->graph_changed = true;
}

void r2i_remix_contacts(r2_world *world, const Body *body) {
  FOR_EACH_CONTACT(world, body, edge) { r2i_mix_materials(world, edge_owner(edge)); }
}

void r2i_remix_pair(r2_world *world, const Collider *a, const Collider *b) {
  FOR_EACH_CONTACT(world, less_touched_of(world, a->body, b->body), edge) {
    if (is_between(world, edge_owner(edge), a, b)) r2i_mix_materials(world, edge_owner(edge));
  }
}

Vec r2i_contact_point(const r2_world *world, int contact, bool before_step) {
  const ContactRows *rows = rows_at(world, contact);
  const int *bodies = link_at(world, contact)->bodies;
  /* A dynamic body is near the point; a level's centre may be too far away for a float. */
  int side = is_dynamic(body_at(world, bodies[1]));
  const Body *body = body_at(world, bodies[side]);
  Vec arm =
      vec_lerp(contact_arm(rows, 0, side), contact_arm(rows, point_count(*tag_at(world, contact)) - 1, side), 0.5);
  return vec_add(before_step ? body->previous_center : body->center, arm);
}
