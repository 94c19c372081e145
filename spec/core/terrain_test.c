#include "shape/orientation.h"
#include "shape_samples.h"

static double ring_area(r2_ring ring) {
  double sum = 0;
  for (int i = 0; i < ring.count; i++) sum += vec_cross(ring.points[i], ring.points[(i + 1) % ring.count]) / 2;
  return fabs(sum);
}

static void assert_convex_parts(const r2_shape *shape) {
  for (int number = 0; number < shape->piece_count; number++) {
    const Piece *piece = shape_piece(shape, number);
    assert_in_range(piece->count, 3, MAX_PIECE_CORNERS);
    for (int i = 0, count = piece->count; i < count; i++)
      assert_int_equal(orientation(piece->corners[i], piece->corners[(i + 1) % count], piece->corners[(i + 2) % count]),
                       1);
  }
}

/* The pieces have the rings' area, and a point is in just one of them where the rings surround it. */
static void assert_fills_its_rings(r2_shape_def def, uint64_t *seed) {
  r2_shape *shape = made(def);
  double outer = ring_area((r2_ring){def.points, def.point_count}), area = outer;
  for (int i = 0; i < def.hole_count; i++) area -= ring_area(def.holes[i]);
  assert_near(shape->area, area, 1e-10 * outer);
  assert_convex_parts(shape);
  for (int sample = 0; sample < 30; sample++) {
    double x = next_between(seed, shape->bounds.min.x, shape->bounds.max.x);
    Vec point = vec(x, next_between(seed, shape->bounds.min.y, shape->bounds.max.y));
    int expected = ring_surrounds(def.points, def.point_count, point), found = 0;
    for (int i = 0; i < def.hole_count; i++) expected -= ring_surrounds(def.holes[i].points, def.holes[i].count, point);
    for (int i = 0; i < shape->piece_count; i++)
      found += ring_surrounds(shape_piece(shape, i)->corners, shape_piece(shape, i)->count, point);
    assert_int_equal(found, expected);
    assert_int_equal(r2i_shape_contains(shape, point), expected);
  }
  r2_shape_release(shape);
}

static r2_shape_def with_holes(r2_shape_def def, const r2_ring *holes, int count) {
  def.holes = holes;
  def.hole_count = count;
  return def;
}

#define RING(...) ((r2_ring){(Vec[]){__VA_ARGS__}, COUNT_OF(((Vec[]){__VA_ARGS__}))})

static void a_cup_is_hollow(void **state) {
  (void)state;
  r2_shape *cup = made(POINTS_DEF(R2_OUTLINE, {0, 0}, {0, 96}, {32, 96}, {32, 32}, {48, 32}, {64, 32}, {64, 32},
                                  {64, 96}, {96, 96}, {96, 0}, {0, 0}));
  assert_near(cup->area, 7168, 1e-9);
  assert_false(r2i_shape_contains(cup, vec(48, 64)));
  assert_true(r2i_shape_contains(cup, vec(48, 32)) && !r2i_shape_encloses(cup, vec(48, 32)));
  assert_true(r2i_shape_encloses(cup, vec(16, 16)));
  assert_int_equal(cup->vertex_count, 9);
  assert_true(vec_cross(cup->vertices[0], cup->vertices[1]) > 0);
  r2_shape_release(cup);
}

static bool edges_cross(Vec a, Vec b, Vec c, Vec d) {
  return orientation(a, b, c) * orientation(a, b, d) < 0 && orientation(c, d, a) * orientation(c, d, b) < 0;
}

/* Reverses the stretch between one pair of edges that cross. Doing so until there is none makes any ring simple. */
static bool untangle_once(Vec *ring, int count) {
  for (int i = 0; i < count; i++) {
    for (int j = i + 2; j < count; j++) {
      if (!edges_cross(ring[i], ring[i + 1], ring[j], ring[(j + 1) % count])) continue;
      for (int low = i + 1, high = j; low < high; low++, high--) {
        Vec point = ring[low];
        ring[low] = ring[high];
        ring[high] = point;
      }
      return true;
    }
  }
  return false;
}

static void random_rings_are_refused_until_untangled(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 1; round < 200; round++) {
    Vec ring[40];
    r2_shape_def def = points_def(R2_OUTLINE, ring, 3 + next_below(&seed, 38));
    for (int i = 0; i < def.point_count; i++) ring[i] = next_vec(&seed, 10);
    for (Vec tangled[40];;) {
      memcpy(tangled, ring, sizeof ring);
      if (!untangle_once(ring, def.point_count)) break;
      assert_refused(points_def(R2_OUTLINE, tangled, def.point_count), R2_INVALID, "crosses the edge of the outline");
    }
    assert_fills_its_rings(def, &seed);
  }
}

/* Each cell of a grid may have a diamond or a triangle, which touch their neighbours and the outline. Turned, the
   touches are true only to within rounding. */
