/* Changing a body's pose, velocity, mass and other plain options. */
#include "world/characters.h"
#include "world/colliders.h"
#include "world/handles.h"

r2_status r2_body_set_data(r2_body body, void *data) {
  EDIT_BODY(record, body);
  record->identity.data = data;
  return R2_OK;
}

static r2_status teleport(r2_world *world, Body *body, r2_pose pose) {
  int slot = body_slot(body);
  if (!vec_equal(pose.position, body->origin) || pose.angle != body->angle) {
    r2i_wake_with_neighbours(world, slot);
    r2i_place_body(world, slot, pose);
    r2i_wake_around(world, slot, NONE);
  }
  body->previous_center = body->center;
  body->previous_angle = body->angle;
  return R2_OK;
}

r2_status r2_body_set_position(r2_body body, r2_vec position) {
  EDIT_BODY(record, body);
  TRY(check_point(&body.world->error, "position", position));
  r2i_reset_character(body.world, record);
  return teleport(body.world, record, (r2_pose){position, record->angle});
}

r2_status r2_body_set_angle(r2_body body, double angle) {
  EDIT_BODY(record, body);
  TRY(check_angle(&body.world->error, "angle", angle));
  return teleport(body.world, record, (r2_pose){record->origin, angle});
}

r2_status r2_body_set_velocity(r2_body body, r2_vec velocity) {
  EDIT_BODY(record, body);
  TRY(check_vec(&body.world->error, "velocity", velocity));
  TRY(check_not_character(body.world, record, "be given a velocity"));
  r2i_set_velocity(body.world, record, velocity, record->velocity.angular);
  return R2_OK;
}

r2_status r2_body_set_angular_velocity(r2_body body, double angular_velocity) {
  EDIT_BODY(record, body);
  TRY(check_number(&body.world->error, "angular_velocity", angular_velocity));
  TRY(check_not_character(body.world, record, "be given a velocity"));
  r2i_set_velocity(body.world, record, vec(record->velocity.x, record->velocity.y), angular_velocity);
  return R2_OK;
}

static r2_status reweigh(r2_world *world, Body *body, unsigned flag, bool on) {
  SET_FLAG(body->flags, flag, on);
  r2i_update_mass(world, body_slot(body));
  r2i_wake(world, body_slot(body));
  return R2_OK;
}

r2_status r2_body_set_mass(r2_body body, const double *mass) {
  EDIT_BODY(record, body);
  if (mass) TRY(check_mass(body.world, *mass));
  if (mass) record->mass = *mass;
  return reweigh(body.world, record, BODY_OWN_MASS, mass);
}

r2_status r2_body_set_inertia(r2_body body, const double *inertia) {
  EDIT_BODY(record, body);
  if (inertia) TRY(check_inertia(body.world, *inertia));
  if (inertia) record->inertia = *inertia;
  return reweigh(body.world, record, BODY_OWN_INERTIA, inertia);
}

r2_status r2_body_set_local_center(r2_body body, const r2_vec *center) {
  EDIT_BODY(record, body);
  if (center) TRY(check_local_center(body.world, *center, record->scale));
  if (center) r2i_move_center(body.world, record, vec_scale(*center, record->scale));
  return reweigh(body.world, record, BODY_OWN_CENTER, center);
}

r2_status r2_body_set_fixed_rotation(r2_body body, bool fixed_rotation) {
  EDIT_BODY(record, body);
  if (fixed_rotation) record->velocity.angular = 0;
  return reweigh(body.world, record, BODY_FIXED_ROTATION, fixed_rotation);
}

static r2_status tune(r2_world *world, Body *body, double *field, double value) {
  if (*field != value) r2i_wake(world, body_slot(body));
  *field = value;
  note_tuning(body);
  return R2_OK;
}

r2_status r2_body_set_linear_damping(r2_body body, double damping) {
  EDIT_BODY(record, body);
  TRY(check_not_negative(&body.world->error, "linear_damping", damping));
  return tune(body.world, record, &record->linear_damping, damping);
}

r2_status r2_body_set_angular_damping(r2_body body, double damping) {
  EDIT_BODY(record, body);
  TRY(check_not_negative(&body.world->error, "angular_damping", damping));
  return tune(body.world, record, &record->angular_damping, damping);
}

r2_status r2_body_set_gravity_scale(r2_body body, double scale) {
  EDIT_BODY(record, body);
  TRY(check_number(&body.world->error, "gravity_scale", scale));
  return tune(body.world, record, &record->gravity_scale, scale);
}

r2_status r2_body_set_bullet(r2_body body, bool bullet) {
  EDIT_BODY(record, body);
  SET_FLAG(record->flags, BODY_BULLET, bullet);
  return R2_OK;
}

r2_status r2_body_set_can_sleep(r2_body body, bool can_sleep) {
  EDIT_BODY(record, body);
  SET_FLAG(record->flags, BODY_CAN_SLEEP, can_sleep);
  if (!can_sleep) r2i_wake(body.world, body_slot(record));
  return R2_OK;
}

r2_status r2_body_set_awake(r2_body body, bool awake) {
  EDIT_BODY(record, body);
  if (awake)
    r2i_wake(body.world, body_slot(record));
  else
    r2i_put_to_sleep(body.world, body_slot(record));
  return R2_OK;
}
