/* Making, copying and releasing shapes, and reading what they store. */
#include "base/trig.h"
#include "shape/tiles.h"

#include <string.h>

typedef enum Field { RADIUS = 1, SIZE = 2, ENDS = 4, POINTS = 8, HOLES = 16, LOOP = 32, CELLS = 64 } Field;

static const struct {
  ShapeMaker *make;
  unsigned fields;
} types[] = {
    [R2_CIRCLE] = {r2i_make_circle, RADIUS},
    [R2_BOX] = {r2i_make_box, SIZE | RADIUS},
    [R2_POLYGON] = {r2i_make_polygon, POINTS | RADIUS},
    [R2_HULL] = {r2i_make_hull, POINTS | RADIUS},
    [R2_CAPSULE] = {r2i_make_capsule, ENDS | RADIUS},
    [R2_SEGMENT] = {r2i_make_segment, ENDS},
    [R2_OUTLINE] = {r2i_make_outline, POINTS | HOLES},
    [R2_CHAIN] = {r2i_make_chain, POINTS | LOOP},
    [R2_TILES] = {r2i_make_tiles, SIZE | CELLS},
};

r2_shape_def r2_default_shape_def(r2_shape_type type) { return (r2_shape_def){.type = type, .transform.scale = 1}; }

/* Leaves the fields of other types at zero. */
static r2_shape_def own_fields(const r2_shape_def *def, unsigned fields) {
  r2_shape_def own = {.type = def->type, .transform = def->transform, .allocator = def->allocator};
  if (fields & RADIUS) own.radius = def->radius;
  if (fields & SIZE) own.width = def->width, own.height = def->height;
  if (fields & ENDS) own.start = def->start, own.end = def->end;
  if (fields & POINTS) own.points = def->points, own.point_count = def->point_count;
  if (fields & HOLES) own.holes = def->holes, own.hole_count = def->hole_count;
  if (fields & LOOP) own.loop = def->loop;
  if (fields & CELLS)
    own.cells = def->cells, own.values = def->values, own.rows = def->rows, own.columns = def->columns;
  if (fields & CELLS) own.kinds = def->kinds, own.kind_count = def->kind_count, own.only_kinds = def->only_kinds;
  return own;
}

r2_status r2_shape_create(const r2_shape_def *def, r2_shape **shape, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_create(def, shape, error));
  TRY(check_given(error, "def", def));
  TRY(check_given(error, "shape", shape));
  if ((unsigned)def->type >= (unsigned)COUNT_OF(types))
    return FAIL(error, R2_INVALID, "type is %d, but must be an r2_shape_type", (int)def->type);
  TRY(r2i_check_allocator(error, &def->allocator));
  r2_shape_def own = own_fields(def, types[def->type].fields);
  return types[def->type].make(&own, shape, error);
}

r2_status r2_shape_circle(double radius, r2_shape **shape, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_circle(radius, shape, error));
  r2_shape_def def = r2_default_shape_def(R2_CIRCLE);
  def.radius = radius;
  return r2_shape_create(&def, shape, error);
}

r2_status r2_shape_box(double width, double height, r2_shape **shape, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_box(width, height, shape, error));
  r2_shape_def def = r2_default_shape_def(R2_BOX);
  def.width = width;
  def.height = height;
  return r2_shape_create(&def, shape, error);
}

r2_status r2i_placement(r2_error *error, const r2_transform *transform, Placement *placement) {
  *placement = (Placement){IDENTITY_FRAME, 1};
  if (!transform) return R2_OK;
  TRY(check_point(error, "position", transform->position));
  TRY(check_angle(error, "angle", transform->angle));
  if (transform->scale <= 0)
    return FAIL(error, R2_INVALID, "scale is %s, but must be positive", r2i_number(transform->scale).text);
  TRY(check_range(error, "scale", transform->scale, R2_MIN_SIZE / R2_MAX_SIZE, R2_MAX_SIZE / R2_MIN_SIZE));
  *placement = (Placement){{transform->position, rotation_of(transform->angle)}, transform->scale};
  return R2_OK;
}

static r2_status remake(const r2_shape *shape, r2_allocator allocator, const r2_transform *transform, r2_shape **copy,
                        r2_error *error) {
  Placement outer;
  TRY(check_given(error, "copy", copy));
  TRY(r2i_placement(error, transform, &outer));
  r2_shape_def def = shape->def;
  def.allocator = allocator;
  def.transform =
      (r2_transform){placed(outer, def.transform.position), def.transform.angle + (transform ? transform->angle : 0),
                     def.transform.scale * outer.scale};
  return def.type == R2_TILES ? r2i_copy_tiles(shape, &def, copy, error) : r2_shape_create(&def, copy, error);
}

