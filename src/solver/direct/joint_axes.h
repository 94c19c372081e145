/* A joint has up to three axes: coordinates of its two bodies, each with a position and a Jacobian. */
#pragma once

#include "solver/direct/direct.h"

typedef struct EndPose {
  Vec center, arm;
  Twist moved; /* these two: since the step began */
  Rotation turned;
} EndPose;

typedef struct Axis {
  Twist jacobian[2];
  double position;
} Axis;

/* The third axis is the angle for all that have one, and is found for every joint. */
enum { ANGLE = 2 };

typedef void AxisFinder(const JointFrame *frame, const EndPose ends[2], Axis axes[MAX_AXES]);

static inline Vec anchor_of(const EndPose *end) { return vec_add(end->center, end->arm); }

enum RowTrait {
  FREED_BY_DRIVE = 1 << 0, /* a spring, limits or a winch take the place of its last lock */
  HAS_LENGTH = 1 << 1,     /* its first axis is at rest at the joint's length */
  GOES_SLACK = 1 << 2,     /* that length is only an upper limit */
  SWINGS = 1 << 3,         /* its second axis is across a span, which tension holds straight */
  SLIDES = 1 << 4,         /* its first two axes turn with a */
  PULLS = 1 << 5           /* its first two axes are a motor of bounded force */
};

typedef struct JointKind {
  AxisFinder *find_axes;
  int lock_count;
  uint8_t locks[MAX_AXES]; /* the axis of each of the joint's lock_forces */
  uint8_t free_axis;       /* of its limits and its spring */
  uint8_t motor_axis;
  uint8_t traits;
} JointKind;

extern const JointKind r2i_joint_kinds[];

/* A gear over joints has one axis, over four bodies. Its carriers' part of the Jacobian is in this one. */
enum { CARRIERS = 0 };

JointFrame r2i_joint_frame(const r2_world *world, const Joint *joint, double dt);
/* At `elapsed` seconds into the step, with the nodes where their `moved` and `turned` say. */
void r2i_find_axes(const Cluster *cluster, int joint, double elapsed, EndPose ends[2], Axis axes[MAX_AXES]);
