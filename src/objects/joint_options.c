/* Between a joint's options, which are in world space, and its record, which is in its bodies' frames. */
#include "objects/handles.h"
#include "objects/joints.h"

r2_joint_def r2_default_joint_def(r2_joint_type type) {
  r2_joint_def def = {.type = type, .ratio = 1};
  if (type == R2_MOUSE) def.parts = R2_JOINT_SPRING;
  if (type == R2_MOUSE || type == R2_WHEEL) def.spring = (r2_spring){.hertz = 5, .damping_ratio = 0.7};
  return def;
}

#define PART_SETTER(name, Type, bit) \
  void r2_joint_def_set_##name(r2_joint_def *def, const Type *name) { \
    if (!def) return; \
    def->parts = (name) ? def->parts | (bit) : def->parts & ~(unsigned)(bit); \
    if (name) def->name = *(name); \
  }

PART_SETTER(limits, r2_limits, R2_JOINT_LIMITS)
PART_SETTER(motor, r2_motor, R2_JOINT_MOTOR)
PART_SETTER(spring, r2_spring, R2_JOINT_SPRING)
PART_SETTER(length, double, R2_JOINT_LENGTH)
PART_SETTER(target, r2_vec, R2_JOINT_TARGET)
PART_SETTER(max_force, double, R2_JOINT_MAX_FORCE)
PART_SETTER(max_torque, double, R2_JOINT_MAX_TORQUE)
PART_SETTER(break_force, double, R2_JOINT_BREAK_FORCE)
PART_SETTER(break_torque, double, R2_JOINT_BREAK_TORQUE)

/* ---- Reading ---- */

static void read_places(const r2_world *world, const Joint *joint, r2_joint_def *def) {
  if (joint_has(joint->type, JOINT_ANCHOR)) def->anchor = joint_anchor(world, joint, joint->type == R2_MOUSE);
  if (joint_has(joint->type, JOINT_AXIS)) def->axis = joint_axis(world, joint);
  if (joint_has(joint->type, JOINT_TWO_ANCHORS)) {
    def->anchor_a = joint_anchor(world, joint, 0);
    def->anchor_b = joint_anchor(world, joint, 1);
  }
  if (joint_has(joint->type, JOINT_GROUNDS)) {
    def->ground_a = joint->grounds[0];
    def->ground_b = joint->grounds[1];
  }
}

static void read_own_options(const r2_world *world, const Joint *joint, r2_joint_def *def) {
  if (joint_has(joint->type, JOINT_RATIO)) def->ratio = joint->ratio;
  def->has_reference_angle = joint_has(joint->type, JOINT_REFERENCE_ANGLE);
  if (def->has_reference_angle) def->reference_angle = joint->zero_angle;
  if (joint_has(joint->type, R2_JOINT_LENGTH)) {
    def->parts |= R2_JOINT_LENGTH;
    def->length = joint->length;
  } else if (joint->type == R2_MOUSE) {
    def->parts |= R2_JOINT_TARGET | R2_JOINT_MAX_FORCE;
    def->target = joint->target;
    def->max_force = mouse_force(world, joint);
  } else if (joint->type == R2_MOTOR) {
    def->velocity = joint_velocity(world, joint);
    def->angular_velocity = joint->motor.speed;
    def->max_force = joint->max_force;
    def->max_torque = joint->motor.max_effort;
    def->has_offset = joint->has_offset;
    def->offset = joint->offset;
  }
}

r2_joint_def r2i_joint_options(r2_world *world, const Joint *joint) {
  r2_joint_def def = r2_default_joint_def((r2_joint_type)joint->type);
  if (joint->bodies[0] != NONE) def.a = body_handle(world, joint->bodies[0]);
  def.b = body_handle(world, joint->bodies[1]);
  def.collide_connected = joint->collide_connected;
  def.disabled = joint->is_disabled;
  if (is_over_joints(joint)) {
    def.joint_a = joint_handle(world, joint->geared[0]);
    def.joint_b = joint_handle(world, joint->geared[1]);
  }
  def.parts = joint->parts;
  def.limits = joint->limits;
  if (joint->parts & R2_JOINT_MOTOR) def.motor = joint->motor;
  if (joint->parts & R2_JOINT_SPRING) def.spring = joint->spring;
  def.break_force = joint->break_force;
  def.break_torque = joint->break_torque;
  def.data = joint->identity.data;
  read_places(world, joint, &def);
  read_own_options(world, joint, &def);
  return def;
}

