#include "collision/shapes.h"
#include "shape_samples.h"

/* How far b's piece lies beyond a's along a direction. The distance is the greatest of these. */
static double separation_along(const Piece *a, Frame frame_a, const Piece *b, Frame frame_b, Vec normal) {
  double least = DBL_MAX;
  for (int i = 0; i < a->count; i++)
    for (int j = 0; j < b->count; j++)
      least =
          min_d(least, vec_dot(vec_sub(to_world(frame_b, b->corners[j]), to_world(frame_a, a->corners[i])), normal));
  return least - a->exact_radius - b->exact_radius;
}

static double best_of_faces(const Piece *a, Frame frame_a, const Piece *b, Frame frame_b) {
  double best = -DBL_MAX;
  for (int i = 0; i < a->count && a->count > 1; i++) {
    Vec normal = vec_unit(vec_right(vec_sub(a->corners[next_corner(a, i)], a->corners[i])));
    best = max_d(best, separation_along(a, frame_a, b, frame_b, rotate(frame_a.rotation, normal)));
  }
  return best;
}

/* The separation along the normal is a lower bound; two points that far apart, or the faces, give the upper one. */
static void a_separation_proves_itself(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 1; round < 20000; round++) {
    r2_shape *shape_a = next_convex_shape(&seed), *shape_b = next_convex_shape(&seed);
    const Piece *a = shape_piece(shape_a, 0), *b = shape_piece(shape_b, 0);
    Frame frame_a = next_frame(&seed, 1.5), frame_b = next_frame(&seed, 1.5);
    Separation separation = piece_separation(a, frame_a, b, frame_b);
    assert_near(vec_length(separation.normal), 1, 1e-14);
    assert_near(separation_along(a, frame_a, b, frame_b, separation.normal), separation.distance, 1e-12);
    assert_near(distance_between(vec_add_scaled(separation.point_a, separation.normal, separation.distance),
                                 separation.point_b),
                0, 1e-12);
    assert_near(height_above_shape(shape_a, frame_a, separation.point_a), 0, 1e-9);
    assert_near(height_above_shape(shape_b, frame_b, separation.point_b), 0, 1e-9);
    assert_true(separation.distance >=
                max_d(best_of_faces(a, frame_a, b, frame_b), best_of_faces(b, frame_b, a, frame_a)) - 1e-12);
    Vec far = {1e7, -1e7};
    frame_a.origin = vec_add(frame_a.origin, far);
    frame_b.origin = vec_add(frame_b.origin, far);
    assert_near(piece_separation(a, frame_a, b, frame_b).distance, separation.distance, 4e-9);
    r2_shape_release(shape_a);
    r2_shape_release(shape_b);
  }
}

static void large_polygons_have_the_separation_of_their_circles(void **state) {
  (void)state;
  enum { CORNERS = 5000 };
  static Vec points[CORNERS];
  uint64_t seed = 5;
  fill_star(points, CORNERS, 1, 1, &seed);
  r2_shape *disc = made(points_def(R2_POLYGON, points, CORNERS));
  for (int round = 0; round < 200; round++) {
    Frame frame_a = next_frame(&seed, 1.5), frame_b = next_frame(&seed, 1.5);
    Separation separation = piece_separation(shape_piece(disc, 0), frame_a, shape_piece(disc, 0), frame_b);
    assert_near(separation.distance, distance_between(frame_a.origin, frame_b.origin) - 2,
                2 * (1 - cos(PI / CORNERS)) + 1e-12);
  }
  r2_shape_release(disc);
}

static void a_speck_above_a_long_face_gets_its_normal(void **state) {
  (void)state;
  r2_shape *ground = made(sized_def(R2_BOX, 2e6, 1, 0)), *speck = made(sized_def(R2_BOX, 1e-3, 1e-3, 0));
  for (uint64_t round = 0, seed = 2; round < 2000; round++) {
    Frame base = frame_at(vec(0, 0), next_between(&seed, 0, 7));
    double height = next_between(&seed, -1e-4, 1e-4);
    Frame above = {to_world(base, vec(next_between(&seed, -1e6, 1e6), 0.5005 + height)), base.rotation};
    Separation separation = piece_separation(shape_piece(ground, 0), base, shape_piece(speck, 0), above);
    assert_near(separation.distance, height, 2e-9);
    assert_near(unrotate(base.rotation, separation.normal).x, 0, 1e-9);
  }
  r2_shape_release(ground);
  r2_shape_release(speck);
}

static void touching_is_not_overlapping(void **state) {
  (void)state;
  r2_shape *box = made(sized_def(R2_BOX, 0.1, 0.1, 0)), *steps = made(tiles_def((uint8_t[]){1, 1, 1, 0}, 2, 2, 1));
  for (int i = 0; i < 100; i++) {
    Solid solid = {box, frame_at(vec(i * 0.1, 0), 0)};
    assert_false(r2i_shapes_overlap(solid, (Solid){box, frame_at(vec((i + 1) * 0.1, 0.03), 0)}));
    assert_true(r2i_shapes_overlap(solid, (Solid){box, frame_at(vec((i + 1) * 0.1 - 1e-10, 0.03), 0)}));
  }
  Probe probe;
  Solid tiles = {steps, IDENTITY_FRAME};
  assert_false(r2i_shapes_overlap(r2i_probe(&probe, (r2_aabb){{1, 1}, {2, 2}}), tiles));
  assert_false(r2i_shapes_overlap(r2i_probe(&probe, (r2_aabb){{1.5, 1}, {1.5, 1}}), tiles));
  assert_true(r2i_shapes_overlap(r2i_probe(&probe, (r2_aabb){{0.5, 1}, {0.5, 1}}), tiles));
  r2_shape_release(box);
  r2_shape_release(steps);
}

