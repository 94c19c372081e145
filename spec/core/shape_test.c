#include "shape/orientation.h"
#include "shape_samples.h"

static void assert_mass(r2_shape_def def, double density, r2_mass_properties expected, double tolerance) {
  r2_shape *shape = made(def);
  r2_mass_properties found;
  assert_int_equal(r2_shape_mass_properties(shape, density, &found, NULL), R2_OK);
  assert_near(found.mass, expected.mass, tolerance * expected.mass);
  assert_near(found.inertia, expected.inertia, tolerance * expected.inertia);
  assert_near(distance_between(found.centroid, expected.centroid), 0, tolerance * (1 + vec_length(expected.centroid)));
  r2_shape_release(shape);
}

static void mass_has_its_closed_forms(void **state) {
  (void)state;
  r2_mass_properties box = {1, 20.0 / 12, {0, 0}}, triangle = {6, 25.0 / 3, {4.0 / 3, 1}};
  assert_mass(sized_def(R2_CIRCLE, 0, 0, 3), 2, (r2_mass_properties){18 * PI, 81 * PI, {0, 0}}, 1e-14);
  assert_mass(sized_def(R2_BOX, 6, 6, 3), 2, (r2_mass_properties){18 * PI, 81 * PI, {0, 0}}, 1e-14);
  assert_mass(sized_def(R2_BOX, 2, 4, 0), 1.0 / 8, box, 1e-14);
  assert_mass(POINTS_DEF(R2_POLYGON, {1, 2}, {-1, -2}, {1, -2}, {-1, 2}), 1.0 / 8, box, 1e-14);
  assert_mass(POINTS_DEF(R2_POLYGON, {0, 0}, {4, 0}, {0, 3}), 1, triangle, 1e-14);
  assert_mass(POINTS_DEF(R2_POLYGON, {0, 0}, {0, 3}, {4, 0}, {0, 0}), 1, triangle, 1e-14);
  r2_shape_def scaled = sized_def(R2_BOX, 2, 2, 0);
  scaled.transform.scale = 64;
  assert_mass(scaled, 1, (r2_mass_properties){16384, 16384.0 * 16384 / 6, {0, 0}}, 1e-14);
}

static void a_segment_turns_like_a_rod(void **state) {
  (void)state;
  r2_shape *chain = made(POINTS_DEF(R2_CHAIN, {0, 0}, {1, 0}, {1, 0}, {6, 0}));
  double inertia;
  assert_int_equal(r2_shape_inertia(chain, 2, &inertia, NULL), R2_OK);
  assert_near(inertia, 2 * 36.0 / 12, 1e-14);
  assert_near(r2_shape_centroid(chain).x, 3, 1e-14);
  assert_true(r2_shape_area(chain) == 0);
  assert_int_equal(r2_shape_vertex_count(chain), 3);
  r2_shape_release(chain);
}

static void nearly_collinear_points_do_no_harm(void **state) {
  (void)state;
  const Vec ring[] = {{-8.47001934, 0.545583606}, {-7.67808914, 0.658928633}, {-7.08414173, 0.743937373},
                      {-7.36750412, 2.72376204},  {-9.34732914, 2.44039965},  {-9.06396675, 0.460574865}};
  for (int first = 0; first < 6; first++) {
    Vec points[6];
    for (int i = 0; i < 6; i++) points[i] = ring[(first + i) % 6];
    r2_shape_def def = points_def(R2_POLYGON, points, 6);
    assert_mass(def, 1, (r2_mass_properties){4.000001, 2.666668, {-8.215735, 1.592168}}, 1e-6);
    r2_shape *square = made(def);
    assert_int_equal(r2_shape_vertex_count(square), 4);
    r2_shape_release(square);
  }
}

static void a_small_polygon_far_out_keeps_its_inertia(void **state) {
  (void)state;
  r2_shape *shape = made(POINTS_DEF(R2_POLYGON, {1125.6969, -4}, {1126.17114, -4}, {1126.39758, -3.56634521},
                                    {1126.1156, -3.50019836}, {1125.86841, -3.48608398}));
  assert_near(shape->area, 0.2518709, 5e-8);
  assert_near(shape->area * shape->unit_inertia, 0.0110989, 5e-8);
  r2_shape_release(shape);
}

