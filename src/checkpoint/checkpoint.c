/* Checkpoints. Records refer to each other by index, so the arrays are copied as they are, with what is derived. */
#include "checkpoint/checkpoint.h"

#include "checkpoint/level.h"

#include <string.h>

/* What a world and its checkpoints share, and by which a checkpoint knows its world. A pointer to the world would not
   do: a later world may get the same address, but not the same Lineage while a checkpoint holds it. */
typedef struct Lineage {
  atomic_int references;
  Memory memory;
  Level *level; /* the world's latest copy, or NULL; only the world uses it */
} Lineage;

struct r2_checkpoint {
  Memory memory;
  Lineage *lineage;
  Level *level;
  Packed others;
  r2_world rest; /* only what copy_rest fills */
};

/* Every array of a world that is copied whole. Some must always have room for every body, joint or proxy. Those never
   shrink, so they still have it after a restore. */
#define FOR_EACH_ARRAY(DO) \
  DO(joints) \
  DO(characters) \
  DO(proxies.moved) \
  DO(contacts.data) \
  DO(contacts.links) \
  DO(contacts.tags) \
  DO(overlaps.all) \
  DO(overlaps.waiting) \
  DO(overlaps.edited) \
  DO(rules.materials) \
  DO(rules.exceptions) \
  DO(rules.zones) \
  DO(rules.reviews) \
  DO(rules.reviewed) \
  DO(broad_pairs) \
  DO(accumulators) \
  DO(awake) \
  DO(awake_joints) \
  DO(events.all) \
  DO(layer_names)

static bool reserve_rest(Memory *memory, r2_world *to, const r2_world *from) {
  bool reserved = true;
#define RESERVE(array) reserved = reserved && array_reserve(memory, to->array, from->array.count);
  FOR_EACH_ARRAY(RESERVE)
#undef RESERVE
  for (int i = 0; reserved && i < TREE_KINDS; i++)
    reserved =
        i == TREE_STATIC || r2i_tree_reserve_copy(memory, &to->proxies.trees[i].tree, &from->proxies.trees[i].tree);
  return reserved;
}

static int copy_items(void *to, const void *from, int count, size_t item_size) {
  if (count > 0) memcpy(to, from, (size_t)count * item_size);
  return count;
}

static void copy_proxy_counters(Proxies *to, const Proxies *from) {
  to->all.count = from->all.count;
  to->live = from->live;
  to->first_free = from->first_free;
  to->any_changed = from->any_changed;
  for (int i = 0; i < TREE_KINDS; i++) {
    Tree own = to->trees[i].tree;
    to->trees[i] = from->trees[i];
    to->trees[i].tree = own;
  }
}

#define COPY_POOL_COUNTERS(to, from) \
  ((to).count = (from).count, (to).live = (from).live, (to).free_plus_one = (from).free_plus_one)

static void copy_counters(r2_world *to, const r2_world *from) {
  COPY_POOL_COUNTERS(to->bodies, from->bodies);
  COPY_POOL_COUNTERS(to->colliders, from->colliders);
  COPY_POOL_COUNTERS(to->joints, from->joints);
  copy_proxy_counters(&to->proxies, &from->proxies);
  to->contacts.awake = from->contacts.awake;
  to->contacts.live = from->contacts.live;
  to->overlaps.live = from->overlaps.live;
  to->overlaps.free_plus_one = from->overlaps.free_plus_one;
  to->overlaps.behind = from->overlaps.behind;
  to->events.first_shown = from->events.first_shown;
  to->events.published = from->events.published;
  to->events.step = from->events.step;
  to->events.is_unsorted = from->events.is_unsorted;
  to->movable_count = from->movable_count;
  to->are_broad_pairs_incomplete = from->are_broad_pairs_incomplete;
  /* No body's stamp may lie ahead of the counter. An unedited level is not copied back, and keeps its later stamps. */
  if (to->last_visit_stamp < from->last_visit_stamp) to->last_visit_stamp = from->last_visit_stamp;
}

/* All but the bodies, colliders, proxies and static tree. last_stamp stays, so that no key is ever given twice. */
static void copy_rest(r2_world *to, const r2_world *from) {
#define COPY(array) \
  to->array.count = copy_items(to->array.items, from->array.items, from->array.count, sizeof *to->array.items);
  FOR_EACH_ARRAY(COPY)
#undef COPY
  for (int i = 0; i < TREE_KINDS; i++)
    if (i != TREE_STATIC) r2i_tree_copy(&to->proxies.trees[i].tree, &from->proxies.trees[i].tree);
  copy_counters(to, from);
  to->settings = from->settings;
  to->last_id = from->last_id;
  to->step_count = from->step_count;
  to->previous_dt = from->previous_dt;
  to->leftover_time = from->leftover_time;
  to->blend = from->blend;
  to->data = from->data;
}

static void free_rest(Memory *memory, r2_world *rest) {
#define FREE(array) array_free(memory, rest->array);
  FOR_EACH_ARRAY(FREE)
#undef FREE
  for (int i = 0; i < TREE_KINDS; i++) r2i_tree_free(memory, &rest->proxies.trees[i].tree);
}

/* ---- What a world shares with its checkpoints ---- */

static bool start_lineage(r2_world *world) {
  Memory memory = {world->memory.allocator, 0};
  world->lineage = r2i_allocate(&memory, sizeof *world->lineage);
  if (world->lineage) *world->lineage = (Lineage){.references = 1, .memory = memory};
  return world->lineage;
}

static void release_lineage(Lineage *lineage) {
  if (atomic_fetch_sub_explicit(&lineage->references, 1, memory_order_acq_rel) == 1)
    r2i_free(&lineage->memory, lineage);
}

