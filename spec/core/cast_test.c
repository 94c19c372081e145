#include "collision/ray.h"
#include "collision/shapes.h"
#include "shape_samples.h"

/* Sphere tracing: the first fraction at which the ray is all but on the surface, or more than 1. */
static double traced(const r2_shape *shape, Frame frame, Ray ray) {
  double fraction = 0, height = 1;
  while (fraction <= 1 && height > 1e-11) {
    height = height_above_shape(shape, frame, vec_add_scaled(ray.origin, ray.motion, fraction));
    fraction += height / vec_length(ray.motion);
  }
  return fraction;
}

static void rays_agree_with_sphere_tracing(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 1; round < 5000; round++) {
    r2_shape *shape = next_shape(&seed);
    Frame frame = next_frame(&seed, 1);
    Ray ray = {next_vec(&seed, 4), {0, 0}};
    ray.motion = vec_sub(next_vec(&seed, 2), ray.origin);
    RayHit hit = {0};
    double expected = height_above_shape(shape, frame, ray.origin) < 0 ? 2 : traced(shape, frame, ray);
    assert_int_equal(ray_hits_shape(shape, frame, ray, 1, &hit), expected <= 1);
    if (expected <= 1) {
      assert_near(hit.fraction, expected, 1e-7);
      Vec point = vec_add_scaled(ray.origin, ray.motion, hit.fraction);
      assert_near(height_above_shape(shape, frame, vec_add_scaled(point, hit.normal, 1e-6)), 1e-6, 1e-12);
      assert_true(vec_dot(hit.normal, ray.motion) < 0);
      assert_true(ray_hits_shape(shape, frame, ray, hit.fraction, &hit));
      assert_false(ray_hits_shape(shape, frame, ray, hit.fraction * 0.999, &hit));
    }
    r2_shape_release(shape);
  }
}

static void a_ray_at_a_shared_corner_hits_a_real_face(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 2; round < 100; round++) {
    Vec points[30];
    for (int i = 0; i < 30; i++) points[i] = vec(i, i % 29 == 0 ? -5 : next_below(&seed, 3));
    r2_shape *hills = made(points_def(round % 2 ? R2_OUTLINE : R2_CHAIN, points, 30));
    for (int i = 1; i < 29; i++) {
      RayHit hit = {0};
      assert_true(ray_hits_shape(hills, IDENTITY_FRAME, (Ray){{i, 8}, {0, -16}}, 1, &hit));
      assert_near(8 - 16 * hit.fraction, points[i].y, 1e-14);
      double before = vec_dot(hit.normal, vec_sub(points[i], points[i - 1]));
      assert_near(before * vec_dot(hit.normal, vec_sub(points[i], points[i + 1])), 0, 1e-13);
    }
    r2_shape_release(hills);
  }
  r2_shape *wall = made(tiles_def((uint8_t[]){1, 0, 1, 1, 1, 0}, 3, 2, 1));
  for (int i = 0; i < 4; i++) {
    RayHit hit = {0};
    double rise = i % 2 ? 1 : -1;
    assert_true(ray_hits_shape(wall, IDENTITY_FRAME, (Ray){{-1, (i < 2 ? 1 : 2) - rise}, {2, 2 * rise}}, 1, &hit));
    assert_true(hit.fraction == 0.5 && vec_equal(hit.normal, vec(-1, 0)));
  }
  r2_shape_release(wall);
}

static double distance_of(Solid a, Solid b) {
  Separation separation;
  assert_true(r2i_shapes_separation(a, b, DBL_MAX, &separation));
  return separation.distance;
}

static Solid shifted(Solid solid, Vec motion, double fraction) {
  solid.frame.origin = vec_add_scaled(solid.frame.origin, motion, fraction);
  return solid;
}

