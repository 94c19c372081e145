/* Every call that changes a world, at random. Some are refused, such as move_to on a dynamic body; the status counts.
 */
#include "scenario_parts.h"

#include "base/compiler.h"

static r2_shape *any_small_shape(Play *play) { return any_shape(play, (r2_shape_type)below(play, SHAPE_TYPES), 0.75); }

static r2_status add_collider(Play *play, r2_body body) {
  r2_shape *shape = any_small_shape(play);
  r2_collider_def def = any_collider(play, shape);
  r2_status status = r2_body_add_collider(body, &def, NULL);
  r2_shape_release(shape);
  return status;
}

static r2_status push_body(Play *play, r2_body body) {
  double mass = 1;
  r2_vec position = {0, 0};
  r2_body_mass(body, &mass);
  r2_body_position(body, &position);
  r2_vec push = any_vec(play, 5 * mass), arm = any_vec(play, 0.3), target = near_to(play, position, 0.5);
  switch (below(play, 8)) {
  case 0: return r2_body_add_force_at_pos(body, push, arm);
  case 1: return r2_body_add_torque(body, push.x);
  case 2: return r2_body_add_impulse_at_pos(body, push, arm);
  case 3: return r2_body_set_velocity(body, any_vec(play, one_in(play, 3) ? 60 : 2));
  case 4: return r2_body_set_angular_velocity(body, between(play, -8, 8));
  case 5: return r2_body_move_to(body, target, one_in(play, 2) ? &(double){0.5} : NULL);
  case 6: return r2_body_drop_through(body);
  default: return r2_body_set_awake(body, one_in(play, 4));
  }
}

#define ROW(name, ...) r2_body_set_##name,
static r2_status (*const number_setters[])(r2_body, double) = {FOR_EACH_BODY_NUMBER(ROW)};
static r2_status (*const switch_setters[])(r2_body, bool) = {FOR_EACH_BODY_SWITCH(ROW)};
#undef ROW

static r2_status change_body(Play *play, r2_body body) {
  bool on = one_in(play, 2);
  double amount = between(play, 0.6, 1.6), mass = amount * play->meter * play->meter;
  r2_vec offset = any_vec(play, 0.2);
  switch (below(play, 18)) {
  case 0: return r2_body_set_type(body, on ? R2_DYNAMIC : (r2_body_type)below(play, 2));
  case 1: return r2_body_set_position(body, any_place(play));
  case 2: return r2_body_set_angle(body, amount);
  case 3: return r2_body_set_scale(body, on ? amount : 1);
  case 4: return r2_body_set_mass(body, on ? &mass : NULL);
  case 5: return r2_body_set_inertia(body, on ? &(double){mass * play->meter * play->meter} : NULL);
  case 6: return r2_body_set_local_center(body, on ? &offset : NULL);
  case 7:
  case 8:
  case 9: return number_setters[below(play, COUNT_OF(number_setters))](body, amount);
  case 10:
  case 11:
  case 12: return switch_setters[below(play, COUNT_OF(switch_setters))](body, on);
  case 13: return r2_body_set_enabled(body, on);
  case 14: return add_collider(play, body);
  case 15: return r2_body_teleport(body, any_place(play), on ? &amount : NULL);
  case 16: return r2_body_set_collides(body, any_body(play), amount > 1.3);
  default: r2_body_destroy(body); return R2_OK;
  }
}

/* The first part that a small shape leaves of it, stretched; or NULL. */
static r2_shape *bitten(Play *play, const r2_shape *shape) {
  r2_shape *bite = any_small_shape(play), *part = NULL;
  r2_shape_list *parts = NULL;
  r2_transform place = {.position = any_vec(play, 0.5), .scale = 1};
  if (r2_shape_subtract(shape, bite, &place, &parts, NULL) == R2_OK && r2_shape_list_count(parts) > 0)
    r2_shape_stretched(r2_shape_list_at(parts, 0), (r2_vec){-1, 1.1}, NULL, &part, NULL);
  r2_shape_list_destroy(parts);
  r2_shape_release(bite);
  return part;
}

/* Sometimes to a shape that equals the one it has, but is another object. */
static r2_status replace_shape(Play *play, r2_collider collider) {
  const r2_shape *old;
  r2_shape *shape = NULL;
  MUST(r2_collider_shape(collider, &old));
  if (one_in(play, 3))
    MUST(r2_shape_transformed(old, NULL, &shape, NULL));
  else
    shape = one_in(play, 2) ? any_small_shape(play) : bitten(play, old);
  r2_status status = r2_collider_set_shape(collider, shape);
  r2_shape_release(shape);
  return status;
}

