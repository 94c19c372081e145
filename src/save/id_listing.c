#include "save/id_listing.h"

#include "save/writer.h"

static bool list_objects(r2_world *world, ObjectKind kind, const DirectoryEntry **entries) {
  const Directory *directory = r2i_list_in_id_order(world, kind);
  if (directory) *entries = directory->entries.items;
  return directory;
}

/* One of the three keys that contacts are sorted by: for rank 0 and 1 the id of that side's collider, and for rank 2
   the piece numbers. */
static uint64_t sorting_key(const r2_world *world, PairKey key, int rank) {
  if (rank < 2) return pair_collider(world, key, rank)->identity.id;
  return (uint64_t)piece_number(world, key, 0) << 32 | (uint64_t)piece_number(world, key, 1);
}

/* In the order of r2i_pair_precedes. */
static bool list_contacts(r2_world *world, IdListing *listing) {
  int count = world->contacts.live;
  if (count == 0) return true;
  if (!array_reserve(&world->memory, listing->contacts, 2 * count)) return false;
  for (int i = 0; i < count; i++) array_push(listing->contacts, (SortEntry){0, i});
  SortEntry *entries = listing->contacts.items;
  for (int rank = 2; rank >= 0; rank--) {
    for (int i = 0; i < count; i++) entries[i].key = sorting_key(world, link_at(world, entries[i].index)->key, rank);
    r2i_sort_entries(entries, entries + count, count);
  }
  return true;
}

static BegunPair pair_in_order(uint64_t a, uint64_t b, const uint8_t layers[2]) {
  return a < b ? (BegunPair){{a, b}, {layers[0], layers[1]}, false}
               : (BegunPair){{b, a}, {layers[1], layers[0]}, false};
}

static void sort_and_drop_repeats(BegunPairs *pairs) {
  r2i_sort(pairs->items, pairs->count, sizeof(BegunPair), begun_precedes, NULL);
  int kept = 0;
  for (int i = 0; i < pairs->count; i++)
    if (kept == 0 || begun_precedes(NULL, &pairs->items[kept - 1], &pairs->items[i]))
      pairs->items[kept++] = pairs->items[i];
  pairs->count = kept;
}

/* A pair that an edit has parted counts until a step reports its end. */
static bool list_contact_pairs(r2_world *world, IdListing *listing) {
  const Contacts *contacts = &world->contacts;
  if (!array_reserve(&world->memory, listing->contact_pairs, contacts->data.count)) return false;
  for (int i = 0; i < listing->contacts.count; i++) {
    int contact = listing->contacts.items[i].index;
    if (!(tag_at(world, contact)->flags & CONTACT_BEGUN)) continue;
    PairKey key = link_at(world, contact)->key;
    array_push(listing->contact_pairs,
               pair_in_order(pair_collider(world, key, 0)->identity.id, pair_collider(world, key, 1)->identity.id,
                             tag_at(world, contact)->layers));
  }
  for (int i = contacts->live; i < contacts->data.count; i++) {
    const uint64_t *ids = contacts->data.items[i].ended.ids;
    array_push(listing->contact_pairs, pair_in_order(ids[0], ids[1], tag_at(world, i)->layers));
  }
  sort_and_drop_repeats(&listing->contact_pairs);
  return true;
}

static bool list_overlaps(r2_world *world, IdListing *listing) {
  if (!array_reserve(&world->memory, listing->overlaps, world->overlaps.live)) return false;
  for (int i = 0; i < world->overlaps.all.count; i++) {
    const Overlap *overlap = overlap_at(world, i);
    if (overlap->colliders[0] == NONE) continue;
    BegunPair pair = pair_in_order(collider_at(world, overlap->colliders[0])->identity.id,
                                   collider_at(world, overlap->colliders[1])->identity.id, overlap->layers);
    pair.is_touch = overlap->is_touch;
    array_push(listing->overlaps, pair);
  }
  sort_and_drop_repeats(&listing->overlaps);
  return true;
}

bool r2i_make_listing(r2_world *world, IdListing *listing) {
  *listing = (IdListing){0};
  return list_objects(world, OBJECT_BODY, &listing->bodies) &&
         list_objects(world, OBJECT_COLLIDER, &listing->colliders) &&
         list_objects(world, OBJECT_JOINT, &listing->joints) && list_contacts(world, listing) &&
         list_contact_pairs(world, listing) && list_overlaps(world, listing);
}

static const r2_shape *shape_of(const r2_world *world, const IdListing *listing, int collider) {
  return collider_at(world, listing->colliders[collider].slot)->given_shape;
}

/* Gives each collider the first one with an equal shape, so a save does not show which shapes were one object. */
static void find_first_users(const r2_world *world, const IdListing *listing, SortEntry *entries, int *firsts) {
  int count = world->colliders.live;
  for (int i = 0; i < count; i++) entries[i] = (SortEntry){r2i_shape_digest(shape_of(world, listing, i)), i};
  r2i_sort_entries(entries, entries + count, count);
  for (int i = 0, first = NONE; i < count; i++) {
    int collider = entries[i].index;
    if (first == NONE || !r2i_same_shape(shape_of(world, listing, first), shape_of(world, listing, collider)))
      first = collider;
    firsts[collider] = first;
  }
}

bool r2i_number_shapes(r2_world *world, IdListing *listing) {
  int count = world->colliders.live;
  if (!array_reserve(&world->memory, listing->first_users, count) ||
      !array_reserve(&world->memory, listing->shape_numbers, count))
    return false;
  SortEntry *entries = r2i_allocate(&world->memory, 2 * (size_t)count * sizeof *entries);
  if (!entries) return false;
  int *numbers = listing->shape_numbers.items;
  find_first_users(world, listing, entries, numbers);
  r2i_free(&world->memory, entries);
  for (int i = 0; i < count; i++) {
    bool is_first = numbers[i] == i;
    numbers[i] = is_first ? listing->first_users.count : numbers[numbers[i]];
    if (is_first) array_push(listing->first_users, listing->colliders[i].slot);
  }
  return true;
}

void r2i_free_listing(r2_world *world, IdListing *listing) {
  array_free(&world->memory, listing->contacts);
  array_free(&world->memory, listing->contact_pairs);
  array_free(&world->memory, listing->overlaps);
  array_free(&world->memory, listing->first_users);
  array_free(&world->memory, listing->shape_numbers);
}
