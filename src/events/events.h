/* A step's events. They are gathered in any order, behind those already published, and sorted when read. */
#pragma once

#include "model/world.h"

/* Room for `more` events besides those gathered and those reserved earlier in this step. */
r2_status r2i_reserve_events(r2_world *world, int more);
/* Takes reserved room. The sides may come in either order, with the normal from the first to the second. */
void r2i_add_event(r2_world *world, Event event);

/* An event for two live colliders, on their present layers; the caller fills in the rest. */
static inline Event event_between(r2_event_kind kind, const Collider *a, const Collider *b) {
  return (Event){.ids = {a->identity.id, b->identity.id},
                 .keys = {a->identity.key, b->identity.key},
                 .kind = (uint8_t)kind,
                 .layers = {a->layer, b->layer}};
}

/* Makes the finished step's events the ones that r2_world_event reads. */
void r2i_publish_events(r2_world *world);
void r2i_clear_events(r2_world *world);
/* Whatever reads world->events.all must call this first. */
void r2i_sort_events(r2_world *world);
