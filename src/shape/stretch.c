/* Stretched and mirrored copies, and the ellipse, which is a stretched circle. A definition's transform has one scale,
   so the two factors go into its coordinates. */
#include "base/trig.h"
#include "shape/points.h"
#include "shape/rings.h"
#include "shape/tiles.h"

/* The sine or cosine of an angle that is a whole number of quarter turns, but for rounding. */
#define UPRIGHT 1e-12

static Vec stretched(Vec point, Vec scale) { return vec(point.x * scale.x, point.y * scale.y); }

static bool add_ring(Memory *memory, RingList *rings, r2_ring ring) {
  if (!reserve_ring(memory, rings, ring.count)) return false;
  for (int i = 0; i < ring.count; i++) array_push(rings->points, ring.points[i]);
  end_ring(rings);
  return true;
}

/* Makes a shape whose points are the first ring, stretched, and whose holes are the others. Frees the rings. */
static r2_status create_stretched(Memory *memory, RingList *rings, bool has_rings, r2_shape_def def, Vec scale,
                                  r2_shape **copy, r2_error *error) {
  r2_ring *all = has_rings ? r2i_allocate(memory, (size_t)rings->ends.count * sizeof *all) : NULL;
  r2_status status = all ? R2_OK : out_of_memory(error);
  if (all) {
    for (int i = 0; i < rings->points.count; i++) rings->points.items[i] = stretched(rings->points.items[i], scale);
    for (int i = 0; i < rings->ends.count; i++) all[i] = ring_at(rings, i);
    def.points = all->points;
    def.point_count = all->count;
    def.holes = all + 1;
    def.hole_count = rings->ends.count - 1;
    if (def.type == R2_SEGMENT) def.start = all->points[0], def.end = all->points[1];
    status = r2_shape_create(&def, copy, error);
  }
  r2i_free(memory, all);
  free_rings(memory, rings);
  return status;
}

/* The general way: the shape's placed corners, stretched, define the copy. */
static r2_status stretch_corners(const r2_shape *shape, Vec scale, r2_transform transform, r2_shape **copy,
                                 r2_error *error) {
  Memory memory = {shape->memory.allocator, 0};
  RingList rings = {0};
  r2_shape_def def = r2_default_shape_def(shape->def.type < R2_SEGMENT ? R2_HULL : shape->def.type);
  def.loop = shape->def.loop;
  def.transform = transform;
  def.allocator = memory.allocator;
  bool has_rings = def.type == R2_SEGMENT || def.type == R2_CHAIN
                       ? add_ring(&memory, &rings, (r2_ring){shape->vertices, shape->vertex_count})
                       : r2i_add_boundary(&memory, &rings, shape);
  return create_stretched(&memory, &rings, has_rings, def, scale, copy, error);
}

/* Rows and columns keep their numbers. Columns always run toward +x, so a mirror in x is one in y and a half turn. */
static r2_status stretch_tiles(const r2_shape *shape, Vec scale, r2_transform transform, r2_shape **copy,
                               r2_error *error) {
  r2_shape_def def = shape->def;
  if (scale.x < 0) {
    scale = vec_neg(scale);
    transform.angle += PI;
  }
  def.transform = transform;
  def.width *= scale.x;
  def.height *= scale.y;
  Memory memory = {def.allocator, 0};
  r2_tile_kind *kinds = r2i_allocate(&memory, (size_t)def.kind_count * sizeof *kinds);
  if (!kinds) return out_of_memory(error);
  /* A cell's shape keeps its origin at the cell's lowest corner. */
  r2_transform lift = {.position = {0, scale.y < 0 ? fabs(def.height) : 0}, .scale = 1};
  r2_status status = R2_OK;
  for (int i = 0; i < def.kind_count; i++) {
    r2_shape *own = NULL;
    if (def.kinds[i].shape && status == R2_OK)
      status = r2_shape_stretched(def.kinds[i].shape, scale, &lift, &own, error);
    kinds[i] = (r2_tile_kind){def.kinds[i].value, own, def.kinds[i].name};
  }
  def.kinds = kinds;
  if (status == R2_OK) status = r2i_copy_tiles(shape, &def, copy, error);
  for (int i = 0; i < def.kind_count; i++) r2_shape_release((r2_shape *)kinds[i].shape);
  r2i_free(&memory, kinds);
  return status;
}