static void a_cast_stops_at_its_target_and_no_sooner(void **state) {
  (void)state;
  int hits = 0;
  for (uint64_t round = 0, seed = 3; round < 3000; round++) {
    r2_shape *shape_a = round % 16 ? next_convex_shape(&seed) : next_terrain(&seed), *shape_b = next_shape(&seed);
    Solid a = {shape_a, next_frame(&seed, 5)}, b = {shape_b, next_frame(&seed, 1)};
    Vec motion = vec_sub(next_pose(&seed, 2).position, a.frame.origin);
    double target = round % 2 ? 0.01 : 0;
    Impact impact = {.fraction = 1};
    if (distance_of(a, b) >= target) {
      if (r2i_cast_shape(a, motion, b, target, 1, (ImpactFilter){0}, &impact)) {
        hits++;
        assert_near(distance_of(shifted(a, motion, impact.fraction), b), target, 1e-10);
        assert_true(distance_of(shifted(a, motion, impact.fraction + 1e-6), b) <= target + 1e-5);
        assert_true(vec_dot(impact.separation.normal, motion) > 0);
        assert_near(height_above(shape_piece(shape_b, impact.piece_b), to_local(b.frame, impact.separation.point_b)), 0,
                    1e-9);
      }
      for (int i = 1; i <= 30; i++)
        assert_true(distance_of(shifted(a, motion, impact.fraction * i / 30), b) >= target - 1e-10);
    }
    r2_shape_release(shape_a);
    r2_shape_release(shape_b);
  }
  assert_in_range(hits, 1000, 3000);
}

static void a_slide_crosses_seams_and_stops_at_a_wall(void **state) {
  (void)state;
  r2_shape *room = made(POINTS_DEF(R2_CHAIN, {-20, 0}, {-3, 0}, {0, 0}, {2, 0}, {5, 0}, {20, 0}, {20, 9}));
  for (uint64_t round = 0, seed = 4; round < 4000; round++) {
    r2_shape *shape = made(sized_def(R2_BOX, 1, 2, next_below(&seed, 3) / 4.0));
    Frame frame = frame_at(next_vec(&seed, round % 4 < 2 ? 1 : 1e7), next_below(&seed, 2) * next_between(&seed, 0, 7));
    Solid ground = {room, frame}, body = {shape, {to_world(frame, vec(next_between(&seed, -9, 9), 3)), frame.rotation}};
    Vec down = rotate(frame.rotation, vec(0, -4)), along = rotate(frame.rotation, vec(40, 0));
    double skin = round % 2 ? 0.005 : 0;
    Impact impact;
    assert_true(r2i_cast_shape(body, down, ground, skin, 1, (ImpactFilter){0}, &impact));
    assert_near(unrotate(frame.rotation, impact.separation.normal).y, -1, 1e-12);
    body = shifted(body, down, impact.fraction);
    assert_true(r2i_cast_shape(body, down, ground, skin, 1, (ImpactFilter){0}, &impact) && impact.fraction == 0);
    assert_false(r2i_cast_shape(body, vec_neg(down), ground, skin, 1, (ImpactFilter){0}, &impact));
    assert_true(r2i_cast_shape(body, along, ground, skin, 1, (ImpactFilter){0}, &impact));
    assert_near(to_local(frame, shifted(body, along, impact.fraction).frame.origin).x, 19.5 - skin, 1e-8);
    assert_near(unrotate(frame.rotation, impact.separation.normal).y, 0, 1e-12);
    r2_shape_release(shape);
  }
  r2_shape_release(room);
}

static void parallel_segments_meet(void **state) {
  (void)state;
  r2_shape *line = made(POINTS_DEF(R2_CHAIN, {-1, 0}, {1, 0}));
  Impact impact;
  assert_true(r2i_cast_piece(shape_piece(line, 0), frame_at(vec(0.5, 1), 0), vec(0, -4), shape_piece(line, 0),
                             IDENTITY_FRAME, 0, 1, &impact));
  assert_near(impact.fraction, 0.25, 1e-14);
  assert_true(vec_equal(impact.separation.normal, vec(0, -1)));
  r2_shape_release(line);
}

static Path next_path(uint64_t *seed, const r2_shape *shape, double limit) {
  Path path = {next_vec(seed, limit), shape->centroid, next_between(seed, -4, 4), {0, 0}, 0};
  if (next_below(seed, 4)) path.delta_position = vec_sub(next_vec(seed, 3), path.center);
  path.turn = (double[]){0, 0.3, 3, 30}[next_below(seed, 4)];
  path.turn *= next_between(seed, -1, 1);
  return path;
}

