/* What the files behind the public joint calls share, and what the step, drawing and loading need of them. */
#pragma once

#include "model/joint_geometry.h"

static inline bool is_gear_over(const Joint *gear, int joint) {
  return gear->geared[0] == joint || gear->geared[1] == joint;
}

/* ---- joint_checks.c ---- */

/* All but its bodies. `old` is as for r2i_apply_joint_options. */
r2_status r2i_check_joint_def(r2_error *error, const r2_joint_def *def, const r2_joint_def *old);
/* The type and the numbers of a record that comes from outside. */
r2_status r2i_check_joint(r2_error *error, const Joint *joint);

/* ---- joint_options.c ---- */

r2_joint_def r2i_joint_options(r2_world *world, const Joint *joint);
/* Gives a record, which has its type and bodies, checked options. `old` is what they were, or NULL for a new joint. */
void r2i_apply_joint_options(r2_world *world, Joint *joint, const r2_joint_def *def, const r2_joint_def *old);
/* For a joint that acts again, or has a new zero: the gears over it, and itself if it is a gear, take the present pose
   as their zero. */
void r2i_remesh_gears(r2_world *world, Joint *joint);

/* ---- joint.c ---- */

r2_status r2i_reserve_joint(r2_world *world);
/* For a record that comes from outside. */
r2_status r2i_check_geared_joints(r2_world *world, const Joint *gear);
/* For a body about to be destroyed: the gears over its joints. */
void r2i_destroy_gears_of(r2_world *world, const Body *body);
/* After the sweeps: gives each winch its new length. */
void r2i_wind_winches(r2_world *world, double dt);
/* Before the solver: reserves an event for each joint that could break. */
r2_status r2i_reserve_break_events(r2_world *world);
/* After it: destroys and reports those that have passed a limit. It wakes nothing that was asleep. */
void r2i_break_joints(r2_world *world);

/* ---- joint_state.c ---- */

/* Whether a motor is moving a body in world->traversal, however slowly. One that has stalled is not. */
bool r2i_island_has_running_motor(const r2_world *world);
