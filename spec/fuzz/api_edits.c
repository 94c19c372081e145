/* Calls that make, change and destroy bodies and colliders, and change the world's options. */
#include "fuzz/api_driver.h"

enum { LAYERS = 3, CROWD = 310 /* enough for threads */ };

static r2_fluid read_fluid(Input *input) {
  r2_fluid fluid = {.density = read_number(input, 0, 4)};
  fluid.drag = read_number(input, 0, 4);
  fluid.flow = read_vec(input, 2);
  return fluid;
}

static r2_field read_gravity_field(Input *input) {
  r2_field field = {.is_radial = read_rarely(input, 2)};
  field.acceleration = field.center = read_vec(input, 4);
  field.strength = read_number(input, -10, 40);
  field.falloff = read_below(input, 4);
  return field;
}

static r2_collider_def read_collider_def(Input *input, const r2_shape *shape) {
  r2_collider_def def = r2_default_collider_def();
  def.shape = shape;
  for (int options = read_below(input, 4); options > 0; options--) {
    switch (read_below(input, 15)) {
    case 0: def.density = read_number(input, 0, 100); break;
    case 1: def.friction = read_number(input, 0, 2); break;
    case 2: def.restitution = read_number(input, 0, 1); break;
    case 3: def.rolling_resistance = read_number(input, 0, 1); break;
    case 4: def.surface_speed = read_number(input, -4, 4); break;
    case 5: def.sensor = true; break;
    case 6: def.has_one_way = true, def.one_way = read_vec(input, 1); break;
    case 7: def.has_hit_threshold = true, def.hit_threshold = read_number(input, 0, 2); break;
    case 8: def.layer = read_below(input, LAYERS); break;
    case 9: def.has_hit_speed = true, def.hit_speed = read_number(input, 0, 2); break;
    case 10:
    case 11: def.review = true; break;
    case 12: def.sensor = def.has_fluid = true, def.fluid = read_fluid(input); break;
    case 13: def.sensor = def.has_field = true, def.field = read_gravity_field(input); break;
    default: def.group = read_below(input, 3);
    }
  }
  return def;
}

static r2_body_def read_body_def(Input *input) {
  r2_body_def def = r2_default_body_def();
#define ROW(name, ...) &def.name,
  double *numbers[] = {FOR_EACH_BODY_NUMBER(ROW)};
  bool *switches[] = {FOR_EACH_BODY_SWITCH(ROW)};
#undef ROW
  def.type = (r2_body_type)max_i(R2_DYNAMIC - max_i(read_below(input, 6) - 3, 0), R2_STATIC);
  def.position = read_vec(input, 4);
  for (int options = read_below(input, 4); options > 0; options--) {
    switch (read_below(input, 14)) {
    case 0: def.angle = read_number(input, -PI, PI); break;
    case 1: def.scale = read_number(input, 0.25, 3); break;
    case 2: def.velocity = read_vec(input, 4); break;
    case 3: def.velocity = read_vec(input, 200); break;
    case 4: def.angular_velocity = read_number(input, -30, 30); break;
    case 5: def.has_mass = true, def.mass = read_number(input, 0.01, 1000); break;
    case 6: def.has_inertia = true, def.inertia = read_number(input, 0, 10); break;
    case 7: def.has_local_center = true, def.local_center = read_vec(input, 1); break;
    case 8: *numbers[read_below(input, COUNT_OF(numbers))] = 2; break;
    case 9:
    case 10:
    case 11: *switches[read_below(input, COUNT_OF(switches))] ^= true; break;
    case 12: def.awake = false; break;
    default: def.enabled = false;
    }
  }
  return def;
}

static void note_collider(Run *run, r2_collider collider) {
  uint64_t id;
  if (collider.key && r2_collider_id(collider, &id) == R2_OK) note_id(&run->colliders, id);
}

static r2_status make_body(Run *run, const r2_body_def *def, const r2_collider_def *part) {
  r2_body body;
  r2_collider collider;
  uint64_t id;
  TRY(r2_world_add_body(run->world, def, part->shape ? part : NULL, &body));
  TRY(r2_body_id(body, &id));
  note_id(&run->bodies, id);
  TRY(r2_body_collider(body, &collider));
  note_collider(run, collider);
  return R2_OK;
}

r2_status add_body(Run *run) {
  r2_body_def def = read_body_def(&run->input);
  r2_shape *shape = read_shape(&run->input);
  r2_collider_def part = read_collider_def(&run->input, shape);
  r2_status status = make_body(run, &def, &part);
  r2_shape_release(shape);
  return status;
}

