#include "solver/direct/joint_axes.h"

#include "base/trig.h"
#include "solver/motors.h"

static Vec between_anchors(const EndPose ends[2]) { return vec_sub(anchor_of(&ends[1]), anchor_of(&ends[0])); }
static Twist push_at(Vec arm, Vec direction) { return (Twist){direction.x, direction.y, vec_cross(arm, direction)}; }

static Axis linear_axis(Vec arm_a, Vec arm_b, Vec direction, double position) {
  return (Axis){{push_at(arm_a, vec_neg(direction)), push_at(arm_b, direction)}, position};
}

/* From a's anchor to b's, along the world's x and y. */
static void point_axes(const JointFrame *frame, const EndPose ends[2], Axis axes[MAX_AXES]) {
  (void)frame;
  Vec between = between_anchors(ends);
  axes[0] = linear_axis(ends[0].arm, ends[1].arm, vec(1, 0), between.x);
  axes[1] = linear_axis(ends[0].arm, ends[1].arm, vec(0, 1), between.y);
}

/* The motion of b's centre against the point of a that is there. */
static void center_axes(const JointFrame *frame, const EndPose ends[2], Axis axes[MAX_AXES]) {
  (void)frame;
  Vec arm = vec_sub(ends[1].center, ends[0].center);
  axes[0] = linear_axis(arm, vec(0, 0), vec(1, 0), 0);
  axes[1] = linear_axis(arm, vec(0, 0), vec(0, 1), 0);
}

/* Across and along an axis that turns with a. */
static void slide_axes(const JointFrame *frame, const EndPose ends[2], Axis axes[MAX_AXES]) {
  Vec between = between_anchors(ends), arm_a = vec_add(ends[0].arm, between);
  Vec along = rotate(ends[0].turned, frame->direction), across = vec_left(along);
  axes[0] = linear_axis(arm_a, ends[1].arm, across, vec_dot(between, across));
  axes[1] = linear_axis(arm_a, ends[1].arm, along, vec_dot(between, along));
}

/* The distance between the anchors, and the direction across it. */
static void span_axes(const JointFrame *frame, const EndPose ends[2], Axis axes[MAX_AXES]) {
  (void)frame;
  Vec between = between_anchors(ends), along = vec_unit(between);
  axes[0] = linear_axis(ends[0].arm, ends[1].arm, along, vec_dot(between, along));
  axes[1] = linear_axis(ends[0].arm, ends[1].arm, vec_left(along), 0);
}

static void gear_axes(const JointFrame *frame, const EndPose ends[2], Axis axes[MAX_AXES]) {
  double ratio = frame->joint->ratio;
  axes[ANGLE] =
      (Axis){{{0, 0, -ratio}, {0, 0, 1}}, frame->angle + ends[1].moved.angular - ratio * ends[0].moved.angular};
}

/* a's side of the rope, plus the ratio times b's. */
static void pulley_axes(const JointFrame *frame, const EndPose ends[2], Axis axes[MAX_AXES]) {
  for (int side = 0; side < 2; side++) {
    Vec rope = vec_sub(anchor_of(&ends[side]), frame->grounds[side]);
    Vec pull = vec_scale(vec_unit(rope), side ? frame->joint->ratio : 1);
    axes[0].jacobian[side] = push_at(ends[side].arm, pull);
    axes[0].position = (side ? axes[0].position : 0) + vec_dot(rope, pull);
  }
}

const JointKind r2i_joint_kinds[] = {
    [R2_REVOLUTE] = {point_axes, 2, {0, 1}, ANGLE, ANGLE, 0},
    [R2_PRISMATIC] = {slide_axes, 2, {0, ANGLE}, 1, 1, SLIDES},
    [R2_WHEEL] = {slide_axes, 1, {0}, 1, ANGLE, SLIDES},
    [R2_DISTANCE] = {span_axes, 1, {0}, 0, 0, FREED_BY_DRIVE | HAS_LENGTH | SWINGS},
    [R2_ROPE] = {span_axes, 0, {0}, 0, 0, HAS_LENGTH | GOES_SLACK | SWINGS},
    [R2_WELD] = {point_axes, 3, {0, 1, ANGLE}, ANGLE, ANGLE, FREED_BY_DRIVE},
    [R2_MOUSE] = {point_axes, 0, {0}, 0, 0, PULLS},
    [R2_MOTOR] = {center_axes, 0, {0}, 0, ANGLE, PULLS},
    [R2_GEAR] = {gear_axes, 1, {ANGLE}, 0, 0, 0},
    [R2_PULLEY] = {pulley_axes, 0, {0}, 0, 0, HAS_LENGTH | GOES_SLACK},
};
_Static_assert(COUNT_OF(r2i_joint_kinds) == JOINT_TYPE_COUNT, "each type of joint needs its axes and rows");

