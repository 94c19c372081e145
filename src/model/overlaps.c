#include "base/sort.h"
#include "model/world.h"

r2_status r2i_reserve_overlaps(r2_world *world, int more) {
  Overlaps *overlaps = &world->overlaps;
  if (more > R2_MAX_CONTACTS - overlaps->live)
    return FAIL(&world->error, R2_LIMIT,
                "the world would have more than %d sensor overlaps: spread the sensors out, or filter them by layer",
                R2_MAX_CONTACTS);
  bool reserved = array_reserve(&world->memory, overlaps->all, overlaps->live + more) &&
                  array_reserve_more(&world->memory, overlaps->waiting, overlaps->live + 2 * more);
  return reserved ? R2_OK : out_of_memory(&world->error);
}

static void set_previous(const r2_world *world, int edge, int previous) {
  if (edge != NONE) overlap_at(world, edge_owner(edge))->previous[edge_side(edge)] = previous;
}

void r2i_add_overlap(r2_world *world, const int colliders[2], const uint8_t layers[2], bool is_touch) {
  Overlaps *overlaps = &world->overlaps;
  int index = overlaps->free_plus_one - 1;
  if (index == NONE)
    index = array_extend(overlaps->all);
  else
    overlaps->free_plus_one = overlap_at(world, index)->next_free_plus_one;
  overlaps->live++;
  Overlap *overlap = overlap_at(world, index);
  *overlap = (Overlap){.colliders = {colliders[0], colliders[1]},
                       .previous = {NONE, NONE},
                       .layers = {layers[0], layers[1]},
                       .is_touch = is_touch};
  for (int side = 0; side < 2; side++) {
    Collider *collider = collider_at(world, colliders[side]);
    overlap->next[side] = collider->first_overlap;
    collider->first_overlap = 2 * index + side;
    set_previous(world, overlap->next[side], collider->first_overlap);
  }
}

void r2i_remove_overlap(r2_world *world, int overlap) {
  Overlap *record = overlap_at(world, overlap);
  for (int side = 0; side < 2; side++) {
    int previous = record->previous[side];
    *(previous == NONE ? &collider_at(world, record->colliders[side])->first_overlap
                       : &overlap_at(world, edge_owner(previous))->next[edge_side(previous)]) = record->next[side];
    set_previous(world, record->next[side], previous);
  }
  *record = (Overlap){.colliders = {NONE, NONE}, .next_free_plus_one = world->overlaps.free_plus_one};
  world->overlaps.free_plus_one = overlap + 1;
  world->overlaps.live--;
}

/* Walks both lists in turn, so it costs what the shorter does. */
int r2i_find_overlap(const r2_world *world, int collider_a, int collider_b) {
  const int wanted[2] = {collider_b, collider_a};
  int edges[2] = {collider_at(world, collider_a)->first_overlap, collider_at(world, collider_b)->first_overlap};
  for (int turn = 0; edges[0] != NONE && edges[1] != NONE; turn = !turn) {
    int edge = edges[turn];
    if (across_overlap(world, edge) == wanted[turn]) return edge_owner(edge);
    edges[turn] = overlap_at(world, edge_owner(edge))->next[edge_side(edge)];
  }
  return NONE;
}

Event r2i_overlap_end(const r2_world *world, int overlap) {
  const Overlap *record = overlap_at(world, overlap);
  const Identity *a = &collider_at(world, record->colliders[0])->identity;
  const Identity *b = &collider_at(world, record->colliders[1])->identity;
  return (Event){.ids = {a->id, b->id},
                 .keys = {a->key, b->key},
                 .kind = R2_END,
                 .layers = {record->layers[0], record->layers[1]}};
}

void r2i_end_overlaps(r2_world *world, int collider) {
  int first = world->overlaps.waiting.count;
  for (const Collider *record = collider_at(world, collider); record->first_overlap != NONE;) {
    int overlap = edge_owner(record->first_overlap);
    array_push(world->overlaps.waiting, r2i_overlap_end(world, overlap));
    r2i_remove_overlap(world, overlap);
  }
  r2i_sort_waiting(world, first);
}

static int waits_ahead(const void *context, const void *a, const void *b) {
  (void)context;
  const Event *first = a, *second = b;
  if (first->time != second->time) return first->time < second->time;
  int side = first->ids[0] == second->ids[0];
  return first->ids[side] < second->ids[side];
}

void r2i_sort_waiting(r2_world *world, int first) {
  int count = world->overlaps.waiting.count - first;
  if (count > 1) r2i_sort(&world->overlaps.waiting.items[first], count, sizeof(Event), waits_ahead, NULL);
}

void r2i_free_overlaps(r2_world *world) {
  array_free(&world->memory, world->overlaps.all);
  array_free(&world->memory, world->overlaps.waiting);
  array_free(&world->memory, world->overlaps.edited);
}
