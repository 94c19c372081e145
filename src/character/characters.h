/* What the step needs of characters, and what this folder's files share. */
#pragma once

#include "objects/handles.h"

/* At the start of an update: the moves made before it are drawn in full, and not blended over the next step. */
void r2i_show_moves(r2_world *world);

/* Declares `record` for the handle, or returns from the calling function. */
#define WITH_CHARACTER(record, handle) \
  if (!r2_character_valid(handle)) \
    return r2i_report_destroyed((handle).world, "character", (handle).key), R2_DESTROYED; \
  Character *record = r2i_character_of((handle).world, body_at((handle).world, slot_of_key((handle).key)))

static inline bool is_in_play(const r2_world *world, const Character *record) {
  return body_at(world, record->body)->flags & BODY_ENABLED;
}

/* As given, or else against gravity; not of unit length. */
static inline Vec character_up(const r2_world *world, const Character *character) {
  return character->has_up ? character->up : vec_sub(vec(0, 0), world->settings.gravity);
}

/* Once kinematic bodies have their velocities, and before pairs are found: gives each character the velocity of what it
   stands on, so that the solver sees it ride, and wakes what it presses against. */
r2_status r2i_prepare_characters(r2_world *world, double dt);
/* Just before the solver, once the step can no longer fail. */
void r2i_push_with_characters(r2_world *world, double dt);
/* Once everything else has moved, and before the sensors look: carries characters, and pushes them aside. */
void r2i_carry_characters(r2_world *world, double dt);