static r2_status change_collider(Play *play, r2_body body) {
  const r2_collider *colliders;
  int count;
  if (r2_body_colliders(body, &colliders, &count) != R2_OK || count == 0) return R2_DESTROYED;
  r2_collider collider = colliders[below(play, count)];
  bool on = one_in(play, 3);
  double amount = between(play, 0, 1);
  switch (below(play, 16)) {
  case 0: return replace_shape(play, collider);
  case 1: return r2_collider_set_density(collider, on ? 200 : amount + 0.1);
  case 2: return r2_collider_set_friction(collider, amount);
  case 3: return r2_collider_set_restitution(collider, on ? amount : 0);
  case 4: return r2_collider_set_rolling_resistance(collider, on ? amount : 0);
  case 5: return r2_collider_set_surface_speed(collider, on ? play->meter : 0);
  case 6: return r2_collider_set_sensor(collider, on);
  case 7: return r2_collider_set_one_way(collider, on ? &(r2_vec){amount, 1} : NULL);
  case 8: return r2_collider_set_hit_threshold(collider, on ? &amount : NULL);
  case 9: return r2_collider_set_layer(collider, below(play, SCENARIO_LAYERS));
  case 10: return r2_collider_set_group(collider, on);
  case 11: return r2_collider_set_hit_speed(collider, on ? &amount : NULL);
  case 12: return r2_collider_set_enabled(collider, !on);
  case 13:
  case 14: return r2_collider_set_review(collider, !on);
  default: r2_collider_destroy(collider); return R2_OK;
  }
}

/* A cell in the last few columns of some tile map. */
static r2_status change_tiles(Play *play) {
  const r2_body *bodies;
  int count;
  MUST(r2_world_bodies(play->world, &bodies, &count));
  for (int i = 0; i < count; i++) {
    const r2_shape *shape;
    r2_tile_map map;
    r2_collider collider = {0};
    r2_body_collider(bodies[i], &collider);
    if (r2_collider_shape(collider, &shape) != R2_OK || r2_shape_tile_map(shape, &map, NULL) != R2_OK ||
        one_in(play, 3))
      continue;
    int row = below(play, map.rows), column = map.columns - 1 - below(play, 6);
    return r2_collider_set_tile(collider, row, column, below(play, 3));
  }
  return R2_DESTROYED;
}

static r2_status add_gear(Play *play, r2_joint joint_a, r2_joint joint_b) {
  r2_joint_def def = r2_default_joint_def(R2_GEAR);
  def.joint_a = joint_a, def.joint_b = joint_b, def.ratio = between(play, 0.5, 2);
  return r2_world_add_joint(play->world, &def, NULL);
}

static r2_status change_joint(Play *play) {
  const r2_joint *joints;
  int count;
  MUST(r2_world_joints(play->world, &joints, &count));
  if (count == 0) return R2_DESTROYED;
  r2_joint joint = joints[below(play, count)];
  r2_joint_def options;
  MUST(r2_joint_options(joint, &options));
  switch (below(play, 10)) {
  case 0: return r2_joint_set_motor_speed(joint, between(play, -2, 2));
  case 1: options.collide_connected = !options.collide_connected; break;
  case 2: options.parts &= ~(unsigned)(R2_JOINT_SPRING | R2_JOINT_LIMITS); break;
  case 3: options.target = near_to(play, options.target, 1); break;
  case 4: options.disabled = !options.disabled; break;
  case 5: r2_joint_def_set_motor(&options, &(r2_motor){-0.3, 50 * play->meter * play->meter * play->meter}); break;
  case 6: options.has_offset = true, options.offset.position = any_vec(play, 1); break;
  case 7: return add_gear(play, joint, joints[below(play, count)]);
  default: r2_joint_destroy(joint); return R2_OK;
  }
  return r2_joint_set_options(joint, &options);
}

static r2_status change_character(Play *play) {
  const r2_character *characters;
  int count;
  MUST(r2_world_characters(play->world, &characters, &count));
  if (count < 2) add_any_character(play);
  if (count < 2) return R2_OK;
  r2_character character = characters[below(play, count)];
  if (one_in(play, 2)) return r2_character_drop_through(character);
  r2_character_def options;
  MUST(r2_character_options(character, &options));
  options.position = any_place(play);
  options.snap = between(play, 0, 0.3) * play->meter;
  options.has_mass = one_in(play, 2);
  options.mass = between(play, 0.5, 5) * play->meter * play->meter;
  return r2_character_set_options(character, &options);
}

