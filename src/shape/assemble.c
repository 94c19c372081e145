/* Turns a draft into a shape: one allocation, and a tree where there are several pieces. */
#include "shape/mass.h"
#include "shape/points.h"
#include "shape/tiles.h"

#include <string.h>

/* A shape that is smaller than this share of its distance from its origin has too few digits left to keep its form. */
#define MIN_SIZE_PER_DISTANCE 1e-12
/* Lets a size that is at a limit pass after it has been turned or moved. */
#define LIMIT_SLACK 1e-3

static int start_of(const Draft *draft, int piece) {
  return draft->starts ? draft->starts[piece] : piece * draft->stride;
}

static r2_aabb placed_bounds(const Draft *draft, Placement placement) {
  Vec first = placed(placement, draft->corners[0]);
  r2_aabb bounds = {first, first};
  for (int i = 1, count = start_of(draft, draft->piece_count); i < count; i++) {
    Vec corner = placed(placement, draft->corners[i]);
    bounds = aabb_union(bounds, (r2_aabb){corner, corner});
  }
  return aabb_grown(bounds, draft->radius * placement.scale);
}

static double farthest_coordinate(r2_aabb bounds) {
  Vec farthest = vec_max(vec_neg(bounds.min), bounds.max);
  return max_d(farthest.x, farthest.y);
}

static r2_status check_reach(r2_error *error, r2_aabb bounds) {
  if (farthest_coordinate(bounds) <= R2_MAX_SIZE * (1 + LIMIT_SLACK)) return R2_OK;
  return FAIL(error, R2_INVALID, "the shape reaches %s from its origin, but its size must be at most %s",
              r2i_number(farthest_coordinate(bounds)).text, r2i_number(R2_MAX_SIZE).text);
}

r2_status r2i_check_bounds(r2_error *error, r2_aabb bounds) {
  TRY(check_reach(error, bounds));
  double size = vec_length(vec_sub(bounds.max, bounds.min));
  double least = max_d(R2_MIN_SIZE, farthest_coordinate(bounds) * MIN_SIZE_PER_DISTANCE);
  if (size >= least * (1 - LIMIT_SLACK)) return R2_OK;
  return FAIL(error, R2_INVALID, "the shape's size is %s, but must be at least %s%s", r2i_number(size).text,
              r2i_number(least).text, least > R2_MIN_SIZE ? " that far from its origin" : "");
}

/* Byte offsets of the arrays in the shape's allocation. Those that a step reads come first, to share cache lines. */
typedef struct Layout {
  size_t pieces, faces, corners, vertices, points, holes, block, size;
} Layout;

static size_t add_array(size_t *size, size_t count, size_t item_size) {
  size_t start = *size;
  *size += (count * item_size + sizeof(Face) - 1) / sizeof(Face) * sizeof(Face);
  return start;
}

static Layout layout_of(const r2_shape_def *def, const Draft *draft) {
  size_t corners = (size_t)start_of(draft, draft->piece_count), points = (size_t)def->point_count;
  for (int i = 0; i < def->hole_count; i++) points += (size_t)def->holes[i].count;
  Layout layout = {0};
  add_array(&layout.size, 1, sizeof(r2_shape));
  layout.pieces = add_array(&layout.size, (size_t)draft->piece_count, sizeof(Piece));
  layout.faces = add_array(&layout.size, corners + (size_t)draft->piece_count, sizeof(Face));
  layout.corners = add_array(&layout.size, corners, sizeof(Vec));
  layout.vertices = add_array(&layout.size, (size_t)draft->vertex_count, sizeof(Vec));
  layout.points = add_array(&layout.size, points, sizeof(Vec));
  layout.holes = add_array(&layout.size, (size_t)def->hole_count, sizeof(r2_ring));
  layout.block = add_array(&layout.size, draft->block ? block_size(draft->block->value_count) : 0, 1);
  return layout;
}

static void *array_at(r2_shape *shape, size_t offset) { return (char *)shape + offset; }

static const Vec *copy_points(Vec **room, const Vec *points, int count) {
  if (count == 0) return NULL;
  const Vec *copy = memcpy(*room, points, (size_t)count * sizeof *points);
  *room += count;
  return copy;
}

