/* The types of joint, and what each has. The core's checks, the solver's choice of kernel, the binding's options and
   the random tests all follow this table. */
#pragma once

#include "rigid2d.h"

/* A type's traits are the r2_joint_part bits that it accepts, and these. */
enum JointTrait {
  JOINT_ANCHOR = 1 << 16,      /* one point */
  JOINT_TWO_ANCHORS = 1 << 17, /* a point on each body; with JOINT_ANCHOR too, either form may be given */
  JOINT_AXIS = 1 << 18,
  JOINT_GROUNDS = 1 << 19, /* two points fixed in the world */
  JOINT_RATIO = 1 << 20,
  JOINT_NEEDS_RATIO = 1 << 21, /* a script must give it */
  JOINT_VELOCITY = 1 << 22,    /* `velocity`, `angular_velocity` and `offset` */
  JOINT_ANGLE = 1 << 23,       /* r2_joint_angle answers, and a motor turns it; without this, a motor slides it */
  JOINT_TRANSLATION = 1 << 24, /* r2_joint_translation answers */
  JOINT_REFERENCE_ANGLE = 1 << 25,
  JOINT_OVER_JOINTS = 1 << 26, /* it may tie two joints, in place of two bodies */

  /* Sets. */
  JOINT_DRIVES = R2_JOINT_LIMITS | R2_JOINT_MOTOR | R2_JOINT_SPRING,
  JOINT_PINNED = JOINT_ANCHOR | JOINT_TWO_ANCHORS,
  JOINT_COMMON_PARTS = R2_JOINT_BREAK_FORCE | R2_JOINT_BREAK_TORQUE /* every type has these too */
};

/* ROW(its r2_joint_type, its name in Lua and in solver/joints/NAME_kernel.c, its traits), in the
   enumeration's order. */
#define FOR_EACH_JOINT_TYPE(ROW) \
  ROW(R2_REVOLUTE, revolute, JOINT_PINNED | JOINT_REFERENCE_ANGLE | JOINT_ANGLE | JOINT_DRIVES) \
  ROW(R2_PRISMATIC, prismatic, JOINT_PINNED | JOINT_REFERENCE_ANGLE | JOINT_AXIS | JOINT_TRANSLATION | JOINT_DRIVES) \
  ROW(R2_WHEEL, wheel, JOINT_PINNED | JOINT_AXIS | JOINT_ANGLE | JOINT_TRANSLATION | JOINT_DRIVES) \
  ROW(R2_DISTANCE, distance, JOINT_TWO_ANCHORS | JOINT_TRANSLATION | R2_JOINT_LENGTH | JOINT_DRIVES) \
  ROW(R2_ROPE, rope, JOINT_TWO_ANCHORS | JOINT_TRANSLATION | R2_JOINT_LENGTH | R2_JOINT_MOTOR) \
  ROW(R2_WELD, weld, JOINT_PINNED | JOINT_REFERENCE_ANGLE | JOINT_ANGLE | R2_JOINT_SPRING) \
  ROW(R2_MOUSE, mouse, JOINT_ANCHOR | R2_JOINT_SPRING | R2_JOINT_TARGET | R2_JOINT_MAX_FORCE) \
  ROW(R2_MOTOR, motor, JOINT_VELOCITY | JOINT_ANGLE | R2_JOINT_MAX_FORCE | R2_JOINT_MAX_TORQUE) \
  ROW(R2_GEAR, gear, JOINT_RATIO | JOINT_NEEDS_RATIO | JOINT_ANGLE | JOINT_OVER_JOINTS) \
  ROW(R2_PULLEY, pulley, JOINT_TWO_ANCHORS | JOINT_GROUNDS | JOINT_RATIO)

#define ROW(type, name, traits) PLACE_OF_##type,
enum { FOR_EACH_JOINT_TYPE(ROW) JOINT_TYPE_COUNT };
#undef ROW

#define ROW(type, name, traits) _Static_assert((int)(type) == PLACE_OF_##type, "the rows follow r2_joint_type");
FOR_EACH_JOINT_TYPE(ROW)
#undef ROW

static inline unsigned joint_traits(unsigned type) {
#define ROW(type, name, traits) (traits) | JOINT_COMMON_PARTS,
  static const unsigned all[] = {FOR_EACH_JOINT_TYPE(ROW)};
#undef ROW
  return all[type];
}

/* Whether the type has any of these traits. */
static inline bool joint_has(unsigned type, unsigned traits) { return joint_traits(type) & traits; }

/* For messages, as in "a weld joint". */
static inline const char *joint_title(unsigned type) {
#define ROW(type, name, traits) "a " #name " joint",
  static const char *const titles[] = {FOR_EACH_JOINT_TYPE(ROW)};
#undef ROW
  return titles[type];
}
