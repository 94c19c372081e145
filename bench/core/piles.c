/* Times two piles through the C API alone, so that it builds wherever the core does. The hashes show that each build
   has done the same work. */
#include <inttypes.h>
#include <rigid2d.h>
#include <stdio.h>
#include <stdlib.h>
#include <time.h>

enum { STEPS = 300, RUNS = 3 };

static void check(r2_status status) {
  if (status != R2_OK) abort();
}

static void add(r2_world *world, r2_body_type type, const r2_shape *shape, double x, double y) {
  r2_body_def body = r2_default_body_def();
  r2_collider_def collider = r2_default_collider_def();
  body.type = type;
  body.position = (r2_vec){x, y};
  collider.shape = shape;
  r2_body added;
  check(r2_world_add_body(world, &body, &collider, &added));
}

static void add_pyramid(r2_world *world) {
  r2_shape *box;
  check(r2_shape_box(1, 1, &box, NULL));
  for (int row = 0; row < 100; row++)
    for (int column = row; column < 100; column++) add(world, R2_DYNAMIC, box, column - row / 2.0 - 49.5, row + 0.5);
  r2_shape_release(box);
}

static void add_balls(r2_world *world) {
  r2_shape *ball;
  check(r2_shape_circle(0.25, &ball, NULL));
  for (int row = 0; row < 62; row++)
    for (int column = 0; column < 160; column++)
      add(world, R2_DYNAMIC, ball, column * 0.6 - 48 + row % 7 * 0.05, 1 + row * 0.6);
  r2_shape_release(ball);
}

/* Returns milliseconds a step. */
static double play(void (*fill)(r2_world *), uint64_t *hash) {
  r2_world_def def = r2_default_world_def();
  def.gravity = (r2_vec){0, -10};
  def.can_sleep = false;
  r2_world *world;
  r2_shape *wall;
  check(r2_world_create(&def, &world, NULL));
  check(r2_shape_box(102, 102, &wall, NULL));
  for (int side = -1; side <= 1; side++) add(world, R2_STATIC, wall, 102 * side, side ? 51 : -51);
  r2_shape_release(wall);
  fill(world);
  clock_t start = clock();
  for (int i = 0; i < STEPS; i++) check(r2_world_step(world, 1.0 / 60));
  double ms = 1000.0 * (double)(clock() - start) / CLOCKS_PER_SEC / STEPS;
  check(r2_world_hash(world, hash));
  r2_world_destroy(world);
  return ms;
}

static void report(const char *name, void (*fill)(r2_world *)) {
  uint64_t hash;
  double best = play(fill, &hash);
  for (int i = 1; i < RUNS; i++) {
    double ms = play(fill, &hash);
    if (ms < best) best = ms;
  }
  printf("%-7s %-8s %6.2f ms a step, hash %016" PRIx64 "\n", r2_simd(), name, best, hash);
}

int main(void) {
  report("pyramid", add_pyramid);
  report("balls", add_balls);
  return 0;
}