JointFrame r2i_joint_frame(const r2_world *world, const Joint *joint, double dt) {
  JointFrame frame = {.joint = joint};
  const Body *a = joint_end(world, joint, 0), *b = joint_end(world, joint, 1);
  Vec origin = is_dynamic(b) ? b->center : a->center;
  for (int side = 0; side < 2; side++) {
    const Body *body = joint->type == R2_MOUSE && side == 0 ? &r2i_world_frame : side ? b : a;
    Vec anchor = joint_anchor(world, joint, side), center = body->type == R2_STATIC ? anchor : body->center;
    frame.centers[side] = vec_sub(center, origin);
    frame.arms[side] = vec_sub(anchor, center);
    frame.grounds[side] = vec_sub(joint->grounds[side], origin);
    frame.velocities[side] = (Twist){body->velocity.x, body->velocity.y, body->velocity.angular};
    if (!joint->retraces[side]) continue;
    const Ride *ride = &r2i_character_of(world, body)->ride;
    frame.centers[side] = vec_sub(frame.centers[side], ride->retraced);
    frame.anchor_velocities[side] = ride->anchor_velocity;
  }
  frame.direction = joint->type == R2_MOTOR ? motor_velocity(world, joint, dt) : joint_axis(world, joint);
  frame.angle =
      joint->type == R2_GEAR ? b->angle - joint->ratio * a->angle - joint->gear_offset : joint_angle(world, joint);
  return frame;
}

static void find_own_axes(const Cluster *cluster, const JointFrame *frame, const int nodes[2], double elapsed,
                          EndPose ends[2], Axis axes[MAX_AXES]) {
  for (int side = 0; side < 2; side++) {
    EndPose *end = &ends[side];
    if (nodes[side] < cluster->node_count) {
      end->moved = cluster->nodes[nodes[side]].moved;
      end->turned = cluster->nodes[nodes[side]].turned;
    } else {
      end->moved = twist_scale(frame->velocities[side], elapsed);
      end->turned = end->moved.angular == 0 ? (Rotation){1, 0} : rotation_of(end->moved.angular);
    }
    end->center = vec_add(frame->centers[side], vec(end->moved.x, end->moved.y));
    end->center = vec_add_scaled(end->center, frame->anchor_velocities[side], elapsed);
    end->arm = rotate(end->turned, frame->arms[side]);
  }
  axes[ANGLE] = (Axis){{{0, 0, -1}, {0, 0, 1}}, frame->angle + ends[1].moved.angular - ends[0].moved.angular};
  r2i_joint_kinds[frame->joint->type].find_axes(frame, ends, axes);
}

/* b's coordinate less the ratio times a's. A body that has two parts in it gets them as one, in the earlier place. */
static void find_axis_over_joints(const Cluster *cluster, const JointFrame *frame, const Member *gear, double elapsed,
                                  Axis axes[MAX_AXES]) {
  axes[ANGLE].position = -frame->joint->gear_offset;
  axes[CARRIERS].position = 0;
  for (int side = 0; side < 2; side++) {
    const JointFrame *geared = &frame->geared[side];
    int own = geared->joint->bodies[1] == frame->joint->bodies[side], nodes[2];
    nodes[own] = gear->nodes[side];
    nodes[!own] = gear->carriers[side];
    EndPose ends[2];
    Axis its[MAX_AXES];
    find_own_axes(cluster, geared, nodes, elapsed, ends, its);
    const Axis *free = &its[r2i_joint_kinds[geared->joint->type].free_axis];
    double factor = side ? 1 : -frame->joint->ratio;
    axes[ANGLE].position += factor * free->position;
    axes[ANGLE].jacobian[side] = twist_scale(free->jacobian[own], factor);
    axes[CARRIERS].jacobian[side] = twist_scale(free->jacobian[!own], factor);
  }
  const int nodes[] = {gear->nodes[0], gear->nodes[1], gear->carriers[0], gear->carriers[1]};
  Twist *parts[] = {&axes[ANGLE].jacobian[0], &axes[ANGLE].jacobian[1], &axes[CARRIERS].jacobian[0],
                    &axes[CARRIERS].jacobian[1]};
  for (int later = 2; later < 4; later++) {
    for (int earlier = 0; earlier < later && nodes[later] < cluster->node_count; earlier++) {
      if (nodes[earlier] != nodes[later]) continue;
      *parts[earlier] = twist_add_scaled(*parts[earlier], *parts[later], 1);
      *parts[later] = (Twist){0};
    }
  }
}

void r2i_find_axes(const Cluster *cluster, int joint, double elapsed, EndPose ends[2], Axis axes[MAX_AXES]) {
  const JointFrame *frame = &cluster->frames[joint];
  find_own_axes(cluster, frame, cluster->joints[joint].nodes, elapsed, ends, axes);
  if (frame->geared) find_axis_over_joints(cluster, frame, &cluster->joints[joint], elapsed, axes);
}
