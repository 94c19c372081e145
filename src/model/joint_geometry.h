/* Where a joint's parts are, as its bodies stand now. */
#pragma once

#include "model/world.h"

/* Stands in for the `a` of a joint to the world. */
extern const Body r2i_world_frame;

static inline const Body *joint_end(const r2_world *world, const Joint *joint, int side) {
  return joint->bodies[side] == NONE ? &r2i_world_frame : body_at(world, joint->bodies[side]);
}

static inline bool joint_is_enabled(const r2_world *world, const Joint *joint) {
  return !joint->is_disabled && (joint_end(world, joint, 0)->flags & joint_end(world, joint, 1)->flags & BODY_ENABLED);
}

/* In world space. A mouse joint's first is its target. A motor joint and a gear act at the centres of mass. */
static inline Vec joint_anchor(const r2_world *world, const Joint *joint, int side) {
  if (joint->type == R2_MOUSE && side == 0) return joint->target;
  if (joint->type == R2_MOTOR || joint->type == R2_GEAR)
    return joint_end(world, joint, joint->bodies[side] == NONE ? 1 : side)->center;
  const Body *body = joint_end(world, joint, side);
  return to_world(body_frame(body), vec_scale(joint->anchors[side], body->scale));
}

static inline Vec joint_separation(const r2_world *world, const Joint *joint) {
  return vec_sub(joint_anchor(world, joint, 1), joint_anchor(world, joint, 0));
}

static inline Vec joint_axis(const r2_world *world, const Joint *joint) {
  return rotate(joint_end(world, joint, 0)->rotation, joint->axis);
}

/* What a motor joint asks for, in world space. */
static inline Vec joint_velocity(const r2_world *world, const Joint *joint) {
  return rotate(joint_end(world, joint, 0)->rotation, joint->velocity);
}

static inline double joint_angle(const r2_world *world, const Joint *joint) {
  return joint_end(world, joint, 1)->angle - joint_end(world, joint, 0)->angle - joint->zero_angle;
}

/* What one side of a gear has turned or slid. */
static inline double gear_coordinate(const r2_world *world, const Joint *gear, int side) {
  if (!is_over_joints(gear)) return joint_end(world, gear, side)->angle;
  const Joint *joint = joint_at(world, gear->geared[side]);
  return joint->type == R2_REVOLUTE ? joint_angle(world, joint)
                                    : vec_dot(joint_separation(world, joint), joint_axis(world, joint));
}

/* The body that one side of a gear over joints turns or slides on, or NONE for the world. */
static inline int gear_carrier(const r2_world *world, const Joint *gear, int side) {
  const int *bodies = joint_at(world, gear->geared[side])->bodies;
  return bodies[bodies[0] == gear->bodies[side]];
}

/* A gear over joints needs both. And an island does not reach a dynamic carrier through a body that is not dynamic. */
static inline bool gear_is_meshed(const r2_world *world, const Joint *gear) {
  for (int side = 0; side < 2; side++) {
    int carrier = gear_carrier(world, gear, side);
    if (!joint_is_enabled(world, joint_at(world, gear->geared[side])) ||
        (carrier != NONE && is_dynamic(body_at(world, carrier)) && !is_dynamic(joint_end(world, gear, side))))
      return false;
  }
  return true;
}

/* In metres a second squared. */
#define MOUSE_ACCELERATION 1000

/* A mouse joint's max_force. The default follows the body's mass. */
static inline double mouse_force(const r2_world *world, const Joint *joint) {
  if (joint->parts & R2_JOINT_MAX_FORCE) return joint->max_force;
  const Body *body = body_at(world, joint->bodies[1]);
  double mass = body->type == R2_STATIC ? 0 : body->mass;
  return min_d(mass * MOUSE_ACCELERATION * world->settings.units_per_meter, R2_MAX_MAGNITUDE);
}
