/* A body's options, each getter beside its setter. Those that remake its colliders (type, scale, enabled) are set in
   body.c. */
#include "base/trig.h"
#include "model/body.h"
#include "objects/colliders.h"
#include "objects/handles.h"

/* A static body's are worked out only when they are asked for. */
static r2_mass_properties mass_of(const r2_world *world, const Body *body) {
  return body->type == R2_STATIC ? r2i_body_mass(world, body)
                                 : (r2_mass_properties){body->mass, body->inertia, body->local_center};
}

static const ForceAccumulator *accumulator_of(const r2_world *world, const Body *body) {
  static const ForceAccumulator none = {0};
  return body->accumulator == NONE ? &none : &world->accumulators.items[body->accumulator];
}

r2_status r2_body_id(r2_body body, uint64_t *id) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, id);
  *id = record->identity.id;
  return R2_OK;
}

r2_status r2_body_data(r2_body body, void **data) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, data);
  *data = record->identity.data;
  return R2_OK;
}

r2_status r2_body_set_data(r2_body body, void *data) {
  EDIT_BODY(record, body);
  record->identity.data = data;
  return R2_OK;
}

r2_status r2_body_position(r2_body body, r2_vec *position) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, position);
  *position = record->origin;
  return R2_OK;
}

r2_status r2_body_set_position(r2_body body, r2_vec position) {
  IN_STANDARD_MODE(r2_body_set_position(body, position));
  EDIT_BODY(record, body);
  TRY(check_point(&body.world->error, "position", position));
  r2i_reset_character(body.world, record);
  r2i_jump_to(body.world, record, (r2_pose){position, record->angle});
  return R2_OK;
}

r2_status r2_body_angle(r2_body body, double *angle) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, angle);
  *angle = record->angle;
  return R2_OK;
}

r2_status r2_body_set_angle(r2_body body, double angle) {
  IN_STANDARD_MODE(r2_body_set_angle(body, angle));
  EDIT_BODY(record, body);
  TRY(check_angle(&body.world->error, "angle", angle));
  r2i_jump_to(body.world, record, (r2_pose){record->origin, angle});
  return R2_OK;
}

r2_status r2_body_velocity(r2_body body, r2_vec *velocity) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, velocity);
  *velocity = linear_velocity(record);
  return R2_OK;
}

r2_status r2_body_set_velocity(r2_body body, r2_vec velocity) {
  IN_STANDARD_MODE(r2_body_set_velocity(body, velocity));
  EDIT_BODY(record, body);
  TRY(check_vec(&body.world->error, "velocity", velocity));
  TRY(check_not_character(body.world, record, "be given a velocity"));
  r2i_set_velocity(body.world, record, velocity, record->velocity.angular);
  return R2_OK;
}

r2_status r2_body_angular_velocity(r2_body body, double *angular_velocity) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, angular_velocity);
  *angular_velocity = record->velocity.angular;
  return R2_OK;
}

r2_status r2_body_set_angular_velocity(r2_body body, double angular_velocity) {
  IN_STANDARD_MODE(r2_body_set_angular_velocity(body, angular_velocity));
  EDIT_BODY(record, body);
  TRY(check_number(&body.world->error, "angular_velocity", angular_velocity));
  TRY(check_not_character(body.world, record, "be given a velocity"));
  r2i_set_velocity(body.world, record, linear_velocity(record), angular_velocity);
  return R2_OK;
}

static r2_status reweigh(r2_world *world, Body *body, unsigned flag, bool on) {
  SET_FLAG(body->flags, flag, on);
  r2i_update_mass(world, body_slot(body));
  r2i_wake(world, body_slot(body));
  return R2_OK;
}

r2_status r2_body_mass(r2_body body, double *mass) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, mass);
  *mass = mass_of(body.world, record).mass;
  return R2_OK;
}

r2_status r2_body_set_mass(r2_body body, const double *mass) {
  IN_STANDARD_MODE(r2_body_set_mass(body, mass));
  EDIT_BODY(record, body);
  if (mass) TRY(check_mass(body.world, *mass));
  if (mass) record->mass = *mass;
  return reweigh(body.world, record, BODY_OWN_MASS, mass);
}

r2_status r2_body_inertia(r2_body body, double *inertia) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, inertia);
  *inertia = mass_of(body.world, record).inertia;
  return R2_OK;
}

r2_status r2_body_set_inertia(r2_body body, const double *inertia) {
  IN_STANDARD_MODE(r2_body_set_inertia(body, inertia));
  EDIT_BODY(record, body);
  if (inertia) TRY(check_inertia(body.world, *inertia));
  if (inertia) record->inertia = *inertia;
  return reweigh(body.world, record, BODY_OWN_INERTIA, inertia);
}

r2_status r2_body_local_center(r2_body body, r2_vec *center) {
  IN_STANDARD_MODE(r2_body_local_center(body, center));
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, center);
  *center = unscaled(record, mass_of(body.world, record).centroid);
  return R2_OK;
}

r2_status r2_body_set_local_center(r2_body body, const r2_vec *center) {
  IN_STANDARD_MODE(r2_body_set_local_center(body, center));
  EDIT_BODY(record, body);
  if (center) TRY(check_local_center(body.world, *center, record->scale));
  if (center) r2i_move_center(body.world, record, vec_scale(*center, record->scale));
  return reweigh(body.world, record, BODY_OWN_CENTER, center);
}

/* ---- The options of tables/body_options.h: r2_body_NAME and r2_body_set_NAME for each ---- */

