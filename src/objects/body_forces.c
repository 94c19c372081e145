/* Forces, impulses and targets. */
#include "model/body.h"
#include "objects/colliders.h"
#include "objects/handles.h"

ALWAYS_INLINE r2_status accumulate(r2_world *world, Body *body, Vec force, double torque) {
  if (!is_dynamic(body) || !(body->flags & BODY_ENABLED)) return R2_OK;
  ForceAccumulator *accumulator = body->accumulator == NONE ? r2i_accumulator_of(world, body_slot(body))
                                                            : &world->accumulators.items[body->accumulator];
  if (!accumulator) return out_of_memory(&world->error);
  accumulator->force = vec_add(accumulator->force, force);
  accumulator->torque += torque;
  body->sleep_time = 0;
  if (!is_awake(body)) r2i_wake(world, body_slot(body));
  return R2_OK;
}

static r2_status add_momentum(r2_world *world, Body *body, Vec impulse, double angular_impulse) {
  if (!is_dynamic(body)) return R2_OK;
  Vec velocity = vec(body->velocity.x + impulse.x / body->mass, body->velocity.y + impulse.y / body->mass);
  r2i_wake(world, body_slot(body));
  r2i_set_velocity(world, body, velocity, body->velocity.angular + angular_impulse * body->inverse_inertia);
  return R2_OK;
}

r2_status r2_body_add_force(r2_body body, r2_vec force) {
  IN_STANDARD_MODE(r2_body_add_force(body, force));
  WITH_BODY(record, body);
  TRY(check_vec(&body.world->error, "force", force));
  return accumulate(body.world, record, force, 0);
}

r2_status r2_body_add_torque(r2_body body, double torque) {
  IN_STANDARD_MODE(r2_body_add_torque(body, torque));
  WITH_BODY(record, body);
  TRY(check_number(&body.world->error, "torque", torque));
  return accumulate(body.world, record, vec(0, 0), torque);
}

r2_status r2_body_add_force_at_pos(r2_body body, r2_vec force, r2_vec pos) {
  IN_STANDARD_MODE(r2_body_add_force_at_pos(body, force, pos));
  WITH_BODY(record, body);
  TRY(check_vec(&body.world->error, "force", force));
  TRY(check_point(&body.world->error, "pos", pos));
  return accumulate(body.world, record, force, vec_cross(pos, force));
}

r2_status r2_body_add_force_at_world_point(r2_body body, r2_vec force, r2_vec point) {
  IN_STANDARD_MODE(r2_body_add_force_at_world_point(body, force, point));
  WITH_BODY(record, body);
  TRY(check_vec(&body.world->error, "force", force));
  TRY(check_point(&body.world->error, "point", point));
  return accumulate(body.world, record, force, vec_cross(vec_sub(point, record->center), force));
}

r2_status r2_body_add_impulse(r2_body body, r2_vec impulse) {
  IN_STANDARD_MODE(r2_body_add_impulse(body, impulse));
  WITH_BODY(record, body);
  TRY(check_vec(&body.world->error, "impulse", impulse));
  return add_momentum(body.world, record, impulse, 0);
}

r2_status r2_body_add_angular_impulse(r2_body body, double impulse) {
  IN_STANDARD_MODE(r2_body_add_angular_impulse(body, impulse));
  WITH_BODY(record, body);
  TRY(check_number(&body.world->error, "impulse", impulse));
  return add_momentum(body.world, record, vec(0, 0), impulse);
}

r2_status r2_body_add_impulse_at_pos(r2_body body, r2_vec impulse, r2_vec pos) {
  IN_STANDARD_MODE(r2_body_add_impulse_at_pos(body, impulse, pos));
  WITH_BODY(record, body);
  TRY(check_vec(&body.world->error, "impulse", impulse));
  TRY(check_point(&body.world->error, "pos", pos));
  return add_momentum(body.world, record, impulse, vec_cross(pos, impulse));
}

r2_status r2_body_add_impulse_at_world_point(r2_body body, r2_vec impulse, r2_vec point) {
  IN_STANDARD_MODE(r2_body_add_impulse_at_world_point(body, impulse, point));
  WITH_BODY(record, body);
  TRY(check_vec(&body.world->error, "impulse", impulse));
  TRY(check_point(&body.world->error, "point", point));
  return add_momentum(body.world, record, impulse, vec_cross(vec_sub(point, record->center), impulse));
}

r2_status r2_body_move_to(r2_body body, r2_vec position, const double *angle) {
  IN_STANDARD_MODE(r2_body_move_to(body, position, angle));
  WITH_BODY(record, body);
  r2_world *world = body.world;
  TRY(check_point(&world->error, "position", position));
  if (angle) TRY(check_angle(&world->error, "angle", *angle));
  TRY(check_not_character(world, record, "be given a target"));
  if (record->type != R2_KINEMATIC)
    return FAIL(&world->error, R2_INVALID,
                "the body is %s, but must be kinematic: change its type, or set its position",
                is_dynamic(record) ? "dynamic" : "static");
  if (!(record->flags & BODY_ENABLED))
    return FAIL(&world->error, R2_INVALID, "the body is disabled, so it cannot travel: enable it, or set its position");
  ForceAccumulator *accumulator = r2i_accumulator_of(world, body_slot(record));
  if (!accumulator) return out_of_memory(&world->error);
  accumulator->has_target = true;
  accumulator->target = (r2_pose){position, angle ? *angle : record->angle};
  if (vec_equal(position, record->origin) && accumulator->target.angle == record->angle)
    r2i_wake(world, body_slot(record));
  else
    r2i_wake_with_neighbours(world, body_slot(record));
  return R2_OK;
}