/* Slices the shape into rows, finds each row's ends by bisection, and integrates along it exactly. */
static double edge_between(const Piece *piece, Vec inside, double outside_x) {
  for (int i = 0; i < 32; i++) {
    Vec middle = vec((inside.x + outside_x) / 2, inside.y);
    if (height_above(piece, middle) <= 0)
      inside = middle;
    else
      outside_x = middle.x;
  }
  return inside.x;
}

static Vec extreme_point(const Piece *piece, double upward) {
  Vec best = piece->corners[0];
  for (int i = 1; i < piece->count; i++)
    if ((piece->corners[i].y - best.y) * upward > 0) best = piece->corners[i];
  return vec(best.x, best.y + upward * piece->exact_radius);
}

static r2_mass_properties integrated(const Piece *piece) {
  enum { ROWS = 400 };
  Vec bottom = extreme_point(piece, -1), top = extreme_point(piece, 1), first = {0, 0};
  double area = 0, second = 0, height = (top.y - bottom.y) / ROWS;
  for (int row = 0; row < ROWS; row++) {
    Vec inside = vec_lerp(bottom, top, (row + 0.5) / ROWS);
    double left = edge_between(piece, inside, -4), right = edge_between(piece, inside, 4),
           slice = (right - left) * height;
    Vec middle = vec((left + right) / 2, inside.y);
    area += slice;
    first = vec_add_scaled(first, middle, slice);
    second += slice * (vec_dot(middle, middle) + (right - left) * (right - left) / 12);
  }
  return (r2_mass_properties){area, second - vec_dot(first, first) / area, vec_scale(first, 1 / area)};
}

static void mass_matches_numerical_integration(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 1; round < 80; round++) {
    r2_shape *shape = next_convex_shape(&seed);
    if (shape->area > 0) assert_mass(shape->def, 1, integrated(shape_piece(shape, 0)), 5e-4);
    r2_shape_release(shape);
  }
}

static void bad_shapes_are_refused_with_the_cause(void **state) {
  (void)state;
  assert_refused(POINTS_DEF(R2_POLYGON, {0, 0}, {10, 10}, {5, 5}, {3, 3}), R2_INVALID, "collinear");
  assert_refused(POINTS_DEF(R2_POLYGON, {0, 0}, {1, 1}), R2_INVALID, "has 2 points, but needs at least 3");
  assert_refused(POINTS_DEF(R2_HULL, {1, 2}, {1, 2}, {1, 2}), R2_INVALID, "all the same point, (1, 2)");
  assert_refused(POINTS_DEF(R2_POLYGON, {0, 0}, {NAN, 1}, {1, 0}), R2_INVALID, "point 2 of points is (NaN, 1)");
  assert_refused(POINTS_DEF(R2_POLYGON, {0, 0}, {4, 0}, {1, 1}, {0, 4}), R2_INVALID,
                 "use outline for a concave shape, or hull");
  assert_refused(POINTS_DEF(R2_POLYGON, {0, 0}, {1e-8, 0}, {0, 1e-8}), R2_INVALID, "must be at least 1e-06");
  assert_refused(points_def(R2_POLYGON, NULL, 3), R2_INVALID, "points is missing");
  assert_refused(points_def(R2_POLYGON, NULL, R2_MAX_CORNERS + 1), R2_LIMIT, "the limit is 16384");
  assert_refused(points_def(R2_HULL, NULL, R2_MAX_POINTS + 1), R2_LIMIT, "the limit is 1000000");
  assert_refused(sized_def(R2_CIRCLE, 0, 0, -1), R2_INVALID, "radius is -1");
  assert_refused(sized_def(R2_BOX, 2, 1, 0.6), R2_INVALID, "rounding is 0.6, but must be at most 0.5");
  assert_refused(r2_default_shape_def(R2_SEGMENT), R2_INVALID, "its length must be at least");
  assert_refused(r2_default_shape_def((r2_shape_type)99), R2_INVALID, "type is 99");
  r2_shape_def def = sized_def(R2_CIRCLE, 0, 0, 1e6);
  def.transform.scale = 0;
  assert_refused(def, R2_INVALID, "scale is 0, but must be positive");
  def.transform.scale = 1e6;
  assert_refused(def, R2_INVALID, "reaches 1e+12");
}

static void orientation_is_exact_beside_a_line(void **state) {
  (void)state;
  for (int x = 0; x < 32; x++)
    for (int y = 0; y < 32; y++)
      assert_int_equal(orientation(vec(0.5 + x * 0x1p-53, 0.5 + y * 0x1p-53), vec(12, 12), vec(24, 24)),
                       (y > x) - (y < x));
}

