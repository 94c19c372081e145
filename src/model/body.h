/* Changes to a body that also update its island, contacts and proxies. None allocates unless it says so. */
#pragma once

#include "model/world.h"

/* ---- island.c ----

   An island is a set of dynamic bodies joined by contacts and joints. It has no record: it is found by a traversal when
   it is needed. Its bodies are all awake or all asleep. */

/* Wakes a dynamic body's island, or a kinematic body by itself, and restarts the body's sleep timer. */
void r2i_wake(r2_world *world, int body);
/* Wakes the body and whatever touches it or is joined to it. */
void r2i_wake_with_neighbours(r2_world *world, int body);
/* After an edit that may have put one collider, or with NONE any of the body's, into something asleep. Two things that
   are not awake never meet, so this wakes the body if it sleeps, and if it is static, the sleepers around it. */
void r2i_wake_around(r2_world *world, int body, int collider);
/* Wakes the sleepers that reach into `bounds`, and that may collide with a static collider. Destroying calls this and
   must not allocate, so it leaves their tree as it is, and scans those that have yet to enter it. */
void r2i_wake_within(r2_world *world, const Collider *collider, r2_aabb bounds);
/* Around an edit of one collider, or with NONE all of the body's: wakes what its fluids and fields hold, and the body
   itself if one holds it. */
void r2i_wake_zone_visitors(r2_world *world, int body, int collider);
void r2i_wake_all(r2_world *world);
/* Its whole island, at once. */
void r2i_put_to_sleep(r2_world *world, int body);

/* How long a whole island must be nearly still before it sleeps. */
#define SLEEP_SECONDS 0.5F

/* Returns whether the traversal may go on through this body. */
typedef bool TraversalGate(const Body *body);
/* Starts a round of island traversals. A traversal stops when it reaches a body that an earlier one of the round
   visited, since that island has been dealt with. So a round costs at most one visit a body. */
void r2i_start_traversals(r2_world *world);
/* Lists the seed's island in world->traversal. Returns false, with only part of it listed, if the gate refuses a body
   or an earlier traversal of the round visited one. */
bool r2i_traverse_island(r2_world *world, int seed, TraversalGate *gate);
/* Puts the bodies in world->traversal to sleep. */
void r2i_sleep_traversed(r2_world *world);
/* For a body about to be destroyed, disabled or made static, whose contacts are gone. */
void r2i_leave_awake(r2_world *world, int body);

/* ---- mass.c ---- */

/* Mass, inertia and local centre, from the colliders and the body's own values. */
r2_mass_properties r2i_body_mass(const r2_world *world, const Body *body);
/* After a change to its colliders, type or own mass values. The origin stays put. */
void r2i_update_mass(r2_world *world, int body);
/* The same, where the only change is this new, last collider. It takes constant time on average. */
void r2i_add_to_mass(r2_world *world, const Collider *collider);

/* ---- body.c ---- */

/* Puts the origin there, and voids its manifolds. It leaves the previous pose, and wakes nothing. */
void r2i_place_body(r2_world *world, int body, r2_pose pose);
/* The same for a script: it wakes what the body leaves and what it meets, and the body has no path there. */
void r2i_jump_to(r2_world *world, Body *body, r2_pose pose);
/* Moves the centre of mass within the body. The origin stays put, and every point keeps its velocity. */
void r2i_move_center(r2_world *world, Body *body, Vec local_center);
/* Wakes the body if it then moves, and what a kinematic one touches. */
void r2i_set_velocity(r2_world *world, Body *body, Vec linear, double angular);
/* Marks the body's contacts stale, so that the next step makes their manifolds again. */
void r2i_mark_contacts_stale(r2_world *world, int body);

/* Ends the contacts of one collider, or with NONE all of the body's, and wakes what they touched. */
void r2i_end_contacts(r2_world *world, int body, int collider);
/* After a change to what the body may collide with: ends the contacts now forbidden, and looks for those
   now allowed. */
void r2i_refilter(r2_world *world, int body);

/* The body's force accumulator, made if it has none; NULL without memory. */
ForceAccumulator *r2i_accumulator_of(r2_world *world, int body);
void r2i_drop_accumulator(r2_world *world, int body);

/* In radians a second. */
#define MAX_ANGULAR_SPEED 1e5

/* Holds it within the world's speed limits. */
static inline Velocity limited_velocity(const r2_world *world, Vec linear, double angular) {
  double most = world->settings.max_speed, most_angular = world->settings.max_angular_speed;
  if (vec_dot(linear, linear) > most * most) linear = vec_scale(vec_unit(linear), most);
  return (Velocity){(float)linear.x, (float)linear.y, (float)clamp_d(angular, -most_angular, most_angular)};
}
