#include "solver/joints/joints.h"

JointKernel r2i_joint_kernel(Backend backend, r2_joint_type type) {
  switch (type) {
  case R2_REVOLUTE: return CALL_KERNEL(backend, r2i_revolute)();
  case R2_PRISMATIC: return CALL_KERNEL(backend, r2i_prismatic)();
  case R2_WHEEL: return CALL_KERNEL(backend, r2i_wheel)();
  case R2_DISTANCE: return CALL_KERNEL(backend, r2i_distance)();
  case R2_ROPE: return CALL_KERNEL(backend, r2i_rope)();
  case R2_WELD: return CALL_KERNEL(backend, r2i_weld)();
  case R2_MOUSE: return CALL_KERNEL(backend, r2i_mouse)();
  case R2_MOTOR: return CALL_KERNEL(backend, r2i_motor)();
  case R2_GEAR: return CALL_KERNEL(backend, r2i_gear)();
  case R2_PULLEY: return CALL_KERNEL(backend, r2i_pulley)();
  }
  R2_ASSERT(!"a type of joint has no kernel");
  return (JointKernel){0};
}
