#include "shape/mass.h"

static MassData rod(Vec start, Vec end) {
  double length = vec_length(vec_sub(end, start));
  return (MassData){0, length, vec_scale(vec_add(start, end), 0.5), length * length * length / 12};
}

/* A core of full sizes w by h, grown by r: also a circle, a capsule and a plain box. */
static MassData rounded_rectangle(Vec center, double w, double h, double r) {
  double core = w * h * (w * w + h * h) / 12;
  double strips =
      w * r * ((w * w + r * r) / 6 + (h + r) * (h + r) / 2) + h * r * ((h * h + r * r) / 6 + (w + r) * (w + r) / 2);
  double quarter_discs = r * r * (PI * (r * r / 2 + (w * w + h * h) / 4) + 4 * (w + h) * r / 3);
  double area = w * h + 2 * r * (w + h) + PI * r * r;
  return (MassData){area, area, center, core + strips + quarter_discs};
}

static bool is_upright_rectangle(const Vec *corners, int count) {
  return count == 4 && corners[0].y == corners[1].y && corners[1].x == corners[2].x && corners[2].y == corners[3].y &&
         corners[3].x == corners[0].x;
}

/* Integrals of 1, p and p·p. */
typedef struct Moments {
  double area;
  Vec first;
  double second;
} Moments;

/* Adds a part whose moments were taken about `pivot`. */
static void add_part(Moments *sum, Vec pivot, Moments part) {
  sum->area += part.area;
  sum->first = vec_add(sum->first, vec_add_scaled(part.first, pivot, part.area));
  sum->second += part.second + 2 * vec_dot(pivot, part.first) + part.area * vec_dot(pivot, pivot);
}

/* The triangle from the origin to a face. */
static Moments triangle(Vec a, Vec b) {
  double area = vec_cross(a, b) / 2;
  return (Moments){area, vec_scale(vec_add(a, b), area / 3),
                   area * (vec_dot(a, a) + vec_dot(b, b) + vec_dot(a, b)) / 6};
}

/* The rounding along a face, about the face's middle. */
static Moments strip(Vec edge, double radius) {
  double length = vec_length(edge), area = length * radius;
  return (Moments){area, vec_scale(vec_right(edge), radius * radius / 2),
                   area * (length * length / 12 + radius * radius / 3)};
}

/* The rounding between two faces, about their corner. */
static Moments sector(Vec edge_before, Vec edge_after, double radius) {
  Vec before = vec_unit(edge_before), after = vec_unit(edge_after);
  double area = r2_atan2(fabs(vec_cross(before, after)), vec_dot(before, after)) * radius * radius / 2;
  return (Moments){area, vec_scale(vec_sub(before, after), radius * radius * radius / 3), area * radius * radius / 2};
}

static Vec mean_of(const Vec *corners, int count) {
  Vec sum = {0, 0};
  for (int i = 1; i < count; i++) sum = vec_add(sum, vec_sub(corners[i], corners[0]));
  return vec_add_scaled(corners[0], sum, 1.0 / count);
}

/* About a point inside, so that no term cancels another however far out the polygon is. */
static MassData polygon(const Vec *corners, int count, double radius) {
  Vec inside = mean_of(corners, count);
  Moments sum = {0};
  for (int i = 0; i < count; i++) {
    Vec start = corners[i], end = corners[(i + 1) % count], a = vec_sub(start, inside), b = vec_sub(end, inside);
    add_part(&sum, vec(0, 0), triangle(a, b));
    if (radius == 0) continue;
    add_part(&sum, vec_lerp(a, b, 0.5), strip(vec_sub(end, start), radius));
    add_part(&sum, b, sector(vec_sub(end, start), vec_sub(corners[(i + 2) % count], end), radius));
  }
  if (sum.area <= 0) return (MassData){.centroid = inside}; /* a sliver of an outline, thinner than rounding error */
  Vec shift = vec(sum.first.x / sum.area, sum.first.y / sum.area);
  return (MassData){sum.area, sum.area, vec_add(inside, shift),
                    max_d(0, sum.second - sum.area * vec_dot(shift, shift))};
}

MassData r2i_convex_mass(const Vec *corners, int count, double radius) {
  Vec opposite = corners[count / 2], diagonal = vec_sub(opposite, corners[0]);
  Vec center = vec_scale(vec_add(corners[0], opposite), 0.5);
  if (count == 2 && radius == 0) return rod(corners[0], corners[1]);
  if (count <= 2) return rounded_rectangle(center, vec_length(diagonal), 0, radius);
  if (!is_upright_rectangle(corners, count)) return polygon(corners, count, radius);
  return rounded_rectangle(center, fabs(diagonal.x), fabs(diagonal.y), radius);
}

MassData r2i_combined_mass(MassData a, MassData b) {
  if (a.weight == 0 || (a.area == 0 && b.area > 0)) return b;
  if (b.area == 0 && a.area > 0) return a;
  double weight = a.weight + b.weight, share = b.weight / weight;
  Vec between = vec_sub(b.centroid, a.centroid);
  return (MassData){a.area + b.area, weight, vec_add_scaled(a.centroid, between, share),
                    a.moment + b.moment + a.weight * share * vec_dot(between, between)};
}