static void holes_may_touch_each_other_and_the_outline(void **state) {
  (void)state;
  enum { SIDE = 4 };
  const r2_ring forms[] = {RING({1, 0}, {2, 1}, {1, 2}, {0, 1}), RING({0, 0}, {1, 2}, {2, 1}),
                           RING({0, 0}, {2, 0}, {2, 2}, {0, 2})};
  for (uint64_t round = 0, seed = 2; round < 600; round++) {
    Rotation turn = rotation_of(round % 2 ? next_between(&seed, 0, 7) : 0);
    Vec outer[] = {{0, 0}, {2 * SIDE, 0}, {2 * SIDE, 2 * SIDE}, {0, 2 * SIDE}}, points[SIDE * SIDE][4];
    r2_ring holes[SIDE * SIDE];
    int count = 0;
    for (int i = 0; i < 4; i++) outer[i] = rotate(turn, outer[i]);
    for (int cell = 0; cell < SIDE * SIDE; cell++) {
      int form = next_below(&seed, 5), row = cell / SIDE;
      if (form >= COUNT_OF(forms)) continue;
      for (int i = 0; i < forms[form].count; i++)
        points[cell][i] = rotate(turn, vec_add(forms[form].points[i], vec(2 * (cell % SIDE), 2 * row)));
      holes[count++] = (r2_ring){points[cell], forms[form].count};
    }
    assert_fills_its_rings(with_holes(points_def(R2_OUTLINE, outer, 4), holes, count), &seed);
  }
}

static void a_ring_may_touch_and_retrace_itself(void **state) {
  (void)state;
  uint64_t seed = 3;
  assert_fills_its_rings(POINTS_DEF(R2_OUTLINE, {0, 0}, {2, 0}, {2, 2}, {4, 2}, {4, 4}, {2, 4}, {2, 2}, {0, 2}), &seed);
  assert_fills_its_rings(POINTS_DEF(R2_OUTLINE, {0, 0}, {4, 0}, {4, 4}, {2, 0}, {0, 4}), &seed);
  assert_fills_its_rings(POINTS_DEF(R2_OUTLINE, {0, 0}, {4, 0}, {6, 0}, {4, 0}, {4, 4}, {2, 2}, {4, 4}, {0, 4}), &seed);
  assert_fills_its_rings(
      POINTS_DEF(R2_OUTLINE, {0, 0}, {6, 0}, {6, 6}, {0, 6}, {0, 0}, {2, 2}, {2, 4}, {4, 4}, {4, 2}, {2, 2}), &seed);
}

static void long_spirals_combs_and_hills_are_filled(void **state) {
  (void)state;
  enum { COUNT = 10000 };
  static Vec points[COUNT];
  r2_shape_def def = points_def(R2_OUTLINE, points, COUNT);
  uint64_t seed = 4;
  for (int i = 0; i < COUNT / 2; i++) {
    points[i] = polar(10 + i * 0.05, i * 0.05);
    points[COUNT - 1 - i] = polar(7 + i * 0.05, i * 0.05);
  }
  assert_fills_its_rings(def, &seed);
  for (int i = 0; i < COUNT; i++) points[i] = vec(i % (COUNT - 1) == 0 ? 0 : (i + 1) / 2 % 2 ? 100 : 1, floor(i / 2.0));
  assert_fills_its_rings(def, &seed);
  for (int i = 0; i < COUNT; i++) points[i] = vec(i, i % (COUNT - 1) == 0 ? 0 : 20 + 5 * r2_sin(i * 0.05));
  assert_fills_its_rings(def, &seed);
}

/* These have too many slivers for flips alone, so ears are cut. */
static void rough_coasts_with_lakes_are_filled(void **state) {
  (void)state;
  enum { COUNT = 4000 };
  static Vec coast[COUNT], lake[COUNT];
  for (uint64_t round = 0, seed = 9; round < 6; round++) {
    for (int i = 0; i < COUNT; i++) {
      double angle = 2 * PI * i / COUNT, roughness = (double)(round % 3);
      coast[i] = polar(400 + 120 * r2_sin(17 * angle) + roughness * next_between(&seed, -1, 1), angle);
      lake[i] = polar(200 + 60 * r2_sin(5 * angle) + roughness * next_between(&seed, -1, 1), angle);
    }
    assert_fills_its_rings(with_holes(points_def(R2_OUTLINE, coast, COUNT), &(r2_ring){lake, COUNT}, round >= 3),
                           &seed);
  }
}

