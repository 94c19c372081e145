#include "solver/joints/joints.h"

JointKernel r2i_joint_kernel(Backend backend, r2_joint_type type) {
  switch (type) {
#define ROW(type, name, traits) \
  case type: return CALL_KERNEL(backend, r2i_##name)();
    FOR_EACH_JOINT_TYPE(ROW)
#undef ROW
  }
  R2_ASSERT(!"a type of joint has no kernel");
  return (JointKernel){0};
}
