/* Hands each run of bundles to the kernel of its kind. */
#include "solver/joints/joints.h"
#include "solver/passes.h"

/* Does bundles from `first` for as long as they are of its type, and returns the next. */
static Bundle *sweep_joints(const Workspace *workspace, Pass pass, Bundle *first, const Bundle *last) {
  Bundle *end = first + 1;
  while (end < last && end->kind == first->kind) end++;
  r2i_joint_kernel(workspace->world->backend, (r2_joint_type)(first->kind - BUNDLE_JOINTS))
      .run(workspace, first, end, pass);
  return end;
}

void KERNEL(r2i_sweep_bundles)(void *context, int begin, int end, int worker) {
  (void)worker;
  const Sweep *sweep = context;
  for (Bundle *bundle = sweep->bundles + begin, *last = sweep->bundles + end; bundle < last;)
    bundle = bundle->kind >= BUNDLE_JOINTS ? sweep_joints(sweep->workspace, sweep->pass, bundle, last)
                                           : KERNEL(r2i_sweep_contacts)(sweep->workspace, sweep->pass, bundle, last);
}
