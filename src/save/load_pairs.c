/* Loading the pairs that have begun, and events. They may name objects that have been destroyed. */
#include "model/body.h"
#include "save/loader.h"

static r2_status check_kind(const Reader *reader, ObjectKind kind, uint64_t id) {
  for (ObjectKind other = 0; other < OBJECT_KINDS; other++)
    if (other != kind && r2i_find_slot(reader->world, other, id) != NONE)
      return REFUSE(reader, "id %s belongs to an object of another kind", r2i_number((double)id).text);
  return R2_OK;
}

static r2_status check_two_colliders(const Reader *reader, const uint64_t ids[2]) {
  if (ids[0] >= ids[1] || ids[1] > reader->world->last_id) return REFUSE(reader, "its ids are out of order or range");
  TRY(check_kind(reader, OBJECT_COLLIDER, ids[0]));
  return check_kind(reader, OBJECT_COLLIDER, ids[1]);
}

static r2_status load_contact_pair(Loader *loader) {
  Reader *reader = &loader->reader;
  BegunPair pair = {0};
  TRY(r2i_take_fields(reader, r2i_contact_pair_fields, &pair));
  TRY(check_two_colliders(reader, pair.ids));
  int count = loader->contact_pairs.count;
  if (count > 0 && !begun_precedes(NULL, &loader->contact_pairs.items[count - 1].pair, &pair))
    return REFUSE(reader, "it is out of order, or repeated");
  if (!array_reserve_more(&reader->world->memory, loader->contact_pairs, 1))
    return out_of_memory(&reader->world->error);
  array_push(loader->contact_pairs, (LoadedPair){pair, false});
  return R2_OK;
}

static bool follows_last_overlap(const r2_world *world, const BegunPair *pair) {
  if (world->overlaps.live == 0) return true;
  Event last = r2i_overlap_end(world, world->overlaps.live - 1);
  return begun_precedes(NULL, &(BegunPair){.ids = {last.ids[0], last.ids[1]}}, pair);
}

static r2_status load_overlap(Loader *loader) {
  Reader *reader = &loader->reader;
  r2_world *world = reader->world;
  BegunPair pair = {0};
  TRY(r2i_take_fields(reader, r2i_overlap_fields, &pair));
  TRY(check_two_colliders(reader, pair.ids));
  if (!follows_last_overlap(world, &pair)) return REFUSE(reader, "it is out of order, or repeated");
  int colliders[2];
  for (int side = 0; side < 2; side++) {
    colliders[side] = r2i_find_slot(world, OBJECT_COLLIDER, pair.ids[side]);
    if (colliders[side] == NONE || loader->first_proxies.items[colliders[side]] == NONE)
      return REFUSE(reader, "one of its colliders is missing, disabled or empty");
  }
  TRY(r2i_reserve_overlaps(world, 1));
  r2i_add_overlap(world, colliders, pair.layers, pair.is_touch);
  return R2_OK;
}

static r2_status take_event(Reader *reader, Event *event) {
  *event = (Event){0};
  TRY(r2i_take_fields(reader, r2i_event_fields, event));
  if (event->kind == R2_BREAK) {
    event->keys[0] = r2i_key_for_id(reader->world, OBJECT_JOINT, event->ids[0]);
    return check_kind(reader, OBJECT_JOINT, event->ids[0]);
  }
  for (int side = 0; side < 2; side++)
    event->keys[side] = r2i_key_for_id(reader->world, OBJECT_COLLIDER, event->ids[side]);
  return check_two_colliders(reader, event->ids);
}

static r2_status load_waiting_event(Loader *loader) {
  r2_world *world = loader->reader.world;
  Event event;
  TRY(take_event(&loader->reader, &event));
  if (event.kind > R2_END) return REFUSE(&loader->reader, "it must be a begin or an end");
  TRY(r2i_reserve_overlaps(world, 1));
  array_push(world->overlaps.waiting, event);
  return R2_OK;
}

r2_status r2i_load_pairs(Loader *loader) {
  TRY(r2i_load_list(loader, "pair", load_contact_pair));
  TRY(r2i_load_list(loader, "overlap", load_overlap));
  return r2i_load_list(loader, "event", load_waiting_event);
}

static r2_status load_event(Loader *loader) {
  r2_world *world = loader->reader.world;
  Events *events = &world->events;
  Event event;
  TRY(take_event(&loader->reader, &event));
  if (!array_reserve_more(&world->memory, events->all, 1)) return out_of_memory(&world->error);
  event.time = (float)events->published++; /* keeps them in this order */
  array_push(events->all, event);
  events->step = 1;
  return R2_OK;
}

r2_status r2i_load_frame(Loader *loader) {
  TRY(r2i_take_fields(&loader->reader, r2i_clock_fields, loader->reader.world));
  return r2i_load_list(loader, "event", load_event);
}

/* Without the contacts that held them up, sleepers must find them again. */
static void wake_touching(r2_world *world, const EndedContact *ended) {
  for (int side = 0; side < 2; side++)
    if (pool_holds(world->colliders, ended->keys[side]))
      r2i_wake(world, collider_at(world, slot_of_key(ended->keys[side]))->body);
}

r2_status r2i_part_lone_pairs(Loader *loader) {
  r2_world *world = loader->reader.world;
  for (int i = 0; i < loader->contact_pairs.count; i++) {
    if (loader->contact_pairs.items[i].has_contact) continue;
    const BegunPair *pair = &loader->contact_pairs.items[i].pair;
    EndedContact ended = {{pair->ids[0], pair->ids[1]}, {0, 0}};
    for (int side = 0; side < 2; side++) ended.keys[side] = r2i_key_for_id(world, OBJECT_COLLIDER, pair->ids[side]);
    TRY(r2i_reserve_ended_contacts(world, 1));
    r2i_add_ended_contact(world, ended, (ContactTag){.layers = {pair->layers[0], pair->layers[1]}});
    if (!loader->has_history) wake_touching(world, &ended);
  }
  return R2_OK;
}
