/* Hands each run of bundles to the kernel of its kind. */
#include "solver/joints/joints.h"
#include "solver/passes.h"

/* Does bundles from `first` for as long as they are of its type, and returns the next. */
static Bundle *pass_over_joints(const Workspace *workspace, Pass pass, Bundle *first, const Bundle *last) {
  Bundle *end = first + 1;
  while (end < last && end->kind == first->kind) end++;
  r2i_joint_kernel(workspace->world->backend, (r2_joint_type)(first->kind - BUNDLE_JOINTS))
      .run(workspace, first, end, pass);
  return end;
}

void KERNEL(r2i_pass_over_bundles)(void *context, int begin, int end, int worker) {
  (void)worker;
  const PassContext *pass_context = context;
  for (Bundle *bundle = pass_context->bundles + begin, *last = pass_context->bundles + end; bundle < last;)
    bundle = bundle->kind >= BUNDLE_JOINTS
                 ? pass_over_joints(pass_context->workspace, pass_context->pass, bundle, last)
                 : KERNEL(r2i_pass_over_contacts)(pass_context->workspace, pass_context->pass, bundle, last);
}