static r2_status change_world(Play *play) {
  r2_world *world = play->world;
  int choice = below(play, 12), layer = 1 + below(play, SCENARIO_LAYERS - 1), other = below(play, SCENARIO_LAYERS);
  double amount = between(play, 0.5, 1.5);
  switch (choice) {
  case 0: return r2_world_set_gravity(world, (r2_vec){0, -10 * amount * play->meter});
  case 1: return r2_world_set_substeps(world, 2 + other);
  case 2: return r2_world_set_can_sleep(world, other > 0);
  case 3: return r2_world_set_bounce_threshold(world, amount * play->meter);
  case 4: return r2_world_set_max_speed(world, 100 * amount * play->meter);
  case 5: return r2_world_set_fixed_dt(world, amount / 60);
  case 6: return r2_world_add_layer(world, other ? "late" : "later", NULL);
  case 7: return r2_world_set_sleep_speed(world, 0.05 * amount * play->meter);
  case 8: return r2_world_set_push_speed(world, 3 * amount * play->meter);
  case 9: return r2_world_set_sweep_depth(world, 0.01 * other * play->meter);
  case 10: return r2_world_set_whole_step_flight(world, other > 0);
  default: return r2_world_set_collides(world, layer, other, amount > 0.9);
  }
}

/* A fluid, a field or both, on any body. */
static r2_status add_zone(Play *play) {
  r2_shape *shape = any_shape(play, (r2_shape_type)below(play, SHAPE_TYPES), 5);
  r2_collider_def def = r2_default_collider_def();
  int kinds = 1 + below(play, 3);
  def.shape = shape, def.sensor = true, def.has_fluid = kinds & 1, def.has_field = kinds & 2;
  def.fluid = (r2_fluid){2, 1, any_vec(play, 1)};
  def.field = (r2_field){.is_radial = one_in(play, 2), .acceleration = {play->meter, 0}, .strength = 5 * play->meter};
  r2_status status = r2_body_add_collider(any_body(play), &def, NULL);
  r2_shape_release(shape);
  return status;
}

static r2_status edit_pending(Play *play) {
  const r2_pending *all;
  int count;
  MUST(r2_world_pending(play->world, &all, &count));
  if (count == 0) return R2_DESTROYED;
  r2_pending contact = all[below(play, count)];
  play->digest += (uint64_t)count + contact.since;
  double amount = between(play, 0, 1);
  switch (below(play, 4)) {
  case 0: return r2_pending_set_enabled(contact, amount > 0.8);
  case 1: return r2_pending_set_friction(contact, amount);
  case 2: return r2_pending_set_restitution(contact, amount);
  default: return r2_pending_set_surface_speed(contact, amount * play->meter);
  }
}

static r2_status change_rules(Play *play) {
  int choice = below(play, 6), layer = below(play, SCENARIO_LAYERS), count;
  double meter = play->meter, amount = between(play, 0, 1);
  r2_explosion blast = {any_place(play), 4 * meter, 2 * meter * meter, NULL, amount > 0.3, false};
  const r2_blast_hit *hits;
  switch (choice) {
  case 0: return add_zone(play);
  case 1: return r2_world_set_material(play->world, 0, layer, &(r2_material){true, amount > 0.4, amount, amount});
  case 2: return r2_world_explode(play->world, &blast, &hits, &count);
  default: return edit_pending(play);
  }
}

void make_any_edit(Play *play) {
  int choice = below(play, 41);
  r2_status status = R2_OK;
  if (choice >= 35)
    status = change_rules(play);
  else if (choice >= 32)
    status = change_tiles(play);
  else if (choice < 3)
    add_any_body(play, (r2_shape_type)below(play, SHAPE_TYPES));
  else if (choice < 5)
    add_any_joint(play, (r2_joint_type)below(play, JOINT_TYPES));
  else if (choice < 7)
    status = change_joint(play);
  else if (choice < 8)
    status = change_character(play);
  else if (choice < 9)
    status = change_world(play);
  else
    status = (choice < 17 ? push_body : choice < 25 ? change_body : change_collider)(play, any_body(play));
  play->digest = play->digest * 31 + status;
}
