/* Uses the installed C library: a ball falls for a second. */
#include <math.h>
#include <rigid2d.h>

int main(void) {
  r2_world_def world_def = r2_default_world_def();
  r2_body_def body_def = r2_default_body_def();
  r2_world *world = NULL;
  r2_body ball;
  r2_vec velocity = {0, 0};
  world_def.gravity.y = -10;
  if (r2_world_create(&world_def, &world, NULL) || r2_world_add_body(world, &body_def, NULL, &ball)) return 1;
  for (int i = 0; i < 60; i++) r2_world_step(world, 1.0 / 60);
  r2_body_velocity(ball, &velocity);
  r2_world_destroy(world);
  return fabs(velocity.y + 10) < 1e-3 ? 0 : 1;
}