static void a_hull_is_convex_and_holds_its_cloud(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 2; round < 500; round++) {
    Vec points[60] = {{0, 0}, {1, 0}, {0, 1}};
    int count = 3 + next_below(&seed, 58);
    for (int i = 3; i < count; i++) points[i] = next_pose(&seed, 2).position;
    r2_shape *shape = made(points_def(R2_HULL, points, count));
    const Vec *hull = shape->vertices;
    for (int i = 0, corners = shape->vertex_count; i < corners; i++)
      assert_int_equal(orientation(hull[i], hull[(i + 1) % corners], hull[(i + 2) % corners]), 1);
    for (int i = 0; i < count; i++) assert_true(height_above(shape_piece(shape, 0), points[i]) < 1e-5);
    assert_int_equal(r2_shape_get_type(shape), R2_POLYGON);
    r2_shape_release(shape);
  }
}

static void the_largest_polygon_keeps_every_corner(void **state) {
  (void)state;
  static Vec points[R2_MAX_CORNERS];
  fill_star(points, R2_MAX_CORNERS, 1, 1, &(uint64_t){0});
  r2_shape *shape = made(points_def(R2_POLYGON, points, R2_MAX_CORNERS));
  assert_int_equal(r2_shape_vertex_count(shape), R2_MAX_CORNERS);
  assert_near(shape->area, R2_MAX_CORNERS * sin(2 * PI / R2_MAX_CORNERS) / 2, 1e-11);
  r2_shape_release(shape);
}

static void assert_identical(const r2_shape *a, const r2_shape *b) {
  assert_int_equal(a->piece_count, b->piece_count);
  assert_true(a->area == b->area && a->unit_inertia == b->unit_inertia && vec_equal(a->centroid, b->centroid));
  for (int i = 0; i < a->piece_count; i++) {
    assert_memory_equal(shape_piece(a, i)->corners, shape_piece(b, i)->corners, shape_piece(a, i)->count * sizeof(Vec));
    assert_memory_equal(shape_piece(a, i)->faces, shape_piece(b, i)->faces,
                        (shape_piece(a, i)->count + 1) * sizeof(Face));
  }
}

static void assert_faces_match_corners(const Piece *piece) {
  for (int i = 0; i <= piece->count; i++) {
    Face face = piece->faces[i];
    Vec start = piece->corners[i % piece->count], end = piece->corners[(i + 1) % piece->count];
    Vec normal = piece->count == 1 ? vec(1, 0) : vec_unit(vec_right(vec_sub(end, start)));
    assert_near(distance_between(vec_add(piece->origin, vec(face.x, face.y)), start), 0, 1e-5);
    assert_near(distance_between(vec(face.normal_x, face.normal_y), normal), 0, 1e-6);
    assert_true(distance_between(start, piece->origin) <= piece->reach + 1e-12);
  }
  assert_near(height_above(piece, piece->origin), -piece->thickness, 1e-5);
}

static void assert_placed_alike(const r2_shape *shape, const r2_transform *transform, const r2_shape *copy,
                                uint64_t *seed) {
  Vec vertices[256], own[256];
  r2_aabb bounds;
  assert_int_equal(r2_shape_vertices(shape, transform, vertices, NULL), R2_OK);
  assert_int_equal(r2_shape_vertices(copy, NULL, own, NULL), R2_OK);
  for (int i = 0; i < copy->vertex_count; i++) assert_near(distance_between(vertices[i], own[i]), 0, 1e-12);
  assert_int_equal(r2_shape_aabb(shape, transform, &bounds, NULL), R2_OK);
  assert_near(distance_between(bounds.min, copy->bounds.min) + distance_between(bounds.max, copy->bounds.max), 0,
              1e-12);
  for (int i = 0; i < 20; i++) {
    Vec point = vec_add(transform->position, next_vec(seed, 2 * transform->scale));
    bool inside;
    assert_int_equal(r2_shape_contains(shape, point, transform, &inside, NULL), R2_OK);
    assert_int_equal(inside, height_above_shape(copy, IDENTITY_FRAME, point) < 0);
  }
}