r2_status r2_shape_transformed(const r2_shape *shape, const r2_transform *transform, r2_shape **copy, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_transformed(shape, transform, copy, error));
  TRY(check_given(error, "shape", shape));
  return remake(shape, shape->def.allocator, transform, copy, error);
}

r2_status r2_shape_centered(const r2_shape *shape, r2_shape **copy, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_centered(shape, copy, error));
  TRY(check_given(error, "shape", shape));
  return remake(shape, shape->def.allocator, &(r2_transform){vec_neg(shape->centroid), 0, 1}, copy, error);
}

r2_status r2i_shape_scaled(const r2_shape *shape, double scale, r2_allocator allocator, r2_shape **copy,
                           r2_error *error) {
  return remake(shape, allocator, &(r2_transform){.scale = scale}, copy, error);
}

static bool same_bytes(const void *a, const void *b, size_t size) { return size == 0 || memcmp(a, b, size) == 0; }

static bool same_ring(r2_ring a, r2_ring b) {
  return a.count == b.count && same_bytes(a.points, b.points, (size_t)a.count * sizeof(Vec));
}

#define SAME_FIELD(field) same_bytes(&first->field, &second->field, sizeof first->field)

bool r2i_same_shape(const r2_shape *a, const r2_shape *b) {
  if (a == b) return true;
  const r2_shape_def *first = &a->def, *second = &b->def;
  bool same = SAME_FIELD(type) && SAME_FIELD(radius) && SAME_FIELD(width) && SAME_FIELD(height) && SAME_FIELD(start) &&
              SAME_FIELD(end) && SAME_FIELD(hole_count) && SAME_FIELD(loop) && SAME_FIELD(rows) &&
              SAME_FIELD(columns) && SAME_FIELD(only_kinds) && SAME_FIELD(transform) &&
              same_ring((r2_ring){first->points, first->point_count}, (r2_ring){second->points, second->point_count});
  for (int i = 0; same && i < first->hole_count; i++) same = same_ring(first->holes[i], second->holes[i]);
  return same && (first->type != R2_TILES || (r2i_same_legend(a->legend, b->legend) && r2i_same_cells(a, b)));
}

r2_shape *r2_shape_retain(const r2_shape *shape) {
  r2_shape *shared = (r2_shape *)shape; /* the count is the one part that changes */
  if (shared) atomic_fetch_add_explicit(&shared->references, 1, memory_order_relaxed);
  return shared;
}

void r2_shape_release(r2_shape *shape) {
  if (!shape || atomic_fetch_sub_explicit(&shape->references, 1, memory_order_acq_rel) > 1) return;
  for (int i = 0; i < shape->child_count; i++) r2_shape_release(shape->children[i].shape);
  r2i_release_legend(shape->legend);
  r2i_tree_free(&shape->memory, &shape->own_tree);
  r2i_free(&shape->memory, shape);
}

r2_shape_type r2_shape_get_type(const r2_shape *shape) {
  if (!shape) return 0;
  return shape->def.type == R2_HULL ? R2_POLYGON : shape->def.type;
}

double r2_shape_area(const r2_shape *shape) { return shape ? shape->area : 0; }

r2_vec r2_shape_centroid(const r2_shape *shape) {
  if (!shape) return (r2_vec){0};
  return shape->centroid;
}

double r2_shape_radius(const r2_shape *shape) { return shape ? shape->def.radius * shape->def.transform.scale : 0; }
size_t r2_shape_bytes(const r2_shape *shape) { return shape ? shape->memory.bytes + shape->shared_bytes : 0; }
int r2_shape_vertex_count(const r2_shape *shape) { return shape ? shape->vertex_count : 0; }

r2_vec r2_shape_size(const r2_shape *shape) {
  IN_STANDARD_MODE_GIVING(r2_vec, r2_shape_size(shape));
  if (!shape) return (r2_vec){0};
  if (shape->def.type != R2_BOX) return vec_sub(shape->bounds.max, shape->bounds.min);
  return vec_scale(vec(shape->def.width, shape->def.height), shape->def.transform.scale);
}

r2_status r2_shape_inertia(const r2_shape *shape, double mass, double *inertia, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_inertia(shape, mass, inertia, error));
  TRY(check_given(error, "shape", shape));
  TRY(check_given(error, "inertia", inertia));
  TRY(check_not_negative(error, "mass", mass));
  *inertia = mass * shape->unit_inertia;
  return R2_OK;
}

r2_status r2_shape_mass_properties(const r2_shape *shape, double density, r2_mass_properties *result, r2_error *error) {
  IN_STANDARD_MODE(r2_shape_mass_properties(shape, density, result, error));
  TRY(check_given(error, "shape", shape));
  TRY(check_given(error, "result", result));
  TRY(check_not_negative(error, "density", density));
  double mass = density * shape->area;
  *result = (r2_mass_properties){mass, mass * shape->unit_inertia, shape->centroid};
  return R2_OK;
}
