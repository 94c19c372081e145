/* The list of events. */
#include "events/events.h"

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

void r2i_sort_events(r2_world *world) {
  Events *events = &world->events;
  if (events->is_unsorted) r2i_sort(events->all.items, events->all.count, sizeof(Event), event_precedes, NULL);
  events->is_unsorted = false;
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