#define ROW(name, version, initial, lowest, highest) \
  r2_status r2_body_##name(r2_body body, double *(name)) { \
    WITH_BODY(record, body); \
    REQUIRE(&body.world->error, name); \
    *(name) = record->name; \
    return R2_OK; \
  } \
  r2_status r2_body_set_##name(r2_body body, double name) { \
    IN_STANDARD_MODE(r2_body_set_##name(body, name)); \
    EDIT_BODY(record, body); \
    TRY(check_range(&body.world->error, #name, name, lowest, highest)); \
    if (record->name != (name)) r2i_wake(body.world, body_slot(record)); \
    record->name = name; \
    note_tuning(record); \
    return R2_OK; \
  }
FOR_EACH_BODY_NUMBER(ROW)
#undef ROW

static r2_status after_switch(r2_world *world, Body *body, unsigned flag, bool on) {
  if (flag == BODY_CAN_SLEEP && !on) r2i_wake(world, body_slot(body));
  if (flag != BODY_FIXED_ROTATION) return R2_OK;
  if (on) body->velocity.angular = 0;
  return reweigh(world, body, flag, on);
}

#define ROW(name, version, initial, flag) \
  r2_status r2_body_##name(r2_body body, bool *(name)) { \
    WITH_BODY(record, body); \
    REQUIRE(&body.world->error, name); \
    *(name) = record->flags & (flag); \
    return R2_OK; \
  } \
  r2_status r2_body_set_##name(r2_body body, bool name) { \
    IN_STANDARD_MODE(r2_body_set_##name(body, name)); \
    EDIT_BODY(record, body); \
    SET_FLAG(record->flags, flag, name); \
    return after_switch(body.world, record, flag, name); \
  }
FOR_EACH_BODY_SWITCH(ROW)
#undef ROW

r2_status r2_body_awake(r2_body body, bool *awake) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, awake);
  *awake = is_awake(record);
  return R2_OK;
}

r2_status r2_body_set_awake(r2_body body, bool awake) {
  IN_STANDARD_MODE(r2_body_set_awake(body, awake));
  EDIT_BODY(record, body);
  if (awake)
    r2i_wake(body.world, body_slot(record));
  else
    r2i_put_to_sleep(body.world, body_slot(record));
  return R2_OK;
}

/* ---- What is only read here ---- */

r2_status r2_body_get_type(r2_body body, r2_body_type *type) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, type);
  *type = record->type;
  return R2_OK;
}

r2_status r2_body_pose(r2_body body, r2_pose *pose) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, pose);
  *pose = (r2_pose){record->origin, record->angle};
  return R2_OK;
}

r2_status r2_body_scale(r2_body body, double *scale) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, scale);
  *scale = record->scale;
  return R2_OK;
}

r2_status r2_body_center_of_mass(r2_body body, r2_vec *center) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, center);
  *center =
      record->type == R2_STATIC ? to_world(body_frame(record), mass_of(body.world, record).centroid) : record->center;
  return R2_OK;
}

r2_status r2_body_enabled(r2_body body, bool *enabled) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, enabled);
  *enabled = record->flags & BODY_ENABLED;
  return R2_OK;
}

r2_status r2_body_force(r2_body body, r2_vec *force) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, force);
  *force = accumulator_of(body.world, record)->force;
  return R2_OK;
}

r2_status r2_body_torque(r2_body body, double *torque) {
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, torque);
  *torque = accumulator_of(body.world, record)->torque;
  return R2_OK;
}

r2_status r2_body_velocity_at(r2_body body, r2_vec point, r2_vec *velocity) {
  IN_STANDARD_MODE(r2_body_velocity_at(body, point, velocity));
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, velocity);
  TRY(check_point(&body.world->error, "point", point));
  *velocity = velocity_at_arm(record->velocity, vec_sub(point, record->center));
  return R2_OK;
}

r2_status r2_body_to_world(r2_body body, r2_vec local_point, r2_vec *world_point) {
  IN_STANDARD_MODE(r2_body_to_world(body, local_point, world_point));
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, world_point);
  TRY(check_point(&body.world->error, "point", local_point));
  *world_point = to_world(body_frame(record), vec_scale(local_point, record->scale));
  return R2_OK;
}

r2_status r2_body_to_local(r2_body body, r2_vec world_point, r2_vec *local_point) {
  IN_STANDARD_MODE(r2_body_to_local(body, world_point, local_point));
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, local_point);
  TRY(check_point(&body.world->error, "point", world_point));
  *local_point = unscaled(record, to_local(body_frame(record), world_point));
  return R2_OK;
}

r2_status r2_body_aabb(r2_body body, r2_aabb *bounds) {
  IN_STANDARD_MODE(r2_body_aabb(body, bounds));
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, bounds);
  *bounds = (r2_aabb){record->origin, record->origin};
  FOR_EACH_COLLIDER(body.world, record, slot) {
    r2_aabb own = r2i_shape_bounds(collider_at(body.world, slot)->shape, body_frame(record));
    *bounds = slot == record->first_collider ? own : aabb_union(*bounds, own);
  }
  return R2_OK;
}

r2_status r2_body_interpolated(r2_body body, r2_pose *pose) {
  IN_STANDARD_MODE(r2_body_interpolated(body, pose));
  WITH_BODY(record, body);
  REQUIRE(&body.world->error, pose);
  double blend = body.world->blend;
  *pose = (r2_pose){record->origin, record->angle};
  if (blend < 1 && (!vec_equal(record->previous_center, record->center) || record->previous_angle != record->angle)) {
    pose->angle = record->previous_angle + (record->angle - record->previous_angle) * blend;
    pose->position = vec_sub(vec_lerp(record->previous_center, record->center, blend),
                             rotate(rotation_of(pose->angle), record->local_center));
  }
  if (record->flags & BODY_CHARACTER)
    pose->position = vec_add_scaled(pose->position, r2i_character_of(body.world, record)->lag, blend - 1);
  return R2_OK;
}
