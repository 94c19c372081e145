/* Joints. Programs include rigid2d.h. */
#ifndef RIGID2D_JOINT_H
#define RIGID2D_JOINT_H

#include "base.h"

#ifdef __cplusplus
extern "C" {
#endif

typedef enum r2_joint_type {
  R2_REVOLUTE,
  R2_PRISMATIC,
  R2_WHEEL,
  R2_DISTANCE,
  R2_ROPE,
  R2_WELD,
  R2_MOUSE,
  R2_MOTOR,
  R2_GEAR,
  R2_PULLEY
} r2_joint_type;

typedef struct r2_limits {
  double low, high;
} r2_limits;

typedef struct r2_motor {
  double speed;
  double max_effort; /* a torque, or on a slide or a winch a force */
} r2_motor;

typedef struct r2_spring {
  bool by_stiffness;           /* picks the second pair */
  double hertz, damping_ratio; /* for the two bodies' reduced mass */
  double stiffness, damping;
  bool has_target; /* otherwise the joint's zero, or its length */
  double target;
} r2_spring;

/* Which optional parts of an r2_joint_def are given. A part that the type does not have is an error, and one without
   its bit is ignored. r2_joint_def_set_limits and its like set both at once. */
typedef enum r2_joint_part {
  R2_JOINT_LIMITS = 1 << 0,
  R2_JOINT_MOTOR = 1 << 1,
  R2_JOINT_SPRING = 1 << 2,
  R2_JOINT_LENGTH = 1 << 3,
  R2_JOINT_TARGET = 1 << 4,
  R2_JOINT_MAX_FORCE = 1 << 5,
  R2_JOINT_MAX_TORQUE = 1 << 6,
  R2_JOINT_BREAK_FORCE = 1 << 7,
  R2_JOINT_BREAK_TORQUE = 1 << 8
} r2_joint_part;

/* Anchors and axes are in world space, as the bodies stand now. Each type reads only its own fields. */
typedef struct r2_joint_def {
  r2_joint_type type;        /* fixed */
  r2_body a, b;              /* fixed; an `a` of all zeros is the world */
  r2_vec axis;               /* fixed; prismatic, wheel */
  r2_vec anchor;             /* revolute, prismatic, wheel, weld, mouse */
  r2_vec anchor_a, anchor_b; /* distance, rope, pulley */
  r2_vec ground_a, ground_b; /* pulley */
  double ratio;              /* gear, pulley */
  r2_vec velocity;           /* motor */
  double angular_velocity;   /* motor */
  bool collide_connected;
  unsigned parts; /* r2_joint_part bits, for the fields below */
  r2_limits limits;
  r2_motor motor;
  r2_spring spring;
  double length; /* distance, rope */
  r2_vec target; /* mouse */
  double max_force, max_torque, break_force, break_torque;
  void *data;
  bool disabled;        /* it holds nothing, and lets its bodies collide */
  bool has_two_anchors; /* revolute, prismatic, wheel, weld: it is made from anchor_a and anchor_b, not anchor */
  bool has_reference_angle, has_offset;
  double reference_angle;    /* revolute, prismatic, weld: b's angle less a's at the joint's zero */
  r2_pose offset;            /* motor: drives b to this pose in a's frame, in place of a velocity */
  r2_joint joint_a, joint_b; /* fixed; gear: two revolute or prismatic joints, in place of a and b */
} r2_joint_def;

/* A joint of that type with none of its optional parts, and no bodies yet. */
R2_API r2_joint_def r2_default_joint_def(r2_joint_type type);
/* Each gives a definition one part, together with its bit of `parts`, or with NULL takes it away. */
R2_API void r2_joint_def_set_limits(r2_joint_def *def, const r2_limits *limits);
R2_API void r2_joint_def_set_motor(r2_joint_def *def, const r2_motor *motor);
R2_API void r2_joint_def_set_spring(r2_joint_def *def, const r2_spring *spring);
/* Likewise. */
R2_API void r2_joint_def_set_length(r2_joint_def *def, const double *length);
R2_API void r2_joint_def_set_target(r2_joint_def *def, const r2_vec *target);
/* Likewise, for a mouse or motor joint. */
R2_API void r2_joint_def_set_max_force(r2_joint_def *def, const double *max_force);
R2_API void r2_joint_def_set_max_torque(r2_joint_def *def, const double *max_torque);
/* Likewise. A greater reaction destroys the joint. */
R2_API void r2_joint_def_set_break_force(r2_joint_def *def, const double *break_force);
R2_API void r2_joint_def_set_break_torque(r2_joint_def *def, const double *break_torque);
/* Wakes both bodies. `joint` may be NULL. */
R2_API r2_status r2_world_add_joint(r2_world *world, const r2_joint_def *def, r2_joint *joint);
/* Wakes both bodies, and destroys any gear over it. Harmless twice. */
R2_API void r2_joint_destroy(r2_joint joint);
/* Whether it exists. A restore can bring it back. */
R2_API bool r2_joint_valid(r2_joint joint);

/* A serial number, as for a body. */
R2_API r2_status r2_joint_id(r2_joint joint, uint64_t *id);
/* Every option as it stands now, with the defaults filled in. */
R2_API r2_status r2_joint_options(r2_joint joint, r2_joint_def *options);
/* Takes the result of r2_joint_options with some fields changed, applies those, and wakes both bodies. Read
   it just before: anchors and axes are in world space, so once a body has moved, old ones count as changes. */
R2_API r2_status r2_joint_set_options(r2_joint joint, const r2_joint_def *options);
/* The program's own pointer. The engine never follows it. */
R2_API r2_status r2_joint_data(r2_joint joint, void **data);
R2_API r2_status r2_joint_set_data(r2_joint joint, void *data);
/* A quick way to change only the speed of a motor that is on. */
R2_API r2_status r2_joint_set_motor_speed(r2_joint joint, double speed);
R2_API r2_status r2_joint_reaction(r2_joint joint, r2_vec *force,
                                   double *torque); /* on b, as the mean over the last step */
/* The force or torque of its motor, as the mean over the last step; 0 while that is off. */
R2_API r2_status r2_joint_motor_effort(r2_joint joint, double *effort);
/* In world space, as the bodies stand now. */
R2_API r2_status r2_joint_anchors(r2_joint joint, r2_vec *anchor_a, r2_vec *anchor_b);
/* b's angle relative to a, since the joint was made; the distance along its axis or between its anchors; and the rate
   of the angle, or of the translation where it has no angle. Each is an error for a type that lacks it. */
R2_API r2_status r2_joint_angle(r2_joint joint, double *angle);
R2_API r2_status r2_joint_translation(r2_joint joint, double *translation);
R2_API r2_status r2_joint_speed(r2_joint joint, double *speed);

#ifdef __cplusplus
}
#endif

#endif
