/* A joint's record, and its place in the graph of bodies. Edges are as for contacts. */
#pragma once

#include "model/records.h"
#include "tables/joint_types.h"

#include <stdalign.h>

/* What a type or its `parts` do not use is zero. Solving a bare hinge takes only the cache line of `anchors`. */
typedef struct Joint {
  Identity identity;
  int bodies[2];            /* the first is NONE for the world */
  int next[2], previous[2]; /* edges */
  int awake_index;          /* in world->awake_joints, or NONE */
  uint8_t type, color;
  bool collide_connected, is_disabled;
  int geared[2]; /* the joints that a gear ties, each of which has the body on that side; otherwise NONE */

  /* In each body's frame, from its origin and before its scale. The world's is in world space. */
  alignas(64) Vec anchors[2];
  uint16_t parts; /* r2_joint_part bits; not LENGTH or TARGET, which a type either always has or lacks */
  bool is_strained, was_direct, is_direct; /* as the flags of a contact */
  float strain; /* how far the last step's load stretched it, as a share of what is allowed */
  float reaction_x, reaction_y, reaction_torque; /* on b at its anchor: the mean over the last step */
  /* Warm starts: the forces or torques along its rows in the last substep. */
  float lock_forces[3];
  float limit_force, motor_force, spring_force;
  float motor_effort; /* the mean over the last step */
  bool has_offset;
  bool may_have_gears; /* derived: one has been made over it */
  bool retraces[2];    /* only within a step: that side's anchor repeats the moves of its character */

  double zero_angle; /* b's angle less a's, at the joint's zero */
  r2_limits limits;
  r2_motor motor; /* a motor joint turns by this too: it holds its angular_velocity and max_torque */
  r2_spring spring;
  /* In each union, the type says which member is in use. A save holds the first. */
  union {
    Vec axis;     /* prismatic, wheel: in a's frame, of unit length */
    Vec velocity; /* motor: b's relative to a, in a's frame */
  };
  union {
    Vec grounds[2]; /* pulley: in world space */
    Vec target;     /* mouse: in world space */
    r2_pose offset; /* motor: in a's frame, before its scale */
  };
  union {
    double length;      /* distance, rope; for a pulley, a's side plus ratio times b's */
    double gear_offset; /* gear: b's coordinate less ratio times a's, which it keeps constant */
  };
  double ratio, max_force, break_force, break_torque;
} Joint;

static inline bool is_breakable(const Joint *joint) {
  return joint->parts & (R2_JOINT_BREAK_FORCE | R2_JOINT_BREAK_TORQUE);
}

static inline bool is_over_joints(const Joint *joint) { return joint->geared[0] != NONE; }

static inline bool is_winch(const Joint *joint) {
  return (joint->parts & R2_JOINT_MOTOR) && joint_has(joint->type, R2_JOINT_LENGTH);
}

#define FOR_EACH_JOINT(world, body, edge) \
  for (int edge = (body)->first_joint; (edge) != NONE; \
       (edge) = (world)->joints.items[edge_owner(edge)].next[edge_side(edge)])

/* Enters a filled record in its bodies' lists, and gives it a colour. world->awake_joints has room for every joint. */
void r2i_link_joint(r2_world *world, int joint);
/* Takes it out, and frees its slot. */
void r2i_remove_joint(r2_world *world, int joint);
/* A joint is solved while it and both bodies are enabled, and one is dynamic and awake. Call this when that may have
   changed. */
void r2i_update_joint_rest(r2_world *world, int joint);
/* Whether a joint between the two forbids their contact. */
bool r2i_joint_forbids_contact(const r2_world *world, int body_a, int body_b);
