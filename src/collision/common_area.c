/* A piece is cut into cells, each a small convex polygon that may be trimmed by a disc. Two cells share a polygon
   trimmed by at most two discs, and on each side of the line through their crossings, one of those is enough. */
#include "collision/common_area.h"

#include "base/compiler.h"

enum { CELL_CORNERS = 8, CORNERS_PER_FAN = CELL_CORNERS - 2 };

typedef struct Cell {
  Vec corners[2 * CELL_CORNERS + 1]; /* counter-clockwise; each clip may add one */
  int count;
  Vec center;
  double radius; /* 0 without a disc */
} Cell;

/* ---- Cutting a piece into cells ---- */

static bool is_rounded(const Piece *piece) { return piece->exact_radius > 0; }

/* The polygon that is left of a rounded piece without its corners' caps has two corners for each. */
static int outline_count(const Piece *piece) { return is_rounded(piece) ? 2 * piece->count : piece->count; }

static Vec outline_corner(const Piece *piece, int index) {
  if (!is_rounded(piece)) return piece->corners[index];
  int corner = index / 2, face = index % 2 ? corner : (corner + piece->count - 1) % piece->count;
  Vec normal = vec_right(vec_unit(vec_sub(piece->corners[next_corner(piece, face)], piece->corners[face])));
  return vec_add_scaled(piece->corners[corner], normal, piece->exact_radius);
}

static int fan_count(const Piece *piece) { return (outline_count(piece) - 2 + CORNERS_PER_FAN - 1) / CORNERS_PER_FAN; }

static int cell_count(const Piece *piece) {
  return piece->count == 1 ? 1 : fan_count(piece) + (is_rounded(piece) ? piece->count : 0);
}

/* The part of a corner's disc that lies to the right of the way from one point to another, up to that depth. */
static void make_cap(const Piece *piece, int corner, Vec from, Vec to, double depth, Cell *cell) {
  Vec outward = vec_scale(vec_right(vec_unit(vec_sub(to, from))), depth);
  *cell =
      (Cell){{to, from, vec_add(from, outward), vec_add(to, outward)}, 4, piece->corners[corner], piece->exact_radius};
}

static void make_cell(const Piece *piece, Frame frame, int index, Cell *cell) {
  double radius = piece->exact_radius;
  int cap = index - fan_count(piece);
  if (piece->count == 1) {
    Vec center = piece->corners[0];
    make_cap(piece, 0, vec_add(center, vec(-radius, radius)), vec_add(center, vec(radius, radius)), 2 * radius, cell);
  } else if (cap >= 0) {
    make_cap(piece, cap, outline_corner(piece, 2 * cap), outline_corner(piece, 2 * cap + 1), radius, cell);
  } else {
    int first = index * CORNERS_PER_FAN;
    cell->count = min_i(outline_count(piece) - first, CELL_CORNERS);
    for (int i = 0; i < cell->count; i++) cell->corners[i] = outline_corner(piece, i == 0 ? 0 : first + i);
    cell->center = vec(0, 0);
    cell->radius = 0;
  }
  for (int i = 0; i < cell->count; i++) cell->corners[i] = to_world(frame, cell->corners[i]);
  cell->center = to_world(frame, cell->center);
}

/* ---- What two cells share ---- */

/* Keeps where dot(normal, point) <= offset (Sutherland and Hodgman). */
static void clip(Cell *cell, Vec normal, double offset) {
  Vec kept[COUNT_OF(cell->corners)];
  int count = 0;
  for (int i = 0; i < cell->count; i++) {
    Vec from = cell->corners[i], to = cell->corners[i + 1 < cell->count ? i + 1 : 0];
    double start = vec_dot(normal, from) - offset, end = vec_dot(normal, to) - offset;
    if (start <= 0 && count < COUNT_OF(kept)) kept[count++] = from;
    if ((start <= 0) != (end <= 0) && count < COUNT_OF(kept)) kept[count++] = vec_lerp(from, to, start / (start - end));
  }
  for (cell->count = 0; cell->count < count; cell->count++) cell->corners[cell->count] = kept[cell->count];
}

/* These two have the origin for a corner, and a sign. */
static Region triangle(Vec from, Vec to) {
  double area = vec_cross(from, to) / 2;
  return (Region){area, vec_scale(vec_add(from, to), area / 3)};
}

static Region sector(Vec from, Vec to, double radius) {
  double angle = r2_atan2(vec_cross(from, to), vec_dot(from, to));
  return (Region){radius * radius * angle / 2,
                  vec_scale(vec_right(vec_sub(vec_unit(to), vec_unit(from))), radius * radius * radius / 3)};
}

/* What an edge's triangle shares with a disc about the origin. */
static Region triangle_in_disc(Vec from, Vec to, double radius) {
  Vec edge = vec_sub(to, from);
  double square = vec_dot(edge, edge), across = vec_cross(from, edge),
         chord = radius * radius * square - across * across;
  if (chord <= 0) return sector(from, to, radius);
  double middle = -vec_dot(from, edge) / square, half = sqrt(chord) / square;
  double enters = clamp_d(middle - half, 0, 1), leaves = clamp_d(middle + half, 0, 1);
  Vec entry = vec_lerp(from, to, enters), exit = vec_lerp(from, to, leaves);
  Region region = triangle(entry, exit);
  if (enters > 0) region = region_sum(region, sector(from, entry, radius));
  return leaves < 1 ? region_sum(region, sector(exit, to, radius)) : region;
}

static Region region_of(const Cell *cell, Vec center, double radius) {
  Region region = {0};
  for (int i = 0; i < cell->count; i++) {
    Vec from = vec_sub(cell->corners[i], center), to = vec_sub(cell->corners[i + 1 < cell->count ? i + 1 : 0], center);
    region = region_sum(region, radius > 0 ? triangle_in_disc(from, to, radius) : triangle(from, to));
  }
  return (Region){region.area, vec_add_scaled(region.moment, center, region.area)};
}

static Region common_region(Cell a, const Cell *b) {
  for (int i = 0; i < b->count && a.count > 0; i++) {
    Vec normal = vec_right(vec_sub(b->corners[i + 1 < b->count ? i + 1 : 0], b->corners[i]));
    clip(&a, normal, vec_dot(normal, b->corners[i]));
  }
  if (b->radius == 0) return region_of(&a, a.radius > 0 ? a.center : vec(0, 0), a.radius);
  if (a.radius == 0) return region_of(&a, b->center, b->radius);
  Vec between = vec_sub(b->center, a.center);
  if (vec_equal(between, vec(0, 0))) return region_of(&a, a.center, min_d(a.radius, b->radius));
  double offset =
      vec_dot(between, a.center) + (vec_dot(between, between) + a.radius * a.radius - b->radius * b->radius) / 2;
  Cell beyond = a;
  clip(&a, between, offset);
  clip(&beyond, vec_neg(between), -offset);
  return region_sum(region_of(&a, b->center, b->radius), region_of(&beyond, beyond.center, beyond.radius));
}

Region r2i_common_area(const Piece *a, Frame frame_a, const Piece *b, Frame frame_b) {
  Region sum = {0};
  for (int i = 0; i < cell_count(a); i++) {
    Cell own, other;
    make_cell(a, frame_a, i, &own);
    for (int j = 0; j < cell_count(b); j++) {
      make_cell(b, frame_b, j, &other);
      sum = region_sum(sum, common_region(own, &other));
    }
  }
  return sum;
}
