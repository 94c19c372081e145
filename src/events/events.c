/* The list of events. */
#include "events/events.h"

#include "base/radix.h"

r2_status r2i_reserve_events(r2_world *world, int more) {
  Events *events = &world->events;
  int64_t wanted = (int64_t)max_i(events->reserved, events->all.count) + more;
  if (!array_reserve(&world->memory, events->all, wanted)) return out_of_memory(&world->error);
  events->reserved = (int)wanted;
  return R2_OK;
}

void r2i_add_event(r2_world *world, Event event) {
  Events *events = &world->events;
  if (event.kind != R2_BREAK && event.ids[0] > event.ids[1]) {
    Event given = event;
    for (int side = 0; side < 2; side++) {
      event.ids[side] = given.ids[!side];
      event.keys[side] = given.keys[!side];
      event.layers[side] = given.layers[!side];
    }
    event.normal_x = 0 - given.normal_x;
    event.normal_y = 0 - given.normal_y;
  }
  R2_ASSERT(events->all.count < events->reserved);
  event.step = events->step;
  event.serial = (uint32_t)events->all.count;
  array_push(events->all, event);
  events->is_unsorted = true;
}

void r2i_publish_events(r2_world *world) {
  Events *events = &world->events;
  events->first_shown = events->published;
  events->published = events->all.count;
  if (events->step < UINT8_MAX) events->step++;
}

void r2i_clear_events(r2_world *world) {
  Events *events = &world->events;
  events->all.count = events->first_shown = events->published = events->step = 0;
}

static int event_precedes(const void *context, const void *first, const void *second) {
  (void)context;
  const Event *a = first, *b = second;
  if (a->step != b->step) return a->step < b->step;
  if (a->time != b->time) return a->time < b->time;
  for (int side = 0; side < 2; side++)
    if (a->ids[side] != b->ids[side]) return a->ids[side] < b->ids[side];
  return a->serial < b->serial;
}

/* As much of that order as 64 bits hold: the step, the time, and the top 24 bits of the first id. */
static uint64_t rough_order(const Event *event, int id_shift) {
  uint64_t time = float_sort_key(event->time + 0.0F); /* adding zero turns -0 into +0 */
  return (uint64_t)event->step << 56 | time << 24 | event->ids[0] >> id_shift;
}

/* Moves each event to where its entry is, a cycle at a time. */
static void permute(Event *events, SortEntry *entries, int count) {
  for (int start = 0; start < count; start++) {
    if (entries[start].index == start) continue;
    Event first = events[start];
    int place = start;
    for (int from; (from = entries[place].index) != start; place = from) {
      events[place] = events[from];
      entries[place].index = place;
    }
    events[place] = first;
    entries[place].index = place;
  }
}

/* A radix sort does most of the work. Without memory for it, the whole list is one run of ties. */
void r2i_sort_events(r2_world *world) {
  if (!world->events.is_unsorted) return;
  world->events.is_unsorted = false;
  Event *events = world->events.all.items;
  int count = world->events.all.count, id_shift = 0;
  SortEntry *entries = NULL;
  world->results.count = 0;
  if (array_reserve(&world->memory, world->results, 2 * (int64_t)count * (int64_t)sizeof *entries))
    entries = (SortEntry *)(void *)world->results.items;
  if (entries) {
    while (world->last_id >> id_shift >> 24) id_shift++;
    for (int i = 0; i < count; i++) entries[i] = (SortEntry){rough_order(&events[i], id_shift), i};
    r2i_sort_entries(entries, entries + count, count);
    permute(events, entries, count);
  }
  for (int start = 0, end = 1; start < count; start = end++) {
    while (end < count && (!entries || entries[end].key == entries[start].key)) end++;
    if (end - start > 1) r2i_sort(events + start, end - start, sizeof *events, event_precedes, NULL);
  }
}

int r2_world_event_count(const r2_world *world) {
  return world ? world->events.published - world->events.first_shown : 0;
}

r2_status r2_world_event(r2_world *world, int index, r2_event *event) {
  REQUIRE_WORLD(world);
  REQUIRE(&world->error, event);
  int count = r2_world_event_count(world);
  if (index < 0 || index >= count)
    return FAIL(&world->error, R2_INVALID, "index is %d, but there are %d events", index, count);
  r2i_sort_events(world);
  const Event *record = &world->events.all.items[world->events.first_shown + index];
  *event = (r2_event){.kind = record->kind, .a.collider.world = world, .b.collider.world = world, .joint.world = world};
  if (record->kind == R2_BREAK) {
    event->joint.key = record->keys[0];
    event->joint_id = record->ids[0];
    return R2_OK;
  }
  event->a = (r2_event_side){{world, record->keys[0]}, record->ids[0], record->layers[0]};
  event->b = (r2_event_side){{world, record->keys[1]}, record->ids[1], record->layers[1]};
  event->point = record->point;
  event->normal = vec(record->normal_x, record->normal_y);
  event->value = record->value;
  event->speed = record->speed;
  return R2_OK;
}
