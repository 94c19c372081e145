/* Plane geometry in doubles, and the float bounding boxes of the broad phase. */
#pragma once

#include "base/arithmetic.h"
#include "rigid2d.h"

#include <float.h>
#include <math.h>

#define PI 3.14159265358979323846

typedef r2_vec Vec;

/* Not fmin and fmax, which may return either of +0 and -0, and so differ between platforms. */
static inline double min_d(double a, double b) { return a < b ? a : b; }
static inline double max_d(double a, double b) { return a > b ? a : b; }
static inline double clamp_d(double value, double low, double high) { return max_d(low, min_d(value, high)); }
static inline float min_f(float a, float b) { return a < b ? a : b; }
static inline float max_f(float a, float b) { return a > b ? a : b; }
static inline float clamp_f(float value, float low, float high) { return max_f(low, min_f(value, high)); }
static inline int min_i(int a, int b) { return a < b ? a : b; }
static inline int max_i(int a, int b) { return a > b ? a : b; }

static inline Vec vec(double x, double y) { return (Vec){x, y}; }
static inline Vec vec_add(Vec a, Vec b) { return vec(a.x + b.x, a.y + b.y); }
static inline Vec vec_sub(Vec a, Vec b) { return vec(a.x - b.x, a.y - b.y); }
static inline Vec vec_neg(Vec a) { return vec(-a.x, -a.y); }
static inline Vec vec_scale(Vec a, double factor) { return vec(a.x * factor, a.y * factor); }
static inline Vec vec_add_scaled(Vec a, Vec b, double factor) { return vec_add(a, vec_scale(b, factor)); }
static inline Vec vec_lerp(Vec a, Vec b, double t) { return vec_add_scaled(a, vec_sub(b, a), t); }
static inline Vec vec_min(Vec a, Vec b) { return vec(min_d(a.x, b.x), min_d(a.y, b.y)); }
static inline Vec vec_max(Vec a, Vec b) { return vec(max_d(a.x, b.x), max_d(a.y, b.y)); }
static inline Vec vec_left(Vec a) { return vec(-a.y, a.x); } /* a quarter turn toward +y */
static inline Vec vec_right(Vec a) { return vec(a.y, -a.x); }
static inline double vec_dot(Vec a, Vec b) { return a.x * b.x + a.y * b.y; }
static inline double vec_cross(Vec a, Vec b) { return a.x * b.y - a.y * b.x; }
static inline double vec_length(Vec a) { return sqrt(vec_dot(a, a)); }
static inline bool vec_equal(Vec a, Vec b) { return a.x == b.x && a.y == b.y; }

/* Zero stays zero. */
static inline Vec vec_unit(Vec a) {
  double length = vec_length(a);
  return length > 0 ? vec(a.x / length, a.y / length) : vec(0, 0);
}

typedef struct Rotation {
  double cos, sin;
} Rotation;

static inline Vec rotate(Rotation r, Vec a) { return vec(r.cos * a.x - r.sin * a.y, r.sin * a.x + r.cos * a.y); }
static inline Vec unrotate(Rotation r, Vec a) { return vec(r.cos * a.x + r.sin * a.y, r.cos * a.y - r.sin * a.x); }

/* A rigid placement. */
typedef struct Frame {
  Vec origin;
  Rotation rotation;
} Frame;

static inline Vec to_world(Frame frame, Vec local) { return vec_add(frame.origin, rotate(frame.rotation, local)); }
static inline Vec to_local(Frame frame, Vec world) { return unrotate(frame.rotation, vec_sub(world, frame.origin)); }

static inline r2_aabb aabb_union(r2_aabb a, r2_aabb b) {
  return (r2_aabb){vec_min(a.min, b.min), vec_max(a.max, b.max)};
}

static inline r2_aabb aabb_grown(r2_aabb a, double margin) {
  return (r2_aabb){vec_sub(a.min, vec(margin, margin)), vec_add(a.max, vec(margin, margin))};
}

/* Touching counts. */
static inline bool aabbs_overlap(r2_aabb a, r2_aabb b) {
  return a.min.x <= b.max.x && b.min.x <= a.max.x && a.min.y <= b.max.y && b.min.y <= a.max.y;
}

typedef struct Box {
  float min_x, min_y, max_x, max_y;
} Box;

/* Overlaps nothing, and adds nothing to a union. */
#define EMPTY_BOX ((Box){FLT_MAX, FLT_MAX, -FLT_MAX, -FLT_MAX})

static inline float float_below(double value) { return (float)(value - fabs(value) * (0.5 * FLT_EPSILON)); }
static inline float float_above(double value) { return (float)(value + fabs(value) * (0.5 * FLT_EPSILON)); }

/* Rounds outward. */
static inline Box box_around(r2_aabb a) {
  return (Box){float_below(a.min.x), float_below(a.min.y), float_above(a.max.x), float_above(a.max.y)};
}

static inline r2_aabb aabb_of_box(Box a) { return (r2_aabb){{a.min_x, a.min_y}, {a.max_x, a.max_y}}; }

/* Touching counts. Without branches, since callers cannot predict the answer. */
static inline bool boxes_overlap(Box a, Box b) {
  return (int)(a.min_x <= b.max_x) & (b.min_x <= a.max_x) & (a.min_y <= b.max_y) & (b.min_y <= a.max_y);
}

static inline Box box_union(Box a, Box b) {
  return (Box){min_f(a.min_x, b.min_x), min_f(a.min_y, b.min_y), max_f(a.max_x, b.max_x), max_f(a.max_y, b.max_y)};
}
