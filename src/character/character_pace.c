/* A character with a mass has two velocities: its body's, and the pace of its script's moves. Momentum that tethers
   take from the moves is handed to the body, for the solver to pass on, and is taken back if the moves regain it. */
#include "character/characters.h"
#include "character/mover.h"
#include "character/tethers.h"

/* Sharing gravity among supports is a projection on each in turn, which converges slowly only where they are nearly
   parallel; and then any share will do. */
enum { SUPPORT_PASSES = 4 };

/* The part of a change of velocity that the taut tethers would bear. `only_rigid` leaves out those that can give way:
   springs, and any to a dynamic body. */
static Vec borne_by_tethers(const r2_world *world, const Body *body, Vec change, bool only_rigid) {
  double tolerance = LIP_IN_SKINS * r2i_character_skin(world, body);
  Vec left = change, before = vec(0, 0);
  for (int pass = 0; pass < SUPPORT_PASSES && !vec_equal(left, before); pass++) {
    before = left;
    FOR_EACH_LIMITING_TETHER(world, body, body->origin, tether) {
      if (only_rigid && (tether.is_spring || (tether.other != NONE && is_dynamic(body_at(world, tether.other)))))
        continue;
      Vec blocked = tether_blocks(&tether, left, tolerance);
      left = vec_add_scaled(left, blocked, -vec_dot(left, blocked));
    }
  }
  return vec_sub(change, left);
}

/* The mean velocity of the moves since the last step, less its part along a rigid tether that they have pulled taut.
   Along one that gives way the script may yet go on, so that part is handed over only once a move is held back. */
static Vec pace_of(const r2_world *world, const Character *record, double dt) {
  Velocity mean = limited_velocity(world, vec_scale(record->moved, 1 / dt), 0);
  Vec pace = vec(mean.x, mean.y);
  return vec_sub(pace, borne_by_tethers(world, body_at(world, record->body), pace, true));
}

/* The velocity that the moves since the last step asked for, and that tethers which can give way kept from them. */
static Vec held_back(const r2_world *world, const Character *record, double dt) {
  const Body *body = body_at(world, record->body);
  Velocity limited = limited_velocity(world, vec_scale(vec_sub(record->intent, record->moved), 1 / dt), 0);
  Vec lacked = vec(limited.x, limited.y);
  return vec_sub(borne_by_tethers(world, body, lacked, false), borne_by_tethers(world, body, lacked, true));
}

/* A script may keep asking for what was held back, and get it once the tether is slack or gone. The body then gives it
   up, or the character would have it twice. Returns what it gave up. */
static Vec take_back(r2_world *world, const Character *record, Vec pace, Vec gravity, double dt) {
  Body *body = body_at(world, record->body);
  Vec way = vec_unit(record->held);
  double gain = vec_dot(vec_sub(pace, record->pace), way) - max_d(vec_dot(gravity, way), 0) * dt;
  double regained = clamp_d(gain, 0, vec_length(record->held));
  if (!has_enabled_joint(world, body)) regained = clamp_d(vec_dot(linear_velocity(body), way), 0, regained);
  if (regained > 0) add_velocity(world, body, way, -regained);
  return vec_scale(way, regained);
}

/* On the ground its legs take over from the body, as far as that is still going. */
static void take_back_on_landing(r2_world *world, const Character *record) {
  Body *body = body_at(world, record->body);
  Vec normal = record->ride.normal, level = vec_add_scaled(record->held, normal, -vec_dot(record->held, normal));
  double speed = min_d(vec_length(level), vec_dot(vec_sub(linear_velocity(body), record->carry), vec_unit(level)));
  if (speed > 0) add_velocity(world, body, vec_unit(level), -speed);
}

/* The part of a jump that was `held` back at once, by a taut tether, and that the body does not have already. It was
   never a part of the pace, so it is not yet in `missing`. */
static Vec held_jump(const r2_world *world, const Character *record, Vec held, Vec missing) {
  Vec up = vec_unit(character_up(world, record)), way = vec_unit(held);
  if (vec_dot(record->intent, up) <= 0) return vec(0, 0);
  double added = vec_dot(vec_sub(vec_sub(held, missing), record->held), way);
  double lacked = vec_length(held) - max_d(vec_dot(linear_velocity(body_at(world, record->body)), way), 0);
  return vec_scale(way, max_d(min_d(added, lacked), 0));
}

/* For a step in the air. `missing` is how much less the pace has changed than it would in free fall. It has three
   parts:

   - The weight that tethers bear. That is returned, as an acceleration.
   - What they bear beyond it: a swing's pull or a fall's jerk. The body gets that as a velocity, as far as the script
     has asked to go that way.
   - What nothing bears, as when a script limits its speed of fall. That slows a body that was thrown up, which might
     otherwise never come down. */
static Vec hand_over(r2_world *world, const Character *record, Vec missing, Vec gravity, double dt) {
  Body *body = body_at(world, record->body);
  Vec borne = borne_by_tethers(world, body, missing, false), way = vec_unit(borne), down = vec_unit(gravity);
  double fall = vec_length(gravity) * dt, weight = min_d(vec_length(borne), fall);
  double jerk = min_d(vec_length(borne), vec_dot(record->intent, way) / dt) - weight;
  double slowing = min_d(min_d(vec_dot(vec_sub(missing, borne), down), fall), -vec_dot(linear_velocity(body), down));
  Vec gain = vec_add_scaled(vec_scale(way, max_d(jerk, 0)), down, max_d(slowing, 0));
  body->velocity = limited_velocity(world, vec_add(linear_velocity(body), gain), 0);
  return vec_scale(way, weight / dt);
}

/* A jump that tethers have held back is made by the body, which takes along what it is tied to. Returns whether
   the moves were a jump. */
static bool take_off(r2_world *world, const Character *record, double dt) {
  Body *body = body_at(world, record->body);
  Vec up = character_up(world, record), lacked = vec_scale(vec_sub(record->intent, record->moved), 1 / dt);
  if (vec_dot(record->intent, up) <= 0 || record->surfaces[SURFACE_CEILING].key) return false;
  Vec held = borne_by_tethers(world, body, lacked, false), way = vec_unit(held);
  double gain = vec_length(held) - max_d(vec_dot(vec_sub(linear_velocity(body), record->carry), way), 0);
  if (gain > 0) add_velocity(world, body, way, gain);
  return true;
}

Vec r2i_account_for_moves(r2_world *world, Character *record, Vec gravity, double dt) {
  Ride *ride = &record->ride;
  Vec pace = pace_of(world, record, dt), missing = vec_sub(vec_add_scaled(record->pace, gravity, dt), pace);
  Vec held = held_back(world, record, dt), unborne;
  if (ride->ground != NONE) {
    r2i_relieve_recoil(world, record, missing);
    take_back_on_landing(world, record);
    if (!take_off(world, record, dt)) held = vec(0, 0);
    unborne = vec_add_scaled(gravity, ride->normal, max_d(-vec_dot(gravity, ride->normal), 0));
  } else {
    if (vec_equal(character_up(world, record), vec(0, 0))) held = vec(0, 0); /* it tows, as on the ground */
    missing = vec_add(missing, take_back(world, record, pace, gravity, dt));
    missing = vec_add(missing, held_jump(world, record, held, missing));
    missing = vec_sub(missing, r2i_relieve_recoil(world, record, missing));
    unborne = vec_sub(gravity, hand_over(world, record, missing, gravity, dt));
  }
  ride->previous_pace = record->pace;
  record->pace = pace;
  record->held = held;
  return unborne;
}