static void copy_def(r2_shape *shape, const r2_shape_def *def, const Layout *layout) {
  Vec *room = array_at(shape, layout->points);
  r2_ring *holes = array_at(shape, layout->holes);
  shape->def = *def;
  shape->def.points = copy_points(&room, def->points, def->point_count);
  for (int i = 0; i < def->hole_count; i++)
    holes[i] = (r2_ring){copy_points(&room, def->holes[i].points, def->holes[i].count), def->holes[i].count};
  shape->def.holes = def->hole_count > 0 ? holes : NULL;
}

static const Vec *place_points(Vec *room, const Vec *points, int count, Placement placement) {
  for (int i = 0; i < count; i++) room[i] = placed(placement, points[i]);
  return room;
}

/* Works from the untransformed corners: adding a far position first would round away their low digits. */
static void fill_faces(Piece *piece, Face *faces, const Vec *corners, Vec origin, Placement placement) {
  double thickness = piece->count > 2 ? DBL_MAX : 0, reach_squared = 0;
  for (int i = 0; i < piece->count; i++) {
    Vec edge = vec_sub(corners[i + 1 < piece->count ? i + 1 : 0], corners[i]);
    Vec arm = rotate(placement.frame.rotation, vec_scale(vec_sub(corners[i], origin), placement.scale));
    Vec normal = piece->count == 1 ? vec(1, 0) : rotate(placement.frame.rotation, vec_unit(vec_right(edge)));
    faces[i] = (Face){(float)arm.x, (float)arm.y, (float)normal.x, (float)normal.y};
    thickness = min_d(thickness, vec_dot(arm, normal));
    reach_squared = max_d(reach_squared, vec_dot(arm, arm));
  }
  faces[piece->count] = faces[0];
  piece->faces = faces;
  piece->thickness = (float)(max_d(0, thickness) + piece->exact_radius);
  piece->reach = float_above(sqrt(reach_squared));
}

/* Returns the mass data of the whole draft, before its transform. */
static MassData fill_pieces(r2_shape *shape, const Draft *draft, const Layout *layout, Placement placement) {
  Piece *pieces = array_at(shape, layout->pieces);
  Face *faces = array_at(shape, layout->faces);
  Vec *corners = array_at(shape, layout->corners);
  double radius = draft->radius * placement.scale;
  MassData whole = {0};
  for (int i = 0; i < draft->piece_count; i++) {
    int start = start_of(draft, i), count = start_of(draft, i + 1) - start;
    MassData mass = r2i_convex_mass(draft->corners + start, count, draft->radius);
    Cover cover = draft->covers ? draft->covers[i] : (Cover){0};
    pieces[i] = (Piece){.origin = placed(placement, mass.centroid),
                        .count = count,
                        .radius = (float)radius,
                        .corners = place_points(corners + start, draft->corners + start, count, placement),
                        .exact_radius = radius,
                        .covered_starts = cover.starts,
                        .covered_ends = cover.ends,
                        .block = draft->block_key};
    fill_faces(&pieces[i], faces + start + i, draft->corners + start, mass.centroid, placement);
    whole = r2i_combined_mass(whole, mass);
  }
  shape->own_pieces = pieces;
  shape->piece_count = draft->piece_count;
  return whole;
}

static void set_mass(r2_shape *shape, MassData mass, Placement placement) {
  double area_scale = placement.scale * placement.scale;
  shape->area = mass.area * area_scale;
  shape->weight = mass.area > 0 ? shape->area : mass.weight * placement.scale;
  shape->centroid = placed(placement, mass.centroid);
  shape->unit_inertia = mass.weight > 0 ? mass.moment / mass.weight * area_scale : 0;
}

static void set_vertices(r2_shape *shape, const Draft *draft, const Layout *layout, Placement placement) {
  if (draft->vertices) {
    shape->vertices = place_points(array_at(shape, layout->vertices), draft->vertices, draft->vertex_count, placement);
    shape->vertex_count = draft->vertex_count;
  } else {
    shape->vertices = array_at(shape, layout->corners);
    shape->vertex_count = start_of(draft, draft->piece_count);
  }
}