static void bad_terrain_is_refused_with_the_place(void **state) {
  (void)state;
  r2_shape_def square = POINTS_DEF(R2_OUTLINE, {0, 0}, {9, 0}, {9, 9}, {0, 9});
  r2_ring nested[] = {RING({1, 1}, {8, 1}, {1, 8}), RING({2, 2}, {3, 2}, {2, 3})};
  assert_refused(POINTS_DEF(R2_OUTLINE, {0, 0}, {2, 2}, {2, 0}, {0, 2}), R2_INVALID,
                 "between (0, 0) and (2, 2) crosses the edge of the outline between (2, 0) and (0, 2)");
  assert_refused(POINTS_DEF(R2_OUTLINE, {0, 0}, {1, 1}, {3, 2}, {3, 0}, {1, 1}, {0, 2}), R2_INVALID, "crosses itself");
  assert_refused(POINTS_DEF(R2_OUTLINE, {0, 0}, {1, 1}, {3, 3}), R2_INVALID, "collinear");
  assert_refused(with_holes(square, &RING({11, 1}, {12, 1}, {12, 2}), 1), R2_INVALID, "hole 1 is outside the outline");
  assert_refused(with_holes(square, &RING({5, 1}, {12, 1}, {12, 2}), 1), R2_INVALID, "crosses the edge of hole 1");
  assert_refused(with_holes(square, nested, 2), R2_INVALID,
                 "hole 2 is outside the outline, within another hole or crossed at (2, 2)");
  assert_refused(with_holes(square, &(r2_ring){square.points, 4}, 1), R2_INVALID, "no area outside its holes");
  assert_refused(with_holes(square, &RING({1, 1}, {2, INFINITY}, {1, 2}), 1), R2_INVALID, "point 2 of hole 1");
  assert_refused(with_holes(square, NULL, 1), R2_INVALID, "holes is missing");
  assert_refused(points_def(R2_OUTLINE, NULL, R2_MAX_POINTS + 1), R2_LIMIT, "the limit is 1000000");
  assert_refused(POINTS_DEF(R2_CHAIN, {1, 1}, {1, 1}), R2_INVALID, "1 distinct point, but a chain needs at least 2");
  assert_refused(tiles_def(NULL, 1, 1, 0), R2_INVALID, "height is 0");
  assert_refused(tiles_def(NULL, 1, 1, 1), R2_INVALID, "cells is missing");
  assert_refused(tiles_def(NULL, 100000, 100000, 1), R2_LIMIT, "the limit is 16777216 cells");
}

static void too_many_rectangles_are_refused(void **state) {
  (void)state;
  enum { SIDE = 2001 };
  static uint8_t cells[SIDE * SIDE];
  for (int i = 0; i < SIDE * SIDE; i++) cells[i] = i % 2;
  assert_refused(tiles_def(cells, SIDE, SIDE, 1), R2_LIMIT, "needs 2002000 convex pieces");
}

static void a_loop_has_one_more_link(void **state) {
  (void)state;
  r2_shape_def def = POINTS_DEF(R2_CHAIN, {0, 0}, {4, 0}, {4, 4}, {0, 4});
  for (int loop = 0; loop < 2; loop++) {
    def.loop = loop;
    r2_shape *chain = made(def);
    assert_int_equal(chain->piece_count, 3 + loop);
    assert_int_equal(r2i_shape_contains(chain, vec(0, 2)), loop);
    assert_false(r2i_shape_contains(chain, vec(2, 2)));
    r2_shape_release(chain);
  }
}

static void tiles_cover_just_their_solid_cells(void **state) {
  (void)state;
  for (uint64_t round = 0, seed = 5; round < 300; round++) {
    uint8_t cells[100];
    int rows = next_below(&seed, 11), columns = next_below(&seed, 11), share = next_below(&seed, 6), solid = 0;
    double height = round % 2 ? 2 : -2;
    for (int i = 0; i < rows * columns; i++) solid += cells[i] = next_below(&seed, 5) < share;
    r2_shape *shape = made(tiles_def(cells, rows, columns, height));
    assert_near(shape->area, 2 * solid, 0);
    assert_convex_parts(shape);
    if (share == 5) assert_int_equal(shape->piece_count, solid > 0);
    for (int row = 0; row < rows; row++)
      for (int column = 0; column < columns; column++)
        assert_int_equal(r2i_shape_contains(shape, vec(column + 0.5, (row + 0.5) * height)),
                         cells[row * columns + column]);
    r2_shape_release(shape);
  }
}

int main(void) {
  const struct CMUnitTest tests[] = {
      cmocka_unit_test(a_cup_is_hollow),
      cmocka_unit_test(random_rings_are_refused_until_untangled),
      cmocka_unit_test(holes_may_touch_each_other_and_the_outline),
      cmocka_unit_test(a_ring_may_touch_and_retrace_itself),
      cmocka_unit_test(long_spirals_combs_and_hills_are_filled),
      cmocka_unit_test(rough_coasts_with_lakes_are_filled),
      cmocka_unit_test(bad_terrain_is_refused_with_the_place),
      cmocka_unit_test(too_many_rectangles_are_refused),
      cmocka_unit_test(a_loop_has_one_more_link),
      cmocka_unit_test(tiles_cover_just_their_solid_cells),
  };
  return cmocka_run_group_tests(tests, NULL, NULL);
}