/* Several calls, so no allocation may fail. */
r2_status add_crowd(Run *run) {
  Input *input = &run->input;
  int count = read_rarely(input, 32) ? CROWD : 2 + read_below(input, 12), columns = count == CROWD ? 20 : 3;
  r2_body_def def = read_body_def(input);
  r2_shape *shape;
  TRY(read_rarely(input, 2) ? r2_shape_circle(0.25, &shape, NULL) : r2_shape_box(0.5, 0.5, &shape, NULL));
  r2_collider_def part = read_collider_def(input, shape);
  double spacing = count != CROWD && read_rarely(input, 4) ? 0 : 0.5;
  Vec corner = def.position;
  run->ration = -1;
  r2_status status = R2_OK;
  for (int i = 0; i < count && run->world->bodies.live < CROWD + MAX_IDS && status == R2_OK; i++) {
    int row = i / columns;
    def.position = vec_add_scaled(corner, vec(i % columns, row), spacing);
    status = make_body(run, &def, &part);
  }
  r2_shape_release(shape);
  return R2_OK;
}

r2_status add_collider(Run *run) {
  r2_body body = read_body(run);
  r2_shape *shape = read_shape(&run->input);
  r2_collider_def def = read_collider_def(&run->input, shape);
  r2_collider collider;
  r2_status status = r2_body_add_collider(body, &def, &collider);
  r2_shape_release(shape);
  if (status == R2_OK) note_collider(run, collider);
  return status;
}

r2_status move_body(Run *run) {
  Input *input = &run->input;
  r2_body body = read_body(run);
  Vec place = read_vec(input, 4), now;
  double angle = read_number(input, -PI, PI);
  TRY(r2_body_position(body, &now));
  switch (read_below(input, 10)) {
  case 0: return r2_body_set_position(body, place);
  case 1: return r2_body_set_position(body, vec_add_scaled(now, place, 0.01));
  case 2: return r2_body_set_angle(body, angle);
  case 3: return r2_body_set_velocity(body, place);
  case 4: return r2_body_set_angular_velocity(body, angle);
  case 5: return r2_body_move_to(body, place, &angle);
  case 6: return r2_body_move_to(body, vec_add_scaled(now, place, 0.05), NULL);
  case 7: return r2_body_teleport(body, place, &angle);
  case 8: return r2_body_set_collides(body, read_body(run), angle > 2);
  default: return r2_body_drop_through(body);
  }
}

r2_status push_body(Run *run) {
  Input *input = &run->input;
  r2_body body = read_body(run);
  Vec push = read_vec(input, 100), place = read_vec(input, 2);
  switch (read_below(input, 8)) {
  case 0: return r2_body_add_force(body, push);
  case 1: return r2_body_add_torque(body, push.x);
  case 2: return r2_body_add_force_at_pos(body, push, place);
  case 3: return r2_body_add_force_at_world_point(body, push, place);
  case 4: return r2_body_add_impulse(body, push);
  case 5: return r2_body_add_angular_impulse(body, push.x);
  case 6: return r2_body_add_impulse_at_pos(body, push, place);
  default: return r2_body_add_impulse_at_world_point(body, push, place);
  }
}

#define ROW(name, ...) r2_body_set_##name,
static r2_status (*const number_setters[])(r2_body, double) = {FOR_EACH_BODY_NUMBER(ROW)};
static r2_status (*const switch_setters[])(r2_body, bool) = {FOR_EACH_BODY_SWITCH(ROW)};
#undef ROW

r2_status edit_body(Run *run) {
  Input *input = &run->input;
  r2_body body = read_body(run);
  double value = read_number(input, 0.1, 4);
  Vec place = read_vec(input, 1);
  bool on = read_rarely(input, 2);
  switch (read_below(input, 16)) {
  case 0:
  case 1: return r2_body_set_type(body, (r2_body_type)read_below(input, 3));
  case 2: return r2_body_set_scale(body, value);
  case 3: return r2_body_set_mass(body, on ? &value : NULL);
  case 4: return r2_body_set_inertia(body, on ? &value : NULL);
  case 5: return r2_body_set_local_center(body, on ? &place : NULL);
  case 6:
  case 7:
  case 8: return number_setters[read_below(input, COUNT_OF(number_setters))](body, on ? value : place.x);
  case 9:
  case 10:
  case 11: return switch_setters[read_below(input, COUNT_OF(switch_setters))](body, on);
  case 12: return r2_body_set_enabled(body, on);
  case 13: return r2_body_set_awake(body, on);
  default: return r2_body_set_awake(body, false);
  }
}

static r2_collider read_collider(Run *run) {
  return (r2_collider){run->world, r2_world_collider(run->world, read_id(&run->input, &run->colliders)).key};
}

static r2_status reshape(Input *input, r2_collider collider) {
  r2_shape *shape = read_shape(input);
  r2_status status = r2_collider_set_shape(collider, shape);
  r2_shape_release(shape);
  return status;
}

