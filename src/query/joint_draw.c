/* A joint's picture: a dot at each anchor, and lines for its rod, rope, rail or arms. */
#include "query/joint_draw.h"

#include "objects/joints.h"

/* In metres. */
#define ANCHOR_RADIUS 0.05

enum { MAX_POINTS = 4 };

typedef struct Sketch {
  Vec path[MAX_POINTS];
  int count;
} Sketch;

/* A slide's rail spans its limits, or else reaches to b's anchor. */
static Sketch sketch_rail(const r2_world *world, const Joint *joint, Vec a, Vec b) {
  if (!(joint->parts & R2_JOINT_LIMITS)) return (Sketch){{a, b}, 2};
  Vec axis = joint_axis(world, joint);
  return (Sketch){{vec_add_scaled(a, axis, joint->limits.low), vec_add_scaled(a, axis, joint->limits.high)}, 2};
}

/* A static body's centre may be anywhere in a level, so it gets no arm. */
static Vec arm_end(const Body *body, Vec anchor) { return body->type == R2_STATIC ? anchor : body->center; }

static Sketch sketch_of(const r2_world *world, const Joint *joint, Vec a, Vec b) {
  if (joint_has(joint->type, JOINT_AXIS)) return sketch_rail(world, joint, a, b);
  if (joint->type == R2_PULLEY) return (Sketch){{a, joint->grounds[0], joint->grounds[1], b}, 4};
  if (joint->type == R2_REVOLUTE || joint->type == R2_WELD)
    return (Sketch){{arm_end(joint_end(world, joint, 0), a), a, arm_end(joint_end(world, joint, 1), b)}, 3};
  return (Sketch){{a, b}, 2};
}

static r2_aabb bounds_of(const Sketch *sketch, Vec a, Vec b) {
  r2_aabb bounds = {vec_min(a, b), vec_max(a, b)};
  for (int i = 0; i < sketch->count; i++) bounds = aabb_union(bounds, (r2_aabb){sketch->path[i], sketch->path[i]});
  return bounds;
}

void r2i_draw_joint(r2_world *world, int joint, const r2_drawer *drawer, const r2_aabb *view) {
  const Joint *record = joint_at(world, joint);
  if (!joint_is_enabled(world, record)) return;
  Vec anchors[2] = {joint_anchor(world, record, 0), joint_anchor(world, record, 1)};
  Sketch sketch = sketch_of(world, record, anchors[0], anchors[1]);
  double radius = ANCHOR_RADIUS * world->settings.units_per_meter;
  if (view && !aabbs_overlap(aabb_grown(bounds_of(&sketch, anchors[0], anchors[1]), radius), *view)) return;
  r2_collider none = {world, 0};
  for (int i = 1; drawer->line && i < sketch.count; i++)
    drawer->line(drawer->context, sketch.path[i - 1], sketch.path[i], R2_STYLE_JOINT, none);
  /* Anchors that are held together share a dot. */
  int first = record->type == R2_REVOLUTE || record->type == R2_WELD;
  for (int side = first; drawer->circle && side < 2; side++)
    drawer->circle(drawer->context, anchors[side], radius, 0, R2_STYLE_JOINT, none);
}
