/* Random shapes, bodies, joints and characters. */
#include "scenario_parts.h"

#include "base/compiler.h"

r2_shape *any_shape(Play *play, r2_shape_type type, double size) {
  static const r2_vec convex[] = {{-0.5, -0.4}, {0.4, -0.5}, {0.55, 0.1}, {0.1, 0.5}, {-0.45, 0.3}};
  static const r2_vec concave[] = {{-0.6, -0.5}, {0.6, -0.5}, {0.6, 0.5}, {0, 0.1}, {-0.6, 0.5}};
  static const r2_vec hole[] = {{-0.2, -0.35}, {0.2, -0.35}, {0, -0.1}};
  static const uint8_t cells[] = {1, 1, 1, 1, 0, 1};
  r2_shape_def def = r2_default_shape_def(type);
  def.radius = type == R2_CIRCLE ? 0.5 : type == R2_CAPSULE ? 0.25 : one_in(play, 3) ? 0.08 : 0;
  def.width = type == R2_TILES ? 0.4 : 1;
  def.height = def.width * (1 + below(play, 2)) / 2;
  def.start = (r2_vec){-0.4, 0};
  def.end = (r2_vec){0.4, 0.1};
  def.points = type == R2_POLYGON ? convex : concave;
  def.point_count = COUNT_OF(convex);
  def.holes = &(r2_ring){hole, COUNT_OF(hole)};
  def.hole_count = below(play, 2);
  def.loop = one_in(play, 2);
  def.cells = cells;
  def.rows = 2;
  def.columns = 3;
  def.transform.scale = size * play->meter;
  if (one_in(play, 4)) def.transform.position = any_vec(play, 0.4);
  if (one_in(play, 4)) def.transform.angle = between(play, -3, 3);
  r2_shape *shape = NULL;
  MUST(r2_shape_create(&def, &shape, NULL));
  return shape;
}

r2_collider_def any_collider(Play *play, const r2_shape *shape) {
  r2_collider_def def = r2_default_collider_def();
  def.shape = shape;
  def.density = one_in(play, 12) ? 300 : 1;
  def.friction = between(play, 0, 1);
  if (one_in(play, 4)) def.restitution = between(play, 0, 1);
  if (one_in(play, 4)) def.rolling_resistance = 0.1;
  if (one_in(play, 12)) def.surface_speed = 2 * play->meter;
  def.sensor = one_in(play, 8);
  def.has_one_way = one_in(play, 12);
  def.one_way = (r2_vec){0, 2};
  def.has_hit_threshold = one_in(play, 4);
  def.hit_threshold = 0.2 * play->meter * play->meter * play->meter;
  if (one_in(play, 3)) def.layer = below(play, SCENARIO_LAYERS);
  if (one_in(play, 6)) def.group = 1;
  return def;
}

static r2_body_def any_body_def(Play *play) {
  r2_body_def def = r2_default_body_def();
  def.type = one_in(play, 8) ? R2_STATIC : one_in(play, 10) ? R2_KINEMATIC : R2_DYNAMIC;
  def.position = any_place(play);
  def.angle = between(play, -3, 3);
  if (one_in(play, 6)) def.scale = between(play, 0.7, 1.5);
  if (one_in(play, 2)) def.velocity = any_vec(play, def.type == R2_KINEMATIC ? 1 : one_in(play, 3) ? 80 : 4);
  if (one_in(play, 3)) def.angular_velocity = between(play, -5, 5);
  def.has_mass = one_in(play, 10);
  def.mass = 2 * play->meter * play->meter;
  def.has_inertia = one_in(play, 10);
  def.inertia = def.mass * play->meter * play->meter / 4;
  def.has_local_center = one_in(play, 10);
  def.local_center = any_vec(play, 0.2);
#define NUMBER_ROW(name, ...) def.name = one_in(play, 5) ? 0.5 : def.name;
#define SWITCH_ROW(name, ...) def.name ^= one_in(play, 10);
  FOR_EACH_BODY_NUMBER(NUMBER_ROW)
  FOR_EACH_BODY_SWITCH(SWITCH_ROW)
  def.awake = !one_in(play, 10);
  def.enabled = !one_in(play, 20);
  return def;
}

void add_any_body(Play *play, r2_shape_type shape_type) {
  r2_body_def def = any_body_def(play);
  r2_shape *shape = any_shape(play, shape_type, 0.5 + 0.25 * below(play, 4));
  r2_collider_def collider = any_collider(play, shape);
  MUST(r2_world_add_body(play->world, &def, one_in(play, 20) ? NULL : &collider, NULL));
  r2_shape_release(shape);
}

/* The ground stays, and the pyramid's boxes seldom come up. */
r2_body any_body(Play *play) {
  enum { NEWEST = 80 };
  const r2_body *bodies;
  int count;
  MUST(r2_world_bodies(play->world, &bodies, &count));
  if (count < 2) return (r2_body){play->world, 0};
  return bodies[count - 1 - below(play, count <= NEWEST || one_in(play, 10) ? count - 1 : NEWEST)];
}

static void choose_parts(Play *play, r2_joint_def *def) {
  double force = 30 * play->meter * play->meter * play->meter;
  def->parts = joint_traits(def->type) & (R2_JOINT_BREAK_FORCE - 1) & (unsigned)roll(play);
  if (one_in(play, 4)) def->parts |= R2_JOINT_BREAK_FORCE | R2_JOINT_BREAK_TORQUE;
  def->limits = (r2_limits){0, def->type == R2_REVOLUTE ? 1 : 2 * play->meter};
  def->motor = (r2_motor){1, force};
  def->spring = (r2_spring){one_in(play, 3), 3, 0.5, force / play->meter, 1, false, 0};
  def->length = 2 * play->meter;
  def->target = near_to(play, def->anchor, 1);
  def->max_force = def->max_torque = force;
  def->break_force = force * between(play, 0.1, 5);
  def->break_torque = def->break_force * play->meter;
}

/* Two bodies that cannot be joined are refused, on every run alike. */
void add_any_joint(Play *play, r2_joint_type type) {
  r2_joint_def def = r2_default_joint_def(type);
  def.b = any_body(play);
  if (r2_body_position(def.b, &def.anchor_b) != R2_OK) return;
  def.anchor = def.anchor_a = near_to(play, def.anchor_b, 1);
  if (!one_in(play, 4)) def.a = any_body(play);
  def.axis = (r2_vec){0.6, 1};
  def.ground_a = any_place(play);
  def.ground_b = any_place(play);
  def.ratio = 2;
  def.velocity = any_vec(play, 1);
  def.collide_connected = one_in(play, 2);
  choose_parts(play, &def);
  play->digest += r2_world_add_joint(play->world, &def, NULL);
}

void add_any_character(Play *play) {
  r2_character_def def = r2_default_character_def();
  r2_shape *shape = any_shape(play, one_in(play, 2) ? R2_BOX : R2_CAPSULE, 1);
  def.shape = shape;
  def.position = any_place(play);
  def.has_up = one_in(play, 3);
  def.up = (r2_vec){0, 3};
  def.step_height = 0.3 * play->meter;
  def.has_mass = one_in(play, 2);
  def.mass = 2 * play->meter * play->meter;
  MUST(r2_world_add_character(play->world, &def, NULL));
  r2_shape_release(shape);
}
