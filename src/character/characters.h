/* What the step needs of characters, and what this folder's files share. */
#pragma once

#include "model/body.h"
#include "objects/handles.h"

/* ---- character_step.c ---- */

/* Once kinematic bodies have their velocities, and before pairs are found: wakes the characters that something may
   move, gives each the velocity that it is expected to have, and wakes what they press on. */
r2_status r2i_prepare_characters(r2_world *world, double dt);
/* The same for those that new contacts have woken since, from `first_woken` in the awake list on. They are at rest, so
   they need no forecast. */
r2_status r2i_prepare_woken_characters(r2_world *world, int first_woken, double dt);
/* Just before the solver, once the step can no longer fail: adds their weights and pushes. */
void r2i_push_with_characters(r2_world *world, double dt);
/* Once everything else has moved, and before the sensors look: takes each where it really goes. */
void r2i_carry_characters(r2_world *world, double dt);
/* At the end of a step, even one that failed. */
void r2i_forget_rides(r2_world *world);
/* At the start of an update: the moves made before it are drawn in full, and not blended over the next step. */
void r2i_show_moves(r2_world *world);

/* ---- Within this folder ---- */

/* Declares `record` for the handle, or returns from the calling function. */
#define WITH_CHARACTER(record, handle) \
  if (!r2_character_valid(handle)) \
    return r2i_report_destroyed((handle).world, "character", (handle).key), R2_DESTROYED; \
  Character *record = r2i_character_of((handle).world, body_at((handle).world, slot_of_key((handle).key)))

static inline bool is_in_play(const r2_world *world, const Character *record) {
  return body_at(world, record->body)->flags & BODY_ENABLED;
}

static inline void add_velocity(const r2_world *world, Body *body, Vec direction, double speed) {
  body->velocity = limited_velocity(world, vec_add_scaled(linear_velocity(body), direction, speed), 0);
}

/* As given, or else against gravity; not of unit length. */
static inline Vec character_up(const r2_world *world, const Character *character) {
  return character->has_up ? character->up : vec_sub(vec(0, 0), world->settings.gravity);
}

/* The body that it stands on in this step, if that is dynamic; otherwise NONE. */
static inline int dynamic_ground_of(const r2_world *world, const Ride *ride) {
  int body = ride->ground == NONE ? NONE : collider_at(world, ride->ground)->body;
  return body != NONE && is_dynamic(body_at(world, body)) ? body : NONE;
}

/* The motion of a dynamic body's point in the last step, but no more than its velocities and the push speed explain.
   A body that a jam lets go may jump farther, which must not throw a character. */
static inline Vec explained_motion(const r2_world *world, const Body *body, Vec arm, Vec motion, double dt) {
  double speed = max_d(vec_length(velocity_at_arm(body->previous_velocity, arm)),
                       vec_length(velocity_at_arm(body->velocity, arm)));
  double longest = (speed + world->settings.tolerances.push_speed) * dt;
  return vec_length(motion) > longest ? vec_scale(vec_unit(motion), longest) : motion;
}

/* The same for the size of its turn. */
static inline double explained_turn(const r2_world *world, const Body *body, double turn, double dt) {
  double spin = max_f(fabsf(body->previous_velocity.angular), fabsf(body->velocity.angular));
  return min_d(turn, (spin + world->settings.tolerances.push_speed / body->extent) * dt);
}

/* What pins it, if that still exists; otherwise NULL. */
static inline const Collider *crusher_of(const r2_world *world, const Character *record) {
  uint64_t key = record->crusher.key;
  return pool_holds(world->colliders, key) ? collider_at(world, slot_of_key(key)) : NULL;
}