/* ---- Writing ---- */

/* A point is written only if it differs from what r2_joint_options gave. The trip to world space and back rounds, so
   rewriting it would move the joint a little with every edit. */
#define IS_NEW(field) (!old || !vec_equal(def->field, old->field))

static void set_anchor(const r2_world *world, Joint *joint, int side, Vec point) {
  const Body *body = joint_end(world, joint, side);
  Vec local = to_local(body_frame(body), point);
  joint->anchors[side] = vec(local.x / body->scale, local.y / body->scale);
}

static void write_anchors(const r2_world *world, Joint *joint, const r2_joint_def *def, const r2_joint_def *old) {
  bool has_one = joint_has(joint->type, JOINT_ANCHOR) && !def->has_two_anchors;
  if (has_one && IS_NEW(anchor)) {
    for (int side = joint->type == R2_MOUSE; side < 2; side++) set_anchor(world, joint, side, def->anchor);
    return;
  }
  if (!joint_has(joint->type, JOINT_TWO_ANCHORS)) return;
  if (IS_NEW(anchor_a)) set_anchor(world, joint, 0, def->anchor_a);
  if (IS_NEW(anchor_b)) set_anchor(world, joint, 1, def->anchor_b);
}

static double given_or_zero(const r2_joint_def *def, unsigned part, double value) {
  return def->parts & part ? value : 0;
}

static r2_spring used_fields(const r2_spring *given) {
  r2_spring spring = given->by_stiffness
                         ? (r2_spring){.by_stiffness = true, .stiffness = given->stiffness, .damping = given->damping}
                         : (r2_spring){.hertz = given->hertz, .damping_ratio = given->damping_ratio};
  spring.has_target = given->has_target;
  spring.target = given->has_target ? given->target : 0;
  return spring;
}

static void write_parts(Joint *joint, const r2_joint_def *def) {
  unsigned turned_off = joint->parts & ~def->parts;
  if (turned_off & R2_JOINT_LIMITS) joint->limit_force = 0;
  if (turned_off & R2_JOINT_MOTOR) joint->motor_force = joint->motor_effort = 0;
  if (joint_has(joint->type, R2_JOINT_LENGTH) && (def->parts & ~joint->parts & R2_JOINT_MOTOR)) {
    /* A new winch takes over what held the length. */
    joint->motor_force = joint->type == R2_ROPE ? joint->limit_force : joint->lock_forces[0];
    joint->lock_forces[0] = 0;
    if (joint->type == R2_ROPE) joint->limit_force = 0;
  }
  if (turned_off & R2_JOINT_SPRING) joint->spring_force = 0;
  joint->parts = (uint16_t)(def->parts & ~(unsigned)(R2_JOINT_LENGTH | R2_JOINT_TARGET));
  joint->limits = def->parts & R2_JOINT_LIMITS ? def->limits : (r2_limits){0};
  joint->motor = def->parts & R2_JOINT_MOTOR ? def->motor : (r2_motor){0};
  joint->spring = def->parts & R2_JOINT_SPRING ? used_fields(&def->spring) : (r2_spring){0};
  joint->max_force = given_or_zero(def, R2_JOINT_MAX_FORCE, def->max_force);
  joint->break_force = given_or_zero(def, R2_JOINT_BREAK_FORCE, def->break_force);
  joint->break_torque = given_or_zero(def, R2_JOINT_BREAK_TORQUE, def->break_torque);
}

static void write_mouse(Joint *joint, const r2_joint_def *def, bool keeps_default_force) {
  joint->target = def->parts & R2_JOINT_TARGET ? def->target : def->anchor;
  if (!keeps_default_force) return;
  joint->parts &= ~R2_JOINT_MAX_FORCE;
  joint->max_force = 0;
}

static void write_motor_joint(const r2_world *world, Joint *joint, const r2_joint_def *def, const r2_joint_def *old) {
  if (IS_NEW(velocity)) joint->velocity = unrotate(joint_end(world, joint, 0)->rotation, def->velocity);
  joint->has_offset = def->has_offset;
  joint->offset = def->has_offset ? def->offset : (r2_pose){0};
  joint->motor = (r2_motor){def->angular_velocity, given_or_zero(def, R2_JOINT_MAX_TORQUE, def->max_torque)};
}

static void take_zero(const r2_world *world, Joint *gear) {
  gear->gear_offset = gear_coordinate(world, gear, 1) - gear->ratio * gear_coordinate(world, gear, 0);
}