static bool build_tree(r2_shape *shape) {
  if (shape->piece_count < 2) return true;
  TreeItem *items = r2i_allocate(&shape->memory, (size_t)shape->piece_count * sizeof *items);
  if (!items) return false;
  for (int i = 0; i < shape->piece_count; i++)
    items[i] = (TreeItem){box_around(piece_bounds(shape_piece(shape, i), IDENTITY_FRAME)), i};
  bool built = r2i_tree_build(&shape->memory, &shape->own_tree, items, shape->piece_count);
  r2i_free(&shape->memory, items);
  return built;
}

r2_status r2i_assemble(const r2_shape_def *def, const Draft *draft, r2_shape **shape, r2_error *error) {
  Placement placement;
  TRY(r2i_placement(error, &def->transform, &placement));
  r2_aabb bounds = placed_bounds(draft, placement);
  /* A block may be of any small size: it is the whole map that counts. */
  TRY(draft->block ? check_reach(error, bounds) : r2i_check_bounds(error, bounds));
  Layout layout = layout_of(def, draft);
  Memory memory = {def->allocator, 0};
  r2_shape *made = r2i_allocate(&memory, layout.size);
  if (!made) return out_of_memory(error);
  *made = (r2_shape){.bounds = bounds, .backend = r2i_backend(), .memory = memory, .references = 1};
  copy_def(made, def, &layout);
  if (draft->block)
    made->block = memcpy(array_at(made, layout.block), draft->block, block_size(draft->block->value_count));
  set_mass(made, fill_pieces(made, draft, &layout, placement), placement);
  set_vertices(made, draft, &layout, placement);
  if (!build_tree(made)) {
    r2_shape_release(made);
    return out_of_memory(error);
  }
  *shape = made;
  return R2_OK;
}

/* ---- The branches of a tile map ---- */

static MassData mass_of(const r2_shape *shape) {
  return (MassData){shape->area, shape->weight, shape->centroid, shape->unit_inertia * shape->weight};
}

static void add_up_children(r2_shape *branch, Child *children) {
  MassData whole = {0};
  for (int i = 0; i < branch->child_count; i++) {
    const r2_shape *child = children[i].shape;
    children[i].first_piece = branch->piece_count;
    branch->piece_count += child->piece_count;
    branch->vertex_count += child->vertex_count;
    branch->shared_bytes += r2_shape_bytes(child);
    branch->bounds = i == 0 ? child->bounds : aabb_union(branch->bounds, child->bounds);
    whole = r2i_combined_mass(whole, mass_of(child));
  }
  if (branch->child_count == 0) return;
  set_mass(branch, whole, (Placement){IDENTITY_FRAME, 1});
  /* Multiplying and dividing by its weight may have changed the last digit. */
  if (branch->child_count == 1) branch->unit_inertia = children->shape->unit_inertia;
}

r2_status r2i_assemble_branch(const r2_shape_def *def, const Child *children, int count, r2_shape **branch,
                              r2_error *error) {
  Placement placement;
  Memory memory = {def->allocator, 0};
  r2_status status = r2i_placement(error, &def->transform, &placement);
  r2_shape *made = status == R2_OK ? r2i_allocate(&memory, sizeof *made + (size_t)count * sizeof *children) : NULL;
  if (!made) {
    for (int i = 0; i < count; i++) r2_shape_release(children[i].shape);
    return status == R2_OK ? out_of_memory(error) : status;
  }
  Vec origin = placement.frame.origin;
  Child *own = memcpy(made + 1, children, (size_t)count * sizeof *children);
  *made = (r2_shape){.child_count = count,
                     .children = own,
                     .bounds = {origin, origin},
                     .centroid = origin,
                     .backend = r2i_backend(),
                     .memory = memory,
                     .references = 1};
  add_up_children(made, own);
  TreeItem items[MAX_CHILDREN];
  for (int i = 0; i < count; i++) items[i] = (TreeItem){box_around(own[i].shape->bounds), i};
  if (count > 1 && !r2i_tree_build(&made->memory, &made->own_tree, items, count)) {
    r2_shape_release(made);
    return out_of_memory(error);
  }
  *branch = made;
  return R2_OK;
}