static void a_copy_is_the_shape_under_its_transform(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 3; round < 300; round++) {
    r2_shape *shape = next_shape(&seed), *copy, *centered;
    r2_transform transform = next_pose(&seed, 10);
    transform.scale = next_between(&seed, 0.2, 3);
    assert_int_equal(r2_shape_transformed(shape, &transform, &copy, NULL), R2_OK);
    assert_placed_alike(shape, &transform, copy, &seed);
    for (int i = 0; i < copy->piece_count; i++) assert_faces_match_corners(shape_piece(copy, i));
    r2_shape *again;
    assert_int_equal(r2_shape_transformed(copy, NULL, &again, NULL), R2_OK);
    assert_identical(copy, again);
    assert_int_equal(r2_shape_centered(copy, &centered, NULL), R2_OK);
    assert_near(vec_length(centered->centroid), 0, 1e-13);
    assert_near(centered->unit_inertia, shape->unit_inertia * transform.scale * transform.scale, 1e-12);
    r2_shape *all[] = {shape, copy, again, centered};
    for (int i = 0; i < COUNT_OF(all); i++) r2_shape_release(all[i]);
  }
}

static void add_drawn_area(void *context, const Vec *points, int count, double rounding, r2_style style,
                           r2_collider collider) {
  assert_true(rounding == 0 && style == R2_STYLE_STATIC && collider.key == 0);
  for (int i = 0; i < count; i++) *(double *)context += vec_cross(points[i], points[(i + 1) % count]) / 2;
}

static void what_is_drawn_has_the_shapes_area(void **state) {
  (void)state;
  Vec points[30];
  fill_star(points, COUNT_OF(points), 3, 4, &(uint64_t){4});
  for (int concave = 0; concave < 2; concave++) {
    r2_shape *shape = made(points_def(concave ? R2_OUTLINE : R2_HULL, points, COUNT_OF(points)));
    double area = 0;
    r2_drawer drawer = {.polygon = add_drawn_area, .context = &area};
    assert_int_equal(r2_shape_draw(shape, &drawer, &(r2_transform){{5, 6}, 1, 2}, NULL), R2_OK);
    assert_near(area, 4 * shape->area, 1e-10);
    r2_shape_release(shape);
  }
}

typedef struct Ration {
  int left, held;
} Ration;

static void *allocate_rationed(void *context, size_t size) {
  Ration *ration = context;
  if (ration->left-- == 0) return NULL;
  ration->held++;
  return malloc(size);
}

static void release_rationed(void *context, void *block, size_t size) {
  (void)size;
  ((Ration *)context)->held--;
  free(block);
}

static void each_failed_allocation_leaks_nothing(void **state) {
  (void)state;
  Vec points[200];
  fill_star(points, COUNT_OF(points), 3.99, 4, &(uint64_t){5});
  r2_shape_def def = tiles_def((uint8_t[]){1, 0, 1, 1}, 2, 2, 1);
  def.points = points;
  def.point_count = COUNT_OF(points);
  def.holes = &(r2_ring){(Vec[]){{0, 0}, {1, 0}, {0, 1}}, 3};
  def.hole_count = 1;
  def.radius = def.end.x = 0.5;
  for (def.type = R2_CIRCLE; def.type <= R2_TILES; def.type++) {
    r2_shape *shape = NULL;
    for (int allowed = 0; !shape; allowed++) {
      Ration ration = {allowed, 0};
      r2_error error;
      def.allocator = (r2_allocator){allocate_rationed, release_rationed, &ration};
      r2_status status = r2_shape_create(&def, &shape, &error);
      assert_int_equal(status, ration.left < 0 ? R2_NO_MEMORY : R2_OK);
      if (status != R2_OK) assert_string_equal(error.message, "not enough memory");
      r2_shape_release(r2_shape_retain(shape));
      assert_int_equal(ration.held > 0, shape != NULL);
      r2_shape_release(shape);
      assert_int_equal(ration.held, 0);
    }
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(mass_has_its_closed_forms),
      cmocka_unit_test(a_segment_turns_like_a_rod),
      cmocka_unit_test(nearly_collinear_points_do_no_harm),
      cmocka_unit_test(a_small_polygon_far_out_keeps_its_inertia),
      cmocka_unit_test(mass_matches_numerical_integration),
      cmocka_unit_test(bad_shapes_are_refused_with_the_cause),
      cmocka_unit_test(orientation_is_exact_beside_a_line),
      cmocka_unit_test(a_hull_is_convex_and_holds_its_cloud),
      cmocka_unit_test(the_largest_polygon_keeps_every_corner),
      cmocka_unit_test(a_copy_is_the_shape_under_its_transform),
      cmocka_unit_test(what_is_drawn_has_the_shapes_area),
      cmocka_unit_test(each_failed_allocation_leaks_nothing),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
