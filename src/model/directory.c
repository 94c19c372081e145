/* Ids: giving them out, and finding records by them. */
#include "base/sort.h"
#include "model/world.h"

static int slot_count(const r2_world *world, ObjectKind kind) {
  return kind == OBJECT_BODY       ? world->bodies.count
         : kind == OBJECT_COLLIDER ? world->colliders.count
                                   : world->joints.count;
}

static const Identity *identity_at(const r2_world *world, ObjectKind kind, int slot) {
  if (kind == OBJECT_BODY) return &body_at(world, slot)->identity;
  return kind == OBJECT_COLLIDER ? &collider_at(world, slot)->identity : &joint_at(world, slot)->identity;
}

static bool is_live(const r2_world *world, ObjectKind kind, DirectoryEntry entry) {
  const Identity *identity = identity_at(world, kind, entry.slot);
  return identity->key != 0 && identity->id == entry.id;
}

Identity r2i_new_identity(r2_world *world, ObjectKind kind, int slot, void *data) {
  Identity identity = {.id = ++world->last_id, .key = ++world->last_stamp << SLOT_BITS | (unsigned)slot, .data = data};
  Directory *directory = &world->directories[kind];
  if (directory->entries.count == directory->entries.capacity) directory->is_complete = false;
  if (directory->is_complete) array_push(directory->entries, (DirectoryEntry){identity.id, slot});
  return identity;
}

static int entry_precedes(const void *context, const void *a, const void *b) {
  (void)context;
  return ((const DirectoryEntry *)a)->id < ((const DirectoryEntry *)b)->id;
}

/* How many entries at the front are already in their sorted places. Every restore makes the directory anew, and this
   spares sorting a large level that was built first. */
static int count_in_place(const DirectoryEntry *entries, int count) {
  int placed = min_i(count, 1);
  while (placed < count && entries[placed - 1].id < entries[placed].id) placed++;
  for (int i = placed; i < count; i++)
    while (placed > 0 && entries[placed - 1].id > entries[i].id) placed--;
  return placed;
}

static bool complete(r2_world *world, ObjectKind kind) {
  Directory *directory = &world->directories[kind];
  if (directory->is_complete) return true;
  int slots = slot_count(world, kind);
  directory->entries.count = 0;
  if (!array_reserve(&world->memory, directory->entries, slots + slots / 2 + 1)) return false;
  for (int slot = 0; slot < slots; slot++) {
    const Identity *identity = identity_at(world, kind, slot);
    if (identity->key) array_push(directory->entries, (DirectoryEntry){identity->id, slot});
  }
  int placed = count_in_place(directory->entries.items, directory->entries.count);
  r2i_sort(directory->entries.items + placed, directory->entries.count - placed, sizeof(DirectoryEntry), entry_precedes,
           NULL);
  directory->is_complete = true;
  return true;
}

int r2i_find_slot(r2_world *world, ObjectKind kind, uint64_t id) {
  if (!complete(world, kind)) {
    for (int slot = 0; slot < slot_count(world, kind); slot++)
      if (is_live(world, kind, (DirectoryEntry){id, slot})) return slot;
    return NONE;
  }
  const DirectoryEntry *entries = world->directories[kind].entries.items;
  for (int low = 0, high = world->directories[kind].entries.count; low < high;) {
    int middle = low + (high - low) / 2;
    if (entries[middle].id == id) return is_live(world, kind, entries[middle]) ? entries[middle].slot : NONE;
    if (entries[middle].id < id)
      low = middle + 1;
    else
      high = middle;
  }
  return NONE;
}

const Directory *r2i_list_in_id_order(r2_world *world, ObjectKind kind) {
  if (!complete(world, kind)) return NULL;
  Directory *directory = &world->directories[kind];
  int kept = 0;
  for (int i = 0; i < directory->entries.count; i++)
    if (is_live(world, kind, directory->entries.items[i]))
      directory->entries.items[kept++] = directory->entries.items[i];
  directory->entries.count = kept;
  return directory;
}
