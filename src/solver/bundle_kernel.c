/* Hands each run of bundles to the kernel of its kind. */
#include "solver/passes.h"

void KERNEL(r2i_sweep_bundles)(void *context, int begin, int end, int worker) {
  (void)worker;
  const Sweep *sweep = context;
  for (Bundle *bundle = sweep->bundles + begin, *last = sweep->bundles + end; bundle < last;)
    bundle = KERNEL(r2i_sweep_contacts)(sweep->workspace, sweep->pass, bundle, last);
}