static double distance_at(const r2_shape *a, const Path *path_a, const r2_shape *b, const Path *path_b,
                          double fraction) {
  return distance_of((Solid){a, path_frame(path_a, fraction)}, (Solid){b, path_frame(path_b, fraction)});
}

static void a_sweep_agrees_with_small_steps(void **state) {
  (void)state;
  int hits = 0;
  for (uint64_t round = 0, seed = 5; round < 1500; round++) {
    r2_shape *a = next_convex_shape(&seed), *b = next_shape(&seed);
    Path path_a = next_path(&seed, a, 8), path_b = next_path(&seed, b, 2);
    Approach approach = {(double[]){0.005, 0, -0.005}[round % 3], 0.001};
    Impact impact = {.fraction = 1};
    if (distance_at(a, &path_a, b, &path_b, 0) > 0.01) {
      if (r2i_sweep_shapes(a, &path_a, b, &path_b, approach, 1, (ImpactFilter){0}, &impact)) {
        hits++;
        assert_near(distance_at(a, &path_a, b, &path_b, impact.fraction), approach.target + 0.0005, 0.0005 + 1e-12);
      }
      for (int i = 1; i <= 150; i++)
        assert_true(distance_at(a, &path_a, b, &path_b, impact.fraction * i / 150) >= approach.target - 1e-12);
    }
    r2_shape_release(a);
    r2_shape_release(b);
  }
  assert_in_range(hits, 500, 1500);
}

/* With a bound on speed alone, each of these would use up its steps and stop early. */
static void sliding_and_rolling_just_clear_of_the_target_is_no_impact(void **state) {
  (void)state;
  r2_shape *ground = made(sized_def(R2_BOX, 1000, 2, 0));
  Path still = {.center = {1e7, -1}};
  for (int round = 0; round < 2; round++) {
    r2_shape *shape = made(sized_def(R2_BOX, 1, 1, round * 0.5));
    Path path = {.center = {1e7, 0.5002}, .delta_position = {100, 0}, .turn = round * -200};
    Impact impact;
    assert_false(r2i_sweep_pieces(shape_piece(shape, 0), &path, shape_piece(ground, 0), &still, (Approach){0, 1e-4}, 1,
                                  &impact));
    path = (Path){.center = {1e7, sqrt(0.5) + 0.0002}, .delta_position = {100, 0}, .turn = 5000};
    assert_false(r2i_sweep_pieces(shape_piece(ground, 0), &still, shape_piece(shape, 0), &path, (Approach){0, 1e-4}, 1,
                                  &impact));
    r2_shape_release(shape);
  }
  r2_shape_release(ground);
}

static bool is_past_first_link(void *context, const Impact *impact) {
  (void)context;
  return impact->piece_b > 0;
}

static void a_filter_passes_over_impacts(void **state) {
  (void)state;
  r2_shape *fence = made(POINTS_DEF(R2_CHAIN, {2, -5}, {2, 5}, {6, 5}, {6, -5})),
           *ball = made(sized_def(R2_CIRCLE, 0, 0, 1));
  ImpactFilter filter = {is_past_first_link, NULL};
  Impact impact;
  assert_true(
      r2i_cast_shape((Solid){ball, IDENTITY_FRAME}, vec(10, 0), (Solid){fence, IDENTITY_FRAME}, 0, 1, filter, &impact));
  assert_near(impact.fraction, 0.5, 1e-14);
  assert_true(r2i_sweep_shapes(ball, &(Path){.delta_position = {10, 0}}, fence, &(Path){0}, (Approach){0, 1e-6}, 1,
                               filter, &impact));
  assert_near(impact.fraction, 0.5, 1e-7);
  r2_shape_release(fence);
  r2_shape_release(ball);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(rays_agree_with_sphere_tracing),
      cmocka_unit_test(a_ray_at_a_shared_corner_hits_a_real_face),
      cmocka_unit_test(a_cast_stops_at_its_target_and_no_sooner),
      cmocka_unit_test(a_slide_crosses_seams_and_stops_at_a_wall),
      cmocka_unit_test(parallel_segments_meet),
      cmocka_unit_test(a_sweep_agrees_with_small_steps),
      cmocka_unit_test(sliding_and_rolling_just_clear_of_the_target_is_no_impact),
      cmocka_unit_test(a_filter_passes_over_impacts),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