void r2i_remesh_gears(r2_world *world, Joint *joint) {
  if (joint->type == R2_GEAR) take_zero(world, joint);
  int slot = slot_of_key(joint->identity.key);
  for (int side = 0; side < 2 && joint->may_have_gears; side++) {
    if (joint->bodies[side] == NONE) continue;
    FOR_EACH_JOINT(world, body_at(world, joint->bodies[side]), edge) {
      Joint *gear = joint_at(world, edge_owner(edge));
      if (is_gear_over(gear, slot)) take_zero(world, gear);
    }
  }
}

/* When its ratio changes, a gear takes the present pose as its new zero, so that nothing jumps. */
static void write_gear(const r2_world *world, Joint *joint, const r2_joint_def *def, const r2_joint_def *old) {
  if (old && def->ratio == old->ratio) return;
  joint->ratio = def->ratio;
  take_zero(world, joint);
}

/* A pulley does likewise after any change, and when it is enabled again. */
static void write_pulley(Joint *joint, const r2_joint_def *def, const r2_joint_def *old) {
  if (!(IS_NEW(anchor_a) || IS_NEW(anchor_b) || IS_NEW(ground_a) || IS_NEW(ground_b) || def->ratio != old->ratio ||
        def->disabled != old->disabled))
    return;
  joint->ratio = def->ratio;
  joint->grounds[0] = def->ground_a;
  joint->grounds[1] = def->ground_b;
  joint->length = vec_length(vec_sub(def->anchor_a, def->ground_a)) +
                  def->ratio * vec_length(vec_sub(def->anchor_b, def->ground_b));
}

/* A rod that was free between its limits may be anywhere, and a new winch starts from there. */
static void write_length(Joint *joint, const r2_joint_def *def, const r2_joint_def *old) {
  double present = min_d(vec_length(vec_sub(def->anchor_b, def->anchor_a)), R2_MAX_COORDINATE);
  bool was_free = old && (old->parts & JOINT_DRIVES) == R2_JOINT_LIMITS && def->length == old->length;
  joint->length = (def->parts & R2_JOINT_LENGTH) && !(was_free && is_winch(joint)) ? def->length : present;
}

static void write_fixed_options(const r2_world *world, Joint *joint, const r2_joint_def *def) {
  const Body *a = joint_end(world, joint, 0);
  if (joint_has(joint->type, JOINT_ANGLE | JOINT_AXIS))
    joint->zero_angle = joint_end(world, joint, 1)->angle - a->angle;
  if (joint_has(joint->type, JOINT_AXIS)) joint->axis = unrotate(a->rotation, vec_unit(def->axis));
}

static void forget_forces(Joint *joint) {
  memset(joint->lock_forces, 0, sizeof joint->lock_forces);
  joint->limit_force = joint->motor_force = joint->spring_force = joint->motor_effort = 0;
  joint->reaction_x = joint->reaction_y = joint->reaction_torque = 0;
}

void r2i_apply_joint_options(r2_world *world, Joint *joint, const r2_joint_def *def, const r2_joint_def *old) {
  bool keeps_default_force = old && !(joint->parts & R2_JOINT_MAX_FORCE) && def->max_force == old->max_force;
  joint->identity.data = def->data;
  joint->collide_connected = def->collide_connected;
  joint->is_disabled = def->disabled;
  if (def->disabled) forget_forces(joint);
  if (!old) write_fixed_options(world, joint, def);
  bool has_new_zero = def->has_reference_angle && def->reference_angle != joint->zero_angle;
  if (def->has_reference_angle) joint->zero_angle = def->reference_angle;
  write_anchors(world, joint, def, old);
  write_parts(joint, def);
  if (joint_has(joint->type, R2_JOINT_LENGTH)) write_length(joint, def, old);
  if (joint->type == R2_MOUSE) write_mouse(joint, def, keeps_default_force);
  if (joint->type == R2_MOTOR) write_motor_joint(world, joint, def, old);
  if (joint->type == R2_GEAR) write_gear(world, joint, def, old);
  if (joint->type == R2_PULLEY) write_pulley(joint, def, old);
  if (old && (has_new_zero || (old->disabled && !def->disabled))) r2i_remesh_gears(world, joint);
  world->has_had_breakable_joints |= is_breakable(joint);
  world->has_had_winches |= is_winch(joint);
}