/* The way that keeps the type, for factors along the definition's own axes. Round parts need factors of one size. */
static r2_status stretch_definition(const r2_shape *shape, Vec scale, r2_transform transform, r2_shape **copy,
                                    r2_error *error) {
  r2_shape_def def = shape->def;
  def.transform = transform;
  def.radius *= fabs(scale.x);
  def.width *= fabs(scale.x);
  def.height *= fabs(scale.y);
  def.start = stretched(def.start, scale);
  def.end = stretched(def.end, scale);
  if (def.point_count == 0) return r2_shape_create(&def, copy, error);
  /* A dent that a polygon was allowed may be too deep once it is stretched. */
  if (def.type == R2_POLYGON) def.type = R2_HULL;
  Memory memory = {def.allocator, 0};
  RingList rings = {0};
  bool has_rings = true;
  for (int i = 0; has_rings && i <= def.hole_count; i++) has_rings = add_ring(&memory, &rings, outline_ring(&def, i));
  return create_stretched(&memory, &rings, has_rings, def, scale, copy, error);
}

static r2_status check_factor(r2_error *error, const char *name, double factor) {
  double min = R2_MIN_SIZE / R2_MAX_SIZE;
  TRY(check_range(error, name, factor, -1 / min, 1 / min));
  if (fabs(factor) >= min) return R2_OK;
  return FAIL(error, R2_INVALID, "%s is %s, but must be at least %s from 0", name, r2i_number(factor).text,
              r2i_number(min).text);
}

/* With S for the stretch and R for the definition's rotation, S R = R' S' for a stretch S' and a rotation R' in three
   cases. If R is a whole number of half turns, nothing changes; if it is an odd number of quarter turns, S' has the
   factors exchanged; and if the factors have one size, S' = S, and a mirror reverses R. */
static r2_status stretch(const r2_shape *shape, Vec scale, const r2_transform *transform, Placement outer,
                         r2_shape **copy, r2_error *error) {
  r2_transform after = transform ? *transform : (r2_transform){.scale = 1}, own = shape->def.transform;
  Rotation rotation = rotation_of(own.angle);
  bool is_uniform = fabs(scale.x) == fabs(scale.y), is_upright = fabs(rotation.sin * rotation.cos) < UPRIGHT;
  if (!is_uniform && !is_upright && shape->def.type == R2_TILES)
    return FAIL(error, R2_INVALID,
                "the tiles stand at a slant, but unequal factors need them upright; stretch them first");
  if (!is_uniform && (!is_upright || shape->def.radius > 0)) return stretch_corners(shape, scale, after, copy, error);
  double angle = !is_upright && scale.x * scale.y < 0 ? -own.angle : own.angle;
  r2_transform whole = {placed(outer, stretched(own.position, scale)), angle + after.angle, own.scale * after.scale};
  if (is_upright && fabs(rotation.cos) < UPRIGHT) scale = vec(scale.y, scale.x);
  if (shape->def.type == R2_TILES) return stretch_tiles(shape, scale, whole, copy, error);
  return stretch_definition(shape, scale, whole, copy, error);
}

r2_status r2_shape_stretched(const r2_shape *shape, r2_vec scale, const r2_transform *transform, r2_shape **copy,
                             r2_error *error) {
  IN_STANDARD_MODE(r2_shape_stretched(shape, scale, transform, copy, error));
  Placement outer;
  TRY(check_given(error, "shape", shape));
  TRY(check_factor(error, "scale's x", scale.x));
  TRY(check_factor(error, "scale's y", scale.y));
  TRY(r2i_placement(error, transform, &outer));
  TRY(check_given(error, "copy", copy));
  r2_error cause;
  r2_status status = stretch(shape, scale, transform, outer, copy, &cause);
  if (status == R2_OK) return R2_OK;
  if (status == R2_NO_MEMORY) return out_of_memory(error);
  return FAIL(error, status, "with scale %s, %.220s", r2i_point_text(scale).text, cause.message);
}

r2_status r2_shape_ellipse(double width, double height, const r2_allocator *allocator, r2_shape **shape,
                           r2_error *error) {
  IN_STANDARD_MODE(r2_shape_ellipse(width, height, allocator, shape, error));
  TRY(check_size(error, "width", width));
  TRY(check_size(error, "height", height));
  if (min_d(width, height) < max_d(width, height) * R2_MIN_SIZE)
    return FAIL(error, R2_INVALID, "width is %s and height is %s, but neither may be over a million times the other",
                r2i_number(width).text, r2i_number(height).text);
  Vec points[EDGES_PER_CIRCLE];
  for (int i = 0; i < EDGES_PER_CIRCLE / 4; i++) {
    Vec point = rotate(rotation_of(i * (2 * PI / EDGES_PER_CIRCLE)), vec(0.5, 0));
    for (int quarter = 0; quarter < 4; quarter++, point = vec_left(point))
      points[quarter * (EDGES_PER_CIRCLE / 4) + i] = stretched(point, vec(width, height));
  }
  r2_shape_def def = r2_default_shape_def(R2_HULL);
  def.points = points;
  def.point_count = EDGES_PER_CIRCLE;
  if (allocator) def.allocator = *allocator;
  return r2_shape_create(&def, shape, error);
}
