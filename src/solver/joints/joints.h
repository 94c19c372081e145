/* The solver's way into the joint kernels. */
#pragma once

#include "base/cpu.h"
#include "solver/solver.h"

enum { ANY_DRIVE = R2_JOINT_LIMITS | R2_JOINT_MOTOR | R2_JOINT_SPRING };

typedef struct JointKernel {
  int row_count, undriven_row_count; /* of a bundle, in Lanes; the second where no member has ANY_DRIVE */
  /* One pass over a run of bundles of this type. */
  void (*run)(const Workspace *work, const Bundle *first, const Bundle *end, Pass pass);
} JointKernel;

DECLARE_KERNEL(JointKernel, r2i_revolute, (void));
DECLARE_KERNEL(JointKernel, r2i_prismatic, (void));
DECLARE_KERNEL(JointKernel, r2i_wheel, (void));
DECLARE_KERNEL(JointKernel, r2i_distance, (void));
DECLARE_KERNEL(JointKernel, r2i_rope, (void));
DECLARE_KERNEL(JointKernel, r2i_weld, (void));
DECLARE_KERNEL(JointKernel, r2i_mouse, (void));
DECLARE_KERNEL(JointKernel, r2i_motor, (void));
DECLARE_KERNEL(JointKernel, r2i_gear, (void));
DECLARE_KERNEL(JointKernel, r2i_pulley, (void));

JointKernel r2i_joint_kernel(Backend backend, r2_joint_type type);

/* Fills Workspace.poses. A RangeTask: the context is the Workspace, and the items are slots. */
DECLARE_KERNEL(void, r2i_pose_bodies, (void *context, int begin, int end, int worker));
