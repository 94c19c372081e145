/* The solver's way into the joint kernels. */
#pragma once

#include "base/cpu.h"
#include "solver/solver.h"

typedef struct JointKernel {
  int row_count, undriven_row_count; /* of a bundle, in Lanes; the second where no member has JOINT_DRIVES */
  /* One pass over a run of bundles of this type. */
  void (*run)(const Workspace *work, const Bundle *first, const Bundle *end, Pass pass);
} JointKernel;

#define ROW(type, name, traits) DECLARE_KERNEL(JointKernel, r2i_##name, (void));
FOR_EACH_JOINT_TYPE(ROW)
#undef ROW

JointKernel r2i_joint_kernel(Backend backend, r2_joint_type type);

/* Fills Workspace.poses. A RangeTask: the context is the Workspace, and the items are slots. */
DECLARE_KERNEL(void, r2i_pose_bodies, (void *context, int begin, int end, int worker));