/* A cell of the last few columns, or just outside. */
static r2_status set_tile(Input *input, r2_collider collider) {
  const r2_shape *shape;
  r2_tile_map map = {.columns = 1};
  if (r2_collider_shape(collider, &shape) == R2_OK) r2_shape_tile_map(shape, &map, NULL);
  int row = read_below(input, 5) / 2, column = map.columns - read_below(input, 6);
  return r2_collider_set_tile(collider, row, column,
                              read_rarely(input, 8) ? read_number(input, -1, 1) : read_below(input, 3));
}

/* To the first part that is left of it. */
static r2_status bite(Input *input, r2_collider collider, Vec where) {
  const r2_shape *shape;
  r2_shape *other = read_shape(input);
  r2_shape_list *parts = NULL;
  r2_status status = r2_collider_shape(collider, &shape);
  if (status == R2_OK)
    status = r2_shape_subtract(shape, other, &(r2_transform){where, 0, 1}, &parts, &collider.world->error);
  if (status == R2_OK) status = r2_collider_set_shape(collider, r2_shape_list_at(parts, 0));
  r2_shape_list_destroy(parts);
  r2_shape_release(other);
  return status;
}

r2_status edit_collider(Run *run) {
  Input *input = &run->input;
  r2_collider collider = read_collider(run);
  double value = read_number(input, 0, 1);
  Vec way = read_vec(input, 1);
  bool on = read_rarely(input, 2);
  if (read_rarely(input, 3)) return read_rarely(input, 4) ? bite(input, collider, way) : set_tile(input, collider);
  switch (read_below(input, 16)) {
  case 0: return reshape(input, collider);
  case 1: return r2_collider_set_density(collider, value);
  case 2: return r2_collider_set_friction(collider, value);
  case 3: return r2_collider_set_restitution(collider, on ? 3 * value : value);
  case 4: return r2_collider_set_rolling_resistance(collider, value);
  case 5: return r2_collider_set_surface_speed(collider, way.x);
  case 6: return r2_collider_set_sensor(collider, on);
  case 7: return r2_collider_set_one_way(collider, on ? &way : NULL);
  case 8: return r2_collider_set_hit_threshold(collider, on ? &value : NULL);
  case 9: return r2_collider_set_layer(collider, read_below(input, LAYERS + 1));
  case 10: return r2_collider_set_hit_speed(collider, on ? &value : NULL);
  case 11: return r2_collider_set_enabled(collider, on);
  case 12: return r2_collider_set_review(collider, on);
  case 13: return r2_collider_set_fluid(collider, on ? (r2_fluid[]){read_fluid(input)} : NULL);
  case 14: return r2_collider_set_field(collider, on ? (r2_field[]){read_gravity_field(input)} : NULL);
  default: return r2_collider_set_group(collider, read_below(input, 4) - 1);
  }
}

r2_status edit_world(Run *run) {
  Input *input = &run->input;
  r2_world *world = run->world;
  int choice = read_byte(input);
  switch (read_below(input, 16)) {
  case 0: return r2_world_set_gravity(world, read_vec(input, 16));
  case 1: return r2_world_set_substeps(world, choice == 255 ? R2_MAX_SUBSTEPS : choice % 9);
  case 2: return r2_world_set_can_sleep(world, choice % 4 != 0);
  case 3: return r2_world_set_bounce_threshold(world, read_number(input, 0, 2));
  case 4: return r2_world_set_max_speed(world, read_number(input, 1, 1000));
  case 5: return r2_world_set_fixed_dt(world, read_number(input, 0.005, 0.05));
  case 6: return r2_world_set_sleep_speed(world, read_number(input, 0, 1));
  case 7: return r2_world_set_push_speed(world, read_number(input, 0, 10));
  case 8: return r2_world_set_max_angular_speed(world, read_number(input, 0, 100));
  case 9: return r2_world_set_sweep_depth(world, read_number(input, 0, 0.1));
  case 10: return r2_world_set_whole_step_flight(world, choice % 2);
  case 11:
  case 12:
    return r2_world_set_material(world, choice % LAYERS, 0,
                                 &(r2_material){choice & 4, choice & 8, 0.2, read_number(input, 0, 2)});
  default: return r2_world_set_collides(world, choice % LAYERS, choice / LAYERS % LAYERS, choice >= 160);
  }
}

/* Nothing is allocated, so the objects are found before the ration runs out. */
r2_status destroy_something(Run *run) {
  run->ration = -1;
  r2_body body = read_body(run);
  r2_collider collider = read_collider(run);
  r2_joint joint = r2_world_joint(run->world, read_id(&run->input, &run->joints));
  int kind = read_below(&run->input, 3), refusals = run->refusals;
  run->ration = 0;
  if (kind == 0) r2_body_destroy(body);
  if (kind == 1) r2_collider_destroy(collider);
  if (kind == 2) r2_joint_destroy(joint);
  DEMAND(run, run->refusals == refusals);
  return R2_OK;
}