void r2i_leave_checkpoints(r2_world *world) {
  if (!world->lineage) return;
  r2i_release_level(world->lineage->level);
  release_lineage(world->lineage);
}

static void replace_level(Level **held, Level *level) {
  if (*held == level) return;
  r2i_release_level(*held);
  *held = r2i_retain_level(level);
}

/* Notes that the world's level now equals this copy. */
static void adopt_level(r2_world *world, Level *level) {
  replace_level(&world->lineage->level, level);
  world->level_edited = !level->is_settled;
}

/* Whether the world's latest copy of its level is still good. */
static bool is_level_unedited(const r2_world *world) {
  if (!world->lineage->level || world->level_edited) return false;
  R2_ASSERT(r2i_level_matches(world->lineage->level, world)); /* or something changed it without note_edit */
  return true;
}

static bool update_level(r2_world *world) {
  if (is_level_unedited(world)) return true;
  Level *level = r2i_copy_level(world);
  if (!level) return false;
  adopt_level(world, level);
  r2i_release_level(level);
  return true;
}

/* ---- Checkpoints ---- */

static r2_checkpoint *new_checkpoint(const r2_world *world) {
  Memory memory = {world->memory.allocator, 0};
  r2_checkpoint *checkpoint = r2i_allocate(&memory, sizeof *checkpoint);
  if (!checkpoint) return NULL;
  *checkpoint = (r2_checkpoint){.memory = memory, .lineage = world->lineage};
  atomic_fetch_add_explicit(&world->lineage->references, 1, memory_order_relaxed);
  return checkpoint;
}

static bool fill(r2_checkpoint *checkpoint, const r2_world *world) {
  Level *level = world->lineage->level;
  if (!r2i_reserve_packed(&checkpoint->memory, &checkpoint->others, world, &level->others) ||
      !reserve_rest(&checkpoint->memory, &checkpoint->rest, world))
    return false;
  replace_level(&checkpoint->level, level);
  r2i_pack(&checkpoint->others, world, &level->others);
  copy_rest(&checkpoint->rest, world);
  return true;
}

static r2_status check_own(r2_world *world, const r2_checkpoint *checkpoint) {
  if (checkpoint->lineage == world->lineage) return R2_OK;
  return FAIL(&world->error, R2_INVALID,
              "checkpoint is of another world, but must be of this one: to copy a world, save it and load it");
}

r2_status r2_world_checkpoint(r2_world *world, r2_checkpoint **checkpoint) {
  REQUIRE_WORLD(world);
  TRY(check_given(&world->error, "checkpoint", checkpoint));
  if (*checkpoint) TRY(check_own(world, *checkpoint));
  if ((!world->lineage && !start_lineage(world)) || !update_level(world)) return out_of_memory(&world->error);
  r2_checkpoint *filled = *checkpoint ? *checkpoint : new_checkpoint(world);
  if (filled && fill(filled, world)) {
    *checkpoint = filled;
    return R2_OK;
  }
  if (!*checkpoint) r2_checkpoint_destroy(filled);
  return out_of_memory(&world->error);
}

static bool reserve_restore(r2_world *world, const r2_checkpoint *checkpoint) {
  Memory *memory = &world->memory;
  const r2_world *rest = &checkpoint->rest;
  return array_reserve(memory, world->bodies, rest->bodies.count) &&
         array_reserve(memory, world->colliders, rest->colliders.count) &&
         array_reserve(memory, world->proxies.all, rest->proxies.all.count) && reserve_rest(memory, world, rest) &&
         r2i_tree_reserve_copy(memory, &world->proxies.trees[TREE_STATIC].tree, &checkpoint->level->tree);
}

/* Copies the level back, unless it is unchanged. Either way its bodies' and colliders' lists are left empty, for
   r2i_attach_level. */
static void restore_level(r2_world *world, Level *level) {
  if (level == world->lineage->level && is_level_unedited(world)) {
    r2i_detach_level(world);
    return;
  }
  r2i_unpack(world, &level->records, &level->own);
  r2i_tree_copy(&world->proxies.trees[TREE_STATIC].tree, &level->tree);
  adopt_level(world, level);
}

r2_status r2_world_restore(r2_world *world, const r2_checkpoint *checkpoint) {
  IN_STANDARD_MODE(r2_world_restore(world, checkpoint));
  REQUIRE_WORLD(world);
  TRY(check_given(&world->error, "checkpoint", checkpoint));
  TRY(check_own(world, checkpoint));
  if (!reserve_restore(world, checkpoint)) return out_of_memory(&world->error);
  restore_level(world, checkpoint->level);
  r2i_unpack(world, &checkpoint->others, &checkpoint->level->others);
  r2i_release_shapes(world->colliders.items, checkpoint->rest.colliders.count, world->colliders.count);
  copy_rest(world, &checkpoint->rest);
  r2i_attach_level(world);
  for (int i = 0; i < OBJECT_KINDS; i++) world->directories[i].is_complete = false;
  note_bodies_changed(world);
  return R2_OK;
}

void r2_checkpoint_destroy(r2_checkpoint *checkpoint) {
  if (!checkpoint) return;
  r2i_release_level(checkpoint->level);
  release_lineage(checkpoint->lineage);
  r2i_free_packed(&checkpoint->memory, &checkpoint->others);
  free_rest(&checkpoint->memory, &checkpoint->rest);
  r2i_free(&checkpoint->memory, checkpoint);
}

size_t r2_checkpoint_bytes(const r2_checkpoint *checkpoint) { return checkpoint ? checkpoint->memory.bytes : 0; }