static void whole_shapes_agree_with_every_pair_of_pieces(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 3; round < 2000; round++) {
    r2_shape *shape_a = next_shape(&seed), *shape_b = next_terrain(&seed);
    Solid a = {shape_a, next_frame(&seed, 6)}, b = {shape_b, next_frame(&seed, 2)};
    double least = DBL_MAX;
    for (int i = 0; i < shape_a->piece_count; i++)
      for (int j = 0; j < shape_b->piece_count; j++)
        least =
            min_d(least, piece_separation(shape_piece(shape_a, i), a.frame, shape_piece(shape_b, j), b.frame).distance);
    Separation separation;
    assert_true(r2i_shapes_separation(a, b, DBL_MAX, &separation));
    assert_near(separation.distance, least, 0);
    assert_true(r2i_shapes_separation(b, a, least + 1e-9, &separation));
    assert_false(r2i_shapes_separation(a, b, least - 1e-9, &separation));
    if (fabs(least) > 1e-12) assert_int_equal(r2i_shapes_overlap(a, b), least < 0);
    r2_shape_release(shape_a);
    r2_shape_release(shape_b);
  }
}

static void assert_collision_parts_them(const r2_shape *a, r2_transform at_a, const r2_shape *b, r2_transform at_b,
                                        r2_collision collision) {
  double size = at_a.scale;
  for (int i = 0; i < collision.point_count; i++) {
    Vec point = vec_scale(collision.points[i], 1 / size);
    double reach = collision.depth / size + 1e-5;
    assert_true(height_above_shape(a, frame_at(vec_scale(at_a.position, 1 / size), at_a.angle), point) <= reach);
    assert_true(height_above_shape(b, frame_at(vec_scale(at_b.position, 1 / size), at_b.angle), point) <= reach);
  }
  r2_separation separation;
  at_b.position = vec_add_scaled(at_b.position, collision.normal, collision.depth + size);
  assert_int_equal(r2_distance(a, &at_a, b, &at_b, &separation, NULL), R2_OK);
  assert_near(separation.distance, size, 1e-9 * size);
}

static void collide_agrees_with_distance_at_any_size(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 4; round < 9000; round++) {
    r2_shape *a = next_convex_shape(&seed), *b = next_convex_shape(&seed);
    double size = (double[]){1, 1e-4, 1e8}[round % 3];
    r2_transform at_a = next_pose(&seed, 1), at_b = next_pose(&seed, 1);
    at_a = (r2_transform){vec_scale(at_a.position, size), at_a.angle, size};
    at_b = (r2_transform){vec_scale(at_b.position, size), at_b.angle, size};
    r2_collision collision;
    r2_separation separation;
    assert_int_equal(r2_collide(a, &at_a, b, &at_b, &collision, NULL), R2_OK);
    assert_int_equal(r2_distance(a, &at_a, b, &at_b, &separation, NULL), R2_OK);
    assert_near(distance_between(separation.point_a, separation.point_b), separation.distance, 1e-12 * size);
    if (separation.distance > 0) assert_int_equal(collision.point_count, 0);
    if (collision.point_count > 0) assert_collision_parts_them(a, at_a, b, at_b, collision);
    r2_shape_release(a);
    r2_shape_release(b);
  }
}

static void boxes_meet_at_both_ends_of_their_shared_face(void **state) {
  (void)state;
  r2_shape *box = made(sized_def(R2_BOX, 2, 2, 0));
  r2_collision collision;
  assert_int_equal(r2_collide(box, NULL, box, &(r2_transform){{0.5, 1.9}, 0, 1}, &collision, NULL), R2_OK);
  assert_int_equal(collision.point_count, 2);
  assert_true(vec_equal(collision.normal, vec(0, 1)));
  assert_near(collision.depth, 0.1, 1e-15);
  assert_near(min_d(collision.points[0].x, collision.points[1].x), -0.5, 1e-6);
  assert_near(max_d(collision.points[0].x, collision.points[1].x), 1, 1e-6);
  assert_near(collision.points[0].y, 0.95, 1e-6);
  r2_shape_release(box);
}

static void a_seam_is_no_contact(void **state) {
  (void)state;
  /* The plank is 0.6 into the wall, and only 0.05 past the seam between its two rows. */
  r2_shape *wall = made(tiles_def((uint8_t[]){1, 1, 0, 1, 1, 1}, 2, 3, 2)), *plank = made(sized_def(R2_BOX, 2, 1, 0));
  r2_collision collision;
  assert_int_equal(r2_collide(wall, NULL, plank, &(r2_transform){{-0.4, 1.55}, 0, 1}, &collision, NULL), R2_OK);
  assert_true(vec_equal(collision.normal, vec(-1, 0)));
  assert_near(collision.depth, 0.6, 1e-15);
  r2_shape_release(wall);
  r2_shape_release(plank);
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_separation_proves_itself),
      cmocka_unit_test(large_polygons_have_the_separation_of_their_circles),
      cmocka_unit_test(a_speck_above_a_long_face_gets_its_normal),
      cmocka_unit_test(touching_is_not_overlapping),
      cmocka_unit_test(whole_shapes_agree_with_every_pair_of_pieces),
      cmocka_unit_test(collide_agrees_with_distance_at_any_size),
      cmocka_unit_test(boxes_meet_at_both_ends_of_their_shared_face),
      cmocka_unit_test(a_seam_is_no_contact),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
